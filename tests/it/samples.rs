//! Real users' files and recorded replies, read in place from `../shared`.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::mcp::Client;
use crate::support::{
    Activity, Daemon, Home, Ran, day, eventually, has, items, near, says, shared, shared_json,
};

const TODAY: &str = "2026-12-01";

fn expected(folder: &str) -> Vec<(String, Value)> {
    let all = shared_json("samples/expected.json");
    let found: Vec<_> =
        all.as_object().unwrap().clone().into_iter().filter(|(path, _)| path.starts_with(folder)).collect();
    assert!(!found.is_empty());
    found
}

fn imported(path: &str) -> Home {
    let home = Home::at(TODAY);
    home.ok(&format!("import {}", shared(&format!("samples/{path}"))));
    home
}

fn csv_rows(path: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(shared(path)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn sum<'a>(rows: impl IntoIterator<Item = &'a Value>, field: &str) -> f64 {
    rows.into_iter().filter_map(|row| row[field].as_f64()).sum()
}

#[test]
#[ignore = "reads ../shared"]
fn a_real_runners_week_reads_the_same_everywhere() {
    let (home, garmin) = Home::connected("2024-07-08T16:00:00Z");
    let reply = |name: &str, pointer: &str| {
        items(shared_json(&format!("garmin/replies/graphql_{name}.json")).pointer(pointer).unwrap()).to_vec()
    };
    {
        let mut account = garmin.account();
        account.activities =
            reply("activities", "/data/activitiesScalar/activityList").into_iter().map(Activity).collect();
        account.summaries = reply("daily_summaries_28_days", "/data/userDailySummaryV2Scalar/data");
        account.sleep = reply("sleep_summaries_28_days", "/data/sleepSummariesScalar");
        account.hrv = reply("hrv_range_28_days", "/data/heartRateVariabilityScalar/hrvSummaries");
        account.zones = shared_json("garmin/replies/personal/heart_rate_zones.json");
        account.profile = json!({ "timeZone": "America/New_York", "measurementSystem": "statute_us" });
    }
    home.plan(
        "2024-07-01,Easy 3 mi\n2024-07-02,Easy 8 mi\n2024-07-03,Tempo 12 mi\n2024-07-04,Rest\n2024-07-05,Easy 4.5 mi\n\
         2024-07-06,Long 18 mi\n2024-07-07,Tempo 10 mi\n2024-07-08,Easy 5 mi\n",
    );
    let daemon = Daemon::start(&home);
    eventually("the sync ends", || daemon.get("/healthz").status == 200);
    let verdicts = [
        "missed",
        "done on_target as_prescribed",
        "done on_target unverified",
        "rest trained_on_rest_day",
        "done on_target as_prescribed to 06",
        "done on_target as_prescribed to 05",
        "done short as_prescribed",
        "pending",
    ];
    assert_eq!(home.verdicts(), verdicts);
    let zone = home
        .select("SELECT label FROM judgments WHERE kind = 'training_load' AND date = '2024-07-07'")
        .remove(0);
    for client in [Client::stdio(&home), Client::http(&daemon)] {
        let days = verdicts.map(|verdict| json!({ "verdict": verdict.split(' ').next() }));
        has(
            &client.call("get_training_plan_progress"),
            json!({ "days": days, "freshness": { "closed_through": "2024-07-07" } }),
        );
        assert_eq!(client.call("training_load_status")["tsb_zone"], zone);
    }
    says(
        &home.ok("brief"),
        &[
            &format!("  {zone}: TSB"),
            "Tempo 10 mi: done, short",
            "Today      Easy 5 mi: easy is",
            "Readiness  go",
        ],
    );
}

#[test]
#[ignore = "reads ../shared"]
fn every_recorded_reply_is_read() {
    let (home, garmin) = Home::connected(TODAY);
    let reply = |name: &str| shared_json(&format!("garmin/replies/{name}.json"));
    let lists = [
        "activity_list_2020",
        "activity_list_2021",
        "activity_list_mixed",
        "activity_list_running",
        "personal/activity_list_with_leg",
    ];
    let mut listed: Vec<Activity> =
        lists.iter().flat_map(|name| items(&reply(name)).to_vec()).map(Activity).collect();
    listed.sort_by_key(Activity::id);
    listed.dedup_by_key(|activity| activity.id());
    garmin.account().activities = listed.clone();
    garmin.account().weights = items(&reply("weight_range")["dailyWeightSummaries"]).to_vec();
    garmin.account().vo2max = items(&reply("vo2max_range")).to_vec();
    garmin.account().summaries = items(&reply("personal/daily_summaries_unworn")["data"]).to_vec();
    garmin.account().profile = reply("userprofile_settings");
    home.ok("sync");
    // The multisport parent stands in for its legs, of which only one is there.
    has(&home.all_activities(), json!({ "totals": { "count": listed.len() - 1 }, "set_aside": [] }));
    assert_eq!(
        home.row("activity", "2026-01-08", "21490505797")["sport"],
        "run",
        "a slow trail run is no walk"
    );
    near(&home.row("baseline", "2025-06-15", "weight")["value"], 59.72, 0.001);
    near(&home.row("baseline", "2026-01-19", "vo2max")["value"], 50.4, 0.001);
    assert!(
        home.row("baseline", "2024-07-01", "stress").is_null()
            && !home.stores("Test Athlete")
            && !home.stores("atitude")
    );
}

#[test]
#[ignore = "reads ../shared"]
fn fitness_and_fatigue_agree_with_intervals_icu() {
    let mut days = csv_rows("samples/load/intervals-icu-wellness.csv");
    days.reverse();
    let number = |row: &HashMap<String, String>, column: &str| row[column].parse::<f64>().unwrap_or_default();
    let home = Home::at(&day(&days.last().unwrap()["date"], 1));
    let trained = days.iter().filter(|row| number(row, "ctlLoad") > 0.0);
    home.import(
        &trained
            .map(|row| Activity::run(&row["date"], 10.0).load(number(row, "ctlLoad")))
            .collect::<Vec<_>>(),
    );
    let ours: HashMap<String, Value> = home
        .rows("training_load")
        .into_iter()
        .map(|row| (row["date"].as_str().unwrap().to_owned(), row))
        .collect();
    let gap = |row: &HashMap<String, String>, curve| {
        (ours.get(&row["date"]).map_or(0.0, |ours| ours[curve].as_f64().unwrap()) - number(row, curve)).abs()
    };
    let largest = days.iter().flat_map(|row| [gap(row, "ctl"), gap(row, "atl")]).fold(0.0, f64::max);
    println!("over {} days, CTL and ATL differ by at most {largest:.5}", days.len());
    assert!(days.len() == 5252 && largest <= 0.01);
}

#[test]
#[ignore = "reads ../shared"]
fn the_heart_rate_estimate_follows_intervals_icu() {
    let mut home = Home::at(TODAY);
    home.set("FORMD_ATHLETE__RESTING_HR", "55")
        .set("FORMD_ATHLETE__THRESHOLD_HR", "170")
        .set("FORMD_ATHLETE__MAX_HR", "190");
    let figures = |row: HashMap<String, String>| {
        ["dist_m", "mov_s", "hr", "load"].map(|column| row[column].parse::<f64>().unwrap_or_default())
    };
    let runs = csv_rows("samples/load/intervals-icu-run-loads.csv").into_iter().map(figures);
    let runs: Vec<[f64; 4]> = runs
        .filter(|[metres, seconds, rate, _]| *rate > 0.0 && (0.17..0.6).contains(&(seconds / metres)))
        .collect();
    let activity = |(offset, [metres, seconds, rate, _]): (i64, &[f64; 4])| {
        Activity::new(&day("2020-01-01", offset), "running", metres / 1000.0, seconds / 60.0)
            .heart(*rate as u32)
    };
    home.import(&(0..).zip(&runs).map(activity).collect::<Vec<_>>());
    let pairs: Vec<(f64, f64)> = home
        .rows("training_load")
        .iter()
        .zip(&runs)
        .map(|(ours, theirs)| (ours["load"].as_f64().unwrap(), theirs[3]))
        .collect();
    let mean =
        |of: &dyn Fn(f64, f64) -> f64| pairs.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / pairs.len() as f64;
    let (ours, theirs) = (mean(&|x, _| x), mean(&|_, y| y));
    let r = mean(&|x, y| (x - ours) * (y - theirs))
        / (mean(&|x, _| (x - ours).powi(2)) * mean(&|_, y| (y - theirs).powi(2))).sqrt();
    println!(
        "over {} runs, r is {r:.4} and the total is {:+.1}%",
        pairs.len(),
        (ours / theirs - 1.0) * 100.0
    );
    assert!(r >= 0.98 && (ours / theirs - 1.0).abs() <= 0.15);
}

#[test]
#[ignore = "reads ../shared"]
fn every_plan_gives_its_counts_and_totals() {
    for (path, expected) in expected("plans/") {
        let flags = match &path[6..] {
            "grid-bare-miles.csv" => "--unit mi --start 2023-10-30",
            "grid-free-text-km.csv" | "grid-multiline-steps.csv" => "--start 2026-01-05",
            _ => "",
        };
        let (home, again) = (Home::at(TODAY), Home::at(TODAY));
        home.ok(&format!("plan import {} {flags}", shared(&format!("samples/{path}"))));
        let days = home.rows("plan_day");
        let such =
            |wanted: &dyn Fn(&Value) -> bool| days.iter().filter(|day| wanted(day)).collect::<Vec<_>>();
        let (runs, rest) = (such(&|day| day["sport"] == "run"), such(&|day| day["type"] == "rest").len());
        let race = days.iter().rfind(|day| day["type"] == "race").unwrap_or(&Value::Null);
        let measured = runs.iter().filter(|run| run["target_m"].is_number()).count();
        let ours = json!({
            "planned_runs": runs.len(), "rest": rest, "cross": days.len() - runs.len() - rest, "non_empty_day_cells": days.len() - rest,
            "strength": such(&|day| day["sport"] == "strength").len(), "weeks": items(&home.progress()["weeks"]).len(),
            "planned_run_m": sum(runs.clone(), "target_m").round(), "their_m": sum(runs.clone(), "target_m").round(),
            "planned_run_s": sum(runs.clone(), "target_s"), "runs_with_whole_distance": measured, "planned_runs_with_distance": measured,
            "planned_run_m_without_races": sum(such(&|day| day["sport"] == "run" && day["type"] != "race"), "target_m").round(),
            "race_date": race["date"], "race_m": race["target_m"], "last": days.last().unwrap()["date"],
        });
        let comparable: serde_json::Map<_, _> = expected
            .as_object()
            .unwrap()
            .clone()
            .into_iter()
            .filter(|field| ours.get(&field.0).is_some())
            .collect();
        assert!(comparable.len() >= 2, "{path}");
        has(&ours, comparable.into());

        again.write("exported.csv", home.run("plan export").out);
        again.ok("plan import exported.csv");
        assert_eq!(again.rows("plan_day"), days, "{path}");
    }
}

#[test]
#[ignore = "reads ../shared"]
fn every_history_gives_its_counts_and_totals() {
    for (path, expected) in ["fit/", "activities-csv/", "export/"].into_iter().flat_map(self::expected) {
        let home = imported(&path);
        let source = if path.starts_with("activities") { "csv" } else { path.split('/').next().unwrap() };
        let whole_of_legs = if source == "fit" { "AND fact ->> 'kind' != 'multi_sport'" } else { "" };
        let records =
            home.select(&format!("SELECT fact FROM recordings WHERE source = '{source}' {whole_of_legs}"));
        let records: Vec<Value> =
            records.iter().map(|record| serde_json::from_str(record).unwrap()).collect();
        let totals = expected.get("activities").unwrap_or(&expected);
        near(&sum(&records, "distance").into(), totals["total_m"].as_f64().unwrap_or_default(), 1.0);
        near(&sum(&records, "duration").into(), totals["total_s"].as_f64().unwrap_or_default(), 1.0);
        let count = totals["count"]
            .as_u64()
            .map_or(expected["fit_sessions"].as_array().map_or(0, Vec::len), |count| count as usize);
        assert_eq!(records.len(), count, "{path}");
        let counted = home.all_activities()["totals"]["count"].as_u64().unwrap() as usize;
        assert!(counted <= count && counted * 100 >= count * 96, "{path}: {counted} of {count}");

        let readings = |metric: &str| {
            home.rows("baseline").into_iter().filter(|row| row["subject"] == metric).collect::<Vec<_>>()
        };
        let ours = [
            (&expected["UDSFile"]["steps_sum_largest_per_day"], sum(&readings("steps"), "value")),
            (
                &expected["UDSFile"]["days_with_currentDayRestingHeartRate"],
                readings("resting_hr").len() as f64,
            ),
            (
                &expected["sleepData"]["asleep_s_largest_per_day"],
                sum(&readings("sleep_hours"), "value") * 3600.0,
            ),
            (&expected["sleepData"]["nights_with_score"], readings("sleep_score").len() as f64),
            (&expected["ActivityVo2Max"]["distinct_days"], readings("vo2max").len() as f64),
            (&expected["healthStatusData"]["distinct_days"], readings("hrv").len() as f64),
        ];
        ours.into_iter()
            .filter(|(expected, _)| expected.is_number())
            .for_each(|(expected, ours)| near(expected, ours, 0.5));
    }
    has(
        &imported("export/runner-2025.zip").all_activities()["totals"],
        json!({ "count": 67, "distance_m": 291_714.1 }),
    );
    has(
        &imported("fit/triathlon-fr255-summary-first.fit").all_activities()["totals"],
        json!({ "count": 5, "load": 404 }),
    );
}

#[test]
#[ignore = "reads ../shared"]
fn on_real_wellness_data_alarms_are_rare() {
    for path in ["export/runner-2025.zip", "export/sleep-only-2025.zip"] {
        let home = imported(path);
        let counts = "SELECT kind || ' ' || label || ': ' || count(*) FROM judgments WHERE kind IN ('readiness', 'baseline') GROUP BY kind, label";
        println!("{path}: {}", home.select(counts).join(", "));
        let known: Vec<Value> =
            home.rows("readiness").into_iter().filter(|day| day["label"] != "unknown").collect();
        let share = |label: &str| {
            known.iter().filter(|day| day["label"] == label).count() as f64 / known.len() as f64
        };
        assert!(share("go") >= 0.8 && share("easy") > 0.0 && share("rest") < 0.03);
    }
}

/// A morning's date, the hours of sleep, the HRV and the resting heart rate.
type Night = (String, f64, f64, f64);

fn with_nights(mut nights: Vec<Night>, activities: &[Activity]) -> Home {
    nights.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let home = Home::at(&nights.last().unwrap().0);
    let file = |name: &str, record: &dyn Fn(&Night) -> Value| {
        home.write(
            &format!("export/{name}"),
            json!(nights.iter().map(record).collect::<Vec<_>>()).to_string(),
        )
    };
    file(
        "a_sleepData.json",
        &|night| json!({ "calendarDate": night.0, "lightSleepSeconds": night.1 * 3600.0, "sleepWindowConfirmationType": "ENHANCED_CONFIRMED_FINAL" }),
    );
    file(
        "a_healthStatusData.json",
        &|night| json!({ "calendarDate": night.0, "metrics": [{ "type": "HRV", "value": night.2 }] }),
    );
    file(
        "UDSFile_a.json",
        &|night| json!({ "calendarDate": night.0, "currentDayRestingHeartRate": night.3 }),
    );
    home.write("export/a_summarizedActivities.json", crate::support::garmin::export(activities));
    home.ok("import export");
    home
}

#[test]
#[ignore = "reads ../shared"]
fn on_real_nights_with_every_signal_alarms_are_rare() {
    let night = |row: &HashMap<String, String>, [date, sleep, hrv, pulse]: [&str; 4], in_an_hour: f64| {
        let number = |column: &str| row[column].parse::<f64>().ok();
        Some((row[date].get(..10)?.to_owned(), number(sleep)? / in_an_hour, number(hrv)?, number(pulse)?))
    };
    let nights = |name: &str, columns, in_an_hour| -> Vec<_> {
        csv_rows(&format!("samples/wellness/{name}"))
            .iter()
            .filter_map(|row| night(row, columns, in_an_hour))
            .collect()
    };
    let activity = |row: &HashMap<String, String>| {
        let number = |column: &str| row[column].parse::<f64>().unwrap_or_default();
        Activity::new(
            &row["start_local"][..16],
            &row["type"],
            number("distance_m") / 1000.0,
            number("duration_s") / 60.0,
        )
        .load(number("garmin_load"))
    };
    let activities: Vec<Activity> =
        csv_rows("samples/wellness/garmin-activities.csv").iter().map(activity).collect();
    let columns =
        ["Wake onset", "Asleep duration (min)", "Heart rate variability (ms)", "Resting heart rate (bpm)"];
    let whoop = with_nights(nights("whoop-physiological_cycles.csv", columns, 60.0), &[]);
    let garmin = with_nights(
        nights("garmin-days.csv", ["date", "sleep_s", "hrv_ms", "resting_hr"], 3600.0),
        &activities,
    );
    for (name, home, least_go) in [("Whoop", &whoop, 0.85), ("Garmin", &garmin, 0.8)] {
        let mut mornings = home.rows("readiness");
        mornings.retain(|morning| morning["label"] != "unknown");
        let count = |label: &str| mornings.iter().filter(|morning| morning["label"] == label).count();
        println!("{name}: go {}, easy {}, rest {}", count("go"), count("easy"), count("rest"));
        assert!(
            count("go") as f64 >= least_go * mornings.len() as f64 && count("rest") * 20 < mornings.len()
        );
    }
    // In the history's second week, HRV halved and the resting rate rose by 16.
    assert_eq!(whoop.row("readiness", "2023-09-22", "")["label"], "rest");
}

#[test]
#[ignore = "reads ../shared"]
fn races_are_predicted_from_earlier_activities_only() {
    let (mut homes, mut errors, mut inside) = (HashMap::new(), Vec::new(), 0);
    for race in items(&shared_json("samples/races.json")["races"]) {
        let (file, date) = (race["file"].as_str().unwrap(), race["date"].as_str().unwrap());
        let home = homes.entry(file.to_owned()).or_insert_with(|| imported(file));
        // This athlete lives ten hours ahead of UTC, where the race's day has not begun until 14:00 the day before.
        let eve_ends = if file.contains("triathlete") { "13:50" } else { "23:50" };
        home.now(&format!("{}T{eve_ends}:00Z", day(date, -1))).ok("judge");
        let outlook = home.call("race_outlook", json!({}));
        let prediction = items(&outlook["predictions"])
            .iter()
            .find(|prediction| prediction["distance_m"].as_f64() == race["nominal_m"].as_f64())
            .unwrap();
        assert!(prediction["basis"][0]["date"].as_str().unwrap() < date);
        let [low, finish, high] =
            ["low_s", "finish_s", "high_s"].map(|field| prediction[field].as_f64().unwrap());
        let result = race["watch_s"].as_f64().unwrap();
        errors.push((finish / result - 1.0).abs() * 100.0);
        inside += usize::from((low..=high).contains(&result) && high / low <= 1.25);
    }
    errors.sort_by(f64::total_cmp);
    let (median, mean) = (errors[errors.len() / 2], errors.iter().sum::<f64>() / errors.len() as f64);
    println!(
        "over {} races: median error {median:.1}%, mean {mean:.1}%, {inside} inside a useful range",
        errors.len()
    );
    assert!(errors.len() == 37 && median < 3.45 && mean < 5.05 && inside >= 29);
}

#[test]
#[ignore = "reads ../shared"]
fn every_kept_plan_gives_its_workouts() {
    let plans = shared_json("samples/kept-plans/expected.json");
    assert_eq!(plans.as_object().unwrap().len(), 11);
    for (name, expected) in plans.as_object().unwrap() {
        let flags: Vec<&str> = items(&expected["args"]).iter().map(|flag| flag.as_str().unwrap()).collect();
        let (home, again) = (Home::at(TODAY), Home::at(TODAY));
        home.ok(&format!(
            "plan import {} {}",
            shared(&format!("samples/kept-plans/{name}")),
            flags.join(" ")
        ));
        let days = home.rows("plan_day");
        let workouts: Vec<&Value> = days.iter().filter(|day| day["type"] != "rest").collect();
        let bound =
            |end: &str| expected["workouts"].get(end).unwrap_or(&expected["workouts"]).as_u64().unwrap();
        assert!(
            (bound("min")..=bound("max")).contains(&(workouts.len() as u64)),
            "{name}: {}",
            workouts.len()
        );
        for check in items(&expected["checks"]) {
            let mut that_day = workouts.iter().filter(|workout| workout["date"] == check["date"]);
            let holds = if check["sport"] == "rest" {
                that_day.count() == 0
            } else {
                that_day.any(|workout| meets(workout, check))
            };
            assert!(holds, "{name}: {check}");
        }

        again.write("exported.csv", home.run("plan export").out);
        again.ok("plan import exported.csv");
        assert_eq!(again.rows("plan_day"), days, "{name}");
    }
}

fn meets(workout: &Value, check: &Value) -> bool {
    let is_near = |wanted: &str, field: &str| {
        check[wanted].as_f64().is_none_or(|wanted| {
            workout[field].as_f64().is_some_and(|ours| (ours / wanted - 1.0).abs() < 0.01)
        })
    };
    workout["sport"] == check["sport"]
        && (check["type"].is_null() || workout["type"] == check["type"])
        && is_near("distance_m", "target_m")
        && is_near("duration_s", "target_s")
}

#[test]
#[ignore = "reads ../shared, and runs Python"]
fn real_workout_texts_are_read_rightly_or_warned_of() {
    let home = Home::at(TODAY);
    let mut scorer = home.program("python3");
    let report =
        Ran::of(scorer.arg(shared("samples/workout-texts/score.py")).arg(env!("CARGO_BIN_EXE_formd"))).ok();
    println!("{report}");
    let tally = report.lines().find(|line| line.starts_with("texts")).unwrap();
    let count = |name: &str| {
        let figure = tally
            .split(", ")
            .find_map(|part| part.strip_prefix(name)?.trim().split(' ').next()?.parse().ok());
        figure.unwrap_or(0.0)
    };
    let texts: f64 = count("texts");
    assert!(texts > 100.0 && count("right") >= 0.92 * texts, "{tally}");
    assert!(count("silent") <= 0.02 * texts && count("right but warned of") <= 0.15 * texts, "{tally}");
}
