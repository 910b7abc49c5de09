//! Turns a step's target into numbers, by the thresholds and the race outlook of the day.

use std::ops::RangeInclusive;

use super::Grader;
use crate::judge::activities::{Activity, Sensor};
use crate::judge::thresholds::zones;
use crate::model::activity::Sport;
use crate::model::day::Day;
use crate::model::target::{Gauge, HeartUnit, NamedPace, PaceName, PowerUnit, Target};
use crate::model::thresholds::{Threshold, Thresholds};
use crate::model::units::{Bpm, MARATHON, Pace, Watts};
use crate::model::workout::PaceTarget;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Range {
    Pace(PaceTarget),
    /// With no lower end, it is a cap.
    Heart(Option<Bpm>, Bpm),
    Power(Watts, Watts),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Aim {
    pub range: Range,
    /// What the numbers rest on, where the plan did not give them: `threshold pace, estimated`.
    pub basis: Option<String>,
    /// The threshold is the least that it can be, so to exceed the aim proves nothing.
    pub may_be_low: bool,
}

/// All that a target's meaning depends on.
pub struct Occasion<'a> {
    pub sport: Sport,
    pub day: Day,
    pub thresholds: Thresholds,
    pub has_distance: bool,
    /// Those that there are to go by, the most telling first.
    pub gauges: [Option<Gauge>; 3],
    pub doubt_of_heart: Option<&'a str>,
}

impl<'a> Occasion<'a> {
    fn of(activity: &'a Activity) -> Occasion<'a> {
        let Activity { sport, day, thresholds, ref sensors, .. } = *activity;
        let has_power = sensors.mean_power().is_some() && sensors.believes(Sensor::Power);
        let has_distance = activity.distance.is_some();
        let gauges = [
            (sport == Sport::Ride && has_power).then_some(Gauge::Power),
            activity.believed_hr().map(|_| Gauge::Hr),
            (sport != Sport::Ride && activity.mean_hr.is_none() && has_distance).then_some(Gauge::Pace),
        ];
        Occasion {
            sport,
            day,
            thresholds,
            has_distance,
            gauges,
            doubt_of_heart: sensors.doubt_of(Sensor::Heart),
        }
    }
}

/// The error says what would give the target a meaning.
pub type Resolved = Result<Aim, String>;

/// What each name means, as shares of the threshold's speed, power and heart rate.
fn shares(name: PaceName) -> Option<[RangeInclusive<f64>; 3]> {
    Some(match name {
        PaceName::Easy => [0.74..=0.87, 0.5..=0.75, 0.65..=0.89],
        PaceName::Marathon => [0.92..=0.95, 0.76..=0.85, 0.88..=0.96],
        PaceName::Tempo => [0.92..=1.0, 0.76..=0.9, 0.88..=1.0],
        PaceName::SweetSpot => [0.94..=0.97, 0.88..=0.94, 0.91..=0.98],
        PaceName::Threshold => [0.98..=1.01, 0.95..=1.05, 0.94..=1.03],
        PaceName::Interval => [1.06..=1.1, 1.06..=1.2, 0.96..=1.15],
        PaceName::Repetition => [1.12..=1.2, 1.2..=2.0, 0.85..=1.15],
        PaceName::Race | PaceName::Goal => return None,
    })
}

fn given(range: Range) -> Resolved {
    Ok(Aim { range, basis: None, may_be_low: false })
}

fn resting_on<T>(threshold: &Threshold<T>, what: &str, range: Range) -> Resolved {
    let basis = format!("{what}, {}", threshold.origin.phrase());
    Ok(Aim { range, basis: Some(basis), may_be_low: threshold.is_guess })
}

fn paces(pace: Pace, speeds: &RangeInclusive<f64>) -> PaceTarget {
    PaceTarget { fastest: pace * speeds.end().recip(), slowest: Some(pace * speeds.start().recip()) }
}

impl Grader<'_> {
    pub(super) fn aim(&self, target: Target, activity: &Activity) -> Option<Resolved> {
        self.aim_on(target, &Occasion::of(activity))
    }

