//! Recordings that belong together, and ones that only seem to. June 2026 starts on a Monday.

use serde_json::json;

use crate::grading::week;
use crate::support::{Activity, has, says};

fn at(start: &str, kind: &str, km: f64, minutes: f64) -> Activity {
    Activity::new(&format!("2026-06-{start}"), kind, km, minutes)
}

#[test]
fn an_outing_goes_on_past_midnight() {
    let parts = [at("06 22:00", "running", 18.0, 115.0), at("07 00:05", "running", 12.0, 80.0)];
    assert_eq!(week(&[(6, "Long 30 km"), (7, "Rest")], &parts).verdicts(), ["done on_target", "rest"]);
}

#[test]
fn recordings_stay_apart_where_the_plan_has_a_workout_for_each() {
    let parts = [
        at("06 08:30", "running", 2.0, 12.0),
        at("06 09:00", "running", 5.0, 21.0),
        at("06 09:30", "running", 2.0, 13.0),
    ];
    let home = week(&[(6, "Easy 2 km"), (6, "5K race"), (6, "Easy 2 km")], &parts);
    assert_eq!(home.verdicts(), ["done on_target"; 3]);
    assert_eq!(week(&[(6, "Easy 9 km"), (6, "Easy 5 km")], &parts).verdicts(), ["done on_target", "missed"]);
}

#[test]
fn a_double_of_equal_lengths_is_paired_by_pace() {
    let runs = [at("06 07:00", "running", 8.0, 36.0), at("06 18:00", "running", 8.0, 48.0)];
    for plan in
        [["Easy 8 km at 6:00/km", "Tempo 8 km at 4:30/km"], ["Tempo 8 km at 4:30/km", "Easy 8 km at 6:00/km"]]
    {
        let days = week(&plan.map(|text| (6, text)), &runs).progress();
        has(&days["days"], json!([{ "intensity": "as_prescribed" }, { "intensity": "as_prescribed" }]));
    }
}

#[test]
fn a_typed_run_is_the_outing_that_arrives_in_parts() {
    let parts = [
        at("06 08:00", "running", 2.0, 12.0),
        at("06 08:17", "running", 6.0, 25.0),
        at("06 08:47", "running", 2.0, 13.0),
    ];
    let home = week(&[(6, "Intervals 10 km")], &parts);
    home.ok("log 2026-06-06 run --distance 10km");
    has(&home.all_activities()["totals"], json!({ "count": 3, "distance_m": 10_000 }));
}

#[test]
fn a_triathlon_can_be_typed_leg_by_leg() {
    let home = week(
        &[(6, "Olympic triathlon: 1.5k swim, 40k bike, 10k run")],
        &[at("01 08:00", "running", 5.0, 30.0)],
    );
    for leg in ["swim --distance 1500m", "ride --distance 40km", "run --distance 10km"] {
        home.ok(&format!("log 2026-06-06 {leg}"));
    }
    has(&home.progress(), json!({ "days": [{ "verdict": "done" }], "unplanned_count": 0 }));
}

#[test]
fn either_will_do_for_run_or_cross() {
    let done = [
        at("01 08:00", "running", 5.0, 30.0),
        at("05 08:00", "cycling", 20.0, 45.0),
        at("09 08:00", "cycling", 2.0, 5.0),
    ];
    let home = week(&[1, 5, 9].map(|day| (day, "5 km run or cross")), &done);
    assert_eq!(home.verdicts(), ["done on_target", "done on_target", "missed"]);
    assert_eq!(home.rows("plan_day")[1]["reason"], "20.0 km in 45:00, as a ride.");
}

#[test]
fn hard_work_up_a_mountain_is_a_run_and_a_stroll_is_not() {
    let trail = |start, rate| {
        at(start, "trail_running", 20.0, 240.0).heart(rate).with("averageRunningCadenceInStepsPerMinute", 120)
    };
    let home =
        week(&[(6, "Long 20 km"), (13, "Long 20 km")], &[trail("06 08:00", 135), trail("13 08:00", 134)]);
    assert_eq!(home.verdicts(), ["done on_target", "missed"]);
    says(&home.rows("plan_day")[1]["reason"].to_string(), &["saved as a run"]);
}

#[test]
fn a_weeks_volume_says_what_it_counts() {
    let plan =
        [(1, "Easy 5 km"), (2, "Bike 60 km"), (8, "Swim 2000 m"), (15, "Easy 8 km"), (16, "Easy 45 min")];
    let done = [at("01 08:00", "running", 6.01, 30.0), at("08 08:00", "lap_swimming", 2.0, 40.0)];
    has(
        &week(&plan, &done).progress(),
        json!({ "weeks": [
            { "volume_text": "6.0 of 5.0 km run; 0.0 of 60.0 km ride" },
            { "volume_text": "2000 of 2000 m" },
            { "volume_text": "0.0 km run; 8.0 km + 45 min planned" },
        ], "days": [{ "execution": "over", "actual": "6.1 km" }, {}, {}, {}, {}] }),
    );
}
