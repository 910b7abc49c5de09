//! How often something is repeated: `6 x`, `x4`, `3 reps of`, `4 strides`, `repeat 10 times`.

use winnow::Parser;
use winnow::combinator::{alt, not, opt, peek, preceded, repeat, terminated};

use super::amounts::any_unit;
use super::tokens::{Input, Parsed, any_word, fillers, glued, mark, number, range, word};
use crate::workout::lexer::{LENGTH_UNITS, TIME_UNITS, Word};
use crate::workout::words::{Term, Terms};

/// From here, the number in `400 repeats` or `400 x 6` is a distance.
const A_DISTANCE: f64 = 50.0;

#[derive(Debug, Clone, Copy)]
pub struct Counted {
    pub low: f64,
    pub high: f64,
    /// Those of the thing that is counted.
    pub words: Terms,
}

fn whole_range(input: &mut Input) -> Parsed<(f64, f64)> {
    range.verify(|(low, high)| low.fract() == 0.0 && high.fract() == 0.0).parse_next(input)
}

fn times(input: &mut Input) -> Parsed<()> {
    let star = terminated(mark('*'), peek(alt((number.void(), mark('(')))));
    alt((word(Term::Times).void(), star)).parse_next(input)
}

fn before_times(input: &mut Input) -> Parsed<Counted> {
    let (low, high) = terminated(whole_range, times).parse_next(input)?;
    if low >= A_DISTANCE {
        not((number.verify(|count| *count < A_DISTANCE), not(alt((any_unit, times))))).parse_next(input)?;
    }
    Ok(Counted { low, high, words: Terms::empty() })
}

fn after_times(input: &mut Input) -> Parsed<Counted> {
    let count = terminated(whole_range, not(alt((any_unit, word(Term::Times).void()))));
    let (low, high) = preceded(times, count).parse_next(input)?;
    let noun = opt(word(Term::Sets)).parse_next(input)?;
    Ok(Counted { low, high, words: noun.unwrap_or_default() })
}

/// `6 short hill sprints`
fn of_things(input: &mut Input) -> Parsed<Counted> {
    let (low, high) = whole_range.verify(|(low, _)| *low < A_DISTANCE).parse_next(input)?;
    not((glued, word(Term::Ordinal))).parse_next(input)?;
    let not_adjectives =
        LENGTH_UNITS | TIME_UNITS | Term::M | Term::Sets | Term::With | Term::And | Term::Then;
    let adjective = any_word.verify(|word: &Word| word.terms.is_disjoint(not_adjectives));
    let adjectives = repeat(0..=2, adjective).fold(Terms::empty, |terms, word: Word| terms | word.terms);
    let (adjectives, noun) = (adjectives, word(Term::Sets)).parse_next(input)?;
    opt(terminated(word(Term::Times), peek(number))).parse_next(input)?;
    Ok(Counted { low, high, words: adjectives | noun })
}

fn after_repeat(input: &mut Input) -> Parsed<Counted> {
    let lead = (word(Term::Repeat), fillers, opt(mark(':')), opt(word(Term::Times | Term::Away)));
    let (low, high) = preceded(lead, terminated(whole_range, not(any_unit))).parse_next(input)?;
    opt(word(Term::Times | Term::Sets)).parse_next(input)?;
    Ok(Counted { low, high, words: Term::Repeat.into() })
}

/// The `3` of "three 15-minute blocks".
fn before_a_length(input: &mut Input) -> Parsed<Counted> {
    let (low, high) = whole_range.verify(|(low, _)| (2.0..A_DISTANCE).contains(low)).parse_next(input)?;
    let adjective = any_word.verify(|word: &Word| !word.terms.contains(Term::Sets));
    peek((number, opt(mark('-')), any_unit, opt(adjective), word(Term::Sets))).parse_next(input)?;
    Ok(Counted { low, high, words: Terms::empty() })
}

pub fn count(input: &mut Input) -> Parsed<Counted> {
    alt((before_times, of_things, before_a_length, after_repeat, after_times)).parse_next(input)
}
