//! The athlete's edits to the active plan.

use anyhow::{Context, Result, bail, ensure};

use super::entries;
use super::journey::{self, journeys};
use crate::judge::plan::edits::edited;
use crate::model::day::{Day, Span};
use crate::model::plan::{Edit, Library, NO_PLAN, Plan, Planned, on_day, span_of};
use crate::model::text::headline;
use crate::model::units::Seconds;
use crate::model::workout::Workout;
use crate::pipeline::{Cause, Pipeline, Publication};
use crate::sources::plans::{Draft, LONGEST_DAYS, MOST_A_DAY};
use crate::store::Transaction;

/// An edit may lengthen the plan by this much. Further out, the date is more likely a slip.
const REACH_DAYS: i64 = 120;

/// The active plan, while it is being edited.
pub(super) struct Editor<'a> {
    pub transaction: &'a Transaction<'a>,
    pub plan: Plan,
    pub library: Library,
}

impl Pipeline<'_> {
    /// Changes the active plan, and refuses a change that breaks its limits.
    pub(super) fn edit<T>(&self, change: impl FnOnce(&mut Editor) -> Result<T>) -> Result<(T, Publication)> {
        self.change(Cause::PlanEdited, |transaction| {
            let plan = transaction.facts().plans()?.pop().context(NO_PLAN)?;
            let mut editor = Editor { transaction, plan, library: transaction.facts().library()? };
            let result = change(&mut editor)?;
            let planned = editor.planned();
            let fits = planned.chunk_by(|a, b| a.date == b.date).all(|day| day.len() <= MOST_A_DAY);
            ensure!(fits, "a day can hold {MOST_A_DAY} workouts at most");
            ensure!(editor.span()?.days() <= LONGEST_DAYS, "a plan can run for five years at most");
            transaction.save_plan(&editor.plan)?;
            Ok(result)
        })
    }

    pub fn set_goal(&self, goal: Seconds) -> Result<Publication> {
        let (_, publication) = self.edit(|editor| Ok(editor.plan.goal.replace(goal)))?;
        Ok(publication)
    }

    /// Returns the workouts that it replaces and that were already done.
    pub fn set_day(
        &self,
        date: Day,
        place: Option<usize>,
        typed: &Draft,
    ) -> Result<(Vec<Workout>, Publication)> {
        self.edit(|editor| {
            editor.check_near(date)?;
            let mut done = self.done_on(editor.transaction, date)?;
            entries::save(editor.transaction, typed)?;
            editor.library.0.extend(typed.library.0.clone());
            let (day, new) = (editor.workouts_on(date), typed.planned());
            let (replaced, retained) = match place {
                Some(place) if place == day.len() + 1 => (None, day),
                None if day.len() <= 1 || new.iter().all(|new| new.workout.is_rest()) => (None, Vec::new()),
                _ => (Some(pick(day, date, place)?), Vec::new()),
            };
            done.retain(|done| match &replaced {
                Some(replaced) => done == replaced,
                None => !retained.contains(done) && !new.contains(done),
            });
            let retained = editor.library.ids(&retained);
            editor.plan.edits.push(Edit::Set {
                date,
                replaces: replaced.map(|replaced| replaced.id),
                retained: retained.len(),
                with: [retained, editor.library.ids(&new)].concat(),
            });
            Ok(done.into_iter().map(|done| done.workout).collect())
        })
    }

    /// Returns the workout, and whether it was already done.
    pub fn move_workout(
        &self,
        from: Day,
        to: Day,
        place: Option<usize>,
    ) -> Result<((Workout, bool), Publication)> {
        self.edit(|editor| {
            ensure!(from != to, "{from} is already the workout's day");
            editor.check_near(to)?;
            let moved = pick(editor.workouts_on(from), from, place)?;
            let was_done = self.done_on(editor.transaction, from)?.contains(&moved);
            editor.plan.edits.push(Edit::Move { workout: moved.id, from, to, in_place_of: None });
            Ok((moved.workout, was_done))
        })
    }

    /// Exchanges all that two days hold. Returns the workouts that were already done.
    pub fn swap(&self, one: Day, other: Day) -> Result<(Vec<Workout>, Publication)> {
        self.edit(|editor| {
            ensure!(one != other, "give two different days");
            let (mut moves, mut done) = (Vec::new(), Vec::new());
            for (from, to) in [(one, other), (other, one)] {
                editor.check_near(to)?;
                done.extend(self.done_on(editor.transaction, from)?.into_iter().map(|done| done.workout));
                let moved =
                    |planned: Planned| Edit::Move { workout: planned.id, from, to, in_place_of: None };
                moves.extend(editor.workouts_on(from).into_iter().map(moved));
            }
            ensure!(
                !moves.is_empty(),
                "neither {one} nor {other} has a workout; `formd plan show` lists the days"
            );
            editor.plan.edits.extend(moves);
            Ok(done)
        })
    }

    /// Drops one of a day's workouts, or all that are still to come, and returns them.
    pub fn skip(&self, date: Day, place: Option<usize>) -> Result<(Vec<Workout>, Publication)> {
        self.edit(|editor| {
            let is_past = date < self.setup.today(editor.transaction.facts())?;
            ensure!(
                !is_past,
                "{date} is past; if you were ill or away, `formd plan excuse {date}` makes it owe nothing"
            );
            let day = editor.workouts_on(date);
            // Refuses an empty day, and a place that it does not have.
            pick(day.clone(), date, place.or(Some(1)))?;
            let done = self.done_places(editor.transaction, date)?;
            let is_meant = |own: &usize| place.is_none_or(|place| place == *own) && !done.contains(own);
            let skipped: Vec<Planned> = day
                .into_iter()
                .zip(1..)
                .filter(|(_, own)| is_meant(own))
                .map(|(planned, _)| planned)
                .collect();
            ensure!(!skipped.is_empty(), "that is already done, so there is nothing to skip");
            editor.plan.edits.extend(skipped.iter().map(Edit::dropping));
            Ok(skipped.into_iter().map(|planned| planned.workout).collect())
        })
    }

    /// Returns the days that were inside the plan.
    pub fn excuse(&self, days: Span, reason: Option<String>, away: bool) -> Result<(Span, Publication)> {
        self.edit(|editor| {
            let whole = editor.span()?;
            let inside = Span { from: days.from.max(whole.from), to: days.to.min(whole.to) };
            ensure!(inside.from <= inside.to, "{days} is outside the plan, which runs from {whole}");
            let edits = &mut editor.plan.edits;
            edits.retain(|edit| !(matches!(edit, Edit::Excuse { .. }) && edit.touches(inside)));
            edits.extend(inside.iter().map(|date| Edit::Excuse { date, reason: reason.clone(), away }));
            Ok(inside)
        })
    }

    /// Undoes the edits that touch these days, and returns them.
    pub fn reset(&self, days: Span) -> Result<(Vec<Edit>, Publication)> {
        self.edit(|editor| Ok(undo_touching(days, &mut editor.plan.edits)))
    }
}

