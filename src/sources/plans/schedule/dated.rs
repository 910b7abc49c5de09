//! The days of a plan that has dates: on its workouts, or on its weeks.

use std::collections::HashMap;

use anyhow::{Result, bail};
use chrono::{Datelike, Weekday};

use super::weeks::{self, OF_NO_WEEK};
use super::{Days, NEEDS_ANCHOR, Placed};
use crate::model::day::Day;
use crate::sources::dates::{self, Written};
use crate::sources::plans::found::Found;
use crate::sources::plans::{Anchor, Options};

/// With the first week's start, where only the weeks have dates. None if the plan does not go by dates.
pub fn days(
    placed: &[Placed],
    first_weekday: Weekday,
    found: &mut Found,
    options: Options,
) -> Result<Option<(Days, Option<Day>)>> {
    let weeks = found.weeks.clone();
    let label = |placed: &Placed| Some(&weeks[placed.week?].label);
    let is_dated =
        |placed: &&Placed| has_date(placed) || label(placed).is_some_and(|label| label.date.is_some());
    let is_in_a_week = |placed: &Placed| {
        label(placed).is_some_and(|label| label.numbers.is_some()) && placed.offset.is_some()
    };
    let dates_its_weeks = options.anchor.is_none() && placed.iter().filter(is_dated).any(is_in_a_week);
    if placed.iter().filter(is_dated).count() * 2 <= placed.len() && !dates_its_weeks {
        return Ok(None);
    }
    let only_weeks_have_dates = !placed.iter().any(has_date);
    let dates = match dates_of(placed, found, options) {
        Ok(dates) => dates,
        // The weeks' numbers will do.
        Err(_) if only_weeks_have_dates && options.anchor.is_some() && placed.iter().all(is_in_a_week) => {
            return Ok(None);
        }
        Err(error) => return Err(error),
    };
    let starts = week_starts(placed, &dates, first_weekday, found)?;

    let mut days = Vec::new();
    for (index, placed) in placed.iter().enumerate() {
        let start = placed.week.and_then(|week| starts.get(&week).copied());
        match (dates.get(&index).filter(|_| has_date(placed)), start.zip(placed.offset)) {
            (Some(&date), _) => {
                let is_named_plainly = placed.item.day.weekdays.iter().all(|word| word.len() > 2);
                if placed.weekday.is_some_and(|weekday| weekday != date.date().weekday())
                    && is_named_plainly
                    && options.anchor.is_none()
                {
                    found
                        .doubt(placed.item.line, "its weekday is not that of its date, and the date is used");
                }
                days.push((index, date));
            }
            (None, Some((start, offset))) => {
                let numbers = label(placed).and_then(|label| label.numbers).unwrap_or_default();
                days.extend(placed.weeks_within(numbers).map(|later| (index, start + later * 7 + offset)));
            }
            (None, None) => found.doubt(placed.item.line, OF_NO_WEEK),
        }
    }
    Ok(Some((days, starts.into_values().min().filter(|_| only_weeks_have_dates))))
}

fn has_date(placed: &Placed) -> bool {
    placed.item.day.date.is_some()
}

/// For each of `placed` that has one, its own date or else its week's.
fn dates_of(placed: &[Placed], found: &mut Found, options: Options) -> Result<HashMap<usize, Day>> {
    let weeks = found.weeks.clone();
    let written = |placed: &Placed| match &placed.item.day.date {
        Some(date) => Some((placed.item.line, date.clone())),
        None => Some((weeks[placed.week?].line, weeks[placed.week?].label.date.clone()?)),
    };
    let (indices, written): (Vec<usize>, Vec<_>) =
        placed.iter().enumerate().filter_map(|(index, placed)| Some((index, written(placed)?))).unzip();
    let dates = dates::column(written.iter().map(|(line, text)| (*line, text.as_str())))?;
    let weekdays = indices.iter().map(|index| placed[*index].weekday.filter(|_| has_date(&placed[*index])));
    let days = with_years(&dates, weekdays, found, options)?;
    Ok(indices.into_iter().zip(days).collect())
}

/// The first day of each week: by its own date, by that of one of its days, or by its number.
fn week_starts(
    placed: &[Placed],
    dates: &HashMap<usize, Day>,
    first_weekday: Weekday,
    found: &mut Found,
) -> Result<HashMap<usize, Day>> {
    let mut starts: HashMap<usize, Day> = HashMap::new();
    for (index, placed) in placed.iter().enumerate() {
        let (Some(week), Some(&date)) = (placed.week, dates.get(&index)) else { continue };
        let into_week = i64::from(date.date().weekday().days_since(first_weekday));
        let start = match (has_date(placed), placed.offset, found.weeks[week].label.starts_on_date) {
            (true, Some(offset), _) => date - offset,
            (true, None, _) => continue,
            (_, offset, _) if placed.item.day.number.is_some() && placed.weekday.is_none() => {
                date - offset.unwrap_or(0) / 7 * 7
            }
            // "Week of Sunday the 3rd", whose days are listed from Monday.
            (.., Some(true)) if into_week == 6 => date + 1,
            (.., None) if into_week == 6 => {
                found.doubt(found.weeks[week].line, "the week's date is taken as its last day");
                date - into_week
            }
            _ => date - into_week,
        };
        starts.entry(week).or_insert(start);
    }
    let lacks_one = |(index, placed): (usize, &Placed)| {
        !dates.contains_key(&index) && placed.week.is_some_and(|week| !starts.contains_key(&week))
    };
    if placed.iter().enumerate().any(lacks_one) {
        let places = weeks::places(placed, found)?;
        let known = places
            .iter()
            .filter_map(|(week, (place, _))| Some((*week, *starts.get(week)? - place * 7)))
            .min();
        for (week, (place, _)) in places {
            starts.extend(
                known.filter(|_| !starts.contains_key(&week)).map(|(_, origin)| (week, origin + place * 7)),
            );
        }
    }
    Ok(starts)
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
                let in_named_year = found.year.and_then(|year| date.in_year(year).ok());
                let by_weekday = around(in_named_year.unwrap_or(options.today))
                    .find(|day| Some(day.date().weekday()) == weekday);
                let Some(day) = by_weekday.or(in_named_year) else {
                    bail!("line {}: the date has no year: {NEEDS_ANCHOR}", date.line);
                };
                found.doubt(date.line, &format!("the date has no year, and is read as {day}"));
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
