//! Editing, re-importing and following a plan.

use std::sync::{Arc, Mutex};

use serde_json::json;

use crate::support::server::{Answer, Server};
use crate::support::{Daemon, Home, day, eventually, has, items, says};

pub const WEEK: &str = "2026-06-01,Easy 8 km\n2026-06-02,Tempo 10 km\n2026-06-03,Easy 10 km\n2026-06-04,Easy 6 km\n\
                    2026-06-05,Rest\n2026-06-06,Long 25 km\n2026-06-07,Rest\n";

/// Wednesday of that week.
pub fn midweek() -> Home {
    let home = Home::at("2026-06-03");
    home.plan(WEEK);
    home
}

pub fn prescribed(home: &Home) -> Vec<String> {
    home.select("SELECT substr(date, 9) || ' ' || (detail ->> 'prescribed') FROM judgments WHERE kind = 'plan_day' ORDER BY date, subject")
}

#[test]
fn a_new_import_leaves_the_past_and_what_is_done_today() {
    let home = midweek();
    home.ok("log today run --distance 10km");
    let all_rest: String = (0..7).map(|offset| format!("{},Rest\n", day("2026-06-01", offset))).collect();
    says(&home.plan(&all_rest), &["from today on", "--rewrite-past"]);
    assert_eq!(
        prescribed(&home),
        ["01 Easy 8 km", "02 Tempo 10 km", "03 Easy 10 km", "04 Rest", "05 Rest", "06 Rest", "07 Rest"]
    );
    assert_eq!(home.verdicts()[..3], ["missed", "missed", "done on_target"]);
    home.ok("plan import plan.csv --rewrite-past");
    assert_eq!(home.verdicts()[..3], ["rest", "rest", "rest trained_on_rest_day"]);
}

#[test]
fn a_workout_done_today_is_not_owed_again_by_its_new_version() {
    let home = midweek();
    home.ok("log today run --distance 10km");
    home.plan(&WEEK.replace("Easy 10 km", "Easy 12 km"));
    assert_eq!(prescribed(&home)[2..4], ["03 Easy 10 km", "04 Easy 6 km"]);
}

#[test]
fn importing_the_same_plan_changes_nothing_even_after_it_has_ended() {
    let mut home = midweek();
    for today in ["2026-06-03", "2026-07-01"] {
        home.now(today).ok("judge");
        let before = home.judgments();
        home.plan(WEEK);
        assert_eq!(home.judgments(), before);
    }
}

#[test]
fn a_file_from_the_past_does_not_erase_the_running_plan() {
    let home = midweek();
    home.write("old.csv", "date,workout\n2025-06-04,Easy 5 km\n");
    says(&home.fails("plan import old.csv"), &["ends before today", "--new"]);
    assert_eq!(prescribed(&home).len(), 7);
}

#[test]
fn an_edit_outlasts_an_import_unless_the_file_changes_that_day() {
    let home = midweek();
    home.ok("plan set 2026-06-04 'Easy 3 km'");
    says(&home.plan(&WEEK.replace("Long 25", "Long 26")), &["edits to Thu 4 Jun still apply"]);
    assert_eq!(prescribed(&home)[3], "04 Easy 3 km");
    home.plan(&WEEK.replace("Easy 6", "Easy 12"));
    assert_eq!(prescribed(&home)[3], "04 Easy 12 km");
}

#[test]
fn a_moved_workout_follows_what_a_new_import_makes_of_it() {
    for (saturday, sunday, right) in [
        ("Long 12 km", "Rest", ["06 Rest", "07 Long 12 km"]),
        ("Rest", "Long 12 km", ["06 Rest", "07 Long 12 km"]),
        ("Easy 5 km", "Long 25 km", ["06 Easy 5 km", "07 Long 25 km"]),
        ("Rest", "Rest", ["06 Rest", "07 Rest"]),
    ] {
        let home = midweek();
        home.ok("plan move 2026-06-06 2026-06-05");
        home.ok("plan move 2026-06-05 2026-06-07");
        home.plan(
            &WEEK
                .replace("06,Long 25 km", &format!("06,{saturday}"))
                .replace("07,Rest", &format!("07,{sunday}")),
        );
        assert_eq!(prescribed(&home)[4..], ["05 Rest", right[0], right[1]]);
    }
    let home = midweek();
    home.ok("plan move 2026-06-06 2026-06-01");
    home.plan(&WEEK.replace("Long 25 km", "Rest"));
    assert_eq!(prescribed(&home)[1], "01 Long 25 km", "the past keeps what was prescribed");
}

