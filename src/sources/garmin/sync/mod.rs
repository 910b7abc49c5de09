//! One pass against Garmin. Each reply is stored with the cursor that it moves, so a pass can die anywhere.

mod activities;
mod cursor;
mod wellness;

use std::fs::{File, TryLockError};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::model::day::{Day, Moment};
use crate::model::facts::{Profile, SyncError, SyncStatus};
use crate::model::record::{Record, RecordKind, Saved};
use crate::model::source::Source;
use crate::model::text::{count, one_line};
use crate::pipeline::{Cause, Pipeline, Publication};
use crate::sources::garmin::{self, Client, Failure};
use crate::store::Transaction;
use cursor::Cursor;

pub struct Synced {
    pub activities: usize,
    pub deleted: usize,
    pub wellness_days: usize,
    pub requests: u64,
    pub error: Option<SyncError>,
    pub skipped: Vec<String>,
    pub publication: Publication,
}

impl Synced {
    pub fn has_news(&self) -> bool {
        self.activities + self.deleted + self.wellness_days > 0
    }

    pub fn summary(&self) -> String {
        format!(
            "{} new or changed, {} deleted, {} of wellness data, in {}",
            count(self.activities, "activity"),
            self.deleted,
            count(self.wellness_days, "day"),
            count(self.requests, "request")
        )
    }
}

struct Pass<'a> {
    pipeline: &'a Pipeline<'a>,
    client: &'a mut Client,
    progress: &'a dyn Fn(&str),
    cursor: Cursor,
    began: Moment,
    today: Day,
    activities: usize,
    deleted: usize,
    wellness_days: std::collections::HashSet<Day>,
    skipped: Vec<String>,
    problems: Vec<String>,
    /// The mark has just moved, and last night is not there yet.
    awaits_night: bool,
}

impl Pipeline<'_> {
    /// What goes wrong at Garmin is in the result, and in the store. An error is the store's own.
    pub async fn sync(&self, client: &mut Client, full: bool, progress: &dyn Fn(&str)) -> Result<Synced> {
        let _only_sync = self.lock(progress).await?;
        let mut pass = Pass {
            pipeline: self,
            client,
            progress,
            cursor: if full { Cursor::default() } else { self.writer.facts().document()? },
            began: self.setup.clock.now(),
            today: self.today()?,
            activities: 0,
            deleted: 0,
            wellness_days: Default::default(),
            skipped: Vec::new(),
            problems: Vec::new(),
            awaits_night: false,
        };
        let needs_person = match pass.run().await.map_err(anyhow::Error::downcast::<Failure>) {
            Ok(()) => false,
            Err(Ok(failure)) => {
                pass.problems.push(failure.to_string());
                matches!(failure, Failure::KeyRefused(_))
            }
            Err(Err(of_the_store)) => return Err(of_the_store),
        };
        let error = (!pass.problems.is_empty())
            .then(|| SyncError { message: one_line(&pass.problems.join("; ")), needs_person });
        let requests = pass.client.take_request_count();
        let publication = self.record_sync(pass.began, error.clone(), requests)?;
        let Pass { activities, deleted, wellness_days, skipped, .. } = pass;
        Ok(Synced {
            activities,
            deleted,
            wellness_days: wellness_days.len(),
            requests,
            error,
            skipped,
            publication,
        })
    }

    /// Records how a pass ended, and publishes.
    pub fn record_sync(&self, began: Moment, error: Option<SyncError>, requests: u64) -> Result<Publication> {
        let record = |status: &mut SyncStatus| {
            status.last_attempt = Some(began);
            status.last_success =
                if error.is_none() { Some(self.setup.clock.now()) } else { status.last_success };
            status.failures = if error.is_none() { 0 } else { status.failures.saturating_add(1) };
            status.requests += requests;
            status.error = error;
        };
        Ok(self.change(Cause::Sync, |transaction| transaction.update(record))?.1)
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
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    }
}

impl Pass<'_> {
    async fn run(&mut self) -> Result<()> {
        // Once a day, look at what can change without the watch: settings, a scale, edits to older activities.
        let is_review = self.cursor.reviewed_on != Some(self.today);
        if is_review {
            self.cursor.owe_everything();
            self.cursor.laps_put_off.clear();
            self.cursor.page_size = None;
        }
        if is_review || self.cursor.owes_profile {
            let outcome = self.profile().await;
            self.cursor.owes_profile = !self.survives("profile", outcome)?;
        }
        // The mark must be read before the list: only then does the list hold all that the mark covers.
        let outcome = self.recent(garmin::wellness::Family::Daily).await;
        self.survives("daily summaries", outcome)?;
        let outcome = self.list_activities(is_review).await;
        if self.survives("activities", outcome)? {
            let (mark, began, skipped) = (self.cursor.mark, self.began, self.skipped.clone());
            self.cursor.reviewed_on = Some(self.today);
            self.save(|transaction| {
                transaction.update(|status: &mut SyncStatus| {
                    (status.listed_at, status.mark, status.skipped) =
                        (Some(began), mark.or(status.mark), skipped);
                })
            })?;
        }
        self.wellness().await?;
        let outcome = self.laps().await;
        self.survives("laps", outcome)?;
        self.save(|_| Ok(()))
    }

    /// Notes a step's failure and goes on, unless no later step could succeed. Returns whether it went well.
    fn survives(&mut self, step: &str, outcome: Result<()>) -> Result<bool> {
        match outcome {
            Err(error) if error.downcast_ref::<Failure>().is_some_and(|failure| !failure.ends_the_pass()) => {
                self.problems.push(format!("{step}: {error}"));
                Ok(false)
            }
            other => other.map(|()| true),
        }
    }

    fn save<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        self.pipeline
            .writer
            .transaction(|transaction| transaction.save(&self.cursor).and_then(|()| work(transaction)))
    }

    async fn profile(&mut self) -> Result<()> {
        (self.progress)("profile");
        self.cursor.owes_profile = true;
        let profile = garmin::wellness::profile(&self.optional(garmin::wellness::PROFILE).await?);
        self.save(|transaction| {
            transaction.update(|stored: &mut Profile| {
                *stored = Profile {
                    timezone: profile.timezone.or(stored.timezone),
                    units: profile.units.or(stored.units),
                };
            })
        })?;
        self.today = self.pipeline.today()?;
        let reply = self.optional(garmin::wellness::ZONES).await?;
        self.receive(&[garmin::json::record(Source::Garmin, RecordKind::Zones, "", reply)]).map(drop)
    }

    fn receive(&self, records: &[Record]) -> Result<Vec<Saved>> {
        self.save(|transaction| {
            records.iter().map(|record| crate::pipeline::records::receive(transaction, record)).collect()
        })
    }

    /// A path that Garmin may not offer to this account.
    async fn optional(&mut self, path: &str) -> Result<serde_json::Value, Failure> {
        match self.client.json(path).await {
            Err(Failure::NotFound { .. }) => Ok(serde_json::Value::Null),
            other => other,
        }
    }
}
