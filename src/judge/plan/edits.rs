//! The plan as it stands: what was imported, with the athlete's edits laid over it.

use super::origins::Origins;
use crate::model::day::Day;
use crate::model::plan::{Edit, Library, Plan, Planned, tidy};
use crate::model::workout::Workout;

#[derive(Debug, Clone)]
pub struct Prescription {
    pub plan_id: i64,
    /// The date and the place in the day, such as `2026-06-20.1`.
    pub id: String,
    /// The id that it had before any edit.
    pub origin: String,
    pub date: Day,
    pub workout: Workout,
    /// The reason given, which may be empty.
    pub excused: Option<String>,
}

impl Prescription {
    /// Whether it was imported for another day.
    pub fn was_moved(&self) -> bool {
        !self.origin.starts_with(&self.date.to_string())
    }

    pub fn is_owed(&self) -> bool {
        !self.workout.is_rest() && self.excused.is_none()
    }
}

/// A plan's workouts after its sets and moves, by date.
pub fn edited(plan: &Plan, library: &Library) -> Vec<Planned> {
    let mut planned = library.planned(&plan.slots);
    for edit in &plan.edits {
        apply(edit, &mut planned, library);
    }
    tidy(&mut planned);
    planned
}

/// Leaves the workouts in no order, and rests beside them.
pub fn apply(edit: &Edit, planned: &mut Vec<Planned>, library: &Library) {
    match edit {
        Edit::Set { date, replaces, with, .. } => {
            let new: Vec<Planned> = with.iter().flat_map(|id| library.on(*date, id)).collect();
            match replaces {
                Some(old) => {
                    let place = take(planned, &library.on(*date, old));
                    put(planned, new, place.is_some(), place);
                }
                None => {
                    planned.retain(|planned| planned.date != *date);
                    planned.extend(new);
                }
            }
        }
        Edit::Move { workout, from, to, in_place_of } => {
            let place = take(planned, &library.on(*from, in_place_of.as_ref().unwrap_or(workout)));
            put(planned, library.on(*to, workout), place.is_some(), None);
            planned.push(Planned::rest(*from));
        }
        Edit::Excuse { .. } => {}
    }
}

/// Removes these workouts, and returns where the first one stood, if any was there.
fn take(planned: &mut Vec<Planned>, old: &[Planned]) -> Option<usize> {
    let mut first = None;
    for old in old {
        if let Some(place) = planned.iter().position(|planned| planned.is(old.date, &old.id)) {
            planned.remove(place);
            first = Some(first.map_or(place, |first: usize| first.min(place)));
        }
    }
    first
}

/// Where the old workout is gone and the new one is there, the plan's source has made the same change itself.
fn put(planned: &mut Vec<Planned>, new: Vec<Planned>, took_the_old: bool, place: Option<usize>) {
    if took_the_old || !new.iter().all(|new| planned.contains(new)) {
        let place = place.unwrap_or(planned.len());
        planned.splice(place..place, new);
    }
}

/// `place` counts from 1.
pub fn row_subject(date: Day, place: usize) -> String {
    format!("{date}.{place}")
}

/// Every plan's prescriptions, by date. An older plan holds only the days before a newer one starts.
pub fn timeline(plans: &[Plan], library: &Library) -> Vec<Prescription> {
    let mut timeline: Vec<Prescription> = Vec::new();
    for plan in plans {
        let planned = edited(plan, library);
        if let Some(first) = planned.first() {
            timeline.retain(|older| older.date < first.date);
        }
        let mut origins = (!plan.edits.is_empty()).then(|| Origins::of(plan, library));
        for day in planned.chunk_by(|a, b| a.date == b.date) {
            for (planned, place) in day.iter().zip(1..) {
                let id = row_subject(planned.date, place);
                let origin = origins.as_mut().and_then(|origins| origins.take(planned));
                timeline.push(Prescription {
                    plan_id: plan.id,
                    origin: origin.unwrap_or_else(|| id.clone()),
                    id,
                    date: planned.date,
                    workout: planned.workout.clone(),
                    excused: excuse(plan, planned.date),
                });
            }
        }
    }
    timeline
}

fn excuse(plan: &Plan, day: Day) -> Option<String> {
    plan.edits.iter().rev().find_map(|edit| match edit {
        Edit::Excuse { date, reason, away } if *date == day => {
            Some(reason.clone().unwrap_or_else(|| if *away { "away".to_owned() } else { String::new() }))
        }
        _ => None,
    })
}
