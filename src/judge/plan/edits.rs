//! The plan as it stands: what was imported, with the athlete's edits laid over it.

use crate::model::day::Day;
use crate::model::plan::{Edit, Plan, Workout, tidy};

#[derive(Debug, Clone)]
pub struct Prescription {
    pub plan_id: i64,
    /// The date and the place in the day, such as `2026-06-20.1`.
    pub id: String,
    pub workout: Workout,
    /// The reason given, which may be empty.
    pub excused: Option<String>,
}

impl Prescription {
    pub fn is_owed(&self) -> bool {
        !self.workout.is_rest() && self.excused.is_none()
    }
}

/// A plan's workouts after its sets and moves, by date.
pub fn edited(plan: &Plan) -> Vec<Workout> {
    let mut workouts = plan.workouts.clone();
    for edit in &plan.edits {
        match edit {
            Edit::Set { date, replaces: None, with } => {
                workouts.retain(|workout| workout.date != *date);
                workouts.extend(with.iter().cloned());
            }
            Edit::Set { replaces: Some(old), with, .. } => replace(&mut workouts, old, with.clone()),
            Edit::Move { workout, to } => {
                replace(&mut workouts, workout, vec![Workout { date: *to, ..workout.clone() }]);
                workouts.push(Workout::rest(workout.date));
            }
            Edit::Excuse { .. } => {}
        }
    }
    tidy(&mut workouts);
    workouts
}

/// Puts `new` in the place of `old`, or of what a re-read of the plan has made of it.
fn replace(workouts: &mut Vec<Workout>, old: &Workout, new: Vec<Workout>) {
    let find =
        |alike: &dyn Fn(&Workout) -> bool| workouts.iter().position(|it| it.date == old.date && alike(it));
    let exact = find(&|it| it == old);
    // The plan's source may have taken the same change on board.
    if exact.is_none() && new.iter().all(|workout| workouts.contains(workout)) {
        return;
    }
    let found = exact
        .or(find(&|it| it.text == old.text))
        .or(find(&|it| (it.sport, it.kind) == (old.sport, old.kind)));
    let stays_on_its_day = new.iter().all(|workout| workout.date == old.date);
    if let Some(index) = found {
        workouts.remove(index);
    }
    let place = found.filter(|_| stays_on_its_day).unwrap_or(workouts.len());
    workouts.splice(place..place, new);
}

/// Every plan's prescriptions, by date. An older plan holds only the days before a newer one starts.
pub fn timeline(plans: &[Plan]) -> Vec<Prescription> {
    let mut timeline: Vec<Prescription> = Vec::new();
    for plan in plans {
        let workouts = edited(plan);
        if let Some(first) = workouts.first() {
            timeline.retain(|older| older.workout.date < first.date);
        }
        for day in workouts.chunk_by(|a, b| a.date == b.date) {
            timeline.extend(day.iter().zip(1..).map(|(workout, place)| Prescription {
                plan_id: plan.id,
                id: format!("{}.{place}", workout.date),
                workout: workout.clone(),
                excused: excuse(plan, workout.date),
            }));
        }
    }
    timeline
}

fn excuse(plan: &Plan, day: Day) -> Option<String> {
    plan.edits.iter().rev().find_map(|edit| match edit {
        Edit::Excuse { date, reason } if *date == day => Some(reason.clone().unwrap_or_default()),
        _ => None,
    })
}
