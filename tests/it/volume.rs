//! `training_summary`, and the metrics of training. 2026-06-17 is a Wednesday.

use serde_json::{Value, json};

use crate::support::{Activity, Home, Track, day, has, items, near, says};

fn summary(home: &Home, arguments: Value) -> Value {
    home.call("training_summary", arguments)
}

fn runs(home: &Home, runs: &[(&str, f64)]) {
    home.import(&runs.iter().map(|(date, km)| Activity::run(date, *km)).collect::<Vec<_>>());
}

#[test]
fn an_unfinished_period_is_held_against_the_same_days() {
    let home = Home::at("2026-06-17");
    let earlier = [
        ("2025-06-02", 5.0),
        ("2025-06-16", 3.0),
        ("2025-06-20", 40.0),
        ("2026-05-16", 10.0),
        ("2026-05-17", 6.0),
        ("2026-05-31", 20.0),
    ];
    runs(&home, &[&earlier[..], &[("2026-06-01", 12.0)]].concat());
    let months = summary(&home, json!({ "by": "month" }));
    assert_eq!(items(&months["periods"]).len(), 12);
    has(
        &months["periods"][0],
        json!({
            "from": "2026-06-01", "to": "2026-06-17", "unfinished": true, "compared_through": "2026-06-16", "count": 1, "distance_m": 12_000,
            "previous": { "to": "2026-05-16", "distance_m": 10_000, "delta_pct": 20, "text": "up 20% from 10.0 km" },
            "year_before": { "to": "2025-06-16", "distance_m": 8000, "delta_pct": 50 },
        }),
    );
    // April is shorter than May, and the history began after May of last year.
    has(
        &months["periods"][1],
        json!({ "unfinished": null, "longest_m": 20_000, "previous": { "to": "2026-04-30", "text": "against none" }, "year_before": null }),
    );
    has(
        &months,
        json!({ "totals": { "count": 4, "distance_m": 48_000 }, "biggest": { "from": "2026-05-01" }, "biggest_ever": { "text": "48.0 km in June 2025" } }),
    );

    home.ok("log today run --distance 4km --duration 22m --at 07:00");
    has(
        &summary(&home, json!({ "by": "month" }))["periods"][0],
        json!({ "compared_through": null, "previous": { "distance_m": 16_000, "direction": "flat" } }),
    );
}

#[test]
fn a_whole_month_is_held_against_a_whole_month_and_a_range_cuts_its_periods() {
    let home = Home::at("2024-05-10");
    runs(
        &home,
        &[
            ("2023-02-28", 7.0),
            ("2024-01-31", 10.0),
            ("2024-02-29", 14.0),
            ("2024-03-09", 1.0),
            ("2024-03-10", 2.0),
            ("2024-04-11", 4.0),
        ],
    );
    let february = summary(&home, json!({ "by": "month", "from": "2024-02-01", "to": "2024-02-29" }));
    has(
        &february["periods"],
        json!([{ "previous": { "to": "2024-01-31", "delta_pct": 40 }, "year_before": { "to": "2023-02-28", "delta_pct": 100 } }]),
    );
    says(
        february["summary"].as_str().unwrap(),
        &["February 2024: 1 run (14.0 km", "up 40% from 10.0 km in the month before"],
    );
    let cut = summary(&home, json!({ "by": "month", "from": "2024-03-10", "to": "2024-04-10" }));
    has(
        &cut,
        json!({ "totals": { "distance_m": 2000 }, "periods": [{ "from": "2024-04-01", "to": "2024-04-10" }, { "from": "2024-03-10", "to": "2024-03-31" }] }),
    );
    has(
        &summary(&home, json!({ "from": "1900-01-01" })),
        json!({ "truncated": true, "totals": { "count": 6 } }),
    );
}

#[test]
fn weeks_start_on_the_athletes_day_and_several_sports_go_by_time() {
    let mut home = Home::at("2026-06-17");
    home.set("FORMD_ATHLETE__WEEK_STARTS", "sunday").set("FORMD_ATHLETE__POOL_UNITS", "yd");
    home.import(&[
        Activity::new("2026-06-02", "cycling", 60.0, 120.0),
        Activity::new("2026-06-13", "running", 25.0, 150.0),
        Activity::new("2026-06-14", "lap_swimming", 1.8288, 40.0),
    ]);
    let all = summary(&home, json!({}));
    has(
        &all["periods"][0],
        json!({ "from": "2026-06-14", "by_sport": { "swim": { "distance_text": "2000 yd" } } }),
    );
    has(&all["periods"][1]["previous"], json!({ "delta_of": "duration", "text": "up 25% from 2 h" }));
    has(&all["biggest"], json!({ "from": "2026-06-07", "of": "duration" }));
    has(
        &summary(&home, json!({ "sport": "ride" }))["biggest"],
        json!({ "from": "2026-05-31", "of": "distance" }),
    );
    has(&summary(&home, json!({ "sport": "walk" })), json!({ "biggest": null, "totals": { "count": 0 } }));
}

