//! All SQL. A [`Writer`] changes facts and publishes; a [`Reader`] can only read judgments.

mod backup;
pub mod dated;
mod documents;
mod facts;
mod faults;
mod file;
pub mod health;
mod imports;
mod migrate;
mod notes;
mod plans;
mod publish;
mod reader;
mod records;
pub mod restore;
mod samples;
pub mod sql;
mod thresholds;
pub mod watch;
mod writer;

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow};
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
use faults::{damaged, with_remedy};
pub use file::discard_foreign_log;
pub use imports::BatchId;
pub use reader::{Reader, Snapshot};
pub use records::{Version, VersionId};
pub use writer::{Transaction, Writer};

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
    stored(text(row, column)?)
}

/// JSON that the store holds was whole when it was written.
pub fn stored<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| damaged(error.into()))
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
    mut each: impl FnMut(&rusqlite::Row) -> Result<T>,
) -> Result<Vec<T>> {
    connection.prepare_cached(sql)?.query_and_then(parameters, |row| each(row).map_err(damaged))?.collect()
}
