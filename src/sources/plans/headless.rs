//! Tables with no header, whose columns are known by what they hold.

use anyhow::Result;

use super::columns::Columns;
use super::found::Found;
use super::labels::{DayLabel, WeekLabel};
use super::tables::mostly;
use super::{Options, grid, rows};
use crate::model::units::Metres;
use crate::sources::sheet::Line;
use crate::workout::{quantity, vocabulary};

/// For rows with no header: the day, perhaps after its week, and then the workout.
fn columns(lines: &[Line]) -> Option<Columns> {
    let width = lines.iter().take(50).map(|line| line.cells.len()).max()?;
    let is_a_day =
        |cell: &str| DayLabel::of(cell).is_some_and(|label| label.weekdays.iter().all(|word| word.len() > 1));
    let days: Vec<usize> = (0..width.min(4)).filter(|column| mostly(lines, *column, is_a_day)).collect();
    let (&first, &last) = (days.first()?, days.last()?);
    // "Monday, December 11: 6 miles" is a list, whatever its comma.
    if mostly(lines, last + 1, |cell| DayLabel::opening(cell).is_some()) {
        return None;
    }
    let mut columns = Columns { days, ..Columns::default() };
    columns.week = (0..first).find(|column| {
        mostly(lines, *column, |cell| cell.is_empty() || WeekLabel::of_cell(cell).numbers.is_some())
    });
    for column in
        (0..width).filter(|column| *column > last || (*column < first && Some(*column) != columns.week))
    {
        let holds = |test: &dyn Fn(&str) -> bool| {
            lines.iter().any(|line| test(line.cell(column)))
                && mostly(lines, column, |cell| test(cell) || vocabulary::is_rest(cell))
        };
        let main = &mut columns.main;
        let has_unit = |cell: &str| {
            quantity::distance(cell, None).is_ok() && !cell.ends_with(|c: char| c.is_ascii_digit())
        };
        if columns.pace.is_none()
            && holds(&|cell| cell.contains(':') && cell.contains('/') && cell.len() < 20)
        {
            columns.pace = Some(column);
        } else if main.duration.is_none()
            && main.text.is_some()
            && holds(&|cell| quantity::duration(cell, None).is_ok() && !has_unit(cell) && cell != "0")
        {
            main.duration = Some(column);
        } else if main.distance.is_none()
            && main.text.is_some()
            && holds(&|cell| quantity::distance(cell, Some(Metres(1.0))).is_ok())
        {
            main.distance = Some(column);
        } else if main.text.is_none() {
            main.text = Some(column);
        } else {
            columns.notes.push(column);
        }
    }
    let is_a_workout =
        |line: &Line| line.filled().any(|cell| vocabulary::is_a_workout(cell) || cell.parse::<f64>().is_ok());
    let workouts = lines.iter().take(50).filter(|line| is_a_workout(line)).count();
    (columns.main.text.is_some() && workouts * 2 >= lines.len().min(50)).then_some(columns)
}

/// Seven columns of workouts, with or without the week's number before them.
fn week_grid(lines: &[Line]) -> Option<grid::Header> {
    let is_a_day = |cell: &str| {
        cell.is_empty()
            || cell.parse::<f64>().is_ok()
            || vocabulary::is_a_workout(cell)
            || vocabulary::is_rest(cell)
    };
    let width = lines.iter().map(|line| line.cells.len()).max()?;
    let counts = lines.windows(2).all(|pair| {
        let [before, after] = [&pair[0], &pair[1]].map(|line| WeekLabel::of_cell(line.cell(0)));
        before.date.is_some()
            || before
                .numbers
                .zip(after.numbers)
                .is_some_and(|(before, after)| before.0.abs_diff(after.0) == 1)
    });
    let first = usize::from(width == 8);
    let fits = (width == 7 || (width == 8 && counts))
        && (first..width).all(|column| mostly(lines, column, is_a_day));
    fits.then(|| grid::Header::from_monday(first))
}

pub fn fits(lines: &[Line]) -> bool {
    columns(lines).is_some() || week_grid(lines).is_some()
}

pub fn read(lines: &[Line], week: Option<usize>, options: Options, found: &mut Found) -> Result<bool> {
    let width = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    let header = Line { number: 0, cells: vec![String::new(); width] };
    if let Some(grid) = week_grid(lines) {
        found.doubts.note(
            "",
            "the table has no header, so its seven columns are read as Monday to Sunday".to_owned(),
        );
        grid::read(&header, lines, &grid, week, options, found)?;
    } else if let Some(columns) = columns(lines) {
        rows::read(&header, lines, &columns, week, options, found)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}
