//! Garmin's JSON conventions, which its API and its export share.

use chrono::{DateTime, NaiveDateTime, SubsecRound};
use serde_json::Value;

use crate::model::activity::ActivityId;
use crate::model::day::Day;
use crate::model::record::{Record, RecordKind};
use crate::model::source::Source;
pub use crate::sources::json::{items, measure};

pub fn id(value: &Value) -> Option<ActivityId> {
    let number = value.as_u64().or_else(|| value.as_str()?.parse().ok());
    let number = number.or_else(|| value.as_f64().filter(|id| id.fract() == 0.0).map(|id| id as u64));
    number.filter(|number| *number > 0).map(|number| ActivityId(number.to_string()))
}

/// A time with no zone, in any of Garmin's spellings: text, epoch milliseconds, or an old export's object.
pub fn wall_clock(value: &Value) -> Option<NaiveDateTime> {
    const FORMATS: [&str; 3] = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%d %H:%M:%S%.f", "%b %d, %Y %I:%M:%S %p"];
    let time = match value {
        Value::Number(milliseconds) => {
            DateTime::from_timestamp_millis(milliseconds.as_f64()? as i64)?.naive_utc()
        }
        Value::Object(object) => wall_clock(object.get("date")?)?,
        Value::String(text) => {
            let date = text.parse().ok().map(Day::midnight);
            date.or_else(|| {
                FORMATS.iter().find_map(|format| NaiveDateTime::parse_from_str(text, format).ok())
            })?
        }
        _ => return None,
    };
    Day::checked(time.date()).map(|_| time.trunc_subsecs(0))
}

pub fn moment(value: &Value) -> Option<crate::model::day::Moment> {
    wall_clock(value).map(|time| time.and_utc())
}

pub fn day(value: &Value) -> Option<Day> {
    wall_clock(value).map(Day::of)
}

/// A record of a reply, less the names of people and where they were.
pub fn record(source: Source, kind: RecordKind, key: impl ToString, mut body: Value) -> Record {
    scrub(&mut body);
    Record::new(source, kind, key, body)
}

fn scrub(value: &mut Value) {
    // Most lack their first letter, so that `latitude` and `startLatitude` both match.
    const PERSONAL: [&str; 11] = [
        "atitude",
        "ongitude",
        "ocationName",
        "owner",
        "isplayName",
        "ullName",
        "serInfo",
        "serName",
        "mail",
        "ImageUrl",
        "olyline",
    ];
    match value {
        Value::Object(object) => object.retain(|key, inner| {
            scrub(inner);
            !PERSONAL.iter().any(|part| key.contains(part))
        }),
        Value::Array(items) => items.iter_mut().for_each(scrub),
        _ => {}
    }
}
