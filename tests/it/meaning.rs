//! What a record means: which clock, whose word, how much of it is training, and on which days.

use serde_json::{Value, json};

use crate::grading::week;
use crate::support::{Activity, Home, Kind, Track, day, has, near, says, zipped};

const TODAY: &str = "2026-06-20";
const CSV_HEADER: &str = "Activity Type,Date,Title,Distance,Time,Training Stress Score®\n";

/// Runs 10 km in 50:00, and trains at 6:00/km.
fn runner() -> Home {
    let home = Home::at(TODAY);
    home.import(
        &(1..=6)
            .map(|week| Activity::new(&day("2026-06-08", -3 * week), "running", 8.0, 48.0))
            .collect::<Vec<_>>(),
    );
    home.ok("log 2026-06-07 run --distance 10km --duration 50m --race");
    home
}

fn ten_k(home: &Home) -> Value {
    home.call("race_outlook", json!({}))["predictions"][1].take()
}

#[test]
fn paused_downhill_and_doubtful_runs_promise_no_faster_race() {
    let home = runner();
    home.record(&[
        Track::run("2026-06-10").times(12, |track, _| track.at(400.0, 245.0).pause(90)),
        Track::run("2026-06-11").gradient(-0.06).at(8000.0, 260.0),
        Track::run("2026-06-12").at(3000.0, 330.0).at(1500.0, 10.0).at(3000.0, 330.0),
    ]);
    let summaries = [
        Activity::new("2026-06-13", "running", 4.8, 19.6)
            .with("elapsedDuration", 2200)
            .with("fastestSplit_1609", 390),
        Activity::new("2026-06-14", "running", 10.0, 44.0)
            .with("elevationLoss", 600)
            .with("elevationGain", 20),
    ];
    let (mut home, garmin) = (home, crate::support::StandIn::start(Kind::Garmin));
    garmin.account().activities = summaries.to_vec();
    home.connect(&garmin);
    home.ok("sync");
    has(&ten_k(&home), json!({ "finish_text": "50:00" }));
}

#[test]
fn a_best_effort_inside_a_run_is_evidence() {
    let home = runner();
    home.record(&[Track::run("2026-06-13").at(3000.0, 380.0).at(5000.0, 264.0).at(3000.0, 390.0)]);
    // 22:00 for 5 km is a VDOT of 44.5.
    near(&ten_k(&home)["finish_s"], 2737.0, 10.0);
    says(&ten_k(&home)["basis"].to_string(), &["5.0 km in 22:00, within a longer run"]);
}

#[test]
fn a_slow_pace_on_a_climb_is_not_too_easy() {
    let (home, garmin) = Home::connected(TODAY);
    home.plan(
        &(1..=4)
            .map(|week| format!("{},Easy 12 km at 6:00/km\n", day("2026-05-10", 7 * week)))
            .collect::<String>(),
    );
    home.record(&[Track::run("2026-05-17").gradient(0.043).at(12_000.0, 450.0)]);
    let slow = |date| Activity::new(date, "running", 12.0, 90.0);
    garmin.account().activities = vec![
        slow("2026-05-24").with("avgGradeAdjustedSpeed", 1000.0 / 360.0),
        slow("2026-05-31").with("elevationGain", 600),
        slow("2026-06-07").with("elevationGain", 40),
    ];
    home.ok("sync");
    let intensities = ["as_prescribed", "as_prescribed", "unverified", "too_easy"];
    assert_eq!(home.verdicts(), intensities.map(|intensity| format!("done on_target {intensity}")));
    says(&home.rows("plan_day")[1]["reason"].to_string(), &["6:00/km graded for the hills"]);
}

#[test]
fn a_correction_outranks_an_older_record_by_every_route() {
    let recorded = Track::run("2026-06-10").at(7800.0, 400.0);
    let corrected = format!(
        "{CSV_HEADER}Treadmill Running,2026-06-10 08:00:00,Run,10.00,00:52:00,0\nRunning,2026-06-15 08:00:00,Run,5.00,00:30:00,0\n"
    );
    let as_exported =
        |km| crate::support::garmin::export(&[Activity::new("2026-06-10", "running", km, 52.0)]).into_bytes();
    for (first, second) in [
        (("a.fit", recorded.fit()), ("b.csv", corrected.clone().into_bytes())),
        (("a_summarizedActivities.json", as_exported(7.8)), ("b.csv", corrected.into_bytes())),
        (("a.tcx", recorded.tcx().into_bytes()), ("b_summarizedActivities.json", as_exported(10.0))),
    ] {
        for files in [[&first, &second], [&second, &first]] {
            let home = Home::at(TODAY);
            for (name, bytes) in files {
                home.write(name, bytes);
                home.ok(&format!("import {name} --unit km"));
            }
            has(
                &home.activity_on("2026-06-10"),
                json!({ "distance_m": 10_000, "splits": null, "bests": null }),
            );
        }
    }
}

