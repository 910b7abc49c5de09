//! `formd run`: sync when it is due, judge again at the athlete's midnight, and serve HTTP throughout.
//!
//! Writing happens on the main thread, one job at a time. Requests are served on the runtime's workers, so a
//! slow sync or a locked database never holds up an answer.

mod clients;
mod schedule;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use sd_notify::NotifyState;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::watch;
use tokio_cron_scheduler::{Job, JobScheduler};

use crate::answers::Desk;
use crate::model::account::SyncError;
use crate::model::day::{Day, Moment};
use crate::model::source::Source;
use crate::model::text::one_line;
use crate::pipeline::{Cause, Pipeline, Publication, Setup};
use crate::sources::account::Service;
use crate::store::health;
use crate::web;
pub use clients::Clients;

/// How long a failed judging rests before it is tried again.
const REST_AFTER_FAILURE: Duration = Duration::from_secs(3);

struct Daemon<'a> {
    setup: &'a Setup,
    folder: &'a Path,
    desk: Arc<Desk>,
}

pub async fn run(setup: &Setup, folder: &Path, clients: Clients, access: web::Access) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let hang_up = signal(SignalKind::hangup())?;
    let address = setup.settings.http.listen;
    let listener = tokio::net::TcpListener::bind(address).await;
    let listener = listener.with_context(|| {
        format!("cannot listen on {address}; is formd running already? http.listen sets another address")
    })?;
    let desk = Arc::new(Desk::new(folder, setup.clock));
    let daemon = Daemon { setup, folder, desk: Arc::clone(&desk) };
    // A database that cannot even be opened needs a person. One that cannot be written just now does not.
    let database = Pipeline::open(setup, folder)?.database().to_owned();
    daemon.judge(Cause::Rejudged);

    tracing::info!("serving http://{} from {}", listener.local_addr()?, database.display());
    tokio::spawn(web::serve(listener, desk, access, setup.settings.mcp.run_sql));
    let (mut scheduler, ticks) = ticker().await?;
    notify(NotifyState::Ready);
    let outcome = tokio::select! {
        outcome = daemon.sync_when_due(clients, ticks.clone(), hang_up) => outcome,
        outcome = daemon.judge_each_new_day(ticks) => outcome,
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    };
    notify(NotifyState::Stopping);
    scheduler.shutdown().await?;
    tracing::info!("stopped");
    outcome
}

fn notify(state: NotifyState) {
    if let Err(error) = sd_notify::notify(&[state]) {
        tracing::warn!("cannot reach systemd: {error}");
    }
}

/// The scheduler is only a tick in UTC: it freezes time-zone offsets, and lets runs overlap. What is due is decided here.
async fn ticker() -> Result<(JobScheduler, watch::Receiver<()>)> {
    let (tick, ticks) = watch::channel(());
    let scheduler = JobScheduler::new().await?;
    scheduler.add(Job::new("* * * * * *", move |_, _| tick.send_replace(()))?).await?;
    scheduler.start().await?;
    Ok((scheduler, ticks))
}

/// The next tick. The scheduler waits for the wall clock, so if that is set back, the wait is cut short.
async fn next(ticks: &mut watch::Receiver<()>) -> Result<()> {
    Ok(tokio::time::timeout(Duration::from_secs(3), ticks.changed()).await.unwrap_or(Ok(()))?)
}

