//! Which day it is, and which days are closed: "not uploaded yet" is not "did not happen".

use crate::model::activity::{Recording, Sport};
use crate::model::day::{Day, Moment, Span};
use crate::model::facts::{Facts, Rules};
use crate::model::metric::Metric;
use crate::model::source::Source;

/// After this long without an upload, a good sync is taken to mean that nothing was recorded.
const UPLOAD_PATIENCE_DAYS: i64 = 7;
/// Days in a week with a resting heart rate.
const WORN_ALL_DAY_FROM: usize = 2;

#[derive(Debug, Clone, Copy)]
pub struct Calendar {
    pub now: Moment,
    pub today: Day,
    pub closed_through: Option<Day>,
}

impl Calendar {
    pub fn new(facts: &Facts, rules: &Rules, now: Moment) -> Calendar {
        let today = Day::at(now, rules.timezone);
        let known_through = if rules.uses_garmin { uploaded_through(facts, rules, now) } else { Some(today) };
        Calendar { now, today, closed_through: known_through.map(|day| day.min(today - 1)) }
    }

    pub fn is_closed(&self, day: Day) -> bool {
        self.closed_through.is_some_and(|closed| day <= closed)
    }
}

fn uploaded_through(facts: &Facts, rules: &Rules, now: Moment) -> Option<Day> {
    let sync = &facts.sync;
    let by_mark = sync.mark.map(|mark| mark.covers);
    let by_patience = sync.listed_at.map(|at| Day::at(at.min(now), rules.timezone) - UPLOAD_PATIENCE_DAYS);
    let is_listed = |recording: &Recording| {
        sync.listed_at.is_some_and(|at| recording.start.utc().is_none_or(|start| start <= at))
    };
    // A second device uploads by itself, and says nothing of a watch that is worn all day.
    let watch_speaks_for_itself = |recording: &Recording| {
        let week = Span::ending(recording.start.own_day(), UPLOAD_PATIENCE_DAYS);
        let is_in_use = by_mark.is_some_and(|mark| week.contains(mark + 1));
        let days_worn = || {
            facts
                .readings
                .iter()
                .filter(|(_, reading)| reading.metric == Metric::RestingHr && week.contains(reading.day))
                .count()
        };
        is_in_use && (recording.sport == Sport::Ride || days_worn() >= WORN_ALL_DAY_FROM)
    };
    let shows_an_upload = |recording: &&Recording| match recording.source {
        Source::Garmin => {
            !recording.is_typed() && is_listed(recording) && !watch_speaks_for_itself(recording)
        }
        _ => false,
    };
    let by_recording = (facts.recordings.iter())
        .filter(|recording| {
            Some(recording.start.own_day() - 1) > by_mark && recording.start.has_passed(now, rules.timezone)
        })
        .filter(shows_an_upload)
        .map(|recording| recording.start.own_day() - 1)
        .max();
    let listed = facts.file_reach.iter().filter(|(source, _)| super::trust::lists_everything(*source));
    let by_file = listed.map(|(_, newest)| *newest - 1).max();
    by_mark.max(by_patience).max(by_recording).max(by_file)
}
