//! What is particular to the sync with Garmin. 2026-06-15 is a Monday.

use serde_json::json;

use crate::support::garmin::{KEY, SIGNATURE, triathlon};
use crate::support::server::Answer;
use crate::support::{Activity, Home, Kind, has, items, says};
use crate::time_and_sync::since_friday;

const MONDAY: &str = "2026-06-15";
const AWAITED: &str = "pending awaiting_sync";

#[test]
fn a_second_device_says_nothing_of_the_watch() {
    let (home, garmin) = since_friday(Kind::Garmin, MONDAY);
    garmin.account().activities.extend([
        Activity::new("2026-06-14", "cycling", 40.0, 90.0),
        Activity::new("2026-06-14 18:00", "yoga", 0.0, 30.0),
    ]);
    home.ok("sync");
    assert_eq!(home.verdicts()[1..], [AWAITED; 3]);
}

#[test]
fn a_year_takes_few_requests_and_an_idle_poll_two() {
    let (mut home, garmin) = Home::connected(MONDAY);
    garmin.fill_a_year(MONDAY);
    home.set("FORMD_SYNC__FILES_PER_PASS", "0").ok("sync");
    let first = garmin.take_requests();
    println!("the first sync took {} requests", first.len());
    assert!(first.len() <= 50, "{first:#?}");
    assert_eq!(home.count(), 400);
    let readings = home
        .select("SELECT subject || ' ' || count(*) FROM judgments WHERE kind = 'baseline' GROUP BY subject");
    assert_eq!(
        readings,
        [
            "hrv 365",
            "resting_hr 365",
            "sleep_hours 365",
            "sleep_score 365",
            "steps 365",
            "stress 365",
            "vo2max 1",
            "weight 1"
        ]
    );
    home.ok("sync");
    let idle = garmin.take_requests();
    assert!(idle.len() == 3 && idle[0].ends_with("/token"), "{idle:#?}");
    for private in [KEY, SIGNATURE, "Test Athlete", "12.345678"] {
        assert!(!home.stores(private), "{private} is stored");
    }
}

#[test]
fn a_429_is_waited_out_and_nothing_is_lost_or_repeated() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.fill_a_year(MONDAY);
    garmin.account().fail(
        "start=100&",
        1,
        Answer::text(429, json!({ "count": 101, "limit": 100, "retryInSeconds": 1 })),
    );
    says(&home.ok("sync"), &["waiting 2 s"]);
    let requests = garmin.take_requests();
    let pages: Vec<&str> =
        requests.iter().filter_map(|request| request.split_once("?start=")?.1.split('&').next()).collect();
    assert_eq!(pages, ["0", "50", "100", "100", "150", "200", "250", "300", "350", "400", "0"]);
    assert_eq!(home.count(), 400);
}

#[test]
fn an_interrupted_backfill_goes_on_where_it_stopped() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.fill_a_year(MONDAY);
    garmin.account().fail("start=300&", 1, Answer::text(503, ""));
    home.fails("sync");
    has(&home.json("status --json"), json!({ "stale": true, "closed_through": null }));
    garmin.take_requests();
    home.ok("sync");
    assert!(garmin.take_requests().iter().filter(|request| request.contains("activitylist")).count() <= 6);
    assert_eq!(home.count(), 400);
}

#[test]
fn what_an_empty_reply_left_out_comes_in_later() {
    let (mut home, garmin) = Home::connected(MONDAY);
    garmin.fill_a_year(MONDAY);
    garmin.account().fail("start=100&", 2, Answer::text(200, "[]"));
    garmin.account().fail("sleep-service", 1, Answer::text(200, "[]"));
    home.ok("sync");
    home.now("2026-06-16").ok("sync");
    assert_eq!(home.count(), 400);
    assert!(!home.row("baseline", "2026-06-01", "sleep_hours").is_null());
}

