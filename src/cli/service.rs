//! `run`, `sync` and `demo`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use futures_util::future::join_all;

use super::output::{self, Progress, complain, say};
use super::{Context, block_on, plan_view};
use crate::brief::{Brief, Format};
use crate::daemon::{self, Client, ForbiddenPort};
use crate::model::account::Lapse;
use crate::model::day::Span;
use crate::model::text::{one_line, quoted};
use crate::pipeline::{Cause, Link, Pipeline};
use crate::settings::locations::{Locations, demo_folder};
use crate::settings::secret::Secret;
use crate::sources::demo::Athlete;
use crate::web::Access;

/// `EX_CONFIG`, on which the unit does not start the service again.
const BAD_SETTINGS: u8 = 78;

pub fn run(context: Result<Context>) -> Result<ExitCode> {
    let configured = context.and_then(|context| Ok((Access::new(&context.setup.settings.http)?, context)));
    match configured.map(|(access, context)| serve(&context, access)) {
        Ok(Err(error)) if error.is::<ForbiddenPort>() => stop_for_good(error),
        Ok(served) => served.map(|()| ExitCode::SUCCESS),
        Err(error) => stop_for_good(error),
    }
}

fn stop_for_good(bad_setting: anyhow::Error) -> Result<ExitCode> {
    if std::env::var_os("NOTIFY_SOCKET").is_none() {
        return Err(bad_setting);
    }
    let why = one_line(&format!("{bad_setting:#}"));
    complain(format!("error: {why}; the service stays stopped until it is started again"));
    daemon::tell_systemd_why_it_stops(&why);
    Ok(BAD_SETTINGS.into())
}

fn serve(context: &Context, access: Access) -> Result<()> {
    let clients = Client::all(&context.setup);
    context.prepare_to_write()?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .max_blocking_threads(4)
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(daemon::run(&context.setup, &context.locations.data, clients, access));
    runtime.shutdown_background();
    outcome
}

pub fn sync(context: &Context, full: bool) -> Result<()> {
    let mut keys: Vec<(&Link, Result<Secret>)> =
        context.setup.links.iter().map(|link| (link, link.read_key())).collect();
    context.prepare_to_write()?;
    let pipeline = Pipeline::open_if_clock_is_set(&context.setup, &context.locations.data)?;
    ensure!(!pipeline.is_demo()?, "this is the demo's database, which never syncs");
    let connected = pipeline.connected()?;
    keys.retain(|(link, _)| connected.iter().any(|other| other.source() == link.source()));
    ensure!(
        !keys.is_empty() || context.setup.settings.plan.source.is_some(),
        context.setup.nothing_to_sync()
    );
    let failures = block_on(async {
        let mut failures = Vec::new();
        if let Some(error) = pipeline.follow_plan_source().await? {
            failures.push(format!("plan.source could not be read, so the plan is as it was: {error}"));
        }
        if keys.is_empty() {
            output::wrote(&pipeline, Some(&pipeline.publish(Cause::Rejudged)?));
        }
        // Side by side, so that an account that is down or slow holds up no other.
        let passes = keys.into_iter().map(|(link, key)| sync_account(&pipeline, link, key, full));
        for outcome in join_all(passes).await {
            failures.extend(outcome.err().map(|error| format!("{error:#}")));
        }
        Ok(failures)
    })?;
    ensure!(failures.is_empty(), failures.join("\n"));
    Ok(())
}

async fn sync_account(pipeline: &Pipeline<'_>, link: &Link, key: Result<Secret>, full: bool) -> Result<()> {
    let mut client = (link.account.connect)(key?, &pipeline.setup.settings, pipeline.setup.clock)?;
    let progress = Progress::new("Syncing");
    let synced = pipeline.sync(link.account, client.as_mut(), full, &|step| progress.show(step)).await?;
    drop(progress);
    say(format!("Read from {}: {}.", link.source().title(), synced.summary()));
    for why in &synced.tally.unreadable {
        complain(format!("warning: left out, as {why}"));
    }
    let (lost, never_had): (Vec<&Lapse>, Vec<&Lapse>) =
        synced.lapses.iter().partition(|lapse| lapse.used_to_come);
    for lapse in never_had {
        complain(format!("warning: not read, and will be asked for again: {}", lapse.text()));
    }
    output::wrote(pipeline, Some(&synced.publication));
    if let Some(error) = synced.error.as_ref().filter(|error| error.needs_person) {
        bail!(error.message.clone());
    }
    let failed: Vec<String> = synced
        .error
        .iter()
        .map(|error| error.message.clone())
        .chain(lost.into_iter().map(Lapse::text))
        .collect();
    ensure!(failed.is_empty(), "{}; nothing is lost, so try again later", failed.join("; "));
    Ok(())
}

/// The demo reads settings only from a file that is named, so that it runs the same beside a real installation.
pub fn demo(
    config: Option<PathBuf>,
    data_dir: Option<PathBuf>,
    athlete: Athlete,
    years: u32,
    is_served: bool,
) -> Result<()> {
    let own_folder = data_dir.is_none();
    let folder = data_dir.map_or_else(demo_folder, Ok)?;
    let mut context = Context::new(Locations::apart(config, folder.clone()))?;
    context.setup.links.clear();
    context.setup.settings.plan.source = None;
    context.setup.settings.backup.keep = 0;
    let pipeline = context.pipeline()?;
    pipeline.demo(athlete, years, own_folder)?;
    context.desk().view(|view| {
        say(Brief::read(view)?.render(Format::Text));
        say("");
        plan_view::show(view, Some(Span { from: view.today.monday() - 7, to: view.today.monday() + 6 }))
    })?;
    say("");
    output::wrote(&pipeline, None);
    drop(pipeline);
    if is_served {
        return serve(&context, Access::new(&context.setup.settings.http)?);
    }
    let folder = quoted(&folder.display().to_string());
    say(
        "This athlete is made up, and kept apart from your own data. See the web pages with `formd demo --serve`, or try:",
    );
    say(format!("  formd --data-dir {folder} brief\n  formd --data-dir {folder} call race_outlook"));
    Ok(())
}
