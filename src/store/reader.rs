//! Read-only access to the judgments, one consistent snapshot at a time.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use rusqlite::{Connection, OpenFlags, params};

use super::file::Stamp;
use super::{FactsView, Transaction, json, migrate, prepare_once, select, with_remedy, word};
use crate::model::activity::ActivityId;
use crate::model::activity_row::ActivityRow;
use crate::model::change::Change;
use crate::model::day::{Day, Moment, Span, stamp};
use crate::model::judgment::{Detail, Kind, Row};

const IDLE_CONNECTIONS: usize = 2;
const CACHE_KIB: i32 = 512;

pub struct Reader {
    path: PathBuf,
    /// Each with the file as it was when the connection was made.
    idle: Mutex<Vec<(Connection, Option<Stamp>)>>,
}

#[derive(Clone, Copy)]
pub struct Snapshot<'a>(pub(super) &'a Connection);

impl Reader {
    /// The database need not exist yet: until it does, it reads as empty.
    pub fn new(folder: &Path) -> Reader {
        Reader { path: super::database_in(folder), idle: Mutex::default() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
    }

    pub(super) fn connect(&self) -> Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.path, flags)?;
        prepare_once(&connection)?;
        Ok(connection)
    }

    /// A search of the whole history would fill the usual cache, and an idle connection would hold it for good.
    fn connect_to_keep(&self) -> Result<Connection> {
        let connection = self.connect()?;
        connection.pragma_update(None, "cache_size", -CACHE_KIB)?;
        Ok(connection)
    }

    pub(super) fn exists(&self) -> bool {
        self.path.try_exists().unwrap_or(true)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Connection, Option<Stamp>)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A process's connections share the WAL's index. Once one has opened it read-only, none can write until all close.
    pub fn close_idle(&self) {
        self.idle().clear();
    }

    pub fn read<T>(&self, work: impl FnOnce(Snapshot) -> Result<T>) -> Result<T> {
        let attempt = || {
            // SQLite does not see that a file has been replaced or copied over, and would answer from its cache.
            let stamp = Stamp::of(&self.path).ok();
            self.idle().retain(|(_, then)| *then == stamp);
            let reused = self.idle().pop();
            let connection = match reused {
                Some((connection, _)) => connection,
                None if self.exists() => self.connect_to_keep()?,
                None => return work(Snapshot(&empty()?)),
            };
            connection.prepare_cached("BEGIN")?.execute([])?;
            let result = match migrate::version(&connection)? {
                0 => work(Snapshot(&empty()?)),
                version => {
                    ensure!(
                        version == migrate::LATEST,
                        "the database is from an older formd: run `formd judge` to upgrade it"
                    );
                    work(Snapshot(&connection))
                }
            };
            connection.prepare_cached("ROLLBACK")?.execute([])?;
            let mut idle = self.idle();
            if idle.len() < IDLE_CONNECTIONS {
                idle.push((connection, stamp));
            }
            result
        };
        attempt().map_err(|error| with_remedy(error, &self.path))
    }

    /// The facts, for running the judge without publishing.
    pub fn read_facts<T>(&self, work: impl FnOnce(FactsView) -> Result<T>) -> Result<T> {
        self.read(|snapshot| work(FactsView(snapshot.0)))
    }
}

fn empty() -> Result<Connection> {
    let mut connection = Connection::open_in_memory()?;
    migrate::run(&mut connection, None)?;
    Ok(connection)
}

impl Transaction<'_> {
    /// The judgments as they stand inside this transaction.
    pub fn judgments(&self) -> Snapshot<'_> {
        Snapshot(self.0)
    }
}

fn row<D: Detail>(row: &rusqlite::Row) -> Result<Row<D>> {
    Ok(Row {
        date: row.get(0)?,
        subject: row.get(1)?,
        label: word(row, 2)?,
        value: row.get(3)?,
        detail: json(row, 4)?,
    })
}

macro_rules! rows_where {
    ($condition:literal) => {
        concat!("SELECT date, subject, label, value, detail FROM judgments WHERE kind = ? AND ", $condition)
    };
}

const ACTIVITIES_BY_ID: &str = "
    SELECT date, subject, label, value, detail FROM judgments INDEXED BY activities_by_id
    WHERE kind = 'activity' AND subject IN (SELECT ?1 UNION SELECT subject FROM activity_aliases WHERE alias = ?1)
    ORDER BY date, detail ->> 'start'";

