//! Keeps edits naming the right workouts when an import brings other entries. Only here is a workout looked for by
//! what it says; from then on its id is enough.

use super::journey::{self, journeys};
use crate::judge::plan::edits::apply;
use crate::model::day::{Day, Span};
use crate::model::entry::Entry;
use crate::model::plan::{Edit, Library, Plan, Planned, Slot, WorkoutId, on_day};
use crate::model::workout::Workout;
use crate::sources::plans::Draft;

/// Gives each workout that the file has too the file's entry, so that it is not taken for a changed one.
pub fn adopt_entries(mut plan: Plan, draft: &Draft, library: &Library) -> Plan {
    let mut renamed = Vec::new();
    for slot in &mut plan.slots {
        let in_file = Span::day(slot.date).cut(&draft.slots, |slot| slot.date);
        if in_file.iter().any(|new| new.workout.overlaps(&slot.workout)) {
            continue;
        }
        let ours = library.on(slot.date, &slot.workout);
        let mut twins = in_file
            .iter()
            .filter_map(|new| twin_in(&ours, new, draft.entries.get(&new.workout.entry)?, library));
        if let Some(twin) = twins.next() {
            renamed.push((slot.date, std::mem::replace(&mut slot.workout, twin.clone()), twin));
        }
    }
    for (date, old, new) in renamed {
        rename(&mut plan.edits, date, &old, &new);
    }
    link_strays(&mut plan, library);
    plan
}

/// The whole of the file's entry, or the one session of it, that `ours` is.
fn twin_in(ours: &[Planned], slot: &Slot, entry: &Entry, library: &Library) -> Option<WorkoutId> {
    let theirs = library.on(slot.date, &slot.workout);
    let [ours] = ours else { return (ours == theirs).then(|| slot.workout.clone()) };
    // An earlier release read its entries with another reader, so those are known by their text.
    let was_read_from = |text: &str, read_now: &Planned| {
        ours.id.entry.is_kept()
            && ours.workout.text == text
            && columns_agree(entry, &read_now.workout, &ours.workout)
    };
    if was_read_from(&entry.text, theirs.first()?) {
        return Some(slot.workout.clone());
    }
    theirs
        .into_iter()
        .find(|theirs| theirs == ours || was_read_from(&theirs.workout.text, theirs))
        .map(|twin| twin.id)
}

/// Whether each column that the entry fills says what was kept.
fn columns_agree(entry: &Entry, now: &Workout, kept: &Workout) -> bool {
    let cells = &entry.cells;
    // A bare number in the text is as good as a column, since its unit is stated outside the text.
    let states_distance = cells.distance.is_some() || entry.units.stated.is_some();
    (cells.sport.is_none() || now.sport == kept.sport)
        && (cells.kind.is_none() || now.kind == kept.kind)
        && (!states_distance || now.distance == kept.distance)
        && (cells.duration.is_none() || now.duration == kept.duration)
        && (cells.pace.is_none() || now.pace == kept.pace)
        && (cells.max_hr.is_none() || now.max_hr == kept.max_hr)
}

fn rename(edits: &mut [Edit], day: Day, old: &WorkoutId, new: &WorkoutId) {
    let new_name =
        |named: &WorkoutId| WorkoutId { entry: new.entry.clone(), session: new.session.or(named.session) };
    // Other edits may name the workout on any day that it was moved to.
    let mut days = vec![day];
    for journey in
        journeys(edits).iter().filter(|journey| journey.from == day && journey.workout.overlaps(old))
    {
        journey.carry(&new_name(&journey.workout), edits);
        days.extend(journey.moves.iter().flat_map(|&place| edits[place].days()));
    }
    for edit in edits {
        let named: Vec<&mut WorkoutId> = match edit {
            Edit::Set { date, replaces, with, .. } if days.contains(date) => {
                replaces.iter_mut().chain(with).collect()
            }
            Edit::Move { from, in_place_of, .. } if days.contains(from) => in_place_of.iter_mut().collect(),
            _ => Vec::new(),
        };
        for id in named.into_iter().filter(|id| id.overlaps(old)) {
            *id = new_name(id);
        }
    }
}

