//! The connection that may write.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, ErrorCode, FileControl, MAIN_DB, TransactionBehavior};

use super::file::{has_moved, turn_in};
use super::{FactsView, Snapshot, backup, health, migrate, prepare_once, select, text, with_remedy};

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
        let turn = turn_in(folder);
        let connection = connect(&path).map_err(|error| with_remedy(error, &path))?;
        drop(turn);
        Ok(Writer { connection, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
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
            ensure!(
                !has_moved(&self.connection),
                "{} was deleted or replaced meanwhile",
                self.path.display()
            );
            let transaction =
                rusqlite::Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
            migrate::version(&transaction)?;
            let result = work(&Transaction(&transaction))?;
            transaction.commit()?;
            health::WRITE.clear(self.folder());
            Ok(result)
        };
        attempt().map_err(|error| with_remedy(error, &self.path))
    }
}

impl Drop for Writer {
    /// Empties the WAL. SQLite does so only if a writer is the last to close, and frames that are left in it
    /// would be laid over any backup that is copied to `formd.db`.
    fn drop(&mut self) {
        // The WAL may be another database's by now.
        if has_moved(&self.connection) {
            return;
        }
        // If this fails the data is still whole, and `discard_foreign_log` guards a restored backup.
        let _ = self.connection.busy_timeout(WAIT_FOR_READERS);
        let _ = self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
    }
}

/// To the database as it is, in whatever format.
pub(super) fn connect_as_it_is(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(WAIT_FOR_LOCK)?;
    connection.set_prepared_statement_cache_capacity(64);
    prepare_once(&connection)?;
    // Without the -wal and -shm files, a user who may only read cannot open the database after a clean stop.
    connection.file_control(Some(MAIN_DB), FileControl::PersistWal(&mut 1))?;
    Ok(connection)
}

/// A backup that was copied over the database has no WAL, and can be given one only while no one else has it open.
/// Returns false if someone has.
fn try_to_start_wal(connection: &Connection) -> Result<bool> {
    connection.execute_batch("PRAGMA page_size = 8192")?;
    let mode: String = connection.query_row("PRAGMA journal_mode", [], |row| row.get(0))?;
    if mode == "wal" {
        return Ok(true);
    }
    connection.busy_timeout(WAIT_FOR_READERS)?;
    let switched = connection.execute_batch("PRAGMA journal_mode = WAL");
    connection.busy_timeout(WAIT_FOR_LOCK)?;
    Ok(!switched.is_err_and(|error| error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)))
}

fn connect(path: &Path) -> Result<Connection> {
    let mut connection = connect_as_it_is(path)?;
    migrate::version(&connection)?;
    if !try_to_start_wal(&connection)? {
        // An idle reader of the database that was there before never lets go, so the backup gets a file of its own.
        backup::copy_beside(&connection, path)?;
        connection = connect_as_it_is(path)?;
    }
    // Checkpointing after every commit lets the next one start the WAL again, so idle polls do not grow it.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 1;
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
