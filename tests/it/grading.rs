//! Verdicts on messy weeks. June 2026 starts on a Monday, so the 6th is a Saturday.

use rustyfit::profile::typedef::Intensity;
use serde_json::json;

use crate::support::garmin::triathlon;
use crate::support::{Activity, Home, fit, has, items, says};

fn run(day: u32, km: f64) -> Activity {
    Activity::run(&format!("2026-06-{day:02}"), km)
}

fn other(day: u32, kind: &str, km: f64, minutes: f64) -> Activity {
    Activity::new(&format!("2026-06-{day:02} 17:00"), kind, km, minutes)
}

fn week_on(today: &str, plan: &[(u32, &str)], done: &[Activity]) -> Home {
    let home = Home::at(today);
    home.plan(&plan.iter().map(|(day, text)| format!("2026-06-{day:02},\"{text}\"\n")).collect::<String>());
    home.import(done);
    home
}

pub fn week(plan: &[(u32, &str)], done: &[Activity]) -> Home {
    week_on("2026-06-20", plan, done)
}

#[test]
fn the_reference_example() {
    let home = Home::at("2026-06-22");
    home.write(
        "plan.csv",
        "date,workout,distance\n2026-06-19,5 mi easy,5mi\n2026-06-20,8 mi easy,8mi\n2026-06-21,rest,\n\
         2026-06-22,5 mi tempo,5mi\n2026-06-23,12 mi long run,12mi\n2026-08-25,race day,26.2mi\n",
    );
    says(&home.ok("plan import plan.csv --goal 3:26:24"), &["formd.db"]);
    home.ok("log 2026-06-20 run --distance 8mi");
    assert_eq!(home.verdicts(), ["missed", "done on_target", "rest", "pending", "pending", "pending"]);
    has(
        &home.progress(),
        json!({
            "days_to_race": 64, "adherence": 0.5, "projected_finish_minutes": 214.7, "projection": { "model": "adherence" },
        }),
    );
    home.ok("log today run --distance 5.1mi");
    has(
        &home.progress()["days"][3],
        json!({ "date": "2026-06-22", "prescribed": "5 mi tempo", "verdict": "done" }),
    );
}

#[test]
fn any_distance_is_done_and_execution_says_how_it_went() {
    let plan = [(1, "Easy 8 km"), (8, "Long 30 km"), (15, "Rest")];
    let home = week(&plan, &[run(1, 24.0), run(8, 6.0), run(15, 21.0)]);
    assert_eq!(home.verdicts(), ["done over", "done short", "rest trained_on_rest_day"]);
    has(&home.progress(), json!({ "adherence": 1, "volume_adherence": 0.6, "unplanned_count": 1 }));
}

#[test]
fn on_target_includes_both_edges() {
    let plan = [1, 5, 9, 13].map(|day| (day, "Easy 10 km"));
    let home = week(&plan, &[run(1, 7.99), run(5, 8.0), run(9, 12.0), run(13, 12.01)]);
    assert_eq!(home.verdicts(), ["done short", "done on_target", "done on_target", "done over"]);
    assert_eq!(home.rows("plan_day")[0]["reason"], "7.9 of 10 km.", "8.0 would contradict `short`");
}

#[test]
fn a_target_that_was_not_measured_is_met_only_if_it_could_have_been() {
    let plan = [(1, "Long 30 km"), (5, "Easy 8 km"), (9, "Easy 45 min")];
    let home =
        week(&plan, &[other(1, "treadmill_running", 0.0, 10.0), other(5, "treadmill_running", 0.0, 40.0)]);
    home.ok("log 2026-06-09 run --distance 1km");
    assert_eq!(home.verdicts(), ["done short", "done on_target", "done short"]);
}

