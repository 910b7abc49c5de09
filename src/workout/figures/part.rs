//! A step or a set, with the clause that it was read from.

use super::lengths::Measured;
use crate::model::activity::Sport;
use crate::model::steps::{Leaf, Role, Single, Step, leaves};
use crate::model::units::Pace;
use crate::model::workout::Length;
use crate::workout::grammar::Clause;
use crate::workout::grammar::Joint;
use crate::workout::words::Term;
use crate::workout::words::Terms;

#[derive(Debug, Clone)]
pub struct Part<'c> {
    pub step: Step,
    pub clause: &'c Clause,
    /// The clause's words, and those that its label passes on.
    pub words: Terms,
    /// The same length in the other measure: "8 km (45 min)".
    pub also: Option<Measured>,
    /// The parts that lie within it.
    pub inner: Vec<Part<'c>>,
}

impl<'c> Part<'c> {
    pub fn new(step: Step, clause: &'c Clause, words: Terms) -> Part<'c> {
        Part { step, clause, words, also: None, inner: Vec::new() }
    }

    pub fn single(&self) -> Option<&Single> {
        if let Step::Single(single) = &self.step { Some(single) } else { None }
    }

    pub fn role(&self) -> Option<Role> {
        self.single().map(|single| single.role)
    }

    pub fn measured(&self) -> Option<Measured> {
        self.single().and_then(Measured::of)
    }

    pub fn says(&self, terms: impl Into<Terms>) -> bool {
        !self.words.is_disjoint(terms.into())
    }
}

fn roles<'p>(part: &'p Part) -> impl Iterator<Item = Role> + 'p {
    leaves(std::slice::from_ref(&part.step)).into_iter().map(|leaf| leaf.step.role)
}

pub fn is_strides(part: &Part) -> bool {
    roles(part).next() == Some(Role::Strides)
}

pub fn is_work(part: &Part) -> bool {
    roles(part).any(|role| role == Role::Work)
}

pub fn has_length(part: &Part) -> bool {
    leaves(std::slice::from_ref(&part.step)).iter().any(|leaf| leaf.step.has_length())
}

/// "the last 5 km", "with 30 min at pace"
pub fn is_only_a_part(part: &Part) -> bool {
    (part.says(Term::Part)
        || (part.clause.joint == Joint::With
            && (part.clause.opens_with_figure
                || part.single().is_none()
                || part.says(Term::Hard | Term::Tempo))))
        && is_work(part)
}

/// How much of `whole` these parts take. Those in the other measure count at a brisk pace, and timed rests not at all.
pub fn share_of(parts: &[Part], whole: Length, sport: Sport) -> f64 {
    let brisk = Pace(match sport {
        Sport::Ride => 90.0,
        Sport::Swim => 900.0,
        _ => 240.0,
    });
    let steps: Vec<Step> =
        parts.iter().filter(|part| !is_strides(part)).map(|part| part.step.clone()).collect();
    let share = |leaf: &Leaf| match (whole, leaf.distance(), leaf.duration()) {
        (Length::Distance(whole), Some(distance), _) => distance / whole,
        (Length::Time(whole), _, Some(duration)) => duration / whole,
        (Length::Time(whole), Some(distance), _) => brisk.over(distance) / whole,
        (Length::Distance(whole), _, Some(duration)) if leaf.step.role != Role::Recovery => {
            duration / brisk.over(whole) * 0.6
        }
        _ => 0.0,
    };
    leaves(&steps).iter().map(share).sum()
}

pub fn is_about(share: Option<f64>, within: f64) -> bool {
    share.is_some_and(|share| (share - 1.0).abs() <= within)
}
