//! The JSON files of Garmin's "Export Your Data". Their units differ from the API's.

use std::fmt;

use anyhow::{Result, anyhow, ensure};
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::walk::Batch;
use crate::model::activity::{Recording, Source, Start};
use crate::model::activity_type::ActivityType;
use crate::model::day::Day;
use crate::model::metric::{Metric, WellnessDay};
use crate::model::units::{HOUR, Metres, Seconds};
use crate::sources::garmin::json::{self, measure};
use crate::sources::garmin::wellness;

const LARGEST_RECORD: usize = 1 << 20;
const RACE_EVENT: i64 = 1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Family {
    Activities,
    Daily,
    Sleep,
    Vo2max,
    Health,
    Weight,
    Zones,
}

impl Family {
    /// By the file's name, since folders have moved between layouts; else by a telling key near its start.
    pub fn of(name: &str, head: &[u8]) -> Option<Family> {
        const SIGNS: [(&str, &str, Family); 8] = [
            ("summarizedactivities", "summarizedActivitiesExport", Family::Activities),
            ("udsfile", "wellnessStartTimeGmt", Family::Daily),
            ("sleepdata", "deepSleepSeconds", Family::Sleep),
            ("metricsmaxmetdata", "maxMetCategory", Family::Vo2max),
            ("activityvo2max", "maxMetCategory", Family::Vo2max),
            ("healthstatusdata", "outliersCount", Family::Health),
            ("userbiometrics.", "userSetNullForWeight", Family::Weight),
            ("heartratezones", "maxHeartRateUsed", Family::Zones),
        ];
        let (name, head) = (name.to_lowercase(), String::from_utf8_lossy(head));
        let by_name = SIGNS.iter().find(|sign| name.contains(sign.0) && name.ends_with(".json"));
        let by_key =
            || SIGNS.iter().find(|sign| head.starts_with('[') && head.contains(&format!("\"{}\"", sign.1)));
        by_name.or_else(by_key).map(|sign| sign.2)
    }
}

pub fn read(family: Family, text: &str, batch: &mut Batch) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Part<'a> {
        #[serde(borrow, rename = "summarizedActivitiesExport")]
        activities: Option<&'a RawValue>,
    }
    let parse = |item: &RawValue| -> Result<Value> {
        ensure!(
            item.get().len() <= LARGEST_RECORD,
            "a record is over the limit of {} MiB",
            LARGEST_RECORD >> 20
        );
        Ok(serde_json::from_str(item.get())?)
    };
    let mut zones = Vec::new();
    each_item(text, &mut |item| {
        match family {
            Family::Activities => {
                let part: Part = serde_json::from_str(item.get())?;
                each_item(part.activities.map_or("[]", RawValue::get), &mut |item| {
                    let item = parse(item)?;
                    match activity(&item) {
                        Some(record) => batch.records.push(json::with_raw(record, item)),
                        None => batch.unreadable_records += 1,
                    }
                    Ok(())
                })?;
            }
            Family::Zones if zones.len() < 20 => zones.push(parse(item)?),
            _ => {
                let item = parse(item)?;
                batch.wellness.extend(day(family, &item).map(|day| json::with_raw(day, item)));
            }
        }
        Ok(())
    })?;
    batch.zones = wellness::zones(&Value::Array(zones)).or(batch.zones);
    Ok(())
}

/// Visits an array's items one at a time, so that a large file is never a tree in memory.
fn each_item<'a>(text: &'a str, visit: &mut dyn FnMut(&'a RawValue) -> Result<()>) -> Result<()> {
    struct Items<'a, 'v>(&'v mut dyn FnMut(&'a RawValue) -> Result<()>);
    impl<'a> Visitor<'a> for Items<'a, '_> {
        type Value = ();
        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a list")
        }
        fn visit_seq<S: SeqAccess<'a>>(self, mut items: S) -> Result<(), S::Error> {
            while let Some(item) = items.next_element()? {
                (self.0)(item).map_err(serde::de::Error::custom)?;
            }
            Ok(())
        }
    }
    // An empty family is written `{}`.
    if matches!(text.trim(), "{}" | "null") {
        return Ok(());
    }
    let read = serde_json::Deserializer::from_str(text).deserialize_seq(Items(visit));
    read.map_err(|error| {
        anyhow!("it is {} ({error})", if error.is_eof() { "cut short" } else { "not readable" })
    })
}

