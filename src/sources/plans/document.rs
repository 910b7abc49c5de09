//! Markdown or plain text as lines and tables, without their markup. Tables are found by their bars, and not by
//! Markdown's stricter rules, since they are pasted inside code fences and without their rule.

use anyhow::{Result, ensure};
use pulldown_cmark::{Event, Parser};

use crate::model::text::pattern;
use crate::sources::sheet::{Line, MOST_CELLS, Size};

const MOST_LINES: usize = 50_000;
const MOST_COLUMNS: usize = 200;
/// Past this, a line is prose or a fault, and its markup is left in it.
const LONGEST_MARKED_UP: usize = 4000;
/// A line in bold serves as the least of headings.
pub const BOLD: u8 = 7;

#[derive(Debug, Clone)]
pub enum Block {
    Text(TextLine),
    Table(Vec<Line>),
    Rule,
}

#[derive(Debug, Clone, Default)]
pub struct TextLine {
    pub number: usize,
    pub text: String,
    pub heading: Option<u8>,
    pub indent: usize,
    pub is_listed: bool,
    pub follows_gap: bool,
}

impl TextLine {
    pub fn heading(number: usize, text: &str) -> TextLine {
        TextLine { number, text: text.to_owned(), heading: Some(1), ..TextLine::default() }
    }
}

fn is_table_rule(line: &str) -> bool {
    pattern!(r"^[\s|:+=-]*$").is_match(line) && line.contains(['|', '+']) && line.contains(['-', '='])
}

pub fn has_a_table(text: &str) -> bool {
    text.lines().any(|line| line.contains('|') && is_table_rule(line))
}

/// Text whose columns are lined up with spaces, cut where the words of its first such line start.
pub fn aligned(text: &str) -> Vec<Line> {
    let cell = pattern!(r"\S+(?: \S+)*");
    let places = |line: &str| {
        cell.find_iter(line)
            .take(MOST_COLUMNS)
            .map(|found| (line[..found.start()].chars().count(), found.as_str().to_owned()))
            .collect::<Vec<_>>()
    };
    let lines = (1..)
        .zip(text.lines().take(MOST_LINES))
        .filter(|(_, line)| line.len() < 400 && line.contains(char::is_alphanumeric));
    let mut rows = lines
        .map(|(number, line)| (number, places(line)))
        .skip_while(|(_, cells)| cells.len() < 3)
        .peekable();
    let starts: Vec<usize> =
        rows.peek().map(|(_, header)| header.iter().map(|(start, _)| *start).collect()).unwrap_or_default();
    let row = |(number, placed): (usize, Vec<(usize, String)>)| {
        let mut cells = vec![String::new(); starts.len()];
        for (start, text) in placed {
            let nearest = (0..starts.len()).min_by_key(|column| starts[*column].abs_diff(start)).unwrap_or(0);
            cells[nearest] = format!("{} {text}", cells[nearest]).trim().to_owned();
        }
        Line { number, cells }
    };
    rows.map(row).take(MOST_CELLS / starts.len().max(1)).collect()
}

/// What a chat's answer has inside its one code fence, on the lines where it stands.
pub fn only_code_fence(text: &str) -> Option<String> {
    let [before, fenced, _] = text.split("```").take(4).collect::<Vec<_>>()[..] else { return None };
    let (_language, inside) = fenced.split_once('\n')?;
    Some("\n".repeat(before.matches('\n').count() + 1) + inside)
}

