//! Dates as people and spreadsheets spell them. The order of day and month is decided for a whole column.

use anyhow::{Result, anyhow, bail};
use chrono::{NaiveDate, NaiveTime, Weekday};

use crate::model::day::Day;
use crate::model::text::{headline, pattern};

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

const MONTHS: [&[&str]; 12] = [
    &["january", "januar", "janvier", "januari", "enero", "janeiro", "gennaio"],
    &["february", "februar", "février", "februari", "febrero", "fevereiro", "febbraio"],
    &["march", "märz", "mars", "maart", "marzo", "março", "mrt", "mrz"],
    &["april", "avril", "abril", "aprile"],
    &["may", "mai", "mei", "mayo", "maio", "maggio"],
    &["june", "juni", "juin", "junio", "junho", "giugno"],
    &["july", "juli", "juillet", "julio", "julho", "luglio"],
    &["august", "août", "augustus", "agosto"],
    &["september", "septembre", "septiembre", "setembro", "settembre"],
    &["october", "oktober", "octobre", "octubre", "outubro", "ottobre"],
    &["november", "novembre", "noviembre", "novembro"],
    &["december", "dezember", "décembre", "diciembre", "dezembro", "dicembre"],
];

const WEEKDAYS: [&[&str]; 7] = [
    &["monday", "montag", "lundi", "maandag", "lunes", "lunedì", "segunda"],
    &["tuesday", "dienstag", "mardi", "dinsdag", "martes", "martedì", "terça"],
    &["wednesday", "weds", "mittwoch", "mercredi", "woensdag", "miércoles", "mercoledì", "quarta"],
    &["thursday", "donnerstag", "jeudi", "donderdag", "jueves", "giovedì", "quinta"],
    &["friday", "freitag", "vendredi", "vrijdag", "viernes", "venerdì", "sexta"],
    &["saturday", "samstag", "samedi", "zaterdag", "sábado", "sabato"],
    &["sunday", "sonntag", "dimanche", "zondag", "domingo", "domenica"],
];

/// Whether a word is the weekday's name or its start, down to one letter.
pub fn abbreviates(word: &str, weekday: Weekday) -> bool {
    let word = word.to_lowercase();
    let word = word.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    !word.is_empty()
        && WEEKDAYS[weekday.num_days_from_monday() as usize].iter().any(|name| name.starts_with(word))
}

fn month(word: &str) -> Option<u32> {
    if word.len() < 3 {
        return None;
    }
    let found = MONTHS.iter().position(|names| names.iter().any(|name| name.starts_with(word)));
    found.map(|index| index as u32 + 1)
}

pub fn spelt(text: &str) -> Option<Spelt> {
    let text = text.trim().to_lowercase();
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
    let (mut numbers, mut named_month) = (Vec::new(), None);
    for token in pattern!(r"[0-9]+|[^0-9\s,./()-]+").find_iter(date).map(|token| token.as_str()) {
        let is_weekday =
            token.len() >= 2 && WEEKDAYS.iter().flat_map(|names| *names).any(|name| name.starts_with(token));
        match token.parse::<u32>() {
            Ok(number) => numbers.push((number, token.len())),
            Err(_) if month(token).is_some() => named_month = month(token),
            Err(_) if is_weekday || ["st", "nd", "rd", "th", "of", "de"].contains(&token) => {}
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
