//! The days of a plan that has dates: on its workouts, or on its weeks.

use std::collections::HashMap;

use anyhow::{Result, bail};
use chrono::{Datelike, Weekday};

use super::weeks::{self, OF_NO_WEEK};
use super::{NEEDS_ANCHOR, Placed};
use crate::model::day::Day;
use crate::sources::dates::{self, Written};
use crate::sources::plans::found::Found;
use crate::sources::plans::{Anchor, Options};

/// The day of each of `placed` that is in the plan. None if the plan does not go by dates.
pub fn days(
    placed: &[Placed],
    first_weekday: Weekday,
    found: &mut Found,
    options: Options,
) -> Result<Option<Vec<(usize, Day)>>> {
    let weeks = found.weeks.clone();
    let week_date = |placed: &Placed| weeks[placed.week?].label.date.as_deref();
    let has_own = |placed: &&Placed| placed.item.day.date.is_some();
    let by_own = placed.iter().filter(has_own).count();
    let by_week = placed.iter().filter(|placed| !has_own(placed) && week_date(placed).is_some()).count();
    let is_in_a_week = |placed: &Placed| {
        placed.week.is_some_and(|week| weeks[week].label.numbers.is_some()) && placed.offset.is_some()
    };
    let dates_its_weeks =
        placed.iter().any(|placed| (has_own(&placed) || week_date(placed).is_some()) && is_in_a_week(placed))
            && options.anchor.is_none();
    if (by_own + by_week) * 2 <= placed.len() && !dates_its_weeks {
        return Ok(None);
    }
    let written = placed.iter().enumerate().filter_map(|(index, placed)| match &placed.item.day.date {
        Some(date) => Some((index, placed.item.line, date.as_str(), placed.weekday)),
        None => Some((index, weeks[placed.week?].line, week_date(placed)?, None)),
    });
    let written: Vec<(usize, usize, &str, Option<Weekday>)> = written.collect();
    let read = dates::column(written.iter().map(|(_, line, text, _)| (*line, *text)))
        .and_then(|dates| with_years(&dates, written.iter().map(|written| written.3), found, options));
    let dates: HashMap<usize, Day> = match read {
        Ok(dates) => written.iter().map(|written| written.0).zip(dates).collect(),
        // The weeks' numbers will do.
        Err(_) if by_own == 0 && options.anchor.is_some() && placed.iter().all(is_in_a_week) => {
            return Ok(None);
        }
        Err(error) => return Err(error),
    };

    let mut starts: HashMap<usize, Day> = HashMap::new();
    for (index, placed) in placed.iter().enumerate() {
        let (Some(week), Some(&date)) = (placed.week, dates.get(&index)) else { continue };
        let start = match (has_own(&placed), placed.offset) {
            (true, Some(offset)) => date - offset,
            (true, None) => continue,
            _ if placed.item.day.number.is_some() && placed.weekday.is_none() => {
                date - placed.offset.unwrap_or(0) / 7 * 7
            }
            // A week may be labelled by any of its days, such as its last.
            _ => date - i64::from(date.date().weekday().days_since(first_weekday)),
        };
        starts.entry(week).or_insert(start);
    }
    let lacks_one = placed.iter().enumerate().any(|(index, placed)| {
        !dates.contains_key(&index) && placed.week.is_some_and(|week| !starts.contains_key(&week))
    });
    let places = if lacks_one { weeks::places(placed, found)? } else { HashMap::new() };
    let origin = places
        .iter()
        .filter_map(|(week, (place, _))| Some((*week, *starts.get(week)? - place * 7)))
        .min()
        .map(|(_, origin)| origin);

    let mut days = Vec::new();
    for (index, placed) in placed.iter().enumerate() {
        let start = placed
            .week
            .and_then(|week| starts.get(&week).copied().or_else(|| Some(origin? + places.get(&week)?.0 * 7)));
        let weeks_more =
            placed.week.and_then(|week| weeks[week].label.numbers).map_or(0, |(first, last)| last - first);
        match (dates.get(&index).filter(|_| has_own(&placed)), start.zip(placed.offset)) {
            (Some(&date), _) => {
                if placed.weekday.is_some_and(|weekday| weekday != date.date().weekday())
                    && placed.item.day.weekdays.iter().all(|word| word.len() > 2)
                    && options.anchor.is_none()
                {
                    found
                        .doubt(placed.item.line, "its weekday is not that of its date, and the date is used");
                }
                days.push((index, date));
            }
            (None, Some((start, offset))) => {
                days.extend((0..=weeks_more).map(|week| (index, start + week * 7 + offset)))
            }
            (None, None) => found.doubt(placed.item.line, OF_NO_WEEK),
        }
    }
    Ok(Some(days))
}

/// Dates without a year take the one that keeps each nearest to its neighbour, starting from the anchor.
fn with_years(
    dates: &[Written],
    weekdays: impl Iterator<Item = Option<Weekday>>,
    found: &mut Found,
    options: Options,
) -> Result<Vec<Day>> {
    let backwards = matches!(options.anchor, Some(Anchor::Race(_)));
    let mut ordered: Vec<(&Written, Option<Weekday>)> = dates.iter().zip(weekdays).collect();
    if backwards {
        ordered.reverse();
    }
    let with_year = ordered.iter().find_map(|(date, _)| date.in_year(date.spelt.year?).ok());
    let mut near = options.anchor.map(|(Anchor::Start(day) | Anchor::Race(day))| day).or(with_year);
    let mut days = Vec::new();
    for (date, weekday) in ordered {
        let around =
            |near: Day| (-1..=1).filter_map(move |offset| date.in_year(near.date().year() + offset).ok());
        let day = match (date.spelt.year, near) {
            (Some(year), _) => date.in_year(year)?,
            (None, None) => {
                let Some(day) = around(options.today).find(|day| Some(day.date().weekday()) == weekday)
                else {
                    bail!("line {}: the date has no year: {NEEDS_ANCHOR}", date.line);
                };
                found.doubt(date.line, &format!("the date has no year, and is read as {day} by its weekday"));
                day
            }
            (None, Some(near)) => around(near)
                .min_by_key(|day| (*day - near).abs())
                .map_or_else(|| date.in_year(near.date().year()), Ok)?,
        };
        near = Some(day);
        days.push(day);
    }
    if backwards {
        days.reverse();
    }
    Ok(days)
}
