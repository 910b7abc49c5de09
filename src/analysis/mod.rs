//! One recording's samples, into figures. Pure: it knows no threshold, and nothing of any other day.

mod bests;
pub mod curves;
mod drift;
mod heart;
mod packing;
mod power;
mod repeats;
mod splits;
mod sums;
mod terrain;
mod track;

use anyhow::{Result, ensure};

use crate::model::activity::Sport;
use crate::model::analysis::{Analysis, Found, Guide, LapFigures, Splits};
use crate::model::samples::{Capture, MOST_SAMPLES, Samples, SamplesId};
use crate::model::text::digest;
use crate::model::units::{KILOMETRE, MILE, Measure, Metres, Seconds};
use track::Track;
pub use track::too_many;

/// Raise it whenever an analysis or a search would come out otherwise. Stored samples are then analysed again.
pub const VERSION: u32 = 1;

/// Packs and analyses samples. None where they hold no reading.
pub fn capture(samples: &Samples) -> Result<Option<Capture>> {
    ensure!(samples.points.len() <= MOST_SAMPLES, too_many());
    if samples.points.iter().all(|point| point.is_blank()) {
        return Ok(None);
    }
    let track = Track::of(samples)?;
    if track.is_empty() {
        return Ok(None);
    }
    let packed = packing::pack(samples)?;
    let id = SamplesId(digest(&packed)[..24].to_owned());
    Ok(Some(Capture { id, packed, analysis: analyse(&track, &samples.outline.lap_starts) }))
}

pub fn analyse_again(packed: &[u8]) -> Result<Analysis> {
    let samples = packing::unpack(packed)?;
    Ok(analyse(&Track::of(&samples)?, &samples.outline.lap_starts))
}

/// Looks for a prescription's work in stored samples.
pub fn search(packed: &[u8], guide: &Guide) -> Result<Found> {
    Ok(repeats::guided(&Track::of(&packing::unpack(packed)?)?, guide))
}

fn analyse(track: &Track, lap_starts: &[u32]) -> Analysis {
    let repeats = repeats::unguided(track);
    let whole = 0..track.len();
    Analysis {
        timer: Seconds(track.len() as f64),
        elapsed: Seconds(track.elapsed_at(track.len()).into()),
        moving: track.moving_time(),
        distance: track.distance.last().and_then(|total| Metres::measured(*total)),
        jumped: Metres(track.jumped_in(whole.clone())),
        terrain: terrain::of(track),
        has_false_heights: track.has_false_heights,
        heart: heart::of(track),
        power: power::of(track),
        cadence: track.mean_cadence(),
        bests: if track.sport == Sport::Ride { Vec::new() } else { bests::of(track) },
        splits: Splits { kilometres: splits::of(track, KILOMETRE), miles: splits::of(track, MILE) },
        decoupling: if repeats.is_empty() { drift::decoupling(track) } else { None },
        repeats,
        laps: laps(track, lap_starts),
    }
}

fn laps(track: &Track, starts: &[u32]) -> Vec<LapFigures> {
    // A lap ends where the next in time begins, in whatever order the file has them.
    let mut in_order: Vec<(u32, usize)> = starts.iter().copied().zip(0..).collect();
    in_order.sort_unstable();
    let figures = |(place, &start): (usize, &u32)| {
        let next = in_order.get(in_order.partition_point(|lap| *lap <= (start, place)));
        let lap =
            track.bout(track.index_at(start)..next.map_or(track.len(), |(next, _)| track.index_at(*next)));
        LapFigures {
            grading: lap.grading,
            power: lap.power.map(|power| power.0.round() as u16),
            heart_rate: lap.heart_rate.map(|rate| rate.0.round() as u8),
            late_heart_rate: lap.late_heart_rate.map(|rate| rate.0.round() as u8),
        }
    };
    starts.iter().enumerate().map(figures).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::{Outline, Point};

    #[test]
    fn laps_out_of_order_each_keep_their_own_samples() {
        let rates = [120, 140, 160];
        let point = |second: u32| Point {
            second,
            heart_rate: Some(rates[second as usize / 100]),
            ..Point::default()
        };
        let outline = Outline {
            sport: Sport::Run,
            pauses: Vec::new(),
            has_unmarked_pauses: false,
            lap_starts: vec![100, 0, 200],
        };
        let captured = capture(&Samples::new(outline, (0..300).map(point).collect())).unwrap().unwrap();
        let by_lap: Vec<_> = captured.analysis.laps.iter().map(|lap| lap.heart_rate).collect();
        assert_eq!(by_lap, [140, 120, 160].map(Some));
    }
}
