//! Entries that lean on others: "same as Monday", a ditto mark, "10 km (week 1), 12 km (week 2)".

use super::found::{Found, Item, Passage};
use super::labels::{self, DayLabel, WeekLabel};
use crate::model::text::pattern;
use crate::workout::vocabulary;
use crate::workout::words::Heading;

/// How many items back the one that is meant may be.
const REACH: usize = 100;

pub fn resolve(found: &mut Found) {
    for index in 0..found.items.len() {
        let (earlier, later) = found.items.split_at_mut(index);
        if let Some(meant) = meant_by(&later[0], earlier) {
            later[0].entry = meant.entry.clone();
        }
    }
    let items = std::mem::take(&mut found.items);
    for item in items {
        let spans_weeks = item
            .week
            .and_then(|week| found.weeks[week].label.numbers)
            .is_some_and(|(first, last)| last > first);
        match by_week(&item).filter(|_| spans_weeks) {
            Some(variants) => found.items.extend(variants),
            None => found.items.push(item),
        }
    }
}

fn meant_by<'i>(item: &Item, earlier: &'i [Item]) -> Option<&'i Item> {
    let text = item.entry.text.as_str();
    let is_a_mark = ["\"", "”", "″", "''", "〃"].contains(&text);
    if !is_a_mark
        && (!labels::opens_with(text, Heading::Same) || text.len() > 40 || vocabulary::has_figure(text))
    {
        return None;
    }
    let mut earlier = earlier.iter().rev().take(REACH);
    match DayLabel::within(text) {
        Some(day) => {
            let is_that_day = |other: &&Item| {
                other.day.weekdays.first().is_some_and(|word| day.weekdays[0].starts_with(word.as_str()))
            };
            earlier.filter(|other| other.week == item.week).find(is_that_day)
        }
        // In a grid, the cell above is the same day a week before.
        None => earlier.find(|other| other.passage != Passage::Grid || other.day == item.day),
    }
}

/// An item for each week that the text has a figure for.
fn by_week(item: &Item) -> Option<Vec<Item>> {
    let name;
    let (mut common, mut variants) = (Vec::new(), Vec::new());
    for piece in pattern!(r"\n|[,;]\s").split(&item.entry.text).take(30) {
        match WeekLabel::within(piece) {
            Some((WeekLabel { numbers: Some(weeks), .. }, start, end)) => {
                let own = format!("{} {}", &piece[..start], &piece[end..]);
                variants
                    .push((weeks, own.trim_matches(|c: char| !c.is_alphanumeric() && c != '\'').to_owned()));
            }
            _ => common.push(piece.trim()),
        }
    }
    // In "Long run 10 km (week 1), 12 km (week 2)", the name is of both.
    if let (true, Some((_, first))) = (common.is_empty(), variants.first_mut()) {
        let figure = first.split_off(first.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        name = std::mem::replace(first, figure);
        common.extend(Some(name.trim()).filter(|name| !name.is_empty()));
    }
    let variant = |(weeks, own): (_, String)| {
        let mut item = Item { only_in: Some(weeks), ..item.clone() };
        item.entry.text = common.iter().copied().chain([own.as_str()]).collect::<Vec<_>>().join(", ");
        item
    };
    (variants.len() > 1).then(|| variants.into_iter().map(variant).collect())
}
