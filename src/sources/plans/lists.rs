//! A document's weeks and days: headings and lists, with the tables among them.

use anyhow::Result;

use super::document::{BOLD, Block, TextLine};
use super::found::{Found, Item, Passage};
use super::labels::{self, DayLabel, WeekLabel};
use super::{Options, tables};
use crate::model::entry::{Entry, Units};
use crate::model::text::pattern;
use crate::sources::sheet::Line;
use crate::workout::vocabulary;
use crate::workout::words::Heading;

/// What a day's text does not hold goes to its notes.
const LONGEST_DAY: usize = 1500;
/// A longer line with no bullet, and no mark after its weekday, is a sentence.
const LONGEST_UNMARKED: usize = 80;
const NO_DAY: &str = "names no day, so it is passed over";

struct Reader<'f, 'd> {
    found: &'f mut Found<'d>,
    options: Options,
    /// The week that is open, and the level of the heading that opened it.
    week: Option<(usize, u8)>,
    /// The line of the day that further lines may belong to, and how many items it gave.
    day: Option<(TextLine, usize)>,
    /// Workouts in a week that name no day.
    dayless: Vec<Item>,
}

pub fn read(blocks: &[Block], options: Options, found: &mut Found) -> Result<()> {
    let mut reader = Reader { found, options, week: None, day: None, dayless: Vec::new() };
    for block in blocks {
        match block {
            Block::Text(line) => reader.line(line)?,
            Block::Table(rows) => reader.table(rows)?,
            Block::Rule => reader.day = None,
        }
    }
    let Reader { found, dayless, .. } = reader;
    found.items.retain(|item| item.passage != Passage::List || !item.entry.text.is_empty());
    if found.items.is_empty() {
        return dayless.into_iter().try_for_each(|item| found.add(item));
    }
    // A week's own summary, above its days, is no workout.
    for item in dayless {
        let first_of_week = found.items.iter().find(|other| other.week == item.week);
        if first_of_week.is_some_and(|first| first.line < item.line && first.passage == Passage::List) {
            found.doubt(item.line, NO_DAY);
        }
    }
    Ok(())
}

impl Reader<'_, '_> {
    fn item(&self, line: &TextLine, day: DayLabel, text: &str) -> Item {
        let entry = Entry::of_text(text, Units::new(self.options.unit, None));
        Item::new(line.number, self.week.map(|(week, _)| week), day, Passage::List, entry)
    }

