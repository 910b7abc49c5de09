//! A plan with a row for each week, and a column for each weekday or for each of its sessions.

mod cells;
mod header;

use anyhow::Result;

use super::Options;
use super::found::{Found, Item, Passage};
use super::labels::{self, DayLabel};
use crate::model::text::{headline, pattern};
use crate::sources::dates;
use crate::sources::sheet::Line;
use crate::workout::vocabulary;
use crate::workout::words::Heading;
use cells::Cells;
pub use header::Header;

/// `section` is the week that a heading above the table names.
pub fn read(
    header: &Line,
    body: &[Line],
    grid: &Header,
    section: Option<usize>,
    options: Options,
    found: &mut Found,
) -> Result<()> {
    let joined = section.and_then(|_| names_with_details(body, grid));
    let body = joined.as_ref().map_or(body, std::slice::from_ref);
    let (mut cells, body) = Cells::new(header, body, grid, options);
    let weeks = weeks(body, header, grid, found);
    found.counts_down |= labels::mentions(header.cell(grid.week), Heading::ToGo);
    for lines in &weeks {
        let label = grid.week_label(header, lines[0]);
        let is_the_sections = weeks.len() == 1 && label.numbers.is_none() && label.date.is_none();
        let week = section.filter(|_| is_the_sections).unwrap_or_else(|| found.week(label, lines[0].number));
        let (date_lines, rows): (Vec<&Line>, Vec<&Line>) =
            lines.iter().partition(|line| grid.is_date_line(line));
        for (column, day) in &grid.days {
            let above = date_lines.first().map(|line| line.cell(*column).to_owned());
            let date = above.or(day.date.clone().filter(|_| weeks.len() == 1));
            for (place, cell) in cells.of_day(&rows, *column).into_iter().enumerate() {
                let day = DayLabel { date: cell.date.or(date.clone()), ..day.clone() };
                let item = Item::new(cell.line, Some(week), day, Passage::Grid, cell.entry);
                let in_file = format!("{}, {}", item.place, headline(header.cell(*column)));
                found.add(Item {
                    place: in_file.trim_end_matches([',', ' ']).to_owned(),
                    shares_day: place > 0,
                    ..item
                })?;
            }
        }
    }
    Ok(())
}

/// One week's table may have the workouts' names in one line, and their figures in the next.
fn names_with_details(body: &[Line], grid: &Header) -> Option<Line> {
    let [names, details] = body else { return None };
    let figures = |line: &Line| grid.cells(line).filter(|cell| vocabulary::has_figure(cell)).count();
    if grid.week.is_some() || figures(names) * 2 >= figures(details) {
        return None;
    }
    let join = |column: usize| format!("{}\n{}", names.cell(column), details.cell(column)).trim().to_owned();
    let cells = (0..names.cells.len().max(details.cells.len())).map(join).collect();
    Some(Line { number: names.number, cells })
}

/// The lines of each week. An unlabelled line belongs to the week above it, unless it is past the last week.
fn weeks<'a>(body: &'a [Line], header: &Line, grid: &Header, found: &mut Found) -> Vec<Vec<&'a Line>> {
    let by_date_lines = body.iter().any(|line| grid.is_date_line(line));
    let has_days = |line: &Line| grid.cells(line).any(|cell| !cell.is_empty());
    let is_a_sport = |line: &Line| {
        grid.week == Some(0)
            && vocabulary::named_sport(line.cell(0)).is_some()
            && !line.cell(0).contains(|c: char| c.is_ascii_digit())
    };
    let is_labelled = |line: &Line| !line.cell(grid.week).is_empty() && !is_a_sport(line);
    let labelled = grid.week.is_some() && body.iter().any(|line| !line.cell(grid.week).is_empty());
    let opens_week = |line: &Line| {
        let label = line.cell(grid.week);
        // A week with nothing in it still has a number or a date; a phase's heading has neither.
        let is_empty_week =
            dates::spelt(label).is_some() || pattern!(r"(?i)^(?:[ws]\w*\.? ?)?[0-9]+$").is_match(label);
        match has_days(line) {
            _ if by_date_lines => grid.is_date_line(line),
            true if !line.filled().any(|cell| cell.contains(char::is_alphanumeric)) && !label.is_empty() => {
                false
            }
            true => !grid.is_total(line) && (!labelled || is_labelled(line)),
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
        let goes_on = !grid.is_total(line)
            && (index < last_week
                || by_date_lines
                || grid.sport(line).is_some()
                || cells::figure_named(grid.labels(line)).is_some());
        match weeks.last_mut() {
            Some(week) if same_label(week, line) && !grid.is_total(line) => week.push(line),
            _ if opens_week(line) => weeks.push(vec![line]),
            _ if !grid.cells(line).any(|cell| cell.contains(char::is_alphanumeric)) => {}
            Some(week) if goes_on => week.push(line),
            None if goes_on && is_a_sport(line) => weeks.push(vec![line]),
            _ => found.doubt(line.number, "not part of what is planned, so passed over"),
        }
    }
    weeks
}
