//! The one door to the judgments. Each question is answered from one snapshot of the stored rows; nothing here grades.

pub mod activities;
pub mod advice;
pub mod arguments;
pub mod calendar;
mod changes;
pub mod day;
mod form;
mod history;
pub mod metrics;
pub mod nights;
pub mod performance;
pub mod plan;
pub mod prompts;
pub mod records;
pub mod resources;
pub mod sql;
pub mod status;
pub mod summary;
pub mod thresholds;
pub mod tools;
pub mod volume;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use chrono_tz::Tz;

use crate::clock::Clock;
use crate::judge::freshness;
use crate::model::day::{Day, Moment, Span};
use crate::model::judgment::{Freshness, StoreState};
use crate::model::text::quoted;
use crate::model::units::Units;
use crate::store::watch::Watch;
use crate::store::{Reader, Snapshot, health};

/// What every reader works from: it can see the judgments and the time, and can change nothing.
pub struct Desk {
    reader: Reader,
    clock: Clock,
    /// Where a demo would be, for someone who may be looking for it in an empty store.
    demo_folder: Option<PathBuf>,
    /// In the daemon, its last failure to write, which a full or read-only disk keeps it from leaving in a note.
    write_failure: Mutex<Option<String>>,
}

/// One snapshot, at one instant. Its rows are private, so whatever is shown has come through an answer.
pub struct View<'a> {
    desk: &'a Desk,
    rows: Snapshot<'a>,
    state: StoreState,
    pub now: Moment,
    pub today: Day,
    pub timezone: Tz,
    pub units: Units,
    pub freshness: Freshness,
}

impl Desk {
    pub fn new(folder: &Path, clock: Clock) -> Desk {
        Desk { reader: Reader::new(folder), clock, demo_folder: None, write_failure: Mutex::default() }
    }

    pub fn pointing_to_demo(self, demo_folder: Option<PathBuf>) -> Desk {
        Desk { demo_folder, ..self }
    }

    /// Whether the database is another one than when `watch` last looked.
    pub fn follow_replacement(&self, watch: &mut Watch) -> Result<bool> {
        watch.follow(&self.reader)
    }

    pub fn close_idle_connections(&self) {
        self.reader.close_idle();
    }

    pub fn write_failure(&self) -> MutexGuard<'_, Option<String>> {
        self.write_failure.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn trouble(&self) -> Option<String> {
        let known = self.write_failure().clone();
        health::trouble(self.reader.folder(), known)
    }

    pub fn view<T>(&self, read: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        self.reader.read(|rows| {
            let now = self.clock.now();
            let state: StoreState = rows.summary()?.unwrap_or_else(freshness::never_judged);
            let (timezone, units) = (state.timezone, state.units());
            let freshness = freshness::with_trouble(freshness::at(&state, now), self.trouble());
            let mut view = View {
                desk: self,
                rows,
                state,
                now,
                today: Day::at(now, timezone),
                timezone,
                units,
                freshness,
            };
            if let Some(hint) = view.demo_hint() {
                view.freshness.note = view.freshness.note.map(|note| format!("{note} {hint}"));
            }
            read(&view)
        })
    }
}

impl View<'_> {
    pub fn warnings(&self) -> &[String] {
        &self.state.warnings
    }

    pub fn week_of(&self, day: Day) -> Span {
        day.week(self.state.week_starts())
    }

    /// The day on which windows end.
    fn last_closed_day(&self) -> Day {
        self.freshness.closed_through.unwrap_or(self.today - 1)
    }

    fn no_activity_yet(&self) -> String {
        let way = "Add some with `formd import` or `formd log`, or connect an account with `formd init`.";
        format!("there is no activity yet. {}", self.freshness.note.as_deref().unwrap_or(way))
    }

    /// Where the demo went, if there is one and this store is empty.
    pub fn demo_hint(&self) -> Option<String> {
        let folder = self.desk.demo_folder.as_deref()?;
        if self.freshness.data_through.is_some() || !Reader::new(folder).path().exists() {
            return None;
        }
        let folder = quoted(&folder.to_string_lossy());
        Some(format!("The demo is kept apart: to see it, add `--data-dir {folder}`."))
    }
}
