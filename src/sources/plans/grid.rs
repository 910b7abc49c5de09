//! A plan with a row for each week, and a column for each weekday or for each of its sessions.

use std::collections::HashMap;

use anyhow::Result;

use super::found::{Found, Item, Passage};
use super::labels::{self, DayLabel, WeekLabel};
use super::{Options, columns};
use crate::model::day::Day;
use crate::model::entry::{Entry, Units};
use crate::model::text::{headline, pattern};
use crate::sources::dates;
use crate::sources::sheet::Line;
use crate::workout::vocabulary;
use crate::workout::words::{self, Heading, Term};

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Debug)]
pub struct Header {
    /// Each column of workouts, with its day. Those of "Run 1, Run 2" have none.
    days: Vec<(usize, DayLabel)>,
    /// The column that numbers or dates the weeks.
    week: Option<usize>,
}

impl Header {
    fn new(line: &Line, days: Vec<(usize, DayLabel)>) -> Option<Header> {
        let first = days.first()?.0;
        let week = (0..first).find(|column| labels::mentions(line.cell(*column), Heading::Week));
        Some(Header { days, week: week.or((first > 0).then_some(0)) })
    }

    pub fn from_monday(first: usize) -> Header {
        Header { days: (first..).zip(WEEKDAYS.map(DayLabel::weekday)).collect(), week: first.checked_sub(1) }
    }

    /// Columns that name three weekdays or more, or `Day 1` and on. Single letters must be all seven, in order.
    pub fn by_days(line: &Line) -> Option<Header> {
        let label = |cell: &str| {
            DayLabel::of(cell)
                .or_else(|| DayLabel::opening(cell.lines().next()?).map(|(label, ..)| label))
                .or_else(|| {
                    let first = labels::words_of(cell).into_iter().next()?;
                    (first.len() > 2 && words::weekdays(&first).next().is_some())
                        .then(|| DayLabel::weekday(&first))
                })
        };
        let mut days: Vec<(usize, DayLabel)> =
            line.cells.iter().enumerate().filter_map(|(column, cell)| Some((column, label(cell)?))).collect();
        days.retain(|(column, day)| {
            (day.number.is_some() || day.weekdays.len() == 1)
                && !labels::mentions(line.cell(*column), Heading::Actual | Heading::Notes | Heading::Total)
        });
        let has_a_workout = |cell: &str| {
            DayLabel::opening(cell)
                .is_some_and(|(_, rest, _)| vocabulary::has_figure(rest) && vocabulary::is_a_workout(rest))
        };
        if days.len() < 2 || days.iter().any(|(column, _)| has_a_workout(line.cell(*column))) {
            return None;
        }
        if days.iter().any(|(_, day)| day.weekdays.iter().any(|word| word.len() == 1)) {
            let is_a_week = |week: &&[(usize, DayLabel)]| {
                dates::week_of(
                    &week
                        .iter()
                        .filter_map(|(_, day)| day.weekdays.first().map(String::as_str))
                        .collect::<Vec<_>>(),
                )
                .is_some()
            };
            let week = days.windows(7).rfind(is_a_week)?;
            let first = dates::week_of(
                &week
                    .iter()
                    .filter_map(|(_, day)| day.weekdays.first().map(String::as_str))
                    .collect::<Vec<_>>(),
            )?;
            let names = WEEKDAYS.iter().cycle().skip(first.num_days_from_monday() as usize);
            days = week
                .iter()
                .zip(names)
                .map(|((column, _), name)| (*column, DayLabel::weekday(name)))
                .collect();
        }
        let is_varied = days.iter().any(|(_, day)| *day != days[0].1);
        let others = line.filled().count().saturating_sub(days.len());
        Header::new(line, days)
            .filter(|header| is_varied && (header.days.len() >= 3 || (header.week.is_some() && others <= 2)))
    }

