//! The facts that were derived from records, and the athlete's corrections to them.

use std::collections::HashMap;

use anyhow::Result;
use chrono::DateTime;
use rusqlite::{Connection, params};

use super::{Transaction, json, select, word};
use crate::model::activity::{ActivityId, Correction, Lap, Recording};
use crate::model::day::{Day, Span};
use crate::model::facts::{Facts, PlanSourceState};
use crate::model::metric::Reading;
use crate::model::record::{Fact, RecordId, RecordKind};
use crate::model::source::Source;

/// Records and facts, without the means to change them.
#[derive(Clone, Copy)]
pub struct FactsView<'a>(pub(super) &'a Connection);

impl FactsView<'_> {
    pub fn all(self) -> Result<Facts> {
        let readings = "SELECT metric, date, value, finished, until, method, source FROM readings";
        Ok(Facts {
            recordings: self.all_recordings()?,
            corrections: self.corrections()?,
            readings: select(self.0, readings, [], |row| Ok((word(row, 6)?, reading(row)?)))?,
            plans: self.plans()?,
            library: self.library()?,
            analyses: self.analyses()?,
            searches: self.searches()?,
            zones: self.zones()?,
            thresholds: self.typed_thresholds()?.into_iter().map(|(_, typed)| typed).collect(),
            notes: self.notes()?,
            file_reach: self.file_reach()?,
            syncs: self.of_each_account()?.into_iter().collect(),
            plan_source_error: self.document::<PlanSourceState>()?.error,
        })
    }

    fn all_recordings(self) -> Result<Vec<Recording>> {
        let sql = "SELECT recordings.fact, deletions.at IS NOT NULL, laps.fact, originals.fact
                   FROM recordings LEFT JOIN deletions USING (source, id) LEFT JOIN laps USING (source, id)
                   LEFT JOIN originals USING (source, id)";
        select(self.0, sql, [], |row| {
            let mut recording = Recording { deleted: row.get(1)?, ..json(row, 0)? };
            if let Some(laps) = row.get_ref(2)?.as_str_or_null()? {
                recording.laps = serde_json::from_str(laps)?;
            }
            if let Some(original) = row.get_ref(3)?.as_str_or_null()? {
                recording.original = serde_json::from_str(original)?;
            }
            Ok(recording)
        })
    }

    pub fn corrections(self) -> Result<HashMap<ActivityId, Correction>> {
        let all = select(self.0, "SELECT id, correction FROM corrections", [], |row| {
            Ok((id(row)?, json(row, 1)?))
        })?;
        Ok(all.into_iter().collect())
    }

    /// What was last derived from a record.
    pub fn fact(self, id: &RecordId) -> Result<Option<Fact>> {
        let RecordId { source, kind, key } = id;
        Ok(match kind {
            RecordKind::Activity => {
                self.recording(*source, &id.activity())?.map(Box::new).map(Fact::Activity)
            }
            RecordKind::Laps => self.laps(*source, &id.activity())?.map(Fact::Laps),
            RecordKind::Original => {
                let sql = "SELECT fact FROM originals WHERE (source, id) = (?, ?)";
                select(self.0, sql, params![source, key], |row| json(row, 0))?.pop().map(Fact::Original)
            }
            RecordKind::Zones => {
                let sql = "SELECT fact FROM zones WHERE (source, key) = (?, ?)";
                select(self.0, sql, params![source, key], |row| json(row, 0))?.pop().map(Fact::Zones)
            }
            _ => {
                let sql = "SELECT metric, date, value, finished, until, method FROM readings WHERE (source, kind, date) = (?, ?, ?)";
                let mut readings = select(self.0, sql, params![source, kind, key], reading)?;
                readings.sort_by_key(|reading| reading.metric);
                if readings.is_empty() { None } else { Some(Fact::Readings(readings)) }
            }
        })
    }

    fn recording(self, source: Source, id: &ActivityId) -> Result<Option<Recording>> {
        let sql = "SELECT fact FROM recordings WHERE (source, id) = (?, ?)";
        Ok(select(self.0, sql, params![source, id.0], |row| json(row, 0))?.pop())
    }

    fn laps(self, source: Source, id: &ActivityId) -> Result<Option<Vec<Lap>>> {
        let sql = "SELECT fact FROM laps WHERE (source, id) = (?, ?)";
        Ok(select(self.0, sql, params![source, id.0], |row| json(row, 0))?.pop())
    }

    /// One source's recordings that are not deleted, newest first.
    pub fn recordings_of(self, source: Source, span: Span) -> Result<Vec<Recording>> {
        let sql = "SELECT fact FROM recordings LEFT JOIN deletions USING (source, id)
                   WHERE source = ? AND date BETWEEN ? AND ? AND at IS NULL ORDER BY date DESC, id";
        select(self.0, sql, params![source, span.from, span.to], |row| json(row, 0))
    }

    /// One account's recordings that may have an original file, and lack it. Newest first.
    ///
    /// Those of which the account had no file are among them only `again`.
    pub fn awaiting_originals(self, source: Source, again: bool, most: usize) -> Result<Vec<Recording>> {
        let sql = "SELECT recordings.fact FROM recordings
                   LEFT JOIN deletions USING (source, id) LEFT JOIN originals USING (source, id)
                   WHERE source = ? AND at IS NULL AND (originals.fact IS NULL OR (? AND originals.fact = 'null'))
                     AND recordings.fact ->> 'manual' IS NOT 1 AND recordings.fact ->> 'kind' != 'multi_sport'
                     AND recordings.fact ->> 'withheld' IS NULL
                   ORDER BY date DESC, length(id) DESC, id DESC LIMIT ?";
        select(self.0, sql, params![source, again, i64::try_from(most).unwrap_or(i64::MAX)], |row| {
            json(row, 0)
        })
    }

    /// One source's multisport parents and legs that are not deleted.
    pub fn multisport_of(self, source: Source) -> Result<Vec<Recording>> {
        let sql = r#"SELECT fact FROM recordings LEFT JOIN deletions USING (source, id)
                     WHERE source = ? AND at IS NULL AND (instr(fact, '"multi_sport"') OR instr(fact, '"parent"'))"#;
        select(self.0, sql, [source], |row| json(row, 0))
    }

    pub fn sources(self) -> Result<Vec<Source>> {
        select(self.0, "SELECT source FROM recordings UNION SELECT source FROM readings", [], |row| {
            word(row, 0)
        })
    }

    pub fn first_day_of(self, source: Source) -> Result<Option<Day>> {
        let mut first = self.0.prepare_cached("SELECT min(date) FROM recordings WHERE source = ?")?;
        Ok(first.query_row([source], |row| row.get(0))?)
    }

    pub fn has_recordings_of(self, source: Source) -> Result<bool> {
        Ok(self.0.prepare_cached("SELECT 1 FROM recordings WHERE source = ?")?.exists([source])?)
    }

    pub fn is_demo(self) -> Result<bool> {
        self.has_recordings_of(Source::Demo)
    }
}

