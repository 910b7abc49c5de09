//! The race outlook.

use serde_json::{Value, json};

use crate::support::{Activity, Home, day, has, items, near, says};

const TODAY: &str = "2026-06-15";

fn half(days_ago: i64, minutes: f64) -> Activity {
    Activity::new(&format!("{} 10:00", day(TODAY, -days_ago)), "running", 21.0975, minutes)
}

/// Ten weeks of daily runs at 5:30/km, and some more activities.
fn runner(weekly_km: f64, more: &[Activity]) -> Home {
    let home = Home::at(TODAY);
    let training =
        (1..=70).map(|back| Activity::run(&format!("{} 05:00", day(TODAY, -back)), weekly_km / 7.0));
    home.import(&training.chain(more.iter().cloned()).collect::<Vec<_>>());
    home
}

fn predictions(home: &Home) -> Value {
    home.call("race_outlook", json!({}))["predictions"].take()
}

#[test]
fn a_recent_race_is_the_basis_not_a_short_burst() {
    let all =
        predictions(&runner(50.0, &[half(28, 95.0), Activity::new("2026-06-14 18:00", "running", 2.0, 9.0)]));
    has(
        &all[2],
        json!({ "distance_m": 21_097.5, "finish_text": "1:35:00", "confidence": "high", "basis": [{ "date": "2026-05-18" }] }),
    );
    for prediction in items(&all) {
        let [low, finish, high] =
            ["low_s", "finish_s", "high_s"].map(|field| prediction[field].as_f64().unwrap());
        assert!(low < finish && finish < high && high / low <= 1.25);
    }
}

#[test]
fn old_evidence_fades() {
    let [recent, old] = [20, 200]
        .map(|days_ago| predictions(&runner(50.0, &[half(days_ago, 95.0)]))[2]["finish_s"].as_f64().unwrap());
    assert!(old > recent * 1.04, "{old} against {recent}");
}

#[test]
fn desk_walks_give_no_prediction_and_the_reason() {
    let home = Home::at(TODAY);
    home.import(
        &(1..20)
            .map(|back| Activity::new(&day(TODAY, -back), "treadmill_running", 5.0, 90.0))
            .collect::<Vec<_>>(),
    );
    let outlook = home.call("race_outlook", json!({}));
    assert_eq!(outlook["predictions"], json!([]));
    says(&outlook["note"].to_string(), &["no basis", "Walks"]);
}

#[test]
fn a_ride_saved_as_a_run_is_no_evidence() {
    let without = predictions(&runner(50.0, &[]))[1]["finish_s"].take();
    for minutes in [48.0, 65.0, 80.0] {
        let ride = Activity::new("2026-06-10 18:00", "running", 20.0, minutes);
        assert_eq!(predictions(&runner(50.0, &[ride]))[1]["finish_s"], without, "20 km in {minutes} min");
    }
}

fn ten_k(training: impl Fn(&str) -> Activity, more: Activity) -> f64 {
    let home = Home::at(TODAY);
    home.import(&(2..60).map(|back| training(&day(TODAY, -back))).chain([more]).collect::<Vec<_>>());
    predictions(&home)[1]["finish_s"].as_f64().unwrap() / 60.0
}

#[test]
fn slow_training_does_not_hide_a_real_race() {
    let race = Activity::new("2026-06-14", "running", 10.0, 43.0);
    assert!(
        ten_k(|date| Activity::new(date, "running", 10.0, 66.0).heart(135), race.clone().heart(175)) < 44.0
    );
    assert!(
        ten_k(|date| Activity::new(date, "running", 10.0, 66.0).heart(135), race.clone().heart(130)) > 60.0
    );
    assert!(ten_k(|date| Activity::new(date, "trail_running", 10.0, 85.0), race) < 44.0);
}

