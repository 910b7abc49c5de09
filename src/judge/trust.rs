//! How far each sort of source is believed, where several speak of the same thing.

use std::collections::{BTreeMap, BTreeSet};

use super::scales::Scales;
use crate::model::activity::{Recording, Sport};
use crate::model::activity_type::ActivityType;
use crate::model::day::Day;
use crate::model::metric::{Method, Metric, Reading};
use crate::model::source::{Nature, Source};

/// A cyclist's VO2max is left out if there is a runner's so near to it, since the two differ by several points.
const OTHER_VO2MAX_WITHIN_DAYS: i64 = 180;

/// Sorts the most trusted source first. Of two of one nature, that is the earlier in `Source`.
pub fn rank(source: Source) -> impl Ord {
    let by_nature = match source.nature() {
        // It holds the athlete's latest edits, and its archive those up to some day.
        Nature::Account => 0,
        Nature::Archive => 1,
        Nature::Relay => 2,
        Nature::DeviceFile => 3,
        // It has neither the timer's time nor the local hour.
        Nature::RelayArchive => 4,
        // Its figures are rounded.
        Nature::Table => 5,
        Nature::Typed => 6,
    };
    (by_nature, source)
}

/// Whether its sport is an answer and not a gap. "Other" is one where the athlete can set any sport.
pub fn names_its_sport(recording: &Recording) -> bool {
    match recording.source.nature() {
        _ if recording.sport != Sport::Other => true,
        Nature::Account => true,
        // A relay calls whatever it does not know a workout.
        Nature::Relay => !matches!(recording.kind, ActivityType::Other | ActivityType::Unnamed),
        _ => false,
    }
}

/// Whether a recording there is a device's own upload, and not a copy that outlives a deletion.
pub fn holds_originals(source: Source) -> bool {
    matches!(source.nature(), Nature::Account | Nature::Archive | Nature::Relay)
}

/// Whether the athlete's edits to an activity show there.
pub fn holds_corrections(source: Source) -> bool {
    !matches!(source.nature(), Nature::DeviceFile | Nature::Typed)
}

/// Whether a file of it holds every activity up to its newest.
pub fn lists_everything(source: Source) -> bool {
    matches!(source.nature(), Nature::Archive | Nature::RelayArchive | Nature::Table)
}

/// One reading for each metric and day, in that order. A finished day beats an unfinished one, the usual device's
/// HRV beats another's, and then the more trusted source wins.
pub fn readings(all: &[(Source, Reading)]) -> Vec<Reading> {
    let mut by_metric: BTreeMap<Metric, Vec<&(Source, Reading)>> = BTreeMap::new();
    for sourced in all.iter().filter(|(_, reading)| reading.metric.is_wellness()) {
        by_metric.entry(sourced.1.metric).or_default().push(sourced);
    }
    if let Some(vo2max) = by_metric.get_mut(&Metric::Vo2max) {
        let usual = vo2max.iter().filter(|(_, reading)| reading.method.is_none());
        let usual: BTreeSet<Day> = usual.map(|(_, reading)| reading.day).collect();
        let near = |day: Day| day - OTHER_VO2MAX_WITHIN_DAYS..=day + OTHER_VO2MAX_WITHIN_DAYS;
        vo2max.retain(|(_, reading)| {
            reading.method != Some(Method::Cycling) || usual.range(near(reading.day)).next().is_none()
        });
    }
    let scales = Scales::new(by_metric.get(&Metric::Hrv).map_or(&[], Vec::as_slice));
    let mut chosen = Vec::with_capacity(all.len());
    for mut series in by_metric.into_values() {
        series.sort_by_key(|(source, reading)| {
            (reading.day, !reading.finished, scales.is_stray(*source, reading), rank(*source))
        });
        series.dedup_by_key(|(_, reading)| reading.day);
        chosen.extend(
            series
                .into_iter()
                .map(|(source, reading)| Reading { scale: scales.of(*source, reading), ..*reading }),
        );
    }
    chosen
}
