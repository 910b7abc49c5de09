//! Copies of the database. A backup replaces an earlier one of the same store, and nothing else.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, OpenFlags, ffi};

use super::file::remove;
use super::{Reader, select, with_remedy};

/// What a database is, as far as a backup needs to know. It may be of any format.
pub(super) struct Contents {
    pub is_formds: bool,
    pub has_data: bool,
    /// None in the formats from before stores had one.
    id: Option<String>,
    had_no_id_once: bool,
    /// The change log only grows, so its first row tells apart the stores that had no id.
    first_change: Option<String>,
}

impl Contents {
    pub fn of(connection: &Connection) -> Result<Contents> {
        let tables: Vec<String> =
            select(connection, "SELECT name FROM sqlite_schema WHERE type = 'table'", [], |row| {
                Ok(row.get(0)?)
            })?;
        let has = |table: &str| tables.iter().any(|name| name == table);
        let mut contents = Contents {
            is_formds: has("records") && has("corrections"),
            has_data: false,
            id: None,
            had_no_id_once: true,
            first_change: None,
        };
        for table in ["records", "readings", "plans", "notes"].into_iter().filter(|table| has(table)) {
            contents.has_data |= connection.prepare(&format!("SELECT 1 FROM {table}"))?.exists([])?;
        }
        if has("judgment_changes") {
            let sql =
                "SELECT concat_ws(' ', at, kind, date, cause) FROM judgment_changes ORDER BY rowid LIMIT 1";
            contents.first_change = select(connection, sql, [], |row| Ok(row.get(0)?))?.pop();
        }
        if has("identity") {
            (contents.id, contents.had_no_id_once) =
                connection.query_row("SELECT id, is_upgraded FROM identity", [], |row| row.try_into())?;
        }
        Ok(contents)
    }

    /// None for a file that cannot be read, or is not formd's.
    pub fn of_file(file: &Path) -> Option<Contents> {
        let connection = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY).ok()?;
        Contents::of(&connection).ok().filter(|contents| contents.is_formds)
    }

    pub fn continues(&self, earlier: &Contents) -> bool {
        if earlier.id.is_some() {
            return self.id == earlier.id;
        }
        self.had_no_id_once && (earlier.first_change.is_none() || earlier.first_change == self.first_change)
    }
}

impl Reader {
    pub fn back_up(&self, to: &Path) -> Result<()> {
        let database = self.path();
        ensure!(self.exists(), "there is no database at {} to back up", database.display());
        let target = to.canonicalize().ok();
        let is_target =
            |ending: &&str| target.is_some() && database.with_extension(ending).canonicalize().ok() == target;
        ensure!(
            !["db", "db-wal", "db-shm"].iter().any(is_target),
            "{} is the database itself; name another file",
            to.display()
        );

        let with_remedy = |error| with_remedy(error, database);
        let connection = self.connect().map_err(with_remedy)?;
        let ours = Contents::of(&connection).map_err(with_remedy)?;
        ensure!(
            ours.is_formds,
            "{} is empty or not formd's, so no backup was made; restore one",
            database.display()
        );
        check_replaceable(to, &ours, database)?;
        check_whole(&connection).and_then(|()| copy(&connection, to)).map_err(with_remedy)
    }
}

fn check_replaceable(file: &Path, ours: &Contents, database: &Path) -> Result<()> {
    if !file.metadata().is_ok_and(|old| old.len() > 0) {
        return Ok(());
    }
    let Some(earlier) = Contents::of_file(file) else {
        bail!("{} exists, and is no earlier backup that can be read; name another file", file.display());
    };
    let difference = match (ours.has_data, ours.continues(&earlier)) {
        _ if !earlier.has_data => return Ok(()),
        (true, true) => return Ok(()),
        (false, _) => "holds no data",
        (true, false) => "is another store, or was started anew since",
    };
    bail!(
        "{} was left as it is, since {} {difference}. If the database was lost, restore that backup; else name another file",
        file.display(),
        database.display()
    )
}

pub(super) fn check_whole(connection: &Connection) -> Result<()> {
    let finding: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if finding != "ok" {
        bail!(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), Some(finding)));
    }
    Ok(())
}

/// A consistent copy in one file, which appears whole or not at all.
fn copy(connection: &Connection, to: &Path) -> Result<()> {
    let folder = to.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft =
        tempfile::NamedTempFile::new_in(folder).with_context(|| format!("cannot write {}", to.display()))?;
    copy_by_way_of(draft.path(), connection, to)
}

/// The same in the data folder, for the caller whose turn it is there. What a kill leaves, the next copy removes.
pub(super) fn copy_beside(connection: &Connection, to: &Path) -> Result<()> {
    let draft = to.with_file_name("formd.draft");
    let clear = || {
        ["formd.draft", "formd.draft-journal"].iter().try_for_each(|name| remove(&to.with_file_name(name)))
    };
    clear()?;
    copy_by_way_of(&draft, connection, to).and(clear())
}

fn copy_by_way_of(draft: &Path, connection: &Connection, to: &Path) -> Result<()> {
    let failed = || format!("cannot write {}", to.display());
    // A name that begins with `file:` would be taken for an address.
    connection.execute("VACUUM INTO ?", [std::path::absolute(draft)?.to_str().with_context(failed)?])?;
    // Or a power cut could leave the new name on half a file.
    File::open(draft).and_then(|draft| draft.sync_all()).with_context(failed)?;
    std::fs::rename(draft, to).with_context(failed)
}
