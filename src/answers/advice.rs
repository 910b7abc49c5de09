//! What to do next.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::View;
use super::arguments::{Detail, arguments};
use super::summary::{Summarised, followed_by};
use crate::model::advice::{
    ADAPT_COMMAND, AdviceStatus, AdvisedChange, Finding, Guidance, Proposal, Review, Topic, with_new_reasons,
};
use crate::model::day::{Day, Span};
use crate::model::judgment::Row;
use crate::model::labels::Execution;
use crate::model::text::listing;
use crate::model::workout::WorkoutType;

const CHANGES_IN_BRIEF: usize = 10;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Advice {
    pub date: Day,
    pub status: AdviceStatus,
    #[serde(flatten)]
    pub guidance: Guidance,
    pub changes: Vec<AdvisedChange>,
    /// The athlete runs this to apply the changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<&'static str>,
    /// In brief: how many are left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    more_changes: Option<usize>,
}

impl View<'_> {
    pub fn advice(&self) -> Result<Advice> {
        let changes = self.advised_changes(Span { from: self.today, ..Span::ALL })?;
        let judged = self.rows.latest::<Guidance>("")?;
        let status = match judged.as_ref().map(|row| row.label) {
            Some(AdviceStatus::Adjust) if changes.is_empty() => AdviceStatus::AsPlanned,
            Some(status) => status,
            None if self.plan()?.is_some() => AdviceStatus::AsPlanned,
            None => AdviceStatus::NoPlan,
        };
        let guidance = self.for_today(judged)?;
        let command = (!changes.is_empty()).then_some(ADAPT_COMMAND);
        Ok(Advice { date: self.today, status, guidance, changes, command, more_changes: None })
    }

    pub(super) fn warns_of_a_jump(&self) -> Result<bool> {
        let judged = self.rows.latest::<Guidance>("")?;
        Ok(judged.is_some_and(|row| {
            row.detail.notes.iter().any(|note| matches!(note.topic, Topic::Ramp | Topic::Spike))
        }))
    }

    pub fn today_text(&self) -> Result<String> {
        Ok(self.for_today(self.rows.latest("")?)?.today_text)
    }

    /// Another day's words must not pass for today's.
    fn for_today(&self, judged: Option<Row<Guidance>>) -> Result<Guidance> {
        match judged.filter(|row| row.date >= self.today) {
            Some(row) => Ok(row.detail),
            None => Ok(Guidance { today_text: self.unjudged_today()?, ..Guidance::default() }),
        }
    }

    pub fn advised_changes(&self, span: Span) -> Result<Vec<AdvisedChange>> {
        Ok(self.rows.rows::<Proposal>(span)?.into_iter().map(AdvisedChange::from).collect())
    }

    /// What a coach would question in the plan.
    pub fn review(&self) -> Result<Vec<Finding>> {
        Ok(self.rows.summary::<Review>()?.unwrap_or_default().findings)
    }

    fn unjudged_today(&self) -> Result<String> {
        if self.plan()?.is_none() {
            return Ok(
                "There is no advice for today yet, and no plan; `formd plan import` adds one.".to_owned()
            );
        }
        let mut planned = self.workouts(Span::day(self.today))?;
        planned.retain(|row| {
            row.detail.kind != WorkoutType::Rest && row.detail.execution != Some(Execution::Excused)
        });
        let titles: Vec<String> = planned.iter().map(|row| row.detail.title()).collect();
        let planned = if titles.is_empty() { "no workout".to_owned() } else { listing(&titles) };
        Ok(format!(
            "The plan asks for {planned}. Today has not been judged, so there is no advice on it yet."
        ))
    }
}

arguments!(AdviceOn {
    /// brief: the first changes, each reason once
    detail: Option<Detail>,
});

pub(super) fn training_advice(view: &View, AdviceOn { detail }: AdviceOn) -> Result<Advice> {
    let mut advice = view.advice()?;
    if detail == Some(Detail::Brief) {
        let changes = with_new_reasons(&advice.changes).into_iter().take(CHANGES_IN_BRIEF);
        let with_reason = |(change, reason): (&AdvisedChange, String)| AdvisedChange {
            proposal: Proposal { reason, ..change.proposal.clone() },
            ..change.clone()
        };
        let kept: Vec<AdvisedChange> = changes.map(with_reason).collect();
        advice.more_changes = Some(advice.changes.len() - kept.len()).filter(|more| *more > 0);
        advice.changes = kept;
    }
    Ok(advice)
}

impl Summarised for Advice {
    fn summary(&self, _: &View) -> String {
        let today = &self.guidance.today_text;
        let Some((command, first)) = self.command.zip(self.changes.first()) else { return today.clone() };
        let changes = match self.changes.len() + self.more_changes.unwrap_or(0) {
            1 => "one change".to_owned(),
            several => format!("{several} changes, first"),
        };
        followed_by(
            today,
            &format!("the advice, which `{command}` applies, is {changes} on {}", first.text()),
        )
    }
}
