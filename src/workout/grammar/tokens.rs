//! Parsers of single tokens, from which the phrases are built.

use winnow::Parser;
use winnow::combinator::{alt, opt, preceded, repeat};
use winnow::error::EmptyError;
use winnow::token::any;

use crate::workout::lexer::{Kind, Token, Word};
use crate::workout::words::{Term, Terms};

pub type Input<'t> = &'t [Token];
pub type Parsed<T> = Result<T, EmptyError>;

pub fn any_word(input: &mut Input) -> Parsed<Word> {
    any.verify_map(|token: Token| if let Kind::Word(word) = token.kind { Some(word) } else { None })
        .parse_next(input)
}

/// A word with any of these meanings. It gives all of the word's meanings.
pub fn word<'t>(terms: impl Into<Terms>) -> impl Parser<Input<'t>, Terms, EmptyError> {
    let terms = terms.into();
    any_word.map(|word| word.terms).verify(move |found: &Terms| !found.is_disjoint(terms))
}

pub fn mark<'t>(wanted: char) -> impl Parser<Input<'t>, (), EmptyError> {
    any.verify(move |token: &Token| token.kind == Kind::Mark(wanted)).void()
}

pub fn number(input: &mut Input) -> Parsed<f64> {
    any.verify_map(|token: Token| if let Kind::Number(number) = token.kind { Some(number) } else { None })
        .parse_next(input)
}

pub fn whole_number(input: &mut Input) -> Parsed<f64> {
    number.verify(|number| number.fract() == 0.0).parse_next(input)
}

pub fn clock(input: &mut Input) -> Parsed<f64> {
    any.verify_map(|token: Token| if let Kind::Clock(value) = token.kind { Some(value) } else { None })
        .parse_next(input)
}

/// Holds where no space stands before the next token, and takes nothing.
pub fn glued(input: &mut Input) -> Parsed<()> {
    if input.first().is_some_and(|token| token.is_glued) { Ok(()) } else { Err(EmptyError) }
}

/// What joins the ends of a range.
pub fn up_to(input: &mut Input) -> Parsed<()> {
    alt((mark('-'), mark('~'), mark('→'), word(Term::To).void())).parse_next(input)
}

/// A number, or a range that rises.
pub fn range(input: &mut Input) -> Parsed<(f64, f64)> {
    let low = number(input)?;
    let high = opt(preceded(up_to, number).verify(|high| *high > low)).parse_next(input)?;
    Ok((low, high.unwrap_or(low)))
}

/// Up to two words such as "the" and "of".
pub fn fillers(input: &mut Input) -> Parsed<()> {
    repeat(0..=2, word(Term::Filler).void()).parse_next(input)
}

pub fn per(input: &mut Input) -> Parsed<()> {
    alt((mark('/'), word(Term::Per).void())).parse_next(input)
}
