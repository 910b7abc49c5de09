//! Past these, a workout is refused.

use anyhow::{Result, ensure};

use crate::model::steps::{Step, leaves};

pub const LONGEST_TEXT: usize = 4000;
/// Several rules weigh one length against the others, which this keeps from growing with the square.
pub const MOST_LENGTHS: usize = 150;
pub const DEEPEST_BRACKETS: usize = 8;
pub const DEEPEST_REPEATS: usize = 4;
/// Of one count.
pub const MOST_REPEATS: usize = 200;
/// Of one step, with the counts around it multiplied.
const MOST_TIMES: usize = 2000;

pub fn depth(steps: &[Step]) -> usize {
    let below = |step: &Step| if let Step::Repeat(set) = step { 1 + depth(&set.steps) } else { 0 };
    steps.iter().map(below).max().unwrap_or(0)
}

pub fn check_depth(depth: usize) -> Result<()> {
    ensure!(depth <= DEEPEST_REPEATS, "the repeats are nested deeper than the limit of {DEEPEST_REPEATS}");
    Ok(())
}

pub fn check(steps: &[Step]) -> Result<()> {
    check_depth(depth(steps))?;
    let most = leaves(steps).iter().map(|leaf| leaf.times).max().unwrap_or(0);
    ensure!(most <= MOST_TIMES, "a step is repeated {most} times, over the limit of {MOST_TIMES}");
    Ok(())
}
