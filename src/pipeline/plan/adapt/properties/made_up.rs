//! A random athlete: a plan, what became of it so far, and last night.

use chrono::TimeDelta;
use fastrand::Rng;

use crate::judge::judge;
use crate::judge::plan::edits::edited;
use crate::model::account::{Connection, SyncStatus, UploadMark};
use crate::model::activity::{ActivityId, Correction, Recording, Sport, Start};
use crate::model::activity_type::ActivityType;
use crate::model::day::{Day, Span};
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::{Judgment, PlanDay, Row};
use crate::model::labels::Verdict;
use crate::model::metric::{Metric, Reading};
use crate::model::plan::{Edit, Plan, Planned, on_day, span_of};
use crate::model::source::Source;
use crate::model::units::{KILOMETRE, MINUTE, Pace, Unit};
use crate::model::workout::{Workout, WorkoutType};
use crate::sources::plans::{self, Draft, Options};

const START: Day = Day::literal(2026, 3, 2);
const WEEKS: i64 = 9;

/// From Monday. `#` is a distance of about 8, and `~` a time of about 45 minutes; doubled, each is about twice that.
const PATTERNS: [[&str; 7]; 7] = [
    ["", "Tempo ~ min", "", "", "Intervals # mi", "", "Easy run ~~ min"],
    ["Rest", "Intervals # km", "Rest", "Rest", "Tempo # km", "Rest", "Easy ## km"],
    ["Rest", "Intervals # km", "Easy # km", "Tempo # km", "Rest", "Easy # km", "Long ## km"],
    ["Easy # mi", "Rest", "Tempo # mi", "Easy # mi|Strength 30 min", "Rest", "Long ## mi", "Cross ~ min"],
    ["", "Easy run ~ min", "", "6 x 3 min hard, 2 min jog", "", "", "Long run ~~ min"],
    [
        "Rest",
        "Bike intervals ~ min",
        "Ride ~~ min",
        "",
        "Tempo ride ~ min",
        "Long ride ~~~ min",
        "Ride #0 km",
    ],
    [
        "Swim 2000 m",
        "Bike intervals ~ min|Easy run # km",
        "Tempo run # km",
        "Swim ~ min",
        "Rest",
        "Long ride ~~~ min",
        "Long run ## km",
    ],
];

pub struct Athlete {
    pub facts: Facts,
    pub rules: Rules,
    pub today: Day,
}

pub fn plan(seed: u64) -> Draft {
    let mut random = Rng::with_seed(seed);
    let pattern = random.choice(PATTERNS).unwrap();
    let race = random.choice(["Half marathon", "10K race", "Marathon", "Easy 5 km"]).unwrap();
    let (size, tune_up) = (0.6 + random.f64() * 0.7, random.i64(14..WEEKS * 21));
    let mut text = "date,workout\n".to_owned();
    for day in 0..WEEKS * 7 {
        let cell = match day {
            _ if day == WEEKS * 7 - 1 => race,
            _ if day == tune_up => random.choice(["10K race", "Half marathon"]).unwrap(),
            _ => pattern[day as usize % 7],
        };
        let factor = size * if random.u8(..60) == 0 { 1.7 } else { 0.9 + random.f64() * 0.2 };
        let figure = |usual: f64| (usual * factor).round().to_string();
        let cell = cell.replace("##", &figure(17.0)).replace('#', &figure(8.0));
        let cell =
            cell.replace("~~~", &figure(170.0)).replace("~~", &figure(95.0)).replace('~', &figure(45.0));
        text.extend(
            cell.split('|')
                .filter(|cell| !cell.is_empty())
                .map(|cell| format!("{},\"{cell}\"\n", START + day)),
        );
    }
    let options = Options { unit: None, anchor: None, timezone: chrono_tz::UTC, today: START };
    plans::read(text.as_bytes(), options).unwrap()
}

fn run(kind: WorkoutType, km: f64) -> Workout {
    Workout { sport: Sport::Run, kind, distance: Some(KILOMETRE * km), ..Workout::rest() }
}

impl Athlete {
    fn with(draft: &Draft) -> Athlete {
        let plan = Plan { id: 1, slots: draft.slots.clone(), ..Plan::default() };
        let connections = vec![Connection { source: Source::Garmin, key_expires: None }];
        let facts = Facts { plans: vec![plan], library: draft.library.clone(), ..Facts::default() };
        Athlete { facts, rules: Rules { connections, ..Rules::default() }, today: START }
    }

    pub fn made_up(seed: u64, draft: &Draft) -> Athlete {
        let (mut athlete, mut random) = (Athlete::with(draft), Rng::with_seed(seed));
        athlete.rules.units.road = random.choice([Unit::Km, Unit::Mi]).unwrap();
        let planned = athlete.planned();
        let mut today = START + random.i64(21..WEEKS * 7);
        if random.bool() {
            // Most rules have more to say on a hard day.
            let is_hard = |planned: &&Planned| {
                matches!(planned.workout.kind, WorkoutType::Tempo | WorkoutType::Intervals)
            };
            today = planned
                .iter()
                .filter(is_hard)
                .map(|hard| hard.date)
                .find(|day| *day >= today)
                .unwrap_or(today);
        }
        let days_off = random.choice([0, 0, 0, 0, 0, 0, 1, 2, 4, 6, 9, 14, 22, 33]).unwrap();
        let off = Span::ending(today + random.i64(-12..5), days_off);
        if random.u8(..3) > 0 {
            let away = random.u8(..3) == 0;
            let excused =
                off.iter().filter(|day| *day >= START).map(|date| Edit::Excuse { date, reason: None, away });
            athlete.facts.plans[0].edits.extend(excused);
        }
        for planned in planned.iter().filter(|planned| planned.date < today && !off.contains(planned.date)) {
            match random.u8(..16) {
                0 => {}
                1 if planned.date + 1 < today => athlete.record(planned.date + 1, &planned.workout),
                _ => athlete.record(planned.date, &planned.workout),
            }
        }
        athlete.wake_on(today);
        athlete.have_a_mishap(&mut random);
        athlete
    }

