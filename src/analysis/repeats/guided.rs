//! Work with the prescription as a guide: the best windows of its lengths, in order, and whether they are repeats.

use super::{Stretch, bouts, is_only_terrain, outside, rests, share_alike};
use crate::analysis::sums::{Sums, quantile};
use crate::analysis::track::Track;
use crate::model::analysis::{Found, Guide};
use crate::model::workout::Length;

/// The shares of a prescribed length that a window may have.
const STRETCHES: [f64; 8] = [0.94, 0.96, 0.98, 1.0, 1.02, 1.04, 1.06, 1.08];
/// What straying from the prescribed length costs, as a share of the window's effort for each share strayed.
const COST_OF_STRAYING: f64 = 1.0;
const EDGE: usize = 20;
const STEP_AT_EITHER_END: f64 = 0.25;

/// How much easier than both its neighbours each recovery must be.
const LEAST_CONTRAST: f64 = 0.15;
/// How much harder each repeat must be than most of what is not one.
const ABOVE_THE_REST: f64 = 1.08;
/// The usual step at a repeat's edges, as a share of its effort. A hill comes on more slowly.
const LEAST_EDGE: f64 = 0.12;

/// What "most" means for a set, as shares.
struct Proof {
    of_other_time: f64,
    of_even_rests: f64,
}

const WHOLE: Proof = Proof { of_other_time: 0.75, of_even_rests: 0.6 };
/// Each smaller count is one more chance to be fooled, so it takes more.
const PART: Proof = Proof { of_other_time: 0.93, of_even_rests: 0.85 };

#[derive(Clone, Copy)]
struct Window {
    end: usize,
    score: f64,
}

/// The best way to fit some of the pieces in before a second.
#[derive(Clone, Copy)]
struct Fitting {
    score: f32,
    /// The last piece's window.
    start: u32,
    end: u32,
}

pub fn find(track: &Track, effort: &Sums, guide: &Guide) -> Found {
    let apart = guide.apart.0 as usize;
    let table = fit(track, effort, guide);
    let best_of = |count: usize| windows_of(&table[..count], apart);
    if apart > 0 {
        // A session may be given up part of the way, but any run has two or three good stretches.
        let asked = guide.pieces.len();
        let fewest = asked.div_ceil(3).max(4).min(asked * 3 / 4).max(2);
        let mut sets = (fewest..=table.len()).rev().map(best_of);
        let is_the_set = |set: &Vec<Stretch>| {
            stands_out(track, effort, set, if set.len() == asked { &WHOLE } else { &PART })
        };
        if let Some(set) = sets.find(is_the_set) {
            return Found { bouts: bouts(track, set), stand_out: true };
        }
    }
    Found { bouts: bouts(track, best_of(table.len())), stand_out: false }
}

/// For each number of pieces that fits into the recording, the best fitting before each second.
fn fit(track: &Track, effort: &Sums, guide: &Guide) -> Vec<Vec<Option<Fitting>>> {
    let (mut table, mut windows): (Vec<Vec<Option<Fitting>>>, _) = (Vec::new(), Vec::new());
    for (place, piece) in guide.pieces.iter().enumerate() {
        if place == 0 || guide.pieces[place - 1] != *piece {
            windows = (0..effort.len())
                .map(|start| best_window(track, effort, start, *piece, guide.apart.0 > 0.0))
                .collect();
        }
        let mut row: Vec<Option<Fitting>> = vec![None; effort.len() + 1];
        for (start, window) in windows.iter().enumerate() {
            let before = match table.last() {
                None => Some(0.0),
                Some(earlier) => start
                    .checked_sub(guide.apart.0 as usize)
                    .and_then(|by| earlier[by])
                    .map(|best| best.score),
            };
            if let (Some(before), Some(Window { end, score })) = (before, *window) {
                let fitting = Fitting { score: before + score as f32, start: start as u32, end: end as u32 };
                row[end] = better(row[end], Some(fitting));
            }
        }
        for second in 1..row.len() {
            row[second] = better(row[second - 1], row[second]);
        }
        if row[effort.len()].is_none() {
            break;
        }
        table.push(row);
    }
    table
}

