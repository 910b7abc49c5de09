//! `formd status`

use std::process::ExitCode;

use anyhow::Result;
use serde_json::json;

use super::output::say;
use super::{Context, exit_status};
use crate::answers::status::Status;
use crate::model::day::Moment;
use crate::model::text::{count, json_text};

pub fn run(context: &Context, as_json: bool) -> Result<ExitCode> {
    let status = context.desk().status()?;
    if as_json {
        say(json_text(&json!(status)));
    } else {
        in_words(&status);
    }
    Ok(exit_status(status.is_well))
}

fn line(name: &str, value: impl std::fmt::Display) {
    say(format!("{name:<15} {value}"));
}

fn in_words(status: &Status) {
    let local = |at: Option<Moment>| match at {
        Some(at) => at.with_timezone(&status.timezone).format("%Y-%m-%d %H:%M %Z").to_string(),
        None => "never".to_owned(),
    };
    let freshness = &status.freshness;
    line("State", if freshness.stale { "stale" } else { "fresh" });
    line("Database", &status.database);
    line("Judged", local(freshness.judged_at));
    if let Some(day) = freshness.closed_through {
        line("Closed through", day);
    }
    if let Some(day) = freshness.data_through {
        line("Data through", day);
    }
    if status.sources.is_empty() {
        line("Source", "files, as no account is connected");
    }
    for account in &status.sources {
        line("Last sync", format!("{}, with {}", local(account.last_sync), account.source.title()));
        if let Some(day) = account.complete_through.filter(|_| status.sources.len() > 1) {
            line("Complete to", day);
        }
        if account.uploaded_at.is_some() {
            line("Watch uploaded", local(account.uploaded_at));
        }
        if account.attempts.last_error.is_some() {
            let (failures, last) =
                (count(account.attempts.failures, "sync"), local(account.attempts.last_attempt));
            line("Failing", format!("{failures} in a row, the last at {last}"));
        }
    }
    if let Some(note) = &freshness.note {
        line("What to do", note);
    }
    let is_told = |warning: &str| freshness.note.as_ref().is_some_and(|note| note.contains(warning));
    for warning in status.warnings.iter().filter(|warning| !is_told(warning)) {
        line("Warning", warning);
    }
}
