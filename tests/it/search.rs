//! Finding and sorting activities, by the tool and in the terminal.

use serde_json::{Value, json};

use crate::support::{Activity, Home, day, has, items, says};

fn history() -> Home {
    let home = Home::at("2026-06-17");
    home.ok("threshold set --from 2020-01-01 --max-hr 190 --hr 170");
    let named = |name: &str, date, kind, km, minutes, heart| {
        Activity::new(date, kind, km, minutes).heart(heart).with("activityName", name)
    };
    let race = named("Café Parkrun", "2021-05-01", "running", 5.0, 20.0, 175);
    home.import(&[
        race.clone(),
        named("Long", "2026-05-01", "running", 30.0, 170.0, 140),
        named("Nearly", "2026-06-01", "running", 29.9, 150.0, 155),
        named("Spin", "2026-06-10", "cycling", 40.0, 80.0, 120),
    ]);
    home.ok(&format!("activity {} --race", race.id()));
    home
}

fn names(home: &Home, arguments: Value) -> String {
    let found = home.call("query_activities", arguments);
    items(&found["activities"])
        .iter()
        .map(|activity| activity["name"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn a_search_is_of_all_time_and_each_filter_and_order_holds() {
    let home = history();
    for (arguments, expected) in [
        (json!({}), "Spin, Nearly"),
        (json!({ "sort": "newest" }), "Spin, Nearly, Long, Café Parkrun"),
        (json!({ "text": "PARKRUN cafe" }), "Café Parkrun"),
        (json!({ "text": "parkrun", "from": "2022-01-01" }), ""),
        (json!({ "text": "%" }), ""),
        (json!({ "min_km": 30, "sport": "run" }), "Long"),
        (json!({ "min_km": "29.9", "sport": "run" }), "Nearly, Long"),
        (json!({ "min_mi": 20 }), "Spin"),
        (json!({ "effort": "moderate" }), "Nearly"),
        (json!({ "race": true }), "Café Parkrun"),
        (json!({ "race": false, "sport": "run" }), "Nearly, Long"),
        (json!({ "sort": "longest", "limit": 2 }), "Spin, Long"),
        (json!({ "sort": "fastest", "sport": "run" }), "Café Parkrun, Nearly, Long"),
        (json!({ "sort": "hardest", "limit": 1 }), "Nearly"),
        (json!({ "from": "2026-06-10", "to": "yesterday" }), "Spin"),
    ] {
        assert_eq!(names(&home, arguments.clone()), expected, "{arguments}");
    }
    has(
        &home.call("query_activities", json!({ "min_km": 29, "limit": 1 })),
        json!({ "truncated": true, "totals": { "count": 3, "distance_m": 99_900 } }),
    );
    says(&home.refuses("query_activities", json!({ "min_km": -1 })), &["`min_km`", "0 or more"]);
    says(&home.refuses("query_activities", json!({ "race": "maybe" })), &["`race`", "true or false"]);
    says(&home.refuses("query_activities", json!({ "from": "block" })), &["no training plan"]);
}

#[test]
fn a_fragment_is_not_the_fastest() {
    let home = history();
    let sprint = |date, minutes| Activity::new(date, "running", 0.9, minutes).with("activityName", date);
    home.import(&[sprint("2026-06-02", 2.98), sprint("2026-06-03", 3.0)]);
    assert_eq!(
        names(&home, json!({ "sort": "fastest", "sport": "run", "limit": 2 })),
        "2026-06-03, Café Parkrun"
    );
}

#[test]
fn a_search_that_finds_many_tells_less_of_each_unless_all_is_asked_for() {
    let home = Home::at("2026-06-17");
    home.import(
        &(1..=5).map(|back| Activity::run(&day("2026-06-17", -back), 8.0).heart(140)).collect::<Vec<_>>(),
    );
    let heart = |arguments| home.call("query_activities", arguments)["activities"][0]["mean_hr"].take();
    let told = [
        json!({}),
        json!({ "min_km": 1, "limit": 4 }),
        json!({ "min_km": 1, "detail": "full" }),
        json!({ "min_km": 1 }),
        json!({ "detail": "brief" }),
    ];
    assert_eq!(told.map(|arguments| heart(arguments).is_number()), [true, true, true, false, false]);
}

#[test]
fn the_terminal_lists_them_with_the_same_filters() {
    let home = history();
    says(
        &home.ok("activities"),
        &["2021-05-01", "5.0 km", "4:00/km", "race", "Café Parkrun", "4 activities"],
    );
    let longest = home.ok("activities --sport run --sort longest --min-km 10 --limit 1");
    assert!(
        longest.contains("Long") && !longest.contains("Nearly") && longest.contains("1 of 2 activities"),
        "{longest}"
    );
    has(
        &home.json("activities --race --text parkrun --effort hard --json"),
        json!({ "totals": { "count": 1 } }),
    );
    says(&home.ok("activities --from today"), &["No activity matches"]);
    says(&home.fails("activities --from 17/06/2026"), &["YYYY-MM-DD"]);
}
