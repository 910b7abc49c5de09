//! A block from illness to the finish, as its athlete reads of it.

use serde_json::{Value, json};

use crate::support::block::Block;
use crate::support::{Activity, Home, has, items, says};

fn headings(brief: &Value) -> Vec<&str> {
    items(&brief["sections"]).iter().map(|section| section["heading"].as_str().unwrap()).collect()
}

#[test]
fn the_brief_opens_with_today_and_looks_back_on_the_weeks_first_day() {
    let mut block = Block::until("05-18").begun();
    let monday = block.home.json("brief --format json");
    assert_eq!(
        headings(&monday)[..7],
        ["Today", "Yesterday", "Next", "Readiness", "Form", "Last week", "This week"]
    );
    says(
        monday["text"].as_str().unwrap(),
        &["Today      A rest day.\n", "in 1:40:48 at 5:36/km", "5 of 5 workouts done"],
    );
    block.home.set("FORMD_ATHLETE__WEEK_STARTS", "sunday").ok("judge");
    assert!(!headings(&block.home.json("brief --format json")).contains(&"Last week"));
}

#[test]
fn today_has_its_paces_heart_rates_or_watts() {
    for (workout, expected) in [
        ("Easy 8 km", "Easy 8 km: easy is 4:59-5:51/km, under 151 bpm."),
        ("3 x 2 km at threshold", "3 x 2 km at threshold: threshold pace is 4:17-4:25/km."),
        ("Tempo 8 km at 4:30/km", "Tempo 8 km at 4:30/km."),
        ("Ride 3 x 12 min at 90% FTP", "Ride 3 x 12 min at 90% FTP: 90% of FTP is 225 W."),
        ("Ride 1 h Z2", "Ride 1 h Z2: zone 2 is 138-188 W."),
    ] {
        let home = Home::at("2026-05-20");
        home.plan(&format!("2026-05-20,{workout}\n"));
        home.ok("threshold set --hr 170 --pace 4:20/km");
        home.ok("threshold set --sport ride --ftp 250");
        assert_eq!(home.advice()["today_text"], expected);
    }
}

#[test]
fn a_second_morning_of_rest_says_how_to_excuse_the_days() {
    let brief = |block: Block| block.with_bad_night("05-21").begun().home.ok("brief");
    says(
        &brief(Block::until("05-21").with_bad_night("05-20")),
        &["`formd plan excuse 2026-05-20 2026-05-21`"],
    );
    assert!(!brief(Block::until("05-21")).contains("plan excuse"));
}

#[test]
fn an_excused_week_shows_what_was_lost_and_its_freshness_is_no_good_news() {
    let block = Block::until("05-17").without_runs("05-11", "05-17").begun();
    block.home.ok("plan excuse 2026-05-11 2026-05-17 --reason flu");
    let brief = block.home.json("brief --format json");
    has(
        &brief,
        json!({ "tsb_zone": "fresh", "week": { "workouts": 0, "planned_m": 0, "excused": 5, "excused_m": 52_000 } }),
    );
    says(brief["text"].as_str().unwrap(), &["5 workouts excused (52.0 km)", "no sign of good form"]);
}

#[test]
fn a_jog_on_a_low_morning_is_said_to_have_followed_the_advice() {
    let reason = |block: Block| {
        block.with_run("05-19", 5.0, 30.0, 130).begun().home.row("plan_day", "2026-05-19", "2026-05-19.1")["reason"].to_string()
    };
    says(&reason(Block::until("05-20").with_short_night("05-19")), &["followed the advice"]);
    assert!(!reason(Block::until("05-20")).contains("advice"));
}

#[test]
fn the_right_distance_run_too_hard_is_not_called_on_target() {
    let block = Block::until("05-21").with_run("05-20", 8.0, 36.0, 168).begun();
    let shown = block.home.ok("brief") + &block.home.ok("plan show 2026-05-20");
    assert!(shown.contains("done, too hard") && !shown.contains("on target"), "{shown}");
}

#[test]
fn the_morning_of_a_tune_up_has_its_prediction_and_pace() {
    let block =
        Block::until("05-24").with_run("05-10", 10.0, 45.0, 172).planning("05-24", "10K race").begun();
    says(
        &block.home.ok("brief"),
        &[
            "10K race is today. Race as planned, and hold 4:30/km from the start, for a predicted 45 min.",
            "2.0 km in 9:00",
        ],
    );
}

fn marathon(today: &str) -> Block {
    Block::until(today)
        .ending_in("05-24", "Marathon")
        .with_run("04-26", 21.1, 101.0, 172)
        .without_runs("05-25", "07-12")
}

#[test]
fn the_goal_has_a_chance_and_a_pace_and_the_prediction_is_not_to_the_second() {
    let block = marathon("05-20").begun();
    let outlook_for = |goal: &str| {
        block.home.ok(&format!("plan goal {goal}"));
        block.home.call("race_outlook", json!({}))
    };
    has(
        &outlook_for("3:25:00"),
        json!({ "goal": { "chance": "unlikely" }, "pacing": { "basis": "prediction" } }),
    );
    has(
        &outlook_for("4:00:00"),
        json!({ "goal": { "chance": "likely" }, "pacing": { "basis": "goal", "pace_text": "5:41/km" } }),
    );
    let even = outlook_for("3:40:00");
    has(&even["goal"], json!({ "standing": "in range", "chance": "about even" }));
    assert_eq!(items(&even["pacing"]["splits"]).last().unwrap()["text"], "42.2 km in 3:40:00");
    let brief = block.home.ok("brief");
    says(&brief, &["race week", "Projected about 3:", "about even", "Hold 5:13/km"]);
    assert!(!brief.contains(even["goal"]["prediction"]["finish_text"].as_str().unwrap()), "{brief}");
}

