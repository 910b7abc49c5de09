//! Everything about one day.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::View;
use super::activities::{Depth, Listed};
use super::arguments::{Date, Detail, arguments};
use super::calendar::CalendarDay;
use super::summary::{Summarised, followed_by, some_of};
use crate::model::activity_row::ActivityRow;
use crate::model::advice::AdvisedChange;
use crate::model::change::Change;
use crate::model::day::{Day, Span};
use crate::model::judgment::{Baseline, EditedDay, PlanDay, PlanOrigin, ReadinessDay, Row, TrainingLoad};
use crate::model::labels::{Counted, Position, Readiness, TsbZone, Verdict};
use crate::model::metric::Metric;
use crate::model::note::{DayNotes, OwnNote};
use crate::model::summary::{FormPoint, Recovery, TodaySoFar};
use crate::model::units::round;

/// In days: as far as the settings let an activity be from its workout.
const FURTHEST_MOVE: i64 = 14;

#[derive(Serialize, JsonSchema)]
pub struct Snapshot {
    date: Day,
    /// What to do, if the day is today.
    #[serde(skip_serializing_if = "Option::is_none")]
    today_text: Option<String>,
    workouts: Vec<GradedWorkout>,
    /// How the day differs from the plan as it was imported.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edits: Vec<String>,
    activities: Vec<Listed>,
    set_aside: Vec<Listed>,
    /// The athlete's own words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<OwnNote>,
    /// At the end of the day or, while it is open, of the last closed day before it.
    form: Option<FormPoint>,
    tsb_zone: TsbZone,
    #[serde(skip_serializing_if = "Option::is_none")]
    today_so_far: Option<TodaySoFar>,
    metrics: Vec<PlacedReading>,
    readiness: ReadinessAnswer,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
    #[serde(skip)]
    verdicts: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct GradedWorkout {
    id: String,
    verdict: Verdict,
    #[serde(flatten)]
    detail: PlanDay,
    past_verdicts: Vec<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<AdvisedChange>,
}

#[derive(Serialize, JsonSchema)]
pub struct PlacedReading {
    pub metric: Metric,
    value: f64,
    pub value_text: String,
    pub position: Position,
    #[serde(flatten)]
    baseline: Baseline,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ReadinessAnswer {
    pub label: Readiness,
    #[serde(flatten)]
    pub detail: ReadinessDay,
}

impl ReadinessAnswer {
    fn clause(&self) -> Option<String> {
        match (self.label, &self.detail.advice) {
            (Readiness::Unknown, _) => None,
            (label, Some(advice)) if self.is_overruled() => {
                Some(format!("readiness is {label}, but {advice}"))
            }
            (label, _) => Some(format!("readiness is {label}")),
        }
    }

    /// Whether the signals are fine, and the athlete is held back all the same.
    pub fn is_overruled(&self) -> bool {
        self.label == Readiness::Go
            && self.detail.advice.as_ref().is_some_and(|advice| !advice.ends_with("as planned"))
    }
}

impl View<'_> {
    pub fn readiness(&self, date: Day) -> Result<ReadinessAnswer> {
        let why =
            if date > self.today { "That day has not come yet." } else { "That day has not been judged." };
        let none = ReadinessAnswer {
            label: Readiness::Unknown,
            detail: ReadinessDay { reason: why.to_owned(), signals: Vec::new(), advice: None },
        };
        let row = self.rows.rows::<ReadinessDay>(Span::day(date))?.pop();
        Ok(row.map_or(none, |row| ReadinessAnswer { label: row.label, detail: row.detail }))
    }

    /// Whether the athlete's nights have been measured lately.
    pub fn has_nights(&self) -> Result<bool> {
        let latest = |metric: Metric| self.rows.latest::<Recovery>(metric.into());
        Ok(latest(Metric::SleepHours)?.is_some() || latest(Metric::Hrv)?.is_some())
    }

    /// Oldest first.
    pub fn notes(&self, span: Span) -> Result<Vec<OwnNote>> {
        Ok(self.rows.rows::<DayNotes>(span)?.into_iter().flat_map(|row| row.detail.notes).collect())
    }

    /// What edits did to each day, by date.
    pub fn edits(&self, span: Span) -> Result<Vec<Row<EditedDay>>> {
        self.rows.rows(span)
    }

    /// Of every plan, by date.
    pub fn workouts(&self, span: Span) -> Result<Vec<Row<PlanDay>>> {
        self.rows.rows(span)
    }

    /// Those that may have been done on one of these days.
    pub(super) fn workouts_near(&self, span: Span) -> Result<Vec<Row<PlanDay>>> {
        self.workouts(Span { from: span.from - FURTHEST_MOVE, to: span.to + FURTHEST_MOVE })
    }

    /// The workouts that an activity counts for.
    pub fn workouts_paid_by(&self, activity: &ActivityRow) -> Result<Vec<Row<PlanDay>>> {
        let mut near = self.workouts_near(Span::day(activity.date))?;
        near.retain(|row| row.detail.activity_ids.contains(&activity.id));
        Ok(near)
    }

    /// Every workout, with a name that it keeps wherever it is moved, and that no other athlete's has.
    pub fn workouts_with_lasting_ids(&self) -> Result<Vec<(String, Row<PlanDay>)>> {
        let store = self.rows.store_id()?;
        let moved = self.rows.rows::<PlanOrigin>(Span::ALL)?;
        let origins: HashMap<&str, &str> =
            moved.iter().map(|row| (row.subject.as_str(), row.detail.origin.as_str())).collect();
        let named = |row: Row<PlanDay>| {
            let origin = origins.get(row.subject.as_str()).copied().unwrap_or(&row.subject);
            (format!("{origin}-{store}"), row)
        };
        Ok(self.workouts(Span::ALL)?.into_iter().map(named).collect())
    }

