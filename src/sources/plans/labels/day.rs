//! The name of a day.

use super::{LONGEST, means, start_of, words_of};
use crate::model::text::pattern;
use crate::sources::dates;
use crate::workout::pieces::folded;
use crate::workout::quantity;
use crate::workout::words::{self, Heading};

pub const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// `Monday`, `Day 3`, `Tue 5 Jan`, `Mon/Wed/Fri`
#[derive(Debug, Clone, Default, PartialEq)]
pub struct DayLabel {
    /// As written, since the order of day and month is decided for all together.
    pub date: Option<String>,
    /// Folded words, since their language is too.
    pub weekdays: Vec<String>,
    /// From the first of two weekdays to the second.
    pub is_range: bool,
    pub number: Option<i64>,
}

impl DayLabel {
    pub fn weekday(word: &str) -> DayLabel {
        DayLabel { weekdays: vec![word.to_owned()], ..DayLabel::default() }
    }

    /// None unless all of the text is such a label.
    pub fn of(text: &str) -> Option<DayLabel> {
        let text = text.trim_matches(|c: char| !c.is_alphanumeric() && c != '.');
        if text.len() > LONGEST {
            return None;
        }
        if let [number, .., last] = &words_of(text)[..]
            && means(last, Heading::Feira)
            && let Some(name) =
                number.parse::<usize>().ok().and_then(|number| WEEKDAYS[..5].get(number.checked_sub(2)?))
            && text.len() <= "2ª - feira".len()
        {
            return Some(DayLabel::weekday(name));
        }
        let mut label = DayLabel::default();
        let mut rest = text.to_owned();
        if let Some(found) = pattern!(r"^(\p{L}+)\s*#?([0-9]{1,3})\b").captures(text)
            && means(&folded(&found[1]), Heading::Day)
        {
            (label.number, rest) = (found[2].parse().ok(), text[found[0].len()..].to_owned());
        }
        let words = words_of(&rest);
        let is_weekday = |word: &&String| {
            (words::weekdays(word).next().is_some() && !means(word, Heading::Same))
                || means(word, Heading::Weekend)
        };
        if dates::spelt(&rest).is_some() {
            let named = words.iter().filter(is_weekday).find(|word| {
                word.len() >= 2 && words::month(word).is_none() && !means(word, Heading::Filler)
            });
            label.weekdays = named.cloned().into_iter().collect();
            label.date = Some(rest.trim_start_matches(|c: char| !c.is_alphanumeric()).to_owned());
            return Some(label);
        }
        let (numbers, words): (Vec<&String>, Vec<&String>) =
            words.iter().partition(|word| word.parse::<u8>().is_ok());
        let is_a_link = |word: &&String| {
            words::terms(word).contains(words::Term::And)
                || ["to", "or", "feira", "st", "nd", "rd", "th"].contains(&word.as_str()) && words.len() > 1
        };
        let named: Vec<&String> = words.iter().copied().filter(|word| !is_a_link(word)).collect();
        // "Mon 19" has its day of the month, which tells nothing by itself.
        let is_a_label = named.iter().all(is_weekday)
            && numbers.len() <= usize::from(named.len() == 1)
            && (named.len() == 1 || (named.iter().all(|word| word.len() > 1) && !rest.contains(':')));
        label.is_range =
            named.len() == 2 && (rest.contains(['-', '–']) || words.iter().any(|word| *word == "to"));
        label.weekdays = named.into_iter().cloned().collect();
        if words.iter().any(|word| *word == "or") {
            label.weekdays.truncate(1);
        }
        (is_a_label && label != DayLabel::default()).then_some(label)
    }

