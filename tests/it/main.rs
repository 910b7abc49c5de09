//! Behaviour, through the built binary and a real database. One binary, to keep the build lean.
//! Ignored tests need `../shared`, root, or another program; `.ci/run` runs them.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::disallowed_methods)]

mod advice;
mod brief;
mod changes;
mod coaching;
mod daemon;
mod daily;
mod external;
mod faults;
mod form;
mod grading;
mod http;
mod imports;
mod intervals;
mod lasting;
mod layers;
mod limits;
mod manual;
mod mcp;
mod meaning;
mod outings;
mod performance;
mod plan_calendars;
mod plan_edits;
mod plan_files;
mod plan_layouts;
mod plan_review;
mod plan_steps;
mod races;
mod recordings;
mod records;
mod recovery;
mod releases;
mod samples;
mod strava;
mod streams;
mod support;
mod sync;
mod system;
mod targets;
mod thresholds;
mod time_and_sync;
mod together;
mod tools;
mod undo;
