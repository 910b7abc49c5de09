//! The one way from what names a workout's week and day to its date, whatever the layout.

mod dated;
mod weeks;

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use chrono::Weekday;

use super::found::{Found, Item, Passage};
use super::labels::{self, DayLabel};
use super::rows::PASSED_OVER;
use super::{Anchor, Dated, Options, context};
use crate::model::activity::Sport;
use crate::model::day::Day;
use crate::sources::dates;
use crate::workout::vocabulary;
use crate::workout::words::Heading;

const NEEDS_ANCHOR: &str = "pass --start with the plan's first day, or --race with its race day";
/// The days, from Monday, on which a week's sessions are put where the plan names none.
const SPREAD: [&[i64]; 7] =
    [&[6], &[2, 6], &[1, 3, 6], &[1, 3, 5, 6], &[1, 2, 3, 5, 6], &[1, 2, 3, 4, 5, 6], &[0, 1, 2, 3, 4, 5, 6]];

/// For each place in a list of [`Placed`] that is in the plan, its day.
type Days = Vec<(usize, Day)>;

/// An item on one day of its week.
#[derive(Clone)]
struct Placed<'i> {
    item: &'i Item,
    weekday: Option<Weekday>,
    /// From the week's first day.
    offset: Option<i64>,
    /// Its place in `Found::weeks`.
    week: Option<usize>,
}

pub struct Schedule {
    pub entries: Vec<Dated>,
    /// For a plan whose workouts have weekdays and no dates, the day on which its first week starts.
    pub first_week: Option<Day>,
}

pub fn schedule(found: &mut Found, options: Options) -> Result<Schedule> {
    let items = without_summaries(found);
    let mut placed = with_weekdays(&items);
    weeks::give_missing(&mut placed, found);
    let first_weekday = first_weekday(&placed);
    doubt_numbered_sessions(&placed, found);
    give_offsets(&mut placed, first_weekday, found)?;
    let (days, first_week) = match dated::days(&placed, first_weekday, found, options)? {
        Some(dated) => dated,
        None => {
            ensure!(options.anchor.is_some(), "the plan has no dates: {NEEDS_ANCHOR}");
            let start = options.today.monday() + i64::from(first_weekday.num_days_from_monday());
            let offsets = weeks::offsets(&placed, found)?;
            let has_weekdays = placed.iter().any(|placed| placed.item.day.number.is_none());
            let is_from_start = matches!(options.anchor, Some(Anchor::Start(_))) && has_weekdays;
            (
                offsets.into_iter().map(|(index, offset)| (index, start + offset)).collect(),
                is_from_start.then_some(start),
            )
        }
    };
    Ok(Schedule { entries: once_each(&placed, days, found), first_week })
}

fn without_summaries(found: &mut Found) -> Vec<Item> {
    let (summaries, others): (Vec<Item>, Vec<Item>) =
        std::mem::take(&mut found.items).into_iter().partition(|item| item.passage == Passage::Summary);
    if others.is_empty() {
        return summaries;
    }
    for summary in summaries {
        found.doubt(summary.line, PASSED_OVER);
    }
    others
}

/// An item for "Mon/Wed" is placed twice.
fn with_weekdays(items: &[Item]) -> Vec<Placed<'_>> {
    let words: Vec<&str> = items.iter().flat_map(|item| &item.day.weekdays).map(String::as_str).collect();
    let mut weekdays = dates::weekdays(&words).into_iter().zip(words).map(|(weekday, word)| {
        if labels::means(word, Heading::Weekend) { Some(Weekday::Sat) } else { weekday }
    });
    let mut placed = Vec::new();
    for item in items {
        let mut own: Vec<Weekday> = weekdays.by_ref().take(item.day.weekdays.len()).flatten().collect();
        match own[..] {
            // Either day will do.
            [Weekday::Sat, Weekday::Sun] if !vocabulary::is_rest(&item.entry.text) => own.truncate(1),
            [from, to] if item.day.is_range => {
                own = std::iter::successors(Some(from), |day| (*day != to).then(|| day.succ())).collect();
            }
            _ => {}
        }
        let at = |weekday| Placed { item, weekday, offset: None, week: item.week };
        placed.extend(own.iter().map(|weekday| at(Some(*weekday))));
        placed.extend(own.is_empty().then(|| at(None)));
    }
    placed
}

impl Placed<'_> {
    /// Of the weeks that its label stands for, those that it is in, from 0.
    fn weeks_within(&self, (first, last): (i64, i64)) -> impl Iterator<Item = i64> + use<> {
        let (from, to) = self.item.only_in.unwrap_or((first, last));
        from.max(first) - first..=to.min(last) - first
    }
}

fn by_week<'p, 'i>(placed: &'p [Placed<'i>]) -> impl Iterator<Item = &'p [Placed<'i>]> {
    placed.chunk_by(|a, b| a.week == b.week && a.item.passage == b.item.passage)
}

