//! Which day it is, and which days are closed: "not uploaded yet" is not "did not happen".

use crate::model::activity::{Record, Source, Sport};
use crate::model::day::{Day, Moment};
use crate::model::facts::{Facts, Rules};

/// After this long without an upload, a good sync is taken to mean that nothing was recorded.
const UPLOAD_PATIENCE_DAYS: i64 = 7;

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
    let shows_an_upload = |record: &&Record| {
        let from_whole_list = match record.source {
            Source::Garmin => {
                sync.listed_at.is_some_and(|at| record.start.utc().is_none_or(|start| start <= at))
            }
            Source::Export | Source::Csv => true,
            _ => false,
        };
        // A bike computer or a trainer app uploads by itself, and says nothing of a watch that is worn all day.
        let other_device = record.sport == Sport::Ride || record.kind.starts_with("virtual");
        let watch_is_worn = by_mark.is_some_and(|mark| record.start.own_day() - mark <= UPLOAD_PATIENCE_DAYS);
        from_whole_list && !record.manual && !(other_device && watch_is_worn)
    };
    let by_recording = (facts.records.iter().filter(shows_an_upload))
        .filter(|record| super::activities::has_begun(record, rules.timezone, now))
        .map(|record| record.start.own_day() - 1)
        .max();
    by_mark.max(by_patience).max(by_recording)
}
