//! Garmin's errors that last. 2026-06-15 is a Monday.

use serde_json::json;

use crate::support::server::Answer;
use crate::support::{Activity, Daemon, Home, StandIn, day, eventually, has, items, says};

const MONDAY: &str = "2026-06-15";
const OPTIONAL: [(&str, &str); 5] = [
    ("maxmet", "VO2max"),
    ("heartRateZones", "heart-rate zones"),
    ("hrv-service", "HRV"),
    ("weight-service", "weight"),
    ("sleep-service", "sleep"),
];

fn with_a_year() -> (Home, StandIn) {
    let (mut home, garmin) = Home::connected(MONDAY);
    home.set("FORMD_SYNC__FILES_PER_PASS", "0");
    garmin.fill_a_year(MONDAY);
    (home, garmin)
}

fn with_a_week() -> (Home, StandIn) {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.account().activities = vec![Activity::run("2026-06-14", 8.0).load(80.0)];
    garmin.account().uploaded("2026-06-08", "2026-06-15 09:00");
    garmin.account().nights(MONDAY, 7);
    (home, garmin)
}

fn readings(home: &Home, metric: &str) -> usize {
    home.rows("baseline").iter().filter(|row| row["subject"] == metric).count()
}

fn warnings(home: &Home) -> Vec<String> {
    let status = home.json("status --json");
    items(&status["warnings"]).iter().map(|warning| warning.as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_endpoint_that_never_worked_is_a_warning() {
    for ((part, name), status) in OPTIONAL.into_iter().zip([400, 403, 406, 500, 500]) {
        let (mut home, garmin) = with_a_week();
        garmin.account().fail(part, usize::MAX, Answer::text(status, "{}"));
        says(&home.ok("sync"), &["warning", name]);
        garmin.account().uploaded("2026-06-08", "2026-07-06 09:00");
        home.now("2026-07-06").ok("sync");
        has(
            &home.json("status --json"),
            json!({ "stale": false, "failures": 0, "closed_through": "2026-07-05" }),
        );
        says(&home.ok("status"), &[&format!("{name}: Garmin answered {status}")]);

        garmin.account().faults.clear();
        home.ok("sync");
        assert!(!home.ok("status").contains("Garmin answered"));
    }
}

#[test]
fn an_endpoint_that_used_to_work_fails_the_command_and_leaves_the_answers_fresh() {
    for (part, name) in OPTIONAL {
        let (mut home, garmin) = with_a_week();
        home.ok("sync");
        garmin.account().fail(part, usize::MAX, Answer::text(500, ""));
        garmin.account().uploaded("2026-06-08", "2026-06-16 09:00");
        for _ in 0..2 {
            says(&home.now("2026-06-16").fails("sync"), &[name, "500"]);
        }
        has(&home.json("status --json"), json!({ "stale": false, "failures": 0, "closed_through": MONDAY }));
    }
}

#[test]
fn polls_keep_their_pace_while_an_endpoint_fails() {
    let (mut home, garmin) = with_a_week();
    garmin.account().fail("hrv-service", usize::MAX, Answer::text(403, "{}"));
    home.set("FORMD_GARMIN__SCHEDULE", "* * * * * *").unset("FORMD_NOW");
    let daemon = Daemon::start(&home);
    let mut polls = 0;
    eventually("it has polled five times", || {
        polls += garmin.take_requests().iter().filter(|request| request.contains("?start=0&")).count();
        polls >= 5
    });
    says(&daemon.get("/metrics").body, &["formd_sync_failures 0"]);
    assert_eq!(daemon.log().matches("HRV: Garmin answered 403").count(), 1);
}

#[test]
fn one_broken_activity_leaves_a_named_gap_until_it_is_mended() {
    for (place, gap) in [(200, "between 2025-11-25 and 2025-11-27"), (0, "of 2026-06-14 or later")] {
        let (home, garmin) = with_a_year();
        let broken = garmin.account().activities[if place == 0 { 364 } else { place }].id();
        garmin.account().broken = vec![broken];
        for _ in 0..2 {
            home.ok("sync");
            assert_eq!(home.rows("activity").len(), 399);
            has(&home.json("status --json"), json!({ "stale": false, "closed_through": "2026-06-14" }));
            assert!(matches!(&warnings(&home)[..], [only] if only.contains(gap)), "{:?}", warnings(&home));
        }
        garmin.account().broken.clear();
        home.ok("sync --full");
        assert_eq!((home.rows("activity").len(), warnings(&home).len()), (400, 0));
    }
}

#[test]
fn a_list_that_fails_whole_is_no_gap() {
    for (failures, is_down) in [(6, false), (usize::MAX, true)] {
        let (home, garmin) = with_a_week();
        garmin.account().fail("activitylist", failures, Answer::text(500, ""));
        assert_eq!(home.run("sync").code, Some(is_down.into()));
        assert_eq!((home.rows("activity").len(), warnings(&home).len()), (usize::from(!is_down), 0));
    }
}

#[test]
#[ignore = "waits out a 30 s timeout"]
fn summaries_that_take_too_long_come_a_month_at_a_time_newest_first() {
    let (home, garmin) = with_a_year();
    garmin.account().summaries_in_time = Some(40);
    home.ok("sync");
    let first =
        garmin.take_requests().into_iter().find(|request| request.contains("dailysummaries")).unwrap();
    says(&first, &["startDate=2026-05-16&endDate=2026-06-15"]);
    assert_eq!(readings(&home, "steps"), 365);
}

#[test]
fn a_block_with_no_end_is_not_asked_after_again() {
    let (mut home, garmin) = with_a_week();
    garmin.account().fail("/token", usize::MAX, Answer::text(429, json!({ "retryInSeconds": -1 })));
    says(&home.fails("sync"), &["429", "60 min"]);
    assert_eq!(garmin.take_requests().len(), 1);

    home.set("FORMD_GARMIN__SCHEDULE", "* * * * * *").unset("FORMD_NOW");
    let daemon = Daemon::start(&home);
    eventually("two passes have failed", || daemon.log().matches("sync failed").count() >= 2);
    assert_eq!(garmin.take_requests().len(), 1);
}

#[test]
fn only_a_refused_key_is_to_be_replaced() {
    let page =
        Answer::Headed(403, ("cf-mitigated", "challenge"), b"<!DOCTYPE html>Just a moment...".to_vec());
    let cases = [
        ("/token", page.clone(), "firewall"),
        ("activitylist", page, "firewall"),
        ("/token", Answer::text(404, ""), "region"),
        ("activitylist", Answer::text(401, ""), "401"),
    ];
    for (part, answer, cause) in cases {
        let (home, garmin) = with_a_week();
        garmin.account().fail(part, usize::MAX, answer);
        for said in [home.fails("sync"), home.fails("status")] {
            assert!(said.contains(cause) && !said.contains("new key"), "{said}");
        }
    }
}

#[test]
fn the_other_region_is_a_setting() {
    let (mut home, garmin) = with_a_week();
    home.set("GARMIN_PERSONAL_API_BASE_URL", "http://127.0.0.1:1").fails("sync");
    home.set("FORMD_GARMIN__URL", &garmin.url()).ok("sync");
}

#[test]
fn a_path_that_was_not_served_at_first_brings_its_whole_history_later() {
    for body in [json!({ "error": "NOT_FOUND" }).to_string(), String::new()] {
        let (mut home, garmin) = with_a_year();
        for part in ["hrv-service", "maxmet", "weight-service"] {
            garmin.account().fail(part, usize::MAX, Answer::text(404, &body));
        }
        home.ok("sync");
        garmin.take_requests();
        home.ok("sync");
        assert_eq!((garmin.take_requests().len(), readings(&home, "hrv")), (3, 0));

        garmin.account().faults.clear();
        home.now("2026-06-22").ok("sync");
        assert_eq!(["hrv", "vo2max", "weight"].map(|metric| readings(&home, metric)), [365, 1, 1]);
    }
}

#[test]
fn a_cyclist_with_no_watch_may_rest_and_keeps_a_vo2max() {
    let (mut home, garmin) = Home::connected(MONDAY);
    let cycling = |date: &str, value: f64| json!({ "generic": null, "cycling": { "calendarDate": date, "vo2MaxValue": value } });
    garmin.account().activities = ["2026-06-07", "2026-06-10"]
        .map(|date| Activity::new(date, "cycling", 60.0, 120.0).load(110.0))
        .to_vec();
    garmin.account().vo2max = vec![cycling("2026-06-10", 56.0)];
    garmin.account().uploaded("2026-06-01", "2026-06-10 10:00");
    garmin.account().summaries.iter_mut().for_each(|summary| summary["includesWellnessData"] = false.into());
    home.plan("2026-06-10,Ride 60 km\n2026-06-13,Ride 40 km\n");
    home.ok("sync");
    for said in [home.ok("status"), home.ok("brief"), home.ok("plan show"), home.load().to_string()] {
        assert!(!said.to_lowercase().contains("watch") && !said.contains("is stale"), "{said}");
    }
    has(&home.row("baseline", "2026-06-10", "vo2max"), json!({ "value": 56 }));

    home.now("2026-06-17").ok("judge");
    home.ok("status");
    home.now("2026-06-18").ok("judge");
    says(&home.fails("status"), &["The last sync with Garmin was on 2026-06-15"]);

    garmin.account().vo2max.push(json!({ "generic": { "calendarDate": "2026-06-16", "vo2MaxValue": 48.0 } }));
    home.ok("sync");
    assert_eq!(readings(&home, "vo2max"), 1, "a runner's figure and a cyclist's are not one series");
}

#[test]
fn another_accounts_key_is_refused_and_nothing_of_it_is_stored() {
    let (home, garmin) = with_a_week();
    home.ok("sync");
    let before = home.rows("activity");
    garmin.account().owner = 2;
    garmin.account().activities = vec![Activity::run("2026-06-13", 30.0)];
    for command in ["sync", "sync --full", "status"] {
        says(&home.fails(command), &["another account"]);
    }
    assert_eq!(home.rows("activity"), before);
    assert!(!home.stores("guid-"));
    garmin.account().owner = 0;
    home.ok("sync");
}

#[test]
fn old_edits_are_found_by_reading_history_again_a_few_pages_a_day() {
    let (mut home, garmin) = with_a_year();
    home.ok("sync");
    garmin.account().activities[350].0["distance"] = 30_000.into();
    garmin.account().activities.remove(120);
    let total = |home: &Home| {
        let longest = home.rows("activity").iter().filter(|row| row["distance_m"] == 30_000.0).count();
        (home.rows("activity").len(), longest)
    };
    let mut found = Vec::new();
    for later in 1..=2 {
        garmin.take_requests();
        home.now(&day(MONDAY, later)).ok("sync");
        home.ok("sync");
        let by_date = garmin.take_requests().iter().filter(|request| request.contains("1970-01-01")).count();
        assert!(by_date <= 5, "{by_date} pages");
        found.push(total(&home));
    }
    assert_eq!(found, [(399, 0), (399, 1)]);
}
