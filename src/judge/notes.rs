//! The athlete's notes, by day.

use crate::model::judgment::Row;
use crate::model::labels::NoLabel;
use crate::model::note::{DayNotes, OwnNote};

pub fn rows(notes: &[OwnNote]) -> impl Iterator<Item = Row<DayNotes>> {
    let days = notes.chunk_by(|a, b| a.date == b.date);
    days.map(|day| Row::plain(day[0].date, NoLabel::None, DayNotes { notes: day.to_vec() }))
}
