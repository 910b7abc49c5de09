//! Everything that the judge is given.

use std::collections::HashMap;

use chrono::Weekday;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::account::{Connection, SyncStatus};
use super::activity::{ActivityId, Correction, Recording};
use super::analysis::{Analysis, Found, Guide};
use super::day::Day;
use super::metric::Reading;
use super::note::OwnNote;
use super::plan::{Library, Plan};
use super::samples::SamplesId;
use super::source::Source;
use super::thresholds::{DatedZones, Limits, Typed};
use super::units::Units;
use super::words;

#[derive(Debug, Clone, Default)]
pub struct Facts {
    pub recordings: Vec<Recording>,
    pub corrections: HashMap<ActivityId, Correction>,
    pub readings: Vec<(Source, Reading)>,
    /// Oldest first; the last is the active one.
    pub plans: Vec<Plan>,
    pub library: Library,
    pub analyses: HashMap<SamplesId, Analysis>,
    /// What each prescription has found in samples so far.
    pub searches: HashMap<SamplesId, Vec<(Guide, Found)>>,
    /// Oldest first.
    pub zones: Vec<DatedZones>,
    /// In the order in which they were typed.
    pub thresholds: Vec<Typed>,
    /// By date, and within a day in the order in which they were typed.
    pub notes: Vec<OwnNote>,
    /// The day of the newest activity in each imported file, in the order of import. None was dated ahead.
    pub file_reach: Vec<(Source, Day)>,
    pub syncs: HashMap<Source, SyncStatus>,
    /// Why `plan.source` could not be read when it was last tried.
    pub plan_source_error: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlanSourceState {
    /// Of the workouts last read, so that an unchanged source changes nothing.
    pub digest: Option<String>,
    pub error: Option<String>,
}

words!(LoadModel { Garmin = "garmin", HeartRate = "heart_rate" });

/// The settings that judging depends on, with every default already chosen.
#[derive(Debug, Clone)]
pub struct Rules {
    pub timezone: Tz,
    pub units: Units,
    pub week_starts: Weekday,
    pub heart_rates: Limits,
    pub connections: Vec<Connection>,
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
            units: Units::METRIC,
            week_starts: Weekday::Mon,
            heart_rates: Limits::default(),
            connections: Vec::new(),
            load_model: LoadModel::Garmin,
            ctl_days: 42.0,
            atl_days: 7.0,
            initial_load: 0.0,
            move_days: 2,
        }
    }
}