#[test]
fn one_run_pays_for_one_workout_and_a_double_is_paired_by_fit() {
    assert_eq!(week(&[(1, "8 km"), (1, "8 km")], &[run(1, 8.0)]).verdicts(), ["done on_target", "missed"]);
    let home = week(&[(1, "Easy 5 km"), (1, "Tempo 12 km")], &[run(1, 12.0), other(1, "running", 5.0, 28.0)]);
    assert_eq!(home.verdicts(), ["done on_target", "done on_target unverified"]);
}

#[test]
fn a_long_run_done_a_day_late_is_moved() {
    let home = week(&[(6, "Long 30 km"), (7, "Rest")], &[run(7, 29.0)]);
    assert_eq!(home.verdicts(), ["done on_target to 07", "rest"]);
    assert_eq!(home.rows("plan_day")[0]["reason"], "29.0 of 30 km, run on Sunday.");
}

#[test]
fn a_move_reaches_as_far_as_the_setting() {
    let mut home = week(&[(1, "Long 30 km"), (8, "Long 30 km")], &[run(3, 30.0), run(11, 30.0)]);
    assert_eq!(home.verdicts(), ["done on_target to 03", "missed"]);
    home.set("FORMD_GRADING__MOVE_DAYS", "0").ok("judge");
    assert_eq!(home.verdicts(), ["missed", "missed"]);
}

#[test]
fn a_swap_puts_both_on_target_even_before_the_day_closes() {
    for today in ["2026-06-07", "2026-06-20"] {
        let home = week_on(today, &[(6, "Long 30 km"), (7, "Easy 8 km")], &[run(6, 8.0), run(7, 30.0)]);
        assert_eq!(home.verdicts(), ["done on_target to 07", "done on_target to 06"]);
    }
}

#[test]
fn a_week_that_slips_by_a_day_is_all_done() {
    let home = week(&[(6, "Long 30 km"), (7, "Easy 8 km"), (8, "Rest")], &[run(7, 30.0), run(8, 8.0)]);
    assert_eq!(home.verdicts(), ["done on_target to 07", "done on_target to 08", "rest"]);
}

#[test]
fn a_move_takes_nothing_that_its_own_day_needs() {
    assert_eq!(
        week(&[(2, "Easy 8 km"), (3, "Tempo 12 km")], &[run(3, 8.0)]).verdicts(),
        ["missed", "done short unverified"]
    );
    let would_lower_the_count = week(&[(6, "Long 30 km"), (7, "Easy 8 km")], &[run(6, 3.0), run(7, 30.0)]);
    assert_eq!(would_lower_the_count.verdicts(), ["done short", "done over"]);
}

#[test]
fn races_walks_and_workouts_without_a_target_do_not_move() {
    let plan = [(1, "10K race"), (8, "Fartlek"), (15, "Easy 5 km")];
    let home = week(&plan, &[run(2, 10.0), run(9, 8.0), other(16, "walking", 5.0, 60.0)]);
    assert_eq!(home.verdicts(), ["missed", "missed", "missed"]);
}

#[test]
fn a_run_done_early_is_only_likely_until_its_day_closes() {
    let mut home = week_on("2026-06-02", &[(1, "Rest"), (2, "Easy 8 km")], &[run(1, 8.0)]);
    assert_eq!(home.verdicts(), ["rest trained_on_rest_day", "pending likely 01"]);
    home.now("2026-06-03").ok("judge");
    assert_eq!(home.verdicts(), ["rest", "done on_target to 01"]);
}

#[test]
fn recordings_less_than_half_an_hour_apart_are_one_outing() {
    let part = |at: &str, km| Activity::new(&format!("2026-06-01 {at}"), "running", km, km * 5.0);
    let track = [part("18:00", 2.0), part("18:15", 6.0), part("18:50", 2.0)];
    assert_eq!(week(&[(1, "Intervals 10 km")], &track).verdicts(), ["done on_target"]);
    assert_eq!(
        week(&[(1, "Easy 10 km")], &[part("08:00", 5.0), part("08:54", 5.0)]).verdicts(),
        ["done on_target"]
    );
    assert_eq!(
        week(&[(1, "Easy 10 km")], &[part("08:00", 5.0), part("08:55", 5.0)]).verdicts(),
        ["done short"]
    );
    let warmed_up = week(&[(1, "5K race")], &[part("08:30", 3.0), part("09:00", 5.0)]);
    has(&warmed_up.rows("plan_day")[0], json!({ "execution": "on_target", "actual_m": 5000 }));
}

