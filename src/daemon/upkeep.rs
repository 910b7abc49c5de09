//! The daemon's care of its database: opening it, telling of each failure once, and the daily backup.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use anyhow::Result;

use super::Daemon;
use crate::model::day::Day;
use crate::model::source::Source;
use crate::model::text::one_line;
use crate::pipeline::{ClockNotSet, Pipeline, database_in};
use crate::store::watch::Watch;
use crate::store::{dated, health};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Job {
    Judging,
    Sync(Source),
    PlanSource,
}

#[derive(Default)]
pub(super) struct Upkeep {
    watch: RefCell<Watch>,
    /// Why each job last failed to write. That another can write does not mend it.
    failures: RefCell<BTreeMap<Job, String>>,
    /// A backup that failed is not tried again that day.
    backup_failed_on: Cell<Option<Day>>,
}

impl Daemon<'_> {
    /// A database that cannot even be opened needs a person. One that cannot be written just now does not.
    pub(super) fn check_at_start(&self) -> Result<()> {
        if let Some(warning) = self.desk.lost_store() {
            tracing::warn!("{warning}");
        }
        match Pipeline::open_if_clock_is_set(self.setup, self.folder) {
            Err(error) if !error.is::<ClockNotSet>() => Err(error),
            _ => Ok(()),
        }
    }

    /// Returns whether the database has been replaced since the last look.
    pub(super) fn look_at_the_database(&self) -> Result<bool> {
        let was_replaced = self.desk.follow_replacement(&mut self.upkeep.watch.borrow_mut())?;
        if was_replaced {
            tracing::warn!("{} was replaced; going on with the new one", database_in(self.folder).display());
            self.upkeep.backup_failed_on.set(None);
            health::clear_findings(self.folder);
        }
        Ok(was_replaced)
    }

    /// Each job opens the database anew, so that mended permissions or a restored file take effect.
    pub(super) fn pipeline(&self) -> Result<Pipeline<'_>> {
        self.look_at_the_database()?;
        if self.is_failing() {
            self.desk.close_idle_connections();
        }
        Pipeline::open_if_clock_is_set(self.setup, self.folder)
    }

    fn is_failing(&self) -> bool {
        !self.upkeep.failures.borrow().is_empty()
    }

    pub(super) fn has_failed(&self, job: Job) -> bool {
        self.upkeep.failures.borrow().contains_key(&job)
    }

    /// Ends a job. A failure to write is left where every reader finds it.
    pub(super) fn settle<T>(&self, job: Job, outcome: Result<T>) -> Option<T> {
        let mut failures = self.upkeep.failures.borrow_mut();
        if let Err(error) = &outcome {
            let failure = one_line(&format!("{error:#}"));
            if !failures.values().any(|told| *told == failure) {
                tracing::error!("{failure}");
            }
            failures.insert(job, failure);
        } else if failures.remove(&job).is_some() && failures.is_empty() {
            tracing::info!("the database can be written again");
            health::WRITE.clear(self.folder);
        }
        let first = failures.values().next();
        if let Some(failure) = first {
            health::WRITE.leave(self.folder, failure);
        }
        *self.desk.write_failure() = first.cloned();
        // Judging takes many times the memory that waiting does.
        mimalloc::collect(true);
        outcome.ok()
    }

    pub(super) fn back_up_if_due(&self) {
        let Ok(today) = self.desk.view(|view| Ok(view.today)) else { return };
        if self.has_failed(Job::Judging) || self.upkeep.backup_failed_on.get() == Some(today) {
            return;
        }
        match dated::back_up(self.folder, today, self.setup.settings.backup.keep) {
            Ok(Some(file)) => tracing::info!("backed up to {}", file.display()),
            Ok(None) => {}
            Err(error) => {
                tracing::error!("the daily backup failed: {}", one_line(&format!("{error:#}")));
                self.upkeep.backup_failed_on.set(Some(today));
            }
        }
    }
}
