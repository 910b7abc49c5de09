//! Answers that the judge has already worked out whole.

use anyhow::{Context, Result};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::Serialize;

use super::arguments::Arguments;
use super::{Desk, View};
use crate::model::change::Change;
use crate::model::day::{Moment, Span};
use crate::model::labels::TsbZone;
use crate::model::plan::NO_PLAN;
use crate::model::summary::{LoadStatus, PlanProgress, RaceOutlook};

const MOST_CHANGES: u32 = 100;

pub fn no_load_yet(view: &View) -> String {
    let first_day = "form is known once a day with an activity has closed";
    format!("{}: {}", TsbZone::NoData, view.freshness.note.as_deref().unwrap_or(first_day))
}

pub fn plan_progress(_: &Desk, view: &View, arguments: &Arguments) -> Result<PlanProgress> {
    let span = arguments.span("from", "to", Span::ALL)?;
    let mut progress: PlanProgress = view.rows.summary()?.context(NO_PLAN)?;
    progress.days.retain(|day| span.contains(day.date));
    Ok(progress)
}

pub fn load_status(_: &Desk, view: &View, _: &Arguments) -> Result<LoadStatus> {
    view.rows.summary()?.with_context(|| no_load_yet(view))
}

pub fn race_outlook(_: &Desk, view: &View, _: &Arguments) -> Result<RaceOutlook> {
    view.rows.summary()?.with_context(|| no_load_yet(view))
}

#[derive(Serialize, JsonSchema)]
pub struct Changes {
    since: Moment,
    changes: Vec<Change>,
    total: usize,
    truncated: bool,
}

pub fn what_changed(_: &Desk, view: &View, arguments: &Arguments) -> Result<Changes> {
    let since = arguments.moment("since", view.state.timezone)?.unwrap_or(view.now - TimeDelta::hours(24));
    let (changes, total) = view.changes_since(since, MOST_CHANGES)?;
    Ok(Changes { since, truncated: total > changes.len(), changes, total })
}
