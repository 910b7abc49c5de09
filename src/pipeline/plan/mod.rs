//! Importing and editing the plan.

pub mod feed;
mod merge;

use anyhow::{Context, Result, bail, ensure};

use super::{Cause, Pipeline, Publication};
use crate::judge::plan::edits::edited;
use crate::model::day::{Day, Span};
use crate::model::judgment::PlanDay;
use crate::model::labels::Verdict;
use crate::model::plan::{Edit, NO_PLAN, Plan, Workout, span_of};
use crate::model::text::headline;
use crate::model::units::Seconds;
use crate::sources::plans::{LONGEST_DAYS, MOST_A_DAY};
use crate::store::Transaction;
use merge::{replace_from, with_workouts};

#[derive(Debug, Clone, Copy, Default)]
pub struct ImportRules {
    pub goal: Option<Seconds>,
    pub new: bool,
    pub rewrite_past: bool,
    /// A coaching app drops a workout from its feed once it is done, perhaps before it reaches us.
    pub from_feed: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    Started,
    Unchanged,
    Rewritten,
    /// With how many of the file's earlier workouts differ from what is kept, and the coming days that are edited.
    ReplacedFromToday {
        past_differences: usize,
        edited_days: Vec<Day>,
    },
}

impl Pipeline<'_> {
    pub fn import_plan(&self, workouts: Vec<Workout>, rules: ImportRules) -> Result<(Effect, Publication)> {
        self.change(Cause::PlanImported, |transaction| self.import_plan_in(transaction, workouts, rules))
    }

    pub(super) fn import_plan_in(
        &self,
        transaction: &Transaction,
        workouts: Vec<Workout>,
        rules: ImportRules,
    ) -> Result<Effect> {
        let today = self.setup.today(transaction.facts())?;
        let active = transaction.facts().plans()?.pop();
        let next_id = active.as_ref().map_or(1, |plan| plan.id + 1);
        let is_running = |plan: &Plan| edited(plan).last().is_some_and(|last| last.date >= today);
        let (mut plan, effect) = match active.filter(|_| !rules.new) {
            Some(plan) if plan.workouts == workouts || edited(&plan) == workouts => (plan, Effect::Unchanged),
            Some(plan) if is_running(&plan) && rules.rewrite_past => {
                (with_workouts(plan, workouts, |_| true), Effect::Rewritten)
            }
            Some(plan) if is_running(&plan) && workouts.iter().all(|workout| workout.date < today) => {
                // A feed runs dry while its last workout is still ahead of our clock.
                ensure!(
                    rules.from_feed,
                    "the file ends before today, so it would erase the rest of the active plan; check its dates, or pass --new"
                );
                (plan, Effect::Unchanged)
            }
            Some(plan) if is_running(&plan) => {
                // Today's verdicts decide what is kept, so they must be current.
                self.publish_in(transaction, Cause::Rejudged)?;
                let todays = transaction.judgments().rows::<PlanDay>(Span::day(today))?;
                let done: Vec<String> = todays
                    .into_iter()
                    .filter(|it| it.label == Verdict::Done)
                    .map(|it| it.detail.prescribed)
                    .collect();
                replace_from(today, plan, workouts, &done, rules.from_feed)
            }
            _ => (Plan { id: next_id, workouts, ..Plan::default() }, Effect::Started),
        };
        plan.goal = rules.goal.or(plan.goal);
        transaction.save_plan(&plan)?;
        Ok(effect)
    }

    /// Changes the active plan, and refuses a change that breaks its limits.
    fn edit<T>(&self, change: impl FnOnce(&mut Plan) -> Result<T>) -> Result<(T, Publication)> {
        self.change(Cause::PlanEdited, |transaction| {
            let mut plan = transaction.facts().plans()?.pop().context(NO_PLAN)?;
            let result = change(&mut plan)?;
            let workouts = edited(&plan);
            let fits = workouts.chunk_by(|a, b| a.date == b.date).all(|day| day.len() <= MOST_A_DAY);
            ensure!(fits, "a day can hold {MOST_A_DAY} workouts at most");
            ensure!(
                span_of(&workouts).is_none_or(|span| span.days() <= LONGEST_DAYS),
                "a plan can run for five years at most"
            );
            transaction.save_plan(&plan).map(|()| result)
        })
    }

    pub fn set_goal(&self, goal: Seconds) -> Result<Publication> {
        self.edit(|plan| Ok(plan.goal.replace(goal))).map(|edited| edited.1)
    }

    pub fn set_day(&self, date: Day, place: Option<usize>, with: Vec<Workout>) -> Result<Publication> {
        let set = |plan: &mut Plan| {
            check_near(plan, date)?;
            let day = workouts_on(plan, date);
            let replaces = match place {
                Some(place) if place == day.len() + 1 => {
                    plan.edits.push(Edit::Set { date, replaces: None, with: [day, with].concat() });
                    return Ok(());
                }
                None if day.len() <= 1 || with.iter().all(Workout::is_rest) => None,
                _ => Some(pick(day, date, place)?),
            };
            plan.edits.push(Edit::Set { date, replaces, with });
            Ok(())
        };
        self.edit(set).map(|edited| edited.1)
    }

    pub fn move_workout(&self, from: Day, to: Day, place: Option<usize>) -> Result<(Workout, Publication)> {
        self.edit(|plan| {
            ensure!(from != to, "{from} is already the workout's day");
            check_near(plan, to)?;
            let workout = pick(workouts_on(plan, from), from, place)?;
            plan.edits.push(Edit::Move { workout: workout.clone(), to });
            Ok(workout)
        })
    }

    pub fn excuse(&self, days: Span, reason: Option<String>) -> Result<(Span, Publication)> {
        self.edit(|plan| {
            let whole = span_of(&edited(plan)).context(NO_PLAN)?;
            let inside = Span { from: days.from.max(whole.from), to: days.to.min(whole.to) };
            ensure!(inside.from <= inside.to, "{days} is outside the plan, which runs from {whole}");
            plan.edits.retain(|edit| !(matches!(edit, Edit::Excuse { .. }) && edit.touches(inside)));
            plan.edits.extend(inside.iter().map(|date| Edit::Excuse { date, reason: reason.clone() }));
            Ok(inside)
        })
    }

    /// Undoes the edits that touch these days, and returns them.
    pub fn reset(&self, days: Span) -> Result<(Vec<Edit>, Publication)> {
        self.edit(|plan| {
            let mut undone: Vec<Edit> = Vec::new();
            // A workout that was moved twice goes all the way home: half of such a chain would leave a copy.
            while let Some(index) = plan.edits.iter().position(|edit| {
                edit.touches(days) || undone.iter().any(|it| builds_on(edit, it) || is_earlier_move(edit, it))
            }) {
                undone.push(plan.edits.remove(index));
            }
            Ok(undone)
        })
    }
}