#[test]
fn rounding_is_no_correction_and_a_trim_leaves_the_samples_unused() {
    let home = Home::at(TODAY);
    home.record(&[Track::run("2026-06-10").at(7803.0, 400.0)]);
    home.write("a.csv", format!("{CSV_HEADER}Running,2026-06-10 08:00:00,Run,7.80,00:52:01,0\n"));
    home.ok("import a.csv --unit km");
    has(&home.activity_on("2026-06-10"), json!({ "distance_m": 7803 }));

    let (home, garmin) = Home::connected(TODAY);
    let trimmed = Activity::new("2026-06-10", "running", 8.0, 44.0);
    let with_the_drive_home = Track::run("2026-06-10").at(8000.0, 330.0).at(9000.0, 100.0);
    garmin.account().files.insert(trimmed.id(), zipped(&[("1.fit", &with_the_drive_home.fit())]));
    garmin.account().activities = vec![trimmed];
    home.ok("sync");
    has(&home.activity_on("2026-06-10"), json!({ "distance_m": 8000, "bests": null }));
    says(
        &home.activity_on("2026-06-10")["doubts"].to_string(),
        &["samples last 59:00 and the activity 44:00"],
    );
}

#[test]
fn nobody_does_two_things_at_once() {
    let ride = |at: &str, minutes: f64| {
        Activity::new(&format!("2026-06-10 {at}"), "cycling", minutes / 2.0, minutes).heart(130)
    };
    let in_wrong_mode = |at: &str| Activity::new(&format!("2026-06-10 {at}"), "other", 15.0, 30.0).heart(120);
    for (activities, count, minutes) in [
        (vec![ride("07:00", 180.0), ride("07:15", 165.0)], 1, 180),
        (vec![ride("07:00", 180.0), ride("08:30", 30.0)], 1, 180),
        (vec![ride("07:00", 90.0), ride("07:30", 150.0)], 1, 180),
        (vec![ride("07:00", 180.0), in_wrong_mode("08:00")], 1, 180),
        (vec![ride("07:00", 180.0).with("elapsedDuration", 4 * 3600), in_wrong_mode("08:00")], 2, 210),
        (vec![ride("07:00", 60.0), ride("08:00", 120.0)], 2, 180),
    ] {
        let (home, garmin) = Home::connected(TODAY);
        garmin.account().activities = activities;
        home.ok("sync");
        has(&home.all_activities()["totals"], json!({ "count": count, "duration_s": minutes * 60 }));
    }
}

#[test]
fn some_types_are_not_training_and_some_are_little() {
    let on = |day: u32, kind, minutes| Activity::new(&format!("2026-06-{day:02}"), kind, 0.0, minutes);
    let plan = [(1, "Rest"), (5, "Cross-training 20 min"), (9, "Rest"), (13, "Rest"), (17, "Rest")];
    let done = [
        on(1, "meditation", 20.0),
        on(5, "breathwork", 20.0),
        on(9, "golf", 255.0),
        on(13, "e_bike_fitness", 60.0),
        on(17, "yoga", 60.0),
    ];
    let home = week(&plan, &done);
    assert_eq!(home.verdicts(), ["rest", "missed", "rest", "rest trained_on_rest_day", "rest"]);
    has(&home.all_activities()["activities"], json!([{ "load": 15 }, { "load": 25 }, { "load": 34 }]));
    says(&home.all_activities()["set_aside"].to_string(), &["meditation is not training"]);
}

#[test]
fn a_sources_own_score_outranks_a_guess_from_the_duration() {
    let home = Home::at(TODAY);
    home.write("a.csv", format!("{CSV_HEADER}Cycling,2026-06-10 08:00:01,Ride,50.00,02:00:00,25.0\nCycling,2026-06-11 08:00:01,Ride,50.00,02:00:00,100.0\n"));
    home.ok("import a.csv --unit km");
    has(
        &home.all_activities()["activities"],
        json!([{ "load": 100, "load_source": "power" }, { "load": 25 }]),
    );
}