fn id(row: &rusqlite::Row) -> Result<ActivityId> {
    Ok(ActivityId(row.get(0)?))
}

fn reading(row: &rusqlite::Row) -> Result<Reading> {
    let until: Option<i64> = row.get(4)?;
    Ok(Reading {
        metric: word(row, 0)?,
        day: row.get(1)?,
        value: row.get(2)?,
        finished: row.get(3)?,
        until: until.and_then(|seconds| DateTime::from_timestamp(seconds, 0)),
        method: row.get_ref(5)?.as_str_or_null()?.map(str::parse).transpose()?,
        scale: None,
    })
}

impl Transaction<'_> {
    /// The record must have no fact yet.
    pub fn add_fact(&self, id: &RecordId, fact: &Fact) -> Result<()> {
        let RecordId { source, kind, key } = id;
        match fact {
            Fact::Activity(recording) => {
                let row = params![source, key, recording.start.own_day(), serde_json::to_string(recording)?];
                self.run("INSERT INTO recordings VALUES (?, ?, ?, ?)", row)?;
            }
            Fact::Laps(laps) => {
                self.run(
                    "INSERT INTO laps VALUES (?, ?, ?)",
                    params![source, key, serde_json::to_string(laps)?],
                )?;
            }
            Fact::Original(recording) => {
                let row = params![source, key, serde_json::to_string(recording)?];
                self.run("INSERT INTO originals VALUES (?, ?, ?)", row)?;
            }
            Fact::Zones(zones) => {
                self.run(
                    "INSERT INTO zones VALUES (?, ?, ?)",
                    params![source, key, serde_json::to_string(zones)?],
                )?;
            }
            Fact::Readings(readings) => {
                for reading in readings {
                    let until = reading.until.map(|until| until.timestamp());
                    let method = reading.method.map(<&str>::from);
                    let row = params![
                        source,
                        kind,
                        key,
                        reading.metric,
                        reading.value,
                        reading.finished,
                        until,
                        method
                    ];
                    self.run("INSERT INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)?;
                }
            }
        }
        Ok(())
    }

    pub fn delete_fact(&self, RecordId { source, kind, key }: &RecordId) -> Result<()> {
        match kind {
            RecordKind::Activity => {
                self.run("DELETE FROM recordings WHERE (source, id) = (?, ?)", params![source, key])
            }
            RecordKind::Laps => {
                self.run("DELETE FROM laps WHERE (source, id) = (?, ?)", params![source, key])
            }
            RecordKind::Original => {
                self.run("DELETE FROM originals WHERE (source, id) = (?, ?)", params![source, key])
            }
            RecordKind::Zones => {
                self.run("DELETE FROM zones WHERE (source, key) = (?, ?)", params![source, key])
            }
            _ => self.run(
                "DELETE FROM readings WHERE (source, kind, date) = (?, ?, ?)",
                params![source, kind, key],
            ),
        }
        .map(drop)
    }

    pub fn save_correction(&self, id: &ActivityId, correction: Correction) -> Result<()> {
        if correction == Correction::default() {
            return self.run("DELETE FROM corrections WHERE id = ?", [&id.0]).map(drop);
        }
        self.run(
            "INSERT OR REPLACE INTO corrections VALUES (?, ?)",
            [&id.0, &serde_json::to_string(&correction)?],
        )
        .map(drop)
    }
}