#[test]
fn a_new_plan_takes_over_from_its_first_day() {
    let home = midweek();
    home.ok("plan goal 1:45:00");
    home.write("next.csv", "date,workout\n2026-06-02,Easy 3 km\n2026-06-09,10K race\n");
    home.ok("plan import next.csv --new");
    assert_eq!(prescribed(&home), ["01 Easy 8 km", "02 Easy 3 km", "09 10K race"]);
    has(
        &home.progress(),
        json!({ "plan_id": 2, "missed": 1, "days_to_race": 6, "projected_finish_minutes": null }),
    );
}

#[test]
fn edits_apply_and_reset_undoes_them() {
    let home = midweek();
    let before = prescribed(&home);
    says(&home.ok("plan move 2026-06-06 2026-06-07"), &["Moved \"Long 25 km\" from Sat 6 Jun to Sun 7 Jun"]);
    says(&home.ok("plan set tomorrow 'Bike 45 min'"), &["ride, 45 min"]);
    home.ok("plan move 2026-06-07 2026-06-03");
    assert_eq!(
        prescribed(&home)[2..],
        ["03 Easy 10 km", "03 Long 25 km", "04 Bike 45 min", "05 Rest", "06 Rest", "07 Rest"]
    );
    says(
        &home.fails("plan set today '5 km'"),
        &["--workout", "1 for \"Easy 10 km\"", "2 for \"Long 25 km\""],
    );
    home.ok("plan set today '5 km' --workout 1");
    assert_eq!(prescribed(&home)[2..4], ["03 5 km", "03 Long 25 km"]);
    home.ok("plan reset 2026-06-03 2026-06-04");
    assert_eq!(prescribed(&home), before);
}

#[test]
fn an_edit_of_a_workout_that_is_done_says_so_and_how_to_undo_it() {
    let home = midweek();
    home.ok("log today run --distance 10km");
    let before = home.judgments();
    for edit in ["set today rest", "set today 'Easy 4 km' --workout 1", "move today tomorrow"] {
        says(
            &home.ok(&format!("plan {edit}")),
            &["\"Easy 10 km\"", "already done", "`formd plan reset 2026-06-03`"],
        );
        home.ok("plan reset 2026-06-03");
        assert_eq!(home.judgments(), before);
    }
    for edit in
        ["set yesterday rest", "set today 'Swim 1 km' --workout 2", "set today 'Swim 2 km' --workout 2"]
    {
        assert!(!home.ok(&format!("plan {edit}")).contains("already done"), "{edit}");
    }
}

#[test]
fn a_bad_edit_changes_nothing() {
    let home = midweek();
    let before = home.judgments();
    for (line, cause) in [
        ("plan move 2026-06-05 2026-06-06", "has no workout"),
        ("plan move 2026-06-06 2062-06-07", "far outside"),
        ("plan excuse 2026-06-05 2026-06-01", "earlier date first"),
        ("plan excuse 2027-01-01", "outside the plan"),
        ("plan set today '-5 miles'", "negative"),
        ("plan goal 3:26", "H:MM:SS"),
    ] {
        says(&home.fails(line), &[cause]);
    }
    assert_eq!(home.judgments(), before);
    says(&Home::at("2026-06-03").fails("plan goal 3:00:00"), &["formd plan import"]);
}

