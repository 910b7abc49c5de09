//! A CSV file or a workbook as rows of trimmed text, each with its line number.

mod workbook;

use std::io::Read;

use anyhow::{Result, ensure};

use crate::model::text::pattern;
pub use workbook::worksheets;

const SEPARATORS: [u8; 4] = *b",;\t|";
const MOST_ROWS: usize = 200_000;
const MOST_COLUMNS: usize = 200;
/// An empty cell takes memory too, so those in a row that holds anything count.
pub const MOST_CELLS: usize = 2_000_000;
const LONGEST_ROW: u64 = 2 << 20;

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
    let text = pattern!(r"\r\n?").replace_all(&text, "\n");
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
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true);
    // A row is held whole, at several bytes a cell, before its columns can be counted.
    let mut reader = reader.from_reader(text.as_bytes().take(LONGEST_ROW));
    let (mut lines, mut unclosed, mut size) = (Vec::new(), false, Size::default());
    let mut record = csv::StringRecord::new();
    loop {
        let has_record = reader.read_record(&mut record);
        ensure!(reader.get_ref().limit() > 0, "a row is over the limit of {} MiB", LONGEST_ROW >> 20);
        reader.get_mut().set_limit(LONGEST_ROW);
        if !has_record? {
            return Ok((lines, unclosed));
        }
        // An empty row is one by whichever separator it is read.
        if record.as_slice().bytes().all(|byte| byte == b' ' || SEPARATORS.contains(&byte)) {
            continue;
        }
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
            size.add(1, line.cells.len())?;
            lines.push(line);
        }
    }
}

/// How much of a file has been kept so far.
#[derive(Default)]
pub struct Size {
    rows: usize,
    cells: usize,
}

impl Size {
    pub fn add(&mut self, rows: usize, cells: usize) -> Result<()> {
        (self.rows, self.cells) = (self.rows + rows, self.cells + cells);
        ensure!(self.rows <= MOST_ROWS, "it has over {MOST_ROWS} rows, which is the limit");
        ensure!(self.cells <= MOST_CELLS, "its rows span over {MOST_CELLS} cells, which is the limit");
        Ok(())
    }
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
