//! What any account that formd syncs with can say of itself.

use chrono::Weekday;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::day::{Day, Moment};
use super::source::Source;
use super::text::digest;
use super::units::{PoolUnit, Unit};

/// An account whose uploads days wait for.
#[derive(Debug, Clone, Copy)]
pub struct Connection {
    pub source: Source,
    pub key_expires: Option<Day>,
}

/// How a connected account stood when it was judged.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AccountState {
    pub source: Source,
    /// The last day of which it has delivered everything.
    pub complete_through: Option<Day>,
    /// No wearable uploads to it each day, so silence may be rest.
    #[serde(default)]
    pub only_training: bool,
    pub sync: SyncStatus,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub timezone: Option<Tz>,
    pub units: Option<Unit>,
    pub pool_units: Option<PoolUnit>,
    pub week_starts: Option<Weekday>,
}

impl Profile {
    /// This profile, with the other's values where it has none.
    pub fn or(self, other: Profile) -> Profile {
        Profile {
            timezone: self.timezone.or(other.timezone),
            units: self.units.or(other.units),
            pool_units: self.pool_units.or(other.pool_units),
            week_starts: self.week_starts.or(other.week_starts),
        }
    }
}

/// How far the watch has uploaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct UploadMark {
    pub at: Moment,
    /// The last day whose end the upload has passed, by the watch's own clock.
    pub covers: Day,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SyncStatus {
    pub last_attempt: Option<Moment>,
    pub last_success: Option<Moment>,
    /// Failed passes since the last good one.
    pub failures: u32,
    pub error: Option<SyncError>,
    /// When the activities were last listed in full.
    pub listed_at: Option<Moment>,
    /// Read before that listing, so every activity that it covers was listed.
    pub mark: Option<UploadMark>,
    pub requests: u64,
    /// What the last listing held that could not be read.
    pub skipped: Vec<String>,
    pub lapses: Vec<Lapse>,
    /// The account has asked not to be called before this.
    pub paused_until: Option<Moment>,
}

/// A step that failed in the last pass, and without which the judgments are still current.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lapse {
    pub step: String,
    pub cause: String,
    /// It is false for a step that has failed ever since the first sync.
    pub used_to_come: bool,
}

impl Lapse {
    pub fn text(&self) -> String {
        format!("{}: {}", self.step, self.cause)
    }
}

/// Whose account it is, as a digest of its id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Owner(String);

impl Owner {
    pub fn of(id: &str) -> Owner {
        Owner(digest(id))
    }

    pub fn refusal(source: Source) -> String {
        format!(
            "the {} key is for another account than the one whose history is stored here, so nothing was read with \
             it: put the earlier key back with `formd init`, or give this account a --data-dir of its own",
            source.title()
        )
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SyncError {
    pub message: String,
    /// Retrying will not help.
    pub needs_person: bool,
}
