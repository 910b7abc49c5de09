//! What goes into `judgment_changes`, and the cause in a person's words.

use crate::model::activity::Sport;
use crate::model::day::{Day, Moment};
use crate::model::judgment::{Change, Judgment, Kind, PlanDay, SUMMARISED};
use crate::model::labels::{Execution, Position, Readiness, Verdict};
use crate::model::source::Source;
use crate::model::text::count;
use crate::store::Relabelled;

/// More than `MOST_LISTED` changes of one kind to days older than `RECENT_DAYS` become one line.
const RECENT_DAYS: i64 = 14;
const MOST_LISTED: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    Sync(Source),
    Import,
    Logged,
    Unlogged,
    Corrected,
    PlanImported,
    PlanReread,
    PlanEdited,
    Undone,
    Reread,
    NewDay,
    Rejudged,
}

impl Cause {
    fn text(self) -> String {
        let text = match self {
            Cause::Sync(source) => return format!("new data came from {}", source.title()),
            Cause::Import => "files were imported",
            Cause::Logged => "an activity was logged by hand",
            Cause::Unlogged => "a logged activity was deleted",
            Cause::Corrected => "an activity was corrected",
            Cause::PlanImported => "a plan was imported",
            Cause::PlanReread => "the plan changed at its source",
            Cause::PlanEdited => "the plan was edited",
            Cause::Undone => "an import was taken back",
            Cause::Reread => "a new version of formd read the stored records again",
            Cause::NewDay => "a new day began",
            Cause::Rejudged => "time passed, or a setting changed",
        };
        text.to_owned()
    }
}

pub fn log(
    rows: &[Judgment],
    relabelled: &[Relabelled],
    cause: Cause,
    now: Moment,
    today: Day,
) -> Vec<Change> {
    let old_label = |change: &'_ Relabelled| -> Option<String> {
        let row = &rows[change.index];
        let day_before = change.index.checked_sub(1).map(|index| &rows[index]);
        let day_before = day_before.filter(|before| before.kind == row.kind && before.label != row.label);
        let is_daily = matches!(row.kind, Kind::TrainingLoad | Kind::Readiness);
        change.old_label.clone().or(day_before.filter(|_| is_daily).map(|before| before.label.to_owned()))
    };
    let entries = relabelled.iter().filter(|change| rows[change.index].kind.is_public());
    let entries: Vec<_> =
        entries.filter_map(|it| Some((&rows[it.index], old_label(it)?, it.old_label.is_none()))).collect();

    let mut changes = Vec::new();
    for of_kind in entries.chunk_by(|a, b| a.0.kind == b.0.kind) {
        let old = of_kind.partition_point(|entry| today - entry.0.date > RECENT_DAYS);
        let (summarised, listed) = of_kind.split_at(if old > MOST_LISTED { old } else { 0 });
        if let Some((first, last)) = summarised.first().zip(summarised.last()) {
            changes.push(Change {
                at: now,
                kind: last.0.kind,
                date: last.0.date,
                subject: SUMMARISED.to_owned(),
                old_label: "various".to_owned(),
                new_label: "various".to_owned(),
                cause: format!(
                    "{}: {} from {} to {}",
                    cause.text(),
                    count(old, "change"),
                    first.0.date,
                    last.0.date
                ),
            });
        }
        changes.extend(listed.iter().map(|(row, old_label, is_new_day)| Change {
            at: now,
            kind: row.kind,
            date: row.date,
            subject: row.subject.to_string(),
            old_label: old_label.clone(),
            new_label: row.label.to_owned(),
            cause: explain(row, old_label, *is_new_day, cause, today).unwrap_or_else(|| cause.text()),
        }));
    }
    changes
}

/// A cause that is more telling than the command that published it.
fn explain(row: &Judgment, old_label: &str, is_new_day: bool, cause: Cause, today: Day) -> Option<String> {
    let by_itself = matches!(cause, Cause::Sync(_) | Cause::NewDay | Cause::Rejudged);
    let text = match row.kind {
        Kind::PlanDay => return explain_verdict(row, old_label.parse().ok()?, cause, today),
        Kind::TrainingLoad if is_new_day => "the day closed",
        Kind::Readiness if row.label.parse() == Ok(Readiness::Unknown) && is_new_day => {
            "nothing has come from that night yet"
        }
        Kind::Readiness if is_new_day => "a new night's signals",
        Kind::Readiness if matches!(cause, Cause::Sync(_)) && old_label.parse() == Ok(Readiness::Unknown) => {
            "the night was uploaded"
        }
        Kind::Baseline if by_itself && old_label.parse() == Ok(Position::Unfinished) => {
            "the day's value became final"
        }
        Kind::Freshness if matches!(cause, Cause::Sync(_)) => "the state of the sync changed",
        _ => return None,
    };
    Some(text.to_owned())
}

fn explain_verdict(row: &Judgment, old: Verdict, cause: Cause, today: Day) -> Option<String> {
    let day: PlanDay = serde_json::from_str(&row.detail).ok()?;
    let sport = if day.execution == Some(Execution::Walked) { Some(Sport::Walk) } else { day.sport };
    let noun = sport.map_or("session", Sport::noun);
    let by_plan =
        matches!(cause, Cause::PlanImported | Cause::PlanReread | Cause::PlanEdited | Cause::Undone);
    Some(match (old, row.label.parse().ok()?, cause) {
        (_, Verdict::Rest, Cause::PlanEdited) if day.execution == Some(Execution::Excused) => {
            "the day was excused".to_owned()
        }
        _ if by_plan => return None,
        (_, Verdict::Done, _) if day.moved_to.is_some() => {
            format!("a {noun} on {} counts for it", day.moved_to?.weekday())
        }
        (_, Verdict::Done, Cause::Sync(_)) if row.date < today => format!("a {noun} uploaded late"),
        (_, Verdict::Done, Cause::Sync(_)) => format!("a {noun} was uploaded"),
        (_, Verdict::Done, Cause::Logged) => format!("a {noun} was logged by hand"),
        (Verdict::Done, _, Cause::Sync(_)) => {
            format!("the {noun} was deleted or changed at Garmin, or now counts for another day")
        }
        (Verdict::Pending, Verdict::Missed, _) => format!("the day closed with no {noun} to pay for it"),
        (Verdict::Missed, Verdict::Pending, _) if day.execution == Some(Execution::AwaitingSync) => {
            "Garmin is connected now, so the day waits for the watch's upload".to_owned()
        }
        (Verdict::Pending, Verdict::Rest, _) => "the rest day arrived".to_owned(),
        _ => return None,
    })
}
