//! An item of the activity list, or one activity's detail, as a recording.

use serde_json::Value;

use super::json::{self, measure};
use crate::model::activity::{ActivityId, Recording, Sport, Start};
use crate::model::activity_type::ActivityType;
use crate::model::measured::Measured;
use crate::model::record::{Record, RecordKind};
use crate::model::source::Source;
use crate::model::text::digest;
use crate::model::thresholds::Limits;
use crate::model::units::{HALF_MARATHON, KILOMETRE, MARATHON, MILE, Metres, Pace, Seconds, Watts};

/// An item with no id is kept too, under its digest, for a better reader.
pub fn record(item: Value, source: Source) -> Record {
    let key = json::id(&item["activityId"]).map_or_else(|| digest(item.to_string()), |id| id.0);
    json::record(source, RecordKind::Activity, key, item)
}

/// The detail renames the list's fields and nests its numbers; otherwise the two are alike.
pub fn recording(item: &Value, source: Source) -> Result<Recording, String> {
    let either = |listed: &str, detailed: &str| {
        item.get(listed).filter(|value| !value.is_null()).unwrap_or(&item[detailed])
    };
    let figures = item.get("summaryDTO").unwrap_or(item);
    let id = json::id(&item["activityId"]).ok_or("an activity has no activityId")?;
    let utc = json::moment(&figures["startTimeGMT"]).or(json::moment(&item["beginTimestamp"]));
    let start = Start::from_parts(json::wall_clock(&figures["startTimeLocal"]), utc);
    let start = start.ok_or_else(|| format!("activity {id} has no readable start time"))?;
    let kind = either("activityType", "activityTypeDTO");
    let flag = |names: &[&str]| {
        let places = names.iter().flat_map(|name| [&item[name], &item["metadataDTO"][name]]);
        places.filter_map(Value::as_bool).max()
    };
    let key = if flag(&["parent", "isParent", "isMultiSportParent"]) == Some(true) {
        ActivityType::MultiSport
    } else {
        ActivityType::named(kind["typeKey"].as_str().unwrap_or_default())
    };

    let mut recording = Recording::new(id, source, start, key);
    if !recording.is_multisport() {
        recording.sport =
            [&kind["typeId"], &kind["parentTypeId"]].into_iter().find_map(sport).unwrap_or(recording.sport);
    }
    recording.name = item["activityName"].as_str().map(str::to_owned);
    recording.distance = measure(&figures["distance"]);
    recording.duration = measure(&figures["duration"]);
    recording.elapsed = measure(&figures["elapsedDuration"]);
    // Replies from before 2024 give it in milliseconds.
    if let Some((elapsed, timer)) =
        recording.elapsed.zip(recording.duration).filter(|(elapsed, timer)| *elapsed / *timer > 500.0)
    {
        recording.elapsed = Some(elapsed * 0.001).filter(|elapsed| *elapsed >= timer);
    }
    recording.mean_hr = measure(&figures["averageHR"]);
    recording.max_hr = measure(&figures["maxHR"]);
    let cadence =
        figures["averageRunningCadenceInStepsPerMinute"].as_f64().or(figures["averageRunCadence"].as_f64());
    recording.cadence = cadence.filter(|cadence| *cadence > 0.0);
    recording.device_load = measure(&figures["activityTrainingLoad"]);
    recording.parent = json::id(&item["parentId"]);
    recording.race = either("eventType", "eventTypeDTO")["typeKey"].as_str().map(|event| event == "race");
    recording.manual = flag(&["manualActivity", "isManualActivity"]);
    recording.measured = measured(figures);
    recording.limits = limits(figures, recording.sport, &recording.measured);
    Ok(recording)
}

/// The figures of how it went, in the API's units.
pub fn measured(figures: &Value) -> Measured {
    const SPLITS: [(&str, Metres); 7] = [
        ("fastestSplit_400", Metres(400.0)),
        ("fastestSplit_1000", KILOMETRE),
        ("fastestSplit_1609", MILE),
        ("fastestSplit_5000", Metres(5000.0)),
        ("fastestSplit_10000", Metres(10_000.0)),
        ("fastestSplit_21098", HALF_MARATHON),
        ("fastestSplit_42195", MARATHON),
    ];
    const POWERS: [(&str, f64); 6] = [
        ("maxAvgPower_5", 5.0),
        ("maxAvgPower_60", 60.0),
        ("maxAvgPower_300", 300.0),
        ("maxAvgPower_1200", 1200.0),
        ("max20MinPower", 1200.0),
        ("maxAvgPower_3600", 3600.0),
    ];
    const ZONES: [&str; 5] =
        ["hrTimeInZone_1", "hrTimeInZone_2", "hrTimeInZone_3", "hrTimeInZone_4", "hrTimeInZone_5"];
    let zone_times = ZONES.map(|field| measure::<Seconds>(&figures[field]));
    let mut best_powers: Vec<(Seconds, Watts)> =
        POWERS.iter().filter_map(|(field, time)| Some((Seconds(*time), measure(&figures[field])?))).collect();
    best_powers.dedup_by_key(|(time, _)| *time);
    Measured {
        moving: measure(&figures["movingDuration"]),
        ascent: measure(&figures["elevationGain"]),
        descent: measure(&figures["elevationLoss"]),
        graded_pace: measure::<Metres>(&figures["avgGradeAdjustedSpeed"])
            .map(|in_a_second| Pace::of(in_a_second, Seconds(1.0))),
        mean_power: measure(&figures["avgPower"]).or(measure(&figures["averagePower"])),
        normalized_power: measure(&figures["normPower"]).or(measure(&figures["normalizedPower"])),
        tss: measure(&figures["trainingStressScore"]),
        zone_times: zone_times.iter().any(Option::is_some).then(|| zone_times.map(Option::unwrap_or_default)),
        best_times: SPLITS
            .iter()
            .filter_map(|(field, distance)| Some((*distance, measure(&figures[field])?)))
            .collect(),
        best_powers,
    }
}

/// The thresholds of that day. The list's `maxFtp` is another figure than the FTP that was set.
pub fn limits(figures: &Value, sport: Sport, measured: &Measured) -> Limits {
    match sport {
        Sport::Ride => Limits {
            ftp: measure(&figures["functionalThresholdPower"])
                .or(measured.ftp_at(figures["intensityFactor"].as_f64())),
            ..Limits::default()
        },
        Sport::Run => Limits { threshold: measure(&figures["lactateThresholdBpm"]), ..Limits::default() },
        _ => Limits::default(),
    }
}

/// By the type's number or its parent's, so that a type that Garmin adds later still finds its sport.
fn sport(type_id: &Value) -> Option<Sport> {
    match type_id.as_f64()? as i64 {
        1 => Some(Sport::Run),
        2 => Some(Sport::Ride),
        3 | 9 => Some(Sport::Walk),
        13 => Some(Sport::Strength),
        26 => Some(Sport::Swim),
        _ => None,
    }
}

pub fn leg_ids(detail: &Value) -> Vec<ActivityId> {
    json::items(&detail["metadataDTO"]["childIds"]).iter().filter_map(json::id).collect()
}
