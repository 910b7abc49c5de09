//! An activity that was a plan's race is a race, with no flag set.

use std::ops::RangeInclusive;

use super::Activity;
use crate::judge::plan::edits::Prescription;
use crate::model::day::Span;

/// Of the race's distance. A watch measures a course a little long, and may have been left running.
const COVERED: RangeInclusive<f64> = 0.95..=1.1;

/// Both lists are in date order.
pub fn mark(activities: &mut [Activity], prescriptions: &[Prescription]) {
    for race in prescriptions.iter().filter(|planned| planned.workout.is_race() && planned.is_owed()) {
        let Some(distance) = race.workout.race_distance() else { continue };
        let first = activities.partition_point(|activity| activity.day < race.date);
        let count = Span::day(race.date).cut(activities, |activity| activity.day).len();
        let covers = |activity: &&mut Activity| {
            activity.sport == race.workout.sport
                && activity.distance.is_some_and(|actual| COVERED.contains(&(actual / distance)))
        };
        // Before a short race, the warm-up may be as long.
        let time = |activity: &Activity| activity.duration.map_or(f64::INFINITY, |duration| duration.0);
        let candidates = activities[first..first + count].iter_mut().filter(covers);
        if let Some(fastest) = candidates.min_by(|a, b| time(a).total_cmp(&time(b))) {
            fastest.race = true;
        }
    }
}
