//! Trouble with the store itself, which therefore cannot be recorded in it.

use std::path::Path;

use nix::sys::statvfs::{FsFlags, statvfs};

const LEAST_FREE_BYTES: u64 = 1 << 20;

/// A file beside the database, in which the daemon leaves its last failure of one kind for other processes.
pub struct Note(&'static str);

pub const WRITE: Note = Note("last-write-error.txt");
pub const BACKUP: Note = Note("last-backup-error.txt");
pub const DAMAGE: Note = Note("damage-found.txt");

impl Note {
    /// On a full or read-only disk this fails too, which readers see for themselves.
    pub fn leave(&self, folder: &Path, failure: &str) {
        let _ = std::fs::write(folder.join(self.0), failure);
    }

    pub fn clear(&self, folder: &Path) {
        let _ = std::fs::remove_file(folder.join(self.0));
    }

    fn read(&self, folder: &Path) -> Option<String> {
        std::fs::read_to_string(folder.join(self.0)).ok().filter(|note| !note.is_empty())
    }
}

pub(super) fn free_bytes(folder: &Path) -> Option<u64> {
    // A file system that does not tell its size has no blocks at all.
    let disk = statvfs(folder).ok().filter(|disk| disk.blocks() > 0)?;
    u64::try_from(u128::from(disk.blocks_available()) * u128::from(disk.fragment_size())).ok()
}

/// They were about a database that has since been replaced, or backed up whole.
pub fn clear_findings(folder: &Path) {
    BACKUP.clear(folder);
    DAMAGE.clear(folder);
}

/// Why the store cannot be relied on. `known` is a failure that this process has met itself.
pub fn trouble(folder: &Path, known: Option<String>) -> Option<String> {
    if free_bytes(folder).is_some_and(|free| free < LEAST_FREE_BYTES) {
        return Some(format!("The disk of {} is full: free some space.", folder.display()));
    }
    let cannot_write =
        known.or_else(|| WRITE.read(folder)).map(|why| format!("The service cannot write: {why}."));
    cannot_write.or_else(|| failed_backup(folder, &DAMAGE))
}

/// The warning for a note that the daily backup has left.
pub fn failed_backup(folder: &Path, note: &Note) -> Option<String> {
    note.read(folder).map(|why| format!("The daily backup failed: {why}."))
}

/// As this process sees it: a reader's sandbox may show it so, while the daemon writes.
pub fn is_read_only(folder: &Path) -> bool {
    statvfs(folder).is_ok_and(|disk| disk.flags().contains(FsFlags::ST_RDONLY))
}
