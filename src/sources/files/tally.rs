//! What one file may hold in all. With limits on its size and on each activity alone, it could take minutes and gigabytes.

use anyhow::{Result, ensure};

use super::sampled::Sampled;
use crate::model::record::{Record, RecordKind};
use crate::model::samples::MOST_SAMPLES;

/// Of a device's recording.
pub struct Tally {
    pub activities: Count,
    pub laps: Count,
    /// An analysis goes through every second, however few the samples.
    timer_seconds: Count,
    /// These are counted in FIT only. XML takes so many bytes for each that its size bounds them.
    pub samples: Count,
    pub nights: Count,
    pub other_messages: Count,
    pub chained_files: Count,
}

impl Default for Tally {
    fn default() -> Tally {
        Tally {
            activities: Count::to(10_000, "activities"),
            laps: Count::to(50_000, "laps"),
            timer_seconds: Count::to(10_000_000, "recorded seconds"),
            samples: Count::to(MOST_SAMPLES, "samples"),
            nights: Count::to(10_000, "nights"),
            other_messages: Count::to(200_000, "events, lengths, steps and zones"),
            chained_files: Count::to(1000, "chained files"),
        }
    }
}

impl Tally {
    pub fn add_time_of(&mut self, sampled: Option<&Sampled>) -> Result<()> {
        self.timer_seconds.add(sampled.map_or(0, |sampled| sampled.timer.0 as usize))
    }
}

/// Of a table, or a file of an export.
pub struct RecordTally {
    all: Count,
    activities: Count,
}

impl Default for RecordTally {
    fn default() -> RecordTally {
        RecordTally { all: Count::to(200_000, "records"), activities: Count::to(25_000, "activities") }
    }
}

impl RecordTally {
    pub fn add(&mut self, record: &Record) -> Result<()> {
        self.all.add(1)?;
        self.activities.add(usize::from(record.id.kind == RecordKind::Activity))
    }
}

pub struct Count {
    so_far: usize,
    limit: usize,
    of: &'static str,
}

impl Count {
    fn to(limit: usize, of: &'static str) -> Count {
        Count { so_far: 0, limit, of }
    }

    pub fn is_full(&self) -> bool {
        self.so_far >= self.limit
    }

    pub fn add(&mut self, more: usize) -> Result<()> {
        self.so_far += more;
        ensure!(self.so_far <= self.limit, "it has more {} than the limit of {}", self.of, self.limit);
        Ok(())
    }
}
