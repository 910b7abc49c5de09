//! Climbing, and what it costs.

use statrs::statistics::Statistics;

use super::sums::{Sums, quantile};
use super::track::Track;
use crate::model::analysis::{Grading, Terrain};
use crate::model::units::Metres;

/// Heights are smoothed over this many seconds either way.
const SMOOTHING: usize = 3;
/// A gradient is taken from this far behind to this far ahead.
const GRADIENT_REACH: f64 = 25.0;
/// A smaller rise or fall, in metres, is the altimeter's noise.
const LEAST_CLIMB: f64 = 3.0;
/// Ground is rough if the gradient usually bends by this much from one stretch to the next.
const ROUGH_FROM: f64 = 0.02;
const TELLS_FROM: f64 = 0.015;
const STEEPEST: f64 = 0.2;
/// The correlation of gradient and speed from which the hills were felt.
const FELT_FROM: f64 = 0.3;

fn smoothed(height: &[f64]) -> Vec<f64> {
    let sums = Sums::of(height.iter().copied());
    (0..height.len()).map(|edge| sums.around(edge, SMOOTHING)).collect()
}

/// Whether the heights, true or false, make a difference to the whole.
pub fn tells(speed: &Sums, graded_speed: &Sums) -> bool {
    let whole = 0..graded_speed.len();
    !whole.is_empty() && (graded_speed.total(whole.clone()) / speed.total(whole) - 1.0).abs() >= TELLS_FROM
}

/// A watch with no barometer wanders by tens of metres, and every false hill would count as work. Real ground that is
/// as rough as that shows in the speed.
pub fn is_noise(distance: &[f64], height: &[f64]) -> bool {
    let (mut gradients, mut speeds, mut from) = (Vec::new(), Vec::new(), 0);
    for edge in 0..distance.len() {
        let run = distance[edge] - distance[from];
        if run >= 2.0 * GRADIENT_REACH {
            gradients.push(((height[edge] - height[from]) / run).clamp(-STEEPEST, STEEPEST));
            speeds.push(run / (edge - from) as f64);
            from = edge;
        }
    }
    let bends = gradients.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).abs());
    let is_rough = quantile(bends, 0.5).is_some_and(|bend| bend >= ROUGH_FROM);
    let was_felt = correlation(&gradients, &speeds).abs() >= FELT_FROM;
    is_rough && !was_felt
}

/// Not a number where either does not vary.
fn correlation(first: &[f64], second: &[f64]) -> f64 {
    first.covariance(second) / (first.std_dev() * second.std_dev())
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