    /// None for a target that is a feeling.
    pub(super) fn aim_on(&self, target: Target, occasion: &Occasion) -> Option<Resolved> {
        Some(match target {
            Target::Pace { .. } => given(Range::Pace(target.pace()?)),
            Target::Power { from, to, unit: PowerUnit::Watts } => given(Range::Power(Watts(from), Watts(to))),
            Target::Power { from, to, unit: PowerUnit::OfFtp } => {
                by_ftp(occasion, &(from / 100.0..=to / 100.0))
            }
            Target::Hr { from, to, unit } => by_heart_unit(occasion, from, to, unit),
            Target::Zone { from, to, of } => self.by_zone(occasion, &(from..=to), of),
            Target::Named(named) => self.by_name(occasion, named),
            Target::Effort { .. } => return None,
        })
    }

    fn by_zone(&self, occasion: &Occasion, asked: &RangeInclusive<u8>, gauge: Option<Gauge>) -> Resolved {
        let by = |gauge| match gauge {
            Gauge::Power => by_ftp(occasion, &zones::power(asked)),
            Gauge::Pace => self.by_threshold_pace(occasion, &zones::speed(asked)),
            Gauge::Hr => {
                let thresholds = &occasion.thresholds;
                let (floors, rates) = (known_rate(thresholds.floors)?, zones::heart_rate(asked, thresholds));
                let low = Some(Bpm(*rates.start())).filter(|low| low.0 > 0.0);
                resting_on(&floors, "zones", Range::Heart(low, Bpm(*rates.end())))
            }
        };
        match gauge {
            Some(gauge) => by(gauge),
            None => first_that_serves(occasion, by),
        }
    }

    fn by_name(&self, occasion: &Occasion, named: NamedPace) -> Resolved {
        let is_paced = matches!(occasion.sport, Sport::Run | Sport::Swim) && occasion.has_distance;
        if !is_paced {
            let [_, power, heart] =
                shares(named.name).ok_or("a race's pace is known only for a run with a distance")?;
            return first_that_serves(occasion, |gauge| match gauge {
                Gauge::Power => by_ftp(occasion, &power),
                _ => by_threshold_hr(occasion, &heart),
            });
        }
        if let (PaceName::Threshold, Some(middle), Some(leeway)) =
            (named.name, named.percent, named.percent_leeway)
        {
            return self.by_threshold_pace(
                occasion,
                &((middle - leeway).max(1.0) / 100.0..=(middle + leeway) / 100.0),
            );
        }
        let mut aim = self.named_pace(occasion, named)?;
        if let Range::Pace(PaceTarget { fastest, slowest }) = aim.range {
            let adjusted = |pace: Pace| {
                pace * (100.0 / named.percent.unwrap_or(100.0)) + named.offset_s_per_km.unwrap_or_default()
            };
            aim.range =
                Range::Pace(PaceTarget { fastest: adjusted(fastest), slowest: slowest.map(adjusted) });
        }
        Ok(aim)
    }

    fn named_pace(&self, occasion: &Occasion, named: NamedPace) -> Resolved {
        let exactly = |pace| Range::Pace(paces(pace, &(1.0..=1.0)));
        let has_typed_pace = self.history.thresholds.run_pace(occasion.day, None).is_some();
        let race = match named.name {
            PaceName::Marathon => Some(MARATHON).filter(|_| !has_typed_pace),
            _ => named.race_m,
        };
        if named.name == PaceName::Goal {
            let pace = self
                .goal_pace
                .ok_or("goal pace needs a race with a distance in the plan, and `formd plan goal`")?;
            return Ok(Aim { range: exactly(pace), basis: Some("goal pace".to_owned()), may_be_low: false });
        }
        let fitness = self.fitness_before(occasion.day).filter(|_| occasion.sport == Sport::Run);
        match (race.zip(fitness), shares(named.name)) {
            (Some((distance, fitness)), _) => {
                let pace = fitness.race_pace(distance);
                resting_on(&pace, "the race outlook", exactly(pace.value))
            }
            (None, Some([speeds, ..])) => self.by_threshold_pace(occasion, &speeds),
            (None, None) => Err("that pace needs a recent race or hard run to go by".to_owned()),
        }
    }

