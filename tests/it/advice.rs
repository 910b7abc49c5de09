//! The rules of advice, each on both sides of its edges.

use serde_json::{Value, json};

use crate::support::block::{Block, note, on};
use crate::support::{Activity, Home, day, has, items, says};

#[track_caller]
fn is_silent(advice: &Value) {
    has(advice, json!({ "status": "as_planned", "changes": [], "notes": [], "command": null }));
}

#[test]
fn a_week_that_went_to_plan_needs_no_word() {
    let advice = Block::until("05-18").begun().advice();
    is_silent(&advice);
    has(&advice, json!({ "today_text": "A rest day.", "tomorrow_text": "Tomorrow: Intervals 10 km." }));
}

#[test]
fn days_that_are_not_uploaded_are_no_break() {
    for (last_upload, first_unknown) in [("05-16", "05-17"), ("05-11", "05-12")] {
        let block = Block::until("05-18").without_runs(first_unknown, "05-17");
        block.garmin.account().uploaded("2026-03-02", &format!("{} 22:00", on(last_upload)));
        block.garmin.account().sleep.clear();
        block.garmin.account().hrv.clear();
        let block = block.begun();
        has(&block.advice(), json!({ "status": "as_planned", "notes": [{ "topic": "awaiting_sync" }] }));
        let brief = block.home.ok("brief");
        assert!(brief.contains("not uploaded yet") && !brief.contains("missed"), "{brief}");
    }
}

#[test]
fn days_after_the_last_imported_file_are_no_break() {
    let home = Home::at("2026-05-18");
    home.import(&(22..80).map(|back| Activity::run(&day("2026-05-18", -back), 10.0)).collect::<Vec<_>>());
    assert_eq!(home.advice()["notes"], json!([]));
    home.plan(
        &(-30..10).map(|ahead| format!("{},Easy 10 km\n", day("2026-05-18", ahead))).collect::<String>(),
    );
    has(&home.advice(), json!({ "status": "as_planned", "notes": [{ "topic": "no_data" }] }));
    // The athlete's word makes them one.
    home.ok("plan excuse 2026-04-27 2026-05-17 --away");
    has(&home.advice(), json!({ "status": "adjust", "notes": [{ "topic": "break" }] }));
}

#[test]
fn a_long_gap_is_a_break_inside_one_export_and_not_between_two() {
    let runs = |days_ago: std::ops::Range<i64>| {
        days_ago.map(|back| Activity::run(&day("2026-05-19", -back), 8.0)).collect::<Vec<_>>()
    };
    let (one, two) = (Home::at("2026-05-19"), Home::at("2026-05-19"));
    one.import(&[runs(40..80), runs(1..2)].concat());
    says(&note(&one.advice(), "break"), &["38 days without running"]);
    two.import(&runs(40..80));
    two.import(&runs(1..2));
    assert_eq!(two.advice()["notes"], json!([]));
}

#[test]
fn a_new_plan_does_not_forget_an_illness() {
    let block = Block::until("05-19").without_runs("05-17", "05-18").begun();
    block.home.ok("plan excuse 2026-05-17 2026-05-22 --reason fever");
    block.home.ok("plan import plan.csv --new");
    has(
        &block.adapt()["changes"],
        json!([{ "date": "2026-05-19", "action": "replace" }, { "date": "2026-05-21" }]),
    );
}

#[test]
fn an_adapted_plan_that_is_exported_and_imported_is_not_cut_again() {
    let block =
        Block::until("05-19").without_runs("04-20", "05-18").with_run("05-17", 4.0, 24.0, 140).begun();
    block.adapt();
    block.home.write("again.csv", block.home.run("plan export").out + "2026-07-13,Rest\n");
    block.home.ok("plan import again.csv");
    assert_eq!(block.advice()["changes"], json!([]));
}

#[test]
fn reset_takes_a_moved_workout_home_with_no_copy_of_its_replacement() {
    let block = Block::until("05-19").without_runs("05-17", "05-18").begun();
    block.home.ok("plan move 2026-05-24 2026-05-22");
    block.home.ok("plan excuse 2026-05-17 2026-05-19");
    block.adapt();
    block.home.ok("plan reset 2026-05-24");
    assert_eq!(block.workouts("05-22", "05-24"), ["05-23 Easy 6 km", "05-24 Long 18 km"]);
}

