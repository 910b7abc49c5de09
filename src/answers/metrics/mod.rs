//! Statistics of a metric over a window: stored for the default windows, else from the stored daily values.

mod wording;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::View;
use super::arguments::{self, Date, Days, Whole, arguments};
use super::form::no_load_yet;
use crate::judge::windows::{self, Anomaly, COMPARISON_DAYS, Correlation, Placed, TREND_DAYS};
use crate::model::day::{Day, Span};
use crate::model::judgment::{Baseline, Row, TrainingLoad};
use crate::model::labels::Position;
use crate::model::metric::{Metric, Series};
use crate::model::summary::{Comparison, Trend};
use crate::model::units::round;

const DEFAULT_DAYS: i64 = 90;
/// A longer window lists no readings.
const READINGS_LISTED_FOR_DAYS: i64 = 31;
const MOST_ANOMALIES: usize = 100;

fn series(view: &View, metric: Metric, span: Span) -> Result<Series> {
    if metric.is_wellness() {
        let rows = view.rows.rows_about::<Baseline>(metric.into(), span)?;
        let usable = rows.iter().filter(|row| row.label.is_usable());
        let values: Vec<_> =
            usable.filter_map(|row| Some((row.date, row.value?, row.detail.scale))).collect();
        return Ok(windows::on_one_scale(&values));
    }
    let rows = view.rows.rows::<TrainingLoad>(span)?;
    // Many sources measure no height, and their training was not flat for that.
    if metric == Metric::Ascent && rows.iter().all(|row| row.detail.ascent_m.is_none()) {
        return Ok(Series::new());
    }
    Ok(rows.iter().filter_map(|row| Some((row.date, row.detail.metric(metric, view.units)?))).collect())
}

