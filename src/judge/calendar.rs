//! Which day it is, and which days are closed: "not uploaded yet" is not "did not happen".

use std::collections::BTreeSet;

use chrono_tz::Tz;

use super::activities::WithheldDay;
use super::trust;
use crate::model::account::{AccountState, SyncStatus};
use crate::model::activity::{Recording, Sport};
use crate::model::day::{Day, Moment, Span};
use crate::model::facts::{Facts, Rules};
use crate::model::metric::Metric;
use crate::model::source::{Nature, Source};

/// After this long without an upload, a good sync is taken to mean that nothing was recorded.
pub const UPLOAD_PATIENCE_DAYS: i64 = 7;
/// A watch is worn all day if this many days of a week have a resting heart rate.
const WORN_ALL_DAY_FROM: usize = 2;
/// A wearable that has been silent for longer has been put away.
const WEARABLE_KEPT_DAYS: i64 = 60;
/// It is worn daily if it measured half of these days before its last upload.
const HABIT_DAYS: i64 = 14;

#[derive(Debug, Clone)]
pub struct Calendar {
    pub now: Moment,
    pub today: Day,
    pub closed_through: Option<Day>,
    pub accounts: Vec<AccountState>,
    /// In order.
    pub withheld: Vec<WithheldDay>,
}

impl Calendar {
    pub fn new(facts: &Facts, rules: &Rules, now: Moment) -> Calendar {
        let today = Day::at(now, rules.timezone);
        let mut accounts = Vec::new();
        for connection in &rules.connections {
            let sync = facts.syncs.get(&connection.source).cloned().unwrap_or_default();
            let uploads =
                Uploads { facts, source: connection.source, sync: &sync, zone: rules.timezone, now };
            let complete_through = uploads.complete_through().map(|day| day.min(today - 1));
            let only_training = !uploads.has_daily_wearable(today);
            accounts.push(AccountState { source: connection.source, complete_through, only_training, sync });
        }
        let complete: Vec<Option<Day>> = accounts.iter().map(|account| account.complete_through).collect();
        Calendar {
            now,
            today,
            closed_through: closed_through(&complete, today),
            accounts,
            withheld: Vec::new(),
        }
    }

    pub fn is_closed(&self, day: Day) -> bool {
        self.closed_through.is_some_and(|closed| day <= closed)
    }

    pub fn withheld_on(&self, day: Day) -> Option<&WithheldDay> {
        Span::day(day).cut(&self.withheld, |withheld| withheld.day).first()
    }

    /// Whether all that was done on a day is known.
    pub fn is_complete(&self, day: Day) -> bool {
        self.is_closed(day) && self.withheld_on(day).is_none()
    }

    /// Whether the open days wait for a wearable, and not just for the next training.
    pub fn awaits_a_watch(&self) -> bool {
        let is_behind = |account: &&AccountState| account.complete_through < Some(self.today - 1);
        self.accounts.iter().filter(is_behind).any(|account| !account.only_training)
    }
}

/// A day closes once every account is complete through it or, when patience has run out, once any is.
fn closed_through(complete_through: &[Option<Day>], today: Day) -> Option<Day> {
    if complete_through.is_empty() {
        return Some(today - 1);
    }
    let known = complete_through.iter().flatten().copied();
    let out_of_patience = known.clone().max()?.min(today - UPLOAD_PATIENCE_DAYS);
    if complete_through.contains(&None) {
        return Some(out_of_patience);
    }
    Some(known.min()?.max(out_of_patience))
}

/// What shows how far one account has been uploaded to.
struct Uploads<'a> {
    facts: &'a Facts,
    source: Source,
    sync: &'a SyncStatus,
    zone: Tz,
    now: Moment,
}

impl Uploads<'_> {
    fn complete_through(&self) -> Option<Day> {
        let by_mark = self.sync.mark.map(|mark| mark.covers);
        let by_patience =
            self.sync.listed_at.map(|at| Day::at(at.min(self.now), self.zone) - UPLOAD_PATIENCE_DAYS);
        let own = self.facts.recordings.iter().filter(|recording| recording.source == self.source);
        let by_recording = own
            .filter(|recording| {
                Some(recording.start.own_day() - 1) > by_mark && self.shows_an_upload(recording)
            })
            .map(|recording| recording.start.own_day() - 1)
            .max();
        let whole_lists = self.facts.file_reach.iter().filter(|(source, _)| trust::lists_everything(*source));
        let by_file = whole_lists.map(|(_, newest)| *newest - 1).max();
        by_mark.max(by_patience).max(by_recording).max(by_file)
    }

    fn has_daily_wearable(&self, today: Day) -> bool {
        let Some(mark) = self.sync.mark.filter(|mark| today - mark.covers <= WEARABLE_KEPT_DAYS) else {
            return false;
        };
        let lately = Span::ending(mark.covers + 1, HABIT_DAYS);
        let is_of_the_body = |metric| matches!(metric, Metric::RestingHr | Metric::SleepHours | Metric::Hrv);
        let own = self.facts.readings.iter().filter(|(source, _)| *source == self.source);
        let measured: BTreeSet<Day> = own
            .filter(|(_, reading)| is_of_the_body(reading.metric) && lately.contains(reading.day))
            .map(|(_, reading)| reading.day)
            .collect();
        measured.first().is_some_and(|first| measured.len() as i64 * 2 > lately.to - *first)
    }

    /// Whether everything from before this recording must have come with it.
    fn shows_an_upload(&self, recording: &Recording) -> bool {
        let was_listed =
            self.sync.listed_at.is_some_and(|at| recording.start.utc().is_none_or(|start| start <= at));
        was_listed
            && recording.start.has_passed(self.now, self.zone)
            && !recording.is_typed()
            && !self.may_be_from_second_device(recording)
    }

    /// A second device's upload says nothing of the watch. A ride may be a bike computer's. And a watch that is worn
    /// all day moves the mark with each upload, so a recording that came without the mark is not that watch's.
    fn may_be_from_second_device(&self, recording: &Recording) -> bool {
        let week = Span::ending(recording.start.own_day(), UPLOAD_PATIENCE_DAYS);
        let watch_is_in_use = self.sync.mark.is_some_and(|mark| week.contains(mark.covers + 1));
        let days_worn = || {
            let readings = self.facts.readings.iter().filter(|(source, _)| *source == self.source);
            readings
                .filter(|(_, reading)| reading.metric == Metric::RestingHr && week.contains(reading.day))
                .count()
        };
        // A relay's mark is a night's, and says nothing of which device recorded what.
        self.source.nature() == Nature::Account
            && watch_is_in_use
            && (recording.sport == Sport::Ride || days_worn() >= WORN_ALL_DAY_FROM)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_waits_for_every_account_for_seven_days() {
        let today = Day::literal(2026, 6, 20);
        let days_behind = |accounts: &[Option<i64>]| {
            let complete: Vec<_> = accounts.iter().map(|behind| behind.map(|days| today - days)).collect();
            closed_through(&complete, today).map(|closed| today - closed)
        };
        assert_eq!(days_behind(&[]), Some(1));
        assert_eq!(days_behind(&[None]), None);
        assert_eq!(days_behind(&[Some(30)]), Some(30));
        assert_eq!(days_behind(&[Some(1), Some(6)]), Some(6));
        assert_eq!(days_behind(&[Some(1), Some(8)]), Some(7));
        assert_eq!(days_behind(&[Some(1), None]), Some(7));
        assert_eq!(days_behind(&[Some(9), Some(30)]), Some(9));
    }
}
