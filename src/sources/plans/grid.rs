//! A plan with a row for each week and a column for each weekday.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use chrono::{Datelike, Weekday};

use super::{Draft, Options, columns};
use crate::model::day::Day;
use crate::model::entry::{Entry, Units};
use crate::model::text::pattern;
use crate::sources::dates::{self, Written};
use crate::sources::sheet::Line;
use crate::workout::vocabulary;

#[derive(Debug)]
pub struct Header {
    first_column: usize,
    first_weekday: Weekday,
    /// The column that numbers or dates the weeks.
    week: Option<usize>,
}

impl Header {
    /// Seven columns in a row that name the weekdays in order, from any of them, or `Day 1` to `Day 7`.
    pub fn of(line: &Line) -> Option<Header> {
        let names_week = |first_column: usize, first_weekday: Weekday| {
            let weekdays = std::iter::successors(Some(first_weekday), |day| Some(day.succ()));
            weekdays.zip(0..7).all(|(weekday, offset)| {
                let name = line.cell(first_column + offset);
                dates::abbreviates(name, weekday)
                    || columns::words_of(name).concat() == format!("day{}", offset + 1)
            })
        };
        let starts =
            (0..line.cells.len()).flat_map(|column| (0..7).map(move |day| (column, Weekday::try_from(day))));
        let mut starts = starts.filter_map(|(column, weekday)| Some((column, weekday.ok()?)));
        let (first_column, first_weekday) = starts.find(|&(column, weekday)| names_week(column, weekday))?;
        let is_week =
            |column: &usize| pattern!(r"(?i)^(?:w\b|wk|week\b|woche|sema)").is_match(line.cell(*column));
        Some(Header {
            first_column,
            first_weekday,
            week: (0..first_column).find(is_week).or((first_column > 0).then_some(0)),
        })
    }

    /// The cells to the left of the days, which label the line.
    fn labels(&self, line: &Line) -> String {
        line.cells[..self.first_column.min(line.cells.len())].join(" ").to_lowercase()
    }

    /// A line of dates above a week's workouts, as in a wall calendar.
    fn is_date_line(&self, line: &Line) -> bool {
        self.cells(line).all(|cell| dates::spelt(cell).is_some())
    }

    fn cells<'a>(&self, line: &'a Line) -> impl Iterator<Item = &'a str> {
        (self.first_column..self.first_column + 7).map(|column| line.cell(column))
    }
}

/// `2027-01-05: 3 mi run`
fn dated(cell: &str) -> Option<(Day, &str)> {
    let (date, text) = cell.split_once(':').unwrap_or((cell, ""));
    Some((date.parse().ok()?, text.trim()))
}

/// `lines` starts with the header.
pub fn read(lines: &[Line], grid: &Header, options: Options) -> Result<Draft> {
    let mut draft = Draft::default();
    let (header, body) = lines.split_first().context("it is empty")?;
    let weeks = weeks(body, header, grid, &mut draft);
    let cells = weeks.iter().flatten().flat_map(|line| grid.cells(line));
    let units = Units::new(options.unit.or(columns::unit_in(header)), vocabulary::only_unit(cells));
    // A workout is written out in steps once, and after that only named.
    let mut steps_by_name: HashMap<&str, &str> = HashMap::new();

    for (week, start) in weeks.iter().zip(starts(&weeks, header, grid, options)?) {
        let rows: Vec<&&Line> = week.iter().filter(|line| !grid.is_date_line(line)).collect();
        for line in &rows {
            // A week with a line for each sport names it beside the week's number.
            let sport = if rows.len() > 1 { vocabulary::sport(&grid.labels(line)) } else { None };
            for (offset, cell) in (0..).zip(grid.cells(line)) {
                let (date, text) = dated(cell).unwrap_or((start + offset, cell));
                let notes = match text.split_once('\n') {
                    Some((title, steps)) => {
                        steps_by_name
                            .insert(title.split_once(':').map_or(title, |(_, name)| name).trim(), steps);
                        ""
                    }
                    None => steps_by_name.get(text).copied().unwrap_or_default(),
                };
                let place =
                    format!("line {}, {}", line.number, header.cell(grid.first_column + offset as usize));
                let text = if text.is_empty() { "Rest" } else { text };
                let mut entry = Entry { notes: super::notes(notes), ..Entry::of_text(text, units) };
                entry.cells.sport = sport.map(|sport| sport.to_string());
                draft.add(&place, date, entry)?;
            }
        }
    }
    Ok(draft)
}

