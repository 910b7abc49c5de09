//! A made-up marathoner, written as Garmin's replies and a plan file, and read by the real parsers.

use anyhow::Result;
use chrono::{Datelike, TimeDelta};
use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Value, json};

use super::garmin::wellness::Family;
use super::garmin::{self, activity};
use super::{Reader, plans};
use crate::model::activity::{Lap, LapRole};
use crate::model::activity_type::ActivityType;
use crate::model::day::{Day, Span};
use crate::model::plan::{Edit, Plan, Planned, on_day};
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::model::units::{KILOMETRE, Metres, Pace, Seconds, round};
use crate::model::workout::WorkoutType;

pub const READER: Reader = Reader {
    source: Source::Demo,
    version: garmin::ACCOUNT.reader.version,
    read: |record| match record.id.kind {
        RecordKind::Laps => Vec::deserialize(&record.body).ok().map(Fact::Laps),
        _ => garmin::read(record),
    },
};

const GOAL: Seconds = Seconds(3.0 * 3600.0 + 25.0 * 60.0);
const WEEKS_DONE: i64 = 12;
const LONG_RUNS_KM: [u32; 18] = [16, 18, 20, 15, 22, 24, 26, 18, 28, 0, 24, 30, 32, 22, 32, 24, 16, 0];
/// The days of the plan, counted from its start, on which the athlete is ill.
const ILL: std::ops::RangeInclusive<i64> = 50..=52;

fn plan_file(start: Day) -> String {
    let mut csv = "date,workout\n".to_owned();
    for (week, long) in (0..).zip(LONG_RUNS_KM) {
        let easy = 7 + week.min(15 - week).clamp(0, 6) / 2;
        let quality = match week % 2 {
            0 => "Intervals 10 km with 5 x 1 km at 4:10/km".to_owned(),
            _ => format!("Tempo {} km at 4:40/km", easy + 1),
        };
        let (saturday, sunday) = match week {
            9 => ("Rest".to_owned(), "Half marathon race".to_owned()),
            17 => ("Shakeout 3 km".to_owned(), "Marathon".to_owned()),
            _ => (format!("Long run {long} km"), "Rest".to_owned()),
        };
        let friday = if week == 17 { "Rest" } else { "Cross-training 45 min" };
        let days = [
            format!("Easy {easy} km"),
            quality,
            format!("Easy {} km (HR < 150)", easy + 3),
            format!("Easy {easy} km"),
            friday.to_owned(),
            saturday,
            sunday,
        ];
        csv.extend((0..).zip(days).map(|(day, text)| format!("{},{text}\n", start + (week * 7 + day))));
    }
    csv
}

pub struct Demo {
    /// Items of Garmin's activity list, oldest first.
    pub activities: Vec<Record>,
    /// Laps and wellness.
    pub other_records: Vec<Record>,
    pub plan: Plan,
    /// The entries that the plan names.
    pub draft: plans::Draft,
}

pub fn make(years: u32, options: plans::Options) -> Result<Demo> {
    let today = options.today;
    let start = today.monday() - WEEKS_DONE * 7;
    let draft = plans::read(plan_file(start).as_bytes(), options)?;
    let planned = draft.planned();
    let mut athlete =
        Athlete { random: Rng::with_seed(42), items: Vec::new(), records: Vec::new(), strain: 2.4 };
    let history = Span::ending(today, (f64::from(years) * 365.25) as i64);
    for day in history.iter().filter(|day| *day > Day::EARLIEST) {
        athlete.night(day, ILL.contains(&(day - start)));
        match on_day(&planned, day).first() {
            _ if day == today => {}
            Some(planned) => athlete.planned_day(planned, day - start),
            None => athlete.ordinary_day(day),
        }
    }
    let edits =
        ILL.map(|day| Edit::Excuse { date: start + day, reason: Some("a cold".to_owned()) }).collect();
    Ok(Demo {
        activities: athlete.items.into_iter().map(|item| activity::record(item, Source::Demo)).collect(),
        other_records: athlete.records,
        plan: Plan { id: 1, goal: Some(GOAL), slots: draft.slots.clone(), edits },
        draft,
    })
}

struct Athlete {
    random: Rng,
    /// The activity list so far.
    items: Vec<Value>,
    records: Vec<Record>,
    /// Recent training, which shows in the next night's signals.
    strain: f64,
}

impl Athlete {
    /// Bell-shaped noise with an SD near 1.
    fn noise(&mut self) -> f64 {
        (self.random.f64() + self.random.f64() + self.random.f64() - 1.5) * 2.0
    }

