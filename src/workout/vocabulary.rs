//! What a few words say, for those who lay a plan out: a column's name, a row's label, a title.

use super::grammar::{self, Clause};
use super::lexer::{self, Kind};
use super::naming::{self, Said};
use super::words::{Term, Terms};
use crate::model::activity::Sport;
use crate::model::units::Unit;
use crate::model::workout::WorkoutType;

/// Only the start of a text is read here.
const LONGEST: usize = 200;

fn clauses(text: &str) -> Vec<Clause> {
    grammar::parse(&text[..text.floor_char_boundary(LONGEST)]).unwrap_or_default()
}

pub fn terms(text: &str) -> Terms {
    grammar::words_of(&clauses(text))
}

pub fn is_rest(text: &str) -> bool {
    naming::is_rest(&clauses(text)) && !text.contains(|c: char| c.is_ascii_digit() && c != '0')
}

pub fn has_figure(text: &str) -> bool {
    clauses(text).iter().any(Clause::has_figure)
}

/// The sport that the words name or hint at.
pub fn sport(text: &str) -> Option<Sport> {
    naming::sport(&clauses(text))
}

/// Only by a word that names it.
pub fn named_sport(text: &str) -> Option<Sport> {
    naming::named_sport(&clauses(text))
}

/// The sport of a heading or a label that names nothing else: "Swim", "🚴 Cycling".
pub fn only_sport(text: &str) -> Option<Sport> {
    let clauses = clauses(text);
    let named = grammar::words_of(&clauses)
        & (Term::Run | Term::Ride | Term::Swim | Term::Walk | Term::Strength | Term::OtherSport);
    let unknown: usize = clauses.iter().map(|clause| clause.unknown).sum();
    let is_alone = named.len() == 1
        && unknown <= 1
        && !clauses.iter().any(Clause::has_figure)
        && Said::of(&clauses).any().is_none();
    if is_alone { clauses.iter().find_map(|clause| clause.sport) } else { None }
}

pub fn names_a_race(text: &str) -> bool {
    naming::named_distance(&clauses(text)).is_some()
}

pub fn kind(text: &str) -> Option<WorkoutType> {
    Said::of(&clauses(text)).any()
}

/// Whether the text could be a workout: it has a sport, a type, or an amount with its unit.
pub fn is_a_workout(text: &str) -> bool {
    let clauses = clauses(text);
    let has_unit =
        |clause: &Clause| clause.amount.is_some_and(|amount| amount.unit != grammar::Written::Bare);
    let others = Term::Rest | Term::Cross | Term::Brick | Term::Endurance | Term::Marathon | Term::Half;
    clauses.iter().any(|clause| {
        has_unit(clause) || !clause.counts.is_empty() || clause.sport.is_some() || clause.says(others)
    }) || Said::of(&clauses).any().is_some()
}

/// The unit of distance that some texts use, if they use only one. A race such as a 5K tells nothing beside miles.
pub fn only_unit<'a>(texts: impl Iterator<Item = &'a str>) -> Option<Unit> {
    let (mut km, mut k, mut miles) = (false, false, false);
    for text in texts {
        let tokens = lexer::tokens(&text[..text.floor_char_boundary(LONGEST)]);
        for (index, token) in tokens.iter().enumerate() {
            let Kind::Word(word) = token.kind else { continue };
            let is_a_letter = token.extent.end - token.extent.start == 1;
            let follows_number =
                tokens[..index].last().is_some_and(|last| matches!(last.kind, Kind::Number(_)));
            km |= word.terms.contains(Term::Kilometre) && !is_a_letter;
            k |= word.terms.contains(Term::Kilometre) && is_a_letter && follows_number;
            miles |= word.terms.contains(Term::Mile);
        }
    }
    match (km, miles) {
        (true, true) => None,
        (false, true) => Some(Unit::Mi),
        (_, false) => (km || k).then_some(Unit::Km),
    }
}
