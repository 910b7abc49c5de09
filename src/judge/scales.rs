//! Keeps one maker's HRV apart from another's.

use std::collections::BTreeMap;

use crate::model::day::Day;
use crate::model::metric::{Metric, Reading, Scale, Series};
use crate::model::source::Source;

/// Two sources pass on one device's values if they agree, to the rounding, on most of at least so many nights.
const SHARED_NIGHTS: usize = 3;
const AGREEING_SHARE: f64 = 0.8;
const ROUNDING_MS: f64 = 0.51;
/// The scale in use is the one that most of so many latest readings are on.
const LATEST_READINGS: usize = 7;
/// A maker is the athlete's habit on a day if it measured half of so many nights before it.
const HABIT_NIGHTS: i64 = 14;

pub(super) struct Scales {
    /// The scale that each source's own stands for. Empty where the athlete has but one.
    stands_for: BTreeMap<Scale, Scale>,
    nights: BTreeMap<Scale, BTreeMap<Day, f64>>,
}

impl Scales {
    pub fn new(hrv: &[&(Source, Reading)]) -> Scales {
        let mut nights: BTreeMap<Scale, BTreeMap<Day, f64>> = BTreeMap::new();
        for (source, reading) in hrv {
            nights.entry(Scale::of(*source, reading.method)).or_default().insert(reading.day, reading.value);
        }
        let mut stands_for = BTreeMap::new();
        for (scale, own) in &nights {
            let same = nights.range(..scale).find(|(_, other)| are_one_device(own, other));
            let first = same.and_then(|(earlier, _)| stands_for.get(earlier).copied());
            stands_for.insert(*scale, first.unwrap_or(*scale));
        }
        if stands_for.values().min() == stands_for.values().max() {
            stands_for.clear();
        }
        Scales { stands_for, nights }
    }

    pub fn of(&self, source: Source, reading: &Reading) -> Option<Scale> {
        self.stands_for
            .get(&Scale::of(source, reading.method))
            .copied()
            .filter(|_| reading.metric == Metric::Hrv)
    }

    /// Whether it is HRV from a device that is seldom worn, and so has little to be held against.
    pub fn is_stray(&self, source: Source, reading: &Reading) -> bool {
        let Some(scale) = self.of(source, reading) else { return false };
        let alike = self.nights.iter().filter(|(own, _)| self.stands_for.get(own) == Some(&scale));
        let lately = alike.map(|(_, nights)| nights.range(reading.day - HABIT_NIGHTS..reading.day).count());
        lately.max().unwrap_or(0) * 2 < HABIT_NIGHTS as usize
    }
}

fn are_one_device(a: &BTreeMap<Day, f64>, b: &BTreeMap<Day, f64>) -> bool {
    let apart: Vec<f64> = a.iter().filter_map(|(day, value)| Some((value - b.get(day)?).abs())).collect();
    let agreeing = apart.iter().filter(|apart| **apart <= ROUNDING_MS).count();
    apart.len() >= SHARED_NIGHTS && agreeing as f64 >= apart.len() as f64 * AGREEING_SHARE
}

/// Of date-ordered values, those on the scale that is in use at their end.
pub fn on_one_scale(values: &[(Day, f64, Option<Scale>)]) -> Series {
    let latest = &values[values.len().saturating_sub(LATEST_READINGS)..];
    let times = |scale: &Option<Scale>| latest.iter().filter(|value| value.2 == *scale).count();
    let in_use = latest.iter().map(|value| value.2).max_by_key(times).flatten();
    values.iter().filter(|value| value.2 == in_use).map(|value| (value.0, value.1)).collect()
}
