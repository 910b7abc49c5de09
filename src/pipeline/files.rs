//! Importing files. Each path is a batch, whose records stream into the store. Where a record has other versions, its
//! fact waits until the batch's `Edition`, which is how recent it is, shows which version is the later.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use chrono_tz::Tz;

use super::versions::KnownVersions;
use super::{Cause, Pipeline, records};
use crate::model::activity::{ActivityId, Start};
use crate::model::activity_row::ActivityRow;
use crate::model::day::{Day, Moment, Span};
use crate::model::imports::{Edition, Holdings, ImportId, ImportKind};
use crate::model::judgment::Row;
use crate::model::labels::Counted;
use crate::model::record::{Fact, Record, RecordId, RecordKind};
use crate::model::text::file_name;
use crate::model::units::Unit;
use crate::sources;
use crate::sources::files::{self, Report, Sink};
use crate::store::{BatchId, Transaction};

/// Every activity record read is in exactly one of `added`, `merged`, `known`, `set_aside` and `in_the_future`.
#[derive(Default)]
pub struct Imported {
    pub read: usize,
    pub added: usize,
    pub merged: usize,
    pub known: usize,
    pub set_aside: Vec<ActivityRow>,
    pub in_the_future: usize,
    pub read_as_walks: usize,
    pub days: Option<Span>,
    pub with_samples: usize,
    pub wellness_days: usize,
}

impl Pipeline<'_> {
    /// Where no file could be read, there is only the report, and the store is as it was.
    pub fn import(
        &self,
        paths: &[PathBuf],
        unit: Option<Unit>,
        progress: &dyn Fn(&str),
    ) -> Result<(Report, Option<(ImportId, Imported)>)> {
        self.writer.transaction(|transaction| {
            let (now, rules) = (self.setup.clock.now(), self.setup.rules(transaction.facts())?);
            let timezone = rules.timezone;
            let options = files::Options { unit, pool: rules.units.pool, timezone };
            let names: Vec<_> = paths.iter().map(|path| file_name(path)).collect();
            transaction.begin_part()?;
            let import = transaction.add_import(now, ImportKind::Files, &names.join(", "))?;
            let (mut report, mut arrivals) = (Report::default(), Vec::new());
            for path in paths {
                let mut intake = Intake::new(transaction, import)?;
                files::read(path, options, &mut intake, &mut report, progress)?;
                arrivals.extend(intake.finish(now, timezone)?);
            }
            if report.files_read == 0 {
                transaction.drop_part()?;
                return Ok((report, None));
            }
            transaction.save_holdings(import, holdings(&arrivals))?;
            transaction.keep_part()?;

            progress("judging");
            let shown_before = transaction.judgments().subjects::<ActivityRow>()?.into_iter().collect();
            self.publish_in(transaction, Cause::Import)?;
            let imported = summary(transaction, &arrivals, &shown_before, now, timezone)?;
            Ok((report, Some((import, imported))))
        })
    }
}

/// What is remembered of a record once it is in the store.
struct Arrival {
    id: RecordId,
    /// An activity's start, or a reading's day. None for anything else.
    start: Option<Start>,
    /// Its fact waits for the edition, which decides between this version and the others.
    has_other_versions: bool,
    changed_a_fact: bool,
    has_samples: bool,
}

/// Takes in the records of one path.
struct Intake<'a> {
    transaction: &'a Transaction<'a>,
    batch: BatchId,
    arrivals: Vec<Arrival>,
    versions: KnownVersions,
    /// How many arrivals there were before the file that is being read, once it has given any.
    file_began_at: Option<usize>,
    failure: Option<anyhow::Error>,
}

impl Sink for Intake<'_> {
    fn take(&mut self, record: Record) {
        if self.failure.is_none() {
            self.failure = self.store(record).err();
        }
    }

    fn end_file(&mut self, is_whole: bool) -> Result<()> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        match self.file_began_at.take() {
            None => Ok(()),
            Some(_) if is_whole => self.transaction.keep_part(),
            Some(began_at) => {
                self.arrivals.truncate(began_at);
                self.versions = KnownVersions::default();
                self.transaction.drop_part()
            }
        }
    }
}

