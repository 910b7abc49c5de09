//! Records, which are kept as they were given, and the facts that readers derive from them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::activity::{ActivityId, Lap, Recording};
use super::day::Day;
use super::metric::Reading;
use super::samples::Capture;
use super::source::Source;
use super::thresholds::Zones;
use super::words;

words!(RecordKind {
    Activity = "activity",
    /// An account's original file of an activity.
    Original = "original",
    /// All that the first release kept of such a file.
    Laps = "laps",
    /// Any readings of one day. This and the next four are keyed by their day.
    Daily = "daily",
    Sleep = "sleep",
    Hrv = "hrv",
    Vo2max = "vo2max",
    Weight = "weight",
    /// A relay's own sum of a day's load, which counts the activities that it withholds. Keyed by its day too.
    Load = "load",
    Zones = "zones",
});

/// Fixed when a record first arrives, whatever a later reader makes of it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordId {
    pub source: Source,
    pub kind: RecordKind,
    /// An activity's id, a day, or what tells one source's zones apart.
    pub key: String,
}

impl RecordId {
    pub fn new(source: Source, kind: RecordKind, key: impl ToString) -> RecordId {
        RecordId { source, kind, key: key.to_string() }
    }

    pub fn activity(&self) -> ActivityId {
        ActivityId(self.key.clone())
    }

    pub fn day(&self) -> Option<Day> {
        self.key.parse().ok()
    }
}

/// What a source sent or the athlete typed, less names of people and coordinates.
#[derive(Debug, Clone)]
pub struct Record {
    pub id: RecordId,
    pub body: Value,
    /// The samples that the body names. They are there only while the record is on its way to the store.
    pub samples: Option<Box<Capture>>,
}

impl Record {
    pub fn new(source: Source, kind: RecordKind, key: impl ToString, body: Value) -> Record {
        Record { id: RecordId::new(source, kind, key), body, samples: None }
    }

    pub fn with_samples(self, capture: Option<Capture>) -> Record {
        Record { samples: capture.map(Box::new), ..self }
    }
}

/// What one record says. Its JSON form is stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    Activity(Box<Recording>),
    /// None where the account has no file of the activity.
    Original(Option<Box<Recording>>),
    Laps(Vec<Lap>),
    Readings(Vec<Reading>),
    Zones(Zones),
}

impl Fact {
    /// A later version of a record may change any value, but erases none that it lacks.
    pub fn over(self, earlier: Fact) -> Fact {
        match (self, earlier) {
            (Fact::Activity(later), Fact::Activity(earlier)) => {
                Fact::Activity(Box::new(later.over(*earlier)))
            }
            (Fact::Zones(later), Fact::Zones(earlier)) => Fact::Zones(later.over(earlier)),
            (Fact::Readings(later), Fact::Readings(earlier)) => {
                let mut readings = [later, earlier].concat();
                // The sort is stable, so the later reading wins unless only the earlier covers its whole day.
                readings.sort_by_key(|reading| (reading.metric, !reading.finished));
                readings.dedup_by_key(|reading| reading.metric);
                Fact::Readings(readings)
            }
            (Fact::Original(None), earlier) => earlier,
            (later, _) => later,
        }
    }
}

/// What a record did to the facts when it arrived.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Saved {
    Changed,
    /// It had been marked as deleted.
    Restored,
    Same,
}
