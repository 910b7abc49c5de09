//! Distances and times: `8 km`, `5-7 mi`, `1h30`, `2'30"`, `1-2-3-2-1 min`.

use winnow::Parser;
use winnow::combinator::{alt, not, opt, peek, preceded, repeat, terminated};
use winnow::token::any;

use super::Written;
use super::tokens::{Input, Parsed, clock, glued, mark, number, up_to, whole_number, word};
use crate::model::units::{KILOMETRE, MILE, Metres, YARD};
use crate::workout::lexer::{Kind, LENGTH_UNITS, TIME_UNITS, Token};
use crate::workout::words::{Term, Terms};

const LONGEST_LADDER: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Size {
    pub value: f64,
    pub unit: Written,
    /// How many seconds each one of the number as written is.
    scale: f64,
}

impl Size {
    fn of(value: f64, unit: Written) -> Size {
        Size { value, unit, scale: 1.0 }
    }

    fn time(number: f64, scale: f64) -> Size {
        Size { value: number * scale, unit: Written::Seconds, scale }
    }

    /// A bare number beside this one, which shares its unit.
    fn sharing(self, number: f64) -> Size {
        Size { value: number * self.scale, ..self }
    }
}

pub fn length_of(unit: Terms) -> Option<Metres> {
    let units =
        [(Term::Kilometre, KILOMETRE), (Term::Mile, MILE), (Term::Metre, Metres(1.0)), (Term::Yard, YARD)];
    units.into_iter().find(|(term, _)| unit.contains(*term)).map(|(_, length)| length)
}

pub fn any_unit(input: &mut Input) -> Parsed<()> {
    alt((word(LENGTH_UNITS | TIME_UNITS | Term::M).void(), mark('\''), mark('"'))).parse_next(input)
}

/// A number, `3 1/2`, or the `3+` of `3+ hours`.
fn quantity(input: &mut Input) -> Parsed<f64> {
    let fraction = || {
        let parts = (whole_number, mark('/'), whole_number, peek(word(LENGTH_UNITS | Term::Hour)));
        parts
            .verify(|(top, _, bottom, _)| [2.0, 4.0].contains(bottom) && top < bottom)
            .map(|parts| parts.0 / parts.2)
    };
    let mixed = (number, opt(fraction())).map(|(whole, part)| whole + part.unwrap_or(0.0));
    let or_more = (glued, mark('+'), peek(any_unit));
    terminated(alt((fraction(), mixed)), opt(or_more)).parse_next(input)
}

fn minute(input: &mut Input) -> Parsed<()> {
    alt((word(Term::Minute | Term::M).void(), mark('\''))).parse_next(input)
}

pub fn second(input: &mut Input) -> Parsed<()> {
    alt((word(Term::Second).void(), mark('"'))).parse_next(input)
}

fn sixtieths(input: &mut Input) -> Parsed<f64> {
    whole_number.verify(|number| *number < 60.0).parse_next(input)
}

/// The `30` of `1h30` and `2'30`.
fn bare_sixtieths(input: &mut Input) -> Parsed<f64> {
    let other_use = alt((any_unit, word(Term::Times).void(), mark('%')));
    terminated(preceded(glued, sixtieths), not((glued, other_use))).parse_next(input)
}

/// The `30 s` of `2 min 30 s`, and not that of `2 min 30 s rest`.
fn more_seconds(input: &mut Input) -> Parsed<f64> {
    let glued_on = preceded(glued, terminated(sixtieths, second));
    let apart = terminated(sixtieths, (second, not(word(Term::Pause | Term::Jog))));
    alt((glued_on, apart, bare_sixtieths)).parse_next(input)
}

fn hours(input: &mut Input) -> Parsed<Size> {
    let hours = terminated(quantity, (opt(mark('-')), word(Term::Hour))).parse_next(input)?;
    let other_use = alt((
        any_unit,
        up_to,
        word(Term::Times | Term::Sets | Term::Rpm | Term::OtherUnit).void(),
        mark('%'),
        mark('*'),
    ));
    let apart = terminated(sixtieths.verify(|minutes| minutes % 5.0 == 0.0), not(other_use));
    let minutes = opt(alt((terminated(sixtieths, minute), bare_sixtieths, apart))).parse_next(input)?;
    let seconds = if minutes.is_some() { opt(more_seconds).parse_next(input)? } else { None };
    let size = Size::time(hours, 3600.0);
    Ok(Size { value: size.value + minutes.unwrap_or(0.0) * 60.0 + seconds.unwrap_or(0.0), ..size })
}

