//! intervals.icu's API: the client, and the reading of its replies. Every field of a reply is optional.

mod activity;
mod athlete;
mod client;
pub mod events;
mod steps;
mod sync;
mod wellness;

use serde_json::{Map, Value};

use super::Reader;
use super::account::{Account, Configured};
use super::files::original;
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::settings::Settings;
use crate::settings::secret::KeyPlaces;
use client::Client;

const SOURCE: Source = Source::Intervals;

pub const ACCOUNT: Account = Account {
    reader: Reader { source: SOURCE, version: 1, read },
    key_page: client::KEY_PAGE,
    // Of the 5,000 requests that a key has each day.
    files_a_day: 2000,
    configured,
    connect: |key, settings, _| Ok(Box::new(Client::new(&key, &settings.intervals)?)),
};

fn configured(settings: &Settings) -> Configured {
    let own = &settings.intervals;
    let places = KeyPlaces {
        account: SOURCE.title(),
        credential: "intervals-key",
        file: own.key_file.as_deref(),
        variable: None,
        in_home: None,
    };
    Configured {
        enabled: own.enabled,
        key: places.find(),
        key_file: own.key_file.clone(),
        key_expires: None,
        schedule: own.schedule.as_ref().unwrap_or(&settings.garmin.schedule).clone(),
    }
}

fn read(record: &Record) -> Option<Fact> {
    let Record { id, body, .. } = record;
    match id.kind {
        RecordKind::Activity => Some(Fact::Activity(Box::new(activity::recording(body).ok()?))),
        RecordKind::Original => Some(original::read(record)),
        RecordKind::Zones => athlete::zones(body).map(Fact::Zones),
        RecordKind::Load => Some(Fact::Readings(vec![wellness::load(id.day()?, body)?])),
        _ => Some(Fact::Readings(wellness::readings(id.day()?, body))),
    }
}

/// Replies hold much that is personal, or that changes each day, so only the named fields are stored.
fn only(fields: &[&str], item: &Value) -> Value {
    let present = fields.iter().filter(|field| !item[**field].is_null());
    Value::Object(present.map(|field| ((*field).to_owned(), item[*field].clone())).collect::<Map<_, _>>())
}
