//! An activity as one source recorded it.

use std::fmt;

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::activity_type::ActivityType;
use super::day::{Day, Moment};
use super::text::digest;
use super::units::{Bpm, Load, Metres, Seconds};
use super::words;

words!(Sport { Run = "run", Ride = "ride", Swim = "swim", Walk = "walk", Strength = "strength", Other = "other" });

impl Sport {
    /// What a sentence calls one activity of this sport.
    pub fn noun(self) -> &'static str {
        match self {
            Sport::Strength => "strength session",
            Sport::Other => "session",
            _ => self.into(),
        }
    }
}

words! {
    /// Most trusted first: Garmin Connect holds the athlete's edits, and a CSV has rounded figures.
    Source { Garmin = "garmin", Export = "export", Fit = "fit", Csv = "csv", Demo = "demo", Manual = "manual" }
}

/// Garmin's own number where there is one, else a digest of the record, so that it never depends on the
/// order of arrival.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ActivityId(pub String);

impl ActivityId {
    pub fn derived(source: Source, identity: &str) -> ActivityId {
        ActivityId(format!("{source}-{}", &digest(identity)[..10]))
    }
}

impl fmt::Display for ActivityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What a source knows of when an activity began.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    Zoned { local: NaiveDateTime, utc: Moment },
    Local(NaiveDateTime),
    Utc(Moment),
    SomeTimeOn(Day),
}

impl Start {
    pub fn from_parts(local: Option<NaiveDateTime>, utc: Option<Moment>) -> Option<Start> {
        let local = local.filter(|local| Day::checked(local.date()).is_some());
        let utc = utc.filter(|utc| Day::checked(utc.date_naive()).is_some());
        match (local, utc) {
            (Some(local), Some(utc)) => Some(Start::Zoned { local, utc }),
            _ => local.map(Start::Local).or(utc.map(Start::Utc)),
        }
    }

    pub fn local(self, zone: chrono_tz::Tz) -> NaiveDateTime {
        match self {
            Start::Zoned { local, .. } | Start::Local(local) => local,
            Start::Utc(utc) => utc.with_timezone(&zone).naive_local(),
            Start::SomeTimeOn(day) => day.midnight(),
        }
    }

    /// The day by the activity's own wall clock, or by UTC's where it has none.
    pub fn own_day(self) -> Day {
        Day::of(self.local(chrono_tz::UTC))
    }

    pub fn utc(self) -> Option<Moment> {
        match self {
            Start::Zoned { utc, .. } | Start::Utc(utc) => Some(utc),
            _ => None,
        }
    }

    pub fn has_time(self) -> bool {
        !matches!(self, Start::SomeTimeOn(_))
    }
}

/// A fact. Its JSON form is stored, so a new field must be optional.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    pub id: ActivityId,
    pub source: Source,
    pub start: Start,
    pub sport: Sport,
    pub kind: ActivityType,
    pub name: Option<String>,
    pub distance: Option<Metres>,
    /// Timer time.
    pub duration: Option<Seconds>,
    pub elapsed: Option<Seconds>,
    pub mean_hr: Option<Bpm>,
    pub max_hr: Option<Bpm>,
    /// Steps a minute, both feet.
    pub cadence: Option<f64>,
    /// The load that the watch itself worked out.
    #[serde(rename = "garmin_load")]
    pub device_load: Option<Load>,
    pub typed_load: Option<Load>,
    pub parent: Option<ActivityId>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub race: bool,
    /// Typed in, here or in Garmin Connect.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub manual: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub laps: Vec<Lap>,
    /// Garmin has confirmed that it is gone.
    #[serde(skip)]
    pub deleted: bool,
}

impl Recording {
    pub fn new(id: ActivityId, source: Source, start: Start, kind: ActivityType) -> Recording {
        Recording {
            id,
            source,
            start,
            sport: kind.sport(),
            kind,
            name: None,
            distance: None,
            duration: None,
            elapsed: None,
            mean_hr: None,
            max_hr: None,
            cadence: None,
            device_load: None,
            typed_load: None,
            parent: None,
            race: false,
            manual: false,
            laps: Vec::new(),
            deleted: false,
        }
    }

    pub fn is_multisport(&self) -> bool {
        self.kind == ActivityType::MultiSport
    }
}

/// A fact with the source's own record of it, less names of people and coordinates.
#[derive(Debug, Clone)]
pub struct WithRaw<T> {
    pub fact: T,
    pub raw: String,
}

words! {
    /// `Work` is what a watch calls active: on a free run, every lap is.
    LapRole { Work = "work", WarmUp = "warm_up", Recovery = "recovery", CoolDown = "cool_down" }
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lap {
    pub role: LapRole,
    pub distance: Option<Metres>,
    pub duration: Option<Seconds>,
    pub mean_hr: Option<Bpm>,
    /// The step of a structured workout; auto-lap can cut one step into several laps.
    pub step: Option<u16>,
}

/// The athlete's word on how a recording is to be read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    pub sport: Option<Sport>,
    pub race: bool,
    pub ignore: bool,
}

impl Correction {
    /// This correction, with whatever `earlier` says on the points that it leaves open.
    pub fn over(self, earlier: Correction) -> Correction {
        Correction {
            sport: self.sport.or(earlier.sport),
            race: self.race || earlier.race,
            ignore: self.ignore || earlier.ignore,
        }
    }
}
