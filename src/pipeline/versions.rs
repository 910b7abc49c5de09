//! Finds the stored version that a record repeats. To ask the store each time would go through all of its versions again.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use anyhow::Result;

use crate::model::record::Record;
use crate::store::{Transaction, VersionId};

/// It keeps hashes only, since the bodies may not fit in memory.
#[derive(Default)]
pub struct KnownVersions {
    hasher: RandomState,
    records_looked_up: HashSet<u64>,
    by_id_and_body: HashMap<u64, VersionId>,
}

impl KnownVersions {
    /// `body` is the record's, as text.
    pub fn find_or_add(
        &mut self,
        transaction: &Transaction,
        record: &Record,
        body: &str,
    ) -> Result<VersionId> {
        let hash_with = |body: &str| self.hasher.hash_one((&record.id, body));
        if self.records_looked_up.insert(self.hasher.hash_one(&record.id)) {
            let stored = transaction.facts().bodies(&record.id)?;
            self.by_id_and_body.extend(stored.iter().map(|(version, body)| (hash_with(body), *version)));
        }
        let hash = hash_with(body);
        if let Some(same) = self.by_id_and_body.get(&hash) {
            return Ok(*same);
        }
        let version = transaction.add_version(record, body)?;
        self.by_id_and_body.insert(hash, version);
        Ok(version)
    }
}
