//! Syncing, and which days it closes. 2026-06-15 is a Monday.

use serde_json::json;

use crate::support::garmin::{KEY, SIGNATURE, triathlon};
use crate::support::server::Answer;
use crate::support::{Activity, Garmin, Home, day, has, items, near, says};

const MONDAY: &str = "2026-06-15";
const AWAITED: &str = "pending awaiting_sync";

/// Runs are planned from Thursday to Sunday. The watch last uploaded on Friday evening, after Thursday's.
fn since_friday(now: &str) -> (Home, Garmin) {
    let (home, garmin) = Home::connected(now);
    garmin.account().activities = vec![Activity::run("2026-06-11", 5.0).load(80.0)];
    garmin.account().uploaded("2026-06-01", "2026-06-12 18:00");
    home.plan("2026-06-11,Easy 5 km\n2026-06-12,Easy 8 km\n2026-06-13,Long 25 km\n2026-06-14,Easy 12 km\n");
    home.ok("sync");
    (home, garmin)
}

fn count(home: &Home) -> u64 {
    home.all_activities()["totals"]["count"].as_u64().unwrap()
}

#[test]
fn days_wait_for_the_upload_and_are_then_graded() {
    let (home, garmin) = since_friday(MONDAY);
    assert_eq!(home.verdicts(), ["done on_target", AWAITED, AWAITED, AWAITED]);
    has(
        &home.load(),
        json!({ "current": { "date": "2026-06-11" }, "freshness": { "closed_through": "2026-06-11", "stale": true } }),
    );
    says(&home.ok("brief"), &["Thursday's form"]);

    garmin.account().activities.push(Activity::run("2026-06-13", 25.0).load(200.0));
    garmin.account().uploaded("2026-06-01", "2026-06-15 11:00");
    home.ok("sync");
    assert_eq!(home.verdicts(), ["done on_target", "missed", "done on_target", "missed"]);
    let changes = home.call("what_changed", json!({}));
    let saturday = items(&changes["changes"])
        .iter()
        .find(|change| change["kind"] == "plan_day" && change["date"] == "2026-06-13")
        .unwrap();
    has(saturday, json!({ "old_label": "pending", "new_label": "done", "cause": "a run uploaded late" }));
    home.ok("status");
}

#[test]
fn after_seven_days_a_good_sync_closes_a_day_by_itself() {
    let (mut home, _garmin) = since_friday(MONDAY);
    home.now("2026-06-18").ok("sync");
    assert_eq!(home.verdicts()[1], AWAITED);
    home.now("2026-06-19").ok("sync");
    assert_eq!(home.verdicts()[1..], ["missed", AWAITED, AWAITED]);
}

#[test]
fn with_an_expired_key_days_wait_however_long() {
    let (mut home, garmin) = since_friday("2026-06-12T19:00:00Z");
    garmin.account().key_expired = true;
    says(&home.now("2026-07-30").fails("sync"), &["make a new key"]);
    assert_eq!(home.verdicts()[1..], [AWAITED; 3]);
    for answer in [home.progress(), home.load()] {
        assert_eq!(answer["freshness"]["stale"], true);
        says(&answer["freshness"]["note"].to_string(), &["make a new key"]);
    }
    has(&home.json("status --json"), json!({ "stale": true, "needs_person": true }));
    assert_eq!(home.run("status").code, Some(1));
}

#[test]
fn a_sync_that_cannot_list_activities_closes_nothing() {
    let (home, garmin) = since_friday(MONDAY);
    garmin.account().uploaded("2026-06-01", "2026-06-15 11:00");
    garmin.account().fail("activitylist", usize::MAX, Answer::text(503, ""));
    says(&home.fails("sync"), &["activities", "503"]);
    assert_eq!(home.verdicts()[1..], [AWAITED; 3]);
}

#[test]
fn a_second_device_says_nothing_of_the_watch() {
    let (home, garmin) = since_friday(MONDAY);
    garmin.account().activities.extend([
        Activity::new("2026-06-14", "cycling", 40.0, 90.0),
        Activity::new("2026-06-14 18:00", "yoga", 0.0, 30.0),
    ]);
    home.ok("sync");
    assert_eq!(home.verdicts()[1..], [AWAITED; 3]);
}