#[test]
fn a_night_that_appears_just_after_its_upload_is_fetched_at_the_next_poll() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.account().nights("2026-06-14", 5);
    for until in ["2026-06-15 02:00", "2026-06-15 06:59"] {
        garmin.account().uploaded("2026-06-01", until);
        home.ok("sync");
    }
    garmin.account().night(MONDAY, 8.0, 50.0);
    home.ok("sync");
    assert_eq!(home.row("readiness", MONDAY, "")["label"], "go");
}

#[test]
fn pages_and_ranges_shrink_until_garmin_takes_them() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.fill_a_year(MONDAY);
    garmin.account().largest_page = Some(20);
    garmin.account().longest_summary_range = Some(31);
    home.ok("sync");
    assert_eq!(
        (home.count(), home.rows("baseline").iter().filter(|row| row["subject"] == "steps").count()),
        (400, 365)
    );
}

#[test]
fn a_full_sync_finds_an_edit_that_polls_do_not_reach() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.fill_a_year(MONDAY);
    home.ok("sync");
    garmin.account().activities.remove(300);
    says(&home.ok("sync"), &["0 deleted"]);
    says(&home.ok("sync --full"), &["0 activities new or changed, 1 deleted"]);
}

#[test]
fn a_refused_token_is_renewed_once() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.account().fail("dailysummaries", 1, Answer::text(401, ""));
    home.ok("sync");
    assert_eq!(garmin.take_requests().iter().filter(|request| request.ends_with("/token")).count(), 2);
}

#[test]
fn one_odd_activity_does_not_stop_the_others() {
    let (home, garmin) = Home::connected(MONDAY);
    let odd =
        Activity::run("2026-06-11", 5.0).with("startTimeLocal", json!(null)).with("startTimeGMT", "soon");
    garmin.account().activities = vec![
        Activity::run("2026-06-10", 5.0),
        odd.clone(),
        Activity::run("2026-06-12", 5.0).with("distance", "far"),
    ];
    says(&home.ok("sync"), &[&odd.id(), "no readable start time"]);
    assert_eq!(home.count(), 2);
}

#[test]
fn multisport_legs_come_from_the_list_or_from_the_detail() {
    for legs_only_in_detail in [false, true] {
        let (home, garmin) = Home::connected(MONDAY);
        garmin.account().activities = triathlon("2026-06-07");
        garmin.account().legs_only_in_detail = legs_only_in_detail;
        home.ok("sync");
        has(
            &home.all_activities(),
            json!({ "totals": { "count": 5, "load": 300 }, "by_sport": { "run": { "distance_m": 10_000 } } }),
        );
        garmin.take_requests();
        home.ok("sync");
        assert_eq!(garmin.take_requests().len(), 3);
    }
}

#[test]
fn status_warns_of_a_key_about_to_end() {
    let (mut home, _garmin) = Home::connected(MONDAY);
    home.set("FORMD_GARMIN__KEY_EXPIRES", "2026-06-30").ok("sync");
    assert_eq!(items(&home.json("status --json")["warnings"]).len(), 0);
    home.set("FORMD_GARMIN__KEY_EXPIRES", "2026-06-29").ok("judge");
    says(&home.ok("status"), &["expires on 2026-06-29"]);
    says(&home.ok("brief"), &["expires on 2026-06-29"]);
}

#[test]
fn init_checks_the_key_before_it_writes_anything() {
    let (mut home, _garmin) = Home::connected(MONDAY);
    home.unset("GARMIN_PERSONAL_API_KEY");
    let config = home.path("new/config.toml");
    home.set("FORMD_CONFIG", &config);
    let init = |key: &str| home.typing("init", key);
    says(&init("GCDC_wrong\n").failed(), &["refused the key"]);
    assert!(!std::path::Path::new(&config).exists());
    let printed = init(&format!("{KEY}\n")).ok();
    assert!(
        printed.contains(" mcp")
            && !printed.contains(KEY)
            && !std::fs::read_to_string(&config).unwrap().contains(KEY)
    );
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(home.path("new/garmin-key")).unwrap())
            & 0o777,
        0o600
    );
    home.ok("sync");
}
