//! The one grammar of workout text. Tokens make phrases (an amount, a count, a target), and phrases make clauses.
//! Nothing here depends on the sport or on the plan's units.

mod aims;
mod amounts;
mod clauses;
mod counts;
mod names;
mod phrases;
mod tokens;

use anyhow::{Result, ensure};

use super::lexer::{self, Line};
use super::limits::MOST_LENGTHS;
use super::pieces::Extent;
use super::words::{Term, Terms};
use crate::model::activity::Sport;
use crate::model::target::{NamedPace, PowerUnit, Target};
use crate::model::units::{Metres, Seconds};
pub use aims::effort_of;
pub use amounts::length_of;
pub use names::pace_of_words;

pub fn parse(text: &str) -> Result<Vec<Clause>> {
    let clauses = clauses::clauses(&phrases::phrases(&lexer::tokens(text)))?;
    let lengths = clauses.iter().flat_map(Clause::all).filter(|clause| clause.has_figure()).count();
    ensure!(
        lengths <= MOST_LENGTHS,
        "it has over {MOST_LENGTHS} distances, times and counts, which is the limit"
    );
    Ok(clauses)
}

/// A distance or a time as it is written. Both ends are the same unless it is a range.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Amount {
    pub low: f64,
    pub high: f64,
    pub unit: Written,
    pub extent: Extent,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Written {
    /// So many of this length.
    Length(Metres),
    Seconds,
    /// `m`: metres, minutes or miles.
    M,
    /// `1:30`, which is 90 of seconds or of minutes.
    Clock,
    Bare,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Count {
    pub low: f64,
    pub high: f64,
    pub extent: Extent,
}

/// A target as it is written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Aim {
    Whole(Target),
    /// `@ 4:30`: a pace in the plan's unit, or a repeat's time.
    BareClock {
        fastest: Seconds,
        slowest: Option<Seconds>,
    },
    /// `@ 9.39`
    DecimalPace(f64),
    /// Of FTP on a bike, and of effort elsewhere.
    Percent {
        from: f64,
        to: f64,
    },
    /// `MP + 30`, for each `per` or for the plan's unit.
    Offset {
        pace: NamedPace,
        by: Seconds,
        per: Option<Metres>,
    },
    Cadence(f64),
    SendOff(Seconds),
}

impl Aim {
    pub fn target(self) -> Option<Target> {
        match self {
            Aim::Whole(target) => Some(target),
            Aim::Percent { from, to } => Some(Target::Power { from, to, unit: PowerUnit::OfFtp }),
            _ => None,
        }
    }
}

/// What stands between a clause and the one before it. Of several in a row, the latest here counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Joint {
    #[default]
    Space,
    /// `8 km in 45 min`
    In,
    /// `100 @ 20 s`
    At,
    Comma,
    Dash,
    And,
    Slash,
    Bracket,
    Colon,
    Bullet,
    Stop,
    With,
    Then,
    Plus,
    Or,
    Line,
}

/// At most one amount, with the counts, words and targets that go with it.
#[derive(Debug, Clone, Default)]
pub struct Clause {
    pub joint: Joint,
    /// A colon or a word such as "with" leads to it.
    pub is_introduced: bool,
    /// The line that it is on, and that line's place in the text.
    pub line: Line,
    pub line_number: usize,
    pub sentence: usize,
    pub is_bracketed: bool,
    /// Outermost first.
    pub counts: Vec<Count>,
    pub amount: Option<Amount>,
    /// What the counts repeat, where that stands in brackets.
    pub body: Vec<Clause>,
    pub aims: Vec<(Aim, Extent)>,
    pub words: Terms,
    /// The first that it names.
    pub sport: Option<Sport>,
    /// How many words that no list has stand before its first figure, and in all.
    pub unknown_before: usize,
    pub unknown: usize,
    /// No word but "the" or "about" stands before its first figure.
    pub opens_with_figure: bool,
    /// A word such as "before" stands just ahead of its amount.
    pub is_after_away: bool,
    /// Figures that the grammar has no place for.
    pub strays: Vec<Extent>,
    pub extent: Extent,
}

impl Clause {
    pub fn says(&self, terms: impl Into<Terms>) -> bool {
        !self.words.is_disjoint(terms.into())
    }

    pub fn has_figure(&self) -> bool {
        self.amount.is_some() || !self.body.is_empty() || !self.counts.is_empty()
    }

    /// A sentence of advice, whose figures prescribe nothing.
    pub fn is_prose(&self) -> bool {
        let is_of_the_week = self.says(Term::Weekly) && self.sport.is_none();
        is_of_the_week || self.says(Term::Aside) || (self.sentence > 0 && self.unknown_before > 3)
    }

    /// This clause, and those in its body.
    pub fn all(&self) -> Vec<&Clause> {
        std::iter::once(self).chain(self.body.iter().flat_map(Clause::all)).collect()
    }

    pub fn figures(&self) -> impl Iterator<Item = Extent> {
        let counts = self.counts.iter().map(|count| count.extent);
        let aims = self.aims.iter().map(|(_, extent)| *extent);
        counts.chain(self.amount.map(|amount| amount.extent)).chain(aims).chain(self.strays.iter().copied())
    }
}

/// Every word of these clauses and of their bodies.
pub fn words_of(clauses: &[Clause]) -> Terms {
    clauses.iter().flat_map(Clause::all).fold(Terms::empty(), |words, clause| words | clause.words)
}