#[test]
fn another_sport_pays_only_for_cross_training() {
    let home = week(&[(1, "Tempo 10 km")], &[other(1, "cycling", 30.0, 70.0)]);
    assert_eq!(home.verdicts(), ["missed"]);
    has(
        &home.progress(),
        json!({ "unplanned": [{ "date": "2026-06-01", "sport": "ride" }], "adherence_by_sport": { "run": 0 } }),
    );
    let plan = [1, 5, 9, 13].map(|day| (day, "Cross-training 60 min"));
    let done = [
        other(1, "walking", 0.4, 5.0),
        other(5, "yoga", 0.0, 10.0),
        other(9, "cycling", 25.0, 60.0),
        run(13, 11.0),
    ];
    assert_eq!(week(&plan, &done).verdicts(), ["missed", "done short", "done on_target", "missed"]);
}

#[test]
fn a_walk_pays_for_an_easy_run_that_it_covers() {
    let plan = [(1, "Easy 5 km"), (5, "Easy 5 km"), (9, "Tempo 5 km"), (13, "Rest")];
    let walks =
        [(1, 5.0), (5, 1.5), (9, 5.0), (13, 5.0)].map(|(day, km)| other(day, "walking", km, km * 12.0));
    let home = week(&plan, &walks);
    assert_eq!(home.verdicts(), ["done walked", "missed", "missed", "rest"]);
    assert!(home.rows("training_load").iter().all(|day| day["run_m"] == 0.0));
}

#[test]
fn a_run_at_walking_pace_is_a_walk_unless_cadence_or_the_trail_says_otherwise() {
    let cadence = "averageRunningCadenceInStepsPerMinute";
    let plan = [
        (1, "Intervals 45 min"),
        (5, "Long 20 km"),
        (9, "Tempo 5 km"),
        (13, "Tempo 5 km"),
        (17, "Long 20 km"),
    ];
    let done = [
        other(1, "treadmill_running", 5.2, 94.0),
        other(5, "trail_running", 19.0, 19.0 * 9.5),
        other(9, "running", 5.0, 55.0).with(cadence, 150),
        other(13, "running", 5.0, 46.0).with(cadence, 115),
        other(17, "trail_running", 19.0, 19.0 * 12.0),
    ];
    assert_eq!(
        week(&plan, &done).verdicts(),
        ["missed", "done on_target", "done on_target too_easy", "missed", "done on_target"]
    );
}

#[test]
fn the_edges_of_walking() {
    let cadence = "averageRunningCadenceInStepsPerMinute";
    let cases = [
        ("running", 9.0, Some(129), "run"),
        ("running", 9.1, Some(129), "walk"),
        ("running", 9.1, Some(130), "run"),
        ("running", 10.0, None, "run"),
        ("running", 10.1, None, "walk"),
        ("trail_running", 10.0, Some(112), "run"),
        ("trail_running", 10.1, Some(112), "walk"),
    ];
    let done: Vec<Activity> = (1..)
        .zip(cases)
        .map(|(day, (kind, pace, steps, _))| other(day, kind, 5.0, 5.0 * pace).with(cadence, steps))
        .collect();
    let sports: Vec<_> =
        week(&[(1, "Rest")], &done).rows("activity").iter().map(|row| row["sport"].clone()).collect();
    assert_eq!(sports, cases.map(|case| case.3));
}