    /// How a day's verdicts have changed, oldest first.
    pub fn verdict_changes(&self, date: Day) -> Result<Vec<Change>> {
        self.rows.verdict_changes_of(date)
    }

    /// What the day's training makes of form, while it is the day that was last judged.
    pub fn form_so_far(&self, date: Day) -> Result<Option<TodaySoFar>> {
        Ok(self.load()?.map(|load| load.today_so_far).filter(|so_far| so_far.form.form.date == date))
    }

    /// Each against the athlete's usual range.
    pub fn readings(&self, date: Day) -> Result<Vec<PlacedReading>> {
        Ok(self.rows.rows(Span::day(date))?.iter().filter_map(|row| self.placed(row)).collect())
    }

    fn placed(&self, row: &Row<Baseline>) -> Option<PlacedReading> {
        let (metric, value): (Metric, f64) = (row.subject.parse().ok()?, row.value?);
        let value_text = metric.text(value, self.units);
        Some(PlacedReading {
            metric,
            value: round(value, 2),
            value_text,
            position: row.label,
            baseline: row.detail,
        })
    }
}

arguments!(OneDay {
    /// Default: today
    date: Option<Date>,
    detail: Option<Detail>,
});

pub(super) fn snapshot(view: &View, OneDay { date, detail }: OneDay) -> Result<Snapshot> {
    let date = view.day_of(date)?.unwrap_or(view.today);
    let is_brief = detail == Some(Detail::Brief);
    let changes = view.verdict_changes(date)?;
    let advised = view.advised_changes(Span::day(date))?;
    let workout = |row: Row<PlanDay>| GradedWorkout {
        advice: advised.iter().find(|change| change.id == row.subject).cloned(),
        past_verdicts: changes.iter().filter(|change| change.subject == row.subject).cloned().collect(),
        id: row.subject,
        verdict: row.label,
        // Its reason sums up the steps and the repeats.
        detail: if is_brief {
            PlanDay { steps: Vec::new(), repeats: Vec::new(), ..row.detail }
        } else {
            row.detail
        },
    };
    let mut activities = view.rows.rows::<ActivityRow>(Span::day(date))?;
    activities.sort_by_key(|row| row.detail.start);
    let listed = |label| {
        let rows = activities.iter().filter(|row| row.label == label);
        rows.map(|row| Listed::new(view, row.detail.clone(), Depth::Figures, &[])).collect::<Result<_>>()
    };
    let form = view.rows.on_or_before::<TrainingLoad>(date)?;
    let point = |Row { date, detail, .. }: &Row<TrainingLoad>| FormPoint {
        date: *date,
        ctl: round(detail.ctl, 1),
        atl: round(detail.atl, 1),
        tsb: detail.tsb_shown,
    };

    Ok(Snapshot {
        date,
        today_text: if date == view.today { Some(view.today_text()?) } else { None },
        workouts: view.workouts(Span::day(date))?.into_iter().map(workout).collect(),
        verdicts: if date == view.today {
            Vec::new()
        } else {
            view.calendar_day(date)?.iter().flat_map(verdicts).collect()
        },
        edits: view.edits(Span::day(date))?.into_iter().flat_map(|row| row.detail.texts).collect(),
        activities: listed(Counted::Yes)?,
        set_aside: listed(Counted::SetAside)?,
        notes: view.notes(Span::day(date))?,
        tsb_zone: form.as_ref().map_or(TsbZone::NoData, |row| row.label),
        form: form.as_ref().map(point),
        today_so_far: view.form_so_far(date)?,
        metrics: if is_brief { Vec::new() } else { view.readings(date)? },
        readiness: view.readiness(date)?,
        note: (date > view.today)
            .then_some("That day has not come: form is the last closed day's. race_outlook has race day's."),
    })
}

impl Summarised for Snapshot {
    fn summary(&self, _: &View) -> String {
        let mut longest_first: Vec<&Listed> = self.activities.iter().collect();
        longest_first.sort_by_key(|listed| Reverse(listed.activity.duration_s.unwrap_or_default().0 as u64));
        let trained =
            (!longest_first.is_empty()).then(|| some_of(longest_first.into_iter().map(Listed::text)));
        let date = self.date.short();
        let (opening, closing) = match &self.today_text {
            Some(today) => (today.clone(), trained.or_else(|| self.readiness.clause())),
            None if !self.verdicts.is_empty() => {
                (format!("{date}, {}.", some_of(self.verdicts.iter().cloned())), trained)
            }
            None if trained.is_some() => (format!("No workout was planned for {date}."), trained),
            None => (format!("{date} has no workout and no activity."), None),
        };
        closing.map_or(opening.clone(), |closing| followed_by(&opening, &closing))
    }
}

/// A clause for each workout of a day, and for each of another day that was done on it.
fn verdicts(day: &CalendarDay) -> Vec<String> {
    let own = day.own_workouts().map(|row| format!("{}: {}", row.detail.title(), row.verdict_text()));
    let made_up = day
        .made_up
        .iter()
        .map(|row| format!("{} of {}: {}", row.detail.title(), row.date.short(), row.verdict_text()));
    own.chain(made_up).collect()
}
