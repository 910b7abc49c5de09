//! The athlete's notes, by day.

use crate::model::day::{Day, Span};
use crate::model::judgment::Row;
use crate::model::labels::NoLabel;
use crate::model::note::{DayNotes, OwnNote, Rpe};

pub fn rows(notes: &[OwnNote]) -> impl Iterator<Item = Row<DayNotes>> {
    let days = notes.chunk_by(|a, b| a.date == b.date);
    days.map(|day| Row::plain(day[0].date, NoLabel::None, DayNotes { notes: day.to_vec() }))
}

/// The last that was typed for the day, so that a slip can be put right.
pub fn rpe_on(notes: &[OwnNote], day: Day) -> Option<Rpe> {
    Span::day(day).cut(notes, |note| note.date).iter().rev().find_map(|note| note.rpe)
}
