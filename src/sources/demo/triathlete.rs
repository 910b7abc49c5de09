//! A triathlete with a power meter and a pool, whose loads formd works out.

use chrono::Datelike;

use super::diary::{Diary, FTP};
use super::outing::Leg;
use super::{ILL, Life};
use crate::model::activity::{LapRole, Sport};
use crate::model::activity_type::ActivityType;
use crate::model::day::Day;
use crate::model::plan::Planned;
use crate::model::units::{HOUR, KILOMETRE, MINUTE, Metres, Seconds};
use crate::model::workout::WorkoutType;

pub const LIFE: Life = Life { goal: None, has_device_load: false, week, ordinary_day, planned_day };

const LAST_WEEK: usize = 17;

fn week(week: usize) -> [String; 7] {
    let build = (week % 4).min(2);
    let (saturday, sunday) = match week {
        LAST_WEEK => ("Rest".to_owned(), "Triathlon race".to_owned()),
        _ => (format!("Bike {} min Z2", 120 + 20 * build), format!("Long run {} km", 12 + 2 * build)),
    };
    [
        "Swim 2000 m with 10 x 100 m at 1:45/100m, 20 s rest".to_owned(),
        "Bike 75 min with 3 x 12 min at 95% FTP, 5 min recovery".to_owned(),
        "Run 9 km with 5 km at threshold".to_owned(),
        "Swim 2400 m".to_owned(),
        "Rest".to_owned(),
        saturday,
        sunday,
    ]
}

fn swim(diary: &mut Diary, day: Day, is_a_set: bool) {
    let (count, each, pace) = if is_a_set { (10, 100.0, 1050.0) } else { (4, 350.0, 1150.0) };
    let mut legs = vec![Leg::swim(LapRole::WarmUp, Metres(600.0), 1230.0), Leg::rest(MINUTE)];
    for _ in 0..count {
        legs.extend([
            Leg::swim(LapRole::Work, Metres(each), pace + 12.0 * diary.noise()),
            Leg::rest(Seconds(20.0)),
        ]);
    }
    legs.push(Leg::swim(LapRole::CoolDown, Metres(400.0), 1260.0));
    diary.train(day, 6 * 60 + 30, ActivityType::LapSwimming, &legs, true);
}

/// On a trainer that marks no laps. `shares` are of FTP.
fn intervals(diary: &mut Diary, day: Day, shares: [f64; 3]) {
    let mut legs = vec![Leg::ride(LapRole::WarmUp, MINUTE * 15.0, 150.0)];
    for share in shares {
        legs.push(Leg::ride(LapRole::Work, MINUTE * 12.0, FTP.0 * share + 2.0 * diary.noise()));
        legs.push(Leg::ride(LapRole::Recovery, MINUTE * 5.0, 125.0));
    }
    legs.push(Leg::ride(LapRole::CoolDown, MINUTE * 9.0, 135.0));
    diary.train(day, 18 * 60, ActivityType::IndoorCycling, &legs, false);
}

fn ride(diary: &mut Diary, day: Day, duration: Seconds, share: f64) {
    let leg = Leg::ride(
        LapRole::Work,
        duration * (1.0 + 0.02 * diary.noise()),
        FTP.0 * share + 4.0 * diary.noise(),
    );
    diary.train(day, 9 * 60, ActivityType::RoadBiking, &[leg], false);
}

fn threshold_run(diary: &mut Diary, day: Day) {
    let legs = [
        Leg::run(LapRole::WarmUp, KILOMETRE * 2.0, 350.0, 136.0),
        Leg::run(LapRole::Work, KILOMETRE * 5.0, 279.0 + 2.0 * diary.noise(), 166.0),
        Leg::run(LapRole::CoolDown, KILOMETRE * 2.0, 355.0, 145.0),
    ];
    diary.train(day, 7 * 60, ActivityType::Running, &legs, false);
}

fn ordinary_day(diary: &mut Diary, day: Day) {
    use chrono::Weekday::{Fri, Mon, Sat, Sun, Thu, Tue, Wed};
    let is_race_week = day.date().iso_week().week().is_multiple_of(9);
    match day.date().weekday() {
        Mon | Thu => swim(diary, day, false),
        Tue => intervals(diary, day, [0.88; 3]),
        Wed => diary.run(day, KILOMETRE * 8.0, 345.0, 141.0),
        Fri => {}
        Sat => ride(diary, day, HOUR * 2.0, 0.66),
        Sun if is_race_week => diary.race(day, KILOMETRE * 10.0, 269.0, 173.0),
        Sun => diary.run(day, KILOMETRE * 12.0, 350.0, 143.0),
    }
}

fn planned_day(diary: &mut Diary, planned: &Planned, day_of_plan: i64) {
    let (day, workout) = (planned.date, &planned.workout);
    match (day_of_plan, workout.sport, workout.kind) {
        // Missed.
        (17 | 37 | 73, ..) | (.., WorkoutType::Rest | WorkoutType::Race) => {}
        _ if ILL.contains(&day_of_plan) => {}
        // Too easy after the illness, faded, and a group ride that got out of hand.
        (57, ..) => intervals(diary, day, [0.84, 0.83, 0.8]),
        (78, ..) => intervals(diary, day, [0.98, 0.97, 0.91]),
        (33 | 82, ..) => ride(diary, day, workout.duration.unwrap_or(HOUR), 0.86),
        (_, Sport::Swim, kind) => swim(diary, day, kind == WorkoutType::Intervals),
        (_, Sport::Ride, WorkoutType::Intervals | WorkoutType::Tempo) => intervals(diary, day, [0.95; 3]),
        (_, Sport::Ride, _) => ride(diary, day, workout.duration.unwrap_or(HOUR), 0.67),
        (.., WorkoutType::Tempo) => threshold_run(diary, day),
        _ => diary.run(day, workout.distance.unwrap_or_default(), 348.0, 142.0),
    }
}
