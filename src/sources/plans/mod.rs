//! Training plans: a row a day, a week grid, or a calendar. One parser reads every workout's text.

mod calendar;
mod columns;
mod grid;
mod plain;
mod rows;

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail, ensure};
use chrono::Datelike;
use chrono_tz::Tz;

use super::dates::Written;
use super::sheet::{self, Line};
use crate::model::day::Day;
use crate::model::entry::{Entry, EntryId, Form, Units};
use crate::model::plan::{Library, Planned, Slot, WorkoutId, span_of};

use crate::model::units::Unit;
use crate::workout;
pub use plain::to_csv;

pub const LARGEST: usize = 10 << 20;
const MOST_WORKOUTS: usize = 5000;
pub const MOST_A_DAY: usize = 12;
pub const LONGEST_DAYS: i64 = 5 * 366;
const LONGEST_NOTES: usize = 8000;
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
    /// By date.
    pub slots: Vec<Slot>,
    pub entries: HashMap<EntryId, Entry>,
    pub library: Library,
    pub doubts: Doubts,
    /// How many have been read so far.
    workouts: usize,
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
    /// The workouts, tidied.
    pub fn planned(&self) -> Vec<Planned> {
        self.library.planned(&self.slots)
    }

    fn add(&mut self, place: &str, date: Day, entry: Entry) -> Result<()> {
        self.read_entry(place, date, entry).with_context(|| place.to_owned())?;
        ensure!(self.workouts <= MOST_WORKOUTS, "it has over {MOST_WORKOUTS} workouts, which is the limit");
        Ok(())
    }

    fn read_entry(&mut self, place: &str, date: Day, entry: Entry) -> Result<()> {
        let mut doubts = Vec::new();
        let workouts = workout::read(&entry, &mut doubts)?;
        for doubt in doubts {
            self.doubts.note(place, doubt);
        }
        let id = entry.id();
        self.workouts += workouts.len();
        self.slots.push(Slot { date, workout: WorkoutId::whole(id.clone()) });
        self.library.0.insert(id.clone(), workouts);
        self.entries.insert(id, entry);
        Ok(())
    }
}

/// Notes are kept up to a length beyond which none is read.
fn notes(text: &str) -> String {
    text.chars().take(LONGEST_NOTES).collect()
}

/// One day's text, as typed to `formd plan set`.
pub fn read_text(date: Day, words: &str, units: Units) -> Result<Draft> {
    ensure!(!words.trim().is_empty(), "the workout is empty; for a day off, write `rest`");
    let mut draft = Draft::default();
    draft.read_entry("", date, Entry { form: Form::Typed, ..Entry::of_text(words.trim(), units) })?;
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
        if let Some(caution) = found.caution() {
            draft.doubts.note("", caution);
        }
        draft
    };
    draft.slots.sort_by_key(|slot| slot.date);
    let planned = draft.planned();
    let span = span_of(&planned).context("it has no workouts")?;
    ensure!(
        span.days() <= LONGEST_DAYS,
        "it runs from {span}, over the limit of five years; check those two dates"
    );
    if let Some(day) = planned.chunk_by(|a, b| a.date == b.date).find(|day| day.len() > MOST_A_DAY) {
        bail!("{} has {} workouts, over the limit of {MOST_A_DAY} a day", day[0].date, day.len());
    }
    let shift = match options.anchor {
        None => 0,
        Some(Anchor::Start(start)) => start - span.from,
        Some(Anchor::Race(race)) => {
            race - planned
                .iter()
                .rfind(|planned| planned.workout.is_race())
                .map_or(span.to, |last_race| last_race.date)
        }
    };
    if shift % 7 != 0 {
        let (was, is) = (span.from.weekday(), (span.from + shift).weekday());
        draft.doubts.note("", format!("the date given moves the plan's {was}s to {is}s"));
    }
    for slot in &mut draft.slots {
        slot.date = slot.date + shift;
    }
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
