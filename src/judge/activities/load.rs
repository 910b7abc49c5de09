//! Each activity's load: typed, else the watch's, else estimated from heart rate, pace, duration or distance.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::Activity;
use crate::judge::stats::median;
use crate::model::activity::Sport;
use crate::model::day::{Day, Moment, Span};
use crate::model::facts::{HeartRates, LoadModel, Rules};
use crate::model::labels::LoadSource;
use crate::model::metric::{Metric, Reading};
use crate::model::summary::{EstimateBasis, Limit, LimitSource};
use crate::model::units::{Bpm, HOUR, Load, MINUTE, Measure, Pace, Seconds, round};
use crate::model::workout::{Workout, WorkoutType};

const HOUR_AT_THRESHOLD: Load = Load(100.0);
const DEFAULT_MAX_HR: f64 = 190.0;
const DEFAULT_RESTING_HR: f64 = 60.0;
const THRESHOLD_SHARE_OF_MAX: f64 = 0.9;
/// A maximum is taken from the history once this many activities have one.
const ACTIVITIES_FOR_A_MAXIMUM: usize = 10;
/// A run, ride or swim whose mean is below this share of the heart-rate reserve had a strap that dropped out.
const LEAST_RESERVE: f64 = 0.15;
/// The factor is fitted on the first activities that have both figures, so later ones cannot move it.
const SCALE_PAIRS: std::ops::RangeInclusive<usize> = 3..=30;
const USUAL_PACE_OF: std::ops::RangeInclusive<usize> = 5..=30;
const HABIT_DAYS: i64 = 56;
const UNTIMED_WORKOUT: Seconds = Seconds(45.0 * 60.0);

/// What an ordinary hour of a sport scores, and an ordinary pace for it.
pub fn ordinary(sport: Sport) -> (Load, Pace) {
    match sport {
        Sport::Run => (Load(65.0), Pace(345.0)),
        Sport::Ride => (Load(50.0), Pace(145.0)),
        Sport::Swim => (Load(50.0), Pace(1400.0)),
        Sport::Walk => (Load(20.0), Pace(720.0)),
        Sport::Strength | Sport::Other => (Load(30.0), Pace(360.0)),
    }
}

/// Banister's training impulse.
fn trimp(duration: Seconds, mean: Bpm, resting: Bpm, max: Bpm) -> f64 {
    let reserve = ((mean.0 - resting.0) / (max.0 - resting.0)).clamp(0.0, 1.0);
    duration / MINUTE * reserve * 0.64 * (1.92 * reserve).exp()
}

fn heart_rate_limits(
    activities: &[Activity],
    zones: HeartRates,
    readings: &[Reading],
    rules: &Rules,
    now: Moment,
) -> EstimateBasis {
    let choose = |set: Option<Bpm>, of_source: Option<Bpm>, fits: &dyn Fn(f64) -> bool, estimate: f64| {
        let known = [(set, LimitSource::Settings), (of_source, LimitSource::Garmin)];
        let known = known
            .into_iter()
            .find_map(|(bpm, source)| Some(Limit { bpm: bpm.filter(|bpm| fits(bpm.0))?, source }));
        known.unwrap_or(Limit { bpm: Bpm(estimate.round()), source: LimitSource::Estimated })
    };
    let set = rules.heart_rates;

    // The 97th percentile, since the very highest readings are mostly sensor spikes.
    let mut peaks: Vec<f64> = activities
        .iter()
        .filter_map(|activity| activity.max_hr)
        .map(Bpm::get)
        .filter(|peak| *peak <= 215.0)
        .collect();
    peaks.sort_by(|a, b| b.total_cmp(a));
    let seen = (peaks.len() >= ACTIVITIES_FOR_A_MAXIMUM).then(|| peaks[peaks.len() * 3 / 100]);
    let least = set.threshold.map_or(0.0, Bpm::get);
    let estimate = seen.map_or(DEFAULT_MAX_HR, |peak| peak.max(165.0)).max(least / 0.95);
    let max_hr = choose(set.max, zones.max, &|max| (100.0..=250.0).contains(&max) && max >= least, estimate);

    let today = Day::at(now, rules.timezone);
    let pulses =
        readings.iter().filter(|reading| reading.metric == Metric::RestingHr && reading.day <= today);
    let estimate =
        median(pulses.map(|reading| reading.value)).unwrap_or(DEFAULT_RESTING_HR).min(max_hr.bpm.0 / 2.0);
    let resting_hr = choose(set.resting, zones.resting, &|resting| resting < max_hr.bpm.0 * 0.75, estimate);

    let between = |threshold| threshold > resting_hr.bpm.0 + 10.0 && threshold <= max_hr.bpm.0;
    let threshold_hr =
        choose(set.threshold, zones.threshold, &between, max_hr.bpm.0 * THRESHOLD_SHARE_OF_MAX);
    EstimateBasis { max_hr, resting_hr, threshold_hr, scale: 1.0 }
}

