//! Load, fitness, fatigue and form.

use serde_json::{Value, json};

use crate::support::{Activity, Home, day, has, items, near, says};

const START: &str = "2026-01-01";

/// One activity a day with these loads, seen on the morning after the last.
fn after(loads: &[f64]) -> Home {
    let home = Home::at(&day(START, loads.len() as i64));
    let trained = (0..).zip(loads).filter(|(_, load)| **load > 0.0);
    home.import(
        &trained
            .map(|(offset, load)| Activity::run(&day(START, offset), 10.0).load(*load))
            .collect::<Vec<_>>(),
    );
    home
}

#[test]
fn the_recurrence_gives_the_worked_numbers() {
    let days = after(&[100.0; 42]).rows("training_load");
    for (index, ctl, atl) in [(0, 2.3528, 13.3122), (6, 15.3518, 63.2121), (41, 63.2121, 99.7521)] {
        has(&days[index], json!({ "ctl": ctl, "atl": atl, "load": 100 }));
    }
}

#[test]
fn current_form_is_the_last_closed_days_and_todays_training_shows_apart() {
    let mut home = Home::at("2026-06-15");
    home.set("FORMD_LOAD__INITIAL", "60").plan("2026-06-16,Long 30 km\n");
    home.ok("log today run --load 200");
    has(
        &home.load(),
        json!({ "current": { "tsb": 0 }, "today_so_far": { "tsb": -15.3 }, "warming_up": false }),
    );
    home.now("2026-06-16T06:00:00Z").ok("judge");
    let status = home.load();
    has(
        &status,
        json!({ "current": { "date": "2026-06-15", "ctl": 63.3, "atl": 78.6, "tsb": -15.3 }, "tsb_zone": "fatigued" }),
    );
    assert_eq!(status["today_so_far"]["load"], 0.0, "a planned workout adds nothing");
}

#[test]
fn a_short_history_is_said_to_be_warming_up() {
    let home = after(&[60.0; 30]);
    has(&home.load(), json!({ "tsb_zone": "very fatigued", "warming_up": true, "ctl_direction": "rising" }));
    says(&home.ok("brief"), &["very fatigued", "warming up"]);
    has(
        &home.call("daily_snapshot", json!({}))["readiness"]["signals"],
        json!([{ "name": "form", "concern": "not used" }]),
    );
    assert_eq!([126, 127].map(|days| after(&vec![60.0; days]).load()["warming_up"] == true), [true, false]);
}

#[test]
fn the_status_holds_monotony_ramp_and_thirty_days_newest_first() {
    near(&after(&[60.0, 0.0, 80.0, 50.0, 0.0, 120.0, 40.0]).load()["monotony"], 1.26, 0.0);
    let status = after(&[100.0; 42]).load();
    has(
        &status,
        json!({ "monotony": null, "ramp_7d": 6.7, "ctl_pct_change_14d": 29.9, "estimated_share": 0 }),
    );
    assert_eq!((items(&status["history_30d"]).len(), &status["history_30d"][0]), (30, &status["current"]));
}

#[test]
fn a_tsb_just_past_an_edge_is_shown_inside_its_zone() {
    // One day's load L leaves TSB at -0.109594 L.
    for (load, zone, shown) in [
        (182.4, "fatigued", "-20.0"),
        (182.6, "very fatigued", "-20.1"),
        (91.2, "neutral", "-10.0"),
        (91.3, "fatigued", "-10.1"),
    ] {
        says(&after(&[load]).ok("brief"), &[&format!("  {zone}: TSB {shown}")]);
    }
}

#[test]
fn each_load_names_its_source() {
    let mut home = Home::at("2026-06-20");
    home.set("FORMD_ATHLETE__MAX_HR", "190")
        .set("FORMD_ATHLETE__RESTING_HR", "50")
        .set("FORMD_ATHLETE__THRESHOLD_HR", "170");
    let mut history: Vec<Activity> =
        (1..=6).map(|date| Activity::run(&format!("2026-06-0{date}"), 10.0)).collect();
    history.extend([
        Activity::new("2026-06-10", "running", 13.0, 60.0).heart(170),
        Activity::new("2026-06-11", "cycling", 25.0, 60.0).with("activityTrainingLoad", 8),
        Activity::run("2026-06-12", 10.0).load(0.0),
        Activity::run("2026-06-13", 10.0).load(123.0),
    ]);
    home.import(&history);
    home.ok("log 2026-06-14 swim --distance 1500m");
    home.ok("log 2026-06-15 strength --duration 30m --load 17");
    has(
        &home.call("query_activities", json!({ "limit": 8 }))["activities"],
        json!([
            { "load_source": "typed", "load": 17 },
            { "load_source": "distance", "load": 29.17 },
            { "load_source": "garmin", "load": 123 },
            { "load_source": "heart_rate" },
            { "load_source": "duration", "load": 50 },
            { "load_source": "heart_rate", "load": 100 },
            { "load_source": "pace", "load": 59.58 },
            { "load_source": "duration", "load": 59.58 },
        ]),
    );
    // Each load's part in CTL has decayed since its day.
    let in_fitness = |activity: &Value| {
        let days_ago = 19 - activity["date"].as_str().unwrap()[8..].parse::<i32>().unwrap();
        activity["load"].as_f64().unwrap() * (-f64::from(days_ago) / 42.0).exp()
    };
    let all = home.all_activities()["activities"].take();
    let is_estimate =
        |activity: &&Value| activity["load_source"] != "typed" && activity["load_source"] != "garmin";
    let estimated: f64 = items(&all).iter().filter(is_estimate).map(in_fitness).sum();
    near(&home.load()["estimated_share"], estimated / items(&all).iter().map(in_fitness).sum::<f64>(), 0.005);
}

