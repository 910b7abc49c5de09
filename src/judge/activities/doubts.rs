//! Sensors that are not believed. Nothing is repaired: what rests on one is withheld.

use super::Activity;
use crate::model::activity::{Recording, Sport};
use crate::model::units::{Bpm, Metres, Seconds, Units};

/// A sensor that missed more than the first share of the time is remarked on, and past the second is not believed.
const MISSING_REMARKED: f64 = 0.1;
const MISSING_WITHHELD: f64 = 0.3;
const LOCKED_SHARE: f64 = 0.5;
const LOCKED_MEANS_WITHIN: f64 = 2.0;
/// An optical sensor locks on to a running cadence. A lower rate is no sign of that.
const LOCKS_FROM: Bpm = Bpm(150.0);
/// A rate this near to the athlete's usual one, or a pace this much faster than usual, needs no other explanation.
const ORDINARY_RATE: f64 = 1.05;
const FAST_PACE: f64 = 0.93;
const STUCK_SHARE: f64 = 0.25;
const IMPOSSIBLE_RATE: Bpm = Bpm(221.0);
const IMPOSSIBLE_FOR: Seconds = Seconds(30.0);
/// A run, ride or swim whose mean is below this had a strap that read something else.
const LEAST_RATE: Bpm = Bpm(60.0);
const JUMPED_REMARKED: f64 = 0.01;
const JUMPED_WITHHELD: f64 = 0.03;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sensor {
    Heart,
    Power,
    Distance,
}

#[derive(Debug, Clone)]
pub struct Doubt {
    /// None where the fault is too small to withhold anything.
    pub withholds: Option<Sensor>,
    /// A clause.
    pub text: String,
}

fn doubt(sensor: Sensor, is_grave: bool, text: String) -> Option<Doubt> {
    Some(Doubt { withholds: is_grave.then_some(sensor), text })
}

pub fn of(activity: &Activity, units: Units) -> Vec<Doubt> {
    let sensors = &activity.sensors;
    let doubts = [
        marked(activity, Sensor::Heart, "heart rate", |recording| recording.ignores_heart),
        marked(activity, Sensor::Power, "power", |recording| recording.ignores_power),
        locked_on_cadence(activity),
        wild_heart_rate(activity),
        sensors.heart.and_then(|heart| missing(activity, Sensor::Heart, "heart rate", heart.time())),
        sensors.power.and_then(|power| missing(activity, Sensor::Power, "power", power.time)),
        sensors.power.filter(|power| power.spiked.0 > 0.0).and_then(|power| {
            doubt(
                Sensor::Power,
                false,
                format!("impossible readings of power were left out, for {}", power.spiked),
            )
        }),
        jumps(activity, units),
        false_heights(activity),
        corrected(activity, units),
    ];
    doubts.into_iter().flatten().collect()
}

fn marked(
    activity: &Activity,
    sensor: Sensor,
    name: &str,
    mark: fn(&Recording) -> Option<bool>,
) -> Option<Doubt> {
    let source = activity.recordings.iter().find(|recording| mark(recording) == Some(true))?.source;
    doubt(sensor, true, format!("the {name} is marked as wrong at {}", source.title()))
}

/// A hard run may well have the heart at the step rate, so only an unexplained high rate is doubted.
fn locked_on_cadence(run: &Activity) -> Option<Doubt> {
    let rate = run.mean_hr.filter(|rate| *rate >= LOCKS_FROM && run.sport == Sport::Run && !run.race)?;
    let is_ordinary = run.usual.heart_rate.is_some_and(|usual| rate / usual <= ORDINARY_RATE);
    let is_fast = run.level_pace().zip(run.usual.pace).is_some_and(|(pace, usual)| pace / usual <= FAST_PACE);
    let has_sampled_cadence = run.sensors.analysis().is_some_and(|analysis| analysis.cadence.is_some());
    let text = match run.sensors.heart.filter(|_| has_sampled_cadence) {
        _ if is_ordinary || is_fast => return None,
        Some(heart) if heart.on_cadence >= LOCKED_SHARE => {
            format!("the heart rate matched the cadence for {:.0}% of the run", heart.on_cadence * 100.0)
        }
        None if run.cadence.is_some_and(|cadence| (cadence - rate.0).abs() <= LOCKED_MEANS_WITHIN) => {
            format!("the mean heart rate of {:.0} is also the cadence", rate.0)
        }
        _ => return None,
    };
    doubt(Sensor::Heart, true, format!("{text}, so the sensor may have counted steps"))
}

fn wild_heart_rate(activity: &Activity) -> Option<Doubt> {
    let mean = activity.mean_hr?;
    let heart = activity.sensors.heart;
    let text = match heart {
        Some(heart) if heart.time_from(IMPOSSIBLE_RATE) >= IMPOSSIBLE_FOR => {
            format!("the heart rate was above 220 for {}", heart.time_from(IMPOSSIBLE_RATE))
        }
        Some(heart) if heart.stuck / heart.time() >= STUCK_SHARE => {
            format!("the heart rate stuck at one value for {}", heart.stuck)
        }
        _ if mean >= IMPOSSIBLE_RATE * 0.95 => {
            format!("a mean heart rate of {:.0} is too high to be true", mean.0)
        }
        _ if mean < LEAST_RATE && matches!(activity.sport, Sport::Run | Sport::Ride | Sport::Swim) => {
            format!("a mean heart rate of {:.0} is too low for a {}", mean.0, activity.sport.noun())
        }
        _ => return None,
    };
    doubt(Sensor::Heart, true, text)
}

fn missing(activity: &Activity, sensor: Sensor, name: &str, recorded: Seconds) -> Option<Doubt> {
    let whole = activity.sampled_time()?;
    let share = 1.0 - recorded / whole;
    if share <= MISSING_REMARKED {
        return None;
    }
    doubt(
        sensor,
        share > MISSING_WITHHELD,
        format!("there was no {name} for {} of {whole}", Seconds(whole.0 - recorded.0)),
    )
}

fn jumps(activity: &Activity, units: Units) -> Option<Doubt> {
    let analysis = activity.sensors.as_measured()?.analysis;
    let share = analysis.jumped / analysis.distance?;
    if share <= JUMPED_REMARKED || activity.sport == Sport::Ride {
        return None;
    }
    let jumped = match analysis.jumped {
        Metres(metres @ ..500.0) => format!("{metres:.0} m"),
        far => units.distance(far),
    };
    doubt(
        Sensor::Distance,
        share > JUMPED_WITHHELD,
        format!("the distance jumped by {jumped}, faster than anyone runs"),
    )
}

fn false_heights(activity: &Activity) -> Option<Doubt> {
    if !activity.sensors.analysis()?.has_false_heights || activity.kind.is_indoors() {
        return None;
    }
    doubt(
        Sensor::Distance,
        false,
        "the heights wander with no effect on the speed, so they grade no pace".to_owned(),
    )
}

fn corrected(activity: &Activity, units: Units) -> Option<Doubt> {
    let text = match (activity.sensors.unused, activity.sensors.sampled) {
        (Some(timer), _) => {
            format!("the samples last {timer} and the activity {}, so they are not used", activity.duration?)
        }
        (_, Some(sampled)) if sampled.stretch != 1.0 => {
            let [measured, given] = [sampled.analysis.distance?, activity.distance?]
                .map(|distance| units.sport_distance(activity.sport, distance));
            format!(
                "the samples add up to {measured} and the activity is {given}, so they give no splits or best times"
            )
        }
        _ => return None,
    };
    doubt(Sensor::Distance, false, text)
}
