//! Form, recovery and the race outlook, which the judge has already worked out whole.

use anyhow::{Context, Result};

use super::View;
use super::arguments::NoArguments;
use crate::judge::freshness;
use crate::model::judgment::Row;
use crate::model::labels::TsbZone;
use crate::model::metric::Metric;
use crate::model::summary::{ChartRange, FormCurve, LoadStatus, RaceOutlook, Recovery};

impl View<'_> {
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
}

pub fn no_load_yet(view: &View) -> String {
    let first_day = "form is known once a day with an activity has closed";
    format!("{}: {}", TsbZone::NoData, view.freshness.note.as_deref().unwrap_or(first_day))
}

pub fn load_status(view: &View, _: NoArguments) -> Result<LoadStatus> {
    view.load()?.with_context(|| no_load_yet(view))
}

pub fn race_outlook(view: &View, _: NoArguments) -> Result<RaceOutlook> {
    view.outlook()?.with_context(|| no_load_yet(view))
}
