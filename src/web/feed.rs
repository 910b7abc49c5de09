//! `/plan.ics`: an all-day event for each workout.

use anyhow::Result;
use icalendar::{Calendar, Component, Event, EventLike};

use crate::answers::View;
use crate::model::labels::Verdict;
use crate::model::text::printable;
use crate::model::workout::WorkoutType;

pub fn plan(view: &View) -> Result<String> {
    let mut calendar = Calendar::new();
    calendar.name("Training plan");
    let workouts = view.workouts_with_lasting_ids()?;
    for (id, row) in workouts.iter().filter(|(_, row)| row.detail.kind != WorkoutType::Rest) {
        let is_plain = row.label == Verdict::Pending && !row.has_remark();
        let summary = if is_plain {
            row.detail.title()
        } else {
            format!("{} [{}]", row.detail.title(), row.verdict_text())
        };
        let event = Event::new()
            .uid(&format!("{id}@formd"))
            .timestamp(view.freshness.judged_at.unwrap_or(view.now))
            .starts(row.date.date())
            .ends((row.date + 1).date())
            .summary(&summary)
            .description(&printable(&format!("{}\n{}", row.detail.prescribed, row.detail.reason)))
            .add_property("TRANSP", "TRANSPARENT")
            .done();
        calendar.push(event);
    }
    Ok(calendar.to_string())
}
