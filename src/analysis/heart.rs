//! The time at each heart rate, and the signs of a sensor that follows something else.

use super::track::Track;
use crate::model::activity::Sport;
use crate::model::analysis::Heart;
use crate::model::units::Seconds;

const NEAR_CADENCE: u16 = 4;
const RUNNING_CADENCE: u16 = 140;
/// A heart keeps one rate for a minute or two at most.
const LONGEST_PLATEAU: usize = 600;
/// The effort changed if its hardest minute is this many times its easiest.
const EFFORT_CHANGED: f64 = 1.3;
/// With fewer different rates than this in all, the trace was filled in from a mean, and says nothing of a sensor.
const LIVE_RATES: usize = 8;

pub fn of(track: &Track) -> Option<Heart> {
    let mut seconds_at = [0; 256];
    for rate in track.heart_rate.iter().flatten() {
        seconds_at[usize::from(*rate)] += 1;
    }
    let lowest = seconds_at.iter().position(|seconds| *seconds > 0)?;
    let highest = seconds_at.iter().rposition(|seconds| *seconds > 0)?;
    let is_live = seconds_at.iter().filter(|seconds| **seconds > 0).count() >= LIVE_RATES;
    Some(Heart {
        lowest: lowest as u8,
        seconds_at: seconds_at[lowest..=highest].to_vec(),
        on_cadence: if track.sport == Sport::Run { on_cadence(track) } else { 0.0 },
        stuck: Seconds(if is_live { stuck(track) as f64 } else { 0.0 }),
    })
}

fn on_cadence(track: &Track) -> f64 {
    let (mut both, mut alike) = (0, 0);
    for (rate, cadence) in track.heart_rate.iter().zip(&track.cadence) {
        if let (Some(rate), Some(cadence)) = (*rate, *cadence) {
            both += 1;
            alike += u32::from(cadence >= RUNNING_CADENCE && cadence.abs_diff(rate.into()) <= NEAR_CADENCE);
        }
    }
    f64::from(alike) / f64::from(both.max(1))
}

fn stuck(track: &Track) -> usize {
    let (mut longest, mut start) = (0, 0);
    for plateau in track.heart_rate.chunk_by(|a, b| a == b) {
        let end = start + plateau.len();
        if plateau[0].is_some() && plateau.len() > LONGEST_PLATEAU.max(longest) {
            let minutes =
                (start..end - 60).step_by(60).map(|minute| track.level_speed().mean(minute..minute + 60));
            let (easiest, hardest) =
                minutes.fold((f64::MAX, 0.0), |(low, high), speed| (speed.min(low), speed.max(high)));
            if hardest > easiest * EFFORT_CHANGED {
                longest = plateau.len();
            }
        }
        start = end;
    }
    longest
}
