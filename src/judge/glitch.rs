//! Telling a sensor's fault from a bad night.

use super::baseline::window_before;
use super::{bands, stats};
use crate::model::day::Span;
use crate::model::labels::Side;
use crate::model::metric::{Metric, Reading};

/// A leap is told from the athlete's own median once this many readings give one.
const READINGS_FOR_A_MEDIAN: usize = 5;
/// The way that each moves in illness, which can be as sudden as any glitch.
const SIGNS_OF_ILLNESS: [(Metric, Side); 2] = [(Metric::Hrv, Side::Below), (Metric::RestingHr, Side::Above)];
/// A sign of illness is believed if there is another within this many days, its own included.
const CONFIRMED_WITHIN_DAYS: i64 = 3;

/// Outside what a body does, or a leap that nothing confirms. `of` gives a metric's readings, by day.
pub fn is_glitch<'a>(reading: &Reading, of: &impl Fn(Metric) -> &'a [Reading]) -> bool {
    let leap_of = |reading: &Reading| leap(reading, of(reading.metric));
    let is_sign = |reading: &Reading| {
        leap_of(reading).is_some_and(|side| SIGNS_OF_ILLNESS.contains(&(reading.metric, side)))
    };
    let is_confirmed = || {
        let lately = Span::ending(reading.day, CONFIRMED_WITHIN_DAYS);
        let nearby = SIGNS_OF_ILLNESS.iter().flat_map(|sign| lately.cut(of(sign.0), |reading| reading.day));
        is_sign(reading) && nearby.filter(|other| is_possible(other) && is_sign(other)).count() > 1
    };
    !is_possible(reading) || (leap_of(reading).is_some() && !is_confirmed())
}

fn is_possible(reading: &Reading) -> bool {
    let possible = match reading.metric {
        Metric::RestingHr => 25.0..=130.0,
        Metric::Hrv => 5.0..=250.0,
        Metric::Weight => 20.0..=300.0,
        Metric::SleepHours => 0.5..=18.0,
        Metric::NapHours => 0.0..=12.0,
        Metric::Vo2max => 10.0..=100.0,
        Metric::Steps => 0.0..=300_000.0,
        _ => 0.0..=100.0,
    };
    possible.contains(&reading.value)
}

/// The side on which a reading is further from the recent median than an ordinary bad night takes it.
fn leap(reading: &Reading, series: &[Reading]) -> Option<Side> {
    let factor = match reading.metric {
        Metric::RestingHr => 1.6,
        Metric::Hrv => 3.0,
        Metric::Weight => 1.3,
        _ => return None,
    };
    let earlier = window_before(reading.day).cut(series, |earlier| earlier.day);
    let recent = &earlier[earlier.len().saturating_sub(bands::BASELINE_READINGS)..];
    let recent = recent.iter().filter(|earlier| earlier.scale == reading.scale);
    if recent.clone().count() < READINGS_FOR_A_MEDIAN {
        return None;
    }
    let median = stats::median(recent.map(|earlier| earlier.value))?;
    if reading.value > median * factor {
        Some(Side::Above)
    } else if reading.value < median / factor {
        Some(Side::Below)
    } else {
        None
    }
}