fn after_the_marathon(today: &str, km: f64) -> Block {
    let block = marathon(today).with_run("05-24", km, (242.0 + 58.0 / 60.0) * km / 42.4, 160).begun();
    block.home.ok("plan goal 3:55:00");
    block
}

#[test]
fn every_reader_gives_the_finish_against_the_goal() {
    let home = &after_the_marathon("05-25", 42.4).home;
    let outlook = home.call("race_outlook", json!({}));
    has(&outlook, json!({ "result": { "finish_s": 14_578, "goal_s": 14_100 }, "pacing": null }));
    let snapshot = home.call("daily_snapshot", json!({ "date": "2026-05-24" }));
    has(&snapshot["activities"], json!([{ "race": true }]));
    for shown in [
        home.ok("brief"),
        home.ok("plan show"),
        home.progress().to_string(),
        outlook.to_string(),
        snapshot.to_string(),
    ] {
        says(&shown, &["4:02:58, 7:58 slower than the goal of 3:55:00"]);
    }
    assert_eq!(home.ok("brief").matches("4:02:58").count(), 1);
    says(&home.ok("backtest"), &["2026-05-24", "4:02:58"]);
}

#[test]
fn a_marathon_stopped_at_35_km_is_short() {
    let home = &after_the_marathon("05-25", 35.0).home;
    has(
        &home.row("plan_day", "2026-05-24", "2026-05-24.1"),
        json!({ "label": "done", "execution": "short" }),
    );
    let result = home.call("race_outlook", json!({}))["result"].take();
    assert!(result["finish_s"].is_null() && result["text"].to_string().contains("not finished"), "{result}");
}

#[test]
fn a_warm_up_is_no_part_of_a_races_time_and_does_not_finish_it() {
    let result = |planned: &str, done: &[(&str, f64, f64)]| {
        let home = Home::at("2026-05-25");
        home.plan(&format!("2026-05-24,\"{planned}\"\n"));
        home.ok("plan goal 45:00");
        let run = |(at, km, minutes): &(&str, f64, f64)| {
            Activity::new(&format!("2026-05-24 {at}"), "running", *km, *minutes)
        };
        home.import(&done.iter().map(run).collect::<Vec<_>>());
        home.progress()["result"]["finish_s"].as_f64()
    };
    let with_warm_up = "2 km warm up, 10 km race, 2 km cool down";
    assert_eq!(result("10K race", &[("08:30", 2.0, 12.0), ("09:00", 8.0, 32.0)]), None);
    assert_eq!(result("10K race", &[("09:00", 2.0, 9.0), ("09:10", 8.0, 36.0)]), Some(2700.0));
    assert_eq!(result(with_warm_up, &[("09:00", 14.0, 68.0)]), None);
    assert_eq!(
        result(with_warm_up, &[("08:40", 2.0, 12.0), ("09:00", 10.0, 44.0), ("09:50", 2.0, 13.0)]),
        Some(2640.0)
    );
}

#[test]
fn a_race_straight_after_a_fever_gets_no_pace() {
    let block = Block::until("07-12").without_runs("07-06", "07-11").begun();
    block.home.ok("plan excuse 2026-07-06 2026-07-11 --reason fever");
    let brief = block.home.ok("brief");
    says(&brief, &["only if you are quite well", "doctor"]);
    assert!(["as planned", "/km", "Splits", "easy"].iter().all(|words| !brief.contains(words)), "{brief}");
}

#[test]
fn the_days_after_the_plan_are_recovery_and_still_show_the_week() {
    let block = after_the_marathon("05-27", 42.4);
    block.garmin.account().activities.push(Activity::new("2026-05-26", "cycling", 20.0, 50.0));
    block.home.ok("sync");
    says(
        &block.home.ok("brief"),
        &[
            "recovering from a race",
            "The plan has ended",
            "This week  1 activity, 50 min, 20.0 km ride.",
            "4:02:58",
        ],
    );
}

#[test]
fn a_triathletes_week_is_compared_by_sport() {
    let home = Home::at("2026-05-21");
    home.plan("2026-05-18,Swim 2000 m\n2026-05-19,Ride 2 h\n2026-05-20,Run 45 min\n2026-05-22,Swim 1500 m\n");
    home.import(&[
        Activity::new("2026-05-18", "lap_swimming", 2.0, 50.0),
        Activity::new("2026-05-19", "cycling", 55.0, 115.0),
        Activity::new("2026-05-20", "running", 8.0, 44.0),
    ]);
    assert_eq!(
        home.progress()["weeks"][0]["volume_text"],
        "44 min of 45 min run; 1 h 55 min of 2 h ride; 2000 of 3500 m swim"
    );
}

#[test]
fn no_brief_waits_for_a_night_that_never_comes() {
    let block = Block::until("05-20");
    block.garmin.account().sleep.clear();
    block.garmin.account().hrv.clear();
    block.garmin.account().uploaded("2026-03-02", "2026-05-19 22:00");
    let home = &block.begun().home;
    let shown = home.ok("brief --wait 1h") + &home.call("daily_snapshot", json!({}))["readiness"].to_string();
    assert!(!shown.to_lowercase().contains("waiting"), "{shown}");
}
