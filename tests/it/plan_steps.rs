//! A workout's steps: how they are read, shown, judged and exported.

use serde_json::{Value, json};

use crate::support::{Home, has, items, says};

fn read(text: &str, unit: &str) -> Value {
    let home = Home::at("2026-06-01");
    let answer = home.json(&format!("plan read --unit {unit} --json -- {}", shlex::try_quote(text).unwrap()));
    assert!(!std::path::Path::new(&home.path("data")).exists());
    answer
}

#[track_caller]
fn reads_as(text: &str, workouts: Value) {
    let answer = read(text, "km");
    has(&answer["workouts"], workouts);
    assert_eq!(answer["warnings"], json!([]), "{text}");
}

#[test]
fn a_text_is_a_tree_of_steps() {
    let text = "2k wu, 5 x 1k @ T w/ 90s jog, 2k cd";
    let work =
        json!({ "role": "work", "distance_m": 1000.0, "target": { "kind": "named", "name": "threshold" } });
    let steps = json!([
        { "role": "warmup", "distance_m": 2000.0 },
        { "repeat": 5, "steps": [work, { "role": "recovery", "duration_s": 90.0 }] },
        { "role": "cooldown", "distance_m": 2000.0 },
    ]);
    reads_as(text, json!([{ "prescribed": text, "sport": "run", "type": "intervals", "target_m": 9000 }]));
    assert_eq!(read(text, "km")["workouts"][0]["steps"], steps);

    let home = Home::at("2026-06-01");
    let lines =
        ["  warmup 2 km\n  5 times:\n    work 1 km at threshold pace\n    recovery 90 s\n  cooldown 2 km"];
    says(&home.ok(&format!("plan read '{text}'")), &lines);
    home.plan(&format!("2026-06-02,\"{text}\"\n"));
    says(&home.ok("plan show 2026-06-02"), &lines);
    assert_eq!(home.rows("plan_day")[0]["steps"], steps);
    assert_eq!(home.call("daily_snapshot", json!({ "date": "2026-06-02" }))["workouts"][0]["steps"], steps);
}

#[test]
fn a_stray_word_names_neither_the_sport_nor_the_type() {
    reads_as("Rusty Trail 12 km easy", json!([{ "sport": "run", "type": "easy", "target_m": 12_000 }]));
    reads_as("Spine Race 42 km", json!([{ "sport": "run", "target_m": 42_000 }]));
    reads_as("Skills and drills 30 min run", json!([{ "sport": "run", "target_s": 1800 }]));
    reads_as("Easy 8 km to recover from the race", json!([{ "type": "easy", "target_m": 8000 }]));
    assert_eq!(read("Race entry deadline", "km")["workouts"], json!([]));

    let home = Home::at("2026-06-01");
    home.plan("2026-06-02,10K race\n2026-06-03,Easy 8 km to recover from the race\n2026-06-04,Race entry deadline\n");
    has(&home.progress(), json!({ "race_date": "2026-06-02", "days": [{}, {}] }));
    says(&home.fails("plan set 2026-06-03 'Race entry deadline'"), &["no workout"]);
}

#[test]
fn parts_add_up_unless_a_total_is_stated() {
    reads_as("2k wu + 6x800m with a 400m jog + 2k cd", json!([{ "target_m": 11_200 }]));
    reads_as("2k wu + 6x800m with 400m jog + 2k cd", json!([{ "target_m": 11_200 }]));
    reads_as("2k wu + 6x800m with 400m jog between + 2k cd", json!([{ "target_m": 10_800 }]));
    reads_as(
        "2 km easy, 8 km at marathon pace, 2 km easy (12 km)",
        json!([{ "type": "tempo", "target_m": 12_000 }]),
    );
    reads_as("Swim 400 wu, 10x100 on 1:50, 200 cd", json!([{ "sport": "swim", "target_m": 1600 }]));
    reads_as("- 10m Z2 HR\n\n4x\n- 5m 105%\n- 3m 50%", json!([{ "sport": "ride", "target_s": 42 * 60 }]));
}

#[test]
fn a_brick_or_a_double_is_two_workouts() {
    reads_as(
        "Brick 40k/5k",
        json!([{ "sport": "ride", "target_m": 40_000 }, { "sport": "run", "target_m": 5000 }]),
    );
    reads_as(
        "50 min bike + 20 min run",
        json!([{ "sport": "ride", "target_s": 3000 }, { "sport": "run", "target_s": 1200 }]),
    );
    reads_as("5 mi am, 4 mi pm", json!([{ "target_m": 8046.72 }, { "target_m": 6437.376 }]));
}

