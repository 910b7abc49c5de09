//! Splits files of recordings on every core, and hands the results back in the order of the files.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, sync_channel};

use anyhow::{Result, anyhow};

use super::{File, Format, Options, Output, Report, Split};
use crate::model::record::Record;

/// Enough to keep the cores busy while results are stored, and little enough to leave memory flat.
const MOST_WAITING: usize = 32;
const MOST_BYTES_WAITING: usize = 16 << 20;

pub struct Job {
    /// With its folders and archives.
    pub path: String,
    pub name: String,
    pub bytes: Vec<u8>,
    pub format: &'static Format,
    pub options: Options,
}

pub struct Done {
    pub split: Result<Split>,
    pub records: Vec<Record>,
    pub report: Report,
}

impl Job {
    pub fn run(&self) -> Done {
        let (mut records, mut report) = (Vec::new(), Report::default());
        let file = File { name: &self.name, bytes: &self.bytes, options: self.options };
        let split = (self.format.split)(
            &file,
            &mut Output { take: &mut |record| records.push(record), report: &mut report },
        );
        Done { split, records, report }
    }
}

#[derive(Default)]
pub struct Workers {
    /// Each job's path and size, and where its result will come.
    waiting: VecDeque<(String, usize, Receiver<Done>)>,
}

impl Workers {
    pub fn start(&mut self, job: Job) {
        let (sender, receiver) = sync_channel(1);
        self.waiting.push_back((job.path.clone(), job.bytes.len(), receiver));
        // Nobody listens any more if the import has failed meanwhile.
        rayon::spawn_fifo(move || drop(sender.send(job.run())));
    }

    pub fn are_full(&self) -> bool {
        let bytes: usize = self.waiting.iter().map(|(_, size, _)| size).sum();
        self.waiting.len() >= MOST_WAITING || bytes >= MOST_BYTES_WAITING
    }

    /// Waits for the oldest job, and returns it with its path.
    pub fn next(&mut self) -> Option<(String, Done)> {
        let (path, _, receiver) = self.waiting.pop_front()?;
        let lost = |_| Done {
            split: Err(anyhow!("it could not be read")),
            records: Vec::new(),
            report: Report::default(),
        };
        Some((path, receiver.recv().unwrap_or_else(lost)))
    }
}
