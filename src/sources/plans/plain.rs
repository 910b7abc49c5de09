//! Writes the plain CSV format, so that reading it back gives the same plan.

use anyhow::Result;

use crate::model::entry::{Cells, Entry, Form};
use crate::model::plan::Planned;
use crate::model::text::printable;
use crate::model::units::{Measure, Metres, Seconds, Unit, YARD, round};
use crate::model::workout::{Length, PaceTarget, Workout};
use crate::sources::sheet::needs_apostrophe;
use crate::workout::{self, NO_TARGET};

const HEADER: [&str; 9] =
    ["date", "workout", "sport", "type", "distance", "duration", "pace", "max_hr", "notes"];

pub fn to_csv(planned: &[Planned], units: Unit) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(HEADER)?;
    for Planned { date, workout, .. } in planned {
        let Cells { sport, kind, distance, duration, pace, max_hr } = cells(workout, units);
        let notes = workout.repeats.map(|repeats| match repeats.each {
            Length::Distance(each) => format!("{} x {}", repeats.count, self::distance(each, units)),
            Length::Time(each) => format!("{} x {} s", repeats.count, each.0),
        });
        let row = [
            Some(date.to_string()),
            Some(workout.text.clone()),
            sport,
            kind,
            distance,
            duration,
            pace,
            max_hr,
            notes,
        ];
        csv.write_record(row.map(|cell| inert(&cell.unwrap_or_default())))?;
    }
    Ok(csv.into_inner()?)
}

fn cells(workout: &Workout, units: Unit) -> Cells {
    let reps = if workout.paced_in_parts { " reps" } else { "" };
    let mut cells = Cells {
        sport: (!workout.is_rest()).then(|| workout.sport.to_string()),
        kind: Some(workout.kind.to_string()),
        distance: workout.distance.map(|length| distance(length, units)),
        duration: workout.duration.map(duration),
        pace: workout
            .pace_note
            .clone()
            .or(workout.pace.map(|target| format!("{}{reps}", pace(target, units)))),
        max_hr: workout.max_hr.map(|cap| cap.0.to_string()),
    };
    // Where the text holds a figure that is no target, the column must say so.
    let row = Entry { text: workout.text.clone(), form: Form::Row, cells: cells.clone(), ..Entry::default() };
    let read_back = workout::read(&row, &mut Vec::new()).ok().and_then(|mut read| read.pop());
    if read_back.as_ref().is_none_or(|read| read.distance.is_some()) {
        cells.distance.get_or_insert(NO_TARGET.to_owned());
    }
    if read_back.is_none_or(|read| read.duration.is_some()) {
        cells.duration.get_or_insert(NO_TARGET.to_owned());
    }
    cells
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
