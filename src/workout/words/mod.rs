//! The word lists. A language is one file here and one line in [`LISTS`]; `en.txt` explains the format.

mod term;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use chrono::Weekday;
use enumset::EnumSet;

use super::pieces::{Piece, folded, pieces};
pub use term::{Heading, Term, Terms};

/// English comes first: its words serve in every language.
const LISTS: [&str; 7] = [
    include_str!("en.txt"),
    include_str!("de.txt"),
    include_str!("fr.txt"),
    include_str!("es.txt"),
    include_str!("pt.txt"),
    include_str!("nl.txt"),
    include_str!("it.txt"),
];
const ENGLISH: Language = Language(0);
const LONGEST_PHRASE: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Language(usize);

impl Language {
    pub fn all() -> impl DoubleEndedIterator<Item = Language> {
        (0..LISTS.len()).map(Language)
    }

    /// Those whose name starts with this folded word.
    pub fn weekdays(self, start: &str) -> impl Iterator<Item = Weekday> {
        let names = LEXICON.weekdays.iter().filter(move |(name, _, language)| {
            *language == self && !start.is_empty() && name.starts_with(start)
        });
        names.filter_map(|(_, number, _)| Weekday::try_from(number.saturating_sub(1)).ok())
    }
}

#[derive(Debug, Clone, Copy)]
struct Sense {
    language: Language,
    terms: Terms,
    /// Another language has the word too, so it counts only among others of its own.
    is_weak: bool,
}

#[derive(Default)]
struct Lexicon {
    senses: HashMap<String, Vec<Sense>>,
    phrase_openers: HashSet<String>,
    /// The starts and the ends of compound words.
    starts: Vec<(String, Sense)>,
    ends: Vec<(String, Sense)>,
    numbers: HashMap<String, f64>,
    headings: HashMap<String, EnumSet<Heading>>,
    weekdays: Vec<(String, u8, Language)>,
    months: Vec<(String, u8)>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    for (language, key, word) in listed() {
        lexicon.add(language, key, word);
    }
    lexicon
});

fn listed() -> impl Iterator<Item = (Language, &'static str, &'static str)> {
    let of_list = |(index, list): (usize, &'static str)| {
        let lines =
            list.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
        lines.flat_map(move |(keys, words)| {
            keys.split(' ')
                .flat_map(move |key| words.split(", ").map(move |word| (Language(index), key, word)))
        })
    };
    LISTS.into_iter().enumerate().flat_map(of_list)
}

fn key_of(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| piece.text.as_str()).collect::<Vec<_>>().join(" ")
}

impl Lexicon {
    /// None if the key is not known.
    fn add(&mut self, language: Language, key: &str, word: &str) -> Option<()> {
        match key.split_once('.') {
            Some(("heading", name)) => {
                *self.headings.entry(folded(word)).or_default() |= name.parse::<Heading>().ok()?
            }
            Some(("weekday", number)) => self.weekdays.push((folded(word), number.parse().ok()?, language)),
            Some(("month", number)) => self.months.push((folded(word), number.parse().ok()?)),
            Some(("number", number)) => drop(self.numbers.insert(folded(word), number.parse().ok()?)),
            _ => self.add_sense(language, key.parse().ok()?, word),
        }
        Some(())
    }

    fn add_sense(&mut self, language: Language, term: Term, word: &str) {
        let sense = Sense { language, terms: term.into(), is_weak: word.starts_with('?') };
        let word = word.trim_start_matches('?');
        if let Some(start) = word.strip_suffix('*') {
            return self.starts.push((folded(start), sense));
        }
        if let Some(end) = word.strip_prefix('*') {
            return self.ends.push((folded(end), sense));
        }
        let pieces = pieces(word);
        if let [first, _, ..] = &pieces[..] {
            self.phrase_openers.insert(first.text.clone());
        }
        let senses = self.senses.entry(key_of(&pieces)).or_default();
        match senses.iter_mut().find(|known| known.language == language) {
            Some(known) => known.terms |= term,
            None => senses.push(sense),
        }
    }

    fn of_compound<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a Sense> {
        let starts = self.starts.iter().filter(|(start, _)| word.starts_with(start.as_str()));
        starts.chain(self.ends.iter().filter(|(end, _)| word.ends_with(end.as_str()))).map(|(_, sense)| sense)
    }

    fn meaning(&self, key: &str, language: Language) -> Option<Terms> {
        let senses = self.senses.get(key)?;
        let own = senses.iter().find(|sense| sense.language == language);
        own.or_else(|| senses.iter().find(|sense| !sense.is_weak)).map(|sense| sense.terms)
    }
}

/// The language that most of these words belong to, leaving aside those that English has too.
pub fn language_of(pieces: &[Piece]) -> Language {
    let mut votes = [0_usize; LISTS.len()];
    for piece in pieces {
        let senses: Vec<&Sense> = match LEXICON.senses.get(&piece.text) {
            Some(senses) => senses.iter().collect(),
            None => LEXICON.of_compound(&piece.text).collect(),
        };
        if senses.iter().all(|sense| sense.language != ENGLISH) {
            for sense in senses.iter().filter(|sense| !sense.is_weak) {
                votes[sense.language.0] += 1;
            }
        }
    }
    Language((0..LISTS.len()).rev().max_by_key(|index| votes[*index]).unwrap_or(0))
}

/// The longest known phrase at the start: its meanings, and how many pieces it takes.
pub fn phrase(pieces: &[Piece], language: Language) -> Option<(Terms, usize)> {
    let first = &pieces.first()?.text;
    let longest = if LEXICON.phrase_openers.contains(first) { LONGEST_PHRASE.min(pieces.len()) } else { 1 };
    let whole = (1..=longest)
        .rev()
        .find_map(|length| Some((LEXICON.meaning(&key_of(&pieces[..length]), language)?, length)));
    whole.or_else(|| {
        let parts = LEXICON.of_compound(first).filter(|sense| !sense.is_weak || sense.language == language);
        parts.map(|sense| sense.terms).reduce(|a, b| a | b).map(|terms| (terms, 1))
    })
}

/// A single folded word's meanings.
pub fn terms(word: &str) -> Terms {
    LEXICON.meaning(word, ENGLISH).unwrap_or_default()
}

pub fn number(word: &str) -> Option<f64> {
    LEXICON.numbers.get(word).copied()
}

/// What a folded word means in a header, in any language.
pub fn heading(word: &str) -> EnumSet<Heading> {
    LEXICON.headings.get(word).copied().unwrap_or_default()
}

/// The weekdays whose name in some language starts with this folded word, English first.
pub fn weekdays(start: &str) -> impl Iterator<Item = Weekday> {
    Language::all().flat_map(move |language| language.weekdays(start))
}

/// From 1, for a folded name, or three letters of it and more.
pub fn month(start: &str) -> Option<u32> {
    let found = LEXICON.months.iter().find(|(name, _)| start.len() >= 3 && name.starts_with(start));
    found.map(|(_, number)| u32::from(*number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_every_list_is_understood() {
        for line in LISTS.iter().flat_map(|list| list.lines()) {
            assert!(line.is_empty() || line.starts_with('#') || line.contains(": "), "{line}");
        }
        let mut lexicon = Lexicon::default();
        for (language, key, word) in listed() {
            assert!(lexicon.add(language, key, word).is_some(), "{key}");
            assert!((1..=LONGEST_PHRASE).contains(&pieces(word).len()), "{word}");
        }
    }
}
