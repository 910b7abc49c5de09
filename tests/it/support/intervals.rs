//! An account's data as intervals.icu would serve it, with its way of signing in, its windows and its errors.

use std::collections::BTreeMap;
use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::garmin::{Account, Activity};
use super::server::{Answer, Request};

pub const KEY: &str = "not0a0real0intervals0key";
pub const EMAIL: &str = "athlete@mail.example";

pub fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// All that the site tells of an activity that it has from Strava.
pub fn stub(strava_id: u64, start: &str) -> Value {
    json!({ "id": strava_id.to_string(), "icu_athlete_id": "i0", "start_date_local": start, "source": "STRAVA", "_note": "withheld" })
}

/// Fields under `icu` are the site's own, and are passed on as they are.
fn row(activity: &Activity) -> Value {
    let item = &activity.0;
    let kind = match item["activityType"]["typeKey"].as_str().unwrap() {
        "running" => "Run",
        "cycling" => "Ride",
        other => other,
    };
    let time = |field: &str| item[field].as_str().unwrap().replace(' ', "T");
    let mut row = json!({
        "id": format!("i{}", activity.id()), "type": kind, "name": item["activityName"], "source": "COROS",
        "start_date_local": time("startTimeLocal"), "start_date": time("startTimeGMT") + "Z",
        "distance": item["distance"], "icu_recording_time": item["duration"], "elapsed_time": item["duration"],
        "moving_time": item["duration"].as_f64().map(|timer| timer * 0.9), "description": "Past my own front door",
        "average_heartrate": item["averageHR"], "max_heartrate": item["maxHR"], "icu_training_load": item["activityTrainingLoad"],
    });
    lay_over(&mut row, &item["icu"]);
    row
}

fn lay_over(row: &mut Value, fields: &Value) {
    for (name, value) in fields.as_object().into_iter().flatten() {
        row[name] = value.clone();
    }
}

fn wellness(account: &Account) -> Vec<Value> {
    let mut days: BTreeMap<String, Value> = BTreeMap::new();
    let mut add = |date: &Value, fields: Value| {
        let row = days.entry(date.as_str().unwrap().to_owned()).or_insert(json!({ "id": date }));
        lay_over(row, &fields);
    };
    for day in &account.summaries {
        let fields = json!({ "restingHR": day["heartRate"]["restingValue"], "steps": day["movement"]["steps"]["value"] });
        add(&day["calendarDate"], fields);
    }
    for night in &account.sleep {
        add(&night["calendarDate"], json!({ "sleepSecs": night["sleepTimeSeconds"] }));
    }
    for night in &account.hrv {
        add(&night["calendarDate"], json!({ "hrv": night["lastNightAvg"] }));
    }
    for row in &account.raw_wellness {
        add(&row["id"], row.clone());
    }
    days.into_values().collect()
}

/// Newest first.
fn activities(account: &Account) -> Vec<Value> {
    let mut rows: Vec<Value> = account.activities.iter().map(row).chain(account.raw_rows.clone()).collect();
    rows.sort_by_cached_key(|row| std::cmp::Reverse(row["start_date_local"].to_string()));
    rows
}

fn within(rows: Vec<Value>, date: &str, request: &Request) -> Answer {
    let Some((oldest, newest)) = request.query("oldest").zip(request.query("newest")) else {
        return Answer::text(422, json!({ "status": 422, "error": "oldest is required" }));
    };
    let inside = |row: &Value| (oldest..=newest).contains(&row[date].as_str().unwrap_or(oldest));
    let limit = request.query("limit").map_or(usize::MAX, |limit| limit.parse().unwrap());
    let mut rows: Vec<Value> = rows.into_iter().filter(inside).take(limit).collect();
    if let Some(fields) = request.query("fields") {
        for row in rows.iter_mut().filter(|row| row.get("_note").is_none()).filter_map(Value::as_object_mut) {
            row.retain(|name, value| !value.is_null() && fields.split(',').any(|field| field == name));
        }
    }
    Answer::text(200, json!(rows))
}

pub fn answer(account: &Account, request: &Request) -> Answer {
    assert_eq!(request.method, "GET", "the key could write");
    if !request.header("user-agent").starts_with("Mozilla/") {
        return Answer::text(403, "error code: 1010");
    }
    let signed_in = |key: &str| {
        request.header("authorization")
            == format!("Basic {}", BASE64_STANDARD.encode(format!("API_KEY:{key}")))
    };
    let owner = match (signed_in(KEY), signed_in("anothers0key")) {
        (true, _) if !account.key_expired => "i0",
        (_, true) => "i1",
        _ => return Answer::text(401, json!({ "status": 401, "error": "Unauthorized" })),
    };
    let segments: Vec<&str> = request.uri.path().trim_start_matches("/api/v1/").split('/').collect();
    match segments[..] {
        ["athlete", "0"] => {
            let units = if account.profile["measurementSystem"] == "metric" { "meters" } else { "feet" };
            let zone = &account.profile["timeZone"];
            Answer::text(
                200,
                json!({ "id": owner, "email": EMAIL, "timezone": zone, "measurement_preference": units }),
            )
        }
        ["athlete", "0", "sport-settings"] => Answer::text(200, &account.zones),
        ["athlete", "0", "wellness"] => within(wellness(account), "id", request),
        ["athlete", "0", "events"] => within(account.events.clone(), "start_date_local", request),
        ["athlete", "0", "activities"] => match within(activities(account), "start_date_local", request) {
            Answer::With(_, list)
                if account.broken.iter().any(|id| String::from_utf8_lossy(&list).contains(id)) =>
            {
                Answer::text(500, "")
            }
            answer => answer,
        },
        ["athlete", "0", "activities", ids] => {
            let asked =
                activities(account).into_iter().filter(|row| ids.split(',').any(|id| row["id"] == id));
            Answer::text(200, asked.collect::<Value>())
        }
        ["activity", id, "file"] => match account.files.get(id.trim_start_matches('i')) {
            Some(file) => Answer::With(200, gzipped(file)),
            None => Answer::text(422, json!({ "error": "Activity has no original file to download" })),
        },
        _ => Answer::text(404, json!({ "status": 404, "error": "Not Found" })),
    }
}
