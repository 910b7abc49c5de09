//! A CSV file or a workbook as rows of trimmed text, each with its line number.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use anyhow::{Context, Result, ensure};
use calamine::{Data, DataRef, Ods, Range, Reader, Xlsx};

use crate::model::text::pattern;
use crate::model::units::{Seconds, round};

const SEPARATORS: [u8; 4] = *b",;\t|";
const MOST_ROWS: usize = 200_000;
const MOST_COLUMNS: usize = 200;
const MOST_OPEN_DOCUMENT_CELLS: usize = 2_000_000;
const LARGEST_WORKBOOK_UNPACKED: u128 = 64 << 20;

#[derive(Debug, Clone)]
pub struct Line {
    pub number: usize,
    pub cells: Vec<String>,
}

impl Line {
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        column.into().and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// Text with separators in it, or a name that says so. Other JSON, pictures and tracks are not worth reading.
pub fn may_be(name: &str, head: &[u8]) -> bool {
    let by_name = [".csv", ".tsv", ".xlsx"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    let (head, ..) = encoding_rs::UTF_8.decode(head);
    let is_text = !head.contains('\0') && !head.trim_start().starts_with(['{', '[', '<', '%']);
    by_name || (is_text && head.matches([',', ';', '\t']).count() >= 12)
}

pub fn text(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed, "it is not UTF-8 text; if it is a spreadsheet, save it as \"CSV UTF-8\" or .xlsx");
    Ok(text)
}

pub struct Found<T> {
    pub lines: Vec<Line>,
    pub layout: T,
    /// Further worksheets that could be read the same way, and are not.
    pub other_sheets: Vec<String>,
}

impl<T> Found<T> {
    pub fn caution(&self) -> Option<String> {
        let names = self.other_sheets.join(", ");
        (!names.is_empty()).then(|| format!("only the first worksheet that fits is read, and not: {names}"))
    }
}

/// The lines below a header, less any repeat of it, and the units, totals and remarks, which have no date.
pub fn rows_below(lines: &[Line], header: usize, date: impl Into<Option<usize>> + Copy) -> Vec<&Line> {
    let is_row = |line: &&Line| {
        let is_total = line
            .filled()
            .next()
            .is_some_and(|first| pattern!("(?i)^(total|average|mean|avg)").is_match(first));
        let has_a_figure = line.filled().any(|cell| cell.contains(char::is_numeric));
        let is_footer = line.cell(date).is_empty() && (line.filled().count() == 1 || !has_a_figure)
            || (is_total && !line.cell(date).contains(char::is_numeric));
        line.cells != lines[header].cells && !is_footer
    };
    lines[header + 1..].iter().filter(is_row).collect()
}

/// Offers each reading of the file (each separator, or each worksheet) until `recognise` accepts one.
pub fn find<T>(bytes: &[u8], recognise: impl Fn(&[Line]) -> Option<T>) -> Result<Option<Found<T>>> {
    if is_zip(bytes) {
        let mut fitting = worksheets(bytes)?
            .into_iter()
            .filter_map(|(name, lines)| Some((name, recognise(&lines)?, lines)));
        let first = fitting.next();
        return Ok(first.map(|(_, layout, lines)| Found {
            lines,
            layout,
            other_sheets: fitting.map(|(name, ..)| name).collect(),
        }));
    }
    let text = text(bytes)?;
    for separator in SEPARATORS {
        let (lines, unclosed) = csv_lines(&text, separator)?;
        if let Some(layout) = recognise(&lines) {
            let last = lines.last().map_or(0, |line| line.number);
            ensure!(!unclosed, "line {last}: a quotation mark is never closed, or the file is cut short");
            return Ok(Some(Found { lines, layout, other_sheets: Vec::new() }));
        }
    }
    Ok(None)
}

/// The lines that are not empty, and whether the last one ends inside quotation marks.
fn csv_lines(text: &str, separator: u8) -> Result<(Vec<Line>, bool)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut reader = csv::ReaderBuilder::new();
    let mut reader =
        reader.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut lines, mut unclosed) = (Vec::new(), false);
    for record in reader.records() {
        let record = record?;
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        // The reader's position is before any blank lines that it passed over.
        let rest = text.get(byte..).unwrap_or_default();
        let number = line + rest.bytes().take_while(|byte| *byte == b'\n').count();
        let last_cell = record.iter().next_back().unwrap_or_default();
        let opened =
            rest.strip_suffix(&last_cell.replace('"', "\"\"")).and_then(|before| before.strip_suffix('"'));
        unclosed = !last_cell.is_empty()
            && opened.is_some_and(|before| before.is_empty() || before.ends_with([separator as char, '\n']));
        let line = Line { number, cells: record.iter().take(MOST_COLUMNS).map(tidy).collect() };
        if line.filled().next().is_some() {
            ensure!(lines.len() < MOST_ROWS, "it has over {MOST_ROWS} rows, which is the limit");
            lines.push(line);
        }
    }
    Ok((lines, unclosed))
}

