//! Applies the advice, as ordinary edits.

#[cfg(test)]
mod properties;

use anyhow::{Context, Result};

use super::entries;
use crate::judge::plan::edits::{edited, row_subject};
use crate::model::advice::{AdvisedChange, Proposal};
use crate::model::day::Span;
use crate::model::entry;
use crate::model::plan::{Edit, Library, Plan, on_day};
use crate::model::units::Unit;
use crate::pipeline::{Cause, Pipeline, Publication};
use crate::sources::plans::{self, Draft};

impl Pipeline<'_> {
    /// Returns the changes that it made.
    pub fn adapt(&self) -> Result<(Vec<AdvisedChange>, Publication)> {
        let unit = self.rules()?.units.road;
        self.edit(|editor| {
            self.publish_in(editor.transaction, Cause::Rejudged)?;
            let rows = editor.transaction.judgments().rows::<Proposal>(Span::ALL)?;
            let changes: Vec<AdvisedChange> = rows.into_iter().map(AdvisedChange::from).collect();
            for draft in apply(&changes, &mut editor.plan, &mut editor.library, unit)? {
                entries::save(editor.transaction, &draft)?;
            }
            Ok(changes)
        })
    }
}

/// Returns the new workouts, whose entries are still to be stored.
fn apply(
    changes: &[AdvisedChange],
    plan: &mut Plan,
    library: &mut Library,
    unit: Unit,
) -> Result<Vec<Draft>> {
    let (planned, mut drafts) = (edited(plan, library), Vec::new());
    for AdvisedChange { date, id, proposal, .. } in changes {
        let mut places = on_day(&planned, *date).iter().zip(1..);
        let found = places.find(|(_, place)| row_subject(*date, *place) == *id);
        let (old, _) = found.with_context(|| format!("the plan has no workout {id}"))?;
        plan.edits.push(match (&proposal.instead, proposal.to_date) {
            (Some(text), _) => {
                let draft = plans::read_text(*date, text, entry::Units::new(None, Some(unit)))?;
                library.0.extend(draft.library.0.clone());
                let edit = Edit::replacing(old, library.ids(&draft.planned()));
                drafts.push(draft);
                edit
            }
            (None, Some(to)) => Edit::Move { workout: old.id.clone(), from: *date, to, in_place_of: None },
            (None, None) => Edit::dropping(old),
        });
    }
    Ok(drafts)
}
