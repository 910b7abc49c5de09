//! A caller's own query. SQLite itself keeps it to reading, and within limits.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::Reader;
pub use super::migrate::PUBLIC_TABLES;

const MOST_ROWS: usize = 200;
const MOST_BYTES: usize = 100_000;
const LONGEST: Duration = Duration::from_secs(2);
const LONGEST_VALUE: i32 = 256 * 1024;
const LONGEST_QUERY: i32 = 10_000;
/// The limit holds for the whole process, so it leaves ample room for the daemon's own few megabytes.
const HEAP_LIMIT: &str = "PRAGMA hard_heap_limit = 67108864; PRAGMA temp_store = MEMORY";

#[derive(Debug, Serialize, JsonSchema)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    pub truncated: bool,
}

impl Reader {
    pub fn query(&self, sql: &str) -> Result<Table> {
        ensure!(self.exists(), "there is no database yet");
        let mut connection = self.connect()?;
        connection.execute_batch(HEAP_LIMIT)?;
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, LONGEST_VALUE)?;
        connection.set_limit(Limit::SQLITE_LIMIT_SQL_LENGTH, LONGEST_QUERY)?;
        connection.set_limit(Limit::SQLITE_LIMIT_COLUMN, 100)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)?;
        connection.authorizer(Some(|context: AuthContext| match context.action {
            AuthAction::Select | AuthAction::Read { .. } | AuthAction::Recursive => Authorization::Allow,
            AuthAction::Function { function_name } if function_name != "load_extension" => {
                Authorization::Allow
            }
            _ => Authorization::Deny,
        }))?;
        let started = Instant::now();
        connection.progress_handler(100, Some(move || started.elapsed() > LONGEST))?;
        run(&connection, sql).map_err(|error| match error.sqlite_error_code() {
            Some(ErrorCode::OperationInterrupted) => {
                anyhow!("it ran over the limit of {} s", LONGEST.as_secs())
            }
            Some(ErrorCode::OutOfMemory | ErrorCode::TooBig) => {
                anyhow!("it is over the limit of size or memory")
            }
            Some(ErrorCode::AuthorizationForStatementDenied) => {
                anyhow!("only one read-only SELECT is allowed")
            }
            _ => anyhow!("{error}"),
        })
    }
}

fn run(connection: &Connection, sql: &str) -> rusqlite::Result<Table> {
    let mut statement = connection.prepare(sql)?;
    if !statement.readonly() || statement.column_count() == 0 {
        return Err(rusqlite::Error::InvalidQuery);
    }
    let columns: Vec<String> = statement.column_names().map(str::to_owned).collect();
    let mut table = Table { columns, rows: Vec::new(), truncated: false };
    let (mut rows, mut bytes) = (statement.query([])?, 0);
    while let Some(row) = rows.next()? {
        let values = (0..table.columns.len()).map(|column| row.get_ref(column).map(value));
        let values = values.collect::<rusqlite::Result<Vec<Value>>>()?;
        bytes += values.iter().map(|value| value.as_str().map_or(8, str::len)).sum::<usize>();
        table.truncated = table.rows.len() == MOST_ROWS || bytes > MOST_BYTES;
        if table.truncated {
            break;
        }
        table.rows.push(values);
    }
    Ok(table)
}

fn value(cell: ValueRef) -> Value {
    match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) => format!("<{} bytes>", bytes.len()).into(),
    }
}
