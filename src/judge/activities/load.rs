//! Each activity's load: typed, else the watch's, else a relay's, else from power, heart rate, pace, duration or distance.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::{Activity, Sensor};
use crate::judge::stats::median;
use crate::model::activity::Sport;
use crate::model::activity_type::Demand;
use crate::model::day::{Day, Span};
use crate::model::facts::{LoadModel, Rules};
use crate::model::labels::LoadSource;
use crate::model::thresholds::{Origin, Thresholds};
use crate::model::units::{Bpm, HOUR, Load, MINUTE, Measure, Pace, Seconds, round};
use crate::model::workout::{Workout, WorkoutType};

const HOUR_AT_THRESHOLD: Load = Load(100.0);
/// With no heart rate either, power serves if it has this share of the time.
const LEAST_POWER_COVER: f64 = 0.4;
/// A whole ride at more than this many times the FTP shows a fault of the meter.
const MOST_INTENSITY: f64 = 2.0;
/// A run, ride or swim whose mean is below this share of the heart-rate reserve had a strap that dropped out.
const LEAST_RESERVE: f64 = 0.15;
/// The factor is fitted on the first activities that have both figures, so later ones cannot move it.
const SCALE_PAIRS: std::ops::RangeInclusive<usize> = 3..=30;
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

/// From the trace where there is one, since a mean underrates intervals.
fn by_heart_rate(activity: &Activity) -> Option<Load> {
    let Thresholds { resting_hr, max_hr, threshold_hr, .. } = activity.thresholds;
    let (resting, max, mean, duration) =
        (resting_hr.value, max_hr.value, activity.believed_hr()?, activity.duration?);
    let least =
        if matches!(activity.sport, Sport::Run | Sport::Ride | Sport::Swim) { LEAST_RESERVE } else { 0.0 };
    if (mean.0 - resting.0) / (max.0 - resting.0) <= least {
        return None;
    }
    let impulse = match activity.sensors.heart {
        // The time with no reading is taken to be like the rest.
        Some(heart) => {
            let spent = heart.rates().filter(|(_, time)| time.0 > 0.0);
            spent.map(|(rate, time)| trimp(time, rate, resting, max)).sum::<f64>() * (duration / heart.time())
        }
        None => trimp(duration, mean, resting, max),
    };
    Some(HOUR_AT_THRESHOLD * (impulse / trimp(HOUR, threshold_hr.value, resting, max)))
}

/// Coggan's score, over the time that had power. A source's own stands unless there are samples, or the athlete's FTP.
pub fn tss(activity: &Activity) -> Option<Load> {
    let (sensors, ftp) = (&activity.sensors, activity.thresholds.ftp);
    let most = HOUR_AT_THRESHOLD * (activity.duration? / HOUR) * MOST_INTENSITY.powi(2);
    let of_source = sensors.summary.tss.filter(|tss| activity.sport == Sport::Ride && *tss <= most);
    let worked_out = || {
        let time = sensors.power.map(|power| power.time).or(activity.duration)?;
        let intensity = sensors.ride_power()? / ftp?.value;
        (intensity <= MOST_INTENSITY).then(|| HOUR_AT_THRESHOLD * (time / HOUR) * intensity.powi(2))
    };
    match ftp.map(|ftp| ftp.origin) {
        Some(Origin::Typed) => worked_out().or(of_source),
        Some(Origin::File | Origin::Garmin | Origin::Intervals) if sensors.power.is_some() => {
            worked_out().or(of_source)
        }
        _ => of_source.or_else(worked_out),
    }
}

/// None where the heart rate is the better guide: the meter missed much, or the FTP is a guess from an easy ride.
fn by_power(activity: &Activity, by_heart: Option<Load>) -> Option<Load> {
    let tss = tss(activity)?;
    let is_guess =
        activity.sensors.summary.tss.is_none() && activity.thresholds.ftp.is_some_and(|ftp| ftp.is_guess);
    let cover =
        activity.sensors.power.zip(activity.duration).map_or(1.0, |(power, whole)| power.time / whole);
    let serves = match by_heart {
        Some(by_heart) => activity.sensors.believes(Sensor::Power) && !(is_guess && by_heart / tss < 0.5),
        None => cover >= LEAST_POWER_COVER,
    };
    serves.then_some(tss)
}

/// What an ordinary hour of this very type scores.
fn hourly(activity: &Activity) -> Load {
    let (of_sport, _) = ordinary(activity.sport);
    match activity.kind.demand() {
        _ if activity.kind.has_a_motor() => of_sport * 0.5,
        Demand::None | Demand::Slight if activity.sport == Sport::Other => Load(8.0),
        Demand::Light if activity.sport == Sport::Other => Load(15.0),
        _ => of_sport,
    }
}

