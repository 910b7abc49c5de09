//! Tells when the database is deleted or replaced under a running daemon.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, bail};

use super::faults::way_back;
use super::file::Stamp;
use super::{Reader, discard_foreign_log};

#[derive(Default)]
pub struct Watch {
    seen: Option<Seen>,
    was_gone: bool,
}

struct Seen {
    stamp: Stamp,
    /// None where it could not be read.
    lineage: Option<Lineage>,
}

/// What formd's own writes leave as it is, or only raise.
struct Lineage {
    id: String,
    /// Restoring raises it too.
    schema_version: i64,
    last_change: i64,
    /// A backup has none.
    has_wal: bool,
}

impl Lineage {
    fn of(reader: &Reader) -> Result<Lineage> {
        let sql = "SELECT id, schema_version, (SELECT coalesce(max(rowid), 0) FROM judgment_changes),
                   journal_mode = 'wal' FROM identity, pragma_schema_version, pragma_journal_mode";
        let (id, schema_version, last_change, has_wal) =
            reader.connect()?.query_row(sql, [], |row| row.try_into())?;
        Ok(Lineage { id, schema_version, last_change, has_wal })
    }

    fn continues(&self, earlier: &Lineage) -> bool {
        (&self.id, self.schema_version) == (&earlier.id, earlier.schema_version)
            && self.last_change >= earlier.last_change
    }
}

impl Watch {
    /// Clears what a replaced database has left, and returns whether it is another one than at the last look.
    /// It is an error if the one that was there is gone: to start anew unasked would hide the loss, and get in the way of
    /// whoever is putting a backup there.
    pub fn follow(&mut self, reader: &Reader) -> Result<bool> {
        let stamp = match Stamp::of(reader.path()) {
            Ok(stamp) if stamp.size > 0 => stamp,
            Err(error) if error.kind() != ErrorKind::NotFound => return Ok(false),
            _ if self.seen.is_none() => return Ok(false),
            _ => {
                self.was_gone = true;
                bail!(gone(reader.path()))
            }
        };
        if !self.was_gone && self.seen.as_ref().is_some_and(|seen| seen.stamp == stamp) {
            return Ok(false);
        }
        reader.close_idle();
        let lineage = Lineage::of(reader).ok();
        let is_another = self.seen.as_ref().is_some_and(|seen| {
            let has_other_rows = match (&lineage, &seen.lineage) {
                (Some(now), Some(before)) => !now.continues(before),
                _ => false,
            };
            self.was_gone || self.has_another_inode(stamp) || has_other_rows
        });
        // Looking at the header costs the process its locks, so not where SQLite has seen a sound database with its WAL.
        if !lineage.as_ref().is_some_and(|lineage| lineage.has_wal) || self.has_another_inode(stamp) {
            discard_foreign_log(reader.folder())?;
        }
        let earlier = self.seen.take().and_then(|seen| seen.lineage).filter(|_| !is_another);
        *self = Watch { seen: Some(Seen { stamp, lineage: lineage.or(earlier) }), was_gone: false };
        Ok(is_another)
    }

    fn has_another_inode(&self, stamp: Stamp) -> bool {
        self.seen.as_ref().is_some_and(|seen| seen.stamp.inode != stamp.inode)
    }
}

fn gone(database: &Path) -> String {
    format!(
        "{} was deleted or emptied; {}, or start anew with `formd judge`",
        database.display(),
        way_back(database)
    )
}