/// An error for a window with nothing in it, which says where the data is.
fn ensure_data(view: &View, metric: Metric, window: Span, found: usize) -> Result<()> {
    if found > 0 {
        return Ok(());
    }
    match (latest(view, metric, Span::ALL)?, metric) {
        (Some(Reading { date, value_text, .. }), _) => {
            bail!(
                "no {metric} data from {window}; the latest is from {date} ({value_text}), so try another window"
            )
        }
        _ if metric.is_wellness() => bail!(
            "no {metric} data yet; it comes from a connected account, or from `formd import` of an export or a CSV of daily values"
        ),
        (_, Metric::Ascent) => {
            bail!("no ascent data yet; it comes with a watch's own files, or from an account")
        }
        (_, Metric::Rpe) => bail!("no rpe data yet; `formd note DATE --rpe N` gives a closed day one"),
        (_, Metric::Efficiency) => {
            bail!(
                "no efficiency data yet; it needs easy outdoor runs of 15 minutes or more, with a heart rate"
            )
        }
        _ => bail!(no_load_yet(view)),
    }
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Reading {
    date: Day,
    value: f64,
    value_text: String,
    /// Of the latest reading of wellness, against the athlete's usual range.
    position: Option<Position>,
    usual_text: Option<String>,
}

impl Reading {
    fn of(view: &View, metric: Metric, (date, value): (Day, f64)) -> Reading {
        let value_text = metric.text(value, view.units);
        Reading {
            date,
            value: round(value, metric.decimals() + 1),
            value_text,
            position: None,
            usual_text: None,
        }
    }
}

/// The newest usable value inside a span. Of an amount, the newest day that had any.
fn latest(view: &View, metric: Metric, span: Span) -> Result<Option<Reading>> {
    if !metric.is_wellness() {
        let value = |row: Row<TrainingLoad>| {
            let value =
                row.detail.metric(metric, view.units).filter(|value| *value > 0.0 || !metric.is_amount())?;
            Some((row.date, value))
        };
        return Ok(view.rows.find_newest("", span, value)?.map(|point| Reading::of(view, metric, point)));
    }
    view.rows.find_newest(metric.into(), span, |row: Row<Baseline>| {
        let reading = Reading::of(view, metric, (row.date, row.value.filter(|_| row.label.is_usable())?));
        let usual = windows::usual_range(row.detail);
        Some(Reading {
            position: Some(row.label),
            usual_text: usual.map(|usual| metric.range_text(usual, view.units)),
            ..reading
        })
    })
}

fn window(view: &View, days: Option<Days>, default_days: i64) -> Span {
    Span::ending(view.last_closed_day(), days.map_or(default_days, |days| days.0))
}

arguments!(TrendOf {
    metric: Metric,
    /// Default 30, ending on the last closed day
    days: Option<Days>,
});

#[derive(Serialize, JsonSchema)]
pub struct TrendAnswer {
    #[serde(flatten)]
    trend: Trend,
    /// It may be of an open day after the window, such as last night.
    latest: Option<Reading>,
    /// Oldest first, for a window of 31 days at most.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    readings: Vec<Reading>,
}

pub fn trend(view: &View, TrendOf { metric, days }: TrendOf) -> Result<TrendAnswer> {
    let window = window(view, days, TREND_DAYS);
    let values = series(view, metric, window)?;
    let trend = match view.rows.latest::<Trend>(metric.into())? {
        Some(stored) if stored.detail.window == window => stored.detail,
        _ => windows::trend(metric, &values, window, view.units),
    };
    ensure_data(view, metric, window, values.len())?;
    let listed = if window.days() <= READINGS_LISTED_FOR_DAYS { values } else { Vec::new() };
    Ok(TrendAnswer {
        trend,
        latest: latest(view, metric, Span { to: view.today, ..window })?,
        readings: listed.into_iter().map(|point| Reading::of(view, metric, point)).collect(),
    })
}

arguments!(Periods {
    metric: Metric,
    /// Default 28, against the 28 before
    days: Option<Days>,
    a_from: Option<Date>,
    a_to: Option<Date>,
    b_from: Option<Date>,
    b_to: Option<Date>,
});

impl Periods {
    fn spans(&self, view: &View) -> Result<(Span, Span)> {
        if [self.a_from, self.a_to, self.b_from, self.b_to].iter().all(Option::is_none) {
            let later = window(view, self.days, COMPARISON_DAYS);
            return Ok((later, later.previous()));
        }
        ensure!(
            self.days.is_none(),
            "give either `days` or the four dates `a_from`, `a_to`, `b_from` and `b_to`"
        );
        let given = |name: &str, date: Option<Date>| {
            view.day_of(date)?.with_context(|| {
                format!(
                    "`{name}` is missing; give all of `a_from`, `a_to`, `b_from` and `b_to`, or only `days`"
                )
            })
        };
        let (a_from, a_to) = (given("a_from", self.a_from)?, given("a_to", self.a_to)?);
        let (b_from, b_to) = (given("b_from", self.b_from)?, given("b_to", self.b_to)?);
        Ok((arguments::span("a_", a_from, a_to)?, arguments::span("b_", b_from, b_to)?))
    }
}

pub fn compare(view: &View, periods: Periods) -> Result<Comparison> {
    let (metric, (a, b)) = (periods.metric, periods.spans(view)?);
    let both = Span { from: a.from.min(b.from), to: a.to.max(b.to) };
    let comparison = match view.rows.latest::<Comparison>(metric.into())? {
        Some(stored) if (stored.detail.a.window, stored.detail.b.window) == (a, b) => stored.detail,
        _ => windows::compare(metric, &series(view, metric, both)?, a, b, view.units),
    };
    ensure_data(view, metric, both, comparison.a.n + comparison.b.n).map(|()| comparison)
}

#[derive(Serialize, JsonSchema)]
pub struct Anomalies {
    metric: Metric,
    unit: &'static str,
    #[serde(flatten)]
    window: Span,
    /// The days that had both a value and a baseline.
    days_checked: usize,
    anomalies: Vec<Anomaly>,
    total: usize,
    truncated: bool,
}

arguments!(AnomaliesOf {
    metric: Metric,
    /// Default 90
    days: Option<Days>,
});

pub fn anomalies(view: &View, AnomaliesOf { metric, days }: AnomaliesOf) -> Result<Anomalies> {
    let mut window = window(view, days, DEFAULT_DAYS);
    let placed: Vec<Placed> = if metric.is_wellness() {
        // A night is final before its day closes; a day's training is not.
        window.to = view.today;
        let stored =
            |row: Row<Baseline>| Some(Placed { date: row.date, value: row.value?, baseline: row.detail });
        view.rows.rows_about(metric.into(), window)?.into_iter().filter_map(stored).collect()
    } else {
        windows::place(&series(view, metric, windows::with_baseline_days(window))?, window)
    };
    ensure_data(view, metric, window, placed.len())?;
    let mut anomalies: Vec<Anomaly> =
        placed.iter().rev().filter_map(|day| day.anomaly(metric, view.units)).collect();
    let total = anomalies.len();
    anomalies.truncate(MOST_ANOMALIES);
    let days_checked = placed.iter().filter(|day| day.baseline.sd_distance.is_some()).count();
    Ok(Anomalies {
        metric,
        unit: metric.unit(view.units),
        window,
        days_checked,
        truncated: total > anomalies.len(),
        anomalies,
        total,
    })
}

#[derive(Serialize, JsonSchema)]
pub struct Correlated {
    metric_a: Metric,
    metric_b: Metric,
    #[serde(flatten)]
    window: Span,
    lag_days: i64,
    #[serde(flatten)]
    result: Correlation,
}

arguments!(Pair {
    metric_a: Metric,
    metric_b: Metric,
    /// Default 90
    days: Option<Days>,
    /// b is read this many days after a. Default 0
    lag_days: Option<Whole<-365, 365>>,
});

pub fn correlate(view: &View, Pair { metric_a, metric_b, days, lag_days }: Pair) -> Result<Correlated> {
    let (window, lag_days) = (window(view, days, DEFAULT_DAYS), lag_days.map_or(0, |lag| lag.0));
    ensure!(
        lag_days.abs() < window.days(),
        "`lag_days` is {lag_days}, which leaves no pairs in {} days; give a smaller lag or more `days`",
        window.days()
    );
    let (a, b) = (series(view, metric_a, window)?, series(view, metric_b, window)?);
    ensure_data(view, metric_a, window, a.len())?;
    ensure_data(view, metric_b, window, b.len())?;
    let result = windows::correlate(&a, &b, window, lag_days);
    Ok(Correlated { metric_a, metric_b, window, lag_days, result })
}
