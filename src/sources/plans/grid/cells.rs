//! A grid's cells as entries, with what their column, their line and their neighbours add.

use std::collections::HashMap;

use super::Header;
use crate::model::day::Day;
use crate::model::entry::{Entry, Units};
use crate::model::text::pattern;
use crate::sources::dates;
use crate::sources::plans::column_name::{Name, Use};
use crate::sources::plans::columns::{self, SessionColumns};
use crate::sources::plans::{self, Options, labels};
use crate::sources::sheet::Line;
use crate::workout::vocabulary;
use crate::workout::words::{self, Term};

pub struct Cell {
    pub line: usize,
    pub date: Option<String>,
    pub entry: Entry,
}

pub struct Cells<'g> {
    header: &'g Line,
    /// A second line of the header: each day's sport, or `Type` and `km` under each day.
    subheader: Option<&'g Line>,
    grid: &'g Header,
    units: Units,
    /// A workout is written out in steps once, and after that only named.
    steps_by_name: HashMap<&'g str, &'g str>,
}

/// The label of a line or a column that holds the distances or the durations of the workouts beside it.
pub fn figure_named(labels: &[String]) -> Option<(Name, Use)> {
    let name = Name::of(labels.iter().rfind(|label| !label.is_empty())?);
    let purpose = name
        .purpose()
        .filter(|purpose| matches!(purpose, Use::Distance | Use::Duration) && name.sport.is_none())?;
    Some((name, purpose))
}

impl<'g> Cells<'g> {
    /// With the lines that are left for the weeks.
    pub fn new(
        header: &'g Line,
        body: &'g [Line],
        grid: &'g Header,
        options: Options,
    ) -> (Cells<'g>, &'g [Line]) {
        let is_a_subheader = |line: &&Line| {
            let has_no_figures = line.filled().all(|cell| !cell.contains(|c: char| c.is_ascii_digit()));
            grid.week.is_some()
                && line.cell(grid.week).is_empty()
                && has_no_figures
                && body.iter().any(|line| !line.cell(grid.week).is_empty())
        };
        let subheader = body.first().filter(is_a_subheader);
        let units = Units::new(options.unit.or(columns::unit_in(header)), None);
        (
            Cells { header, subheader, grid, units, steps_by_name: HashMap::new() },
            &body[usize::from(subheader.is_some())..],
        )
    }