    /// `Week, Run 1, Run 2, Long run`
    pub fn by_sessions(line: &Line) -> Option<Header> {
        let week = (0..line.cells.len().min(3))
            .find(|column| labels::opens_with(line.cell(*column), Heading::Week))?;
        let is_a_session = |column: &usize| {
            let name = line.cell(*column);
            let is_of_the_week = labels::mentions(
                name,
                Heading::Total
                    | Heading::Weekly
                    | Heading::Actual
                    | Heading::Notes
                    | Heading::Phase
                    | Heading::Type
                    | Heading::Pace
                    | Heading::Description,
            );
            let is_numbered = labels::mentions(name, Heading::Workout | Heading::Name)
                && (name.contains(|c: char| c.is_ascii_digit()) || pattern!(r"\b[A-E]\b").is_match(name));
            let is_named = vocabulary::kind(name).is_some()
                || vocabulary::named_sport(name).is_some()
                || vocabulary::terms(name).contains(Term::Cross);
            (is_numbered || is_named || labels::mentions(name, Heading::Weekend)) && !is_of_the_week
        };
        let days: Vec<_> = (week + 1..line.cells.len())
            .filter(is_a_session)
            .map(|column| (column, DayLabel::default()))
            .collect();
        (2..=7).contains(&days.len()).then_some(Header { days, week: Some(week) })
    }

    pub fn has_a_row_a_week(&self, body: &[Line]) -> bool {
        let weeks: Vec<&str> = body.iter().take(4).map(|line| line.cell(self.week)).collect();
        weeks.len() > 1 && weeks.windows(2).all(|pair| pair[0] != pair[1] && !pair[1].is_empty())
    }

    pub fn names_days(&self) -> bool {
        self.days.iter().any(|(_, day)| *day != DayLabel::default())
    }

    /// The cells to the left of the days, which label the line.
    fn labels<'a>(&self, line: &'a Line) -> &'a [String] {
        &line.cells[..self.days[0].0.min(line.cells.len())]
    }

    fn sport(&self, line: &Line) -> Option<String> {
        let named = self
            .labels(line)
            .iter()
            .filter(|label| labels::words_of(label).len() <= 2)
            .find_map(|label| vocabulary::named_sport(label));
        named.map(|sport| sport.to_string())
    }

    /// A line of dates above a week's workouts, as in a wall calendar.
    fn is_date_line(&self, line: &Line) -> bool {
        self.cells(line).all(|cell| dates::spelt(cell).is_some())
    }

    fn is_total(&self, line: &Line) -> bool {
        let first = self.labels(line).iter().find(|label| !label.is_empty()).map_or("", String::as_str);
        let is_done = |label: &String| {
            labels::words_of(label).len() <= 2
                && labels::mentions(label, Heading::Actual)
                && !label.contains(|c: char| c.is_ascii_digit())
        };
        let is_a_sum = labels::words_of(first).iter().take(2).any(|word| labels::means(word, Heading::Total));
        is_a_sum
            || labels::opens_with(first, Heading::Notes | Heading::Legend)
            || self.labels(line).iter().any(is_done)
    }

    fn cells<'a>(&'a self, line: &'a Line) -> impl Iterator<Item = &'a str> {
        self.days.iter().map(|(column, _)| line.cell(*column))
    }

    /// The week's number from its own column, and its date from any column before the days.
    fn week_label(&self, line: &Line) -> WeekLabel {
        let own = WeekLabel::of_cell(line.cell(self.week));
        let beside = || {
            self.labels(line).iter().find_map(|cell| {
                dates::spelt(cell).map(|_| cell.clone()).or_else(|| labels::first_date(cell))
            })
        };
        WeekLabel { date: own.date.clone().or_else(beside), is_the_last: true, ..own }
    }
}

/// `2027-01-05: 3 mi run`, or a date on the cell's first line.
fn dated(cell: &str) -> Option<(String, &str)> {
    let (date, text) = cell.split_once([':', '\n']).unwrap_or((cell, ""));
    let is_a_date = date.parse::<Day>().is_ok()
        || (!text.is_empty() && dates::spelt(date).is_some() && !date.contains('/')
            || date.matches('/').count() == 2 && dates::spelt(date).is_some());
    is_a_date.then(|| (date.to_owned(), text.trim()))
}