pub(super) fn estimate(activity: &Activity) -> (Load, LoadSource) {
    let by_heart = by_heart_rate(activity);
    if let Some(load) = by_power(activity, by_heart) {
        return (load, LoadSource::Power);
    }
    if let Some(load) = by_heart {
        return (load, LoadSource::HeartRate);
    }
    let (hourly, usual) = (hourly(activity), activity.usual.pace);
    match (activity.duration, activity.level_pace().zip(usual)) {
        // Load grows with the square of intensity. Wind and hills decide too much of a ride's speed to use it.
        (Some(duration), Some((pace, usual))) if matches!(activity.sport, Sport::Run | Sport::Swim) => {
            (hourly * (duration / HOUR) * (usual / pace).clamp(0.7, 1.35).powi(2), LoadSource::Pace)
        }
        (Some(duration), _) => (hourly * (duration / HOUR), LoadSource::Duration),
        (None, _) => {
            let duration =
                usual.unwrap_or(ordinary(activity.sport).1).over(activity.distance.unwrap_or_default());
            (hourly * (duration / HOUR), LoadSource::Distance)
        }
    }
}

/// The factors that bring all loads to one scale: the watch's or, where it gives none, the relay's.
#[derive(Debug, Clone, Copy)]
pub struct Scales {
    pub estimates: f64,
    /// None where the relay's loads stand as they are.
    pub site: Option<f64>,
}

impl Scales {
    fn fit(activities: &[Activity]) -> Scales {
        let (device, site) = (|one: &Activity| one.device_load, |one: &Activity| one.site_load);
        let estimates_to_site = factor(activities, site, by_heart_rate);
        let has = |load: fn(&Activity) -> Option<Load>| activities.iter().any(|one| load(one).is_some());
        if !has(device) {
            return Scales { estimates: estimates_to_site.unwrap_or(1.0), site: None };
        }
        let site_to_device = factor(activities, device, site);
        let by_way_of_site = site_to_device.map(|site| site * estimates_to_site.unwrap_or(1.0));
        let estimates = factor(activities, device, by_heart_rate).or(by_way_of_site).unwrap_or(1.0);
        // Where no outing has both loads, our own estimate is the yardstick between them.
        let site_factor = site_to_device.unwrap_or(estimates / estimates_to_site.unwrap_or(1.0));
        Scales { estimates: round(estimates, 3), site: has(site).then_some(round(site_factor, 3)) }
    }

    pub fn of_site(self, load: Load) -> Load {
        load * self.site.unwrap_or(1.0)
    }
}

/// What one load must be multiplied by to give the other.
fn factor(
    activities: &[Activity],
    to: impl Fn(&Activity) -> Option<Load>,
    from: impl Fn(&Activity) -> Option<Load>,
) -> Option<f64> {
    let pairs = activities.iter().filter_map(|activity| Some((to(activity)?, from(activity)?)));
    let pairs = pairs.filter(|(to, from)| to.0 > 0.0 && from.0 > 0.0);
    let pairs: Vec<(Load, Load)> = pairs.take(*SCALE_PAIRS.end()).collect();
    let fitted = pairs.iter().map(|pair| pair.0).sum::<Load>() / pairs.iter().map(|pair| pair.1).sum();
    SCALE_PAIRS.contains(&pairs.len()).then(|| round(fitted.clamp(0.25, 5.0), 3))
}

/// Sets the load of each of the date-ordered activities.
pub fn assign(activities: &mut [Activity], rules: &Rules) -> Scales {
    if rules.load_model == LoadModel::HeartRate {
        for activity in activities.iter_mut() {
            (activity.device_load, activity.site_load) = (None, None);
        }
    }
    let scales = Scales::fit(activities);
    for activity in activities {
        let typed = activity.recordings.iter().find_map(|recording| recording.typed_load);
        (activity.load, activity.load_source) = match (typed, activity.device_load, activity.site_load) {
            (Some(load), ..) => (load, LoadSource::Typed),
            (None, Some(load), _) => (load, LoadSource::Garmin),
            (None, None, Some(load)) => (scales.of_site(load), LoadSource::Intervals),
            (None, None, None) => {
                let (load, source) = estimate(activity);
                (load * scales.estimates, source)
            }
        };
    }
    scales
}

/// What an hour and a kilometre of each sport have lately cost this athlete, to price planned workouts.
pub struct Habits(BTreeMap<Sport, (Load, Option<Pace>)>);

impl Habits {
    pub fn new(activities: &[Activity], scale: f64, today: Day) -> Habits {
        let recent = Span::ending(today, HABIT_DAYS).cut(activities, |activity| activity.day);
        let habit = |&sport: &Sport| {
            let alike = recent.iter().filter(|activity| activity.sport == sport);
            let hourly = median(
                alike.clone().filter_map(|activity| Some(activity.load.0 / (activity.duration? / HOUR))),
            );
            let pace = median(alike.filter_map(Activity::pace).map(Pace::get));
            (sport, (hourly.map_or(ordinary(sport).0 * scale, Load), pace.map(Pace)))
        };
        Habits(Sport::VARIANTS.iter().map(habit).collect())
    }

    /// None for a sport that the athlete has not done lately.
    pub fn own_pace(&self, sport: Sport) -> Option<Pace> {
        self.0.get(&sport)?.1
    }

    pub fn pace(&self, sport: Sport) -> Pace {
        self.own_pace(sport).unwrap_or(ordinary(sport).1)
    }

    pub fn load_of(&self, workout: &Workout) -> Load {
        let hourly = self.0.get(&workout.sport).map_or(ordinary(workout.sport).0, |habit| habit.0);
        let pace = self.pace(workout.sport);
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
