//! Facts follow from records: of several versions, and again when a reader changes.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::releases::{assert_as_released, upgraded};
use crate::support::garmin::export;
use crate::support::{Activity, Home, fit, has, says, zipped};

const TODAY: &str = "2026-06-20";

/// Leaves the store as readers that saw everything at half its size would have.
fn as_older_readers_left_it(home: &Home) {
    let spoil = "UPDATE readers SET version = version - 1;
                 UPDATE recordings SET fact = json_set(fact, '$.distance', (fact ->> 'distance') / 2, '$.mean_hr', 99);
                 UPDATE readings SET value = value / 2;
                 UPDATE laps SET fact = '[]';
                 UPDATE zones SET fact = '{}';
                 UPDATE plan_entries SET workouts = json_set(workouts, '$[0].distance', 1000, '$[0].kind', 'tempo');";
    Connection::open(home.path("data/formd.db")).unwrap().execute_batch(spoil).unwrap();
}

#[test]
fn a_new_reader_derives_every_fact_again_with_no_network_and_no_file() {
    let (home, garmin) = Home::connected(TODAY);
    let repeats = Activity::run("2026-06-16", 9.0).load(90.0);
    garmin
        .account()
        .files
        .insert(repeats.id(), zipped(&[("1.fit", &fit::repeats("2026-06-16 08:00", &[255.0, 256.0]))]));
    garmin.account().activities = vec![repeats.clone(), Activity::run("2026-06-12", 5.0)];
    garmin.account().uploaded("2026-06-01", "2026-06-20 09:00");
    garmin.account().nights(TODAY, 16);
    garmin.account().zones = json!([{ "sport": "DEFAULT", "maxHeartRateUsed": 181 }]);
    home.write(
        "plan.csv",
        "date,workout,distance\n2026-06-16,2 x 12 min at 4:15/km,9\n2026-06-21,Long,15\n2026-06-22,Easy,5\n",
    );
    home.write(
        "files/a.csv",
        "Activity Type,Date,Title,Distance,Time\nRunning,14.06.2026 08:00:07,Run,\"6,25\",1:00\n",
    );
    home.write("files/a.fit", fit::repeats("2026-06-03 08:00", &[250.0]));
    home.write("files/a_summarizedActivities.json", export(&[Activity::run("2026-06-02", 7.0)]));
    for command in [
        "plan import plan.csv --unit mi",
        "import files --unit mi",
        "sync",
        "log 2026-06-04 run --distance 4km",
    ] {
        home.ok(command);
    }
    // A reply that lacks the heart rate and the load, and a deletion.
    garmin.account().activities = vec![Activity::run("2026-06-16", 9.5)];
    for command in ["sync", "plan move 2026-06-21 2026-06-22", "plan set 2026-06-22 'Bike 1 h' --workout 1"] {
        home.ok(command);
    }
    home.ok(&format!("activity {} --race", repeats.id()));
    let before = home.judgments();
    has(
        &home.row("activity", "2026-06-16", &repeats.id()),
        json!({ "distance_m": 9500, "load": 90, "race": true }),
    );

    std::fs::remove_dir_all(home.path("files")).unwrap();
    garmin.take_requests();
    as_older_readers_left_it(&home);
    home.ok("judge");
    assert_eq!(home.judgments(), before);
    assert!(garmin.take_requests().is_empty());
    says(&home.call("what_changed", json!({})).to_string(), &["read the stored records again"]);
}

#[test]
fn a_released_fact_without_its_record_stays_when_readers_change() {
    let home = upgraded();
    let before = home.judgments();
    assert_as_released(&home);
    as_older_readers_left_it(&home);
    home.ok("judge");
    assert_eq!(home.judgments(), before);
}