#[test]
fn targets_are_read_in_any_language_and_sport() {
    let of_ftp = json!({ "kind": "power", "from": 90, "to": 90, "unit": "pct_ftp" });
    let set = json!({ "repeat": 3, "steps": [{ "duration_s": 720, "target": of_ftp }] });
    reads_as(
        "🚴 3x12 min at 90% FTP · 1,5 h",
        json!([{ "sport": "ride", "target_s": 5400, "steps": [set] }]),
    );
    let set = json!({ "repeat": 3, "steps": [{ "distance_m": 4000, "target": { "name": "marathon" } }, { "duration_s": 120 }] });
    reads_as("3x4 km allure marathon, récup 2'", json!([{ "type": "intervals", "steps": [set] }]));
    reads_as("Lockerer Lauf 10 km", json!([{ "type": "easy", "target_m": 10_000 }]));
}

#[test]
fn a_bare_tempo_is_minutes_and_says_so() {
    let answer = read("35 tempo", "mi");
    has(
        &answer,
        json!({ "workouts": [{ "target_s": 2100 }], "warnings": ["\"35\" has no unit, and is read as minutes"] }),
    );
    assert_eq!(answer["workouts"][0].get("target_m"), None);
}

#[test]
fn a_refusal_prints_no_json() {
    let refused = Home::at("2026-06-01").run(&format!("plan read --json '5 km {}'", "(".repeat(3000)));
    assert_eq!((refused.code, refused.out.as_str()), (Some(1), ""));
    says(&refused.err, &["limit of 8"]);
}

#[test]
fn steps_with_no_total_give_a_floor_and_a_range_is_on_target_throughout() {
    let cases = [
        ("5 x 1 km with 400 m jog", "--distance 4.74km", "done short"),
        ("5 x 1 km with 400 m jog", "--distance 4.75km", "done on_target"),
        ("5 x 1 km with 400 m jog", "--distance 20km", "done on_target"),
        ("20 min warm-up, 4-6 x 1 km, 20 min cool-down", "--distance 5km --duration 37m", "done short"),
        ("20 min warm-up, 4-6 x 1 km, 20 min cool-down", "--distance 4km --duration 38m", "done on_target"),
        ("Easy 20-40 min", "--duration 19m", "done short"),
        ("Easy 20-40 min", "--duration 20m", "done on_target"),
        ("Easy 20-40 min", "--duration 40m", "done on_target"),
        ("Easy 20-40 min", "--duration 41m", "done over"),
    ];
    for (text, logged, verdict) in cases {
        let home = Home::at("2026-06-02");
        home.plan(&format!("2026-06-01,\"{text}\"\n"));
        home.ok(&format!("log yesterday run {logged}"));
        assert_eq!(home.verdicts(), [verdict], "{text}: {logged}");
        if logged == "--distance 4.74km" {
            says(&home.ok("plan show 2026-06-01"), &["the steps alone take 5.0 km"]);
        }
    }
}

#[test]
fn an_export_loses_no_step_on_the_way_back() {
    let (home, again) = (Home::at("2026-06-01"), Home::at("2026-06-01"));
    let plan = "date,workout,distance,pace,description\n\
        2026-06-02,Brick 40k/5k,,,\n\
        2026-06-03,Quality,,,\"2 mi wu, 3 x 1 mi @ MP - 10s with 400 m jog, 1-2 mi cd\"\n\
        2026-06-04,Easy,4-8 mi,9:00,\"Warm up 10 min, and keep HR under 140\"\n\
        2026-06-05,2 E + 4 T + 2 E,,,\n\
        2026-06-06,\"Swim 400 wu, 10x100 on 1:50\",,,\n\
        2026-06-07,Long 16 mi with last 4 at 7:30,,,\n";
    home.write("plan.csv", plan);
    home.ok("plan import plan.csv --unit mi");
    let exported = home.run("plan export").out;
    again.write("plan.csv", &exported);
    again.ok("plan import plan.csv");
    assert_eq!(again.rows("plan_day"), home.rows("plan_day"));
    assert_eq!(again.run("plan export").out, exported);
    assert_eq!(items(&home.rows("plan_day")[2]["steps"]).len(), 3);
    says(&exported, &["4-8 mi"]);
    says(&home.ok("plan import plan.csv --unit mi"), &["the same already"]);
}
