//! A plan as iCalendar events, from a file or from a coaching app's feed.

mod series;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use calcard::icalendar::{ICalendar, ICalendarComponent, ICalendarProperty as Property, ICalendarStatus};
use calcard::{Entry as Parsed, Parser};

use super::labels::{self, DayLabel, WeekLabel};
use super::{Dated, Doubts, LONGEST_NOTES, MOST_WORKOUTS, Options};
use crate::model::day::Day;
use crate::model::entry::{Entry, Form, Units};
use crate::model::text::{headline, pattern};
use crate::workout::vocabulary;
use crate::workout::words::Heading;
use series::{Event, Occurrence, Zones};

/// Calendar, event, alarm: real files go three deep.
const DEEPEST: usize = 8;
const MOST_IN_ALL: usize = 200_000;
const MOST_RARE_RULES: usize = 20;
const LONGEST_RULE: usize = 2000;
const MOST_LINES: usize = 200_000;
/// Each may begin a value, which takes far more room once it is parsed.
const MOST_MARKS: usize = 400_000;
/// An exception for each day of the longest plan.
const MOST_IN_AN_EVENT: usize = 2000;
const BANNER_DAYS: i64 = 5;
/// A series that began longer ago than this, and still goes on, is a habit and not the plan's start.
const HABIT_AFTER_DAYS: i64 = 365;

/// Folds are by the byte, so one may cut a character in two. Other files are left as they are.
pub fn unfolded(bytes: &[u8]) -> Cow<'_, [u8]> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    match regex::bytes::Regex::new(r"\r?\n[ \t]") {
        Ok(fold) if is_calendar(&head) => fold.replace_all(bytes, &b""[..]),
        _ => Cow::Borrowed(bytes),
    }
}

pub fn is_calendar(text: &str) -> bool {
    pattern!(r"(?i)^[\s\u{feff}]*BEGIN:VCALENDAR").is_match(text)
}

/// The events, and the calendar's name.
pub fn read(text: &str, options: Options, doubts: &mut Doubts) -> Result<(Vec<Dated>, String)> {
    let calendars = parse(text)?;
    let mut events = Vec::new();
    for calendar in &calendars {
        let zones = Zones::of(calendar);
        for component in calendar.components.iter().filter(|component| component.component_type.is_event()) {
            let place = format!("event {} ({:?})", events.len() + 1, headline(summary(component)));
            let values: usize = component.entries.iter().map(|entry| entry.values.len().max(1)).sum();
            ensure!(
                values <= MOST_IN_AN_EVENT,
                "{place} has over {MOST_IN_AN_EVENT} values, which is the limit"
            );
            events.push(Event::of(component, &zones, options.timezone).context(place)?);
        }
    }
    ensure!(
        events.iter().filter(|event| event.may_be_rare()).count() <= MOST_RARE_RULES,
        "over {MOST_RARE_RULES} of its events repeat by month, date or position, which is the limit"
    );
    let mut found = occurrences(&events, options, doubts)?;
    let name = calendars
        .iter()
        .flat_map(|calendar| calendar.components.first())
        .find_map(|root| extension(root, "X-WR-CALNAME"));
    leave_out_banners(&mut found, doubts);
    Ok((entries(found, options, doubts), name.unwrap_or_default().to_owned()))
}

