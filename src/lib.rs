//! formd works out an endurance athlete's form and grades their plan. Data flows one way:
//!
//! ```text
//! sources ─> records ─> facts ─> judge ─> judgments ─> answers ─> mcp, brief, web, cli
//! ```
//!
//! `docs/architecture.md` says what each module owns and may use. There is no public Rust API.

mod analysis;
mod answers;
mod brief;
mod cli;
mod clock;
mod daemon;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod judge;
mod mcp;
mod model;
mod net;
mod pipeline;
mod settings;
mod sources;
mod store;
mod web;
mod workout;

pub use cli::main;
#[cfg(fuzzing)]
pub use fuzz::{account_reply, plan_file, recording_file, table_file, typed_text, workout_text};
