//! Splits files of recordings on every core, and hands the results back in the order of the files.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::{Context, Result, anyhow};

use super::{BROKEN, FORMATS, OpenFile, Options, Output, Report, Split, SplitOpen, Splitter, check_size};
use crate::model::record::Record;

/// Enough to keep the cores busy while results are stored, and little enough to leave memory flat.
const MOST_WAITING: usize = 32;
const MOST_BYTES_WAITING: usize = 16 << 20;

pub struct Job {
    pub name: String,
    pub split: SplitOpen,
    pub largest: usize,
    pub options: Options,
}

pub struct Done {
    pub split: Result<Split>,
    pub records: Vec<Record>,
    pub report: Report,
}

impl Done {
    fn failed(error: anyhow::Error) -> Done {
        Done { split: Err(error), records: Vec::new(), report: Report::default() }
    }
}

impl Job {
    /// For a file with no name. None where it is of no format that devices record in.
    pub fn for_head(head: &[u8], options: Options) -> Option<Job> {
        FORMATS.iter().find_map(|format| match format.split {
            Splitter::Recording(split) if (format.may_be)("", head) => {
                Some(Job { name: String::new(), split, largest: format.largest, options })
            }
            _ => None,
        })
    }

    pub fn run(&self, contents: impl Read) -> Done {
        let (mut records, mut report) = (Vec::new(), Report::default());
        let room = self.largest as u64 + 1;
        let mut contents = contents.take(room);
        let file = OpenFile { name: &self.name, contents: &mut contents, options: self.options };
        let split =
            (self.split)(file, &mut Output { take: &mut |record| records.push(record), report: &mut report });
        // A packed file's size and checksum are known only at its end.
        let rest = io::copy(&mut contents, &mut io::sink()).context(BROKEN);
        match check_size(room - contents.limit(), self.largest).and(rest) {
            Ok(_) => Done { split, records, report },
            Err(error) => Done::failed(error),
        }
    }
}

#[derive(Default)]
pub struct Workers {
    /// Each job's path and size, and where its result will come.
    waiting: VecDeque<(String, usize, Receiver<Done>)>,
}

impl Workers {
    pub fn start(&mut self, path: &str, job: Job, bytes: Vec<u8>) {
        let (sender, receiver) = sync_channel(1);
        self.waiting.push_back((path.to_owned(), bytes.len(), receiver));
        // Nobody listens any more if the import has failed meanwhile.
        rayon::spawn_fifo(move || drop(sender.send(job.run(bytes.as_slice()))));
    }

    pub fn are_full(&self) -> bool {
        let bytes: usize = self.waiting.iter().map(|(_, size, _)| size).sum();
        self.waiting.len() >= MOST_WAITING || bytes >= MOST_BYTES_WAITING
    }

    /// Waits for the oldest job, and returns it with its path.
    pub fn next(&mut self) -> Option<(String, Done)> {
        let (path, _, receiver) = self.waiting.pop_front()?;
        Some((path, receiver.recv().unwrap_or_else(|_| Done::failed(anyhow!("it could not be read")))))
    }
}