/// Whether `later` moves a workout that `earlier` put there.
fn builds_on(later: &Edit, earlier: &Edit) -> bool {
    let Edit::Move { workout: moved, .. } = later else { return false };
    match earlier {
        Edit::Move { workout, to } => *moved == Workout { date: *to, ..workout.clone() },
        Edit::Set { with, .. } => with.contains(moved),
        Edit::Excuse { .. } => false,
    }
}

fn is_earlier_move(edit: &Edit, later: &Edit) -> bool {
    matches!(edit, Edit::Move { .. }) && builds_on(later, edit)
}

fn workouts_on(plan: &Plan, day: Day) -> Vec<Workout> {
    edited(plan).into_iter().filter(|workout| workout.date == day && !workout.is_rest()).collect()
}

fn pick(mut day: Vec<Workout>, date: Day, place: Option<usize>) -> Result<Workout> {
    let choices: Vec<String> =
        day.iter().zip(1..).map(|(it, place)| format!("{place} for {:?}", headline(&it.text))).collect();
    match place.or((day.len() == 1).then_some(1)) {
        _ if day.is_empty() => bail!("{date} has no workout; `formd plan show` lists the days"),
        Some(place) if (1..=day.len()).contains(&place) => Ok(day.swap_remove(place - 1)),
        _ => bail!("say which workout of {date} you mean with --workout: {}", choices.join(", ")),
    }
}

/// An edit may lengthen the plan a little. Further out, the date is more likely a slip.
fn check_near(plan: &Plan, day: Day) -> Result<()> {
    const REACH_DAYS: i64 = 120;
    let span = span_of(&edited(plan)).context(NO_PLAN)?;
    let near = Span { from: span.from - REACH_DAYS, to: span.to + REACH_DAYS };
    ensure!(near.contains(day), "{day} is far outside the plan, which runs from {span}");
    Ok(())
}
