//! `formd run`: sync when it is due, judge again at the athlete's midnight, and serve HTTP throughout.
//!
//! Writing happens on the main thread, one job at a time. Requests are served on the runtime's workers, so a
//! slow sync or a locked database never holds up an answer.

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
use crate::model::day::{Day, Moment};
use crate::model::facts::SyncError;
use crate::model::text::one_line;
use crate::pipeline::{Cause, Pipeline, Publication, Setup};
use crate::settings::secret::{KeySource, Secret};
use crate::sources::garmin::Client;
use crate::store::{Reader, health};
use crate::web;

/// How long a failed judging rests before it is tried again.
const REST_AFTER_FAILURE: Duration = Duration::from_secs(3);

/// The key is read again before each pass, so that a renewed one is picked up.
pub struct Key {
    pub source: KeySource,
    /// As read at the start, when the process may still have been root.
    pub at_start: Option<Secret>,
}

struct Daemon<'a> {
    setup: &'a Setup,
    folder: &'a Path,
    key: Option<Key>,
    desk: Arc<Desk>,
}

pub async fn run(setup: &Setup, folder: &Path, key: Option<Key>, access: web::Access) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let hang_up = signal(SignalKind::hangup())?;
    let address = setup.settings.http.listen;
    let listener = tokio::net::TcpListener::bind(address).await;
    let listener = listener.with_context(|| {
        format!("cannot listen on {address}; is formd running already? http.listen sets another address")
    })?;
    let desk = Arc::new(Desk { reader: Reader::new(folder), clock: setup.clock });
    let daemon = Daemon { setup, folder, key, desk: Arc::clone(&desk) };
    // A database that cannot even be opened needs a person. One that cannot be written just now does not.
    let database = Pipeline::open(setup, folder)?.writer.path().to_owned();
    daemon.judge(Cause::Rejudged);

    tracing::info!("serving http://{} from {}", listener.local_addr()?, database.display());
    tokio::spawn(web::serve(listener, desk, access, setup.settings.mcp.run_sql));
    let (mut scheduler, ticks) = ticker().await?;
    notify(NotifyState::Ready);
    let outcome = tokio::select! {
        outcome = daemon.sync_when_due(ticks.clone(), hang_up) => outcome,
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
        failure.inspect(|failure| tracing::error!("{failure}"));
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
                Ok(view.freshness.judged_at.map(|at| Day::at(at, view.state.timezone)) == Some(view.today))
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

    async fn sync_when_due(&self, mut ticks: watch::Receiver<()>, mut hang_up: Signal) -> Result<()> {
        let (cron, mut client) = (self.setup.settings.garmin.cron()?, None);
        loop {
            let stored = self.settle(self.pass(&mut client).await).is_some();
            let ended = self.setup.clock.now();
            let state = self.desk.view(|view| {
                Ok((view.state.timezone, view.state.sync.failures * u32::from(view.state.uses_garmin)))
            });
            let (zone, failures) = state.unwrap_or((chrono_tz::UTC, 0));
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

    async fn pass(&self, client: &mut Option<Client>) -> Result<()> {
        let pipeline = Pipeline::open(self.setup, self.folder)?;
        let is_demo = pipeline.writer.facts().is_demo()?;
        if let Some(error) = if is_demo { None } else { pipeline.follow_plan_source().await? } {
            tracing::warn!("plan.source could not be read, so the plan is as it was: {}", one_line(&error));
        }
        if !pipeline.rules()?.uses_garmin {
            return pipeline.publish(Cause::Rejudged).map(|publication| log_changes(&publication));
        }
        let client = match self.client(client) {
            Ok(client) => client,
            Err(error) => {
                let message = format!("{error:#}");
                tracing::error!("cannot sync: {message}");
                return pipeline
                    .record_sync(self.setup.clock.now(), Some(SyncError { message, needs_person: true }), 0)
                    .map(drop);
            }
        };
        let is_backfill = self.desk.view(|view| Ok(view.freshness.last_sync.is_none()))?;
        let progress = |step: &str| {
            if is_backfill { tracing::info!("first sync: {step}") } else { tracing::debug!("sync: {step}") }
        };
        let synced = pipeline.sync(client, false, &progress).await?;
        match &synced.error {
            Some(error) if error.needs_person => tracing::error!("sync failed: {}", error.message),
            Some(error) => tracing::warn!("sync failed, and will be tried again: {}", error.message),
            None if synced.has_news() => tracing::info!("synced: {}", synced.summary()),
            None => tracing::debug!("synced: nothing new"),
        }
        log_changes(&synced.publication);
        Ok(())
    }

    /// Keeps the client, and so its token, for as long as the key is the same.
    fn client<'c>(&self, client: &'c mut Option<Client>) -> Result<&'c mut Client> {
        let key = self.key.as_ref().context(crate::settings::secret::NO_KEY)?;
        let key = key.source.read().or_else(|error| key.at_start.clone().ok_or(error))?;
        Ok(match client.take().filter(|client| client.has_key(&key)) {
            Some(same) => client.insert(same),
            None => client.insert(Client::new(
                key,
                self.setup.settings.garmin.requests_per_minute,
                self.setup.clock,
            )?),
        })
    }
}

fn log_changes(publication: &Publication) {
    for change in publication.changes.iter().filter(|change| change.is_headline()) {
        tracing::info!("{}", change.text());
    }
}
