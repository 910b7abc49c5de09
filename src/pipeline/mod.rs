//! Every way that facts change. Each is followed by judging and publishing, in the same transaction where it can be.

pub mod activities;
mod changes;
mod demo;
pub mod files;
pub mod plan;
pub mod records;

use std::path::Path;

use anyhow::Result;

use crate::clock::Clock;
use crate::judge;
use crate::model::activity::ActivityId;
use crate::model::day::Day;
use crate::model::facts::{Rules, SyncStatus};
use crate::model::judgment::{Change, StoreState};
use crate::model::source::Source;
use crate::settings::Settings;
use crate::store::{FactsView, Transaction, Writer};
pub use changes::Cause;

/// What judging needs besides the facts.
#[derive(Debug, Clone)]
pub struct Setup {
    pub settings: Settings,
    pub clock: Clock,
    pub has_key: bool,
}

impl Setup {
    pub fn may_sync(&self, facts: FactsView) -> Result<bool> {
        Ok(self.settings.garmin.enabled && !facts.is_demo()?)
    }

    pub fn rules(&self, facts: FactsView) -> Result<Rules> {
        let connected = self.has_key
            || facts.document::<SyncStatus>()?.listed_at.is_some()
            || facts.has_recordings_of(Source::Garmin)?;
        Ok(self.settings.rules(facts.document()?, connected && self.may_sync(facts)?))
    }

    pub fn today(&self, facts: FactsView) -> Result<Day> {
        Ok(Day::at(self.clock.now(), self.rules(facts)?.timezone))
    }
}

pub struct Pipeline<'a> {
    pub setup: &'a Setup,
    pub writer: Writer,
}

pub struct Publication {
    pub rows: usize,
    pub written: usize,
    pub changes: Vec<Change>,
    pub laps_wanted: Vec<ActivityId>,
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
        Ok(!records::outdated_readers(self.writer.facts())?.is_empty())
    }

    fn catch_up(&self, transaction: &Transaction) -> Result<()> {
        let was_judged = transaction.judgments().summary::<StoreState>()?.is_some();
        if was_judged {
            // What the days since then have changed is no doing of the readers.
            self.publish_in(transaction, Cause::Rejudged)?;
        }
        records::catch_up(transaction)?;
        if was_judged {
            self.publish_in(transaction, Cause::Reread)?;
        }
        Ok(())
    }

    pub fn rules(&self) -> Result<Rules> {
        self.setup.rules(self.writer.facts())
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
        let outcome = judge::judge(&transaction.facts().all()?, &rules, now);
        let published = transaction.publish(&outcome.rows)?;
        let changes =
            changes::log(&outcome.rows, &published.relabelled, cause, now, Day::at(now, rules.timezone));
        transaction.log_changes(&changes)?;
        Ok(Publication {
            rows: outcome.rows.len(),
            written: published.written,
            changes,
            laps_wanted: outcome.laps_wanted,
        })
    }
}
