//! What a new version of the active plan replaces.

use std::collections::BTreeSet;

use super::relink::with_slots;
use crate::judge::plan::edits::edited;
use crate::model::day::Day;
use crate::model::imports::PlanRequest;
use crate::model::plan::{Edit, Library, Plan, Planned, on_day, tidy};

#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    Started,
    Unchanged,
    Rewritten,
    ReplacedFromToday {
        /// How many of the file's earlier workouts differ from what is kept.
        past_differences: usize,
        /// The coming days that are still edited.
        edited_days: Vec<Day>,
    },
}

/// The file is the plan as it was imported, or as it was exported with its edits.
fn is_the_same(plan: &Plan, request: &PlanRequest, library: &Library) -> bool {
    let incoming = library.planned(&request.slots);
    library.planned(&plan.slots) == incoming || edited(plan, library) == incoming
}

fn ends_before_today(request: &PlanRequest) -> bool {
    request.slots.iter().all(|slot| slot.date < request.today)
}

/// Whether the plan has ended, and the request is for the next one.
pub fn is_succeeded(plan: &Plan, request: &PlanRequest, library: &Library) -> bool {
    let has_ended = edited(plan, library).last().is_none_or(|last| last.date < request.today);
    has_ended && request.whole_from.is_none() && !is_the_same(plan, request, library)
}

/// Whether a file from the past would leave a running plan with no future.
pub fn would_erase(plan: &Plan, request: &PlanRequest, library: &Library) -> bool {
    let is_meant = request.rewrite_past || request.from_feed;
    ends_before_today(request) && !is_meant && !is_the_same(plan, request, library)
}

pub fn revise(plan: Plan, request: &PlanRequest, library: &Library) -> (Plan, Effect) {
    let plan = Plan { goal: request.goal.or(plan.goal), ..plan };
    if let Some(from) = request.whole_from {
        let earlier = plan.slots.iter().filter(|slot| slot.date < from);
        let slots = earlier.chain(&request.slots).cloned().collect();
        (with_slots(plan, slots, library, |moved| moved.date >= request.today), Effect::Rewritten)
    } else if is_the_same(&plan, request, library) {
        (plan, Effect::Unchanged)
    } else if request.rewrite_past {
        (with_slots(plan, request.slots.clone(), library, |_| true), Effect::Rewritten)
    } else if ends_before_today(request) {
        // A feed runs dry while its last workout is still ahead of our clock.
        (plan, Effect::Unchanged)
    } else {
        replace_from_today(plan, request, library)
    }
}

fn replace_from_today(mut plan: Plan, request: &PlanRequest, library: &Library) -> (Plan, Effect) {
    let PlanRequest { today, from_feed, ref done_today, .. } = *request;
    let (imported, shown) = (library.planned(&plan.slots), edited(&plan, library));
    let (past, incoming): (Vec<Planned>, Vec<Planned>) =
        library.planned(&request.slots).into_iter().partition(|planned| planned.date < today);
    let past_differences =
        past.iter().filter(|past| !imported.contains(past) && !shown.contains(past)).count();

    // A day that the athlete has changed in the file is a later word than an edit of it. A feed's is not.
    let is_changed_in_file = |day: Day| {
        let is_open = day > today || (day == today && done_today.is_empty());
        let new = on_day(&incoming, day);
        !from_feed && is_open && new != on_day(&imported, day) && new != on_day(&shown, day)
    };
    plan.edits.retain(|edit| !matches!(edit, Edit::Set { date, .. } if is_changed_in_file(*date)));

    let slots = library.slots(&joined(imported, incoming, request));
    // A feed may have dropped today's workout because it is done, before the watch has told us.
    let is_to_come = |moved: &Planned| {
        moved.date > today || (moved.date == today && !from_feed && !done_today.contains(&moved.workout.text))
    };
    let plan = with_slots(plan, slots, library, is_to_come);
    let edited_days: BTreeSet<Day> =
        plan.edits.iter().flat_map(Edit::days).filter(|day| *day >= today).collect();
    (plan, Effect::ReplacedFromToday { past_differences, edited_days: edited_days.into_iter().collect() })
}

/// What is past or done of the old version, and the rest from the new.
fn joined(mut kept: Vec<Planned>, mut incoming: Vec<Planned>, request: &PlanRequest) -> Vec<Planned> {
    let today = request.today;
    let feed_dropped_today = request.from_feed && on_day(&incoming, today).is_empty();
    kept.retain(|old| {
        old.date < today
            || (old.date == today && (feed_dropped_today || request.done_today.contains(&old.workout.text)))
    });
    // The file's own version of a workout that is kept would be owed a second time.
    for Planned { workout: done, .. } in on_day(&kept, today) {
        let todays = on_day(&incoming, today);
        let by_text = todays.iter().position(|new| new.workout.text == done.text);
        if let Some(twin) = by_text.or(todays.iter().position(|new| new.workout.sport == done.sport)) {
            // Today's workouts come first in `incoming`.
            incoming.remove(twin);
        }
    }
    kept.extend(incoming);
    tidy(&mut kept);
    kept
}
