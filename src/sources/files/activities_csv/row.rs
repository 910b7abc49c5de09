//! One row's cells, as a recording.

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::Timelike;

use super::columns::Columns;
use crate::model::activity::{ActivityId, Recording, Sport, Start};
use crate::model::activity_type::ActivityType;
use crate::model::measured::Measured;
use crate::model::source::Source;
use crate::model::text::{headline, pattern};
use crate::model::units::{HOUR, MINUTE, Measure, Metres, Pace, PoolUnit, Seconds, Unit, Units, Watts};
use crate::sources::files::sport_names;
use crate::sources::numbers::is_missing;
use crate::sources::sheet::Line;

/// The steps taken give a run's length to within this share.
const STRIDE_ERROR: f64 = 0.15;

pub struct Row<'a> {
    pub line: &'a Line,
    columns: Columns,
    decimal_comma: bool,
    /// None for a sport whose name is not known.
    pub kind: Option<ActivityType>,
}

/// The parts of `H:MM:SS.t` or `M:SS`, largest first.
fn clock_parts(cell: &str) -> Option<Vec<f64>> {
    let parts: Option<Vec<f64>> = cell.replace(',', ".").split(':').map(|part| part.parse().ok()).collect();
    parts.filter(|parts| (2..=3).contains(&parts.len()) && parts.iter().all(|part| (0.0..1e6).contains(part)))
}

fn total_of(clock_parts: &[f64]) -> Seconds {
    Seconds(clock_parts.iter().fold(0.0, |total, part| total * 60.0 + part))
}

