//! One stretch of an activity against one aim.

use super::aims::{Aim, Range};
use crate::judge::activities::{Activity, Sensor};
use crate::judge::bands;
use crate::model::activity::Sport;
use crate::model::analysis::{Bout, Grading};
use crate::model::labels::Intensity;
use crate::model::units::{Bpm, Pace, Seconds, Units, Watts};

/// In a shorter repeat the heart has no time to reach its rate.
const HEART_CATCHES_UP: Seconds = Seconds(120.0);

/// What was done, in the measure of the aim.
#[derive(Debug, Clone, Copy)]
pub enum Reading {
    Pace { pace: Pace, is_graded: bool },
    Heart(Bpm),
    Power(Watts),
}

impl Reading {
    /// Higher is harder.
    pub fn level(self) -> f64 {
        match self {
            Reading::Pace { pace, .. } => pace.metres_per_second(),
            Reading::Heart(rate) => rate.0,
            Reading::Power(power) => power.0,
        }
    }

    pub fn text(self, sport: Sport, units: Units) -> String {
        match self {
            Reading::Pace { pace, is_graded: true } => {
                format!("{} graded for the hills", units.sport_pace(sport, pace))
            }
            Reading::Pace { pace, .. } => units.sport_pace(sport, pace),
            Reading::Heart(rate) => format!("{:.0} bpm", rate.0),
            Reading::Power(power) => power.to_string(),
        }
    }

    /// The measure that tells most of a bout that has no aim.
    pub fn plain(bout: &Bout, sport: Sport) -> Option<Reading> {
        let pace = bout.pace().map(|pace| Reading::Pace { pace, is_graded: false });
        let power = bout.power.filter(|_| sport == Sport::Ride).map(Reading::Power);
        power.or(pace).or(bout.heart_rate.map(Reading::Heart))
    }
}

impl Range {
    pub fn text(self, sport: Sport, units: Units) -> String {
        let span = |from: f64, to: f64, unit: &str| match (from.round(), to.round()) {
            (from, to) if from == to => format!("{to} {unit}"),
            (0.0, to) => format!("under {to} {unit}"),
            (from, to) => format!("{from}-{to} {unit}"),
        };
        match self {
            Range::Pace(paces) => paces.text(sport, units),
            Range::Heart(from, to) => span(from.unwrap_or_default().0, to.0, "bpm"),
            Range::Power(from, to) => span(from.0, to.0, "W"),
        }
    }
}

/// The circumstances in which a bout is held against an aim.
#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub activity: &'a Activity<'a>,
    pub aim: &'a Aim,
    /// An easy day has more room on the easy side.
    pub is_gentle: bool,
    /// It is a repeat or a step, and not the whole.
    pub is_part: bool,
}

impl Check<'_> {
    /// The error says why there is none to go by.
    pub fn reading(&self, bout: &Bout) -> Result<Reading, String> {
        let (sensor, reading, lack) = match self.aim.range {
            Range::Pace(_) => (Sensor::Distance, self.pace(bout), "no pace was recorded"),
            Range::Heart(from, _) => {
                let rate = bout.late_heart_rate.filter(|_| self.is_part).or(bout.heart_rate);
                let lack = if from.is_none() {
                    "no heart rate to hold against the cap"
                } else {
                    "no heart rate was recorded"
                };
                (Sensor::Heart, rate.map(Reading::Heart), lack)
            }
            Range::Power(..) => (Sensor::Power, bout.power.map(Reading::Power), "no power was recorded"),
        };
        // A meter that failed later on may well have worked for a repeat.
        let doubt =
            self.activity.sensors.doubt_of(sensor).filter(|_| !(self.is_part && sensor == Sensor::Power));
        match doubt {
            Some(doubt) => Err(doubt.to_owned()),
            None => reading.ok_or_else(|| lack.to_owned()),
        }
    }

    /// On ground that only rolls, a slope excuses a repeat that is off its pace, and does not spoil one that is on it.
    fn pace(&self, bout: &Bout) -> Option<Reading> {
        let pace = bout.pace()?;
        let plain = Reading::Pace { pace, is_graded: false };
        let grading = bands::telling(bout.grading);
        let stands = self.is_part && !self.activity.is_hilly() && self.band(plain) == Intensity::AsPrescribed;
        if stands || grading == Grading::LEVEL || self.activity.grading().is_none() {
            return Some(plain);
        }
        Some(Reading::Pace { pace: grading.graded(pace), is_graded: true })
    }

    fn band(&self, reading: Reading) -> Intensity {
        match (reading, self.aim.range) {
            (Reading::Pace { pace, .. }, Range::Pace(paces)) => {
                bands::pace_intensity(pace, paces, self.is_gentle)
            }
            (Reading::Heart(rate), Range::Heart(from, to)) => {
                bands::heart_rate_intensity(rate, from, to, self.is_gentle)
            }
            (Reading::Power(power), Range::Power(from, to)) => {
                bands::power_intensity(power, from, to, self.is_gentle)
            }
            _ => Intensity::Unverified,
        }
    }

    /// Rounded so that it does not contradict its label.
    pub fn shown(&self, reading: Reading) -> Reading {
        match reading {
            Reading::Heart(rate) => {
                Reading::Heart(Bpm(bands::shown(rate.0, 0, |rate| self.band(Reading::Heart(Bpm(rate))))))
            }
            other => other,
        }
    }

    /// The label and, where the figure is off but proves nothing, why.
    pub fn verdict(&self, bout: &Bout, reading: Reading) -> (Intensity, Option<&'static str>) {
        let excuse = match (self.band(reading), reading) {
            (Intensity::TooHard, _) if self.aim.may_be_low => {
                "no recent race or hard run shows what you can do"
            }
            (Intensity::TooEasy, Reading::Pace { .. }) if self.activity.may_be_slowed() => {
                "the terrain may account for that"
            }
            (Intensity::TooEasy, Reading::Heart(_)) if self.is_part && bout.duration < HEART_CATCHES_UP => {
                "the heart lags in so short an effort"
            }
            (intensity, _) => return (intensity, None),
        };
        (Intensity::Unverified, Some(excuse))
    }
}
