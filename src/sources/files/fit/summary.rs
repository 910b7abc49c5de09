//! What is kept of a FIT file, in the file's own names and units, and the facts that are read from it.

use chrono::{DateTime, TimeDelta};
use rustyfit::profile::mesgdef;
use rustyfit::profile::typedef::{self, Intensity, Sport as FitSport, SubSport};
use serde::{Deserialize, Serialize};

use crate::model::activity::{self, ActivityId, LapRole, Recording, Sport, Start};
use crate::model::activity_type::ActivityType;
use crate::model::day::Moment;
use crate::model::source::Source;
use crate::model::units::{Bpm, Load, Measure, Metres, Seconds, sum_known};

const LOAD_SCALE: f64 = 65_536.0;

/// The record of an activity. The track itself is coordinates, and is not kept.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Summary {
    Session {
        session: Session,
        laps: Vec<Lap>,
        /// The multisport activity of which it is a leg.
        whole: Option<ActivityId>,
        /// Each leg's `training_load_peak` includes the leg's before it, which is this.
        earlier_load_peak: Option<i32>,
    },
    Whole {
        legs: Vec<Session>,
    },
}

/// The record of a night's HRV.
#[derive(Serialize, Deserialize)]
pub struct Night {
    /// When it ended.
    pub timestamp: Moment,
    pub last_night_average: f64,
}

/// A field at its type's greatest value was not measured.
#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    start_time: u32,
    pub utc_offset: Option<i64>,
    sport: u8,
    sub_sport: u8,
    total_elapsed_time: u32,
    total_timer_time: u32,
    total_distance: u32,
    total_cycles: u32,
    total_calories: u16,
    total_ascent: u16,
    total_descent: u16,
    avg_heart_rate: u8,
    max_heart_rate: u8,
    avg_cadence: u8,
    avg_power: u16,
    normalized_power: u16,
    training_stress_score: u16,
    total_training_effect: u8,
    pub training_load_peak: i32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Lap {
    start_time: u32,
    intensity: u8,
    total_distance: u32,
    total_timer_time: u32,
    avg_heart_rate: u8,
    wkt_step_index: u16,
}

impl From<mesgdef::Session> for Session {
    fn from(message: mesgdef::Session) -> Session {
        Session {
            start_time: message.start_time.0,
            utc_offset: None,
            sport: message.sport.0,
            sub_sport: message.sub_sport.0,
            total_elapsed_time: message.total_elapsed_time,
            total_timer_time: message.total_timer_time,
            total_distance: message.total_distance,
            total_cycles: message.total_cycles,
            total_calories: message.total_calories,
            total_ascent: message.total_ascent,
            total_descent: message.total_descent,
            avg_heart_rate: message.avg_heart_rate,
            max_heart_rate: message.max_heart_rate,
            avg_cadence: message.avg_cadence,
            avg_power: message.avg_power,
            normalized_power: message.normalized_power,
            training_stress_score: message.training_stress_score,
            total_training_effect: message.total_training_effect,
            training_load_peak: message.training_load_peak,
        }
    }
}

impl From<mesgdef::Lap> for Lap {
    fn from(message: mesgdef::Lap) -> Lap {
        Lap {
            start_time: message.start_time.0,
            intensity: message.intensity.0,
            total_distance: message.total_distance,
            total_timer_time: message.total_timer_time,
            avg_heart_rate: message.avg_heart_rate,
            wkt_step_index: message.wkt_step_index.0,
        }
    }
}

fn moment(time: u32) -> Option<Moment> {
    DateTime::from_timestamp(typedef::DateTime(time).unix_timestamp()?, 0)
}

fn distance(centimetres: u32) -> Option<Metres> {
    if centimetres == u32::MAX { None } else { Metres::measured(f64::from(centimetres) / 100.0) }
}

fn time(milliseconds: u32) -> Option<Seconds> {
    if milliseconds == u32::MAX { None } else { Seconds::measured(f64::from(milliseconds) / 1000.0) }
}

fn heart_rate(rate: u8) -> Option<Bpm> {
    if rate == u8::MAX { None } else { Bpm::measured(rate.into()) }
}

fn load_peak(peak: i32) -> f64 {
    if peak == i32::MAX { 0.0 } else { f64::from(peak) / LOAD_SCALE }
}

impl Lap {
    pub fn began(&self) -> Option<Moment> {
        moment(self.start_time)
    }

