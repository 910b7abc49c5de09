//! An item of the activity list, as a recording.

use chrono::{DateTime, NaiveDateTime};
use serde_json::Value;

use super::{SOURCE, only};
use crate::model::activity::{ActivityId, Recording, Relayed, Sport, Start, Withheld};
use crate::model::activity_type::ActivityType;
use crate::model::measured::Measured;
use crate::model::record::{Record, RecordKind};
use crate::model::source::Source;
use crate::model::text::one_line;
use crate::model::thresholds::Limits;
use crate::model::units::{Load, Metres, Pace, Seconds};
use crate::sources::json::{items, measure};
use crate::sources::strava_types;

/// What is asked for, and stored.
pub const FIELDS: [&str; 36] = [
    "id",
    "start_date_local",
    "start_date",
    "type",
    "sub_type",
    "name",
    "source",
    "device_name",
    "external_id",
    "strava_id",
    "race",
    "trainer",
    "distance",
    "icu_distance",
    "moving_time",
    "icu_recording_time",
    "elapsed_time",
    "total_elevation_gain",
    "total_elevation_loss",
    "gap",
    "average_heartrate",
    "max_heartrate",
    "average_cadence",
    "icu_average_watts",
    "icu_weighted_avg_watts",
    "icu_training_load",
    "power_load",
    "icu_hr_zones",
    "icu_hr_zone_times",
    "icu_ignore_hr",
    "icu_ignore_power",
    "lthr",
    "athlete_max_hr",
    "icu_ftp",
    "icu_rpe",
    "feel",
];

/// The site's id, which goes into paths, so it must be plain.
fn site_id(item: &Value) -> Option<String> {
    let id = item["id"].as_str().map(str::to_owned).or(item["id"].as_u64().map(|id| id.to_string()))?;
    let is_plain = id.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    (is_plain && (1..=40).contains(&id.len())).then_some(id)
}

pub fn id_at_the_site(id: &ActivityId) -> &str {
    id.0.split_once('-').map_or(&id.0, |(_, own)| own)
}

pub fn id_of(item: &Value) -> Option<ActivityId> {
    Some(ActivityId::numbered(SOURCE, &site_id(item)?))
}

pub fn record(item: &Value) -> Option<Record> {
    Some(Record::new(SOURCE, RecordKind::Activity, id_of(item)?, only(&FIELDS, item)))
}

pub fn kind(name: &str) -> ActivityType {
    strava_types::known(name).unwrap_or_else(|| strava_types::unlisted(name))
}

pub fn wall_clock(value: &Value) -> Option<NaiveDateTime> {
    value.as_str()?.parse().ok()
}

pub fn recording(item: &Value) -> Result<Recording, String> {
    let id = id_of(item).ok_or("an activity has no id")?;
    let utc = item["start_date"].as_str().and_then(|text| DateTime::parse_from_rfc3339(text).ok());
    let start = Start::from_parts(wall_clock(&item["start_date_local"]), utc.map(|utc| utc.to_utc()));
    let start = start.ok_or_else(|| format!("activity {id} has no readable start time"))?;
    let Some(name_of_type) = item["type"].as_str() else {
        let withheld = Some(Box::new(withheld(item)));
        return Ok(Recording { withheld, ..Recording::new(id, SOURCE, start, ActivityType::Unnamed) });
    };
    let outdoors = kind(name_of_type);
    let kind = if item["trainer"] == true { strava_types::indoors(outdoors) } else { outdoors };
    let mut recording = Recording::new(id, SOURCE, start, kind);
    let timer = measure(&item["icu_recording_time"]);
    recording.name = item["name"].as_str().map(str::to_owned);
    recording.distance = measure(&item["distance"]).or(measure(&item["icu_distance"]));
    recording.elapsed = measure(&item["elapsed_time"]);
    recording.duration = timer.or(measure(&item["moving_time"])).or(recording.elapsed);
    recording.timed_by_motion = timer.is_none();
    recording.mean_hr = measure(&item["average_heartrate"]);
    recording.max_hr = measure(&item["max_heartrate"]);
    recording.ignores_heart = Some(item["icu_ignore_hr"] == true);
    recording.ignores_power = Some(item["icu_ignore_power"] == true);
    let of_one_leg = item["average_cadence"].as_f64().filter(|cadence| *cadence > 0.0);
    recording.cadence = of_one_leg.filter(|_| recording.sport == Sport::Run).map(|cadence| cadence * 2.0);
    recording.site_load = item["icu_training_load"].as_f64().filter(|load| *load >= 0.0).map(Load);
    recording.race = Some(item["race"] == true || item["sub_type"] == "RACE");
    recording.manual = Some(item["source"] == "MANUAL");
    recording.measured = measured(item, &recording);
    recording.limits = Limits {
        max: measure(&item["athlete_max_hr"]),
        threshold: measure(&item["lthr"]),
        ftp: measure(&item["icu_ftp"]),
        floors: super::athlete::floors(&item["icu_hr_zones"]),
        ..Limits::default()
    };
    recording.relayed = from_garmin(item).map(Box::new);
    Ok(recording)
}

/// A stub has the id that the activity has where it came from.
fn withheld(stub: &Value) -> Withheld {
    let own_id = site_id(stub).filter(|id| id.bytes().all(|byte| byte.is_ascii_digit()));
    match stub["source"].as_str() {
        Some("STRAVA") => Withheld {
            held_by: Some(Source::Strava),
            id: own_id.map(|id| ActivityId::numbered(Source::Strava, &id)),
        },
        Some("GARMIN_CONNECT") => Withheld { held_by: Some(Source::Export), id: own_id.map(ActivityId) },
        _ => Withheld { held_by: None, id: None },
    }
}

fn from_garmin(item: &Value) -> Option<Relayed> {
    let maker = Source::Garmin.title();
    let device = one_line(item["device_name"].as_str().unwrap_or_default()).replace('_', " ");
    let model = device.split_at_checked(maker.len()).filter(|(name, _)| name.eq_ignore_ascii_case(maker));
    let attribution = format!("{maker}{}", model.map_or("", |(_, model)| model));
    (model.is_some() || item["source"] == "GARMIN_CONNECT")
        .then_some(Relayed { from: Source::Garmin, attribution })
}

fn measured(item: &Value, recording: &Recording) -> Measured {
    let moving: Option<Seconds> = measure(&item["moving_time"]);
    // The site's graded speed is over the moving time, and a pace here is over the timer's.
    let graded_pace = || Some(Pace::of(measure::<Metres>(&item["gap"])? * moving?.0, recording.duration?));
    Measured {
        moving,
        ascent: measure(&item["total_elevation_gain"]),
        descent: measure(&item["total_elevation_loss"]),
        graded_pace: graded_pace(),
        mean_power: measure(&item["icu_average_watts"]),
        normalized_power: measure(&item["icu_weighted_avg_watts"]),
        tss: measure(&item["power_load"]),
        zone_times: zone_times(&item["icu_hr_zone_times"]).filter(|_| recording.mean_hr.is_some()),
        ..Measured::default()
    }
}

/// The site's fifth zone and those above it are the fifth here.
fn zone_times(times: &Value) -> Option<[Seconds; 5]> {
    let times: Vec<Seconds> = items(times).iter().map(|time| measure(time).unwrap_or_default()).collect();
    let mut five = *times.first_chunk::<5>()?;
    five[4] = times[4..].iter().copied().sum();
    Some(five)
}
