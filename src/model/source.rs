//! Where a record came from, and what sort of source that is. Rules ask for a source's nature, never its name.

use strum::VariantArray;

use super::words;

words!(Source {
    Garmin = "garmin",
    Export = "export",
    Intervals = "intervals",
    Fit = "fit",
    Tcx = "tcx",
    Gpx = "gpx",
    Strava = "strava",
    Csv = "csv",
    Whoop = "whoop",
    Daily = "daily",
    Demo = "demo",
    Manual = "manual",
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    /// An online account that formd syncs with. It holds the athlete's edits, and tells of deletions.
    Account,
    /// A whole copy of an account, as it stood on one day.
    Archive,
    /// An account that gathers what other makers' accounts send it. An edit made there does not reach it.
    Relay,
    /// A whole copy of such an account.
    RelayArchive,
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
            Source::Intervals => Nature::Relay,
            Source::Strava => Nature::RelayArchive,
            Source::Csv | Source::Whoop | Source::Daily => Nature::Table,
            Source::Manual => Nature::Typed,
        }
    }

    /// The sources that formd can sync with.
    pub fn accounts() -> impl Iterator<Item = Source> {
        Source::VARIANTS.iter().copied().filter(|source| source.is_account())
    }

    pub fn is_account(self) -> bool {
        matches!(self.nature(), Nature::Account | Nature::Relay)
    }

    /// What a sentence calls it.
    pub fn title(self) -> &'static str {
        match self {
            Source::Garmin => "Garmin",
            Source::Export => "Garmin's export",
            Source::Intervals => "intervals.icu",
            Source::Strava => "Strava's export",
            Source::Whoop => "Whoop's export",
            Source::Daily => "a table of daily values",
            Source::Fit => "a FIT file",
            Source::Tcx => "a TCX file",
            Source::Gpx => "a GPX file",
            Source::Csv => "Activities.csv",
            Source::Demo => "the demo",
            Source::Manual => "the log",
        }
    }
}
