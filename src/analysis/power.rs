//! Normalized power, and the best power over each duration.

use super::sums::{Sums, mean_known};
use super::track::Track;
use crate::model::analysis::Power;
use crate::model::bests::DURATIONS;
use crate::model::units::{Seconds, Watts};

const ROLLING: usize = 30;

pub fn of(track: &Track) -> Option<Power> {
    let mean = mean_known(&track.power).filter(|mean| *mean > 0.0)?;
    Some(Power {
        time: Seconds(track.power.iter().flatten().count() as f64),
        spiked: track.spiked,
        mean: Watts(mean),
        normalized: normalized(&readings(&track.power)).map(Watts),
        bests: bests(track),
    })
}

/// Zeros are kept, and seconds with no reading are left out.
pub fn readings(power: &[Option<u16>]) -> Sums {
    let known: Vec<f64> = power.iter().flatten().map(|watts| f64::from(*watts)).collect();
    Sums::of(known.into_iter())
}

/// The fourth root of the mean fourth power of the 30-second means: Allen and Coggan, 2010.
pub fn normalized(output: &Sums) -> Option<f64> {
    let windows = output.len().checked_sub(ROLLING)? + 1;
    let fourth_powers =
        (0..windows).map(|start| (output.total(start..start + ROLLING) / ROLLING as f64).powi(4));
    Some((fourth_powers.sum::<f64>() / windows as f64).powf(0.25))
}

/// The clock runs through pauses, in which there is no power.
fn bests(track: &Track) -> Vec<(Seconds, Watts)> {
    let work = Sums::of(track.power.iter().map(|watts| watts.map_or(0.0, f64::from)));
    let elapsed = (track.elapsed_at(track.len()) - track.elapsed_at(0)) as usize;
    let best = |duration: usize| {
        let (mut most, mut end) = (0.0, 0);
        for start in 0..track.len() {
            while end < track.len()
                && ((track.elapsed_at(end).saturating_sub(track.elapsed_at(start))) as usize) < duration
            {
                end += 1;
            }
            most = work.total(start..end).max(most);
        }
        (Seconds(duration as f64), Watts(most / duration as f64))
    };
    DURATIONS.into_iter().filter(|duration| *duration <= elapsed).map(best).collect()
}
