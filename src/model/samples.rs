//! A recording's samples, as its file gave them, less positions.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::activity::Sport;
use super::analysis::Analysis;

/// Eleven days at one a second. It bounds both the points of a file and the seconds of its timer.
pub const MOST_SAMPLES: usize = 1_000_000;

/// What the sensors said at one second. Whole numbers, so that what is stored is exactly what was analysed.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    /// Since the start, pauses included.
    pub second: u32,
    /// Cumulative.
    pub distance_dm: Option<i32>,
    pub height_dm: Option<i32>,
    pub heart_rate: Option<u8>,
    /// Zero is coasting, and none is unknown.
    pub power: Option<u16>,
    /// On foot, steps of both feet.
    pub cadence: Option<u16>,
}

impl Point {
    /// This point, with what an earlier one of the same second has and it lacks.
    pub fn over(self, earlier: Point) -> Point {
        Point {
            second: self.second,
            distance_dm: self.distance_dm.or(earlier.distance_dm),
            height_dm: self.height_dm.or(earlier.height_dm),
            heart_rate: self.heart_rate.or(earlier.heart_rate),
            power: self.power.or(earlier.power),
            cadence: self.cadence.or(earlier.cadence),
        }
    }

    pub fn is_blank(&self) -> bool {
        *self == Point { second: self.second, ..Point::default() }
    }
}

/// None for a figure that is no length on Earth.
pub fn decimetres(metres: f64) -> Option<i32> {
    (metres.abs() < 1e8).then(|| (metres * 10.0).round() as i32)
}

#[derive(Debug, Clone, PartialEq)]
pub struct Samples {
    pub outline: Outline,
    /// In order of time, one for a second at most.
    pub points: Vec<Point>,
}

/// What a file says of its samples as a whole. Its JSON form is stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub sport: Sport,
    /// While the timer was stopped, in order.
    pub pauses: Vec<Range<u32>>,
    /// The timer was stopped, or may have been, without the file saying when.
    pub has_unmarked_pauses: bool,
    pub lap_starts: Vec<u32>,
}

impl Samples {
    /// From points in any order, of which several may share a second.
    pub fn new(outline: Outline, mut points: Vec<Point>) -> Samples {
        points.sort_by_key(|point| point.second);
        points.dedup_by(|later, earlier| {
            let is_same_second = later.second == earlier.second;
            if is_same_second {
                *earlier = later.over(*earlier);
            }
            is_same_second
        });
        Samples { outline, points }
    }
}

/// A digest of packed samples, so that those of two imports are stored once.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SamplesId(pub String);

/// Samples that are ready to be stored.
#[derive(Debug, Clone)]
pub struct Capture {
    pub id: SamplesId,
    pub packed: Vec<u8>,
    pub analysis: Analysis,
}
