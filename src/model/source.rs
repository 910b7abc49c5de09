//! Where a record came from, and what sort of source that is. Rules ask for a source's nature, never its name.

use strum::VariantArray;

use super::words;

words!(Source { Garmin = "garmin", Export = "export", Fit = "fit", Tcx = "tcx", Gpx = "gpx", Csv = "csv", Demo = "demo", Manual = "manual" });

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    /// An online account that formd syncs with. It holds the athlete's edits, and tells of deletions.
    Account,
    /// A whole copy of an account, as it stood on one day.
    Archive,
    /// A device's own file of one activity or night.
    DeviceFile,
    /// Rows of rounded figures. If they are activities, it lists all up to its newest.
    Table,
    /// The athlete's own word.
    Typed,
}

impl Source {
    pub fn nature(self) -> Nature {
        match self {
            Source::Garmin => Nature::Account,
            Source::Export => Nature::Archive,
            Source::Fit | Source::Tcx | Source::Gpx | Source::Demo => Nature::DeviceFile,
            Source::Csv => Nature::Table,
            Source::Manual => Nature::Typed,
        }
    }

    /// The sources that formd can sync with.
    pub fn accounts() -> impl Iterator<Item = Source> {
        Source::VARIANTS.iter().copied().filter(|source| source.nature() == Nature::Account)
    }

    /// What a sentence calls it.
    pub fn title(self) -> &'static str {
        match self {
            Source::Garmin => "Garmin",
            Source::Export => "Garmin's export",
            Source::Fit => "a FIT file",
            Source::Tcx => "a TCX file",
            Source::Gpx => "a GPX file",
            Source::Csv => "Activities.csv",
            Source::Demo => "the demo",
            Source::Manual => "the log",
        }
    }
}
