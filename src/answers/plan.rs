//! How the plan is going.

use anyhow::{Context, Result};

use super::View;
use super::arguments::{self, Date, arguments};
use crate::judge::freshness;
use crate::model::day::Day;
use crate::model::plan::NO_PLAN;
use crate::model::summary::PlanProgress;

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
