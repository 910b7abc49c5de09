//! The morning brief: twenty seconds of reading, from the same answers as the tools.

#[allow(clippy::disallowed_names)]
mod check;
pub mod delivery;
mod lines;
pub mod phrasing;
mod render;

use anyhow::Result;
use chrono::TimeDelta;
use serde::Serialize;

use crate::answers::View;
use crate::answers::day::ReadinessAnswer;
use crate::model::change::Change;
use crate::model::day::{Day, Span};
use crate::model::judgment::{Freshness, PlanDay, Row};
use crate::model::labels::{TsbZone, Verdict};
use crate::model::summary::{FormPoint, Week};
use crate::model::text::one_line;
pub use render::Format;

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

impl From<Row<PlanDay>> for Workout {
    fn from(row: Row<PlanDay>) -> Workout {
        Workout { verdict: row.label, detail: row.detail }
    }
}

impl Section {
    /// None where there is nothing to say.
    fn of(heading: &'static str, lines: &[String]) -> Option<Section> {
        (!lines.is_empty())
            .then(|| Section { heading, lines: lines.iter().map(|line| one_line(line)).collect() })
    }
}

const TODAY: &str = "Today";
const YESTERDAY: &str = "Yesterday";
const RACE: &str = "Race";
const WARNING: &str = "Warning";

impl Brief {
    pub fn read(view: &View) -> Result<Brief> {
        let date = view.today;
        let (today, yesterday) = (view.workouts(Span::day(date))?, view.workouts(Span::day(date - 1))?);
        let (load, plan, readiness) = (view.load()?, view.plan()?, view.readiness(date)?);
        let week = plan
            .iter()
            .flat_map(|plan| &plan.weeks)
            .find(|week| (0..7).contains(&(date - week.start)))
            .cloned();
        let changes = view.news_of_the_last(TimeDelta::hours(24))?;
        let stale = view.freshness.note.iter().map(|note| format!("The data is stale. {note}"));
        let warnings: Vec<String> = stale.chain(view.warnings().iter().cloned()).collect();
        let mut today_lines = lines::day(view, date, &today)?;
        if today_lines.is_empty() {
            let nothing = if plan.is_some() {
                "Nothing planned."
            } else {
                "No plan yet: add one with `formd plan import`."
            };
            today_lines.push(nothing.to_owned());
        }
        let sections = [
            (WARNING, warnings.clone()),
            (TODAY, today_lines),
            ("Readiness", vec![lines::readiness(&readiness)]),
            (YESTERDAY, lines::day(view, date - 1, &yesterday)?),
            ("Form", lines::form(load.as_ref(), view.form_so_far(date)?)),
            ("This week", week.iter().map(lines::week).collect()),
            (RACE, plan.iter().flat_map(lines::race).collect()),
            ("Changed", lines::changes(&changes)),
        ];
        Ok(Brief {
            date,
            today: today.into_iter().map(Workout::from).collect(),
            yesterday: yesterday.into_iter().map(Workout::from).collect(),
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
            sections: sections
                .into_iter()
                .filter_map(|(heading, lines)| Section::of(heading, &lines))
                .collect(),
            phrased: None,
        })
    }

    pub fn has_last_night(&self) -> bool {
        self.readiness.detail.has_the_night()
    }

    pub fn warn(&mut self, warning: String) {
        match self.sections.first_mut().filter(|section| section.heading == WARNING) {
            Some(section) => section.lines.push(warning.clone()),
            None => self.sections.insert(0, Section { heading: WARNING, lines: vec![warning.clone()] }),
        }
        self.warnings.push(warning);
    }
}
