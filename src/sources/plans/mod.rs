//! Training plans: calendars, sheets, Markdown and text. Each layout finds entries and what names their days,
//! `schedule` dates them, and one grammar reads them all.

mod calendar;
mod column_name;
mod columns;
mod context;
mod document;
mod draft;
mod foreign;
mod found;
mod grid;
mod headless;
mod labels;
mod legend;
mod lists;
mod plain;
mod references;
mod rows;
mod schedule;
mod tables;

use anyhow::{Context, Result, bail, ensure};
use chrono_tz::Tz;

use super::sheet::{self, Line};
use crate::model::day::{Day, Span};
use crate::model::entry::{Entry, Form, Units};
use crate::model::plan::span_of;
use crate::model::text::{headline, pattern};
use crate::model::units::Unit;
use document::{Block, TextLine};
pub use draft::Draft;
pub use draft::{Dated, Doubts};
use found::Found;
use labels::WeekLabel;
use legend::Legend;
pub use plain::to_csv;
use schedule::Schedule;

pub const LARGEST: usize = 10 << 20;
const MOST_WORKOUTS: usize = 5000;
pub const MOST_A_DAY: usize = 12;
pub const LONGEST_DAYS: i64 = 5 * 366;
const MOST_WORDS: usize = 3 << 20;
const LONGEST_NOTES: usize = 8000;
const OPENING_LINES: usize = 12;
/// A plan that goes on for longer than this after its last race may have a goal that was not read as one.
const AFTER_THE_RACE_DAYS: i64 = 14;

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

/// Notes are kept up to a length beyond which none is read.
fn notes(text: &str) -> String {
    text.chars().take(LONGEST_NOTES).collect()
}

/// One day's text, as typed to `formd plan set`.
pub fn read_text(date: Day, words: &str, units: Units) -> Result<Draft> {
    ensure!(!words.trim().is_empty(), "the workout is empty; for a day off, write `rest`");
    let entry = Entry { form: Form::Typed, ..Entry::of_text(words.trim(), units) };
    Draft::of(vec![Dated { place: String::new(), date, entry }], Doubts::default())
}

pub fn read(bytes: &[u8], options: Options) -> Result<Draft> {
    ensure!(bytes.len() <= LARGEST, "it is over the limit of {} MiB for a plan", LARGEST >> 20);
    foreign::refuse_binary(bytes)?;
    let bytes = calendar::unfolded(bytes);
    let text = if sheet::is_zip(&bytes) { "".into() } else { sheet::text(&bytes)? };
    let mut doubts = Doubts::default();
    let (Schedule { mut entries, first_week }, opening) = if calendar::is_calendar(&text) {
        let (entries, name) = calendar::read(&text, options, &mut doubts)?;
        (Schedule { entries, first_week: None }, vec![name])
    } else {
        let blocks = if sheet::is_zip(&bytes) { of_workbook(&bytes, &mut doubts)? } else { of_text(&text)? };
        (of_blocks(&blocks, options, &mut doubts)?, opening(&blocks))
    };
    ensure!(entries.len() <= 4 * MOST_WORKOUTS, "it has over {MOST_WORKOUTS} workouts, which is the limit");
    check_words(entries.iter().map(|dated| words_in(&dated.entry)).sum())?;
    context::give(&mut entries, &opening, &mut doubts);
    let mut draft = Draft::of(entries, doubts)?;
    let span = checked_span(&draft)?;
    shift(&mut draft, span, first_week, options.anchor)?;
    Ok(draft)
}

fn words_in(entry: &Entry) -> usize {
    entry.text.len() + entry.notes.len()
}

/// Reading takes a second or two for each megabyte of them.
fn check_words(bytes: usize) -> Result<()> {
    ensure!(
        bytes <= MOST_WORDS,
        "its workouts have over {} MiB of text and notes, which is the limit",
        MOST_WORDS >> 20
    );
    Ok(())
}

fn is_a_plan(lines: &[Line]) -> bool {
    tables::header(lines).is_some() || headless::fits(lines)
}

/// The first sheet that holds a plan or, where the sheets are named for weeks, each of those.
fn of_workbook(bytes: &[u8], doubts: &mut Doubts) -> Result<Vec<Block>> {
    let sheets =
        sheet::worksheets(bytes).map_err(|error| anyhow::anyhow!("{error}. {}", foreign::WAY_OUT))?;
    let (mut plans, others): (Vec<_>, Vec<_>) = sheets.into_iter().partition(|(_, lines)| is_a_plan(lines));
    let is_a_week = |name: &str| WeekLabel::within(name).is_some();
    if plans.iter().filter(|(name, _)| is_a_week(name)).count() > 1 {
        plans.sort_by_key(|(name, _)| !is_a_week(name));
    }
    let taken = plans.iter().take_while(|(name, _)| is_a_week(name)).count().max(1).min(plans.len());
    let left: Vec<String> = plans.split_off(taken).into_iter().map(|(name, _)| name).collect();
    if !left.is_empty() {
        doubts.note("", format!("only the first worksheet that fits is read, and not: {}", left.join(", ")));
    }
    let mut blocks = Vec::new();
    for (name, lines) in plans {
        blocks.extend([Block::Text(TextLine::heading(1, &name)), Block::Table(lines)]);
    }
    // They may hold the legend.
    blocks.extend(others.into_iter().map(|(_, lines)| Block::Table(lines)));
    Ok(blocks)
}