impl Snapshot<'_> {
    /// Drawn at random when the store was made.
    pub fn store_id(self) -> Result<String> {
        Ok(self.0.query_row("SELECT id FROM store_id", [], |row| row.get(0))?)
    }

    /// Oldest first.
    pub fn rows<D: Detail>(self, span: Span) -> Result<Vec<Row<D>>> {
        let mut rows = Vec::new();
        self.each_row(span, |row| rows.push(row)).map(|()| rows)
    }

    pub fn each_row<D: Detail>(self, span: Span, mut visit: impl FnMut(Row<D>)) -> Result<()> {
        let sql = rows_where!("date BETWEEN ? AND ? ORDER BY date, subject");
        select(self.0, sql, params![D::KIND, span.from, span.to], |found| row(found).map(&mut visit))
            .map(drop)
    }

    pub fn subjects<D: Detail>(self) -> Result<Vec<String>> {
        select(self.0, "SELECT subject FROM judgments WHERE kind = ?", [D::KIND], |row| Ok(row.get(0)?))
    }

    /// The newest row up to a day, of a kind that has one a day.
    pub fn on_or_before<D: Detail>(self, day: Day) -> Result<Option<Row<D>>> {
        let sql = rows_where!("date <= ? ORDER BY date DESC LIMIT 1");
        Ok(select(self.0, sql, params![D::KIND, day], row)?.pop())
    }

    /// Oldest first.
    pub fn rows_about<D: Detail>(self, subject: &str, span: Span) -> Result<Vec<Row<D>>> {
        let sql = rows_where!("date BETWEEN ? AND ? AND subject = ? ORDER BY date");
        select(self.0, sql, params![D::KIND, span.from, span.to, subject], row)
    }

    /// What `pick` makes of the newest row about a subject that it makes anything of.
    pub fn find_newest<D: Detail, T>(
        self,
        subject: &str,
        span: Span,
        pick: impl Fn(Row<D>) -> Option<T>,
    ) -> Result<Option<T>> {
        let mut statement =
            self.0.prepare_cached(rows_where!("date BETWEEN ? AND ? AND subject = ? ORDER BY date DESC"))?;
        let rows = statement.query_and_then(params![D::KIND, span.from, span.to, subject], row)?;
        rows.filter_map(|row| row.map(&pick).transpose()).next().transpose()
    }

    /// The newest row about a subject up to a day.
    pub fn about_on_or_before<D: Detail>(self, subject: &str, day: Day) -> Result<Option<Row<D>>> {
        let sql = rows_where!("date <= ? AND subject = ? ORDER BY date DESC LIMIT 1");
        Ok(select(self.0, sql, params![D::KIND, day, subject], row)?.pop())
    }

    /// The newest row about a subject, which for a summary is the only one.
    pub fn latest<D: Detail>(self, subject: &str) -> Result<Option<Row<D>>> {
        let sql = rows_where!("subject = ? ORDER BY date DESC LIMIT 1");
        Ok(select(self.0, sql, [D::KIND.into(), subject], row)?.pop())
    }

    pub fn summary<D: Detail>(self) -> Result<Option<D>> {
        Ok(self.latest("")?.map(|row| row.detail))
    }

    /// Where a search of the whole history begins.
    pub fn first_day_of_training_or_notes(self) -> Result<Option<Day>> {
        let sql = "SELECT min(day) FROM (SELECT min(date) AS day FROM judgments WHERE kind = ?
                                        UNION ALL SELECT min(date) FROM judgments WHERE kind = ?)";
        Ok(self.0.prepare_cached(sql)?.query_row([Kind::Activity, Kind::Note], |row| row.get(0))?)
    }

    /// The activity that has this id or was merged with the record that has it, or else the legs of it.
    pub fn activities_by_id(self, id: &ActivityId) -> Result<Vec<Row<ActivityRow>>> {
        select(self.0, ACTIVITIES_BY_ID, [&id.0], row)
    }

    /// The newest `limit` changes between two instants, newest first, and how many there are in all.
    pub fn changes(self, since: Moment, until: Moment, limit: u32) -> Result<(Vec<Change>, usize)> {
        let sql =
            "SELECT * FROM judgment_changes WHERE at BETWEEN ? AND ? ORDER BY at DESC, rowid DESC LIMIT ?";
        let changes = select(self.0, sql, params![stamp(since), stamp(until), limit], change)?;
        let mut count =
            self.0.prepare_cached("SELECT count(*) FROM judgment_changes WHERE at BETWEEN ? AND ?")?;
        let total: u32 = count.query_row([stamp(since), stamp(until)], |row| row.get(0))?;
        Ok((changes, total as usize))
    }

    /// Oldest first.
    pub fn verdict_changes_of(self, day: Day) -> Result<Vec<Change>> {
        select(
            self.0,
            "SELECT * FROM judgment_changes WHERE date = ? AND kind = 'plan_day' ORDER BY rowid",
            [day],
            change,
        )
    }
}

fn change(row: &rusqlite::Row) -> Result<Change> {
    Ok(Change {
        at: word(row, 0)?,
        kind: word(row, 1)?,
        date: row.get(2)?,
        subject: row.get(3)?,
        old_label: row.get(4)?,
        new_label: row.get(5)?,
        cause: row.get(6)?,
        old_qualifiers: row.get(7)?,
        new_qualifiers: row.get(8)?,
    })
}

#[cfg(test)]
mod tests {
    use rusqlite::StatementStatus;

    use super::*;

    #[test]
    fn a_statement_is_prepared_once() {
        let folder = tempfile::tempdir().unwrap();
        let reader = Reader::new(folder.path());
        migrate::run(&mut Connection::open(reader.path()).unwrap(), None).unwrap();
        let connection = reader.connect().unwrap();
        let mut statement = connection.prepare(rows_where!("subject = ''")).unwrap();
        for kind in ["activity", "plan_day"] {
            assert!(!statement.exists([kind]).unwrap());
        }
        assert_eq!(statement.get_status(StatementStatus::RePrepare), 0);
    }

    #[test]
    fn an_activity_is_found_without_a_scan() {
        let plan = format!("EXPLAIN QUERY PLAN {ACTIVITIES_BY_ID}");
        let steps: Vec<String> = select(&empty().unwrap(), &plan, ["1"], |row| Ok(row.get(3)?)).unwrap();
        let reads: Vec<&String> =
            steps.iter().filter(|step| step.contains("judgments") || step.contains("aliases")).collect();
        assert_eq!(reads.len(), 2, "{steps:?}");
        assert!(
            reads.iter().all(|step| step.starts_with("SEARCH")
                && (step.contains("(subject=?") || step.contains("(alias=?"))),
            "{steps:?}"
        );
    }
}