fn with_unit(input: &mut Input) -> Parsed<Size> {
    let value = terminated(quantity, opt((glued, mark('-'), glued))).parse_next(input)?;
    let and_seconds = |seconds: f64| Size { value: value * 60.0 + seconds, ..Size::time(1.0, 60.0) };
    // "800s" are repeats of 800 m.
    let is_plural = value >= 200.0 && value % 100.0 == 0.0;
    let plural = (glued, word(Term::Second), not(word(Term::Pause | Term::Jog))).verify(|_| is_plural);
    alt((
        word(LENGTH_UNITS).verify_map(length_of).map(|length| Size::of(value, Written::Length(length))),
        (word(Term::M), glued, sixtieths, second).verify(|_| value < 100.0).map(|parts| and_seconds(parts.2)),
        word(Term::M).value(Size::of(value, Written::M)),
        preceded(minute, opt(more_seconds)).map(|seconds| and_seconds(seconds.unwrap_or(0.0))),
        plural.value(Size::of(value, Written::M)),
        second.value(Size::time(value, 1.0)),
    ))
    .parse_next(input)
}

fn clock_size(input: &mut Input) -> Parsed<Size> {
    let full = any.verify_map(|token: Token| match token.kind {
        Kind::FullClock(seconds) => Some(Size::time(seconds, 1.0)),
        _ => None,
    });
    alt((
        terminated(full, opt(word(Term::Hour))),
        terminated(clock, word(Term::Hour)).map(|minutes| Size::time(minutes, 60.0)),
        terminated(clock, alt((word(Term::Minute).void(), second))).map(|seconds| Size::time(seconds, 1.0)),
        clock.map(|value| Size::of(value, Written::Clock)),
    ))
    .parse_next(input)
}

fn size(input: &mut Input) -> Parsed<Size> {
    alt((hours, with_unit, clock_size, number.map(|value| Size::of(value, Written::Bare)))).parse_next(input)
}

/// One size, or the two ends of a range in the same unit.
pub fn amount(input: &mut Input) -> Parsed<(Size, Size)> {
    let low = size(input)?;
    // "10 min → 20 min" are two steps.
    if low.unit != Written::Bare && peek(mark('→')).parse_next(input).is_ok() {
        return Ok((low, low));
    }
    let is_tight = glued(input).is_ok();
    let both_ends = |high: Size| {
        let low = match (low.unit, high.unit) {
            (Written::Bare, _) | (Written::Clock, Written::Seconds) => high.sharing(low.value),
            (Written::M, Written::Seconds) => Size::time(low.value, 60.0),
            _ => low,
        };
        // "Run 1 - 30 min" names the run.
        let widest = if is_tight { 10.0 } else { 2.0 };
        let is_range = low.unit == high.unit && low.value < high.value && high.value <= low.value * widest;
        is_range.then_some((low, high))
    };
    let not_a_count = not(alt((word(Term::Times).void(), mark('%'))));
    let ends = opt(preceded(up_to, terminated(size, not_a_count)).verify_map(both_ends)).parse_next(input)?;
    Ok(ends.unwrap_or((low, low)))
}

/// Bare numbers in a row, which share the last one's unit. Two make one only with a slash: `40/20s`.
pub fn ladder(input: &mut Input) -> Parsed<Vec<Size>> {
    let rungs = |joint: char, fewest: usize| {
        let before = repeat(fewest..=LONGEST_LADDER, terminated(number, mark(joint)));
        (before, terminated(size, not(word(Term::Times)))).map(|(numbers, last): (Vec<f64>, Size)| {
            numbers.into_iter().map(|number| last.sharing(number)).chain([last]).collect::<Vec<Size>>()
        })
    };
    let is_no_fraction = not(quantity.verify(|value| value.fract() != 0.0));
    alt((rungs('-', 2), rungs(',', 2), preceded(is_no_fraction, rungs('/', 1)))).parse_next(input)
}
