//! What the readers of recordings share: distance from positions, a sport where none is named, and totals from samples.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::analysis;
use crate::model::activity::{Recording, Sport};
use crate::model::activity_type::ActivityType;
use crate::model::samples::{Capture, Point, Samples, SamplesId};
use crate::model::units::{Bpm, Measure, Metres, Seconds};

const EARTH_RADIUS: f64 = 6_371_008.8;
/// In metres a second, while moving.
const RIDES_FROM: f64 = 5.3;
const RUNS_FROM: f64 = 1.8;
const MOVING_FROM: f64 = 0.5;

/// A record's samples, and their totals for where the file has none.
#[skip_serializing_none]
#[derive(Clone, Serialize, Deserialize)]
pub struct Sampled {
    id: SamplesId,
    pub timer: Seconds,
    elapsed: Seconds,
    pub distance: Option<Metres>,
    mean_hr: Option<Bpm>,
    max_hr: Option<Bpm>,
    cadence: Option<f64>,
}

/// None where the samples hold no reading.
pub fn capture(samples: &Samples) -> Result<Option<(Sampled, Capture)>> {
    let Some(capture) = analysis::capture(samples)? else { return Ok(None) };
    let (analysis, heart) = (&capture.analysis, capture.analysis.heart.as_ref());
    let sampled = Sampled {
        id: capture.id.clone(),
        timer: analysis.timer,
        elapsed: analysis.elapsed,
        distance: analysis.distance.map(|distance| distance.rounded(1)),
        mean_hr: heart.map(|heart| heart.mean().rounded(0)),
        max_hr: heart.map(|heart| heart.highest()),
        cadence: analysis.cadence.map(f64::round),
    };
    Ok(Some((sampled, capture)))
}

impl Sampled {
    /// The recording with these samples, and with their totals where it has none.
    pub fn fill(self, recording: Recording) -> Recording {
        let is_a_run = recording.sport == Sport::Run;
        Recording {
            samples: Some(self.id),
            duration: recording.duration.or(Some(self.timer)),
            elapsed: recording.elapsed.or(Some(self.elapsed)),
            distance: recording.distance.or(self.distance),
            mean_hr: recording.mean_hr.or(self.mean_hr),
            max_hr: recording.max_hr.or(self.max_hr),
            cadence: if is_a_run { recording.cadence.or(self.cadence) } else { None },
            ..recording
        }
    }
}

/// Adds up the way along positions, and keeps only the last of them.
#[derive(Default)]
pub struct Odometer {
    /// In radians.
    last: Option<(f64, f64)>,
    metres: f64,
}

impl Odometer {
    /// The distance so far. None for a position that is not on the globe, or is the zero of a receiver with no fix.
    pub fn pass(&mut self, latitude: f64, longitude: f64) -> Option<f64> {
        let is_a_fix =
            latitude.abs() <= 90.0 && longitude.abs() <= 180.0 && (latitude, longitude) != (0.0, 0.0);
        if !is_a_fix {
            return None;
        }
        let (north, east) = (latitude.to_radians(), longitude.to_radians());
        if let Some((from_north, from_east)) = self.last.replace((north, east)) {
            let haversine = |angle: f64| (angle / 2.0).sin().powi(2);
            let chord =
                haversine(north - from_north) + north.cos() * from_north.cos() * haversine(east - from_east);
            self.metres += 2.0 * EARTH_RADIUS * chord.sqrt().min(1.0).asin();
        }
        Some(self.metres)
    }

    pub fn metres(&self) -> f64 {
        self.metres
    }

    /// The way to the next position was not part of the activity.
    pub fn lift(&mut self) {
        self.last = None;
    }
}

/// By the median speed while moving, for a file that names no sport.
pub fn likely_type(points: &[Point]) -> ActivityType {
    let places: Vec<(f64, f64)> = points
        .iter()
        .filter_map(|point| Some((point.second.into(), f64::from(point.distance_dm?) / 10.0)))
        .collect();
    let speeds = places.windows(2).map(|pair| (pair[1].1 - pair[0].1) / (pair[1].0 - pair[0].0).max(1.0));
    let mut speeds: Vec<f64> = speeds.filter(|speed| *speed > MOVING_FROM).collect();
    speeds.sort_by(f64::total_cmp);
    match speeds.get(speeds.len() / 2) {
        Some(RIDES_FROM..) => ActivityType::Cycling,
        Some(RUNS_FROM..) => ActivityType::Running,
        Some(_) => ActivityType::Walking,
        None if points.iter().any(|point| point.power.is_some_and(|watts| watts > 0)) => {
            ActivityType::IndoorCycling
        }
        None => ActivityType::Other,
    }
}
