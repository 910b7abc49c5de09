//! The shortest time over each standard distance.

use super::sums::mean_known;
use super::track::Track;
use crate::model::analysis::Best;
use crate::model::bests::DISTANCES;
use crate::model::units::{Bpm, Metres, Seconds};

/// A best is doubted when more than this share of it was jumped.
const MOST_JUMPED: f64 = 0.01;
/// Distances are stored in decimetres, and a run of exactly 5 km has a best 5 km.
const ROUNDING: f64 = 0.1;

pub fn of(track: &Track) -> Vec<Best> {
    DISTANCES.into_iter().map_while(|distance| best(track, distance)).collect()
}

fn best(track: &Track, distance: Metres) -> Option<Best> {
    let places = track.distance.as_slice();
    let wanted = distance.0.min(places.last().copied().filter(|total| total + ROUNDING >= distance.0)?);
    let time_at = |edge: usize| f64::from(track.elapsed_at(edge));
    let (mut fastest, mut start) = (None, 0);
    for end in places.partition_point(|place| *place < wanted)..places.len() {
        while places[end] - places[start + 1] >= wanted {
            start += 1;
        }
        // These seconds cover a little too much, which is taken off at whichever end was the slower.
        let spare = places[end] - places[start] - wanted;
        let time_to_spare = |second: usize| {
            let covered = (places[second + 1] - places[second]).max(ROUNDING);
            (spare / covered).min(1.0) * (time_at(second + 1) - time_at(second))
        };
        let at_least = time_at(end - 1) - time_at(start + 1);
        if fastest.as_ref().is_none_or(|(best, _)| at_least < *best) {
            let time = time_at(end) - time_at(start) - time_to_spare(start).max(time_to_spare(end - 1));
            if fastest.as_ref().is_none_or(|(best, _)| time < *best) {
                fastest = Some((time, start..end));
            }
        }
    }
    let (time, stretch) = fastest?;
    Some(Best {
        distance,
        time: Seconds(time),
        grading: track.grading_of(stretch.clone()),
        is_doubtful: track.jumped_in(stretch.clone()) > wanted * MOST_JUMPED,
        heart_rate: mean_known(&track.heart_rate[stretch]).map(Bpm),
    })
}
