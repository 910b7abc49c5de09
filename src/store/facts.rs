//! Reading and writing facts. Nothing here erases one, except at a person's word.

use std::collections::HashMap;

use anyhow::Result;
use chrono::DateTime;
use rusqlite::{Connection, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Transaction, json, select, text, word};
use crate::model::activity::{ActivityId, Correction, Lap, Recording, Source, WithRaw};
use crate::model::activity_type::ActivityType;
use crate::model::day::{Day, Moment, Span, stamp};
use crate::model::facts::{Facts, PlanSourceState, Profile, SyncStatus, Zones};
use crate::model::metric::{Reading, WellnessDay};
use crate::model::plan::Plan;
use crate::model::units::Seconds;

/// A value of which the store holds one, as JSON.
pub trait Document: Serialize + DeserializeOwned + Default {
    const NAME: &'static str;
}

impl Document for Profile {
    const NAME: &'static str = "profile";
}

impl Document for SyncStatus {
    const NAME: &'static str = "sync";
}

impl Document for Zones {
    const NAME: &'static str = "zones";
}

impl Document for PlanSourceState {
    const NAME: &'static str = "plan_source";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Saved {
    New,
    Changed,
    /// It had been marked as deleted.
    Restored,
    Same,
}

/// The facts, without the means to change them.
#[derive(Clone, Copy)]
pub struct FactsView<'a>(pub(super) &'a Connection);

impl FactsView<'_> {
    pub fn all(self) -> Result<Facts> {
        let laps =
            select(self.0, "SELECT id, laps FROM downloaded_laps", [], |row| Ok((id(row)?, json(row, 1)?)))?;
        let mut laps: HashMap<ActivityId, Vec<Lap>> = laps.into_iter().collect();
        let mut records = select(self.0, "SELECT fact, deleted_at IS NOT NULL FROM records", [], record)?;
        for record in records.iter_mut().filter(|record| record.source == Source::Garmin) {
            record.laps = laps.remove(&record.id).unwrap_or_default();
        }
        let zones: Zones = self.document()?;
        Ok(Facts {
            recordings: records,
            corrections: self.corrections()?,
            readings: self.readings()?,
            plans: self.plans()?,
            zones: zones.garmin.or(zones.export).unwrap_or_default(),
            sync: self.document()?,
            plan_source_error: self.document::<PlanSourceState>()?.error,
        })
    }

    pub fn corrections(self) -> Result<HashMap<ActivityId, Correction>> {
        let all = select(self.0, "SELECT id, correction FROM corrections", [], |row| {
            Ok((id(row)?, json(row, 1)?))
        })?;
        Ok(all.into_iter().collect())
    }

    /// Where sources overlap, a finished day beats an unfinished one, and then the more trusted source.
    fn readings(self) -> Result<Vec<Reading>> {
        let sql = "SELECT metric, date, value, finished, until, source FROM readings";
        let mut readings: Vec<(Reading, Source)> = select(self.0, sql, [], |row| {
            let until =
                row.get::<_, Option<i64>>(4)?.and_then(|seconds| DateTime::from_timestamp(seconds, 0));
            let reading = Reading {
                metric: word(row, 0)?,
                day: row.get(1)?,
                value: row.get(2)?,
                finished: row.get(3)?,
                until,
            };
            Ok((reading, word(row, 5)?))
        })?;
        readings.sort_by_key(|(reading, source)| (reading.metric, reading.day, !reading.finished, *source));
        readings.dedup_by_key(|(reading, _)| (reading.metric, reading.day));
        Ok(readings.into_iter().map(|(reading, _)| reading).collect())
    }

    pub fn plans(self) -> Result<Vec<Plan>> {
        select(self.0, "SELECT id, goal_s, workouts, edits FROM plans ORDER BY id", [], |row| {
            let goal = row.get::<_, Option<f64>>(1)?.map(Seconds);
            Ok(Plan { id: row.get(0)?, goal, workouts: json(row, 2)?, edits: json(row, 3)? })
        })
    }

    pub fn document<D: Document>(self) -> Result<D> {
        let found =
            select(self.0, "SELECT body FROM documents WHERE name = ?", [D::NAME], |row| json(row, 0))?;
        Ok(found.into_iter().next().unwrap_or_default())
    }

    /// One source's records that are not deleted, newest first.
    pub fn records_of(self, source: Source, span: Span) -> Result<Vec<Recording>> {
        let sql = "SELECT fact, 0 FROM records
                   WHERE source = ? AND date BETWEEN ? AND ? AND deleted_at IS NULL ORDER BY date DESC, id";
        select(self.0, sql, params![<&str>::from(source), span.from, span.to], record)
    }

    /// Garmin's multisport parents and legs.
    pub fn multisport_records(self) -> Result<Vec<Recording>> {
        let sql = r#"SELECT fact, 0 FROM records WHERE source = 'garmin' AND deleted_at IS NULL
                     AND (instr(fact, '"multi_sport"') OR instr(fact, '"parent"'))"#;
        select(self.0, sql, [], record)
    }

    /// Garmin's record of an activity, unless its FIT file has been asked for already.
    pub fn awaiting_laps(self, id: &ActivityId) -> Result<Option<Recording>> {
        let sql = "SELECT fact, 0 FROM records
                   WHERE source = 'garmin' AND id = ? AND id NOT IN (SELECT id FROM downloaded_laps)";
        Ok(select(self.0, sql, [&id.0], record)?.pop())
    }

    pub fn sources(self) -> Result<Vec<Source>> {
        select(self.0, "SELECT source FROM records UNION SELECT source FROM readings", [], |row| word(row, 0))
    }

    pub fn first_day_of(self, source: Source) -> Result<Option<Day>> {
        let mut first = self.0.prepare_cached("SELECT min(date) FROM records WHERE source = ?")?;
        Ok(first.query_row([<&str>::from(source)], |row| row.get(0))?)
    }

    pub fn has_records_of(self, source: Source) -> Result<bool> {
        Ok(self.0.prepare_cached("SELECT 1 FROM records WHERE source = ?")?.exists([<&str>::from(source)])?)
    }

    pub fn is_demo(self) -> Result<bool> {
        self.has_records_of(Source::Demo)
    }
}

