//! The schema's history. A released migration is never edited; a change is a new file.

use std::path::Path;

use anyhow::{Result, ensure};
use rusqlite::{Connection, TransactionBehavior};

pub const PUBLIC_TABLES: &str = include_str!("../../migrations/0003_judgments.sql");

const MIGRATIONS: [&str; 12] = [
    include_str!("../../migrations/0001_facts.sql"),
    include_str!("../../migrations/0002_plans.sql"),
    PUBLIC_TABLES,
    include_str!("../../migrations/0004_records.sql"),
    include_str!("../../migrations/0005_accounts.sql"),
    include_str!("../../migrations/0006_plan_entries.sql"),
    include_str!("../../migrations/0007_identity.sql"),
    include_str!("../../migrations/0008_changes_and_ids.sql"),
    include_str!("../../migrations/0009_store_id.sql"),
    include_str!("../../migrations/0010_samples.sql"),
    include_str!("../../migrations/0011_reading_methods.sql"),
    include_str!("../../migrations/0012_notes.sql"),
];

pub const LATEST: usize = MIGRATIONS.len();

/// The schema's version. A database from a newer formd is refused.
pub fn version(connection: &Connection) -> Result<usize> {
    let version: u32 = connection.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get(0))?;
    ensure!(
        version as usize <= LATEST,
        "this database is from a newer formd (format {version}; this one knows {LATEST}) and was left untouched: upgrade formd"
    );
    Ok(version as usize)
}

/// Brings the schema up to date in one transaction, after a copy of any older database is put beside it.
pub fn run(connection: &mut Connection, database: Option<&Path>) -> Result<()> {
    let found = version(connection)?;
    if found == LATEST {
        return Ok(());
    }
    if let Some(database) = database
        && found > 0
    {
        super::backup::copy_beside(connection, &database.with_extension(format!("v{found}.backup.db")))?;
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Asked again under the lock, since another command may have got here first.
    for migration in &MIGRATIONS[version(&transaction)?..] {
        transaction.execute_batch(migration)?;
    }
    transaction.pragma_update(None, "user_version", LATEST as u32)?;
    Ok(transaction.commit()?)
}
