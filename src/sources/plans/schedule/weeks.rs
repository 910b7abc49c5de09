//! The order of a plan's weeks, where it has no dates.

use std::collections::HashMap;

use anyhow::{Result, bail};
use chrono::Weekday;

use super::Placed;
use crate::model::activity::Sport;
use crate::sources::plans::found::{Found, Item, Passage, Week};
use crate::sources::plans::labels::WeekLabel;

pub const OF_NO_WEEK: &str = "is in none of the plan's weeks, so it is passed over";

/// Where nothing names the weeks, a new one starts whenever the days start again.
pub fn give_missing(placed: &mut [Placed], found: &mut Found) {
    let is_counted = |placed: &Placed| {
        let label = placed.week.map(|week| &found.weeks[week].label);
        label.is_some_and(|label| label.numbers.is_some() || label.date.is_some() || label.is_the_last)
    };
    if placed.iter().any(is_counted) {
        return;
    }
    let opens_on_sunday =
        placed.iter().filter_map(|placed| placed.weekday).take(2).eq([Weekday::Sun, Weekday::Mon]);
    let first = if opens_on_sunday { Weekday::Sun } else { Weekday::Mon };
    let (mut week, mut last) = (0, None);
    for placed in placed {
        let place =
            placed.weekday.map(|weekday| i64::from(weekday.days_since(first))).or(placed.item.day.number);
        let now = (placed.item.week, placed.item.passage, place);
        if last
            .is_none_or(|(heading, passage, before)| (heading, passage) != (now.0, now.1) || place < before)
        {
            week = found.week(WeekLabel { is_the_last: true, ..WeekLabel::default() }, placed.item.line);
        }
        (placed.week, last) = (Some(week), Some(now));
    }
}

/// The first and the last of the plan's weeks, from 0, that each of `found.weeks` stands for.
pub fn places(placed: &[Placed], found: &mut Found) -> Result<HashMap<usize, (i64, i64)>> {
    let mut used: Vec<(usize, Source)> =
        placed.iter().filter_map(|placed| Some((placed.week?, Source::of(placed.item)))).collect();
    used.dedup_by_key(|(week, _)| *week);
    let weeks = found.weeks.clone();
    let numbers: Vec<i64> = used.iter().filter_map(|(week, _)| Some(weeks[*week].label.numbers?.0)).collect();
    let mut count = Count { direction: direction(&numbers, found), ..Count::default() };
    let mut places = HashMap::new();
    for (week, source) in used {
        let Week { label, line } = &weeks[week];
        match label.numbers {
            Some(numbers) => {
                places.insert(week, count.numbered(numbers, source, *line, found)?);
            }
            None if numbers.is_empty()
                || (label.is_the_last && (count.next > 0 || source.passage != Passage::List)) =>
            {
                if !numbers.is_empty() && count.next == 0 {
                    found.doubt(*line, "the week has no number, and is read as the one before the others");
                }
                places.insert(week, count.unnumbered());
            }
            None => {}
        }
    }
    Ok(places)
}

fn direction(numbers: &[i64], found: &mut Found) -> i64 {
    let fall = numbers.first().zip(numbers.last()).map_or(0, |(first, last)| first - last);
    // Weeks 51, 52 and 1 of a calendar do not.
    let counts_down =
        numbers.is_sorted_by(|a, b| a >= b) && (1..2 * numbers.len() as i64 + 2).contains(&fall);
    if counts_down && !found.counts_down {
        found
            .doubts
            .note("", "the weeks' numbers fall, so they are read as counting down to the race".to_owned());
    }
    if counts_down { -1 } else { 1 }
}

/// Where another source has the same numbers, it is about the same weeks.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Source {
    passage: Passage,
    sport: Option<Sport>,
}

impl Source {
    fn of(item: &Item) -> Source {
        Source { passage: item.passage, sport: item.entry.usual_sport }
    }
}

#[derive(Default)]
struct Count {
    direction: i64,
    /// The place that week 0 would have.
    zero: Option<i64>,
    /// The first place after all so far.
    next: i64,
    before: Option<i64>,
    seen: HashMap<i64, Source>,
}

impl Count {
    fn unnumbered(&mut self) -> (i64, i64) {
        (self.next, self.zero, self.before) = (self.next + 1, None, None);
        (self.next - 1, self.next - 1)
    }

    fn numbered(
        &mut self,
        (first, last): (i64, i64),
        source: Source,
        line: usize,
        found: &mut Found,
    ) -> Result<(i64, i64)> {
        let goes_back = self.before.is_some_and(|before| (first - before) * self.direction <= 0);
        let is_new_year = self.before >= Some(52);
        let is_given_again = goes_back && self.seen.get(&first).is_none_or(|earlier| *earlier == source);
        if is_given_again && first <= 1 && (source.passage != Passage::Rows || is_new_year) {
            if !is_new_year {
                found.doubt(
                    line,
                    "the weeks' numbers start again, and these are read as the weeks that follow",
                );
            }
            (self.zero, self.before) = (None, None);
            self.seen.clear();
        }
        let place = *self.zero.get_or_insert(self.next - first * self.direction) + first * self.direction;
        if let Some(before) =
            self.before.filter(|before| place > self.next || (is_given_again && first != *before))
        {
            if source.passage == Passage::Grid {
                bail!(
                    "line {line}: week {first} follows week {before}; add the missing weeks, or give each a date"
                );
            }
            found.doubt(line, &format!("week {first} follows week {before}"));
        }
        if last > first {
            found.doubt(line, &format!("its days are read for each of weeks {first} to {last}"));
        }
        self.seen.entry(first).or_insert(source);
        (self.next, self.before) = (self.next.max(place + last - first + 1), Some(last));
        Ok((place, place + last - first))
    }
}

/// For each of `placed` that is in the plan, its days from the first week's start. It has several in "weeks 1 to 4".
pub fn offsets(placed: &[Placed], found: &mut Found) -> Result<Vec<(usize, i64)>> {
    let places = places(placed, found)?;
    // "Day 8" counts from the plan's start, and not from its week's.
    let counts_on = placed.iter().any(|placed| placed.offset > Some(6));
    let mut offsets = Vec::new();
    for (index, placed) in placed.iter().enumerate() {
        match (placed.week.and_then(|week| places.get(&week)), placed.offset) {
            (Some(_), Some(offset)) if counts_on && placed.weekday.is_none() => offsets.push((index, offset)),
            (Some(&(first, _)), Some(offset)) => {
                let numbers =
                    placed.week.and_then(|week| found.weeks[week].label.numbers).unwrap_or_default();
                offsets
                    .extend(placed.weeks_within(numbers).map(|later| (index, (first + later) * 7 + offset)));
            }
            _ => found.doubt(placed.item.line, OF_NO_WEEK),
        }
    }
    Ok(offsets)
}