    /// `minute` is of the day.
    fn train(
        &mut self,
        day: Day,
        minute: i64,
        kind: ActivityType,
        distance: Metres,
        pace: Pace,
        heart_rate: f64,
    ) {
        let distance = distance * (1.0 + 0.006 * self.noise().abs());
        let duration = (pace * (1.0 + 0.008 * self.noise())).over(distance);
        let heart_rate = (heart_rate + 2.0 * self.noise()).round();
        let load = duration.0 / 60.0 * ((heart_rate - 120.0) / 36.0).exp() * 0.62;
        self.strain += load / 100.0;
        self.items.push(json!({
            "activityId": self.next_id(),
            "activityName": format!("Morning {}", kind.sport().noun()),
            "startTimeLocal": day.midnight() + TimeDelta::minutes(minute),
            "activityType": { "typeKey": kind },
            "distance": round(distance.0, 1), "duration": round(duration.0, 1),
            "averageHR": heart_rate, "maxHR": (heart_rate + 14.0).min(187.0), "activityTrainingLoad": round(load, 1),
        }));
    }

    fn next_id(&self) -> usize {
        10_000_001 + self.items.len()
    }

    fn run(&mut self, day: Day, distance: Metres, pace: f64, heart_rate: f64) {
        self.train(day, 7 * 60, ActivityType::Running, distance, Pace(pace), heart_rate);
    }

    fn race(&mut self, day: Day, distance: Metres, pace: f64, heart_rate: f64) {
        self.run(day, distance, pace, heart_rate);
        if let Some(item) = self.items.last_mut() {
            item["eventType"] = json!({ "typeKey": "race" });
        }
    }

    fn ride(&mut self, day: Day, kilometres: f64) {
        self.train(day, 18 * 60, ActivityType::Cycling, KILOMETRE * kilometres, Pace(140.0), 124.0);
    }

    fn intervals(&mut self, day: Day, distance: Metres) {
        let lap = |role, metres: f64, pace: f64| Lap {
            distance: Some(Metres(metres)),
            duration: Some(Pace(pace).over(Metres(metres))),
            ..Lap::new(role)
        };
        let mut laps = vec![lap(LapRole::WarmUp, 2000.0, 340.0)];
        for _ in 0..5 {
            laps.push(lap(LapRole::Work, 1000.0, 250.0 + 4.0 * self.noise()));
            laps.push(lap(LapRole::Recovery, 300.0, 400.0));
        }
        laps.push(lap(LapRole::CoolDown, 1500.0, 345.0));
        self.records.push(Record::new(Source::Demo, RecordKind::Laps, self.next_id(), json!(laps)));
        self.run(day, distance, 305.0, 157.0);
    }

    /// A day before the plan: five runs a week, more in some seasons, and a 10K race now and then.
    fn ordinary_day(&mut self, day: Day) {
        use chrono::Weekday::{Fri, Mon, Sat, Sun, Thu, Tue, Wed};
        if self.random.f64() < 0.08 {
            return;
        }
        let season = KILOMETRE * (1.0 + 0.15 * (f64::from(day.date().ordinal()) / 58.0).sin());
        let is_race_week = day.date().iso_week().week().is_multiple_of(13);
        match day.date().weekday() {
            Mon | Wed | Thu => self.run(day, season * 8.0, 338.0, 141.0),
            Tue => self.run(day, season * 9.0, 300.0, 156.0),
            Fri => self.ride(day, 20.0),
            Sat if is_race_week => self.race(day, KILOMETRE * 10.0, 262.0, 173.0),
            Sat => self.run(day, season * 16.0, 342.0, 144.0),
            Sun => {}
        }
    }

    /// A day of the plan, with its ordinary mishaps.
    fn planned_day(&mut self, planned: &Planned, day_of_plan: i64) {
        let (day, distance) = (planned.date, planned.workout.distance.unwrap_or_default());
        match (day_of_plan, planned.workout.kind) {
            // Missed.
            (10 | 36 | 39 | 73, _) => {}
            _ if ILL.contains(&day_of_plan) => {}
            // A day late.
            (19 | 82, _) => self.run(day + 1, distance * 0.97, 340.0, 145.0),
            // On a rest day.
            (27, _) => self.ride(day, 42.0),
            // Cut short, and walked, after the illness.
            (54, _) => self.run(day, distance * 0.6, 352.0, 149.0),
            (56, _) => self.train(day, 12 * 60, ActivityType::Walking, distance * 0.9, Pace(690.0), 101.0),
            // Too hard.
            (30 | 79, _) => self.run(day, distance, 305.0, 158.0),
            (_, WorkoutType::Intervals) => self.intervals(day, distance),
            (_, WorkoutType::Tempo) => self.run(day, distance, 281.0, 162.0),
            (_, WorkoutType::Race) => self.race(day, distance, 266.0, 171.0),
            (_, WorkoutType::Cross) => self.ride(day, 20.0),
            (_, WorkoutType::Rest) => {}
            _ => self.run(day, distance, 332.0, 141.0),
        }
    }

    fn night(&mut self, day: Day, is_ill: bool) {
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
