//! `formd restore`. Nothing is touched until the backup has been migrated and judged, and what it replaces is kept.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::sync::lock_of;
use super::{Cause, Pipeline, Setup};
use crate::store::health;
pub use crate::store::restore::Backup;

/// Returns the restored store, and where the database that was there is kept.
pub async fn run<'a>(
    setup: &'a Setup,
    folder: &Path,
    backup: &Backup,
    progress: &dyn Fn(&str),
) -> Result<(Pipeline<'a>, Option<PathBuf>)> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    // A pass that is under way would store its cursor over the backup's, and what lies between would never be read.
    let mut locks = Vec::new();
    for link in &setup.links {
        locks.push(lock_of(folder, link.source(), progress).await?);
    }
    let staged = backup.stage_in(folder)?;
    let tried = Pipeline::open(setup, staged.folder()).and_then(|pipeline| pipeline.publish(Cause::Rejudged));
    tried.context("the backup cannot be judged, so nothing was changed")?;
    let kept = staged.put_in_place(folder, setup.clock.now())?;
    health::clear_findings(folder);
    let pipeline = Pipeline::open(setup, folder)?;
    pipeline.publish(Cause::Rejudged)?;
    Ok((pipeline, kept))
}
