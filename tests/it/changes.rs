//! The change log: every change that matters is in it, with its true cause.

use serde_json::{Value, json};

use crate::support::{Activity, Home, Kind, StandIn, has, items, says};

const TODAY: &str = "2026-06-15";

fn verdict_changes(home: &Home) -> Vec<Value> {
    let changes = home.call("what_changed", json!({ "since": "2026-01-01" }))["changes"].take();
    items(&changes).iter().filter(|change| change["kind"] == "plan_day").cloned().collect()
}

#[test]
fn a_verdict_that_keeps_its_label_is_logged_when_its_qualifiers_change() {
    let (home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded("2026-06-01", "2026-06-15 11:00");
    home.plan("2026-06-10,Long 15 km (HR < 150)\n2026-06-11,Rest\n");
    let on_target = "on_target, as_prescribed";
    for (activities, old, new) in [
        (vec![Activity::run("2026-06-10", 15.0).heart(140)], None, on_target),
        (vec![Activity::run("2026-06-10", 10.0).heart(140)], Some(on_target), "short, as_prescribed"),
        (vec![Activity::run("2026-06-10", 10.0).heart(160)], Some("short, as_prescribed"), "short, too_hard"),
        (
            vec![Activity::run("2026-06-11", 15.0).heart(140)],
            Some("short, too_hard"),
            "on_target, as_prescribed, moved_to 2026-06-11",
        ),
    ] {
        garmin.account().activities = activities;
        home.ok("sync");
        let changes = verdict_changes(&home);
        let latest = changes.iter().find(|change| change["date"] == "2026-06-10").unwrap();
        has(latest, json!({ "new_label": "done", "old_qualifiers": old, "new_qualifiers": new }));
    }
    let trim = "from done, on target, as prescribed, to done, short, as prescribed (new figures for the run came from Garmin)";
    says(&home.ok("plan show 2026-06-10"), &[trim]);
    says(&home.ok("brief"), &["Changed", "moved to 2026-06-11"]);

    let logged = verdict_changes(&home).len();
    garmin.account().activities = vec![Activity::run("2026-06-11", 14.5).heart(141)];
    home.ok("sync");
    assert_eq!(verdict_changes(&home).len(), logged, "a figure that changes no label is no change");
}

#[test]
fn training_on_a_rest_day_and_a_graded_workout_that_goes_are_logged() {
    let home = Home::at(TODAY);
    home.plan("2026-06-10,Easy 5 km\n2026-06-10,Swim 1 km\n2026-06-14,Rest\n");
    says(&home.ok("log 2026-06-14 ride --duration 2h"), &["from rest to rest, trained on rest day"]);
    home.ok("plan set 2026-06-10 rest");
    has(
        &verdict_changes(&home)[0],
        json!({ "subject": "2026-06-10.2", "old_label": "missed", "new_label": "removed" }),
    );
}

#[test]
fn a_day_that_opens_again_names_the_clock_or_the_new_account() {
    let mut home = Home::at(TODAY);
    home.plan("2026-06-12,Easy 8 km\n2026-06-14,Easy 8 km\n");
    let garmin = StandIn::start(Kind::Garmin);
    home.connect(&garmin);
    home.ok("judge");
    has(
        &verdict_changes(&home)[0],
        json!({ "new_label": "pending", "cause": "Garmin is connected now, so the day waits for its uploads" }),
    );

    // Patience closes the first day, and the second is run.
    garmin.account().activities =
        vec![Activity::new("2026-06-14", "running", 8.0, 44.0).with("manualActivity", true)];
    home.now("2026-06-20").ok("sync");
    assert_eq!(home.verdicts(), ["missed", "done on_target"]);
    home.now("2026-06-13").ok("sync");
    assert_eq!(home.verdicts(), ["pending awaiting_sync", "pending"]);
    let causes =
        home.select("SELECT cause FROM judgment_changes WHERE kind = 'plan_day' AND at < '2026-06-14'");
    assert_eq!(causes, ["the clock was set back"; 2]);
}
