//! `training_summary`: how much was trained in each week, month, year or block.

mod ledger;
mod periods;
pub mod told;
mod wording;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::View;
use super::arguments::{Date, Detail, arguments};
use super::summary::Summarised;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::plan::NO_PLAN;
use crate::model::volume::{By, EasyCheck, Overview, Stride};
use ledger::Ledger;
use periods::{Part, Periods};
use told::{Against, Biggest, Volume};

const MOST_LISTED: usize = 120;
const LISTED_IN_BRIEF: usize = 2;

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Period {
    #[serde(flatten)]
    pub span: Span,
    /// It runs on after today.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
    #[serde(flatten)]
    pub volume: Volume,
    /// The changes leave out the days after this one: they are open, or the block before was shorter.
    compared_through: Option<Day>,
    /// Each is of the same days of its period, and is absent before the history begins.
    previous: Option<Against>,
    year_before: Option<Against>,
    /// What a sentence calls it, and the days of `previous`.
    #[serde(skip)]
    name: String,
    #[serde(skip)]
    name_before: String,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct TrainingSummary {
    pub by: By,
    sport: Option<Sport>,
    #[serde(flatten)]
    range: Span,
    /// Newest first.
    pub periods: Vec<Period>,
    truncated: bool,
    pub totals: Volume,
    /// From `from` to `to`.
    #[serialize_always]
    biggest: Option<Biggest>,
    biggest_ever: Option<Biggest>,
    /// Since the last closed day with no training of any sport, which is 1 if that was yesterday.
    #[serialize_always]
    days_since_rest: Option<i64>,
    last_rest_day: Option<Day>,
    easy_days: EasyCheck,
    note: Option<String>,
    #[serde(skip)]
    lead: String,
}

arguments!(#[derive(Default)] Periodically {
    /// Default week. A block is a plan
    by: Option<By>,
    /// Default: the last 12 periods
    from: Option<Date>,
    to: Option<Date>,
    sport: Option<Sport>,
    /// brief: the newest 2
    detail: Option<Detail>,
});

impl View<'_> {
    pub fn overview(&self) -> Result<Option<Overview>> {
        self.rows.summary()
    }
}

impl Periodically {
    /// Oldest first.
    fn parts(&self, view: &View, periods: &Periods) -> Result<Vec<Part>> {
        let given = view.span_of(self.from, self.to)?;
        ensure!(
            given.from <= view.today,
            "`from` has not come yet; get_training_plan_progress has what is planned"
        );
        Ok(periods.parts(self.from.map(|_| given.from), given.to.min(view.today)))
    }
}

pub fn summary(view: &View, asked: Periodically) -> Result<TrainingSummary> {
    let overview = view.overview()?.with_context(|| view.no_activity_yet())?;
    let (by, sport, is_brief) =
        (asked.by.unwrap_or(By::Week), asked.sport, asked.detail == Some(Detail::Brief));
    ensure!(by != By::Block || !overview.blocks.is_empty(), "a block is a plan, and {NO_PLAN}");
    let periods =
        Stride::of(by, view.state.week_starts()).map_or(Periods::Blocks(&overview.blocks), Periods::Calendar);
    let parts = asked.parts(view, &periods)?;
    let (first, last) =
        parts.first().zip(parts.last()).context("no plan has begun in that range; give another `by`")?;
    let range = Span { from: first.span.from, to: last.span.to };
    let listed = &parts[parts.len().saturating_sub(if is_brief { LISTED_IN_BRIEF } else { MOST_LISTED })..];

    let ledger = Ledger::read(view, &overview, &periods, sport, range, listed)?;
    let ever = overview.peaks.iter().find(|peak| (peak.by, peak.sport) == (by, sport));
    let mut told: Vec<Period> = listed.iter().rev().map(|part| ledger.period(*part, by)).collect();
    let mut totals = ledger.totals(&parts);
    let subject = wording::Subject { by, sport, units: view.units };
    let lead = match asked.from {
        Some(_) if parts.len() > 1 => wording::of_range(subject, range, parts.len(), &totals, &told),
        _ => wording::of_newest(subject, &told, overview.trained.from),
    };
    if is_brief {
        shorten(&mut told, by);
        if asked.from.is_none() {
            totals.by_sport.clear();
        }
    }
    Ok(TrainingSummary {
        by,
        sport,
        range,
        periods: told,
        truncated: listed.len() < parts.len(),
        totals,
        biggest: ledger.biggest(&parts, by).map(|peak| Biggest::of(peak, view.units)),
        biggest_ever: ever.map(|peak| Biggest::of(*peak, view.units)),
        days_since_rest: overview.last_rest.map(|day| view.today - day),
        last_rest_day: overview.last_rest,
        easy_days: overview.easy_days.clone(),
        note: ledger.note(range, *last),
        lead,
    })
}

fn shorten(newest_first: &mut [Period], by: By) {
    for (place, period) in newest_first.iter_mut().enumerate() {
        if place > 0 {
            period.year_before = None;
        }
        // For a year the two are the same.
        if by == By::Year {
            period.previous = None;
        }
    }
}

impl Summarised for TrainingSummary {
    fn summary(&self, _: &View) -> String {
        self.lead.clone()
    }
}