/// Monday, unless the weeks are in order only from another day.
fn first_weekday(placed: &[Placed]) -> Weekday {
    let is_in_order = |first: &Weekday| {
        by_week(placed).all(|week| {
            week.iter().filter_map(|placed| placed.weekday).is_sorted_by_key(|day| day.days_since(*first))
        })
    };
    let listed_first = placed.iter().find_map(|placed| placed.weekday);
    [Weekday::Mon, Weekday::Sun].into_iter().chain(listed_first).find(is_in_order).unwrap_or(Weekday::Mon)
}

/// "Day 1" to "Day 3" may well be spread over the week.
fn doubt_numbered_sessions(placed: &[Placed], found: &mut Found) {
    let by_number = placed.iter().filter(|placed| placed.weekday.is_none() && placed.item.day.date.is_none());
    if by_number.filter_map(|placed| placed.item.day.number).max().is_some_and(|most| most <= 4)
        && by_week(placed).nth(1).is_some()
    {
        let doubt = "the numbered days are read as the first days of each week; name weekdays to spread them";
        found.doubts.note("", doubt.to_owned());
    }
}

fn give_offsets(placed: &mut [Placed], first_weekday: Weekday, found: &mut Found) -> Result<()> {
    let is_dayless = |placed: &Placed| placed.item.day == DayLabel::default();
    let count =
        |week: &[Placed]| week.iter().filter(|placed| is_dayless(placed) && !placed.item.shares_day).count();
    let has_every_day = by_week(placed).any(|week| count(week) == 7);

    for week in placed.chunk_by_mut(|a, b| a.week == b.week && a.item.passage == b.item.passage) {
        let sessions = count(week);
        if sessions > 7 {
            bail!(
                "line {}: the week has {sessions} rows and names no days; add a column for the day",
                week[0].item.line
            );
        }
        if sessions > 0 && !has_every_day {
            found.doubts.note(
                "",
                "the plan names no days, so each week's sessions are spread over it, the last on Sunday"
                    .to_owned(),
            );
        } else if sessions > 0 && sessions < 7 {
            found.doubt(
                week[0].item.line,
                "the week has fewer than seven rows and names no days, so they are read as its first days",
            );
        }
        let mut spread = SPREAD[if has_every_day { 6 } else { sessions.max(1) - 1 }].iter().copied();
        let mut last = None;
        for placed in week {
            placed.offset = match (placed.weekday, placed.item.day.number) {
                (Some(weekday), _) => Some(i64::from(weekday.days_since(first_weekday))),
                (None, Some(number)) => Some(number - 1),
                _ if !is_dayless(placed) => None,
                _ if placed.item.shares_day => last,
                _ => spread.next(),
            };
            last = placed.offset;
        }
    }
    Ok(())
}

/// Where one passage repeats the days of another, as details do an overview, the first stands. Another sport is added.
fn once_each(placed: &[Placed], mut days: Days, found: &mut Found) -> Vec<Dated> {
    let mut sizes: HashMap<Passage, usize> = HashMap::new();
    for (index, _) in &days {
        *sizes.entry(placed[*index].item.passage).or_default() += 1;
    }
    // A passage with far fewer days than another is a list of races or key sessions.
    let most = sizes.values().copied().max().unwrap_or(0);
    days.sort_by_key(|(index, _)| sizes[&placed[*index].item.passage] * 2 < most);
    let mut given: HashMap<Day, Vec<&Item>> = HashMap::new();
    let mut entries = Vec::new();
    for (index, date) in days {
        let item = placed[index].item;
        let earlier = given.entry(date).or_default();
        if is_given_again(item, &earlier[..earlier.len().min(super::MOST_A_DAY)]) {
            found.doubt(item.line, "gives a day that another part of the file gives, so it is passed over");
            continue;
        }
        if earlier.first().is_none_or(|first| (first.passage, first.header) == (item.passage, item.header)) {
            earlier.push(item);
        }
        entries.push(Dated { place: item.place.clone(), date, entry: item.entry.clone() });
    }
    entries
}

/// `earlier` are the day's items from the passage that gave it first.
fn is_given_again(item: &Item, earlier: &[&Item]) -> bool {
    let Some(first) = earlier.first() else { return false };
    if first.passage == item.passage {
        // Tables with different headers may be one for each sport.
        let sport = |item: &Item| context::named_sport(&item.entry).unwrap_or(Sport::Run);
        let is_the_same =
            |other: &&Item| sport(other) == sport(item) && !vocabulary::is_rest(&other.entry.text);
        return first.header != item.header && earlier.iter().any(is_the_same);
    }
    let sport = vocabulary::sport(&item.entry.text);
    let is_another =
        |other: &&Item| vocabulary::sport(&other.entry.text).is_some_and(|its| Some(its) != sport);
    sport.is_none() || !earlier.iter().all(is_another)
}
