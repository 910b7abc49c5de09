//! `history` and `undo`.

use serde_json::json;

use crate::plan_edits::{WEEK, midweek, prescribed};
use crate::releases::{assert_as_released, upgraded};
use crate::support::{Activity, Home, fit, has, says};

const TODAY: &str = "2026-06-20";
const CSV: &str = "Activity Type,Date,Favorite,Title,Distance,Calories,Time\n\
                   Running,2026-06-14 08:00:07,false,Run,10.00,700,01:20:00\n";

fn distance(home: &Home) -> f64 {
    home.all_activities()["totals"]["distance_m"].as_f64().unwrap()
}

#[test]
fn the_history_lists_each_import_with_its_id_and_counts() {
    let home = midweek();
    home.write("some/a.csv", CSV);
    home.write(
        "b_sleepData.json",
        json!([{ "calendarDate": "2026-06-01", "deepSleepSeconds": 25_000 }]).to_string(),
    );
    says(&home.ok("import some/a.csv b_sleepData.json --unit km"), &["`formd undo 2`"]);
    home.fails("import missing.csv");
    home.ok("plan import plan.csv --dry-run");
    has(
        &home.json("history --json")["imports"],
        json!([
            { "id": 1, "kind": "plan", "name": "plan.csv", "workouts": 5 },
            { "id": 2, "kind": "files", "name": "a.csv, b_sleepData.json", "activities": 1, "wellness_days": 1 },
        ]),
    );
    says(&home.ok("history"), &["5 workouts", "1 activity, 1 day of wellness"]);
    says(&home.fails("undo 3"), &["no import 3", "formd history"]);
    says(&home.ok("undo"), &["import 2", "1 activity record removed", "1 daily record"]);
    says(&home.ok("undo"), &["import 1", "is gone"]);
    says(&home.fails("undo"), &["no import to take back"]);
    assert_eq!(home.select("SELECT body FROM records UNION ALL SELECT entry FROM plan_entries"), [""; 0]);
}

#[test]
fn the_wrong_unit_is_taken_back() {
    let home = Home::at(TODAY);
    home.write("a.csv", CSV);
    home.ok("import a.csv --unit km");
    let right = home.judgments();
    home.ok("import a.csv --unit mi");
    assert_eq!(distance(&home), 16_093.4);
    says(&home.ok("undo"), &["1 activity record back to what another import gave"]);
    assert_eq!(home.judgments(), right);
}

#[test]
fn undoing_any_import_leaves_what_the_others_alone_would_have() {
    let (run, trimmed) = (Activity::run("2026-06-10", 15.0).heart(150), Activity::run("2026-06-10", 10.0));
    let imports: [&dyn Fn(&Home); 5] =
        [
            &|home| drop(home.import(&[run.clone(), Activity::run("2026-06-01", 5.0)])),
            &|home| drop(home.import(&[trimmed.clone(), Activity::run("2026-06-12", 6.0)])),
            &|home| drop(home.import(&[run.clone(), Activity::run("2026-06-01", 5.0)])),
            &|home| {
                drop(home.ok(&format!(
                    "import {}",
                    home.write("a.fit", fit::repeats("2026-06-10 08:00", &[250.0]))
                )))
            },
            &|home| drop(home.ok(&format!("import --unit km {}", home.write("a.csv", CSV)))),
        ];
    for left_out in 0..imports.len() {
        let (undone, never) = (Home::at(TODAY), Home::at(TODAY));
        for (index, import) in imports.iter().enumerate() {
            import(&undone);
            if index != left_out {
                import(&never);
            }
        }
        undone.ok(&format!("undo {}", left_out + 1));
        assert_eq!(undone.judgments(), never.judgments(), "without import {}", left_out + 1);
    }
}

#[test]
fn what_was_synced_typed_or_corrected_stays_and_days_open_again() {
    let (home, garmin) = Home::connected(TODAY);
    let synced = Activity::run("2026-06-14", 8.0);
    garmin.account().activities = vec![synced.clone()];
    garmin.account().uploaded("2026-06-01", "2026-06-15 09:00");
    home.plan("2026-06-17,Easy 8 km\n");
    home.ok("sync");
    home.ok("log 2026-06-02 ride --duration 1h");
    home.ok(&format!("activity {} --race", synced.id()));
    let before = home.judgments();
    home.import(&[synced, Activity::new("2026-06-19", "cycling", 30.0, 60.0)]);
    assert_eq!(home.verdicts(), ["missed"]);
    says(&home.ok("undo"), &["from missed to pending (an import was taken back)"]);
    assert_eq!(home.judgments(), before);
}

