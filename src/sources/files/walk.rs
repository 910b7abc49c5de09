//! Walks files, folders and archives, and recognises each file by its content.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use zip::{CompressionMethod, ZipArchive};

use super::archive::Place;
use super::{activities_csv, export, fit};
use crate::model::activity::{Recording, WithRaw};
use crate::model::day::Moment;
use crate::model::facts::HeartRates;
use crate::model::metric::WellnessDay;
use crate::model::units::Unit;
use crate::sources::sheet;

const MOST_UNPACKED: u64 = 32 << 30;
const MOST_MEMBERS: usize = 500_000;
const DEEPEST_ARCHIVE: usize = 3;
const LARGEST_JSON: usize = 128 << 20;
const LARGEST_CSV: usize = 32 << 20;
const HEAD: u64 = 2048;

/// What one path held.
#[derive(Default)]
pub struct Batch {
    pub records: Vec<WithRaw<Recording>>,
    pub wellness: Vec<WithRaw<WellnessDay>>,
    /// From FIT files, which give an instant and not the athlete's day.
    pub nightly_hrv: Vec<(Moment, f64)>,
    pub zones: Option<HeartRates>,
    pub files_read: usize,
    /// Files with nothing that formd uses: monitoring, pictures, gear.
    pub files_skipped: usize,
    pub unreadable_records: usize,
    pub unknown_sports: BTreeSet<String>,
    pub notes: Vec<String>,
    /// Each names a file and the cause.
    pub failures: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct OverLimit(String);

struct Walk<'a> {
    batch: Batch,
    unit: Option<Unit>,
    members: usize,
    unpacked: u64,
    progress: &'a dyn Fn(&str),
}

pub fn read(path: &Path, unit: Option<Unit>, progress: &dyn Fn(&str)) -> Batch {
    let mut walk = Walk { batch: Batch::default(), unit, members: 0, unpacked: 0, progress };
    for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.depth() > 0 && !entry.file_type().is_file() => {}
            Ok(entry) => {
                let (name, place) =
                    (entry.path().display().to_string(), Place::File(entry.path().to_owned()));
                let read = std::fs::File::open(entry.path()).map_err(anyhow::Error::from);
                let read = read.and_then(|mut file| walk.file(&name, &mut file, &place, 0));
                walk.settle(&name, entry.depth() == 0, read);
            }
            Err(error) => {
                let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                walk.batch.failures.push(format!("{}: {cause}", error.path().unwrap_or(path).display()));
            }
        }
    }
    let mut batch = walk.batch;
    if batch.files_read == 0 && batch.failures.is_empty() {
        batch
            .failures
            .push(format!("{}: it holds no Garmin export, Activities.csv or FIT activity", path.display()));
    }
    batch
}

