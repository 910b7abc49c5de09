//! From nested parts to a row of steps, each with its role.

use super::part::{Part, is_strides, is_work, share_of};
use super::targets::{is_easy, is_hard, offer};
use crate::model::activity::Sport;
use crate::model::steps::{Role, Single, Step, leaves, singles_mut};
use crate::model::units::{MINUTE, Measure, Metres, Seconds};
use crate::model::workout::Length;
use crate::workout::grammar::Joint;
use crate::workout::words::Term;

/// Repeats no longer than these, at the end of an easy session, are strides.
const LONGEST_STRIDE: (Metres, Seconds) = (Metres(150.0), Seconds(30.0));

pub fn mark_strides(parts: &mut [Part]) {
    let [first, .., last] = parts else { return };
    let is_easy_main = first.single().is_some_and(|single| {
        let is_substantial =
            single.distance_m >= Some(Metres(3000.0)) || single.duration_s >= Some(MINUTE * 20.0);
        single.role == Role::Work && is_substantial && !single.target.is_some_and(is_hard)
    });
    let Step::Repeat(set) = &mut last.step else { return };
    // With their timed recoveries, they add up to a time.
    if first.single().is_some_and(|single| single.duration_s.is_some())
        && last.clause.joint == Joint::Plus
        && set.steps.len() > 1
    {
        return;
    }
    let mut work = singles_mut(&mut set.steps);
    work.retain(|single| single.role == Role::Work);
    if let [each] = &mut work[..]
        && is_easy_main
        && set.repeat <= 10
        && !(first.says(Term::Intervals) || last.words.contains(Term::Intervals))
        && (each.distance_m.is_some_and(|distance| distance <= LONGEST_STRIDE.0)
            || each.duration_s.is_some_and(|duration| duration <= LONGEST_STRIDE.1))
    {
        each.role = Role::Strides;
    }
}

/// A part's steps: those within it, after whatever they leave of it.
pub fn flatten(part: Part, sport: Sport) -> Vec<Step> {
    let (Some(whole), Some(measured)) = (part.single().cloned(), part.measured()) else {
        return vec![part.step];
    };
    let only_strides = part.inner.iter().all(is_strides);
    let share = share_of(&part.inner, measured.length, sport);
    let has_work = part.inner.iter().any(is_work);
    let has_ends = part.inner.iter().any(|inner| matches!(inner.role(), Some(Role::Warmup | Role::Cooldown)));
    let mut inner: Vec<Step> = part.inner.into_iter().map(|inner| inner.step).collect();
    if only_strides {
        return [part.step].into_iter().chain(inner).collect();
    }
    let is_exact = leaves(&inner).iter().all(|leaf| match measured.length {
        Length::Distance(_) => {
            leaf.step.distance_m.is_some()
                || leaf.step.role != Role::Work
                    && leaf.step.role != Role::Warmup
                    && leaf.step.role != Role::Cooldown
        }
        Length::Time(_) => leaf.step.duration_s.is_some() || leaf.step.role == Role::Strides,
    });
    let is_for_the_work = has_work && (has_ends || share > 0.98 || whole.target.is_some_and(is_hard));
    let mut left = Single::new(if has_work && whole.role == Role::Work { Role::Steady } else { whole.role });
    for single in singles_mut(&mut inner) {
        if single.role == Role::Work && whole.role != Role::Work {
            single.role = whole.role;
        }
        if let Some(target) = whole.target.filter(|target| {
            is_for_the_work && single.role == Role::Work && (share > 0.98 || !is_easy(*target))
        }) {
            offer(single, target);
        }
    }
    if !is_for_the_work {
        (left.target, left.cadence) = (whole.target, whole.cadence);
    }
    if is_exact && share < 0.98 {
        match measured.length {
            Length::Distance(distance) => left.distance_m = Some((distance * (1.0 - share)).rounded(3)),
            Length::Time(duration) => left.duration_s = Some((duration * (1.0 - share)).rounded(0)),
        }
    }
    if (has_work && has_ends) || !(left.has_length() || left.target.is_some() || !has_work) {
        return inner;
    }
    [left.into()].into_iter().chain(inner).collect()
}

/// Easy running at either end of harder work is its warm-up and its cool-down. These go first and last.
pub fn give_roles(steps: &mut [Step]) {
    let is_gentle = |step: &Step| matches!(step, Step::Single(single) if single.role == Role::Work && single.target.is_some_and(is_easy));
    let is_short = |step: &Step| matches!(step, Step::Single(single) if single.distance_m <= Some(Metres(5000.0)) && single.duration_s <= Some(MINUTE * 25.0));
    let is_within_a_whole = leaves(steps).iter().any(|leaf| leaf.step.role == Role::Steady);
    let has_harder = !is_within_a_whole
        && steps.iter().any(|step| {
            !is_gentle(step)
                && leaves(std::slice::from_ref(step)).iter().any(|leaf| leaf.step.role == Role::Work)
        });
    let last = steps.len().saturating_sub(1);
    for (index, role) in [(0, Role::Warmup), (last, Role::Cooldown)] {
        if has_harder
            && is_gentle(&steps[index])
            && is_short(&steps[index])
            && let Step::Single(single) = &mut steps[index]
        {
            single.role = role;
        }
    }
    steps.sort_by_key(|step| match step {
        Step::Single(single) if single.role == Role::Cooldown => 1,
        _ => 0,
    });
    let is_warm_up = |step: &Step| matches!(step, Step::Single(single) if single.role == Role::Warmup);
    if let Some(first) = steps.iter().position(is_warm_up) {
        steps[..=first].rotate_right(1);
    }
}

/// In "1200, 800, 400 (200 jog)", each of them has that recovery.
pub fn spread_ladder_recovery(steps: &mut Vec<Step>) {
    let has_role = |step: &Step, role: Role| matches!(step, Step::Single(single) if single.role == role);
    let Some(place) = steps.iter().position(|step| has_role(step, Role::Recovery)) else { return };
    let rungs = steps[..place].iter().rev().take_while(|step| has_role(step, Role::Work)).count();
    if rungs >= 3 {
        let recovery = steps[place].clone();
        for after in (place + 1 - rungs..place).rev() {
            steps.insert(after, recovery.clone());
        }
    }
}
