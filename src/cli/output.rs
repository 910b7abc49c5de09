//! Everything that reaches the terminal passes through here, so no one's text can act on it.

use std::cell::Cell;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use comfy_table::{ContentArrangement, Table, presets};
use indicatif::ProgressBar;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::model::text::{one_line, printable};
use crate::pipeline::{Pipeline, Publication};

const CHANGES_SHOWN: usize = 8;
/// One that reports less does not know its width: a serial console says 0.
const NARROWEST_TERMINAL: u16 = 20;

/// The first failure to write to standard output. A command does the rest of its work, and then fails for it.
static LOST_OUTPUT: OnceLock<String> = OnceLock::new();

pub fn say(text: impl AsRef<str>) {
    write(format!("{}\n", printable(text.as_ref().trim_end_matches('\n'))).as_bytes());
}

/// For a file's contents, which must stay as they are. A reader that has gone away, such as `head`, is no error.
pub fn write(bytes: &[u8]) {
    let mut out = std::io::stdout().lock();
    if let Err(error) = out.write_all(bytes).and_then(|()| out.flush())
        && error.kind() != ErrorKind::BrokenPipe
    {
        LOST_OUTPUT.get_or_init(|| error.to_string());
    }
}

pub fn check_all_was_written() -> Result<()> {
    match LOST_OUTPUT.get() {
        Some(cause) => bail!("cannot write the output: {cause}"),
        None => Ok(()),
    }
}

pub fn complain(text: impl AsRef<str>) {
    let _ = writeln!(std::io::stderr(), "{}", printable(text.as_ref()));
}

pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) {
    table_of_any_width(header.map(str::to_owned).into(), rows.into_iter().map(Vec::from));
}

pub fn table_of_any_width(header: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    if table.width().is_some_and(|width| width >= NARROWEST_TERMINAL) {
        table.set_content_arrangement(ContentArrangement::Dynamic);
    }
    table.add_rows(rows.into_iter().map(|row| row.into_iter().map(|cell| one_line(&cell))));
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    say(table.trim_fmt());
}

/// How every writing command ends: the verdicts that changed, and which database holds them.
pub fn wrote(pipeline: &Pipeline, publication: Option<&Publication>) {
    let verdicts = publication.map_or(&[][..], |publication| &publication.verdict_changes);
    for change in verdicts.iter().take(CHANGES_SHOWN) {
        say(change.text());
    }
    if verdicts.len() > CHANGES_SHOWN {
        say(format!("And {} more: see `formd plan show`.", verdicts.len() - CHANGES_SHOWN));
    }
    say(format!("Wrote {}", pipeline.database().display()));
}

/// A spinner on a terminal; elsewhere a line now and then.
pub struct Progress {
    spinner: Option<ProgressBar>,
    last_line: Cell<Option<Instant>>,
    verb: &'static str,
}

impl Progress {
    pub fn new(verb: &'static str) -> Progress {
        let spinner = std::io::stderr().is_terminal().then(ProgressBar::new_spinner);
        if let Some(spinner) = &spinner {
            spinner.enable_steady_tick(Duration::from_millis(120));
        }
        Progress { spinner, last_line: Cell::new(None), verb }
    }

    pub fn show(&self, step: &str) {
        let line = || format!("{}: {}", self.verb, one_line(step));
        match &self.spinner {
            Some(spinner) => spinner.set_message(line()),
            None if self.last_line.get().is_some_and(|last| last.elapsed() < Duration::from_secs(2)) => {}
            None => {
                self.last_line.set(Some(Instant::now()));
                complain(line());
            }
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(spinner) = &self.spinner {
            spinner.finish_and_clear();
        }
    }
}

/// Only formd's own events are logged: a library's could hold a secret address.
pub fn start_logging(is_daemon: bool) {
    let asked = std::env::var("FORMD_LOG").ok().and_then(|level| level.parse().ok());
    let only_ours = Targets::new().with_target("formd", asked.unwrap_or(LevelFilter::INFO));
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_target(false)
        .with_ansi(false)
        .log_internal_errors(false);
    // The journal keeps its own time.
    let timed = is_daemon && std::env::var_os("JOURNAL_STREAM").is_none();
    let lines = if timed { lines.boxed() } else { lines.without_time().boxed() };
    tracing_subscriber::registry().with(lines.with_filter(only_ours)).init();
}
