//! The marks of one activity that may stand as records.

use std::ops::RangeInclusive;

use super::{Activity, Sensor, plausibility};
use crate::judge::bands;
use crate::model::activity::Sport;
use crate::model::bests::{DISTANCES, DURATIONS, Mark};
use crate::model::units::{Measure, Metres, Seconds};

/// A whole activity stands for a distance that it is this near to. A race's course outranks a watch that reads short.
const OF_A_RACE: RangeInclusive<f64> = 0.985..=1.035;
const OF_ANOTHER: RangeInclusive<f64> = 0.9995..=1.035;
/// A run this much faster than usual is a ride or a fault of GPS, unless it was a race or the heart agrees.
const TOO_FAST_FOR_THIS_RUNNER: f64 = 1.5;
/// The same for a part of a run that only a source's summary tells of.
const PART_TOO_FAST: f64 = 2.0;

pub fn of(activity: &Activity) -> Vec<Mark> {
    let mut marks = Vec::new();
    if activity.sport == Sport::Ride && activity.sensors.believes(Sensor::Power) {
        let powers = activity.sensors.best_powers().iter();
        let standard =
            powers.filter(|(duration, _)| DURATIONS.iter().any(|seconds| *seconds as f64 == duration.0));
        marks.extend(standard.map(|(duration, power)| Mark::Power(*duration, power.rounded(1))));
    }
    if !Sport::ENDURANCE.contains(&activity.sport)
        || !activity.sensors.believes(Sensor::Distance)
        || is_too_fast(activity)
    {
        return marks;
    }
    // A treadmill's distance is a guess.
    let is_timed = activity.sport == Sport::Swim
        || (activity.sport == Sport::Run && (activity.race || !activity.kind.is_indoors()));
    if is_timed {
        marks.extend(
            DISTANCES
                .iter()
                .filter_map(|&over| Some(Mark::Time(over, best_time(activity, over)?.rounded(1)))),
        );
    }
    marks.extend(activity.distance.map(|distance| Mark::Longest(distance.rounded(1))));
    marks
}

fn is_too_fast(run: &Activity) -> bool {
    let is_vouched_for = run.race
        || run.believed_hr().zip(run.usual.heart_rate).is_some_and(|(rate, usual)| rate > usual * 1.05);
    let speed = run.usual.pace.zip(run.pace()).map(|(usual, pace)| usual / pace);
    run.sport == Sport::Run && !is_vouched_for && speed.is_some_and(|speed| speed >= TOO_FAST_FOR_THIS_RUNNER)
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

/// The clock runs through pauses, but a race is timed as it was recorded.
fn of_whole(activity: &Activity, over: Metres) -> Option<Seconds> {
    let near_enough = if activity.race { OF_A_RACE } else { OF_ANOTHER };
    let timer = activity
        .duration
        .filter(|_| activity.distance.is_some_and(|whole| near_enough.contains(&(whole / over))))?;
    let with_pauses =
        activity.elapsed.filter(|elapsed| !activity.race && bands::was_paused(*elapsed / timer));
    Some(with_pauses.unwrap_or(timer))
}
