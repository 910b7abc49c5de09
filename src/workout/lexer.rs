//! From pieces to tokens: numbers with their values, words with their meanings, and the starts of lines.

use super::pieces::{Extent, Piece, Shape, narrow, pieces};
use super::words::{self, Language, Term, Terms};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub extent: Extent,
    /// No space stands before it.
    pub is_glued: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Number(f64),
    /// `4:30` is 270, of seconds or of minutes.
    Clock(f64),
    /// `1:30:00`, in seconds.
    FullClock(f64),
    /// Digits that are none of these.
    Odd,
    Word(Word),
    Mark(char),
    Line(Line),
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Word {
    /// Empty for a word that no list has.
    pub terms: Terms,
    pub in_capitals: bool,
    pub is_month: bool,
    pub is_weekday: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Line {
    pub indent: usize,
    /// It starts with a bullet or a list's number.
    pub is_listed: bool,
    /// An empty line or a rule stands before it.
    pub follows_gap: bool,
}

pub const LENGTH_UNITS: Terms = enumset::enum_set!(Term::Kilometre | Term::Mile | Term::Metre | Term::Yard);
pub const TIME_UNITS: Terms = enumset::enum_set!(Term::Hour | Term::Minute | Term::Second);

/// Each line's tokens come after a [`Kind::Line`].
pub fn tokens(text: &str) -> Vec<Token> {
    let pieces = with_times_apart(pieces(text));
    let lines: Vec<&[Piece]> = pieces.split(|piece| piece.shape == Shape::LineBreak).collect();
    let dashed = lines.iter().filter(|line| line.first().is_some_and(|first| first.text == "-")).count();
    let mut lexer = Lexer { text, language: words::language_of(&pieces), tokens: Vec::new() };
    let mut follows_gap = false;
    for line in lines {
        if line.iter().all(|piece| matches!(piece.shape, Shape::Mark('-' | '=' | '*'))) {
            follows_gap = true;
            continue;
        }
        let bullet = bullet_length(line, dashed > 1);
        let start = line[0].extent.start;
        let indent = text[..start].chars().rev().take_while(|c| matches!(c, ' ' | '\t')).count();
        let opening = Line { indent, is_listed: bullet > 0, follows_gap };
        lexer.push(Kind::Line(opening), Extent { start, end: start });
        lexer.line(&line[bullet..]);
        follows_gap = false;
    }
    lexer.tokens
}

/// How many pieces the line's bullet takes. `-5 miles` has none, unless other lines start with a dash too.
fn bullet_length(line: &[Piece], is_dashed_list: bool) -> usize {
    let is_spaced =
        |index: usize| line.get(index + 1).is_some_and(|next| next.extent.start > line[index].extent.end);
    match line {
        [first, ..] if matches!(first.shape, Shape::Mark('•' | '*' | '+')) => 1,
        [first, next, ..] if first.text == "-" => {
            usize::from(is_spaced(0) || is_dashed_list || next.shape != Shape::Numeral)
        }
        [first, mark, ..] if first.shape == Shape::Numeral && first.text.len() <= 2 && is_spaced(1) => {
            2 * usize::from(matches!(mark.shape, Shape::Mark('.' | ')')))
        }
        _ => 0,
    }
}

/// Parts the `x` from the unit in `3xMile` and `400mx6`.
fn with_times_apart(pieces: Vec<Piece>) -> Vec<Piece> {
    let is_unit = |word: &str| !words::terms(word).is_disjoint(LENGTH_UNITS | TIME_UNITS | Term::M);
    let mut parted = Vec::new();
    for piece in pieces {
        let is_plain = piece.text.is_ascii() && piece.text.len() == piece.extent.end - piece.extent.start;
        let cut = match (piece.text.strip_prefix('x'), piece.text.strip_suffix('x')) {
            (Some(unit), _) if is_plain && is_unit(unit) => 1,
            (_, Some(unit)) if is_plain && is_unit(unit) => unit.len(),
            _ => {
                parted.push(piece);
                continue;
            }
        };
        let Extent { start, end } = piece.extent;
        for (text, start, end) in
            [(&piece.text[..cut], start, start + cut), (&piece.text[cut..], start + cut, end)]
        {
            parted.push(Piece { shape: Shape::Word, text: text.to_owned(), extent: Extent { start, end } });
        }
    }
    parted
}

struct Lexer<'t> {
    text: &'t str,
    language: Language,
    tokens: Vec<Token>,
}

