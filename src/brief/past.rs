//! What was done: on a day, and in a week.

use anyhow::Result;

use crate::answers::View;
use crate::model::activity::Sport;
use crate::model::activity_row::ActivityRow;
use crate::model::day::{Day, Span};
use crate::model::judgment::{PlanDay, Row};
use crate::model::labels::{Execution, Verdict};
use crate::model::summary::{PlanProgress, Week};
use crate::model::text::{count, sentence};
use crate::model::units::{Seconds, Units, sum_known};
use crate::model::workout::WorkoutType;

/// Those of the day's workouts that are `told`, with their verdicts, and what else was done.
pub fn day(
    view: &View,
    day: Day,
    planned: &[Row<PlanDay>],
    told: fn(&Row<PlanDay>) -> bool,
) -> Result<Vec<String>> {
    let workouts = planned.iter().filter(|row| told(row));
    let mut lines: Vec<String> = workouts.clone().map(|row| workout(row, view.units)).collect();
    // The reason for a missed workout or a rest day already names what was done instead.
    let names_them = |row: &Row<PlanDay>| {
        row.label == Verdict::Missed || row.detail.execution == Some(Execution::TrainedOnRestDay)
    };
    let are_named = workouts.clone().any(names_them);
    for done in view.counted_activities(Span::day(day))? {
        if planned.is_empty() || (done.unplanned && !are_named) {
            lines.push(activity(&done, view.units));
        }
    }
    Ok(lines)
}

/// `Unplanned run, 5.0 km in 27:30 (5:30/km).`
fn activity(done: &ActivityRow, units: Units) -> String {
    let mut text = format!("{}{}", if done.unplanned { "unplanned " } else { "" }, done.sport.noun());
    text.extend(
        units.amount(done.sport, done.distance_m, done.duration_s).map(|amount| format!(", {amount}")),
    );
    if Sport::ENDURANCE.contains(&done.sport) {
        text.extend(done.pace().map(|pace| format!(" ({})", done.pace_text(pace, units))));
    }
    sentence(&text)
}

fn workout(row: &Row<PlanDay>, units: Units) -> String {
    let (day, title) = (&row.detail, row.detail.title());
    match (row.label, day.execution) {
        _ if day.kind == WorkoutType::Rest => day.reason.clone(),
        (_, Some(Execution::Excused)) => format!("{title}: excused."),
        (_, Some(Execution::AwaitingSync)) if day.withheld => format!("{title}: pending. {}", day.reason),
        (_, Some(Execution::AwaitingSync)) if day.likely_done_on.is_none() => {
            format!("{title}: not uploaded yet.")
        }
        (Verdict::Done, _) => {
            // The reason tells of a walk, and of another day.
            let mut words = row.qualifiers();
            words.retain(|word| word != "walked" && !word.starts_with("moved"));
            words.insert(0, row.label.to_string());
            format!("{title}: {}{}. {}", words.join(", "), how(day, units), day.reason)
        }
        _ => format!("{title}: {}. {}", row.verdict_text(), day.reason),
    }
}

/// `, in 44:00 at 5:30/km`, less whatever the reason says.
fn how(day: &PlanDay, units: Units) -> String {
    let is_timed = day.target_m.is_none() && day.target_s.is_some();
    let other_measure = match day.sport.zip(day.actual_m) {
        Some((sport, distance)) if is_timed => Some(("", units.sport_distance(sport, distance))),
        _ => day.actual_s.filter(|_| !is_timed).map(|time| ("in ", time.to_string())),
    };
    let pace = day.actual_pace_text.clone().map(|pace| ("at ", pace));
    let news = other_measure.into_iter().chain(pace).filter(|(_, figure)| !day.reason.contains(figure));
    let news: Vec<String> = news.map(|(word, figure)| format!("{word}{figure}")).collect();
    if news.is_empty() { String::new() } else { format!(", {}", news.join(" ")) }
}

pub fn planned_week(plan: Option<&PlanProgress>, span: Span) -> Option<&Week> {
    plan?.weeks.iter().find(|week| week.start == span.from)
}

/// Against the plan, where there is one for it.
pub fn week(view: &View, plan: Option<&PlanProgress>, span: Span) -> Result<Vec<String>> {
    if let Some(week) = planned_week(plan, span) {
        let missed = if week.missed > 0 { format!(", {} missed", week.missed) } else { String::new() };
        let volume = week.volume_with_excused();
        return Ok(vec![match week.workouts {
            0 => sentence(&volume),
            workouts => format!("{} of {} done{missed}; {volume}.", week.done, count(workouts, "workout")),
        }]);
    }
    if view.freshness.data_through.is_none_or(|last| last < span.from - 7) {
        return Ok(Vec::new());
    }
    let done = view.counted_activities(span)?;
    if done.is_empty() {
        return Ok(vec![format!(
            "No training is recorded{}.",
            if span.contains(view.today) { " so far" } else { "" }
        )]);
    }
    let mut parts = vec![count(done.len(), "activity")];
    parts.extend(sum_known(done.iter().map(|done| done.duration_s)).map(Seconds::spoken));
    for sport in Sport::ENDURANCE {
        let distance = sum_known(done.iter().filter(|done| done.sport == sport).map(|done| done.distance_m));
        parts.extend(
            distance.map(|distance| format!("{} {sport}", view.units.sport_distance(sport, distance))),
        );
    }
    Ok(vec![parts.join(", ") + "."])
}
