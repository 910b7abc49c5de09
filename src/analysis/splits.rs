//! Each kilometre or mile, on the timer.

use super::sums::mean_known;
use super::track::Track;
use crate::model::analysis::Split;
use crate::model::units::Metres;

/// A longer recording has splits up to here.
const MOST_SPLITS: usize = 1000;
/// What is left after the last whole split is one too, from this length.
const LEAST_METRES: f64 = 50.0;

pub fn of(track: &Track, length: Metres) -> Vec<Split> {
    let Some(&total) = track.distance.last() else { return Vec::new() };
    let (mut splits, mut from, mut began) = (Vec::new(), 0.0, 0.0);
    while total - from >= LEAST_METRES && splits.len() < MOST_SPLITS {
        let to = total.min(from + length.0);
        let ended = timer_at(track, to);
        let stretch = began as usize..ended as usize;
        let heights = track.height.get(stretch.start).zip(track.height.get(stretch.end));
        splits.push(Split {
            metres: (to - from) as f32,
            seconds: (ended - began) as f32,
            rise_m: heights.map(|(first, last)| (last - first).round() as i16),
            heart_rate: mean_known(&track.heart_rate[stretch.clone()]).map(|rate| rate.round() as u8),
            power: mean_known(&track.power[stretch.clone()]).map(|watts| watts.round() as u16),
            grading: track.grading_of(stretch),
        });
        (from, began) = (to, ended);
    }
    splits
}

/// When a distance was reached. It is above zero, and no more than the whole.
fn timer_at(track: &Track, metres: f64) -> f64 {
    let edge = track.distance.partition_point(|place| *place < metres);
    match track.distance.get(edge.wrapping_sub(1)).zip(track.distance.get(edge)) {
        Some((before, after)) => edge as f64 - (after - metres) / (after - before),
        None => 0.0,
    }
}
