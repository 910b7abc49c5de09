//! How judgments changed, and why: the rows of `judgment_changes`.

use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::day::{Day, Moment};
use super::judgment::Kind;
use super::labels::Execution;
use super::source::Source;

/// The `subject` of a change that stands for many old ones.
pub const SUMMARISED: &str = "summary";

/// What led to a judging.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    Sync(Source),
    Import,
    Logged,
    Unlogged,
    Corrected,
    ThresholdChanged,
    Noted,
    PlanImported,
    PlanReread,
    PlanEdited,
    Undone,
    Reread,
    ClockSetBack,
    NewDay,
    Rejudged,
}

/// A place where a judging's rows differ from the stored ones. At least one side is there.
pub struct Difference {
    pub old: Option<StoredRow>,
    /// The new row's place among the judging's rows.
    pub new: Option<usize>,
}

pub struct StoredRow {
    pub kind: Kind,
    pub date: Day,
    pub subject: String,
    pub label: String,
    pub detail: String,
}

/// A row of `judgment_changes`.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Change {
    pub at: Moment,
    pub kind: Kind,
    pub date: Day,
    pub subject: String,
    pub old_label: String,
    pub new_label: String,
    /// A verdict's execution, intensity and move, which can change while its label stays.
    pub old_qualifiers: Option<String>,
    pub new_qualifiers: Option<String>,
    pub cause: String,
}

impl Change {
    /// `from missed to done`, or `from done, on target, to done, short`
    pub fn movement(&self) -> String {
        if self.old_label != self.new_label {
            return format!("from {} to {}", self.old_label, self.new_label);
        }
        let label = &self.new_label;
        let old = self
            .old_qualifiers
            .as_ref()
            .map_or(label.clone(), |qualifiers| format!("{label}, {qualifiers},"));
        let new =
            self.new_qualifiers.as_ref().map_or(label.clone(), |qualifiers| format!("{label}, {qualifiers}"));
        // Beside `too_hard`, the length's label would read as a contradiction.
        format!("from {old} to {new}").replace("on_target, too_", "too_").replace('_', " ")
    }

    pub fn is_an_excuse(&self) -> bool {
        self.new_qualifiers.as_deref() == Some(Execution::Excused.into())
    }

    pub fn text(&self) -> String {
        let what = match self.kind {
            Kind::PlanDay => "workout",
            Kind::TrainingLoad => "form",
            Kind::PlanEdit => "plan",
            kind => kind.into(),
        };
        if self.subject == SUMMARISED {
            return format!("Older {what} labels changed, as {}.", self.cause);
        }
        if self.kind == Kind::PlanEdit {
            return format!("{}: {}.", self.date.short(), self.cause);
        }
        format!("{}, {what}: {} ({}).", self.date.short(), self.movement(), self.cause)
    }
}
