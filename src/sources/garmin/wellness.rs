//! The endpoints that answer by date range, and the profile and zones.

use serde_json::Value;

use super::json::{self, measure};
use crate::model::account::{Profile, UploadMark};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::metric::{Method, Metric, Reading};
use crate::model::record::{Record, RecordKind};
use crate::model::source::Source;
use crate::model::thresholds::{Limits, Zones, floors_of};
use crate::model::units::{HOUR, PoolUnit, Unit};
use crate::model::words;

pub const PROFILE: &str = "/userprofile-service/userprofile/settings";
pub const ZONES: &str = "/biometric-service/heartRateZones/v2?generateDefaults=false";

words!(Family { Daily = "daily summaries", Sleep = "sleep", Hrv = "HRV", Vo2max = "VO2max", Weight = "weight" });

impl Family {
    /// The longest range to ask for, and a shorter one that is known to pass if that is refused.
    pub fn range_days(self) -> (i64, i64) {
        match self {
            Family::Sleep => (31, 31),
            Family::Daily => (365, 31),
            Family::Hrv | Family::Vo2max | Family::Weight => (365, 90),
        }
    }

    pub fn path(self, Span { from, to }: Span) -> String {
        match self {
            Family::Daily => format!("/usersummary-service/v2/dailysummaries?startDate={from}&endDate={to}"),
            Family::Sleep => {
                format!("/sleep-service/sleep/dailySleepSummariesByDate?startDate={from}&endDate={to}")
            }
            Family::Hrv => format!("/hrv-service/hrv/daily/{from}/{to}"),
            Family::Vo2max => format!("/metrics-service/metrics/maxmet/daily/{from}/{to}"),
            Family::Weight => format!("/weight-service/weight/range/{from}/{to}?includeAll=true"),
        }
    }

    /// The rows of a reply; None if it is not of this family's shape.
    pub fn rows(self, mut reply: Value) -> Option<Vec<Value>> {
        let wrapper = match self {
            Family::Daily => Some("data"),
            Family::Hrv => Some("hrvSummaries"),
            Family::Weight => Some("dailyWeightSummaries"),
            Family::Sleep | Family::Vo2max => None,
        };
        match wrapper.and_then(|key| reply.get_mut(key)).map(Value::take).unwrap_or(reply) {
            Value::Array(rows) => Some(rows),
            Value::Null => Some(Vec::new()),
            // "No data" can be an object of nulls.
            Value::Object(object) => object.values().all(Value::is_null).then(Vec::new),
            _ => None,
        }
    }

    /// None for a row with no date.
    pub fn record(self, source: Source, row: Value) -> Option<Record> {
        let kind = match self {
            Family::Daily => RecordKind::Daily,
            Family::Sleep => RecordKind::Sleep,
            Family::Hrv => RecordKind::Hrv,
            Family::Vo2max => RecordKind::Vo2max,
            Family::Weight => RecordKind::Weight,
        };
        let dates = [
            &row["calendarDate"],
            &row["generic"]["calendarDate"],
            &row["cycling"]["calendarDate"],
            &row["summaryDate"],
        ];
        let day = dates.into_iter().find_map(json::day)?;
        Some(json::record(source, kind, day, row))
    }
}

