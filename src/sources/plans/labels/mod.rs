//! How a plan names its weeks and its days, in a cell, a heading or the start of a line.

mod day;
mod week;

use enumset::EnumSet;

use crate::model::text::pattern;
use crate::workout::pieces::folded;
use crate::workout::words::{self, Heading};
pub use day::{DayLabel, WEEKDAYS};
pub use week::WeekLabel;

/// No label is longer, so longer text is not searched for one.
const LONGEST: usize = 120;

/// Folded. `PlannedDistanceInMeters` and `planned_distance (in meters)` give the same words, and `Run1` two.
pub fn words_of(name: &str) -> Vec<String> {
    let spaced = pattern!(r"(\p{Ll})(\p{Lu})").replace_all(start_of(name), "$1 $2");
    pattern!(r"\p{L}+|[0-9]+").find_iter(&folded(&spaced)).map(|word| word.as_str().to_owned()).collect()
}

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST)]
}

pub fn means(word: &str, headings: impl Into<EnumSet<Heading>>) -> bool {
    !words::heading(word).is_disjoint(headings.into())
}

pub fn opens_with(text: &str, headings: impl Into<EnumSet<Heading>> + Copy) -> bool {
    words_of(text).first().is_some_and(|word| means(word, headings))
}

pub fn mentions(text: &str, headings: impl Into<EnumSet<Heading>> + Copy) -> bool {
    words_of(text).iter().any(|word| means(word, headings))
}

/// The first date in a text. Of `5-11 Jan 2026`, that is the fifth.
pub fn first_date(text: &str) -> Option<String> {
    let text = start_of(text);
    let year = pattern!(r"\b20[0-9]{2}\b").find_iter(text).map(|year| year.as_str()).next();
    let numeric = pattern!(
        r"\b(?:[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}[./][0-9]{1,2}[./][0-9]{2,4}|[0-9]{1,2}\.[0-9]{1,2}\.|[0-9]{1,2}/[0-9]{1,2}\b(?:\s*[-–)]|$))"
    );
    let day_first = pattern!(
        r"\b([0-9]{1,2})(?:st|nd|rd|th|er|\.)?\s*(?:(?:[-–]|au|al|a|to|bis)\s*([0-9]{1,2})\.?)?\s*(?:de )?(\p{L}{3,})"
    );
    let month_first = pattern!(r"(\p{L}{3,})\.?\s+([0-9]{1,2})(?:\b|st|nd|rd|th)");
    let is_month = |word: &str| words::month(&folded(word)).is_some();
    let named = |day: &str, month: &str| {
        // The year at the end of "Dec 29 - Jan 4, 2026" is not the first day's.
        let year = year.filter(|_| words::month(&folded(month)) != Some(12));
        format!("{day} {month} {}", year.unwrap_or_default()).trim().to_owned()
    };
    let by_day = day_first.captures_iter(text).find(|found| is_month(&found[3])).map(|found| {
        // In "29-4 Jan" the month is the last day's.
        let is_in_order = |last: &regex::Match| last.as_str().parse::<u8>().ok() > found[1].parse().ok();
        let day = found.get(2).filter(|last| !is_in_order(last)).map_or(&found[1], |last| last.as_str());
        (found.get_match().start(), named(day, &found[3]))
    });
    let by_month = month_first
        .captures_iter(text)
        .find(|found| is_month(&found[1]))
        .map(|found| (found.get_match().start(), named(&found[2], &found[1])));
    let by_numbers = numeric
        .find(text)
        .map(|found| (found.start(), found.as_str().trim_end_matches([' ', '-', '–', ')']).to_owned()));
    [by_numbers, by_day, by_month].into_iter().flatten().min_by_key(|(start, _)| *start).map(|(_, date)| date)
}
