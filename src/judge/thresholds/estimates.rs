//! Thresholds from the history. Each looks only a little way ahead, so that new training leaves old days alone.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::judge::activities::Activity;
use crate::judge::stats::median;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::metric::{Metric, Reading};
use crate::model::thresholds::{Threshold, Thresholds};
use crate::model::units::{Bpm, HOUR, MINUTE, Metres, Pace, Seconds, Watts};

const DEFAULT_MAX_HR: Bpm = Thresholds::UNKNOWN.max_hr.value;
const DEFAULT_RESTING_HR: Bpm = Thresholds::UNKNOWN.resting_hr.value;
const LEAST_MAX_HR: f64 = 165.0;
/// Higher readings are the sensor's.
const MOST_MAX_HR: f64 = 215.0;
/// No one holds their maximum for a whole activity.
const ABOVE_ANY_MEAN: f64 = 1.04;
const LONG_ENOUGH_FOR_A_MEAN: Seconds = Seconds(600.0);
const PEAKS_FOR_A_MAXIMUM: usize = 10;

/// Heart rates are estimated anew for each block of so many days, from at least so many values.
const BLOCK_DAYS: i64 = 28;
const FEWEST_VALUES: usize = 30;
const PEAK_DAYS: i64 = 730;
const PULSE_DAYS: i64 = 365;

const EFFORT_DAYS: i64 = 180;
const GUESS_AHEAD_DAYS: i64 = 126;
const EFFORTS_TO_KNOW: usize = 5;
/// Allen and Coggan's rule.
const FTP_OF_BEST_20_MINUTES: f64 = 0.95;
const SWIM_THRESHOLD_OF_BEST_400: f64 = 0.95;

/// The days that share one estimate.
pub fn block_of(day: Day) -> Span {
    let from = day - (day - Day::EARLIEST).rem_euclid(BLOCK_DAYS);
    Span { from, to: from + (BLOCK_DAYS - 1) }
}

/// Values in order of date.
type Dated = Vec<(Day, f64)>;

/// The values of so many days up to one. If they are few, also those before, or else the first of all.
fn latest(values: &[(Day, f64)], last: Day, days: i64) -> impl ExactSizeIterator<Item = f64> {
    let end = values.partition_point(|(day, _)| *day <= last).max(FEWEST_VALUES).min(values.len());
    let start = values.partition_point(|(day, _)| *day <= last - days).min(end.saturating_sub(FEWEST_VALUES));
    values[start..end].iter().map(|(_, value)| *value)
}

#[derive(Clone, Copy)]
pub struct HeartRates {
    pub max: Threshold<Bpm>,
    pub resting: Threshold<Bpm>,
}

#[derive(Default)]
pub struct Estimates {
    peaks: Dated,
    means: Dated,
    pulses: Dated,
    /// The threshold that each ride's power, and each swim's speed, shows at least.
    rides: Dated,
    swims: Dated,
    heart_rates: RefCell<BTreeMap<Day, HeartRates>>,
}

impl Estimates {
    pub fn new(activities: &[Activity], readings: &[Reading], today: Day) -> Estimates {
        let mut estimates = Estimates::default();
        for activity in activities {
            let dated = |value: f64| (activity.day, value);
            if let Some(peak) = activity.max_hr.filter(|peak| peak.0 <= MOST_MAX_HR) {
                estimates.peaks.push(dated(peak.0));
                let is_long = activity.duration.is_some_and(|duration| duration >= LONG_ENOUGH_FOR_A_MEAN);
                let mean = activity.believed_hr().filter(|_| is_long).unwrap_or_default();
                estimates.means.push(dated(mean.0));
            }
            match activity.sport {
                Sport::Ride => estimates.rides.extend(ftp_shown(activity).map(dated)),
                Sport::Swim => estimates.swims.extend(swim_speed_shown(activity).map(dated)),
                _ => {}
            }
        }
        let pulses =
            readings.iter().filter(|reading| reading.metric == Metric::RestingHr && reading.day <= today);
        estimates.pulses = pulses.map(|reading| (reading.day, reading.value)).collect();
        estimates
    }

