//! Putting a backup in the database's place, while other programs have that open.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rusqlite::backup::{Backup as PageCopy, StepResult};
use rusqlite::{Connection, OpenFlags};

use super::backup::{Contents, check_whole, copy_beside};
use super::faults::is_damage;
use super::file::{companions, turn_in};
use super::writer::connect_as_it_is;
use super::{database_in, discard_foreign_log, migrate, with_remedy};
use crate::model::day::Moment;

/// A backup that is open and whole.
pub struct Backup(Connection);

impl Backup {
    pub fn open(file: &Path, folder: &Path) -> Result<Backup> {
        let path = file.canonicalize().with_context(|| format!("cannot read {}", file.display()))?;
        let is_the_database = database_in(folder).canonicalize().is_ok_and(|database| database == path);
        ensure!(!is_the_database, "{} is the database itself; name a backup", file.display());
        let attempt = || {
            let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            migrate::version(&connection)?;
            ensure!(Contents::of(&connection)?.is_formds, "it is no backup of formd's");
            check_whole(&connection)?;
            Ok(Backup(connection))
        };
        let in_words =
            |error| if is_damage(&error) { anyhow!("it is damaged, or no backup of formd's") } else { error };
        attempt().map_err(in_words).with_context(|| format!("cannot restore {}", file.display()))
    }

    /// Copies it to a folder of its own inside the data folder, where it can be brought up to date and tried.
    pub fn stage_in(&self, folder: &Path) -> Result<Staged> {
        let staged = Staged(folder.join("restoring"));
        // One that a kill has left.
        let _ = std::fs::remove_dir_all(&staged.0);
        std::fs::create_dir(&staged.0).with_context(|| format!("cannot create {}", staged.0.display()))?;
        let database = database_in(&staged.0);
        copy_beside(&self.0, &database).map_err(|error| with_remedy(error, &database))?;
        Ok(staged)
    }
}

pub struct Staged(PathBuf);

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

impl Staged {
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// Makes it the database of `folder`. Returns where the one that was there is kept.
    pub fn put_in_place(self, folder: &Path, now: Moment) -> Result<Option<PathBuf>> {
        let database = database_in(folder);
        let attempt = || {
            let (turn, aside) = (turn_in(folder)?, unused_name(folder, now));
            let staged = Connection::open(database_in(&self.0))?;
            let was_there = database.metadata().is_ok_and(|file| file.len() > 0);
            if was_there && let Some(mut present) = usable(&database, &staged)? {
                copy_beside(&present, &aside)?;
                // One transaction, which readers and other writers meet as they would any other.
                let outcome = PageCopy::new(&staged, &mut present)?.step(-1)?;
                ensure!(outcome == StepResult::Done, "another program has {} locked", database.display());
                return Ok(Some(aside));
            }
            if was_there {
                set_aside(&database, &aside)?;
            }
            // With the header of a backup, by which any WAL that is there is known for another database's.
            copy_beside(&staged, &database)?;
            drop(turn);
            discard_foreign_log(folder)?;
            Ok(was_there.then_some(aside))
        };
        attempt().map_err(|error| with_remedy(error, &database))
    }
}

/// The present database, if pages can be copied into it.
fn usable(database: &Path, staged: &Connection) -> Result<Option<Connection>> {
    let page_size =
        |connection: &Connection| connection.query_row("PRAGMA page_size", [], |row| row.get::<_, i64>(0));
    let attempt = || {
        let present = connect_as_it_is(database)?;
        check_whole(&present)?;
        Ok((page_size(&present)? == page_size(staged)?).then_some(present))
    };
    match attempt() {
        Err(error) if is_damage(&error) => Ok(None),
        outcome => outcome,
    }
}

/// Byte for byte, with its WAL: something may yet be saved from it.
fn set_aside(database: &Path, aside: &Path) -> Result<()> {
    let failed = || format!("cannot write {}", aside.display());
    std::fs::copy(database, aside).with_context(failed)?;
    let ([log, _], [kept_log, _]) = (companions(database), companions(aside));
    if log.metadata().is_ok_and(|log| log.len() > 0) {
        std::fs::rename(log, kept_log).with_context(failed)?;
    }
    Ok(())
}

fn unused_name(folder: &Path, now: Moment) -> PathBuf {
    let named =
        |tail: String| folder.join(format!("formd.before-restore-{}{tail}.db", now.format("%Y-%m-%d")));
    let mut names = (2..).map(|number| named(format!("-{number}")));
    let first = named(String::new());
    if first.exists() { names.find(|name| !name.exists()).unwrap_or(first) } else { first }
}
