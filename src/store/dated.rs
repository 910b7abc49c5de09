//! The backups that the daemon makes by itself, one a day, beside the database.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use chrono::Datelike;

use super::backup::{Contents, check_whole, copy_beside};
use super::faults::is_damage;
use super::file::{remove, turn_in};
use super::{Reader, health, with_remedy};
use crate::model::day::Day;

const MOST_DAYS_AHEAD: i64 = 30;

fn path_of(folder: &Path, day: Day) -> PathBuf {
    folder.join(format!("formd.{day}.backup.db"))
}

fn days_in(folder: &Path) -> BTreeSet<Day> {
    let names = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.file_name());
    names
        .filter_map(|name| name.to_str()?.strip_prefix("formd.")?.strip_suffix(".backup.db")?.parse().ok())
        .collect()
}

pub fn newest(folder: &Path) -> Option<PathBuf> {
    days_in(folder).last().map(|day| path_of(folder, *day))
}

/// The newest backup of a store that was lost, and that the present database is no continuation of.
pub fn of_a_lost_store(folder: &Path) -> Option<PathBuf> {
    let (reader, days) = (Reader::new(folder), days_in(folder));
    if days.is_empty() {
        return None;
    }
    let ours = if reader.exists() { Some(Contents::of(&reader.connect().ok()?).ok()?) } else { None };
    let is_another = |old: Contents| !ours.as_ref().is_some_and(|ours| ours.continues(&old));
    let mut files = days.into_iter().rev().map(|day| path_of(folder, day));
    files.find(|file| Contents::of_file(file).is_some_and(is_another))
}

/// Makes today's backup unless it is there or there is nothing to keep, and then removes those that have served.
/// Returns the one that it made. A failure is also left where readers find it.
pub fn back_up(folder: &Path, today: Day, keep: usize) -> Result<Option<PathBuf>> {
    let (reader, file) = (Reader::new(folder), path_of(folder, today));
    if keep == 0 || file.exists() {
        return Ok(None);
    }
    let attempt = || {
        let (_turn, connection) = (turn_in(folder)?, reader.connect()?);
        let ours = Contents::of(&connection)?;
        if !ours.has_data {
            return Ok(None);
        }
        let needed = 2 * reader.path().metadata()?.len();
        ensure!(
            health::free_bytes(folder).is_none_or(|free| free > needed),
            "it would leave too little room on the disk of {}",
            folder.display()
        );
        check_whole(&connection)?;
        copy_beside(&connection, &file)?;
        remove_served(folder, &ours, today, keep)?;
        health::clear_findings(folder);
        Ok(Some(file))
    };
    attempt().map_err(|error| {
        let note = if is_damage(&error) { health::DAMAGE } else { health::BACKUP };
        let error = with_remedy(error, reader.path());
        note.leave(folder, &format!("{error:#}"));
        error
    })
}

fn remove_served(folder: &Path, ours: &Contents, today: Day, keep: usize) -> Result<()> {
    let mut days = days_in(folder);
    // One of a store that was lost may be its only copy.
    days.retain(|day| Contents::of_file(&path_of(folder, *day)).is_some_and(|old| ours.continues(&old)));
    let mut wanted = kept(&days.range(..=today).copied().collect(), keep);
    // One from far ahead was dated by a wrong clock, and would pass for the newest for good.
    wanted.extend(days.range(today..=today + MOST_DAYS_AHEAD));
    days.difference(&wanted).try_for_each(|day| remove(&path_of(folder, *day)))
}

/// The last few, and the first of each of the last few months, since a loss may be noticed late.
fn kept(days: &BTreeSet<Day>, keep: usize) -> BTreeSet<Day> {
    let mut firsts: Vec<Day> = days.iter().copied().collect();
    firsts.dedup_by_key(|day| (day.date().year(), day.date().month()));
    days.iter().rev().take(keep).chain(firsts.iter().rev().take(keep)).copied().collect()
}
