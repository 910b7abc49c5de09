//! The questions that formd answers, each from one snapshot of the stored rows. Nothing here grades.

mod activities;
mod analysis;
mod arguments;
pub mod day;
mod history;
pub mod status;
mod summaries;
pub mod tools;

use anyhow::Result;

use crate::clock::Clock;
use crate::judge::freshness;
use crate::model::change::Change;
use crate::model::day::{Day, Moment};
use crate::model::judgment::{Freshness, StoreState};
use crate::model::units::Unit;
use crate::store::{Reader, Snapshot};

/// What every reader works from: it can see the judgments and the time, and can change nothing.
pub struct Desk {
    pub reader: Reader,
    pub clock: Clock,
}

/// One snapshot, at one instant.
pub struct View<'a> {
    pub rows: Snapshot<'a>,
    pub now: Moment,
    pub today: Day,
    pub units: Unit,
    pub freshness: Freshness,
    pub state: StoreState,
}

impl Desk {
    pub fn view<T>(&self, read: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        self.reader.read(|rows| {
            let now = self.clock.now();
            let state = rows.summary()?.unwrap_or_else(freshness::never_judged);
            let (today, units) = (Day::at(now, state.timezone), state.units);
            read(&View { rows, now, today, units, freshness: freshness::at(&state, now), state })
        })
    }
}

impl View<'_> {
    /// The newest changes first, and how many there are in all. What a clock that had jumped ahead logged stays out.
    pub fn changes_since(&self, since: Moment, limit: u32) -> Result<(Vec<Change>, usize)> {
        self.rows.changes(since, self.now + chrono::TimeDelta::hours(12), limit)
    }

    /// The day on which windows end.
    fn last_closed_day(&self) -> Day {
        self.freshness.closed_through.unwrap_or(self.today - 1)
    }
}
