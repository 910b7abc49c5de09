//! What one session's figures mean, once its sport and the plan's units are known: its steps and its total.

mod asides;
mod lengths;
mod nesting;
mod outline;
mod part;
mod restating;
mod roles;
mod sets;
mod targets;
mod totals;

use std::collections::BTreeSet;

use anyhow::Result;

use super::grammar::{Amount, Clause, Written, words_of};
use super::limits;
use super::pieces::Extent;
use super::words::Term;
use crate::model::activity::Sport;
use crate::model::entry::Units;
use crate::model::steps::Step;
use crate::model::text::headline;
use crate::model::units::{Bpm, KILOMETRE, MILE, Metres, Seconds, Unit};
use crate::model::workout::Length;
pub use targets::{FASTEST, checked_cap, is_hard, offer};

/// What to do with a figure that could mean two things.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unclear {
    Refuse,
    Warn,
    /// A column has given the target already.
    PassOver,
}

#[derive(Debug, Clone, Copy)]
pub struct Setting {
    pub sport: Sport,
    pub units: Units,
    pub unclear: Unclear,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Total {
    pub distance: Option<Metres>,
    pub duration: Option<Seconds>,
    /// The low end of the distance or, where there is none, of the duration.
    pub least: Option<Length>,
}

impl Total {
    pub fn is_known(&self) -> bool {
        self.distance.is_some() || self.duration.is_some()
    }
}

#[derive(Debug, Default)]
pub struct Figures {
    pub total: Total,
    pub steps: Vec<Step>,
    /// The steps are parts of the session, and not just all of it.
    pub has_parts: bool,
    pub cap: Option<Bpm>,
    /// The text gives several paces for the same step.
    pub paces_conflict: bool,
    pub doubts: Vec<String>,
    /// The figures that were not used, as written.
    pub unused: Vec<String>,
}

struct Reader<'t> {
    text: &'t str,
    setting: Setting,
    amounts: Vec<Amount>,
    /// Its lines are steps in intervals.icu's manner, where `m` is minutes.
    is_step_list: bool,
    used: BTreeSet<Extent>,
    found: Figures,
}

pub fn read(text: &str, clauses: &[Clause], setting: Setting) -> Result<Figures> {
    let all: Vec<&Clause> = clauses.iter().flat_map(Clause::all).collect();
    let mut reader = Reader {
        text,
        setting,
        amounts: all.iter().filter_map(|clause| clause.amount).collect(),
        is_step_list: all.iter().any(|clause| clause.line.is_listed && clause.amount.is_some()),
        used: BTreeSet::new(),
        found: Figures::default(),
    };
    let outline = reader.outline(clauses, 0)?;
    reader.settle(outline, is_run_walk(clauses))?;
    limits::check(&reader.found.steps)?;
    reader.found.unused = unused(text, clauses, &reader.used);
    Ok(reader.found)
}

/// Each figure that is not in `used`, with the word after it where it has no unit.
pub fn unused(text: &str, clauses: &[Clause], used: &BTreeSet<Extent>) -> Vec<String> {
    let figures = clauses.iter().flat_map(Clause::all).flat_map(Clause::figures);
    let left: BTreeSet<Extent> = figures.filter(|figure| !used.contains(figure)).collect();
    let quoted = |figure: Extent| {
        let written = figure.of(text);
        let after = text.get(figure.end..).unwrap_or_default();
        let gap = usize::from(after.starts_with([' ', '-']));
        let word = after[gap..].find(|c: char| !c.is_alphabetic()).unwrap_or(after.len() - gap);
        let is_bare = word > 0 && written.ends_with(|c: char| c.is_ascii_digit());
        headline(&format!("{written}{}", if is_bare { &after[..gap + word] } else { "" }))
    };
    let has_digits = |figure: &Extent| figure.of(text).contains(char::is_numeric);
    left.into_iter().filter(has_digits).map(quoted).collect()
}

/// A beginner's session, which is timed and has no hard part.
pub fn is_run_walk(clauses: &[Clause]) -> bool {
    let words = words_of(clauses);
    let all = || clauses.iter().flat_map(Clause::all);
    let is_timed = |amount: Amount| matches!(amount.unit, Written::Seconds | Written::Clock);
    let walks_to_rest = all().any(|clause| clause.says(Term::Walk) && clause.says(Term::Pause));
    let has_hard_aim = all().flat_map(|clause| &clause.aims).any(|(aim, _)| targets::is_hard_aim(*aim));
    words.contains(Term::Walk)
        && words.is_disjoint(Term::Hard | Term::AllOut | Term::Tempo | Term::Strides)
        && (words.contains(Term::Run) || !(walks_to_rest || words.contains(Term::RunHint)))
        && all().filter_map(|clause| clause.amount).all(is_timed)
        && !has_hard_aim
}

impl Reader<'_> {
    fn doubt(&mut self, doubt: String) {
        if !self.found.doubts.contains(&doubt) {
            self.found.doubts.push(doubt);
        }
    }

    /// Kilometres or miles, if the text itself has only one of them.
    fn own_unit(&self) -> Option<Unit> {
        let has = |length| self.amounts.iter().any(|amount| amount.unit == Written::Length(length));
        match (has(KILOMETRE), has(MILE)) {
            (true, false) => Some(Unit::Km),
            (false, true) => Some(Unit::Mi),
            _ => None,
        }
    }
}
