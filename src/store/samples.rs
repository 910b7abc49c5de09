//! Samples, and the facts that were derived from them.

use std::collections::HashMap;

use anyhow::Result;
use rusqlite::params;
use serde::de::DeserializeOwned;

use super::{FactsView, Snapshot, Transaction, json, select};
use crate::model::analysis::{Analysis, Found, Guide, Search};
use crate::model::samples::{Capture, SamplesId};

fn id(row: &rusqlite::Row) -> Result<SamplesId> {
    Ok(SamplesId(row.get(0)?))
}

/// Judging reads one for every activity, which JSON would make several times slower.
fn compact<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> Result<T> {
    Ok(postcard::from_bytes(row.get_ref(column)?.as_blob()?)?)
}

impl FactsView<'_> {
    pub(super) fn analyses(self) -> Result<HashMap<SamplesId, Analysis>> {
        let mut all = self.0.prepare_cached("SELECT samples, fact FROM analyses")?;
        all.query_and_then([], |row| Ok((id(row)?, compact(row, 1)?)))?.collect()
    }

    pub(super) fn searches(self) -> Result<HashMap<SamplesId, Vec<(Guide, Found)>>> {
        let mut searches: HashMap<SamplesId, Vec<(Guide, Found)>> = HashMap::new();
        select(self.0, "SELECT samples, guide, fact FROM searches", [], |row| {
            searches.entry(id(row)?).or_default().push((json(row, 1)?, compact(row, 2)?));
            Ok(())
        })?;
        Ok(searches)
    }

    pub fn samples_ids(self) -> Result<Vec<SamplesId>> {
        select(self.0, "SELECT id FROM samples", [], id)
    }

    pub fn packed_samples(self, id: &SamplesId) -> Result<Vec<u8>> {
        Ok(self
            .0
            .prepare_cached("SELECT packed FROM samples WHERE id = ?")?
            .query_row([&id.0], |row| row.get(0))?)
    }
}

impl Snapshot<'_> {
    pub fn packed_samples(self, id: &SamplesId) -> Result<Option<Vec<u8>>> {
        Ok(select(self.0, "SELECT packed FROM samples WHERE id = ?", [&id.0], |row| Ok(row.get(0)?))?.pop())
    }

    /// For the figures of one activity that no judgment rests on, its splits and its bests.
    pub fn analysis(self, id: &SamplesId) -> Result<Option<Analysis>> {
        let whole = |row: &rusqlite::Row| Ok(Analysis { splits: compact(row, 1)?, ..compact(row, 0)? });
        Ok(select(self.0, "SELECT fact, splits FROM analyses WHERE samples = ?", [&id.0], whole)?.pop())
    }
}

impl Transaction<'_> {
    pub(super) fn add_samples(&self, capture: &Capture) -> Result<()> {
        if self.run("INSERT OR IGNORE INTO samples VALUES (?, ?)", params![capture.id.0, capture.packed])? > 0
        {
            self.add_analysis(&capture.id, &capture.analysis)?;
        }
        Ok(())
    }

    pub fn add_analysis(&self, id: &SamplesId, analysis: &Analysis) -> Result<()> {
        let row = params![id.0, postcard::to_stdvec(analysis)?, postcard::to_stdvec(&analysis.splits)?];
        self.run("INSERT INTO analyses VALUES (?, ?, ?)", row).map(drop)
    }

    pub fn add_search(&self, search: &Search, found: &Found) -> Result<()> {
        let row =
            params![search.samples.0, serde_json::to_string(&search.guide)?, postcard::to_stdvec(found)?];
        self.run("INSERT OR REPLACE INTO searches VALUES (?, ?, ?)", row).map(drop)
    }

    pub fn delete_facts_of_samples(&self) -> Result<()> {
        self.run("DELETE FROM analyses", [])?;
        self.run("DELETE FROM searches", []).map(drop)
    }
}