#[test]
fn a_block_is_held_against_as_much_of_the_plan_before() {
    let mut home = Home::at("2026-03-01");
    home.plan("2026-03-02,Easy 5 km\n2026-03-29,Easy 5 km\n");
    home.now("2026-06-17");
    runs(
        &home,
        &[
            ("2026-03-02", 5.0),
            ("2026-03-10", 5.0),
            ("2026-03-11", 30.0),
            ("2026-04-15", 9.0),
            ("2026-06-09", 15.0),
        ],
    );
    home.write("next.csv", "date,workout\n2026-06-08,Easy 5 km\n2026-07-05,Easy 5 km\n");
    home.ok("plan import next.csv --new");
    has(
        &summary(&home, json!({ "by": "block" })),
        json!({
            "totals": { "distance_m": 55_000 },
            "periods": [{ "from": "2026-06-08", "previous": { "from": "2026-03-02", "to": "2026-03-10", "delta_pct": 50 } }, { "to": "2026-03-29", "distance_m": 40_000 }],
        }),
    );
}

#[test]
fn a_block_that_outlasts_the_one_before_is_compared_as_far_as_that_went() {
    let mut home = Home::at("2026-03-01");
    home.plan("2026-03-02,Easy 5 km\n2026-03-15,Easy 5 km\n");
    home.now("2026-06-17");
    home.import(&(0..15).map(|week| Activity::run(&day("2026-03-03", week * 7), 10.0)).collect::<Vec<_>>());
    home.write("next.csv", "date,workout\n2026-04-06,Easy 5 km\n2026-07-05,Easy 5 km\n");
    home.ok("plan import next.csv --new");
    let blocks = summary(&home, json!({ "by": "block" }));
    has(
        &blocks["periods"][0],
        json!({ "count": 10, "compared_through": "2026-04-19", "previous": { "delta_pct": 0 } }),
    );
    says(
        blocks["summary"].as_str().unwrap(),
        &["level with 20.0 km in the block before, over the same 14 days of each"],
    );
    says(
        summary(&home, json!({ "by": "block", "from": "2026-01-01" }))["summary"].as_str().unwrap(),
        &["In 2 blocks from", "12 runs"],
    );
}

#[test]
fn a_period_that_the_history_hardly_covers_is_no_yardstick() {
    // The 167 days of this year so far allow 16 at the start of the last.
    for (first, is_partial) in [("2025-01-17", false), ("2025-01-18", true)] {
        let home = Home::at("2026-06-17");
        runs(&home, &[(first, 5.0), ("2026-06-01", 50.0)]);
        let years = summary(&home, json!({ "by": "year" }));
        assert_eq!(years["periods"][0]["previous"]["partial"] == true, is_partial);
        assert_eq!(years["summary"].as_str().unwrap().contains("up 900%"), !is_partial);
    }
}

#[test]
fn a_question_with_nothing_behind_it_says_what_would_work() {
    let home = Home::at("2026-06-17");
    says(&home.refuses("training_summary", json!({})), &["no activity yet", "formd import"]);
    says(&home.refuses("zones_and_records", json!({})), &["no activity yet"]);
    runs(&home, &[("2026-06-16", 5.0)]);
    says(&home.refuses("training_summary", json!({ "by": "block" })), &["formd plan import"]);
    says(&home.refuses("training_summary", json!({ "from": "tomorrow" })), &["has not come"]);
    says(
        &home.refuses("training_summary", json!({ "from": "today", "to": "yesterday" })),
        &["2026-06-17", "after"],
    );
    says(&home.refuses("training_summary", json!({ "by": "day" })), &["week, month, year, block"]);
    says(&home.refuses("get_metric_trend", json!({ "metric": "rpe" })), &["formd note"]);
    says(&home.refuses("get_metric_trend", json!({ "metric": "efficiency" })), &["heart rate"]);
    has(&summary(&home, json!({})), json!({ "days_since_rest": null, "easy_days": { "label": "unknown" } }));
}

