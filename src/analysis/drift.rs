//! Decoupling: how much less output each heartbeat gave in the second half than in the first.

use std::ops::Range;

use super::power;
use super::sums::{Sums, mean_known, quantile};
use super::track::Track;
use crate::model::activity::Sport;

const LEAST_SECONDS: usize = 40 * 60;
/// Each half must have its heart rate and its output for this share of its time.
const LEAST_COVER: f64 = 0.9;
/// An effort is steady if four fifths of its three-minute blocks are this near to their median.
const BLOCK: usize = 180;
const STEADY_WITHIN: f64 = 0.15;
const STEADY_SHARE: f64 = 0.8;

/// In percent.
pub fn decoupling(track: &Track) -> Option<f64> {
    if track.len() < LEAST_SECONDS || !is_steady(&output(track, 0..track.len())?) {
        return None;
    }
    let middle = track.len() / 2;
    let (first, second) = (efficiency(track, 0..middle)?, efficiency(track, middle..track.len())?);
    Some((first - second) / first * 100.0)
}

fn is_covered<T>(readings: &[Option<T>]) -> bool {
    readings.iter().flatten().count() as f64 >= readings.len() as f64 * LEAST_COVER
}

/// Power on a ride, and graded speed on foot.
fn output(track: &Track, stretch: Range<usize>) -> Option<Sums> {
    match track.sport {
        Sport::Ride if is_covered(&track.power[stretch.clone()]) => {
            Some(power::readings(&track.power[stretch]))
        }
        Sport::Run | Sport::Walk if track.has_distance() => {
            Some(Sums::of(stretch.map(|second| track.level_speed().total(second..second + 1))))
        }
        _ => None,
    }
}

fn is_steady(output: &Sums) -> bool {
    let blocks = (0..output.len() / BLOCK).map(|block| output.mean(block * BLOCK..(block + 1) * BLOCK));
    let Some(usual) = quantile(blocks.clone(), 0.5) else { return false };
    let near = blocks.clone().filter(|block| (block / usual - 1.0).abs() <= STEADY_WITHIN);
    near.count() as f64 >= blocks.count() as f64 * STEADY_SHARE
}

fn efficiency(track: &Track, half: Range<usize>) -> Option<f64> {
    let rates = &track.heart_rate[half.clone()];
    if !is_covered(rates) {
        return None;
    }
    let normalized = power::normalized(&output(track, half)?).filter(|output| *output > 0.0)?;
    Some(normalized / mean_known(rates)?)
}