fn of_text(text: &str) -> Result<Vec<Block>> {
    ensure!(!text.trim().is_empty(), "it is empty");
    foreign::refuse_json(text)?;
    if !document::has_a_table(text) {
        let fenced = document::only_code_fence(text);
        for candidate in fenced.as_deref().into_iter().chain([text]) {
            if let Some(lines) = as_a_sheet(candidate)? {
                return Ok(vec![Block::Table(lines)]);
            }
        }
        // After the sheets, whose cells may list steps as YAML would.
        foreign::refuse_yaml(text)?;
    }
    check_words(text.len())?;
    document::blocks(text)
}

/// By the separator that gives a header or, failing that, rows that need none.
fn as_a_sheet(text: &str) -> Result<Option<Vec<Line>>> {
    let with_header = |lines: &[Line]| tables::header(lines).filter(|header| is_tabular(&lines[*header..]));
    if let Some(found) = sheet::find(text.as_bytes(), with_header)? {
        return Ok(Some(found.lines));
    }
    let aligned = document::aligned(text);
    if tables::is_a_grid(&aligned) {
        return Ok(Some(aligned));
    }
    let without = |lines: &[Line]| (is_tabular(lines) && headless::fits(lines)).then_some(());
    Ok(sheet::find(text.as_bytes(), without)?.map(|found| found.lines))
}

/// Prose and lists have commas too, but not on most lines, and a sheet has no bullets.
fn is_tabular(lines: &[Line]) -> bool {
    let lines = &lines[..lines.len().min(200)];
    let parted = lines.iter().filter(|line| line.cells.len() > 1).count();
    let is_listed =
        |line: &&Line| ["- ", "* ", "• ", "**"].iter().any(|bullet| line.cell(0).starts_with(bullet));
    parted * 2 >= lines.len() && lines.iter().filter(is_listed).count() * 4 < lines.len()
}

fn of_blocks(blocks: &[Block], options: Options, doubts: &mut Doubts) -> Result<Schedule> {
    let mut found = Found::new(doubts);
    lists::read(blocks, options, &mut found)?;
    let has_a_header =
        |block: &Block| matches!(block, Block::Table(lines) if tables::header(lines).is_some());
    ensure!(
        !found.items.is_empty() || !blocks.iter().any(has_a_header),
        "it has no workouts under its header"
    );
    ensure!(
        !found.items.is_empty(),
        "no plan was found in it: it needs a table with `date` and `workout` or with the weekdays, a list by week or \
         by day, or to be an iCalendar file. {}",
        foreign::WAY_OUT
    );
    found.year = opening(blocks)
        .into_iter()
        .find_map(|line| pattern!(r"\b20[0-9]{2}\b").find(&line)?.as_str().parse().ok());
    references::resolve(&mut found);
    let legend = Legend::of(blocks);
    for item in &mut found.items {
        legend.spell_out(&mut item.entry);
    }
    schedule::schedule(&mut found, options)
}

/// The lines of text that the file starts with, its title first.
fn opening(blocks: &[Block]) -> Vec<String> {
    let lines = blocks.iter().flat_map(|block| match block {
        Block::Text(line) => vec![line.text.clone()],
        Block::Table(rows) => {
            rows.iter().take_while(|row| row.filled().count() == 1).map(|row| row.cells.concat()).collect()
        }
        Block::Rule => Vec::new(),
    });
    lines.take(OPENING_LINES).collect()
}

fn checked_span(draft: &Draft) -> Result<Span> {
    let planned = draft.planned();
    let span = span_of(&planned).context("it has no workouts")?;
    ensure!(
        span.days() <= LONGEST_DAYS,
        "it runs from {span}, over the limit of five years; check those two dates"
    );
    if let Some(day) = planned.chunk_by(|a, b| a.date == b.date).find(|day| day.len() > MOST_A_DAY) {
        bail!("{} has {} workouts, over the limit of {MOST_A_DAY} a day", day[0].date, day.len());
    }
    Ok(span)
}

/// Moves the plan to its anchor. A start on the first day of a week leaves the plan's weekdays as they are.
fn shift(draft: &mut Draft, span: Span, first_week: Option<Day>, anchor: Option<Anchor>) -> Result<()> {
    let planned = draft.planned();
    let shift = match anchor {
        None => return Ok(()),
        Some(Anchor::Start(start)) => {
            let week = first_week.filter(|week| (start - *week) % 7 == 0);
            week.map_or(start - span.from, |week| start - week - (span.from - week).div_euclid(7) * 7)
        }
        Some(Anchor::Race(race)) => {
            let last_race = planned.iter().rfind(|planned| planned.workout.is_race());
            if let Some(last) = last_race.filter(|last| span.to - last.date > AFTER_THE_RACE_DAYS) {
                let (name, days) = (headline(&last.workout.text), span.to - last.date);
                draft.doubts.note(
                    "",
                    format!(
                        "--race is taken as the day of {name:?}, though the plan goes on for {days} days"
                    ),
                );
            }
            race - last_race.map_or(span.to, |last| last.date)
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
    Ok(())
}
