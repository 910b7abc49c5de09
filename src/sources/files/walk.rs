//! Walks files, folders and archives, and offers each file to the formats.

use std::io::Read;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use flate2::read::MultiGzDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::archive::{Place, Stream};
use super::bundle::{self, Bundles};
use super::tally::RecordTally;
use super::workers::{Done, Job, Workers};
use super::{
    BROKEN, FORMATS, File, Options, Output, Report, Sink, Split, SplitWhole, Splitter, check_size, head_of,
};
use crate::sources::sheet;

const MOST_UNPACKED: u64 = 32 << 30;
const MOST_MEMBERS: usize = 500_000;
const DEEPEST_ARCHIVE: usize = 3;
/// Past this, a recording is not held in memory, and another file of unknown size is given room for its limit.
const LARGE: usize = 8 << 20;

type Archive = ZipArchive<Box<dyn Stream>>;

/// Why a file was not read, and how much else that ends.
enum Stop {
    /// This file only.
    Unreadable(anyhow::Error),
    /// Every archive around it too.
    OverLimit(String),
    /// The whole import.
    SinkFailed(anyhow::Error),
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Stop {
        Stop::Unreadable(error)
    }
}

struct Walk<'a> {
    options: Options,
    sink: &'a mut dyn Sink,
    report: &'a mut Report,
    progress: &'a dyn Fn(&str),
    members: usize,
    unpacked: u64,
    workers: Workers,
    bundles: Bundles,
    /// The index of an export that is being read, or was read last.
    index: Option<String>,
}

/// Reads a file, or a folder of them. A bad file goes into the report; an error is the sink's own.
pub fn read(
    path: &Path,
    options: Options,
    sink: &mut dyn Sink,
    report: &mut Report,
    progress: &dyn Fn(&str),
) -> Result<()> {
    let before = (report.files_read, report.failures.len());
    let mut walk = Walk {
        options,
        sink,
        report,
        progress,
        members: 0,
        unpacked: 0,
        workers: Workers::default(),
        bundles: Bundles::default(),
        index: None,
    };
    for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => walk.index_on_disk(entry.path())?,
            Ok(entry) if entry.depth() > 0 && !entry.file_type().is_file() => {}
            Ok(entry) if walk.passes_over(&entry.path().display().to_string()) => {}
            Ok(entry) => walk.file_on_disk(entry.path(), entry.depth() == 0)?,
            Err(error) => {
                let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                walk.report.failures.push(format!("{}: {cause}", error.path().unwrap_or(path).display()));
            }
        }
    }
    walk.collect_while(|_| true)?;
    if (report.files_read, report.failures.len()) == before {
        report.failures.push(format!(
            "{}: it holds nothing to use, such as {}",
            path.display(),
            format_names()
        ));
    }
    Ok(())
}

/// `a Garmin export, a FIT file or …`
fn format_names() -> String {
    let [others @ .., last] = FORMATS.each_ref().map(|format| format.name);
    format!("{} or {last}", others.join(", "))
}

