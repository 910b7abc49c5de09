//! The zones of heart rate, power and pace.

use std::ops::RangeInclusive;

use crate::model::thresholds::{Floors, Thresholds};
use crate::model::units::Bpm;

/// The floors of zones 1 to 5, as Garmin's watches set them by default.
const OF_MAXIMUM: [f64; 5] = [0.5, 0.6, 0.7, 0.8, 0.9];
const OF_THRESHOLD: [f64; 5] = [0.65, 0.8, 0.89, 0.95, 1.0];
/// Coggan's seven zones, as shares of FTP.
const POWER_EDGES: [f64; 8] = [0.0, 0.55, 0.75, 0.9, 1.05, 1.2, 1.5, 5.0];
/// Friel's five, as shares of the speed at threshold.
const SPEED_EDGES: [f64; 6] = [0.5, 0.775, 0.877, 0.943, 1.01, 1.25];

fn floors(shares: [f64; 5], rate: Bpm) -> Floors {
    // The addition makes a half round up where the product falls a hair short of it.
    shares.map(|share| (share * rate.0 + 1e-6).round() as u8)
}

pub fn by_maximum(max: Bpm) -> Floors {
    floors(OF_MAXIMUM, max)
}

pub fn by_threshold(threshold: Bpm) -> Floors {
    floors(OF_THRESHOLD, threshold)
}

fn between(edges: &[f64], zones: &RangeInclusive<u8>) -> RangeInclusive<f64> {
    let last = edges.len() - 1;
    edges[usize::from(*zones.start()).clamp(1, last) - 1]..=edges[usize::from(*zones.end()).clamp(1, last)]
}

/// As shares of FTP.
pub fn power(zones: &RangeInclusive<u8>) -> RangeInclusive<f64> {
    between(&POWER_EDGES, zones)
}

/// As shares of the speed at threshold.
pub fn speed(zones: &RangeInclusive<u8>) -> RangeInclusive<f64> {
    between(&SPEED_EDGES, zones)
}

/// In bpm. Where the athlete has no zones of their own, a plan may mean either usual scheme, so both are allowed.
pub fn heart_rate(zones: &RangeInclusive<u8>, thresholds: &Thresholds) -> RangeInclusive<f64> {
    let max = thresholds.max_hr.value;
    let by = |floors: Floors| {
        let [_, second, third, fourth, fifth] = floors.map(f64::from);
        between(&[0.0, second, third, fourth, fifth, max.0], zones)
    };
    if thresholds.has_own_zones {
        return by(thresholds.floors.value);
    }
    let (one, other) = (by(by_maximum(max)), by(by_threshold(thresholds.threshold_hr.value)));
    one.start().min(*other.start())..=one.end().max(*other.end())
}