    fn by_threshold_pace(&self, occasion: &Occasion, speeds: &RangeInclusive<f64>) -> Resolved {
        let threshold = match occasion.sport {
            Sport::Run => {
                let estimate = self.fitness_before(occasion.day).map(|fitness| fitness.threshold_pace());
                self.history.thresholds.run_pace(occasion.day, estimate)
            }
            _ => occasion.thresholds.pace,
        };
        let sport = occasion.sport;
        let threshold = threshold.ok_or_else(|| match sport {
            Sport::Run => {
                "that pace needs a recent race or hard run to go by, or `formd threshold set --pace`"
                    .to_owned()
            }
            _ => format!("that pace needs `formd threshold set --sport {sport} --pace`"),
        })?;
        let what = format!("threshold pace {}", self.units.sport_pace(sport, threshold.value));
        resting_on(&threshold, &what, Range::Pace(paces(threshold.value, speeds)))
    }
}

/// Where a target names no gauge: the first that there is, and that has a threshold.
fn first_that_serves(occasion: &Occasion, by: impl Fn(Gauge) -> Resolved) -> Resolved {
    let mut tried = occasion.gauges.iter().flatten().copied().map(&by);
    match tried.next() {
        Some(first) => first.or_else(|lack| tried.find(Result::is_ok).unwrap_or(Err(lack))),
        None => Err(occasion.doubt_of_heart.unwrap_or("no heart rate or power was recorded").to_owned()),
    }
}

fn by_ftp(occasion: &Occasion, shares: &RangeInclusive<f64>) -> Resolved {
    let sport =
        if occasion.sport == Sport::Ride { String::new() } else { format!("--sport {} ", occasion.sport) };
    let ftp = occasion.thresholds.ftp.filter(|ftp| !ftp.is_guess);
    let ftp = ftp.ok_or_else(|| format!("that power needs an FTP: `formd threshold set {sport}--ftp`"))?;
    let range = Range::Power(ftp.value * *shares.start(), ftp.value * *shares.end());
    resting_on(&ftp, &format!("FTP {}", ftp.value), range)
}

fn known_rate<T>(threshold: Threshold<T>) -> Result<Threshold<T>, String> {
    if threshold.is_guess {
        return Err("that needs your heart rates: `formd threshold set --max-hr` or `--hr`".to_owned());
    }
    Ok(threshold)
}

fn by_threshold_hr(occasion: &Occasion, shares: &RangeInclusive<f64>) -> Resolved {
    by_heart_unit(occasion, Some(shares.start() * 100.0), shares.end() * 100.0, HeartUnit::OfThreshold)
}

fn by_heart_unit(occasion: &Occasion, from: Option<f64>, to: f64, unit: HeartUnit) -> Resolved {
    let thresholds = &occasion.thresholds;
    let (top, name, bottom) = match unit {
        HeartUnit::Bpm => return given(Range::Heart(from.map(Bpm), Bpm(to))),
        HeartUnit::OfMaximum => (thresholds.max_hr, "maximum", 0.0),
        HeartUnit::OfThreshold => (thresholds.threshold_hr, "threshold", 0.0),
        HeartUnit::OfReserve => (thresholds.max_hr, "maximum", thresholds.resting_hr.value.0),
    };
    let top = known_rate(top)?;
    let rate = |percent: f64| Bpm((bottom + (top.value.0 - bottom) * percent / 100.0).round());
    resting_on(&top, &format!("{name} {:.0}", top.value.0), Range::Heart(from.map(rate), rate(to)))
}
