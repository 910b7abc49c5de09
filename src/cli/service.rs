//! `run`, `sync` and `demo`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};

use super::output::{self, Progress, complain, say};
use super::owner::quoted;
use super::{Context, block_on, plan_view};
use crate::brief::{Brief, Format};
use crate::daemon::{self, Key};
use crate::model::day::Span;
use crate::settings::locations::{Locations, demo_folder};
use crate::settings::secret::NO_KEY;
use crate::sources::garmin::Client;
use crate::web::Access;

pub fn daemon(context: &Context) -> Result<()> {
    let access = Access::new(&context.setup.settings.http)?;
    let key = context.key.clone().map(|source| Key { at_start: source.read().ok(), source });
    context.prepare_to_write()?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .max_blocking_threads(4)
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(daemon::run(&context.setup, &context.locations.data, key, access));
    runtime.shutdown_background();
    outcome
}

pub fn sync(context: &Context, full: bool) -> Result<()> {
    let settings = &context.setup.settings;
    let key = context.key.as_ref().context(NO_KEY).and_then(|source| source.read());
    let pipeline = context.pipeline()?;
    ensure!(!pipeline.writer.facts().is_demo()?, "this is the demo's database, which never syncs");
    block_on(async {
        let source_error = pipeline.follow_plan_source().await?;
        if settings.garmin.enabled && (context.key.is_some() || settings.plan.source.is_none()) {
            let mut client = Client::new(key?, settings.garmin.requests_per_minute, context.setup.clock)?;
            let progress = Progress::new("Syncing");
            let synced = pipeline.sync(&mut client, full, &|step| progress.show(step)).await?;
            drop(progress);
            say(format!("Read from Garmin: {}.", synced.summary()));
            synced.skipped.iter().for_each(|why| complain(format!("warning: left out, as {why}")));
            output::wrote(&pipeline, Some(&synced.publication));
            if let Some(error) = synced.error {
                bail!(
                    "{}{}",
                    error.message,
                    if error.needs_person { "" } else { "; nothing is lost, so try again later" }
                );
            }
        } else {
            ensure!(settings.plan.source.is_some(), "garmin.enabled is false, so there is nothing to sync");
            output::wrote(&pipeline, Some(&pipeline.publish(crate::pipeline::Cause::Rejudged)?));
        }
        source_error
            .map_or(Ok(()), |error| bail!("plan.source could not be read, so the plan is as it was: {error}"))
    })
}

/// The demo reads settings only from a file that is named, so that it runs the same beside a real installation.
pub fn demo(config: Option<PathBuf>, data_dir: Option<PathBuf>, years: u32, serve: bool) -> Result<()> {
    let own_folder = data_dir.is_none();
    let folder = data_dir.map_or_else(demo_folder, Ok)?;
    let mut context = Context::new(Locations::apart(config, folder.clone()))?;
    (context.setup.settings.garmin.enabled, context.setup.settings.plan.source) = (false, None);
    let pipeline = context.pipeline()?;
    pipeline.demo(years, own_folder)?;
    context.desk().view(|view| {
        say(Brief::read(view)?.render(Format::Text));
        say("");
        plan_view::show(view, Some(Span { from: view.today.monday() - 7, to: view.today.monday() + 6 }))
    })?;
    say("");
    output::wrote(&pipeline, None);
    drop(pipeline);
    if serve {
        return daemon(&context);
    }
    let folder = quoted(&folder.display().to_string());
    say("This athlete is made up. See the web page with `formd demo --serve`, or ask a question:");
    say(format!("  formd --data-dir {folder} call race_outlook"));
    Ok(())
}
