//! Following `plan.source`: a file or a calendar address that the daemon re-reads.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::ImportRules;
use crate::model::day::Day;
use crate::model::facts::PlanSourceState;
use crate::model::text::digest;
use crate::model::workout::Workout;
use crate::net;
use crate::pipeline::{Cause, Pipeline};
use crate::settings::secret::Secret;
use crate::sources::plans::{self as plan, Draft, Options};

const TIMEOUT: Duration = Duration::from_secs(30);

pub fn read_file(path: &Path) -> std::io::Result<Vec<u8>> {
    read_to_limit(std::fs::File::open(path)?)
}

/// Reads one byte past the limit, so that the parser can refuse a larger file by name.
pub fn read_to_limit(source: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(plan::LARGEST as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// Of what is prescribed, so that a feed whose descriptions change at every reading is not imported each time.
fn digest_of(draft: &Draft) -> Result<String> {
    #[derive(serde::Serialize)]
    struct Dated {
        date: Day,
        #[serde(flatten)]
        workout: Workout,
    }
    let dated: Vec<Dated> = draft
        .planned()
        .into_iter()
        .map(|planned| Dated { date: planned.date, workout: planned.workout })
        .collect();
    Ok(digest(serde_json::to_vec(&dated)?))
}

impl Pipeline<'_> {
    /// Returns why the source could not be read, if it could not; the plan is then left as it was.
    pub async fn follow_plan_source(&self) -> Result<Option<String>> {
        let before: PlanSourceState = self.writer.facts().document()?;
        let read = match &self.setup.settings.plan.source {
            Some(source) => self.read_source(source).await.map(Some),
            None => Ok(None),
        };
        let (state, changed) = match read {
            Ok(None) => (PlanSourceState::default(), None),
            Ok(Some(draft)) => {
                let digest = Some(digest_of(&draft)?);
                let is_news = digest != before.digest;
                (PlanSourceState { digest, error: None }, is_news.then_some(draft))
            }
            Err(error) => (PlanSourceState { error: Some(format!("{error:#}")), ..before.clone() }, None),
        };
        if state != before {
            self.change(Cause::PlanReread, |transaction| {
                if let Some(draft) = &changed {
                    // The source's address is a secret, so the history has no name for it.
                    self.import_plan_in(
                        transaction,
                        "",
                        draft,
                        ImportRules { from_feed: true, ..ImportRules::default() },
                    )?;
                    tracing::info!("read a changed plan from plan.source");
                }
                transaction.save(&state)
            })?;
        }
        Ok(state.error)
    }

    async fn read_source(&self, source: &Secret) -> Result<Draft> {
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
        plan::read(&bytes, Options { unit, anchor: None, timezone, today: self.today()? })
    }
}
