//! The plan in the terminal: as graded, and as understood from a file.

use anyhow::{Context as _, Result};

use super::output::{say, table};
use crate::answers::View;
use crate::model::activity::Sport;
use crate::model::day::Span;
use crate::model::judgment::{PlanDay, Row};
use crate::model::plan::{NO_PLAN, Workout, span_of};
use crate::model::summary::PlanProgress;
use crate::model::text::{count, headline};
use crate::model::units::{Metres, Seconds, Unit};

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
            say(format!("{at}: from {} to {} ({}).", change.old_label, change.new_label, change.cause));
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

/// `run, easy, 8.0 km at 5:30/km`
pub fn understood(workout: &Workout, units: Unit) -> String {
    let sport = Some(workout.sport.to_string())
        .filter(|sport| !workout.is_rest() && *sport != workout.kind.to_string());
    [sport, Some(workout.kind.to_string()), workout.target_text(units)]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
}

/// The unit in which most of a plan's distances are round, to show the plan back as it was written.
pub fn unit_of(workouts: &[Workout]) -> Option<Unit> {
    let distances = workouts.iter().filter_map(|workout| workout.distance);
    let round_in = |unit: &Unit| {
        distances.clone().filter(|it| (*it / unit.length() * 10.0 + 1e-3).fract() < 2e-3).count()
    };
    [Unit::Mi, Unit::Km].into_iter().filter(|unit| round_in(unit) > 0).max_by_key(round_in)
}

/// What was understood of a file: every workout if asked, the weeks, the totals and the race.
pub fn draft(workouts: &[Workout], units: Unit, in_full: bool) {
    let volume = |workouts: &[Workout]| {
        let runs = workouts.iter().filter(|workout| workout.sport == Sport::Run);
        let distance: Metres = runs.clone().filter_map(|run| run.distance).sum();
        let time: Seconds =
            runs.clone().filter(|run| run.distance.is_none()).filter_map(|run| run.duration).sum();
        let parts =
            [(distance.0 > 0.0).then(|| units.distance(distance)), (time.0 > 0.0).then(|| time.spoken())];
        let rest = workouts.iter().filter(|workout| workout.is_rest()).count();
        let runs = runs.count();
        (
            runs,
            parts.into_iter().flatten().collect::<Vec<_>>().join(" + "),
            workouts.len() - runs - rest,
            rest,
        )
    };
    if in_full {
        table(
            ["Date", "Workout", "Read as"],
            workouts.iter().map(|it| [it.date.to_string(), headline(&it.text), understood(it, units)]),
        );
        say("");
    }
    let weeks: Vec<&[Workout]> = workouts.chunk_by(|a, b| a.date.monday() == b.date.monday()).collect();
    let number = |week: &[Workout]| (week[0].date.monday() - workouts[0].date.monday()) / 7 + 1;
    let week = |week: &&[Workout]| {
        let (runs, running, others, rest) = volume(week);
        [
            number(week).to_string(),
            week[0].date.monday().to_string(),
            runs.to_string(),
            running,
            others.to_string(),
            rest.to_string(),
        ]
    };
    table(["Week", "From", "Runs", "Running", "Other", "Rest"], weeks.iter().map(week));
    let (runs, running, others, rest) = volume(workouts);
    let running = if running.is_empty() { running } else { format!(" ({running})") };
    let span = span_of(workouts).map(|span| span.to_string()).unwrap_or_default();
    say(format!(
        "\n{}, {span}: {}{running}, {}, {}.",
        count(weeks.last().map_or(0, |week| number(week)), "week"),
        count(runs, "run"),
        count(others, "other workout"),
        count(rest, "rest day")
    ));
    say(match workouts.iter().rfind(|workout| workout.is_race()) {
        Some(race) => format!(
            "Race: {:?} on {} {} ({}).",
            headline(&race.text),
            race.date.weekday(),
            race.date,
            understood(race, units)
        ),
        None => "It names no race, so the countdown is to its last day.".to_owned(),
    });
}
