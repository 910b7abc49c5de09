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

use crate::model::activity::Sport;
use crate::model::entry::{Entry, Form};
use crate::model::text::{headline, pattern};
use crate::model::workout::Workout;
pub use cells::NO_TARGET;
use limits::LONGEST_TEXT;
use session::Context;
use split::Session;
use words::Term;

/// Raise it whenever [`read`] would make something else of any entry. Stored entries are then read again.
pub const VERSION: u32 = 2;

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
    let clauses = grammar::parse(text)?;
    if naming::is_an_errand(&clauses) && entry.cells == Default::default() {
        doubts.push(format!("{:?} is not training, so it is left out", headline(text)));
        return Ok(Vec::new());
    }
    let (notes, cells) = cells::with_steps_as_notes(entry);
    // Notes are prose, so nothing in them is an error.
    let noted_clauses = grammar::parse(&notes).unwrap_or_default();
    let mut sessions = if cells.steps.is_some() {
        vec![Session::whole(text, &clauses)]
    } else {
        split::split(text, &clauses)
    };
    // What comes before the first of several sessions, such as a total, is of them all.
    let of_all =
        noted_clauses.iter().take_while(|clause| sessions.len() > 1 && clause.sport.is_none()).count();
    let noted = split::split(&notes, &split::from_the_start(&noted_clauses[of_all..]));

    let mut sources = vec![text; sessions.len()];
    if let [only] = &sessions[..]
        && cells.steps.is_none()
        && noted.len() > 1
        && grammar::words_of(&only.clauses).contains(Term::Brick)
    {
        // "Brick", with its legs in the notes.
        (sessions, sources) = (noted.clone(), vec![notes.as_str(); noted.len()]);
    }

    let whole_notes = Session::whole(&notes, &noted_clauses);
    let shares = cells::of_sessions(&cells, &sessions, doubts);
    let mut workouts = Vec::new();
    for ((session, source), cells) in sessions.iter().zip(sources).zip(shares) {
        let of_its_sport = noted.iter().find(|noted| noted.sport() == session.sport().or(Some(Sport::Run)));
        let its_notes = match (sessions.len(), noted.len()) {
            _ if source != text => None,
            (1, 1) => Some(&whole_notes),
            (1, _) => of_its_sport.or(noted.first()),
            (_, 1) if grammar::words_of(&noted_clauses).contains(Term::Total) => None,
            _ => of_its_sport,
        };
        let context = Context { entry, source, notes_source: &notes, notes: its_notes };
        let columns = cells::read(entry, &cells, session.text, doubts)?;
        workouts.push(session::read(session, &columns, &context, doubts)?);
    }
    Ok(workouts)
}
