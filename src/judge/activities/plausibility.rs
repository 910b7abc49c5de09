//! What a body can and cannot have done.

use std::ops::RangeInclusive;

use super::Activity;
use crate::model::activity::{Recording, Sport};
use crate::model::day::Day;
use crate::model::units::{Bpm, HOUR, KILOMETRE, Load, MARATHON, Metres, Pace, Seconds, Units};

pub const HEART_RATES: RangeInclusive<f64> = 30.0..=240.0;
pub const MOST_LOAD: Load = Load(10_000.0);

/// Beyond half a day, an activity must have kept moving; with no distance to show it, a day is the most.
const LONG: Seconds = Seconds(12.0 * 3600.0);
const LONGEST_WITHOUT_DISTANCE: Seconds = Seconds(24.0 * 3600.0);
const LONGEST: Seconds = Seconds(240.0 * 3600.0);
const SLOWEST_METRES_PER_SECOND: f64 = 0.25;
/// Where the clocks of computers and of watches start when they are reset.
const CLOCK_ORIGINS: [Day; 2] = [Day::literal(1970, 1, 1), Day::literal(1989, 12, 31)];

/// With a walking cadence, 9:00/km is a walk. Either sign alone must be slower, since some people do run at
/// 9:30/km, and on a trail the climbs are walked.
const WALKING_PACE: Pace = Pace(540.0);
const SURELY_WALKING_PACE: Pace = Pace(600.0);
const WALKING_CADENCE_BELOW: f64 = 130.0;
const CLIMBING_HEART_RATE: Bpm = Bpm(135.0);

/// Why a recording cannot be true as this sport, if it cannot.
pub fn impossible(recording: &Recording, sport: Sport) -> Option<String> {
    let amount = || Units::METRIC.amount(sport, recording.distance, recording.duration).unwrap_or_default();
    if CLOCK_ORIGINS.iter().any(|origin| (recording.start.own_day() - *origin).abs() <= 1)
        && !recording.is_typed()
    {
        return Some(format!(
            "dated {}, when a device's clock starts after a reset",
            recording.start.own_day()
        ));
    }
    let Some(duration) = recording.duration else {
        let too_far = recording.distance.is_some_and(|distance| distance > KILOMETRE * 5000.0);
        let empty = recording.distance.is_none() && recording.typed_load.is_none();
        if too_far {
            return Some(format!("{} is too far for one activity", amount()));
        }
        return empty.then(|| "it has neither a distance nor a time".to_owned());
    };
    let speed = recording.distance.map(|distance| distance.0 / duration.0);
    let too_long = match speed {
        Some(speed) => duration > LONGEST || (duration > LONG && speed < SLOWEST_METRES_PER_SECOND),
        None => duration > LONGEST_WITHOUT_DISTANCE,
    };
    if too_long {
        return Some(format!(
            "{} is {:.0} hours: the clock jumped, or the timer ran on",
            amount(),
            duration / HOUR
        ));
    }
    is_too_fast(sport, recording.distance?, duration)
        .then(|| format!("{} is too fast for a {}", amount(), sport.noun()))
}

pub fn is_too_fast(sport: Sport, distance: Metres, duration: Seconds) -> bool {
    let fastest = match sport {
        Sport::Run => {
            // In metres a second: a curve just above the world records, from the middle distances to the marathon.
            let over_this_distance = 7.7 * (distance / KILOMETRE).powf(-0.07);
            let in_a_sprint = if duration.0 < 120.0 { 12.0 } else { 0.0 };
            over_this_distance.max(in_a_sprint)
        }
        Sport::Walk => 4.5,
        Sport::Swim => 3.0,
        Sport::Ride => 30.0,
        Sport::Strength | Sport::Other => 100.0,
    };
    distance.0 / duration.0 > fastest
}

pub fn is_walk(activity: &Activity) -> bool {
    let off_road = activity.is_off_road();
    // Everyone walks parts of an ultra or up a mountain, and some walk parts of a race. Each is still a run.
    let ultra = activity.distance.is_some_and(|distance| distance > MARATHON);
    let climbing = off_road && activity.mean_hr.is_some_and(|rate| rate >= CLIMBING_HEART_RATE);
    let may_be_walk = activity.sport == Sport::Run && !(ultra || climbing || activity.race);
    if !may_be_walk {
        return false;
    }
    let Some(pace) = activity.pace() else { return false };
    match activity.cadence {
        Some(cadence) => {
            cadence < WALKING_CADENCE_BELOW
                && pace > if off_road { SURELY_WALKING_PACE } else { WALKING_PACE }
        }
        None => pace > SURELY_WALKING_PACE && !off_road,
    }
}
