//! Answers that the judge has already worked out whole, and the log of its changes.

use anyhow::{Context, Result};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::Serialize;

use super::View;
use super::arguments::{self, Date, DayOrInstant, NoArguments, arguments};
use crate::judge::{freshness, news};
use crate::model::change::Change;
use crate::model::day::{Day, Moment};
use crate::model::judgment::Row;
use crate::model::labels::TsbZone;
use crate::model::metric::Metric;
use crate::model::plan::NO_PLAN;
use crate::model::summary::{ChartRange, FormCurve, LoadStatus, PlanProgress, RaceOutlook, Recovery};

const MOST_CHANGES: u32 = 100;
const MOST_CHANGES_SEARCHED_FOR_NEWS: u32 = 500;
/// A change that is dated further ahead than this was logged by a clock that had jumped.
const CLOCKS_MAY_DIFFER: TimeDelta = TimeDelta::hours(12);

impl View<'_> {
    pub fn plan(&self) -> Result<Option<PlanProgress>> {
        // A reader whose clock is behind the judging shows what was judged.
        Ok(self.rows.latest("")?.map(|row| freshness::plan_on(row.detail, self.today.max(row.date))))
    }

    /// The plan, or an error that says how to get one.
    pub fn required_plan(&self) -> Result<PlanProgress> {
        self.plan()?
            .with_context(|| self.demo_hint().map_or(NO_PLAN.to_owned(), |hint| format!("{NO_PLAN}. {hint}")))
    }

    pub fn load(&self) -> Result<Option<LoadStatus>> {
        self.rows.summary()
    }

    pub fn outlook(&self) -> Result<Option<RaceOutlook>> {
        Ok(self.rows.summary()?.map(|outlook| freshness::outlook_on(outlook, self.today)))
    }

    pub fn form_curve(&self, range: ChartRange) -> Result<Option<FormCurve>> {
        Ok(self.rows.latest(range.into())?.map(|row| row.detail))
    }

    pub fn recovery(&self, metric: Metric) -> Result<Option<Row<Recovery>>> {
        self.rows.latest(metric.into())
    }

    /// Newest first.
    pub fn news_of_the_last(&self, period: TimeDelta) -> Result<Vec<Change>> {
        let since = self.now - period;
        let (changes, _) = self.changes_since(since, MOST_CHANGES_SEARCHED_FOR_NEWS)?;
        Ok(news::among(changes, Day::at(since, self.timezone), self.today))
    }

    /// The newest changes first, and how many there are in all.
    fn changes_since(&self, since: Moment, limit: u32) -> Result<(Vec<Change>, usize)> {
        self.rows.changes(since, self.now + CLOCKS_MAY_DIFFER, limit)
    }
}

pub fn no_load_yet(view: &View) -> String {
    let first_day = "form is known once a day with an activity has closed";
    format!("{}: {}", TsbZone::NoData, view.freshness.note.as_deref().unwrap_or(first_day))
}

arguments!(PlanDays {
    /// Narrows `days` only
    from: Option<Date>,
    to: Option<Date>,
});

pub fn plan_progress(view: &View, PlanDays { from, to }: PlanDays) -> Result<PlanProgress> {
    let (from, to) = (view.day_of(from)?, view.day_of(to)?);
    let span = arguments::span("", from.unwrap_or(Day::EARLIEST), to.unwrap_or(Day::LATEST))?;
    let mut progress = view.required_plan()?;
    progress.days.retain(|day| span.contains(day.date));
    Ok(progress)
}

pub fn load_status(view: &View, _: NoArguments) -> Result<LoadStatus> {
    view.load()?.with_context(|| no_load_yet(view))
}

pub fn race_outlook(view: &View, _: NoArguments) -> Result<RaceOutlook> {
    view.outlook()?.with_context(|| no_load_yet(view))
}

arguments!(Since {
    /// A date or an RFC 3339 instant. Default: 24 hours ago
    since: Option<DayOrInstant>,
});

#[derive(Serialize, JsonSchema)]
pub struct Changes {
    since: Moment,
    changes: Vec<Change>,
    total: usize,
    truncated: bool,
}

pub fn what_changed(view: &View, Since { since }: Since) -> Result<Changes> {
    let since = since.map_or(Ok(view.now - TimeDelta::hours(24)), |since| since.moment(view))?;
    let (changes, total) = view.changes_since(since, MOST_CHANGES)?;
    Ok(Changes { since, truncated: total > changes.len(), changes, total })
}
