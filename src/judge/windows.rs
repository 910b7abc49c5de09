//! Statistics over a window of stored daily values. Readers call these for a window that the caller chose.

use schemars::JsonSchema;
use serde::Serialize;

use super::calendar::Calendar;
use super::stats::{self, Spread};
use super::volume::Sum;
use super::{bands, baseline};
use crate::model::day::{Day, Span};
use crate::model::judgment::{Baseline, Row};
use crate::model::labels::{Direction, Side, Sign, Strength};
use crate::model::metric::{Metric, Series};
use crate::model::summary::{Comparison, Period, Trend};
use crate::model::units::{Units, round};

pub use super::scales::on_one_scale;

pub const TREND_DAYS: i64 = 30;
pub const COMPARISON_DAYS: i64 = 28;

/// The default windows of a metric that has any data.
pub(super) fn default_rows(
    metric: Metric,
    series: &Series,
    units: Units,
    calendar: &Calendar,
) -> Option<(Row<Trend>, Row<Comparison>)> {
    if series.is_empty() {
        return None;
    }
    let end = calendar.closed_through?;
    let trend = trend(metric, series, Span::ending(end, TREND_DAYS), units);
    let later = Span::ending(end, COMPARISON_DAYS);
    let comparison = compare(metric, series, later, later.previous(), units);
    Some((
        Row { subject: metric.to_string(), ..Row::plain(calendar.today, trend.direction, trend) },
        Row { subject: metric.to_string(), ..Row::plain(calendar.today, comparison.magnitude, comparison) },
    ))
}

/// The readings that would have been `normal` against a baseline. None while there is too little for one.
pub fn usual_range(baseline: Baseline) -> Option<(f64, f64)> {
    Some(bands::usual_range(baseline.mean?, baseline.sd?))
}

pub fn mean(values: impl Iterator<Item = f64> + Clone) -> Option<f64> {
    Spread::of(values).map(|spread| spread.mean)
}

fn within(series: &Series, window: Span) -> &[(Day, f64)] {
    window.cut(series, |point| point.0)
}

fn period(metric: Metric, series: &Series, window: Span, units: Units) -> (Period, Option<Spread>) {
    let spread = Spread::of(within(series, window).iter().map(|point| point.1));
    let period = Period {
        window,
        n: spread.map_or(0, |spread| spread.n),
        mean: spread.map(|spread| round(spread.mean, metric.decimals() + 1)),
        mean_text: spread.map(|spread| metric.text(spread.mean, units)),
        sd: spread.and_then(Spread::sample_sd).map(|sd| round(sd, metric.decimals() + 1)),
    };
    (period, spread)
}

pub fn trend(metric: Metric, series: &Series, window: Span, units: Units) -> Trend {
    let (Period { n, mean, mean_text, sd, .. }, spread) = period(metric, series, window, units);
    let points: Vec<_> =
        within(series, window).iter().map(|(day, value)| ((*day - window.from) as f64, *value)).collect();
    let slope = stats::slope(&points);
    // Measured between the first and last reading: a line is not carried into days that have none.
    let reach = points.last().zip(points.first()).map_or(0.0, |(last, first)| last.0 - first.0);
    let change = slope.map(|slope| slope * reach);
    let direction = bands::trend_direction(change, spread.and_then(Spread::sample_sd).unwrap_or(0.0));
    let by_chance = stats::pearson(&points).and_then(|r| stats::correlation_p(r, n as f64));
    Trend {
        metric,
        unit: metric.unit(units).to_owned(),
        window,
        n,
        mean,
        mean_text,
        sd,
        slope_per_day: slope.map(|slope| round(slope, metric.decimals() + 3)),
        fitted_change: change.map(|change| round(change, metric.decimals() + 1)),
        direction,
        meaning: bands::meaning(direction, metric.more_is_better(), n, by_chance),
    }
}