/// The lines of each week. An unlabelled line belongs to the week above it, unless it is past the last week.
fn weeks<'a>(body: &'a [Line], header: &Line, grid: &Header, draft: &mut Draft) -> Vec<Vec<&'a Line>> {
    let is_total = |line: &Line| {
        pattern!(
            r"^\s*(?:(?:grand )?totals?|sum|notes?|key|legend)\b|\b(?:actuals?|done|completed|results?)\b"
        )
        .is_match(&grid.labels(line))
    };
    let by_date_lines = body.iter().any(|line| grid.is_date_line(line));
    let has_days = |line: &Line| grid.cells(line).any(|cell| !cell.is_empty());
    let labelled = grid.week.is_some() && body.iter().any(|line| !line.cell(grid.week).is_empty());
    let opens_week = |line: &Line| {
        let label = line.cell(grid.week);
        // A week with nothing in it still has a number or a date; a phase's heading has neither.
        let is_empty_week =
            dates::spelt(label).is_some() || pattern!(r"(?i)^(?:w\w*\.? ?)?[0-9]+$").is_match(label);
        match has_days(line) {
            _ if by_date_lines => grid.is_date_line(line),
            true => !is_total(line) && (!labelled || !label.is_empty()),
            false => is_empty_week,
        }
    };
    let last_week = body.iter().rposition(opens_week).unwrap_or(0);
    let same_label = |week: &[&Line], line: &Line| {
        line.cell(grid.week).contains(|c: char| c.is_ascii_digit())
            && week[0].cell(grid.week) == line.cell(grid.week)
    };
    let mut weeks: Vec<Vec<&Line>> = Vec::new();
    for (index, line) in body.iter().enumerate().filter(|(_, line)| line.cells != header.cells) {
        match weeks.last_mut() {
            Some(week) if same_label(week, line) && !is_total(line) => week.push(line),
            _ if opens_week(line) => weeks.push(vec![line]),
            _ if !has_days(line) => {}
            Some(week)
                if !is_total(line)
                    && (index < last_week
                        || by_date_lines
                        || vocabulary::sport(&grid.labels(line)).is_some()) =>
            {
                week.push(line)
            }
            _ => draft.doubts.note(
                &format!("line {}", line.number),
                "not part of what is planned, so passed over".to_owned(),
            ),
        }
    }
    weeks
}

/// Each week's first day: from its cells, else from a column of dates, else one week after another.
fn starts(weeks: &[Vec<&Line>], header: &Line, grid: &Header, options: Options) -> Result<Vec<Day>> {
    let from_cells = |week: &Vec<&Line>| {
        (0..).zip(grid.cells(week[0])).find_map(|(offset, cell)| Some(dated(cell)?.0 - offset))
    };
    if let Some(starts) = weeks.iter().map(from_cells).collect() {
        return Ok(starts);
    }
    let is_dated = |column: &usize| weeks.iter().all(|week| dates::spelt(week[0].cell(*column)).is_some());
    if let Some(column) = [grid.first_column].into_iter().chain(0..grid.first_column).find(is_dated) {
        let written: Vec<Written> =
            dates::column(weeks.iter().map(|week| (week[0].number, week[0].cell(column))))?;
        // A week may be labelled by any of its days, such as its last.
        let start = |day: Day| day - i64::from(day.date().weekday().days_since(grid.first_weekday));
        let days = super::with_years(&written, options)?;
        let numbered_days = header.cell(grid.first_column).contains('1');
        return Ok(days.into_iter().map(|day| if numbered_days { day } else { start(day) }).collect());
    }
    let numbers = weeks
        .iter()
        .map(|week| week[0].cell(grid.week).parse::<i64>().ok().map(|number| (week[0].number, number)));
    for pair in numbers.collect::<Option<Vec<_>>>().unwrap_or_default().windows(2) {
        let [(_, before), (line, number)] = *pair else { continue };
        let new_count = number == 1 || before >= 52;
        ensure!(
            number.abs_diff(before) == 1 || new_count,
            "line {line}: week {number} follows week {before}; add the missing weeks, or give each a date"
        );
    }
    let first = super::undated_monday(options)? + i64::from(grid.first_weekday.num_days_from_monday());
    Ok((0..weeks.len() as i64).map(|week| first + week * 7).collect())
}
