//! The connection that may write.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use rusqlite::{Connection, FileControl, MAIN_DB, TransactionBehavior};

use super::{FactsView, migrate, with_remedy};

/// Long enough to outwait another command's import of a large history.
const WAIT_FOR_LOCK: Duration = Duration::from_secs(10);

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
        let turn = std::fs::File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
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

fn connect(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(WAIT_FOR_LOCK)?;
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
}
