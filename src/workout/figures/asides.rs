//! Clauses that are no steps: labels, alternatives, and figures that are named in passing.

use super::outline::{ENDS, Outline};
use crate::model::steps::Role;
use crate::workout::grammar::{Clause, Joint};
use crate::workout::words::Term;

/// "… Keep it light before Saturday's 50K": in a later sentence, a figure that is worded as no step is.
pub fn is_a_passing_figure(outline: &Outline, clause: &Clause) -> bool {
    let follows_the_workout = outline
        .parts
        .first()
        .is_some_and(|first| first.clause.sentence < clause.sentence && first.role() != Some(Role::Warmup));
    let is_a_step = clause
        .says(ENDS | Term::Pause | Term::Total | Term::Part | Term::Strides | Term::Between)
        || clause.is_introduced
        || !clause.aims.is_empty();
    let is_in_passing = clause.unknown_before > usize::from(clause.line.is_listed)
        || clause.is_after_away
        || clause.says(Term::Goal);
    clause.amount.is_some()
        && follows_the_workout
        && is_in_passing
        && (!is_a_step || clause.is_after_away && !clause.says(ENDS | Term::Total))
}

/// "or 60 min on the bike", "optional: 20 min walk". "5k or 10k pace" is none.
pub fn is_an_alternative(clause: &Clause, after: &[Clause]) -> bool {
    let leads_on = after.first().is_some_and(|next| next.is_introduced);
    let offers =
        clause.has_figure() || leads_on || clause.sport.is_some() || clause.says(Term::Cross | Term::Rest);
    offers && (clause.joint == Joint::Or || clause.says(Term::Optional))
}

/// An alternative runs to the end of its sentence or its bracket.
pub fn goes_on_from(alternative: &Clause, next: &Clause) -> bool {
    next.sentence == alternative.sentence
        && next.joint != Joint::Plus
        && (next.is_bracketed || !alternative.is_bracketed)
}

pub fn is_a_label(clause: &Clause, next: &Clause) -> bool {
    let heads_a_list = next.joint == Joint::Line
        && next.line.is_listed
        && (!clause.line.is_listed || next.line.indent > clause.line.indent);
    let by_dash = matches!(next.joint, Joint::Dash | Joint::Bracket)
        && next.counts.is_empty()
        && next.amount.is_some()
        && !next.says(ENDS);
    (next.is_introduced && next.joint != Joint::With) || heads_a_list || by_dash
}

/// A label is for the next clause. One that opens a line, among others, is for all of that line or its list.
pub fn reaches(label: &Clause, previous: Option<&Clause>, clause: &Clause) -> bool {
    if previous.is_some_and(|previous| std::ptr::eq(previous, label)) {
        return true;
    }
    let is_an_end = label.says(ENDS) && (label.joint == Joint::Line || label.line_number == 0);
    let is_under_it = clause.line.is_listed
        && !clause.line.follows_gap
        && (!label.line.is_listed || clause.line.indent > label.line.indent);
    let is_beside_it =
        clause.line_number == label.line_number && clause.joint <= Joint::Bracket && clause.counts.is_empty();
    is_an_end && (is_under_it || (is_beside_it && previous.is_some_and(|previous| !previous.has_figure())))
}
