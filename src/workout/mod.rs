//! Reads an entry of a plan, from its words and its columns, as workouts.

mod cells;
pub mod quantity;
mod repeats;
mod targets;
mod text;
mod totals;
pub mod vocabulary;

use anyhow::Result;

use crate::model::entry::Entry;
use crate::model::workout::Workout;
pub use cells::NO_TARGET;

/// Raise it whenever [`read`] would make something else of any entry. Stored entries are then read again.
pub const VERSION: u32 = 1;

/// At least one workout. What a person should check is added to `doubts`.
pub fn read(entry: &Entry, doubts: &mut Vec<String>) -> Result<Vec<Workout>> {
    if let Some(kept) = &entry.kept {
        return Ok(vec![kept.clone()]);
    }
    text::read(&cells::read(entry, doubts)?, doubts)
}
