//! A store that release 070bea8 wrote opens whole. `tests/releases/make_v3.py` makes it, with the answers that it gave.

use serde_json::{Value, json};

use crate::support::{Home, has, project, says};

pub const LAST_MORNING: &str = "2026-06-17T07:00:00Z";

fn file(name: &str) -> Vec<u8> {
    std::fs::read(project("tests/releases/v3").join(name)).unwrap()
}

fn lines(name: &str) -> Vec<Value> {
    let released = String::from_utf8(file(name)).unwrap();
    let text = CORRECTED.iter().fold(released, |text, (wrong, right)| text.replace(wrong, right));
    let mut lines: Vec<Value> =
        serde_json::Deserializer::from_str(&text).into_iter().map(Result::unwrap).collect();
    lines.iter_mut().for_each(add_what_readiness_could_not_use);
    lines
}

/// That release said `go` with no word on the night's signals that had no usual range yet.
fn add_what_readiness_could_not_use(value: &mut Value) {
    let is_unused = |name: &str| {
        let mut signals = value["signals"].as_array().into_iter().flatten();
        signals.any(|signal| signal["name"] == name && signal["concern"] == "not used")
    };
    let titles = [("hrv", "HRV"), ("resting_hr", "resting heart rate")];
    let unused: Vec<&str> = titles.iter().filter(|(name, _)| is_unused(name)).map(|named| named.1).collect();
    if let Some(reason) = value["reason"].as_str().filter(|reason| reason.starts_with("No concern"))
        && !unused.is_empty()
    {
        let unused = unused.join(" and ");
        value["reason"] =
            format!("{reason} There are too few nights yet for a usual range of {unused}.").into();
    }
    value
        .as_object_mut()
        .into_iter()
        .flat_map(|fields| fields.values_mut())
        .for_each(add_what_readiness_could_not_use);
}

/// The released store, after the first command that writes.
pub fn upgraded() -> Home {
    let home = Home::at(LAST_MORNING);
    home.write("data/formd.db", file("formd.db"));
    home.write("plan.csv", file("plan.csv"));
    home.write("Activities.csv", file("Activities.csv"));
    home.ok("judge");
    home
}

fn selected(home: &Home, sql: &str) -> Vec<Value> {
    home.select(sql).iter().map(|row| serde_json::from_str(row).unwrap()).collect()
}

const CORRECTED: [(&str, &str); 4] = [
    // That release gave the pace that was asked for as the pace of the repeats.
    ("4 of 4 repeats at 4:15/km.", "4 of 4 repeats at 4:16/km (4:15 asked)."),
    // It gave no race's time against its goal.
    ("10.1 of 10 km.", "10.1 of 10 km, finished in 46:50, 0:10 faster than the goal of 47:00."),
    // It compared only the running of a week.
    ("5.0 of 16.0 km run", "5.0 of 16.0 km run; 46 min of 45 min ride"),
    ("0.0 of 51.1 km run", "0.0 of 51.1 km run; 0 min of 30 min swim"),
];

/// That release did not take the plan's 10K for a race, and predicted from an older run. Each field must still be there.
fn take_the_new_predictions(released: &mut Value, answer: &Value) {
    let fields = |value: &Value| value.as_object().map(|fields| fields.keys().cloned().collect::<Vec<_>>());
    let predictions =
        ["/goal/prediction", "/predictions/0", "/predictions/1", "/predictions/2", "/predictions/3"];
    for place in predictions.into_iter().chain(["/projection"]) {
        if let Some((old, new)) = released.pointer_mut(place).zip(answer.pointer(place)) {
            assert!(fields(old).unwrap().iter().all(|field| !new[field].is_null()), "{new}");
            let is_from_the_race = new["basis"][0]["date"] == "2026-05-17" || new["finish_text"] == "1:43:19";
            assert!(is_from_the_race, "{new}");
            *old = new.clone();
        }
    }
    if let Some(minutes) = released.get_mut("projected_finish_minutes") {
        *minutes = json!(103.3);
    }
}

/// Later releases may add fields, so each stored value must be there, and no row more.
#[track_caller]
pub fn assert_as_released(home: &Home) {
    let judgments = selected(
        home,
        "SELECT json_object('kind', kind, 'date', date, 'subject', subject, 'label', label, 'value', value, 'detail', json(detail))
         FROM judgments WHERE kind IN ('activity', 'baseline', 'plan_day', 'readiness', 'training_load')
         ORDER BY kind, date, subject",
    );
    let released = lines("judgments.jsonl");
    assert_eq!(judgments.len(), released.len());
    for (row, mut released) in judgments.iter().zip(released) {
        // An activity's row is private, and its laps are now spelt out only in the answer.
        for lap in released["detail"].get_mut("laps").and_then(Value::as_array_mut).into_iter().flatten() {
            lap.as_object_mut().unwrap().retain(|field, _| !field.ends_with("_text"));
        }
        has(row, released);
    }
    let changes = selected(
        home,
        "SELECT json_object('at', at, 'kind', kind, 'date', date, 'subject', subject,
                            'old_label', old_label, 'new_label', new_label, 'cause', cause)
         FROM judgment_changes ORDER BY rowid",
    );
    assert_eq!(changes, lines("changes.jsonl"));
    for mut asked in lines("answers.jsonl") {
        asked["answer"]["freshness"].as_object_mut().unwrap().remove("judged_at");
        let answer = home.json(asked["command"].as_str().unwrap());
        take_the_new_predictions(&mut asked["answer"], &answer);
        has(&answer, asked["answer"].take());
    }
    assert_eq!(home.run("plan export").out.as_bytes(), file("exported-plan.csv"));
}

#[test]
fn the_released_store_gives_the_same_answers() {
    assert_as_released(&upgraded());
}

#[test]
fn importing_the_same_files_again_changes_nothing() {
    let home = upgraded();
    says(&home.ok("plan import plan.csv"), &["the same already"]);
    says(&home.ok("import Activities.csv --unit mi"), &["3 skipped as already stored"]);
    says(&home.ok("log 2026-06-15 run --distance 5km --duration 29m"), &["Already logged"]);
    assert_as_released(&home);
}

#[test]
fn the_released_edits_and_corrections_can_still_be_undone() {
    let home = upgraded();
    says(&home.ok("plan reset 2026-06-22"), &["Undid 2 edits"]);
    has(&home.row("plan_day", "2026-06-20", "2026-06-20.1"), json!({ "target_m": 22_000 }));
    home.ok("plan reset 2026-06-19");
    has(&home.row("plan_day", "2026-06-19", "2026-06-19.1"), json!({ "prescribed": "Easy 6 km" }));
    home.ok("activity 9107 --reset");
    has(&home.row("activity", "2026-06-16", "9107"), json!({ "sport": "run" }));
}

#[test]
fn the_released_plan_is_read_again_by_the_grammar() {
    let home = upgraded();
    let at_pace = json!({ "kind": "pace", "fastest_s_per_km": 290, "slowest_s_per_km": 290 });
    has(
        &home.row("plan_day", "2026-06-02", "2026-06-02.1")["steps"],
        json!([{ "distance_m": 8000, "target": at_pace }]),
    );
    // The repeats were in notes, and the distance in a column, which that release did not keep.
    has(
        &home.row("plan_day", "2026-06-09", "2026-06-09.1"),
        json!({ "target_m": 9000, "steps": [{ "repeat": 4, "steps": [{ "distance_m": 1000 }] }] }),
    );
}