pub fn compare(metric: Metric, series: &Series, a: Span, b: Span, units: Units) -> Comparison {
    let ((a, spread_a), (b, spread_b)) = (period(metric, series, a, units), period(metric, series, b, units));
    let (delta_pct, direction) = bands::change(spread_a.map(|a| a.mean), spread_b.map(|b| b.mean));
    let d = spread_a.zip(spread_b).and_then(|(a, b)| a.effect_against(b));
    Comparison {
        metric,
        unit: metric.unit(units).to_owned(),
        a,
        b,
        delta_pct,
        direction,
        cohens_d: d.map(|d| bands::shown(d, 2, |shown| bands::magnitude(Some(shown)))),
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

/// Pairs each day of `a` with the day `lag` later in `b`, both inside the window.
pub fn correlate(a: &Series, b: &Series, window: Span, lag: i64) -> Correlation {
    let (a, b) = (within(a, window), within(b, window));
    let pairs = lagged_pairs(a, b, lag);
    let r = if pairs.len() >= bands::CORRELATION_PAIRS { stats::pearson(&pairs) } else { None };
    // Bartlett's correction, for two series that each follow their previous day.
    let persistence = |series| stats::pearson(&lagged_pairs(series, series, 1)).unwrap_or(0.0);
    let shared = (persistence(a) * persistence(b)).max(0.0);
    let effective_n = pairs.len() as f64 * (1.0 - shared) / (1.0 + shared);
    Correlation {
        n: pairs.len(),
        r: r.map(|r| bands::shown(r, 2, |shown| (bands::strength(Some(shown)), bands::sign(Some(shown))))),
        strength: bands::strength(r),
        direction: bands::sign(r),
        effective_n: round(effective_n, 1),
        could_be_chance: bands::could_be_chance(r.and_then(|r| stats::correlation_p(r, effective_n))),
        note: r.is_none().then(|| {
            format!(
                "A correlation needs {} days with both values, and both must vary.",
                bands::CORRELATION_PAIRS
            )
        }),
    }
}

fn lagged_pairs(a: &[(Day, f64)], b: &[(Day, f64)], lag: i64) -> Vec<(f64, f64)> {
    let later = |day: Day| b.binary_search_by_key(&(day + lag), |point| point.0).ok().map(|found| b[found].1);
    a.iter().filter_map(|(day, value)| Some((*value, later(*day)?))).collect()
}

/// A value beyond the range of the days before it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Anomaly {
    pub date: Day,
    metric: Metric,
    value: f64,
    pub value_text: String,
    baseline_mean: Option<f64>,
    sd_distance: f64,
    pub direction: Side,
}

/// A day's value, with the baseline that it was held against.
pub struct Placed {
    pub date: Day,
    pub value: f64,
    pub baseline: Baseline,
}

/// The days whose values are needed to place those of a window.
pub fn with_baseline_days(window: Span) -> Span {
    Span { from: baseline::window_before(window.from).from, ..window }
}

/// For the training metrics, whose baselines are not stored.
pub fn place(series: &Series, window: Span) -> Vec<Placed> {
    let place = |&(date, value): &(Day, f64)| Placed {
        date,
        value,
        baseline: baseline::against(series, date, value).1,
    };
    within(series, window).iter().map(place).collect()
}

impl Placed {
    pub fn anomaly(&self, metric: Metric, units: Units) -> Option<Anomaly> {
        Some(Anomaly {
            date: self.date,
            metric,
            value: round(self.value, metric.decimals() + 1),
            value_text: metric.text(self.value, units),
            baseline_mean: self.baseline.mean.map(|mean| round(mean, metric.decimals())),
            sd_distance: self.baseline.sd_distance?,
            direction: self.baseline.anomaly?,
        })
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct VolumeChange {
    /// Of distance or, where a period's activities have none, of duration.
    delta_pct: Option<f64>,
    delta_of: &'static str,
    direction: Direction,
    duration_delta_pct: Option<f64>,
}

pub fn volume_change(now: Sum, then: Sum) -> VolumeChange {
    let by_time = bands::change(Some(now.duration.0), Some(then.duration.0));
    let is_unmeasured = [now, then].iter().any(|volume| volume.count > 0 && volume.distance.0 == 0.0);
    let ((delta_pct, direction), delta_of) = if is_unmeasured {
        (by_time, "duration")
    } else {
        (bands::change(Some(now.distance.0), Some(then.distance.0)), "distance")
    };
    VolumeChange { delta_pct, delta_of, direction, duration_delta_pct: by_time.0 }
}
