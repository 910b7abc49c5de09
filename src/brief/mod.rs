//! The morning brief: twenty seconds of reading, from the same rows as the tools.

mod check;
pub mod delivery;
pub mod phrasing;
mod render;

use anyhow::Result;
use chrono::TimeDelta;
use serde::Serialize;

use crate::answers::View;
use crate::answers::day::ReadinessAnswer;
use crate::model::change::Change;
use crate::model::day::{Day, Span};
use crate::model::judgment::{ActivityRow, Freshness, Kind, PlanDay, Row, SignalName};
use crate::model::labels::{Counted, Readiness, TsbZone, Verdict};
use crate::model::summary::{FormPoint, LoadStatus, PlanProgress, ProjectionModel, Week};
use crate::model::text::{count, one_line, sentence};
use crate::model::workout::WorkoutType;
pub use render::Format;

const MOST_CHANGES: usize = 4;

#[derive(Debug, Clone, Serialize)]
pub struct Brief {
    pub date: Day,
    pub today: Vec<Workout>,
    pub yesterday: Vec<Workout>,
    pub readiness: ReadinessAnswer,
    pub form: Option<FormPoint>,
    pub tsb: Option<f64>,
    pub tsb_zone: TsbZone,
    pub warming_up: bool,
    pub week: Option<Week>,
    pub days_to_race: Option<i64>,
    pub adherence: Option<f64>,
    pub projected_finish_minutes: Option<f64>,
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    pub freshness: Freshness,
    /// The brief in words. Every format is laid out from these.
    pub sections: Vec<Section>,
    /// A model's wording, where one is set and its text passed the check.
    pub phrased: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Workout {
    pub verdict: Verdict,
    #[serde(flatten)]
    pub detail: PlanDay,
}

#[derive(Debug, Clone, Serialize)]
pub struct Section {
    pub heading: &'static str,
    pub lines: Vec<String>,
}

const TODAY: &str = "Today";
const YESTERDAY: &str = "Yesterday";
const RACE: &str = "Race";
const WARNING: &str = "Warning";

impl Brief {
    pub fn read(view: &View) -> Result<Brief> {
        let date = view.today;
        let (today, yesterday) =
            (view.rows.rows::<PlanDay>(Span::day(date))?, view.rows.rows::<PlanDay>(Span::day(date - 1))?);
        let (load, plan) = (view.rows.summary::<LoadStatus>()?, view.rows.summary::<PlanProgress>()?);
        let readiness = view.readiness(date)?;
        let week = plan.iter().flat_map(|plan| &plan.weeks).find(|week| week.start == date.monday()).cloned();
        let changes = news(view)?;
        let stale = view.freshness.note.iter().map(|note| format!("The data is stale. {note}"));
        let warnings: Vec<String> = stale.chain(view.state.warnings.iter().cloned()).collect();
        let nothing_today = if plan.is_some() {
            "Nothing planned."
        } else {
            "No plan yet: add one with `formd plan import`."
        };
        let sections = [
            (WARNING, warnings.clone()),
            (TODAY, day_lines(view, date, &today)?.unwrap_or(vec![nothing_today.to_owned()])),
            ("Readiness", vec![readiness_line(&readiness, &today)]),
            (YESTERDAY, day_lines(view, date - 1, &yesterday)?.unwrap_or_default()),
            ("Form", load.as_ref().map_or(vec![TsbZone::NoData.to_string()], form_lines)),
            ("This week", week.iter().map(week_line).collect()),
            (RACE, plan.iter().flat_map(|plan| race_lines(plan, date)).collect()),
            (
                "Changed",
                changes.iter().take(MOST_CHANGES).map(Change::text).chain(more(changes.len())).collect(),
            ),
        ];
        let section = |(heading, lines): (_, Vec<String>)| Section {
            heading,
            lines: lines.iter().map(|line| one_line(line)).collect(),
        };
        let workouts = |rows: Vec<Row<PlanDay>>| {
            rows.into_iter().map(|row| Workout { verdict: row.label, detail: row.detail }).collect()
        };
        Ok(Brief {
            date,
            today: workouts(today),
            yesterday: workouts(yesterday),
            readiness,
            form: load.as_ref().map(|load| load.current),
            tsb: load.as_ref().map(|load| load.current.tsb),
            tsb_zone: load.as_ref().map_or(TsbZone::NoData, |load| load.tsb_zone),
            warming_up: load.is_some_and(|load| load.warming_up),
            week,
            days_to_race: plan.as_ref().map(|plan| plan.days_to_race),
            adherence: plan.as_ref().and_then(|plan| plan.adherence),
            projected_finish_minutes: plan.and_then(|plan| plan.projected_finish_minutes),
            changes,
            warnings,
            freshness: view.freshness.clone(),
            sections: sections.into_iter().map(section).filter(|section| !section.lines.is_empty()).collect(),
            phrased: None,
        })
    }

    pub fn has_last_night(&self) -> bool {
        self.readiness.detail.signals.iter().any(|signal| signal.name != SignalName::Form)
    }

