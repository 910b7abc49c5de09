//! A metric of wellness over time, in its usual range.

use anyhow::Result;

use super::View;
use crate::judge::windows;
use crate::model::day::{Day, Span};
use crate::model::judgment::Baseline;
use crate::model::labels::Position;
use crate::model::metric::Metric;

#[derive(Clone, Copy)]
pub struct Night {
    pub date: Day,
    pub value: f64,
    /// None for a week's mean.
    pub position: Option<Position>,
    pub usual: Option<(f64, f64)>,
}

impl View<'_> {
    /// The usable readings, oldest first.
    pub fn nights(&self, metric: Metric, span: Span) -> Result<Vec<Night>> {
        let rows = self.rows.rows_about::<Baseline>(metric.into(), span)?;
        let nights = rows.iter().filter(|row| row.label.is_usable()).filter_map(|row| {
            let usual = windows::usual_range(row.detail);
            Some(Night { date: row.date, value: row.value?, position: Some(row.label), usual })
        });
        Ok(nights.collect())
    }

    /// Each week's mean on its first day, with the range of its last reading.
    pub fn nights_by_week(&self, metric: Metric, span: Span) -> Result<Vec<Night>> {
        let nights = self.nights(metric, span)?;
        let weeks = nights.chunk_by(|a, b| self.week_of(a.date) == self.week_of(b.date));
        let mean = |week: &[Night]| {
            let (last, value) = (week.last()?, windows::mean(week.iter().map(|night| night.value))?);
            Some(Night { date: self.week_of(last.date).from, value, position: None, usual: last.usual })
        };
        Ok(weeks.filter_map(mean).collect())
    }
}
