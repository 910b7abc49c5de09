//! Climbing, and what it costs.

use super::sums::Sums;
use super::track::Track;
use crate::model::analysis::{Grading, Terrain};
use crate::model::units::Metres;

/// Heights are smoothed over this many seconds either way.
const SMOOTHING: usize = 3;
/// A gradient is taken from this far behind to this far ahead.
const GRADIENT_REACH: f64 = 25.0;
/// A smaller rise or fall, in metres, is the altimeter's noise.
const LEAST_CLIMB: f64 = 3.0;

fn smoothed(height: &[f64]) -> Vec<f64> {
    let sums = Sums::of(height.iter().copied());
    (0..height.len()).map(|edge| sums.around(edge, SMOOTHING)).collect()
}

/// Empty where there is no height or no distance.
pub fn graded_speeds(speeds: &[f64], distance: &[f64], height: &[f64]) -> Sums {
    if distance.is_empty() || height.is_empty() {
        return Sums::default();
    }
    let height = smoothed(height);
    let (mut behind, mut ahead) = (0, 0);
    Sums::of(speeds.iter().enumerate().map(|(second, speed)| {
        while behind < second && distance[second] - distance[behind + 1] >= GRADIENT_REACH {
            behind += 1;
        }
        while ahead + 1 < distance.len() && distance[ahead] - distance[second] < GRADIENT_REACH {
            ahead += 1;
        }
        let run = (distance[ahead] - distance[behind]).max(GRADIENT_REACH);
        speed * Grading::of_gradient((height[ahead] - height[behind]) / run).factor()
    }))
}

pub fn of(track: &Track) -> Option<Terrain> {
    let height = smoothed(&track.height);
    let (mut ascent, mut descent, mut level) = (0.0, 0.0, *height.first()?);
    for next in height {
        let rise = next - level;
        if rise.abs() >= LEAST_CLIMB {
            ascent += rise.max(0.0);
            descent += (-rise).max(0.0);
            level = next;
        }
    }
    Some(Terrain {
        ascent: Metres(ascent),
        descent: Metres(descent),
        grading: track.grading_of(0..track.len()),
    })
}
