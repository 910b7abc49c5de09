//! How hard an activity was, against that day's thresholds.

use super::doubts::Sensor;
use super::{Activity, laps};
use crate::judge::bands;
use crate::model::activity::Sport;
use crate::model::analysis::Bout;
use crate::model::labels::{Effort, Intensity};
use crate::model::target::Gauge;
use crate::model::text::count;
use crate::model::thresholds::{Origin, Threshold};
use crate::model::units::{Bpm, Pace, Seconds, Units};

/// An estimate from easy training alone is too low, so what is usual is taken to be at most this share of the threshold.
const USUAL_HEART_RATE_SHARE: f64 = 0.86;
const USUAL_SPEED_SHARE: f64 = 0.82;
/// So long at a hard heart rate makes a session hard, whatever its mean.
const HARD_FOR: Seconds = Seconds(600.0);
const HARD_HEART_RATE_SHARE: f64 = 0.97;
const HARD_SHARE_OF_TIME: f64 = 0.15;
/// A shorter hard effort is a tempo run.
const SHORTEST_ALL_OUT: Seconds = Seconds(55.0 * 60.0);
const LONG_ALL_OUT: Seconds = Seconds(80.0 * 60.0);
/// Of the usual speed.
const ALL_OUT_BY_PACE_ALONE: f64 = 1.12;
const BRISK: f64 = 1.05;
/// Less than this is strides.
const LEAST_WORK: Seconds = Seconds(300.0);
/// With no threshold to go by, slower repeats may be the runs between walks.
const SLOWEST_WORK: Pace = Pace(330.0);
const NOTHING_TO_GO_BY: &str = "there is no heart rate, power or threshold pace to go by";

/// One measure of an activity, against its threshold.
#[derive(Debug, Clone, Copy)]
pub struct Strain {
    pub gauge: Gauge,
    /// In bpm, watts, or metres a second.
    pub value: f64,
    pub threshold: Threshold<f64>,
    /// The athlete's usual value, where the threshold rests on that.
    usual: Option<f64>,
}

impl Strain {
    pub fn share(&self) -> f64 {
        self.value / self.threshold.value
    }

    /// `mean heart rate 158, 94% of a threshold of 168 (from Garmin)`
    pub fn text(&self, sport: Sport, units: Units) -> String {
        let (value, threshold) = (self.value, self.threshold.value);
        let (percent, origin) = (self.share() * 100.0, self.threshold.origin.phrase());
        let pace = |speed: f64| units.sport_pace(sport, Pace::at_speed(speed));
        match (self.gauge, self.usual) {
            (Gauge::Hr, Some(usual)) => format!("mean heart rate {value:.0}, against a usual {usual:.0}"),
            (Gauge::Hr, None) => format!(
                "mean heart rate {value:.0}, {percent:.0}% of a threshold of {threshold:.0} ({origin})"
            ),
            (Gauge::Power, _) => {
                format!("{value:.0} W, {percent:.0}% of an FTP of {threshold:.0} W ({origin})")
            }
            (Gauge::Pace, Some(usual)) => format!("{}, against a usual {}", pace(value), pace(usual)),
            (Gauge::Pace, None) => {
                format!("{}, against a threshold pace of {} ({origin})", pace(value), pace(threshold))
            }
        }
    }

    /// An estimated threshold is raised to where the usual value is at most this share of it.
    fn by_habit(self, usual: Option<f64>, share: f64) -> Strain {
        match usual {
            Some(value) if self.threshold.is_estimate() && value / share > self.threshold.value => {
                Strain { threshold: Threshold::estimated(value / share, false), usual, ..self }
            }
            _ => self,
        }
    }
}

/// The measures that are believed, the most telling first. `run_pace` is a run's threshold pace.
pub fn strains(activity: &Activity, run_pace: Option<Threshold<Pace>>) -> Vec<Strain> {
    let by_power = || {
        let ftp = activity.thresholds.ftp.filter(|ftp| !ftp.is_guess && activity.sport == Sport::Ride)?;
        let power = activity.sensors.ride_power().filter(|_| activity.sensors.believes(Sensor::Power))?;
        Some(Strain { gauge: Gauge::Power, value: power.0, threshold: ftp.giving(ftp.value.0), usual: None })
    };
    let by_heart = || {
        let (rate, threshold) = (activity.believed_hr()?, activity.thresholds.threshold_hr);
        let strain = Strain {
            gauge: Gauge::Hr,
            value: rate.0,
            threshold: threshold.giving(threshold.value.0),
            usual: None,
        };
        Some(strain.by_habit(activity.usual.heart_rate.map(|usual| usual.0), USUAL_HEART_RATE_SHARE))
    };
    let by_pace = || {
        let speed = activity
            .level_pace()
            .filter(|_| activity.sensors.believes(Sensor::Distance))?
            .metres_per_second();
        let pace = match activity.sport {
            Sport::Run => run_pace?,
            Sport::Swim => activity.thresholds.pace.filter(|pace| pace.origin == Origin::Typed)?,
            _ => return None,
        };
        let threshold = pace.giving(pace.value.metres_per_second());
        let usual = activity.usual.pace.filter(|_| pace.is_guess).map(Pace::metres_per_second);
        let strain = Strain { gauge: Gauge::Pace, value: speed, threshold, usual: None }
            .by_habit(usual, USUAL_SPEED_SHARE);
        (!strain.threshold.is_guess).then_some(strain)
    };
    [by_power(), by_heart(), by_pace()].into_iter().flatten().collect()
}