    pub fn heart_rates(&self, day: Day) -> HeartRates {
        let last = block_of(day).to;
        *self.heart_rates.borrow_mut().entry(last).or_insert_with(|| {
            let resting = median(latest(&self.pulses, last, PULSE_DAYS)).map(|pulse| Bpm(pulse.round()));
            HeartRates {
                max: self.max_hr(last),
                resting: Threshold::estimated(resting.unwrap_or(DEFAULT_RESTING_HR), resting.is_none()),
            }
        })
    }

    /// The 97th percentile, since the very highest readings are mostly spikes; but above every mean.
    fn max_hr(&self, last: Day) -> Threshold<Bpm> {
        let mut peaks: Vec<f64> = latest(&self.peaks, last, PEAK_DAYS).collect();
        let is_guess = peaks.len() < PEAKS_FOR_A_MAXIMUM;
        let place = peaks.len() * 3 / 100;
        let seen = match is_guess {
            true => DEFAULT_MAX_HR.0,
            false => peaks.select_nth_unstable_by(place, |a, b| b.total_cmp(a)).1.max(LEAST_MAX_HR),
        };
        let highest_mean = latest(&self.means, last, PEAK_DAYS).fold(0.0, f64::max);
        Threshold::estimated(
            Bpm(seen.max((highest_mean * ABOVE_ANY_MEAN).min(MOST_MAX_HR)).round()),
            is_guess,
        )
    }

    pub fn ftp(&self, day: Day) -> Option<Threshold<Watts>> {
        best_of(&self.rides, day).map(|best| best.giving(Watts(best.value.round())))
    }

    /// Most swims have no long stretch without a rest, so a guess from a few would be far too slow.
    pub fn swim_pace(&self, day: Day) -> Option<Threshold<Pace>> {
        best_of(&self.swims, day)
            .filter(|best| !best.is_guess)
            .map(|best| best.giving(Pace(Pace::at_speed(best.value).0.round())))
    }
}

/// The best of the efforts before a day. With few of those, a guess from all that are near it.
fn best_of(efforts: &[(Day, f64)], day: Day) -> Option<Threshold<f64>> {
    let within = |span: Span| span.cut(efforts, |(day, _)| *day);
    let before = within(Span::ending(day - 1, EFFORT_DAYS));
    let is_guess = before.len() < EFFORTS_TO_KNOW;
    let near =
        if is_guess { within(Span { from: day - EFFORT_DAYS, to: day + GUESS_AHEAD_DAYS }) } else { before };
    let best = near.iter().map(|(_, value)| *value).reduce(f64::max)?;
    Some(Threshold::estimated(best, is_guess))
}

fn ftp_shown(ride: &Activity) -> Option<f64> {
    if ride.kind.has_a_motor() {
        return None;
    }
    let shown = ride.sensors.best_powers().iter().filter_map(|(time, power)| match *time {
        HOUR => Some(power.0),
        time if time == MINUTE * 20.0 => Some(power.0 * FTP_OF_BEST_20_MINUTES),
        _ => None,
    });
    let is_long = ride.duration.is_some_and(|duration| duration >= MINUTE * 40.0);
    let of_whole = ride.sensors.ride_power().filter(|_| is_long).map(|power| power.0);
    shown.reduce(f64::max).or(of_whole).filter(|watts| (30.0..700.0).contains(watts))
}

fn swim_speed_shown(swim: &Activity) -> Option<f64> {
    let speeds = swim.sensors.bests().map(|best| {
        let speed = best.distance.0 / best.time.0;
        if best.distance == Metres(400.0) { speed * SWIM_THRESHOLD_OF_BEST_400 } else { speed }
    });
    speeds.reduce(f64::max).filter(|speed| (0.2..2.0).contains(speed))
}
