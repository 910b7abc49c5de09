//! Statistics over a window of stored daily values. Readers call these for a window that the caller chose.

use schemars::JsonSchema;
use serde::Serialize;

use super::bands;
use super::calendar::Calendar;
use super::stats::{self, Spread};
use crate::model::day::{Day, Span};
use crate::model::judgment::Row;
use crate::model::labels::{Sign, Strength};
use crate::model::metric::{Metric, Series};
use crate::model::summary::{Comparison, Period, Trend};
use crate::model::units::{Unit, round};

pub const TREND_DAYS: i64 = 30;
pub const COMPARISON_DAYS: i64 = 28;

/// The default windows of a metric that has any data.
pub(super) fn default_rows(
    metric: Metric,
    series: &Series,
    units: Unit,
    calendar: &Calendar,
) -> Option<(Row<Trend>, Row<Comparison>)> {
    let end = calendar.closed_through.filter(|_| !series.is_empty())?;
    let trend = trend(metric, series, Span::ending(end, TREND_DAYS), units);
    let later = Span::ending(end, COMPARISON_DAYS);
    let comparison = compare(metric, series, later, later.previous(), units);
    Some((
        Row { subject: metric.to_string(), ..Row::plain(calendar.today, trend.direction, trend) },
        Row { subject: metric.to_string(), ..Row::plain(calendar.today, comparison.magnitude, comparison) },
    ))
}

fn within(series: &Series, window: Span) -> &[(Day, f64)] {
    window.cut(series, |point| point.0)
}

fn period(metric: Metric, series: &Series, window: Span, units: Unit) -> (Period, Option<Spread>) {
    let spread = Spread::of(within(series, window).iter().map(|point| point.1));
    let period = Period {
        window,
        n: spread.map_or(0, |spread| spread.n),
        mean: spread.map(|spread| round(spread.mean, 2)),
        mean_text: spread.map(|spread| metric.text(spread.mean, units)),
        sd: spread.and_then(Spread::sample_sd).map(|sd| round(sd, 2)),
    };
    (period, spread)
}

pub fn trend(metric: Metric, series: &Series, window: Span, units: Unit) -> Trend {
    let (Period { n, mean, mean_text, sd, .. }, spread) = period(metric, series, window, units);
    let points: Vec<_> =
        within(series, window).iter().map(|(day, value)| ((*day - window.from) as f64, *value)).collect();
    let slope = stats::slope(&points);
    // Measured between the first and last reading: a line is not carried into days that have none.
    let reach = points.last().zip(points.first()).map_or(0.0, |(last, first)| last.0 - first.0);
    let change = slope.map(|slope| slope * reach);
    Trend {
        metric,
        unit: metric.unit(units).to_owned(),
        window,
        n,
        mean,
        mean_text,
        sd,
        slope_per_day: slope.map(|slope| round(slope, 4)),
        fitted_change: change.map(|change| round(change, 2)),
        direction: bands::trend_direction(change, spread.and_then(Spread::sample_sd).unwrap_or(0.0)),
    }
}

pub fn compare(metric: Metric, series: &Series, a: Span, b: Span, units: Unit) -> Comparison {
    let ((a, spread_a), (b, spread_b)) = (period(metric, series, a, units), period(metric, series, b, units));
    let (delta_pct, direction) = bands::change(spread_a.map(|it| it.mean), spread_b.map(|it| it.mean));
    let d = spread_a.zip(spread_b).and_then(|(a, b)| a.effect_against(b));
    Comparison {
        metric,
        unit: metric.unit(units).to_owned(),
        a,
        b,
        delta_pct,
        direction,
        cohens_d: d.map(|d| bands::shown(d, 2, |it| bands::magnitude(Some(it)))),
        magnitude: bands::magnitude(d),
        note: spread_b.filter(|b| b.mean < 0.0).map(|_| {
            "b's mean is negative, so delta_pct misleads: quote the means and the direction.".to_owned()
        }),
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Correlation {
    pub n: usize,
    pub r: Option<f64>,
    pub strength: Strength,
    pub direction: Sign,
    /// How many independent pairs the `n` are worth, given that each day follows the one before.
    pub effective_n: f64,
    pub could_be_chance: bool,
}

/// Pairs each day of `a` with the day `lag` later in `b`, both inside the window.
pub fn correlate(a: &Series, b: &Series, window: Span, lag: i64) -> Correlation {
    let (a, b) = (within(a, window), within(b, window));
    let pairs = lagged_pairs(a, b, lag);
    let r = stats::pearson(&pairs).filter(|_| pairs.len() >= bands::CORRELATION_PAIRS);
    // Bartlett's correction, for two series that each follow their previous day.
    let persistence = |series| stats::pearson(&lagged_pairs(series, series, 1)).unwrap_or(0.0);
    let shared = (persistence(a) * persistence(b)).max(0.0);
    let effective_n = pairs.len() as f64 * (1.0 - shared) / (1.0 + shared);
    Correlation {
        n: pairs.len(),
        r: r.map(|r| bands::shown(r, 2, |it| (bands::strength(Some(it)), bands::sign(Some(it))))),
        strength: bands::strength(r),
        direction: bands::sign(r),
        effective_n: round(effective_n, 1),
        could_be_chance: bands::could_be_chance(r.and_then(|r| stats::correlation_p(r, effective_n))),
    }
}

fn lagged_pairs(a: &[(Day, f64)], b: &[(Day, f64)], lag: i64) -> Vec<(f64, f64)> {
    let later = |day: Day| b.binary_search_by_key(&(day + lag), |point| point.0).ok().map(|found| b[found].1);
    a.iter().filter_map(|(day, value)| Some((*value, later(*day)?))).collect()
}
