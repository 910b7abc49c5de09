//! Garmin Connect's Activities.csv: translated, with no unit, and often saved again by a spreadsheet.

mod columns;
mod row;

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{File, Format, Output, Split, Splitter};
use crate::model::activity::{ActivityId, Start};
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::model::text::{headline, pattern};
use crate::model::units::{PoolUnit, Unit};
use crate::sources::sheet::{self, Line};
use crate::sources::{Reader, dates};
use columns::Columns;
use row::Row;

/// Each record keeps a copy of it.
const LARGEST_HEADER: usize = 8000;

pub const FORMAT: Format = Format {
    name: "an Activities.csv",
    may_be: sheet::may_be,
    // The folders of Garmin's export, which start with DI_, hold other tables.
    is_promised_by: |path| path.ends_with(".csv") && !path.contains("di_"),
    largest: 32 << 20,
    split: Splitter::Whole(split),
    reader: Reader { source: Source::Csv, version: 3, read },
};

/// The record of a row: its cells, and what only the whole file could tell.
#[derive(Serialize, Deserialize)]
struct Body {
    header: Vec<String>,
    cells: Vec<String>,
    columns: Columns,
    decimal_comma: bool,
    unit: Option<Unit>,
    pool: Option<PoolUnit>,
    start: Start,
}

fn read(record: &Record) -> Option<Fact> {
    let body = Body::deserialize(&record.body).ok()?;
    let line = Line { number: 0, cells: body.cells };
    let recording = Row::new(&line, body.columns.completed(&body.header), body.decimal_comma)
        .recording(body.start, body.unit, body.pool)
        .ok()?;
    Some(Fact::Activity(Box::new(recording)))
}

fn split(file: &File, output: &mut Output) -> Result<Split> {
    let Some(found) = sheet::find(file.bytes, Columns::find)? else { return Ok(Split::OtherFormat) };
    let (header_index, columns) = found.layout;
    ensure!(columns.distance.or(columns.time).is_some(), "it has neither a distance nor a time column");
    let header = &found.lines[header_index];
    let header_size: usize = header.cells.iter().map(String::len).sum();
    ensure!(header_size <= LARGEST_HEADER, "its header is over the limit of {LARGEST_HEADER} bytes");
    let lines = sheet::rows_below(&found.lines, header_index, columns.date);
    let decimal_comma = has_decimal_comma(&lines, columns);
    let rows: Vec<Row> = lines.iter().map(|line| Row::new(line, columns, decimal_comma)).collect();
    let (starts, unit) = (starts(&lines, columns)?, unit(&rows, file.options.unit)?);

    let mut times_seen: HashMap<ActivityId, usize> = HashMap::new();
    for (row, start) in rows.iter().zip(starts) {
        let pool = row.is_swim().then_some(file.options.pool);
        let id = row.recording(start, unit, pool).with_context(|| format!("line {}", row.line.number))?.id;
        let seen = *times_seen.entry(id.clone()).and_modify(|seen| *seen += 1).or_insert(1);
        let key = if seen == 1 { id.0 } else { format!("{id}-{seen}") };
        let (header, cells) = (header.cells.clone(), row.line.cells.clone());
        let body = Body { header, cells, columns, decimal_comma, unit, pool, start };
        (output.take)(Record::new(Source::Csv, RecordKind::Activity, key, json!(body)));
    }

    let unknown = rows.iter().filter(|row| row.kind.is_none());
    output.report.unknown_sports.extend(unknown.map(|row| headline(row.line.cell(columns.kind))));
    if let Some(unit) = unit {
        let is_overruled = file.options.unit.is_some_and(|given| given != unit);
        let why = if is_overruled { ", as its stride lengths show" } else { "" };
        output.report.notes.push(format!("{}: distances read as {unit}{why}", file.name));
    }
    output.report.notes.extend(found.caution().map(|caution| format!("{}: {caution}", file.name)));
    Ok(Split::Done)
}

fn starts(lines: &[&Line], columns: Columns) -> Result<Vec<Start>> {
    dates::starts(lines.iter().map(|line| (line.number, line.cell(columns.date))))
}

/// A mark before one or two last digits is a decimal mark; before three it may be for thousands.
fn has_decimal_comma(lines: &[&Line], columns: Columns) -> bool {
    let commas_less_points = |cells: Vec<&str>| -> i64 {
        let decimals =
            cells.into_iter().filter_map(|cell| pattern!(r"^[0-9][0-9.,]*?([.,])[0-9]{1,2}$").captures(cell));
        decimals.map(|found| if &found[1] == "," { 1 } else { -1 }).sum()
    };
    match commas_less_points(lines.iter().map(|line| line.cell(columns.distance)).collect()) {
        0 => commas_less_points(lines.iter().flat_map(|line| line.filled()).collect()) > 0,
        by_distance => by_distance > 0,
    }
}

/// The unit on which over four in five stride lengths agree, else the one given. None where no row needs one.
fn unit(rows: &[Row], given: Option<Unit>) -> Result<Option<Unit>> {
    if rows.iter().all(|row| row.distance_in_account_unit().is_none()) {
        return Ok(None);
    }
    let votes: Vec<Unit> = rows.iter().filter_map(Row::unit_by_stride).collect();
    let is_agreed = |unit: &Unit| votes.iter().filter(|vote| *vote == unit).count() * 5 > votes.len() * 4;
    let unit = [Unit::Km, Unit::Mi].into_iter().find(is_agreed).or(given);
    unit.map(Some).context("it does not say whether distances are km or miles; pass --unit km or --unit mi")
}