    /// The one weekday that a text names in passing: "5 km on Monday", "Long run (Sat)".
    pub fn within(text: &str) -> Option<DayLabel> {
        let bracketed = pattern!(r"\((\p{L}{3,})\.?\)").captures(text).map(|found| folded(&found[1]));
        let is_named = |word: &String| {
            (word.len() > 5 || Some(word) == bracketed.as_ref()) && words::weekdays(word).next().is_some()
        };
        match &words_of(text).into_iter().filter(is_named).collect::<Vec<_>>()[..] {
            [only] => Some(DayLabel::weekday(only)),
            _ => None,
        }
    }

    /// In a column of days, a number needs no word.
    pub fn of_cell(cell: &str) -> Option<DayLabel> {
        match folded(cell).trim_end_matches(".0").trim_end_matches('.').parse::<u16>() {
            Ok(number) if number < 2000 => {
                Some(DayLabel { number: Some(number.into()), ..DayLabel::default() })
            }
            _ => DayLabel::of(cell).or_else(|| DayLabel::of(cell.split(['(', '\n']).next()?)),
        }
    }

    /// With whatever the other has and this lacks.
    pub fn and(self, other: DayLabel) -> DayLabel {
        let named = if self.weekdays.is_empty() { &other } else { &self };
        let (weekdays, is_range) = (named.weekdays.clone(), named.is_range);
        DayLabel { weekdays, is_range, date: self.date.or(other.date), number: self.number.or(other.number) }
    }

    /// The label at the start of a line, what follows it, and whether a mark such as a colon parts the two.
    pub fn opening(line: &str) -> Option<(DayLabel, &str, bool)> {
        let head = start_of(line);
        let marks = pattern!(
            r"\s*(?::(?:\s+|$)|[|\t;—=→•·]|\s[-–]\s|\s[-–]$|--|,\s)\s*|\s{2,}|(?<colon>[\p{L}.)]:)|$"
        );
        let mut cuts = marks.captures_iter(head).take(3).map(|found| match found.name("colon") {
            Some(colon) => (colon.end() - 1, colon.end()),
            None => (found.get_match().start(), found.get_match().end()),
        });
        let label_before = |(end, rest): (usize, usize)| {
            let label = DayLabel::of(&line[..end])
                .filter(|label| label.weekdays.iter().all(|word| word.len() > 1))?;
            let is_cut_short = rest == head.len() && head.len() < line.len();
            // In "Mon 5: easy" the number is the date's, but in "Mon 5" it is the workout.
            let is_a_workout = end == line.len()
                && label.date.is_none()
                && label.number.is_none()
                && line.ends_with(|c: char| c.is_ascii_digit());
            (!is_cut_short && !is_a_workout).then(|| (label, line[rest..].trim(), true))
        };
        let by_mark = cuts.by_ref().filter_map(label_before).last();
        let by_space = || {
            let spaces =
                head.match_indices(' ').take(5).map(|(place, _)| (&line[..place], line[place..].trim()));
            let ends_in_a_figure = |label: &str, rest: &str| {
                let unit = words_of(rest).into_iter().next().unwrap_or_default();
                label.ends_with(|c: char| c.is_ascii_digit()) && (quantity::is_unit(&unit) || unit == "x")
            };
            let labels =
                spaces.filter(|(label, rest)| !ends_in_a_figure(label, rest)).filter_map(|(text, rest)| {
                    let label = DayLabel::of(text)?;
                    let has_stray_number = label.date.is_none()
                        && label.number.is_none()
                        && text.contains(|c: char| c.is_ascii_digit());
                    let has_short_year =
                        label.date.as_deref().and_then(dates::spelt).is_some_and(|date| date.year.is_some())
                            && !pattern!("[0-9]{4}|[0-9][./-][0-9]").is_match(text);
                    (!has_stray_number && !has_short_year && label.weekdays.iter().all(|word| word.len() > 1))
                        .then_some((label, rest, false))
                });
            labels.last()
        };
        match (by_mark, by_space()) {
            (Some(marked), Some(spaced)) if spaced.0 != marked.0 && spaced.1.len() < marked.1.len() => {
                Some(spaced)
            }
            (marked, spaced) => marked.or(spaced),
        }
    }
}
