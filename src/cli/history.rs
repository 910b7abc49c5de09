//! `history` and `undo`.

use anyhow::Result;
use serde_json::json;

use super::Context;
use super::output::{self, say, table};
use crate::model::imports::{Import, ImportId};
use crate::model::text::{count, headline, json_text, listing};
use crate::pipeline::plan::undo::PlanUndone;
use crate::pipeline::undo::Undone;

pub fn list(context: &Context, as_json: bool) -> Result<()> {
    let (history, zone) = context.desk().view(|view| Ok((view.history()?, view.timezone)))?;
    if as_json {
        say(json_text(&json!(history)));
        return Ok(());
    }
    if history.imports.is_empty() {
        say("There is no import to list.");
    } else {
        let line = |import: &Import| {
            let at = import.at.with_timezone(&zone).format("%Y-%m-%d\u{a0}%H:%M").to_string();
            [import.id.to_string(), at, import.kind.to_string(), headline(&import.name), import.holds_text()]
        };
        table(["Id", "When", "Of", "From", "Held"], history.imports.iter().map(line));
        say("\n`formd undo ID` takes one back.");
    }
    if history.has_unlisted {
        say("What was imported before formd kept this history is not listed, and cannot be taken back.");
    }
    Ok(())
}

pub fn tell_how_to_undo(id: ImportId) {
    say(format!("This is import {id}; `formd undo {id}` takes it back."));
}

pub fn undo(context: &Context, id: Option<ImportId>) -> Result<()> {
    let pipeline = context.pipeline()?;
    let ((import, undone), publication) = pipeline.undo(id)?;
    say(format!("Took back import {}: {}.", import.id, import.text()));
    match undone {
        Undone::Files { activities_gone: 0, activities_restored: 0, daily_records: 0 } => {
            say("No activity or daily value changed: other imports gave the same, or outrank it.");
        }
        Undone::Files { activities_gone, activities_restored, daily_records } => {
            let effects = [
                (activities_gone, "activity record", "removed"),
                (activities_restored, "activity record", "back to what another import gave"),
                (daily_records, "daily record", "removed, or back to what another import gave"),
            ];
            for (number, noun, effect) in effects.into_iter().filter(|(number, ..)| *number > 0) {
                say(format!("{} {effect}.", count(number, noun)));
            }
        }
        Undone::Plan(undone) => tell_of_plan(&undone),
    }
    output::wrote(&pipeline, Some(&publication));
    Ok(())
}

fn tell_of_plan(undone: &PlanUndone) {
    match *undone {
        PlanUndone::Removed { edits_lost, had_goal, older_plan_is_active } => {
            let lost = [
                had_goal.then(|| "its goal".to_owned()),
                (edits_lost > 0).then(|| count(edits_lost, "edit")),
            ];
            let lost: Vec<String> = lost.into_iter().flatten().collect();
            let with = if lost.is_empty() { String::new() } else { format!(", with {}", listing(&lost)) };
            say(format!("The plan that it started is gone{with}."));
            if older_plan_is_active {
                say("The plan before it is the active one again.");
            }
        }
        PlanUndone::Restored { later_imports, moves_dropped } => {
            let later = if later_imports > 0 {
                format!(" and {}", count(later_imports, "later import"))
            } else {
                String::new()
            };
            say(format!("The plan is as it would be without it, with your edits{later} kept."));
            if moves_dropped > 0 {
                say(format!(
                    "Dropped {}, since only that import had what was moved.",
                    count(moves_dropped, "move")
                ));
            }
        }
    }
}
