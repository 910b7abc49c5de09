//! Each wellness reading against the athlete's own recent range.

use std::collections::BTreeMap;

use super::bands;
use super::calendar::Calendar;
use super::glitch::is_glitch;
use super::scales::on_one_scale;
use super::stats::Spread;
use crate::model::day::{Day, Span};
use crate::model::judgment::{Baseline, Judgment, Row};
use crate::model::labels::Position;
use crate::model::metric::{Metric, Reading, Scale, Series};
use crate::model::summary::Recovery;
use crate::model::units::round;

const RECOVERY_DAYS: i64 = 28;

pub(super) struct Wellness {
    /// Most of all judgments are these, so they are kept in their final, compact form.
    pub rows: Vec<Judgment>,
    /// HRV is here on the scale that is now in use.
    usable: BTreeMap<Metric, Series>,
    hrv: Vec<Series>,
}

impl Wellness {
    pub fn new(readings: &[Reading], calendar: &Calendar) -> Wellness {
        let by_metric: BTreeMap<Metric, &[Reading]> =
            readings.chunk_by(|a, b| a.metric == b.metric).map(|series| (series[0].metric, series)).collect();
        let of = |metric: Metric| by_metric.get(&metric).copied().unwrap_or_default();
        let on = |metric, day| Span::day(day).cut(of(metric), |reading| reading.day).first();
        let still_asleep =
            on(Metric::SleepHours, calendar.today).is_some_and(|night| night.until > Some(calendar.now));
        let night_is_in = |day| match on(Metric::SleepHours, day) {
            Some(night) => night.finished,
            None => on(Metric::Hrv, day).is_some(),
        };
        let is_final = |reading: &Reading| match reading.metric {
            Metric::Stress | Metric::Steps | Metric::BodyBattery => {
                reading.finished && reading.day < calendar.today
            }
            Metric::Weight | Metric::Vo2max => true,
            _ => calendar.is_closed(reading.day) || night_is_in(reading.day),
        };

        let rows = Vec::with_capacity(readings.len());
        let mut wellness = Wellness { rows, usable: BTreeMap::new(), hrv: Vec::new() };
        let last_day = if still_asleep { calendar.today - 1 } else { calendar.today };
        for metric in Metric::WELLNESS {
            let readings = Span { from: Day::EARLIEST, to: last_day }.cut(of(metric), |reading| reading.day);
            wellness.place(metric, readings, |reading| match reading {
                _ if !is_final(reading) => Some(Position::Unfinished),
                _ if is_glitch(reading, &of) => Some(Position::Glitch),
                _ => None,
            });
        }
        wellness
    }

    /// Adds one metric's rows. `fault` gives the label of a reading that cannot be used.
    fn place(&mut self, metric: Metric, readings: &[Reading], fault: impl Fn(&Reading) -> Option<Position>) {
        let mut by_scale: BTreeMap<Option<Scale>, Series> = BTreeMap::new();
        let mut usable = Vec::with_capacity(readings.len());
        for reading in readings {
            let earlier = by_scale.entry(reading.scale).or_default();
            let (position, baseline) = against(earlier, reading.day, reading.value);
            let baseline = Baseline { scale: reading.scale, ..baseline };
            let (label, detail) = match fault(reading) {
                Some(label) => (label, Baseline { sd_distance: None, anomaly: None, ..baseline }),
                None => (position, baseline),
            };
            if label.is_usable() {
                earlier.push((reading.day, reading.value));
                usable.push((reading.day, reading.value, reading.scale));
            }
            let row = Row { value: Some(reading.value), ..Row::plain(reading.day, label, detail) };
            self.rows.push(Judgment { subject: <&str>::from(metric).into(), ..row.into() });
        }
        self.usable.insert(metric, on_one_scale(&usable));
        if metric == Metric::Hrv {
            self.hrv = by_scale.into_values().collect();
        }
    }

    /// One series for each scale.
    pub fn hrv(&self) -> &[Series] {
        &self.hrv
    }

    /// None for a metric that is not one of wellness.
    pub fn series(&self, metric: Metric) -> Option<&Series> {
        self.usable.get(&metric)
    }

    /// The metrics that were measured in the last weeks, up to the last day with any reading.
    pub fn recovery(&self, today: Day) -> Vec<Row<Recovery>> {
        let Some(window) = self.span().map(|all| Span::ending(all.to, RECOVERY_DAYS)) else {
            return Vec::new();
        };
        let row = |(metric, series): (&Metric, &Series)| {
            let &(latest_day, latest) = window.cut(series, |point| point.0).last()?;
            let (position, _) = against(series, latest_day, latest);
            Some(Row { subject: metric.to_string(), ..Row::plain(today, position, Recovery { latest_day }) })
        };
        self.usable.iter().filter_map(row).collect()
    }

    pub fn span(&self) -> Option<Span> {
        let days = self.rows.iter().map(|row| row.date);
        Some(Span { from: days.clone().min()?, to: days.max()? })
    }
}

/// The days whose readings make the baseline for `day`.
pub fn window_before(day: Day) -> Span {
    Span::ending(day - 1, bands::BASELINE_DAYS)
}

/// Places a value against the mean and sample SD of the days before it.
pub fn against(series: &[(Day, f64)], day: Day, value: f64) -> (Position, Baseline) {
    let recent = &series[..series.partition_point(|point| point.0 < day)];
    let recent = &recent[recent.len().saturating_sub(bands::BASELINE_DAYS as usize)..];
    let earlier = window_before(day).cut(recent, |point| point.0);
    let spread =
        Spread::of(earlier.iter().map(|point| point.1)).filter(|spread| spread.n >= bands::BASELINE_READINGS);
    let Some((mean, sd)) = spread.and_then(|spread| Some((spread.mean, spread.sample_sd()?))) else {
        return (Position::TooFewReadings, Baseline { n: earlier.len(), ..Baseline::default() });
    };
    // Against an SD of zero the distance is infinite: that gives a position, but no figure to show.
    let distance = if (value - mean).abs() < 1e-9 { 0.0 } else { (value - mean) / sd };
    let finite = Some(distance).filter(|distance| distance.is_finite());
    let baseline = Baseline {
        mean: Some(round(mean, 3)),
        sd: Some(round(sd, 3)),
        n: earlier.len(),
        sd_distance: finite.map(|distance| {
            bands::shown(distance, 2, |shown| (bands::position(shown), bands::anomaly(shown)))
        }),
        anomaly: finite.and_then(bands::anomaly),
        scale: None,
    };
    (bands::position(distance), baseline)
}
