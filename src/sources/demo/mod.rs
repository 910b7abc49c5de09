//! Made-up athletes, written as Garmin's replies and a plan file, and read by the real parsers.

mod diary;
mod marathoner;
mod outing;
mod triathlete;

use anyhow::Result;
use serde::Deserialize;

use super::garmin::{self, activity};
use super::{Reader, plans};
use crate::model::day::{Day, Span};
use crate::model::note::{OwnNote, Rpe};
use crate::model::plan::{Edit, Plan, Planned, on_day};
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::model::units::Seconds;
use crate::model::words;
use diary::Diary;

pub const READER: Reader = Reader {
    source: Source::Demo,
    version: garmin::ACCOUNT.reader.version,
    read: |record| match record.id.kind {
        RecordKind::Original => Deserialize::deserialize(&record.body).ok().map(Fact::Original),
        RecordKind::Laps => Vec::deserialize(&record.body).ok().map(Fact::Laps),
        _ => garmin::read(record),
    },
};

const WEEKS: usize = 18;
const WEEKS_DONE: i64 = 12;
/// The days of the plan, counted from its start, on which the athlete is ill.
const ILL: std::ops::RangeInclusive<i64> = 50..=52;

/// Each with its day of the plan, and how hard that felt.
const NOTES: [(i64, &str, Option<u8>); 4] = [
    (49, "Sore throat coming on.", None),
    (54, "Still weak, so I turned back early.", Some(7)),
    (79, "Left knee hurt on the way down.", Some(6)),
    (83, "Good legs, and the knee was quiet.", Some(4)),
];

words!(Athlete { Marathoner = "marathoner", Triathlete = "triathlete" });

/// What tells one athlete from another.
struct Life {
    goal: Option<Seconds>,
    has_device_load: bool,
    /// The texts of one week of the plan, from Monday.
    week: fn(usize) -> [String; 7],
    ordinary_day: fn(&mut Diary, Day),
    /// With the day's number in the plan.
    planned_day: fn(&mut Diary, &Planned, i64),
}

pub struct Demo {
    /// Items of Garmin's activity list, oldest first.
    pub activities: Vec<Record>,
    /// Original files and wellness.
    pub other_records: Vec<Record>,
    pub notes: Vec<OwnNote>,
    pub plan: Plan,
    /// The entries that the plan names.
    pub draft: plans::Draft,
}

fn plan_file(life: &Life, start: Day) -> String {
    let days = (0..).zip((0..WEEKS).flat_map(life.week));
    let rows: String = days.map(|(day, text)| format!("{},\"{text}\"\n", start + day)).collect();
    format!("date,workout\n{rows}")
}

pub fn make(athlete: Athlete, years: u32, options: plans::Options) -> Result<Demo> {
    let life = match athlete {
        Athlete::Marathoner => marathoner::LIFE,
        Athlete::Triathlete => triathlete::LIFE,
    };
    let today = options.today;
    let start = today.monday() - WEEKS_DONE * 7;
    let draft = plans::read(plan_file(&life, start).as_bytes(), options)?;
    let planned = draft.planned();
    let mut diary = Diary::new(start, life.has_device_load);
    let history = Span::ending(today, (f64::from(years) * 365.25) as i64);
    for day in history.iter().filter(|day| *day > Day::EARLIEST) {
        diary.night(day, ILL.contains(&(day - start)));
        match on_day(&planned, day).first() {
            _ if day == today => {}
            Some(planned) => (life.planned_day)(&mut diary, planned, day - start),
            None if diary.has_time_to_train() => (life.ordinary_day)(&mut diary, day),
            None => {}
        }
    }
    let edits = ILL
        .map(|day| Edit::Excuse { date: start + day, reason: Some("a cold".to_owned()), away: false })
        .collect();
    let note = |(day, text, rpe): (i64, &str, Option<u8>)| OwnNote {
        date: start + day,
        text: text.to_owned(),
        rpe: rpe.map(Rpe),
    };
    Ok(Demo {
        activities: diary.items.into_iter().map(|item| activity::record(item, Source::Demo)).collect(),
        other_records: diary.records,
        notes: NOTES.map(note).into(),
        plan: Plan { id: 1, goal: life.goal, slots: draft.slots.clone(), edits },
        draft,
    })
}
