//! `formd activities`

use anyhow::Result;

use super::output::{say, table};
use super::{Context, args};
use crate::answers::activities::{self, Activities, Listed, Selection};
use crate::answers::arguments::{Detail, Whole};
use crate::answers::tools;
use crate::model::text::{count, headline, json_text, one_line};

pub fn run(context: &Context, filters: args::Activities) -> Result<()> {
    let args::Activities { from, to, sport, text, min_km, min_mi, effort, race, repeats, sort, limit, json } =
        filters;
    let selection = Selection {
        from,
        to,
        sport,
        text,
        min_km,
        min_mi,
        effort,
        race: race.then_some(true),
        repeats: repeats.then_some(true),
        sort: Some(sort),
        limit: Some(Whole(limit.into())),
        detail: Some(Detail::Full),
        id: None,
    };
    context.desk().view(|view| {
        let found = activities::query(view, selection)?;
        if json {
            say(json_text(&tools::answer(view, found)?));
            return Ok(());
        }
        if let Some(note) = &view.freshness.note {
            say(format!("The data is stale. {note}\n"));
        }
        show(&found);
        view.credit().into_iter().for_each(say);
        Ok(())
    })
}

fn show(found: &Activities) {
    if found.activities.is_empty() {
        say("No activity matches.");
    } else {
        let header = ["Date", "Sport", "Distance", "Time", "Pace", "Effort", "Name", "Id"];
        table(header, found.activities.iter().map(cells));
        let all = count(found.totals.sum.count, "activity");
        let shown = if found.truncated {
            format!("{} of {all}; --limit shows more", found.activities.len())
        } else {
            all
        };
        say(format!("\n{shown}. `formd activity ID` shows how one went."));
    }
    for note in &found.notes {
        say(format!("Note of {}: {}", note.date, one_line(&note.line())));
    }
    // Only those among the days that are listed, since a long history has many.
    let oldest = found.activities.iter().map(|listed| listed.activity.date).min().filter(|_| found.truncated);
    for Listed { activity, .. } in found.set_aside.iter().filter(|aside| Some(aside.activity.date) >= oldest)
    {
        let reason = activity.reason.as_deref().unwrap_or_default();
        say(format!("Set aside: {} {} ({}): {reason}", activity.date, activity.sport, activity.id));
    }
}

fn cells(listed: &Listed) -> [String; 8] {
    let activity = &listed.activity;
    let effort = if activity.race {
        Some("race".to_owned())
    } else {
        activity.effort.map(|effort| effort.to_string())
    };
    let cells = [
        Some(activity.date.to_string()),
        Some(activity.sport.to_string()),
        listed.distance_text.clone(),
        listed.duration_text.clone(),
        listed.pace_text.clone(),
        effort,
        activity.name.as_deref().map(headline),
        Some(activity.id.to_string()),
    ];
    cells.map(Option::unwrap_or_default)
}
