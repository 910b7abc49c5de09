//! Garmin's Personal API: the client, and the reading of its replies. Every field of a reply is optional.

pub mod activity;
mod client;
pub mod json;
mod sync;
pub mod wellness;

use super::Reader;
use super::account::{Account, Configured};
use super::files::{fit, original};
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::settings::Settings;
use crate::settings::secret::KeyPlaces;
use client::Client;

pub const ACCOUNT: Account = Account {
    reader: Reader { source: Source::Garmin, version: 4, read },
    key_page: client::KEY_PAGE,
    files_a_day: usize::MAX,
    configured,
    connect: |key, settings, clock| Ok(Box::new(Client::new(key, &settings.garmin, clock)?)),
};

fn configured(settings: &Settings) -> Configured {
    let places = KeyPlaces {
        account: Source::Garmin.title(),
        credential: "garmin-key",
        file: settings.garmin.key_file.as_deref(),
        variable: Some("GARMIN_PERSONAL_API_KEY"),
        in_home: Some(".config/garmin/connect-personal-api-key"),
    };
    Configured {
        enabled: settings.garmin.enabled,
        key: places.find(),
        key_file: settings.garmin.key_file.clone(),
        key_expires: settings.garmin.key_expires,
        schedule: settings.garmin.schedule.clone(),
    }
}

pub fn read(record: &Record) -> Option<Fact> {
    let Record { id, body, .. } = record;
    match id.kind {
        RecordKind::Activity => Some(Fact::Activity(Box::new(activity::recording(body, id.source).ok()?))),
        RecordKind::Original => Some(original::read(record)),
        RecordKind::Laps => fit::read_laps(body).map(Fact::Laps),
        RecordKind::Zones => wellness::zones(body).map(Fact::Zones),
        kind => Some(Fact::Readings(wellness::readings(kind, id.day()?, body))),
    }
}
