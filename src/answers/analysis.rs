//! Statistics of a metric over a window: stored for the default windows, else from the stored daily values.

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::Serialize;

use super::arguments::Arguments;
use super::summaries::no_load_yet;
use super::{Desk, View};
use crate::judge::windows::{self, COMPARISON_DAYS, Correlation, TREND_DAYS};
use crate::judge::{bands, baseline};
use crate::model::day::{Day, Span};
use crate::model::judgment::{Baseline, Row, TrainingLoad};
use crate::model::labels::Side;
use crate::model::metric::{Metric, Series};
use crate::model::summary::{Comparison, Trend};
use crate::model::units::round;

const DEFAULT_DAYS: i64 = 90;
const MOST_ANOMALIES: usize = 100;

fn series(view: &View, metric: Metric, span: Span) -> Result<Series> {
    if metric.is_wellness() {
        let rows = view.rows.rows_about::<Baseline>(metric.into(), span)?;
        return Ok(rows
            .iter()
            .filter(|row| row.label.is_usable())
            .filter_map(|row| Some((row.date, row.value?)))
            .collect());
    }
    let rows = view.rows.rows::<TrainingLoad>(span)?;
    Ok(rows.iter().filter_map(|row| Some((row.date, row.detail.metric(metric, view.units)?))).collect())
}

/// An error for a window with nothing in it, which says where the data is.
fn ensure_data(view: &View, metric: Metric, window: Span, found: usize) -> Result<()> {
    if found > 0 {
        return Ok(());
    }
    let last = match metric.is_wellness() {
        true => view.rows.latest::<Baseline>(metric.into())?.map(|row| row.date),
        false => view.rows.latest::<TrainingLoad>("")?.map(|row| row.date),
    };
    match last {
        Some(last) => {
            bail!("no {metric} data from {window}; the latest is from {last}, so try another window")
        }
        None if metric.is_wellness() => {
            bail!("no {metric} data yet; it comes from a Garmin sync or an imported export")
        }
        None => bail!(no_load_yet(view)),
    }
}

fn window(view: &View, arguments: &Arguments, default_days: i64) -> Span {
    Span::ending(view.last_closed_day(), arguments.get("days").unwrap_or(default_days))
}

pub fn trend(_: &Desk, view: &View, arguments: &Arguments) -> Result<Trend> {
    let (metric, window): (Metric, _) = (arguments.need("metric")?, window(view, arguments, TREND_DAYS));
    let trend = match view.rows.latest::<Trend>(metric.into())? {
        Some(stored) if stored.detail.window == window => stored.detail,
        _ => windows::trend(metric, &series(view, metric, window)?, window, view.units),
    };
    ensure_data(view, metric, window, trend.n).map(|()| trend)
}

pub fn compare(_: &Desk, view: &View, arguments: &Arguments) -> Result<Comparison> {
    const DATES: [&str; 4] = ["a_from", "a_to", "b_from", "b_to"];
    let metric: Metric = arguments.need("metric")?;
    let (a, b) = if arguments.has_any(&DATES) {
        ensure!(
            !arguments.has_any(&["days"]),
            "give either `days` or the four dates `a_from`, `a_to`, `b_from` and `b_to`"
        );
        if let Some(missing) = DATES.iter().find(|name| !arguments.has_any(&[name])) {
            bail!(
                "`{missing}` is missing; give all of `a_from`, `a_to`, `b_from` and `b_to`, or only `days`"
            );
        }
        (arguments.span("a_from", "a_to", Span::ALL)?, arguments.span("b_from", "b_to", Span::ALL)?)
    } else {
        let later = window(view, arguments, COMPARISON_DAYS);
        (later, later.previous())
    };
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

#[derive(Serialize, JsonSchema)]
struct Anomaly {
    date: Day,
    metric: Metric,
    value: f64,
    value_text: String,
    baseline_mean: Option<f64>,
    sd_distance: f64,
    direction: Side,
}

pub fn anomalies(_: &Desk, view: &View, arguments: &Arguments) -> Result<Anomalies> {
    let metric: Metric = arguments.need("metric")?;
    let mut window = window(view, arguments, DEFAULT_DAYS);
    let placed: Vec<(Day, f64, Baseline)> = if metric.is_wellness() {
        // A night is final before its day closes; a day's training is not.
        window.to = view.today;
        let stored = |row: Row<Baseline>| Some((row.date, row.value?, row.detail));
        view.rows.rows_about(metric.into(), window)?.into_iter().filter_map(stored).collect()
    } else {
        let series =
            series(view, metric, Span { from: baseline::window_before(window.from).from, ..window })?;
        let place = |&(day, value): &(Day, f64)| (day, value, baseline::against(&series, day, value).1);
        window.cut(&series, |point| point.0).iter().map(place).collect()
    };
    ensure_data(view, metric, window, placed.len())?;
    let anomaly = |&(date, value, baseline): &(Day, f64, Baseline)| {
        let (direction, sd_distance) = baseline.anomaly.zip(baseline.sd_distance)?;
        let (value_text, baseline_mean) =
            (metric.text(value, view.units), baseline.mean.map(|mean| round(mean, 1)));
        Some(Anomaly {
            date,
            metric,
            value: round(value, 2),
            value_text,
            baseline_mean,
            sd_distance,
            direction,
        })
    };
    let mut anomalies: Vec<Anomaly> = placed.iter().rev().filter_map(anomaly).collect();
    let total = anomalies.len();
    anomalies.truncate(MOST_ANOMALIES);
    let days_checked = placed.iter().filter(|day| day.2.sd_distance.is_some()).count();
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
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

pub fn correlate(_: &Desk, view: &View, arguments: &Arguments) -> Result<Correlated> {
    let (metric_a, metric_b) = (arguments.need("metric_a")?, arguments.need("metric_b")?);
    let (window, lag_days) =
        (window(view, arguments, DEFAULT_DAYS), arguments.get::<i64>("lag_days").unwrap_or(0));
    ensure!(
        lag_days.abs() < window.days(),
        "`lag_days` is {lag_days}, which leaves no pairs in {} days; give a smaller lag or more `days`",
        window.days()
    );
    let (a, b) = (series(view, metric_a, window)?, series(view, metric_b, window)?);
    ensure_data(view, metric_a, window, a.len())?;
    ensure_data(view, metric_b, window, b.len())?;
    let result = windows::correlate(&a, &b, window, lag_days);
    let note = result.r.is_none().then(|| {
        format!("A correlation needs {} days with both values, and both must vary.", bands::CORRELATION_PAIRS)
    });
    Ok(Correlated { metric_a, metric_b, window, lag_days, result, note })
}
