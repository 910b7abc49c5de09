//! An item of the activity list, or one activity's detail, as a recording.

use serde_json::Value;

use super::json::{self, measure};
use crate::model::activity::{ActivityId, Recording, Sport, Start};
use crate::model::activity_type::ActivityType;
use crate::model::record::{Record, RecordKind};
use crate::model::source::Source;
use crate::model::text::digest;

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
    Ok(recording)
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
