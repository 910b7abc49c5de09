//! Following `plan.source`: a file or a calendar address that the daemon re-reads.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::ImportRules;
use crate::model::facts::PlanSourceState;
use crate::model::plan::Workout;
use crate::model::text::digest;
use crate::net;
use crate::pipeline::{Cause, Pipeline};
use crate::settings::secret::Secret;
use crate::sources::plans::{self as plan, Options};

const TIMEOUT: Duration = Duration::from_secs(30);

/// Reads one byte past the limit, so that the parser can refuse a larger file by name.
pub fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(plan::LARGEST as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

impl Pipeline<'_> {
    /// Returns why the source could not be read, if it could not; the plan is then left as it was.
    pub async fn follow_plan_source(&self) -> Result<Option<String>> {
        let before: PlanSourceState = self.writer.facts().document()?;
        let read = match &self.setup.settings.plan.source {
            Some(source) => self.read_source(source).await.map(Some),
            None => Ok(None),
        };
        let (state, workouts) = match read {
            Ok(None) => (PlanSourceState::default(), None),
            Ok(Some(workouts)) => {
                let digest = Some(digest(serde_json::to_vec(&workouts)?));
                let is_news = digest != before.digest;
                (PlanSourceState { digest, error: None }, is_news.then_some(workouts))
            }
            Err(error) => (PlanSourceState { error: Some(format!("{error:#}")), ..before.clone() }, None),
        };
        if state != before {
            self.change(Cause::PlanReread, |transaction| {
                if let Some(workouts) = workouts {
                    self.import_plan_in(
                        transaction,
                        workouts,
                        ImportRules { from_feed: true, ..ImportRules::default() },
                    )?;
                    tracing::info!("read a changed plan from plan.source");
                }
                transaction.save(&state)
            })?;
        }
        Ok(state.error)
    }

    async fn read_source(&self, source: &Secret) -> Result<Vec<Workout>> {
        let bytes = match source.url() {
            Some(url) => {
                net::fetch(
                    net::client(&url, TIMEOUT, |builder| builder.referer(false))?.get(url),
                    plan::LARGEST,
                )
                .await?
            }
            None => read_file(Path::new(source.expose())).context("cannot read the file")?,
        };
        let (timezone, unit) = (self.rules()?.timezone, self.setup.settings.athlete.units);
        Ok(plan::read(&bytes, Options { unit, anchor: None, timezone, today: self.today()? })?.workouts)
    }
}
