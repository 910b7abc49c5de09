//! Joins the columns' targets to the steps, and picks the pace that the judge checks.

use crate::model::activity::Sport;
use crate::model::steps::{Role, Single, Step, leaves, singles_mut};
use crate::model::workout::{Length, PaceTarget, Repeats, Workout, WorkoutType};
use crate::workout::cells::{Columns, Given};
use crate::workout::figures::{self, Figures, Total};

pub fn least(workout: &Workout, columns: &Columns, written: Total) -> Option<Length> {
    let is_as_written = workout.distance == written.distance
        && (workout.distance.is_some() || workout.duration == written.duration);
    let least = columns.least.or(written.least.filter(|_| is_as_written))?;
    least.share_of(workout.target()?).is_some_and(|share| share < 1.0).then_some(least)
}

/// A steady workout is one step of its whole length, if it has a target. The columns' targets are for the work.
pub fn complete_steps(workout: &mut Workout, columns: &Columns, has_parts: bool) {
    if columns.steps.is_some() {
        return;
    }
    let all = leaves(&workout.steps);
    let has_main = all.iter().any(|leaf| matches!(leaf.step.role, Role::Work | Role::Steady));
    if !has_main
        && (has_parts || !all.is_empty() || columns.target.is_some())
        && workout.sport != Sport::Strength
    {
        let place = workout
            .steps
            .iter()
            .take_while(|step| matches!(step, Step::Single(single) if single.role == Role::Warmup))
            .count();
        workout.steps.insert(place, Single::new(Role::Work).into());
    }
    let whole = (!has_parts).then(|| (workout.target(), workout.least));
    let is_gentle = matches!(workout.kind, WorkoutType::Easy | WorkoutType::Long);
    for single in singles_mut(&mut workout.steps) {
        if let (Some((length, least)), Role::Work) = (whole, single.role) {
            *single = single.clone().lasting(length, least);
        }
        let is_its_own = is_gentle && has_parts && single.target.is_some_and(figures::is_hard);
        if let Some(target) = columns.target.filter(|_| matches!(single.role, Role::Work) && !is_its_own) {
            single.target = single.target.filter(|own| has_parts || own.pace().is_none());
            figures::offer(single, target);
        }
    }
    let says_something = |step: &Step| match step {
        Step::Single(single) => single.target.is_some() || single.cadence.is_some(),
        Step::Repeat(_) => true,
    };
    if !has_parts && !workout.steps.iter().any(says_something) {
        workout.steps.clear();
    }
}

/// The one pace that the judge can check, and the repeats that it is for.
pub fn set_pace(workout: &mut Workout, columns: &Columns, figures: &Figures, from_notes: bool) {
    let all = leaves(&workout.steps);
    let work = all.iter().filter(|leaf| matches!(leaf.step.role, Role::Work | Role::Steady));
    let mut paces: Vec<PaceTarget> = work.filter_map(|leaf| leaf.step.target?.pace()).collect();
    paces.dedup();
    let is_checkable =
        matches!(workout.sport, Sport::Run | Sport::Walk | Sport::Swim) && !figures.paces_conflict;
    let written = match paces[..] {
        [only] if is_checkable && (only.slowest.is_some() || !figures.has_parts) => Some(only),
        _ => None,
    };
    workout.pace = columns.pace.or(written);
    if workout.pace.is_none() {
        return;
    }
    let is_hard = matches!(workout.kind, WorkoutType::Tempo | WorkoutType::Intervals);
    let by_text = figures.has_parts && (!from_notes || is_hard || columns.pace == Given::Open);
    workout.paced_in_parts = columns.paced_in_parts.unwrap_or(by_text);
    if is_hard || workout.paced_in_parts {
        let repeated = all.iter().find(|leaf| leaf.step.role == Role::Work && leaf.times > 1);
        workout.repeats = repeated.and_then(|leaf| {
            let each =
                leaf.step.distance_m.map(Length::Distance).or(leaf.step.duration_s.map(Length::Time))?;
            Some(Repeats { count: leaf.times, each })
        });
    }
}
