//! A marathoner, two thirds through a plan, whose watch gives its own load.

use chrono::Datelike;

use super::diary::Diary;
use super::outing::Leg;
use super::{ILL, Life};
use crate::model::activity::LapRole;
use crate::model::activity_type::ActivityType;
use crate::model::day::Day;
use crate::model::plan::Planned;
use crate::model::units::{KILOMETRE, Metres, Seconds};
use crate::model::workout::WorkoutType;

pub const LIFE: Life = Life {
    goal: Some(Seconds(3.0 * 3600.0 + 25.0 * 60.0)),
    has_device_load: true,
    week,
    ordinary_day,
    planned_day,
};

const LONG_RUNS_KM: [u32; 18] = [16, 18, 20, 15, 22, 24, 26, 18, 28, 0, 24, 30, 32, 22, 32, 24, 16, 0];

fn week(week: usize) -> [String; 7] {
    let easy = 7 + week.min(15usize.saturating_sub(week)).min(6) / 2;
    let quality = match week % 2 {
        0 => "Intervals 10 km with 5 x 1 km at 4:10/km".to_owned(),
        _ => format!("Tempo {} km at 4:40/km", easy + 1),
    };
    let (saturday, sunday) = match week {
        9 => ("Rest".to_owned(), "Half marathon race"),
        17 => ("Shakeout 3 km".to_owned(), "Marathon"),
        _ => (format!("Long run {} km", LONG_RUNS_KM[week]), "Rest"),
    };
    let friday = if week == 17 { "Rest" } else { "Cross-training 45 min" };
    [
        format!("Easy {easy} km"),
        quality,
        format!("Easy {} km (HR < 150)", easy + 3),
        format!("Easy {easy} km"),
        friday.to_owned(),
        saturday,
        sunday.to_owned(),
    ]
}

fn ride(diary: &mut Diary, day: Day, kilometres: f64) {
    diary.steadily(day, 18 * 60, ActivityType::Cycling, KILOMETRE * kilometres, 140.0, 124.0);
}

/// Every other time the watch has no laps, and the repeats are found in its samples.
fn intervals(diary: &mut Diary, day: Day, with_laps: bool) {
    let mut legs = vec![Leg::run(LapRole::WarmUp, Metres(2000.0), 340.0, 138.0)];
    for repeat in 0..5 {
        let tiring = if repeat >= 3 { 7.0 } else { 0.0 };
        legs.push(Leg::run(LapRole::Work, KILOMETRE, 246.0 + tiring + diary.noise(), 172.0));
        legs.push(Leg::run(LapRole::Recovery, Metres(300.0), 400.0, 145.0));
    }
    legs.push(Leg::run(LapRole::CoolDown, Metres(1500.0), 345.0, 146.0));
    diary.train(day, 7 * 60, ActivityType::Running, &legs, with_laps);
}

/// A day before the plan: five runs a week, more in some seasons, and a 10K race now and then.
fn ordinary_day(diary: &mut Diary, day: Day) {
    use chrono::Weekday::{Fri, Mon, Sat, Sun, Thu, Tue, Wed};
    let season = KILOMETRE * (1.0 + 0.15 * (f64::from(day.date().ordinal()) / 58.0).sin());
    let is_race_week = day.date().iso_week().week().is_multiple_of(13);
    match day.date().weekday() {
        Mon | Wed | Thu => diary.run(day, season * 8.0, 338.0, 141.0),
        Tue => diary.run(day, season * 9.0, 300.0, 156.0),
        Fri => ride(diary, day, 20.0),
        Sat if is_race_week => diary.race(day, KILOMETRE * 10.0, 262.0, 173.0),
        Sat => diary.run(day, season * 16.0, 342.0, 144.0),
        Sun => {}
    }
}

/// A day of the plan, with its ordinary mishaps.
fn planned_day(diary: &mut Diary, planned: &Planned, day_of_plan: i64) {
    let (day, distance) = (planned.date, planned.workout.distance.unwrap_or_default());
    match (day_of_plan, planned.workout.kind) {
        // Missed.
        (10 | 36 | 39 | 73, _) => {}
        _ if ILL.contains(&day_of_plan) => {}
        // A day late.
        (19 | 82, _) => diary.run(day + 1, distance * 0.97, 340.0, 145.0),
        // On a rest day.
        (27, _) => ride(diary, day, 42.0),
        // Cut short, and walked, after the illness.
        (54, _) => diary.run(day, distance * 0.6, 352.0, 149.0),
        (56, _) => diary.steadily(day, 12 * 60, ActivityType::Walking, distance * 0.9, 690.0, 101.0),
        // Too hard.
        (30 | 79, _) => diary.run(day, distance, 305.0, 158.0),
        (_, WorkoutType::Intervals) => intervals(diary, day, day_of_plan / 14 % 2 == 1),
        (_, WorkoutType::Tempo) => diary.run(day, distance, 281.0, 162.0),
        (_, WorkoutType::Race) => diary.race(day, distance, 266.0, 171.0),
        (_, WorkoutType::Cross) => ride(diary, day, 20.0),
        (_, WorkoutType::Rest) => {}
        _ => diary.run(day, distance, 332.0, 141.0),
    }
}
