//! Downloads activities' original files, newest first, each once.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono_tz::UTC;
use serde::{Deserialize, Serialize};

use super::inbox::StoreInbox;
use crate::model::activity::{ActivityId, Recording};
use crate::model::day::Day;
use crate::sources::account::{Account, Failure, Inbox, Service};
use crate::sources::files::original;
use crate::store::AccountDocument;

/// A file that has failed this often waits for the next day.
const TRIES_A_DAY: u32 = 2;
/// After this many failures in a row, it is the service that fails, and not a file.
const FAILURES_IN_A_ROW: u32 = 3;

/// One day's downloads, by UTC, as accounts count their limits.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Downloads {
    day: Option<Day>,
    asked_for: usize,
    failures: BTreeMap<ActivityId, u32>,
    /// Those that have ever failed, and have not come since.
    doubtful: BTreeSet<ActivityId>,
}

impl AccountDocument for Downloads {
    const NAME: &'static str = "downloads";
}

impl Downloads {
    fn failures_of(&self, recording: &Recording) -> u32 {
        self.failures.get(&recording.id).copied().unwrap_or_default()
    }
}

impl StoreInbox<'_> {
    /// A full pass takes all there are, and asks again for those that had none. Returns what cut it short.
    pub async fn fetch_originals(
        &self,
        account: &Account,
        service: &mut dyn Service,
        full: bool,
    ) -> Result<Option<Failure>> {
        let (setup, writer) = (self.pipeline.setup, &self.pipeline.writer);
        let day = Some(Day::at(setup.clock.now(), UTC));
        let mut downloads: Downloads = writer.facts().of_account(self.source)?;
        if downloads.day != day {
            downloads = Downloads { day, doubtful: downloads.doubtful, ..Downloads::default() };
        }
        let mut most = setup.settings.sync.files_per_pass;
        if full && most > 0 {
            most = usize::MAX;
            downloads.failures.clear();
        }
        let most = most.min(account.files_a_day.saturating_sub(downloads.asked_for));

        let mut failures_in_a_row = 0;
        for recording in self.awaited(&downloads, full, most)? {
            let id = &recording.id;
            self.progress(&format!("the file of activity {id}"));
            downloads.asked_for += 1;
            let (record, failure) = match service.original(id).await {
                Ok(Some(bytes)) => (original::in_download(&recording, &bytes), None),
                Ok(None) => (Ok(original::none(&recording)), None),
                Err(failure @ Failure::Limited { .. }) => return Ok(Some(failure)),
                Err(failure) => (Err(anyhow::anyhow!(failure.text(self.source))), Some(failure)),
            };
            // The activity counts without its file, so this is no failure of the sync.
            if let Err(error) = &record {
                tracing::warn!("the file of activity {id} will be asked for again: {error:#}");
                *downloads.failures.entry(id.clone()).or_default() += 1;
                downloads.doubtful.insert(id.clone());
            } else {
                downloads.doubtful.remove(id);
            }
            failures_in_a_row = if failure.is_none() { 0 } else { failures_in_a_row + 1 };
            writer.transaction(|transaction| {
                transaction.save_for_account(self.source, &downloads)?;
                record.ok().map(|record| self.receive(transaction, &record)).transpose()
            })?;
            let is_down = failure
                .is_some_and(|failure| failure.ends_the_pass() || matches!(failure, Failure::TimedOut));
            if is_down || failures_in_a_row >= FAILURES_IN_A_ROW {
                break;
            }
        }
        Ok(None)
    }

    fn awaited(&self, downloads: &Downloads, full: bool, most: usize) -> Result<Vec<Recording>> {
        let with_failed = most.saturating_add(downloads.doubtful.len());
        let mut awaited = self.pipeline.writer.facts().awaiting_originals(self.source, full, with_failed)?;
        awaited.retain(|recording| downloads.failures_of(recording) < TRIES_A_DAY);
        // Those that failed go last, so that they hold up no other.
        awaited.sort_by_key(|recording| {
            (downloads.doubtful.contains(&recording.id), downloads.failures_of(recording))
        });
        awaited.truncate(most);
        Ok(awaited)
    }
}