impl<'a> Intake<'a> {
    fn new(transaction: &'a Transaction<'a>, import: ImportId) -> Result<Intake<'a>> {
        let batch = transaction.add_batch(import)?;
        Ok(Intake {
            transaction,
            batch,
            arrivals: Vec::new(),
            versions: KnownVersions::default(),
            file_began_at: None,
            failure: None,
        })
    }

    fn store(&mut self, record: Record) -> Result<()> {
        let transaction = self.transaction;
        if self.file_began_at.is_none() {
            transaction.begin_part()?;
            self.file_began_at = Some(self.arrivals.len());
        }
        let body = record.body.to_string();
        let has_other_versions = transaction.facts().has_record(&record.id)?;
        let version = if has_other_versions {
            self.versions.find_or_add(transaction, &record, &body)?
        } else {
            transaction.add_version(&record, &body)?
        };
        transaction.add_to_batch(self.batch, version)?;
        let fact = if has_other_versions {
            sources::read(&record)
        } else {
            records::add_first_fact(transaction, &record)?
        };
        let start = match &fact {
            Some(Fact::Activity(recording)) => Some(recording.start),
            Some(Fact::Readings(_)) => record.id.day().map(Start::SomeTimeOn),
            _ => None,
        };
        self.arrivals.push(Arrival {
            has_samples: record.samples.is_some(),
            id: record.id,
            start,
            has_other_versions,
            changed_a_fact: !has_other_versions,
        });
        Ok(())
    }

    /// Dates the batch, and derives the facts that waited for that.
    fn finish(mut self, now: Moment, zone: Tz) -> Result<Vec<Arrival>> {
        let (mut dates, mut reach) = (Vec::new(), BTreeMap::new());
        for arrival in &self.arrivals {
            let Some(start) = arrival.start.filter(|start| start.has_passed(now, zone)) else { continue };
            dates.push(start.local(chrono_tz::UTC));
            if arrival.id.kind == RecordKind::Activity {
                let newest = reach.entry(arrival.id.source).or_insert(Day::EARLIEST);
                *newest = start.own_day().max(*newest);
            }
        }
        self.transaction.date_batch(self.batch, Edition::of(dates), &reach)?;
        let mut derived = HashSet::new();
        for arrival in self.arrivals.iter_mut().filter(|arrival| arrival.has_other_versions) {
            if derived.insert(arrival.id.clone()) {
                arrival.changed_a_fact = records::derive(self.transaction, &arrival.id)?;
            }
        }
        Ok(self.arrivals)
    }
}

fn is_activity(arrival: &&Arrival) -> bool {
    arrival.id.kind == RecordKind::Activity
}

fn wellness_days<'a>(arrivals: impl Iterator<Item = &'a Arrival>) -> usize {
    let with_readings = arrivals.filter(|arrival| !is_activity(arrival)).filter_map(|arrival| arrival.start);
    with_readings.map(Start::own_day).collect::<BTreeSet<Day>>().len()
}

fn holdings(arrivals: &[Arrival]) -> Holdings {
    Holdings {
        activities: arrivals.iter().filter(is_activity).count(),
        wellness_days: wellness_days(arrivals.iter()),
        workouts: 0,
    }
}

/// What became of the arrivals, by the judgments that have just been published.
fn summary(
    transaction: &Transaction,
    arrivals: &[Arrival],
    shown_before: &HashSet<String>,
    now: Moment,
    zone: Tz,
) -> Result<Imported> {
    let changed = arrivals.iter().filter(|arrival| arrival.changed_a_fact);
    let fresh: Vec<(ActivityId, Start)> = changed
        .clone()
        .filter(is_activity)
        .filter_map(|arrival| Some((arrival.id.activity(), arrival.start?)))
        .collect();
    let read = arrivals.iter().filter(is_activity).count();
    let mut imported = Imported {
        read,
        known: read - fresh.len(),
        with_samples: changed.clone().filter(|arrival| arrival.has_samples).count(),
        wellness_days: wellness_days(changed),
        ..Imported::default()
    };
    let days = fresh.iter().map(|(_, start)| Day::of(start.local(zone)));
    let Some((from, to)) = days.clone().min().zip(days.max()) else { return Ok(imported) };
    imported.days = Some(Span { from, to });

    let mut unseen: HashSet<&ActivityId> = fresh.iter().map(|(id, _)| id).collect();
    transaction.judgments().each_row(Span { from: from - 1, to: to + 1 }, |row: Row<ActivityRow>| {
        let was_shown =
            row.detail.merged_ids.iter().chain([&row.detail.id]).any(|id| shown_before.contains(&id.0));
        if !unseen.remove(&row.detail.id) || was_shown {
            return;
        }
        match row.label {
            Counted::SetAside => imported.set_aside.push(row.detail),
            Counted::Yes => {
                imported.added += 1;
                imported.read_as_walks += usize::from(row.detail.reason.is_some());
            }
        }
    })?;
    imported.in_the_future =
        fresh.iter().filter(|(id, start)| !start.has_passed(now, zone) && unseen.contains(id)).count();
    imported.merged = fresh.len() - imported.added - imported.set_aside.len() - imported.in_the_future;
    Ok(imported)
}
