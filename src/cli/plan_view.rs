//! The plan in the terminal, as graded.

use anyhow::{Context as _, Result};

use super::output::{say, table};
use crate::answers::View;
use crate::model::day::Span;
use crate::model::judgment::{PlanDay, Row};
use crate::model::plan::NO_PLAN;

use crate::model::summary::PlanProgress;
use crate::model::text::count;

/// The whole plan, or some of its days. A single day also gets its history.
pub fn show(view: &View, only: Option<Span>) -> Result<()> {
    let plan: PlanProgress = view.rows.summary()?.context(NO_PLAN)?;
    view.freshness.note.iter().for_each(|note| say(format!("The data is stale. {note}\n")));
    let span = only.unwrap_or(Span { from: plan.first_day, ..Span::ALL });
    let rows = view.rows.rows::<PlanDay>(span)?;
    if rows.is_empty() {
        say(format!("The plan has nothing on {span}."));
        return Ok(());
    }
    days(&rows);
    if span.days() == 1 {
        for row in rows.iter().filter(|row| !row.detail.repeats.is_empty()) {
            let repeats: Vec<String> =
                row.detail.repeats.iter().map(|it| format!("{} ({})", it.pace_text, it.intensity)).collect();
            say(format!("Repeats: {}", repeats.join(", ")));
        }
        for change in view.rows.verdict_changes_of(span.from)? {
            let at = change.at.with_timezone(&view.state.timezone).format("%a %-d %b %H:%M");
            say(format!("{at}: {} ({}).", change.movement(), change.cause));
        }
        return Ok(());
    }
    say("");
    let weeks = plan.weeks.iter().filter(|week| week.start + 6 >= span.from && week.start <= span.to);
    let weeks = weeks.map(|week| {
        [
            plan.week_number(week).to_string(),
            week.start.to_string(),
            format!("{} of {}", week.done, week.workouts),
            week.missed.to_string(),
            week.volume_text.clone(),
        ]
    });
    table(["Week", "From", "Done", "Missed", "Volume"], weeks);
    let percent = |name: &str, share: Option<f64>| share.map(|share| format!("{name} {:.0}%", share * 100.0));
    let totals = [
        percent("Adherence", plan.adherence),
        percent("by volume", plan.volume_adherence),
        (plan.days_to_race >= 0).then(|| {
            format!(
                "{} to {}",
                count(plan.days_to_race, "day"),
                if plan.race.is_some() { "the race" } else { "go" }
            )
        }),
        plan.projection
            .finish_text
            .filter(|_| plan.days_to_race >= 0)
            .map(|finish| format!("projected {finish}")),
        plan.projection.goal_text.map(|goal| format!("goal {goal}")),
    ];
    say(format!("\n{}", totals.into_iter().flatten().collect::<Vec<_>>().join("; ")));
    Ok(())
}

pub fn days(rows: &[Row<PlanDay>]) {
    let line = |row: &Row<PlanDay>| {
        let is_one_of_several = Span::day(row.date).cut(rows, |row| row.date).len() > 1;
        let place =
            row.subject.rsplit('.').next().filter(|_| is_one_of_several).map(|place| format!("{place}. "));
        let date = row.date.date().format("%a\u{a0}%Y-%m-%d").to_string();
        [date, place.unwrap_or_default() + &row.detail.title(), row.verdict_text(), row.detail.reason.clone()]
    };
    table(["Date", "Workout", "Verdict", "Why"], rows.iter().map(line));
}