    fn table(&mut self, rows: &[Line]) -> Result<()> {
        let week = self.week.map(|(week, _)| week);
        if tables::read(rows, week, self.options, self.found)? {
            self.day = None;
        } else if self.day.is_some() {
            // A day's steps, one to a row.
            for row in rows {
                self.continue_day(&format!("- {}", row.filled().collect::<Vec<_>>().join(": ")));
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &TextLine) -> Result<()> {
        let mut text = line.text.as_str();
        if let Some((label, rest)) = week_of(line) {
            let is_as_before = |(week, _): &(usize, u8)| {
                label.numbers.is_some() && self.found.weeks[*week].label.numbers == label.numbers
            };
            let week = self
                .week
                .filter(is_as_before)
                .map_or_else(|| self.found.week(label, line.number), |(week, _)| week);
            (self.week, self.day) = (Some((week, line.heading.unwrap_or(BOLD))), None);
            // "Week 4 (easy): Sun: 15 km"
            let after_colon =
                rest.split_once(": ").map(|(_, after)| after).filter(|_| day_of(rest, line).is_none());
            text = after_colon.filter(|after| day_of(after, line).is_some()).unwrap_or(rest);
            if day_of(text, line).is_none_or(|(label, rest)| {
                label.date.is_some() && (label.weekdays.is_empty() || !vocabulary::is_a_workout(rest))
            }) {
                self.sessions_in_a_row(line, text);
                return Ok(());
            }
        }
        if let Some((label, rest)) = day_of(text, line) {
            return self.day(line, label, rest);
        }
        if self.day.as_ref().is_some_and(|(day, _)| self.belongs_to(day, line)) {
            let bullet = if line.is_listed { "- " } else { "" };
            self.continue_day(&format!("{}{bullet}{text}", " ".repeat(line.indent.min(12))));
            return Ok(());
        }
        self.day = None;
        match (line.heading, self.week) {
            (Some(level), Some((_, of_week))) if level <= of_week && level < BOLD => self.week = None,
            (None, Some(_)) if is_a_session(line) => {
                self.dayless.push(self.item(line, DayLabel::default(), text))
            }
            _ => {}
        }
        Ok(())
    }

    /// "Week 1: 5k, 6k, 10k"
    fn sessions_in_a_row(&mut self, line: &TextLine, text: &str) {
        let sessions: Vec<&str> = pattern!(r",\s|[;|]|\s/\s").split(text).map(str::trim).take(8).collect();
        let is_one = |text: &&str| vocabulary::is_a_workout(text) || text.parse::<f64>().is_ok();
        if sessions.len() > 1 && sessions.iter().all(is_one) {
            for session in sessions {
                self.dayless.push(self.item(line, DayLabel::default(), session));
            }
        }
    }

    /// "Tue: 6 km | Thu: 5 km" holds two days.
    fn day(&mut self, line: &TextLine, mut label: DayLabel, mut rest: &str) -> Result<()> {
        loop {
            let next =
                pattern!(r"[|;•·]\s*|[,.]\s+").find_iter(rest).take(20).find_map(|mark| {
                    let (label, after, is_marked) = DayLabel::opening(&rest[mark.end()..])?;
                    let is_a_day = !label.weekdays.is_empty() || label.number.is_some();
                    (is_a_day && !after.is_empty() && (is_marked || starts_with_a_workout(after)))
                        .then_some((mark.start(), label, after))
                });
            let text = next.as_ref().map_or(rest, |(end, ..)| &rest[..*end]);
            self.found.add(self.item(line, label, text.trim_end_matches([' ', '|'])))?;
            let Some((_, next_label, after)) = next else { break };
            (label, rest) = (next_label, after);
        }
        self.day = Some((line.clone(), self.found.items.len() - 1));
        Ok(())
    }

    fn belongs_to(&self, day: &TextLine, line: &TextLine) -> bool {
        let so_far = self.day.as_ref().map_or("", |(_, item)| &self.found.items[*item].entry.text);
        let is_of_the_week = labels::mentions(
            line.text.split(':').next().unwrap_or_default(),
            Heading::Week | Heading::Weekly,
        );
        match (day.heading, line.heading) {
            _ if is_of_the_week => false,
            (Some(BOLD), Some(level)) => level == BOLD && (so_far.is_empty() || !line.follows_gap),
            (Some(of_day), Some(level)) => level > of_day,
            (Some(of_day), None) => of_day < BOLD || line.is_listed || !line.follows_gap || so_far.is_empty(),
            (None, Some(_)) => so_far.is_empty() && !line.follows_gap,
            (None, None) => {
                let awaits =
                    so_far.is_empty() || so_far.lines().next().is_some_and(|title| title.ends_with(':'));
                let is_under = line.indent > day.indent || (line.is_listed && !day.is_listed);
                let is_beside = line.is_listed && day.is_listed && line.indent <= day.indent;
                (is_under && (!line.follows_gap || awaits || line.indent > day.indent))
                    || (awaits
                        && !is_beside
                        && (!line.follows_gap || so_far.is_empty())
                        && !labels::opens_with(&line.text, Heading::Total))
            }
        }
    }

    fn continue_day(&mut self, line: &str) {
        let Some(entry) = self.day.as_ref().map(|(_, item)| &mut self.found.items[*item].entry) else {
            return;
        };
        if entry.text.is_empty() {
            entry.text = line.trim_start().trim_start_matches("- ").to_owned();
        } else if entry.notes.is_empty() && entry.text.len() + line.len() < LONGEST_DAY {
            entry.text = format!("{}\n{line}", entry.text);
        } else if entry.notes.len() < super::LONGEST_NOTES {
            entry.notes = super::notes(&format!("{}{line}\n", entry.notes));
        }
    }
}

/// A heading may name its week anywhere; another line must start with it.
fn week_of(line: &TextLine) -> Option<(WeekLabel, &str)> {
    let text = line.text.as_str();
    let is_a_title = line.heading.is_some()
        || (text.len() <= 40 && !line.is_listed && (text.ends_with(':') || !text.contains([':', '.', ','])));
    if let Some((label, start, end)) = WeekLabel::within(text) {
        let opens = !text[..start].contains(char::is_alphanumeric);
        let is_a_day = DayLabel::opening(text).is_some();
        let rest = text[end..].trim_start_matches(|c: char| !c.is_alphanumeric());
        let is_a_letter = text[start..].chars().nth(1).is_some_and(|second| !second.is_alphabetic());
        return (opens || (is_a_title && !is_a_day && !is_a_letter)).then_some((label, rest));
    }
    let label = WeekLabel::unnumbered(text).filter(|_| is_a_title && DayLabel::opening(text).is_none())?;
    Some((label, ""))
}

fn starts_with_a_workout(text: &str) -> bool {
    let words = text.split_whitespace().take(3).collect::<Vec<_>>().join(" ");
    vocabulary::is_a_workout(&words)
        || vocabulary::is_rest(&words)
        || words.starts_with(|c: char| c.is_ascii_digit())
}

fn day_of<'t>(text: &'t str, line: &TextLine) -> Option<(DayLabel, &'t str)> {
    let (label, rest, is_marked) = DayLabel::opening(text)?;
    let is_sure =
        label.date.is_some() || label.number.is_some() || label.weekdays.iter().all(|word| word.len() > 2);
    let mark = &text[..text.len() - rest.len().min(text.len())];
    let is_a_day = if is_marked && !mark.trim_end().ends_with(',') {
        is_sure || !rest.is_empty() || line.heading.is_some()
    } else {
        let is_short = line.is_listed || line.heading.is_some() || text.len() <= LONGEST_UNMARKED;
        is_short && (starts_with_a_workout(rest) || (is_sure && line.heading.is_some()))
    };
    is_a_day.then(|| (label, rest.trim_start_matches([':', '-', '–', '—', ' ', ','])))
}

fn is_a_session(line: &TextLine) -> bool {
    let name = line.text.split(':').next().unwrap_or_default();
    let is_numbered = labels::opens_with(name, Heading::Workout | Heading::Name)
        && name.ends_with(|c: char| c.is_ascii_digit());
    let is_a_remark = labels::mentions(
        name,
        Heading::Total | Heading::Weekly | Heading::Notes | Heading::Distance | Heading::ToGo,
    ) && line.text.contains(':')
        && !vocabulary::is_a_workout(name);
    let has_figure = vocabulary::has_figure(&line.text) && vocabulary::is_a_workout(&line.text);
    (line.is_listed || is_numbered)
        && !is_a_remark
        && (has_figure || (is_numbered && line.text.contains(':')) || vocabulary::is_rest(&line.text))
}
