//! How the race model would have done on the athlete's past races.

use super::day::Day;
use super::summary::Prediction;
use super::units::{Metres, Seconds, Units};

pub struct Backtest {
    pub races: Vec<PastRace>,
    /// None where no race had a basis.
    pub score: Option<Score>,
    pub units: Units,
}

pub struct PastRace {
    pub date: Day,
    pub distance: Metres,
    pub result: Seconds,
    pub flagged: bool,
    /// From what was known the day before.
    pub prediction: Option<Prediction>,
    /// Positive where the prediction was too slow.
    pub error_pct: Option<f64>,
}

pub struct Score {
    pub predicted: usize,
    pub median_error_pct: f64,
    pub mean_error_pct: f64,
    pub in_range: usize,
}
