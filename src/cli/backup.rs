//! `backup` and `restore`.

use std::path::Path;

use anyhow::Result;

use super::output::{self, Progress, say};
use super::{Context, block_on};
use crate::pipeline::restore::{self, Backup};

pub fn make(context: &Context, file: &Path) -> Result<()> {
    let inquiry = context.inquiry();
    let database = inquiry.back_up(file)?;
    say(format!("Copied {} to {}", database.display(), file.display()));
    Ok(())
}

pub fn restore(context: &Context, file: &Path) -> Result<()> {
    let folder = &context.locations.data;
    let backup = Backup::open(file, folder)?;
    context.prepare_to_write()?;
    let progress = Progress::new("Restoring");
    let (pipeline, kept) =
        block_on(restore::run(&context.setup, folder, &backup, &|step| progress.show(step)))?;
    drop(progress);
    say(format!("Restored {}.", file.display()));
    if let Some(kept) = kept {
        say(format!("The database as it was is kept as {}", kept.display()));
    }
    if !pipeline.connected()?.is_empty() {
        say("The next sync reads again what your accounts have had since.");
    }
    output::wrote(&pipeline, None);
    Ok(())
}