#[test]
fn a_heart_rate_that_is_the_cadence_gives_no_verdict_and_no_load() {
    let home = Home::at(TODAY);
    home.plan("2026-06-01,Easy 8 km\n2026-06-05,Easy 8 km (HR < 150)\n2026-06-09,Easy 8 km at 5:30/km\n2026-06-13,Easy 8 km\n2026-06-17,Easy 8 km\n");
    let run = |date, cadence| Track::run(date).heart(178).cadence(cadence).at(8000.0, 330.0);
    home.record(&[
        run("2026-06-01", 178),
        run("2026-06-05", 178),
        run("2026-06-09", 178),
        run("2026-06-17", 166),
    ]);
    home.import(&[Activity::run("2026-06-13", 8.0)
        .heart(178)
        .with("averageRunningCadenceInStepsPerMinute", 178)]);
    let intensities = ["unverified", "unverified", "as_prescribed", "unverified", "too_hard"];
    assert_eq!(home.verdicts(), intensities.map(|intensity| format!("done on_target {intensity}")));
    says(&home.rows("plan_day")[0]["reason"].to_string(), &["matched the cadence"]);
    has(&home.activity_on("2026-06-01"), json!({ "effort": "unknown", "load_source": "duration" }));
}

#[test]
fn a_fit_file_with_no_session_is_read_from_its_samples() {
    let home = Home::at(TODAY);
    home.record(&[
        Track::run("2026-06-10").without_summary().heart(140).at(2500.0, 330.0).pause(120).at(2500.0, 330.0),
        Track::ride("2026-06-11").without_summary().watts(30, 200),
    ]);
    has(
        &home.activity_on("2026-06-10"),
        json!({ "sport": "run", "distance_m": 5000, "duration_s": 1650, "mean_hr": 140 }),
    );
    has(&home.activity_on("2026-06-11"), json!({ "sport": "ride", "distance_m": 14_400 }));
}

#[test]
fn swims_and_weeks_follow_the_athletes_conventions() {
    let (mut home, garmin) = Home::connected(TODAY);
    garmin.account().profile = json!({ "timeZone": "UTC", "measurementSystem": "statute_us", "firstDayOfWeek": { "dayName": "sunday" } });
    garmin.account().activities = vec![
        Activity::new("2026-06-13", "lap_swimming", 1.8288, 45.0).with("movingDuration", 2000),
        Activity::new("2026-06-12", "indoor_rowing", 5.0, 20.0),
    ];
    home.plan("2026-06-13,Swim 2000 yd\n2026-06-14,Easy 5 mi\n");
    home.ok("sync");
    has(&home.activity_on("2026-06-13"), json!({ "distance_text": "2000 yd", "pace_text": "1:40/100 yd" }));
    has(&home.activity_on("2026-06-12"), json!({ "pace_text": "2:00/500 m" }));
    has(&home.progress()["weeks"], json!([{ "start": "2026-06-07" }, { "start": "2026-06-14" }]));

    home.set("FORMD_ATHLETE__POOL_UNITS", "m").set("FORMD_ATHLETE__WEEK_STARTS", "monday").ok("judge");
    has(&home.activity_on("2026-06-13"), json!({ "distance_text": "1829 m" }));
    has(&home.progress()["weeks"], json!([{ "start": "2026-06-08" }]));
    assert_eq!(home.rows("plan_day")[0]["reason"], "2000 of 2000 yd.", "the plan itself speaks of yards");
}

#[test]
fn a_long_activitys_load_is_spread_over_its_days() {
    let home = Home::at(TODAY);
    home.ok("log 2026-06-01 run --at 23:00 --distance 20km --duration 2h --load 150");
    home.ok("log 2026-06-10 run --at 20:00 --distance 300km --duration 75h --load 750");
    let load = |date| home.row("training_load", date, "")["load"].as_f64().unwrap();
    let days =
        ["2026-06-01", "2026-06-02", "2026-06-10", "2026-06-11", "2026-06-12", "2026-06-13", "2026-06-14"];
    assert_eq!(days.map(load), [150.0, 0.0, 40.0, 240.0, 240.0, 230.0, 0.0]);
}
