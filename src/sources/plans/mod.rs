//! Training plans: a row a day, a week grid, or a calendar. One parser reads every workout's text.

mod calendar;
mod columns;
mod grid;
mod plain;
mod rows;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use chrono::Datelike;
use chrono_tz::Tz;

use super::dates::Written;
use super::sheet::{self, Line};
use crate::model::day::Day;
use crate::model::plan::{Workout, span_of, tidy};
use crate::model::units::Unit;
use crate::workout::text;
pub use plain::to_csv;

pub const LARGEST: usize = 10 << 20;
const MOST_WORKOUTS: usize = 5000;
pub const MOST_A_DAY: usize = 12;
pub const LONGEST_DAYS: i64 = 5 * 366;
const HEADER_WITHIN: usize = 30;

#[derive(Debug, Clone, Copy)]
pub enum Anchor {
    Start(Day),
    Race(Day),
}

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub unit: Option<Unit>,
    pub anchor: Option<Anchor>,
    /// For calendar events that are given in UTC.
    pub timezone: Tz,
    /// Where a repeating event with no end is cut off from.
    pub today: Day,
}

/// What was understood, with everything that a person should check.
#[derive(Debug, Default)]
pub struct Draft {
    pub workouts: Vec<Workout>,
    pub doubts: Doubts,
}

/// Each doubt once, with the places that raised it.
#[derive(Debug, Default)]
pub struct Doubts(BTreeMap<String, Vec<String>>);

impl Doubts {
    fn note(&mut self, place: &str, doubt: String) {
        self.0.entry(doubt).or_default().extend((!place.is_empty()).then(|| place.to_owned()));
    }

    pub fn lines(&self) -> Vec<String> {
        let line = |(doubt, places): (&String, &Vec<String>)| match &places[..] {
            [] => doubt.clone(),
            [place] => format!("{place}: {doubt}"),
            [first, rest @ ..] => format!("{first} and {} more: {doubt}", rest.len()),
        };
        self.0.iter().map(line).collect()
    }
}

impl Draft {
    /// Reads one entry's text as a workout, or as several if it names several sports.
    fn add(&mut self, place: &str, date: Day, entry: &text::Entry) -> Result<()> {
        let mut doubts = Vec::new();
        self.workouts.extend(text::read(date, entry, &mut doubts).with_context(|| place.to_owned())?);
        doubts.into_iter().for_each(|doubt| self.doubts.note(place, doubt));
        ensure!(
            self.workouts.len() <= MOST_WORKOUTS,
            "it has over {MOST_WORKOUTS} workouts, which is the limit"
        );
        Ok(())
    }
}

/// One day's text, as typed to `formd plan set`. `usual` settles a pace or an `m` that the text leaves open.
pub fn read_text(date: Day, words: &str, usual: Unit) -> Result<Draft> {
    let mut draft = Draft::default();
    let units = text::Units { stated: None, usual: Some(usual) };
    ensure!(!words.trim().is_empty(), "the workout is empty; for a day off, write `rest`");
    let mut doubts = Vec::new();
    draft.workouts = text::read(date, &text::Entry::new(words.trim(), units), &mut doubts)?;
    doubts.into_iter().for_each(|doubt| draft.doubts.note("", doubt));
    Ok(draft)
}

enum Layout {
    Rows(Box<columns::Columns>),
    Grid(grid::Header),
}

fn layout(lines: &[Line]) -> Option<(usize, Layout)> {
    lines.iter().take(HEADER_WITHIN).enumerate().find_map(|(index, line)| {
        let layout = grid::Header::of(line)
            .map(Layout::Grid)
            .or_else(|| columns::Columns::of(line).map(Box::new).map(Layout::Rows));
        Some((index, layout?))
    })
}

pub fn read(bytes: &[u8], options: Options) -> Result<Draft> {
    ensure!(bytes.len() <= LARGEST, "it is over the limit of {} MiB for a plan", LARGEST >> 20);
    let text = if sheet::is_zip(bytes) { "".into() } else { sheet::text(bytes)? };
    let mut draft = if calendar::is_calendar(&text) {
        calendar::read(&text, options)?
    } else {
        ensure!(sheet::is_zip(bytes) || !text.trim().is_empty(), "it is empty");
        let found = sheet::find(bytes, layout)?.context(
            "no plan was found in it: it needs a header row with `date` and `workout`, or with the seven weekdays, \
             or to be an iCalendar file",
        )?;
        let mut draft = match &found.layout {
            (header, Layout::Rows(columns)) => rows::read(&found.lines[*header..], columns, options)?,
            (header, Layout::Grid(grid)) => grid::read(&found.lines[*header..], grid, options)?,
        };
        found.caution().into_iter().for_each(|caution| draft.doubts.note("", caution));
        draft
    };
    tidy(&mut draft.workouts);
    let span = span_of(&draft.workouts).context("it has no workouts")?;
    ensure!(
        span.days() <= LONGEST_DAYS,
        "it runs from {span}, over the limit of five years; check those two dates"
    );
    if let Some(day) = draft.workouts.chunk_by(|a, b| a.date == b.date).find(|day| day.len() > MOST_A_DAY) {
        bail!("{} has {} workouts, over the limit of {MOST_A_DAY} a day", day[0].date, day.len());
    }
    let shift = match options.anchor {
        None => 0,
        Some(Anchor::Start(start)) => start - span.from,
        Some(Anchor::Race(race)) => {
            race - draft.workouts.iter().rfind(|it| it.is_race()).map_or(span.to, |it| it.date)
        }
    };
    if shift % 7 != 0 {
        let (was, is) = (span.from.weekday(), (span.from + shift).weekday());
        draft.doubts.note("", format!("the date given moves the plan's {was}s to {is}s"));
    }
    draft.workouts.iter_mut().for_each(|workout| workout.date = workout.date + shift);
    let in_range = |day: Day| Day::checked(day.date()).is_some();
    ensure!(
        in_range(span.from + shift) && in_range(span.to + shift),
        "the date given puts the plan out of range"
    );
    Ok(draft)
}

const NEEDS_ANCHOR: &str = "pass --start with the plan's first day, or --race with its race day";

/// A Monday on which to lay out a plan that has no dates, until the anchor moves it.
fn undated_monday(options: Options) -> Result<Day> {
    ensure!(options.anchor.is_some(), "the plan has no dates: {NEEDS_ANCHOR}");
    Ok(options.today.monday())
}

/// Dates without a year take the one that keeps each nearest to its neighbour, starting from the anchor.
fn with_years(dates: &[Written], options: Options) -> Result<Vec<Day>> {
    let backwards = matches!(options.anchor, Some(Anchor::Race(_)));
    let mut near = options.anchor.map(|(Anchor::Start(day) | Anchor::Race(day))| day);
    let mut ordered: Vec<&Written> = dates.iter().collect();
    if backwards {
        ordered.reverse();
    }
    let mut days = Vec::new();
    for date in ordered {
        let day = match (date.spelt.year, near) {
            (Some(year), _) => date.in_year(year)?,
            (None, None) => bail!("line {}: the date has no year: {NEEDS_ANCHOR}", date.line),
            (None, Some(near)) => {
                let candidates = (-1..=1).filter_map(|offset| date.in_year(near.date().year() + offset).ok());
                candidates
                    .min_by_key(|day| (*day - near).abs())
                    .map_or_else(|| date.in_year(near.date().year()), Ok)?
            }
        };
        near = Some(day);
        days.push(day);
    }
    if backwards {
        days.reverse();
    }
    Ok(days)
}
