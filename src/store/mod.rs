//! All SQL. A [`Writer`] changes facts and publishes; a [`Reader`] can only read judgments.

mod backup;
mod documents;
mod facts;
pub mod health;
mod imports;
mod migrate;
mod notes;
mod plans;
mod publish;
mod reader;
mod records;
mod samples;
pub mod sql;
mod thresholds;
mod writer;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow};
use rusqlite::ErrorCode;
use rusqlite::config::DbConfig;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use serde::de::DeserializeOwned;

use crate::model::day::Day;
use crate::model::imports::ImportKind;
use crate::model::judgment::Kind;
use crate::model::metric::Metric;
use crate::model::record::RecordKind;
use crate::model::source::Source;
pub use documents::{AccountDocument, Cursor};
pub use facts::FactsView;
pub use imports::BatchId;
pub use reader::{Reader, Snapshot};
pub use records::Version;
pub use writer::{Transaction, Writer, discard_foreign_log};

pub fn database_in(folder: &Path) -> PathBuf {
    folder.join("formd.db")
}

impl ToSql for Day {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        self.date().to_sql(assign)
    }
}

macro_rules! stored_as_words {
    ($($name:ty),+) => {
        $(impl ToSql for $name {
            fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
                <&str>::from(self).to_sql(assign)
            }
        })+
    };
}

stored_as_words!(ImportKind, Kind, Metric, RecordKind, Source);

impl FromSql for Day {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Day> {
        // Read by position, since a general date parser takes longer than the rest of loading the readings.
        let text = value.as_str()?;
        let part =
            |range: std::ops::Range<usize>| text.get(range).and_then(|digits| digits.parse::<u32>().ok());
        let date = || chrono::NaiveDate::from_ymd_opt(part(0..4)? as i32, part(5..7)?, part(8..10)?);
        date().map(|date| Day::of(date.into())).ok_or(FromSqlError::InvalidType)
    }
}

fn text<'a>(row: &'a rusqlite::Row, column: usize) -> Result<&'a str> {
    Ok(row.get_ref(column)?.as_str()?)
}

fn word<T: FromStr>(row: &rusqlite::Row, column: usize) -> Result<T> {
    let text = text(row, column)?;
    text.parse().map_err(|_| anyhow!("the database holds an unknown value, {text:?}"))
}

fn json<T: DeserializeOwned>(row: &rusqlite::Row, column: usize) -> Result<T> {
    Ok(serde_json::from_str(text(row, column)?)?)
}

/// Otherwise SQLite prepares a cached statement again for each `kind` bound to it, in case the index of activities applies.
fn prepare_once(connection: &rusqlite::Connection) -> Result<()> {
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    Ok(())
}

fn select<T>(
    connection: &rusqlite::Connection,
    sql: &str,
    parameters: impl rusqlite::Params,
    each: impl FnMut(&rusqlite::Row) -> Result<T>,
) -> Result<Vec<T>> {
    connection.prepare_cached(sql)?.query_and_then(parameters, each)?.collect()
}

/// Adds what to do about it to an error from SQLite.
fn with_remedy(error: anyhow::Error, database: &Path) -> anyhow::Error {
    let code = error.chain().find_map(|cause| cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code());
    let remedy = match code {
        Some(ErrorCode::DiskFull) => "the disk is full: free some space",
        Some(ErrorCode::SystemIoFailure) => "the disk failed or is full: check it, and free some space",
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "another program has it locked: close that program"
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "check its permissions and that its disk is writable; to read the service's data, join the group `formd`"
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            "it is damaged or not formd's: restore a backup"
        }
        _ => return error,
    };
    anyhow!("cannot use {} ({}); {remedy}", database.display(), error.root_cause())
}