/// `section` is the week that a heading above the table names.
pub fn read(
    header: &Line,
    body: &[Line],
    grid: &Header,
    section: Option<usize>,
    options: Options,
    found: &mut Found,
) -> Result<()> {
    let weeks = weeks(body, header, grid, found);
    let units = Units::new(options.unit.or(columns::unit_in(header)), None);
    found.counts_down |= labels::mentions(header.cell(grid.week), Heading::ToGo);
    // A workout is written out in steps once, and after that only named.
    let mut steps_by_name: HashMap<&str, &str> = HashMap::new();
    for lines in &weeks {
        let label = grid.week_label(lines[0]);
        let is_the_sections = weeks.len() == 1 && label.numbers.is_none() && label.date.is_none();
        let week = section.filter(|_| is_the_sections).unwrap_or_else(|| found.week(label, lines[0].number));
        let (date_lines, rows): (Vec<&Line>, Vec<&Line>) =
            lines.iter().partition(|line| grid.is_date_line(line));
        for (column, day) in &grid.days {
            let mut day = day.clone();
            day.date = date_lines
                .first()
                .map(|line| line.cell(*column).to_owned())
                .or(day.date.filter(|_| weeks.len() == 1));
            for (place, line) in rows.iter().enumerate() {
                let cell = line.cell(*column);
                let (date, text) = dated(cell).map_or((None, cell), |(date, text)| (Some(date), text));
                if !grid.names_days() && vocabulary::is_rest(text) {
                    continue;
                }
                let mut entry = entry(text, header.cell(*column), grid, units, &mut steps_by_name);
                // A week with a line for each sport names it beside the week's number.
                entry.cells.sport = entry.cells.sport.or(grid.sport(line).filter(|_| rows.len() > 1));
                let day = DayLabel { date: date.or(day.date.clone()), ..day.clone() };
                let item = Item::new(line.number, Some(week), day, Passage::Grid, entry);
                let place_in_file = format!("{}, {}", item.place, headline(header.cell(*column)));
                found.add(Item {
                    place: place_in_file.trim_end_matches([',', ' ']).to_owned(),
                    shares_day: place > 0,
                    ..item
                })?;
            }
        }
    }
    Ok(())
}

fn entry<'a>(
    text: &'a str,
    column_name: &str,
    grid: &Header,
    units: Units,
    steps_by_name: &mut HashMap<&'a str, &'a str>,
) -> Entry {
    let notes = match text.split_once('\n') {
        Some((title, steps)) => {
            // "Easy run", with a distance under it, names no particular workout.
            if vocabulary::has_figure(title) {
                steps_by_name.insert(title.split_once(':').map_or(title, |(_, name)| name).trim(), steps);
            }
            ""
        }
        None => steps_by_name.get(text).copied().unwrap_or_default(),
    };
    let mut entry = Entry {
        notes: super::notes(notes),
        ..Entry::of_text(if text.is_empty() { "Rest" } else { text }, units)
    };
    if !grid.names_days() {
        // The column's name is the session's, where its cell has none.
        let is_cross = vocabulary::terms(column_name).contains(Term::Cross);
        let sport = vocabulary::named_sport(column_name)
            .map(|sport| sport.to_string())
            .or(is_cross.then(|| "cross".to_owned()));
        entry.cells.sport = sport.filter(|_| vocabulary::sport(text).is_none());
        entry.cells.kind = vocabulary::kind(column_name)
            .filter(|_| vocabulary::kind(text).is_none() && !vocabulary::names_a_race(text))
            .map(|kind| kind.to_string());
    }
    entry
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
        let goes_on =
            !grid.is_total(line) && (index < last_week || by_date_lines || grid.sport(line).is_some());
        match weeks.last_mut() {
            Some(week) if same_label(week, line) && !grid.is_total(line) => week.push(line),
            _ if opens_week(line) => weeks.push(vec![line]),
            _ if !has_days(line) => {}
            Some(week) if goes_on => week.push(line),
            None if goes_on && is_a_sport(line) => weeks.push(vec![line]),
            _ => found.doubt(line.number, "not part of what is planned, so passed over"),
        }
    }
    weeks
}
