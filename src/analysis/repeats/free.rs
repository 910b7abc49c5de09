//! Repeats with no prescription: the stretches above some level of effort, if they make a regular and distinct set.

use super::{Stretch, outside, rests, share_alike};
use crate::analysis::sums::{Sums, quantile};

/// The effort is smoothed over this many seconds either way, and looked at every `STRIDE` seconds.
const SMOOTHING: usize = 7;
const STRIDE: usize = 2;
const LEVELS: usize = 16;
const SHORTEST_BOUT: usize = 25;
/// A shorter dip is a corner or a kerb.
const LONGEST_DIP: usize = 24;
const SHORTEST_REST: usize = 28;
/// Strides before a set, and a fast finish after it, are no part of it.
const MOST_SHED: usize = 3;
const MOST_BOUTS: usize = 100;
/// An edge is judged on this many seconds either side, and may be moved by as many.
const EDGE: usize = 20;

const ALIKE_WITHIN: f64 = 0.15;
/// A first or last bout that is this many usual rests away is no part of the set.
const LONGEST_OUTER_REST: f64 = 2.5;
const MOSTLY: f64 = 0.8;
/// How much easier than the work each rest must be, and how much harder the work than all else.
const LEAST_CONTRAST: f64 = 0.15;
const LEAST_SHARE_OF_TIME: f64 = 0.1;
const MOST_AS_HARD_OUTSIDE: f64 = 0.1;

pub fn find(effort: &Sums) -> Vec<Stretch> {
    let smooth: Vec<f64> =
        (0..effort.len()).step_by(STRIDE).map(|second| effort.around(second, SMOOTHING)).collect();
    let level_at = |share| quantile(smooth.iter().step_by(4).copied(), share).unwrap_or_default();
    let (low, high) = (level_at(0.15), level_at(0.97));
    let mut sets: Vec<(f64, Vec<Stretch>)> = Vec::new();
    for step in 1..=LEVELS {
        let bouts = above(&smooth, low + (high - low) * step as f64 / (LEVELS + 1) as f64, effort.len());
        if bouts.len() > MOST_BOUTS {
            continue;
        }
        for first in 0..=MOST_SHED {
            for end in (bouts.len().saturating_sub(MOST_SHED)..=bouts.len()).filter(|end| *end >= first + 2) {
                let set = &bouts[first..end];
                if has_contrast(effort, set) && is_regular(set) {
                    sets.push((merit(effort, set), set.to_vec()));
                }
            }
        }
    }
    sets.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = sets.iter().find(|(_, set)| stands_alone(effort, set));
    best.map(|(_, set)| sharpened(effort, set)).unwrap_or_default()
}

fn above(smooth: &[f64], level: f64, end: usize) -> Vec<Stretch> {
    let (mut bouts, mut second): (Vec<Stretch>, usize) = (Vec::new(), 0);
    for run in smooth.chunk_by(|a, b| (*a >= level) == (*b >= level)) {
        let stretch = second..end.min(second + run.len() * STRIDE);
        second = stretch.end;
        if run[0] < level {
            continue;
        }
        match bouts.last_mut() {
            Some(last) if stretch.start - last.end <= LONGEST_DIP => last.end = stretch.end,
            _ => bouts.push(stretch),
        }
    }
    bouts.retain(|bout| bout.len() >= SHORTEST_BOUT);
    bouts
}

fn is_regular(set: &[Stretch]) -> bool {
    let (bouts, rests) = (set.iter().map(Stretch::len), rests(set).map(|rest| rest.len()));
    if let [first, second] = set {
        let is_long = first.len().min(second.len()) >= 300 && second.start - first.end >= 90;
        return is_long && share_alike(bouts, 0.05) == 1.0 && second.start - first.end < first.len() * 2;
    }
    let has_even_bouts =
        share_alike(bouts, ALIKE_WITHIN) >= MOSTLY && share_alike(rests.clone(), 0.5) >= MOSTLY;
    let usual_rest = quantile(rests.clone().map(|rest| rest as f64), 0.5).unwrap_or_default();
    let mut outermost = rests.clone().take(1).chain(rests.clone().last());
    let has_a_straggler = outermost.any(|rest| rest as f64 > usual_rest * LONGEST_OUTER_REST);
    !has_a_straggler && (has_even_bouts || (set.len() >= 4 && share_alike(rests, ALIKE_WITHIN) >= MOSTLY))
}

