//! What a workout asks for, as the pieces of work that can be checked.

use crate::model::analysis::Guide;
use crate::model::steps::{Role, Single, Step, leaves};
use crate::model::target::{Feel, NamedPace, PaceName, Target};
use crate::model::units::Seconds;
use crate::model::workout::{Length, Workout, WorkoutType};

/// A longer session is checked on its first pieces.
const MOST_PIECES: usize = 100;
const APART: Seconds = Seconds(20.0);

#[derive(Debug, Clone, Copy)]
pub struct Piece {
    pub length: Option<Length>,
    pub target: Option<Target>,
}

pub enum Asked {
    Nothing,
    /// Easy, with no figure.
    Gentle,
    /// One target for all of it.
    Whole(Target),
    Pieces(Pieces),
}

pub struct Pieces {
    /// In order. There is at least one.
    pub all: Vec<Piece>,
    /// The least recovery between two of them. Zero where they are the parts of one continuous effort.
    pub apart: Seconds,
}

impl Pieces {
    pub fn are_repeats(&self) -> bool {
        self.apart.0 > 0.0
    }

    /// None unless each piece has a length.
    pub fn guide(&self) -> Option<Guide> {
        Some(Guide {
            pieces: self.all.iter().map(|piece| piece.length).collect::<Option<_>>()?,
            apart: self.apart,
        })
    }

    pub fn is_counted(&self) -> bool {
        self.all.iter().all(|piece| piece.length.is_some())
    }

    /// What the bout in this place is held against. One more than was asked for is held against the last.
    pub fn target_of(&self, place: usize) -> Option<Target> {
        self.all.get(place).or(self.all.last())?.target
    }
}

fn is_bare_easy(target: Target) -> bool {
    target == Target::Named(NamedPace::new(PaceName::Easy))
        || matches!(target, Target::Effort { name: Feel::Easy, .. })
}

pub fn is_low(target: Target) -> bool {
    match target {
        Target::Zone { to, .. } => to <= 2,
        Target::Named(named) => named.name == PaceName::Easy,
        _ => is_bare_easy(target),
    }
}

fn length(step: &Single) -> Option<Length> {
    step.distance_m.map(Length::Distance).or(step.duration_s.map(Length::Time))
}

fn gather_work(steps: &[Step], pieces: &mut Vec<Piece>) {
    for step in steps {
        match step {
            Step::Repeat(set) => {
                (0..set.repeat.min(MOST_PIECES)).for_each(|_| gather_work(&set.steps, pieces))
            }
            _ if pieces.len() == MOST_PIECES => return,
            Step::Single(step) if step.role == Role::Work => {
                pieces.push(Piece { length: length(step), target: step.target })
            }
            Step::Single(_) => {}
        }
    }
}

pub fn of(workout: &Workout) -> Asked {
    let is_easy_day = matches!(workout.kind, WorkoutType::Easy | WorkoutType::Long);
    let is_in_parts = workout.paced_in_parts || workout.kind == WorkoutType::Intervals;
    match workout.pace {
        Some(pace) if !is_in_parts => return Asked::Whole(pace.into()),
        None if workout.is_race() => return Asked::Nothing,
        _ => {}
    }
    let mut all = Vec::new();
    gather_work(&workout.steps, &mut all);
    if let Some(pace) = workout.pace.filter(|_| all.iter().all(|piece| piece.target.is_none())) {
        // The pace was given apart from the steps, or they were never read.
        let (count, length) =
            workout.repeats.map_or((1, None), |repeats| (repeats.count, Some(repeats.each)));
        let pieces = if all.is_empty() {
            vec![Piece { length, target: None }; count.clamp(1, MOST_PIECES)]
        } else {
            all
        };
        all = pieces.into_iter().map(|piece| Piece { target: Some(pace.into()), ..piece }).collect();
    }
    let low = all.iter().rev().filter_map(|piece| piece.target).filter(|target| is_low(*target));
    let highest_low = low.max_by_key(|target| if let Target::Zone { to, .. } = target { *to } else { 0 });
    all.retain(|piece| piece.target.map_or(!is_easy_day, |target| !is_low(target)));

    let others =
        leaves(&workout.steps).into_iter().filter(|leaf| leaf.step.role != Role::Strides).count() > 1;
    match (all.as_slice(), highest_low) {
        ([], Some(target)) if !is_bare_easy(target) => Asked::Whole(target),
        ([], low) if low.is_some() || is_easy_day => Asked::Gentle,
        ([], _) | ([Piece { target: None, .. }], _) => Asked::Nothing,
        ([Piece { target: Some(target), .. }], _) if !others && !is_in_parts => Asked::Whole(*target),
        _ => Asked::Pieces(Pieces { apart: apart(workout, &all), all }),
    }
}

fn apart(workout: &Workout, pieces: &[Piece]) -> Seconds {
    let steps = leaves(&workout.steps);
    let recoveries = steps.iter().filter(|leaf| leaf.step.role == Role::Recovery);
    let changes_target = pieces.windows(2).any(|pair| pair[0].target != pair[1].target);
    let is_continuous = pieces.len() == 1 || (changes_target && recoveries.clone().next().is_none());
    if is_continuous {
        return Seconds(0.0);
    }
    let shortest =
        recoveries.filter_map(|leaf| leaf.step.duration_s).map(|rest| (rest.0 * 0.6).round().max(1.0));
    Seconds(shortest.fold(APART.0, f64::min))
}