fn activity(item: &Value) -> Option<Recording> {
    let utc = json::moment(&item["startTimeGmt"]).or(json::moment(&item["beginTimestamp"]));
    let start = Start::from_parts(json::wall_clock(&item["startTimeLocal"]), utc)?;
    let kind = if item["parent"] == true {
        ActivityType::MultiSport
    } else {
        item["activityType"].as_str().map_or(ActivityType::Other, ActivityType::named)
    };
    let mut record = Recording::new(json::id(&item["activityId"])?, Source::Export, start, kind);
    let milliseconds = |field: &str| measure::<Seconds>(&item[field]).map(|time| time * 0.001);
    record.name = item["name"].as_str().map(str::to_owned);
    record.distance = measure::<Metres>(&item["distance"]).map(|centimetres| centimetres * 0.01);
    record.duration = milliseconds("duration");
    record.elapsed = milliseconds("elapsedDuration");
    record.mean_hr = measure(&item["avgHr"]);
    record.max_hr = measure(&item["maxHr"]);
    let one_foot = item["avgRunCadence"].as_f64().map(|cadence| cadence * 2.0);
    record.cadence = item["avgDoubleCadence"].as_f64().or(one_foot).filter(|cadence| *cadence > 0.0);
    record.device_load = measure(&item["activityTrainingLoad"]);
    record.parent = json::id(&item["parentId"]);
    record.race = item["eventTypeId"] == RACE_EVENT;
    Some(record)
}

fn day(family: Family, item: &Value) -> Option<WellnessDay> {
    let dates = [
        &item["calendarDate"],
        &item["metaData"]["calendarDate"],
        &item["updateTimestamp"],
        &item["timestampGmt"],
    ];
    let day: Day = dates.into_iter().find_map(json::day)?;
    let number = |field: &str| item[field].as_f64();
    let in_list = |list: &Value, key: &str, wanted: &str, field: &str| {
        json::items(list).iter().find(|entry| entry[key] == wanted).and_then(|entry| entry[field].as_f64())
    };
    Some(match family {
        Family::Daily => {
            let battery = &item["bodyBattery"]["bodyBatteryStatList"];
            let values = [
                // `restingHeartRate` is a seven-day mean.
                (Metric::RestingHr, number("currentDayRestingHeartRate")),
                (Metric::Steps, number("totalSteps")),
                (
                    Metric::Stress,
                    in_list(&item["allDayStress"]["aggregatorList"], "type", "TOTAL", "averageStressLevel"),
                ),
                (Metric::BodyBattery, in_list(battery, "bodyBatteryStatType", "HIGHEST", "statsValue")),
            ];
            let finished = json::day(&item["wellnessEndTimeLocal"]).is_none_or(|end| end > day);
            WellnessDay::new("daily", day, finished, json::moment(&item["wellnessEndTimeGmt"]), &values)
        }
        Family::Sleep => {
            let asleep: f64 = ["deepSleepSeconds", "lightSleepSeconds", "remSleepSeconds"]
                .into_iter()
                .filter_map(number)
                .sum();
            let values = [
                (Metric::SleepHours, Some(asleep / HOUR.0)),
                (Metric::SleepScore, item["sleepScores"]["overallScore"].as_f64()),
            ];
            WellnessDay::new(
                "sleep",
                day,
                wellness::night_is_finished(item),
                json::moment(&item["sleepEndTimestampGMT"]),
                &values,
            )
        }
        Family::Vo2max if item["sport"] != "CYCLING" => {
            let at = json::moment(&item["updateTimestamp"]).or(json::moment(&item["timestampGmt"]));
            WellnessDay::new("vo2max", day, true, at, &[(Metric::Vo2max, number("vo2MaxValue"))])
        }
        Family::Health => WellnessDay::new(
            "health",
            day,
            true,
            None,
            &[(Metric::Hrv, in_list(&item["metrics"], "type", "HRV", "value"))],
        ),
        Family::Weight => {
            let kilograms = item["weight"]["weight"].as_f64().map(|grams| grams / 1000.0);
            WellnessDay::new("weight", day, true, None, &[(Metric::Weight, Some(kilograms?))])
        }
        _ => return None,
    })
}
