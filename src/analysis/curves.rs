//! Thins stored samples for a chart.

use std::ops::Range;

use anyhow::Result;

use super::packing;
use super::sums::mean_known;
use super::track::Track;
use crate::model::curves::{CurvePoint, Curves};
use crate::model::units::{Bpm, Metres, Pace, Seconds, Watts};

const MOST_POINTS: usize = 300;
/// A pace over fewer seconds is mostly the noise of GPS.
const SHORTEST_STRETCH: usize = 10;

/// `repeats` are each one's start since the recording's, and its time on the timer.
pub fn of(packed: &[u8], repeats: impl Iterator<Item = (Seconds, Seconds)>) -> Result<Curves> {
    let track = Track::of(&packing::unpack(packed)?)?;
    let width = track.len().div_ceil(MOST_POINTS).max(SHORTEST_STRETCH);
    let stretches = (0..track.len()).step_by(width).map(|start| start..(start + width).min(track.len()));
    let on_the_timer = |(start, duration): (Seconds, Seconds)| {
        let start = Seconds(track.index_at(start.0 as u32) as f64);
        (start, start + duration)
    };
    let has_power = track.has_power();
    Ok(Curves {
        timer: Seconds(track.len() as f64),
        points: stretches.map(|stretch| point(&track, stretch, has_power)).collect(),
        repeats: repeats.map(on_the_timer).collect(),
    })
}

fn point(track: &Track, stretch: Range<usize>, has_power: bool) -> CurvePoint {
    let middle = stretch.start.midpoint(stretch.end);
    let moving = stretch.clone().filter(|second| track.has_distance() && track.is_moving(*second));
    let (seconds, metres) =
        (moving.clone().count(), moving.map(|second| track.speed.total(second..second + 1)).sum::<f64>());
    CurvePoint {
        time: Seconds(middle as f64),
        distance: track.distance.get(middle).copied().map(Metres),
        pace: (seconds * 2 >= stretch.len() && metres > 0.0).then(|| Pace::at_speed(metres / seconds as f64)),
        power: track.power.get(stretch.clone()).and_then(mean_known).filter(|_| has_power).map(Watts),
        heart_rate: track.heart_rate.get(stretch).and_then(mean_known).map(Bpm),
        height: track.height.get(middle).copied().map(Metres),
    }
}