#[test]
fn a_watch_worn_only_to_train_closes_the_days_before_its_last_run() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.account().activities = vec![Activity::run("2026-06-14", 12.0)];
    home.plan("2026-06-12,Easy 5 km\n2026-06-13,Long 25 km\n2026-06-14,Easy 12 km\n2026-06-14,Strength\n");
    assert_eq!(home.verdicts(), [AWAITED; 4], "a key is set, and nothing is synced");
    home.ok("sync");
    assert_eq!(home.verdicts(), ["missed", "missed", "done on_target", AWAITED]);
}

#[test]
fn an_activity_belongs_to_the_day_on_its_own_clock() {
    let (mut home, garmin) = Home::connected("2026-06-08");
    garmin.account().profile = json!({ "timeZone": "Europe/Berlin", "measurementSystem": "statute_us" });
    garmin.account().activities =
        vec![Activity::run("2026-06-06 01:30", 8.0).with("startTimeGMT", "2026-06-05 23:30:00")];
    home.set("TZ", "America/Los_Angeles").ok("sync");
    has(&home.all_activities()["activities"], json!([{ "date": "2026-06-06", "distance_text": "5.0 mi" }]));
    assert_eq!(home.json("status --json")["timezone"], "Europe/Berlin");
}

#[test]
fn yesterday_is_fetched_again_and_completed() {
    let (mut home, garmin) = Home::connected("2026-06-14T21:00:00Z");
    garmin.account().uploaded("2026-05-01", "2026-06-14 20:50");
    home.ok("sync");
    assert_eq!(home.row("baseline", "2026-06-14", "steps")["label"], "unfinished");
    garmin.account().uploaded("2026-05-01", "2026-06-15 06:50");
    garmin.account().summaries[44]["movement"]["steps"]["value"] = 20_000.into();
    home.now("2026-06-15T07:00:00Z").ok("sync");
    has(&home.row("baseline", "2026-06-14", "steps"), json!({ "label": "elevated", "value": 20_000 }));
}

#[test]
fn a_trim_or_a_deletion_at_garmin_is_followed() {
    let (home, garmin) = Home::connected(MONDAY);
    let (other, whole) = (Activity::run("2026-06-01", 5.0), Activity::run("2026-06-10", 15.0).load(150.0));
    garmin.account().activities = vec![other.clone(), whole.clone()];
    garmin.account().uploaded("2026-06-01", "2026-06-15 11:00");
    home.plan("2026-06-10,Long 15 km\n");
    home.import(std::slice::from_ref(&whole));
    home.ok("sync");

    garmin.account().activities = vec![other.clone(), Activity::run("2026-06-10", 10.0).load(100.0)];
    home.ok("sync");
    has(&home.rows("plan_day")[0], json!({ "execution": "short", "actual_m": 10_000 }));
    near(&home.row("training_load", "2026-06-10", "")["load"], 100.0, 0.0);

    garmin.account().activities = vec![other];
    says(&home.ok("sync"), &["1 deleted"]);
    assert_eq!((home.verdicts(), count(&home)), (vec!["missed".to_owned()], 1));
    assert_eq!(
        home.select("SELECT id FROM deletions JOIN recordings USING (source, id)"),
        [whole.id()],
        "marked, not dropped"
    );
}

#[test]
fn a_failing_family_loses_nothing_and_is_fetched_later() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.account().uploaded("2026-06-01", "2026-06-14 12:00");
    garmin.account().nights("2026-06-14", 5);
    home.ok("sync");
    garmin.account().uploaded("2026-06-01", "2026-06-15 11:00");
    garmin.account().night(MONDAY, 8.0, 50.0);
    garmin.account().fail("sleep-service", 1, Answer::text(500, ""));
    let failed = home.run("sync");
    assert!(failed.code == Some(1) && failed.err.contains("sleep"), "{}", failed.err);
    near(&home.row("baseline", MONDAY, "hrv")["value"], 50.0, 0.0);
    near(&home.row("baseline", "2026-06-14", "sleep_hours")["value"], 7.2, 0.001);
    home.ok("sync");
    near(&home.row("baseline", MONDAY, "sleep_hours")["value"], 8.0, 0.0);
}

