//! A pass against one account: what it delivers is stored, and how it ended is judged.

mod inbox;
mod originals;

use std::cell::RefCell;
use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::{Cause, Pipeline, Publication};
use crate::model::account::{Lapse, SyncError, SyncStatus};
use crate::model::day::{Day, Moment};
use crate::model::source::Source;
use crate::model::text::count;
use crate::sources::account::pass::Troubles;
use crate::sources::account::{Account, Failure, PassReport, Service};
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
    pub lapses: Vec<Lapse>,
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
        account: &Account,
        service: &mut dyn Service,
        full: bool,
        progress: &dyn Fn(&str),
    ) -> Result<Synced> {
        let source = account.source();
        let _only_sync = lock_of(self.writer.folder(), source, progress).await?;
        let began = self.setup.clock.now();
        let inbox = StoreInbox {
            pipeline: self,
            source,
            starts_afresh: full.into(),
            began,
            progress,
            tally: RefCell::default(),
        };
        let report = match pause_left(&self.writer.facts().of_account(source)?, began) {
            Some(wait) => {
                Troubles::new(source).report(Err(Failure::Limited { wait, is_told: true }.into()))?
            }
            None => service.pass(&inbox).await?,
        };
        let mut requests = service.take_request_count();
        let (status, mut publication) = self.record_sync(source, began, &report, requests)?;
        if let Some(calendar) = &report.calendar
            && let Some(later) = self.follow_calendar(source, calendar)?
        {
            publication.verdict_changes.extend(later.verdict_changes);
        }

        if report.ended_by.is_none() {
            let ended_by = inbox.fetch_originals(account, service, full).await?;
            let for_files = service.take_request_count();
            if for_files > 0 {
                let (_, later) = self.update_status(source, |status| {
                    status.requests += for_files;
                    status.paused_until = self.end_of_pause(ended_by.as_ref());
                })?;
                publication.verdict_changes.extend(later.verdict_changes);
                requests += for_files;
            }
        }
        let SyncStatus { error, lapses, .. } = status;
        Ok(Synced { tally: inbox.tally.into_inner(), requests, error, lapses, publication })
    }

    /// Records how a pass ended, and publishes.
    pub fn record_sync(
        &self,
        source: Source,
        began: Moment,
        report: &PassReport,
        requests: u64,
    ) -> Result<(SyncStatus, Publication)> {
        self.update_status(source, |status| {
            // A pass that was cut short has not tried every step.
            if report.ended_by.is_none() {
                status.lapses = report.lapses.iter().map(|lapse| with_its_past(lapse, status)).collect();
            }
            if report.error.is_none() {
                (status.last_success, status.failures) = (Some(self.setup.clock.now()), 0);
            } else {
                status.failures = status.failures.saturating_add(1);
            }
            status.last_attempt = Some(began);
            status.requests += requests;
            status.error.clone_from(&report.error);
            status.paused_until = self.end_of_pause(report.ended_by.as_ref());
        })
    }

    fn update_status(
        &self,
        source: Source,
        update: impl FnOnce(&mut SyncStatus),
    ) -> Result<(SyncStatus, Publication)> {
        self.change(Cause::Sync(source), |transaction| {
            let mut status: SyncStatus = transaction.facts().of_account(source)?;
            update(&mut status);
            transaction.save_for_account(source, &status)?;
            Ok(status)
        })
    }

    fn end_of_pause(&self, failure: Option<&Failure>) -> Option<Moment> {
        match failure? {
            Failure::Limited { wait, is_told: true } => Some(self.setup.clock.now() + *wait),
            _ => None,
        }
    }
}

/// The system releases the lock when its holder dies, however it dies.
pub(super) async fn lock_of(folder: &Path, source: Source, progress: &dyn Fn(&str)) -> Result<File> {
    let path = folder.join(format!("sync-{source}.lock"));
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

/// A clock that has been set back ends a pause, which would else last until it had caught up.
fn pause_left(status: &SyncStatus, now: Moment) -> Option<Duration> {
    let until = status.paused_until.filter(|until| now < *until && status.last_attempt <= Some(now))?;
    (until - now).to_std().ok()
}

fn with_its_past(lapse: &Lapse, before: &SyncStatus) -> Lapse {
    let used_to_come = match before.lapses.iter().find(|known| known.step == lapse.step) {
        Some(known) => known.used_to_come,
        None => before.last_success.is_some(),
    };
    Lapse { used_to_come, ..lapse.clone() }
}
