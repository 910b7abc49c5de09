//! Text cut into words, numerals and marks, in one spelling. It knows no language.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use winnow::Parser;
use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, not, opt, repeat};
use winnow::error::EmptyError;
use winnow::stream::LocatingSlice;
use winnow::token::{any, one_of, take_till, take_while};

/// A stretch of the text, in bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extent {
    pub start: usize,
    pub end: usize,
}

impl Extent {
    pub fn to(self, last: Extent) -> Extent {
        Extent { start: self.start.min(last.start), end: self.end.max(last.end) }
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Word,
    /// Digits, with the points, commas and colons between them.
    Numeral,
    Mark(char),
    LineBreak,
}

#[derive(Debug, Clone)]
pub struct Piece {
    pub shape: Shape,
    /// In lower case, without accents.
    pub text: String,
    pub extent: Extent,
}

type Input<'t> = LocatingSlice<&'t str>;

/// The ASCII character for a full-width one, as East Asian keyboards type them.
pub fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

pub fn folded(word: &str) -> String {
    let letters = word.chars().map(narrow).nfd().filter(|letter| !is_combining_mark(*letter));
    letters.flat_map(char::to_lowercase).collect::<String>().replace('ß', "ss")
}

pub fn pieces(text: &str) -> Vec<Piece> {
    let mut input = LocatingSlice::new(text);
    let mut all: Vec<Piece> = Vec::new();
    loop {
        let follows_closely = all.last().filter(|last| last.extent.end == text.len() - input.len());
        let before = follows_closely.map(|last| last.shape);
        let next = |input: &mut Input| shape(input, before);
        let Ok((found, range)) = next.with_span().parse_next(&mut input) else { return all };
        let Some(shape) = found else { continue };
        let extent = Extent { start: range.start, end: range.end };
        let text = match shape {
            Shape::Mark(mark) => mark.to_string(),
            Shape::LineBreak => "\n".to_owned(),
            Shape::Word | Shape::Numeral => folded(extent.of(text)),
        };
        all.push(Piece { shape, text, extent });
    }
}

/// None for what says nothing: spaces, links, Markdown's emphasis, and the hyphen inside `warm-up`.
fn shape(input: &mut Input, before: Option<Shape>) -> Result<Option<Shape>, EmptyError> {
    let is_letter = |c: char| (c.is_alphabetic() || is_combining_mark(c)) && !is_decoration(c);
    if before == Some(Shape::Word) && input.strip_prefix('-').is_some_and(|rest| rest.starts_with(is_letter))
    {
        return any.value(None).parse_next(input);
    }
    let link = (alt(("https://", "http://", "www.")), take_till(0.., char::is_whitespace));
    let html_break = (Caseless("<br"), take_while(0..=2, [' ', '/']), '>');
    let may_start_with_a_point =
        !matches!(before, Some(Shape::Word | Shape::Numeral | Shape::Mark('.' | ')')));
    alt((
        link.value(None),
        alt((html_break.void(), '\n'.void())).value(Some(Shape::LineBreak)),
        numeral.value(Some(Shape::Numeral)),
        ('.', digit1).verify(|_| may_start_with_a_point).value(Some(Shape::Numeral)),
        take_while(1.., is_letter).value(Some(Shape::Word)),
        alt(("**", "__", "~~", "&nbsp;")).value(None),
        alt(("''", "’’", "′′")).value(Some(Shape::Mark('"'))),
        alt(("-->", "->", "=>")).value(Some(Shape::Mark('→'))),
        any.map(mark),
    ))
    .parse_next(input)
}

fn numeral(input: &mut Input) -> Result<(), EmptyError> {
    let is_digit = |c: char| narrow(c).is_ascii_digit();
    let digits = || take_while(1.., is_digit);
    // 1'500 is Swiss and 1 500 French, but 1'30 is a time.
    let thousands = (one_of(['\'', '’', '\u{a0}', '\u{202f}']), take_while(3, is_digit), not(digit1));
    let more = alt(((one_of(['.', ',', ':']), digits()).void(), thousands.void()));
    (digits(), repeat::<_, _, (), _, _>(0.., more), opt('½')).void().parse_next(input)
}

/// Joiners, variation selectors and skin tones, which only change how an emoji looks.
fn is_decoration(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{1f3fb}'..='\u{1f3ff}' | '♀' | '♂')
}

fn mark(c: char) -> Option<Shape> {
    let plain = match narrow(c) {
        '_' | '`' | '\\' | '¡' | '¿' => return None,
        _ if c.is_whitespace() || c.is_control() || is_decoration(c) => return None,
        '½' => return Some(Shape::Numeral),
        '–' | '—' | '−' | '‑' | '‐' => '-',
        '’' | '′' | '´' | '‘' => '\'',
        '″' | '”' | '“' => '"',
        '·' | '|' | '▪' | '●' | '◦' => '•',
        '[' | '{' => '(',
        ']' | '}' => ')',
        '≈' | '±' => '~',
        '≤' => '<',
        '✕' | '✖' => '×',
        other => other,
    };
    Some(Shape::Mark(plain))
}
