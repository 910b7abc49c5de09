//! Downloads the FIT files whose laps would decide a verdict, each once.

use serde_json::json;

use super::{Pass, Step};
use crate::model::record::{Record, RecordKind};
use crate::model::source::Source;
use crate::sources::account::Delivery;
use crate::sources::files::fit;
use crate::sources::garmin::Failure;

impl Pass<'_> {
    pub(super) async fn laps(&mut self) -> Step {
        for recording in self.inbox.recordings_awaiting_laps()? {
            let id = &recording.id;
            if self.cursor.laps_put_off.contains(id) {
                continue;
            }
            self.inbox.progress(&format!("laps of activity {id}"));
            let laps = match self.client.file(&format!("/download-service/files/activity/{id}")).await {
                Ok(zipped) => fit::laps_in_download(&zipped, recording.start.utc()),
                Err(Failure::NotFound { .. }) => Ok(json!([])),
                Err(Failure::Status(status)) if status.is_client_error() => Ok(json!([])),
                Err(failure) if failure.ends_the_pass() => return Err(failure.into()),
                Err(failure) => Err(failure.into()),
            };
            match laps {
                Ok(laps) => {
                    self.deliver(Delivery::Records(vec![Record::new(
                        Source::Garmin,
                        RecordKind::Laps,
                        id,
                        laps,
                    )]))?;
                }
                // The verdict stands without laps, so this is no failure; the daily review asks again.
                Err(error) => {
                    tracing::warn!("no laps for activity {id} yet: {error:#}");
                    self.cursor.laps_put_off.insert(id.clone());
                }
            }
        }
        Ok(())
    }
}