#[test]
fn a_partial_reply_erases_nothing_and_a_whole_one_may_lower_anything() {
    let (home, garmin) = Home::connected(TODAY);
    let fact = || serde_json::from_str::<Value>(&home.select("SELECT fact FROM recordings")[0]).unwrap();
    let whole = Activity::run("2026-06-10", 10.0)
        .load(120.0)
        .with("elapsedDuration", 3600)
        .with("eventType", json!({ "typeKey": "race" }));
    garmin.account().activities = vec![whole.clone()];
    garmin.account().zones =
        json!([{ "sport": "DEFAULT", "maxHeartRateUsed": 190, "lactateThresholdHeartRateUsed": 168 }]);
    home.ok("sync");
    let stored = fact();
    has(&stored, json!({ "elapsed": 3600, "race": true }));

    garmin.account().activities = vec![Activity(
        json!({ "activityId": whole.0["activityId"], "startTimeLocal": whole.0["startTimeLocal"] }),
    )];
    garmin.account().zones = json!([{ "sport": "DEFAULT", "maxHeartRateUsed": 178 }]);
    says(&home.ok("sync --full"), &["0 activities new or changed"]);
    assert_eq!(fact(), stored);
    has(&home.load()["estimates"], json!({ "max_hr": { "bpm": 178 }, "threshold_hr": { "bpm": 168 } }));

    garmin.account().activities =
        vec![whole.with("elapsedDuration", 3400).with("eventType", json!({ "typeKey": "training" }))];
    home.ok("sync");
    has(&fact(), json!({ "elapsed": 3400, "race": false }));
    assert_eq!(
        home.select("SELECT key FROM records WHERE kind = 'activity'").len(),
        1,
        "superseded versions are dropped"
    );
}

/// An export with a weight and a night on 1 June, and runs.
fn archive(kilograms: f64, hours: f64, activities: &[Activity]) -> Vec<u8> {
    let weight =
        json!([{ "metaData": { "calendarDate": "2026-06-01" }, "weight": { "weight": kilograms * 1000.0 } }]);
    let woke = format!("2026-06-01T0{hours}:00:00.0");
    let night = json!([{ "calendarDate": "2026-06-01", "deepSleepSeconds": hours * 3600.0, "sleepEndTimestampGMT": woke }]);
    zipped(&[
        ("1_userBioMetrics.json", weight.to_string().as_bytes()),
        ("1_sleepData.json", night.to_string().as_bytes()),
        ("1_summarizedActivities.json", export(activities).as_bytes()),
    ])
}

fn after_both_orders(old: &[u8], new: &[u8], check: impl Fn(&Home)) {
    for order in [["old.zip", "new.zip"], ["new.zip", "old.zip"]] {
        let home = Home::at(TODAY);
        home.write("old.zip", old);
        home.write("new.zip", new);
        for name in order {
            home.ok(&format!("import {name}"));
        }
        check(&home);
    }
}

#[test]
fn a_later_export_lowers_a_daily_value_in_either_order() {
    let runs = [Activity::run("2026-06-02", 5.0), Activity::run("2026-06-09", 5.0)];
    after_both_orders(&archive(86.0, 9.0, &runs[..1]), &archive(68.0, 7.0, &runs), |home| {
        assert_eq!(
            ["weight", "sleep_hours"]
                .map(|metric| home.row("baseline", "2026-06-01", metric)["value"].take()),
            [68.0, 7.0]
        );
    });
}

#[test]
fn one_wrong_date_does_not_make_an_old_export_the_newer() {
    let run = |km| Activity::run("2026-01-10", km);
    // The second was ahead of the export, though it is behind us.
    for wrong_date in ["2031-01-01", "2026-06-15"] {
        let misdated = Activity::run(wrong_date, 3.0);
        for still_there in [vec![], vec![misdated.clone()]] {
            let old =
                zipped(&[("1_summarizedActivities.json", export(&[run(15.0), misdated.clone()]).as_bytes())]);
            let new = export(&[vec![run(10.0), Activity::run("2026-01-20", 5.0)], still_there].concat());
            after_both_orders(&old, &zipped(&[("1_summarizedActivities.json", new.as_bytes())]), |home| {
                assert_eq!(
                    home.row("activity", "2026-01-10", &run(0.0).id())["distance_m"],
                    10_000.0,
                    "{wrong_date}"
                );
            });
        }
    }
}

#[test]
fn an_activity_dated_ahead_closes_no_day_when_its_date_comes() {
    let (mut home, _garmin) = Home::connected("2026-06-10");
    home.plan("2026-06-12,Easy 8 km\n");
    home.import(&[Activity::run("2026-06-09", 5.0), Activity::new("2026-06-18", "cycling", 20.0, 50.0)]);
    home.now(TODAY).ok("judge");
    assert_eq!(home.verdicts(), ["pending awaiting_sync"]);
}
