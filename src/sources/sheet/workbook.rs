//! The worksheets of an XLSX or ODS file. A small file can unpack to a vast one, so each step is bounded.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use anyhow::{Context, Result, ensure};
use calamine::{Data, DataRef, Ods, Range, Reader, Xlsx};
use zip::ZipArchive;

use super::{Line, MOST_COLUMNS, Size, tidy};
use crate::model::text::pattern;
use crate::model::units::{Seconds, round};

const LARGEST_UNPACKED: u64 = 64 << 20;
/// Of the cells, and of the list of texts that they share, which is held whole.
const MOST_TEXT: usize = 16 << 20;
/// A sheet for each week of the longest plan.
const MOST_SHEETS: usize = 300;
/// Its reader holds each cell several times over.
const MOST_OPEN_DOCUMENT_CELLS: usize = 1_000_000;
const NOT_A_WORKBOOK: &str = "it is an archive, but not a readable .xlsx or .ods workbook";

pub fn worksheets(bytes: &[u8]) -> Result<Vec<(String, Vec<Line>)>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).context(NOT_A_WORKBOOK)?;
    check_unpacked(&mut archive)?;
    let Ok(content) = archive.by_name("content.xml") else { return of_xlsx(bytes) };
    check_open_document(&std::io::read_to_string(content).context(NOT_A_WORKBOOK)?)?;
    let mut workbook = Ods::new(Cursor::new(bytes)).context(NOT_A_WORKBOOK)?;
    Ok(workbook.worksheets().into_iter().map(|(name, range)| (name, lines_of(&range))).collect())
}

/// By unpacking it, since the sizes that an archive claims need not be true.
fn check_unpacked(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<()> {
    let mut left = LARGEST_UNPACKED;
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).context(NOT_A_WORKBOOK)?;
        let size = std::io::copy(&mut member.by_ref().take(left + 1), &mut std::io::sink());
        let size = size.context(NOT_A_WORKBOOK)?.max(member.size());
        ensure!(size <= left, "it unpacks to over {} MiB, which is the limit", LARGEST_UNPACKED >> 20);
        left -= size;
        if member.name_raw().to_ascii_lowercase().ends_with(b"sharedstrings.xml") {
            check_text(size as usize)?;
        }
    }
    Ok(())
}

fn check_text(bytes: usize) -> Result<()> {
    ensure!(bytes <= MOST_TEXT, "it holds over {} MiB of text, which is the limit", MOST_TEXT >> 20);
    Ok(())
}

fn of_xlsx(bytes: &[u8]) -> Result<Vec<(String, Vec<Line>)>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).context(NOT_A_WORKBOOK)?;
    let names = workbook.sheet_names();
    ensure!(names.len() <= MOST_SHEETS, "it has over {MOST_SHEETS} worksheets, which is the limit");
    let (mut sheets, mut size, mut text_bytes) = (Vec::new(), Size::default(), 0);
    for name in names {
        // Cell by cell: one stray cell in a far corner would make the whole range enormous.
        let Ok(mut cells) = workbook.worksheet_cells_reader(&name) else { continue };
        let mut rows: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        while let Some(cell) = cells.next_cell()? {
            let (row, column) = (cell.get_position().0, cell.get_position().1 as usize);
            if column >= MOST_COLUMNS {
                continue;
            }
            if let DataRef::SharedString(text) = cell.get_value() {
                text_bytes += text.len();
            } else if let DataRef::String(text) = cell.get_value() {
                text_bytes += text.len();
            }
            check_text(text_bytes)?;
            let text = cell_text(cell.get_value());
            if !text.is_empty() {
                let cells = rows.entry(row).or_default();
                let width = cells.len().max(column + 1);
                size.add(usize::from(cells.is_empty()), width - cells.len())?;
                cells.resize(width, String::new());
                cells[column] = text;
            }
        }
        let lines = rows.into_iter().map(|(row, cells)| Line { number: row as usize + 1, cells });
        sheets.push((name, lines.collect()));
    }
    Ok(sheets)
}

/// Its reader fills in the whole area between the cells that hold anything, and rows and cells may be repeated.
fn check_open_document(content: &str) -> Result<()> {
    let repeats = |tag: &str| {
        let count = pattern!(r#"^[^<>]*-repeated\s*=\s*["']([0-9]+)"#).captures(tag);
        count.map_or(1, |count| count[1].parse().unwrap_or(usize::MAX))
    };
    let (mut rows, mut height, mut width, mut size) = (0_usize, 0, 0, 0_usize);
    for row in content.split(":table-row ").flat_map(|part| part.split(":table-row>")) {
        let mut columns = 0_usize;
        for cell in pattern!(r"<[a-z]+:(?:covered-)?table-cell").split(row).skip(1) {
            columns = columns.saturating_add(repeats(cell));
            if cell.contains("value") || cell.contains(":p") || cell.contains("formula") {
                (height, width) = (rows.saturating_add(repeats(row)), width.max(columns));
                size = size
                    .saturating_add(cell.len().saturating_mul(repeats(cell)).saturating_mul(repeats(row)));
            }
        }
        // The empty rows that end a sheet are not filled in.
        let ends_sheet = row.contains(":table>");
        rows =
            if ends_sheet { height } else { rows.saturating_add(if columns > 0 { repeats(row) } else { 0 }) };
    }
    let is_small = height.saturating_mul(width) <= MOST_OPEN_DOCUMENT_CELLS && size <= MOST_TEXT;
    ensure!(
        is_small,
        "its cells span more than the limit of {MOST_OPEN_DOCUMENT_CELLS}, or hold too much text"
    );
    Ok(())
}

fn lines_of(range: &Range<Data>) -> Vec<Line> {
    let (top, left) = range.start().map_or((0, 0), |(row, column)| (row as usize, column as usize));
    let text = |value: &Data| match value {
        Data::DurationIso(written) => {
            let parts = pattern!(r"^PT([0-9]+)H([0-9]{2})M([0-9]{2})").captures(written);
            parts.map_or(written.clone(), |parts| {
                format!("{}:{}:{}", parts[1].parse::<u32>().unwrap_or(0), &parts[2], &parts[3])
            })
        }
        Data::Float(number) => cell_text(&DataRef::Float(*number)),
        other => tidy(&other.to_string()),
    };
    let line = |(index, row): (usize, &[Data])| {
        let cells = std::iter::repeat_n(String::new(), left).chain(row.iter().map(text));
        Line { number: top + index + 1, cells: cells.take(MOST_COLUMNS).collect() }
    };
    range.rows().enumerate().map(line).filter(|line| line.filled().next().is_some()).collect()
}

fn cell_text(value: &DataRef) -> String {
    const SECONDS_A_DAY: f64 = 86_400.0;
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => tidy(text),
        DataRef::SharedString(text) => tidy(text),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => round(*number, 9).to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 10.0 => {
            let time = Seconds(time.as_f64() * SECONDS_A_DAY).to_string();
            if time.matches(':').count() == 1 { format!("0:{time:0>5}") } else { time }
        }
        DataRef::DateTime(time) => time.as_datetime().map(|time| time.to_string()).unwrap_or_default(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
