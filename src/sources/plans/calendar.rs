//! A plan as iCalendar events, from a file or from a coaching app's feed.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, ensure};
use chrono_tz::Tz;
use icalendar::{Calendar, CalendarDateTime, Component, DatePerhapsTime, Event, EventLike, EventStatus};

use super::{Draft, Options};
use crate::model::day::Day;
use crate::model::entry::{Entry, Form, Units};
use crate::model::text::{headline, pattern};
use crate::workout::vocabulary;

/// Calendar, event, alarm: real files go three deep.
const DEEPEST: usize = 8;
const ENDLESS_RULE_DAYS: i64 = 365;
const MOST_OCCURRENCES: u16 = 2000;

pub fn is_calendar(text: &str) -> bool {
    pattern!(r"(?i)^\s*BEGIN:VCALENDAR").is_match(text)
}

pub fn read(text: &str, options: Options) -> Result<Draft> {
    let calendar = parse(text)?;
    let events: Vec<&Event> =
        calendar.components.iter().filter_map(|component| component.as_event()).collect();
    let summaries = events.iter().filter_map(|event| event.get_summary());
    let units = Units::new(options.unit, vocabulary::only_unit(summaries));
    // A moved or cancelled occurrence is an event of its own, and no longer part of its series.
    let overridden = events.iter().filter_map(|event| {
        Some((event.get_uid()?, day_of(&event.get_recurrence_id()?, zone_for(event, options))))
    });
    let overridden: HashSet<(&str, Day)> = overridden.collect();

    let mut draft = Draft::default();
    for (event, number) in events.iter().zip(1..) {
        let (summary, description) =
            (event.get_summary().unwrap_or_default().trim(), event.get_description().unwrap_or_default());
        let place = format!("event {number} ({:?})", headline(summary));
        let start =
            event.get_start().with_context(|| format!("{place}: its DTSTART is missing or is not a date"))?;
        let zone = zone_for(event, options);
        let first = day_of(&start, zone);
        ensure!(Day::checked(first.date()).is_some(), "{place}: its date, {first}, cannot be right");
        let place = format!("{first} ({:?})", headline(summary));
        let is_banner = event.get_end().is_some_and(|end| day_of(&end, zone) - first >= 5)
            && !vocabulary::is_rest(summary);
        let is_completed = event.get_uid().is_some_and(|uid| uid.starts_with("COMPLETED_"))
            || description.contains("📊 Summary");
        let left_out = [
            (is_banner, "spans a week, so it is left out as a banner"),
            (is_completed, "is a record of a completed run, so it is left out"),
            (event.get_status() == Some(EventStatus::Cancelled), "is cancelled, so it is left out"),
            (summary.is_empty(), "has no title, so it is left out"),
        ];
        if let Some((_, why)) = left_out.into_iter().find(|reason| reason.0) {
            draft.doubts.note(&place, why.to_owned());
            continue;
        }
        if matches!(start, DatePerhapsTime::DateTime(CalendarDateTime::Utc(_))) {
            draft
                .doubts
                .note(&place, format!("is timed in UTC, and takes its day from {zone} (athlete.timezone)"));
        }
        if is_endless(event) {
            draft.doubts.note(&place, "repeats without end, so it is taken for a year".to_owned());
        }
        let entry =
            Entry { notes: super::notes(description), form: Form::Event, ..Entry::of_text(summary, units) };
        for day in occurrences(event, &start, zone, options.today).with_context(|| place.clone())? {
            if event.get_recurrence_id().is_some()
                || !event.get_uid().is_some_and(|uid| overridden.contains(&(uid, day)))
            {
                draft.add(&place, day, entry.clone())?;
            }
        }
    }
    Ok(draft)
}

fn parse(text: &str) -> Result<Calendar> {
    let mut depth: usize = 0;
    // Space at the end of a line matters only in free text, where the line may be folded.
    let tidy = |line| {
        if pattern!(r"(?i)^(?:BEGIN|END|DT|RRULE|EXDATE|RECURRENCE|STATUS)").is_match(line) {
            str::trim_end(line)
        } else {
            line
        }
    };
    let lines: Vec<&str> =
        text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).map(tidy).collect();
    for line in &lines {
        let starts = |word: &str| {
            line.trim_start().get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        depth = (depth + usize::from(starts("BEGIN:"))).saturating_sub(usize::from(starts("END:")));
        ensure!(depth <= DEEPEST, "the calendar is nested deeper than the limit of {DEEPEST}");
    }
    ensure!(depth == 0, "the calendar is cut short: it has no END:VCALENDAR");
    // The parser's own message quotes the text, which may hold a feed's secret address.
    format!("{}\r\n", lines.join("\r\n").trim())
        .parse()
        .map_err(|_| anyhow!("it is not a readable iCalendar file"))
}

fn zone_for(event: &Event, options: Options) -> Tz {
    event.property_value("X-USER-TIMEZONE").and_then(|name| name.parse().ok()).unwrap_or(options.timezone)
}

/// A time in UTC belongs to the athlete's day; any other is already a wall clock.
fn day_of(time: &DatePerhapsTime, zone: Tz) -> Day {
    match time {
        DatePerhapsTime::Date(date) => Day::of((*date).into()),
        DatePerhapsTime::DateTime(CalendarDateTime::Utc(instant)) => Day::at(*instant, zone),
        DatePerhapsTime::DateTime(
            CalendarDateTime::Floating(date_time) | CalendarDateTime::WithTimezone { date_time, .. },
        ) => Day::of(*date_time),
    }
}

fn is_endless(event: &Event) -> bool {
    event.property_value("RRULE").is_some_and(|rule| !rule.contains("COUNT") && !rule.contains("UNTIL"))
}

fn occurrences(event: &Event, start: &DatePerhapsTime, zone: Tz, today: Day) -> Result<Vec<Day>> {
    let first = day_of(start, zone);
    let rule = event.property_value("RRULE");
    if rule.is_none()
        && !event.multi_properties().contains_key("RDATE")
        && event.property_value("RDATE").is_none()
    {
        return Ok(vec![first]);
    }
    let series =
        event.get_recurrence().map_err(|error| anyhow!("its repeat rule cannot be read ({error})"))?;
    let is_endless = is_endless(event);
    let is_utc = matches!(start, DatePerhapsTime::DateTime(CalendarDateTime::Utc(_)));
    let found = series.all(MOST_OCCURRENCES);
    ensure!(is_endless || !found.limited, "it repeats more than {MOST_OCCURRENCES} times");
    let days = found
        .dates
        .iter()
        .map(|time| if is_utc { Day::at(time.to_utc(), zone) } else { Day::of(time.naive_local()) });
    Ok(days.take_while(|day| !is_endless || *day <= first.max(today) + ENDLESS_RULE_DAYS).collect())
}