    /// One for each of a week's lines of workouts.
    pub fn of_day(&mut self, lines: &[&'g Line], column: usize) -> Vec<Cell> {
        let mut cells: Vec<Cell> = Vec::new();
        for line in lines {
            if let (Some(named), Some(above)) = (figure_named(self.grid.labels(line)), cells.last_mut()) {
                add_figure(&mut above.entry, named, line.cell(column));
                continue;
            }
            let (date, text) = self.dated(line, column);
            if self.grid.is_of_sessions && vocabulary::is_rest(text) {
                continue;
            }
            let mut entry = self.entry(text, column);
            // A week with a line for each sport names it beside the week's number.
            entry.cells.sport = entry.cells.sport.or(self.grid.sport(line).filter(|_| lines.len() > 1));
            let beside = self.subheader.filter(|_| self.header.cell(column + 1).is_empty());
            if let Some(named) =
                beside.and_then(|subheader| figure_named(subheader.cells.get(column + 1..=column + 1)?))
            {
                add_figure(&mut entry, named, line.cell(column + 1));
            }
            cells.push(Cell { line: line.number, date, entry });
        }
        cells
    }

    /// Parts a date from the text: `2027-01-05: 3 mi run`, or one on the cell's first line.
    fn dated(&self, line: &'g Line, column: usize) -> (Option<String>, &'g str) {
        let cell = line.cell(column);
        let (first, rest) = cell.split_once([':', '\n']).unwrap_or((cell, ""));
        // "3/1" alone is a run/walk.
        let is_plainly_one = first.matches('/').count() == 2 || (!rest.is_empty() && !first.contains('/'));
        if first.parse::<Day>().is_ok() || (is_plainly_one && dates::spelt(first).is_some()) {
            (Some(first.to_owned()), rest.trim())
        } else if self.has_days_of_month(line) && first.parse::<u8>().is_ok() {
            (None, rest.trim())
        } else {
            (None, cell)
        }
    }

    /// A wall calendar's cells start with 4, 5, 6 and so on, above their workouts.
    fn has_days_of_month(&self, line: &Line) -> bool {
        let numbers: Vec<Option<u8>> =
            self.grid.cells(line).map(|cell| cell.lines().next()?.parse().ok()).collect();
        let counts_on = numbers
            .windows(2)
            .filter(|pair| pair[0].zip(pair[1]).is_some_and(|(day, next)| day.checked_add(1) == Some(next)));
        counts_on.count() >= 5 && self.grid.week.is_none()
    }

    fn entry(&mut self, text: &'g str, column: usize) -> Entry {
        let notes = match text.split_once('\n') {
            // "Easy run", with a distance under it, names no particular workout.
            Some((title, steps)) if vocabulary::has_figure(title) => {
                self.steps_by_name
                    .insert(title.split_once(':').map_or(title, |(_, name)| name).trim(), steps);
                ""
            }
            _ => self.steps_by_name.get(text).copied().unwrap_or_default(),
        };
        let mut entry = Entry {
            notes: plans::notes(notes),
            ..Entry::of_text(if text.is_empty() { "Rest" } else { text }, self.units)
        };
        let name = self.header.cell(column);
        if let Some(unit) =
            pattern!(r"\((\p{L}+)\)").captures(name).and_then(|found| figure_named(&[found[1].to_owned()]))
            && text.parse::<f64>().is_ok()
        {
            add_figure(&mut entry, unit, text);
        }
        if self.grid.is_of_sessions {
            // The column's name is the session's, where its cell has none.
            let is_cross = vocabulary::terms(name).contains(Term::Cross);
            let sport = vocabulary::named_sport(name)
                .map(|sport| sport.to_string())
                .or(is_cross.then(|| "cross".to_owned()));
            let has_its_own = vocabulary::kind(text).is_some() || vocabulary::names_a_race(text);
            entry.cells.sport = sport.filter(|_| vocabulary::sport(text).is_none());
            entry.cells.kind = vocabulary::kind(name).filter(|_| !has_its_own).map(|kind| kind.to_string());
        } else {
            let below = self.subheader.map_or("", |subheader| subheader.cell(column));
            entry.usual_sport = vocabulary::only_sport(name).or_else(|| vocabulary::only_sport(below));
            if entry.usual_sport.is_none()
                && let Some(session) = session_in(name)
                && has_only_figures(text)
            {
                entry.text = format!("{session}: {text}");
            }
        }
        entry
    }
}

fn has_only_figures(text: &str) -> bool {
    vocabulary::has_figure(text)
        && vocabulary::terms(text).is_subset(Term::About.into())
        && !vocabulary::is_rest(text)
}

/// What a day's header says is done on it, unless it offers a choice: "Sat long ride", "Wed (bike + run)".
fn session_in(header: &str) -> Option<&str> {
    let (_, rest) = header.split_once([' ', '\n', ':', '('])?;
    let session = rest.trim_matches(|c: char| !c.is_alphanumeric());
    let is_a_choice = session.contains(['/', '(', ','])
        || labels::words_of(session).iter().any(|word| words::terms(word).contains(Term::Or))
        || !vocabulary::terms(session).is_disjoint(Term::Rest | Term::Race | Term::Cross);
    (vocabulary::is_a_workout(session) && !vocabulary::has_figure(session) && !is_a_choice).then_some(session)
}

fn add_figure(entry: &mut Entry, (name, purpose): (Name, Use), cell: &str) {
    if !cell.contains(|c: char| c.is_ascii_digit()) {
        return;
    }
    let mut named = SessionColumns::default();
    name.fill(0, purpose, &mut named);
    if purpose == Use::Distance {
        (entry.cells.distance, entry.units.of_distance) = (Some(cell.to_owned()), named.distance_unit);
    } else {
        (entry.cells.duration, entry.units.of_duration) = (Some(cell.to_owned()), named.duration_unit);
    }
}
