//! The calendar's events, as a plan's entries and the days that owe nothing.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{activity, steps};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::entry::{Cells, Entry, Form};
use crate::model::plan::Absence;
use crate::model::steps::{Leaf, Step, leaves};
use crate::model::text::{headline, one_line};
use crate::model::units::{Metres, Seconds};
use crate::model::workout::{Priority, WorkoutType};
use crate::sources::account::Calendar;
use crate::sources::json::measure;
use crate::sources::plans::Dated;
use crate::workout::{self, NO_TARGET, vocabulary};

/// In characters, so that no name is over the reader's limit.
const LONGEST_NAME: usize = 500;

/// Adds to `unreadable` why any workout was left out.
pub fn calendar(events: &[Value], window: Span, unreadable: &mut Vec<String>) -> Calendar {
    let mut calendar = Calendar { from: window.from, entries: Vec::new(), absences: BTreeMap::new() };
    let mut events: Vec<&Value> = events.iter().collect();
    events.sort_by_key(|event| (activity::wall_clock(&event["start_date_local"]), event["id"].as_i64()));
    for event in events {
        let Some(days) = days_of(event) else { continue };
        let category = event["category"].as_str().unwrap_or_default();
        if let Some(absence) = absence(event, category) {
            let inside = Span { from: days.from.max(window.from), to: days.to.min(window.to) };
            for day in inside.iter() {
                let known = calendar.absences.entry(day).or_insert(absence);
                *known = absence.min(*known);
            }
        } else if is_one_session(event, category) && window.contains(days.from) {
            match entry(event, priority(category)) {
                Ok(entry) => calendar.entries.push(Dated { place: String::new(), date: days.from, entry }),
                Err(error) => unreadable.push(format!(
                    "the calendar's {:?} of {} cannot be read ({error:#})",
                    headline(event["name"].as_str().unwrap_or_default()),
                    days.from
                )),
            }
        }
    }
    calendar
}

fn priority(category: &str) -> Option<Priority> {
    category.strip_prefix("RACE_")?.to_lowercase().parse().ok()
}

/// An event for a whole week is a total to aim at.
fn is_one_session(event: &Value, category: &str) -> bool {
    (category == "WORKOUT" || priority(category).is_some()) && event["for_week"] != true
}

/// The end is exclusive.
fn days_of(event: &Value) -> Option<Span> {
    let from = Day::checked(activity::wall_clock(&event["start_date_local"])?.date())?;
    let end = activity::wall_clock(&event["end_date_local"]).and_then(|end| {
        let day = Day::checked(end.date())?;
        Some(if end == day.midnight() { day - 1 } else { day })
    });
    Some(Span { from, to: end.unwrap_or(from).max(from) })
}

fn absence(event: &Value, category: &str) -> Option<Absence> {
    match category {
        "SICK" => Some(Absence::Sick),
        "INJURED" => Some(Absence::Injured),
        "HOLIDAY" | "NOTE" if event["training_availability"] == "UNAVAILABLE" => Some(Absence::Away),
        _ => None,
    }
}

fn entry(event: &Value, priority: Option<Priority>) -> anyhow::Result<Entry> {
    let is_race = priority.is_some();
    let sport = event["type"].as_str().map(|name| activity::kind(name).sport());
    let name: String =
        one_line(event["name"].as_str().unwrap_or_default()).chars().take(LONGEST_NAME).collect();
    let steps = steps::of(&event["workout_doc"]);
    let mut cells = if steps.is_empty() { own_figures(event, is_race) } else { figures_of(&steps)? };
    cells.sport = sport.map(|sport| sport.to_string());
    cells.kind = is_race.then(|| "race".to_owned());
    // Where there are steps, the description is only their source. Of an easy session with a length, it is a remark.
    let is_easy = vocabulary::kind(&name) == Some(WorkoutType::Easy);
    let is_all_said =
        !steps.is_empty() || (is_easy && (cells.distance.is_some() || cells.duration.is_some()));
    let entry = Entry {
        text: if name.is_empty() { sport.unwrap_or(Sport::Other).noun().to_owned() } else { name },
        notes: event["description"].as_str().filter(|_| !is_all_said).unwrap_or_default().to_owned(),
        form: Form::Row,
        cells,
        priority,
        ..Entry::default()
    };
    workout::read(&entry, &mut Vec::new())?;
    Ok(entry)
}

fn distance_cell(distance: Metres) -> String {
    format!("{:.0} metres", distance.0)
}

fn duration_cell(duration: Seconds) -> String {
    let seconds = duration.0.round() as u64;
    format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

/// A race's time is a goal, and no length.
fn own_figures(event: &Value, is_race: bool) -> Cells {
    let distance = measure(&event["distance"]);
    let duration = measure(&event["moving_time"]).filter(|_| !is_race || distance.is_none());
    Cells { distance: distance.map(distance_cell), duration: duration.map(duration_cell), ..Cells::default() }
}

/// The event's own totals leave out, or guess at, the steps that are given in the other measure.
fn figures_of(steps: &[Step]) -> anyhow::Result<Cells> {
    let all = leaves(steps);
    let distance: Option<Metres> = all.iter().map(Leaf::distance).sum();
    let duration: Option<Seconds> = all.iter().map(Leaf::duration).sum();
    Ok(Cells {
        distance: Some(distance.map_or(NO_TARGET.to_owned(), distance_cell)),
        duration: Some(duration.map_or(NO_TARGET.to_owned(), duration_cell)),
        steps: Some(serde_json::to_string(steps)?),
        ..Cells::default()
    })
}
