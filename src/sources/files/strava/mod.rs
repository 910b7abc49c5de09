//! The activities.csv of Strava's export. Its starts are in UTC, and its time is the time spent moving.

mod columns;
mod language;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{File, Format, Output, Split, Splitter, original};
use crate::model::activity::{ActivityId, Recording, Sport, Start};
use crate::model::measured::Measured;
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::model::text::headline;
use crate::model::units::Measure;
use crate::sources::sheet::{self, Line};
use crate::sources::{Reader, dates, numbers, strava_types};
use columns::{Columns, Layout};

pub const FORMAT: Format = Format {
    name: "Strava's export",
    may_be: sheet::may_be,
    is_promised_by: |_| false,
    largest: 32 << 20,
    split: Splitter::Whole(split),
    reader: Reader { source: Source::Strava, version: 1, read },
};

/// The record of a row: the cells that are read, which leaves out its notes, and what only the whole file could tell.
#[derive(Serialize, Deserialize)]
struct Body {
    start: Start,
    decimal_comma: bool,
    name: String,
    kind: String,
    file: String,
    elapsed: String,
    moving: String,
    distance: String,
    ascent: String,
    cadence: String,
    max_hr: String,
    mean_hr: String,
}

/// Whether a file that begins so is Strava's list.
pub fn begins(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let opening = text.lines().next().unwrap_or_default();
    let is_known = sheet::find(opening.as_bytes(), columns::find).is_ok_and(|found| found.is_some());
    is_known || text.contains("activities/") || text.contains("translation_missing")
}

/// The path, within the export, of the file that an activity was uploaded as.
pub fn file_of(record: &Record) -> Option<String> {
    Some(Body::deserialize(&record.body).ok()?.file)
}

fn read(record: &Record) -> Option<Fact> {
    if record.id.kind == RecordKind::Original {
        return Some(original::read(record));
    }
    let recording = Body::deserialize(&record.body).ok()?.recording(record.id.activity());
    Some(Fact::Activity(Box::new(recording)))
}

fn split(file: &File, output: &mut Output) -> Result<Split> {
    let Some(found) = sheet::find(file.bytes, columns::find)? else { return Ok(Split::OtherFormat) };
    let Layout::Whole(header, columns) = found.layout else {
        bail!(
            "it is Strava's activities.csv with columns lost, added or renamed; import it as Strava wrote it"
        )
    };
    let lines = sheet::rows_below(&found.lines, header, columns.date);
    ensure!(!lines.is_empty(), "it has Strava's columns, and no activity in them");
    let dates: Vec<String> = lines.iter().map(|line| language::plain_date(line.cell(columns.date))).collect();
    let starts = dates::starts(lines.iter().zip(&dates).map(|(line, date)| (line.number, date.as_str())))?;
    let figures = [Some(columns.distance), columns.moving, columns.ascent, columns.mean_hr];
    let decimal_comma =
        numbers::has_decimal_comma(lines.iter().flat_map(|line| figures.map(|column| line.cell(column))));

    for (line, start) in lines.into_iter().zip(starts) {
        ensure!(line.cells.len() > columns.distance, "line {}: the row is cut short", line.number);
        let body = Body::of(line, columns, start, decimal_comma);
        let id = id(line.cell(columns.id), &body);
        for cell in [&body.distance, &body.moving, &body.elapsed] {
            if let Err(error) = numbers::read(cell, decimal_comma) {
                output
                    .report
                    .warnings
                    .push(format!("{}: line {}: {error}, so it is left out", file.name, line.number));
            }
        }
        if language::activity_type(&body.kind).is_none() {
            output.report.unknown_sports.insert(headline(&body.kind));
        }
        (output.take)(Record::new(Source::Strava, RecordKind::Activity, id, json!(body)));
    }
    output.report.notes.push(format!(
        "{}: Strava's starts are in UTC, and are read in {}, which athlete.timezone changes",
        file.name, file.options.timezone
    ));
    output.report.notes.extend(found.caution().map(|caution| format!("{}: {caution}", file.name)));
    Ok(Split::Done)
}

/// A spreadsheet may have rounded Strava's id to `1.23E+10`.
fn id(cell: &str, body: &Body) -> ActivityId {
    match cell.trim_end_matches(".0").parse::<u64>() {
        Ok(number) => ActivityId::numbered(Source::Strava, &number.to_string()),
        Err(_) => ActivityId::derived(
            Source::Strava,
            &format!("{} {}", body.start.local(chrono_tz::UTC), body.elapsed),
        ),
    }
}

impl Body {
    fn of(line: &Line, columns: Columns, as_written: Start, decimal_comma: bool) -> Body {
        let cell = |column: Option<usize>| line.cell(column).to_owned();
        let max_hr = if line.cell(columns.max_hr).is_empty() { columns.shown_max_hr } else { columns.max_hr };
        Body {
            start: if let Start::Local(clock) = as_written {
                Start::Utc(clock.and_utc())
            } else {
                as_written
            },
            decimal_comma,
            name: cell(Some(columns.name)),
            kind: cell(Some(columns.kind)),
            file: cell(Some(columns.file)),
            elapsed: cell(Some(columns.elapsed)),
            distance: cell(Some(columns.distance)),
            moving: cell(columns.moving),
            ascent: cell(columns.ascent),
            cadence: cell(columns.cadence),
            max_hr: cell(max_hr),
            mean_hr: cell(columns.mean_hr),
        }
    }

    fn figure<M: Measure>(&self, cell: &str) -> Option<M> {
        M::measured(numbers::read(cell, self.decimal_comma).ok()??)
    }

    fn recording(&self, id: ActivityId) -> Recording {
        let kind = language::activity_type(&self.kind).unwrap_or_else(|| strava_types::unlisted(&self.kind));
        let moving = self.figure(&self.moving);
        let elapsed = self.figure(&self.elapsed);
        let of_one_leg = numbers::read(&self.cadence, self.decimal_comma).unwrap_or_default();
        Recording {
            name: Some(self.name.clone()).filter(|name| !name.is_empty()),
            distance: self.figure(&self.distance),
            duration: moving.or(elapsed),
            timed_by_motion: moving.is_some(),
            elapsed,
            mean_hr: self.figure(&self.mean_hr),
            max_hr: self.figure(&self.max_hr),
            cadence: of_one_leg.filter(|_| kind.sport() == Sport::Run).map(|cadence| cadence * 2.0),
            manual: Some(self.file.is_empty()),
            measured: Measured { moving, ascent: self.figure(&self.ascent), ..Measured::default() },
            ..Recording::new(id, Source::Strava, self.start, kind)
        }
    }
}
