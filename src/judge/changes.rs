//! Which differences between two judgings go into `judgment_changes`, and each one's cause in a person's words.

use chrono::TimeDelta;

use crate::model::activity::Sport;
use crate::model::change::{Cause, Change, Difference, SUMMARISED, StoredRow};
use crate::model::day::{Day, Moment};
use crate::model::facts::Rules;
use crate::model::judgment::{EditedDay, Judgment, Kind, PlanDay, StoreState};
use crate::model::labels::{Execution, Intensity, Position, Readiness, Verdict};
use crate::model::source::Source;
use crate::model::text::count;

/// More than `MOST_LISTED` changes of one kind to days older than `RECENT_DAYS` become one line.
const RECENT_DAYS: i64 = 14;
const MOST_LISTED: usize = 20;
/// A clock is corrected by less than this in the ordinary way.
const CLOCK_SLIP: TimeDelta = TimeDelta::minutes(5);
/// The `new_label` of a graded workout that is no longer in any plan.
const REMOVED: &str = "removed";
/// The label of a day with no edit.
const AS_IMPORTED: &str = "as imported";

pub fn clock_was_set_back(last: &StoreState, now: Moment) -> bool {
    let day = |moment| Day::at(moment, last.timezone);
    last.freshness.judged_at.is_some_and(|judged| judged - now > CLOCK_SLIP || day(judged) > day(now))
}

/// The circumstances of one judging.
pub struct Occasion {
    cause: Cause,
    now: Moment,
    today: Day,
    newly_connected: Option<Source>,
}

impl Occasion {
    pub fn new(cause: Cause, last: Option<&StoreState>, rules: &Rules, now: Moment) -> Occasion {
        let mut connected = rules.connections.iter().map(|connection| connection.source);
        let newly_connected =
            connected.find(|source| last.is_some_and(|last| !last.is_connected_to(*source)));
        Occasion { cause, now, today: Day::at(now, rules.timezone), newly_connected }
    }

    /// `differences` are in the order of the table's key.
    pub fn log(&self, rows: &[Judgment], differences: &[Difference]) -> Vec<Change> {
        let all: Vec<Change> =
            differences.iter().filter_map(|difference| self.change(rows, difference)).collect();
        let mut logged = Vec::new();
        for of_kind in all.chunk_by(|a, b| a.kind == b.kind) {
            let (old, recent) =
                of_kind.split_at(of_kind.partition_point(|change| self.today - change.date > RECENT_DAYS));
            match old {
                [first, .., last] if old.len() > MOST_LISTED => {
                    logged.push(self.summary(first, last, old.len()))
                }
                _ => logged.extend_from_slice(old),
            }
            logged.extend_from_slice(recent);
        }
        logged
    }

    fn summary(&self, first: &Change, last: &Change, changes: usize) -> Change {
        let cause = format!(
            "{}: {} from {} to {}",
            self.plain_cause(),
            count(changes, "change"),
            first.date,
            last.date
        );
        Change { cause, ..self.between(last.kind, last.date, SUMMARISED, "various", "various") }
    }

    fn between(&self, kind: Kind, date: Day, subject: &str, old_label: &str, new_label: &str) -> Change {
        Change {
            at: self.now,
            kind,
            date,
            subject: subject.to_owned(),
            old_label: old_label.to_owned(),
            new_label: new_label.to_owned(),
            old_qualifiers: None,
            new_qualifiers: None,
            cause: self.plain_cause(),
        }
    }

