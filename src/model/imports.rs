//! What was imported, and how recent a file is.

use chrono::{NaiveDateTime, TimeDelta};
use serde::{Deserialize, Serialize};

use super::day::{Day, Moment};
use super::plan::{Plan, Slot};
use super::text::{count, headline};
use super::units::Seconds;
use super::words;

/// A newest date this long after every other in its file may be a device's wrong clock.
const LONE_AFTER: TimeDelta = TimeDelta::days(90);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ImportId(pub i64);

impl std::fmt::Display for ImportId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

words!(ImportKind { Files = "files", Plan = "plan", PlanSource = "plan.source" });

/// A line of the history.
#[derive(Debug, Clone, Serialize)]
pub struct Import {
    pub id: ImportId,
    pub at: Moment,
    pub kind: ImportKind,
    /// The files' names, without their folders.
    pub name: String,
    #[serde(flatten)]
    pub holds: Holdings,
}

impl Import {
    /// `plan.csv (94 workouts)`
    pub fn text(&self) -> String {
        let name = if self.name.is_empty() { self.kind.into() } else { self.name.as_str() };
        format!("{} ({})", headline(name), self.holds_text())
    }

    pub fn holds_text(&self) -> String {
        let Holdings { activities, wellness_days, workouts } = self.holds;
        match self.kind {
            ImportKind::Files if wellness_days == 0 => count(activities, "activity"),
            ImportKind::Files => {
                format!("{}, {} of wellness", count(activities, "activity"), count(wellness_days, "day"))
            }
            ImportKind::Plan | ImportKind::PlanSource => count(workouts, "workout"),
        }
    }
}

/// How much an import held, whether or not it was new.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Holdings {
    pub activities: usize,
    pub wellness_days: usize,
    /// Rest days are left out.
    pub workouts: usize,
}

/// A version of a plan, with all that decides how it joins the active one. Its JSON form is stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PlanRequest {
    pub slots: Vec<Slot>,
    pub goal: Option<Seconds>,
    pub rewrite_past: bool,
    pub from_feed: bool,
    /// The slots are all that there is from this day on, past days included.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub whole_from: Option<Day>,
    pub today: Day,
    /// The texts of today's workouts that were already done.
    pub done_today: Vec<String>,
}

/// What an import did to a plan.
pub struct PlanImport {
    pub id: ImportId,
    pub request: PlanRequest,
    /// None if it started the plan.
    pub before: Option<Plan>,
    pub after: Plan,
}

/// How recent a file is, in Unix time. Of two that disagree, the later edition is right.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edition {
    /// The newest date that no one wrong clock can have set.
    pub settled: i64,
    pub newest: i64,
}

impl Edition {
    /// From the dates of everything in a file that had happened when it was imported.
    pub fn of(mut dates: Vec<NaiveDateTime>) -> Edition {
        dates.sort_unstable();
        dates.dedup();
        let (settled, newest) = match dates[..] {
            [] => return Edition::default(),
            [.., second, newest] if newest - second > LONE_AFTER => (second, newest),
            [.., newest] => (newest, newest),
        };
        Edition { settled: settled.and_utc().timestamp(), newest: newest.and_utc().timestamp() }
    }
}
