//! The thresholds that the athlete typed, and the zones that sources gave.

use anyhow::Result;
use chrono::DateTime;

use super::{FactsView, Snapshot, Transaction, json, select, text, word};
use crate::model::day::Day;
use crate::model::thresholds::{DatedZones, ThresholdId, Typed};

impl FactsView<'_> {
    /// In the order in which they were typed.
    pub fn typed_thresholds(self) -> Result<Vec<(ThresholdId, Typed)>> {
        select(self.0, "SELECT id, body FROM thresholds ORDER BY id", [], |row| {
            Ok((ThresholdId(row.get(0)?), json(row, 1)?))
        })
    }

    /// Oldest first. The key of an account's starts with their day. A file's hold from the end of each edition that had them.
    pub fn zones(self) -> Result<Vec<DatedZones>> {
        let sql = "SELECT DISTINCT zones.source, zones.key, fact, newest FROM zones
                   JOIN records ON (records.source, kind, records.key) = (zones.source, 'zones', zones.key)
                   LEFT JOIN batch_records USING (version) LEFT JOIN batches ON batches.id = batch_id
                   ORDER BY zones.source, zones.key";
        let mut all = select(self.0, sql, [], |row| {
            let edition =
                row.get::<_, Option<i64>>(3)?.and_then(|newest| DateTime::from_timestamp(newest, 0));
            let from = edition
                .map(|newest| Day::of(newest.naive_utc()))
                .or(text(row, 1)?.get(..10).and_then(|day| day.parse().ok()));
            Ok(DatedZones { source: word(row, 0)?, from, zones: json(row, 2)? })
        })?;
        all.sort_by_key(|zones| zones.from);
        Ok(all)
    }
}

impl Snapshot<'_> {
    pub fn typed_thresholds(self) -> Result<Vec<(ThresholdId, Typed)>> {
        FactsView(self.0).typed_thresholds()
    }
}

impl Transaction<'_> {
    pub fn add_threshold(&self, typed: &Typed) -> Result<ThresholdId> {
        self.run("INSERT INTO thresholds (body) VALUES (?)", [serde_json::to_string(typed)?])?;
        Ok(ThresholdId(self.0.last_insert_rowid()))
    }

    /// Returns whether there was one.
    pub fn delete_threshold(&self, id: ThresholdId) -> Result<bool> {
        Ok(self.run("DELETE FROM thresholds WHERE id = ?", [id.0])? > 0)
    }
}
