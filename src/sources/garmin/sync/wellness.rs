//! The families that Garmin serves by date range: the recent days, and then history, newest first.

use strum::VariantArray;

use super::Pass;
use super::cursor::Backfill;
use crate::model::day::{Day, Span};
use crate::model::metric::Reading;
use crate::model::record::Record;
use crate::model::source::Source;
use crate::sources::account::pass::{Halt, Step};
use crate::sources::account::{Delivery, Failure};
use crate::sources::garmin::wellness::{self, Family};

/// Garmin Connect holds no daily data from before this.
const FIRST_POSSIBLE_DAY: Day = Day::literal(2008, 1, 1);
/// How far back a watch that has not uploaded is still expected to fill in.
const WATCH_MEMORY_DAYS: i64 = 27;
/// If a range has no data in this many first days, history is taken to start inside it.
const EDGE_DAYS: i64 = 3;
const FIRST_SUMMARIES: i64 = 31;

impl Pass<'_> {
    /// Everything but the recent daily summaries, which come before the activities.
    pub(super) async fn wellness(&mut self) -> Step {
        let mut failed = Vec::new();
        for &family in Family::VARIANTS.iter().filter(|family| **family != Family::Daily) {
            let looks_again =
                self.cursor.look_again_for_night && matches!(family, Family::Sleep | Family::Hrv);
            let coverage = *self.cursor.of(family);
            if (!coverage.up_to_date || looks_again) && !coverage.is_unserved {
                let outcome = self.recent(family).await;
                if !self.has_come(family, outcome, coverage.unsettled_from.is_some())? {
                    failed.push(family);
                }
            }
        }
        self.cursor.look_again_for_night = self.awaits_night;
        for &family in Family::VARIANTS.iter().filter(|family| !failed.contains(family)) {
            if !self.cursor.of(family).is_unserved {
                let outcome = self.older(family).await;
                self.has_come(family, outcome, false)?;
            }
        }
        Ok(())
    }

    /// An account whose devices do not measure a family gets a 404 for it. That is no fault, but nor is the range read.
    fn has_come(&mut self, family: Family, outcome: Step, has_answered_before: bool) -> Step<bool> {
        if let Err(Halt::Account(Failure::NotFound { unserved })) = outcome
            && !matches!(family, Family::Daily | Family::Sleep)
            && !(unserved && has_answered_before)
        {
            self.cursor.of(family).is_unserved = true;
            return Ok(false);
        }
        self.troubles.optional(family.into(), outcome)
    }

    pub(super) async fn recent(&mut self, family: Family) -> Step {
        // A traveller's watch can be a day ahead of the profile's zone.
        let last =
            self.cursor.mark.map_or(self.today, |mark| (mark.covers + 1).clamp(self.today, self.today + 1));
        let first = self.cursor.of(family).unsettled_from.map(|from| from.min(self.today - 1));
        // A year of summaries can take longer than a reply may, and nothing closes until the newest have come.
        let first_month = (first.is_none() && family == Family::Daily).then(|| last - (FIRST_SUMMARIES - 1));
        let mut to = last;
        loop {
            let (span, oldest) = self.fetch(family, first.or(first_month), to).await?;
            if first_month.is_some() {
                self.cursor.of(family).older = Backfill::Until(span.from - 1);
            } else if first.is_none() {
                self.cursor.of(family).older = self.next_older(family, span, oldest);
            }
            if first.is_none_or(|first| span.from <= first) {
                break;
            }
            to = span.from - 1;
        }
        // The summaries are read at every poll, so only from the mark. The others are read seldom and so further
        // back, which mends what an empty reply left out.
        let (earliest, latest) = (self.today - WATCH_MEMORY_DAYS, self.today - 2);
        let unsettled_from = match (family, self.cursor.mark) {
            (Family::Daily, Some(mark)) => (mark.covers - 1).clamp(earliest, latest),
            (Family::Daily, None) => self.today - 7,
            _ => earliest,
        };
        let coverage = self.cursor.of(family);
        (coverage.unsettled_from, coverage.up_to_date) = (Some(unsettled_from), true);
        self.save_cursor()
    }

    async fn older(&mut self, family: Family) -> Step {
        while let Backfill::Until(to) = self.cursor.of(family).older {
            // Whether history ends here is only known once the activities and the summaries have shown their start.
            let start_is_known = self.cursor.older_activities == Backfill::Done
                && (family == Family::Daily || self.cursor.of(Family::Daily).older == Backfill::Done);
            if self.cursor.of(family).ran_dry && self.history_start(family)?.is_none_or(|start| to < start) {
                if start_is_known {
                    self.cursor.of(family).older = Backfill::Done;
                }
                break;
            }
            let (span, oldest) = self.fetch(family, None, to).await?;
            self.cursor.of(family).older = self.next_older(family, span, oldest);
            self.save_cursor()?;
        }
        Ok(())
    }

    fn next_older(&mut self, family: Family, read: Span, oldest: Option<Day>) -> Backfill {
        // The summaries are read back until a whole range is empty, since they tell the others where history starts.
        let edge = if family == Family::Daily { read.to } else { read.from + EDGE_DAYS };
        self.cursor.of(family).ran_dry = oldest.is_none_or(|oldest| oldest > edge);
        if read.from <= FIRST_POSSIBLE_DAY { Backfill::Done } else { Backfill::Until(read.from - 1) }
    }

    fn history_start(&self, family: Family) -> Step<Option<Day>> {
        let first_activity = self.inbox.first_activity_day()?;
        Ok(match (family, self.cursor.first_summary) {
            // Sleep costs a request a month, and there is none from before the watch was worn all day.
            (Family::Sleep, Some(first_summary)) => Some(first_summary),
            (Family::Sleep, None) => first_activity.map(|first| first.max(self.today - 366)),
            (_, first_summary) => first_summary.into_iter().chain(first_activity).min(),
        })
    }

    /// Stores one range that ends on `to`. Returns the range, and the oldest day in it that had data.
    async fn fetch(&mut self, family: Family, not_before: Option<Day>, to: Day) -> Step<(Span, Option<Day>)> {
        let (long, short) = family.range_days();
        let range =
            |days| Span { from: Span::ending(to, days).from.max(not_before.unwrap_or(Day::EARLIEST)), to };
        let mut span = range(if self.cursor.of(family).short_ranges { short } else { long });
        self.inbox.progress(&format!("{family}, {span}"));
        let mut reply = self.client.json(&family.path(span)).await;
        if matches!(reply, Err(Failure::Status(_) | Failure::TimedOut)) && span.days() > short {
            span = range(short);
            reply = self.client.json(&family.path(span)).await;
            self.cursor.of(family).short_ranges = reply.is_ok();
        }
        let rows = family.rows(reply?).ok_or_else(|| Failure::Unreadable("no list of days".to_owned()))?;

        // A mark from the future is a watch with a wrong clock, or ours is wrong: either way it closes nothing.
        let marks = rows.iter().filter_map(wellness::upload_mark).filter(|mark| mark.covers <= self.today);
        let mark = marks.max().max(self.cursor.mark);
        if mark != self.cursor.mark {
            self.awaits_night = self.cursor.mark.is_some();
            self.cursor.mark = mark;
            self.cursor.owe_everything();
        }
        let records: Vec<Record> =
            rows.into_iter().filter_map(|row| family.record(Source::Garmin, row)).collect();
        let readings = records
            .iter()
            .filter_map(|record| wellness::readings(record.id.kind, record.id.day()?, &record.body).pop());
        let readings: Vec<Reading> = readings.collect();
        let oldest = readings.iter().map(|reading| reading.day).min();
        match family {
            Family::Daily => {
                self.cursor.first_summary = self.cursor.first_summary.into_iter().chain(oldest).min()
            }
            Family::Sleep if span.contains(self.today) => {
                let last_night = readings.iter().filter(|night| night.finished).map(|night| night.day).max();
                self.awaits_night &= last_night.is_some_and(|night| night < self.today);
            }
            _ => {}
        }
        self.deliver(Delivery::Records(records))?;
        Ok((span, oldest))
    }
}
