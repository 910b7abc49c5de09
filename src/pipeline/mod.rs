//! Every way that facts change. Each is followed by judging and publishing, in the same transaction where it can be.

pub mod activities;
mod demo;
pub mod files;
pub mod inquiry;
mod notes;
pub mod plan;
mod records;
pub mod restore;
mod samples;
mod setup;
pub mod sync;
mod thresholds;
pub mod undo;
mod versions;

use std::path::Path;

use anyhow::Result;

use crate::judge;
use crate::judge::changes::{self, Occasion};
use crate::judge::freshness;
pub use crate::judge::freshness::ClockNotSet;
pub use crate::model::change::Cause;
use crate::model::change::Change;
use crate::model::day::{Day, Moment};
use crate::model::facts::Rules;
use crate::model::judgment::{Judgment, Kind, StoreState};
use crate::store::{Snapshot, Transaction, Writer};
pub use crate::store::{database_in, discard_foreign_log};
pub use setup::{Link, Setup};

pub struct Pipeline<'a> {
    pub setup: &'a Setup,
    writer: Writer,
}

pub struct Publication {
    pub rows: usize,
    pub written: usize,
    pub verdict_changes: Vec<Change>,
}

impl<'a> Pipeline<'a> {
    /// Opens the store. What the clock or a new reader has changed is judged at once, under its own cause.
    pub fn open(setup: &'a Setup, folder: &Path) -> Result<Pipeline<'a>> {
        Pipeline { setup, writer: Writer::open(folder)? }.caught_up()
    }

    /// For a sync, and for whatever no person asked for. Under a clock that cannot be right, they would do harm.
    pub fn open_if_clock_is_set(setup: &'a Setup, folder: &Path) -> Result<Pipeline<'a>> {
        let pipeline = Pipeline { setup, writer: Writer::open(folder)? };
        let last = pipeline.writer.read(|_, judgments| Ok(last_judged(judgments)))?;
        freshness::check_clock(last.as_ref(), setup.clock.now())?;
        pipeline.caught_up()
    }

    fn caught_up(self) -> Result<Pipeline<'a>> {
        let (has_new_reader, last) = self.writer.read(|facts, judgments| {
            let has_new_reader = !records::outdated_readers(facts)?.is_empty()
                || plan::entries::are_outdated(facts)?
                || samples::are_outdated(facts)?;
            Ok((has_new_reader, last_judged(judgments)))
        })?;
        let is_set_back =
            last.as_ref().is_some_and(|last| changes::clock_was_set_back(last, self.setup.clock.now()));
        let until_now = if is_set_back { Cause::ClockSetBack } else { Cause::Rejudged };
        if has_new_reader {
            self.writer.transaction(|transaction| self.catch_up(transaction, last.map(|_| until_now)))?;
        } else if is_set_back {
            self.publish(until_now)?;
        }
        Ok(self)
    }

    /// `until_now` is the cause of whatever changes before the readers do. It is None for a store that was never judged.
    fn catch_up(&self, transaction: &Transaction, until_now: Option<Cause>) -> Result<()> {
        plan::entries::link_released_edits(transaction)?;
        // Another version's analyses cannot be read, so with those there is no judging of things as they were.
        let has_new_analyses = samples::catch_up(transaction)?;
        if let Some(cause) = until_now
            && !has_new_analyses
        {
            self.publish_in(transaction, cause)?;
        }
        records::catch_up(transaction)?;
        plan::entries::catch_up(transaction)?;
        if until_now.is_some() {
            self.publish_in(transaction, Cause::Reread)?;
        }
        Ok(())
    }

    pub fn rules(&self) -> Result<Rules> {
        self.setup.rules(self.writer.facts())
    }

    pub fn database(&self) -> &Path {
        self.writer.path()
    }

    pub fn is_demo(&self) -> Result<bool> {
        self.writer.facts().is_demo()
    }

    /// The accounts that days wait for.
    pub fn connected(&self) -> Result<Vec<&'a Link>> {
        self.setup.connected(self.writer.facts())
    }

    pub fn today(&self) -> Result<Day> {
        self.setup.today(self.writer.facts())
    }

    /// Changes facts and publishes what follows from them, or does neither.
    pub fn change<T>(
        &self,
        cause: Cause,
        work: impl FnOnce(&Transaction) -> Result<T>,
    ) -> Result<(T, Publication)> {
        self.writer.transaction(|transaction| Ok((work(transaction)?, self.publish_in(transaction, cause)?)))
    }

    pub fn publish(&self, cause: Cause) -> Result<Publication> {
        self.writer.transaction(|transaction| self.publish_in(transaction, cause))
    }

    fn publish_in(&self, transaction: &Transaction, cause: Cause) -> Result<Publication> {
        let (now, rules) = (self.setup.clock.now(), self.setup.rules(transaction.facts())?);
        let occasion = Occasion::new(cause, last_judged(transaction.judgments()).as_ref(), &rules, now);
        let rows = judged(transaction, &rules, now)?;
        let differences = transaction.publish(&rows)?;
        let mut changes = occasion.log(&rows, &differences);
        transaction.log_changes(&changes)?;
        changes.retain(|change| change.kind == Kind::PlanDay);
        Ok(Publication { rows: rows.len(), written: differences.len(), verdict_changes: changes })
    }
}

/// Where a workout is newly paired with samples, they are searched for it, and all is judged once more.
fn judged(transaction: &Transaction, rules: &Rules, now: Moment) -> Result<Vec<Judgment>> {
    let first = judge::judge(&transaction.facts().all()?, rules, now);
    if first.searches_wanted.is_empty() {
        return Ok(first.rows);
    }
    drop(first.rows);
    samples::search(transaction, &first.searches_wanted)?;
    Ok(judge::judge(&transaction.facts().all()?, rules, now).rows)
}

/// None also for a row that cannot be read: judging is what mends it.
fn last_judged(judgments: Snapshot) -> Option<StoreState> {
    judgments.summary().ok().flatten()
}
