//! Several sources at once. 2026-06-15 is a Monday.

use serde_json::json;

use crate::strava;
use crate::support::intervals::stub;
use crate::support::server::Answer;
use crate::support::{Activity, Daemon, Home, Kind, StandIn, Track, day, eventually, has, near, says};

const MONDAY: &str = "2026-06-15";

fn both() -> (Home, StandIn, StandIn) {
    let ((mut home, garmin), site) = (Home::connected(MONDAY), StandIn::start(Kind::Intervals));
    home.connect(&site);
    (home, garmin, site)
}

fn relayed(activity: Activity) -> Activity {
    activity.with("icu", json!({ "source": "GARMIN_CONNECT" }))
}

#[test]
fn an_outing_from_four_sources_counts_once_with_the_best_of_each() {
    let (home, garmin, site) = both();
    let other = Activity::run("2026-06-01", 5.0);
    garmin.account().activities = vec![other.clone(), Activity::run("2026-06-10", 10.0).load(120.0)];
    site.account().activities = vec![relayed(Activity::run("2026-06-10", 10.0).load(60.0))];
    strava::import(&home, &[strava::row(1, "Jun 10, 2026, 8:00:20 AM", "Run", 10_020.0, 3300)]);
    home.record(&[Track::run("2026-06-10 08:00").heart(145).at(10_000.0, 330.0)]);
    home.ok("sync");
    assert_eq!(home.count(), 2);
    has(
        &home.activity_on("2026-06-10"),
        json!({ "distance_m": 10_000, "duration_s": 3300, "load": 120, "sources": ["garmin", "intervals", "fit", "strava"] }),
    );

    garmin.account().activities = vec![other];
    home.ok("sync");
    assert_eq!(home.count(), 1, "the copies go with what they are copies of");
}

#[test]
fn a_crop_at_strava_outranks_the_file_and_its_moving_time_does_not() {
    for (metres, elapsed, duration) in [(10_000.0, 3300, 3300), (8000.0, 2640, 2376)] {
        let home = Home::at(MONDAY);
        home.record(&[Track::run("2026-06-10 08:00").at(10_000.0, 330.0)]);
        strava::import(&home, &[strava::row(1, "Jun 10, 2026, 8:00:00 AM", "Run", metres, elapsed)]);
        has(&home.all_activities()["activities"], json!([{ "distance_m": metres, "duration_s": duration }]));
    }
}

#[test]
fn abroad_a_copy_in_utc_is_one_with_a_copy_in_local_time() {
    let home = Home::at(MONDAY);
    home.write(
        "garmin.csv",
        "Activity Type,Date,Title,Distance,Time\nRunning,2026-06-10 18:30:07,Run,10.00,00:55:00\n",
    );
    home.ok("import garmin.csv --unit km");
    strava::import(&home, &[strava::row(1, "Jun 11, 2026, 1:30:07 AM", "Run", 10_003.0, 3300)]);
    has(&home.all_activities()["activities"], json!([{ "start": "2026-06-10T18:30:07" }]));
}

#[test]
fn the_sites_loads_are_brought_to_garmins_scale() {
    let (home, garmin, site) = both();
    for back in 2..6 {
        garmin.account().activities.push(Activity::run(&day(MONDAY, -back), 10.0).load(120.0));
        site.account().activities.push(relayed(Activity::run(&day(MONDAY, -back), 10.0).load(60.0)));
    }
    site.account().activities.push(Activity::new("2026-06-14", "cycling", 30.0, 60.0).load(50.0));
    home.ok("sync");
    has(&home.activity_on("2026-06-14"), json!({ "load": 100, "load_source": "intervals" }));
    has(&home.load(), json!({ "estimates": { "intervals_scale": 2 } }));
}

#[test]
fn a_withheld_activity_keeps_its_day_pending_until_the_export_fills_it() {
    let (home, site) = Home::connected_to(Kind::Intervals, MONDAY);
    site.account().uploaded("2026-05-01", "2026-06-15 09:00");
    // Far from home, so only the stub knows the day.
    site.account().raw_rows = vec![stub(77, "2026-06-02T18:30:00")];
    site.account().raw_wellness = vec![json!({ "id": "2026-06-02", "ctlLoad": 64 })];
    home.plan("2026-06-02,Easy 10 km\n2026-06-08,Easy 5 km\n");
    home.ok("sync");
    assert_eq!(home.verdicts(), ["pending awaiting_sync", "missed"]);
    says(
        &home.rows("plan_day")[0]["reason"].to_string(),
        &["withheld by intervals.icu", "import Strava's export"],
    );
    says(&home.ok("status"), &["withheld"]);
    near(&home.row("training_load", "2026-06-02", "")["load"], 64.0, 0.0);
    assert!(!site.take_requests().iter().any(|request| request.ends_with("/file")));

    strava::import(&home, &[strava::row(77, "Jun 3, 2026, 1:30:00 AM", "Run", 10_000.0, 3300)]);
    assert_eq!(home.verdicts(), ["done on_target", "missed"]);
    has(
        &home.all_activities()["activities"],
        json!([{ "date": "2026-06-02", "load": 64, "sources": ["intervals", "strava"] }]),
    );
    near(&home.row("training_load", "2026-06-02", "")["load"], 64.0, 0.0);
    assert!(!home.ok("status").contains("withheld"));
}

