//! The daemon's care of its database: opening it, telling of each failure once, and the daily backup.

use std::cell::{Cell, RefCell};

use anyhow::Result;

use super::Daemon;
use crate::model::day::Day;
use crate::model::text::one_line;
use crate::pipeline::{ClockNotSet, Pipeline, database_in};
use crate::store::watch::Watch;
use crate::store::{dated, health};

#[derive(Default)]
pub(super) struct Upkeep {
    watch: RefCell<Watch>,
    /// A backup that failed is not tried again that day.
    backup_failed_on: Cell<Option<Day>>,
}

impl Daemon<'_> {
    /// A database that cannot even be opened needs a person. One that cannot be written just now does not.
    pub(super) fn check_at_start(&self) -> Result<()> {
        if let Some(backup) = dated::newest(self.folder).filter(|_| !database_in(self.folder).exists()) {
            tracing::warn!(
                "the database is gone, and is started anew; `formd restore {}` brings it back",
                backup.display()
            );
        }
        match Pipeline::open_if_clock_is_set(self.setup, self.folder) {
            Err(error) if !error.is::<ClockNotSet>() => Err(error),
            _ => Ok(()),
        }
    }

    /// Whether it has been replaced since the last look.
    pub(super) fn look_at_the_database(&self) -> Result<bool> {
        let was_replaced = self.desk.was_replaced(&mut self.upkeep.watch.borrow_mut())?;
        if was_replaced {
            tracing::warn!("{} was replaced; going on with the new one", database_in(self.folder).display());
            self.upkeep.backup_failed_on.set(None);
            health::BACKUP.clear(self.folder);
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

    pub(super) fn is_failing(&self) -> bool {
        self.desk.write_failure().is_some()
    }

    /// Ends a job that has written, or has failed to. A failure is left where every reader finds it.
    pub(super) fn settle<T>(&self, outcome: Result<T>) -> Option<T> {
        let failure = outcome.as_ref().err().map(|error| one_line(&format!("{error:#}")));
        let before = std::mem::replace(&mut *self.desk.write_failure(), failure.clone());
        match &failure {
            Some(text) => health::WRITE.leave(self.folder, text),
            None => self.back_up(),
        }
        match &failure {
            _ if failure == before => {}
            Some(text) => tracing::error!("{text}"),
            None => tracing::info!("the database can be written again"),
        }
        // Judging takes many times the memory that waiting does.
        mimalloc::collect(true);
        outcome.ok()
    }

    fn back_up(&self) {
        let Ok(today) = self.desk.view(|view| Ok(view.today)) else { return };
        if self.upkeep.backup_failed_on.get() == Some(today) {
            return;
        }
        match dated::back_up(self.folder, today, self.setup.settings.backup.keep) {
            Ok(made) => {
                made.inspect(|file| tracing::info!("backed up to {}", file.display()));
                health::BACKUP.clear(self.folder);
            }
            Err(error) => {
                let failure = one_line(&format!("{error:#}"));
                tracing::error!("the daily backup failed: {failure}");
                health::BACKUP.leave(self.folder, &failure);
                self.upkeep.backup_failed_on.set(Some(today));
            }
        }
    }
}
