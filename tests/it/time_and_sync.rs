//! What must hold whichever account is connected: each case runs once for each. 2026-06-15 is a Monday.

use serde_json::json;

use crate::support::server::Answer;
use crate::support::{
    Activity, Daemon, Home, Kind, StandIn, Track, day, eventually, has, items, near, says, zipped,
};

const MONDAY: &str = "2026-06-15";
const AWAITED: &str = "pending awaiting_sync";

macro_rules! for_each_account {
    ($($case:ident,)+) => {
        mod garmin {
            $(#[test] fn $case() { super::$case(super::Kind::Garmin) })+
        }
        mod intervals {
            $(#[test] fn $case() { super::$case(super::Kind::Intervals) })+
        }
    };
}

for_each_account! {
    days_wait_for_the_upload_and_are_then_graded,
    after_seven_days_a_good_sync_closes_a_day_by_itself,
    with_an_expired_key_days_wait_however_long,
    a_sync_that_cannot_list_activities_closes_nothing,
    an_activity_belongs_to_the_day_on_its_own_clock,
    yesterday_is_fetched_again_and_completed,
    a_trim_or_a_deletion_is_followed,
    a_failing_family_loses_nothing_and_is_fetched_later,
    a_watch_worn_only_to_train_closes_the_days_before_its_last_run,
    a_run_logged_by_hand_becomes_the_recording_that_arrives_later,
    activities_that_an_outage_called_deleted_all_come_back,
    midnight_brings_a_new_day_even_when_the_clocks_change_and_a_sync_hangs,
    an_empty_list_deletes_nothing_until_each_is_confirmed_gone,
    a_429_on_the_third_page_is_waited_out_and_nothing_is_lost_or_repeated,
    after_three_days_down_old_form_is_not_shown_as_todays,
    status_warns_of_a_field_that_has_been_empty_for_a_week,
    a_file_that_is_refused_once_is_asked_for_again_and_its_repeats_are_judged,
}

/// A part of the address of the activity list.
fn list(kind: Kind) -> &'static str {
    kind.pick("activitylist", "/activities?")
}

/// Runs are planned from Thursday to Sunday. The watch last uploaded on Friday evening, after Thursday's.
pub fn since_friday(kind: Kind, now: &str) -> (Home, StandIn) {
    let (home, site) = Home::connected_to(kind, now);
    site.account().activities = vec![Activity::run("2026-06-11", 5.0).load(80.0)];
    site.account().uploaded("2026-06-01", "2026-06-12 18:00");
    home.plan("2026-06-11,Easy 5 km\n2026-06-12,Easy 8 km\n2026-06-13,Long 25 km\n2026-06-14,Easy 12 km\n");
    home.ok("sync");
    (home, site)
}

fn days_wait_for_the_upload_and_are_then_graded(kind: Kind) {
    let (home, site) = since_friday(kind, MONDAY);
    assert_eq!(home.verdicts(), ["done on_target", AWAITED, AWAITED, AWAITED]);
    has(
        &home.load(),
        json!({ "current": { "date": "2026-06-11" }, "freshness": { "closed_through": "2026-06-11", "stale": true } }),
    );
    says(&home.ok("brief"), &["Thursday's form"]);

    site.account().activities.push(Activity::run("2026-06-13", 25.0).load(200.0));
    site.account().uploaded("2026-06-01", "2026-06-15 11:00");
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

fn after_seven_days_a_good_sync_closes_a_day_by_itself(kind: Kind) {
    let (mut home, _site) = since_friday(kind, MONDAY);
    home.now("2026-06-18").ok("sync");
    assert_eq!(home.verdicts()[1], AWAITED);
    home.now("2026-06-19").ok("sync");
    assert_eq!(home.verdicts()[1..], ["missed", AWAITED, AWAITED]);
}

fn with_an_expired_key_days_wait_however_long(kind: Kind) {
    let (mut home, site) = since_friday(kind, "2026-06-12T19:00:00Z");
    site.account().key_expired = true;
    says(&home.now("2026-07-30").fails("sync"), &["make a new key"]);
    assert_eq!(home.verdicts()[1..], [AWAITED; 3]);
    for answer in [home.progress(), home.load()] {
        assert_eq!(answer["freshness"]["stale"], true);
        says(&answer["freshness"]["note"].to_string(), &["make a new key"]);
    }
    has(&home.json("status --json"), json!({ "stale": true, "needs_person": true }));
    assert_eq!(home.run("status").code, Some(1));
}

fn a_sync_that_cannot_list_activities_closes_nothing(kind: Kind) {
    let (home, site) = since_friday(kind, MONDAY);
    site.account().uploaded("2026-06-01", "2026-06-15 11:00");
    site.account().fail(list(kind), usize::MAX, Answer::text(503, ""));
    says(&home.fails("sync"), &["activities", "503"]);
    assert_eq!(home.verdicts()[1..], [AWAITED; 3]);
}

fn an_activity_belongs_to_the_day_on_its_own_clock(kind: Kind) {
    let (mut home, site) = Home::connected_to(kind, "2026-06-08");
    site.account().profile = json!({ "timeZone": "Europe/Berlin", "measurementSystem": "statute_us" });
    site.account().activities =
        vec![Activity::run("2026-06-06 01:30", 8.0).with("startTimeGMT", "2026-06-05 23:30:00")];
    home.set("TZ", "America/Los_Angeles").ok("sync");
    has(&home.all_activities()["activities"], json!([{ "date": "2026-06-06", "distance_text": "5.0 mi" }]));
    assert_eq!(home.json("status --json")["timezone"], "Europe/Berlin");
}

fn yesterday_is_fetched_again_and_completed(kind: Kind) {
    let (mut home, site) = Home::connected_to(kind, "2026-06-14T21:00:00Z");
    site.account().uploaded("2026-05-01", "2026-06-14 20:50");
    home.ok("sync");
    assert_eq!(home.row("baseline", "2026-06-14", "steps")["label"], "unfinished");
    site.account().uploaded("2026-05-01", "2026-06-15 06:50");
    site.account().summaries[44]["movement"]["steps"]["value"] = 20_000.into();
    home.now("2026-06-15T07:00:00Z").ok("sync");
    has(&home.row("baseline", "2026-06-14", "steps"), json!({ "label": "elevated", "value": 20_000 }));
}

fn a_trim_or_a_deletion_is_followed(kind: Kind) {
    let (home, site) = Home::connected_to(kind, MONDAY);
    let (other, whole) = (Activity::run("2026-06-01", 5.0), Activity::run("2026-06-10", 15.0).load(150.0));
    site.account().activities = vec![other.clone(), whole.clone()];
    site.account().uploaded("2026-06-01", "2026-06-15 11:00");
    home.plan("2026-06-10,Long 15 km\n");
    if kind == Kind::Garmin {
        home.import(std::slice::from_ref(&whole));
    }
    home.ok("sync");

    site.account().activities = vec![other.clone(), Activity::run("2026-06-10", 10.0).load(100.0)];
    home.ok("sync");
    has(&home.rows("plan_day")[0], json!({ "execution": "short", "actual_m": 10_000 }));
    near(&home.row("training_load", "2026-06-10", "")["load"], 100.0, 0.0);

    site.account().activities = vec![other];
    says(&home.ok("sync"), &["1 deleted"]);
    assert_eq!((home.verdicts(), home.count()), (vec!["missed".to_owned()], 1));
    assert_eq!(
        home.select("SELECT id FROM deletions JOIN recordings USING (source, id)"),
        [format!("{}{}", kind.pick("", "intervals-i"), whole.id())],
        "marked, not dropped"
    );
}

fn a_failing_family_loses_nothing_and_is_fetched_later(kind: Kind) {
    let (home, site) = Home::connected_to(kind, MONDAY);
    site.account().uploaded("2026-06-01", "2026-06-14 12:00");
    site.account().nights("2026-06-14", 5);
    home.ok("sync");
    site.account().uploaded("2026-06-01", "2026-06-15 11:00");
    site.account().night(MONDAY, 8.0, 50.0);
    site.account().activities.push(Activity::run(MONDAY, 5.0));
    site.account().fail(kind.pick("sleep-service", "/wellness"), 1, Answer::text(500, ""));
    let failed = home.run("sync");
    assert!(failed.code == Some(1) && failed.err.contains(kind.pick("sleep", "wellness")), "{}", failed.err);
    assert_eq!(home.count(), 1, "the rest is stored and judged");
    near(&home.row("baseline", "2026-06-14", "sleep_hours")["value"], 7.2, 0.001);
    home.ok("sync");
    near(&home.row("baseline", MONDAY, "sleep_hours")["value"], 8.0, 0.0);
    near(&home.row("baseline", MONDAY, "hrv")["value"], 50.0, 0.0);
}

fn a_watch_worn_only_to_train_closes_the_days_before_its_last_run(kind: Kind) {
    let (home, site) = Home::connected_to(kind, MONDAY);
    site.account().activities = vec![Activity::run("2026-06-14", 12.0)];
    home.plan("2026-06-12,Easy 5 km\n2026-06-13,Long 25 km\n2026-06-14,Easy 12 km\n2026-06-14,Strength\n");
    assert_eq!(home.verdicts(), [AWAITED; 4], "a key is set, and nothing is synced");
    home.ok("sync");
    assert_eq!(home.verdicts(), ["missed", "missed", "done on_target", AWAITED]);
}

fn a_run_logged_by_hand_becomes_the_recording_that_arrives_later(kind: Kind) {
    let (home, site) = Home::connected_to(kind, MONDAY);
    home.ok("log today run --distance 8km");
    site.account().activities = vec![Activity::run(MONDAY, 8.2).load(90.0)];
    home.ok("sync");
    has(
        &home.all_activities()["activities"],
        json!([{ "distance_m": 8200, "load": 90, "sources": [kind.pick("garmin", "intervals"), "manual"] }]),
    );
}

fn activities_that_an_outage_called_deleted_all_come_back(kind: Kind) {
    let (home, site) = Home::connected_to(kind, MONDAY);
    site.account().activities = (1..=90).map(|back| Activity::run(&day(MONDAY, -back), 8.0)).collect();
    home.ok("sync");
    let all = std::mem::take(&mut site.account().activities);
    home.ok("sync");
    site.account().activities = all;
    home.ok("sync");
    assert_eq!(home.count(), 90);
}

fn midnight_brings_a_new_day_even_when_the_clocks_change_and_a_sync_hangs(kind: Kind) {
    // In Santiago the clocks skip from midnight to 01:00 on this night.
    let (mut home, site) = Home::connected_to(kind, "2026-09-05T23:59:00-04:00");
    home.set("FORMD_ATHLETE__TIMEZONE", "America/Santiago").plan("2026-09-06,Rest\n2026-09-20,10K race\n");
    has(&home.progress(), json!({ "days_to_race": 15, "days": [{ "verdict": "pending" }, {}] }));
    site.account().fail("/", usize::MAX, Answer::Never);
    let daemon = Daemon::start(home.now("2026-09-05T23:59:57-04:00"));
    eventually("the day turns", || home.verdicts()[0] == "rest");
    assert_eq!(home.progress()["days_to_race"], 14);
    assert_eq!(daemon.stop(), Some(0));
}

fn an_empty_list_deletes_nothing_until_each_is_confirmed_gone(kind: Kind) {
    let (home, site) = Home::connected_to(kind, MONDAY);
    site.account().activities = (1..=40).map(|back| Activity::run(&day(MONDAY, -back), 8.0)).collect();
    home.ok("sync");
    site.account().fail(list(kind), usize::MAX, Answer::text(200, "[]"));
    home.run("sync");
    assert_eq!(home.count(), 40);
    let unserved = Answer::text(404, json!({ "error": "NOT_FOUND" }));
    site.account().fail(kind.pick("/activity-service/", "/activities/i"), usize::MAX, unserved);
    home.fails("sync");
    assert_eq!(home.count(), 40);
    site.account().faults.truncate(1);
    site.account().activities.clear();
    home.ok("sync");
    assert_eq!(home.count(), 0);
}

fn a_429_on_the_third_page_is_waited_out_and_nothing_is_lost_or_repeated(kind: Kind) {
    let (mut home, site) = Home::connected_to(kind, MONDAY);
    let runs = kind.pick(160, 1200);
    site.account().activities = (1..=runs).map(|back| Activity::run(&day(MONDAY, -back), 8.0)).collect();
    let third = kind.pick("start=100&".to_owned(), format!("newest={}T", day(MONDAY, -866)));
    site.account().fail(&third, 1, Answer::Headed(429, ("retry-after", "1"), Vec::new()));
    says(&home.set("FORMD_SYNC__FILES_PER_PASS", "0").ok("sync"), &["waiting 2 s"]);
    let mut pages = site.take_requests();
    pages.retain(|request| request.contains(list(kind)));
    assert!(pages[2] == pages[3] && pages[2].contains(&third), "{pages:#?}");
    assert!(!pages[4..].contains(&pages[1]) && !pages[4..].contains(&pages[2]), "{pages:#?}");
    assert_eq!(home.count(), runs as u64);
}

fn after_three_days_down_old_form_is_not_shown_as_todays(kind: Kind) {
    let (mut home, site) = Home::connected_to(kind, MONDAY);
    site.account().activities = vec![Activity::run("2026-06-14", 8.0).load(80.0)];
    site.account().uploaded("2026-06-01", "2026-06-15 11:00");
    home.ok("sync");
    has(&home.load(), json!({ "freshness": { "stale": false } }));
    home.now("2026-06-18");
    has(&home.load(), json!({ "current": { "date": "2026-06-14" }, "freshness": { "stale": true } }));
    says(&home.fails("status"), &["Last judged on 2026-06-15"]);
}

fn status_warns_of_a_field_that_has_been_empty_for_a_week(kind: Kind) {
    let (mut home, site) = Home::connected_to(kind, MONDAY);
    site.fill_a_year(MONDAY);
    site.account().activities.truncate(364);
    site.account().summaries.iter_mut().rev().take(8).for_each(|day| day["heartRate"] = json!({}));
    site.account().activities.iter_mut().take(8).for_each(|run| run.0["activityTrainingLoad"] = json!(null));
    home.set("FORMD_SYNC__FILES_PER_PASS", "0").ok("sync");
    assert_eq!(items(&home.json("status --json")["warnings"]).len(), 2);
    says(&home.ok("status"), &["no resting heart rate since 2026-06-07", "no training load since"]);
}

fn a_file_that_is_refused_once_is_asked_for_again_and_its_repeats_are_judged(kind: Kind) {
    let (home, site) = Home::connected_to(kind, MONDAY);
    let repeats = |track: Track, _| track.at(1000.0, 240.0).lap().at(400.0, 420.0).lap();
    let file = Track::run("2026-06-14 08:00").at(2000.0, 360.0).lap().times(4, repeats).fit();
    let run = Activity::new("2026-06-14", "running", 7.6, 39.2);
    site.account().files.insert(run.id(), kind.pick(zipped(&[("a.fit", &file)]), file));
    site.account().activities = vec![run];
    site.account().fail("/file", 1, Answer::text(406, ""));
    home.plan("2026-06-14,7.6 km with 4 x 1 km at 4:00/km\n");
    home.ok("sync");
    assert_eq!(home.verdicts(), ["done on_target unverified"]);
    home.ok("sync");
    assert_eq!(home.verdicts(), ["done on_target as_prescribed"]);
}