fn id(row: &rusqlite::Row) -> Result<ActivityId> {
    Ok(ActivityId(row.get(0)?))
}

fn record(row: &rusqlite::Row) -> Result<Recording> {
    Ok(Recording { deleted: row.get(1)?, ..json(row, 0)? })
}

impl Transaction<'_> {
    fn run(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(parameters)?)
    }

    pub fn save_raw(&self, source: Source, family: &str, key: &str, raw: &str) -> Result<()> {
        let sql = "INSERT INTO raw_records VALUES (?, ?, ?, ?)
                   ON CONFLICT DO UPDATE SET raw = excluded.raw WHERE raw != excluded.raw";
        self.run(sql, [source.into(), family, key, raw]).map(drop)
    }

    /// Stores a record, unless a later `edition` of it is there: an old export must not undo a newer one.
    pub fn save_record(&self, record: &WithRaw<Recording>, edition: i64) -> Result<Saved> {
        let (source, id): (&str, &str) = (record.fact.source.into(), &record.fact.id.0);
        let sql = "SELECT fact, deleted_at IS NOT NULL, edition FROM records WHERE source = ? AND id = ?";
        let stored =
            select(self.0, sql, [source, id], |row| Ok((self::record(row)?, row.get::<_, i64>(2)?)))?;
        let mut fact = record.fact.clone();
        let saved = match stored.first() {
            None => Saved::New,
            Some((_, stored_edition)) if *stored_edition > edition => return Ok(Saved::Same),
            Some((stored, stored_edition)) => {
                keep_what_is_missing(&mut fact, stored);
                if fact == *stored && *stored_edition == edition {
                    return Ok(Saved::Same);
                }
                match stored {
                    _ if stored.deleted => Saved::Restored,
                    _ if fact == *stored => Saved::Same,
                    _ => Saved::Changed,
                }
            }
        };
        let row = params![source, id, fact.start.own_day(), edition, serde_json::to_string(&fact)?];
        self.run("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, NULL)", row)?;
        self.save_raw(fact.source, "activity", id, &record.raw)?;
        Ok(saved)
    }

    pub fn mark_deleted(&self, id: &ActivityId, now: Moment) -> Result<()> {
        let sql = "UPDATE records SET deleted_at = ?1
                   WHERE source = 'garmin' AND (id = ?2 OR fact ->> 'parent' = ?2) AND deleted_at IS NULL";
        self.run(sql, [&stamp(now), &id.0]).map(drop)
    }

    /// Returns whether there was such an entry.
    pub fn delete_manual(&self, id: &ActivityId) -> Result<bool> {
        let deleted = self.run("DELETE FROM records WHERE source = 'manual' AND id = ?", [&id.0])? > 0;
        self.run("DELETE FROM raw_records WHERE source = 'manual' AND key = ?", [&id.0])?;
        Ok(deleted)
    }

    pub fn save_laps(&self, id: &ActivityId, laps: &[Lap]) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO downloaded_laps VALUES (?, ?)",
            [&id.0, &serde_json::to_string(laps)?],
        )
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

    /// Garmin's latest word replaces its last. Files come in any order, so of those the fuller day is kept.
    /// Returns whether anything changed.
    pub fn save_wellness(&self, source: Source, day: &WithRaw<WellnessDay>) -> Result<bool> {
        let sql = "INSERT INTO readings VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
                   SET value = excluded.value, finished = excluded.finished, until = excluded.until
                   WHERE CASE source
                     WHEN 'garmin' THEN excluded.finished >= finished
                       AND (excluded.finished, excluded.until, excluded.value) IS NOT (finished, until, value)
                     ELSE (excluded.finished, ifnull(excluded.until, 0), excluded.value) > (finished, ifnull(until, 0), value)
                   END";
        let mut changed = 0;
        for reading in &day.fact.readings {
            let (metric, source): (&str, &str) = (reading.metric.into(), source.into());
            let until = reading.until.map(|until| until.timestamp());
            changed +=
                self.run(sql, params![metric, reading.day, source, reading.value, reading.finished, until])?;
        }
        // A row that yields nothing is kept too, for a better parser, but never in place of one that did.
        let key = day.fact.day.to_string();
        if changed > 0 {
            self.save_raw(source, day.fact.family, &key, &day.raw)?;
        } else {
            self.run(
                "INSERT OR IGNORE INTO raw_records VALUES (?, ?, ?, ?)",
                [source.into(), day.fact.family, &key, &day.raw],
            )?;
        }
        Ok(changed > 0)
    }

    pub fn save_plan(&self, plan: &Plan) -> Result<()> {
        let (workouts, edits) = (serde_json::to_string(&plan.workouts)?, serde_json::to_string(&plan.edits)?);
        let row = params![plan.id, plan.goal.map(|goal| goal.0), workouts, edits];
        self.run("INSERT OR REPLACE INTO plans VALUES (?, ?, ?, ?)", row).map(drop)
    }

    pub fn save<D: Document>(&self, document: &D) -> Result<()> {
        let sql = "INSERT INTO documents VALUES (?, ?) ON CONFLICT DO UPDATE SET body = excluded.body WHERE body != excluded.body";
        self.run(sql, [D::NAME, &serde_json::to_string(document)?]).map(drop)
    }

    pub fn update<D: Document>(&self, change: impl FnOnce(&mut D)) -> Result<()> {
        let mut document = self.facts().document()?;
        change(&mut document);
        self.save(&document)
    }

    /// Empties every table. Only the demo does this, to its own store.
    pub fn erase_everything(&self) -> Result<()> {
        let tables = select(self.0, "SELECT name FROM sqlite_schema WHERE type = 'table'", [], |row| {
            Ok(text(row, 0)?.to_owned())
        })?;
        tables.iter().try_for_each(|table| self.run(&format!("DELETE FROM \"{table}\""), []).map(drop))
    }
}

/// A partial reply erases nothing: a field that it lacks keeps its stored value.
fn keep_what_is_missing(fact: &mut Recording, stored: &Recording) {
    fact.distance = fact.distance.or(stored.distance);
    fact.duration = fact.duration.or(stored.duration);
    fact.mean_hr = fact.mean_hr.or(stored.mean_hr);
    fact.max_hr = fact.max_hr.or(stored.max_hr);
    fact.cadence = fact.cadence.or(stored.cadence);
    fact.device_load = fact.device_load.or(stored.device_load);
    fact.name = fact.name.take().or(stored.name.clone());
    fact.parent = fact.parent.take().or(stored.parent.clone());
    if fact.kind == ActivityType::Unnamed {
        (fact.kind, fact.sport) = (stored.kind.clone(), stored.sport);
    }
}
