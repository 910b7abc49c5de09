//! An online account that formd syncs with: what its module provides, and what a pass may ask of the store.

mod failure;
pub mod pass;
pub mod wire;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::pin::Pin;

use anyhow::Result;
use serde_json::Value;

use super::Reader;
use super::plans::Dated;
use crate::clock::Clock;
use crate::model::account::{Lapse, Owner, Profile, SyncError, UploadMark};
use crate::model::activity::{ActivityId, Recording};
use crate::model::day::{Day, Span};
use crate::model::plan::Absence;
use crate::model::record::{Record, Saved};
use crate::model::source::Source;
use crate::settings::Schedule;
use crate::settings::Settings;
use crate::settings::secret::{KeySource, Secret};
pub use failure::Failure;

pub struct Account {
    pub reader: Reader,
    /// Where the athlete makes a key.
    pub key_page: &'static str,
    /// The most original files to ask for in a day by UTC, so that its daily limit leaves room for the polls.
    pub files_a_day: usize,
    pub configured: fn(&Settings) -> Configured,
    pub connect: fn(Secret, &Settings, Clock) -> Result<Box<dyn Service>>,
}

impl Account {
    pub fn source(&self) -> Source {
        self.reader.source
    }
}

/// What the settings and the environment say of an account.
#[derive(Debug, Clone)]
pub struct Configured {
    pub enabled: bool,
    pub key: Option<KeySource>,
    /// As the settings name it.
    pub key_file: Option<PathBuf>,
    pub key_expires: Option<Day>,
    pub schedule: Schedule,
}

pub type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// A client with its key.
pub trait Service {
    /// Tries the key.
    fn introduce(&mut self) -> Pending<'_, Result<Introduction, Failure>>;
    /// Reads what is new. What goes wrong at the account is in the report; an error is the inbox's own.
    fn pass<'a>(&'a mut self, inbox: &'a dyn Inbox) -> Pending<'a, Result<PassReport>>;
    /// An activity's original file, packed or not. None where the account has none.
    fn original<'a>(&'a mut self, id: &'a ActivityId) -> Pending<'a, Result<Option<Vec<u8>>, Failure>>;
    /// The number of requests since this was last asked.
    fn take_request_count(&mut self) -> u64;
}

pub struct Introduction {
    /// None where the account does not say.
    pub owner: Option<Owner>,
    pub profile: Profile,
}

#[derive(Default)]
pub struct PassReport {
    pub error: Option<SyncError>,
    pub lapses: Vec<Lapse>,
    /// What cut the pass short.
    pub ended_by: Option<Failure>,
    /// Where the account's calendar is the plan, and was read.
    pub calendar: Option<Calendar>,
}

/// All that an account's calendar holds from a day on.
pub struct Calendar {
    pub from: Day,
    /// By date.
    pub entries: Vec<Dated>,
    pub absences: BTreeMap<Day, Absence>,
}

/// One account's part of the store.
pub trait Inbox {
    fn today(&self) -> Result<Day>;
    fn progress(&self, step: &str);
    /// The cursor as it was last delivered. Null where all history is to be read.
    fn cursor(&self) -> Result<Value>;
    /// Stores a delivery together with the cursor that it moves, so that a pass can die anywhere.
    /// Returns what became of each of its records.
    fn deliver(&self, cursor: Value, delivery: Delivery) -> Result<Vec<Saved>>;
    /// Those that are not deleted, newest first.
    fn recordings(&self, span: Span) -> Result<Vec<Recording>>;
    /// Multisport parents and legs.
    fn multisport_recordings(&self) -> Result<Vec<Recording>>;
    fn first_activity_day(&self) -> Result<Option<Day>>;
    /// Whether the stored history is this owner's. The first to ask becomes its owner.
    fn claim(&self, owner: &Owner) -> Result<bool>;
}

/// Everything that an account can say.
pub enum Delivery {
    /// Only the cursor has moved.
    Nothing,
    Records(Vec<Record>),
    /// The account has confirmed that these activities are gone.
    Deleted(Vec<ActivityId>),
    Profile(Profile),
    /// The account's current zones, which the inbox dates.
    Zones(Record),
    /// Every activity up to the start of this pass has been delivered, but for those that could not be read.
    Listed {
        mark: Option<UploadMark>,
        unreadable: Vec<String>,
    },
}
