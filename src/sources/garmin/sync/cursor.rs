//! How far the sync has come. It is stored, so a restart goes on from here.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::model::account::UploadMark;
use crate::model::activity::ActivityId;
use crate::model::day::{Day, Span};
pub use crate::sources::account::pass::Backfill;
use crate::sources::garmin::wellness::Family;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    pub reviewed_on: Option<Day>,
    pub owes_profile: bool,
    pub owes_zones: bool,
    /// The greatest mark seen, which counts once the activities have been listed after it.
    pub mark: Option<UploadMark>,
    /// The day of the last listing that reached down to what was already stored.
    pub listed_on: Option<Day>,
    pub older_activities: Backfill,
    /// A page size that this account is known to manage, where the usual one fails.
    pub page_size: Option<usize>,
    /// Multisport parents whose legs have been asked for.
    pub legs_asked: BTreeSet<ActivityId>,
    /// The days between the neighbours of each activity that breaks the list.
    pub gaps: Vec<Span>,
    /// When older history was last read again, and the day from which that goes on.
    pub reread_on: Option<Day>,
    pub reread_until: Option<Day>,
    pub first_summary: Option<Day>,
    /// Sleep can appear a little after the upload that moved the mark.
    pub look_again_for_night: bool,
    families: BTreeMap<Family, Coverage>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Coverage {
    /// The first day that may have changed since it was read.
    pub unsettled_from: Option<Day>,
    pub up_to_date: bool,
    pub older: Backfill,
    /// The oldest range read so far did not have data all the way to its start.
    pub ran_dry: bool,
    pub short_ranges: bool,
    /// Its path has answered 404, so it rests until everything is owed again.
    pub is_unserved: bool,
}

impl Cursor {
    pub fn of(&mut self, family: Family) -> &mut Coverage {
        self.families.entry(family).or_default()
    }

    pub fn owe_everything(&mut self) {
        for &family in Family::VARIANTS {
            let coverage = self.of(family);
            (coverage.up_to_date, coverage.is_unserved) = (false, false);
        }
    }
}
