//! formd works out an endurance athlete's form and grades their plan. Data flows one way:
//!
//! ```text
//! garmin, import ─> pipeline ─> store (facts) ─> judge ─> store (judgments) ─> answers ─> mcp, brief, web
//! ```
//!
//! `model` is the shared vocabulary; `cli` and `daemon` do the wiring. There is no public Rust API.

mod answers;
mod brief;
mod cli;
mod clock;
mod daemon;
#[cfg(test)]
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
