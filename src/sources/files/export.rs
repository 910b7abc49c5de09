//! The JSON files of Garmin's "Export Your Data". Their units differ from the API's.

use std::fmt;
use std::sync::mpsc::sync_channel;

use anyhow::{Result, anyhow, ensure};
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{File, Format, Output, Split, Splitter};
use crate::model::activity::{Recording, Start};
use crate::model::activity_type::ActivityType;
use crate::model::day::Day;
use crate::model::measured::Measured;
use crate::model::metric::{Metric, Reading};
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::model::text::digest;
use crate::model::units::{HOUR, Metres, Seconds};
use crate::sources::garmin::json::{self, measure};
use crate::sources::garmin::{activity, wellness};
use crate::sources::{Reader, sheet};

pub const FORMAT: Format = Format {
    name: "a Garmin export",
    may_be: |name, head| kind_of_file(name, head).is_some(),
    is_promised_by: |_| false,
    largest: 128 << 20,
    split: Splitter::Whole(split),
    reader: Reader { source: Source::Export, version: 3, read },
};

const LARGEST_RECORD: usize = 1 << 20;
const PARSED_AHEAD: usize = 6;
const MOST_ZONE_SETS: usize = 20;
const RACE_EVENT: i64 = 1;

/// A part of each file's name, a telling key near its start, and what it holds.
const FILES: [(&str, &str, RecordKind); 8] = [
    ("summarizedactivities", "summarizedActivitiesExport", RecordKind::Activity),
    ("udsfile", "wellnessStartTimeGmt", RecordKind::Daily),
    ("sleepdata", "deepSleepSeconds", RecordKind::Sleep),
    ("metricsmaxmetdata", "maxMetCategory", RecordKind::Vo2max),
    ("activityvo2max", "maxMetCategory", RecordKind::Vo2max),
    ("healthstatusdata", "outliersCount", RecordKind::Hrv),
    ("userbiometrics.", "userSetNullForWeight", RecordKind::Weight),
    ("heartratezones", "maxHeartRateUsed", RecordKind::Zones),
];

/// By the file's own name, since folders have moved between layouts; else by its key.
fn kind_of_file(name: &str, bytes: &[u8]) -> Option<RecordKind> {
    let (name, head) = (name.to_lowercase(), String::from_utf8_lossy(&bytes[..bytes.len().min(2048)]));
    let by_name = FILES.iter().find(|(part, ..)| name.contains(part) && name.ends_with(".json"));
    let by_key =
        || FILES.iter().find(|(_, key, _)| head.starts_with('[') && head.contains(&format!("\"{key}\"")));
    by_name.or_else(by_key).map(|(.., kind)| *kind)
}

fn split(file: &File, output: &mut Output) -> Result<Split> {
    let Some(kind) = kind_of_file(file.name, file.bytes) else { return Ok(Split::OtherFormat) };
    let text = sheet::text(file.bytes)?;
    match kind {
        RecordKind::Activity => split_activities(&text, output)?,
        RecordKind::Zones => split_zones(&text, output)?,
        _ => each_item(&text, &mut |item| {
            let item = parse(item)?;
            if let Some(day) = day_of(&item) {
                (output.take)(json::record(Source::Export, kind, day, item));
            }
            Ok(())
        })?,
    }
    Ok(Split::Done)
}

/// Parses on another core while this one stores.
fn split_activities(text: &str, output: &mut Output) -> Result<()> {
    let (sender, parsed) = sync_channel(PARSED_AHEAD);
    std::thread::scope(|scope| {
        let parsing = move || each_activity(text, &mut |record| Ok(sender.send(record)?));
        let parser = std::thread::Builder::new().spawn_scoped(scope, parsing)?;
        for record in parsed {
            match record {
                Some(record) => (output.take)(record),
                None => output.report.unreadable_records += 1,
            }
        }
        parser.join().map_err(|_| anyhow!("it could not be read"))?
    })
}

/// None for one with no id or no start.
fn each_activity(text: &str, visit: &mut dyn FnMut(Option<Record>) -> Result<()>) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Part<'a> {
        #[serde(borrow, rename = "summarizedActivitiesExport")]
        activities: Option<&'a RawValue>,
    }
    each_item(text, &mut |part| {
        let part: Part = serde_json::from_str(part.get())?;
        each_item(part.activities.map_or("[]", RawValue::get), &mut |item| {
            let item = parse(item)?;
            let id = json::id(&item["activityId"]).filter(|_| start_of(&item).is_some());
            visit(id.map(|id| json::record(Source::Export, RecordKind::Activity, id, item)))
        })
    })
}

/// The file has a set for each sport, and they are read together.
fn split_zones(text: &str, output: &mut Output) -> Result<()> {
    check_size(text)?;
    let mut sets = Vec::new();
    each_item(text, &mut |item| {
        if sets.len() < MOST_ZONE_SETS {
            sets.push(parse(item)?);
        }
        Ok(())
    })?;
    // Keyed by what they say, so that a later export's zones stand beside these, and do not replace them.
    let sets = Value::Array(sets);
    (output.take)(json::record(Source::Export, RecordKind::Zones, digest(sets.to_string()), sets));
    Ok(())
}

fn check_size(record: &str) -> Result<()> {
    ensure!(record.len() <= LARGEST_RECORD, "a record is over the limit of {} MiB", LARGEST_RECORD >> 20);
    Ok(())
}

