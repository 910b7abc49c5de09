//! Following an account's calendar: its workouts are the plan, and its absences excuse their days.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::ImportRules;
use crate::judge::plan::edits::edited;
use crate::model::day::{Day, Span};
use crate::model::plan::{Absence, Edit, Plan, Planned, span_of};
use crate::model::source::Source;
use crate::model::text::digest;
use crate::model::workout::{Priority, goal_race};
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
        // What the same calendar means depends on the day, and on the plan that it is laid over.
        let setting =
            (self.today()?, self.writer.facts().plans()?.pop().map(|plan| (plan.id, plan.slots.len())));
        let digest = Some(digest(serde_json::to_vec(&(entries, &calendar.absences, setting))?));
        let mut followed: Followed = self.writer.facts().of_account(source)?;
        if followed.digest == digest {
            return Ok(None);
        }
        let ((), publication) = self.change(Cause::PlanReread, |transaction| {
            // A first reading may hold several races that are over, and each ends a plan.
            for _ in 0..=calendar.entries.len() {
                if !self.take_workouts(transaction, source, calendar, &mut followed)? {
                    break;
                }
            }
            if let Some(mut plan) = transaction.facts().plans()?.pop() {
                let span = span_of(&edited(&plan, &transaction.facts().library()?));
                let is_empty = calendar.entries.is_empty() && calendar.absences.is_empty();
                let from = if is_empty { setting.0 } else { calendar.from };
                take_absences(&mut plan, span, &calendar.absences, from, &mut followed);
                transaction.save_plan(&plan)?;
            }
            followed.digest = digest;
            transaction.save_for_account(source, &followed)
        })?;
        Ok(Some(publication))
    }

    /// Returns whether the plan changed.
    fn take_workouts(
        &self,
        transaction: &Transaction,
        source: Source,
        calendar: &Calendar,
        followed: &mut Followed,
    ) -> Result<bool> {
        let facts = transaction.facts();
        let (today, active, library) = (self.setup.today(facts)?, facts.plans()?.pop(), facts.library()?);
        let planned = active.as_ref().map(|plan| edited(plan, &library)).unwrap_or_default();
        let is_foreign = followed.from.is_none();
        let over_on = end_of(&planned, is_foreign)
            .filter(|last| *last < today && calendar.entries.iter().any(|dated| dated.date > *last));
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
            return Ok(false);
        }
        followed.from = Some(own_from);
        let stored = active.iter().flat_map(|plan| &plan.slots).filter(|slot| slot.date >= from);
        if over_on.is_none() && stored.eq(&draft.slots) {
            return Ok(false);
        }
        if let Some((mut ended, last)) = active.zip(over_on) {
            ended.slots.retain(|slot| slot.date <= last);
            transaction.save_plan(&ended)?;
        }
        let rules = ImportRules {
            new: over_on.is_some(),
            from_feed: true,
            whole_from: Some(from),
            ..ImportRules::default()
        };
        self.import_plan_in(transaction, source.title(), &draft, rules)?;
        Ok(true)
    }
}

/// The day after which the calendar's workouts are the next plan's. Training goes on after a lesser race, unless
/// there is another to aim at.
fn end_of(planned: &[Planned], is_foreign: bool) -> Option<Day> {
    let last = planned.last()?.date;
    if is_foreign {
        return Some(last);
    }
    let race = goal_race(planned.iter(), |planned| &planned.workout)?;
    let has_later_race = planned.iter().any(|other| other.date > race.date && other.workout.is_race());
    (race.workout.priority == Some(Priority::A) || race.date == last || has_later_race).then_some(race.date)
}

/// Replaces the calendar's excuses from a day on. A day that the athlete has excused here keeps that excuse.
fn take_absences(
    plan: &mut Plan,
    span: Option<Span>,
    absences: &BTreeMap<Day, Absence>,
    from: Day,
    followed: &mut Followed,
) {
    let replaced = followed.excused.split_off(&from);
    plan.edits.retain(|edit| !replaced.iter().any(|(day, absence)| absence.excusing(*day) == *edit));
    for (&day, &absence) in absences {
        let is_excused =
            plan.edits.iter().any(|edit| matches!(edit, Edit::Excuse { date, .. } if *date == day));
        if span.is_some_and(|span| span.contains(day)) && !is_excused {
            plan.edits.push(absence.excusing(day));
            followed.excused.insert(day, absence);
        }
    }
}