impl Daemon<'_> {
    /// Logs how a write went, and leaves a failure where `formd status` finds it.
    fn settle<T>(&self, outcome: Result<T>) -> Option<T> {
        let failure = outcome.as_ref().err().map(|error| one_line(&format!("{error:#}")));
        health::record(self.folder, failure.as_deref());
        if let Some(failure) = failure {
            tracing::error!("{failure}");
        }
        outcome.ok()
    }

    /// Each job opens the database anew, so that mended permissions or a restored file take effect.
    fn judge(&self, cause: Cause) -> bool {
        let published = Pipeline::open(self.setup, self.folder).and_then(|pipeline| pipeline.publish(cause));
        self.settle(published).inspect(log_changes).is_some()
    }

    async fn judge_each_new_day(&self, mut ticks: watch::Receiver<()>) -> Result<()> {
        loop {
            next(&mut ticks).await?;
            let is_current = self.desk.view(|view| {
                Ok(view.freshness.judged_at.map(|at| Day::at(at, view.timezone)) == Some(view.today))
            });
            if is_current.is_ok() {
                notify(NotifyState::Watchdog);
            }
            let owed = !is_current.unwrap_or(false) || health::has_note(self.folder);
            if owed && !self.judge(Cause::NewDay) {
                tokio::time::sleep(REST_AFTER_FAILURE).await;
            }
        }
    }

    async fn sync_when_due(
        &self,
        mut clients: Clients,
        mut ticks: watch::Receiver<()>,
        mut hang_up: Signal,
    ) -> Result<()> {
        let cron = self.setup.settings.garmin.cron()?;
        loop {
            let stored = self.settle(self.pass(&mut clients).await).is_some();
            let ended = self.setup.clock.now();
            let status = self.desk.status().ok();
            let zone = status.as_ref().map_or(chrono_tz::UTC, |status| status.timezone);
            // The schedule is kept for as long as any account answers.
            let accounts = status.iter().flat_map(|status| &status.sources);
            let failures = accounts.map(|account| account.attempts.failures).min().unwrap_or(0);
            let due =
                schedule::next_pass(&cron, zone, ended, failures.max(u32::from(!stored)), fastrand::f64());
            // A clock that is set back must not put the next pass off until it has caught up.
            let waits = |now: Moment| (ended..due).contains(&now);
            while waits(self.setup.clock.now()) {
                tokio::select! {
                    tick = next(&mut ticks) => tick?,
                    _ = hang_up.recv() => break,
                }
            }
        }
    }

    /// One account that fails does not hold up the others.
    async fn pass(&self, clients: &mut Clients) -> Result<()> {
        let pipeline = Pipeline::open(self.setup, self.folder)?;
        if !pipeline.is_demo()?
            && let Some(error) = pipeline.follow_plan_source().await?
        {
            tracing::warn!("plan.source could not be read, so the plan is as it was: {}", one_line(&error));
        }
        let connected = pipeline.connected()?;
        if connected.is_empty() {
            log_changes(&pipeline.publish(Cause::Rejudged)?);
        }
        for link in connected {
            match clients.of(link, self.setup) {
                Ok(client) => self.sync(&pipeline, link.source(), client).await?,
                Err(error) => {
                    let message = format!("{error:#}");
                    tracing::error!("cannot sync: {message}");
                    let error = Some(SyncError { message, needs_person: true });
                    pipeline.record_sync(link.source(), self.setup.clock.now(), error, 0)?;
                }
            }
        }
        Ok(())
    }

    async fn sync(&self, pipeline: &Pipeline<'_>, source: Source, client: &mut dyn Service) -> Result<()> {
        let accounts = self.desk.status()?.sources;
        let is_backfill =
            !accounts.iter().any(|account| account.source == source && account.last_sync.is_some());
        let progress = |step: &str| {
            if is_backfill { tracing::info!("first sync: {step}") } else { tracing::debug!("sync: {step}") }
        };
        let synced = pipeline.sync(source, client, false, &progress).await?;
        match &synced.error {
            Some(error) if error.needs_person => tracing::error!("sync failed: {}", error.message),
            Some(error) => tracing::warn!("sync failed, and will be tried again: {}", error.message),
            None if synced.has_news() => tracing::info!("synced: {}", synced.summary()),
            None => tracing::debug!("synced: nothing new"),
        }
        log_changes(&synced.publication);
        Ok(())
    }
}

fn log_changes(publication: &Publication) {
    for change in &publication.verdict_changes {
        tracing::info!("{}", change.text());
    }
}
