//! Where records come from, and the readers that derive facts from them. Nothing here touches the store.

pub mod account;
mod dates;
pub mod demo;
pub mod files;
pub mod garmin;
pub mod intervals;
mod json;
mod numbers;
pub mod plans;
mod sheet;
mod strava_types;
pub mod typed;
pub mod typed_thresholds;

use crate::model::record::{Fact, Record};
use crate::model::source::Source;
use account::Account;

pub static ACCOUNTS: [Account; 2] = [garmin::ACCOUNT, intervals::ACCOUNT];

/// Derives the facts of one source's records.
#[derive(Clone, Copy)]
pub struct Reader {
    pub source: Source,
    /// Raise it whenever `read` would make something else of any record. Stored facts are then derived again.
    pub version: u32,
    /// A pure function of the record. None where it says nothing that is understood.
    pub read: fn(&Record) -> Option<Fact>,
}

pub fn readers() -> impl Iterator<Item = Reader> {
    let of_files = files::FORMATS.iter().map(|format| format.reader);
    let of_accounts = ACCOUNTS.iter().map(|account| account.reader);
    of_accounts.chain(of_files).chain([typed::READER, demo::READER])
}

pub fn read(record: &Record) -> Option<Fact> {
    let reader = readers().find(|reader| reader.source == record.id.source)?;
    match (reader.read)(record)? {
        Fact::Readings(readings) if readings.is_empty() => None,
        Fact::Activity(mut recording) => {
            // Corrections name this id, so no reader may change it.
            recording.id = record.id.activity();
            Some(Fact::Activity(recording))
        }
        fact => Some(fact),
    }
}
