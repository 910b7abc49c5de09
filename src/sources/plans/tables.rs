//! Finds the header of a table, and so its layout. A sheet may hold several tables, one below the other.

use anyhow::Result;

use super::columns::Columns;
use super::found::Found;
use super::labels::{self, DayLabel, WeekLabel};
use super::{Options, grid, headless, rows};
use crate::sources::dates;
use crate::sources::sheet::Line;
use crate::workout::words::Heading;
use crate::workout::{quantity, vocabulary};

const HEADER_WITHIN: usize = 60;
/// Of a table with no header, this share of the rows must have the day in the same column.
const MOSTLY: f64 = 0.8;

enum Layout {
    Rows(Box<Columns>),
    Grid(grid::Header),
    /// A column for each week, and a row for each weekday.
    Turned,
}

fn layout(lines: &[Line]) -> Option<Layout> {
    let (header, body) = lines.split_first()?;
    header.filled().nth(1)?;
    let weeks = header.filled().filter(|cell| WeekLabel::within(cell).is_some()).count();
    if weeks >= 2 && grid::Header::by_days(&turned(lines)[0]).is_some() {
        return Some(Layout::Turned);
    }
    let by_days = grid::Header::by_days(header).map(Layout::Grid);
    let as_rows = || Columns::of(header, body).map(Box::new);
    match (by_days, grid::Header::by_sessions(header)) {
        (Some(grid), _) => Some(grid),
        (None, Some(sessions))
            if sessions.has_a_row_a_week(body) || as_rows().is_none_or(|columns| !columns.names_days()) =>
        {
            Some(Layout::Grid(sessions))
        }
        _ => as_rows().map(Layout::Rows),
    }
}

pub fn is_a_grid(lines: &[Line]) -> bool {
    matches!(layout(lines), Some(Layout::Grid(header)) if header.names_days())
}

/// Where the first table starts.
pub fn header(lines: &[Line]) -> Option<usize> {
    (0..lines.len().min(HEADER_WITHIN)).find(|index| layout(&lines[*index..]).is_some())
}

/// False if the lines hold no plan. `week` is the one that a heading above them names.
pub fn read(lines: &[Line], week: Option<usize>, options: Options, found: &mut Found) -> Result<bool> {
    let Some(mut start) = header(lines) else { return headless::read(lines, week, options, found) };
    let above = start.checked_sub(1).and_then(|above| week_above(&lines[above], found));
    let mut week = above.or(week);
    while let Some(current) = layout(&lines[start..]) {
        let is_another =
            |index: &usize| lines[*index].cells != lines[start].cells && is_a_header(&lines[*index..]);
        let with_units = lines.get(start + 1).and_then(|units| with_units(&lines[start], units));
        let first_row = start + 1 + usize::from(with_units.is_some());
        let end = (first_row..lines.len()).find(is_another).unwrap_or(lines.len());
        let table = &lines[start..end];
        match current {
            Layout::Rows(columns) => {
                let (header, body) = (with_units.as_ref().unwrap_or(&table[0]), &lines[first_row..end]);
                let columns = Columns::of(header, body).unwrap_or(*columns);
                rows::read(header, body, &columns, week, options, found)?;
            }
            Layout::Grid(header) => grid::read(&table[0], &table[1..], &header, week, options, found)?,
            Layout::Turned => {
                let table = turned(table);
                if let Some(header) = grid::Header::by_days(&table[0]) {
                    grid::read(&table[0], &table[1..], &header, None, options, found)?;
                }
            }
        }
        (start, week) = (end, week_above(&lines[end - 1], found));
    }
    Ok(true)
}

/// The header with the units that the line under it gives, if that is all that it gives. A dash is no unit.
fn with_units(header: &Line, below: &Line) -> Option<Line> {
    let words: Vec<String> = below.filled().flat_map(labels::words_of).collect();
    if words.is_empty() {
        return Some(header.clone());
    }
    let are_units = words.iter().any(|word| quantity::is_unit(word))
        && words.iter().all(|word| quantity::is_unit(word) || labels::means(word, Heading::Filler));
    let cells = header
        .cells
        .iter()
        .enumerate()
        .map(|(column, name)| format!("{name} {}", below.cell(column)).trim().to_owned());
    are_units.then(|| Line { number: header.number, cells: cells.collect() })
}

fn week_above(line: &Line, found: &mut Found) -> Option<usize> {
    let (label, ..) = WeekLabel::within(line.filled().next()?).filter(|_| line.filled().count() <= 2)?;
    Some(found.week(label, line.number))
}

/// Further down, a row of workouts such as "Run, Swim" must not be taken for a header.
fn is_a_header(lines: &[Line]) -> bool {
    let has_figures = lines[0].filled().any(|cell| {
        dates::spelt(cell).is_some()
            || cell.parse::<f64>().is_ok()
            || (vocabulary::has_figure(cell) && vocabulary::is_a_workout(cell))
    });
    !has_figures
        && match layout(&lines[..lines.len().min(12)]) {
            Some(Layout::Rows(columns)) => {
                columns.names_days() && DayLabel::of(lines[0].cell(columns.days[0])).is_none()
            }
            Some(Layout::Grid(header)) => header.names_days(),
            Some(Layout::Turned) => true,
            None => false,
        }
}

/// Columns as rows. Each keeps the number of the header's line.
fn turned(lines: &[Line]) -> Vec<Line> {
    let lines = &lines[..lines.len().min(12)];
    let column = |index: usize| Line {
        number: lines[0].number,
        cells: lines.iter().map(|line| line.cell(index).to_owned()).collect(),
    };
    (0..lines[0].cells.len()).map(column).collect()
}

pub fn mostly(lines: &[Line], column: usize, holds: impl Fn(&str) -> bool) -> bool {
    let rows: Vec<&Line> = lines.iter().filter(|line| line.filled().nth(1).is_some()).take(50).collect();
    let count = rows.iter().filter(|line| holds(line.cell(column))).count();
    count > 0 && count as f64 >= MOSTLY * rows.len() as f64
}
