//! The name of a week.

use super::{first_date, means, start_of, words_of};
use crate::model::text::pattern;
use crate::sources::dates;
use crate::workout::pieces::folded;
use crate::workout::quantity;
use crate::workout::words::{self, Heading};

/// `Week 3`, `Semaine 1 à 4`, `W12 (Jan 5-11)`, `Race week`
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WeekLabel {
    /// The first and the last week that it stands for.
    pub numbers: Option<(i64, i64)>,
    /// Any day in it, as written.
    pub date: Option<String>,
    /// It has no number, but follows the weeks that have.
    pub is_the_last: bool,
    /// Whether its date is where it starts, if anything says.
    pub starts_on_date: Option<bool>,
}

impl WeekLabel {
    /// The label anywhere in a text, with where it starts and ends.
    pub fn within(text: &str) -> Option<(WeekLabel, usize, usize)> {
        let head = start_of(text);
        let word_first = pattern!(
            r"(?i)(\p{L}+)[ .:#]*(-?[0-9]{1,3})\b(?:\s*(?:[-–&+]|to|à|a|bis|tot|t/m|and|und|et|en|y|e)\s*([0-9]{1,2})\b(?:[-–]([0-9]{1,2})\b)?)?"
        );
        let number_first = pattern!(
            r"(?i)\b([0-9]{1,2})(?:st|nd|rd|th|\.|e|ère|ème|ª|º|a)\s*(\p{L}+)|^\W*([0-9]{1,2})\s+(\p{L}+)\s+(\p{L}+)"
        );
        let is_week = |word: &str| means(&folded(word), Heading::Week);
        for found in word_first.captures_iter(head).filter(|found| is_week(&found[1])) {
            let (whole, first) = (found.get_match(), found[2].parse::<i64>().ok()?);
            let after = &text[whole.end()..];
            // "Week 1 - 20 km" and "Week 1 - 5 Jan" are one week.
            let goes_on = words_of(after)
                .first()
                .is_some_and(|word| words::month(word).is_some() || quantity::is_unit(word))
                && !after.trim_start().starts_with([':', '(', '-', '–']);
            let last = found.get(4).or(found.get(3)).and_then(|last| last.as_str().parse().ok());
            let last = last.filter(|last| {
                !goes_on && !after.starts_with(['/', '.']) && (first..first + 13).contains(last)
            });
            // "Semana 2 Feb" has a date, and no number.
            let is_a_date = found.get(3).is_none()
                && pattern!(r"^ +\p{L}+\.?(?:\s*$|\s*[^\s0-9]|\s+[0-9]{4})").is_match(after);
            if is_a_date && words_of(after).first().is_some_and(|word| words::month(word).is_some()) {
                continue;
            }
            let end = if last.is_some() { whole.end() } else { found.get(2)?.end() };
            let label = WeekLabel {
                numbers: Some((first, last.unwrap_or(first))),
                date: first_date(&text[end..]),
                is_the_last: false,
                starts_on_date: Some(starts_on_date(text)),
            };
            return Some((label, whole.start(), end));
        }
        let found = number_first.captures(head)?;
        let (number, word) = (found.get(1).or(found.get(3))?, found.get(2).or(found.get(4))?);
        let counts_down = found
            .get(5)
            .is_none_or(|next| means(&folded(next.as_str()), Heading::ToGo) || next.as_str() == "to");
        let number = number.as_str().parse().ok().filter(|_| is_week(word.as_str()) && counts_down)?;
        let label = WeekLabel {
            numbers: Some((number, number)),
            date: first_date(&text[word.end()..]),
            is_the_last: false,
            starts_on_date: Some(starts_on_date(text)),
        };
        Some((label, found.get_match().start(), word.end()))
    }

    /// A heading that names a week by its date or in words.
    pub fn unnumbered(heading: &str) -> Option<WeekLabel> {
        let words = words_of(heading);
        let place = words.iter().position(|word| word.len() > 3 && means(word, Heading::Week))?;
        let is_the_last = words.iter().any(|word| means(word, Heading::LastWeek));
        let date = first_date(heading);
        let is_a_summary =
            words.iter().any(|word| means(word, Heading::Total | Heading::Notes | Heading::Summary));
        (date.is_some() || (place <= 2 && !is_a_summary)).then_some(WeekLabel {
            starts_on_date: Some(starts_on_date(heading)),
            numbers: None,
            date,
            is_the_last,
        })
    }

    /// The column's name may say which end of the week a date is.
    pub fn in_column(cell: &str, name: &str) -> WeekLabel {
        let label = WeekLabel::of_cell(cell);
        let says = |end: Heading| words_of(name).iter().any(|word| means(word, end));
        let by_name = (says(Heading::Start) || says(Heading::End)).then(|| !says(Heading::End));
        WeekLabel { starts_on_date: by_name.or(label.starts_on_date), ..label }
    }

    /// In a column of weeks, a number or a date needs no word.
    pub fn of_cell(cell: &str) -> WeekLabel {
        if dates::spelt(cell).is_some() {
            return WeekLabel { date: Some(cell.to_owned()), ..WeekLabel::default() };
        }
        // A spreadsheet may write 11 as `1.1E+01`.
        let as_number = cell.parse::<f64>().map(|number| number.to_string());
        let cell = as_number.as_deref().unwrap_or(cell);
        if let Some((label, ..)) = WeekLabel::within(cell) {
            return label;
        }
        let date = first_date(cell);
        let opens_with_date =
            date.as_ref().is_some_and(|date| words_of(date).first() == words_of(cell).first());
        let numbered = WeekLabel::within(&format!(
            "week {}",
            folded(cell).trim_start_matches(|c: char| !c.is_alphanumeric() && c != '-')
        ));
        match numbered.filter(|_| !opens_with_date) {
            Some((label, ..)) => label,
            None => WeekLabel {
                numbers: None,
                date,
                is_the_last: true,
                starts_on_date: Some(starts_on_date(cell)),
            },
        }
    }
}

/// A date in a heading, or the first of a range, is a week's start unless a word says otherwise.
fn starts_on_date(text: &str) -> bool {
    !words_of(text).iter().any(|word| means(word, Heading::End))
}