/// The label, and a clause that says why.
pub fn of(activity: &Activity, repeats: &[Bout], units: Units) -> (Effort, String) {
    if activity.race {
        return (Effort::Hard, "a race".to_owned());
    }
    let by_mean = activity
        .strains
        .first()
        .map(|strain| (bands::effort(strain.gauge, strain.share()), strain.text(activity.sport, units)));
    match (by_mean, hard_part(activity, repeats)) {
        (Some((Effort::Hard, reason)), _) => (Effort::Hard, reason),
        (Some((_, reason)), Some(part)) => (Effort::Hard, format!("{part}; in all, {reason}")),
        (None, Some(part)) => (Effort::Hard, part),
        (Some(by_mean), None) => by_mean,
        (None, None) => {
            let doubt = activity.sensors.doubts.iter().find(|doubt| doubt.withholds.is_some());
            (Effort::Unknown, doubt.map_or(NOTHING_TO_GO_BY, |doubt| &doubt.text).to_owned())
        }
    }
}

pub fn is_easy(activity: &Activity) -> bool {
    let by_mean = activity.strains.first().map(|strain| bands::effort(strain.gauge, strain.share()));
    by_mean == Some(Effort::Easy) && !activity.race && activity.hard_part().is_none()
}

/// Whether it was as hard as a race. Heat raises the heart rate and a hill the speed, so the measures must agree.
pub fn was_all_out(activity: &Activity) -> bool {
    let Some(duration) = activity.duration.filter(|duration| *duration >= SHORTEST_ALL_OUT) else {
        return false;
    };
    let strains = &activity.strains;
    let is_hard = |strain: &Strain| bands::effort(strain.gauge, strain.share()) == Effort::Hard;
    let is_far_from_easy =
        |strain: &Strain| bands::gentle_intensity(strain.gauge, strain.share(), false) == Intensity::TooHard;
    let speed = activity.level_pace().zip(activity.usual.pace).map(|(pace, usual)| usual / pace);
    let beats_the_usual_by = |factor: f64| speed.is_some_and(|speed| speed >= factor);
    // Nobody holds the threshold for much over an hour.
    let is_long = duration >= LONG_ALL_OUT;
    let was_raced = match strains.as_slice() {
        [] => false,
        // A threshold pace that is estimated from runs like this one would make each of them a race.
        [only] if only.gauge == Gauge::Pace && only.threshold.is_estimate() => {
            beats_the_usual_by(ALL_OUT_BY_PACE_ALONE)
                && (is_hard(only) || (is_long && is_far_from_easy(only)))
        }
        [first, ..] if is_long && is_hard(first) && beats_the_usual_by(BRISK) => true,
        _ => strains.iter().all(is_far_from_easy) && (is_long || strains.iter().any(is_hard)),
    };
    was_raced && activity.repeats.is_none()
}

/// What makes a session hard whatever its mean: a long time near threshold, or repeats that were no jog.
pub fn hard_part(activity: &Activity, repeats: &[Bout]) -> Option<String> {
    let threshold_of =
        |gauge| Some(activity.strains.iter().find(|strain| strain.gauge == gauge)?.threshold.value);
    if let Some((heart, threshold)) = activity.sensors.heart.zip(threshold_of(Gauge::Hr)) {
        let time = heart.time_from(Bpm(threshold * HARD_HEART_RATE_SHARE));
        if time >= HARD_FOR && time / heart.time() >= HARD_SHARE_OF_TIME {
            return Some(format!("{} with the heart near or above threshold", time.spoken()));
        }
    }
    let work = laps::joined(repeats).filter(|work| work.duration >= LEAST_WORK)?;
    let shares = activity.strains.iter().filter_map(|strain| {
        let value = match strain.gauge {
            Gauge::Power => work.power?.0,
            Gauge::Hr => work.late_heart_rate.or(work.heart_rate)?.0,
            Gauge::Pace => work.grading.graded(work.pace()?).metres_per_second(),
        };
        Some(bands::effort(strain.gauge, value / strain.threshold.value))
    });
    let was_a_jog = match shares.max() {
        Some(effort) => effort == Effort::Easy,
        // Every swim is in sets, and a beginner's run is too.
        None => activity.sport == Sport::Swim || work.pace().is_some_and(|pace| pace > SLOWEST_WORK),
    };
    (!was_a_jog).then(|| count(repeats.len(), "repeat"))
}