/// Those that are planned, of every event.
fn occurrences<'e>(
    events: &'e [Event<'e>],
    options: Options,
    doubts: &mut Doubts,
) -> Result<Vec<Occurrence<'e>>> {
    let mut overrides: HashMap<&str, Vec<&Event>> = HashMap::new();
    for event in events.iter().filter(|event| event.replaces.is_some()) {
        overrides.entry(event.component.uid().unwrap_or_default()).or_default().push(event);
    }
    let is_a_habit = |event: &Event| event.repeats() && options.today - event.day() > HABIT_AFTER_DAYS;
    let others = events.iter().filter(|event| !is_a_habit(event) && event.replaces.is_none());
    let plan_starts = others.map(Event::day).chain([options.today.monday()]).min().unwrap_or(options.today);

    let (mut found, mut worked_out) = (Vec::new(), 0);
    for event in events {
        let place = place(event);
        let its_overrides =
            event.component.uid().and_then(|uid| overrides.get(uid)).filter(|_| event.replaces.is_none());
        let by_rule = event.days_by_rule(options.today).context(place.clone())?;
        worked_out += its_overrides.map_or(0, Vec::len) + by_rule.len();
        ensure!(
            worked_out <= MOST_IN_ALL,
            "its events repeat more than {MOST_IN_ALL} times in all, which is the limit"
        );
        let mut days = event.occurrences(by_rule, its_overrides.map_or(&[], Vec::as_slice));
        if is_a_habit(event)
            && days.last().is_some_and(|last| last.day >= options.today)
            && event.day() < plan_starts
        {
            days.retain(|occurrence| occurrence.day >= plan_starts);
            doubts.note(&place, format!("has repeated for over a year, so it is taken from {plan_starts}"));
        }
        if event.is_endless() {
            doubts.note(&place, "repeats without end, so it is taken for a year".to_owned());
        }
        found.extend(days.into_iter().filter(|occurrence| is_planned(occurrence.event, doubts)));
        ensure!(found.len() <= MOST_WORKOUTS, "it has over {MOST_WORKOUTS} workouts, which is the limit");
    }
    Ok(found)
}

fn place(event: &Event) -> String {
    format!("{} ({:?})", event.day(), headline(summary(event.component)))
}

/// Cut where no more of it would be kept, since each occurrence has a copy.
fn text_of<'c>(component: &'c ICalendarComponent, property: &Property) -> &'c str {
    let text =
        component.property(property).and_then(|entry| entry.values.first()?.as_text()).unwrap_or_default();
    text.char_indices().nth(LONGEST_NOTES).map_or(text, |(end, _)| &text[..end])
}

fn summary(component: &ICalendarComponent) -> &str {
    text_of(component, &Property::Summary).trim()
}

fn extension<'c>(component: &'c ICalendarComponent, name: &str) -> Option<&'c str> {
    let is_it =
        |property: &Property| matches!(property, Property::Other(other) if other.eq_ignore_ascii_case(name));
    component.entries.iter().find(|entry| is_it(&entry.name))?.values.first()?.as_text()
}

fn is_planned(event: &Event, doubts: &mut Doubts) -> bool {
    let (component, summary) = (event.component, summary(event.component));
    let is_completed = component.uid().is_some_and(|uid| uid.starts_with("COMPLETED_"))
        || text_of(component, &Property::Description).contains("📊 Summary");
    let left_out = [
        (
            event.days >= BANNER_DAYS && !vocabulary::is_rest(summary),
            "spans a week, so it is left out as a banner",
        ),
        (is_completed, "is a record of a completed run, so it is left out"),
        (component.status() == Some(&ICalendarStatus::Cancelled), "is cancelled, so it is left out"),
        (summary.is_empty(), "has no title, so it is left out"),
    ];
    let why = left_out.into_iter().find(|(holds, _)| *holds);
    if let Some((_, why)) = why {
        doubts.note(&place(event), why.to_owned());
    } else if let Some(zone) = event.takes_its_day_from() {
        doubts.note(
            &place(event),
            format!("is timed in UTC, and takes its day from {zone} (athlete.timezone)"),
        );
    }
    why.is_none()
}