impl Walk<'_> {
    /// Where a folder is an export, its index is read first.
    fn index_on_disk(&mut self, folder: &Path) -> Result<()> {
        for kind in &bundle::KINDS {
            let index = folder.join(kind.index);
            let head = std::fs::File::open(&index).ok().and_then(|mut file| head_of(&mut file).ok());
            let is_whole = kind.beside.iter().any(|name| folder.join(name).exists());
            if is_whole && head.is_some_and(|head| (kind.begins)(&head)) {
                self.open_bundle(kind, index.display().to_string());
                self.file_on_disk(&index, true)?;
            }
        }
        Ok(())
    }

    fn open_bundle(&mut self, kind: &'static bundle::Kind, index: String) {
        self.bundles.open(kind, &index);
        self.report.notes.push(kind.note.to_owned());
        self.index = Some(index);
    }

    fn passes_over(&mut self, path: &str) -> bool {
        let is_passed = self.bundles.passes_over(path);
        self.report.files_skipped += usize::from(is_passed && self.index.as_deref() != Some(path));
        is_passed
    }

    fn file_on_disk(&mut self, path: &Path, asked_for: bool) -> Result<()> {
        let name = path.display().to_string();
        let outcome = match std::fs::File::open(path) {
            Ok(mut file) => self.file(&name, &mut file, &Place::File(path.to_owned()), 0),
            Err(error) => Err(Stop::Unreadable(error.into())),
        };
        match outcome {
            Ok(split) => self.settle(&name, asked_for, split),
            Err(Stop::Unreadable(error)) => self.report.failures.push(format!("{name}: {error:#}")),
            Err(Stop::OverLimit(limit)) => self.report.failures.push(format!("{name}: {limit}")),
            Err(Stop::SinkFailed(error)) => return Err(error),
        }
        Ok(())
    }

    /// A foreign file is a failure if it was asked for, or if its name promises more. An export is full of others.
    fn settle(&mut self, name: &str, asked_for: bool, split: Split) {
        let path = name.to_lowercase();
        let is_promising = path.ends_with(".zip")
            || FORMATS.iter().any(|format| (format.is_promised_by)(path.trim_end_matches(".gz")));
        let is_litter = path.contains("__macosx") || file_name(&path).starts_with("._");
        match split {
            Split::Done => {}
            Split::OtherFormat if asked_for || (is_promising && !is_litter) => {
                self.report.failures.push(format!("{name}: it is not {}", format_names()));
            }
            Split::OtherFormat | Split::NothingToUse => self.report.files_skipped += 1,
        }
    }

    fn file(
        &mut self,
        path: &str,
        contents: &mut dyn Read,
        place: &Place,
        depth: usize,
    ) -> Result<Split, Stop> {
        (self.progress)(path);
        let name = file_name(path);
        let head = head_of(contents)?;
        if name.starts_with("._") {
            return Ok(Split::OtherFormat);
        }
        if sheet::is_zip(&head) && !name.to_lowercase().ends_with(".xlsx") {
            return self.archive(path, place, depth).map(|()| Split::Done);
        }
        if !infer::archive::is_gz(&head) {
            return self.offer(path, name, head, contents, Some(place.size().map_err(anyhow::Error::from)?));
        }
        // It bounds nothing, and is there to count.
        let mut unzipped = MultiGzDecoder::new(head.as_slice().chain(contents)).take(u64::MAX);
        let head = head_of(&mut unzipped).context("the gzipped file is cut short or damaged")?;
        let split = self.offer(path, name.trim_end_matches(".gz"), head, &mut unzipped, None);
        self.count_unpacked(u64::MAX - unzipped.limit())?;
        split
    }

    /// Offers a file to each format in turn. Of a gzipped one, the size is not known beforehand.
    fn offer(
        &mut self,
        path: &str,
        name: &str,
        head: Vec<u8>,
        rest: &mut dyn Read,
        size: Option<u64>,
    ) -> Result<Split, Stop> {
        let mut bytes = head.clone();
        for format in FORMATS.iter().filter(|format| (format.may_be)(name, &head)) {
            check_size(size.unwrap_or_default(), format.largest)?;
            let split = match format.split {
                Splitter::Recording(split) => {
                    let job =
                        Job { name: name.to_owned(), split, largest: format.largest, options: self.options };
                    return self.recording(path, job, bytes, rest).map(|()| Split::Done);
                }
                Splitter::Whole(split) => {
                    read_rest(rest, size, format.largest, &mut bytes)?;
                    self.collect_while(|_| true).map_err(Stop::SinkFailed)?;
                    self.split(split, path, &File { name, bytes: &bytes, options: self.options })?
                }
            };
            if split != Split::OtherFormat {
                return Ok(split);
            }
        }
        Ok(Split::OtherFormat)
    }

    /// A small one goes to a worker. A large one is split here and alone, since its samples need the room.
    fn recording(
        &mut self,
        path: &str,
        job: Job,
        mut bytes: Vec<u8>,
        rest: &mut dyn Read,
    ) -> Result<(), Stop> {
        read_past(LARGE, rest, &mut bytes)?;
        if bytes.len() <= LARGE {
            self.workers.start(path, job, bytes);
            return self.collect_while(Workers::are_full).map_err(Stop::SinkFailed);
        }
        self.collect_while(|_| true).map_err(Stop::SinkFailed)?;
        self.take_in(path, job.run(bytes.as_slice().chain(rest))).map_err(Stop::SinkFailed)
    }

    /// Takes in what the workers have made, oldest first.
    fn collect_while(&mut self, is_due: impl Fn(&Workers) -> bool) -> Result<()> {
        while is_due(&self.workers)
            && let Some((path, done)) = self.workers.next()
        {
            self.take_in(&path, done)?;
        }
        Ok(())
    }

    fn take_in(&mut self, path: &str, Done { split, records, report }: Done) -> Result<()> {
        self.report.notes.extend(report.notes);
        self.report.warnings.extend(report.warnings);
        match split {
            Ok(Split::Done) => {
                self.bundles.attached(path, records).into_iter().for_each(|record| self.sink.take(record));
                self.sink.end_file(true)?;
                self.report.files_read += 1;
            }
            Ok(split) => self.settle(path, false, split),
            Err(error) => self.report.failures.push(format!("{path}: {error:#}")),
        }
        Ok(())
    }

    fn count_unpacked(&mut self, bytes: u64) -> Result<(), Stop> {
        self.unpacked = self.unpacked.saturating_add(bytes);
        if self.unpacked > MOST_UNPACKED {
            return Err(Stop::OverLimit(format!(
                "it unpacks to more than the limit of {} GiB",
                MOST_UNPACKED >> 30
            )));
        }
        Ok(())
    }

    /// A file that fails adds nothing.
    fn split(&mut self, split: SplitWhole, path: &str, file: &File) -> Result<Split, Stop> {
        let is_index = self.index.as_deref() == Some(path);
        let (mut tally, mut within_limits) = (RecordTally::default(), Ok(()));
        let take = &mut |record| {
            if within_limits.is_ok() {
                within_limits = tally.add(&record);
            }
            if within_limits.is_err() {
                return;
            }
            if is_index {
                self.bundles.note(&record);
            }
            self.sink.take(record);
        };
        let mut output = Output { take, report: self.report };
        let split = split(file, &mut output).and_then(|split| within_limits.map(|()| split));
        let is_whole = matches!(split, Ok(Split::Done));
        if is_index && split.is_err() {
            self.bundles.forget_index();
        }
        self.sink.end_file(is_whole).map_err(Stop::SinkFailed)?;
        self.report.files_read += usize::from(is_whole);
        Ok(split?)
    }

    fn archive(&mut self, name: &str, place: &Place, depth: usize) -> Result<(), Stop> {
        if depth == DEEPEST_ARCHIVE {
            return Err(Stop::OverLimit(format!(
                "archives are nested deeper than the limit of {DEEPEST_ARCHIVE}"
            )));
        }
        let mut archive = ZipArchive::new(place.open().map_err(anyhow::Error::from)?)
            .map_err(|error| anyhow!("the archive is cut short or damaged ({error})"))?;
        let outer = Rc::new(place.clone());
        let members = self.members_within_limits(&archive)?;
        for &(index, ref own) in &members {
            let kind = bundle::KINDS.iter().find(|kind| file_name(own) == kind.index);
            let Some(kind) = kind.filter(|_| !own.contains("__MACOSX")) else { continue };
            let head = archive.by_index(index).ok().and_then(|mut member| head_of(&mut member).ok());
            if head.is_some_and(|head| (kind.begins)(&head)) {
                let path = format!("{name}/{own}");
                self.open_bundle(kind, path.clone());
                self.member(&mut archive, index, &path, &outer, depth)?;
            }
        }
        for (index, own) in members {
            let path = format!("{name}/{own}");
            if !own.ends_with('/') && !self.passes_over(&path) {
                self.member(&mut archive, index, &path, &outer, depth)?;
            }
        }
        Ok(())
    }

    fn member(
        &mut self,
        archive: &mut Archive,
        index: usize,
        path: &str,
        outer: &Rc<Place>,
        depth: usize,
    ) -> Result<(), Stop> {
        let mut member = archive.by_index(index).context("the archive is cut short, damaged or encrypted")?;
        let place = Place::Member {
            archive: Rc::clone(outer),
            offset: member.data_start().unwrap_or_default(),
            packed: member.compressed_size(),
            size: member.size(),
            deflated: member.compression() != CompressionMethod::Stored,
        };
        match self.file(path, &mut member, &place, depth + 1) {
            Ok(split) => self.settle(path, false, split),
            Err(Stop::Unreadable(error)) => self.report.failures.push(format!("{path}: {error:#}")),
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// The members' indices and names, in the order in which they are stored, so that a nested archive is read in one sweep.
    fn members_within_limits(&mut self, archive: &Archive) -> Result<Vec<(usize, String)>, Stop> {
        let directory = archive.metadata();
        let mut by_offset = Vec::new();
        for index in 0..directory.len() {
            let entry = directory.entry(index).map_err(anyhow::Error::from)?;
            self.count_unpacked(entry.size())?;
            let name = entry.name().map_err(anyhow::Error::from)?.into_owned();
            by_offset.push((entry.header_start(), index, name));
        }
        self.members += by_offset.len();
        if self.members > MOST_MEMBERS {
            return Err(Stop::OverLimit(format!("it has more members than the limit of {MOST_MEMBERS}")));
        }
        by_offset.sort_unstable();
        Ok(by_offset.into_iter().map(|(_, index, name)| (index, name)).collect())
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Reads on to one byte past `limit`, so that a longer file shows.
fn read_past(limit: usize, contents: &mut dyn Read, bytes: &mut Vec<u8>) -> Result<()> {
    let more = (limit + 1).saturating_sub(bytes.len()) as u64;
    contents.take(more).read_to_end(bytes).map(drop).context(BROKEN)
}

fn read_rest(contents: &mut dyn Read, size: Option<u64>, limit: usize, bytes: &mut Vec<u8>) -> Result<()> {
    let declared = size.unwrap_or_default() as usize;
    bytes.reserve_exact((declared + 1).saturating_sub(bytes.len()));
    let expected = LARGE.max(declared);
    read_past(expected.min(limit), contents, bytes)?;
    if bytes.len() > expected {
        // To grow by doubling would hold a large file of unknown size twice.
        bytes.reserve_exact((limit + 1).saturating_sub(bytes.len()));
        read_past(limit, contents, bytes)?;
    }
    check_size(bytes.len() as u64, limit)
}
