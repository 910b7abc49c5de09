//! Notes that the athlete types.

use anyhow::{Result, ensure};

use super::{Cause, Pipeline};
use crate::model::day::Day;
use crate::model::note::OwnNote;
use crate::store::Transaction;

const LONGEST: usize = 2000;
const MOST_A_DAY: usize = 20;

fn of_day(transaction: &Transaction, date: Day) -> Result<Vec<OwnNote>> {
    let mut notes = transaction.facts().notes()?;
    notes.retain(|note| note.date == date);
    Ok(notes)
}

impl Pipeline<'_> {
    /// Adds to the day's notes. The same words twice are stored once, with the later effort.
    pub fn add_note(&self, note: &OwnNote) -> Result<()> {
        let length = note.text.chars().count();
        ensure!(length <= LONGEST, "the note has {length} characters, and the limit is {LONGEST}");
        ensure!(length > 0 || note.rpe.is_some(), "the note is empty; give some words, or --rpe");
        self.change(Cause::Noted, |transaction| {
            let mut notes = of_day(transaction, note.date)?;
            let same = notes.iter().position(|old| old.text == note.text).map(|place| notes.remove(place));
            ensure!(
                notes.len() < MOST_A_DAY,
                "{0} has {MOST_A_DAY} notes, which is the limit; `formd note {0} --delete` removes them",
                note.date
            );
            notes.push(OwnNote { rpe: note.rpe.or(same.and_then(|old| old.rpe)), ..note.clone() });
            transaction.delete_notes(note.date)?;
            notes.iter().try_for_each(|note| transaction.add_note(note))
        })
        .map(drop)
    }

    /// Returns those that the day had.
    pub fn delete_notes(&self, date: Day) -> Result<Vec<OwnNote>> {
        let (notes, _) = self.change(Cause::Noted, |transaction| {
            let notes = of_day(transaction, date)?;
            ensure!(!notes.is_empty(), "{date} has no note");
            transaction.delete_notes(date)?;
            Ok(notes)
        })?;
        Ok(notes)
    }
}
