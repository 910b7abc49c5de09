//! What one recording's samples show, whatever the athlete's thresholds. It does not grow with their number.
//!
//! It is stored in a compact form with no field names, so any change here needs a new `analysis::VERSION`.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::samples::SamplesId;
use super::units::{Bpm, Metres, Pace, Seconds, Unit, Watts};
use super::workout::Length;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub timer: Seconds,
    pub elapsed: Seconds,
    pub moving: Seconds,
    pub distance: Option<Metres>,
    /// The part of the distance that came faster than anyone moves on foot.
    pub jumped: Metres,
    pub terrain: Option<Terrain>,
    /// Heights were recorded, and are left out as noise.
    pub has_false_heights: bool,
    pub heart: Option<Heart>,
    pub power: Option<Power>,
    pub cadence: Option<f64>,
    pub bests: Vec<Best>,
    /// They are stored apart, since judging has no use for them.
    #[serde(skip)]
    pub splits: Splits,
    /// In percent. None unless the effort was long and steady.
    pub decoupling: Option<f64>,
    /// Found with no prescription.
    pub repeats: Vec<Bout>,
    /// One for each lap of the file.
    pub laps: Vec<LapFigures>,
}

impl Analysis {
    /// Less those that a jump made.
    pub fn believed_bests(&self) -> impl Iterator<Item = &Best> {
        self.bests.iter().filter(|best| !best.is_doubtful)
    }
}

/// What the samples add to a lap's own figures. Small numbers, since there are many.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LapFigures {
    pub grading: Grading,
    pub power: Option<u16>,
    pub heart_rate: Option<u8>,
    pub late_heart_rate: Option<u8>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Splits {
    pub kilometres: Vec<Split>,
    pub miles: Vec<Split>,
}

impl Splits {
    pub fn each(&self, unit: Unit) -> &[Split] {
        match unit {
            Unit::Km => &self.kilometres,
            Unit::Mi => &self.miles,
        }
    }
}

/// How far the same work would have gone on level ground, for each metre that it did go.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Grading(pub f32);

impl Grading {
    pub const LEVEL: Grading = Grading(1.0);

    /// The cost of running on a gradient, against that on the level: Minetti and others, 2002.
    pub fn of_gradient(gradient: f64) -> Grading {
        const LEVEL_COST: f64 = 3.6;
        let slope = gradient.clamp(-0.45, 0.45);
        let terms = [155.4, -30.4, -43.3, 46.3, 19.5, LEVEL_COST];
        Grading((terms.iter().fold(0.0, |cost, term| cost * slope + term) / LEVEL_COST) as f32)
    }

    pub fn factor(self) -> f64 {
        self.0.into()
    }

    pub fn graded(self, pace: Pace) -> Pace {
        pace * self.factor().recip()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Terrain {
    pub ascent: Metres,
    pub descent: Metres,
    pub grading: Grading,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Heart {
    pub lowest: u8,
    /// The seconds at each rate, from the lowest up.
    pub seconds_at: Vec<u32>,
    /// The share of the running in which the rate was the step rate.
    pub on_cadence: f64,
    /// The longest time for which it kept one value while the effort changed.
    pub stuck: Seconds,
}

impl Heart {
    /// Each rate with the time spent at it.
    pub fn rates(&self) -> impl Iterator<Item = (Bpm, Seconds)> + Clone {
        let rates = (u32::from(self.lowest)..).zip(&self.seconds_at);
        rates.map(|(rate, seconds)| (Bpm(rate.into()), Seconds((*seconds).into())))
    }

    pub fn time(&self) -> Seconds {
        Seconds(self.seconds_at.iter().sum::<u32>().into())
    }

    pub fn time_from(&self, least: Bpm) -> Seconds {
        let below = (least.0 - f64::from(self.lowest)).ceil().max(0.0) as usize;
        Seconds(self.seconds_at.iter().skip(below).sum::<u32>().into())
    }

    pub fn mean(&self) -> Bpm {
        Bpm(self.rates().map(|(rate, time)| rate.0 * time.0).sum::<f64>() / self.time().0)
    }

    pub fn highest(&self) -> Bpm {
        Bpm(f64::from(self.lowest) + self.seconds_at.len().saturating_sub(1) as f64)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Power {
    /// The time that had a reading.
    pub time: Seconds,
    /// The time whose readings were left out as impossible.
    pub spiked: Seconds,
    pub mean: Watts,
    pub normalized: Option<Watts>,
    pub bests: Vec<(Seconds, Watts)>,
}

/// The shortest time over a distance, with the clock running through pauses.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Best {
    pub distance: Metres,
    pub time: Seconds,
    pub grading: Grading,
    /// A jump of the distance made it faster.
    pub is_doubtful: bool,
    pub heart_rate: Option<Bpm>,
}

/// One kilometre or mile, on the timer.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub metres: f32,
    pub seconds: f32,
    /// Its end's height less its start's.
    pub rise_m: Option<i16>,
    pub heart_rate: Option<u8>,
    pub power: Option<u16>,
    pub grading: Grading,
}

/// A stretch of a recording: a repeat, a lap, or a step of a workout.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Bout {
    /// Since the recording's start, pauses included.
    pub start: Seconds,
    /// On the timer.
    pub duration: Seconds,
    pub distance: Option<Metres>,
    pub grading: Grading,
    pub power: Option<Watts>,
    pub heart_rate: Option<Bpm>,
    /// Of its second half, by when the heart has caught up.
    pub late_heart_rate: Option<Bpm>,
}

impl Bout {
    pub fn pace(&self) -> Option<Pace> {
        Pace::between(self.distance, Some(self.duration))
    }

    /// Whether it is of that length, near enough to be the repeat that was meant.
    pub fn is_of(&self, length: Length) -> bool {
        const NEAR_ENOUGH: RangeInclusive<f64> = 0.85..=1.15;
        let share = match length {
            Length::Distance(wanted) => self.distance.map(|distance| distance / wanted),
            Length::Time(wanted) => Some(self.duration / wanted),
        };
        share.is_some_and(|share| NEAR_ENOUGH.contains(&share))
    }
}

/// The work that a prescription leads one to look for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Guide {
    pub pieces: Vec<Length>,
    /// The least time between two pieces. Zero where they follow each other with no recovery.
    pub apart: Seconds,
}

/// What a guide found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub bouts: Vec<Bout>,
    /// They stand out as repeats. Otherwise they are only the hardest stretches of those lengths.
    pub stand_out: bool,
}

/// A search of one recording's samples. The judge asks for it, and is given the result as a fact.
#[derive(Debug, Clone, PartialEq)]
pub struct Search {
    pub samples: SamplesId,
    pub guide: Guide,
}