/// Gives a plan other slots. A moved workout follows what they make of it: a changed one is moved as it is now, and
/// a cancelled one is moved no more. `may_change` is asked of the workout on its new day.
pub fn with_slots(
    mut plan: Plan,
    slots: Vec<Slot>,
    library: &Library,
    may_change: impl Fn(&Planned) -> bool,
) -> Plan {
    let (old, new) = (library.planned(&plan.slots), library.planned(&slots));
    let mut cancelled = Vec::new();
    for journey in journeys(&plan.edits) {
        let Some(moved) = library.on(journey.from, &journey.workout).into_iter().next() else { continue };
        let arrived = Planned { date: journey.to, ..moved.clone() };
        if !old.contains(&moved) || new.contains(&moved) || !may_change(&arrived) {
            continue;
        }
        match successor(&moved, &arrived, &old, &new) {
            Some(successor) => journey.carry(&successor.id, &mut plan.edits),
            None => cancelled.extend(journey.moves),
        }
    }
    journey::remove(&mut plan.edits, &cancelled);
    plan.slots = slots;
    link_strays(&mut plan, library);
    plan
}

/// What the new version has in place of a workout that was moved.
fn successor<'a>(
    moved: &Planned,
    arrived: &Planned,
    old: &[Planned],
    new: &'a [Planned],
) -> Option<&'a Planned> {
    let destination_is_as_before = on_day(new, arrived.date) == on_day(old, arrived.date);
    if !destination_is_as_before && new.contains(arrived) {
        // The file has made the same move itself.
        return None;
    }
    let newcomers = on_day(new, moved.date).iter().filter(|new| !new.workout.is_rest() && !old.contains(new));
    // With its destination changed too, another workout of the sport is more likely the other half of a swap.
    let of_its_sport =
        newcomers.clone().find(|new| destination_is_as_before && new.workout.sport == moved.workout.sport);
    likeliest(&moved.workout, newcomers).or(of_its_sport)
}

/// The candidate with the same text, else with the same sport and type.
fn likeliest<'a>(
    workout: &Workout,
    mut candidates: impl Iterator<Item = &'a Planned> + Clone,
) -> Option<&'a Planned> {
    let by_text = candidates.clone().find(|other| other.workout.text == workout.text);
    by_text.or_else(|| {
        candidates.find(|other| (other.workout.sport, other.workout.kind) == (workout.sport, workout.kind))
    })
}

/// An edit whose workout is no longer on its day takes the likeliest one that is, or that would be owed as well.
pub fn link_strays(plan: &mut Plan, library: &Library) {
    let mut planned = library.planned(&plan.slots);
    for edit in &mut plan.edits {
        let stand_in = |date: Day, id: &WorkoutId, result: Vec<Planned>| {
            let named = library.on(date, id).into_iter().next()?;
            let is_there = planned.iter().any(|planned| planned.is(date, &named.id));
            let is_taken_on_board = result.iter().all(|result| planned.contains(result));
            if is_there || (is_taken_on_board && !planned.contains(&named)) {
                return None;
            }
            let that_day = planned.iter().filter(|planned| planned.date == date);
            likeliest(&named.workout, that_day).map(|likeliest| likeliest.id.clone())
        };
        match edit {
            Edit::Set { date, replaces: Some(replaced), with, .. } => {
                let result = with.iter().flat_map(|id| library.on(*date, id)).collect();
                if let Some(stand_in) = stand_in(*date, replaced, result) {
                    *replaced = stand_in;
                }
            }
            Edit::Move { workout, from, to, in_place_of } => {
                let still_stands = |id: &WorkoutId| planned.iter().any(|planned| planned.is(*from, id));
                if !in_place_of.as_ref().is_some_and(still_stands) {
                    *in_place_of = stand_in(*from, workout, library.on(*to, workout));
                }
            }
            _ => {}
        }
        apply(edit, &mut planned, library);
    }
}