pub fn blocks(text: &str) -> Result<Vec<Block>> {
    let text = text
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace(['│', '┃'], "|")
        .replace(['─', '━', '┼', '├', '┤'], "-");
    let lines: Vec<&str> =
        text.lines().map(|line| line.trim_start_matches('>')).take(MOST_LINES + 1).collect();
    ensure!(lines.len() <= MOST_LINES, "it has over {MOST_LINES} lines, which is the limit");
    let mut blocks: Vec<Block> = Vec::new();
    let (mut follows_gap, mut in_table, mut size) = (true, false, Size::default());
    for (index, line) in lines.iter().enumerate() {
        let (number, next) = (index + 1, lines.get(index + 1).copied().unwrap_or_default());
        let trimmed = line.trim();
        if trimmed.is_empty() || trimmed.starts_with("```") || trimmed.starts_with("~~~") {
            (follows_gap, in_table) = (true, false);
            continue;
        }
        let is_a_row = trimmed.contains('|') && (trimmed.starts_with('|') || in_table || is_table_rule(next));
        let is_a_divider = in_table
            && !is_a_row
            && next.contains('|')
            && !lines.get(index + 2).is_some_and(|after| is_table_rule(after));
        if is_table_rule(trimmed) {
            continue;
        } else if is_a_row || is_a_divider {
            let row = Line { number, cells: cells(trimmed) };
            size.add(1, row.cells.len())?;
            // Empty lines between rows do not end a table, but a new header does.
            let goes_on = in_table || !is_table_rule(next);
            match blocks.last_mut() {
                _ if row.filled().next().is_none() => {}
                Some(Block::Table(rows)) if goes_on => rows.push(row),
                _ => blocks.push(Block::Table(vec![row])),
            }
        } else if pattern!(r"^(?:[-=*_] ?){3,}$").is_match(trimmed) {
            match blocks.last_mut() {
                Some(Block::Text(above)) if !follows_gap && above.follows_gap && !above.is_listed => {
                    above.heading = above.heading.or(Some(if trimmed.starts_with('=') { 1 } else { 2 }));
                }
                _ => blocks.push(Block::Rule),
            }
        } else {
            blocks.push(Block::Text(TextLine { number, follows_gap, ..text_line(line) }));
        }
        (follows_gap, in_table) = (false, is_a_row || is_a_divider);
    }
    Ok(blocks)
}

fn cells(row: &str) -> Vec<String> {
    let row = row.replace("\\|", "¦");
    let inside = row.strip_prefix('|').unwrap_or(&row);
    let inside = inside.strip_suffix('|').unwrap_or(inside);
    inside.split('|').take(MOST_COLUMNS).map(|cell| plain(cell).replace('¦', "|")).collect()
}

fn text_line(line: &str) -> TextLine {
    let trimmed = line.trim();
    let indent = line.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum();
    let hashes = trimmed.bytes().take_while(|byte| *byte == b'#').count();
    let bullet =
        pattern!(r"^(?:[-*+•–◦▪]\s+|[-•]|[0-9]{1,2}[.)]\s+)(?:\[[ xX]?\]\s*)?|^\[[ xX]\]\s*").find(trimmed);
    // "5. Januar" is a date, and no list.
    let bullet = bullet.filter(|bullet| {
        !bullet.as_str().contains('.')
            || super::labels::DayLabel::opening(trimmed).is_none_or(|(label, ..)| label.date.is_none())
    });
    let content = trimmed[bullet.map_or(hashes, |bullet| bullet.end())..].trim();
    let is_bold = bullet.is_none()
        && pattern!(r"^\W{0,8}(?:\*\*|__)[^*]+(?:\*\*|__):?\s*(?:\(.*\))?$").is_match(content);
    TextLine {
        text: plain(content),
        heading: if hashes > 0 { Some(hashes.min(6) as u8) } else { is_bold.then_some(BOLD) },
        indent,
        is_listed: bullet.is_some(),
        ..TextLine::default()
    }
}

/// Without emphasis, links and tags, and with a line break for each `<br>`.
fn plain(marked_up: &str) -> String {
    let marked_up = marked_up.trim();
    if marked_up.len() > LONGEST_MARKED_UP || !marked_up.contains(['~', '*', '_', '`', '[', '<', '&', '\\']) {
        return marked_up.to_owned();
    }
    // The star of 3*2km is no emphasis, and a leading word keeps the text from being taken for a list.
    let marked_up = pattern!(r"~~[^~]+~~").replace_all(marked_up, "");
    let escaped = pattern!(r"([0-9])\*([0-9(])").replace_all(&marked_up, r"$1\*$2");
    let escaped = pattern!(r"\$([^$]*)\\text\{([^}]*)\}([^$]*)\$").replace_all(&escaped, "$1$2$3");
    let mut text = String::new();
    for event in Parser::new(&format!(". {escaped}")) {
        match event {
            Event::Text(piece) | Event::Code(piece) => text += &piece,
            Event::InlineHtml(tag) if pattern!(r"(?i)^<(?:br|/li|/p)\b").is_match(&tag) => text.push('\n'),
            Event::InlineHtml(tag)
                if !pattern!(
                    r"(?i)^<(?:!--|/?(?:[biuap]|em|strong|span|font|small|su[bp]|[uo]l|li|div|mark|img)\b)"
                )
                .is_match(&tag) =>
            {
                text += &tag
            }
            _ => {}
        }
    }
    let text = text.trim_start_matches('.').replace("**", "");
    text.lines().map(str::trim).collect::<Vec<_>>().join("\n").trim().to_owned()
}
