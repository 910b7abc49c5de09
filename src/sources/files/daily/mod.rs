//! Tables with a row of wellness values for each day: the athlete's own, intervals.icu's, or Whoop's cycles.

mod columns;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::json;

use super::{File, Format, Output, Split, Splitter};
use crate::model::day::Day;
use crate::model::metric::{Method, Metric, Reading};
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::model::text::{headline, listing};
use crate::sources::sheet::{self, Found, Line};
use crate::sources::{Reader, dates, numbers};
use columns::{Cell, Layout, Quantity};

/// Over a century of days.
const MOST_ROWS: usize = 40_000;

pub const FORMAT: Format = Format {
    name: "a CSV of daily values",
    may_be: sheet::may_be,
    is_promised_by: |_| false,
    largest: 32 << 20,
    split: Splitter::Whole(|file, output| {
        split(Source::Daily, sheet::find(file.bytes, columns::of_any_table)?, file, output)
    }),
    reader: Reader { source: Source::Daily, version: 1, read },
};

pub const WHOOP: Format = Format {
    name: "Whoop's export",
    split: Splitter::Whole(|file, output| {
        split(Source::Whoop, sheet::find(file.bytes, columns::of_whoop)?, file, output)
    }),
    reader: Reader { source: Source::Whoop, ..FORMAT.reader },
    ..FORMAT
};

fn value_of(cells: &[Cell], quantity: Quantity) -> Option<f64> {
    cells.iter().find(|cell| cell.quantity == quantity)?.value().ok()?
}

fn read(record: &Record) -> Option<Fact> {
    let (day, cells) = (record.id.day()?, Vec::<Cell>::deserialize(&record.body).ok()?);
    let of = |quantity| value_of(&cells, quantity);
    let values = [
        (Metric::RestingHr, of(Quantity::RestingHr)),
        (Metric::SleepHours, of(Quantity::Sleep)),
        (Metric::SleepScore, of(Quantity::SleepScore)),
        (Metric::Steps, of(Quantity::Steps)),
        (Metric::Weight, of(Quantity::Weight)),
        (Metric::Vo2max, of(Quantity::Vo2max)),
    ];
    let mut readings = Reading::all_of(day, true, None, &values);
    readings.extend(Reading::either(day, Metric::Hrv, of(Quantity::Hrv), (Method::Sdnn, of(Quantity::Sdnn))));
    readings.sort_by_key(|reading| reading.metric);
    Some(Fact::Readings(readings))
}

fn split(source: Source, found: Option<Found<Layout>>, file: &File, output: &mut Output) -> Result<Split> {
    let Some(found) = found else { return Ok(Split::OtherFormat) };
    let days = by_day(source, &found.lines, &found.layout)?;
    ensure!(!days.is_empty(), "it has the columns of daily values, and no value in them");
    for (day, cells) in days {
        (output.take)(Record::new(source, RecordKind::Daily, day, json!(cells)));
    }
    let header = &found.lines[found.layout.header];
    let names: Vec<String> =
        found.layout.columns.iter().map(|column| headline(header.cell(column.place))).collect();
    output.report.notes.push(format!("{}: the columns that are read are {}", file.name, listing(&names)));
    output.report.notes.extend(found.caution().map(|caution| format!("{}: {caution}", file.name)));
    Ok(Split::Done)
}

/// Where a day has several rows, each value is from the first that has it, and the longest sleep comes first.
fn by_day(source: Source, lines: &[Line], layout: &Layout) -> Result<BTreeMap<Day, Vec<Cell>>> {
    let Layout { header, date, ref columns } = *layout;
    let mut rows = sheet::rows_below(lines, header, date);
    rows.retain(|row| columns.iter().any(|column| !numbers::is_missing(row.cell(column.place))));
    // One of Whoop's cycles may have had no night.
    rows.retain(|row| source != Source::Whoop || !row.cell(date).is_empty());
    ensure!(rows.len() <= MOST_ROWS, "it has more rows of daily values than the limit of {MOST_ROWS}");
    let starts = dates::starts(rows.iter().map(|row| (row.number, row.cell(date))))?;

    let mut cells: Vec<Vec<Cell>> = rows.iter().map(|_| Vec::new()).collect();
    let figures = rows.iter().flat_map(|row| columns.iter().map(|column| row.cell(column.place)));
    let decimal_comma = numbers::has_decimal_comma(figures);
    for column in columns {
        let name = lines[header].cell(column.place);
        let decimal_comma = decimal_comma || column.has_points_for_thousands(&rows);
        let factor = column.settled_factor(name, &rows, decimal_comma)?;
        for (row, own) in rows.iter().zip(&mut cells) {
            let text = row.cell(column.place).to_owned();
            let cell = Cell { quantity: column.quantity, text, factor, decimal_comma };
            let value = cell.value().with_context(|| format!("line {}, {name}", row.number))?;
            if value.is_some() && !row.cell(column.carried_over).eq_ignore_ascii_case("true") {
                own.push(cell);
            }
        }
    }
    let mut dated: Vec<(Day, Vec<Cell>)> =
        starts.into_iter().map(|start| start.own_day()).zip(cells).collect();
    dated.sort_by_cached_key(|(_, cells)| -(value_of(cells, Quantity::Sleep).unwrap_or(0.0) * 3600.0) as i64);
    let mut days: BTreeMap<Day, Vec<Cell>> = BTreeMap::new();
    for (day, cells) in dated.into_iter().filter(|(_, cells)| !cells.is_empty()) {
        let kept = days.entry(day).or_default();
        for cell in cells {
            if !kept.iter().any(|earlier| earlier.quantity == cell.quantity) {
                kept.push(cell);
            }
        }
    }
    Ok(days)
}