    fn change(&self, rows: &[Judgment], difference: &Difference) -> Option<Change> {
        let new = difference.new.and_then(|new| rows.get(new));
        if difference.old.as_ref().map(|old| old.kind).or(new.map(|new| new.kind)) == Some(Kind::PlanEdit) {
            return self.of_edit(difference.old.as_ref(), new);
        }
        match (&difference.old, difference.new) {
            (Some(old), Some(new)) if old.kind == Kind::PlanDay => self.of_verdict(old, rows.get(new)?),
            (Some(old), Some(new)) => self.of_label(old, rows.get(new)?),
            (None, Some(new)) => {
                // Rows are in order of kind and date, so in a daily kind the row before is the day before's.
                let row_before = rows.get(new.checked_sub(1)?)?;
                self.of_new_day(row_before, rows.get(new)?)
            }
            (Some(old), None) => {
                let was_graded = old.kind == Kind::PlanDay
                    && matches!(old.label.parse(), Ok(Verdict::Done | Verdict::Missed));
                was_graded.then(|| self.between(old.kind, old.date, &old.subject, &old.label, REMOVED))
            }
            (None, None) => None,
        }
    }

    /// Only what the athlete has just done is told: these rows also differ when a plan is read again.
    fn of_edit(&self, old: Option<&StoredRow>, new: Option<&Judgment>) -> Option<Change> {
        if self.cause != Cause::PlanEdited {
            return None;
        }
        let date = new.map(|new| new.date).or(old.map(|old| old.date))?;
        let cause = match new {
            Some(new) => new.typed::<EditedDay>()?.detail.texts.join("; "),
            None => "the day is as it was imported again".to_owned(),
        };
        let old_label = old.map_or(AS_IMPORTED, |old| &old.label);
        Some(Change {
            cause,
            ..self.between(Kind::PlanEdit, date, "", old_label, new.map_or(AS_IMPORTED, |new| new.label))
        })
    }

    /// A day's form or readiness, where it is not the day before's.
    fn of_new_day(&self, day_before: &Judgment, row: &Judgment) -> Option<Change> {
        if day_before.kind != row.kind || day_before.label == row.label {
            return None;
        }
        let cause = match row.kind {
            Kind::TrainingLoad => "the day closed",
            Kind::Readiness if row.label.parse() == Ok(Readiness::Unknown) => {
                "nothing has come from that night yet"
            }
            Kind::Readiness => "a new night's signals",
            _ => return None,
        };
        Some(Change {
            cause: cause.to_owned(),
            ..self.between(row.kind, row.date, &row.subject, day_before.label, row.label)
        })
    }

    fn of_label(&self, old: &StoredRow, row: &Judgment) -> Option<Change> {
        if !row.kind.is_public() || old.label == row.label {
            return None;
        }
        let change = self.between(row.kind, row.date, &row.subject, &old.label, row.label);
        let is_sync = matches!(self.cause, Cause::Sync(_));
        let is_unprompted = is_sync || matches!(self.cause, Cause::NewDay | Cause::Rejudged);
        let cause = match row.kind {
            Kind::Readiness if is_sync && old.label.parse() == Ok(Readiness::Unknown) => {
                "the night was uploaded"
            }
            Kind::Baseline if is_unprompted && old.label.parse() == Ok(Position::Unfinished) => {
                "the day's value became final"
            }
            Kind::Freshness if is_sync => "the state of the sync changed",
            _ => return Some(change),
        };
        Some(Change { cause: cause.to_owned(), ..change })
    }

    fn of_verdict(&self, old: &StoredRow, row: &Judgment) -> Option<Change> {
        let (was, day): (PlanDay, PlanDay) =
            (serde_json::from_str(&old.detail).ok()?, serde_json::from_str(&row.detail).ok()?);
        let mut change = Change {
            old_qualifiers: qualifiers(&was),
            new_qualifiers: qualifiers(&day),
            ..self.between(row.kind, row.date, &row.subject, &old.label, row.label)
        };
        if change.old_label == change.new_label && is_no_news(&was, &day) {
            return None;
        }
        let verdicts = (old.label.parse().ok()?, row.label.parse().ok()?);
        if let Some(cause) = self.cause_of_verdict(verdicts, row.date, &was, &day) {
            change.cause = cause;
        }
        Some(change)
    }

