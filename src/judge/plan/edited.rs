//! What the athlete's edits did to each day, in words.

use std::collections::{BTreeMap, HashMap};

use super::edits::{Prescription, row_subject};
use crate::model::day::Day;
use crate::model::facts::Facts;
use crate::model::judgment::{EditedDay, Row};
use crate::model::labels::Edited;
use crate::model::plan::{Plan, Planned};
use crate::model::text::headline;

/// A row for each day that is not as it was imported.
pub fn rows(facts: &Facts, prescriptions: &[Prescription]) -> Vec<Row<EditedDay>> {
    let mut days: BTreeMap<Day, (Edited, Vec<String>)> = BTreeMap::new();
    for plan in facts.plans.iter().filter(|plan| !plan.edits.is_empty()) {
        let own: Vec<&Prescription> = prescriptions.iter().filter(|owed| owed.plan_id == plan.id).collect();
        let last_day = own.last().map(|owed| owed.date);
        for (day, label, text) in differences(plan, facts, &own) {
            // A later plan has taken over the days after this one's last.
            if Some(day) <= last_day {
                days.entry(day).or_insert((label, Vec::new())).1.push(text);
            }
        }
    }
    days.into_iter().map(|(day, (label, texts))| Row::plain(day, label, EditedDay { texts })).collect()
}

fn differences(plan: &Plan, facts: &Facts, own: &[&Prescription]) -> Vec<(Day, Edited, String)> {
    // A day that a move has emptied is a rest, under the name of the workout that left it.
    let workouts = own.iter().filter(|owed| !owed.workout.is_rest());
    let mut by_origin: HashMap<&str, &Prescription> =
        workouts.clone().map(|owed| (owed.origin.as_str(), *owed)).collect();
    let mut all = Vec::new();
    for day in facts.library.planned(&plan.slots).chunk_by(|a, b| a.date == b.date) {
        for (imported, place) in day.iter().zip(1..) {
            let now = by_origin.remove(row_subject(imported.date, place).as_str());
            all.extend(what_became_of(imported, now));
        }
    }
    let added = workouts.filter(|owed| by_origin.contains_key(owed.origin.as_str()));
    all.extend(
        added.map(|owed| (owed.date, Edited::Changed, format!("{} was added", headline(&owed.workout.text)))),
    );
    all
}

fn what_became_of(imported: &Planned, now: Option<&Prescription>) -> Vec<(Day, Edited, String)> {
    let (day, old) = (imported.date, headline(&imported.workout.text));
    let Some(now) = now else {
        let dropped = (day, Edited::Changed, format!("{old} was dropped"));
        return if imported.workout.is_rest() { Vec::new() } else { vec![dropped] };
    };
    let new = headline(&now.workout.text);
    let is_same = now.workout == imported.workout;
    if now.date == day {
        return if is_same {
            Vec::new()
        } else {
            vec![(day, Edited::Changed, format!("{new} is in place of {old}"))]
        };
    }
    let (from, to) = (day.short(), now.date.short());
    // Whether it was changed before its move or after, these hold.
    let (left, arrived) = if is_same || imported.workout.is_rest() {
        (format!("{new} was moved to {to}"), format!("{new} was moved here from {from}"))
    } else {
        (format!("{old} became {new}, on {to}"), format!("{new} is in place of {old}, from {from}"))
    };
    vec![(day, Edited::Moved, left), (now.date, Edited::Moved, arrived)]
}
