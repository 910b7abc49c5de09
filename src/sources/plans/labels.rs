//! How a plan names its weeks and its days, in a cell, a heading or the start of a line.

use enumset::EnumSet;

use crate::model::text::pattern;
use crate::sources::dates;
use crate::workout::pieces::folded;
use crate::workout::quantity;
use crate::workout::words::{self, Heading};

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
        let mut label = DayLabel::default();
        let mut rest = text.to_owned();
        if let Some(found) = pattern!(r"^(\p{L}+)\s*#?([0-9]{1,3})\b").captures(text)
            && means(&folded(&found[1]), Heading::Day)
        {
            (label.number, rest) = (found[2].parse().ok(), text[found[0].len()..].to_owned());
        }
        let words = words_of(&rest);
        let is_weekday =
            |word: &&String| words::weekdays(word).next().is_some() || means(word, Heading::Weekend);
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
            && (named.len() == 1 || named.iter().all(|word| word.len() > 1));
        label.is_range =
            named.len() == 2 && (rest.contains(['-', '–']) || words.iter().any(|word| *word == "to"));
        label.weekdays = named.into_iter().cloned().collect();
        if words.iter().any(|word| *word == "or") {
            label.weekdays.truncate(1);
        }
        (is_a_label && label != DayLabel::default()).then_some(label)
    }

    /// In a column of days, a number needs no word.
    pub fn of_cell(cell: &str) -> Option<DayLabel> {
        match cell.trim_end_matches('.').parse::<u16>() {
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
                label.ends_with(|c: char| c.is_ascii_digit())
                    && (quantity::length_of(&unit).is_some()
                        || quantity::time_of(&unit).is_some()
                        || unit == "x")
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

/// `Week 3`, `Semaine 1 à 4`, `W12 (Jan 5-11)`, `Race week`
#[derive(Debug, Clone, Default, PartialEq)]
pub struct WeekLabel {
    /// The first and the last week that it stands for.
    pub numbers: Option<(i64, i64)>,
    /// Any day in it, as written.
    pub date: Option<String>,
    /// It has no number, but follows the weeks that have.
    pub is_the_last: bool,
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
            let goes_on = words_of(after).first().is_some_and(|word| {
                words::month(word).is_some()
                    || quantity::length_of(word).is_some()
                    || quantity::time_of(word).is_some()
            }) && !after.trim_start().starts_with([':', '(', '-', '–']);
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
            numbers: None,
            date,
            is_the_last,
        })
    }

    /// In a column of weeks, a number or a date needs no word.
    pub fn of_cell(cell: &str) -> WeekLabel {
        if dates::spelt(cell).is_some() {
            return WeekLabel { date: Some(cell.to_owned()), ..WeekLabel::default() };
        }
        if let Some((label, ..)) = WeekLabel::within(cell) {
            return label;
        }
        let date = first_date(cell);
        let opens_with_date =
            date.as_ref().is_some_and(|date| words_of(date).first() == words_of(cell).first());
        let numbered = WeekLabel::within(&format!(
            "week {}",
            cell.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '-')
        ));
        match numbered.filter(|_| !opens_with_date) {
            Some((label, ..)) => label,
            None => WeekLabel { numbers: None, date, is_the_last: true },
        }
    }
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