#[test]
fn a_key_workout_that_is_made_up_stands_in_place_of_the_days_own() {
    let mut block = Block::until("05-23")
        .without_runs("05-21", "05-21")
        .planning("05-24", "Rest")
        .with_run("05-23", 10.0, 49.0, 158);
    // By noon the run is over.
    block.home.now("2026-05-23");
    has(&block.begun().adapt()["changes"], json!([{ "date": "2026-05-23", "action": "drop" }]));
}

#[test]
fn a_missed_easy_run_is_let_go() {
    let advice = Block::until("05-14").without_runs("05-13", "05-13").begun().advice();
    is_silent(&advice);
    assert!(advice["today_text"].as_str().unwrap().starts_with("Tempo 10 km"));
}

#[test]
fn a_missed_key_workout_is_made_up_only_between_easy_days() {
    for (today, missed) in [("05-20", "05-19"), ("05-18", "05-17")] {
        let advice = Block::until(today).without_runs(missed, missed).begun().advice();
        has(&advice, json!({ "status": "as_planned" }));
        says(&note(&advice, "missed"), &["Let", "go"]);
    }
    let friday = || Block::until("05-22").without_runs("05-21", "05-21");
    says(&note(&friday().begun().advice(), "missed"), &["Thursday's key workout may still be done today"]);
    says(&note(&friday().ending_in("05-31", "10K race").begun().advice(), "missed"), &["Let"]);
    assert_eq!(note(&friday().with_bad_night("05-21").begun().advice(), "missed"), "");
}

#[test]
fn a_key_workout_done_late_puts_off_or_eases_the_next() {
    let late = || {
        Block::until("05-21")
            .without_runs("05-19", "05-19")
            .with_run("05-20", 10.0, 50.0, 158)
            .planning("05-20", "Rest")
    };
    let block = late().begun();
    has(
        &block.adapt()["changes"],
        json!([{ "date": "2026-05-21", "action": "move", "to_date": "2026-05-22" }]),
    );
    assert_eq!(block.workouts("05-21", "05-22"), ["05-22 Tempo 10 km"]);
    has(
        &late().planning("05-22", "Easy 5 km").begun().adapt()["changes"],
        json!([{ "instead": "Easy run 6 km" }]),
    );
}

#[test]
fn illness_means_rest_whatever_the_watch_says() {
    let block = Block::until("05-19").without_runs("05-17", "05-18").begun();
    says(&block.home.ok("plan excuse 2026-05-17 2026-05-20 --reason fever"), &["plan adapt"]);
    let snapshot = block.home.call("daily_snapshot", json!({}));
    assert_eq!(snapshot["readiness"]["label"], "go");
    assert!(!format!("{snapshot}{}", block.home.ok("brief")).contains("as planned"));
    let advice = block.adapt();
    assert_eq!(advice["today_text"], "Rest today: you are excused (fever) through Wed 20 May.");
    says(&note(&advice, "illness"), &["doctor", "through Sun 24 May"]);
    assert_eq!(
        block.workouts("05-19", "05-26"),
        ["05-21 Easy run 6 km", "05-23 Easy 6 km", "05-24 Easy run 10 km", "05-26 Intervals 10 km"]
    );
}

fn after_a_week_off(excuse: &str) -> Block {
    let block = Block::until("05-19").without_runs("05-11", "05-18").begun();
    block.home.ok("plan goal 1:45:00");
    block.home.ok(&format!("plan excuse 2026-05-11 2026-05-17 {excuse}"));
    block
}

#[test]
fn a_week_of_flu_is_followed_by_an_easy_week_and_reset_restores_the_plan() {
    let block = after_a_week_off("--reason flu");
    let (exported, dry_run) = (block.home.ok("plan export"), block.home.ok("plan adapt --dry-run"));
    says(&dry_run, &["Tue 19 May: Easy run 5 km in place of Intervals 10 km", "would change 5 workouts"]);
    assert_eq!(block.home.ok("plan export"), exported);
    let advice = block.adapt();
    has(
        &advice,
        json!({ "status": "adjust", "command": "formd plan adapt", "notes": [{ "topic": "illness" }, { "topic": "break" }] }),
    );
    assert_eq!(
        block.workouts("05-19", "05-26"),
        [
            "05-19 Easy run 5 km",
            "05-20 Easy run 6 km",
            "05-21 Easy run 5 km",
            "05-23 Easy run 5 km",
            "05-24 Easy run 10 km",
            "05-26 Intervals 10 km"
        ]
    );
    block.home.ok("plan reset 2026-05-19 2026-05-24");
    assert_eq!((block.home.ok("plan export"), &block.advice()["changes"]), (exported, &advice["changes"]));
}