#[test]
fn a_triathlon_pays_whole_and_counts_once_in_each_sport() {
    for race in ["Olympic triathlon", "Race day"] {
        let home = week(&[(7, race)], &triathlon("2026-06-07"));
        assert_eq!(home.verdicts(), ["done on_target"]);
        has(
            &home.all_activities(),
            json!({
                "totals": { "count": 5, "load": 300 },
                "by_sport": { "swim": { "distance_m": 1500 }, "ride": { "distance_m": 40_000 }, "run": { "distance_m": 10_000 } },
            }),
        );
    }
    let brick = week(&[(7, "Bike 40 km"), (7, "Run 10 km")], &triathlon("2026-06-07"));
    assert_eq!(brick.verdicts(), ["done on_target", "done on_target"]);
}

#[test]
fn repeats_are_judged_on_their_laps_or_not_at_all() {
    let plan = [1, 5, 9, 13].map(|day| (day, "2 × 12 min at 4:15/km"));
    let home = week(&plan, &[run(1, 9.0).heart(160)]);
    home.write("a.fit", fit::repeats("2026-06-05 08:00", &[254.0, 257.0]));
    home.write("b.fit", fit::repeats("2026-06-09 08:00", &[235.0, 238.0]));
    home.write("c.fit", fit::run("2026-06-13 08:00", &[(Intensity::INTERVAL, 1000.0, 255.0); 8]));
    home.ok("import a.fit b.fit c.fit");
    let intensities = ["unverified", "as_prescribed", "too_hard", "unverified"];
    assert_eq!(home.verdicts(), intensities.map(|intensity| format!("done on_target {intensity}")));
    has(
        &home.rows("plan_day")[1],
        json!({ "repeats": [{ "pace_text": "4:14/km" }, { "pace_text": "4:17/km" }] }),
    );
}

#[test]
fn a_steady_workout_is_judged_on_its_mean() {
    let home = Home::at("2026-06-20");
    home.write(
        "plan.csv",
        "date,workout,max_hr\n2026-06-01,Tempo 8 km at 4:50/km,\n2026-06-05,Tempo 8 km at 4:50/km,\n\
         2026-06-09,Easy 8 km,140\n2026-06-13,Easy 8 km,140\n2026-06-17,Easy 8 km,140\n",
    );
    home.ok("plan import plan.csv");
    home.import(&[
        other(1, "running", 8.0, 50.0),
        other(5, "running", 8.0, 38.8),
        run(9, 8.0).heart(158),
        run(13, 8.0).heart(138),
        run(17, 8.0),
    ]);
    let intensities = ["too_easy", "as_prescribed", "too_hard", "as_prescribed", "unverified"];
    assert_eq!(home.verdicts(), intensities.map(|intensity| format!("done on_target {intensity}")));
}

#[test]
fn rest_days_earn_no_adherence() {
    let plan: Vec<_> = (1..=7).map(|day| (day, if day % 2 == 0 { "Rest" } else { "Easy 8 km" })).collect();
    has(&week(&plan, &[]).progress(), json!({ "adherence": 0, "missed": 4 }));
    has(
        &week_on("2026-05-20", &plan, &[]).progress(),
        json!({ "adherence": null, "volume_adherence": null }),
    );
}

#[test]
fn excused_days_owe_nothing() {
    let plan: Vec<_> = (1..=7).map(|day| (day, "Easy 8 km")).collect();
    let home = week(&plan, &[run(1, 8.0), run(2, 8.0)]);
    home.ok("plan excuse 2026-06-03 2026-06-07 --reason flu");
    assert_eq!(home.verdicts()[2..], ["rest excused"; 5]);
    has(&home.progress(), json!({ "adherence": 1, "weeks": [{ "planned_m": 16_000, "actual_m": 16_000 }] }));
    let day = home.call("daily_snapshot", json!({ "date": "2026-06-04" }));
    says(&day["workouts"][0]["reason"].to_string(), &["flu"]);
    has(
        items(&day["workouts"][0]["past_verdicts"]).last().unwrap(),
        json!({ "old_label": "missed", "cause": "the day was excused" }),
    );
}
