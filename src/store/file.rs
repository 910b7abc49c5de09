//! The database as files, which people and other programs may copy over, move or delete at any time.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rusqlite::{Connection, FileControl, MAIN_DB};

/// Differs whenever the file is another one, or has been written to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    pub inode: (u64, u64),
    pub size: u64,
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Stamp> {
        let file = path.metadata()?;
        Ok(Stamp {
            inode: (file.dev(), file.ino()),
            size: file.len(),
            changed: (file.ctime(), file.ctime_nsec()),
        })
    }
}

pub(super) fn has_moved(connection: &Connection) -> bool {
    let mut moved = 0;
    connection.file_control(Some(MAIN_DB), FileControl::HasMoved(&mut moved)).is_err() || moved != 0
}

/// Held by whoever makes, migrates, copies or exchanges the folder's files.
pub(super) fn turn_in(folder: &Path) -> io::Result<File> {
    File::open(folder).and_then(|folder| folder.lock().map(|()| folder))
}

/// The WAL and its index.
pub(super) fn companions(database: &Path) -> [PathBuf; 2] {
    ["db-wal", "db-shm"].map(|ending| database.with_extension(ending))
}

pub(super) fn remove(file: &Path) -> Result<()> {
    match std::fs::remove_file(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("cannot remove {}", file.display())),
    }
}

/// Removes a WAL and its index whose database is gone, or has had a backup copied over it.
///
/// Call this while the process has the database closed: closing a file drops all of the process's locks on it.
pub fn discard_foreign_log(folder: &Path) -> Result<()> {
    /// The byte of SQLite's header that is 2 in a database with a WAL, and 1 in a backup.
    const WRITE_VERSION: usize = 18;
    let (database, _turn) = (super::database_in(folder), turn_in(folder));
    let mut header = [0; WRITE_VERSION + 1];
    let is_foreign = match File::open(&database).and_then(|mut file| file.read_exact(&mut header)) {
        Ok(()) => header[WRITE_VERSION] == 1,
        Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::UnexpectedEof),
    };
    if is_foreign {
        companions(&database).iter().try_for_each(|file| remove(file))?;
    }
    Ok(())
}
