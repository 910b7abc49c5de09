//! What fuzzing checks of the parsers that we wrote: nothing may panic, and whatever is accepted must be sound enough
//! to store, to export and to judge. `mutations` runs it among the tests, and `.fuzz/` under `cargo fuzz`.
#![allow(clippy::unwrap_used, reason = "a panic is how a fault is reported here")]

#[cfg(test)]
mod mutations;
mod recordings;
mod records;
mod words;

use crate::judge::judge;
use crate::model::activity_row::ActivityRow;
use crate::model::day::Day;
use crate::model::entry::{Entry, Units};
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::Kind;
use crate::model::plan::{Plan, Planned};
use crate::model::units::{Measure, Unit};
use crate::model::workout::Workout;
use crate::sources::plans::{self as plan, Anchor, Draft, Options};
use crate::workout;
pub use recordings::recording_file;
pub use records::{account_reply, table_file};
pub use words::typed_text;

const TODAY: Day = Day::literal(2026, 6, 15);

/// Whether it was accepted.
pub fn workout_text(text: &str) -> bool {
    plan::read_text(TODAY, text, Units::new(None, Some(Unit::Km))).inspect(assert_sound).is_ok()
}

/// Whether it was accepted. `flags` chooses the anchor.
pub fn plan_file(bytes: &[u8], flags: u8) -> bool {
    let anchor = [None, Some(Anchor::Start(TODAY)), Some(Anchor::Race(TODAY))][usize::from(flags % 3)];
    let options = Options { unit: Some(Unit::Mi), anchor, timezone: chrono_tz::Asia::Tokyo, today: TODAY };
    let Ok(draft) = plan::read(bytes, options) else { return false };
    assert_sound(&draft);
    let plans = vec![Plan { slots: draft.slots, ..Plan::default() }];
    assert_can_be_judged(Facts { plans, library: draft.library, ..Facts::default() });
    true
}

fn assert_can_be_judged(facts: Facts) {
    let rows = judge(&facts, &Rules::default(), TODAY.midnight().and_utc()).rows;
    assert!(rows.iter().all(|row| !row.detail.is_empty()));
    for row in rows.iter().filter(|row| row.kind == Kind::Activity) {
        serde_json::from_str::<ActivityRow>(&row.detail).unwrap();
    }
}

fn assert_is_stored_whole(draft: &Draft) {
    for (id, entry) in &draft.entries {
        let stored: Entry = serde_json::from_str(&serde_json::to_string(entry).unwrap()).unwrap();
        let read_again = serde_json::to_string(&workout::read(&stored, &mut Vec::new()).unwrap()).unwrap();
        assert_eq!(serde_json::from_str::<Vec<Workout>>(&read_again).unwrap(), draft.library.0[id]);
    }
}

fn assert_sound(draft: &Draft) {
    assert_is_stored_whole(draft);
    let workouts = draft.planned();
    for Planned { workout, .. } in &workouts {
        let figures = [
            workout.distance.map(Measure::get),
            workout.duration.map(Measure::get),
            workout.pace.map(|pace| pace.fastest.0),
        ];
        assert!(figures.into_iter().flatten().all(|figure| figure > 0.0));
    }
    let options = Options { unit: None, anchor: None, timezone: chrono_tz::UTC, today: TODAY };
    if !workouts.is_empty() {
        let exported = plan::read(&plan::to_csv(&workouts, Unit::Km).unwrap(), options).unwrap().planned();
        let steps = |planned: &[Planned]| {
            planned.iter().map(|planned| planned.workout.steps.clone()).collect::<Vec<_>>()
        };
        assert_eq!(steps(&exported), steps(&workouts));
    }
}