#[test]
fn an_empty_list_deletes_nothing_until_garmin_confirms_it() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.account().activities = (1..=40).map(|back| Activity::run(&day(MONDAY, -back), 8.0)).collect();
    home.ok("sync");
    garmin.account().fail("activitylist", usize::MAX, Answer::text(200, "[]"));
    says(&home.fails("sync"), &["the list is empty"]);
    garmin.account().fail("/activity-service/", 40, Answer::text(404, json!({ "error": "NOT_FOUND" })));
    home.fails("sync");
    assert_eq!(count(&home), 40);
    garmin.account().activities.clear();
    home.ok("sync");
    assert_eq!(count(&home), 0);
}

#[test]
fn a_year_takes_few_requests_and_an_idle_poll_two() {
    let (mut home, garmin) = Home::connected(MONDAY);
    garmin.fill_a_year(MONDAY);
    home.set("FORMD_SYNC__FILES_PER_PASS", "0").ok("sync");
    let first = garmin.take_requests();
    println!("the first sync took {} requests", first.len());
    assert!(first.len() <= 50, "{first:#?}");
    assert_eq!(count(&home), 400);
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
    assert_eq!(count(&home), 400);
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
    assert_eq!(count(&home), 400);
}

#[test]
fn what_an_empty_reply_left_out_comes_in_later() {
    let (mut home, garmin) = Home::connected(MONDAY);
    garmin.fill_a_year(MONDAY);
    garmin.account().fail("start=100&", 2, Answer::text(200, "[]"));
    garmin.account().fail("sleep-service", 1, Answer::text(200, "[]"));
    home.ok("sync");
    home.now("2026-06-16").ok("sync");
    assert_eq!(count(&home), 400);
    assert!(!home.row("baseline", "2026-06-01", "sleep_hours").is_null());
}

#[test]
fn activities_that_an_outage_called_deleted_all_come_back() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.account().activities = (1..=90).map(|back| Activity::run(&day(MONDAY, -back), 8.0)).collect();
    home.ok("sync");
    let all = std::mem::take(&mut garmin.account().activities);
    home.ok("sync");
    garmin.account().activities = all;
    home.ok("sync");
    assert_eq!(count(&home), 90);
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
        (count(&home), home.rows("baseline").iter().filter(|row| row["subject"] == "steps").count()),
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
    assert_eq!(count(&home), 2);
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
fn a_run_logged_by_hand_becomes_the_recording_that_arrives_later() {
    let (home, garmin) = Home::connected(MONDAY);
    home.ok("log today run --distance 8km");
    garmin.account().activities = vec![Activity::run(MONDAY, 8.2).load(90.0)];
    home.ok("sync");
    has(
        &home.all_activities()["activities"],
        json!([{ "distance_m": 8200, "load": 90, "sources": ["garmin", "manual"] }]),
    );
}

#[test]
fn status_warns_of_a_field_gone_empty_and_of_a_key_about_to_end() {
    let (mut home, garmin) = Home::connected(MONDAY);
    garmin.fill_a_year(MONDAY);
    garmin.account().summaries.iter_mut().rev().take(8).for_each(|day| day["heartRate"] = json!({}));
    garmin
        .account()
        .activities
        .iter_mut()
        .take(8)
        .for_each(|run| run.0["activityTrainingLoad"] = json!(null));
    garmin.account().activities.truncate(364);
    home.set("FORMD_GARMIN__KEY_EXPIRES", "2026-06-30").ok("sync");
    assert_eq!(items(&home.json("status --json")["warnings"]).len(), 2);
    home.set("FORMD_GARMIN__KEY_EXPIRES", "2026-06-29").ok("judge");
    says(
        &home.ok("status"),
        &["no resting heart rate since 2026-06-07", "no training load since", "expires on 2026-06-29"],
    );
    says(&home.ok("brief"), &["expires on 2026-06-29"]);
}

#[test]
fn init_checks_the_key_before_it_writes_anything() {
    let (mut home, _garmin) = Home::connected(MONDAY);
    home.unset("GARMIN_PERSONAL_API_KEY");
    let config = home.path("new/config.toml");
    home.set("FORMD_CONFIG", &config);
    let init = |key: &str| {
        crate::support::Ran::of(
            home.command("init").stdin(std::fs::File::open(home.write("typed", key)).unwrap()),
        )
    };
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
