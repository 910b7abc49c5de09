//! Values of which the store holds one, or one for each account, as JSON.

use anyhow::Result;
use rusqlite::params;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FactsView, Transaction, json, select, word};
use crate::model::account::{Owner, Profile, SyncStatus};
use crate::model::facts::PlanSourceState;
use crate::model::source::Source;

pub trait Document: Serialize + DeserializeOwned + Default {
    const NAME: &'static str;
}

pub trait AccountDocument: Serialize + DeserializeOwned + Default {
    const NAME: &'static str;
}

/// How far a sync has come, in a form that only its source knows.
#[derive(Default, Serialize, Deserialize)]
pub struct Cursor(pub serde_json::Value);

impl Document for PlanSourceState {
    const NAME: &'static str = "plan_source";
}

impl AccountDocument for Cursor {
    const NAME: &'static str = "cursor";
}

impl AccountDocument for Profile {
    const NAME: &'static str = "profile";
}

impl AccountDocument for Option<Owner> {
    const NAME: &'static str = "owner";
}

impl AccountDocument for SyncStatus {
    const NAME: &'static str = "sync";
}

impl FactsView<'_> {
    pub fn document<D: Document>(self) -> Result<D> {
        let sql = "SELECT body FROM documents WHERE name = ?";
        Ok(select(self.0, sql, [D::NAME], |row| json(row, 0))?.pop().unwrap_or_default())
    }

    pub fn of_account<D: AccountDocument>(self, source: Source) -> Result<D> {
        let sql = "SELECT body FROM account_documents WHERE (source, name) = (?, ?)";
        Ok(select(self.0, sql, params![source, D::NAME], |row| json(row, 0))?.pop().unwrap_or_default())
    }

    pub(super) fn of_each_account<D: AccountDocument>(self) -> Result<Vec<(Source, D)>> {
        let sql = "SELECT source, body FROM account_documents WHERE name = ?";
        select(self.0, sql, [D::NAME], |row| Ok((word(row, 0)?, json(row, 1)?)))
    }
}

impl Transaction<'_> {
    pub fn save<D: Document>(&self, document: &D) -> Result<()> {
        let sql = "INSERT INTO documents VALUES (?, ?)
                   ON CONFLICT DO UPDATE SET body = excluded.body WHERE body != excluded.body";
        self.run(sql, [D::NAME, &serde_json::to_string(document)?]).map(drop)
    }

    pub fn save_for_account<D: AccountDocument>(&self, source: Source, document: &D) -> Result<()> {
        let sql = "INSERT INTO account_documents VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET body = excluded.body WHERE body != excluded.body";
        self.run(sql, params![source, D::NAME, serde_json::to_string(document)?]).map(drop)
    }
}
