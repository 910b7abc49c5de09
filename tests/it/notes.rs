//! `formd note`

use serde_json::json;

use crate::support::{Daemon, Home, has, says};

#[test]
fn a_note_shows_with_its_day_and_its_activities_until_it_is_deleted() {
    let home = Home::at("2026-06-17");
    home.plan("2026-06-16,Easy 8 km\n");
    home.ok("log yesterday run --distance 8km --duration 45m");
    home.ok("note yesterday 'Left knee sore' --rpe 7");
    home.ok("note 2026-06-16 Iced it after");
    let notes = json!([{ "text": "Left knee sore", "rpe": 7 }, { "text": "Iced it after", "rpe": null }]);
    has(&home.call("daily_snapshot", json!({ "date": "yesterday" }))["notes"], notes.clone());
    let activity = home.activity_on("2026-06-16");
    has(&activity["notes"], notes);
    let (id, daemon) = (activity["id"].as_str().unwrap(), Daemon::start(&home));
    let printed =
        ["note yesterday", "plan show yesterday", &format!("activity {id}")].map(|command| home.ok(command));
    let drawn = ["/", "/day/2026-06-16", &format!("/activity/{id}"), "/activities?text=knee"]
        .map(|path| daemon.get(path).body);
    for shown in printed.iter().chain(&drawn) {
        says(shown, &["Left knee sore (RPE 7)"]);
    }
    says(&home.ok("note yesterday --delete"), &["Left knee sore", "Iced it after"]);
    has(&home.activity_on("2026-06-16"), json!({ "notes": null }));
    says(&home.fails("note yesterday --delete"), &["has no note"]);
}

#[test]
fn the_same_words_are_kept_once_and_the_last_effort_is_the_days() {
    let home = Home::at("2026-06-17");
    home.ok("log yesterday run --distance 8km");
    for line in ["Heavy --rpe 3", "Heavy", "--rpe 8"] {
        home.ok(&format!("note yesterday {line}"));
    }
    has(
        &home.call("daily_snapshot", json!({ "date": "yesterday" }))["notes"],
        json!([{ "text": "Heavy", "rpe": 3 }, { "rpe": 8 }]),
    );
    has(&home.call("get_metric_trend", json!({ "metric": "rpe" })), json!({ "n": 1, "mean": 8 }));
}

#[test]
fn a_note_is_found_on_a_day_with_no_activity_and_keeps_the_demo_away() {
    let home = Home::at("2026-06-17");
    home.ok("note 2025-01-05 'Knee hurt on the stairs'");
    home.ok("note today 'Knee fine'");
    let found = home.call("query_activities", json!({ "text": "knee" }));
    has(&found, json!({ "activities": [], "notes": [{ "date": "2026-06-17" }, { "date": "2025-01-05" }] }));
    says(&home.fails("demo"), &["holds real data"]);
}

#[test]
fn a_note_needs_words_or_an_effort_from_1_to_10() {
    let home = Home::at("2026-06-17");
    for taken in ["--rpe 1", "--rpe 10"] {
        home.ok(&format!("note today {taken}"));
    }
    for refused in ["--rpe 0", "--rpe 11", "' '"] {
        home.fails(&format!("note today {refused}"));
    }
}
