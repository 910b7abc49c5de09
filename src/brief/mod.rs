//! The morning brief: a coach's note, and twenty seconds of reading, from the same answers as the tools.

#[allow(clippy::disallowed_names)]
pub mod check;
pub mod delivery;
mod lines;
mod past;
pub mod phrasing;
mod race;
mod render;

use anyhow::Result;
use chrono::TimeDelta;
use serde::Serialize;

use crate::answers::View;
use crate::answers::advice::Advice;
use crate::answers::day::ReadinessAnswer;
use crate::model::advice::Topic;
use crate::model::change::Change;
use crate::model::day::{Day, Span};
use crate::model::judgment::{Freshness, PlanDay, Row};
use crate::model::labels::{Execution, Readiness, TsbZone, Verdict};
use crate::model::summary::{FormPoint, LoadStatus, Pacing, PlanProgress, RaceOutlook, RaceResult, Week};
use crate::model::text::one_line;
pub use render::Format;

#[derive(Debug, Clone, Serialize)]
pub struct Brief {
    pub date: Day,
    pub advice: Advice,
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
    pub pacing: Option<Pacing>,
    pub result: Option<RaceResult>,
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    pub freshness: Freshness,
    /// The brief in words. Every format is laid out from these.
    pub sections: Vec<Section>,
    /// A model's wording, where one is set and its text passed the check.
    pub phrased: Option<String>,
    #[serde(skip)]
    has_nights: bool,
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
        let (load, plan, outlook) = (view.load()?, view.plan()?, view.outlook()?);
        let mut brief = Brief {
            date,
            advice: view.advice()?,
            today: today.iter().cloned().map(Workout::from).collect(),
            yesterday: yesterday.iter().cloned().map(Workout::from).collect(),
            readiness: view.readiness(date)?,
            form: load.as_ref().map(|load| load.current),
            tsb: load.as_ref().map(|load| load.current.tsb),
            tsb_zone: load.as_ref().map_or(TsbZone::NoData, |load| load.tsb_zone),
            warming_up: load.as_ref().is_some_and(|load| load.warming_up),
            week: past::planned_week(plan.as_ref(), view.week_of(date)).cloned(),
            days_to_race: plan.as_ref().map(|plan| plan.days_to_race),
            adherence: plan.as_ref().and_then(|plan| plan.adherence),
            projected_finish_minutes: plan.as_ref().and_then(|plan| plan.projected_finish_minutes),
            pacing: outlook.as_ref().and_then(|outlook| outlook.pacing.clone()),
            result: plan.as_ref().and_then(|plan| plan.result.clone()),
            changes: view.news_of_the_last(TimeDelta::hours(24))?,
            warnings: staleness(view).into_iter().chain(view.warnings().iter().cloned()).collect(),
            freshness: view.freshness.clone(),
            sections: Vec::new(),
            phrased: None,
            has_nights: view.has_nights()?,
        };
        brief.sections = brief.in_words(view, &Read { today, yesterday, load, plan, outlook })?;
        Ok(brief)
    }

    /// Stale data comes first, since it puts every other line in doubt.
    fn in_words(&self, view: &View, read: &Read) -> Result<Vec<Section>> {
        let (date, plan, load) = (self.date, read.plan.as_ref(), read.load.as_ref());
        let week = view.week_of(date);
        let last_week = if date == week.from { past::week(view, plan, week.previous())? } else { Vec::new() };
        let awaits_yesterday = |row: &Row<PlanDay>| row.detail.execution == Some(Execution::AwaitingSync);
        let mut told = vec![Topic::Goal];
        told.extend(read.yesterday.iter().any(awaits_yesterday).then_some(Topic::AwaitingSync));
        let sections = [
            (WARNING, staleness(view).into_iter().collect()),
            (TODAY, self.on_today(view, read)?),
            (YESTERDAY, past::day(view, date - 1, &read.yesterday, |_| true)?),
            ("Next", lines::next(&self.advice)),
            ("Advice", lines::advice(&self.advice, &told)),
            (
                "Readiness",
                self.tells_readiness().then(|| lines::readiness(&self.readiness)).into_iter().collect(),
            ),
            ("Form", lines::form(load, view.form_so_far(date)?, &self.changes)),
            ("Last week", last_week),
            ("This week", past::week(view, plan, week)?),
            (RACE, plan.iter().flat_map(|plan| race::lines(plan, read.outlook.as_ref(), date)).collect()),
            ("Changed", lines::changes(&self.changes, load)),
            ("Data", view.freshness.attribution.iter().cloned().collect()),
            (WARNING, view.warnings().to_vec()),
        ];
        Ok(sections.into_iter().filter_map(|(heading, lines)| Section::of(heading, &lines)).collect())
    }

    /// What to do, and then what is done already.
    fn on_today(&self, view: &View, read: &Read) -> Result<Vec<String>> {
        let mut lines = vec![self.advice.guidance.today_text.clone()];
        if let Some(pacing) = self.pacing.as_ref().filter(|pacing| pacing.race_date == self.date) {
            lines.extend(race::on_the_day(pacing, read.plan.as_ref()));
        }
        let is_done = |row: &Row<PlanDay>| {
            row.label == Verdict::Done || row.detail.execution == Some(Execution::TrainedOnRestDay)
        };
        lines.extend(past::day(view, self.date, &read.today, is_done)?);
        Ok(lines)
    }

    /// For someone whose nights are never measured, `unknown` is no news.
    fn tells_readiness(&self) -> bool {
        self.has_nights || self.readiness.label != Readiness::Unknown
    }

    pub fn awaits_last_night(&self) -> bool {
        self.has_nights && !self.readiness.detail.has_the_night()
    }

    pub fn warn(&mut self, warning: String) {
        match self.sections.last_mut().filter(|section| section.heading == WARNING) {
            Some(section) => section.lines.push(warning.clone()),
            None => self.sections.push(Section { heading: WARNING, lines: vec![warning.clone()] }),
        }
        self.warnings.push(warning);
    }
}

/// The answers that the words need, and that the brief does not carry whole.
struct Read {
    today: Vec<Row<PlanDay>>,
    yesterday: Vec<Row<PlanDay>>,
    load: Option<LoadStatus>,
    plan: Option<PlanProgress>,
    outlook: Option<RaceOutlook>,
}

fn staleness(view: &View) -> Option<String> {
    view.freshness.note.as_ref().map(|note| format!("The data is stale. {note}"))
}
