//! Everything that the judge is given.

use std::collections::HashMap;

use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::activity::{ActivityId, Correction, Recording};
use super::day::{Day, Moment};
use super::metric::Reading;
use super::plan::Plan;
use super::source::Source;
use super::units::{Bpm, Unit};
use super::words;

#[derive(Debug, Clone, Default)]
pub struct Facts {
    pub recordings: Vec<Recording>,
    pub corrections: HashMap<ActivityId, Correction>,
    pub readings: Vec<(Source, Reading)>,
    /// Oldest first; the last is the active one.
    pub plans: Vec<Plan>,
    pub zones: Vec<(Source, HeartRates)>,
    /// The day of the newest activity in each imported file, leaving out any that was dated ahead.
    pub file_reach: Vec<(Source, Day)>,
    pub sync: SyncStatus,
    /// Why `plan.source` could not be read when it was last tried.
    pub plan_source_error: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct HeartRates {
    pub max: Option<Bpm>,
    pub resting: Option<Bpm>,
    pub threshold: Option<Bpm>,
}

impl HeartRates {
    /// These limits, with the earlier ones where these have none.
    pub fn over(self, earlier: HeartRates) -> HeartRates {
        HeartRates {
            max: self.max.or(earlier.max),
            resting: self.resting.or(earlier.resting),
            threshold: self.threshold.or(earlier.threshold),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlanSourceState {
    /// Of the workouts last read, so that an unchanged source changes nothing.
    pub digest: Option<String>,
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub timezone: Option<Tz>,
    pub units: Option<Unit>,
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
    /// The mark as it stood before that listing, so that the listing holds all that it covers.
    pub mark: Option<UploadMark>,
    pub requests: u64,
    /// What the last listing held that could not be read.
    pub skipped: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SyncError {
    pub message: String,
    /// Retrying will not help.
    pub needs_person: bool,
}

words!(LoadModel { Garmin = "garmin", HeartRate = "heart_rate" });

/// The settings that judging depends on, with every default already chosen.
#[derive(Debug, Clone)]
pub struct Rules {
    pub timezone: Tz,
    pub units: Unit,
    pub heart_rates: HeartRates,
    /// Days wait for the watch's upload before they close.
    pub uses_garmin: bool,
    pub key_expires: Option<Day>,
    pub load_model: LoadModel,
    pub ctl_days: f64,
    pub atl_days: f64,
    pub initial_load: f64,
    pub move_days: i64,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            timezone: chrono_tz::UTC,
            units: Unit::Km,
            heart_rates: HeartRates::default(),
            uses_garmin: false,
            key_expires: None,
            load_model: LoadModel::Garmin,
            ctl_days: 42.0,
            atl_days: 7.0,
            initial_load: 0.0,
            move_days: 2,
        }
    }
}
