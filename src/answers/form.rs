//! Form, recovery and the race outlook, which the judge has already worked out whole.

use anyhow::{Context, Result};

use super::View;
use super::arguments::{Detail, NoArguments, arguments};
use super::summary::Summarised;
use crate::judge::freshness;
use crate::model::day::Day;
use crate::model::labels::{Monotony, Ramp, TsbZone};
use crate::model::summary::{
    ChartRange, FormCurve, FormPoint, GoalOutlook, LoadStatus, PastOutlook, RaceHistory, RaceOutlook,
    RaceResult,
};
use crate::model::text::{joined, listing};

/// While another race is ahead.
const RESULT_LEADS_FOR_DAYS: i64 = 7;

impl View<'_> {
    pub fn load(&self) -> Result<Option<LoadStatus>> {
        self.rows.summary()
    }

    pub fn outlook(&self) -> Result<Option<RaceOutlook>> {
        Ok(self.rows.summary()?.map(|outlook| freshness::outlook_on(outlook, self.today)))
    }

    /// Oldest first.
    pub fn past_outlooks(&self) -> Result<Vec<PastOutlook>> {
        Ok(self.rows.summary::<RaceHistory>()?.unwrap_or_default().outlooks)
    }

    pub fn form_curve(&self, range: ChartRange) -> Result<Option<FormCurve>> {
        Ok(self.rows.latest(range.into())?.map(|row| row.detail))
    }
}

pub fn no_load_yet(view: &View) -> String {
    let first_day = "form is known once a day with an activity has closed";
    format!("{}: {}", TsbZone::NoData, view.freshness.note.as_deref().unwrap_or(first_day))
}

pub fn load_status(view: &View, _: NoArguments) -> Result<LoadStatus> {
    view.load()?.with_context(|| no_load_yet(view))
}

arguments!(OutlookOn { detail: Option<Detail> });

pub fn race_outlook(view: &View, OutlookOn { detail }: OutlookOn) -> Result<RaceOutlook> {
    let mut outlook = view.outlook()?.with_context(|| no_load_yet(view))?;
    if detail == Some(Detail::Brief) {
        // All rest on the same effort.
        let of_goal = outlook.goal.as_mut().and_then(|goal| goal.prediction.as_mut());
        outlook.predictions.iter_mut().skip(1).chain(of_goal).for_each(|prediction| prediction.basis.clear());
    }
    Ok(outlook)
}

impl Summarised for LoadStatus {
    fn summary(&self, view: &View) -> String {
        let FormPoint { date, ctl, atl, tsb } = self.current;
        let warming_up = if self.warming_up { ", on a history that is still short" } else { "" };
        let form = format!(
            "Form is {}: TSB {tsb:+.1} (fitness {ctl:.1}, fatigue {atl:.1}) at the end of {}{warming_up}.",
            self.tsb_zone,
            date.short()
        );
        let Some((ramp, label)) = self.ramp_7d.zip(self.ramp_label) else { return form };
        // Volume can jump while fitness, which is slow, has yet to show it.
        let pace = match label {
            Ramp::Steep => "which is too quick",
            _ if view.warns_of_a_jump().unwrap_or(false) => "but the advice warns of a jump in volume",
            _ => "which is not too quick",
        };
        let is_monotonous = self.monotony_label == Some(Monotony::High);
        let monotony = if is_monotonous { "; monotony is high" } else { "" };
        format!("{form} The ramp is {label}, at {ramp:+.1} fitness in 7 days, {pace}{monotony}.")
    }
}

impl Summarised for RaceOutlook {
    fn summary(&self, view: &View) -> String {
        let times: Vec<String> = self
            .predictions
            .iter()
            .map(|prediction| format!("{} for the {}", prediction.finish_s.roughly(), prediction.name))
            .collect();
        let now = if times.is_empty() {
            "There is no basis for a prediction yet.".to_owned()
        } else {
            format!("Today you could run about {}.", listing(&times))
        };
        joined([self.race_text(view.today), Some(now)]).unwrap_or_default()
    }
}

impl RaceOutlook {
    /// Of the race that was just run, or else of the one that the plan aims at.
    fn race_text(&self, today: Day) -> Option<String> {
        let was_run = |goal: &&GoalOutlook| {
            self.result.as_ref().is_some_and(|result| result.race_date >= goal.race_date)
        };
        let ahead = self.goal.as_ref().filter(|goal| goal.race_date >= today && !was_run(goal));
        let is_fresh =
            |result: &&RaceResult| ahead.is_none() || today - result.race_date <= RESULT_LEADS_FOR_DAYS;
        if let Some(result) = self.result.as_ref().filter(is_fresh) {
            return Some(result.text.clone());
        }
        let goal = ahead?;
        let pacing = self.pacing.as_ref().filter(|pacing| pacing.race_date == goal.race_date);
        let clauses = [
            goal.prediction.as_ref().map(|prediction| format!("predicted {}", prediction.spoken_text)),
            goal.goal_text
                .as_ref()
                .zip(goal.chance)
                .map(|(time, chance)| format!("the goal of {time} is {chance}")),
            pacing.map(|pacing| format!("the pace to hold is {}", pacing.pace_text)),
            self.race_day_form.map(|form| format!("form will be {} if the plan is followed", form.tsb_zone)),
        ];
        let clauses: Vec<String> = clauses.into_iter().flatten().collect();
        let race = format!("{} is on {}", goal.race, goal.race_date.short());
        Some(if clauses.is_empty() { format!("{race}.") } else { format!("{race}: {}.", clauses.join("; ")) })
    }
}