pub fn readings(kind: RecordKind, day: Day, row: &Value) -> Vec<Reading> {
    let number = |pointer: &str| row.pointer(pointer).and_then(Value::as_f64);
    let single = |metric, value| Reading::all_of(day, true, None, &[(metric, value)]);
    match kind {
        RecordKind::Daily if !is_from_a_wearable(row) => Vec::new(),
        RecordKind::Daily => {
            let mark = upload_mark(row);
            let values = [
                (Metric::RestingHr, number("/heartRate/restingValue")),
                (Metric::Steps, number("/movement/steps/value")),
                (Metric::Stress, number("/stress/avgLevel")),
                (Metric::BodyBattery, number("/bodyBattery/maxValue")),
            ];
            Reading::all_of(
                day,
                mark.is_none_or(|mark| mark.covers >= day),
                mark.map(|mark| mark.at),
                &values,
            )
        }
        RecordKind::Sleep => {
            let values = [
                (Metric::SleepHours, number("/sleepTimeSeconds").map(|seconds| seconds / HOUR.0)),
                (Metric::NapHours, number("/napTimeSeconds").map(|seconds| seconds / HOUR.0)),
                (Metric::SleepScore, number("/sleepScores/overall/value")),
            ];
            Reading::all_of(day, night_is_finished(row), json::moment(&row["sleepEndTimestampGMT"]), &values)
        }
        RecordKind::Hrv => single(Metric::Hrv, number("/lastNightAvg")),
        RecordKind::Vo2max => {
            let of = |sport: &str| {
                row[sport]["vo2MaxPreciseValue"].as_f64().or(row[sport]["vo2MaxValue"].as_f64())
            };
            Reading::either(day, Metric::Vo2max, of("generic"), (Method::Cycling, of("cycling")))
                .into_iter()
                .collect()
        }
        RecordKind::Weight => {
            // Grams in every reply seen, though Garmin's own document says kilograms.
            let in_kilograms = |weight: f64| if weight > 1000.0 { weight / 1000.0 } else { weight };
            single(Metric::Weight, number("/latestWeight/weight").map(in_kilograms))
        }
        _ => Vec::new(),
    }
}

pub fn night_is_finished(row: &Value) -> bool {
    let state = row["sleepWindowConfirmationType"].as_str().unwrap_or_default().to_lowercase();
    row["sleepWindowConfirmed"] != false && !state.contains("tentative") && !state.contains("unconfirmed")
}

/// An account with only a bike computer has summaries too, of defaults.
fn is_from_a_wearable(summary: &Value) -> bool {
    summary["includesWellnessData"] != false
}

/// How far a daily summary's data reaches.
pub fn upload_mark(row: &Value) -> Option<UploadMark> {
    if !is_from_a_wearable(row) {
        return None;
    }
    let chronology = &row["wellnessChronology"];
    let at = json::moment(&chronology["endTimestampGmt"])?;
    let by_length = || {
        let hours = (at - json::moment(&chronology["startTimestampGmt"])?).num_hours();
        Some(json::day(&row["calendarDate"])? + i64::from(hours >= 24))
    };
    let reached: Day =
        json::day(&chronology["endTimestampLocal"]).or_else(by_length).or(json::day(&row["calendarDate"]))?;
    Some(UploadMark { at, covers: reached - 1 })
}

pub fn profile(reply: &Value) -> Profile {
    let system = reply["measurementSystem"].as_str();
    Profile {
        timezone: reply["timeZone"].as_str().and_then(|name| name.parse().ok()),
        units: system.map(|system| if system.starts_with("statute") { Unit::Mi } else { Unit::Km }),
        // British pools are in metres.
        pool_units: system.map(|system| if system == "statute_us" { PoolUnit::Yd } else { PoolUnit::M }),
        week_starts: reply["firstDayOfWeek"]["dayName"].as_str().and_then(|name| name.parse().ok()),
    }
}

/// The default set serves each sport that has none of its own. Without one, the running set does.
pub fn zones(reply: &Value) -> Option<Zones> {
    let set = |name: &str| {
        let set = json::items(reply).iter().find(|set| set["sport"] == name)?;
        let floor = |zone: u8| u8::try_from(set[format!("zone{zone}Floor")].as_f64()? as i64).ok();
        let limits = Limits {
            max: measure(&set["maxHeartRateUsed"]),
            resting: measure(&set["restingHeartRateUsed"]),
            threshold: measure(&set["lactateThresholdHeartRateUsed"]),
            floors: floors_of(&(1..=5).map_while(floor).collect::<Vec<_>>()),
            ..Limits::default()
        };
        (!limits.is_empty()).then_some(limits)
    };
    let sports = [(Sport::Run, "RUNNING"), (Sport::Ride, "CYCLING"), (Sport::Swim, "SWIMMING")];
    let zones = Zones {
        all_sports: set("DEFAULT").or_else(|| set("RUNNING")).unwrap_or_default(),
        by_sport: sports.into_iter().filter_map(|(sport, name)| Some((sport, set(name)?))).collect(),
    };
    (zones != Zones::default()).then_some(zones)
}
