//! `zones_and_records`

use serde_json::{Value, json};

use crate::support::{Activity, Home, Track, day, has, items};

const TODAY: &str = "2026-06-17";

/// Each as its text and date, and those of the last 90 days.
fn records(home: &Home, arguments: Value) -> Vec<String> {
    let told = |record: &Value| {
        let recent = &record["last_90_days"];
        let parts = [&record["text"], &record["date"], &recent["text"], &recent["date"]];
        parts.iter().filter_map(|part| part.as_str()).collect::<Vec<_>>().join(", ")
    };
    items(&home.call("zones_and_records", arguments)["records"]).iter().map(told).collect()
}

#[test]
fn the_best_ever_stands_beside_the_best_of_90_days_and_a_range_narrows_both() {
    let home = Home::at(TODAY);
    let five = |back: i64, minutes| Activity::new(&day(TODAY, -back), "running", 5.0, minutes);
    home.import(&[five(400, 20.0), five(300, 20.0), five(90, 21.0), five(89, 22.0), five(1, 23.0)]);
    assert_eq!(records(&home, json!({})), ["5 km in 20:00 (4:00/km), 2025-05-13, 22:00, 2026-03-20"]);
    assert_eq!(
        records(&home, json!({ "from": "2026-03-20" })),
        ["5 km in 22:00 (4:24/km), 2026-03-20, 22:00, 2026-03-20"]
    );
    assert_eq!(
        records(&home, json!({ "to": "2026-03-19" })),
        ["5 km in 20:00 (4:00/km), 2025-05-13, 21:00, 2026-03-19"]
    );
    assert_eq!(records(&home, json!({ "sport": "ride" })), [""; 0]);
    let best = five(400, 20.0).id();
    has(
        &home.call("zones_and_records", json!({}))["records"][0],
        json!({ "activity_id": best, "distance_m": 5000, "time_s": 1200 }),
    );
    home.ok(&format!("activity {best} --ignore"));
    assert!(records(&home, json!({}))[0].contains("2025-08-21"));
}

#[test]
fn a_summary_stands_for_a_distance_that_it_is_near_to() {
    for (kind, km, is_race, stands) in [
        ("running", 5.0, false, true),
        ("running", 4.98, false, false),
        ("running", 5.17, false, true),
        ("running", 5.18, false, false),
        ("running", 4.93, true, true),
        ("running", 4.92, true, false),
        ("treadmill_running", 5.0, false, false),
        ("walking", 5.0, false, false),
    ] {
        let (home, activity) = (Home::at(TODAY), Activity::new("2026-06-10", kind, km, 25.0));
        home.import(std::slice::from_ref(&activity));
        if is_race {
            home.ok(&format!("activity {} --race", activity.id()));
        }
        assert_eq!(records(&home, json!({})).len(), usize::from(stands), "{kind} {km}");
    }
}

#[test]
fn a_ride_that_was_saved_as_a_run_sets_no_record() {
    let home = Home::at(TODAY);
    let mut runs: Vec<Activity> =
        (2..9).map(|back| Activity::new(&day(TODAY, -back), "running", 10.0, 60.0).heart(140)).collect();
    runs.push(Activity::new(&day(TODAY, -1), "running", 10.0, 35.0).heart(120));
    home.import(&runs);
    assert!(records(&home, json!({}))[0].starts_with("10 km in 1:00:00"));
}

#[test]
fn a_time_that_a_longer_record_beats_is_marked_and_does_not_lead() {
    for (minutes, is_outdone) in [(20.2, false), (20.3, true)] {
        let home = Home::at(TODAY);
        home.import(&[
            Activity::new("2026-06-01", "running", 5.0, minutes),
            Activity::new("2026-06-08", "running", 10.0, 40.0),
        ]);
        let answer = home.call("zones_and_records", json!({}));
        assert_eq!(answer["records"][0]["outdone"] == true, is_outdone);
        assert_eq!(answer["summary"].as_str().unwrap().contains("5 km in"), !is_outdone);
    }
}

#[test]
fn a_meter_that_reads_too_high_sets_no_record() {
    for (ftp, watts, stands) in
        [(None, 600, true), (None, 601, false), (Some(200), 300, true), (Some(200), 301, false)]
    {
        let home = Home::at(TODAY);
        if let Some(ftp) = ftp {
            home.ok(&format!("threshold set --from 2026-01-01 --ftp {ftp}"));
        }
        home.record(&[Track::ride("2026-06-11").watts(21, watts)]);
        assert_eq!(records(&home, json!({})).len(), if stands { 4 } else { 0 }, "{watts}");
    }
}

#[test]
fn samples_give_the_best_part_of_a_run_and_of_a_ride() {
    let home = Home::at(TODAY);
    home.record(&[
        Track::run("2026-06-10").at(2000.0, 330.0).at(1000.0, 240.0).at(1000.0, 330.0),
        Track::ride("2026-06-11").set_to(190, 200).watts(10, 150).watts(20, 260).watts(10, 150),
    ]);
    let all = records(&home, json!({}));
    assert!(
        all[1].starts_with("1 km in 4:00") && all[6].starts_with("20 min at 260 W, 2026-06-11"),
        "{all:?}"
    );
    let zones = home.call("zones_and_records", json!({ "sport": "ride" }))["zones"].take();
    has(&zones[1], json!({ "of": "power", "origin": "file" }));
    let texts: Vec<&str> =
        items(&zones[1]["zones"]).iter().map(|zone| zone["text"].as_str().unwrap()).collect();
    assert_eq!(
        texts,
        ["under 110 W", "110-149 W", "150-179 W", "180-209 W", "210-239 W", "240-299 W", "300 W or more"]
    );
}

#[test]
fn an_earlier_day_has_its_own_thresholds() {
    let home = Home::at(TODAY);
    home.ok("log 2026-03-10 ride --duration 1h");
    home.ok("threshold set --from 2026-03-01 --ftp 230");
    home.ok("threshold set --from 2026-06-01 --ftp 250");
    let ftp =
        |to| home.call("zones_and_records", json!({ "sport": "ride", "to": to }))["thresholds"][3].take();
    has(&ftp("2026-03-31"), json!({ "name": "ftp", "value": 230, "from": "2026-03-01", "origin": "typed" }));
    has(&ftp("today"), json!({ "value": 250, "from": "2026-06-01" }));
    has(&ftp("2026-06-05"), json!({ "value": 250, "from": "2026-06-01" }));
}
