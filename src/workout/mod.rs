//! Reads a workout from its words.

pub mod quantity;
mod repeats;
pub mod targets;
pub mod text;
mod totals;
pub mod vocabulary;
