//! Garmin's Personal API: the client, and the reading of its replies. Every field of a reply is optional.

pub mod activity;
mod client;
pub mod json;
pub mod wellness;

pub use client::{Client, Failure, KEY_PAGE};
