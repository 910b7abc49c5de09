//! Reads an entry of a plan, from its words and its columns, as workouts.
//!
//! Text becomes `pieces`, then tokens (`lexer`, with the lists in `words`), then clauses (`grammar`). These are
//! `split` into sessions. Each gets its sport and type from `naming`, and its steps and total from `figures`.

mod cells;
mod figures;
mod grammar;
mod kept;
mod lexer;
mod limits;
mod naming;
pub mod pieces;
pub mod quantity;
mod session;
mod split;
#[cfg(test)]
mod tests;
pub mod vocabulary;
pub mod words;

use anyhow::{Result, ensure};

use crate::model::entry::{Cells, Entry, Form};
use crate::model::text::{headline, pattern};
use crate::model::workout::Workout;
pub use cells::NO_TARGET;
use limits::LONGEST_TEXT;
use session::Context;
use split::Session;

/// Raise it whenever [`read`] would make something else of any entry. Stored entries are then read again.
pub const VERSION: u32 = 3;

/// Its sessions, of which a line in a diary has none. What a person should check is added to `doubts`.
pub fn read(entry: &Entry, doubts: &mut Vec<String>) -> Result<Vec<Workout>> {
    if let Some(kept) = &entry.kept {
        return Ok(kept::read_again(kept));
    }
    let text = entry.text.as_str();
    ensure!(text.len() <= LONGEST_TEXT, "the workout's text is over the limit of {LONGEST_TEXT} bytes");
    if pattern!(r"^#[A-Z/0]+[!?]?$").is_match(text) {
        ensure!(entry.form != Form::Typed, "{text} is a spreadsheet's error, not a workout");
        doubts.push(format!("{text} is a spreadsheet's error, so the day has no workout"));
        return Ok(Vec::new());
    }
    let whole = Session::whole(text, grammar::parse(text)?);
    if naming::is_an_errand(&whole.clauses) && entry.cells == Cells::default() {
        doubts.push(format!("{:?} is not training, so it is left out", headline(text)));
        return Ok(Vec::new());
    }
    let (notes, cells) = cells::with_steps_as_notes(entry);
    // Notes are prose, so nothing in them is an error.
    let notes = Session::whole(&notes, grammar::parse(&notes).unwrap_or_default());
    // A row that has its steps is one workout, whatever its text.
    let paired =
        if cells.steps.is_some() { vec![(whole, Some(notes))] } else { session::with_notes(whole, notes) };

    let sessions: Vec<&Session> = paired.iter().map(|(session, _)| session).collect();
    let shares = cells::of_sessions(&cells, &sessions, doubts);
    // Columns cannot be all that there is to say of each of several sessions.
    let as_a_row =
        (entry.form == Form::FullRow && paired.len() > 1).then(|| Entry { form: Form::Row, ..entry.clone() });
    let entry = as_a_row.as_ref().unwrap_or(entry);
    let mut workouts = Vec::new();
    for ((session, notes), cells) in paired.iter().zip(shares) {
        let columns = cells::read(entry, &cells, session.text, doubts)?;
        workouts.push(session::read(session, &columns, &Context { entry, notes: notes.as_ref() }, doubts)?);
    }
    Ok(workouts)
}
