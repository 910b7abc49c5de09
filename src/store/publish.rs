//! Makes the `judgments` table equal to the judge's rows, writing only those that differ.

use std::cmp::Ordering;
use std::fmt::Write;

use anyhow::Result;
use rusqlite::params;

use super::{Transaction, text};
use crate::model::change::{Change, Difference, StoredRow};
use crate::model::day::{Day, stamp};
use crate::model::judgment::{Judgment, Kind};

/// Spells a day once for all the rows that share it.
#[derive(Default)]
struct DayText {
    day: Option<Day>,
    text: String,
}

impl DayText {
    fn of(&mut self, day: Day) -> Result<&str> {
        if self.day.replace(day) != Some(day) {
            self.text.clear();
            write!(self.text, "{day}")?;
        }
        Ok(&self.text)
    }
}

/// None for a kind that only another version of formd knows.
fn stored_row(row: &rusqlite::Row) -> Result<Option<StoredRow>> {
    let Ok(kind) = text(row, 0)?.parse() else { return Ok(None) };
    Ok(Some(StoredRow {
        kind,
        date: row.get(1)?,
        subject: row.get(2)?,
        label: row.get(3)?,
        detail: row.get(5)?,
    }))
}

fn is_same(new: &Judgment, old: &rusqlite::Row) -> Result<bool> {
    Ok(new.label == text(old, 3)? && new.value == old.get(4)? && *new.detail == *text(old, 5)?)
}

impl Transaction<'_> {
    /// `rows` must be in the order of the table's key.
    pub fn publish(&self, rows: &[Judgment]) -> Result<Vec<Difference>> {
        let differences = self.differences(rows)?;
        let mut delete =
            self.0.prepare_cached("DELETE FROM judgments WHERE (kind, date, subject) = (?, ?, ?)")?;
        let mut write =
            self.0.prepare_cached("INSERT OR REPLACE INTO judgments VALUES (?, ?, ?, ?, ?, ?)")?;
        for difference in &differences {
            if let Some(row) = difference.new.and_then(|new| rows.get(new)) {
                write.execute(params![row.kind, row.date, row.subject, row.label, row.value, row.detail])?;
            } else if let Some(old) = &difference.old {
                delete.execute(params![old.kind, old.date, old.subject])?;
            }
        }
        self.index_activities(rows, &differences)?;
        Ok(differences)
    }

    fn index_activities(&self, rows: &[Judgment], differences: &[Difference]) -> Result<()> {
        #[derive(serde::Deserialize)]
        struct Aliases {
            #[serde(default)]
            merged_ids: Vec<String>,
            leg_of: Option<String>,
        }
        let old = differences.iter().filter_map(|difference| difference.old.as_ref());
        for old in old.filter(|old| old.kind == Kind::Activity) {
            self.run("DELETE FROM activity_aliases WHERE subject = ?", [&old.subject])?;
        }
        let new = differences.iter().filter_map(|difference| rows.get(difference.new?));
        for row in new.filter(|row| row.kind == Kind::Activity) {
            let aliases: Aliases = serde_json::from_str(&row.detail)?;
            for alias in aliases.merged_ids.iter().chain(&aliases.leg_of) {
                self.run(
                    "INSERT OR IGNORE INTO activity_aliases VALUES (?, ?)",
                    params![row.subject, alias],
                )?;
            }
        }
        Ok(())
    }

    /// Goes once through the table and the rows, side by side.
    fn differences(&self, rows: &[Judgment]) -> Result<Vec<Difference>> {
        let sql =
            "SELECT kind, date, subject, label, value, detail FROM judgments ORDER BY kind, date, subject";
        let mut statement = self.0.prepare_cached(sql)?;
        let mut table = statement.query([])?;
        let (mut differences, mut index, mut date) = (Vec::new(), 0, DayText::default());
        while let Some(old) = table.next()? {
            let old_key = [text(old, 0)?, text(old, 1)?, text(old, 2)?];
            let new = loop {
                let Some(row) = rows.get(index) else { break None };
                match [row.kind.into(), date.of(row.date)?, &row.subject].cmp(&old_key) {
                    Ordering::Less => differences.push(Difference { old: None, new: Some(index) }),
                    Ordering::Equal => break Some(row),
                    Ordering::Greater => break None,
                }
                index += 1;
            };
            match new {
                Some(row) if is_same(row, old)? => {}
                Some(_) => differences.push(Difference { old: stored_row(old)?, new: Some(index) }),
                None => {
                    differences.extend(stored_row(old)?.map(|old| Difference { old: Some(old), new: None }))
                }
            }
            index += usize::from(new.is_some());
        }
        differences.extend((index..rows.len()).map(|index| Difference { old: None, new: Some(index) }));
        Ok(differences)
    }

    pub fn log_changes(&self, changes: &[Change]) -> Result<()> {
        let mut insert =
            self.0.prepare_cached("INSERT INTO judgment_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        for change in changes {
            let Change {
                at,
                kind,
                date,
                subject,
                old_label,
                new_label,
                old_qualifiers,
                new_qualifiers,
                cause,
            } = change;
            insert.execute(params![
                stamp(*at),
                kind,
                date,
                subject,
                old_label,
                new_label,
                cause,
                old_qualifiers,
                new_qualifiers
            ])?;
        }
        Ok(())
    }
}
