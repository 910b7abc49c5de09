//! An item of the activity list, or one activity's detail, as a record.

use serde_json::Value;

use super::json::{self, measure};
use crate::model::activity::{ActivityId, Recording, Source, Sport, Start};
use crate::model::activity_type::ActivityType;

/// The detail renames the list's fields and nests its numbers; otherwise the two are alike.
pub fn record(item: &Value, source: Source) -> Result<Recording, String> {
    let either =
        |listed: &str, detailed: &str| item.get(listed).filter(|it| !it.is_null()).unwrap_or(&item[detailed]);
    let figures = item.get("summaryDTO").unwrap_or(item);
    let id = json::id(&item["activityId"]).ok_or("an activity has no activityId")?;
    let utc = json::moment(&figures["startTimeGMT"]).or(json::moment(&item["beginTimestamp"]));
    let start = Start::from_parts(json::wall_clock(&figures["startTimeLocal"]), utc);
    let start = start.ok_or_else(|| format!("activity {id} has no readable start time"))?;
    let kind = either("activityType", "activityTypeDTO");
    let flag =
        |names: &[&str]| names.iter().any(|name| item[name] == true || item["metadataDTO"][name] == true);
    let key = if flag(&["parent", "isParent", "isMultiSportParent"]) {
        ActivityType::MultiSport
    } else {
        ActivityType::named(kind["typeKey"].as_str().unwrap_or_default())
    };

    let mut record = Recording::new(id, source, start, key);
    if !record.is_multisport() {
        record.sport =
            [&kind["typeId"], &kind["parentTypeId"]].into_iter().find_map(sport).unwrap_or(record.sport);
    }
    record.name = item["activityName"].as_str().map(str::to_owned);
    record.distance = measure(&figures["distance"]);
    record.duration = measure(&figures["duration"]);
    record.elapsed = measure(&figures["elapsedDuration"]);
    // Replies from before 2024 give it in milliseconds.
    if let Some((elapsed, timer)) =
        record.elapsed.zip(record.duration).filter(|(elapsed, timer)| *elapsed / *timer > 500.0)
    {
        record.elapsed = Some(elapsed * 0.001).filter(|elapsed| *elapsed >= timer);
    }
    record.mean_hr = measure(&figures["averageHR"]);
    record.max_hr = measure(&figures["maxHR"]);
    let cadence =
        figures["averageRunningCadenceInStepsPerMinute"].as_f64().or(figures["averageRunCadence"].as_f64());
    record.cadence = cadence.filter(|cadence| *cadence > 0.0);
    record.device_load = measure(&figures["activityTrainingLoad"]);
    record.parent = json::id(&item["parentId"]);
    record.race = either("eventType", "eventTypeDTO")["typeKey"] == "race";
    record.manual = flag(&["manualActivity", "isManualActivity"]);
    Ok(record)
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
