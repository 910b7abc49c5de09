//! An activity as one source recorded it.

use std::fmt;

use chrono::NaiveDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::activity_type::ActivityType;
use super::day::{Day, Moment};
use super::measured::Measured;
use super::samples::SamplesId;
use super::source::Source;
use super::text::digest;
use super::thresholds::Limits;
use super::units::{Bpm, Load, Metres, Seconds, Watts};
use super::words;

words!(Sport { Run = "run", Ride = "ride", Swim = "swim", Walk = "walk", Strength = "strength", Other = "other" });

impl Sport {
    /// Those whose volume is planned and advised on.
    pub const ENDURANCE: [Sport; 3] = [Sport::Run, Sport::Ride, Sport::Swim];

    /// What a sentence calls one activity of this sport.
    pub fn noun(self) -> &'static str {
        match self {
            Sport::Strength => "strength session",
            Sport::Other => "session",
            _ => self.into(),
        }
    }

    /// The time that a pace is taken over. A swim's leaves out the rests at the wall, if that leaves a believable part.
    pub fn paced_time(self, timer: Option<Seconds>, moving: Option<Seconds>) -> Option<Seconds> {
        match (self, timer, moving) {
            (Sport::Swim, Some(timer), Some(swimming)) if swimming / timer >= 0.25 => Some(swimming),
            _ => timer,
        }
    }
}

/// The source's name and its own number or a digest of the record, so that it never depends on the order of
/// arrival. Garmin's numbers, which its API and its export share, stand bare.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct ActivityId(pub String);

impl ActivityId {
    pub fn numbered(source: Source, own: &str) -> ActivityId {
        ActivityId(format!("{source}-{own}"))
    }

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

    /// The earlier start, where this one is only half of it.
    fn over(self, earlier: Start) -> Start {
        match (self, earlier) {
            (Start::Local(half), Start::Zoned { local, .. }) if half == local => earlier,
            (Start::Utc(half), Start::Zoned { utc, .. }) if half == utc => earlier,
            _ => self,
        }
    }

    pub fn has_passed(self, now: Moment, zone: chrono_tz::Tz) -> bool {
        match self.utc() {
            Some(start) => start <= now,
            None => self.local(zone) <= now.with_timezone(&zone).naive_local(),
        }
    }
}

/// An activity as one source recorded it. Its JSON form is stored, so a new field must be optional.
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
    /// Timer time, unless `timed_by_motion`.
    pub duration: Option<Seconds>,
    /// The duration is the time spent moving, since the source keeps no timer's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub timed_by_motion: bool,
    pub elapsed: Option<Seconds>,
    pub mean_hr: Option<Bpm>,
    pub max_hr: Option<Bpm>,
    /// Steps a minute, both feet.
    pub cadence: Option<f64>,
    /// The load that the watch itself worked out.
    #[serde(rename = "garmin_load")]
    pub device_load: Option<Load>,
    /// The load that a relay worked out, on which an hour at threshold is 100.
    pub site_load: Option<Load>,
    pub typed_load: Option<Load>,
    pub parent: Option<ActivityId>,
    /// None where the source does not say.
    pub race: Option<bool>,
    /// Typed in, here or at the source. None where the source does not say.
    pub manual: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub laps: Vec<Lap>,
    pub samples: Option<SamplesId>,
    #[serde(default, skip_serializing_if = "Measured::is_empty")]
    pub measured: Measured,
    /// The thresholds that the device was set to.
    #[serde(default, skip_serializing_if = "Limits::is_empty")]
    pub limits: Limits,
    /// The athlete has marked that sensor as faulty at the source. None where the source has no such mark.
    pub ignores_heart: Option<bool>,
    pub ignores_power: Option<bool>,
    pub relayed: Option<Box<Relayed>>,
    /// The source tells nothing of it but its start.
    pub withheld: Option<Box<Withheld>>,
    /// The recording in the device's own file, where an account has served that.
    #[serde(skip)]
    pub original: Option<Box<Recording>>,
    /// The source has confirmed that it is gone.
    #[serde(skip)]
    pub deleted: bool,
}