impl Walk<'_> {
    /// A foreign file is a failure if it was asked for, or if its name promises more. An export is full of others.
    fn settle(&mut self, name: &str, asked_for: bool, read: Result<bool>) {
        let lower = name.to_lowercase();
        let promising = [".fit", ".zip"].iter().any(|it| lower.ends_with(it))
            || (lower.ends_with(".csv") && !lower.contains("di_"));
        let is_litter =
            lower.contains("__macosx") || lower.rsplit('/').next().is_some_and(|it| it.starts_with("._"));
        match read {
            Ok(true) => {}
            Ok(false) if asked_for || (promising && !is_litter) => {
                self.batch
                    .failures
                    .push(format!("{name}: it is not a Garmin export, an Activities.csv or a FIT file"));
            }
            Ok(false) => self.batch.files_skipped += 1,
            Err(error) => self.batch.failures.push(format!("{name}: {error:#}")),
        }
    }

    /// Returns whether the file was recognised. One that fails adds nothing.
    fn file(&mut self, name: &str, contents: &mut dyn Read, place: &Place, depth: usize) -> Result<bool> {
        (self.progress)(name);
        let mut bytes = Vec::new();
        contents.take(HEAD).read_to_end(&mut bytes)?;
        let declared = match place {
            Place::File(path) => path.metadata()?.len(),
            Place::Member { size, .. } => *size,
        };
        let mut read_rest = |bytes: &mut Vec<u8>, limit: usize| -> Result<()> {
            let too_large = || format!("it is over the limit of {} MiB for a file of its kind", limit >> 20);
            ensure!(declared <= limit as u64, too_large());
            bytes.reserve_exact(declared as usize + 1);
            contents.take(limit as u64).read_to_end(bytes)?;
            ensure!(bytes.len() <= limit, too_large());
            Ok(())
        };
        let file_name = name.rsplit('/').next().unwrap_or(name);
        if file_name.starts_with("._") {
            return Ok(false);
        } else if fit::is_fit(&bytes) {
            read_rest(&mut bytes, fit::LARGEST)?;
            let contents = fit::read(&bytes)?;
            if contents.records.is_empty() && contents.hrv.is_empty() {
                self.batch.files_skipped += 1;
                return Ok(true);
            }
            self.batch.records.extend(contents.records);
            self.batch.nightly_hrv.extend(contents.hrv);
        } else if sheet::is_zip(&bytes) && !file_name.to_lowercase().ends_with(".xlsx") {
            return self.archive(name, place, depth).map(|()| true);
        } else if let Some(family) = export::Family::of(file_name, &bytes) {
            read_rest(&mut bytes, LARGEST_JSON)?;
            let before = (self.batch.records.len(), self.batch.wellness.len());
            export::read(family, &sheet::text(&bytes)?, &mut self.batch).inspect_err(|_| {
                self.batch.records.truncate(before.0);
                self.batch.wellness.truncate(before.1);
            })?;
        } else if could_be_sheet(file_name, &bytes) {
            read_rest(&mut bytes, LARGEST_CSV)?;
            let Some(read) = activities_csv::read(&bytes, self.unit)? else { return Ok(false) };
            let overruled = if self.unit.is_some() && self.unit != read.unit {
                ", as its stride lengths show"
            } else {
                ""
            };
            self.batch
                .notes
                .extend(read.unit.map(|unit| format!("{file_name}: distances read as {unit}{overruled}")));
            self.batch.notes.extend(read.caution.map(|caution| format!("{file_name}: {caution}")));
            self.batch.records.extend(read.records);
            self.batch.unknown_sports.extend(read.unknown_sports);
        } else {
            return Ok(false);
        }
        self.batch.files_read += 1;
        Ok(true)
    }

    fn archive(&mut self, name: &str, place: &Place, depth: usize) -> Result<()> {
        if depth == DEEPEST_ARCHIVE {
            bail!(OverLimit(format!("archives are nested deeper than the limit of {DEEPEST_ARCHIVE}")));
        }
        let mut archive = ZipArchive::new(place.open()?)
            .map_err(|error| anyhow!("the archive is cut short or damaged ({error})"))?;
        let metadata = archive.metadata();
        let entries = (0..metadata.len())
            .map(|index| metadata.entry(index).map(|it| (it.header_start(), it.size(), index)));
        let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
        self.members += entries.len();
        self.unpacked = entries.iter().fold(self.unpacked, |sum, entry| sum.saturating_add(entry.1));
        if self.members > MOST_MEMBERS {
            bail!(OverLimit(format!("it has more members than the limit of {MOST_MEMBERS}")));
        }
        if self.unpacked > MOST_UNPACKED {
            bail!(OverLimit(format!("it unpacks to more than the limit of {} GiB", MOST_UNPACKED >> 30)));
        }
        // In the order in which they are stored, so that a nested archive is read in one sweep.
        entries.sort_unstable();
        let outer = Rc::new(place.clone());
        for (_, size, index) in entries {
            let mut member =
                archive.by_index(index).context("the archive is cut short, damaged or encrypted")?;
            if member.is_dir() {
                continue;
            }
            let name = format!("{name}/{}", member.name()?);
            let place = Place::Member {
                archive: Rc::clone(&outer),
                offset: member.data_start().unwrap_or_default(),
                packed: member.compressed_size(),
                size,
                deflated: member.compression() != CompressionMethod::Stored,
            };
            match self.file(&name, &mut member, &place, depth + 1) {
                Err(error) if error.is::<OverLimit>() => return Err(error),
                read => self.settle(&name, false, read),
            }
        }
        Ok(())
    }
}

/// Text with separators in it, or a name that says so. Other JSON, pictures and tracks are not worth reading.
fn could_be_sheet(name: &str, head: &[u8]) -> bool {
    let by_name = [".csv", ".tsv", ".xlsx"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    let (head, ..) = encoding_rs::UTF_8.decode(head);
    let is_text = !head.contains('\0') && !head.trim_start().starts_with(['{', '[', '<', '%']);
    by_name || (is_text && head.matches([',', ';', '\t']).count() >= 12)
}
