//! A caller's own query. SQLite keeps it to reading. It runs in a process of its own, since SQLite's cap on memory is
//! a whole process's, and since nothing else stops a query inside one slow function.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Reader;
pub use super::migrate::PUBLIC_TABLES;

const MOST_ROWS: usize = 200;
const MOST_BYTES: usize = 100_000;
const LONGEST: Duration = Duration::from_secs(2);
const LONGEST_VALUE: i32 = 256 * 1024;
const LONGEST_QUERY: usize = 10_000;
const HEAP_LIMIT: &str = "PRAGMA hard_heap_limit = 67108864; PRAGMA temp_store = MEMORY";
/// This very program, even after an upgrade has replaced its file.
const OWN_PROGRAM: &str = "/proc/self/exe";
pub const WORKER_COMMAND: &str = "query-worker";

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    pub truncated: bool,
}

impl Reader {
    pub fn query(&self, sql: &str) -> Result<Table> {
        ensure!(self.exists(), "there is no database yet");
        ensure!(sql.len() <= LONGEST_QUERY, "it is over the limit of {LONGEST_QUERY} bytes");
        let mut command = Command::new(OWN_PROGRAM);
        command.args([WORKER_COMMAND, "--"]).arg(self.path()).env_clear();
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut worker = started.context("its process cannot be started")?;
        let sent = worker.stdin.take().map(|mut input| input.write_all(sql.as_bytes()));
        let reply = worker.wait_with_output()?;
        sent.transpose()?;
        let answer: Result<Table, String> = serde_json::from_slice(&reply.stdout)
            .map_err(|_| anyhow!("its process ended with {}", reply.status))?;
        answer.map_err(|why| anyhow!(why))
    }
}

/// The worker's reply. The process must then end, which is what stops a query that is still running.
pub fn answer_as_worker(database: &Path, sql: String) -> Result<Vec<u8>> {
    let (connection, (sender, receiver)) = (confined(database), mpsc::channel());
    std::thread::Builder::new().spawn(move || {
        sender.send(connection.and_then(|connection| run(&connection, &sql)).map_err(in_words)).is_ok()
    })?;
    let too_slow = |_| Err(format!("it ran over the limit of {} s", LONGEST.as_secs()));
    Ok(serde_json::to_vec(&receiver.recv_timeout(LONGEST).unwrap_or_else(too_slow))?)
}

fn confined(database: &Path) -> rusqlite::Result<Connection> {
    let mut connection = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.execute_batch(HEAP_LIMIT)?;
    connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, LONGEST_VALUE)?;
    connection.set_limit(Limit::SQLITE_LIMIT_COLUMN, 100)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)?;
    connection.authorizer(Some(|context: AuthContext| match context.action {
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Recursive => Authorization::Allow,
        AuthAction::Function { function_name } if function_name != "load_extension" => Authorization::Allow,
        _ => Authorization::Deny,
    }))?;
    Ok(connection)
}

fn in_words(error: rusqlite::Error) -> String {
    match error.sqlite_error_code() {
        Some(ErrorCode::OutOfMemory | ErrorCode::TooBig) => {
            "it is over the limit of size or memory".to_owned()
        }
        Some(ErrorCode::AuthorizationForStatementDenied) => "only one read-only SELECT is allowed".to_owned(),
        _ => error.to_string(),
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
