//! Every way that facts change. Each is followed by judging and publishing, in the same transaction where it can be.

pub mod activities;
mod demo;
pub mod files;
pub mod plan;
mod records;
mod setup;
pub mod sync;
pub mod undo;

use std::path::Path;

use anyhow::Result;

use crate::judge;
pub use crate::judge::changes::Cause;
use crate::model::activity::ActivityId;
use crate::model::day::Day;
use crate::model::facts::Rules;
use crate::model::judgment::{Change, StoreState};
use crate::store::{Transaction, Writer};
pub use setup::{Link, Setup};

pub struct Pipeline<'a> {
    pub setup: &'a Setup,
    writer: Writer,
}

pub struct Publication {
    pub rows: usize,
    pub written: usize,
    pub changes: Vec<Change>,
}

impl<'a> Pipeline<'a> {
    /// Opens the store, and brings its facts up to this version's readers.
    pub fn open(setup: &'a Setup, folder: &Path) -> Result<Pipeline<'a>> {
        let pipeline = Pipeline { setup, writer: Writer::open(folder)? };
        if pipeline.is_behind()? {
            pipeline.writer.transaction(|transaction| pipeline.catch_up(transaction))?;
        }
        Ok(pipeline)
    }

    fn is_behind(&self) -> Result<bool> {
        let facts = self.writer.facts();
        Ok(!records::outdated_readers(facts)?.is_empty() || plan::entries::are_outdated(facts)?)
    }

    fn catch_up(&self, transaction: &Transaction) -> Result<()> {
        plan::entries::link_released_edits(transaction)?;
        let was_judged = transaction.judgments().summary::<StoreState>()?.is_some();
        if was_judged {
            // What the days since then have changed is no doing of the readers.
            self.publish_in(transaction, Cause::Rejudged)?;
        }
        records::catch_up(transaction)?;
        plan::entries::catch_up(transaction)?;
        if was_judged {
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

    /// The activities whose laps would decide a verdict, oldest first.
    fn laps_wanted(&self) -> Result<Vec<ActivityId>> {
        let facts = self.writer.facts();
        // Only a pace is checked on laps, and most plans have none: that spares their polls a judging.
        if !facts.library()?.0.values().flatten().any(|workout| workout.pace.is_some()) {
            return Ok(Vec::new());
        }
        Ok(judge::laps_wanted(&facts.all()?, &self.rules()?, self.setup.clock.now()))
    }

    fn publish_in(&self, transaction: &Transaction, cause: Cause) -> Result<Publication> {
        let (now, rules) = (self.setup.clock.now(), self.setup.rules(transaction.facts())?);
        let rows = judge::judge(&transaction.facts().all()?, &rules, now);
        let published = transaction.publish(&rows)?;
        let changes =
            judge::changes::log(&rows, &published.relabelled, cause, now, Day::at(now, rules.timezone));
        transaction.log_changes(&changes)?;
        Ok(Publication { rows: rows.len(), written: published.written, changes })
    }
}
