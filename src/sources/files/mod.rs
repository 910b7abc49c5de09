//! Files of activities and wellness, as people have them. Each format is a module and a line in [`FORMATS`].

mod activities_csv;
mod archive;
mod bundle;
mod daily;
mod export;
pub mod fit;
mod gpx;
pub mod original;
mod sampled;
mod sport_names;
mod strava;
mod tally;
mod tcx;
mod trace;
mod walk;
pub mod workers;
mod xml;

use std::collections::BTreeSet;
use std::io::Read;

use anyhow::{Result, ensure};
use chrono_tz::Tz;

use super::Reader;
use crate::model::record::Record;
use crate::model::units::{PoolUnit, Unit};
pub use walk::read;

/// A file is offered to each in turn, until one knows it.
pub static FORMATS: [Format; 8] = [
    export::FORMAT,
    fit::FORMAT,
    tcx::FORMAT,
    gpx::FORMAT,
    strava::FORMAT,
    activities_csv::FORMAT,
    daily::WHOOP,
    daily::FORMAT,
];

/// A format is told from this many bytes.
const HEAD: usize = 4096;
/// Why a file's bytes could not be read.
const BROKEN: &str = "it is cut short or damaged";

fn head_of(contents: &mut dyn Read) -> Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD);
    contents.take(HEAD as u64).read_to_end(&mut head)?;
    Ok(head)
}

fn check_size(size: u64, largest: usize) -> Result<()> {
    ensure!(size <= largest as u64, "it is over the limit of {} MiB for a file of its kind", largest >> 20);
    Ok(())
}

pub struct Format {
    /// What a message calls it, with its article.
    pub name: &'static str,
    /// Whether a file may be of this format, by its name and its first bytes.
    pub may_be: fn(&str, &[u8]) -> bool,
    /// Whether a path promises this format, so that to pass over the file in silence would be a fault.
    pub is_promised_by: fn(&str) -> bool,
    /// In bytes.
    pub largest: usize,
    pub split: Splitter,
    pub reader: Reader,
}

/// Hands over a file's records, one at a time.
pub enum Splitter {
    /// Of a file that is held in memory, and may yet turn out to be of another format.
    Whole(SplitWhole),
    /// Of a device's own recording, which `may_be` is sure of. Such files are split side by side, as they are read.
    Recording(SplitOpen),
}

type SplitWhole = fn(&File, &mut Output) -> Result<Split>;
type SplitOpen = fn(OpenFile, &mut Output) -> Result<Split>;

#[derive(Debug, Clone, Copy)]
pub struct Options {
    /// For distances whose unit the file does not tell.
    pub unit: Option<Unit>,
    /// For swims in such a file.
    pub pool: PoolUnit,
    /// For a night that is given only as an instant.
    pub timezone: Tz,
}

pub struct File<'a> {
    /// Without its folders.
    pub name: &'a str,
    pub bytes: &'a [u8],
    pub options: Options,
}

pub struct OpenFile<'a> {
    pub name: &'a str,
    pub contents: &'a mut dyn Read,
    pub options: Options,
}

pub struct Output<'a> {
    pub take: &'a mut dyn FnMut(Record),
    pub report: &'a mut Report,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Split {
    Done,
    /// It is of this format, and holds nothing that formd uses.
    NothingToUse,
    OtherFormat,
}

/// Where records go while a file is being read, so that no import has to fit in memory.
pub trait Sink {
    fn take(&mut self, record: Record);
    /// Keeps what was taken from a file that could be read whole, and else drops it.
    fn end_file(&mut self, is_whole: bool) -> Result<()>;
}

/// What a person should know of the files that were read.
#[derive(Default)]
pub struct Report {
    pub files_read: usize,
    /// Files with nothing that formd uses: monitoring, pictures, gear.
    pub files_skipped: usize,
    pub unreadable_records: usize,
    pub unknown_sports: BTreeSet<String>,
    pub notes: Vec<String>,
    /// Each of these two names a file and the cause.
    pub warnings: Vec<String>,
    pub failures: Vec<String>,
}

impl Report {
    fn warn_of_part(&mut self, file: &str, fault: &str) {
        self.warnings.push(format!("{file}: {fault}, so only what comes before that was read"));
    }
}
