//! How much was trained: a ledger from which any period can be summed, and what holds for the whole history.

use chrono::{Datelike, Months, Weekday};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::activity::Sport;
use super::day::{Day, Span};
use super::judgment::details;
use super::labels::{EasyDays, Effort, NoLabel};
use super::units::{Load, Metres, Seconds};
use super::words;

details! {
    LedgerMonth: Ledger, NoLabel;
    Overview: Overview, NoLabel;
}

words! {
    /// A block is a plan, from its first day to its last.
    By { Week = "week", Month = "month", Year = "year", Block = "block" }
}

/// The periods that the calendar gives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stride {
    Week(Weekday),
    Month,
    Year,
}

impl Stride {
    pub fn of(by: By, week_starts: Weekday) -> Option<Stride> {
        match by {
            By::Week => Some(Stride::Week(week_starts)),
            By::Month => Some(Stride::Month),
            By::Year => Some(Stride::Year),
            By::Block => None,
        }
    }

    pub fn first_day(self, day: Day) -> Day {
        match self {
            Stride::Week(starts) => day.start_of_week(starts),
            Stride::Month => day - i64::from(day.date().day0()),
            Stride::Year => day - i64::from(day.date().ordinal0()),
        }
    }

    pub fn around(self, day: Day) -> Span {
        let months = match self {
            Stride::Week(starts) => return day.week(starts),
            Stride::Month => 1,
            Stride::Year => 12,
        };
        let first = self.first_day(day);
        let next = first.date().checked_add_months(Months::new(months)).unwrap_or(first.date());
        Span { from: first, to: Day::of(next.into()) - 1 }
    }

    /// The same place in the period before.
    pub fn before(self, day: Day) -> Day {
        match self {
            Stride::Week(_) => day - 7,
            Stride::Month => months_before(day, 1),
            Stride::Year => months_before(day, 12),
        }
    }

    /// The same place a year before, which in a week is the same weekday.
    pub fn a_year_before(self, day: Day) -> Day {
        match self {
            Stride::Week(_) => day - 52 * 7,
            Stride::Month | Stride::Year => months_before(day, 12),
        }
    }
}

fn months_before(day: Day, months: u32) -> Day {
    Day::of(day.date().checked_sub_months(Months::new(months)).unwrap_or(day.date()).into())
}

/// One counted activity. It is stored with no field names, since an answer reads hundreds.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(from = "PackedTally", into = "PackedTally")]
pub struct Tally {
    pub day: Day,
    pub sport: Sport,
    pub effort: Effort,
    pub distance: Metres,
    pub duration: Seconds,
    /// None where nothing measured it.
    pub ascent: Option<Metres>,
    pub load: Load,
}

type PackedTally = (i32, Sport, Effort, Metres, Seconds, Option<Metres>, Load);

impl From<Tally> for PackedTally {
    fn from(Tally { day, sport, effort, distance, duration, ascent, load }: Tally) -> PackedTally {
        ((day - Day::EARLIEST) as i32, sport, effort, distance, duration, ascent, load)
    }
}

impl From<PackedTally> for Tally {
    fn from((day, sport, effort, distance, duration, ascent, load): PackedTally) -> Tally {
        Tally { day: Day::EARLIEST + i64::from(day), sport, effort, distance, duration, ascent, load }
    }
}

/// A month's activities, in order. Its row has the month's first day.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LedgerMonth {
    pub tallies: Vec<Tally>,
}

/// What only the whole history can tell.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Overview {
    /// From the first activity to the last.
    pub trained: Span,
    /// The endurance sport, if any, with the most time in the last year of training.
    pub main_sport: Sport,
    /// The last closed day with no training.
    pub last_rest: Option<Day>,
    /// The days with an activity that its source does not show, in order.
    pub withheld: Vec<Day>,
    /// Each plan's days, oldest first.
    pub blocks: Vec<Span>,
    pub peaks: Vec<Peak>,
    pub easy_days: EasyCheck,
}

words!(Size { Distance = "distance", Duration = "duration" });

/// The biggest period of a kind, for one sport or for all.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Peak {
    pub by: By,
    pub sport: Option<Sport>,
    pub span: Span,
    pub of: Size,
    /// The only sport that it had, if there was but one.
    pub only_sport: Option<Sport>,
    pub distance: Metres,
    pub duration: Seconds,
}

/// Whether what was meant to be easy has lately been easy.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct EasyCheck {
    pub label: EasyDays,
    pub checked: usize,
    pub too_hard: usize,
    pub text: String,
}