    /// A cause that tells more than the command that led to the judging.
    fn cause_of_verdict(
        &self,
        (old, new): (Verdict, Verdict),
        date: Day,
        was: &PlanDay,
        day: &PlanDay,
    ) -> Option<String> {
        use Verdict::{Done, Missed, Pending, Rest};
        let sport = if day.execution == Some(Execution::Walked) { Some(Sport::Walk) } else { day.sport };
        let noun = sport.map_or("session", Sport::noun);
        Some(match (old, new, self.cause) {
            (.., Cause::PlanEdited) if day.execution == Some(Execution::Excused) => {
                "the day was excused".to_owned()
            }
            (.., Cause::PlanImported | Cause::PlanReread | Cause::PlanEdited) => return None,
            (.., Cause::Undone | Cause::Reread | Cause::ClockSetBack) => return None,
            (_, Done, _) if day.moved_to.is_some() && day.moved_to != was.moved_to => {
                format!("a {noun} on {} counts for it", day.moved_to?.weekday())
            }
            (Done, Done, Cause::Sync(source)) if day.activity_ids == was.activity_ids => {
                format!("new figures for the {noun} came from {}", source.title())
            }
            (Done, Done, _) => return None,
            (_, Done, Cause::Sync(_)) if date < self.today => format!("a {noun} uploaded late"),
            (_, Done, Cause::Sync(_)) => format!("a {noun} was uploaded"),
            (_, Done, Cause::Logged) => format!("a {noun} was logged by hand"),
            (Done, _, Cause::Sync(source)) => {
                format!(
                    "the {noun} was deleted or changed at {}, or now counts for another day",
                    source.title()
                )
            }
            (Pending, Missed, _) => format!("the day closed with no {noun} to pay for it"),
            (Missed, Pending, _) => {
                format!(
                    "{} is connected now, so the day waits for its uploads",
                    self.newly_connected?.title()
                )
            }
            (Pending, Rest, _) => "the rest day arrived".to_owned(),
            _ => return None,
        })
    }

    fn plain_cause(&self) -> String {
        let text = match self.cause {
            Cause::Sync(source) => return format!("new data came from {}", source.title()),
            Cause::Import => "files were imported",
            Cause::Logged => "an activity was logged by hand",
            Cause::Unlogged => "a logged activity was deleted",
            Cause::Corrected => "an activity was corrected",
            Cause::ThresholdChanged => "a threshold was set or deleted",
            Cause::Noted => "a note was added or deleted",
            Cause::PlanImported => "a plan was imported",
            Cause::PlanReread => "the plan changed at its source",
            Cause::PlanEdited => "the plan was edited",
            Cause::Undone => "an import was taken back",
            Cause::Reread => "a new version of formd read the stored records again",
            Cause::ClockSetBack => "the clock was set back",
            Cause::NewDay => "a new day began",
            Cause::Rejudged => "time passed, or a setting changed",
        };
        text.to_owned()
    }
}

/// An easy day that a new threshold shows to have been easy is what it seemed to be.
fn is_no_news(was: &PlanDay, day: &PlanDay) -> bool {
    if was.intensity.is_none() && day.intensity == Some(Intensity::AsPrescribed) {
        return qualifiers(was) == qualifiers(&PlanDay { intensity: None, ..day.clone() });
    }
    qualifiers(was) == qualifiers(day)
}

/// Waiting for an upload comes and goes every night, so it is no change.
fn qualifiers(day: &PlanDay) -> Option<String> {
    let execution = day.execution.filter(|execution| *execution != Execution::AwaitingSync);
    let all = [
        execution.map(|execution| execution.to_string()),
        day.intensity.map(|intensity| intensity.to_string()),
        day.moved_to.map(|to| format!("moved_to {to}")),
    ];
    all.into_iter().flatten().reduce(|earlier, next| format!("{earlier}, {next}"))
}
