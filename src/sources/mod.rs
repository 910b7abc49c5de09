//! Where records come from: an account's client, or a file's format.

mod dates;
pub mod files;
pub mod garmin;
pub mod plans;
mod sheet;
