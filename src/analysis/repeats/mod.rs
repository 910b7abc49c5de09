//! Finding the work of a session in its samples. To find none is better than to invent some.

mod free;
mod guided;
mod stops;

use std::ops::Range;

use super::sums::{Sums, quantile};
use super::track::Track;
use crate::model::activity::Sport;
use crate::model::analysis::{Bout, Found, Guide};

/// Seconds of the timer.
type Stretch = Range<usize>;

/// A longer recording is an ultra or a tour, and is not searched.
const LONGEST_SEARCHED: usize = 8 * 3600;
/// Up to this many metres of climb for each kilometre, plain speed is a fair measure of effort too.
const GENTLE_CLIMB: f64 = 15.0;
/// In seconds: a pause that no one takes within a repeat, and how much of the running before it may look like work.
const BREAK: usize = 60;
const LONGEST_LEAD_IN: usize = 45;
const FAST_ON_THE_GROUND: f64 = 1.05;

/// With no prescription, a set must be regular and stand well apart from the rest.
pub fn unguided(track: &Track) -> Vec<Bout> {
    if track.len() > LONGEST_SEARCHED {
        return Vec::new();
    }
    let by_effort = match track.sport {
        Sport::Ride if track.has_power() => free::find(&power(track)),
        Sport::Run if track.has_distance() => on_foot(track),
        _ => Vec::new(),
    };
    let by_effort = if is_only_interrupted(track, &by_effort) { Vec::new() } else { by_effort };
    let by_effort: Vec<Stretch> = by_effort.into_iter().map(|bout| without_a_break(track, bout)).collect();
    let between_stops = stops::equal_stretches(track);
    bouts(track, if between_stops.len() > by_effort.len() { between_stops } else { by_effort })
}

/// Long stretches with nothing but standing between and around them are a steady outing with a stop in it.
fn is_only_interrupted(track: &Track, work: &[Stretch]) -> bool {
    let time: usize = work.iter().map(Stretch::len).sum();
    let is_working = |second: &usize| match track.sport {
        Sport::Ride => track.power.get(*second).copied().flatten().is_some_and(|watts| watts > 0),
        _ => track.is_moving(*second),
    };
    let elsewhere = (0..track.len()).filter(is_working).count().saturating_sub(time);
    time > work.len() * stops::LONGEST_BY_ITSELF && elsewhere < stops::SOME_OTHER_RUNNING
}

/// A set may start as the timer does after the warm-up, whose end then looks like part of the first repeat.
fn without_a_break(track: &Track, bout: Stretch) -> Stretch {
    let resumed = bout.clone().skip(1).find(|second| track.paused_in(second - 1..*second) >= BREAK);
    match resumed {
        Some(second) if second - bout.start <= LONGEST_LEAD_IN.min(bout.end - second) => second..bout.end,
        _ => bout,
    }
}

/// An altimeter lags, and its errors can hide a set on level ground. So the set is sought with all of the grading, with
/// half and with none, and the one with the most even repeats is kept.
fn on_foot(track: &Track) -> Vec<Stretch> {
    let mut sets = vec![free::find(track.level_speed())];
    if let Some(terrain) = super::terrain::of(track) {
        let half_graded =
            |second: usize| track.speed.around(second, 0).midpoint(track.graded_speed.around(second, 0));
        sets.push(free::find(&Sums::of((0..track.len()).map(half_graded))));
        let kilometres = track.metres_in(0..track.len()).unwrap_or_default() / 1000.0;
        if terrain.ascent.0 <= kilometres * GENTLE_CLIMB {
            sets.push(free::find(&track.speed));
        }
    }
    sets.retain(|set| !is_only_terrain(track, set));
    let even_repeats =
        |set: &[Stretch]| (share_alike(set.iter().map(Stretch::len), 0.1) * set.len() as f64).round();
    let merit = |set: &[Stretch]| set.len() + even_repeats(set) as usize;
    sets.into_iter()
        .reduce(|best, other| if merit(&other) > merit(&best) { other } else { best })
        .unwrap_or_default()
}

