//! Trouble with the store itself, which therefore cannot be recorded in it.

use std::path::{Path, PathBuf};

use nix::sys::statvfs::{FsFlags, statvfs};

const LEAST_FREE_BYTES: u128 = 1 << 20;

fn note_in(folder: &Path) -> PathBuf {
    folder.join("last-write-error.txt")
}

/// Leaves the daemon's last failure to write where `formd status` finds it, or clears it.
pub fn record(folder: &Path, failure: Option<&str>) {
    // On a full or read-only disk this fails too, and `trouble` sees that for itself.
    let _ = match failure {
        Some(message) => std::fs::write(note_in(folder), message),
        None => std::fs::remove_file(note_in(folder)),
    };
}

pub fn has_note(folder: &Path) -> bool {
    note_in(folder).exists()
}

pub fn trouble(folder: &Path) -> Option<String> {
    let noted = std::fs::read_to_string(note_in(folder)).ok().filter(|note| !note.is_empty());
    let disk = statvfs(folder).ok()?;
    if disk.flags().contains(FsFlags::ST_RDONLY) {
        Some(format!("The disk of {} is read-only: mount it writable.", folder.display()))
    } else if u128::from(disk.blocks_available()) * u128::from(disk.fragment_size()) < LEAST_FREE_BYTES {
        Some(format!("The disk of {} is full: free some space.", folder.display()))
    } else {
        noted.map(|note| format!("The service cannot write: {note}."))
    }
}
