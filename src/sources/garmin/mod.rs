//! Garmin's Personal API: the client, and the reading of its replies. Every field of a reply is optional.

pub mod activity;
mod client;
pub mod json;
pub mod sync;
pub mod wellness;

use super::Reader;
use super::files::fit;
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
pub use client::{Client, Failure, KEY_PAGE};

pub const READER: Reader = Reader { source: Source::Garmin, version: 1, read };

pub fn read(Record { id, body }: &Record) -> Option<Fact> {
    match id.kind {
        RecordKind::Activity => Some(Fact::Activity(Box::new(activity::recording(body, id.source).ok()?))),
        RecordKind::Laps => fit::read_laps(body).map(Fact::Laps),
        RecordKind::Zones => wellness::zones(body).map(Fact::Zones),
        kind => Some(Fact::Readings(wellness::readings(kind, id.day()?, body))),
    }
}
