//! A run of days, each with what was planned and what was done.

use anyhow::Result;

use super::View;
use super::activities::{Depth, Listed};
use crate::model::advice::AdvisedChange;
use crate::model::day::{Day, Span};
use crate::model::judgment::{EditedDay, PlanDay, Row};
use crate::model::note::OwnNote;
use crate::model::workout::WorkoutType;

pub struct CalendarDay {
    pub date: Day,
    pub workouts: Vec<Row<PlanDay>>,
    /// Other days' workouts that were done on this one.
    pub made_up: Vec<Row<PlanDay>>,
    pub activities: Vec<Listed>,
    /// What edits did to it.
    pub edits: EditedDay,
    pub advice: Vec<AdvisedChange>,
    pub notes: Vec<OwnNote>,
}

impl CalendarDay {
    /// Its own workouts, less a rest whose day went to making up another.
    pub fn own_workouts(&self) -> impl Iterator<Item = &Row<PlanDay>> {
        self.workouts.iter().filter(|row| row.detail.kind != WorkoutType::Rest || self.made_up.is_empty())
    }

    /// The activities that count for none of these workouts.
    pub fn extra(&self) -> impl Iterator<Item = &Listed> {
        self.activities.iter().filter(|listed| {
            !self
                .workouts
                .iter()
                .chain(&self.made_up)
                .any(|row| row.detail.activity_ids.contains(&listed.activity.id))
        })
    }
}

impl View<'_> {
    pub fn calendar(&self, span: Span) -> Result<Vec<CalendarDay>> {
        let workouts = self.workouts_near(span)?;
        let (activities, edits, notes) =
            (self.counted_activities(span)?, self.edits(span)?, self.notes(span)?);
        let advice = self.advised_changes(Span { from: span.from.max(self.today), ..span })?;
        let day = |date: Day| {
            let only = Span::day(date);
            let trained = only.cut(&activities, |activity| activity.date).iter();
            Ok(CalendarDay {
                date,
                workouts: only.cut(&workouts, |row| row.date).to_vec(),
                made_up: workouts.iter().filter(|row| row.detail.moved_to == Some(date)).cloned().collect(),
                activities: trained
                    .map(|activity| Listed::new(self, activity.clone(), Depth::Figures, &[]))
                    .collect::<Result<_>>()?,
                edits: only
                    .cut(&edits, |row| row.date)
                    .first()
                    .map(|row| row.detail.clone())
                    .unwrap_or_default(),
                advice: only.cut(&advice, |change| change.date).to_vec(),
                notes: only.cut(&notes, |note| note.date).to_vec(),
            })
        };
        span.iter().map(day).collect()
    }

    pub fn calendar_day(&self, date: Day) -> Result<Option<CalendarDay>> {
        Ok(self.calendar(Span::day(date))?.pop())
    }
}
