//! A session's sport and type, from the words that name it and never from a stray word of its prose.

mod sports;
mod types;

use super::grammar::{Clause, Joint, Written, words_of};
use super::words::{Term, Terms};
use crate::model::activity::Sport;
use crate::model::units::{HALF_MARATHON, KILOMETRE, MARATHON, MILE, Metres};
pub use sports::{hinted_sport, named_sport, sport, two_sports};
pub use types::{Said, Shape, kind};

const TYPES: Terms = enumset::enum_set!(
    Term::Easy | Term::Endurance | Term::Long | Term::LongRun | Term::Tempo | Term::Intervals | Term::Speed
);

/// The first sentence, the steps after it, and their labels.
fn telling(clauses: &[Clause]) -> Vec<&Clause> {
    let mut telling = Vec::new();
    let first_figure = clauses.iter().position(Clause::has_figure);
    let mut is_an_alternative = false;
    for (index, clause) in clauses.iter().enumerate() {
        let is_a_label = clauses.get(index + 1).is_some_and(|next| next.is_introduced && next.has_figure());
        let follows_its_label = index == 1 && clause.is_introduced;
        let is_a_subtitle = clause.joint == Joint::Line
            && clause.line_number <= 2
            && clause.unknown == 0
            && clause.sport.is_some();
        let is_a_step = is_a_subtitle
            || clause.has_figure()
            || (!clause.aims.is_empty() && clause.unknown == 0)
            || (is_a_label && clause.unknown <= 2);
        let has_figure_before = first_figure.is_some_and(|first| first < index);
        is_an_alternative = match clause.joint {
            Joint::Or => has_figure_before,
            _ if clause.says(Term::Optional) => has_figure_before,
            _ => is_an_alternative && clause.joint < Joint::Stop,
        };
        let is_wordy = clause.unknown > 3 && has_figure_before && !clause.has_figure();
        if (clause.sentence == 0 || is_a_step || follows_its_label)
            && !(is_an_alternative || is_wordy || clause.is_prose() && index > 0)
        {
            telling.push(clause);
        }
    }
    telling
}

fn words_in(clauses: &[&Clause]) -> Terms {
    clauses.iter().flat_map(|clause| clause.all()).fold(Terms::empty(), |words, clause| words | clause.words)
}

pub fn goes_by_the_mile(clause: &Clause) -> bool {
    clause.amount.is_some_and(|amount| matches!(amount.unit, Written::Length(KILOMETRE | MILE)))
}

pub fn is_rest(clauses: &[Clause]) -> bool {
    let Some(first) = clauses.first() else { return true };
    let is_nothing = |clause: &Clause| clause.amount.is_some_and(|amount| amount.high == 0.0);
    let alone = Term::RestAlone | Term::Pause | Term::Easy | Term::Times | Term::Filler | Term::Numbered;
    let is_alone = |clause: &Clause| {
        clause.says(Term::RestAlone) && (clause.words - alone).is_empty() && clause.unknown == 0
    };
    let offers_a_choice = clauses[1..]
        .first()
        .is_none_or(|next| matches!(next.joint, Joint::Or | Joint::Slash | Joint::Bracket));
    if (is_nothing(first) && clauses.len() == 1)
        || (is_alone(first) && !first.has_figure() && offers_a_choice)
    {
        return true;
    }
    // "Christmas: off"
    if let [name, last] = clauses
        && name.words.is_empty()
        && !name.has_figure()
        && is_alone(last)
        && !last.has_figure()
    {
        return true;
    }
    // A weekday or a phase may stand before it.
    let opening = clauses
        .iter()
        .take(3)
        .find(|clause| !(clause.words - Term::Filler - Term::Numbered).is_empty() || clause.has_figure());
    opening.is_some_and(|clause| {
        clause.says(Term::Rest)
            && clause.sentence == 0
            && !clause.has_figure()
            && clause.sport != Some(Sport::Run)
    })
}

/// "Race entry deadline"
pub fn is_an_errand(clauses: &[Clause]) -> bool {
    let telling = telling(clauses);
    let words = words_in(&telling);
    let is_training = telling.iter().any(|clause| clause.sport.is_some() || !clause.counts.is_empty())
        || !words.is_disjoint(TYPES | Term::Cross);
    let opens_with_it = clauses.first().is_some_and(|first| first.says(Term::Errand));
    let has_figure = telling.iter().any(|clause| clause.has_figure());
    !is_training && (opens_with_it || (!has_figure && !words.is_disjoint(Term::Errand | Term::Appointment)))
}

/// "3 mi run or cross"
pub fn is_run_or_cross(clauses: &[Clause]) -> bool {
    let Some(or) = clauses.iter().position(|clause| clause.joint == Joint::Or) else { return false };
    let (left, right) = clauses.split_at(or);
    let is_a_run = |side: &[Clause]| {
        let reads_as_one = side.iter().any(goes_by_the_mile) || !words_of(side).is_disjoint(TYPES);
        !words_of(side).contains(Term::Cross)
            && named_sport(side).map_or(reads_as_one, |sport| sport == Sport::Run)
    };
    (words_of(left).contains(Term::Cross) && is_a_run(right))
        || (words_of(right).contains(Term::Cross) && is_a_run(left))
}

pub fn is_cross(clauses: &[Clause]) -> bool {
    words_in(&telling(clauses)).contains(Term::Cross) && !is_run_or_cross(clauses)
}

/// Whether the text is a whole event in several sports, and not one session of training for it.
pub fn is_multisport(clauses: &[Clause]) -> bool {
    let telling = telling(clauses);
    let words = words_in(&telling);
    let has_legs = words.is_superset(Term::Ride | Term::Run)
        && (words.contains(Term::Swim) || words.contains(Term::Multisport));
    let names_no_sport = telling.iter().all(|clause| clause.sport.is_none());
    let is_whole =
        words.contains(Term::Multisport) && (has_legs || names_no_sport || words.contains(Term::Race));
    let is_training =
        !words.contains(Term::Race) && has_legs && telling.iter().any(|clause| clause.joint == Joint::Plus);
    !is_training
        && (is_whole || (words.contains(Term::Race) && has_legs))
        && words.is_disjoint((TYPES - Term::Speed) | Term::Brick)
}

pub fn named_distance(clauses: &[Clause]) -> Option<Metres> {
    let words = words_in(&telling(clauses));
    let distances =
        [(Term::Half, HALF_MARATHON), (Term::Marathon, MARATHON), (Term::Parkrun, KILOMETRE * 5.0)];
    distances
        .into_iter()
        .find(|(term, _)| words.contains(*term) && !words.contains(Term::Ultra))
        .map(|(_, distance)| distance)
}
