//! From records to facts. A record's fact is what all its versions say, each later one over the earlier.

use anyhow::Result;

use crate::model::day::Moment;
use crate::model::record::{Fact, Record, RecordId, RecordKind, Saved};
use crate::sources::{self, Reader};
use crate::store::{self, FactsView, Transaction, Version};

/// Stores a record that was synced or typed, and derives its fact.
pub fn receive(transaction: &Transaction, record: &Record) -> Result<Saved> {
    let (id, body) = (&record.id, record.body.to_string());
    let was_deleted =
        id.kind == RecordKind::Activity && transaction.unmark_deleted(id.source, &id.activity())?;
    let has_changed = match transaction.facts().versions(id)?.last() {
        None => {
            transaction.add_version(record, &body)?;
            add_first_fact(transaction, record)?.is_some()
        }
        Some(latest) if latest.body == body => false,
        Some(_) => {
            transaction.add_version(record, &body)?;
            derive(transaction, id)?
        }
    };
    Ok(match (was_deleted, has_changed) {
        (true, _) => Saved::Restored,
        (false, true) => Saved::Changed,
        (false, false) => Saved::Same,
    })
}

/// A record with one version need not be read back from the store.
pub fn add_first_fact(transaction: &Transaction, record: &Record) -> Result<Option<Fact>> {
    let fact = sources::read(record);
    if let Some(fact) = &fact {
        transaction.add_fact(&record.id, fact)?;
    }
    Ok(fact)
}

/// Removes every version of a record, and its fact. Returns whether there was one.
pub fn erase(transaction: &Transaction, id: &RecordId) -> Result<bool> {
    for version in transaction.facts().versions(id)? {
        transaction.delete_version(version.id)?;
    }
    derive(transaction, id)
}

/// Makes a record's fact from its stored versions. Returns whether the fact changed.
pub fn derive(transaction: &Transaction, id: &RecordId) -> Result<bool> {
    let mut versions = Vec::new();
    for version in transaction.facts().versions(id)? {
        let fact = if version.is_fact {
            Some(store::stored(&version.body)?)
        } else {
            sources::read(&Record { id: id.clone(), body: store::stored(&version.body)?, samples: None })
        };
        versions.push(Said { version, fact });
    }
    versions.sort_by_key(|said| (said.version.batch, said.covers_in_its_file(), said.version.id));
    let fact = combined(&versions);
    drop_superseded(transaction, versions)?;

    if fact == transaction.facts().fact(id)? {
        return Ok(false);
    }
    transaction.delete_fact(id)?;
    if let Some(fact) = &fact {
        transaction.add_fact(id, fact)?;
    }
    Ok(true)
}

/// The readers that are not the ones that made the stored facts.
pub fn outdated_readers(facts: FactsView) -> Result<Vec<Reader>> {
    let mut outdated = Vec::new();
    for reader in sources::readers() {
        if facts.reader_version(reader.source.into())? != Some(reader.version) {
            outdated.push(reader);
        }
    }
    Ok(outdated)
}

/// Derives their facts again.
pub fn catch_up(transaction: &Transaction) -> Result<()> {
    for reader in outdated_readers(transaction.facts())? {
        for id in transaction.facts().record_ids(reader.source)? {
            derive(transaction, &id)?;
        }
        transaction.save_reader_version(reader.source.into(), reader.version)?;
    }
    Ok(())
}

/// What one version says.
struct Said {
    version: Version,
    fact: Option<Fact>,
}

impl Said {
    /// A file may hold a day twice, and the row that reaches further is then the later.
    fn covers_in_its_file(&self) -> Option<Moment> {
        match (&self.fact, self.version.batch) {
            (Some(Fact::Readings(readings)), Some(_)) => {
                readings.iter().filter_map(|reading| reading.until).max()
            }
            _ => None,
        }
    }
}

fn combined<'a>(oldest_first: impl IntoIterator<Item = &'a Said>) -> Option<Fact> {
    oldest_first.into_iter().filter_map(|said| said.fact.clone()).reduce(|earlier, later| later.over(earlier))
}

/// Deletes the older versions that the fact no longer needs, so that polling does not grow the store.
///
/// A version that `undo` could take away is left out of this: it is not deleted, and no other is deleted on its account.
fn drop_superseded(transaction: &Transaction, mut versions: Vec<Said>) -> Result<()> {
    versions.retain(|said| !said.version.is_undoable);
    let whole = combined(&versions);
    let mut earlier: Vec<_> = versions.iter().map(|said| said.version.id).collect();
    earlier.sort();
    earlier.pop();
    for candidate in earlier {
        if combined(versions.iter().filter(|said| said.version.id != candidate)) == whole {
            transaction.delete_version(candidate)?;
            versions.retain(|said| said.version.id != candidate);
        }
    }
    Ok(())
}
