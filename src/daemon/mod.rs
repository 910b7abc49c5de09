//! `formd run`: sync when it is due, judge again at the athlete's midnight, and serve HTTP throughout.
//!
//! Writing happens on the main thread, one job at a time. Requests are served on the runtime's workers, so a
//! slow sync or a locked database never holds up an answer.

mod clients;
mod polls;
mod schedule;
mod upkeep;

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::future::{try_join, try_join_all};
use sd_notify::NotifyState;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use tokio_cron_scheduler::{Job, JobScheduler};

use crate::answers::Desk;
use crate::model::day::Day;
use crate::pipeline::{Cause, Publication, Setup, database_in};
use crate::web;
pub use clients::Client;
use polls::Timer;
use upkeep::Upkeep;

/// How long a failed judging rests before it is tried again.
const REST_AFTER_FAILURE: Duration = Duration::from_secs(3);

struct Daemon<'a> {
    setup: &'a Setup,
    folder: &'a Path,
    desk: Arc<Desk>,
    upkeep: Upkeep,
}

pub async fn run(setup: &Setup, folder: &Path, clients: Vec<Client<'_>>, access: web::Access) -> Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // From here on, a reload does not end the process.
    let _hang_up = signal(SignalKind::hangup())?;
    let listener = listen(setup.settings.http.listen).await?;
    let desk = Arc::new(Desk::new(folder, setup.clock));
    let daemon = Daemon { setup, folder, desk: Arc::clone(&desk), upkeep: Upkeep::default() };
    daemon.check_at_start()?;
    daemon.judge(Cause::Rejudged);

    tracing::info!("serving http://{} from {}", listener.local_addr()?, database_in(folder).display());
    tokio::spawn(web::serve(listener, desk, access, setup.settings.mcp.run_sql));
    let (mut scheduler, ticks) = ticker().await?;
    let mut polls = Vec::new();
    for client in clients {
        let timer = Timer::new(client.link.configured.schedule.cron(client.link.source().into())?, &ticks)?;
        polls.push(daemon.poll_account(client, timer));
    }
    let for_the_plan = Timer::new(setup.settings.garmin.schedule.cron("garmin")?, &ticks)?;
    notify(NotifyState::Ready);
    daemon.back_up_if_due();
    let outcome = tokio::select! {
        outcome = try_join(daemon.poll_plan_source(for_the_plan), try_join_all(polls)) => outcome.map(drop),
        outcome = daemon.judge_each_new_day(ticks) => outcome,
        _ = terminate.recv() => Ok(()),
        _ = interrupt.recv() => Ok(()),
    };
    notify(NotifyState::Stopping);
    scheduler.shutdown().await?;
    tracing::info!("stopped");
    outcome
}

/// Unlike a port that is taken, or an address that is not up yet, this does not pass.
#[derive(Debug, thiserror::Error)]
#[error("formd may not listen on {0}; in http.listen, set a port of 1024 or above")]
pub struct ForbiddenPort(SocketAddr);

async fn listen(address: SocketAddr) -> Result<TcpListener> {
    match TcpListener::bind(address).await {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(ForbiddenPort(address).into()),
        bound => bound.with_context(|| {
            format!("cannot listen on {address}; is formd running already? http.listen sets another address")
        }),
    }
}

/// For `systemctl status`.
pub fn tell_systemd_why_it_stops(why: &str) {
    notify(NotifyState::Status(why));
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
    fn judge(&self, cause: Cause) -> bool {
        let published = self.pipeline().and_then(|pipeline| pipeline.publish(cause));
        self.settle(upkeep::Job::Judging, published).inspect(log_changes).is_some()
    }

    async fn judge_each_new_day(&self, mut ticks: watch::Receiver<()>) -> Result<()> {
        loop {
            next(&mut ticks).await?;
            let is_the_same = self.look_at_the_database().is_ok_and(|was_replaced| !was_replaced);
            let is_current = self.desk.view(|view| {
                Ok(view.freshness.judged_at.map(|at| Day::at(at, view.timezone)) == Some(view.today))
            });
            if is_current.is_ok() {
                notify(NotifyState::Watchdog);
            }
            let is_well =
                is_the_same && is_current.unwrap_or(false) && !self.has_failed(upkeep::Job::Judging);
            if is_well {
                continue;
            }
            if self.judge(Cause::NewDay) {
                self.back_up_if_due();
            } else {
                tokio::time::sleep(REST_AFTER_FAILURE).await;
            }
        }
    }
}

fn log_changes(publication: &Publication) {
    for change in &publication.verdict_changes {
        tracing::info!("{}", change.text());
    }
}
