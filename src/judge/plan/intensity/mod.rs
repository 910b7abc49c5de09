//! Was a workout done as hard as it was prescribed?
//!
//! `asked` reads the steps, `aims` makes numbers of their targets, and `work` finds where they were done. `steady` and
//! `pieces` then hold what was done against the aims, through `check`, and say what happened.

mod aims;
mod asked;
mod briefing;
mod check;
mod pieces;
mod steady;
mod work;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::outing::Outing;
use crate::judge::activities::{History, Repeats};
use crate::judge::race::Fitness;
use crate::model::activity::ActivityId;
use crate::model::analysis::Search;
use crate::model::day::Day;
use crate::model::facts::Facts;
use crate::model::judgment::RepeatResult;
use crate::model::labels::Intensity;
use crate::model::target::{HeartUnit, Target};
use crate::model::units::{Pace, Units};
use crate::model::workout::Workout;
use asked::Asked;

pub struct Finding {
    pub intensity: Intensity,
    /// A clause for the verdict's reason.
    pub text: Option<String>,
    pub repeats: Vec<RepeatResult>,
    /// The repeats that the prescription found, and in which activity.
    pub found: Option<(ActivityId, Repeats)>,
}

impl Finding {
    fn new(intensity: Intensity, text: String) -> Finding {
        Finding { intensity, text: Some(text), repeats: Vec::new(), found: None }
    }

    fn gravity(&self) -> u8 {
        match self.intensity {
            Intensity::TooHard => 3,
            Intensity::TooEasy => 2,
            Intensity::Unverified => 1,
            Intensity::AsPrescribed => 0,
        }
    }
}

/// The race outlook of each day that has been asked for.
pub type Outlooks<'a> = RefCell<BTreeMap<Day, Option<Rc<Fitness<'a>>>>>;

#[derive(Clone, Copy)]
pub struct Grader<'a> {
    pub facts: &'a Facts,
    pub history: &'a History<'a>,
    pub outlooks: &'a Outlooks<'a>,
    /// None where samples are not to be searched.
    pub searches_wanted: Option<&'a RefCell<Vec<Search>>>,
    pub goal_pace: Option<Pace>,
    pub units: Units,
}

impl<'a> Grader<'a> {
    /// Whether nothing says that the outing was too hard or too easy for the workout.
    ///
    /// It searches no samples, so that which outing pays does not depend on which searches have been made.
    pub fn suits(&self, workout: &Workout, outing: &Outing) -> bool {
        let finding = Grader { searches_wanted: None, ..*self }.judge(workout, outing);
        finding.is_none_or(|finding| !finding.intensity.is_off_target())
    }

    /// None where nothing is prescribed that can be checked. With a cap besides, the graver finding stands.
    pub fn judge(&self, workout: &Workout, outing: &Outing) -> Option<Finding> {
        let parts = outing.parts.as_slice();
        let cap = workout.max_hr.map(|cap| Target::Hr { from: None, to: cap.0, unit: HeartUnit::Bpm });
        let by_steps = match asked::of(workout) {
            Asked::Nothing => None,
            Asked::Gentle if cap.is_some() => None,
            Asked::Gentle => self.gently(workout, parts),
            Asked::Whole(target) => self.as_a_whole(workout, parts, target),
            Asked::Pieces(pieces) if pieces.all.iter().all(|piece| piece.target == cap) && cap.is_some() => {
                None
            }
            Asked::Pieces(pieces) => self.by_pieces(parts, &pieces),
        };
        match (by_steps, cap.and_then(|cap| self.as_a_whole(workout, parts, cap))) {
            (Some(steps), Some(heart)) if heart.gravity() > steps.gravity() => {
                Some(Finding { repeats: steps.repeats, found: steps.found, ..heart })
            }
            (by_steps, by_heart) => by_steps.or(by_heart),
        }
    }

    fn fitness_before(&self, day: Day) -> Option<Rc<Fitness<'a>>> {
        let eve = day - 1;
        self.outlooks
            .borrow_mut()
            .entry(eve)
            .or_insert_with(|| Fitness::on(&self.history.counted, eve).map(Rc::new))
            .clone()
    }
}
