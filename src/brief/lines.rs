//! The brief's sentences on advice, readiness, form and news.

use crate::answers::advice::Advice;
use crate::answers::day::ReadinessAnswer;
use crate::model::advice::{Topic, with_new_reasons};
use crate::model::change::Change;
use crate::model::judgment::Kind;
use crate::model::labels::TsbZone;
use crate::model::summary::{FormPoint, LoadStatus, TodaySoFar};

const MOST_CHANGES: usize = 4;
const MOST_PROPOSALS: usize = 3;

pub fn next(advice: &Advice) -> Vec<String> {
    advice.guidance.tomorrow_text.iter().chain(&advice.guidance.next_key_text).cloned().collect()
}

/// `told` are the topics that other lines speak of. So they do of today's and tomorrow's changes.
pub fn advice(advice: &Advice, told: &[Topic]) -> Vec<String> {
    let notes = advice.guidance.notes.iter().filter(|note| !told.contains(&note.topic));
    let mut lines: Vec<String> = notes.map(|note| note.text.clone()).collect();
    let is_explained = !lines.is_empty();
    let mut later = 0;
    for (change, reason) in with_new_reasons(&advice.changes) {
        let reason = if is_explained { "" } else { &reason };
        match change.date - advice.date {
            1 if !reason.is_empty() => lines.push(format!("Tomorrow's workout should change. {reason}")),
            2.. if later < MOST_PROPOSALS => lines.push(format!("{}. {reason}", change.text())),
            _ => {}
        }
        later += usize::from(change.date > advice.date + 1);
    }
    if let Some(command) = advice.command {
        lines.push(match advice.changes.as_slice() {
            [only] => format!("`{command}` puts {}'s change into the plan.", only.date.weekday()),
            all if later > MOST_PROPOSALS => {
                format!(
                    "`{command}` puts all {} changes into the plan; add --dry-run to see them.",
                    all.len()
                )
            }
            all => format!("`{command}` puts the {} changes into the plan.", all.len()),
        });
    }
    lines
}

/// The line on today has said what to do, so the advice is repeated only where `go` alone would contradict it.
pub fn readiness(readiness: &ReadinessAnswer) -> String {
    let ReadinessAnswer { label, detail } = readiness;
    match detail.advice.as_ref().filter(|_| readiness.is_overruled()) {
        Some(advice) => format!("{label}, but {advice}. {}", detail.reason),
        None => format!("{label}. {}", detail.reason),
    }
}

fn is_of_this_form(change: &Change, load: Option<&LoadStatus>) -> bool {
    change.kind == Kind::TrainingLoad && load.is_some_and(|load| load.current.date == change.date)
}

pub fn form(load: Option<&LoadStatus>, so_far: Option<TodaySoFar>, news: &[Change]) -> Vec<String> {
    let was = news.iter().find(|change| is_of_this_form(change, load));
    let Some(load) = load else { return vec![TsbZone::NoData.to_string()] };
    let FormPoint { date, ctl, atl, tsb } = load.current;
    let mut line = format!(
        "{}: TSB {tsb:+.1} (fitness {ctl:.1}, fatigue {atl:.1}) at the end of {}",
        load.tsb_zone,
        date.short()
    );
    line.extend(was.map(|change| format!(", a change from {}", change.old_label)));
    let mut lines = vec![line + "."];
    lines.extend(load.note.clone());
    if let Some(so_far) = so_far.filter(|so_far| so_far.load.0 > 0.0) {
        lines.push(format!("With today's training so far it would be {:+.1}.", so_far.form.form.tsb));
    }
    lines
}

/// Without what the form's line says, and the excuses that the athlete has just made.
pub fn changes(news: &[Change], load: Option<&LoadStatus>) -> Vec<String> {
    let is_told = |change: &&Change| is_of_this_form(change, load) || change.is_an_excuse();
    let news: Vec<&Change> = news.iter().filter(|change| !is_told(change)).collect();
    let mut lines: Vec<String> = news.iter().take(MOST_CHANGES).map(|change| change.text()).collect();
    if news.len() > MOST_CHANGES {
        lines.push(format!("And {} more.", news.len() - MOST_CHANGES));
    }
    lines
}