fn work_level(effort: &Sums, set: &[Stretch]) -> f64 {
    let work: f64 = set.iter().map(|bout| effort.total(bout.clone())).sum();
    work / set.iter().map(Stretch::len).sum::<usize>() as f64
}

fn has_contrast(effort: &Sums, set: &[Stretch]) -> bool {
    let time: usize = set.iter().map(Stretch::len).sum();
    let level = work_level(effort, set);
    let elsewhere =
        (effort.total(0..effort.len()) - level * time as f64) / (effort.len() - time).max(1) as f64;
    let is_a_rest = |pair: &[Stretch]| {
        let weaker = effort.mean(pair[0].clone()).min(effort.mean(pair[1].clone()));
        let rest = pair[0].end..pair[1].start;
        rest.len() >= SHORTEST_REST && effort.mean(rest) <= weaker * (1.0 - LEAST_CONTRAST)
    };
    time as f64 >= effort.len() as f64 * LEAST_SHARE_OF_TIME
        && level >= elsewhere * (1.0 + LEAST_CONTRAST)
        && set.windows(2).all(is_a_rest)
}

/// On a hilly or broken run, other stretches are as hard as any that happen to be regular.
fn stands_alone(effort: &Sums, set: &[Stretch]) -> bool {
    let level = quantile(set.iter().map(|bout| effort.mean(bout.clone())), 0.5).unwrap_or_default();
    let others = outside(effort, set);
    let as_hard = others.clone().filter(|other| *other >= level * 0.95);
    as_hard.count() as f64 <= others.count() as f64 * MOST_AS_HARD_OUTSIDE
}

/// The sum of the steps at the bouts' edges. A bout that is unlike the others counts against the set.
fn merit(effort: &Sums, set: &[Stretch]) -> f64 {
    let usual = quantile(set.iter().map(|bout| bout.len() as f64), 0.5).unwrap_or_default();
    let level = quantile(set.iter().map(|bout| effort.mean(bout.clone())), 0.5).unwrap_or_default();
    let are_even = share_alike(set.iter().map(Stretch::len), ALIKE_WITHIN) >= 0.6;
    let worth = |bout: &Stretch| {
        let steps = effort.rise_at(bout.start, EDGE) - effort.rise_at(bout.end, EDGE);
        let is_odd_in_length = are_even && (bout.len() as f64 / usual - 1.0).abs() > 2.0 * ALIKE_WITHIN;
        let is_weak = effort.mean(bout.clone()) < level * 0.8;
        if is_odd_in_length || is_weak { -steps.abs() } else { steps }
    };
    set.iter().map(worth).sum()
}

/// With each edge moved to the steepest step near it, but less than half-way to the next edge.
fn sharpened(effort: &Sums, set: &[Stretch]) -> Vec<Stretch> {
    let shortest =
        set.iter().cloned().chain(rests(set)).map(|stretch| stretch.len()).min().unwrap_or_default();
    let reach = EDGE.min(shortest.saturating_sub(1) / 2);
    let steepest = |edge: usize, sign: f64| {
        let near = edge.saturating_sub(reach)..=effort.len().min(edge + reach);
        let step = |second: &usize| sign * effort.rise_at(*second, EDGE);
        near.max_by(|a, b| step(a).total_cmp(&step(b))).unwrap_or(edge)
    };
    set.iter().map(|bout| steepest(bout.start, 1.0)..steepest(bout.end, -1.0)).collect()
}