fn parse(item: &RawValue) -> Result<Value> {
    check_size(item.get())?;
    Ok(serde_json::from_str(item.get())?)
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

fn start_of(item: &Value) -> Option<Start> {
    let utc = json::moment(&item["startTimeGmt"]).or(json::moment(&item["beginTimestamp"]));
    Start::from_parts(json::wall_clock(&item["startTimeLocal"]), utc)
}

fn day_of(item: &Value) -> Option<Day> {
    let dates = [
        &item["calendarDate"],
        &item["metaData"]["calendarDate"],
        &item["updateTimestamp"],
        &item["timestampGmt"],
    ];
    dates.into_iter().find_map(json::day)
}

fn read(Record { id, body, .. }: &Record) -> Option<Fact> {
    match id.kind {
        RecordKind::Activity => Some(Fact::Activity(Box::new(recording(body)?))),
        RecordKind::Zones => wellness::zones(body).map(Fact::Zones),
        kind => Some(Fact::Readings(readings(kind, id.day()?, body))),
    }
}

fn recording(item: &Value) -> Option<Recording> {
    let kind = if item["parent"] == true {
        ActivityType::MultiSport
    } else {
        item["activityType"].as_str().map_or(ActivityType::Other, ActivityType::named)
    };
    let milliseconds = |field: &str| measure::<Seconds>(&item[field]).map(|time| time * 0.001);
    let one_foot = item["avgRunCadence"].as_f64().map(|cadence| cadence * 2.0);
    let measured = in_api_units(activity::measured(item));
    Some(Recording {
        limits: activity::limits(item, kind.sport(), &measured),
        measured,
        name: item["name"].as_str().map(str::to_owned),
        distance: measure::<Metres>(&item["distance"]).map(|centimetres| centimetres * 0.01),
        duration: milliseconds("duration"),
        elapsed: milliseconds("elapsedDuration"),
        mean_hr: measure(&item["avgHr"]),
        max_hr: measure(&item["maxHr"]),
        cadence: item["avgDoubleCadence"].as_f64().or(one_foot).filter(|cadence| *cadence > 0.0),
        device_load: measure(&item["activityTrainingLoad"]),
        parent: json::id(&item["parentId"]),
        race: item["eventTypeId"].as_i64().map(|event| event == RACE_EVENT),
        ..Recording::new(json::id(&item["activityId"])?, Source::Export, start_of(item)?, kind)
    })
}

/// The export has milliseconds, centimetres, and centimetres a millisecond.
fn in_api_units(measured: Measured) -> Measured {
    Measured {
        moving: measured.moving.map(|time| time * 0.001),
        ascent: measured.ascent.map(|height| height * 0.01),
        descent: measured.descent.map(|height| height * 0.01),
        graded_pace: measured.graded_pace.map(|pace| pace * 0.1),
        zone_times: measured.zone_times.map(|times| times.map(|time| time * 0.001)),
        // No export that was seen has these, so their unit is not known.
        best_times: Vec::new(),
        ..measured
    }
}

/// A field of the entry in a list whose `key` is `wanted`.
fn in_list(list: &Value, key: &str, wanted: &str, field: &str) -> Option<f64> {
    json::items(list).iter().find(|entry| entry[key] == wanted)?[field].as_f64()
}

fn readings(kind: RecordKind, day: Day, item: &Value) -> Vec<Reading> {
    let number = |field: &str| item[field].as_f64();
    let single = |metric, value, until| Reading::all_of(day, true, until, &[(metric, value)]);
    match kind {
        RecordKind::Daily => {
            let (stress, battery) =
                (&item["allDayStress"]["aggregatorList"], &item["bodyBattery"]["bodyBatteryStatList"]);
            let values = [
                // `restingHeartRate` is a seven-day mean.
                (Metric::RestingHr, number("currentDayRestingHeartRate")),
                (Metric::Steps, number("totalSteps")),
                (Metric::Stress, in_list(stress, "type", "TOTAL", "averageStressLevel")),
                (Metric::BodyBattery, in_list(battery, "bodyBatteryStatType", "HIGHEST", "statsValue")),
            ];
            let finished = json::day(&item["wellnessEndTimeLocal"]).is_none_or(|end| end > day);
            Reading::all_of(day, finished, json::moment(&item["wellnessEndTimeGmt"]), &values)
        }
        RecordKind::Sleep => {
            let stages = ["deepSleepSeconds", "lightSleepSeconds", "remSleepSeconds"];
            let asleep: f64 = stages.into_iter().filter_map(number).sum();
            let naps = json::items(&item["napList"]).iter().filter_map(|nap| nap["napTimeSec"].as_f64());
            let values = [
                (Metric::SleepHours, Some(asleep / HOUR.0)),
                (Metric::NapHours, Some(naps.sum::<f64>() / HOUR.0)),
                (Metric::SleepScore, item["sleepScores"]["overallScore"].as_f64()),
            ];
            let woke = json::moment(&item["sleepEndTimestampGMT"]);
            Reading::all_of(day, wellness::night_is_finished(item), woke, &values)
        }
        RecordKind::Vo2max if item["sport"] != "CYCLING" => {
            let at = json::moment(&item["updateTimestamp"]).or(json::moment(&item["timestampGmt"]));
            single(Metric::Vo2max, number("vo2MaxValue"), at)
        }
        RecordKind::Hrv => single(Metric::Hrv, in_list(&item["metrics"], "type", "HRV", "value"), None),
        RecordKind::Weight => {
            single(Metric::Weight, item["weight"]["weight"].as_f64().map(|grams| grams / 1000.0), None)
        }
        _ => Vec::new(),
    }
}
