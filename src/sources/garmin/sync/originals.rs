//! Downloads activities' original files, newest first, each once.

use reqwest::StatusCode;

use super::{Pass, Step};
use crate::sources::account::Delivery;
use crate::sources::files::original;
use crate::sources::garmin::Failure;

/// A file that has failed this often waits for the next day.
const TRIES_A_DAY: u32 = 2;
/// After this many failures in a row, it is the service that fails, and not a file.
const FAILURES_IN_A_ROW: u32 = 3;

impl Pass<'_> {
    pub(super) async fn originals(&mut self, most: usize) -> Step {
        let failures_of = |id: &_| self.cursor.files_failed.get(id).copied().unwrap_or_default();
        let mut awaited =
            self.inbox.recordings_awaiting_originals(most.saturating_add(self.cursor.files_failed.len()))?;
        awaited.retain(|recording| failures_of(&recording.id) < TRIES_A_DAY);
        // Those that failed go last, so that they hold up no other.
        awaited.sort_by_key(|recording| failures_of(&recording.id));
        let mut failures_in_a_row = 0;
        for recording in awaited.iter().take(most) {
            let id = &recording.id;
            self.inbox.progress(&format!("the file of activity {id}"));
            let record = match self.client.file(&format!("/download-service/files/activity/{id}")).await {
                Ok(zipped) => original::in_download(recording, &zipped),
                Err(Failure::NotFound { unserved: false } | Failure::Status(StatusCode::GONE)) => {
                    Ok(original::none(recording))
                }
                Err(failure) if failure.ends_the_pass() => {
                    failures_in_a_row = FAILURES_IN_A_ROW;
                    Err(failure.into())
                }
                Err(failure) => Err(failure.into()),
            };
            match record {
                Ok(record) => {
                    failures_in_a_row = 0;
                    self.cursor.files_failed.remove(id);
                    self.deliver(Delivery::Records(vec![record]))?;
                }
                // The activity counts without its file, so this is no failure of the sync.
                Err(error) => {
                    tracing::warn!("the file of activity {id} will be asked for again: {error:#}");
                    failures_in_a_row += 1;
                    *self.cursor.files_failed.entry(id.clone()).or_default() += 1;
                    self.save_cursor()?;
                }
            }
            if failures_in_a_row >= FAILURES_IN_A_ROW {
                break;
            }
        }
        Ok(())
    }
}
