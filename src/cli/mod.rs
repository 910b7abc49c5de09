//! The commands: each gathers its input, calls the pipeline or a reader, and prints the result.

mod activities;
mod activity_list;
mod activity_view;
mod advice;
mod args;
mod backup;
mod draft_json;
mod draft_view;
mod history;
mod init;
mod notes;
mod output;
mod owner;
mod plan;
mod plan_view;
mod reading;
mod service;
mod status;
mod thresholds;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::answers::Desk;
use crate::clock::Clock;
use crate::model::imports::ImportId;
use crate::model::text::count;
use crate::pipeline::inquiry::Inquiry;
use crate::pipeline::{Cause, Pipeline, Setup, discard_foreign_log};
use crate::settings::Settings;
use crate::settings::locations::Locations;
use args::{Cli, Command};
use output::{complain, say};

/// For a command that tells its own failures, and leaves only the exit status to set.
fn exit_status(all_is_well: bool) -> ExitCode {
    if all_is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

struct Context {
    locations: Locations,
    setup: Setup,
}

impl Context {
    fn new(locations: Locations) -> Result<Context> {
        let settings = Settings::load(locations.config_to_read()).map_err(owner::with_way_in)?;
        Ok(Context { locations, setup: Setup::new(settings, Clock::from_environment()?) })
    }

    /// Under `sudo` this gives up root, so read every input first.
    fn pipeline(&self) -> Result<Pipeline<'_>> {
        self.prepare_to_write()?;
        Pipeline::open(&self.setup, &self.locations.data)
    }

    /// For a command that reads the caller's files while it writes. The database's files are made as its owner.
    fn pipeline_still_reading(&self) -> Result<Pipeline<'_>> {
        owner::as_owner_of(&self.locations.data, || {
            discard_foreign_log(&self.locations.data)?;
            Pipeline::open(&self.setup, &self.locations.data)
        })
    }

    fn prepare_to_write(&self) -> Result<()> {
        owner::become_owner_of(&self.locations.data)?;
        discard_foreign_log(&self.locations.data)
    }

    fn desk(&self) -> Desk {
        Desk::new(&self.locations.data, self.setup.clock).pointing_to_demo(self.locations.demo_elsewhere())
    }

    fn inquiry(&self) -> Inquiry<'_> {
        Inquiry::new(&self.setup, &self.locations.data)
    }
}

/// Runs the command line. The exit status is 0 for done, 1 for failed and 2 for wrong usage.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    output::start_logging(matches!(cli.command, Command::Run | Command::Demo { .. }));
    let outcome = run(cli).and_then(|status| output::check_all_was_written().map(|()| status));
    outcome.unwrap_or_else(|error| {
        complain(format!("error: {error:#}"));
        ExitCode::FAILURE
    })
}

fn run(Cli { config, data_dir, command }: Cli) -> Result<ExitCode> {
    let locations = || Locations::find(config.clone(), data_dir.clone());
    let context = || Context::new(locations()?);
    match command {
        Command::Demo { athlete, years, serve } => {
            service::demo(config.clone(), data_dir.clone(), athlete, years, serve)
        }
        Command::Init { source, expires } => init::run(&locations()?, source, expires),
        Command::Run => return service::run(context()),
        Command::Sync { full } => service::sync(&context()?, full),
        Command::Import { paths, unit } => return activities::import(&context()?, &paths, unit),
        Command::Log(entry) => activities::log(&context()?, entry),
        Command::Activities(filters) => activity_list::run(&context()?, filters),
        Command::Activity(correction) => activities::correct(&context()?, correction),
        Command::Note(note) => notes::run(&context()?, note),
        Command::Threshold(command) => thresholds::run(&context()?, command),
        Command::Plan(command) => plan::run(&context()?, command),
        Command::History { json } => history::list(&context()?, json),
        Command::Undo { id } => history::undo(&context()?, id.map(ImportId)),
        Command::Judge => judge(&context()?),
        Command::Status { json } => return status::run(&context()?, json),
        Command::Brief(options) => return reading::brief(&context()?, options),
        Command::Mcp => reading::mcp(&context()?),
        Command::Call { tool, json } => reading::call(&context()?, &tool, json.as_deref()),
        Command::Backtest => reading::backtest(&context()?),
        Command::Backup { file } => backup::make(&context()?, &file),
        Command::Restore { file } => backup::restore(&context()?, &file),
        Command::Manuals { folder } => manuals(&folder),
        Command::Query { database } => reading::query(&database),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn judge(context: &Context) -> Result<()> {
    let pipeline = context.pipeline()?;
    let publication = pipeline.publish(Cause::Rejudged)?;
    say(format!("Judged {}, with {}.", count(publication.rows, "row"), count(publication.written, "change")));
    output::wrote(&pipeline, Some(&publication));
    Ok(())
}

fn manuals(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    clap_mangen::generate_to(Cli::command(), folder)?;
    for shell in [clap_complete::Shell::Bash, clap_complete::Shell::Zsh, clap_complete::Shell::Fish] {
        clap_complete::generate_to(shell, &mut Cli::command(), "formd", folder)?;
    }
    Ok(())
}

/// Runs a command's asynchronous part on this thread.
fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    // A read of standard input or a name lookup that is still under way must not hold up the exit.
    runtime.shutdown_background();
    result
}
