//! Makes the `judgments` table equal to the judge's rows, writing only those that differ.

use std::cmp::Ordering;
use std::fmt::Write;

use anyhow::Result;
use rusqlite::params;

use super::{Transaction, text};
use crate::model::day::stamp;
use crate::model::judgment::{Change, Judgment};

/// A row whose label is not what it was, or which is new.
pub struct Relabelled {
    /// Its place among the published rows.
    pub index: usize,
    pub old_label: Option<String>,
}

#[derive(Default)]
pub struct Published {
    pub written: usize,
    pub relabelled: Vec<Relabelled>,
}

impl Transaction<'_> {
    /// `rows` must be in the order of the table's key, so that one pass over both finds every difference.
    pub fn publish(&self, rows: &[Judgment]) -> Result<Published> {
        let mut published = Published::default();
        let mut to_write: Vec<usize> = Vec::new();
        let mut to_delete: Vec<[String; 3]> = Vec::new();
        let sql =
            "SELECT kind, date, subject, label, value, detail FROM judgments ORDER BY kind, date, subject";
        let mut statement = self.0.prepare_cached(sql)?;
        let mut table = statement.query([])?;
        let mut stored = table.next()?;
        let (mut index, mut date, mut dated) = (0, String::new(), None);
        loop {
            let row = rows.get(index);
            if let Some(row) = row.filter(|row| dated != Some(row.date)) {
                date.clear();
                write!(date, "{}", row.date)?;
                dated = Some(row.date);
            }
            let order = match (row, stored) {
                (None, None) => break,
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (Some(row), Some(old)) => [row.kind.into(), date.as_str(), &row.subject].cmp(&[
                    text(old, 0)?,
                    text(old, 1)?,
                    text(old, 2)?,
                ]),
            };
            match (order, row, stored) {
                (Ordering::Greater, _, Some(old)) => to_delete.push([old.get(0)?, old.get(1)?, old.get(2)?]),
                (Ordering::Equal, Some(row), Some(old)) => {
                    let old_label = text(old, 3)?;
                    if old_label != row.label {
                        published
                            .relabelled
                            .push(Relabelled { index, old_label: Some(old_label.to_owned()) });
                    }
                    if old_label != row.label || row.value != old.get(4)? || *row.detail != *text(old, 5)? {
                        to_write.push(index);
                    }
                }
                _ => {
                    published.relabelled.push(Relabelled { index, old_label: None });
                    to_write.push(index);
                }
            }
            index += usize::from(order != Ordering::Greater);
            if order != Ordering::Less {
                stored = table.next()?;
            }
        }
        drop(table);

        let mut delete =
            self.0.prepare_cached("DELETE FROM judgments WHERE kind = ? AND date = ? AND subject = ?")?;
        for key in &to_delete {
            delete.execute(key.each_ref())?;
        }
        let mut write =
            self.0.prepare_cached("INSERT OR REPLACE INTO judgments VALUES (?, ?, ?, ?, ?, ?)")?;
        for row in to_write.iter().map(|&index| &rows[index]) {
            write.execute(params![
                <&str>::from(row.kind),
                row.date,
                row.subject,
                row.label,
                row.value,
                row.detail
            ])?;
        }
        published.written = to_write.len() + to_delete.len();
        Ok(published)
    }

    pub fn log_changes(&self, changes: &[Change]) -> Result<()> {
        let mut insert =
            self.0.prepare_cached("INSERT INTO judgment_changes VALUES (?, ?, ?, ?, ?, ?, ?)")?;
        for Change { at, kind, date, subject, old_label, new_label, cause } in changes {
            insert.execute(params![
                stamp(*at),
                <&str>::from(kind),
                date,
                subject,
                old_label,
                new_label,
                cause
            ])?;
        }
        Ok(())
    }
}
