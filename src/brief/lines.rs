//! The brief's sentences, section by section.

use anyhow::Result;

use crate::answers::View;
use crate::answers::day::ReadinessAnswer;
use crate::model::change::Change;
use crate::model::day::Day;
use crate::model::judgment::{PlanDay, Row};
use crate::model::labels::{TsbZone, Verdict};
use crate::model::summary::{FormPoint, LoadStatus, PlanProgress, Projection, TodaySoFar, Week};
use crate::model::text::{count, sentence};
use crate::model::workout::WorkoutType;

const MOST_CHANGES: usize = 4;

/// The day's workouts with their verdicts, and what else was done.
pub fn day(view: &View, day: Day, workouts: &[Row<PlanDay>]) -> Result<Vec<String>> {
    let mut lines: Vec<String> = workouts.iter().map(workout).collect();
    // The reason for a missed workout or a rest day already names what was done instead.
    let are_named =
        workouts.iter().any(|row| row.label == Verdict::Missed || row.detail.kind == WorkoutType::Rest);
    for activity in view.counted_activities(day)? {
        if workouts.is_empty() || (activity.unplanned && !are_named) {
            let unplanned = if activity.unplanned { "unplanned " } else { "" };
            let amount = view.units.amount(activity.sport, activity.distance_m, activity.duration_s);
            let amount = amount.map(|amount| format!(", {amount}")).unwrap_or_default();
            lines.push(sentence(&format!("{unplanned}{}{amount}", activity.sport.noun())));
        }
    }
    Ok(lines)
}

fn workout(row: &Row<PlanDay>) -> String {
    let needs_no_reason = matches!(row.label, Verdict::Pending | Verdict::Rest)
        && !row.has_remark()
        && row.detail.likely_done_on.is_none();
    if needs_no_reason {
        format!("{}: {}.", row.detail.title(), row.label)
    } else {
        format!("{}: {}. {}", row.detail.title(), row.verdict_text(), row.detail.reason)
    }
}

pub fn readiness(ReadinessAnswer { label, detail }: &ReadinessAnswer) -> String {
    match &detail.advice {
        Some(advice) => format!("{label}: {advice}. {}", detail.reason),
        None => format!("{label}. {}", detail.reason),
    }
}

pub fn form(load: Option<&LoadStatus>, so_far: Option<TodaySoFar>) -> Vec<String> {
    let Some(load) = load else { return vec![TsbZone::NoData.to_string()] };
    let FormPoint { date, ctl, atl, tsb } = load.current;
    let mut lines = vec![format!(
        "{}: TSB {tsb:+.1} (fitness {ctl:.1}, fatigue {atl:.1}) at the end of {}.",
        load.tsb_zone,
        date.short()
    )];
    if let Some(so_far) = so_far.filter(|so_far| so_far.load.0 > 0.0) {
        lines.push(format!("With today's training so far it would be {:+.1}.", so_far.form.form.tsb));
    }
    lines.extend(load.note.clone());
    lines
}

pub fn week(week: &Week) -> String {
    let missed = if week.missed > 0 { format!(", {} missed", week.missed) } else { String::new() };
    format!(
        "{} of {} done{missed}; {}.",
        week.done,
        count(week.workouts, "workout"),
        week.volume_with_excused()
    )
}

pub fn race(plan: &PlanProgress) -> Vec<String> {
    let name = plan.race.as_deref().unwrap_or("The plan's last day");
    let when = match plan.days_to_race {
        0 => "is today".to_owned(),
        days @ 1.. => format!("in {}, on {}", count(days, "day"), plan.race_date.short()),
        _ => format!("was on {}", plan.race_date),
    };
    let adherence =
        plan.adherence.map(|share| format!(" Adherence {:.0}%.", share * 100.0)).unwrap_or_default();
    let mut lines = vec![format!("{name} {when}.{adherence}")];
    lines.extend(projection(&plan.projection));
    lines
}

fn projection(projection: &Projection) -> Option<String> {
    let finish = projection.finish_text.as_ref()?;
    let basis = match (&projection.range_text, projection.confidence) {
        (Some(range), Some(confidence)) => format!("{range}, {confidence} confidence"),
        _ => "from the goal and adherence alone".to_owned(),
    };
    let goal = match (&projection.goal_text, projection.goal_standing) {
        (Some(goal), Some(standing)) => format!("; goal {goal} is {standing}"),
        (Some(goal), None) => format!("; goal {goal}"),
        (None, _) => String::new(),
    };
    Some(format!("Projected {finish} ({basis}){goal}."))
}

pub fn changes(news: &[Change]) -> Vec<String> {
    let mut lines: Vec<String> = news.iter().take(MOST_CHANGES).map(Change::text).collect();
    if news.len() > MOST_CHANGES {
        lines.push(format!("And {} more.", news.len() - MOST_CHANGES));
    }
    lines
}