#[test]
fn days_away_get_only_the_rules_for_a_break() {
    has(&after_a_week_off("--away").adapt()["notes"], json!([{ "topic": "break" }]));
    let block = Block::until("05-19").without_runs("05-16", "05-18").begun();
    block.home.ok("plan excuse 2026-05-16 2026-05-18 --away");
    is_silent(&block.advice());
}

#[test]
fn the_way_back_grows_with_the_days_lost() {
    let changed =
        |today, from, to| items(&Block::until(today).without_runs(from, to).begun().adapt()["changes"]).len();
    // One day off is usual, so these lose three, four, five and six days.
    assert_eq!(changed("05-19", "05-15", "05-18"), 0);
    assert_eq!(changed("05-19", "05-14", "05-18"), 1);
    assert_eq!(changed("05-19", "05-13", "05-18"), 1);
    assert_eq!(changed("05-21", "05-14", "05-20"), 5);
}

#[test]
fn a_token_run_does_not_end_a_break() {
    let with_one_run = |km: f64| {
        let block = Block::until("05-24").without_runs("05-12", "05-23").with_run("05-18", km, km * 5.8, 140);
        block.planning("05-24", "Long 20 km").begun().adapt()
    };
    let advice = with_one_run(6.0);
    says(&note(&advice, "break"), &["13 days with hardly any running"]);
    assert_eq!(advice["changes"][0]["instead"], "Easy run 9 km");
    says(&note(&with_one_run(25.0), "break"), &["7 days without running"]);
}

#[test]
fn a_race_during_the_way_back_is_warned_of_and_gets_no_pace() {
    let block = Block::until("05-19").without_runs("05-11", "05-18").planning("05-24", "10K race").begun();
    block.home.ok("plan excuse 2026-05-11 2026-05-17");
    says(&note(&block.adapt(), "race"), &["Sun 24 May comes before you have built back"]);
    assert!(block.home.call("race_outlook", json!({}))["pacing"].is_null());
}

#[test]
fn a_sport_that_lapsed_while_the_others_went_on_starts_easy() {
    let with_rides_until = |last: &str| {
        let mut block = Block::until("05-22");
        for friday in (0..19).map(|week| day("2026-03-06", week * 7)) {
            block = block.planning(&friday[5..], "Bike intervals 60 min");
            let ridden = (friday <= on(last)).then(|| Activity::new(&friday, "cycling", 28.0, 60.0));
            block.garmin.account().activities.extend(ridden);
        }
        block.begun().adapt()["changes"].take()
    };
    assert_eq!(with_rides_until("05-08"), json!([]));
    has(&with_rides_until("05-01"), json!([{ "date": "2026-05-22", "instead": "Easy ride 35 min" }]));
}

#[test]
fn riding_halves_what_a_runner_loses() {
    let block = Block::until("05-19").without_runs("05-11", "05-18");
    block
        .garmin
        .account()
        .activities
        .extend(["05-12", "05-14", "05-16"].map(|date| Activity::new(&on(date), "cycling", 30.0, 70.0)));
    assert_eq!(block.begun().advice()["changes"], json!([]));
}

#[test]
fn three_weeks_off_put_the_goal_in_doubt_and_slow_the_outlook() {
    let marathon = || {
        Block::until("05-18")
            .ending_in("06-21", "Marathon")
            .planning("05-24", "Long 30 km")
            .with_run("04-19", 21.1, 93.0, 172)
    };
    let (block, unbroken) = (marathon().without_runs("04-27", "05-17").begun(), marathon().begun());
    block.home.ok("plan goal 3:30:00");
    let advice = block.adapt();
    says(&note(&advice, "goal"), &["3:30:00 is in doubt", "22 days", "Lower it", "later race"]);
    says(&note(&advice, "break"), &["26 km a week, and no run over 10 km"]);
    assert_eq!(
        block.workouts("05-18", "05-24"),
        [
            "05-19 Easy run 4 km",
            "05-20 Easy run 3 km",
            "05-21 Easy run 4 km",
            "05-23 Easy run 2 km",
            "05-24 Easy run 10 km"
        ]
    );
    let outlook = |block: &Block| block.home.call("race_outlook", json!({}));
    has(&outlook(&block)["goal"], json!({ "chance": "in doubt", "standing": null }));
    let half = |block: &Block| outlook(block)["predictions"][2]["finish_s"].as_f64().unwrap();
    assert!((1.03..1.06).contains(&(half(&block) / half(&unbroken))));
    block.home.ok("plan goal 4:30:00");
    assert_eq!(note(&block.advice(), "goal"), "");
}

