//! One account's part of the store, as a pass sees it.

use std::cell::{Cell, RefCell};

use anyhow::Result;
use serde_json::Value;

use super::Tally;
use crate::model::account::{Owner, SyncStatus};
use crate::model::activity::Recording;
use crate::model::day::{Day, Moment, Span};
use crate::model::record::{Fact, Record, RecordKind, Saved};
use crate::model::source::Source;
use crate::pipeline::{Pipeline, records};
use crate::sources;
use crate::sources::account::{Delivery, Inbox};
use crate::store::{Cursor, Transaction};

pub(super) struct StoreInbox<'a> {
    pub pipeline: &'a Pipeline<'a>,
    pub source: Source,
    /// A full pass forgets the cursor, once.
    pub starts_afresh: Cell<bool>,
    pub began: Moment,
    pub progress: &'a dyn Fn(&str),
    pub tally: RefCell<Tally>,
}

impl StoreInbox<'_> {
    pub fn receive(&self, transaction: &Transaction, record: &Record) -> Result<Saved> {
        let saved = records::receive(transaction, record)?;
        let mut tally = self.tally.borrow_mut();
        match (saved, record.id.kind) {
            (Saved::Same, _) => {}
            (_, RecordKind::Activity) => tally.activities += 1,
            (_, RecordKind::Original) => tally.files += usize::from(record.samples.is_some()),
            (_, RecordKind::Zones) => {}
            _ => tally.wellness_days.extend(record.id.day()),
        }
        Ok(saved)
    }

    /// An account tells only its current zones. Where they have changed, they are stored under today's date.
    fn receive_zones(&self, transaction: &Transaction, mut record: Record) -> Result<()> {
        let Some(Fact::Zones(current)) = sources::read(&record) else { return Ok(()) };
        let known = transaction.facts().zones()?;
        if known
            .iter()
            .rfind(|known| known.source == self.source)
            .is_some_and(|latest| latest.zones == current)
        {
            return Ok(());
        }
        // The count tells apart two changes on one day.
        record.id.key = format!("{} {:06}", self.today()?, known.len());
        self.receive(transaction, &record).map(drop)
    }

    fn store(&self, transaction: &Transaction, delivery: Delivery) -> Result<Vec<Saved>> {
        let (source, facts) = (self.source, transaction.facts());
        match delivery {
            Delivery::Nothing => {}
            Delivery::Records(records) => {
                return records.iter().map(|record| self.receive(transaction, record)).collect();
            }
            Delivery::Deleted(ids) => {
                for id in &ids {
                    transaction.mark_deleted(source, id, self.pipeline.setup.clock.now())?;
                }
                self.tally.borrow_mut().deleted += ids.len();
            }
            Delivery::Zones(record) => self.receive_zones(transaction, record)?,
            Delivery::Profile(profile) => {
                transaction.save_for_account(source, &profile.or(facts.of_account(source)?))?
            }
            Delivery::Listed { mark, unreadable } => {
                let mut status: SyncStatus = facts.of_account(source)?;
                status.listed_at = Some(self.began);
                status.mark = mark.or(status.mark);
                status.skipped.clone_from(&unreadable);
                transaction.save_for_account(source, &status)?;
                self.tally.borrow_mut().unreadable = unreadable;
            }
        }
        Ok(Vec::new())
    }
}

impl Inbox for StoreInbox<'_> {
    fn today(&self) -> Result<Day> {
        self.pipeline.today()
    }

    fn progress(&self, step: &str) {
        (self.progress)(step);
    }

    fn cursor(&self) -> Result<Value> {
        if self.starts_afresh.take() {
            return Ok(Value::Null);
        }
        Ok(self.pipeline.writer.facts().of_account::<Cursor>(self.source)?.0)
    }

    fn deliver(&self, cursor: Value, delivery: Delivery) -> Result<Vec<Saved>> {
        self.pipeline.writer.transaction(|transaction| {
            transaction.save_for_account(self.source, &Cursor(cursor))?;
            self.store(transaction, delivery)
        })
    }

    fn recordings(&self, span: Span) -> Result<Vec<Recording>> {
        self.pipeline.writer.facts().recordings_of(self.source, span)
    }

    fn multisport_recordings(&self) -> Result<Vec<Recording>> {
        self.pipeline.writer.facts().multisport_of(self.source)
    }

    fn first_activity_day(&self) -> Result<Option<Day>> {
        self.pipeline.writer.facts().first_day_of(self.source)
    }

    fn claim(&self, owner: &Owner) -> Result<bool> {
        let writer = &self.pipeline.writer;
        if let Some(known) = writer.facts().of_account::<Option<Owner>>(self.source)? {
            return Ok(known == *owner);
        }
        writer.transaction(|transaction| transaction.save_for_account(self.source, &Some(owner.clone())))?;
        Ok(true)
    }
}