#[test]
fn an_edited_plan_survives_export_and_import() {
    let (home, elsewhere) = (midweek(), Home::at("2026-06-03"));
    home.ok("plan move 2026-06-04 2026-06-05");
    home.ok("plan set 2026-06-07 '=1+1 easy 5 km'");
    let exported = home.run("plan export").out;
    says(&exported, &["2026-06-07,'=1+1 easy 5 km,run,easy,5 km"]);
    let before = home.rows("plan_day");
    for home in [&home, &elsewhere] {
        home.write("exported.csv", &exported);
        home.ok("plan import exported.csv");
        assert_eq!(home.rows("plan_day"), before);
    }
}

#[test]
fn the_daemon_follows_the_source_and_keeps_the_plan_when_it_fails() {
    let feed = Arc::new(Mutex::new(Answer::text(200, format!("date,workout\n{WEEK}"))));
    let served = Arc::clone(&feed);
    let server = Server::start(move |_| served.lock().unwrap().clone());
    let mut home = Home::at("2026-06-03");
    home.set("FORMD_PLAN__SOURCE", &format!("{}/feed/s3cret-path", server.url))
        .set("FORMD_GARMIN__SCHEDULE", "* * * * * *");
    let daemon = Daemon::start(&home);
    eventually("the plan is read", || prescribed(&home).len() == 7);

    home.ok("plan move 2026-06-06 2026-06-07");
    let changed = WEEK.replace("Long 25", "Long 27").replace("Easy 6", "Easy 7");
    *feed.lock().unwrap() = Answer::text(200, format!("date,workout\n{changed}"));
    eventually("the change is read", || prescribed(&home)[3] == "04 Easy 7 km");
    let followed = prescribed(&home);
    assert_eq!(followed[5..], ["06 Rest", "07 Long 27 km"]);

    for (answer, cause) in [
        (Answer::text(500, ""), "500"),
        (Answer::text(200, ""), "empty"),
        (Answer::text(200, "<html>"), "no plan"),
    ] {
        *feed.lock().unwrap() = answer;
        eventually("status shows the failure", || {
            home.json("status --json")["warnings"].to_string().contains(cause)
        });
        assert_eq!(prescribed(&home), followed);
    }
    assert!(!home.stores("s3cret") && !daemon.log().contains("s3cret"));
}

#[test]
fn the_answer_for_a_whole_plan_is_small_and_can_be_narrowed() {
    let mut home = Home::at("2026-06-03");
    home.ok("demo");
    for offset in 0..40 {
        let date = day("2026-06-03", offset);
        home.now(&date).ok(&format!("log {date} run --distance 10.5km --duration 58m"));
    }
    let whole = home.progress();
    let mut verdicts_alone = whole.clone();
    for day in verdicts_alone["days"].as_array_mut().unwrap() {
        day.as_object_mut()
            .unwrap()
            .retain(|field, _| !["type", "sport", "activity_ids"].contains(&field.as_str()));
    }
    let sizes = [&verdicts_alone, &whole].map(|answer| answer.to_string().len());
    assert!(items(&whole["days"]).len() == 126 && sizes[0] < 20_000 && sizes[1] < 26_000, "{sizes:?} bytes");
    let narrow = home.call("get_training_plan_progress", json!({ "from": "2026-06-01", "to": "2026-06-07" }));
    assert_eq!(
        (items(&narrow["days"]).len(), &narrow["weeks"], &narrow["adherence"]),
        (7, &whole["weeks"], &whole["adherence"])
    );
}

#[test]
fn an_edit_of_a_moved_workout_outlasts_the_same_plan_written_another_way() {
    let home = midweek();
    home.ok("plan move 2026-06-04 2026-06-05");
    home.ok("plan set 2026-06-05 'Strength + 30m bike' --workout 1");
    let before = home.judgments();
    home.write("noted.csv", format!("date,workout,notes\n{}", WEEK.replace('\n', ",enjoy\n")));
    says(&home.ok("plan import noted.csv"), &["the same already"]);
    assert_eq!(home.judgments(), before);
}
