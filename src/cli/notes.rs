//! `formd note`

use anyhow::Result;

use super::output::{self, say};
use super::{Context, args};
use crate::model::day::Span;
use crate::model::note::{OwnNote, Rpe};
use crate::model::text::printable;

pub fn run(context: &Context, args::Note { date, text, rpe, delete }: args::Note) -> Result<()> {
    if text.is_empty() && rpe.is_none() && !delete {
        return context.desk().view(|view| {
            let date = date.day(view.today);
            let notes = view.notes(Span::day(date))?;
            if notes.is_empty() {
                say(format!("{date} has no note; `formd note {date} TEXT` adds one."));
            }
            show(&notes);
            Ok(())
        });
    }
    let pipeline = context.pipeline()?;
    let date = date.day(pipeline.today()?);
    if delete {
        let deleted = pipeline.delete_notes(date)?;
        say(format!("Deleted from {date}:"));
        show(&deleted);
    } else {
        let text = printable(&text.join(" ")).trim().to_owned();
        pipeline.add_note(&OwnNote { date, text, rpe: rpe.map(Rpe) })?;
        say(format!("Noted for {date}:"));
        show(&context.desk().view(|view| view.notes(Span::day(date)))?);
    }
    output::wrote(&pipeline, None);
    Ok(())
}

fn show(notes: &[OwnNote]) {
    for note in notes {
        say(format!("  {}", note.line()));
    }
}
