//! Activities in a range or found by a search, with totals against the period before.

mod listed;
mod search;
mod totals;
mod wording;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use super::View;
use super::arguments::{self, Date, Detail, Least, Whole, arguments};
use crate::model::activity::{ActivityId, Sport};
use crate::model::activity_row::ActivityRow;
use crate::model::day::{Day, Span};
use crate::model::judgment::Row;
use crate::model::labels::{Counted, Effort};
use crate::model::note::OwnNote;
use crate::model::text::{headline, joined};
pub use listed::{Depth, Listed};
pub use search::Sort;
use search::{Leaders, Words};
use totals::{Period, Tallied, Totals};

const DEFAULT_DAYS: i64 = 28;
const DEFAULT_LIMIT: usize = 20;
const LIMIT_IN_BRIEF: usize = 10;
/// A search that finds more tells less of each.
const MOST_WITH_FIGURES: usize = 4;
const MOST_NOTES: usize = 10;

#[derive(Serialize, JsonSchema)]
pub struct Activities {
    #[serde(flatten)]
    range: Span,
    previous_period: Span,
    pub activities: Vec<Listed>,
    pub truncated: bool,
    pub totals: Totals,
    /// Empty in brief.
    by_sport: BTreeMap<Sport, Totals>,
    pub set_aside: Vec<Listed>,
    /// With `text`: the newest notes that have it, on days with an activity or without.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<OwnNote>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip)]
    sort: Sort,
    #[serde(skip)]
    found: String,
    #[serde(skip)]
    is_of_races: bool,
}

impl View<'_> {
    /// The activity that has this id or was merged with the record that has it, or else the legs of it.
    pub fn activity(&self, id: &ActivityId) -> Result<Vec<Row<ActivityRow>>> {
        self.rows.activities_by_id(id)
    }

    /// In order of start.
    pub fn counted_activities(&self, span: Span) -> Result<Vec<ActivityRow>> {
        let rows = self.rows.rows::<ActivityRow>(span)?.into_iter();
        let mut counted: Vec<ActivityRow> =
            rows.filter(|row| row.label == Counted::Yes).map(|row| row.detail).collect();
        counted.sort_by_key(|activity| (activity.date, activity.start));
        Ok(counted)
    }
}

arguments!(#[derive(Default)] Selection {
    /// Default: 28 days ago, or all time with the filters after `sport`. `block` is the plan's start
    from: Option<Date>,
    to: Option<Date>,
    sport: Option<Sport>,
    /// In names and notes
    text: Option<String>,
    min_km: Option<Least>,
    min_mi: Option<Least>,
    effort: Option<Effort>,
    race: Option<bool>,
    /// Interval sessions, with their repeats
    repeats: Option<bool>,
    sort: Option<Sort>,
    /// Default 20
    limit: Option<Whole<1, 10_000>>,
    /// One activity, with how it went: zones, bests, repeats, splits
    id: Option<ActivityId>,
    detail: Option<Detail>,
});

/// The days that were asked for.
struct Scope {
    range: Span,
    /// The part of the range that is held against the period before.
    compared: Span,
    /// Those of an id.
    rows: Option<Vec<Row<ActivityRow>>>,
}

impl Selection {
    fn scope(&self, view: &View) -> Result<Scope> {
        let is_default_range = self.from.is_none() && self.to.is_none();
        if let Some(id) = &self.id {
            ensure!(
                is_default_range && self.sport.is_none() && !self.is_search(),
                "`id` picks one activity; leave out `from`, `to` and `sport`, and the other filters"
            );
            let rows = view.activity(id)?;
            let unknown = || {
                format!(
                    "`id` is {:?}, which no activity has; call this tool without `id` to list them",
                    headline(&id.0)
                )
            };
            let range = Span::day(rows.first().with_context(unknown)?.date);
            return Ok(Scope { range, compared: range, rows: Some(rows) });
        }
        let (from, to) = (view.day_of(self.from)?, view.day_of(self.to)?);
        let last = to.unwrap_or(view.last_closed_day());
        let from = match from {
            Some(from) => from,
            None if self.is_search() => view.rows.first_day_of_training_or_notes()?.unwrap_or(last).min(last),
            None => Span::ending(last, DEFAULT_DAYS).from,
        };
        let range = arguments::span("", from, to.unwrap_or(view.today.max(from)))?;
        // The open days since are shown too, but do not lengthen the period that is compared.
        let compared = if is_default_range && !self.is_search() { Span { to: last, ..range } } else { range };
        Ok(Scope { range, compared, rows: None })
    }

    /// An error for dates that name no range.
    pub fn check(&self, view: &View) -> Result<()> {
        view.span_of(self.from, self.to).map(drop)
    }

    fn order(&self) -> Sort {
        self.sort.unwrap_or(Sort::Newest)
    }

    fn is_brief(&self) -> bool {
        self.detail == Some(Detail::Brief)
    }

