//! The athlete's notes.

use anyhow::Result;
use rusqlite::params;

use super::{FactsView, Transaction, select};
use crate::model::day::Day;
use crate::model::note::{OwnNote, Rpe};

impl FactsView<'_> {
    /// By date, and within a day in the order in which they were typed.
    pub fn notes(self) -> Result<Vec<OwnNote>> {
        select(self.0, "SELECT date, text, rpe FROM notes ORDER BY date, id", [], |row| {
            Ok(OwnNote { date: row.get(0)?, text: row.get(1)?, rpe: row.get::<_, Option<u8>>(2)?.map(Rpe) })
        })
    }
}

impl Transaction<'_> {
    pub fn add_note(&self, note: &OwnNote) -> Result<()> {
        let row = params![note.date, note.text, note.rpe.map(|rpe| rpe.0)];
        self.run("INSERT INTO notes (date, text, rpe) VALUES (?, ?, ?)", row).map(drop)
    }

    pub fn delete_notes(&self, date: Day) -> Result<()> {
        self.run("DELETE FROM notes WHERE date = ?", [date]).map(drop)
    }
}
