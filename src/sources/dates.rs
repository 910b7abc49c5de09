//! Dates as people and spreadsheets spell them. The order of day and month is decided for a whole column.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, bail};
use chrono::{NaiveDate, NaiveTime, Weekday};

use crate::model::activity::Start;
use crate::model::day::Day;
use crate::model::text::{headline, pattern};
use crate::workout::pieces::folded;
use crate::workout::words::{self, Language, month};

#[derive(Debug, Clone, Copy)]
pub struct Spelt {
    pub year: Option<i32>,
    /// Month and day, or the two numbers as written where their order is open.
    numbers: (u32, u32),
    order: Order,
    pub time: Option<NaiveTime>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Order {
    Known,
    /// With dots, which only day-first countries write.
    Dotted,
    Open,
}

/// The weekday of each folded word, all in the one language that has most of them. A letter that could be either
/// of two days is the next after the word before it.
pub fn weekdays(written: &[&str]) -> Vec<Option<Weekday>> {
    let distinct: BTreeSet<&str> = written.iter().copied().collect();
    let fits =
        |language: &Language| distinct.iter().filter(|word| language.weekdays(word).next().is_some()).count();
    let language = Language::all().rev().max_by_key(fits);
    let mut before = Weekday::Sun;
    let mut weekday = |word: &str| {
        let own: Vec<Weekday> = language.into_iter().flat_map(|language| language.weekdays(word)).collect();
        let next = own.into_iter().min_by_key(|day| day.days_since(before.succ()));
        before = next.or_else(|| words::weekdays(word).next())?;
        Some(before)
    };
    written.iter().map(|word| weekday(word)).collect()
}

/// The first of seven folded words, if they start the days of a week in order.
pub fn week_of(written: &[&str]) -> Option<Weekday> {
    let is_week = |(language, first): &(Language, Weekday)| {
        let days = std::iter::successors(Some(*first), |day| Some(day.succ()));
        written.len() == 7
            && written.iter().zip(days).all(|(word, day)| language.weekdays(word).any(|named| named == day))
    };
    let firsts = |language| (0..7).filter_map(move |day| Some((language, Weekday::try_from(day).ok()?)));
    Language::all().flat_map(firsts).find(is_week).map(|(_, first)| first)
}

pub fn spelt(text: &str) -> Option<Spelt> {
    let text = folded(text.trim());
    let clock = pattern!(
        r"(?:t|,?\s+)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?\s*([ap]m)?\s*(?:z|utc|[+-][0-9:]{2,5})?$"
    );
    let (date, time) = match clock.captures(&text) {
        None => (text.as_str(), None),
        Some(found) => {
            let part =
                |group| found.get(group).and_then(|part| part.as_str().parse::<u32>().ok()).unwrap_or(0);
            let hour =
                found.get(4).map_or(part(1), |half| part(1) % 12 + 12 * u32::from(half.as_str() == "pm"));
            (&text[..found.get(0)?.start()], Some(NaiveTime::from_hms_opt(hour, part(2), part(3))?))
        }
    };
    if let Some(serial) = pattern!(r"^([2-6][0-9]{4})([.,][0-9]+)?$").captures(date) {
        return from_serial(serial[0].replace(',', ".").parse().ok()?);
    }
    // "May 30 - June 5", "Jan 4-10" and "4-10 Jan" are ranges, and no dates with a year.
    if pattern!(r"\p{L}{3}\.? +[0-9]{1,2} ?- ?(?:[0-9]{1,2}\b|\p{L})|(?:^|\s)[0-9]{1,2}\.? ?- ?[0-9]{1,2}\.? +\p{L}{3}|\p{L} - [0-9]{1,2} \p{L}").is_match(date) {
        return None;
    }
    let (mut numbers, mut named_month) = (Vec::new(), None);
    for token in pattern!(r"[0-9]+|[^0-9\s,./()-]+").find_iter(date).map(|token| token.as_str()) {
        let is_weekday = token.len() >= 2 && words::weekdays(token).next().is_some();
        match token.parse::<u32>() {
            Ok(number) => numbers.push((number, token.len())),
            Err(_) if month(token).is_some() => named_month = month(token),
            Err(_) if is_weekday || ["st", "nd", "rd", "th", "of", "de", "er", "feira"].contains(&token) => {}
            Err(_) => return None,
        }
    }
    let year = |(number, digits): (u32, usize)| {
        i32::try_from(number).ok().map(|year| if digits == 2 { year + 2000 } else { year })
    };
    let open = if date.contains('.') { Order::Dotted } else { Order::Open };
    let (year, numbers, order) = match (named_month, &numbers[..]) {
        (None, &[(all, 8)]) => (year((all / 10_000, 4)), (all / 100 % 100, all % 100), Order::Known),
        (None, &[first @ (_, 4), (month, _), (day, _)]) => (year(first), (month, day), Order::Known),
        (None, &[(a, _), (b, _), last @ (_, 2 | 4)]) => (year(last), (a, b), open),
        (None, &[(a, ..=2), (b, ..=2)]) if date.contains('/') || date.ends_with('.') => (None, (a, b), open),
        (Some(month), &[first @ (_, 4), (day, _)]) => (year(first), (month, day), Order::Known),
        (Some(month), &[(day, _), last @ (_, 2 | 4)]) => (year(last), (month, day), Order::Known),
        (Some(month), &[(day, ..=2)]) => (None, (month, day), Order::Known),
        _ => return None,
    };
    Some(Spelt { year, numbers, order, time })
}

/// A spreadsheet's own count of days, as a cell that lost its date format shows it.
fn from_serial(serial: f64) -> Option<Spelt> {
    use chrono::Datelike;
    let date = (Day::literal(1899, 12, 30) + serial as i64).date();
    let time = NaiveTime::from_num_seconds_from_midnight_opt((serial.fract() * 86_400.0).round() as u32, 0);
    Some(Spelt { year: Some(date.year()), numbers: (date.month(), date.day()), order: Order::Known, time })
}

/// A date whose day and month are settled. It may still lack its year.
#[derive(Debug, Clone, Copy)]
pub struct Written<'a> {
    pub line: usize,
    text: &'a str,
    pub spelt: Spelt,
}

