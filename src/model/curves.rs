//! One recording's samples, thinned to what a screen can show.

use super::units::{Bpm, Metres, Pace, Seconds, Watts};

pub struct Curves {
    pub timer: Seconds,
    pub points: Vec<CurvePoint>,
    /// Where each repeat starts and ends, on the timer.
    pub repeats: Vec<(Seconds, Seconds)>,
}

/// The means of a short stretch.
#[derive(Debug, Clone, Copy)]
pub struct CurvePoint {
    /// Its middle, on the timer.
    pub time: Seconds,
    pub distance: Option<Metres>,
    /// None while standing.
    pub pace: Option<Pace>,
    pub power: Option<Watts>,
    pub heart_rate: Option<Bpm>,
    pub height: Option<Metres>,
}