#[test]
fn with_few_heart_rates_only_one_above_the_others_vouches_for_a_very_fast_run() {
    let with_straps = |straps: i64, rate: u32| {
        let training = |date: &str| {
            let run = Activity::new(date, "running", 10.0, 66.0);
            if *date >= *day(TODAY, -1 - straps) { run.heart(140) } else { run }
        };
        ten_k(training, Activity::new("2026-06-14", "running", 10.0, 43.0).heart(rate))
    };
    assert!(with_straps(0, 175) > 60.0, "there is no usual rate to be above");
    assert!(with_straps(3, 146) > 60.0);
    assert!(with_straps(3, 147) < 44.0);
}

#[test]
fn one_jog_outdoors_does_not_hide_a_winter_on_the_treadmill() {
    let jog = Activity::new("2025-09-14", "running", 3.0, 24.0);
    assert!(ten_k(|date| Activity::new(date, "treadmill_running", 10.0, 53.0), jog) < 54.0);
}

#[test]
fn no_reader_projects_a_race_that_is_over() {
    let mut home = runner(50.0, &[half(20, 95.0)]);
    home.plan("2026-06-15,Half marathon\n");
    home.ok("plan goal 1:35:00");
    has(&home.call("race_outlook", json!({}))["goal"], json!({ "standing": "in range" }));
    says(&home.ok("brief"), &["is today", "Projected about 1:3"]);
    // First from the stale rows, and then from new ones.
    for command in ["history", "judge"] {
        home.now("2026-06-16").ok(command);
        has(
            &home.call("race_outlook", json!({}))["goal"],
            json!({ "standing": null, "prediction": null, "goal_text": "1:35:00" }),
        );
        has(
            &home.progress(),
            json!({ "days_to_race": -1, "projected_finish_minutes": null, "projection": { "finish_text": null } }),
        );
        has(&home.json("brief --format json"), json!({ "projected_finish_minutes": null }));
        assert!(!(home.ok("brief") + &home.ok("plan show")).contains("rojected"));
    }
}

#[test]
fn a_marathon_from_two_kilometres_is_a_wide_guess() {
    let home = Home::at(TODAY);
    home.ok("log yesterday run --distance 2km --duration 9m");
    let marathon = &predictions(&home)[3];
    assert!(
        marathon["confidence"] == "low"
            && marathon["high_s"].as_f64().unwrap() / marathon["low_s"].as_f64().unwrap() > 1.25
    );
}

#[test]
fn the_marathon_is_slower_on_less_training() {
    let [low, high] = [48.3, 112.7]
        .map(|weekly| predictions(&runner(weekly, &[half(20, 90.0)]))[3]["finish_s"].as_f64().unwrap());
    assert!(low > high + 600.0 && high > 2.0 * 5400.0, "{low} against {high}");
}

#[test]
fn every_reader_follows_a_change_of_goal_race_at_once() {
    let home = runner(50.0, &[half(20, 95.0)]);
    home.plan("2026-06-16,Easy 8 km\n2026-06-28,10K race\n");
    home.ok("plan goal 1:20:00");
    near(&home.progress()["projected_finish_minutes"], 42.9, 0.3);
    home.ok("plan set 2026-06-28 'Half marathon'");
    has(
        &home.progress(),
        json!({ "projected_finish_minutes": 95, "projection": { "model": "performance" } }),
    );
    has(
        &home.call("race_outlook", json!({})),
        json!({
            "goal": { "distance_m": 21_097.5, "standing": "ambitious" }, "race_day_form": { "date": "2026-06-27", "tsb_zone": "fresh" },
        }),
    );
    says(&home.ok("brief"), &["Half marathon in 13 days", "about 1:35 "]);
}

#[test]
fn the_backtest_predicts_each_race_from_what_came_before_it() {
    let shown = runner(50.0, &[half(30, 100.0), half(5, 95.0)]).ok("backtest");
    let last = shown.lines().find(|line| line.starts_with("2026-06-10")).unwrap();
    says(last, &["1:35:00  1:40:00", "+5.3%"]);
    says(&shown, &["2 races"]);
    let summary = regex::Regex::new("median error (.*)%, mean (.*?)%").unwrap().captures(&shown).unwrap();
    assert_eq!(summary[1], summary[2], "the median of two is their mean");
}