    fn depth(&self, listed: usize) -> Depth {
        let is_lean = self.is_brief() || (self.is_search() && self.detail.is_none());
        match self.id {
            Some(_) if self.is_brief() => Depth::Analysis,
            Some(_) => Depth::Whole,
            None if self.repeats == Some(true) => Depth::Repeats,
            None if is_lean && listed > MOST_WITH_FIGURES => Depth::Name,
            None => Depth::Figures,
        }
    }

    fn most_listed(&self) -> usize {
        match self.limit {
            Some(limit) => limit.0 as usize,
            None if self.is_brief() && self.repeats == Some(true) => 1,
            None if self.is_brief() => LIMIT_IN_BRIEF,
            None => DEFAULT_LIMIT,
        }
    }
}

pub fn query(view: &View, selection: Selection) -> Result<Activities> {
    page(view, &selection, 0)
}

/// What one pass over the rows finds.
struct Gathered {
    counted: Vec<ActivityRow>,
    set_aside: Vec<ActivityRow>,
    tallied: Tallied,
}

/// Keeps the first `most` in the order that was asked for.
fn gather(
    view: &View,
    selection: &Selection,
    scope: &Scope,
    admits: impl Fn(&ActivityRow) -> bool,
    most: usize,
) -> Result<Gathered> {
    let most_set_aside = if selection.is_search() || selection.is_brief() { most } else { usize::MAX };
    let (mut counted, mut set_aside) =
        (Leaders::new(selection.order(), most), Leaders::new(Sort::Newest, most_set_aside));
    let mut tallied = Tallied::default();
    view.rows.each_row(scope.compared.previous(), |row: Row<ActivityRow>| {
        if let Some(tally) = row.detail.tally().filter(|_| admits(&row.detail)) {
            tallied.add(&tally, Period::Previous);
        }
    })?;
    let take = |Row { date, detail: activity, .. }: Row<ActivityRow>| {
        if !admits(&activity) {
            return;
        }
        let Some(tally) = activity.tally() else { return set_aside.offer(activity) };
        let is_open = date > scope.compared.to && selection.id.is_none();
        tallied.add(&tally, if is_open { Period::Open } else { Period::Compared });
        counted.offer(activity);
    };
    match &scope.rows {
        Some(rows) => rows.iter().cloned().for_each(take),
        None => view.rows.each_row(scope.range, take)?,
    }
    Ok(Gathered { counted: counted.in_order(), set_aside: set_aside.in_order(), tallied })
}

/// As `query`, less the first `skipped` of the list.
pub fn page(view: &View, selection: &Selection, skipped: usize) -> Result<Activities> {
    let scope = selection.scope(view)?;
    let (range, previous_period) = (scope.range, scope.compared.previous());
    // A note may be for a day to come.
    let noted_days = if selection.to.is_none() { Span { from: range.from, ..Span::ALL } } else { range };
    let notes = view.notes(Span { from: previous_period.from, ..noted_days })?;
    let words = selection.text.as_deref().and_then(Words::of);
    let has_words = |note: &&OwnNote| words.as_ref().is_some_and(|words| words.are_in(&note.text));
    let noted: Vec<OwnNote> = notes.iter().filter(has_words).cloned().collect();

    let most = skipped + selection.most_listed();
    let admits = |activity: &ActivityRow| selection.admits(activity, words.as_ref(), &noted);
    let Gathered { counted, set_aside, tallied } = gather(view, selection, &scope, admits, most)?;
    let depth = selection.depth(tallied.count().min(selection.most_listed()));
    let list = |activity| Listed::new(view, activity, depth, &notes);
    Ok(Activities {
        range,
        previous_period,
        activities: counted.into_iter().skip(skipped).map(list).collect::<Result<_>>()?,
        truncated: tallied.count() > most,
        totals: tallied.totals(selection.sport, view.units),
        by_sport: if selection.is_brief() { BTreeMap::new() } else { tallied.by_sport(view.units) },
        set_aside: set_aside.into_iter().map(list).collect::<Result<_>>()?,
        notes: noted_days.cut(&noted, |note| note.date).iter().rev().take(MOST_NOTES).cloned().collect(),
        note: caveats(&scope, &tallied, selection.order(), most, view.today),
        sort: selection.order(),
        found: format!(
            "{} {range}: {}",
            if selection.is_search() { "Found from" } else { "From" },
            tallied.text(view.units)
        ),
        is_of_races: selection.race == Some(true),
    })
}

fn caveats(scope: &Scope, tallied: &Tallied, sort: Sort, most: usize, today: Day) -> Option<String> {
    let (count, compared_to) = (tallied.count(), scope.compared.to);
    joined([
        (count > most)
            .then(|| format!("The list is cut to the {sort} {most} of {count}; the totals cover them all.")),
        tallied.has_open_days().then(|| {
            format!("The changes compare equal periods, so they leave out the days after {compared_to}.")
        }),
        (scope.range.to > today).then(|| {
            format!("The days after {today} have not come yet, so the changes understate this period.")
        }),
    ])
}
