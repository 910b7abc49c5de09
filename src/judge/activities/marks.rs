//! The marks of one activity that may stand as records.

use std::ops::RangeInclusive;

use super::{Activity, Sensor, plausibility};
use crate::model::activity::Sport;
use crate::model::bests::{DISTANCES, DURATIONS, Mark};
use crate::model::units::{Measure, Metres, Seconds, Watts};

/// A whole activity stands for a distance that it is this near to. A race's course outranks a watch that reads short.
const OF_A_RACE: RangeInclusive<f64> = 0.985..=1.035;
const OF_ANOTHER: RangeInclusive<f64> = 0.9995..=1.035;
/// A run this much faster than usual is a ride or a fault of GPS, unless it was a race or the heart agrees.
const TOO_FAST_FOR_THIS_RUNNER: f64 = 1.5;
const STRAINING: f64 = 1.05;
/// The same for a part of a run that only a source's summary tells of.
const PART_TOO_FAST: f64 = 2.0;
/// From each duration on, a little more than the best riders have done.
const MOST_POWER: [(Seconds, Watts); 4] = [
    (Seconds(5.0), Watts(2500.0)),
    (Seconds(60.0), Watts(1200.0)),
    (Seconds(300.0), Watts(700.0)),
    (SUSTAINED, Watts(600.0)),
];
const SUSTAINED: Seconds = Seconds(1200.0);
const MOST_SUSTAINED_SHARE_OF_FTP: f64 = 1.5;

pub fn of(activity: &Activity) -> Vec<Mark> {
    match activity.sport {
        Sport::Ride => powers(activity),
        Sport::Swim => times(activity),
        // A treadmill's distance is a guess.
        Sport::Run if activity.race || !(activity.kind.is_indoors() || is_too_fast(activity)) => {
            times(activity)
        }
        _ => Vec::new(),
    }
}

fn powers(ride: &Activity) -> Vec<Mark> {
    let is_beyond_anyone = |(duration, power): &(Seconds, Watts)| {
        MOST_POWER.iter().any(|(from, most)| duration >= from && power > most)
    };
    let ftp = ride.thresholds.ftp.filter(|ftp| !ftp.is_estimate()).map(|ftp| ftp.value);
    let is_beyond_this_rider = |(duration, power): &(Seconds, Watts)| {
        *duration >= SUSTAINED && ftp.is_some_and(|ftp| *power / ftp > MOST_SUSTAINED_SHARE_OF_FTP)
    };
    // A meter that was wrong for one of them was wrong for all.
    let is_faulty =
        ride.sensors.best_powers().iter().any(|best| is_beyond_anyone(best) || is_beyond_this_rider(best));
    if is_faulty || !ride.sensors.believes(Sensor::Power) {
        return Vec::new();
    }
    let is_standard = |duration: Seconds| DURATIONS.iter().any(|seconds| *seconds as f64 == duration.0);
    let standard = ride.sensors.best_powers().iter().filter(|(duration, _)| is_standard(*duration));
    standard.map(|(duration, power)| Mark::Power(*duration, power.rounded(1))).collect()
}

fn times(activity: &Activity) -> Vec<Mark> {
    if !activity.sensors.believes(Sensor::Distance) {
        return Vec::new();
    }
    DISTANCES
        .iter()
        .filter_map(|&over| Some(Mark::Time(over, best_time(activity, over)?.rounded(1))))
        .collect()
}

fn is_too_fast(run: &Activity) -> bool {
    let strain = run.believed_hr().zip(run.usual.heart_rate).map(|(rate, usual)| rate / usual);
    let speed = run.usual.pace.zip(run.pace()).map(|(usual, pace)| usual / pace);
    speed >= Some(TOO_FAST_FOR_THIS_RUNNER) && strain < Some(STRAINING)
}

fn best_time(activity: &Activity, over: Metres) -> Option<Seconds> {
    let sampled = activity.sensors.bests().find(|best| best.distance == over).map(|best| best.time);
    let times = [sampled.or_else(|| of_source(activity, over)), of_whole(activity, over)];
    times.into_iter().flatten().reduce(|a, b| if b < a { b } else { a })
}

fn of_source(activity: &Activity, over: Metres) -> Option<Seconds> {
    if activity.sensors.sampled.is_some() {
        return None;
    }
    let &(_, time) = activity
        .sensors
        .summary
        .best_times
        .iter()
        .find(|(distance, _)| (*distance / over - 1.0).abs() < 0.001)?;
    let is_in_reach = activity.pace().is_some_and(|pace| pace.over(over) / time < PART_TOO_FAST);
    (is_in_reach && activity.distance >= Some(over) && !plausibility::is_too_fast(activity.sport, over, time))
        .then_some(time)
}

fn of_whole(activity: &Activity, over: Metres) -> Option<Seconds> {
    let near_enough = if activity.race { OF_A_RACE } else { OF_ANOTHER };
    let timer = activity
        .duration
        .filter(|_| activity.distance.is_some_and(|whole| near_enough.contains(&(whole / over))))?;
    Some(activity.time_with_rests().unwrap_or(timer))
}
