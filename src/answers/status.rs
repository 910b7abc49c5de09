//! Whether all is well: the store, and each account's sync.

use chrono_tz::Tz;
use serde::Serialize;

use super::{Desk, View};
use crate::model::account::{AccountState, Lapse};
use crate::model::day::{Day, Moment};
use crate::model::judgment::Freshness;
use crate::model::source::Source;
use crate::model::text::quoted;
use crate::store::{dated, health};

#[derive(Serialize)]
pub struct Status {
    pub database: String,
    pub timezone: Tz,
    /// Whether Garmin is connected.
    garmin: bool,
    /// Of the account that has failed most.
    #[serde(flatten)]
    pub worst: Attempts,
    pub sources: Vec<AccountStatus>,
    pub warnings: Vec<String>,
    pub freshness: Freshness,
    /// The same fields again, at the top.
    #[serde(flatten)]
    unnested_freshness: Freshness,
    #[serde(skip)]
    pub is_well: bool,
}

#[derive(Serialize)]
pub struct AccountStatus {
    pub source: Source,
    pub last_sync: Option<Moment>,
    pub uploaded_at: Option<Moment>,
    pub complete_through: Option<Day>,
    pub requests: u64,
    /// The steps that failed in the last pass, and without which the judgments are still current.
    pub not_read: Vec<String>,
    #[serde(flatten)]
    pub attempts: Attempts,
}

#[derive(Clone, Default, Serialize)]
pub struct Attempts {
    pub last_attempt: Option<Moment>,
    /// Failed passes since the last good one.
    pub failures: u32,
    pub last_error: Option<String>,
    needs_person: bool,
}

impl AccountStatus {
    fn of(AccountState { source, complete_through, sync, .. }: &AccountState) -> AccountStatus {
        AccountStatus {
            source: *source,
            last_sync: sync.last_success,
            uploaded_at: sync.mark.map(|mark| mark.at),
            complete_through: *complete_through,
            requests: sync.requests,
            not_read: sync.lapses.iter().map(Lapse::text).collect(),
            attempts: Attempts {
                last_attempt: sync.last_attempt,
                failures: sync.failures,
                last_error: sync.error.as_ref().map(|error| error.message.clone()),
                needs_person: sync.error.as_ref().is_some_and(|error| error.needs_person),
            },
        }
    }
}

impl View<'_> {
    /// The credit for a page's foot.
    pub fn credit(&self) -> Option<&str> {
        let direct = "Activity and wellness data come from Garmin, with which formd is not affiliated.";
        self.account(Source::Garmin).map(|_| direct).or(self.freshness.attribution.as_deref())
    }

    /// None for one that is not connected.
    pub fn account(&self, source: Source) -> Option<&AccountState> {
        self.state.account(source)
    }
}

impl Desk {
    /// A warning, where the backups are of another store than the database.
    pub fn lost_store(&self) -> Option<String> {
        let backup = dated::of_a_lost_store(self.reader.folder())?;
        Some(format!(
            "The database was lost or started anew: `formd restore {}` brings the earlier one back. \
             If you want no more of it, remove its backups.",
            quoted(&backup.to_string_lossy())
        ))
    }

    pub fn status(&self) -> anyhow::Result<Status> {
        let folder = self.reader.folder();
        let read_only = || format!("The disk of {} is read-only: mount it writable.", folder.display());
        let trouble = health::is_read_only(folder).then(read_only).or_else(|| self.trouble());
        let mut status =
            self.view(|view| Ok(status(view, self.reader.path().display().to_string(), trouble)))?;
        status.warnings.extend(health::failed_backup(folder, &health::BACKUP));
        status.warnings.extend(self.lost_store());
        Ok(status)
    }
}

fn status(view: &View, database: String, trouble: Option<String>) -> Status {
    let sources: Vec<AccountStatus> = view.state.accounts.iter().map(AccountStatus::of).collect();
    let attempts = sources.iter().map(|account| &account.attempts);
    Status {
        database,
        timezone: view.timezone,
        garmin: view.state.account(Source::Garmin).is_some(),
        worst: attempts.max_by_key(|attempts| attempts.failures).cloned().unwrap_or_default(),
        sources,
        is_well: !view.freshness.stale && trouble.is_none(),
        warnings: trouble.into_iter().chain(view.state.warnings.iter().cloned()).collect(),
        freshness: view.freshness.clone(),
        unnested_freshness: view.freshness.clone(),
    }
}
