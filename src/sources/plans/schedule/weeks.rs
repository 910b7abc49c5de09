//! The order of a plan's weeks, where it has no dates.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::Placed;
use crate::sources::plans::found::{Found, Passage};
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
    let opens_on_sunday = placed
        .iter()
        .filter_map(|placed| placed.weekday)
        .take(2)
        .eq([chrono::Weekday::Sun, chrono::Weekday::Mon]);
    let first = if opens_on_sunday { chrono::Weekday::Sun } else { chrono::Weekday::Mon };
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
    let mut used: Vec<(usize, Passage)> =
        placed.iter().filter_map(|placed| Some((placed.week?, placed.item.passage))).collect();
    used.dedup_by_key(|(week, _)| *week);
    let weeks = found.weeks.clone();
    let numbers: Vec<i64> = used.iter().filter_map(|(week, _)| Some(weeks[*week].label.numbers?.0)).collect();
    let falls = numbers.is_sorted_by(|a, b| a >= b)
        && numbers.first() > numbers.last()
        && numbers[0] - numbers[numbers.len() - 1] < 2 * numbers.len() as i64 + 2;
    if falls && !found.counts_down {
        found
            .doubts
            .note("", "the weeks' numbers fall, so they are read as counting down to the race".to_owned());
    }
    let direction = if falls { -1 } else { 1 };
    let mut places: HashMap<usize, (i64, i64)> = HashMap::new();
    // The place of each number in the count so far, and of the count's zero.
    let mut counted: HashMap<i64, Passage> = HashMap::new();
    let (mut zero, mut next, mut before): (Option<i64>, i64, Option<i64>) = (None, 0, None);
    for (week, passage) in used {
        let (label, line) = (&weeks[week].label, weeks[week].line);
        let Some((first, last)) = label.numbers else {
            if numbers.is_empty() || (label.is_the_last && (next > 0 || passage != Passage::List)) {
                places.insert(week, (next, next));
                (next, zero, before) = (next + 1, None, None);
            }
            continue;
        };
        let goes_back = before.is_some_and(|before| (first - before) * direction < 0);
        let is_a_new_count = goes_back
            && (passage != Passage::Rows || before >= Some(52))
            && (first <= 1 && counted.get(&first).is_none_or(|earlier| *earlier == passage));
        if is_a_new_count {
            if before < Some(52) {
                found.doubt(
                    line,
                    "the weeks' numbers start again, and these are read as the weeks that follow",
                );
            }
            counted.clear();
        }
        let zero = *zero.insert(zero.filter(|_| !is_a_new_count).unwrap_or(next - first * direction));
        let place = zero + first * direction;
        if let Some(before) =
            before.filter(|_| place > next || (goes_back && !is_a_new_count && !counted.contains_key(&first)))
        {
            if passage == Passage::Grid {
                bail!(
                    "line {line}: week {first} follows week {before}; add the missing weeks, or give each a date"
                );
            }
            found.doubt(line, &format!("week {first} follows week {before}"));
        }
        if last > first {
            found.doubt(line, &format!("its days are read for each of weeks {first} to {last}"));
        }
        counted.entry(first).or_insert(passage);
        places.insert(week, (place, place + last - first));
        (next, before) = (next.max(place + last - first + 1), Some(last));
    }
    Ok(places)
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
            (Some(&(first, last)), Some(offset)) => {
                offsets.extend((first..=last).map(|week| (index, week * 7 + offset)))
            }
            _ => found.doubt(placed.item.line, OF_NO_WEEK),
        }
    }
    Ok(offsets)
}
