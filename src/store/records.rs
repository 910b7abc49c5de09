//! Records, version by version. Nothing here erases one that still says something, except at a person's word.

use anyhow::Result;
use rusqlite::params;

use super::imports::BatchId;
use super::{FactsView, Transaction, select, word};
use crate::model::activity::ActivityId;
use crate::model::day::{Moment, stamp};
use crate::model::imports::Edition;
use crate::model::record::{Record, RecordId};
use crate::model::source::Source;

/// Grows in the order of arrival.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionId(pub(super) i64);

/// One version of a record.
pub struct Version {
    pub id: VersionId,
    pub body: String,
    /// The body is a fact, which stands in for a record that an earlier release did not keep whole.
    pub is_fact: bool,
    /// The most recent of the files that held it. None if it was synced or typed.
    pub batch: Option<(Edition, BatchId)>,
    /// Only imports that can be taken back hold it.
    pub is_undoable: bool,
}

impl FactsView<'_> {
    /// In the order of arrival.
    pub fn versions(self, id: &RecordId) -> Result<Vec<Version>> {
        let sql = "SELECT version, body, is_fact FROM records WHERE (source, kind, key) = (?, ?, ?) ORDER BY version";
        select(self.0, sql, params![id.source, id.kind, id.key], |row| {
            let id = VersionId(row.get(0)?);
            let batches = self.batches_holding(id)?;
            Ok(Version {
                id,
                body: row.get(1)?,
                is_fact: row.get(2)?,
                batch: batches.iter().map(|batch| (batch.edition, batch.id)).max(),
                is_undoable: !batches.is_empty() && batches.iter().all(|batch| batch.import.is_some()),
            })
        })
    }

    pub fn has_record(self, id: &RecordId) -> Result<bool> {
        let mut found =
            self.0.prepare_cached("SELECT 1 FROM records WHERE (source, kind, key) = (?, ?, ?)")?;
        Ok(found.exists(params![id.source, id.kind, id.key])?)
    }

    /// In the order of arrival.
    pub fn bodies(self, id: &RecordId) -> Result<Vec<(VersionId, String)>> {
        let sql = "SELECT version, body FROM records WHERE (source, kind, key) = (?, ?, ?) ORDER BY version";
        select(self.0, sql, params![id.source, id.kind, id.key], |row| {
            Ok((VersionId(row.get(0)?), row.get(1)?))
        })
    }

    pub fn record_ids(self, source: Source) -> Result<Vec<RecordId>> {
        select(self.0, "SELECT DISTINCT source, kind, key FROM records WHERE source = ?", [source], record_id)
    }

    /// The version of the reader that made the stored facts.
    pub fn reader_version(self, name: &str) -> Result<Option<u32>> {
        Ok(select(self.0, "SELECT version FROM readers WHERE name = ?", [name], |row| Ok(row.get(0)?))?.pop())
    }
}

pub(super) fn record_id(row: &rusqlite::Row) -> Result<RecordId> {
    Ok(RecordId { source: word(row, 0)?, kind: word(row, 1)?, key: row.get(2)? })
}

impl Transaction<'_> {
    /// `body` is the record's, as text.
    pub fn add_version(&self, record: &Record, body: &str) -> Result<VersionId> {
        let (id, samples) = (&record.id, record.samples.as_deref());
        if let Some(samples) = samples {
            self.add_samples(samples)?;
        }
        let sql = "INSERT INTO records (source, kind, key, is_fact, body, samples) VALUES (?, ?, ?, 0, ?, ?)";
        self.run(sql, params![id.source, id.kind, id.key, body, samples.map(|samples| &samples.id.0)])?;
        Ok(VersionId(self.0.last_insert_rowid()))
    }

    pub fn delete_version(&self, version: VersionId) -> Result<()> {
        self.run("DELETE FROM batch_records WHERE version = ?", [version.0])?;
        self.run("DELETE FROM records WHERE version = ?", [version.0]).map(drop)
    }

    pub fn save_reader_version(&self, name: &str, version: u32) -> Result<()> {
        self.run("INSERT OR REPLACE INTO readers VALUES (?, ?)", params![name, version]).map(drop)
    }

    /// Marks an activity, and its legs, as gone from their source.
    pub fn mark_deleted(&self, source: Source, id: &ActivityId, now: Moment) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO deletions
                   SELECT source, id, ?3 FROM recordings WHERE source = ?1 AND (id = ?2 OR fact ->> 'parent' = ?2)";
        self.run(sql, params![source, id.0, stamp(now)]).map(drop)
    }

    /// Returns whether the activity had been marked.
    pub fn unmark_deleted(&self, source: Source, id: &ActivityId) -> Result<bool> {
        Ok(self.run("DELETE FROM deletions WHERE (source, id) = (?, ?)", params![source, id.0])? > 0)
    }
}
