//! The athlete's local days, and instants.

use std::fmt;
use std::ops::{Add, Sub};
use std::str::FromStr;

use chrono::{
    DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, TimeDelta, Utc, Weekday,
};
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A point in time, in whole seconds, so that it is always written `YYYY-MM-DDTHH:MM:SSZ`.
pub type Moment = DateTime<Utc>;

pub fn stamp(moment: Moment) -> String {
    moment.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// Dates outside these years are typing mistakes or broken clocks.
const YEARS: std::ops::RangeInclusive<i32> = 1900..=2200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Day(NaiveDate);

impl Day {
    pub const EARLIEST: Day = Day::literal(*YEARS.start(), 1, 1);
    pub const LATEST: Day = Day::literal(*YEARS.end(), 12, 31);

    pub const fn literal(year: i32, month: u32, day: u32) -> Day {
        match NaiveDate::from_ymd_opt(year, month, day) {
            Some(date) => Day(date),
            None => Day(NaiveDate::MIN),
        }
    }

    pub fn checked(date: NaiveDate) -> Option<Day> {
        YEARS.contains(&date.year()).then_some(Day(date))
    }

    pub fn of(wall_clock: NaiveDateTime) -> Day {
        Day(wall_clock.date())
    }

    pub fn at(moment: Moment, zone: Tz) -> Day {
        Day(moment.with_timezone(&zone).date_naive())
    }

    pub fn date(self) -> NaiveDate {
        self.0
    }

    pub fn midnight(self) -> NaiveDateTime {
        self.0.and_time(NaiveTime::MIN)
    }

    /// The first instant of the day, which is 01:00 where the clocks skip midnight.
    pub fn begins(self, zone: Tz) -> Moment {
        (0..3)
            .find_map(|hours| (self.midnight() + TimeDelta::hours(hours)).and_local_timezone(zone).earliest())
            .map_or(self.midnight().and_utc(), |start| start.to_utc())
    }

    pub fn monday(self) -> Day {
        self.start_of_week(Weekday::Mon)
    }

    pub fn start_of_week(self, first: Weekday) -> Day {
        self - i64::from(self.0.weekday().days_since(first))
    }

    pub fn week(self, first: Weekday) -> Span {
        let from = self.start_of_week(first);
        Span { from, to: from + 6 }
    }

    /// `Sunday`
    pub fn weekday(self) -> String {
        self.0.format("%A").to_string()
    }

    /// `21 Jun 2026`
    pub fn with_year(self) -> String {
        self.0.format("%-d %b %Y").to_string()
    }

    /// `Sun 21 Jun`
    pub fn short(self) -> String {
        self.0.format("%a %-d %b").to_string()
    }
}

impl Add<i64> for Day {
    type Output = Day;
    fn add(self, days: i64) -> Day {
        let bound = if days < 0 { Day::EARLIEST } else { Day::LATEST };
        TimeDelta::try_days(days).and_then(|delta| self.0.checked_add_signed(delta)).map_or(bound, Day)
    }
}

impl Sub<i64> for Day {
    type Output = Day;
    fn sub(self, days: i64) -> Day {
        self.add(days.saturating_neg())
    }
}

impl Sub for Day {
    type Output = i64;
    fn sub(self, earlier: Day) -> i64 {
        (self.0 - earlier.0).num_days()
    }
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Day {
    type Err = String;
    fn from_str(text: &str) -> Result<Day, String> {
        let text = text.trim();
        match text.parse() {
            Ok(date) if text.as_bytes().get(4) == Some(&b'-') => Day::checked(date).ok_or_else(|| {
                format!("{text:?} is not between the years {} and {}", YEARS.start(), YEARS.end())
            }),
            _ if text.contains('/') => {
                Err(format!("{text:?} is ambiguous between day and month; write it as YYYY-MM-DD"))
            }
            _ => Err(format!("{text:?} is not a date on the calendar; write it as YYYY-MM-DD")),
        }
    }
}

/// A date, or a day counted from the athlete's today.
#[derive(Debug, Clone, Copy)]
pub enum When {
    On(Day),
    FromToday(i64),
}

impl When {
    pub fn day(self, today: Day) -> Day {
        match self {
            When::On(day) => day,
            When::FromToday(days) => today + days,
        }
    }
}

impl FromStr for When {
    type Err = String;
    fn from_str(text: &str) -> Result<When, String> {
        match text.to_lowercase().as_str() {
            "yesterday" => Ok(When::FromToday(-1)),
            "today" => Ok(When::FromToday(0)),
            "tomorrow" => Ok(When::FromToday(1)),
            _ => text.parse().map(When::On),
        }
    }
}

/// A run of days, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    pub from: Day,
    pub to: Day,
}

impl Span {
    pub const ALL: Span = Span { from: Day::EARLIEST, to: Day::LATEST };

    pub fn day(day: Day) -> Span {
        Span { from: day, to: day }
    }

    /// Exactly `days` days, the last of which is `to`.
    pub fn ending(to: Day, days: i64) -> Span {
        Span { from: to - (days - 1), to }
    }

    pub fn days(self) -> i64 {
        self.to - self.from + 1
    }

    /// The equally long span that ends the day before this one starts.
    pub fn previous(self) -> Span {
        Span::ending(self.from - 1, self.days())
    }

    pub fn contains(self, day: Day) -> bool {
        self.from <= day && day <= self.to
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Day> {
        (0..self.days()).map(move |offset| self.from + offset)
    }

    /// The part of a date-ordered slice that falls inside.
    pub fn cut<T>(self, items: &[T], day_of: impl Fn(&T) -> Day) -> &[T] {
        let start = items.partition_point(|item| day_of(item) < self.from);
        let rest = &items[start..];
        &rest[..rest.partition_point(|item| day_of(item) <= self.to)]
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.from == self.to { self.from.fmt(f) } else { write!(f, "{} to {}", self.from, self.to) }
    }
}