fn better(kept: Option<Fitting>, other: Option<Fitting>) -> Option<Fitting> {
    match (kept, other) {
        (Some(first), Some(second)) if second.score > first.score => other,
        _ => kept.or(other),
    }
}

fn windows_of(table: &[Vec<Option<Fitting>>], apart: usize) -> Vec<Stretch> {
    let (mut windows, mut by) = (Vec::new(), usize::MAX);
    for row in table.iter().rev() {
        let Some(Fitting { start, end, .. }) = row[by.min(row.len() - 1)] else { break };
        windows.push(start as usize..end as usize);
        by = (start as usize).saturating_sub(apart);
    }
    windows.reverse();
    windows
}

/// A window is good for being hard and, if it is a repeat, for beginning with a rise and ending with a fall.
fn best_window(
    track: &Track,
    effort: &Sums,
    start: usize,
    length: Length,
    is_a_repeat: bool,
) -> Option<Window> {
    let window = |stretch: f64| {
        let end = match length {
            Length::Time(time) => start + (time.0 * stretch).round() as usize,
            Length::Distance(distance) => {
                let goal = track.distance.get(start)? + distance.0 * stretch;
                track.distance.partition_point(|place| *place < goal)
            }
        };
        if end <= start || end > effort.len() {
            return None;
        }
        let level = effort.mean(start..end);
        let steps = if is_a_repeat { edges(effort, &(start..end)) } else { 0.0 };
        let straying = level * COST_OF_STRAYING * (stretch - 1.0).abs();
        Some(Window { end, score: 2.0 * level + steps - straying })
    };
    STRETCHES.into_iter().filter_map(window).max_by(|a, b| a.score.total_cmp(&b.score))
}

/// The mean of the rise at a window's start and the fall at its end.
fn edges(effort: &Sums, window: &Stretch) -> f64 {
    let width = EDGE.min(window.len());
    let (rise, fall) = (effort.rise_at(window.start, width), -effort.rise_at(window.end, width));
    // Every recording starts from nothing and ends in nothing, which must not outweigh a real edge.
    let at_most = effort.mean(window.clone()) * STEP_AT_EITHER_END;
    let rise = if window.start < width { rise.min(at_most) } else { rise };
    let fall = if window.end + width > effort.len() { fall.min(at_most) } else { fall };
    rise.midpoint(fall)
}

/// Windows are found in any recording, so this says whether they were repeats.
fn stands_out(track: &Track, effort: &Sums, set: &[Stretch], proof: &Proof) -> bool {
    let level = |window: &Stretch| effort.mean(window.clone());
    let is_a_recovery = |pair: &[Stretch]| {
        let rest = pair[0].end..pair[1].start;
        let usual = quantile(rest.clone().map(|second| effort.around(second, 2)), 0.5).unwrap_or_default();
        track.paused_in(rest) >= EDGE
            || usual <= level(&pair[0]).min(level(&pair[1])) * (1.0 - LEAST_CONTRAST)
    };
    let ordinary = quantile(outside(effort, set), proof.of_other_time).unwrap_or_default();
    let usual_edge = quantile(set.iter().map(|window| edges(effort, window) / level(window)), 0.5);
    set.windows(2).all(is_a_recovery)
        && set.iter().all(|window| level(window) > ordinary * ABOVE_THE_REST)
        && usual_edge.is_some_and(|edge| edge >= LEAST_EDGE)
        && has_even_rests(set, proof)
        && !is_only_terrain(track, set)
}

/// Recoveries are about alike, but for those between sets, and are not many times as long as the work.
fn has_even_rests(set: &[Stretch], proof: &Proof) -> bool {
    let rests = rests(set).map(|rest| rest.len());
    let longest_work = set.iter().map(Stretch::len).max().unwrap_or_default();
    let usual = quantile(rests.clone().map(|rest| rest as f64), 0.5).unwrap_or_default();
    share_alike(rests, 0.5) >= proof.of_even_rests && usual <= (300 + longest_work) as f64
}