#[test]
fn only_an_entry_of_about_its_size_stands_for_a_withheld_activity() {
    let (home, site) = Home::connected_to(Kind::Intervals, MONDAY);
    site.account().uploaded("2026-05-01", "2026-06-15 09:00");
    site.account().raw_rows = vec![stub(77, "2026-06-14T09:00:00")];
    site.account().raw_wellness = vec![json!({ "id": "2026-06-14", "ctlLoad": 180 })];
    home.ok("sync");
    says(&home.ok("brief"), &["keep it easy if your last session was hard"]);
    home.plan("2026-06-14,Ride 100 km\n");
    home.ok("log yesterday strength --duration 20m");
    assert_eq!(home.verdicts(), ["pending awaiting_sync"]);
    home.ok("log yesterday ride --distance 100km");
    has(&home.all_activities()["by_sport"], json!({ "ride": { "load": 180 }, "strength": { "load": 10 } }));
}

#[test]
fn a_sum_that_is_far_too_small_is_not_taken_for_the_load() {
    let (home, site) = Home::connected_to(Kind::Intervals, MONDAY);
    site.account().raw_rows = vec![stub(77, "2026-06-10T08:00:00")];
    site.account().raw_wellness = vec![json!({ "id": "2026-06-10", "ctlLoad": 5 })];
    home.ok("sync");
    strava::import(&home, &[strava::row(77, "Jun 10, 2026, 8:00:00 AM", "Run", 24_000.0, 8000)]);
    has(&home.activity_on("2026-06-10"), json!({ "load_source": "heart_rate" }));
}

#[test]
fn a_phones_recording_corrects_nothing_and_stands_in_once_the_watchs_is_deleted() {
    let (home, site) = Home::connected_to(Kind::Intervals, MONDAY);
    let run = Activity::run("2026-06-10", 10.0);
    site.account().files.insert(run.id(), Track::run("2026-06-10 08:00").at(10_000.0, 330.0).fit());
    site.account().activities = vec![run];
    site.account().raw_rows = vec![stub(77, "2026-06-10T08:00:00")];
    home.ok("sync");
    strava::import(&home, &[strava::row(77, "Jun 10, 2026, 8:00:00 AM", "Run", 10_700.0, 3200)]);
    has(&home.all_activities()["activities"], json!([{ "distance_m": 10_000, "duration_s": 3300 }]));
    site.account().activities.clear();
    says(&home.ok("sync"), &["1 deleted"]);
    has(&home.all_activities()["activities"], json!([{ "distance_m": 10_700 }]));
}

#[test]
fn a_day_waits_for_both_accounts_for_seven_days_and_one_that_is_down_stops_no_other() {
    let (mut home, garmin, site) = both();
    garmin.account().key_expired = true;
    site.account().activities = vec![Activity::run("2026-06-14", 8.0)];
    site.account().uploaded("2026-06-01", "2026-06-15 09:00");
    home.plan("2026-06-08,Long 20 km\n2026-06-09,Long 20 km\n2026-06-14,Easy 8 km\n");
    says(&home.fails("sync"), &["Read from intervals.icu: 1 activity", "Garmin"]);
    assert_eq!(home.verdicts(), ["missed", "pending awaiting_sync", "done on_target"]);
    has(
        &home.json("status --json")["sources"],
        json!([{ "source": "garmin", "failures": 1 }, { "source": "intervals", "failures": 0 }]),
    );

    garmin.account().fail("/", usize::MAX, Answer::Never);
    site.account().activities.push(Activity::run(MONDAY, 5.0));
    let _daemon = Daemon::start(home.now("2026-06-15T13:00:00Z"));
    eventually("the other account has synced", || home.count() == 2);
}

fn nights(backs: impl Iterator<Item = i64>, hrv: impl Fn(i64) -> i64) -> String {
    backs
        .fold("date,hrv\n".to_owned(), |table, back| format!("{table}{},{}\n", day(MONDAY, -back), hrv(back)))
}

#[test]
fn a_new_makers_hrv_starts_a_range_of_its_own() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.account().uploaded("2026-04-01", "2026-06-15 09:00");
    garmin.account().nights("2026-06-10", 60);
    home.ok("sync");
    home.write("ring.csv", nights(0..5, |back| 25 + back % 2));
    home.ok("import ring.csv");
    has(
        &home.row("baseline", MONDAY, "hrv"),
        json!({ "label": "too few readings", "n": 4, "scale": "table" }),
    );
    has(&home.row("readiness", MONDAY, ""), json!({ "label": "go" }));
    has(&home.call("get_metric_trend", json!({ "metric": "hrv" })), json!({ "n": 4, "mean": 25.5 }));
}

#[test]
fn a_night_with_a_second_device_leaves_the_usual_ones_warning() {
    let (home, garmin) = Home::connected(MONDAY);
    home.write("ring.csv", nights(0..60, |back| if back < 7 { 50 } else { 80 + back % 5 }));
    home.ok("import ring.csv");
    garmin.account().night(MONDAY, 8.0, 45.0);
    home.ok("sync");
    has(&home.row("baseline", MONDAY, "hrv"), json!({ "value": 50, "label": "suppressed" }));
}

#[test]
fn one_devices_hrv_by_two_ways_is_one_series() {
    let (home, garmin) = Home::connected(MONDAY);
    garmin.account().uploaded("2026-04-01", "2026-06-15 09:00");
    garmin.account().nights("2026-06-10", 60);
    home.ok("sync");
    home.write("copy.csv", nights(0..10, |back| if back < 5 { 25 } else { 41 + (back - 5) * 7 % 9 }));
    home.ok("import copy.csv");
    has(&home.row("baseline", "2026-06-11", "hrv"), json!({ "label": "suppressed", "scale": null }));
}
