//! Thresholds by sport and date, and `formd threshold`.

use serde_json::{Value, json};

use crate::support::garmin::export;
use crate::support::{Activity, Home, Track, day, has, items, near, says, zipped};

const TODAY: &str = "2026-06-20";

fn holding(home: &Home, sport: &str, name: &str) -> Value {
    let list = home.json("threshold list --json");
    let of_sport = items(&list["sports"]).iter().find(|holding| holding["sport"] == sport).unwrap();
    items(&of_sport["thresholds"]).iter().find(|told| told["name"] == name).cloned().unwrap_or_default()
}

fn loads(home: &Home) -> Vec<f64> {
    home.rows("activity").iter().map(|row| row["load"].as_f64().unwrap()).collect()
}

fn hour_at(date: &str, watts: u16) -> Track {
    Track::ride(date).watts(60, watts)
}

/// A run every third day, up to `last`.
fn runs(last: &str, count: i64) -> Vec<Activity> {
    (0..count)
        .map(|back| Activity::run(&day(last, -3 * back), 10.0).heart(140 + (back % 5) as u32 * 6))
        .collect()
}

#[test]
fn each_ride_is_scored_by_the_ftp_of_its_day_and_the_first_serves_those_before() {
    let home = Home::at(TODAY);
    home.record(&["2026-01-10", "2026-03-10", "2026-06-10"].map(|date| hour_at(date, 200)));
    home.ok("threshold set --from 2026-02-01 --ftp 200");
    says(
        &home.ok("threshold set --from 2026-06-01 --ftp 250"),
        &["Threshold 2: FTP 250 W, for rides, from 2026-06-01"],
    );
    assert_eq!(loads(&home), [100.0, 100.0, 64.0]);
    has(&holding(&home, "ride", "ftp"), json!({ "value": 250, "origin": "typed", "from": "2026-06-01" }));
    assert!(holding(&home, "run", "ftp").is_null());
    home.ok("threshold delete 2");
    assert_eq!(loads(&home), [100.0; 3]);
    says(&home.fails("threshold delete 2"), &["no typed threshold has the id 2"]);
}

#[test]
fn typed_outranks_the_settings_and_those_a_file_and_that_an_estimate() {
    let mut home = Home::at(TODAY);
    let maximum = |home: &Home, sport| {
        let told = holding(home, sport, "max_hr");
        format!("{} {}", told["value"], told["origin"].as_str().unwrap())
    };
    home.import(&runs("2026-06-01", 12));
    assert_eq!(maximum(&home, "run"), "179.0 estimated");
    home.record(&[Track::run("2026-06-10").set_to(185, 200).at(5000.0, 330.0)]);
    assert_eq!(maximum(&home, "run"), "185.0 file");
    home.set("FORMD_ATHLETE__MAX_HR", "188").ok("judge");
    assert_eq!(maximum(&home, "run"), "188.0 settings");
    home.ok("threshold set --sport ride --from 2026-06-01 --max-hr 180");
    home.ok("threshold set --max-hr 192");
    assert_eq!([maximum(&home, "run"), maximum(&home, "ride")], ["192.0 typed", "180.0 typed"]);
    says(
        &home.ok("threshold list"),
        &["Maximum heart rate", "192 bpm", "96, 115, 134, 154, 173", "maximum heart rate 180 bpm"],
    );
}

#[test]
fn neither_a_new_threshold_nor_a_new_activity_changes_old_loads() {
    let home = Home::at(TODAY);
    let old = runs("2026-01-31", 40);
    home.import(&old);
    let before = loads(&home);
    home.ok("threshold set --max-hr 200 --hr 180");
    home.import(&[Activity::run("2026-06-18", 10.0).heart(192)]);
    home.record(&[Track::run("2026-06-19").set_to(205, 200).heart(150).at(5000.0, 330.0)]);
    assert_eq!(loads(&home)[..40], before);
}

#[test]
fn a_change_of_garmins_zones_holds_from_its_day_on() {
    let zones = |max: u32| json!([{ "sport": "DEFAULT", "maxHeartRateUsed": max }, { "sport": "CYCLING", "maxHeartRateUsed": 172 }]);
    let (mut home, garmin) = Home::connected(TODAY);
    garmin.account().activities = vec![Activity::run("2024-06-20", 10.0).heart(150)];
    garmin.account().zones = zones(190);
    home.ok("sync");
    let before = loads(&home)[0];
    garmin.account().zones = zones(178);
    garmin.account().activities.push(Activity::run("2026-06-21", 10.0).heart(150));
    home.now("2026-06-21").ok("sync");
    assert!(loads(&home)[0] == before && loads(&home)[1] > before * 1.2, "{:?}", loads(&home));
    has(&holding(&home, "run", "max_hr"), json!({ "value": 178, "origin": "garmin", "from": "2026-06-21" }));
    has(&holding(&home, "ride", "max_hr"), json!({ "value": 172 }));
}

#[test]
fn a_later_exports_zones_leave_the_earlier_ones_days_alone() {
    let home = Home::at(TODAY);
    let import = |last: &str, max: u32| {
        let activities = export(&[Activity::run("2024-06-20", 10.0).heart(150), Activity::run(last, 5.0)]);
        let zones = json!([{ "sport": "DEFAULT", "maxHeartRateUsed": max }]).to_string();
        home.write(
            "export.zip",
            zipped(&[
                ("1_summarizedActivities.json", activities.as_bytes()),
                ("1_heartRateZones.json", zones.as_bytes()),
            ]),
        );
        home.ok("import export.zip");
        loads(&home)[0]
    };
    assert_eq!(import("2024-07-01", 190), import("2026-06-01", 178));
    has(&holding(&home, "run", "max_hr"), json!({ "value": 178 }));
}

#[test]
fn ftp_and_threshold_pace_are_estimated_from_best_efforts() {
    let home = Home::at(TODAY);
    home.record(&[Track::ride("2026-06-01").watts(20, 150).watts(20, 300).watts(10, 150)]);
    home.ok("log 2026-06-07 run --distance 10km --duration 41:21 --race");
    has(&holding(&home, "ride", "ftp"), json!({ "value": 285, "origin": "estimated" }));
    // Daniels' tables give 4:15/km for a VDOT of 50.
    near(&holding(&home, "run", "threshold_pace")["value"], 255.0, 2.0);
}

#[test]
fn what_cannot_be_a_threshold_is_refused_or_warned_of() {
    let home = Home::at(TODAY);
    for (flags, cause) in [
        ("", "at least one"),
        ("--max-hr 19", "100 to 250"),
        ("--max-hr 160 --hr 170", "must be below --max-hr"),
        ("--ftp -5", "30 to 1000"),
        ("--pace 4.33", "4:20/km"),
        ("--pace 1:45/100m", "--sport swim"),
        ("--sport ride --pace 2:00/km", "--ftp"),
    ] {
        says(&home.fails(&format!("threshold set {flags}")), &[cause]);
    }
    says(&home.ok("threshold set --pace '7:00 min/mi'"), &["4:21/km"]);
    says(&home.ok("threshold set --sport swim --pace 1:45"), &["1:45/100 m"]);
    home.ok("threshold set --max-hr 160");
    says(&home.ok("threshold set --hr 170"), &["warning", "does not fit"]);
}
