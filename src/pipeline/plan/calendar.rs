//! Following an account's calendar: its workouts are the plan, and its absences excuse their days.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::ImportRules;
use crate::judge::plan::edits::edited;
use crate::model::day::Day;
use crate::model::plan::{Absence, Edit, Plan, Slot, span_of};
use crate::model::source::Source;
use crate::model::text::digest;
use crate::pipeline::{Cause, Pipeline, Publication};
use crate::sources::account::Calendar;
use crate::sources::plans::{Doubts, Draft};
use crate::store::{AccountDocument, Transaction};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Followed {
    /// Of the calendar as it was last read, so that an unchanged one changes nothing.
    digest: Option<String>,
    /// The days before this belong to an earlier plan.
    from: Option<Day>,
    /// The excuses that are the calendar's, and go when it drops them.
    excused: BTreeMap<Day, Absence>,
}

impl AccountDocument for Followed {
    const NAME: &'static str = "calendar";
}

impl Pipeline<'_> {
    /// None where the calendar is as it was.
    pub(in crate::pipeline) fn follow_calendar(
        &self,
        source: Source,
        calendar: &Calendar,
    ) -> Result<Option<Publication>> {
        let entries: Vec<_> = calendar.entries.iter().map(|dated| (dated.date, &dated.entry)).collect();
        let digest = Some(digest(serde_json::to_vec(&(entries, &calendar.absences))?));
        let mut followed: Followed = self.writer.facts().of_account(source)?;
        if followed.digest == digest {
            return Ok(None);
        }
        let ((), publication) = self.change(Cause::PlanReread, |transaction| {
            self.take_workouts(transaction, source, calendar, &mut followed)?;
            if let Some(mut plan) = transaction.facts().plans()?.pop() {
                let span = span_of(&edited(&plan, &transaction.facts().library()?));
                take_absences(&mut plan, calendar, &mut followed, |day| {
                    span.is_some_and(|span| span.contains(day))
                });
                transaction.save_plan(&plan)?;
            }
            followed.digest = digest;
            transaction.save_for_account(source, &followed)
        })?;
        Ok(Some(publication))
    }

    fn take_workouts(
        &self,
        transaction: &Transaction,
        source: Source,
        calendar: &Calendar,
        followed: &mut Followed,
    ) -> Result<()> {
        let facts = transaction.facts();
        let (today, active, library) = (self.setup.today(facts)?, facts.plans()?.pop(), facts.library()?);
        let planned = active.as_ref().map(|plan| edited(plan, &library)).unwrap_or_default();
        let is_foreign = followed.from.is_none();
        // A plan is over after its last race, or with its last day if the calendar did not make it.
        let over_on = planned
            .last()
            .filter(|last| last.date < today && (is_foreign || last.workout.is_race()))
            .map(|last| last.date)
            .filter(|last| calendar.entries.iter().any(|dated| dated.date > *last));
        let own_from = match over_on {
            Some(last) => last + 1,
            None if is_foreign && active.is_some() => today,
            None => followed.from.unwrap_or(calendar.from),
        };
        // An empty reply takes away no day that has been graded.
        let from = own_from.max(if calendar.entries.is_empty() { today } else { calendar.from });
        let entries = calendar.entries.iter().filter(|dated| dated.date >= from).cloned();
        let draft = Draft::of(entries.collect(), Doubts::default())?;
        if is_foreign && draft.slots.is_empty() {
            return Ok(());
        }
        followed.from = Some(own_from);
        let stored: Vec<&Slot> =
            active.iter().flat_map(|plan| &plan.slots).filter(|slot| slot.date >= from).collect();
        if !stored.into_iter().eq(&draft.slots) {
            let rules = ImportRules {
                new: over_on.is_some(),
                from_feed: true,
                whole_from: Some(from),
                ..ImportRules::default()
            };
            self.import_plan_in(transaction, source.title(), &draft, rules)?;
        }
        Ok(())
    }
}

/// A day that the athlete has excused here keeps that excuse.
fn take_absences(
    plan: &mut Plan,
    calendar: &Calendar,
    followed: &mut Followed,
    is_planned: impl Fn(Day) -> bool,
) {
    let earlier = followed.excused.split_off(&calendar.from);
    followed.excused.clear();
    plan.edits.retain(|edit| !earlier.iter().any(|(day, absence)| absence.excusing(*day) == *edit));
    for (&day, &absence) in &calendar.absences {
        let is_excused =
            plan.edits.iter().any(|edit| matches!(edit, Edit::Excuse { date, .. } if *date == day));
        if is_planned(day) && !is_excused {
            plan.edits.push(absence.excusing(day));
            followed.excused.insert(day, absence);
        }
    }
}
