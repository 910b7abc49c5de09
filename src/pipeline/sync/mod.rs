//! A pass against one account: what it delivers is stored, and how it ended is judged.

mod inbox;

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Cause, Pipeline, Publication};
use crate::model::account::{SyncError, SyncStatus};
use crate::model::day::{Day, Moment};
use crate::model::source::Source;
use crate::model::text::{count, one_line};
use crate::sources::account::{PassReport, Service};
use inbox::StoreInbox;

const TRY_LOCK_EVERY: Duration = Duration::from_millis(200);

/// What a pass brought.
#[derive(Default)]
pub struct Tally {
    activities: usize,
    deleted: usize,
    files: usize,
    wellness_days: HashSet<Day>,
    /// Why activities could not be read.
    pub unreadable: Vec<String>,
}

pub struct Synced {
    pub tally: Tally,
    pub requests: u64,
    pub error: Option<SyncError>,
    pub publication: Publication,
}

impl Synced {
    pub fn has_news(&self) -> bool {
        self.tally.activities + self.tally.deleted + self.tally.files + self.tally.wellness_days.len() > 0
    }

    pub fn summary(&self) -> String {
        let files = match self.tally.files {
            0 => String::new(),
            files => format!(", the samples of {}", count(files, "activity")),
        };
        format!(
            "{} new or changed, {} deleted, {} of wellness data{files}, in {}",
            count(self.tally.activities, "activity"),
            self.tally.deleted,
            count(self.tally.wellness_days.len(), "day"),
            count(self.requests, "request")
        )
    }
}

impl Pipeline<'_> {
    /// What goes wrong at the account is in the result, and in the store. An error is the store's own.
    pub async fn sync(
        &self,
        source: Source,
        service: &mut dyn Service,
        full: bool,
        progress: &dyn Fn(&str),
    ) -> Result<Synced> {
        let _only_sync = self.lock(progress).await?;
        let began = self.setup.clock.now();
        let inbox = StoreInbox {
            pipeline: self,
            source,
            full,
            starts_afresh: full.into(),
            began,
            progress,
            tally: RefCell::default(),
        };
        let PassReport { requests, error, is_reachable } = service.pass(&inbox).await?;
        let error = error.map(|error| SyncError { message: one_line(&error.message), ..error });
        let mut publication = self.record_sync(source, began, error.clone(), requests)?;

        let files = match self.setup.settings.sync.files_per_pass {
            most if most == 0 || !is_reachable => 0,
            _ if full => usize::MAX,
            most => most,
        };
        let for_files = if files > 0 { service.fetch_originals(&inbox, files).await? } else { 0 };
        if for_files > 0 {
            publication.verdict_changes.extend(self.record_requests(source, for_files)?.verdict_changes);
        }
        Ok(Synced { tally: inbox.tally.into_inner(), requests: requests + for_files, error, publication })
    }

    /// Counts the requests that followed a pass, and publishes what they brought.
    fn record_requests(&self, source: Source, requests: u64) -> Result<Publication> {
        let ((), publication) = self.change(Cause::Sync(source), |transaction| {
            let mut status: SyncStatus = transaction.facts().of_account(source)?;
            status.requests += requests;
            transaction.save_for_account(source, &status)
        })?;
        Ok(publication)
    }

    /// Records how a pass ended, and publishes.
    pub fn record_sync(
        &self,
        source: Source,
        began: Moment,
        error: Option<SyncError>,
        requests: u64,
    ) -> Result<Publication> {
        let ((), publication) = self.change(Cause::Sync(source), |transaction| {
            let mut status: SyncStatus = transaction.facts().of_account(source)?;
            if error.is_none() {
                (status.last_success, status.failures) = (Some(self.setup.clock.now()), 0);
            } else {
                status.failures = status.failures.saturating_add(1);
            }
            status.last_attempt = Some(began);
            status.requests += requests;
            status.error = error;
            transaction.save_for_account(source, &status)
        })?;
        Ok(publication)
    }

    /// The system releases the lock when its holder dies, however it dies.
    async fn lock(&self, progress: &dyn Fn(&str)) -> Result<File> {
        let path = self.writer.path().with_file_name("sync.lock");
        let lock = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        loop {
            match lock.try_lock() {
                Ok(()) => return Ok(lock),
                Err(TryLockError::WouldBlock) => progress("waiting for another sync to end"),
                Err(TryLockError::Error(error)) => return Err(error).context("cannot take the sync lock"),
            }
            tokio::time::sleep(TRY_LOCK_EVERY).await;
        }
    }
}