/// Any climb is hard on the graded speed. Repeats are fast on the ground too, or else go up one hill again and again.
fn is_only_terrain(track: &Track, work: &[Stretch]) -> bool {
    if track.graded_speed.len() == 0 || work.is_empty() {
        return false;
    }
    let ordinary = quantile(outside(&track.speed, work), 0.5).unwrap_or_default();
    let fast = work.iter().filter(|bout| track.speed.mean((*bout).clone()) >= ordinary * FAST_ON_THE_GROUND);
    let rise = |stretch: Stretch| track.height[stretch.end] - track.height[stretch.start];
    let returns = work.windows(2).filter(|pair| {
        let climb = rise(pair[0].clone());
        climb > 0.0 && rise(pair[0].start..pair[1].start).abs() <= climb / 2.0
    });
    let is_one_hill = returns.count() * 4 >= (work.len() - 1) * 3;
    fast.count() * 4 < work.len() * 3 && !is_one_hill
}

pub fn guided(track: &Track, guide: &Guide) -> Found {
    if track.len() > LONGEST_SEARCHED {
        return Found::default();
    }
    let mut found = match track.sport {
        Sport::Swim if guide.apart.0 > 0.0 => Found::default(),
        Sport::Ride if track.has_power() => guided::find(track, &power(track), guide),
        Sport::Run | Sport::Walk | Sport::Swim if track.has_distance() => {
            guided::find(track, track.level_speed(), guide)
        }
        _ => guided::find(track, &heart_rate(track), guide),
    };
    if guide.apart.0 == 0.0 {
        return found;
    }
    // The timer may have been stopped for the rests, and more repeats may have been done than were asked for.
    let mut as_they_come = unguided(track);
    if !as_they_come.iter().all(|bout| guide.pieces.iter().all(|piece| bout.is_of(*piece))) {
        as_they_come.clear();
    }
    for bouts in [stops::as_guided(track, guide), as_they_come] {
        let known = if found.stand_out { found.bouts.len() } else { 1 };
        if bouts.len() > known {
            found = Found { bouts, stand_out: true };
        }
    }
    found
}

fn power(track: &Track) -> Sums {
    Sums::of(track.power.iter().map(|watts| watts.map_or(0.0, f64::from)))
}

fn heart_rate(track: &Track) -> Sums {
    if track.heart_rate.iter().all(Option::is_none) {
        return Sums::default();
    }
    Sums::of(track.heart_rate.iter().map(|rate| rate.map_or(0.0, f64::from)))
}

fn bouts(track: &Track, stretches: Vec<Stretch>) -> Vec<Bout> {
    stretches.into_iter().map(|stretch| track.bout(stretch)).collect()
}

/// The stretches between one piece of work and the next.
fn rests(work: &[Stretch]) -> impl Iterator<Item = Stretch> + Clone {
    work.windows(2).map(|pair| pair[0].end..pair[1].start)
}

/// The share of some lengths that are within `margin` of their median, itself as a share.
fn share_alike(lengths: impl Iterator<Item = usize> + Clone, margin: f64) -> f64 {
    let lengths = lengths.map(|length| length as f64);
    let Some(usual) = quantile(lengths.clone(), 0.5) else { return 1.0 };
    let alike = lengths.clone().filter(|length| (length - usual).abs() <= usual * margin);
    alike.count() as f64 / lengths.count() as f64
}

/// The effort in every fifth second that is not work, smoothed.
fn outside<'a>(effort: &'a Sums, work: &'a [Stretch]) -> impl Iterator<Item = f64> + Clone + 'a {
    let starts = std::iter::once(0).chain(work.iter().map(|bout| bout.end));
    let ends = work.iter().map(|bout| bout.start).chain([effort.len()]);
    starts.zip(ends).flat_map(|(start, end)| (start..end).step_by(5)).map(|second| effort.around(second, 7))
}
