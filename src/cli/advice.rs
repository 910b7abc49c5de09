//! `formd plan adapt`, and the review of a plan in the terminal.

use std::collections::HashSet;

use anyhow::Result;

use super::Context;
use super::output::{self, complain, say};
use crate::model::advice::{ADAPT_COMMAND, AdvisedChange, Finding, Topic, with_new_reasons};
use crate::model::text::{count, one_line};

/// A plan that repeats a fault every week needs telling only a few times.
const SHOWN_OF_A_TOPIC: usize = 3;

pub fn adapt(context: &Context, dry_run: bool) -> Result<()> {
    let pipeline = if dry_run { None } else { Some(context.pipeline()?) };
    let changes = match &pipeline {
        Some(pipeline) => pipeline.adapt()?.0,
        None => context.inquiry().advised_changes()?,
    };
    list(&changes);
    let days = changes.iter().flat_map(|change| [Some(change.date), change.proposal.to_date]).flatten();
    let changed = count(changes.len(), "workout");
    say(match days.clone().min().zip(days.max()) {
        None => "There is nothing to change.".to_owned(),
        Some(_) if dry_run => format!("This was a dry run: `{ADAPT_COMMAND}` would change {changed}."),
        Some((first, last)) => format!(
            "Changed {changed}. `formd plan reset {first} {last}` undoes this, with any other edit of those days."
        ),
    });
    if let Some(pipeline) = &pipeline {
        output::wrote(pipeline, None);
    }
    Ok(())
}

fn list(changes: &[AdvisedChange]) {
    for (change, reason) in with_new_reasons(changes) {
        say(change.text());
        if !reason.is_empty() {
            say(format!("  {}", one_line(&reason)));
        }
    }
}

fn lines(findings: &[Finding]) -> Vec<String> {
    let mut by_topic: Vec<&Finding> = findings.iter().collect();
    by_topic.sort_by_key(|finding| (finding.note.topic != Topic::Start, finding.note.topic));
    let mut lines = Vec::new();
    for alike in by_topic.chunk_by(|a, b| a.note.topic == b.note.topic) {
        lines.extend(alike.iter().take(SHOWN_OF_A_TOPIC).map(|finding| one_line(&finding.note.text)));
        if alike.len() > SHOWN_OF_A_TOPIC {
            lines.push(format!("And {} more like that.", alike.len() - SHOWN_OF_A_TOPIC));
        }
    }
    lines
}

pub fn tell_review(findings: &[Finding]) {
    if findings.is_empty() {
        say("Review: no jump, steep ramp, pair of hard days or missing taper was found.");
        return;
    }
    say("Review: a coach would question this.");
    for line in lines(findings) {
        say(format!("  {line}"));
    }
}

/// After an edit: what it has made doubtful, and whether there is now advice to take.
pub fn tell_after_edit(context: &Context, before: &[Finding]) -> Result<()> {
    let (mut findings, advice) = context.desk().view(|view| Ok((view.review()?, view.advice()?)))?;
    let known: HashSet<&str> = before.iter().map(|finding| finding.note.text.as_str()).collect();
    findings.retain(|finding| !known.contains(finding.note.text.as_str()));
    for line in lines(&findings) {
        complain(format!("warning: {line}"));
    }
    if !advice.changes.is_empty() {
        let workouts = count(advice.changes.len(), "workout");
        say(format!("There is advice to change {workouts}: `{ADAPT_COMMAND} --dry-run` shows it."));
    }
    Ok(())
}
