//! One made-up activity: its totals, and the samples that a watch would have recorded.

use std::f64::consts::TAU;

use fastrand::Rng;

use crate::model::activity::{Lap, LapRole, Sport};
use crate::model::analysis::Grading;
use crate::model::samples::{Outline, Point, Samples, decimetres};
use crate::model::units::{Metres, Pace, Seconds, Watts};

/// The heart closes this share of its gap each second, and drifts up by so many beats an hour.
const HEART_RESPONSE: f64 = 1.0 / 30.0;
const HEART_DRIFT: f64 = 4.0;
const HILL_METRES: f64 = 7.0;
const HILL_EVERY: f64 = 2600.0;

/// A part of an activity at one effort.
#[derive(Clone, Copy)]
pub struct Leg {
    pub role: LapRole,
    pub distance: Metres,
    pub duration: Seconds,
    pub heart_rate: Option<f64>,
    pub power: Option<Watts>,
}

impl Leg {
    pub fn run(role: LapRole, distance: Metres, pace: f64, heart_rate: f64) -> Leg {
        Leg { heart_rate: Some(heart_rate), ..Leg::swim(role, distance, pace) }
    }

    pub fn swim(role: LapRole, distance: Metres, pace: f64) -> Leg {
        Leg { role, distance, duration: Pace(pace).over(distance), heart_rate: None, power: None }
    }

    pub fn ride(role: LapRole, duration: Seconds, watts: f64) -> Leg {
        let distance = Metres(duration.0 * 1.45 * watts.cbrt());
        Leg { role, distance, duration, heart_rate: Some(72.0 + watts * 0.35), power: Some(Watts(watts)) }
    }

    pub fn rest(duration: Seconds) -> Leg {
        Leg { role: LapRole::Recovery, distance: Metres(0.0), duration, heart_rate: None, power: None }
    }

    pub fn seconds(&self) -> u32 {
        self.duration.0.round() as u32
    }
}

/// Bell-shaped noise with an SD near 1.
pub fn noise(random: &mut Rng) -> f64 {
    (random.f64() + random.f64() + random.f64() - 1.5) * 2.0
}

/// Over the time of the legs that have the value.
pub fn mean(legs: &[Leg], value: impl Fn(&Leg) -> Option<f64>) -> Option<f64> {
    let known = legs.iter().filter_map(|leg| Some((value(leg)? * leg.duration.0, leg.duration.0)));
    known.reduce(|a, b| (a.0 + b.0, a.1 + b.1)).map(|(total, time)| total / time)
}

pub fn laps(legs: &[Leg]) -> Vec<Lap> {
    let lap = |start: &mut f64, leg: &Leg| {
        let duration = Seconds(leg.seconds().into());
        let lap = Lap {
            start: Some(Seconds(*start)),
            distance: Some(leg.distance).filter(|distance| distance.0 > 0.0),
            duration: Some(duration),
            ..Lap::new(leg.role)
        };
        *start += duration.0;
        Some(lap)
    };
    legs.iter().scan(0.0, lap).collect()
}

pub fn samples(sport: Sport, legs: &[Leg], laps: &[Lap], random: &mut Rng) -> Samples {
    let is_on_foot = matches!(sport, Sport::Run | Sport::Walk);
    let whole: u32 = legs.iter().map(Leg::seconds).sum();
    let mut points = vec![Point { distance_dm: Some(0), ..Point::default() }];
    let (mut before, mut heart) = (0.0, 100.0);
    for leg in legs {
        let places = places(leg, before, is_on_foot, random);
        for place in places {
            let second = points.len() as u32;
            let drift = HEART_DRIFT * (f64::from(second) - f64::from(whole) / 2.0) / 3600.0;
            heart +=
                (leg.heart_rate.unwrap_or_default() + drift + 8.0 * noise(random) - heart) * HEART_RESPONSE;
            let cadence =
                if sport == Sport::Run { 154.0 + 7.0 * leg.distance.0 / leg.duration.0 } else { 88.0 };
            points.push(Point {
                second,
                distance_dm: decimetres(place),
                height_dm: decimetres(height_at(place)).filter(|_| sport != Sport::Swim),
                heart_rate: leg.heart_rate.map(|_| heart.round() as u8),
                power: leg.power.map(|power| (power.0 * (1.0 + 0.05 * noise(random))) as u16),
                cadence: matches!(sport, Sport::Run | Sport::Ride).then(|| (cadence + noise(random)) as u16),
            });
        }
        before += leg.distance.0;
    }
    let lap_starts = laps.iter().filter_map(|lap| lap.start).map(|start| start.0 as u32).collect();
    Samples::new(Outline { sport, pauses: Vec::new(), has_unmarked_pauses: false, lap_starts }, points)
}

fn height_at(metres: f64) -> f64 {
    40.0 + HILL_METRES * (metres / HILL_EVERY * TAU).sin()
}

/// The distance at the end of each of a leg's seconds. A runner slows on the way up.
fn places(leg: &Leg, before: f64, is_on_foot: bool, random: &mut Rng) -> Vec<f64> {
    let (speed, mut covered, mut places) = (leg.distance.0 / leg.duration.0, 0.0, Vec::new());
    for _ in 0..leg.seconds() {
        let gradient =
            if is_on_foot { height_at(before + covered + 1.0) - height_at(before + covered) } else { 0.0 };
        covered += speed * (1.0 + 0.04 * noise(random)) / Grading::of_gradient(gradient).factor().sqrt();
        places.push(covered);
    }
    let to_length = if covered > 0.0 { leg.distance.0 / covered } else { 0.0 };
    places.into_iter().map(|place| before + place * to_length).collect()
}