#[test]
fn a_jump_in_the_long_run_is_noted_or_cut() {
    let sunday = |km: f64| Block::until("05-22").planning("05-24", &format!("Long {km} km")).begun().adapt();
    let cut = sunday(28.0);
    has(&cut["changes"], json!([{ "date": "2026-05-24", "action": "shorten", "instead": "Long run 19 km" }]));
    says(&note(&cut, "spike"), &["28 km is 56% more", "18 km"]);
    assert_eq!(sunday(23.5)["status"], "adjust");
    has(&sunday(23.4), json!({ "status": "as_planned", "notes": [{ "topic": "spike" }] }));
    has(&sunday(21.0), json!({ "status": "as_planned", "notes": [{ "topic": "spike" }] }));
    is_silent(&sunday(20.9));
    is_silent(&sunday(19.0));
}

#[test]
fn a_steep_week_is_remarked_on() {
    let week = |km: f64| Block::until("05-18").planning("05-22", &format!("Easy {km} km")).begun().advice();
    is_silent(&week(15.6));
    has(&week(16.0), json!({ "status": "as_planned" }));
    says(&note(&week(16.0), "ramp"), &["68 km of running, 31% more", "52 km"]);
}

#[test]
fn low_readiness_changes_today_only() {
    let rest = Block::until("05-19").with_bad_night("05-19").begun().adapt();
    has(&rest, json!({ "changes": [{ "date": "2026-05-19", "action": "drop" }], "notes": [] }));
    says(&rest["changes"][0]["reason"].to_string(), &["4 h 30 min", "59 bpm"]);
    let easy = Block::until("05-19").with_short_night("05-19").begun().adapt();
    has(&easy["changes"], json!([{ "date": "2026-05-19", "action": "replace", "instead": "Easy run 6 km" }]));
    let with_a_later_jump = Block::until("05-19").planning("05-31", "Long 28 km").with_bad_night("05-19");
    has(&with_a_later_jump.begun().adapt()["changes"], json!([{ "date": "2026-05-19" }]));
    is_silent(&Block::until("05-20").with_short_night("05-20").begun().advice());
}

#[test]
fn a_short_night_does_not_stop_a_race() {
    let block = Block::until("07-12").with_short_night("07-12").begun();
    let advice = block.adapt();
    is_silent(&advice);
    says(&advice["today_text"].to_string(), &["Race as planned", "before a race is common"]);
    has(
        &block.home.row("readiness", "2026-07-12", ""),
        json!({ "label": "easy", "advice": "race as planned" }),
    );
}

#[test]
fn nothing_is_added_in_a_taper_and_its_last_week_is_the_lightest() {
    let race_week = |tuesday: &str, saturday: &str| {
        let block = Block::until("05-18")
            .ending_in("05-24", "Marathon")
            .planning("05-17", "Long 16 km")
            .without_runs("05-17", "05-17");
        block.planning("05-19", tuesday).planning("05-21", "Easy 6 km").planning("05-23", saturday)
    };
    let advice =
        race_week("8 km with 3 km at race pace", "Easy 3 km").planning("05-20", "Rest").begun().adapt();
    has(&advice, json!({ "status": "as_planned", "notes": [{ "topic": "missed" }, { "topic": "taper" }] }));
    let eve = race_week("Easy 8 km", "Long 16 km").begun().adapt();
    has(&eve["changes"], json!([{ "date": "2026-05-23", "instead": "Easy run 5 km" }]));
    let heavy = |km: u32| {
        race_week("Easy 16 km", "Easy 8 km")
            .planning("05-18", "Easy 14 km")
            .planning("05-22", &format!("Easy {km} km"))
            .begun()
            .adapt()
    };
    assert_eq!((&heavy(3)["status"], &heavy(4)["status"]), (&json!("as_planned"), &json!("adjust")));
}