impl Written<'_> {
    pub fn in_year(&self, year: i32) -> Result<Day> {
        let (month, day) = self.spelt.numbers;
        NaiveDate::from_ymd_opt(self.spelt.year.unwrap_or(year), month, day)
            .and_then(Day::checked)
            .ok_or_else(|| {
                anyhow!(
                    "line {}: {:?} is not a date on the calendar; write it as YYYY-MM-DD",
                    self.line,
                    headline(self.text)
                )
            })
    }
}

/// Reads a column of (line number, text).
pub fn column<'a>(cells: impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<Written<'a>>> {
    let read = |(line, text): (usize, &'a str)| match spelt(text) {
        Some(spelt) => Ok(Written { line, text, spelt }),
        None if text.is_empty() => Err(anyhow!("line {line}: the date is missing; write it as YYYY-MM-DD")),
        None => Err(anyhow!("line {line}: {:?} is not a date; write it as YYYY-MM-DD", headline(text))),
    };
    let mut dates = cells.map(read).collect::<Result<Vec<_>>>()?;
    let unsettled = || dates.iter().filter(|date| date.spelt.order != Order::Known);
    let day_first = unsettled().find(|date| date.spelt.numbers.0 > 12);
    let month_first = unsettled().find(|date| date.spelt.numbers.1 > 12);
    let doubtful = unsettled()
        .find(|date| date.spelt.order == Order::Open && date.spelt.numbers.0 != date.spelt.numbers.1);
    let day_first = match (day_first, month_first, doubtful) {
        (Some(a), Some(b), _) => bail!(
            "line {} has the day first ({:?}) and line {} the month ({:?}); write dates as YYYY-MM-DD",
            a.line,
            a.text,
            b.line,
            b.text
        ),
        (None, None, Some(date)) => bail!(
            "line {}: {:?} is ambiguous, as the day or the month could be first; write dates as YYYY-MM-DD",
            date.line,
            date.text
        ),
        _ => month_first.is_none(),
    };
    for Spelt { numbers, order, .. } in dates.iter_mut().map(|date| &mut date.spelt) {
        if *order != Order::Known && day_first {
            *numbers = (numbers.1, numbers.0);
        }
    }
    Ok(dates)
}

/// Reads a column of dates that must have their year, and may have a time.
pub fn starts<'a>(cells: impl Iterator<Item = (usize, &'a str)>) -> Result<Vec<Start>> {
    let mut starts = Vec::new();
    for date in column(cells)? {
        let no_year = || format!("line {}: the date has no year; write it as YYYY-MM-DD", date.line);
        let day = date.in_year(date.spelt.year.with_context(no_year)?)?;
        starts.push(
            date.spelt.time.map_or(Start::SomeTimeOn(day), |time| Start::Local(day.date().and_time(time))),
        );
    }
    Ok(starts)
}