#[test]
fn estimates_take_garmins_scale_by_a_factor_that_stops_moving() {
    let mut home = Home::at("2026-06-20");
    home.set("FORMD_ATHLETE__MAX_HR", "190").set("FORMD_ATHLETE__THRESHOLD_HR", "145");
    let hour = |offset| Activity::new(&day(START, offset), "running", 11.0, 60.0);
    let mut history: Vec<Activity> =
        (1..=30).map(|offset| hour(offset).load(180.0)).chain([hour(0).heart(145)]).collect();
    home.import(&history);
    near(&home.rows("training_load")[0]["load"], 180.0, 0.01);
    history.extend((31..60).map(|offset| hour(offset).load(400.0)));
    home.import(&history);
    near(&home.rows("training_load")[0]["load"], 180.0, 0.01);
    home.set("FORMD_LOAD__MODEL", "heart_rate").ok("judge");
    assert!(home.rows("training_load")[..60].iter().all(|day| day["load"] == 100.0));
    has(
        &home.load()["estimates"],
        json!({ "max_hr": { "source": "settings" }, "resting_hr": { "source": "estimated" } }),
    );
}

#[test]
fn a_past_day_can_be_replayed() {
    let mut home = after(&[100.0; 42]);
    home.now("2026-01-08T07:00:00Z").ok("judge");
    has(
        &home.load(),
        json!({ "current": { "date": "2026-01-07", "ctl": 15.4 }, "today_so_far": { "load": 0 } }),
    );
}

#[test]
fn old_form_is_never_shown_as_todays() {
    let mut home = after(&[100.0; 10]);
    assert_eq!(home.load()["freshness"]["stale"], false);
    let status = home.now("2026-01-14").load();
    has(
        &status,
        json!({ "current": { "date": "2026-01-10" }, "freshness": { "stale": true, "closed_through": "2026-01-10" } }),
    );
    says(&home.ok("brief"), &["stale", "Last judged on 2026-01-11", "Sat 10 Jan"]);
    assert_eq!(
        ["2026-01-17", "2026-01-18"].map(|today| home
            .now(today)
            .run("judge")
            .code
            .and(home.run("status").code)),
        [Some(0), Some(1)]
    );
}

#[test]
fn judging_again_writes_no_row_but_that_of_freshness() {
    let mut home = after(&[50.0; 200]);
    let before = home.judgments();
    let an_hour_later = format!("{}T13:00:00Z", day(START, 200));
    says(
        &home.now(&an_hour_later).ok("judge"),
        &[&format!("Judged {} rows, with 1 change.", before.len() + 1)],
    );
    assert_eq!(home.judgments(), before);
}

#[test]
fn a_backfill_is_one_line_for_its_old_changes_and_one_for_each_recent_one() {
    let mut home = after(&[50.0; 200]);
    let before = home.rows("training_load");
    let hard_run = |offset| Activity::run(&format!("{} 18:00", day(START, offset)), 30.0).load(400.0);
    let an_hour_later = format!("{}T13:00:00Z", day(START, 200));
    home.now(&an_hour_later).import(&(0..200).step_by(9).map(hard_run).collect::<Vec<_>>());
    let relabelled =
        home.rows("training_load").into_iter().zip(&before).filter(|(new, old)| new["label"] != old["label"]);
    let days: Vec<String> = relabelled.map(|(new, _)| new["date"].as_str().unwrap().to_owned()).collect();
    let (old, recent) = days.split_at(days.partition_point(|date| *date < day(START, 200 - 14)));
    assert!(old.len() > 20 && !recent.is_empty());

    let summary =
        format!("files were imported: {} changes from {} to {}", old.len(), old[0], old[old.len() - 1]);
    let one_each = recent.iter().rev().map(|date| json!({ "date": date, "subject": "" }));
    let expected: Vec<Value> = one_each.chain([json!({ "subject": "summary", "cause": summary })]).collect();
    has(&home.call("what_changed", json!({ "since": an_hour_later }))["changes"], expected.into());
}
