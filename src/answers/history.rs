//! What was imported.

use anyhow::Result;
use serde::Serialize;

use super::View;
use crate::model::imports::Import;

#[derive(Serialize)]
pub struct History {
    /// Oldest first.
    pub imports: Vec<Import>,
    /// An earlier release, which kept no history, imported more.
    pub has_unlisted: bool,
}

impl View<'_> {
    pub fn history(&self) -> Result<History> {
        Ok(History { imports: self.rows.imports()?, has_unlisted: self.rows.has_unlisted_imports()? })
    }
}