/// "Week 1: 40 km" on one day only, where other events are the week's workouts.
fn leave_out_banners(found: &mut Vec<Occurrence>, doubts: &mut Doubts) {
    let names_a_week = |occurrence: &Occurrence| {
        let title = summary(occurrence.event.component);
        let Some((_, 0, end)) = WeekLabel::within(title) else { return false };
        let rest = &title[end..];
        vocabulary::kind(rest).is_none()
            && vocabulary::sport(rest).is_none()
            && !vocabulary::is_rest(rest)
            && !labels::mentions(rest, Heading::Day)
            && DayLabel::opening(rest.trim_start_matches([' ', ':', '-'])).is_none()
    };
    let mut in_week: HashMap<Day, usize> = HashMap::new();
    for occurrence in found.iter().filter(|occurrence| names_a_week(occurrence)) {
        *in_week.entry(occurrence.day.monday()).or_default() += 1;
    }
    if in_week.values().any(|count| *count > 1) || in_week.len() == found.len() {
        return;
    }
    for banner in
        found.extract_if(.., |occurrence| names_a_week(occurrence) && occurrence.event.is_whole_day())
    {
        doubts.note(&place(banner.event), "names a week, so it is left out as a banner".to_owned());
    }
}

/// An event that the file has twice, at the same time, counts once.
fn entries(found: Vec<Occurrence>, options: Options, doubts: &mut Doubts) -> Vec<Dated> {
    let mut seen = HashSet::new();
    let mut entries = Vec::new();
    for Occurrence { day, event } in found {
        let (title, description) =
            (summary(event.component), text_of(event.component, &Property::Description));
        if !seen.insert((day, event.time_of_day(), title, description)) {
            doubts.note(&place(event), "is in the file twice, and counts once".to_owned());
            continue;
        }
        let entry = Entry::of_text(title, Units::new(options.unit, None));
        let categories = event.component.properties(&Property::Categories).flat_map(|entry| &entry.values);
        let usual_sport =
            categories.filter_map(|category| vocabulary::only_sport(category.as_text()?)).next();
        let entry = Entry { usual_sport, notes: super::notes(description), form: Form::Event, ..entry };
        entries.push(Dated { place: place(event), date: day, entry });
    }
    entries
}

fn parse(text: &str) -> Result<Vec<ICalendar>> {
    // Space at the end of a line matters only in free text, where the line may be folded.
    let is_structure = pattern!(r"(?i)^(?:BEGIN|END|DT|DURATION|RRULE|EXDATE|RDATE|RECURRENCE|STATUS)");
    let tidy = |line| if is_structure.is_match(line) { str::trim_end(line) } else { line };
    let lines = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
    let lines: Vec<&str> = lines.map(tidy).take(MOST_LINES + 1).collect();
    ensure!(lines.len() <= MOST_LINES, "the calendar has over {MOST_LINES} lines, which is the limit");
    let marks = text.bytes().filter(|byte| b",;".contains(byte)).count();
    ensure!(
        marks <= MOST_MARKS,
        "the calendar has over {MOST_MARKS} commas and semicolons, which is the limit"
    );
    let mut depth: usize = 0;
    for line in &lines {
        let starts =
            |word: &str| line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        depth = (depth + usize::from(starts("BEGIN:"))).saturating_sub(usize::from(starts("END:")));
        ensure!(depth <= DEEPEST, "the calendar is nested deeper than the limit of {DEEPEST}");
        ensure!(
            line.len() <= LONGEST_RULE || !starts("RRULE"),
            "a repeat rule is over the limit of {LONGEST_RULE} bytes"
        );
    }
    ensure!(depth == 0, "the calendar is cut short: it has no END:VCALENDAR");
    let text = format!("{}\r\n", lines.join("\r\n").trim());
    let (mut parser, mut calendars) = (Parser::new(&text), Vec::new());
    loop {
        match parser.entry() {
            Parsed::ICalendar(calendar) => calendars.push(calendar),
            Parsed::InvalidLine(_) | Parsed::VCard(_) => {}
            Parsed::Eof => return Ok(calendars),
            // The parser's own account quotes the text, which may hold a feed's secret address.
            _ => bail!("it is not a readable iCalendar file"),
        }
    }
}

fn checked(day: Day) -> Result<Day> {
    Day::checked(day.date()).with_context(|| format!("its date, {day}, cannot be right"))
}
