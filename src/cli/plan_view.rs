//! The plan in the terminal, as graded.

use anyhow::Result;

use super::output::{say, table};
use crate::answers::View;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::judgment::{PlanDay, Row};
use crate::model::steps;
use crate::model::summary::{PlanProgress, Week};
use crate::model::text::count;

/// The whole plan, or some of its days. A single day also gets its history.
pub fn show(view: &View, only: Option<Span>) -> Result<()> {
    let plan = view.required_plan()?;
    if let Some(note) = &view.freshness.note {
        say(format!("The data is stale. {note}\n"));
    }
    let span = only.unwrap_or(Span { from: plan.first_day, ..Span::ALL });
    let rows = view.workouts(span)?;
    if rows.is_empty() {
        say(format!("The plan has nothing on {span}."));
        return Ok(());
    }
    days(&rows);
    if span.days() == 1 {
        return day_in_full(view, span.from, &rows);
    }
    say("");
    weeks(&plan, span);
    say(format!("\n{}", totals(&plan)));
    if let Some(result) = &plan.result {
        say(&result.text);
    }
    Ok(())
}

fn day_in_full(view: &View, day: Day, rows: &[Row<PlanDay>]) -> Result<()> {
    for row in rows.iter().filter(|row| !row.detail.steps.is_empty()) {
        say(if rows.len() > 1 { format!("Steps of {}:", row.detail.title()) } else { "Steps:".to_owned() });
        for line in steps::lines(&row.detail.steps, row.detail.sport.unwrap_or(Sport::Other), view.units) {
            say(format!("  {line}"));
        }
    }
    for row in rows.iter().filter(|row| !row.detail.repeats.is_empty()) {
        let repeats = row.detail.repeats.iter().map(|repeat| {
            format!("{} ({})", repeat.text.as_ref().unwrap_or(&repeat.pace_text), repeat.intensity)
        });
        say(format!("Repeats: {}", repeats.collect::<Vec<_>>().join(", ")));
    }
    for text in view.edits(Span::day(day))?.iter().flat_map(|row| &row.detail.texts) {
        say(format!("Edited: {text}."));
    }
    for note in view.notes(Span::day(day))? {
        say(format!("Note: {}", note.line()));
    }
    for change in view.advised_changes(Span::day(day))? {
        say(format!("Advice for {}. {}", change.text(), change.proposal.reason));
    }
    for change in view.verdict_changes(day)? {
        let at = change.at.with_timezone(&view.timezone).format("%a %-d %b %H:%M");
        say(format!("{at}: {} ({}).", change.movement(), change.cause));
    }
    Ok(())
}

fn weeks(plan: &PlanProgress, span: Span) {
    let line = |week: &Week| {
        [
            plan.week_number(week).to_string(),
            week.start.to_string(),
            format!("{} of {}", week.done, week.workouts),
            week.missed.to_string(),
            week.volume_with_excused(),
        ]
    };
    let weeks = plan.weeks.iter().filter(|week| week.start + 6 >= span.from && week.start <= span.to);
    table(["Week", "From", "Done", "Missed", "Volume"], weeks.map(line));
}

fn totals(plan: &PlanProgress) -> String {
    let percent = |name: &str, share: Option<f64>| share.map(|share| format!("{name} {:.0}%", share * 100.0));
    let end = if plan.race.is_some() { "the race" } else { "go" };
    let totals = [
        percent("Adherence", plan.adherence),
        percent("by volume", plan.volume_adherence),
        (plan.days_to_race >= 0).then(|| format!("{} to {end}", count(plan.days_to_race, "day"))),
        plan.projection.spoken_text.as_ref().map(|finish| format!("projected {finish}")),
        plan.projection.goal_text.as_ref().map(|goal| match plan.projection.goal_chance {
            Some(chance) => format!("goal {goal} ({chance})"),
            None => format!("goal {goal}"),
        }),
    ];
    totals.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

pub fn days(rows: &[Row<PlanDay>]) {
    let line = |row: &Row<PlanDay>| {
        let is_one_of_several = Span::day(row.date).cut(rows, |row| row.date).len() > 1;
        let place = match row.subject.rsplit_once('.') {
            Some((_, place)) if is_one_of_several => format!("{place}. "),
            _ => String::new(),
        };
        let date = row.date.date().format("%a\u{a0}%Y-%m-%d").to_string();
        [date, place + &row.detail.title(), row.verdict_text(), row.detail.reason.clone()]
    };
    table(["Date", "Workout", "Verdict", "Why"], rows.iter().map(line));
}
