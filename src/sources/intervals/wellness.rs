//! A day's row of wellness. Every day has one, even tomorrow, so only its values show an upload.

use chrono::DateTime;
use serde_json::Value;

use super::{SOURCE, only};
use crate::model::account::UploadMark;
use crate::model::day::Day;
use crate::model::metric::{Method, Metric, Reading};
use crate::model::record::{Record, RecordKind};
use crate::model::units::HOUR;

const KEPT: [&str; 10] = [
    "restingHR",
    "tempRestingHR",
    "hrv",
    "hrvSDNN",
    "sleepSecs",
    "sleepScore",
    "steps",
    "weight",
    "tempWeight",
    "vo2max",
];
const DAYS_LOAD: &str = "ctlLoad";

pub fn fields() -> String {
    [&["id", "updated", DAYS_LOAD][..], &KEPT].concat().join(",")
}

fn day_of(row: &Value) -> Option<Day> {
    row["id"].as_str()?.parse().ok()
}

pub fn has_readings(row: &Value) -> bool {
    day_of(row).is_some_and(|day| !readings(day, row).is_empty())
}

pub fn records(row: &Value, today: Day) -> Vec<Record> {
    let Some(day) = day_of(row).filter(|day| *day <= today) else { return Vec::new() };
    let mut records = Vec::new();
    if has_readings(row) {
        records.push(Record::new(SOURCE, RecordKind::Daily, day, only(&KEPT, row)));
    }
    // Today's sum counts what is only planned.
    if day < today && load(day, row).is_some() {
        records.push(Record::new(SOURCE, RecordKind::Load, day, only(&[DAYS_LOAD], row)));
    }
    records
}

pub fn readings(day: Day, row: &Value) -> Vec<Reading> {
    let number = |field: &str| row[field].as_f64();
    let unless_carried_over = |field, flag: &str| number(field).filter(|_| row[flag] != true);
    let values = [
        (Metric::RestingHr, unless_carried_over("restingHR", "tempRestingHR")),
        (Metric::SleepHours, number("sleepSecs").map(|seconds| seconds / HOUR.0)),
        (Metric::SleepScore, number("sleepScore")),
        (Metric::Steps, number("steps")),
        (Metric::Weight, unless_carried_over("weight", "tempWeight")),
        (Metric::Vo2max, number("vo2max")),
    ];
    let mut readings = Reading::all_of(day, true, None, &values);
    readings.extend(Reading::either(day, Metric::Hrv, number("hrv"), (Method::Sdnn, number("hrvSDNN"))));
    readings.sort_by_key(|reading| reading.metric);
    readings
}

/// Zero is a value here, since it must replace a sum that was there before.
pub fn load(day: Day, row: &Value) -> Option<Reading> {
    let value = row[DAYS_LOAD].as_f64().filter(|load| (0.0..1e5).contains(load))?;
    Some(Reading { metric: Metric::Load, day, value, finished: true, until: None, method: None, scale: None })
}

/// A night's reading shows that the day before it has been uploaded.
pub fn upload_mark(row: &Value, today: Day) -> Option<UploadMark> {
    let day = day_of(row).filter(|day| *day <= today)?;
    let is_of_the_night =
        |reading: &Reading| matches!(reading.metric, Metric::SleepHours | Metric::Hrv | Metric::RestingHr);
    let updated = row["updated"].as_str().and_then(|text| DateTime::parse_from_rfc3339(text).ok());
    let at = updated.map_or(day.midnight().and_utc(), |updated| updated.to_utc());
    readings(day, row).iter().any(is_of_the_night).then_some(UploadMark { at, covers: day - 1 })
}