/// Also undoes the apostrophe that keeps a spreadsheet from taking text for a formula, and quotes that
/// follow a space.
fn tidy(cell: &str) -> String {
    let padded = cell.starts_with(' ');
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let unquoted = match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inside) if padded => inside,
        _ if cell.len() > 2 && cell.starts_with('\'') && cell.ends_with('\'') && !needs_apostrophe(cell) => {
            &cell[1..cell.len() - 1]
        }
        _ => cell,
    };
    unquoted.strip_prefix('\'').filter(|rest| needs_apostrophe(rest)).unwrap_or(unquoted).to_owned()
}

pub fn needs_apostrophe(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@'])
}

pub fn worksheets(bytes: &[u8]) -> Result<Vec<(String, Vec<Line>)>> {
    const NOT_A_WORKBOOK: &str = "it is an archive, but not a readable .xlsx or .ods workbook";
    let members = zip::ZipArchive::new(Cursor::new(bytes)).context(NOT_A_WORKBOOK)?.metadata();
    let unpacked: u128 = (0..members.len())
        .flat_map(|index| members.entry(index))
        .map(|member| u128::from(member.size()))
        .sum();
    let limit = LARGEST_WORKBOOK_UNPACKED;
    ensure!(unpacked <= limit, "it unpacks to over {} MiB, which is the limit", limit >> 20);
    if let Ok(content) = zip::ZipArchive::new(Cursor::new(bytes))?.by_name("content.xml") {
        check_open_document(&std::io::read_to_string(content.take(limit as u64)).context(NOT_A_WORKBOOK)?)?;
        let mut workbook = Ods::new(Cursor::new(bytes)).context(NOT_A_WORKBOOK)?;
        return Ok(workbook.worksheets().into_iter().map(|(name, range)| (name, lines_of(&range))).collect());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes)).context(NOT_A_WORKBOOK)?;
    let (mut sheets, mut size) = (Vec::new(), 0);
    for name in workbook.sheet_names() {
        // Cell by cell: one stray cell in a far corner would make the whole range enormous.
        let Ok(mut cells) = workbook.worksheet_cells_reader(&name) else { continue };
        let mut rows: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        while let Some(cell) = cells.next_cell()? {
            let ((row, column), text) = (cell.get_position(), cell_text(cell.get_value()));
            if (column as usize) < MOST_COLUMNS && !text.is_empty() {
                size += text.len() as u128 + u128::from(column);
                ensure!(
                    rows.len() < MOST_ROWS && size <= limit,
                    "it has over {MOST_ROWS} rows or too much text"
                );
                let cells = rows.entry(row).or_default();
                cells.resize(cells.len().max(column as usize + 1), String::new());
                cells[column as usize] = text;
            }
        }
        sheets.push((
            name.clone(),
            rows.into_iter().map(|(row, cells)| Line { number: row as usize + 1, cells }).collect(),
        ));
    }
    Ok(sheets)
}

/// Its reader fills in the whole area between the cells that hold anything, and rows and cells may be repeated.
fn check_open_document(content: &str) -> Result<()> {
    let repeats = |tag: &str| {
        let count = pattern!(r#"^[^>]*-repeated\s*=\s*["']([0-9]+)"#).captures(tag);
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
    let is_small =
        height.saturating_mul(width) <= MOST_OPEN_DOCUMENT_CELLS && size as u128 <= LARGEST_WORKBOOK_UNPACKED;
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
