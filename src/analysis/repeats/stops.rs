//! Repeats that lie between stops: those of a swimmer, and of a runner who stops the timer for each rest.

use super::{Stretch, rests, share_alike};
use crate::analysis::track::Track;
use crate::model::activity::Sport;
use crate::model::analysis::{Bout, Guide};

const SHORTEST_REST_AT_THE_WALL: usize = 4;
const SHORTEST_PAUSE: usize = 15;
/// On land, repeats are this much faster than the rest of the outing, if there is any to speak of.
const FASTER: f64 = 1.1;
pub const SOME_OTHER_RUNNING: usize = 180;
/// With nothing to compare them with, longer stretches may be the loops of a steady run.
pub const LONGEST_BY_ITSELF: usize = 480;

fn between_stops(track: &Track) -> Vec<Stretch> {
    let is_swim = track.sport == Sport::Swim;
    let shortest = if is_swim { SHORTEST_REST_AT_THE_WALL } else { SHORTEST_PAUSE };
    let mut stretches: Vec<Stretch> = Vec::new();
    for second in (0..track.len()).filter(|second| !is_swim || track.is_moving(*second)) {
        let stopped_since = |last: &Stretch| second - last.end + track.paused_in(last.end - 1..second);
        match stretches.last_mut() {
            Some(last) if stopped_since(last) < shortest => last.end = second + 1,
            _ => stretches.push(second..second + 1),
        }
    }
    stretches
}

/// The longest series of stretches over one distance.
pub fn equal_stretches(track: &Track) -> Vec<Stretch> {
    let (fewest, equal_within) = match track.sport {
        Sport::Swim => (3, 0.02),
        Sport::Run => (4, 0.08),
        _ => return Vec::new(),
    };
    let metres = |stretch: &Stretch| track.metres_in(stretch.clone()).unwrap_or_default();
    let stretches = between_stops(track);
    let series =
        stretches.chunk_by(|a, b| metres(a) >= 20.0 && (metres(b) / metres(a) - 1.0).abs() <= equal_within);
    match series.max_by_key(|series| series.len()) {
        Some(series) if series.len() >= fewest && are_work(track, series) => series.to_vec(),
        _ => Vec::new(),
    }
}

/// The stretches that have the guide's lengths, in its order.
pub fn as_guided(track: &Track, guide: &Guide) -> Vec<Bout> {
    if !matches!(track.sport, Sport::Run | Sport::Swim) {
        return Vec::new();
    }
    let mut work: Vec<Stretch> = Vec::new();
    for stretch in between_stops(track) {
        if guide.pieces.get(work.len()).is_some_and(|piece| track.bout(stretch.clone()).is_of(*piece)) {
            work.push(stretch);
        }
    }
    let is_a_set = work.len() * 2 > guide.pieces.len() && are_work(track, &work);
    if is_a_set { super::bouts(track, work) } else { Vec::new() }
}

/// Stops at traffic lights cut a steady run into stretches too.
fn are_work(track: &Track, work: &[Stretch]) -> bool {
    if track.sport == Sport::Swim {
        return true;
    }
    let speed = track.level_speed();
    let time: usize = work.iter().map(Stretch::len).sum();
    let covered: f64 = work.iter().map(|stretch| speed.total(stretch.clone())).sum();
    let other_time = track.len() - time;
    if other_time >= SOME_OTHER_RUNNING {
        let elsewhere = (speed.total(0..track.len()) - covered) / other_time as f64;
        return covered / time as f64 >= elsewhere * FASTER;
    }
    let pauses = rests(work).map(|rest| track.paused_in(rest.start - 1..rest.end));
    time / work.len() <= LONGEST_BY_ITSELF && share_alike(pauses, 0.5) >= 0.8
}