#[test]
fn a_plan_goes_back_with_the_edits_and_the_goal_that_an_import_overruled() {
    let home = midweek();
    home.ok("plan goal 1:45:00");
    home.ok("plan set 2026-06-04 'Easy 3 km'");
    home.ok("plan move 2026-06-06 2026-06-07");
    let before = home.judgments();
    home.write(
        "wrong.csv",
        "date,workout\n2026-06-01,Swim 1 km\n2026-06-04,Swim 2 km\n2026-07-01,10K race\n",
    );
    for flags in ["", "--rewrite-past", "--new"] {
        home.ok(&format!("plan import wrong.csv --goal 45:00 {flags}"));
        assert_ne!(home.judgments(), before);
        home.ok("undo");
        assert_eq!(home.judgments(), before, "{flags}");
    }
}

#[test]
fn edits_made_since_the_wrong_plan_carry_over_to_the_right_one() {
    let home = midweek();
    home.ok("plan move 2026-06-06 2026-06-05");
    home.plan(&format!("{}2026-06-08,Swim 1 km\n", WEEK.replace(" km", " mi")));
    home.ok("plan move 2026-06-05 2026-06-07");
    home.ok("plan move 2026-06-08 2026-06-09");
    home.ok("plan excuse 2026-06-04");
    home.ok("plan goal 1:40:00");
    says(&home.ok("undo"), &["Dropped 1 move"]);
    assert_eq!(
        prescribed(&home)[2..],
        ["03 Easy 10 km", "04 Easy 6 km", "05 Rest", "06 Rest", "07 Long 25 km"]
    );
    assert_eq!(home.verdicts()[3], "pending excused");
    has(&home.progress()["projection"], json!({ "goal_text": "1:40:00" }));
}

#[test]
fn an_earlier_import_of_a_plan_is_taken_back_from_under_a_later_one() {
    let mut home = midweek();
    home.plan(&WEEK.replace(" km", " mi"));
    home.now("2026-06-05").plan(&WEEK.replace("Long 25", "Long 27"));
    home.ok("plan move 2026-06-06 2026-06-07");
    assert_eq!(prescribed(&home)[2..4], ["03 Easy 10 mi", "04 Easy 6 mi"]);
    let right = ["03 Easy 10 km", "04 Easy 6 km", "05 Rest", "06 Rest", "07 Long 27 km"];
    for id in [2, 1] {
        says(&home.ok(&format!("undo {id}")), &["1 later import"]);
        assert_eq!(prescribed(&home)[2..], right, "after {id}");
    }
    says(&home.ok("undo"), &["is gone, with 1 edit"]);
    assert!(prescribed(&home).is_empty());
}

#[test]
fn a_workout_that_was_added_stands_beside_the_right_plans() {
    let home = midweek();
    home.plan(&WEEK.replace("Long 25 km", "Bike 3 h"));
    home.ok("plan set 2026-06-06 'Swim 30 min' --workout 2");
    home.ok("undo");
    assert_eq!(prescribed(&home)[5..7], ["06 Long 25 km", "06 Swim 30 min"]);
}

#[test]
fn a_plan_that_was_started_by_mistake_leaves_no_trace() {
    for has_later_import in [false, true] {
        let [undone, never] = [true, false].map(|is_mistaken| {
            let home = midweek();
            home.ok("plan goal 1:45:00");
            home.ok("plan set 2026-06-05 'Swim 30 min'");
            if is_mistaken {
                home.write("wrong.csv", "date,workout\n2026-06-01,Bike 1 h\n2026-06-07,Bike 2 h\n");
                home.ok("plan import wrong.csv --new");
            }
            home.ok("plan excuse 2026-06-02");
            if has_later_import {
                home.plan(&WEEK.replace("Long 25", "Long 27").replace("Easy 8", "Easy 9"));
            }
            home
        });
        undone.ok("undo 2");
        assert_eq!(undone.judgments(), never.judgments(), "{has_later_import}");
    }
}

#[test]
fn a_released_store_keeps_all_it_had_when_later_imports_are_taken_back() {
    let home = upgraded();
    says(&home.ok("history"), &["cannot be taken back"]);
    home.fails("undo");
    for command in ["import Activities.csv --unit mi", "plan import plan.csv", "undo", "undo"] {
        home.ok(command);
    }
    assert_as_released(&home);
    let before = home.judgments();
    home.ok("import Activities.csv --unit km");
    assert_ne!(home.judgments(), before);
    home.ok("undo");
    assert_eq!(home.judgments(), before);
}
