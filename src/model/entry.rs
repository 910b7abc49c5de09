//! An entry of a plan as it was written: the record from which workouts are read. Its JSON form is stored.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::activity::Sport;
use super::text::digest;
use super::units::{Metres, Seconds, Unit};
use super::workout::{Priority, Workout};

/// A digest of the entry. The same entry always has the same id, whatever is read from it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EntryId(pub String);

impl EntryId {
    /// What is left on a day whose workout was moved away.
    pub fn rest() -> EntryId {
        EntryId("rest".to_owned())
    }

    /// Whether its entry has only what an earlier release read, and no columns.
    pub fn is_kept(&self) -> bool {
        self.0.starts_with("kept-")
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// The first line is the title; further lines are read as notes.
    pub text: String,
    pub notes: String,
    pub form: Form,
    pub cells: Cells,
    pub units: Units,
    /// For a text that names none: the sport of its heading, its column or the whole plan.
    pub usual_sport: Option<Sport>,
    pub priority: Option<Priority>,
    /// What an earlier release read. It kept no columns, so this stands in for them.
    pub kept: Option<Workout>,
}

impl Entry {
    pub fn of_text(text: &str, units: Units) -> Entry {
        Entry { text: text.to_owned(), units, ..Entry::default() }
    }

    pub fn id(&self) -> EntryId {
        // An entry is plain data with string keys, which always serialises.
        EntryId(digest(serde_json::to_vec(self).unwrap_or_default())[..16].to_owned())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// A grid's cell, or a line of a list.
    #[default]
    Text,
    /// Typed on the command line, where a figure that is unclear can be refused and typed again.
    Typed,
    /// A calendar's event, with its description as the notes.
    Event,
    /// A row, whose text gives what its columns leave out.
    Row,
    /// One workout, whose columns alone give its distance and duration.
    FullRow,
}

/// The columns beside the text, as written.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cells {
    pub sport: Option<String>,
    pub kind: Option<String>,
    pub distance: Option<String>,
    pub duration: Option<String>,
    pub pace: Option<String>,
    pub max_hr: Option<String>,
    /// As JSON. `plan export` writes them where the text does not give them.
    pub steps: Option<String>,
}

/// What the file around an entry says of its units.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Units {
    /// By a flag or a header. Only this gives a bare number its unit.
    pub stated: Option<Unit>,
    /// What the rest of the plan is written in.
    pub usual: Option<Unit>,
    /// By the heading of each one's own column.
    pub of_distance: Option<Metres>,
    pub of_duration: Option<Seconds>,
    pub of_pace: Option<Unit>,
}

impl Units {
    pub fn new(stated: Option<Unit>, usual: Option<Unit>) -> Units {
        Units { stated, usual, ..Units::default() }
    }

    pub fn any(self) -> Option<Unit> {
        self.stated.or(self.usual)
    }
}
