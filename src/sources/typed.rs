//! Activities that the athlete types in with `formd log`.

use anyhow::{Result, anyhow, bail, ensure};
use chrono::NaiveTime;
use serde::Deserialize;

use super::Reader;
use crate::model::activity::{ActivityId, Recording, Sport, Start};
use crate::model::activity_type::ActivityType;
use crate::model::day::Day;
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::model::units::{Load, Measure, Metres, Seconds};
use crate::workout::quantity;

const MOST_LOAD: f64 = 5000.0;

pub const READER: Reader = Reader { source: Source::Manual, version: 1, read };

/// The command has checked each figure, so the record is the recording itself.
fn read(record: &Record) -> Option<Fact> {
    let recording = Recording::deserialize(&record.body).ok()?;
    // Without the flag it is no race, which the first release did not write down.
    Some(Fact::Activity(Box::new(Recording { race: Some(recording.is_race()), ..recording })))
}

pub struct Typed<'a> {
    pub day: Day,
    pub sport: Sport,
    pub at: Option<&'a str>,
    pub distance: Option<&'a str>,
    pub duration: Option<&'a str>,
    pub load: Option<f64>,
    pub race: bool,
}

impl Typed<'_> {
    pub fn recording(&self) -> Result<Recording> {
        let start = self.start()?;
        let distance = match self.distance {
            Some(text) => Metres::measured(quantity::distance(text, None)?.0),
            None => None,
        };
        let duration = match self.duration {
            Some(text) => Seconds::measured(quantity::duration(text, None)?.0),
            None => None,
        };
        if let Some(load) = self.load.filter(|load| !(0.0..=MOST_LOAD).contains(load)) {
            bail!("--load is {load}; use a number from 0 to {MOST_LOAD}");
        }
        let figures = [distance.map(Measure::get), duration.map(Measure::get), self.load];
        ensure!(
            figures.iter().any(Option::is_some),
            "give a --distance or a --duration above zero, or a --load"
        );

        // The same entry typed twice gets the same id, and so is stored once.
        let figures = figures.map(|figure| figure.map(|figure| figure.to_string()).unwrap_or_default());
        let sport = self.sport;
        let identity =
            format!("{} {} {sport} {}", start.local(chrono_tz::UTC), start.has_time(), figures.join(" "));
        let id = ActivityId::derived(Source::Manual, &identity);
        Ok(Recording {
            sport,
            distance,
            duration,
            typed_load: self.load.map(Load),
            race: Some(self.race),
            manual: Some(true),
            ..Recording::new(id, Source::Manual, start, ActivityType::named(sport.into()))
        })
    }

    fn start(&self) -> Result<Start> {
        let Some(text) = self.at else { return Ok(Start::SomeTimeOn(self.day)) };
        let time = NaiveTime::parse_from_str(text, "%H:%M")
            .map_err(|_| anyhow!("--at is {text:?}; write it as HH:MM, such as 18:30"))?;
        Ok(Start::Local(self.day.date().and_time(time)))
    }
}

pub fn record(recording: &Recording) -> Result<Record> {
    Ok(Record::new(Source::Manual, RecordKind::Activity, &recording.id, serde_json::to_value(recording)?))
}