    pub fn read(&self) -> activity::Lap {
        let role = match Intensity(self.intensity) {
            Intensity::WARMUP => LapRole::WarmUp,
            Intensity::COOLDOWN => LapRole::CoolDown,
            Intensity::REST | Intensity::RECOVERY => LapRole::Recovery,
            _ => LapRole::Work,
        };
        activity::Lap {
            role,
            distance: distance(self.total_distance),
            duration: time(self.total_timer_time),
            mean_hr: heart_rate(self.avg_heart_rate),
            step: Some(self.wkt_step_index).filter(|step| *step != u16::MAX),
        }
    }
}

impl Session {
    pub fn began(&self) -> Option<Moment> {
        moment(self.start_time)
    }

    pub fn id(&self) -> Option<ActivityId> {
        let identity = format!("{} {} {}", self.began()?, self.total_timer_time, self.total_distance);
        Some(ActivityId::derived(Source::Fit, &identity))
    }

    fn start(&self) -> Option<Start> {
        let utc = self.began()?;
        let local = self
            .utc_offset
            .and_then(|offset| utc.naive_utc().checked_add_signed(TimeDelta::try_seconds(offset)?));
        Start::from_parts(local, Some(utc))
    }

    fn read(&self, id: ActivityId, earlier_load_peak: Option<i32>) -> Option<Recording> {
        let mut recording = Recording::new(id, Source::Fit, self.start()?, kind(self));
        recording.distance = distance(self.total_distance);
        recording.duration = time(self.total_timer_time);
        recording.elapsed = time(self.total_elapsed_time);
        recording.mean_hr = heart_rate(self.avg_heart_rate);
        recording.max_hr = heart_rate(self.max_heart_rate);
        // A run's cadence counts one foot.
        if recording.sport == Sport::Run && !matches!(self.avg_cadence, 0 | u8::MAX) {
            recording.cadence = Some(f64::from(self.avg_cadence) * 2.0);
        }
        let (load, earlier) = (load_peak(self.training_load_peak), earlier_load_peak.map_or(0.0, load_peak));
        recording.device_load = Load::measured(if load >= earlier { load - earlier } else { load });
        Some(recording)
    }
}

impl Summary {
    pub fn read(self, id: ActivityId) -> Option<Recording> {
        match self {
            Summary::Session { session, laps, whole, earlier_load_peak } => Some(Recording {
                laps: laps.iter().map(Lap::read).collect(),
                parent: whole,
                ..session.read(id, earlier_load_peak)?
            }),
            Summary::Whole { legs } => Some(Recording {
                distance: sum_known(legs.iter().map(|leg| distance(leg.total_distance))),
                duration: sum_known(legs.iter().map(|leg| time(leg.total_timer_time))),
                ..Recording::new(id, Source::Fit, legs.first()?.start()?, ActivityType::MultiSport)
            }),
        }
    }
}

fn kind(session: &Session) -> ActivityType {
    match (FitSport(session.sport), SubSport(session.sub_sport)) {
        (FitSport::RUNNING, SubSport::TREADMILL) => ActivityType::TreadmillRunning,
        (FitSport::RUNNING, SubSport::INDOOR_RUNNING)
        | (FitSport::FITNESS_EQUIPMENT, SubSport::TREADMILL) => ActivityType::IndoorRunning,
        (FitSport::RUNNING, SubSport::VIRTUAL_ACTIVITY) => ActivityType::VirtualRun,
        (FitSport::RUNNING, SubSport::TRAIL) => ActivityType::TrailRunning,
        (FitSport::RUNNING, SubSport::TRACK) => ActivityType::TrackRunning,
        (_, SubSport::INDOOR_CYCLING) => ActivityType::IndoorCycling,
        (FitSport::E_BIKING, _) => ActivityType::EBikeFitness,
        (FitSport::SWIMMING, SubSport::OPEN_WATER) => ActivityType::OpenWaterSwimming,
        (FitSport::SWIMMING, _) => ActivityType::LapSwimming,
        (_, SubSport::STRENGTH_TRAINING) => ActivityType::StrengthTraining,
        (FitSport::TRAINING | FitSport::FITNESS_EQUIPMENT, finer) => ActivityType::named(&finer.to_string()),
        (FitSport::GENERIC, _) => ActivityType::Other,
        (sport, _) => ActivityType::named(&sport.to_string()),
    }
}