    /// One who has done the plan's first week for so many weeks before it, and then does all of it and sleeps well.
    pub fn faithful(draft: &Draft, weeks_before: i64) -> Athlete {
        let mut athlete = Athlete::with(draft);
        let planned = athlete.planned();
        let span = span_of(&planned).unwrap();
        let first_week = Span { to: span.from + 6, ..span }.cut(&planned, |planned| planned.date);
        for back in (1..=weeks_before).rev() {
            for usual in first_week.iter().filter(|planned| !planned.workout.is_race()) {
                athlete.record(usual.date - back * 7, &usual.workout);
            }
        }
        planned.iter().for_each(|planned| athlete.record(planned.date, &planned.workout));
        let night = [(Metric::SleepHours, Some(8.0)), (Metric::RestingHr, Some(50.0))];
        let nights = Span { from: span.from - 20, ..span }
            .iter()
            .flat_map(|day| Reading::all_of(day, true, None, &night));
        athlete.facts.readings.extend(nights.map(|reading| (Source::Garmin, reading)));
        athlete
    }

    fn have_a_mishap(&mut self, random: &mut Rng) {
        let (today, planned) = (self.today, self.planned());
        let on = |day| on_day(&planned, day).iter().find(|planned| !planned.workout.is_rest()).cloned();
        match random.u8(..9) {
            0 | 1 => {
                let night = [
                    (Metric::SleepHours, Some(4.5)),
                    (Metric::RestingHr, random.choice([Some(50.0), Some(66.0)]).flatten()),
                ];
                let usual = (1..20).flat_map(|back| {
                    Reading::all_of(today - back, true, None, &[(Metric::RestingHr, Some(50.0))])
                });
                let readings = usual.chain(Reading::all_of(today, true, None, &night));
                self.facts.readings.extend(readings.map(|reading| (Source::Garmin, reading)));
            }
            2 => {
                let race = run(WorkoutType::Race, random.choice([5.0, 10.0, 21.1, 42.2]).unwrap());
                self.record(today - random.i64(1..5), &race);
                let id = self.facts.recordings.last().unwrap().id.clone();
                self.facts.corrections.insert(id, Correction { race: true, ..Correction::default() });
            }
            3 => {
                let (from, to) = (today + random.i64(0..6), today + random.i64(0..12));
                let moved = on(from).filter(|_| from != to).map(|moved| Edit::Move {
                    workout: moved.id,
                    from,
                    to,
                    in_place_of: None,
                });
                self.facts.plans[0].edits.extend(moved);
            }
            4 | 5 => self.record(today - 1, &run(WorkoutType::Easy, 26.0)),
            6 => {
                // The workout of the day before yesterday was done a day late.
                self.facts.recordings.retain(|recording| recording.start.own_day() < today - 2);
                on(today - 2).into_iter().for_each(|late| self.record(today - 1, &late.workout));
            }
            _ => {}
        }
    }

    fn record(&mut self, day: Day, workout: &Workout) {
        let (kind, pace) = match workout.sport {
            _ if workout.is_rest() => return,
            Sport::Run if workout.is_race() => ("running", Pace(285.0)),
            Sport::Run if workout.kind == WorkoutType::Tempo => ("running", Pace(300.0)),
            Sport::Run => ("running", Pace(330.0)),
            Sport::Swim => ("lap_swimming", Pace(1200.0)),
            Sport::Walk => ("walking", Pace(700.0)),
            Sport::Strength => ("strength_training", Pace(1e5)),
            _ => ("cycling", Pace(130.0)),
        };
        let duration = workout
            .distance
            .map(|distance| pace.over(distance))
            .or(workout.duration)
            .unwrap_or(MINUTE * 45.0);
        let earlier =
            self.facts.recordings.iter().filter(|recording| recording.start.own_day() == day).count();
        let start = Start::Local(day.midnight() + TimeDelta::hours(1 + 7 * earlier as i64 % 22));
        let id = ActivityId(format!("{day}-{earlier}"));
        self.facts.recordings.push(Recording {
            distance: Some(KILOMETRE * (duration.0 / pace.0)),
            duration: Some(duration),
            ..Recording::new(id, Source::Garmin, start, ActivityType::named(kind))
        });
    }

    /// With all the days before uploaded.
    pub fn wake_on(&mut self, day: Day) {
        self.today = day;
        let mark = UploadMark { covers: day - 1, at: day.midnight().and_utc() };
        self.facts.syncs.insert(Source::Garmin, SyncStatus { mark: Some(mark), ..SyncStatus::default() });
    }

    /// `rows` are this morning's.
    pub fn follow_the_plan_for_a_day(&mut self, rows: &[Judgment]) {
        let today = self.today;
        let to_do = |row: &Row<PlanDay>| {
            row.date == today && row.label == Verdict::Pending && row.detail.likely_done_on.is_none()
        };
        let planned = edited(&self.facts.plans[0], &self.facts.library);
        let rows = rows.iter().filter(|row| row.date == today).filter_map(Judgment::typed);
        for (row, planned) in rows.zip(on_day(&planned, today)) {
            if to_do(&row) {
                self.record(today, &planned.workout);
            }
        }
        self.wake_on(today + 1);
    }

    pub fn judged(&self) -> Vec<Judgment> {
        judge(&self.facts, &self.rules, self.today.midnight().and_utc() + TimeDelta::minutes(30)).rows
    }
}
