//! The connection that may write.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use rusqlite::{Connection, FileControl, MAIN_DB, TransactionBehavior};

use super::{FactsView, Snapshot, migrate, prepare_once, select, text, with_remedy};

/// Long enough to outwait another command's import of a large history.
const WAIT_FOR_LOCK: Duration = Duration::from_secs(10);

/// Long enough to outwait the slowest answer, which is `run_sql`'s.
const WAIT_FOR_READERS: Duration = Duration::from_millis(2500);

pub struct Writer {
    connection: Connection,
    path: PathBuf,
}

/// Changes to facts and judgments that are stored together or not at all.
pub struct Transaction<'a>(pub(super) &'a Connection);

impl Writer {
    /// Creates the folder and the database as needed, and migrates an older one.
    pub fn open(folder: &Path) -> Result<Writer> {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let path = super::database_in(folder);
        // Two commands that both find no database would trip over each other's switch to WAL.
        let turn = File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
        let connection = connect(&path).map_err(|error| with_remedy(error, &path))?;
        drop(turn);
        Ok(Writer { connection, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn facts(&self) -> FactsView<'_> {
        FactsView(&self.connection)
    }

    /// Reads without taking the write lock.
    pub fn read<T>(&self, work: impl FnOnce(FactsView, Snapshot) -> Result<T>) -> Result<T> {
        work(self.facts(), Snapshot(&self.connection)).map_err(|error| with_remedy(error, &self.path))
    }

    pub fn transaction<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let attempt = || {
            let transaction =
                rusqlite::Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
            migrate::version(&transaction)?;
            let result = work(&Transaction(&transaction))?;
            transaction.commit()?;
            Ok(result)
        };
        attempt().map_err(|error| with_remedy(error, &self.path))
    }
}

impl Drop for Writer {
    /// Empties the WAL. SQLite does so only if a writer is the last to close, and frames that are left in it
    /// would be laid over any backup that is copied to `formd.db`.
    fn drop(&mut self) {
        // If this fails the data is still whole, and `discard_foreign_log` guards a restored backup.
        let _ = self.connection.busy_timeout(WAIT_FOR_READERS);
        let _ = self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
    }
}

/// Removes a WAL that a killed process left, if a backup has since been copied over its database.
///
/// Call this before the process opens the database: closing a file drops all of the process's locks on it.
pub fn discard_foreign_log(folder: &Path) -> Result<()> {
    /// The byte of SQLite's header that is 2 in a database with a WAL, and 1 in a backup.
    const WRITE_VERSION: usize = 18;
    let database = super::database_in(folder);
    let log = database.with_extension("db-wal");
    if !log.metadata().is_ok_and(|log| log.len() > 0) {
        return Ok(());
    }
    let mut header = [0; WRITE_VERSION + 1];
    let has_header = File::open(&database).and_then(|mut file| file.read_exact(&mut header)).is_ok();
    if has_header && header[WRITE_VERSION] == 1 {
        std::fs::remove_file(&log).with_context(|| format!("cannot remove {}", log.display()))?;
        // The index only describes the WAL, and need not be there.
        let _ = std::fs::remove_file(database.with_extension("db-shm"));
    }
    Ok(())
}

fn connect(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(WAIT_FOR_LOCK)?;
    connection.set_prepared_statement_cache_capacity(64);
    prepare_once(&connection)?;
    // Without the -wal and -shm files, a user who may only read cannot open the database after a clean stop.
    connection.file_control(Some(MAIN_DB), FileControl::PersistWal(&mut 1))?;
    migrate::version(&connection)?;
    // Checkpointing after every commit lets the next one start the WAL again, so idle polls do not grow it.
    connection.execute_batch(
        "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 1;
         PRAGMA journal_size_limit = 1048576; PRAGMA cache_size = -1024;",
    )?;
    migrate::run(&mut connection, Some(path))?;
    Ok(connection)
}

impl Transaction<'_> {
    pub fn facts(&self) -> FactsView<'_> {
        FactsView(self.0)
    }

    pub(super) fn run(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<usize> {
        Ok(self.0.prepare_cached(sql)?.execute(parameters)?)
    }

    /// Begins a part of the transaction that can be dropped by itself.
    pub fn begin_part(&self) -> Result<()> {
        self.run("SAVEPOINT part", []).map(drop)
    }

    pub fn keep_part(&self) -> Result<()> {
        self.run("RELEASE part", []).map(drop)
    }

    pub fn drop_part(&self) -> Result<()> {
        self.run("ROLLBACK TO part", [])?;
        self.keep_part()
    }

    /// Forgets every record, fact and judgment. Only the demo does this, to its own store.
    pub fn erase_everything(&self) -> Result<()> {
        let tables = select(
            self.0,
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('identity', 'readers')",
            [],
            |row| Ok(text(row, 0)?.to_owned()),
        )?;
        tables.iter().try_for_each(|table| self.run(&format!("DELETE FROM \"{table}\""), []).map(drop))
    }
}
