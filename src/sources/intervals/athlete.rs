//! The athlete's profile, and the thresholds of each sport.

use serde_json::Value;

use super::{SOURCE, activity, only};
use crate::model::account::{Owner, Profile};
use crate::model::activity::Sport;
use crate::model::record::{Record, RecordKind};
use crate::model::thresholds::{Floors, Limits, Zones, floors_of};
use crate::model::units::{Metres, Pace, PoolUnit, Seconds, Unit};
use crate::sources::json::{items, measure};

pub const ATHLETE: &str = "/athlete/0";
pub const SPORT_SETTINGS: &str = "/athlete/0/sport-settings";
const SETTINGS_KEPT: [&str; 8] =
    ["types", "lthr", "max_hr", "hr_zones", "ftp", "power_zones", "threshold_pace", "pace_zones"];
/// The site's first zone has no floor. This share of its top leaves out standing about.
const FIRST_FLOOR: f64 = 0.7;

pub fn owner(athlete: &Value) -> Option<Owner> {
    athlete["id"].as_str().map(Owner::of)
}

pub fn profile(athlete: &Value) -> Profile {
    let by_preference = match athlete["measurement_preference"].as_str() {
        Some("feet") => Some(Unit::Mi),
        Some("meters") => Some(Unit::Km),
        _ => None,
    };
    let own = Profile {
        timezone: athlete["timezone"].as_str().and_then(|name| name.parse().ok()),
        units: by_preference,
        ..Profile::default()
    };
    own.or(units(&athlete["sportSettings"]))
}

pub fn units(settings: &Value) -> Profile {
    let pace_units = |sport| of_sport(settings, sport).and_then(|set| set["pace_units"].as_str());
    Profile {
        units: pace_units(Sport::Run).map(|units| if units == "MINS_MILE" { Unit::Mi } else { Unit::Km }),
        pool_units: pace_units(Sport::Swim)
            .map(|units| if units == "SECS_100Y" { PoolUnit::Yd } else { PoolUnit::M }),
        ..Profile::default()
    }
}

/// The set that holds the sport's plain type, as against a set for the trainer alone.
fn of_sport(settings: &Value, sport: Sport) -> Option<&Value> {
    let is_plain =
        |name: &str| matches!(name, "Run" | "Ride" | "Swim") && activity::kind(name).sport() == sport;
    items(settings).iter().find(|set| items(&set["types"]).iter().filter_map(Value::as_str).any(is_plain))
}

pub fn zones_record(settings: &Value) -> Record {
    let sets = items(settings).iter().map(|set| only(&SETTINGS_KEPT, set));
    Record::new(SOURCE, RecordKind::Zones, "", sets.collect())
}

/// A runner's heart rates serve each sport that has none of its own.
pub fn zones(settings: &Value) -> Option<Zones> {
    let limits = |sport| {
        let set = of_sport(settings, sport)?;
        let limits = Limits {
            max: measure(&set["max_hr"]),
            threshold: measure(&set["lthr"]),
            ftp: measure(&set["ftp"]),
            pace: measure::<Metres>(&set["threshold_pace"])
                .map(|in_a_second| Pace::of(in_a_second, Seconds(1.0))),
            floors: floors(&set["hr_zones"]),
            resting: None,
        };
        (!limits.is_empty()).then_some(limits)
    };
    let of_any = Sport::ENDURANCE.into_iter().find_map(limits)?;
    Some(Zones {
        all_sports: Limits { ftp: None, pace: None, ..of_any },
        by_sport: Sport::ENDURANCE.into_iter().filter_map(|sport| Some((sport, limits(sport)?))).collect(),
    })
}

/// From the tops of five zones or more.
pub fn floors(tops: &Value) -> Option<Floors> {
    let tops: Vec<f64> = items(tops).iter().map_while(Value::as_f64).collect();
    let [first, second, third, fourth, _] = *tops.first_chunk()?;
    floors_of(
        &[first * FIRST_FLOOR, first + 1.0, second + 1.0, third + 1.0, fourth + 1.0].map(|rate| rate as u8),
    )
}