pub(super) fn undo_touching(days: Span, edits: &mut Vec<Edit>) -> Vec<Edit> {
    let mut undone: Vec<usize> = (0..edits.len()).filter(|&place| edits[place].touches(days)).collect();
    // A workout that was moved twice goes all the way home: half of such a chain would leave a copy.
    for journey in journeys(edits) {
        if journey.moves.iter().chain(&journey.set_by).any(|place| undone.contains(place)) {
            // What replaced it on its new day would be left there as one workout more.
            let replaces_it = |place: &usize| match &edits[*place] {
                Edit::Set { date, replaces: Some(old), .. } => {
                    *date == journey.to && old.overlaps(&journey.workout)
                }
                _ => false,
            };
            let after_the_last = journey.moves.last().map_or(0, |last| last + 1);
            undone.extend((after_the_last..edits.len()).filter(replaces_it));
            undone.extend(journey.moves);
        }
    }
    journey::remove(edits, &undone)
}

impl Editor<'_> {
    fn planned(&self) -> Vec<Planned> {
        edited(&self.plan, &self.library)
    }

    fn span(&self) -> Result<Span> {
        span_of(&self.planned()).context(NO_PLAN)
    }

    fn workouts_on(&self, day: Day) -> Vec<Planned> {
        on_day(&self.planned(), day).iter().filter(|planned| !planned.workout.is_rest()).cloned().collect()
    }

    fn check_near(&self, day: Day) -> Result<()> {
        let span = self.span()?;
        let near = Span { from: span.from - REACH_DAYS, to: span.to + REACH_DAYS };
        ensure!(near.contains(day), "{day} is far outside the plan, which runs from {span}");
        Ok(())
    }
}

/// `place` counts from 1, and may be left out on a day with one workout.
fn pick(mut day: Vec<Planned>, date: Day, place: Option<usize>) -> Result<Planned> {
    ensure!(!day.is_empty(), "{date} has no workout; `formd plan show` lists the days");
    match place {
        None if day.len() == 1 => Ok(day.swap_remove(0)),
        Some(place) if (1..=day.len()).contains(&place) => Ok(day.swap_remove(place - 1)),
        _ => {
            let choice = |(planned, place): (&Planned, usize)| {
                format!("{place} for {:?}", headline(&planned.workout.text))
            };
            let choices: Vec<String> = day.iter().zip(1..).map(choice).collect();
            bail!("say which workout of {date} you mean with --workout: {}", choices.join(", "))
        }
    }
}
