//! Values of which the store holds one, as JSON.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FactsView, Transaction, json, select};
use crate::model::facts::{PlanSourceState, Profile, SyncStatus};

pub trait Document: Serialize + DeserializeOwned + Default {
    const NAME: &'static str;
}

impl Document for Profile {
    const NAME: &'static str = "profile";
}

impl Document for SyncStatus {
    const NAME: &'static str = "sync";
}

impl Document for PlanSourceState {
    const NAME: &'static str = "plan_source";
}

impl FactsView<'_> {
    pub fn document<D: Document>(self) -> Result<D> {
        let found =
            select(self.0, "SELECT body FROM documents WHERE name = ?", [D::NAME], |row| json(row, 0))?;
        Ok(found.into_iter().next().unwrap_or_default())
    }
}

impl Transaction<'_> {
    pub fn save<D: Document>(&self, document: &D) -> Result<()> {
        let sql = "INSERT INTO documents VALUES (?, ?) ON CONFLICT DO UPDATE SET body = excluded.body WHERE body != excluded.body";
        self.run(sql, [D::NAME, &serde_json::to_string(document)?]).map(drop)
    }

    pub fn update<D: Document>(&self, change: impl FnOnce(&mut D)) -> Result<()> {
        let mut document = self.facts().document()?;
        change(&mut document);
        self.save(&document)
    }
}
