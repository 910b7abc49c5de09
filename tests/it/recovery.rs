//! Baselines and readiness.

use serde_json::{Value, json};

use crate::support::{Activity, Home, StandIn, day, has, says};

const TODAY: &str = "2026-06-15";

/// Ten weeks of ordinary days and nights, uploaded to 09:00 today.
fn ordinary() -> (Home, StandIn) {
    let (home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded(&day(TODAY, -69), "2026-06-15 09:00");
    garmin.account().nights(TODAY, 70);
    (home, garmin)
}

fn readiness(home: &Home) -> Value {
    home.ok("sync");
    home.call("daily_snapshot", json!({}))["readiness"].take()
}

#[test]
fn a_glitch_stays_out_of_the_baseline() {
    let (home, garmin) = ordinary();
    garmin.account().night("2026-06-10", 7.5, 255.0);
    garmin.account().night(TODAY, 7.5, 43.0);
    assert_eq!(readiness(&home)["label"], "go");
    assert_eq!(home.row("baseline", "2026-06-10", "hrv")["label"], "sensor glitch");
    has(&home.row("baseline", TODAY, "hrv"), json!({ "label": "normal", "n": 59 }));
    has(&home.call("find_anomalies", json!({ "metric": "hrv" })), json!({ "anomalies": [] }));
}

#[test]
fn a_baseline_needs_fourteen_readings() {
    let (home, _garmin) = ordinary();
    home.ok("sync");
    has(
        &home.row("baseline", &day(TODAY, -56), "hrv"),
        json!({ "label": "too few readings", "n": 13, "mean": null }),
    );
    let placed = home.row("baseline", &day(TODAY, -55), "hrv");
    assert!(placed["n"] == 14 && placed["sd"].is_number());
}

#[test]
fn before_the_night_is_uploaded_nothing_of_today_is_judged() {
    let (mut home, garmin) = ordinary();
    garmin.account().uploaded(&day(TODAY, -69), "2026-06-15 02:30");
    garmin.account().sleep.remove(0);
    garmin.account().hrv.remove(0);
    assert_eq!(readiness(home.now("2026-06-15T06:30:00Z"))["label"], "unknown");
    says(&home.ok("brief"), &["unknown", "Waiting for last night"]);
    for metric in ["stress", "resting_hr"] {
        has(&home.row("baseline", TODAY, metric), json!({ "label": "unfinished", "sd_distance": null }));
    }
}

#[test]
fn a_night_that_ends_after_now_is_not_known_yet() {
    let (mut home, _garmin) = ordinary();
    assert_eq!(readiness(&home)["label"], "go");
    assert_eq!(readiness(home.now("2026-06-15T05:00:00Z"))["label"], "unknown");
}

#[test]
fn three_bad_signals_call_for_rest_and_are_named() {
    let (home, garmin) = ordinary();
    (1..4).for_each(|back| garmin.account().night(&day(TODAY, -back), 7.0, 32.0));
    garmin.account().night(TODAY, 5.0, 31.0);
    garmin.account().summaries[69]["heartRate"]["restingValue"] = 57.into();
    let readiness = readiness(&home);
    assert_eq!(readiness["label"], "rest");
    says(&readiness["reason"].to_string(), &["Sleep was 5 h", "HRV", "resting heart rate was 57"]);
}

#[test]
fn one_mildly_odd_signal_is_no_alarm_and_form_alone_never_gives_rest() {
    let (home, garmin) = ordinary();
    garmin.account().night(TODAY, 5.8, 45.0);
    assert_eq!(readiness(&home)["label"], "go");

    let (mut home, garmin) = ordinary();
    garmin.account().activities =
        (1..8).map(|back| Activity::run(&day(TODAY, -back), 30.0).load(400.0)).collect();
    let readiness = readiness(home.set("FORMD_LOAD__INITIAL", "50"));
    has(
        &readiness,
        json!({ "label": "easy", "signals": [{}, {}, {}, { "name": "form", "concern": "strong" }] }),
    );
}

#[test]
fn a_collapse_is_a_glitch_only_while_nothing_confirms_it() {
    for (nights, pulse, is_glitch) in [(1, 50, true), (2, 50, false), (1, 90, false)] {
        let (home, garmin) = ordinary();
        (0..nights).for_each(|back| garmin.account().night(&day(TODAY, -back), 7.5, 13.0));
        garmin.account().summaries[69]["heartRate"]["restingValue"] = pulse.into();
        assert_eq!(readiness(&home)["label"] == "go", is_glitch);
        assert_eq!(
            home.row("baseline", TODAY, "hrv")["label"],
            if is_glitch { "sensor glitch" } else { "suppressed" }
        );
    }
}

#[test]
fn a_week_of_low_hrv_counts_though_last_nights_is_missing() {
    let (home, garmin) = ordinary();
    (1..5).for_each(|back| garmin.account().night(&day(TODAY, -back), 7.5, 28.0));
    garmin.account().hrv.retain(|night| night["calendarDate"] != TODAY);
    has(
        &readiness(&home),
        json!({ "label": "easy", "signals": [{}, { "name": "hrv", "concern": "strong" }, {}] }),
    );
}

/// A history of ten nights, the last of which has these figures.
fn tenth_night(hrv: f64, pulse: u32) -> Value {
    let (home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded(&day(TODAY, -9), "2026-06-15 09:00");
    garmin.account().nights(TODAY, 10);
    garmin.account().night(TODAY, 7.5, hrv);
    garmin.account().summaries[9]["heartRate"]["restingValue"] = pulse.into();
    readiness(&home)
}

#[test]
fn a_few_nights_show_a_leap_and_say_what_they_cannot_show() {
    let bad = tenth_night(22.0, 66);
    assert_eq!(bad["label"], "rest");
    says(
        &bad["reason"].to_string(),
        &["HRV was 22 ms against 45 in the 9 nights before", "66 bpm against 50"],
    );
    let ordinary = tenth_night(41.0, 53);
    assert_eq!(ordinary["label"], "go");
    says(
        &ordinary["reason"].to_string(),
        &["too few nights yet for a usual range of HRV and resting heart rate"],
    );
}

#[test]
fn a_resting_rate_alone_is_said_to_be_little() {
    let (home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded(&day(TODAY, -69), "2026-06-15 09:00");
    home.ok("sync");
    let yesterday = home.row("readiness", &day(TODAY, -1), "");
    assert_eq!(yesterday["label"], "go");
    says(&yesterday["reason"].to_string(), &["little to go by"]);
}

#[test]
fn naps_count_once() {
    // The hours of the night before last, its day's naps, and today's.
    for (eve, naps_of_eve, naps, label) in
        [(7.5, 0.0, 0.0, "easy"), (7.5, 0.0, 1.5, "go"), (7.5, 1.5, 0.0, "go"), (4.5, 1.5, 0.0, "easy")]
    {
        let (home, garmin) = ordinary();
        for (date, hours, naps) in [(day(TODAY, -1), eve, naps_of_eve), (TODAY.to_owned(), 4.5, naps)] {
            garmin.account().night(&date, hours, 45.0);
            garmin.account().sleep.last_mut().unwrap()["napTimeSeconds"] = json!(naps * 3600.0);
        }
        assert_eq!(readiness(&home)["label"], label, "{eve} {naps_of_eve} {naps}");
        has(&home.row("baseline", TODAY, "sleep_hours"), json!({ "value": 4.5 }));
    }
}

#[test]
fn months_without_activities_are_no_overload_afterwards() {
    let (home, garmin) = ordinary();
    let trained = (1..=40).chain(180..400);
    garmin.account().activities =
        trained.map(|back| Activity::run(&day(TODAY, -back), 12.0).load(110.0)).collect();
    says(&readiness(&home)["signals"][3]["text"].to_string(), &["after a gap"]);
    let mornings = home.rows("readiness");
    assert!(mornings.iter().rev().take(40).all(|morning| morning["label"] == "go"));
}
