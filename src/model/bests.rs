//! Personal records: each activity's marks, and the best of them.

use serde::{Deserialize, Serialize};

use super::activity::{ActivityId, Sport};
use super::day::Day;
use super::judgment::details;
use super::labels::NoLabel;
use super::units::{HALF_MARATHON, KILOMETRE, MARATHON, MILE, Metres, Seconds, Watts};

pub const DISTANCES: [Metres; 7] =
    [Metres(400.0), KILOMETRE, MILE, Metres(5000.0), Metres(10_000.0), HALF_MARATHON, MARATHON];
/// In seconds.
pub const DURATIONS: [usize; 5] = [5, 60, 300, 1200, 3600];

details! {
    MarksOfMonth: Marks, NoLabel;
    Records: Records, NoLabel;
}

/// The best of its kind inside one activity.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Time(Metres, Seconds),
    Power(Seconds, Watts),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Marked {
    pub day: Day,
    pub sport: Sport,
    pub id: ActivityId,
    pub marks: Vec<Mark>,
}

/// In order. Its row has the month's first day.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MarksOfMonth {
    pub activities: Vec<Marked>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Held {
    pub mark: Mark,
    pub day: Day,
    pub id: ActivityId,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PersonalBest {
    pub sport: Sport,
    pub best: Held,
    /// Of the last 90 days.
    pub recent: Option<Held>,
}

/// Of the whole history, by sport and then from the shortest.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Records {
    pub bests: Vec<PersonalBest>,
}