impl<'a> Row<'a> {
    pub fn new(line: &'a Line, columns: Columns, decimal_comma: bool) -> Row<'a> {
        Row { line, columns, decimal_comma, kind: sport_names::activity_type(line.cell(columns.kind)) }
    }

    pub fn is_swim(&self) -> bool {
        self.kind.as_ref().is_some_and(|kind| kind.sport() == Sport::Swim)
    }

    /// Swims, track runs and rows are in metres whatever the account's unit; so is any whole number in the hundreds.
    fn is_in_metres(&self) -> bool {
        use ActivityType::{Cycling, IndoorCycling, MultiSport, Rowing, TrackRunning, UltraRun};
        let size = self.optional(self.columns.distance).unwrap_or_default();
        match self.kind {
            _ if self.is_swim() => size >= 15.0 || size.fract() == 0.0,
            Some(TrackRunning | Rowing) => size >= 100.0,
            Some(Cycling | IndoorCycling | UltraRun | MultiSport) => size >= 2000.0,
            _ => size >= 400.0 && size.fract() == 0.0,
        }
    }

    /// The distance as written, where it is in km or miles.
    pub fn distance_in_account_unit(&self) -> Option<f64> {
        if self.is_in_metres() { None } else { self.optional(self.columns.distance) }
    }

    fn number(&self, column: Option<usize>) -> Result<Option<f64>> {
        let cell = self.line.cell(column);
        if is_missing(cell) {
            return Ok(None);
        }
        let digits = cell.replace([' ', '\u{a0}', '\u{202f}', '\'', '’'], "");
        let (thousands, decimal) = if self.decimal_comma { ('.', ',') } else { (',', '.') };
        // Garmin writes two decimals at most, so a swim's "1,500" and "1.500" are both thousands.
        let is_grouped = pattern!(r"^[1-9][0-9]{0,2}([.,][0-9]{3})+$").is_match(&digits);
        let counts_metres = self.is_swim() || self.kind == Some(ActivityType::TrackRunning);
        let plain = if is_grouped && (counts_metres || digits.contains(thousands)) {
            digits.replace(['.', ','], "")
        } else if digits.contains(decimal) {
            digits.replace(thousands, "").replace(decimal, ".")
        } else {
            digits.replace(',', ".")
        };
        match plain.parse::<f64>() {
            Ok(0.0) => Ok(None),
            Ok(number) if (0.0..1e9).contains(&number) => Ok(Some(number)),
            _ => bail!("{:?} is not a number", headline(cell)),
        }
    }

    fn optional(&self, column: Option<usize>) -> Option<f64> {
        self.number(column).ok().flatten()
    }

    /// Stride length is in metres in every file, so the steps taken give a run's true length.
    pub fn unit_by_stride(&self) -> Option<Unit> {
        let distance = self.distance_in_account_unit()?;
        let by_cadence = || {
            let duration = self.duration(Some(Unit::Km.length() * distance)).ok()??;
            Some(self.optional(self.columns.cadence)? * (duration / MINUTE))
        };
        let steps = by_cadence().or_else(|| self.optional(self.columns.steps))?;
        let metres_in_unit = steps * self.optional(self.columns.stride)? / distance;
        [Unit::Km, Unit::Mi]
            .into_iter()
            .find(|unit| (metres_in_unit / unit.length().0 - 1.0).abs() < STRIDE_ERROR)
    }

    /// A spreadsheet leaves `1:33`, which is hours and minutes or minutes and seconds. The row's other figures tell.
    fn duration(&self, distance: Option<Metres>) -> Result<Option<Seconds>> {
        let cell = self.line.cell(self.columns.time);
        if is_missing(cell) || cell == "0" {
            return Ok(None);
        }
        let parts = clock_parts(cell)
            .ok_or_else(|| anyhow!("the time {:?} is not readable as H:MM:SS", headline(cell)))?;
        let total = total_of(&parts);
        if parts.len() == 3 || cell.contains(['.', ',']) || total.0 == 0.0 {
            return Ok(Seconds::measured(total.0));
        }
        let roughly = self
            .elapsed()
            .or(distance.map(|distance| self.rough_pace().over(distance)))
            .unwrap_or(HOUR * 0.5);
        // The two readings are 60 times apart, so a rough figure is enough.
        Ok(Some(if roughly / total > 60f64.sqrt() { total * 60.0 } else { total }))
    }

    fn rough_pace(&self) -> Pace {
        if self.is_swim() {
            return Pace(1400.0);
        }
        let written =
            clock_parts(self.line.cell(self.columns.pace)).map(|parts| Pace(total_of(&parts[..2]).0));
        written.filter(|pace| pace.0 > 0.0).unwrap_or(Pace(300.0))
    }

    fn elapsed(&self) -> Option<Seconds> {
        self.whole_clock(self.columns.elapsed)
    }

    /// A time that has its hours, and so cannot be misread.
    fn whole_clock(&self, column: Option<usize>) -> Option<Seconds> {
        let parts = clock_parts(self.line.cell(column)).filter(|parts| parts.len() == 3)?;
        Seconds::measured(total_of(&parts).0)
    }

    /// Heights are in feet where distances are in miles.
    fn measured(&self, unit: Option<Unit>) -> Measured {
        let height = unit.map(|road| Units { road, ..Units::METRIC }.for_height().0);
        let watts = |column| self.optional(column).and_then(Watts::measured);
        Measured {
            moving: self.whole_clock(self.columns.moving),
            ascent: height.zip(self.optional(self.columns.ascent)).map(|(unit, ascent)| unit * ascent),
            mean_power: watts(self.columns.mean_power),
            normalized_power: watts(self.columns.normalized_power),
            tss: self.optional(self.columns.tss).and_then(Measure::measured),
            best_powers: watts(self.columns.best_power)
                .map(|power| (MINUTE * 20.0, power))
                .into_iter()
                .collect(),
            ..Measured::default()
        }
    }

    pub fn recording(&self, start: Start, unit: Option<Unit>, pool: Option<PoolUnit>) -> Result<Recording> {
        let (line, columns) = (self.line, self.columns);
        let needed = columns.distance.max(columns.time).unwrap_or_default();
        ensure!(line.cells.len() > needed, "the row is cut short");
        let kind = self.kind.clone().unwrap_or_else(|| ActivityType::named(line.cell(columns.kind)));
        let figure = self.number(columns.distance).context("the distance")?;
        let length = match unit {
            Some(unit) if !self.is_in_metres() => unit.length(),
            _ => pool.map_or(Metres(1.0), PoolUnit::length),
        };
        let distance = figure.map(|figure| length * figure);
        let duration = self.duration(distance)?;
        let cadence = if kind.sport() == Sport::Run { self.optional(columns.cadence) } else { None };
        Ok(Recording {
            name: Some(line.cell(columns.title).to_owned()).filter(|title| !title.is_empty()),
            distance,
            duration,
            elapsed: self.elapsed(),
            mean_hr: self.optional(columns.mean_hr).and_then(Measure::measured),
            max_hr: self.optional(columns.max_hr).and_then(Measure::measured),
            cadence,
            measured: self.measured(unit),
            ..Recording::new(id(start, &kind, figure, duration), Source::Csv, start, kind)
        })
    }
}

/// A start to the second names the activity, so that a later file with a trim or another --unit corrects it.
/// A round start may be shared with another activity in another file, so the figures are part of the name.
fn id(
    start: Start,
    kind: &ActivityType,
    distance_as_written: Option<f64>,
    duration: Option<Seconds>,
) -> ActivityId {
    let began = start.local(chrono_tz::UTC);
    let identity = if began.second() == 0 {
        let sport = if start.has_time() { String::new() } else { kind.to_string() };
        format!(
            "{began} {sport} {} {}",
            distance_as_written.unwrap_or_default(),
            duration.unwrap_or_default().0
        )
    } else {
        format!("{began} {}", *kind == ActivityType::MultiSport)
    };
    ActivityId::derived(Source::Csv, &identity)
}