#[test]
fn the_easy_share_is_of_time_and_with_no_plan_moderate_runs_are_too_hard() {
    let home = Home::at("2026-06-17");
    home.ok("threshold set --from 2026-01-01 --max-hr 190 --hr 170");
    let run = |date, minutes, heart| Activity::new(date, "running", minutes / 5.5, minutes).heart(heart);
    home.import(&[
        run("2026-06-08", 90.0, 140),
        run("2026-06-10", 30.0, 155),
        Activity::new("2026-06-11", "yoga", 0.0, 60.0),
    ]);
    has(
        &summary(&home, json!({})),
        json!({ "totals": { "easy_share": 0.75 }, "easy_days": { "label": "easy_enough" }, "days_since_rest": 1 }),
    );
    home.import(&[run("2026-06-15", 30.0, 155), run("2026-06-16", 30.0, 166)]);
    has(
        &summary(&home, json!({})),
        json!({ "easy_days": { "label": "too_hard", "too_hard": 2, "checked": 3 }, "last_rest_day": "2026-06-14" }),
    );
}

#[test]
fn efficiency_is_graded_metres_for_each_beat_on_easy_runs_only() {
    let home = Home::at("2026-06-17");
    home.ok("threshold set --from 2026-01-01 --max-hr 190 --hr 170");
    let run =
        |date, kind, minutes: f64, heart| Activity::new(date, kind, minutes / 5.0, minutes).heart(heart);
    home.import(&[
        run("2026-06-08", "running", 15.0, 125),
        run("2026-06-09", "running", 14.9, 125),
        run("2026-06-10", "running", 40.0, 165),
        run("2026-06-11", "treadmill_running", 40.0, 125),
        run("2026-06-12", "cycling", 40.0, 125),
    ]);
    // A climb of 5% costs 1.30 times the level.
    home.record(&[Track::run("2026-06-13").heart(125).gradient(0.05).at(4000.0, 390.0)]);
    let readings = home.call("get_metric_trend", json!({ "metric": "efficiency" }))["readings"].take();
    has(
        &readings,
        json!([{ "date": "2026-06-08", "value": 1.6, "value_text": "1.6 m/beat" }, { "date": "2026-06-13" }]),
    );
    near(&readings[1]["value"], 1.6, 0.03);
    near(&home.row("training_load", "2026-06-13", "")["ascent_m"], 200.0, 6.0);
    has(
        &home.call("get_metric_trend", json!({ "metric": "ride_distance", "days": 8 })),
        json!({ "mean": 1, "unit": "km" }),
    );
}

#[test]
fn garmins_list_gives_its_ascent_in_the_unit_of_its_distances_and_none_is_not_zero() {
    for (unit, metres) in [("km", 1250), ("mi", 381)] {
        let home = Home::at("2026-06-17");
        home.ok("log 2026-06-10 run --distance 5km");
        says(&home.refuses("get_metric_trend", json!({ "metric": "ascent" })), &["no ascent data"]);
        has(&summary(&home, json!({}))["totals"], json!({ "ascent_text": null }));
        home.write("Activities.csv", "Activity Type,Date,Distance,Time,Total Ascent\nRunning,2026-06-14 08:00:01,12.50,02:10:00,\"1,250\"\n");
        home.ok(&format!("import Activities.csv --unit {unit}"));
        has(&summary(&home, json!({}))["totals"], json!({ "ascent_m": metres }));
        has(
            &home.call("get_metric_trend", json!({ "metric": "ascent" }))["latest"],
            json!({ "date": "2026-06-14", "value": metres }),
        );
    }
}

#[test]
fn a_steady_gain_in_efficiency_is_a_change_for_the_better() {
    let home = Home::at("2026-06-17");
    let run = |back: u32| {
        Activity::run(&day("2026-06-17", -3 * i64::from(back)), 8.0).heart(130 + back / 2 + back % 2)
    };
    home.import(&(1..25).map(run).collect::<Vec<_>>());
    let trend = home.call("get_metric_trend", json!({ "metric": "efficiency", "days": 90 }));
    has(&trend, json!({ "direction": "rising", "meaning": "better", "readings": null }));
    says(trend["summary"].as_str().unwrap(), &["a change for the better"]);
}
