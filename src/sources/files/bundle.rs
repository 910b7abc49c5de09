//! An account's export that is mostly private: only its index is read, and the folder of files that the index names.

use std::collections::HashMap;

use super::{original, strava};
use crate::model::activity::Recording;
use crate::model::record::{Fact, Record};
use crate::sources;

pub struct Kind {
    /// The file's name, in lower case.
    pub index: &'static str,
    /// Whether a file of that name is this export's, by its first bytes.
    pub begins: fn(&[u8]) -> bool,
    /// A folder is the export only if it has one of these too. Else the index was just saved among other files.
    pub beside: &'static [&'static str],
    /// Tells the athlete why other files are skipped.
    pub note: &'static str,
    folder: Option<&'static str>,
    /// The path, from the export's top, of the file that an activity was recorded in.
    file_of: fn(&Record) -> Option<String>,
}

pub static KINDS: [Kind; 2] = [
    Kind {
        index: "activities.csv",
        begins: strava::begins,
        beside: &["activities", "routes", "profile.csv", "logins.csv", "contacts.csv"],
        note: "Of Strava's export, only activities.csv and the folder activities are read",
        folder: Some("activities/"),
        file_of: strava::file_of,
    },
    Kind {
        index: "physiological_cycles.csv",
        begins: |_| true,
        beside: &["sleeps.csv", "workouts.csv", "journal_entries.csv"],
        note: "Of Whoop's export, only physiological_cycles.csv is read",
        folder: None,
        file_of: |_| None,
    },
];

struct Bundle {
    kind: &'static Kind,
    /// With its last slash.
    top: String,
    /// By the whole path of their file. The legs of a race share one.
    activities: HashMap<String, Vec<Recording>>,
}

/// Those that a walk has met.
#[derive(Default)]
pub struct Bundles(Vec<Bundle>);

impl Bundles {
    /// Call this before the index is read, and read that before any other file.
    pub fn open(&mut self, kind: &'static Kind, index: &str) {
        let top = index.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
        self.0.push(Bundle { kind, top, activities: HashMap::new() });
    }

    /// Takes note of a record from the index of the export that was opened last.
    pub fn note(&mut self, record: &Record) {
        let Some(bundle) = self.0.last_mut() else { return };
        if let Some(file) = (bundle.kind.file_of)(record).filter(|file| !file.is_empty())
            && let Some(Fact::Activity(activity)) = sources::read(record)
        {
            bundle.activities.entry(unzipped(&format!("{}{file}", bundle.top))).or_default().push(*activity);
        }
    }

    /// Where its index could not be read, an export's files stand on their own.
    pub fn forget_index(&mut self) {
        if let Some(bundle) = self.0.last_mut() {
            bundle.activities.clear();
        }
    }

    /// An index is among these, since it has been read already.
    pub fn passes_over(&self, path: &str) -> bool {
        let innermost = self
            .0
            .iter()
            .filter(|bundle| path.starts_with(&bundle.top))
            .max_by_key(|bundle| bundle.top.len());
        innermost.is_some_and(|bundle| {
            bundle.kind.folder.is_none_or(|folder| !path[bundle.top.len()..].starts_with(folder))
        })
    }

    /// The records of a file, as the originals of the activities that name it, if any does.
    pub fn attached(&self, path: &str, records: Vec<Record>) -> Vec<Record> {
        match self.0.iter().find_map(|bundle| bundle.activities.get(&unzipped(path))) {
            Some(activities) => {
                activities.iter().map(|activity| original::among(activity, &records)).collect()
            }
            None => records,
        }
    }
}

/// The athlete may have unpacked each file.
fn unzipped(path: &str) -> String {
    path.trim_end_matches(".gz").to_owned()
}