/// Where a relay has a recording from, if formd can read that account too.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Relayed {
    pub from: Source,
    /// The credit that the relay's terms ask for.
    pub attribution: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Withheld {
    /// The export that has the rest, if it is known.
    pub held_by: Option<Source>,
    /// Its id there.
    pub id: Option<ActivityId>,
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
            timed_by_motion: false,
            elapsed: None,
            mean_hr: None,
            max_hr: None,
            cadence: None,
            device_load: None,
            site_load: None,
            typed_load: None,
            parent: None,
            race: None,
            manual: None,
            laps: Vec::new(),
            samples: None,
            measured: Measured::default(),
            limits: Limits::default(),
            ignores_heart: None,
            ignores_power: None,
            relayed: None,
            withheld: None,
            original: None,
            deleted: false,
        }
    }

    pub fn is_multisport(&self) -> bool {
        self.kind == ActivityType::MultiSport
    }

    pub fn is_race(&self) -> bool {
        self.race == Some(true)
    }

    pub fn is_typed(&self) -> bool {
        self.manual == Some(true)
    }

    /// This recording, with whatever an earlier version of it says on the points that it leaves open.
    pub fn over(self, earlier: Recording) -> Recording {
        let (kind, sport) = if self.kind == ActivityType::Unnamed && self.sport == Sport::Other {
            (earlier.kind, earlier.sport)
        } else {
            (self.kind, self.sport)
        };
        Recording {
            id: self.id,
            source: self.source,
            start: self.start.over(earlier.start),
            sport,
            kind,
            name: self.name.or(earlier.name),
            distance: self.distance.or(earlier.distance),
            duration: self.duration.or(earlier.duration),
            timed_by_motion: if self.duration.is_some() {
                self.timed_by_motion
            } else {
                earlier.timed_by_motion
            },
            elapsed: self.elapsed.or(earlier.elapsed),
            mean_hr: self.mean_hr.or(earlier.mean_hr),
            max_hr: self.max_hr.or(earlier.max_hr),
            cadence: self.cadence.or(earlier.cadence),
            device_load: self.device_load.or(earlier.device_load),
            site_load: self.site_load.or(earlier.site_load),
            typed_load: self.typed_load.or(earlier.typed_load),
            parent: self.parent.or(earlier.parent),
            race: self.race.or(earlier.race),
            manual: self.manual.or(earlier.manual),
            laps: if self.laps.is_empty() { earlier.laps } else { self.laps },
            samples: self.samples.or(earlier.samples),
            measured: self.measured.or(&earlier.measured),
            limits: self.limits.over(earlier.limits),
            ignores_heart: self.ignores_heart.or(earlier.ignores_heart),
            ignores_power: self.ignores_power.or(earlier.ignores_power),
            relayed: self.relayed.or(earlier.relayed),
            // What a source has once told stays known.
            withheld: earlier.withheld.and(self.withheld),
            original: None,
            deleted: self.deleted,
        }
    }
}

words! {
    /// `Work` is what a watch calls active: on a free run, every lap is.
    LapRole { Work = "work", WarmUp = "warm_up", Recovery = "recovery", CoolDown = "cool_down" }
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lap {
    pub role: LapRole,
    /// Since the recording's start, pauses included.
    pub start: Option<Seconds>,
    pub distance: Option<Metres>,
    pub duration: Option<Seconds>,
    pub mean_hr: Option<Bpm>,
    /// The step of a structured workout; auto-lap can cut one step into several laps.
    pub step: Option<u16>,
    pub power: Option<Watts>,
}

impl Lap {
    pub fn new(role: LapRole) -> Lap {
        Lap { role, start: None, distance: None, duration: None, mean_hr: None, step: None, power: None }
    }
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

/// Legs stand for their parent once they hold this much of its time; transitions may be missing.
const LEGS_COVER: f64 = 0.8;

/// Whether a multisport activity's legs are all there.
pub fn legs_cover(parent: Option<Seconds>, legs: Seconds) -> bool {
    legs.0 > 0.0 && legs >= parent.unwrap_or_default() * LEGS_COVER
}
