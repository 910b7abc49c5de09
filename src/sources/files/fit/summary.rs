//! What is kept of a FIT file, in the file's own names and units, and the facts that are read from it.

use std::collections::HashMap;

use chrono::{DateTime, TimeDelta};
use rustyfit::profile::mesgdef;
use rustyfit::profile::typedef::{self, Intensity, Sport as FitSport, SubSport};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::samples::Cut;
use super::zones::Setting;
use crate::model::activity::{self, ActivityId, LapRole, Recording, Sport, Start};
use crate::model::activity_type::ActivityType;
use crate::model::day::Moment;
use crate::model::measured::Measured;
use crate::model::source::Source;
use crate::model::thresholds::Limits;
use crate::model::units::{Bpm, Load, Measure, Metres, Seconds, sum_known};
use crate::sources::files::sampled::Sampled;

const LOAD_SCALE: f64 = 65_536.0;

/// The record of an activity. Its samples are stored beside it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Summary {
    Session {
        session: Box<Session>,
        laps: Vec<Lap>,
        /// The multisport activity of which it is a leg.
        whole: Option<ActivityId>,
        /// Each leg's `training_load_peak` includes the leg's before it, which is this.
        earlier_load_peak: Option<i32>,
        sampled: Option<Sampled>,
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
#[skip_serializing_none]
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
    total_moving_time: Option<u32>,
    pool_length: Option<u16>,
    threshold_power: Option<u16>,
    /// The sum of its lengths.
    pub swimming_time: Option<Seconds>,
    #[serde(default)]
    pub setting: Setting,
}

#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize)]
pub struct Lap {
    start_time: u32,
    intensity: u8,
    total_distance: u32,
    total_timer_time: u32,
    avg_heart_rate: u8,
    wkt_step_index: u16,
    avg_power: Option<u16>,
    /// That of its step of the workout.
    step_intensity: Option<u8>,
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
            total_moving_time: Some(message.total_moving_time).filter(|time| *time != u32::MAX),
            pool_length: known(message.pool_length),
            threshold_power: known(message.threshold_power),
            swimming_time: None,
            setting: Setting::default(),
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
            avg_power: known(message.avg_power),
            step_intensity: None,
        }
    }
}

fn known(value: u16) -> Option<u16> {
    (!matches!(value, 0 | u16::MAX)).then_some(value)
}

fn whole<M: Measure>(value: u16) -> Option<M> {
    M::measured(known(value)?.into())
}

pub fn moment(time: u32) -> Option<Moment> {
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

    pub fn of_workout(&self, steps: &HashMap<u16, Intensity>) -> Lap {
        Lap { step_intensity: steps.get(&self.wkt_step_index).map(|intensity| intensity.0), ..self.clone() }
    }

    pub fn read(&self) -> activity::Lap {
        // Older watches leave the lap's own intensity out.
        let own = Some(self.intensity).filter(|intensity| *intensity != u8::MAX);
        let role = match Intensity(own.or(self.step_intensity).unwrap_or_default()) {
            Intensity::WARMUP => LapRole::WarmUp,
            Intensity::COOLDOWN => LapRole::CoolDown,
            Intensity::REST | Intensity::RECOVERY => LapRole::Recovery,
            _ => LapRole::Work,
        };
        activity::Lap {
            role,
            start: None,
            power: self.avg_power.and_then(whole),
            distance: distance(self.total_distance),
            duration: time(self.total_timer_time),
            mean_hr: heart_rate(self.avg_heart_rate),
            step: Some(self.wkt_step_index).filter(|step| *step != u16::MAX),
        }
    }
}

impl Session {
    /// With nothing but a start and a sport, which is guessed if the file names none.
    pub fn bare(start_time: u32, named: Option<&mesgdef::Sport>, guess: impl FnOnce() -> Sport) -> Session {
        let mut message = mesgdef::Session::new();
        message.start_time = typedef::DateTime(start_time);
        match named {
            Some(named) => (message.sport, message.sub_sport) = (named.sport, named.sub_sport),
            None => {
                message.sport = match guess() {
                    Sport::Run => FitSport::RUNNING,
                    Sport::Ride => FitSport::CYCLING,
                    Sport::Walk => FitSport::WALKING,
                    _ => FitSport::GENERIC,
                }
            }
        }
        message.into()
    }

    /// Its part of the file, which ends where the next session begins.
    pub fn cut(&self, next: Option<&Session>, laps: &[Lap]) -> Cut {
        let sport = kind(self).sport();
        let clocks = time(self.total_elapsed_time).zip(time(self.total_timer_time));
        Cut {
            during: self.start_time..next.map_or(u32::MAX, |next| next.start_time),
            sport,
            stopped_for: clocks.map(|(elapsed, timer)| Seconds(elapsed.0 - timer.0)),
            pool_length: self.pool_length.and_then(|centimetres| distance(centimetres.into())),
            lap_starts: laps.iter().map(|lap| lap.start_time).collect(),
        }
    }

    fn measured(&self) -> Measured {
        Measured {
            moving: self.swimming_time.or(self.total_moving_time.and_then(time)),
            ascent: whole(self.total_ascent),
            descent: whole(self.total_descent),
            mean_power: whole(self.avg_power),
            normalized_power: whole(self.normalized_power),
            tss: whole::<Load>(self.training_stress_score).map(|tenths| tenths * 0.1),
            zone_times: self.setting.zone_times(),
            ..Measured::default()
        }
    }

    fn limits(&self, sport: Sport) -> Limits {
        let set = self.setting.limits(sport);
        // A device that has never measured power still holds its maker's default.
        let ftp = match sport {
            _ if known(self.avg_power).is_none() && time(self.total_timer_time).is_some() => None,
            Sport::Ride => self.threshold_power.and_then(whole).or(set.ftp),
            _ => set.ftp,
        };
        Limits { ftp, ..set }
    }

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
        recording.measured = self.measured();
        recording.limits = self.limits(recording.sport);
        Some(recording)
    }
}

impl Summary {
    pub fn read(self, id: ActivityId) -> Option<Recording> {
        match self {
            Summary::Session { session, laps, whole, earlier_load_peak, sampled } => {
                let read = |lap: &Lap| activity::Lap {
                    start: lap
                        .began()
                        .map(|_| Seconds(lap.start_time.saturating_sub(session.start_time).into())),
                    ..lap.read()
                };
                let laps = laps.iter().map(read).collect();
                let recording = Recording { laps, parent: whole, ..session.read(id, earlier_load_peak)? };
                Some(match sampled {
                    Some(sampled) => sampled.fill(recording),
                    None => recording,
                })
            }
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
        (FitSport::E_BIKING, _)
        | (FitSport::CYCLING, SubSport::E_BIKE_FITNESS | SubSport::E_BIKE_MOUNTAIN) => {
            ActivityType::EBikeFitness
        }
        (FitSport::SWIMMING, SubSport::OPEN_WATER) => ActivityType::OpenWaterSwimming,
        (FitSport::SWIMMING, _) => ActivityType::LapSwimming,
        (_, SubSport::STRENGTH_TRAINING) => ActivityType::StrengthTraining,
        (FitSport::TRAINING | FitSport::FITNESS_EQUIPMENT, finer) => ActivityType::named(&finer.to_string()),
        (FitSport::GENERIC, SubSport::BREATHING) => ActivityType::named("breathing"),
        (FitSport::GENERIC, _) => ActivityType::Other,
        (sport, _) => ActivityType::named(&sport.to_string()),
    }
}
