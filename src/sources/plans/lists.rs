//! A document's weeks and days: headings and lists, with the tables among them.

use std::collections::HashSet;

use anyhow::Result;

use super::document::{BOLD, Block, TextLine};
use super::found::{Found, Item, Passage};
use super::labels::{self, DayLabel, WeekLabel};
use super::{Options, tables};
use crate::model::activity::Sport;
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
    /// The sport that a heading names, and that heading's level.
    sport: Option<(Sport, u8)>,
    /// The line of the day that further lines may belong to, and how many items it gave.
    day: Option<(TextLine, usize)>,
    /// Workouts in a week that name no day.
    dayless: Vec<Item>,
}

pub fn read(blocks: &[Block], options: Options, found: &mut Found) -> Result<()> {
    let mut reader = Reader { found, options, week: None, sport: None, day: None, dayless: Vec::new() };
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
    let listed: HashSet<Option<usize>> =
        found.items.iter().filter(|item| item.passage == Passage::List).map(|item| item.week).collect();
    for item in dayless.iter().filter(|item| listed.contains(&item.week)) {
        found.doubt(item.line, NO_DAY);
    }
    doubt_empty_weeks(found);
    Ok(())
}

/// "Week 2: repeat week 1". Weeks before the plan's first are only talked of.
fn doubt_empty_weeks(found: &mut Found) {
    let used: HashSet<usize> = found.items.iter().filter_map(|item| item.week).collect();
    let numbers: Vec<(i64, i64)> = used.iter().filter_map(|week| found.weeks[*week].label.numbers).collect();
    let (Some(last), Some(&first_used)) = (numbers.iter().map(|(_, last)| *last).max(), used.iter().min())
    else {
        return;
    };
    let later = found.weeks[first_used..]
        .iter()
        .find(|week| week.label.numbers.is_some_and(|(first, _)| first == last + 1));
    if let Some(line) = later.map(|week| week.line) {
        found.doubt(line, &format!("no days are found in week {}, so the plan ends before it", last + 1));
    }
}

impl Reader<'_, '_> {
    fn item(&self, line: &TextLine, day: DayLabel, text: &str) -> Item {
        // "🚴 Monday: 60 min"
        let signs = line.text.split(char::is_alphanumeric).next().unwrap_or_default();
        let usual_sport = vocabulary::named_sport(signs).or(self.sport.map(|(sport, _)| sport));
        let entry = Entry { usual_sport, ..Entry::of_text(text, Units::new(self.options.unit, None)) };
        Item::new(line.number, self.week.map(|(week, _)| week), day, Passage::List, entry)
    }

    fn table(&mut self, rows: &[Line]) -> Result<()> {
        let week = self.week.map(|(week, _)| week);
        let before = self.found.items.len();
        if tables::read(rows, week, self.options, self.found)? {
            for item in &mut self.found.items[before..] {
                item.entry.usual_sport = item.entry.usual_sport.or(self.sport.map(|(sport, _)| sport));
            }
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
        if let Some(level) = line.heading {
            self.heading(text, level);
        }
        let is_under_a_day =
            self.day.as_ref().is_some_and(|(day, _)| day.is_listed && line.indent > day.indent);
        if let Some((label, rest)) = week_of(line).filter(|_| !is_under_a_day) {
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
                return self.sessions_in_a_row(line, text);
            }
        }
        if self.dates_the_week(line, text) {
            return Ok(());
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
            (None, Some(_)) if is_a_session(line) => self.session(line, text)?,
            _ => {}
        }
        Ok(())
    }

    /// "Mar 30 – Apr 5 · 10 miles", under a week's heading, is no workout.
    fn dates_the_week(&mut self, line: &TextLine, text: &str) -> bool {
        let Some((week, _)) = self.week else { return false };
        let is_first = self.found.items.last().is_none_or(|item| item.week != Some(week));
        if !is_first || line.is_listed {
            return false;
        }
        let Some((from, rest, _)) = DayLabel::opening(text) else { return false };
        let to = DayLabel::opening(rest.trim_start_matches(['-', '–', ' '])).and_then(|(to, ..)| to.date);
        let is_a_range = from.date.is_some() && to.is_some();
        let label = &mut self.found.weeks[week].label;
        if is_a_range && label.date.is_none() {
            (label.date, label.starts_on_date) = (labels::first_date(text), Some(true));
        }
        is_a_range
    }

    /// "Week 1: 5k, 6k, 10k"
    fn sessions_in_a_row(&mut self, line: &TextLine, text: &str) -> Result<()> {
        let sessions: Vec<&str> = pattern!(r",\s|[;|]|\s/\s").split(text).map(str::trim).take(8).collect();
        let is_one = |text: &&str| vocabulary::is_a_workout(text) || text.parse::<f64>().is_ok();
        if sessions.len() > 1 && sessions.iter().all(is_one) {
            for session in sessions {
                self.session(line, session)?;
            }
        }
        Ok(())
    }

    /// A workout that does not start with its day, and may name it further on.
    fn session(&mut self, line: &TextLine, text: &str) -> Result<()> {
        match DayLabel::within(text).filter(|_| text.len() <= LONGEST_UNMARKED) {
            Some(day) => self.found.add(self.item(line, day, text))?,
            None => self.dayless.push(self.item(line, DayLabel::default(), text)),
        }
        Ok(())
    }

    /// A heading may name the sport of what follows, or say that it is only advice.
    fn heading(&mut self, text: &str, level: u8) {
        let is_of_a_day =
            self.day.as_ref().is_some_and(|(day, _)| day.heading.is_some_and(|of_day| of_day < level));
        if is_of_a_day {
            return;
        }
        let named = vocabulary::only_sport(text)
            .filter(|sport| matches!(sport, Sport::Run | Sport::Ride | Sport::Swim));
        let is_a_day = DayLabel::opening(text).is_some();
        self.sport = named
            .filter(|_| !is_a_day)
            .map(|sport| (sport, level))
            .or(self.sport.filter(|(_, of_sport)| *of_sport < level));
        if level < BOLD
            && labels::opens_with(text, Heading::Notes)
            && self.found.items.last().is_some_and(|item| item.week == self.week.map(|(week, _)| week))
        {
            self.week = None;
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
            _ if is_of_the_week && line.indent <= day.indent => false,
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
