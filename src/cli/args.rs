//! The command line. Its comments are the help text.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use crate::answers::activities::Sort;
use crate::answers::arguments::{Date, Least};
use crate::brief::Format;
use crate::model::activity::Sport;
use crate::model::day::{Day, When};
use crate::model::labels::Effort;
use crate::model::source::Source;
use crate::model::units::Unit;
use crate::sources::demo::Athlete;

/// Fitness, fatigue, form and training-plan verdicts, from any watch.
///
/// Start with `formd demo`. Dates are YYYY-MM-DD, `today`, `yesterday` or `tomorrow`.
#[derive(Debug, Parser)]
#[command(name = "formd", version, max_term_width = 110)]
pub struct Cli {
    /// The settings file [default: /etc/formd/config.toml if it exists, else in the XDG config folder]
    #[arg(long, global = true, env = "FORMD_CONFIG", value_name = "FILE", display_order = 100)]
    pub config: Option<PathBuf>,
    /// The folder of formd.db [default: /var/lib/formd with the system's settings, else in the XDG data folder]
    #[arg(long, global = true, env = "FORMD_DATA_DIR", value_name = "DIR", display_order = 100)]
    pub data_dir: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum InitSource {
    Garmin,
    #[value(alias = "intervals.icu")]
    Intervals,
    None,
}

impl InitSource {
    pub fn account(self) -> Option<Source> {
        match self {
            InitSource::Garmin => Some(Source::Garmin),
            InitSource::Intervals => Some(Source::Intervals),
            InitSource::None => None,
        }
    }
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Try formd on a made-up athlete, with no account
    Demo {
        /// A runner, or one with power and swims
        #[arg(long, default_value = "marathoner", ignore_case = true, value_parser = word::<Athlete>())]
        athlete: Athlete,
        /// Years of history
        #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100))]
        years: u32,
        /// Go on as the daemon, with the web pages
        #[arg(long)]
        serve: bool,
    },
    /// Choose a source, check its key, and write the settings
    Init {
        /// Where your training comes from [default: ask]
        #[arg(long, ignore_case = true)]
        source: Option<InitSource>,
        /// The day on which the key ends, for a warning two weeks before
        #[arg(long, value_name = "DATE")]
        expires: Option<Day>,
    },
    /// Run the daemon: sync on schedule, judge, and serve HTTP
    Run,
    /// Sync with each connected account once, now
    Sync {
        /// Read all history again, and fetch every original file
        #[arg(long)]
        full: bool,
    },
    /// Import an account's export, FIT, TCX or GPX files, a CSV of activities or daily values, or folders of them
    Import {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The unit of a CSV file's distances, where the file cannot tell
        #[arg(long, ignore_case = true, value_parser = word::<Unit>())]
        unit: Option<Unit>,
    },
    /// Record an activity by hand
    Log(Log),
    /// List and search activities, newest first
    Activities(Activities),
    /// Show how an activity went, or correct how it is read
    Activity(Activity),
    /// Keep your own words on a day, or show them
    Note(Note),
    /// See and set heart rates, FTP and threshold pace, by sport and date
    #[command(subcommand)]
    Threshold(Threshold),
    /// See, import and edit the training plan
    #[command(subcommand)]
    Plan(Plan),
    /// List what was imported, with ids and counts
    History {
        #[arg(long)]
        json: bool,
    },
    /// Take back an import of files or of a plan
    Undo {
        /// As `formd history` lists it [default: the last import]
        id: Option<i64>,
    },
    /// Recompute and publish every judgment
    Judge,
    /// Show how the sync stands and what to do about it; exit 1 when stale
    Status {
        #[arg(long)]
        json: bool,
    },
    /// Print or send the morning brief
    Brief(Brief),
    /// Answer an AI agent over MCP on standard input and output
    Mcp,
    /// Print one tool's answer as JSON
    Call {
        tool: String,
        /// The tool's arguments, such as '{"metric": "hrv"}'
        json: Option<String>,
    },
    /// Try the race model on your own past races
    Backtest,
    /// Write a consistent copy of the database, even while the daemon runs
    Backup { file: PathBuf },
    /// Put a backup back, even while the daemon runs; the database that it replaces is kept
    Restore { file: PathBuf },
    /// Write the man pages and shell completions into a folder
    #[command(hide = true)]
    Manuals { folder: PathBuf },
    /// Answer the query on standard input, for `run_sql`
    #[command(hide = true, name = crate::answers::sql::WORKER_COMMAND)]
    Query { database: PathBuf },
}

#[derive(Debug, Args)]
pub struct Log {
    #[arg(required_unless_present = "delete")]
    pub date: Option<When>,
    #[arg(required_unless_present = "delete", ignore_case = true, value_parser = word::<Sport>())]
    pub sport: Option<Sport>,
    /// Such as 8mi or 12.5km
    #[arg(long, allow_hyphen_values = true)]
    pub distance: Option<String>,
    /// Such as 45m, 1h30m or 1:30:00
    #[arg(long, allow_hyphen_values = true)]
    pub duration: Option<String>,
    /// When it began
    #[arg(long, value_name = "HH:MM")]
    pub at: Option<String>,
    /// Its training load, in place of an estimate
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub load: Option<f64>,
    /// It was a race
    #[arg(long)]
    pub race: bool,
    /// Remove an entry
    #[arg(long, value_name = "ID", conflicts_with_all = ["date", "sport", "distance", "duration", "at", "load", "race"])]
    pub delete: Option<String>,
}

#[derive(Debug, Args)]
pub struct Activities {
    /// The first day; `block` is the plan's [default: all time]
    #[arg(long, value_name = "DATE")]
    pub from: Option<Date>,
    /// The last day
    #[arg(long, value_name = "DATE")]
    pub to: Option<Date>,
    #[arg(long, ignore_case = true, value_parser = word::<Sport>())]
    pub sport: Option<Sport>,
    /// Words to find in names and notes
    #[arg(long, value_name = "WORDS")]
    pub text: Option<String>,
    /// At least so many kilometres
    #[arg(long, value_name = "N")]
    pub min_km: Option<Least>,
    /// At least so many miles
    #[arg(long, value_name = "N")]
    pub min_mi: Option<Least>,
    #[arg(long, ignore_case = true, value_parser = word::<Effort>())]
    pub effort: Option<Effort>,
    /// Races only
    #[arg(long)]
    pub race: bool,
    /// Interval sessions only
    #[arg(long)]
    pub repeats: bool,
    /// `hardest` goes by load
    #[arg(long, default_value = "newest", ignore_case = true, value_parser = word::<Sort>())]
    pub sort: Sort,
    #[arg(long, default_value_t = 20, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    pub limit: u16,
    /// Print JSON, as `query_activities` gives it
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct Activity {
    /// As `formd activities` lists it
    pub id: String,
    /// It was a race
    #[arg(long)]
    pub race: bool,
    /// Read it as this sport
    #[arg(long, ignore_case = true, value_parser = word::<Sport>())]
    pub sport: Option<Sport>,
    /// Leave it out of everything
    #[arg(long)]
    pub ignore: bool,
    /// Undo earlier corrections
    #[arg(long)]
    pub reset: bool,
}

#[derive(Debug, Args)]
pub struct Note {
    pub date: When,
    /// Such as "left knee sore". It is added to the day's notes
    pub text: Vec<String>,
    /// How hard the day's training felt
    #[arg(long, value_name = "1-10", value_parser = clap::value_parser!(u8).range(1..=10))]
    pub rpe: Option<u8>,
    /// Remove the day's notes
    #[arg(long, conflicts_with_all = ["text", "rpe"])]
    pub delete: bool,
}

#[derive(Debug, Subcommand)]
pub enum Threshold {
    /// Set thresholds from a day on
    Set(SetThreshold),
    /// Show what holds today for each sport, with its origin, and what was typed
    List {
        #[arg(long)]
        json: bool,
    },
    /// Remove what one `threshold set` gave
    Delete {
        /// As `formd threshold list` shows it
        id: i64,
    },
}

#[derive(Debug, Args)]
pub struct SetThreshold {
    /// [default: all sports; rides for --ftp, and runs for --pace]
    #[arg(long, ignore_case = true, value_parser = word::<Sport>())]
    pub sport: Option<Sport>,
    /// The first day on which they hold [default: today]
    #[arg(long, value_name = "DATE")]
    pub from: Option<When>,
    /// Maximum heart rate
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub max_hr: Option<f64>,
    /// Resting heart rate
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub resting_hr: Option<f64>,
    /// Threshold heart rate
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub hr: Option<f64>,
    /// Functional threshold power
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    pub ftp: Option<f64>,
    /// Threshold pace, such as 4:20/km, 7:00/mi or 1:45/100m
    #[arg(long)]
    pub pace: Option<String>,
}

#[derive(Debug, Subcommand)]
pub enum Plan {
    /// Read a plan from CSV, XLSX, ODS, Markdown, text or iCalendar
    Import(PlanImport),
    /// Show how a workout's text is read
    Read {
        /// Such as "2k wu, 5 x 1k @ T w/ 90s jog, 2k cd"
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// The unit of distances and paces that have none
        #[arg(long, ignore_case = true, value_parser = word::<Unit>())]
        unit: Option<Unit>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show each day's verdict and the reason for it
    Show {
        /// Only this day, in full, or from this day on to TO
        from: Option<When>,
        to: Option<When>,
    },
    /// Print the plan as CSV, with its edits
    Export,
    /// Set the goal time for the race
    Goal {
        #[arg(value_name = "H:MM:SS")]
        time: String,
    },
    /// Replace a day's workout
    Set {
        date: When,
        /// Such as "8 km easy" or "rest"
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Which of the day's workouts, from 1; one past the last adds a workout
        #[arg(long, value_name = "N")]
        workout: Option<usize>,
    },
    /// Move a workout to another day
    Move {
        from: When,
        to: When,
        /// Which of the day's workouts, from 1
        #[arg(long, value_name = "N")]
        workout: Option<usize>,
    },
    /// Apply the changes that are advised after illness, a break or a bad night
    Adapt {
        /// Only show them
        #[arg(long)]
        dry_run: bool,
    },
    /// Exchange the workouts of two days
    Swap {
        #[arg(value_name = "A")]
        one: When,
        #[arg(value_name = "B")]
        other: When,
    },
    /// Drop a workout that is still to come
    Skip {
        date: When,
        /// Which of the day's workouts, from 1; without it, all of them
        #[arg(long, value_name = "N")]
        workout: Option<usize>,
    },
    /// Mark days as ill or injured, so that they owe nothing
    Excuse {
        from: When,
        to: Option<When>,
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        /// You are well, but cannot train: travel, work, family
        #[arg(long)]
        away: bool,
    },
    /// Undo the edits that touch these days
    Reset { from: When, to: Option<When> },
    /// Print the address of the calendar feed, with its key
    Url,
}

#[derive(Debug, Args)]
pub struct PlanImport {
    /// The plan's file, or - for standard input
    pub file: PathBuf,
    /// The goal time for the race
    #[arg(long, value_name = "H:MM:SS")]
    pub goal: Option<String>,
    /// The plan's first day
    #[arg(long, value_name = "DATE", conflicts_with = "race")]
    pub start: Option<When>,
    /// The day of the plan's last race, or its last day if it has none
    #[arg(long, value_name = "DATE")]
    pub race: Option<When>,
    /// The unit of distances that have none
    #[arg(long, ignore_case = true, value_parser = word::<Unit>())]
    pub unit: Option<Unit>,
    /// Start a new plan, instead of replacing the active one from today on
    #[arg(long)]
    pub new: bool,
    /// Replace the active plan's past days too
    #[arg(long)]
    pub rewrite_past: bool,
    /// Show what was understood, and store nothing
    #[arg(long)]
    pub dry_run: bool,
    /// With --dry-run, print JSON
    #[arg(long, requires = "dry_run")]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct Brief {
    /// [default: text]
    #[arg(long)]
    pub format: Option<Format>,
    /// Deliver it to every channel in the settings
    #[arg(long)]
    pub send: bool,
    /// Wait this long at most for last night's upload, such as 90m
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    pub wait: Option<Duration>,
    /// Have each model phrase the brief several times, and count how many texts pass the check
    #[arg(long, value_name = "MODEL", num_args = 1.., conflicts_with = "send")]
    pub compare: Vec<String>,
}

fn word<W>() -> impl TypedValueParser<Value = W>
where
    W: strum::VariantNames + std::str::FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(W::VARIANTS).try_map(|word| word.to_lowercase().parse::<W>())
}