fn by_heart_rate(activity: &Activity, limits: &EstimateBasis) -> Option<Load> {
    let (resting, max, mean) = (limits.resting_hr.bpm, limits.max_hr.bpm, activity.mean_hr?);
    let least =
        if matches!(activity.sport, Sport::Run | Sport::Ride | Sport::Swim) { LEAST_RESERVE } else { 0.0 };
    let impulse =
        trimp(activity.duration?, mean, resting, max) / trimp(HOUR, limits.threshold_hr.bpm, resting, max);
    ((mean.0 - resting.0) / (max.0 - resting.0) > least).then_some(HOUR_AT_THRESHOLD * impulse)
}

/// `usual` is the athlete's recent pace in this sport.
fn estimate(activity: &Activity, limits: &EstimateBasis, usual: Option<Pace>) -> (Load, LoadSource) {
    let (hourly, ordinary_pace) = ordinary(activity.sport);
    if let Some(load) = by_heart_rate(activity, limits) {
        return (load, LoadSource::HeartRate);
    }
    match (activity.duration, activity.pace().zip(usual)) {
        // Load grows with the square of intensity. Wind and hills decide too much of a ride's speed to use it.
        (Some(duration), Some((pace, usual))) if matches!(activity.sport, Sport::Run | Sport::Swim) => {
            (hourly * (duration / HOUR) * (usual / pace).clamp(0.7, 1.35).powi(2), LoadSource::Pace)
        }
        (Some(duration), _) => (hourly * (duration / HOUR), LoadSource::Duration),
        (None, _) => {
            let duration = usual.unwrap_or(ordinary_pace).over(activity.distance.unwrap_or_default());
            (hourly * (duration / HOUR), LoadSource::Distance)
        }
    }
}

/// Sets the load of each of the date-ordered activities, and returns what the estimates rest on.
pub fn assign(
    activities: &mut [Activity],
    zones: HeartRates,
    readings: &[Reading],
    rules: &Rules,
    now: Moment,
) -> EstimateBasis {
    let mut basis = heart_rate_limits(activities, zones, readings, rules, now);
    let device_load = |activity: &Activity| match rules.load_model {
        LoadModel::Garmin => activity.device_load,
        LoadModel::HeartRate => None,
    };
    let pairs = activities
        .iter()
        .filter_map(|activity| Some((device_load(activity)?, by_heart_rate(activity, &basis)?)));
    let pairs: Vec<(Load, Load)> = pairs.take(*SCALE_PAIRS.end()).collect();
    if SCALE_PAIRS.contains(&pairs.len()) {
        let scale = pairs.iter().map(|pair| pair.0).sum::<Load>() / pairs.iter().map(|pair| pair.1).sum();
        basis.scale = round(scale.clamp(0.25, 5.0), 3);
    }

    let mut paces: BTreeMap<Sport, Vec<f64>> = BTreeMap::new();
    for activity in activities {
        let earlier = paces.entry(activity.sport).or_default();
        let typed = activity
            .recordings
            .iter()
            .find_map(|recording| recording.typed_load)
            .map(|load| (load, LoadSource::Typed));
        let given = typed.or(device_load(activity).map(|load| (load, LoadSource::Garmin)));
        (activity.load, activity.load_source) = given.unwrap_or_else(|| {
            let recent = &earlier[earlier.len().saturating_sub(*USUAL_PACE_OF.end())..];
            let usual = if USUAL_PACE_OF.contains(&recent.len()) {
                median(recent.iter().copied()).map(Pace)
            } else {
                None
            };
            let (load, source) = estimate(activity, &basis, usual);
            (load * basis.scale, source)
        });
        earlier.extend(activity.pace().map(Pace::get));
    }
    basis
}

/// What an hour and a kilometre of each sport have lately cost this athlete, to price planned workouts.
pub struct Habits(BTreeMap<Sport, (Load, Pace)>);

impl Habits {
    pub fn new(activities: &[Activity], scale: f64, today: Day) -> Habits {
        let recent = Span::ending(today, HABIT_DAYS).cut(activities, |activity| activity.day);
        let habit = |&sport: &Sport| {
            let alike = recent.iter().filter(|activity| activity.sport == sport);
            let hourly = median(
                alike.clone().filter_map(|activity| Some(activity.load.0 / (activity.duration? / HOUR))),
            );
            let pace = median(alike.filter_map(Activity::pace).map(Pace::get));
            let ordinary = ordinary(sport);
            (sport, (hourly.map_or(ordinary.0 * scale, Load), pace.map_or(ordinary.1, Pace)))
        };
        Habits(Sport::VARIANTS.iter().map(habit).collect())
    }

    pub fn load_of(&self, workout: &Workout) -> Load {
        let (hourly, pace) = self.0.get(&workout.sport).copied().unwrap_or(ordinary(workout.sport));
        let duration = workout.distance.map(|distance| pace.over(distance)).or(workout.duration);
        let effort = match workout.kind {
            WorkoutType::Tempo | WorkoutType::Intervals | WorkoutType::Race => 1.3,
            _ => 1.0,
        };
        hourly * (duration.unwrap_or(UNTIMED_WORKOUT) / HOUR) * effort
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimp_matches_the_published_example() {
        assert_eq!(round(trimp(HOUR, Bpm(150.0), Bpm(50.0), Bpm(190.0)), 2), 108.10);
    }
}
