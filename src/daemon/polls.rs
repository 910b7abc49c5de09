//! Each account, and the plan's source, is polled on its own, so that one that is down or slow holds up no other.

use std::time::Duration;

use anyhow::Result;
use croner::Cron;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::watch;

use super::upkeep::Job;
use super::{Client, Daemon, REST_AFTER_FAILURE, log_changes, next, schedule};
use crate::model::account::{SyncError, SyncStatus};
use crate::model::source::Source;
use crate::model::text::one_line;
use crate::pipeline::Cause;
use crate::pipeline::sync::Synced;
use crate::sources::account::PassReport;

const LONGEST_REST: Duration = Duration::from_secs(60);

/// What a poll waits for: its schedule, or a reload.
pub(super) struct Timer {
    cron: Cron,
    ticks: watch::Receiver<()>,
    hang_up: Signal,
}

impl Timer {
    pub fn new(cron: Cron, ticks: &watch::Receiver<()>) -> Result<Timer> {
        Ok(Timer { cron, ticks: ticks.clone(), hang_up: signal(SignalKind::hangup())? })
    }
}

impl Daemon<'_> {
    pub(super) async fn poll_account(&self, mut client: Client<'_>, mut timer: Timer) -> Result<()> {
        let source = client.link.source();
        loop {
            self.until_stored(Job::Sync(source), async || self.sync(&mut client).await).await;
            self.wait(&mut timer, self.status_of(source).map_or(0, |status| status.failures)).await?;
        }
    }

    pub(super) async fn poll_plan_source(&self, mut timer: Timer) -> Result<()> {
        loop {
            self.until_stored(Job::PlanSource, async || self.follow_plan_source().await).await;
            self.wait(&mut timer, 0).await?;
        }
    }

    /// Answers are stale while a poll cannot store, so that is tried again sooner than an account's own failure.
    async fn until_stored(&self, job: Job, mut poll: impl AsyncFnMut() -> Result<()>) {
        let mut rest = REST_AFTER_FAILURE;
        while self.settle(job, poll().await).is_none() {
            tokio::time::sleep(rest).await;
            rest = (rest * 2).min(LONGEST_REST);
        }
        self.back_up_if_due();
    }

    async fn wait(&self, timer: &mut Timer, failures: u32) -> Result<()> {
        let ended = self.setup.clock.now();
        let zone = self.desk.view(|view| Ok(view.timezone)).unwrap_or(chrono_tz::UTC);
        let due = schedule::next_pass(&timer.cron, zone, ended, failures, fastrand::f64());
        // A clock that is set back must not put the next pass off until it has caught up.
        while (ended..due).contains(&self.setup.clock.now()) {
            tokio::select! {
                tick = next(&mut timer.ticks) => tick?,
                _ = timer.hang_up.recv() => break,
            }
        }
        Ok(())
    }

    fn status_of(&self, source: Source) -> Option<SyncStatus> {
        self.desk.view(|view| Ok(view.account(source).map(|account| account.sync.clone()))).ok()?
    }

    async fn follow_plan_source(&self) -> Result<()> {
        let pipeline = self.pipeline()?;
        if !pipeline.is_demo()?
            && let Some(error) = pipeline.follow_plan_source().await?
        {
            tracing::warn!("plan.source could not be read, so the plan is as it was: {}", one_line(&error));
        }
        if pipeline.connected()?.is_empty() {
            log_changes(&pipeline.publish(Cause::Rejudged)?);
        }
        Ok(())
    }

    async fn sync(&self, client: &mut Client<'_>) -> Result<()> {
        let (account, source) = (client.link.account, client.link.source());
        let pipeline = self.pipeline()?;
        if !pipeline.connected()?.iter().any(|link| link.source() == source) {
            return Ok(());
        }
        let service = match client.service(self.setup) {
            Ok(service) => service,
            Err(error) => {
                let message = format!("{error:#}");
                tracing::error!("cannot sync: {message}");
                let report = PassReport {
                    error: Some(SyncError { message, needs_person: true }),
                    ..PassReport::default()
                };
                return pipeline.record_sync(source, self.setup.clock.now(), &report, 0).map(drop);
            }
        };
        let before = self.status_of(source).unwrap_or_default();
        let progress = |step: &str| match before.last_success {
            None => tracing::info!(%source, "first sync: {step}"),
            Some(_) => tracing::debug!(%source, "sync: {step}"),
        };
        log(source, &pipeline.sync(account, service, false, &progress).await?, &before);
        Ok(())
    }
}

fn log(source: Source, synced: &Synced, before: &SyncStatus) {
    match &synced.error {
        Some(error) if error.needs_person => tracing::error!("sync failed: {}", error.message),
        Some(error) => tracing::warn!("sync failed, and will be tried again: {}", error.message),
        None if synced.has_news() => tracing::info!(%source, "synced: {}", synced.summary()),
        None => tracing::debug!(%source, "synced: nothing new"),
    }
    for lapse in synced.lapses.iter().filter(|lapse| !before.lapses.contains(lapse)) {
        tracing::warn!("not read, and will be asked for again: {}", lapse.text());
    }
    log_changes(&synced.publication);
}
