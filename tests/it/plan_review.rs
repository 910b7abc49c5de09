//! The review of a plan, the edits that it follows, and what published plans are told.

use serde_json::{Value, json};

use crate::support::block::Block;
use crate::support::{Home, day, has, items, says};

/// Weeks from 4 May of four runs, the last of which has these kilometres, and then a half marathon.
fn plan_with(long_runs: &[u32], weekday_km: u32, race_week_km: u32) -> String {
    let mut rows = "date,workout\n".to_owned();
    for (week, long) in (0..).zip(long_runs.iter().map(Some).chain([None])) {
        let km = if long.is_some() { weekday_km } else { race_week_km };
        rows.extend(
            [0, 2, 4].map(|weekday| format!("{},Easy {km} km\n", day("2026-05-04", week * 7 + weekday))),
        );
        let sunday = long.map_or("Half marathon".to_owned(), |long| format!("Long {long} km"));
        rows += &format!("{},{sunday}\n", day("2026-05-04", week * 7 + 6));
    }
    rows
}

fn reviewed(home: &Home, plan: &str) -> Value {
    home.write("new.csv", plan);
    home.json("plan import new.csv --dry-run --json")["notes"].take()
}

#[test]
fn a_plan_is_reviewed_as_a_coach_would() {
    let home = Home::at("2026-05-03");
    let sound = plan_with(&[14, 16, 12, 18], 10, 9);
    assert_eq!(reviewed(&home, &sound), json!([]));
    has(
        &reviewed(&home, &plan_with(&[14, 16, 12, 21], 10, 9)),
        json!([{ "topic": "spike", "date": "2026-05-31" }]),
    );
    has(&reviewed(&home, &plan_with(&[14, 16, 12, 18], 10, 10)), json!([{ "topic": "taper" }]));
    has(&reviewed(&home, &format!("{sound}2026-05-12,Easy 12 km\n")), json!([{ "topic": "ramp" }]));
    has(&reviewed(&home, &format!("{sound}2026-05-23,Tempo 6 km\n")), json!([{ "topic": "hard_days" }]));
    says(&home.ok("plan import new.csv"), &["Hard days back to back", "Sat 23 May"]);
}

#[test]
fn a_start_far_above_what_the_athlete_runs_now_is_questioned() {
    let block = Block::until("05-04");
    block.home.ok("sync");
    assert_eq!(reviewed(&block.home, &plan_with(&[18, 18], 16, 8)), json!([]));
    let far_above = reviewed(&block.home, &plan_with(&[18, 18], 18, 8));
    has(&far_above, json!([{ "topic": "start" }]));
    says(&far_above.to_string(), &["72 km", "52 km"]);
    block.home.ok("plan import new.csv");
    assert!(items(&block.advice()["notes"]).iter().any(|note| note["topic"] == "start"));
}

#[test]
fn a_doubtful_move_is_made_with_a_warning() {
    let block = Block::until("05-18").begun();
    says(&block.home.ok("plan move 2026-05-24 2026-05-26"), &["warning: Two hard workouts on one day"]);
    assert_eq!(block.workouts("05-26", "05-26"), ["05-26 Intervals 10 km", "05-26 Long 18 km"]);
    says(
        &block.home.ok("plan move 2026-07-05 2026-07-11"),
        &["warning: A hard workout on the eve of a race"],
    );
    assert!(!block.home.ok("plan move 2026-05-23 2026-05-22").contains("warning"));
}

#[test]
fn swap_exchanges_two_days_and_reset_undoes_it() {
    let block = Block::until("05-18").begun();
    let before = block.workouts("05-18", "05-24");
    says(&block.home.ok("plan swap 2026-05-19 2026-05-20"), &["Swapped", "back to back"]);
    block.home.ok("plan swap 2026-05-22 2026-05-23");
    assert_eq!(
        block.workouts("05-19", "05-23"),
        ["05-19 Easy 8 km", "05-20 Intervals 10 km", "05-21 Tempo 10 km", "05-22 Easy 6 km"]
    );
    says(&block.home.fails("plan swap 2026-05-18 2026-05-23"), &["neither"]);
    block.home.ok("plan reset 2026-05-19");
    block.home.ok("plan reset 2026-05-23");
    assert_eq!(block.workouts("05-18", "05-24"), before);
}

#[test]
fn skip_drops_only_what_is_still_to_come() {
    let home = Home::at("2026-05-19");
    home.plan("2026-05-18,Easy 5 km\n2026-05-19,Easy 8 km\n2026-05-19,Swim 30 min\n2026-05-20,Easy 6 km\n2026-05-20,Ride 1 h\n");
    home.ok("log today run --distance 8km");
    says(&home.fails("plan skip yesterday"), &["is past", "plan excuse"]);
    says(&home.fails("plan skip today --workout 1"), &["already done"]);
    says(&home.ok("plan skip today"), &["Dropped \"Swim 30 min\""]);
    home.ok("plan skip tomorrow");
    says(&home.fails("plan skip tomorrow"), &["has no workout"]);
    has(
        &json!(home.rows("plan_day")),
        json!([{ "label": "missed" }, { "label": "done" }, { "type": "rest" }]),
    );
    // The same file again changes nothing, and so keeps the edits.
    home.ok("plan import plan.csv");
    home.ok("plan reset today tomorrow");
    assert_eq!(home.rows("plan_day").len(), 5);
}
