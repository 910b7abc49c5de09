//! The analysis tools, bad arguments, and that every reader shows the stored label.

use serde_json::{Value, json};

use crate::support::{Activity, Daemon, Home, day, has, items, near, project, says};

const TODAY: &str = "2026-06-15";

/// The expected figures come from `tests/external/reference_statistics.py`, which builds the same series.
fn with_gaps() -> Home {
    let (home, garmin) = Home::connected(TODAY);
    for back in (0..100).filter(|back| back % 7 != 3 && back % 11 != 5) {
        let hrv = 60.0 - 0.15 * back as f64 + (back * 37 % 13) as f64 - if back == 9 { 25.0 } else { 0.0 };
        garmin.account().night(
            &day(TODAY, -back),
            6.0 + ((back + 1) * 37 % 13) as f64 / 8.0 + (back % 4) as f64 / 4.0,
            hrv,
        );
    }
    garmin.account().uploaded(&day(TODAY, -99), "2026-06-15 09:00");
    home.ok("sync");
    home
}

#[test]
fn the_statistics_agree_with_scipy() {
    let home = with_gaps();
    let cases: Value =
        serde_json::from_slice(&std::fs::read(project("tests/it/reference_statistics.json")).unwrap())
            .unwrap();
    for case in items(&cases) {
        let answer = home.call(case["tool"].as_str().unwrap(), case["arguments"].clone());
        for (pointer, expected) in case["expected"].as_object().unwrap() {
            let actual = answer.pointer(pointer).unwrap_or(&Value::Null);
            match expected.as_f64() {
                Some(number) => near(
                    actual,
                    number,
                    if ["/delta_pct", "/effective_n"].contains(&pointer.as_str()) { 0.051 } else { 0.0051 },
                ),
                None => assert_eq!(actual, expected, "{pointer} of {case}"),
            }
        }
    }
}

#[test]
fn two_series_that_merely_drift_could_be_chance() {
    let home = Home::at(TODAY);
    home.import(
        &(1..200)
            .map(|back| Activity::run(&day(TODAY, -back), 10.0).load(200.0 - back as f64))
            .collect::<Vec<_>>(),
    );
    has(
        &home.call("correlate", json!({ "metric_a": "ctl", "metric_b": "atl" })),
        json!({ "n": 90, "strength": "strong", "could_be_chance": true }),
    );
}

#[test]
fn too_little_data_gives_a_label_or_an_error() {
    let home = Home::at(TODAY);
    says(&home.refuses("training_load_status", json!({})), &["no training-load data yet"]);
    says(&home.refuses("get_training_plan_progress", json!({})), &["formd plan import"]);
    home.ok("log yesterday run --distance 5km");
    has(
        &home.call("get_metric_trend", json!({ "metric": "load" })),
        json!({ "n": 1, "direction": "no data", "slope_per_day": null }),
    );
    has(
        &home.call("compare_periods", json!({ "metric": "load" })),
        json!({ "b": { "n": 0 }, "magnitude": "no data", "delta_pct": null }),
    );
    has(
        &home.call("correlate", json!({ "metric_a": "load", "metric_b": "ctl" })),
        json!({ "r": null, "strength": "no data" }),
    );
    says(&home.refuses("get_metric_trend", json!({ "metric": "hrv" })), &["no hrv data yet"]);
}

#[test]
fn a_bad_argument_is_named_with_its_value_and_what_would_work() {
    let home = Home::at(TODAY);
    let cases: [(&str, Value, &[&str]); 16] = [
        ("daily_snapshot", json!({ "date": "banana" }), &["`date`", "banana", "YYYY-MM-DD"]),
        ("daily_snapshot", json!({ "date": "2026-02-30" }), &["`date`", "2026-02-30"]),
        ("daily_snapshot", json!({ "date": 5 }), &["`date`", "5", "YYYY-MM-DD"]),
        ("query_activities", json!({ "from": "01/11/2026" }), &["`from`", "ambiguous"]),
        ("query_activities", json!({ "limit": -1 }), &["`limit`", "-1", "from 1"]),
        ("query_activities", json!({ "sport": "jog" }), &["jog", "run, ride"]),
        ("query_activities", json!({ "id": 404 }), &["`id`", "404"]),
        (
            "get_training_plan_progress",
            json!({ "from": "2026-06-10", "to": "2026-06-01" }),
            &["2026-06-10", "after"],
        ),
        ("get_metric_trend", json!({ "metric": "hrv", "days": 0 }), &["`days`", "0"]),
        ("find_anomalies", json!({ "metric": "hrv", "days": 9_999_999 }), &["`days`", "9999999"]),
        ("get_metric_trend", json!({ "metric": "mood" }), &["mood", "resting_hr", "training_minutes"]),
        ("get_metric_trend", json!({}), &["`metric` is missing"]),
        ("compare_periods", json!({ "metric": "hrv", "a_from": "2026-06-01" }), &["`a_to` is missing"]),
        ("correlate", json!({ "metric_a": "hrv", "metric_b": "load", "lag": 1 }), &["`lag`", "`lag_days`"]),
        ("training_load_status", json!({ "days": 3 }), &["`days`", "none"]),
        ("what_changed", json!({ "since": "lately" }), &["`since`", "lately"]),
    ];
    for (tool, arguments, parts) in cases {
        says(&home.refuses(tool, arguments), parts);
    }
}

