//! An online account that formd syncs with: what its module provides, and what a pass may ask of the store.

use std::pin::Pin;

use anyhow::Result;
use serde_json::Value;

use super::Reader;
use crate::clock::Clock;
use crate::model::account::{Profile, SyncError, UploadMark};
use crate::model::activity::{ActivityId, Recording};
use crate::model::day::{Day, Span};
use crate::model::record::{Record, Saved};
use crate::model::source::Source;
use crate::settings::Settings;
use crate::settings::secret::{KeySource, Secret};

pub struct Account {
    pub reader: Reader,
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
    pub key_expires: Option<Day>,
}

pub type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

/// A client with its key.
pub trait Service {
    /// Reads what is new. What goes wrong at the account is in the report; an error is the inbox's own.
    fn pass<'a>(&'a mut self, inbox: &'a dyn Inbox) -> Pending<'a, PassReport>;
    /// Fetches at most so many original files, after a pass. Returns the number of requests: one that fails is no error.
    fn fetch_originals<'a>(&'a mut self, inbox: &'a dyn Inbox, most: usize) -> Pending<'a, u64>;
}

pub struct PassReport {
    pub requests: u64,
    pub error: Option<SyncError>,
    /// More requests may get through.
    pub is_reachable: bool,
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
    /// The newest of those whose original file has not been delivered.
    fn recordings_awaiting_originals(&self, most: usize) -> Result<Vec<Recording>>;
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
