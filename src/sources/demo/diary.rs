//! What a made-up athlete did and how they slept, written as Garmin's replies.

use chrono::TimeDelta;
use fastrand::Rng;
use serde_json::{Value, json};

use super::outing::{self, Leg, mean};
use crate::analysis;
use crate::model::activity::{ActivityId, LapRole, Recording, Start};
use crate::model::activity_type::ActivityType;
use crate::model::day::Day;
use crate::model::record::{Record, RecordKind};
use crate::model::source::Source;
use crate::model::units::{HOUR, Metres, Seconds, Watts, round};
use crate::sources::garmin::wellness::Family;

pub const FTP: Watts = Watts(250.0);
const MAX_HR: f64 = 187.0;

pub struct Diary {
    random: Rng,
    /// The activity list so far.
    pub items: Vec<Value>,
    /// Original files and wellness.
    pub records: Vec<Record>,
    /// Activities have samples from this day on.
    sampled_from: Day,
    has_device_load: bool,
    /// Recent training, which shows in the next night's signals.
    strain: f64,
}

impl Diary {
    pub fn new(sampled_from: Day, has_device_load: bool) -> Diary {
        let random = Rng::with_seed(42);
        Diary { random, items: Vec::new(), records: Vec::new(), sampled_from, has_device_load, strain: 2.4 }
    }

    pub fn noise(&mut self) -> f64 {
        outing::noise(&mut self.random)
    }

    /// Now and then, life gets in the way.
    pub fn has_time_to_train(&mut self) -> bool {
        self.random.f64() >= 0.08
    }

    /// `minute` is of the day.
    pub fn train(&mut self, day: Day, minute: i64, kind: ActivityType, legs: &[Leg], with_laps: bool) {
        let id = 10_000_001 + self.items.len();
        let start = day.midnight() + TimeDelta::minutes(minute);
        let time = |legs: &mut dyn Iterator<Item = &Leg>| Seconds(legs.map(Leg::seconds).sum::<u32>().into());
        let (duration, moving) =
            (time(&mut legs.iter()), time(&mut legs.iter().filter(|leg| leg.distance.0 > 0.0)));
        let heart_rate = mean(legs, |leg| leg.heart_rate).map(f64::round);
        let highest = legs.iter().filter_map(|leg| leg.heart_rate).reduce(f64::max);
        let normalized = mean(legs, |leg| Some(leg.power?.0.powi(4))).map(|mean| mean.powf(0.25).round());
        let intensity = normalized.map(|power| round(power / FTP.0, 3));
        let load = duration.0 / 60.0 * ((heart_rate.unwrap_or(135.0) - 120.0) / 36.0).exp() * 0.62;
        self.strain += load / 100.0;
        self.items.push(json!({
            "activityId": id,
            "activityName": format!("{} {}", if minute < 12 * 60 { "Morning" } else { "Afternoon" }, kind.sport().noun()),
            "startTimeLocal": start,
            "activityType": { "typeKey": kind },
            "distance": round(legs.iter().map(|leg| leg.distance.0).sum(), 1),
            "duration": duration, "movingDuration": moving,
            "averageHR": heart_rate, "maxHR": highest.map(|rate| (rate + 14.0).min(MAX_HR).round()),
            "activityTrainingLoad": self.has_device_load.then(|| round(load, 1)),
            "avgPower": mean(legs, |leg| Some(leg.power?.0)).map(f64::round), "normPower": normalized,
            "intensityFactor": intensity,
            "trainingStressScore": intensity.map(|intensity| round(duration / HOUR * intensity.powi(2) * 100.0, 1)),
        }));
        if day >= self.sampled_from {
            let blank = Recording::new(ActivityId(id.to_string()), Source::Demo, Start::Local(start), kind);
            self.add_original(blank, legs, with_laps);
        }
    }

    fn add_original(&mut self, blank: Recording, legs: &[Leg], with_laps: bool) {
        let laps = if with_laps { outing::laps(legs) } else { Vec::new() };
        let samples = outing::samples(blank.sport, legs, &laps, &mut self.random.fork());
        let capture = analysis::capture(&samples).ok().flatten();
        let file = Recording {
            laps,
            duration: capture.as_ref().map(|capture| capture.analysis.timer),
            samples: capture.as_ref().map(|capture| capture.id.clone()),
            ..blank
        };
        self.records.push(
            Record::new(Source::Demo, RecordKind::Original, &file.id, json!(file)).with_samples(capture),
        );
    }

    /// At one effort, and never quite as meant.
    pub fn steadily(
        &mut self,
        day: Day,
        minute: i64,
        kind: ActivityType,
        distance: Metres,
        pace: f64,
        heart_rate: f64,
    ) {
        let distance = distance * (1.0 + 0.006 * self.noise().abs());
        let (pace, heart_rate) = (pace * (1.0 + 0.008 * self.noise()), heart_rate + 2.0 * self.noise());
        self.train(day, minute, kind, &[Leg::run(LapRole::Work, distance, pace, heart_rate)], false);
    }

    pub fn run(&mut self, day: Day, distance: Metres, pace: f64, heart_rate: f64) {
        self.steadily(day, 7 * 60, ActivityType::Running, distance, pace, heart_rate);
    }

    pub fn race(&mut self, day: Day, distance: Metres, pace: f64, heart_rate: f64) {
        self.run(day, distance, pace, heart_rate);
        if let Some(item) = self.items.last_mut() {
            item["eventType"] = json!({ "typeKey": "race" });
        }
    }

    pub fn night(&mut self, day: Day, is_ill: bool) {
        self.strain *= 0.75;
        let toll = (self.strain - 2.4) * 0.35 + if is_ill { 5.5 } else { 0.0 };
        let hours = 7.4 + 0.55 * self.noise() - if is_ill { 2.1 } else { 0.0 };
        let mut around = |level: f64, per_toll: f64, sd: f64| level + per_toll * toll + sd * self.noise();
        let mut rows: Vec<(Family, Value)> = vec![
            (
                Family::Daily,
                json!({
                    "heartRate": { "restingValue": around(48.0, 2.0, 1.4).round() },
                    "movement": { "steps": { "value": around(12_000.0, -1200.0, 2200.0).round() } },
                    "stress": { "avgLevel": around(27.0, 4.0, 4.0).round() },
                    "bodyBattery": { "maxValue": around(80.0, -8.0, 6.0).round().min(100.0) },
                }),
            ),
            (
                Family::Sleep,
                json!({
                    "sleepTimeSeconds": (hours * 60.0).round() * 60.0,
                    "sleepScores": { "overall": { "value": around(22.0 + hours * 8.0, -2.0, 3.0).round().min(100.0) } },
                }),
            ),
            (Family::Hrv, json!({ "lastNightAvg": around(62.0, -5.5, 5.0).round() })),
        ];
        if day == day.monday() {
            rows.push((
                Family::Weight,
                json!({ "latestWeight": { "weight": round(around(68.0, 0.0, 0.4), 1) * 1000.0 } }),
            ));
            rows.push((
                Family::Vo2max,
                json!({ "generic": { "vo2MaxPreciseValue": round(around(51.0, 0.0, 0.3), 1) } }),
            ));
        }
        for (family, mut row) in rows {
            row["calendarDate"] = json!(day);
            self.records.extend(family.record(Source::Demo, row));
        }
    }
}
