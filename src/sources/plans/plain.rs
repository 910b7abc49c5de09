//! Writes the plain CSV format, so that reading it back gives the same plan.

use anyhow::Result;

use super::rows::is_blank;
use crate::model::entry::{Cells, Entry, Form, Units};
use crate::model::plan::Planned;
use crate::model::text::printable;
use crate::model::units::{Measure, Metres, Seconds, Unit, YARD, round};
use crate::model::workout::{Length, PaceTarget, Workout};
use crate::sources::sheet::needs_apostrophe;
use crate::workout::{self, NO_TARGET};

const HEADER: [&str; 10] =
    ["date", "workout", "sport", "type", "distance", "duration", "pace", "max_hr", "notes", "steps"];

pub fn to_csv(planned: &[Planned], units: Unit) -> Result<Vec<u8>> {
    let rows = planned.iter().map(|planned| row(&planned.workout, units)).collect::<Result<Vec<_>>>()?;
    // The last column is there only where some workout needs it.
    let width = HEADER.len() - usize::from(rows.iter().all(|row| row.cells.steps.is_none()));
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(&HEADER[..width])?;
    for (planned, Entry { text, notes, cells, .. }) in planned.iter().zip(rows) {
        let Cells { sport, kind, distance, duration, pace, max_hr, steps } = cells;
        let date = planned.date.to_string();
        let row = [Some(date), Some(text), sport, kind, distance, duration, pace, max_hr, Some(notes), steps];
        csv.write_record(row.into_iter().take(width).map(|cell| inert(&cell.unwrap_or_default())))?;
    }
    Ok(csv.into_inner()?)
}

/// The plainest row that is read back as this workout.
fn row(workout: &Workout, units: Unit) -> Result<Entry> {
    let notes = workout.repeats.map(|repeats| format!("{} x {}", repeats.count, length(repeats.each, units)));
    let mut row = Entry {
        text: as_written(workout),
        notes: notes.unwrap_or_default(),
        form: Form::Row,
        cells: cells(workout, units),
        ..Entry::default()
    };
    for _ in 0..2 {
        // A bare number in the text cannot be read without a unit, unless the column says that it is no distance.
        if readings(&row).iter().any(Vec::is_empty) {
            row.cells.distance.get_or_insert(NO_TARGET.to_owned());
        }
        for read in readings(&row).iter().flatten() {
            overrule(&mut row.cells, workout, read, units);
        }
        if readings(&row).iter().all(|read| is_read_back(workout, read)) {
            break;
        }
        row.cells.steps = Some(serde_json::to_string(&workout.steps)?);
    }
    Ok(row)
}

/// A blanked character may change how a text is read, and a row with no text would be named by its columns.
fn as_written(workout: &Workout) -> String {
    let text = printable(&workout.text).trim().to_owned();
    if is_blank(&text) { workout.kind.to_string() } else { text }
}

fn is_read_back(workout: &Workout, read: &[Workout]) -> bool {
    matches!(read, [only] if Workout { text: workout.text.clone(), ..only.clone() } == *workout)
}

/// In each unit that the plan around the row may have.
fn readings(row: &Entry) -> [Vec<Workout>; 3] {
    [None, Some(Unit::Km), Some(Unit::Mi)].map(|usual| {
        let row = Entry { units: Units::new(None, usual), ..row.clone() };
        workout::read(&row, &mut Vec::new()).unwrap_or_default()
    })
}

fn cells(workout: &Workout, units: Unit) -> Cells {
    let reps = if workout.paced_in_parts { " reps" } else { "" };
    Cells {
        sport: (!workout.is_rest()).then(|| workout.sport.to_string()),
        kind: Some(workout.kind.to_string()),
        distance: workout.distance.map(|length| distance(length, units)),
        duration: workout.duration.map(duration),
        pace: workout
            .pace_note
            .clone()
            .or(workout.pace.map(|target| format!("{}{reps}", pace(target, units)))),
        max_hr: workout.max_hr.map(|cap| cap.0.to_string()),
        steps: None,
    }
}

