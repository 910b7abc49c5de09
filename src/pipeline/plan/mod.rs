//! Importing and editing the plan.

mod adapt;
mod calendar;
pub mod edit;
pub mod entries;
pub mod feed;
mod journey;
mod merge;
mod relink;
pub mod undo;

use anyhow::{Result, ensure};

use super::{Cause, Pipeline, Publication};
use crate::judge::plan::edits::{edited, row_subject};
use crate::model::day::{Day, Span};
use crate::model::imports::{Holdings, ImportId, ImportKind, PlanImport, PlanRequest};
use crate::model::judgment::PlanDay;
use crate::model::labels::Verdict;
use crate::model::plan::{Plan, Planned, on_day};
use crate::model::units::Seconds;
use crate::sources::plans::Draft;
use crate::store::Transaction;
pub use merge::Effect;

#[derive(Debug, Clone, Copy, Default)]
pub struct ImportRules {
    pub goal: Option<Seconds>,
    pub new: bool,
    pub rewrite_past: bool,
    /// A coaching app drops a workout from its feed once it is done, perhaps before it reaches us.
    pub from_feed: bool,
    /// An account's calendar holds all that is planned from this day on.
    pub whole_from: Option<Day>,
}

impl Pipeline<'_> {
    /// `name` is the file's, for the history.
    pub fn import_plan(
        &self,
        name: &str,
        draft: &Draft,
        rules: ImportRules,
    ) -> Result<((ImportId, Effect), Publication)> {
        self.change(Cause::PlanImported, |transaction| self.import_plan_in(transaction, name, draft, rules))
    }

    fn import_plan_in(
        &self,
        transaction: &Transaction,
        name: &str,
        draft: &Draft,
        rules: ImportRules,
    ) -> Result<(ImportId, Effect)> {
        let today = self.setup.today(transaction.facts())?;
        entries::save(transaction, draft)?;
        let (library, active) = (transaction.facts().library()?, transaction.facts().plans()?.pop());
        let ImportRules { goal, new, rewrite_past, from_feed, whole_from } = rules;
        let mut request = PlanRequest {
            slots: draft.slots.clone(),
            goal,
            rewrite_past,
            from_feed,
            whole_from,
            today,
            done_today: Vec::new(),
        };

        let next_id = active.as_ref().map_or(1, |plan| plan.id + 1);
        let to_revise = match active {
            Some(active) if !new => Some(relink::adopt_entries(active, draft, &library)),
            _ => None,
        };
        let before = to_revise.filter(|plan| !merge::is_succeeded(plan, &request, &library));
        let (after, effect) = match &before {
            Some(plan) => {
                ensure!(
                    !merge::would_erase(plan, &request, &library),
                    "the file ends before today, so it would erase the rest of the active plan; check its dates, or pass --new"
                );
                request.done_today =
                    self.done_on(transaction, today)?.into_iter().map(|done| done.workout.text).collect();
                merge::revise(plan.clone(), &request, &library)
            }
            None => {
                (Plan { id: next_id, goal, slots: request.slots.clone(), edits: Vec::new() }, Effect::Started)
            }
        };
        transaction.save_plan(&after)?;

        let kind = if from_feed { ImportKind::PlanSource } else { ImportKind::Plan };
        let id = transaction.add_import(self.setup.clock.now(), kind, name)?;
        let workouts = draft.planned().iter().filter(|planned| !planned.workout.is_rest()).count();
        transaction.save_holdings(id, Holdings { workouts, ..Holdings::default() })?;
        transaction.save_plan_import(&PlanImport { id, request, before, after })?;
        Ok((id, effect))
    }

    /// The places, from 1, of a day's workouts that are done, as of now.
    fn done_places(&self, transaction: &Transaction, day: Day) -> Result<Vec<usize>> {
        self.publish_in(transaction, Cause::Rejudged)?;
        let rows = transaction.judgments().rows::<PlanDay>(Span::day(day))?;
        let is_done = |place: &usize| {
            rows.iter().any(|row| row.subject == row_subject(day, *place) && row.label == Verdict::Done)
        };
        Ok((1..=rows.len()).filter(is_done).collect())
    }

    /// The active plan's workouts of a day that are done, as of now.
    fn done_on(&self, transaction: &Transaction, day: Day) -> Result<Vec<Planned>> {
        let done = self.done_places(transaction, day)?;
        let Some(plan) = transaction.facts().plans()?.pop() else { return Ok(Vec::new()) };
        let planned = edited(&plan, &transaction.facts().library()?);
        Ok(done.into_iter().filter_map(|place| on_day(&planned, day).get(place - 1).cloned()).collect())
    }
}
