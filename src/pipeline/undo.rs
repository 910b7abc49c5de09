//! Takes back one import, and leaves what other imports, the accounts and the athlete gave.

use anyhow::{Context, Result};

use super::plan::undo::{self, PlanUndone};
use super::{Cause, Pipeline, Publication, records};
use crate::model::imports::{Import, ImportId, ImportKind};
use crate::model::record::RecordKind;
use crate::store::Transaction;

pub enum Undone {
    /// How many activity records and daily records are gone, or are as another import gave them.
    Files {
        activities_gone: usize,
        activities_restored: usize,
        daily_records: usize,
    },
    Plan(PlanUndone),
}

impl Pipeline<'_> {
    /// Without an id, the last import that was made by a command.
    pub fn undo(&self, id: Option<ImportId>) -> Result<((Import, Undone), Publication)> {
        self.change(Cause::Undone, |transaction| {
            let mut imports = transaction.judgments().imports()?.into_iter();
            let import = match id {
                Some(id) => imports
                    .find(|import| import.id == id)
                    .with_context(|| format!("there is no import {id}; `formd history` lists them"))?,
                None => imports
                    .rfind(|import| import.kind != ImportKind::PlanSource)
                    .context("there is no import to take back that a command made; `formd history` lists any others, with their ids")?,
            };
            let undone = match import.kind {
                ImportKind::Files => undo_files(transaction, import.id)?,
                ImportKind::Plan | ImportKind::PlanSource => {
                    Undone::Plan(undo::take_back(transaction, import.id)?)
                }
            };
            Ok((import, undone))
        })
    }
}

fn undo_files(transaction: &Transaction, import: ImportId) -> Result<Undone> {
    let (mut activities_gone, mut activities_restored, mut daily_records) = (0, 0, 0);
    for id in transaction.delete_import(import)? {
        if !records::derive(transaction, &id)? {
            continue;
        }
        match id.kind {
            RecordKind::Activity if transaction.facts().has_record(&id)? => activities_restored += 1,
            RecordKind::Activity => activities_gone += 1,
            _ => daily_records += usize::from(id.day().is_some()),
        }
    }
    Ok(Undone::Files { activities_gone, activities_restored, daily_records })
}