#[test]
fn four_weeks_against_the_four_before_takes_one_call() {
    let home = Home::at(TODAY);
    let runs = (0..=60).map(|back| Activity::run(&day(TODAY, -back), if back <= 28 { 11.0 } else { 10.0 }));
    home.import(
        &runs.chain([Activity::new("2026-06-01 18:00", "lap_swimming", 2.0, 45.0)]).collect::<Vec<_>>(),
    );
    let answer = home.call("query_activities", json!({}));
    has(
        &answer,
        json!({
            "from": "2026-05-18", "to": TODAY, "truncated": true, "totals": { "count": 30 },
            "by_sport": {
                "run": { "distance_m": 319_000, "previous": { "count": 28, "distance_m": 280_000 }, "delta_pct": 10 },
                "swim": { "distance_text": "2000 m", "delta_pct": null },
            },
        }),
    );
    assert_eq!(
        (items(&answer["activities"]).len(), answer["activities"][0]["date"].as_str()),
        (20, Some(TODAY))
    );
}

#[test]
fn a_change_says_what_it_is_of_and_when_it_is_incomplete() {
    let home = Home::at(TODAY);
    home.import(&[
        Activity::new("2026-05-10", "cycling", 20.0, 50.0),
        Activity::new("2026-06-10", "indoor_cycling", 0.0, 100.0),
    ]);
    let month = home.call("query_activities", json!({ "from": "2026-06-01", "to": "2026-06-30" }));
    has(&month["totals"], json!({ "delta_pct": 100, "delta_of": "duration", "direction": "rising" }));
    says(&month["note"].to_string(), &["have not come yet"]);
    says(
        &home.call("daily_snapshot", json!({ "date": "2026-06-30" }))["note"].to_string(),
        &["last closed day"],
    );
}

#[test]
fn run_sql_is_off_by_default_and_only_reads_within_limits() {
    let mut home = with_gaps();
    says(&home.refuses("run_sql", json!({ "query": "SELECT 1" })), &["mcp.run_sql"]);
    home.set("FORMD_MCP__RUN_SQL", "true");
    let all = home.call("run_sql", json!({ "query": "SELECT label FROM judgments" }));
    assert_eq!((items(&all["rows"]).len(), &all["truncated"]), (200, &json!(true)));
    let (before, endless) =
        (home.judgments(), "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)");
    for (query, cause) in [
        ("DELETE FROM judgments", "read-only"),
        ("PRAGMA user_version = 9", "read-only"),
        ("ATTACH 'other.db' AS other", "read-only"),
        ("VACUUM INTO 'other.db'", "failed"),
        ("SELECT 1; SELECT 2", "failed"),
        (&format!("{endless} SELECT count(*) FROM n"), "limit"),
        (&format!("{endless} SELECT randomblob(200000) FROM n ORDER BY 1"), "limit"),
        ("SELECT zeroblob(1e9)", "limit"),
        ("SELECT tsb FROM form", "training_load_status"),
    ] {
        says(&home.refuses("run_sql", json!({ "query": query })), &[cause, "formd://schema"]);
    }
    assert!(home.judgments() == before && !std::path::Path::new(&home.path("other.db")).exists());
}

#[test]
fn every_reader_shows_the_stored_label_for_each_day_of_the_demo() {
    let mut home = Home::at(TODAY);
    home.ok("demo");
    let (plan, loads, readiness, baselines) =
        (home.rows("plan_day"), home.rows("training_load"), home.rows("readiness"), home.rows("baseline"));
    let on = |rows: &[Value], date: &str| -> Vec<Value> {
        rows.iter().filter(|row| row["date"] == date).map(|row| row["label"].clone()).collect()
    };
    let of = |list: &Value, field: &str| -> Vec<Value> {
        items(list).iter().map(|item| item[field].clone()).collect()
    };
    assert_eq!(of(&home.progress()["days"], "verdict"), of(&json!(plan), "label"));
    assert_eq!(home.load()["tsb_zone"], loads.last().unwrap()["label"]);
    for label in ["go", "easy", "rest"] {
        assert!(readiness.iter().any(|day| day["label"] == label), "the demo never has {label}");
    }
    says(
        &Daemon::start(&home).get("/").body,
        &[&format!("zone-{}", loads.last().unwrap()["label"].as_str().unwrap().replace(' ', "-"))],
    );
    for date in readiness.iter().map(|row| row["date"].as_str().unwrap()).skip(1) {
        let snapshot = home.call("daily_snapshot", json!({ "date": date }));
        assert_eq!(of(&snapshot["workouts"], "verdict"), on(&plan, date));
        assert_eq!(of(&snapshot["metrics"], "position"), on(&baselines, date));
        assert_eq!(snapshot["readiness"]["label"], on(&readiness, date)[0]);
        assert!(on(&loads, date).iter().all(|zone| *zone == snapshot["tsb_zone"]));
        let brief = home.now(date).json("brief --format json");
        assert_eq!(
            (of(&brief["today"], "verdict"), &brief["readiness"]["label"]),
            (on(&plan, date), &on(&readiness, date)[0])
        );
        assert_eq!(brief["tsb_zone"], loads.last().unwrap()["label"]);
    }
}
