//! What the athlete's edits did to each day, in words.

use std::collections::HashMap;

use super::edits::{Prescription, row_subject};
use crate::model::day::Day;
use crate::model::facts::Facts;
use crate::model::judgment::{EditedDay, Row};
use crate::model::labels::Edited;
use crate::model::plan::{Plan, Planned};
use crate::model::text::headline;

/// One thing that happened to a day.
struct Difference {
    day: Day,
    label: Edited,
    text: String,
    short_text: String,
}

impl Difference {
    fn of(day: Day, label: Edited, text: String) -> Difference {
        Difference { day, label, short_text: text.clone(), text }
    }

    /// The short text leaves out the name of a workout that stands on the day.
    fn replacing(day: Day, label: Edited, new: &str, old: &str) -> Difference {
        Difference {
            day,
            label,
            text: format!("{new} is in place of {old}"),
            short_text: format!("In place of {old}"),
        }
    }
}

/// A row for each day that is not as it was imported.
pub fn rows(facts: &Facts, prescriptions: &[Prescription]) -> Vec<Row<EditedDay>> {
    let mut all = Vec::new();
    for plan in facts.plans.iter().filter(|plan| !plan.edits.is_empty()) {
        let own: Vec<&Prescription> = prescriptions.iter().filter(|owed| owed.plan_id == plan.id).collect();
        // A later plan has taken over the days after this one's last.
        let last_day = own.last().map(|owed| owed.date);
        all.extend(
            differences(plan, facts, &own).into_iter().filter(|difference| Some(difference.day) <= last_day),
        );
    }
    all.sort_by_key(|difference| difference.day);
    let row = |of_day: &[Difference]| {
        let (texts, short_texts) =
            of_day.iter().map(|one| (one.text.clone(), one.short_text.clone())).unzip();
        Row::plain(of_day[0].day, of_day[0].label, EditedDay { texts, short_texts })
    };
    all.chunk_by(|a, b| a.day == b.day).map(row).collect()
}

fn differences(plan: &Plan, facts: &Facts, own: &[&Prescription]) -> Vec<Difference> {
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
    for added in workouts.filter(|owed| by_origin.contains_key(owed.origin.as_str())) {
        all.push(Difference::of(
            added.date,
            Edited::Changed,
            format!("{} was added", headline(&added.workout.text)),
        ));
    }
    all
}

fn what_became_of(imported: &Planned, now: Option<&Prescription>) -> Vec<Difference> {
    let (day, old, was_rest) = (imported.date, headline(&imported.workout.text), imported.workout.is_rest());
    let Some(now) = now else {
        return if was_rest {
            Vec::new()
        } else {
            vec![Difference::of(day, Edited::Changed, format!("{old} was dropped"))]
        };
    };
    let (new, from, to) = (headline(&now.workout.text), day.short(), now.date.short());
    match (now.date == day, now.workout == imported.workout) {
        (true, true) => Vec::new(),
        (true, false) => vec![Difference::replacing(day, Edited::Changed, &new, &old)],
        (false, is_same) if is_same || was_rest => vec![
            Difference::of(day, Edited::Moved, format!("{new} was moved to {to}")),
            Difference::of(now.date, Edited::Moved, format!("{new} was moved here from {from}")),
        ],
        // These hold whether it was changed before its move or after.
        (false, _) => vec![
            Difference::of(day, Edited::Moved, format!("{old} became {new}, on {to}")),
            Difference::replacing(now.date, Edited::Moved, &new, &format!("{old}, from {from}")),
        ],
    }
}