    pub fn warn(&mut self, warning: String) {
        match self.sections.first_mut().filter(|section| section.heading == WARNING) {
            Some(section) => section.lines.push(warning.clone()),
            None => self.sections.insert(0, Section { heading: WARNING, lines: vec![warning.clone()] }),
        }
        self.warnings.push(warning);
    }
}

/// The day's workouts with their verdicts, and what else was done. None if there is neither.
fn day_lines(view: &View, day: Day, workouts: &[Row<PlanDay>]) -> Result<Option<Vec<String>>> {
    let line = |row: &Row<PlanDay>| match row.label {
        Verdict::Pending | Verdict::Rest
            if row.qualifiers().is_empty() && row.detail.likely_done_on.is_none() =>
        {
            format!("{}: {}.", row.detail.title(), row.label)
        }
        _ => format!("{}: {}. {}", row.detail.title(), row.verdict_text(), row.detail.reason),
    };
    let mut lines: Vec<String> = workouts.iter().map(line).collect();
    let reason_names_them =
        workouts.iter().any(|row| row.label == Verdict::Missed || row.detail.kind == WorkoutType::Rest);
    for Row { label, detail, .. } in view.rows.rows::<ActivityRow>(Span::day(day))? {
        if label == Counted::Yes && (workouts.is_empty() || detail.unplanned && !reason_names_them) {
            let amount = view
                .units
                .amount(detail.sport, detail.distance_m, detail.duration_s)
                .map(|it| format!(", {it}"));
            let unplanned = if detail.unplanned { "unplanned " } else { "" };
            lines.push(sentence(&format!(
                "{unplanned}{}{}",
                detail.sport.noun(),
                amount.unwrap_or_default()
            )));
        }
    }
    Ok((!lines.is_empty()).then_some(lines))
}

/// What a label means for the day's workout.
pub fn advice(label: Readiness, has_workout: bool) -> Option<&'static str> {
    match label {
        Readiness::Go if has_workout => Some("train as planned"),
        Readiness::Easy if has_workout => Some("keep today's session short and gentle"),
        Readiness::Rest => Some("take the day off"),
        _ => None,
    }
}

fn readiness_line(readiness: &ReadinessAnswer, today: &[Row<PlanDay>]) -> String {
    let advice = advice(readiness.label, today.iter().any(|row| row.label == Verdict::Pending));
    format!(
        "{}{}. {}",
        readiness.label,
        advice.map(|it| format!(": {it}")).unwrap_or_default(),
        readiness.detail.reason
    )
}

fn form_lines(load: &LoadStatus) -> Vec<String> {
    let FormPoint { date, ctl, atl, tsb } = load.current;
    let form = format!(
        "{}: TSB {tsb:+.1} (fitness {ctl:.1}, fatigue {atl:.1}) at the end of {}.",
        load.tsb_zone,
        date.short()
    );
    let so_far = load.today_so_far;
    let so_far = (so_far.load.0 > 0.0)
        .then(|| format!("With today's training so far it would be {:+.1}.", so_far.form.form.tsb));
    [Some(form), so_far, load.note.clone()].into_iter().flatten().collect()
}

fn week_line(week: &Week) -> String {
    let missed = if week.missed > 0 { format!(", {} missed", week.missed) } else { String::new() };
    format!("{} of {} done{missed}; {}.", week.done, count(week.workouts, "workout"), week.volume_text)
}

fn race_lines(plan: &PlanProgress, today: Day) -> Vec<String> {
    let name = plan.race.as_deref().unwrap_or("The plan's last day");
    let when = match plan.race_date - today {
        0 => "is today".to_owned(),
        days @ 1.. => format!("in {}, on {}", count(days, "day"), plan.race_date.short()),
        _ => format!("was on {}", plan.race_date),
    };
    let adherence =
        plan.adherence.map(|share| format!(" Adherence {:.0}%.", share * 100.0)).unwrap_or_default();
    let projection = &plan.projection;
    let finish = projection.finish_text.as_ref().filter(|_| plan.race_date >= today).map(|finish| {
        let basis = match (projection.model, &projection.range_text, projection.confidence) {
            (ProjectionModel::Performance, Some(range), Some(confidence)) => {
                format!("{range}, {confidence} confidence")
            }
            _ => "from the goal and adherence alone".to_owned(),
        };
        let standing = projection.goal_standing.map(|standing| format!(" is {standing}")).unwrap_or_default();
        let goal =
            projection.goal_text.as_ref().map(|goal| format!("; goal {goal}{standing}")).unwrap_or_default();
        format!("Projected {finish} ({basis}){goal}.")
    });
    [Some(format!("{name} {when}.{adherence}")), finish].into_iter().flatten().collect()
}

/// The last day's changes that the rest of the brief does not already tell, newest first.
fn news(view: &View) -> Result<Vec<Change>> {
    let (mut changes, _) = view.changes_since(view.now - TimeDelta::hours(24), 500)?;
    let mut seen = std::collections::HashSet::new();
    changes.retain(|change| {
        let is_news = match change.kind {
            Kind::PlanDay => change.old_label.parse() != Ok(Verdict::Pending) || change.date < view.today - 1,
            Kind::TrainingLoad => change.date >= view.today - 1,
            _ => false,
        };
        seen.insert((change.kind, change.date, change.subject.clone())) && is_news
    });
    Ok(changes)
}

fn more(changes: usize) -> Option<String> {
    (changes > MOST_CHANGES).then(|| format!("And {} more.", changes - MOST_CHANGES))
}
