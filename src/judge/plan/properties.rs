//! What must hold of any week, tried on seeded random ones.

use std::collections::HashSet;

use chrono::TimeDelta;
use fastrand::Rng;

use crate::judge::judge;
use crate::model::activity::{ActivityId, Recording, Start};
use crate::model::activity_type::ActivityType;
use crate::model::day::Day;
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::{Judgment, Kind, PlanDay};
use crate::model::plan::{Edit, Plan};

use crate::model::source::Source;
use crate::model::units::{KILOMETRE, Pace, Unit};
use crate::sources::plans::{self as plan, Draft, Options};

const WEEKS: u64 = 400;
const MONDAY: Day = Day::literal(2026, 6, 1);
const OPTIONS: Options = Options { unit: None, anchor: None, timezone: chrono_tz::UTC, today: MONDAY };

fn random_plan(random: &mut Rng) -> Draft {
    let texts = [
        "Rest",
        "Easy # km",
        "Easy # mi (HR < 145)",
        "Long 2# km",
        "Tempo # km at 4:50/km",
        "Cross #0 min",
        "Bike #0 km",
        "Fartlek",
        "# x 1 km at 6:40-6:50/mi",
        "10K race",
        "=Swim #00m",
        "Walk #0 min",
        "Strength",
    ];
    let row = |_| {
        let text = random.choice(texts).unwrap().replace('#', &random.u8(3..10).to_string());
        format!("{},{text}\n", MONDAY + random.i64(0..10))
    };
    plan::read(format!("date,workout\n{}", (0..12).map(row).collect::<String>()).as_bytes(), OPTIONS).unwrap()
}

fn random_facts(random: &mut Rng) -> Facts {
    let draft = random_plan(random);
    let workouts = draft.planned();
    let edits = vec![Edit::Excuse { date: MONDAY + random.i64(0..20), reason: None, away: false }];
    let recording = |index: usize| {
        // Often near a planned distance and a few start times, so that moves, outings and duplicates all occur.
        let planned = random.choice(&workouts).unwrap().workout.distance;
        let planned = if random.u8(0..4) > 0 { planned } else { None };
        let distance =
            planned.unwrap_or(KILOMETRE * f64::from(random.u8(2..30))) * (0.85 + 0.3 * random.f64());
        let start = (MONDAY + random.i64(-1..11)).midnight()
            + TimeDelta::minutes(random.choice([420, 421, 470, 1080]).unwrap());
        let kind = random.choice(["running", "running", "running", "running", "cycling", "walking"]).unwrap();
        let source = random.choice([Source::Garmin, Source::Fit, Source::Manual]).unwrap();
        let blank = Recording::new(
            ActivityId(index.to_string()),
            source,
            Start::Local(start),
            ActivityType::named(kind),
        );
        Recording {
            distance: Some(distance),
            duration: Some(Pace(330.0).over(distance)),
            manual: Some(source == Source::Manual),
            ..blank
        }
    };
    let recordings = (0..14).map(recording).collect();
    Facts {
        recordings,
        plans: vec![Plan { id: 1, goal: None, slots: draft.slots, edits }],
        library: draft.library,
        ..Facts::default()
    }
}

fn judged(facts: &Facts, move_days: i64, seed: u64) -> Vec<Judgment> {
    let now = (MONDAY + 5 + (seed % 8) as i64).midnight().and_utc() + TimeDelta::hours(20);
    judge(facts, &Rules { move_days, ..Rules::default() }, now).rows
}

fn done(rows: &[Judgment]) -> Vec<PlanDay> {
    let done = rows.iter().filter(|row| row.kind == Kind::PlanDay && row.label == "done");
    done.map(|row| serde_json::from_str(&row.detail).unwrap()).collect()
}

#[test]
fn no_activity_pays_twice_and_moves_never_lower_the_number_done() {
    let mut moves = 0;
    for seed in 0..WEEKS {
        let facts = random_facts(&mut Rng::with_seed(seed));
        let [without, with] = [0, 2].map(|move_days| done(&judged(&facts, move_days, seed)));
        let mut paid = HashSet::new();
        assert!(with.iter().flat_map(|day| &day.activity_ids).all(|id| paid.insert(id)), "seed {seed}");
        assert!(with.len() >= without.len(), "seed {seed}");
        moves += with.iter().filter(|day| day.moved_to.is_some()).count();
    }
    assert!(moves > WEEKS as usize / 2, "only {moves} moves were tried");
}

#[test]
fn the_order_of_arrival_changes_nothing() {
    for seed in 0..WEEKS {
        let mut random = Rng::with_seed(seed);
        let mut facts = random_facts(&mut random);
        let first = judged(&facts, 2, seed);
        random.shuffle(&mut facts.recordings);
        assert!(judged(&facts, 2, seed) == first, "seed {seed}");
    }
}

#[test]
fn export_then_import_gives_the_same_plan() {
    for seed in 0..WEEKS / 4 {
        let workouts = random_plan(&mut Rng::with_seed(seed)).planned();
        let exported = plan::to_csv(&workouts, [Unit::Km, Unit::Mi][seed as usize % 2]).unwrap();
        assert_eq!(plan::read(&exported, OPTIONS).unwrap().planned(), workouts, "seed {seed}");
    }
}
