//! What the columns beside an entry's text say of its workout.

mod pace;
mod shares;

use anyhow::{Context, Result, bail};

use super::figures::{self, Setting, Unclear};
use super::grammar::{self, Written};
use super::limits::{self, LONGEST_TEXT};
use super::quantity::{self, Impossible, NoUnit};
use super::vocabulary;
use super::words::Term;
use crate::model::activity::Sport;
use crate::model::entry::{Cells, Entry, Form};
use crate::model::steps::{Step, leaves};
use crate::model::target::Target;
use crate::model::text::{headline, pattern};
use crate::model::units::{Bpm, MINUTE, Measure, Metres, Seconds, Unit};
use crate::model::workout::{Length, PaceTarget, WorkoutType};
pub use shares::of_sessions;

/// In a column of figures, this word says that the text's figure is no target.
pub const NO_TARGET: &str = "none";

/// What a column says of a figure.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Given<T> {
    /// Nothing: read it from the text.
    #[default]
    Open,
    /// That there is none, whatever the text may seem to say.
    None,
    Some(T),
}

impl<T> Given<T> {
    pub fn or(self, from_text: Option<T>) -> Option<T> {
        match self {
            Given::Open => from_text,
            Given::None => None,
            Given::Some(value) => Some(value),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Columns {
    pub sport: Option<Sport>,
    pub kind: Option<WorkoutType>,
    pub distance: Given<Metres>,
    pub duration: Given<Seconds>,
    pub least: Option<Length>,
    pub pace: Given<PaceTarget>,
    pub pace_note: Option<String>,
    pub paced_in_parts: Option<bool>,
    /// What the pace column says, of whichever kind.
    pub target: Option<Target>,
    pub max_hr: Given<Bpm>,
    pub steps: Option<Vec<Step>>,
}

impl Columns {
    pub fn has_target(&self) -> bool {
        matches!((self.distance, self.duration), (Given::Some(_), _) | (_, Given::Some(_)))
    }
}

/// The notes and the cells. A set of repeats that stands where a distance or a time should is read with the notes.
pub fn with_steps_as_notes(entry: &Entry) -> (String, Cells) {
    let mut cells = entry.cells.clone();
    let is_a_set = |cell: &mut String| {
        grammar::parse(cell).is_ok_and(|clauses| clauses.iter().any(|clause| !clause.counts.is_empty()))
    };
    let mut sets = Vec::new();
    for cell in [&mut cells.distance, &mut cells.duration] {
        if let Some(set) = cell.take_if(is_a_set) {
            // "6 mi (with 5 x 800 m)" has its total too.
            let opening = set.split(['(', ',']).next().unwrap_or_default().trim();
            *cell = (!is_a_set(&mut opening.to_owned())).then(|| opening.to_owned());
            sets.push(set);
        }
    }
    let lines: Vec<&str> = sets.iter().map(String::as_str).chain([entry.notes.as_str()]).collect();
    (lines.join("\n").chars().take(LONGEST_TEXT).collect(), cells)
}

pub fn read(entry: &Entry, cells: &Cells, text: &str, doubts: &mut Vec<String>) -> Result<Columns> {
    let mut reader = CellReader { entry, cells, doubts, columns: Columns::default() };
    reader.sport_and_type();
    reader.distance()?;
    reader.duration()?;
    reader.heart_rate_cap()?;
    reader.pace(text)?;
    reader.columns.steps = cells.steps.as_deref().map(steps).transpose()?;
    Ok(reader.columns)
}

fn steps(cell: &str) -> Result<Vec<Step>> {
    let steps: Vec<Step> = serde_json::from_str(cell)
        .context("the steps are not as `plan export` writes them; empty that cell")?;
    limits::check(&steps)?;
    for leaf in leaves(&steps) {
        for distance in [leaf.step.distance_m, leaf.step.least_m].into_iter().flatten() {
            quantity::checked_distance(distance, "in the steps")?;
        }
        for duration in [leaf.step.duration_s, leaf.step.least_s].into_iter().flatten() {
            quantity::checked_duration(duration, "in the steps")?;
        }
    }
    Ok(steps)
}

fn is_none(cell: &str) -> bool {
    cell.eq_ignore_ascii_case(NO_TARGET)
}

struct CellReader<'a> {
    entry: &'a Entry,
    cells: &'a Cells,
    doubts: &'a mut Vec<String>,
    columns: Columns,
}

impl CellReader<'_> {
    /// A cell that cannot be read leaves the figure to the text.
    fn figure<M: Measure>(
        &mut self,
        cell: Option<&str>,
        read: impl FnOnce(&str) -> Result<M>,
    ) -> Result<Given<M>> {
        let unsaid = if self.entry.form == Form::FullRow { Given::None } else { Given::Open };
        Ok(match cell {
            None => unsaid,
            Some(cell) if is_none(cell) => Given::None,
            Some(cell) if vocabulary::is_rest(cell) => unsaid,
            Some(cell) => match read(cell) {
                Ok(figure) => M::measured(figure.get()).map_or(unsaid, Given::Some),
                Err(error) if error.is::<Impossible>() => return Err(error),
                Err(error) => {
                    self.doubts.push(format!("{error}; it is not used"));
                    unsaid
                }
            },
        })
    }

    /// "45 min" under Distance, or "about 8 km, flat", as the grammar reads it.
    fn by_grammar(&self, cell: &str) -> Option<figures::Total> {
        let sport = self.columns.sport.or(vocabulary::sport(&self.entry.text)).unwrap_or(Sport::Run);
        let clauses = grammar::parse(cell).ok()?;
        let has_units =
            clauses.iter().filter_map(|clause| clause.amount).all(|amount| amount.unit != Written::Bare);
        let read =
            figures::read(cell, &clauses, Setting { sport, units: self.entry.units, unclear: Unclear::Warn })
                .ok()?;
        (has_units && read.doubts.is_empty() && read.total.is_known()).then_some(read.total)
    }

    fn take(&mut self, total: figures::Total) {
        let columns = &mut self.columns;
        if columns.distance == Given::Open {
            columns.distance = total.distance.map_or(Given::Open, Given::Some);
        }
        columns.duration = total.duration.map_or(columns.duration, Given::Some);
        columns.least = columns.least.or(total.least);
    }

    fn distance(&mut self) -> Result<()> {
        let (cell, units) = (self.cells.distance.as_deref(), self.entry.units);
        let mut bare = units.of_distance.or(units.stated.map(Unit::length));
        // Under Distance, "4M" is no time.
        let in_miles = cell
            .filter(|_| units.any() != Some(Unit::Km))
            .map(|cell| pattern!(r"^([0-4]?[0-9](?:[.,][0-9]+)?) ?[mM]\b").replace(cell, "$1 mi"));
        if in_miles.as_deref().is_some_and(|in_miles| Some(in_miles) != cell) {
            self.doubts.push("\"m\" is read as miles".to_owned());
        }
        let cell = in_miles.as_deref().or(cell);
        if let Some(cell) = cell.filter(|cell| !is_none(cell)) {
            let read = quantity::distance(cell, bare);
            if let Some(total) =
                self.by_grammar(cell).filter(|_| read.as_ref().is_err_and(|error| !error.is::<Impossible>()))
            {
                self.take(total);
                return Ok(());
            }
            if let (Err(error), Ok(_)) = (read, quantity::distance(cell, Some(Metres(1.0))))
                && bare.is_none()
            {
                let Some(usual) = units.usual else {
                    bail!(NoUnit(format!("{error}, or pass --unit km or --unit mi")))
                };
                self.doubts.push(format!("a number with no unit is read as {usual}"));
                bare = Some(usual.length());
            }
            // Under "km", a swim's 1500 is still metres.
            let sport = self.columns.sport.or(vocabulary::sport(&self.entry.text));
            if sport == Some(Sport::Swim)
                && units.of_distance.is_none_or(|unit| unit > Metres(1.0))
                && cell.parse::<u32>().is_ok_and(|number| number >= 100)
            {
                self.doubts.push("a swim's number with no unit is read as metres".to_owned());
                bare = Some(Metres(1.0));
            }
        }
        self.columns.distance = self.figure(cell, |cell| quantity::distance(cell, bare))?;
        if let (Given::Some(middle), Some(share)) =
            (self.columns.distance, cell.and_then(quantity::low_share))
        {
            self.columns.least = Some(Length::Distance((middle * share).rounded(3)));
        }
        Ok(())
    }

    fn duration(&mut self) -> Result<()> {
        let Some(cell) = self.cells.duration.as_deref() else {
            if self.entry.form == Form::FullRow {
                self.columns.duration = Given::None;
            }
            return Ok(());
        };
        let mut bare = self.entry.units.of_duration;
        // Nobody trains for 45 hours, but 1.5 could be either.
        if bare.is_none() && cell.parse::<u32>().is_ok_and(|number| number >= 10) {
            bare = Some(MINUTE);
            self.doubts.push("a duration with no unit is read as minutes".to_owned());
        }
        let is_unread = quantity::duration(cell, bare).is_err_and(|error| !error.is::<Impossible>());
        if let Some(total) = self.by_grammar(cell).filter(|_| is_unread) {
            self.take(total);
            return Ok(());
        }
        self.columns.duration = self.figure(Some(cell), |cell| quantity::duration(cell, bare))?;
        if let (Given::Some(middle), Some(share)) = (self.columns.duration, quantity::low_share(cell)) {
            self.columns.least = self.columns.least.or(Some(Length::Time((middle * share).rounded(0))));
        }
        Ok(())
    }

    fn sport_and_type(&mut self) {
        let columns = &mut self.columns;
        if let Some(cell) = self.cells.kind.as_deref() {
            let terms = vocabulary::terms(cell);
            let is_a_brick = terms.contains(Term::Brick);
            columns.sport = vocabulary::sport(cell).filter(|_| !terms.contains(Term::RunHint) && !is_a_brick);
            let cross = terms.contains(Term::Cross).then_some(WorkoutType::Cross);
            let rest = vocabulary::is_rest(cell).then_some(WorkoutType::Rest);
            columns.kind = cell.to_lowercase().parse().ok().or(rest).or(cross).or(vocabulary::kind(cell));
            if terms.is_empty() {
                self.doubts
                    .push(format!("the type {:?} is not known, so it is read from the text", headline(cell)));
            }
        }
        let Some(cell) = self.cells.sport.as_deref() else { return };
        let terms = vocabulary::terms(cell);
        if vocabulary::is_rest(cell) {
            columns.kind = columns.kind.or(Some(WorkoutType::Rest));
        } else if terms.contains(Term::Cross) {
            columns.kind = columns.kind.or(Some(WorkoutType::Cross));
        } else if let Some(sport) =
            vocabulary::sport(cell).or(terms.contains(Term::Multisport).then_some(Sport::Other))
        {
            columns.sport = Some(sport);
        } else if terms.contains(Term::Race) {
            columns.kind = columns.kind.or(Some(WorkoutType::Race));
        } else if !terms.contains(Term::Brick) {
            columns.sport = columns.sport.or(vocabulary::sport(&self.entry.text)).or(Some(Sport::Other));
            self.doubts.push(format!(
                "the sport {:?} is not known; use run, ride, swim, walk, strength or other",
                headline(cell)
            ));
        }
    }

    fn heart_rate_cap(&mut self) -> Result<()> {
        let Some(cell) = self.cells.max_hr.as_deref() else { return Ok(()) };
        let cap =
            pattern!(r"(?i)^[<≤= ]*(?:[0-9]+ ?[-–] ?)?(-?[0-9]+(?:\.[0-9]+)?)\s*(?:bpm)?$").captures(cell);
        match cap.and_then(|found| found[1].parse().ok()) {
            Some(cap) => self.columns.max_hr = Given::Some(figures::checked_cap(cap)?),
            None if is_none(cell) => self.columns.max_hr = Given::None,
            None => self.doubts.push(format!(
                "max_hr {:?} is not a number of beats a minute, such as 140; it is not used",
                headline(cell)
            )),
        }
        Ok(())
    }
}
