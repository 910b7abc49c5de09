//! Which import gave which records, so that one can be taken back.

use std::collections::BTreeMap;

use anyhow::Result;
use rusqlite::params;

use super::records::{VersionId, record_id};
use super::{FactsView, Snapshot, Transaction, json, select, word};
use crate::model::day::{Day, Moment, stamp};
use crate::model::imports::{Edition, Holdings, Import, ImportId, ImportKind};
use crate::model::record::RecordId;
use crate::model::source::Source;

/// What one path of an import held. Grows in the order of arrival.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BatchId(i64);

pub(super) struct Batch {
    pub id: BatchId,
    /// None for what an earlier release imported.
    pub import: Option<ImportId>,
    pub edition: Edition,
}

impl FactsView<'_> {
    pub(super) fn batches_holding(self, version: VersionId) -> Result<Vec<Batch>> {
        let sql = "SELECT id, import_id, settled, newest FROM batch_records JOIN batches ON id = batch_id WHERE version = ?";
        select(self.0, sql, [version.0], |row| {
            Ok(Batch {
                id: BatchId(row.get(0)?),
                import: row.get::<_, Option<i64>>(1)?.map(ImportId),
                edition: Edition { settled: row.get(2)?, newest: row.get(3)? },
            })
        })
    }

    pub(super) fn file_reach(self) -> Result<Vec<(Source, Day)>> {
        let reaches: Vec<BTreeMap<Source, Day>> =
            select(self.0, "SELECT reach FROM batches ORDER BY id", [], |row| json(row, 0))?;
        Ok(reaches.into_iter().flatten().collect())
    }
}

impl Snapshot<'_> {
    /// Oldest first.
    pub fn imports(self) -> Result<Vec<Import>> {
        select(self.0, "SELECT id, at, kind, name, holds FROM imports ORDER BY id", [], |row| {
            Ok(Import {
                id: ImportId(row.get(0)?),
                at: word(row, 1)?,
                kind: word(row, 2)?,
                name: row.get(3)?,
                holds: json(row, 4)?,
            })
        })
    }

    /// Whether files were imported by a release that kept no history.
    pub fn has_unlisted_imports(self) -> Result<bool> {
        let sql = "SELECT 1 FROM batches WHERE import_id IS NULL UNION ALL SELECT 1 FROM plan_entries WHERE id GLOB 'kept-*'";
        Ok(self.0.prepare_cached(sql)?.exists([])?)
    }
}

impl Transaction<'_> {
    /// Forgets an import, and the versions of records that no other gave. Returns every record that it had a part in.
    pub fn delete_import(&self, ImportId(import): ImportId) -> Result<Vec<RecordId>> {
        const ITS_BATCHES: &str = "batch_id IN (SELECT id FROM batches WHERE import_id = ?1)";
        let its_versions = format!("version IN (SELECT version FROM batch_records WHERE {ITS_BATCHES})");
        let sql = format!("SELECT DISTINCT source, kind, key FROM records WHERE {its_versions}");
        let records = select(self.0, &sql, [import], record_id)?;
        let sql = format!(
            "DELETE FROM records WHERE {its_versions}
             AND NOT EXISTS (SELECT 1 FROM batch_records WHERE version = records.version AND NOT {ITS_BATCHES})"
        );
        self.run(&sql, [import])?;
        self.run(&format!("DELETE FROM batch_records WHERE {ITS_BATCHES}"), [import])?;
        self.run("DELETE FROM imports WHERE id = ?", [import])?;
        Ok(records)
    }

    pub fn add_import(&self, at: Moment, kind: ImportKind, name: &str) -> Result<ImportId> {
        let sql = "INSERT INTO imports (at, kind, name, holds) VALUES (?, ?, ?, '{}')";
        self.run(sql, params![stamp(at), kind, name])?;
        Ok(ImportId(self.0.last_insert_rowid()))
    }

    pub fn save_holdings(&self, import: ImportId, holds: Holdings) -> Result<()> {
        let holds = serde_json::to_string(&holds)?;
        self.run("UPDATE imports SET holds = ? WHERE id = ?", params![holds, import.0]).map(drop)
    }

    pub fn add_batch(&self, import: ImportId) -> Result<BatchId> {
        self.run("INSERT INTO batches (import_id) VALUES (?)", [import.0])?;
        Ok(BatchId(self.0.last_insert_rowid()))
    }

    pub fn add_to_batch(&self, batch: BatchId, version: VersionId) -> Result<()> {
        self.run("INSERT OR IGNORE INTO batch_records VALUES (?, ?)", [version.0, batch.0]).map(drop)
    }

    /// Says how recent a batch is, which is known once all of it has been read.
    pub fn date_batch(&self, batch: BatchId, edition: Edition, reach: &BTreeMap<Source, Day>) -> Result<()> {
        let sql = "UPDATE batches SET settled = ?, newest = ?, reach = ? WHERE id = ?";
        self.run(sql, params![edition.settled, edition.newest, serde_json::to_string(reach)?, batch.0])
            .map(drop)
    }
}