impl Lexer<'_> {
    fn push(&mut self, kind: Kind, extent: Extent) {
        let follows_closely =
            |last: &Token| last.extent.end == extent.start && !matches!(last.kind, Kind::Line(_));
        let is_glued = self.tokens.last().is_some_and(follows_closely);
        self.tokens.push(Token { kind, extent, is_glued });
    }

    fn line(&mut self, mut pieces: &[Piece]) {
        while let [first, rest @ ..] = pieces {
            let next = words::phrase(rest, self.language).map(|(terms, _)| terms).unwrap_or_default();
            let mut taken = 1;
            match (words::number(&first.text), self.phrase(pieces), first.shape) {
                (Some(number), ..) if self.is_a_figure(number, rest, next) => {
                    self.push(Kind::Number(number), first.extent)
                }
                (_, Some((terms, length)), _)
                    if first.shape != Shape::Numeral || !next.contains(Term::Kilometre) =>
                {
                    taken = length;
                    self.word(terms, &pieces[..length]);
                    if terms.contains(Term::Short) && is_abbreviation_point(&pieces[length..]) {
                        taken += 1;
                    }
                }
                (.., Shape::Numeral) => self.numeral(first, next),
                (.., Shape::Mark(mark)) => self.push(Kind::Mark(mark), first.extent),
                _ => self.word(Terms::empty(), &pieces[..1]),
            }
            pieces = &pieces[taken..];
        }
    }

    /// Whether a number in words counts something: "five minutes", "three 15-minute blocks", not "the two sets".
    fn is_a_figure(&self, number: f64, after: &[Piece], next: Terms) -> bool {
        let is_definite = matches!(self.tokens.last(), Some(Token { kind: Kind::Word(last), .. }) if last.terms.contains(Term::Filler));
        let leads_a_number = after
            .first()
            .is_some_and(|next| next.shape == Shape::Numeral || words::number(&next.text).is_some());
        let names_sets = |piece: &Piece| words::terms(&piece.text).contains(Term::Sets);
        let counts_sets =
            next.contains(Term::Sets) || (leads_a_number && after.iter().take(5).any(names_sets));
        !next.is_disjoint(LENGTH_UNITS | TIME_UNITS | Term::Times)
            || (counts_sets && number > 1.0 && !is_definite)
    }

    /// The slash of `250W / 2 min` does not make its `W` a "with".
    fn phrase(&self, pieces: &[Piece]) -> Option<(Terms, usize)> {
        let is_parted = match pieces {
            [first, slash, ..] if slash.text == "/" && first.text == "w" => {
                let is_a_unit = self.tokens.last().is_some_and(|last| {
                    matches!(last.kind, Kind::Number(_)) && last.extent.end == first.extent.start
                });
                is_a_unit || slash.extent.start > first.extent.end
            }
            _ => false,
        };
        words::phrase(if is_parted { &pieces[..1] } else { pieces }, self.language)
    }

    fn word(&mut self, terms: Terms, pieces: &[Piece]) {
        let (first, extent) = (&pieces[0].text, pieces[0].extent.to(pieces[pieces.len() - 1].extent));
        let word = Word {
            terms,
            in_capitals: !extent.of(self.text).contains(char::is_lowercase),
            is_month: terms.is_empty() && words::month(first).is_some(),
            is_weekday: terms.is_empty() && first.len() >= 3 && words::weekdays(first).next().is_some(),
        };
        self.push(Kind::Word(word), extent);
    }

    /// Commas may part a list, as in `1200,1000,800`.
    fn numeral(&mut self, piece: &Piece, next: Terms) {
        let written = piece.extent.of(self.text);
        let groups: Vec<&str> = written.split(',').collect();
        let is_list = match groups[..] {
            [_] => false,
            [left, right] => (left.len() >= 3 && right.len() >= 3) || written.contains([':', '.']),
            _ => true,
        };
        if !is_list {
            return self.push(value(written, next), piece.extent);
        }
        let mut start = piece.extent.start;
        for group in groups {
            if start > piece.extent.start {
                self.push(Kind::Mark(','), Extent { start: start - 1, end: start });
            }
            self.push(value(group, next), Extent { start, end: start + group.len() });
            start += group.len() + 1;
        }
    }
}

/// The point of `5 min. jog`, and not that of `5 min. Keep it light`.
fn is_abbreviation_point(after: &[Piece]) -> bool {
    let [point, rest @ ..] = after else { return false };
    let words = rest.iter().take(3).take_while(|piece| piece.shape == Shape::Word).count();
    point.text == "." && words < 3
}

/// `next` is the word after it, which tells `1,500 m` from `42,195 km`.
fn value(written: &str, next: Terms) -> Kind {
    let written: String = written.chars().map(narrow).collect();
    if written.contains(':') {
        return clock(&written).unwrap_or(Kind::Odd);
    }
    let plain = written.replace(['\'', '’', '\u{a0}', '\u{202f}'], "").replace('½', ".5");
    let has_decimals = !next.is_disjoint(Term::Kilometre | Term::Mile | Term::Hour);
    let plain = match plain.split_once([',', '.']) {
        Some((left, right)) if right.len() == 3 && !has_decimals && !matches!(left, "" | "0") => {
            format!("{left}{right}")
        }
        _ => plain.replace(',', "."),
    };
    // Past this, no figure is a length or a target, and sums could overflow.
    plain.parse().ok().filter(|number| *number < 1e12).map_or(Kind::Odd, Kind::Number)
}

fn clock(written: &str) -> Option<Kind> {
    let sixtieths = |part: &str| {
        let whole = part.split('.').next()?;
        whole.parse::<f64>().ok().filter(|number| whole.len() == 2 && *number < 60.0)
    };
    let leading = |part: &str| part.parse::<u16>().ok().map(f64::from);
    match written.split(':').collect::<Vec<_>>()[..] {
        [first, second] => Some(Kind::Clock(leading(first)? * 60.0 + sixtieths(second)?)),
        [hours, minutes, seconds] => {
            Some(Kind::FullClock(leading(hours)? * 3600.0 + sixtieths(minutes)? * 60.0 + sixtieths(seconds)?))
        }
        _ => None,
    }
}