#[test]
fn an_unplanned_race_is_followed_by_a_day_of_ease_for_each_three_kilometres() {
    let block = Block::until("05-19").with_run("05-17", 21.1, 96.0, 174).begun();
    says(&note(&block.adapt(), "recovery"), &["21.1 km", "until Mon 25 May"]);
    assert_eq!(
        block.workouts("05-19", "05-26"),
        [
            "05-19 Easy run 6 km",
            "05-20 Easy 8 km",
            "05-21 Easy run 6 km",
            "05-23 Easy 6 km",
            "05-24 Easy run 10 km",
            "05-26 Intervals 10 km"
        ]
    );
    let changes = |km: f64, minutes, heart| {
        items(&Block::until("05-19").with_run("05-17", km, minutes, heart).begun().adapt()["changes"]).len()
    };
    // A marathon at an easy pace, a long run that was only overdone, and a half at little more than the usual pace.
    assert_eq!([changes(42.2, 240.0, 142), changes(26.0, 148.0, 142), changes(21.1, 110.0, 170)], [6, 0, 3]);
    // A hot day raises the heart rate, and not the pace.
    assert_eq!(
        Block::until("05-19").with_run("05-17", 18.0, 102.0, 166).begun().advice()["changes"],
        json!([])
    );
}

#[test]
fn a_plans_own_long_race_gets_a_few_easy_days_and_a_short_one_none() {
    let after = |race, km: f64| {
        Block::until("05-18").planning("05-17", race).with_run("05-17", km, km * 4.6, 172).begun().adapt()["changes"].take()
    };
    has(&after("Half marathon", 21.2), json!([{ "date": "2026-05-19", "action": "replace" }]));
    assert_eq!(after("10K race", 10.1), json!([]));
}

#[test]
fn easy_runs_that_keep_being_too_hard_are_reported() {
    let once = || Block::until("05-18").with_run("05-16", 6.0, 28.0, 160);
    assert_eq!(note(&once().begun().advice(), "easy_too_hard"), "");
    says(&note(&once().with_run("05-13", 8.0, 37.0, 162).begun().advice(), "easy_too_hard"), &["2 of"]);
}

#[test]
fn a_riders_advice_is_in_time() {
    let (home, garmin) = Home::connected("2026-05-19");
    let week = [("Bike intervals 60 min", 1, 60.0), ("Ride 90 min", 3, 90.0), ("Long ride 3 h", 5, 180.0)];
    let mut plan = String::new();
    for (monday, (text, weekday, minutes)) in (0..12).flat_map(|number| week.map(|ride| (number * 7, ride))) {
        let date = day("2026-03-16", monday + weekday);
        plan += &format!("{date},{text}\n");
        if *date < *"2026-05-04" {
            garmin.account().activities.push(Activity::new(&date, "cycling", minutes / 2.2, minutes));
        }
    }
    garmin.account().uploaded("2026-03-01", "2026-05-19 07:00");
    home.plan(&plan);
    home.ok("sync");
    let advice = home.advice();
    says(&note(&advice, "break"), &["without riding", "2 h 45 min a week"]);
    let first: Vec<&Value> =
        items(&advice["changes"]).iter().take(3).map(|change| &change["instead"]).collect();
    assert_eq!(first, ["Easy ride 30 min", "Ride 45 min", "Easy ride 1 h 30 min"]);
}

#[test]
fn with_no_plan_it_says_how_hard_today_may_be() {
    let today_text = |block: Block| {
        block.home.ok("sync");
        has(&block.advice(), json!({ "status": "no_plan", "changes": [] }));
        says(&block.home.fails("plan adapt"), &["no training plan"]);
        block.advice()["today_text"].to_string()
    };
    says(&today_text(Block::until("05-21")), &["as hard as you like", "no plan"]);
    says(&today_text(Block::until("05-21").with_bad_night("05-21")), &["Rest today"]);
    says(
        &today_text(Block::until("05-21").without_runs("05-06", "05-20")),
        &["keep it easy", "15 days without running"],
    );
    has(&Home::at("2026-05-21").advice(), json!({ "status": "no_plan", "freshness": { "stale": true } }));
}

#[test]
fn an_earlier_days_words_are_not_given_as_todays() {
    let mut block = Block::until("05-19").with_bad_night("05-19").begun();
    let advice = block.home.now("2026-05-21").advice();
    has(&advice, json!({ "status": "as_planned", "changes": [], "freshness": { "stale": true } }));
    says(&advice["today_text"].to_string(), &["Tempo 10 km", "not been judged"]);
}
