//! What to do next: the changes that are proposed, and the words that go with them.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::day::Day;
use super::judgment::{Row, details};
use super::text::headline;
use super::words;

pub const ADAPT_COMMAND: &str = "formd plan adapt";

words!(Action { Drop = "drop", Move = "move", Shorten = "shorten", Replace = "replace" });

words!(AdviceStatus { AsPlanned = "as_planned", Adjust = "adjust", NoPlan = "no_plan" });

words!(Topic {
    Illness = "illness",
    Readiness = "readiness",
    Recovery = "recovery",
    Break = "break",
    Goal = "goal",
    Race = "race",
    Missed = "missed",
    Spike = "spike",
    Ramp = "ramp",
    Taper = "taper",
    HardDays = "hard_days",
    Start = "start",
    EasyTooHard = "easy_too_hard",
    AwaitingSync = "awaiting_sync",
    NoData = "no_data",
});

words!(Soundness { Sound = "sound", Questioned = "questioned" });

details! {
    Proposal: Advice, Action;
    Guidance: Guidance, AdviceStatus;
    Review: PlanReview, Soundness;
}

/// What should become of one workout.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Proposal {
    pub prescribed: String,
    pub reason: String,
    pub to_date: Option<Day>,
    /// A workout's text.
    pub instead: Option<String>,
}

/// A row of the kind `advice`, as an answer gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AdvisedChange {
    pub date: Day,
    /// The workout's id.
    pub id: String,
    pub action: Action,
    #[serde(flatten)]
    pub proposal: Proposal,
}

impl From<Row<Proposal>> for AdvisedChange {
    fn from(row: Row<Proposal>) -> AdvisedChange {
        AdvisedChange { date: row.date, id: row.subject, action: row.label, proposal: row.detail }
    }
}

impl AdvisedChange {
    /// `Sun 24 May: Long run 19 km in place of Long 28 km`
    pub fn text(&self) -> String {
        let (date, prescribed) = (self.date.short(), headline(&self.proposal.prescribed));
        match (&self.proposal.instead, self.proposal.to_date) {
            (Some(instead), _) => format!("{date}: {instead} in place of {prescribed}"),
            (None, Some(to)) => format!("{date}: move {prescribed} to {}", to.short()),
            (None, None) => format!("{date}: drop {prescribed}"),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub topic: Topic,
    pub text: String,
}

/// All of a day's advice but its changes. The texts describe the plan with those applied.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Guidance {
    pub today_text: String,
    pub tomorrow_text: Option<String>,
    /// The first hard workout after tomorrow.
    pub next_key_text: Option<String>,
    pub notes: Vec<Note>,
}

/// What a coach would question in the active plan.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Review {
    /// By date.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub date: Day,
    #[serde(flatten)]
    pub note: Note,
}

/// Each change, with those sentences of its reason that no earlier one had.
pub fn with_new_reasons(changes: &[AdvisedChange]) -> Vec<(&AdvisedChange, String)> {
    let mut said = HashSet::new();
    let mut all = Vec::new();
    for change in changes {
        let sentences = change.proposal.reason.split_inclusive(". ").map(str::trim);
        let new: Vec<&str> = sentences.filter(|sentence| said.insert(*sentence)).collect();
        all.push((change, new.join(" ")));
    }
    all
}