/// Where the text gives what the workout does not have, the column must say so.
fn overrule(cells: &mut Cells, workout: &Workout, read: &Workout, units: Unit) {
    let figures = [
        (&mut cells.distance, read.distance.is_some()),
        (&mut cells.duration, read.duration.is_some()),
        (&mut cells.pace, read.pace.is_some() && workout.pace.is_none()),
        (&mut cells.max_hr, read.max_hr.is_some()),
    ];
    for (cell, _) in figures.into_iter().filter(|(_, is_read)| *is_read) {
        cell.get_or_insert(NO_TARGET.to_owned());
    }
    if let Some(target) = workout.pace.filter(|_| read.paced_in_parts && !workout.paced_in_parts) {
        cells.pace = Some(format!("{} overall", pace(target, units)));
    }
    match (workout.least.filter(|_| workout.least != read.least), workout.target()) {
        (Some(Length::Distance(low)), Some(Length::Distance(middle))) => {
            let ends = [low, Metres(2.0 * middle.0 - low.0)];
            let in_unit = ends.map(|end| distance(end, units));
            cells.distance = Some(match in_unit.each_ref().map(|end| end.split_once(' ')) {
                [Some((low, unit)), Some((high, same))] if unit == same => format!("{low}-{high} {unit}"),
                _ => format!("{}-{} km", round(ends[0].0 / 1000.0, 6), round(ends[1].0 / 1000.0, 6)),
            });
        }
        (Some(Length::Time(low)), Some(Length::Time(middle))) => {
            cells.duration = Some(format!("{}-{} s", low.0, 2.0 * middle.0 - low.0));
        }
        _ => {}
    }
}

fn length(length: Length, units: Unit) -> String {
    match length {
        Length::Distance(each) => distance(each, units),
        Length::Time(each) => format!("{} s", each.0),
    }
}

/// Text that neither a spreadsheet nor a terminal will act on.
fn inert(cell: &str) -> String {
    let cell = printable(cell);
    if needs_apostrophe(cell.trim_start()) { format!("'{}", cell.trim_start()) } else { cell }
}

/// In whichever unit gives a short, exact figure, the athlete's first.
fn distance(distance: Metres, units: Unit) -> String {
    let exactly_in = |unit: Unit| {
        let figure = round(distance / unit.length(), 2);
        ((unit.length() * figure).rounded(3) == distance.rounded(3)).then(|| format!("{figure} {unit}"))
    };
    [units, Unit::Km, Unit::Mi]
        .into_iter()
        .find_map(exactly_in)
        .unwrap_or_else(|| format!("{} km", round(distance.0 / 1000.0, 6)))
}

fn duration(duration: Seconds) -> String {
    let (minutes, seconds) = (duration.0 as u64 / 60, duration.0 as u64 % 60);
    if seconds == 0 { format!("{minutes} min") } else { format!("{minutes} min {seconds} s") }
}

/// Over whichever length it is whole seconds.
fn pace(target: PaceTarget, units: Unit) -> String {
    let lengths = [
        (units.length(), <&str>::from(units)),
        (Unit::Km.length(), "km"),
        (Unit::Mi.length(), "mi"),
        (YARD * 100.0, "100yd"),
    ];
    let is_exact = |&(length, _): &(Metres, &str)| {
        [Some(target.fastest), target.slowest]
            .into_iter()
            .flatten()
            .all(|pace| (pace.over(length).0 + 1e-4).fract() < 2e-4)
    };
    let (length, name) = lengths.into_iter().find(is_exact).unwrap_or(lengths[0]);
    match target.slowest.map(|slowest| slowest.over(length)) {
        None => format!("no faster than {}/{name}", target.fastest.over(length)),
        Some(slowest) if target.slowest == Some(target.fastest) => format!("{slowest}/{name}"),
        Some(slowest) => format!("{}-{slowest}/{name}", target.fastest.over(length)),
    }
}
