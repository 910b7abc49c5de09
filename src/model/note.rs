//! The athlete's own words on a day.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::day::Day;
use super::judgment::details;
use super::labels::NoLabel;

/// How hard it felt, from 1 to 10.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Rpe(pub u8);

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OwnNote {
    pub date: Day,
    /// Empty where only an effort was given.
    pub text: String,
    pub rpe: Option<Rpe>,
}

impl OwnNote {
    /// `Left knee sore (RPE 7)`
    pub fn line(&self) -> String {
        match self.rpe {
            Some(Rpe(rpe)) if self.text.is_empty() => format!("RPE {rpe}"),
            Some(Rpe(rpe)) => format!("{} (RPE {rpe})", self.text),
            None => self.text.clone(),
        }
    }
}

/// One day's, in the order in which they were typed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DayNotes {
    pub notes: Vec<OwnNote>,
}

details!(DayNotes: Note, NoLabel;);
