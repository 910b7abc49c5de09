//! Writes the plain CSV format, so that reading it back gives the same plan.

use anyhow::Result;

use super::rows::NO_TARGET;
use crate::model::plan::{Length, PaceTarget, Workout};
use crate::model::text::printable;
use crate::model::units::{Measure, Metres, Seconds, Unit, YARD, round};
use crate::sources::sheet::needs_apostrophe;
use crate::workout::text::{self, Entry, Given};

const HEADER: [&str; 9] =
    ["date", "workout", "sport", "type", "distance", "duration", "pace", "max_hr", "notes"];

pub fn to_csv(workouts: &[Workout], units: Unit) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(HEADER)?;
    for workout in workouts {
        // Where the text holds a figure that is no target, the column must say so.
        let entry = Entry {
            single: true,
            sport: Some(workout.sport),
            kind: Some(workout.kind),
            ..Entry::new(&workout.text, text::Units::default())
        };
        let entry = Entry {
            distance: workout.distance.map_or(Given::Open, Given::Some),
            duration: workout.duration.map_or(Given::Open, Given::Some),
            ..entry
        };
        let by_text = text::read(workout.date, &entry, &mut Vec::new()).ok().and_then(|mut read| read.pop());
        let unsaid = |is_empty: fn(&Workout) -> bool| {
            if by_text.as_ref().is_some_and(is_empty) { "" } else { NO_TARGET }.to_owned()
        };
        let repeats = workout.repeats.map(|repeats| match repeats.each {
            Length::Distance(each) => format!("{} x {}", repeats.count, distance(each, units)),
            Length::Time(each) => format!("{} x {} s", repeats.count, each.0),
        });
        let reps = if workout.paced_in_parts { " reps" } else { "" };
        let cells = [
            workout.date.to_string(),
            workout.text.clone(),
            if workout.is_rest() { String::new() } else { workout.sport.to_string() },
            workout.kind.to_string(),
            workout.distance.map_or_else(|| unsaid(|it| it.distance.is_none()), |it| distance(it, units)),
            workout.duration.map_or_else(|| unsaid(|it| it.duration.is_none()), duration),
            workout
                .pace_note
                .clone()
                .or(workout.pace.map(|it| format!("{}{reps}", pace(it, units))))
                .unwrap_or_default(),
            workout.max_hr.map(|cap| cap.0.to_string()).unwrap_or_default(),
            repeats.unwrap_or_default(),
        ];
        csv.write_record(cells.map(|cell| inert(&cell)))?;
    }
    Ok(csv.into_inner()?)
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
