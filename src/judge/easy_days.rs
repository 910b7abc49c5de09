//! Whether what was meant to be easy has lately been easy.

use super::bands;
use super::plan::Graded;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::judgment::{PlanDay, Row};
use crate::model::labels::{EasyDays, Effort, Intensity, Verdict};
use crate::model::text::count;
use crate::model::volume::{EasyCheck, Tally};
use crate::model::workout::WorkoutType;

const HABIT_DAYS: i64 = 14;

/// The plan's easy and long workouts that were done in the last two weeks.
pub fn done_lately(graded: &Graded, today: Day) -> impl Iterator<Item = &Row<PlanDay>> + Clone {
    let recent = graded.on(Span::ending(today, HABIT_DAYS)).iter().map(|day| &day.row);
    recent.filter(|row| {
        row.label == Verdict::Done && matches!(row.detail.kind, WorkoutType::Easy | WorkoutType::Long)
    })
}

/// By the plan's verdicts or, with none, by the runs that were not hard.
pub fn check(graded: &Graded, tallies: &[Tally], today: Day) -> EasyCheck {
    let recent = Span::ending(today, HABIT_DAYS).cut(tallies, |tally| tally.day);
    let has_effort = |row: &&Row<PlanDay>| {
        let that_day = Span::day(row.detail.moved_to.unwrap_or(row.date)).cut(recent, |tally| tally.day);
        that_day.iter().any(|tally| Some(tally.sport) == row.detail.sport && tally.effort != Effort::Unknown)
    };
    let was_too_hard = |row: &&Row<PlanDay>| row.detail.intensity == Some(Intensity::TooHard);
    let planned = done_lately(graded, today).filter(|row| was_too_hard(row) || has_effort(row));
    let (checked, too_hard) = (planned.clone().count(), planned.filter(was_too_hard).count());
    if checked > 0 {
        let were = if too_hard == 1 { "was" } else { "were" };
        let text =
            format!("{too_hard} of the last two weeks' {} {were} too hard.", count(checked, "easy session"));
        return EasyCheck { label: bands::easy_days(too_hard, checked, true), checked, too_hard, text };
    }
    let runs =
        |effort| recent.iter().filter(|tally| tally.sport == Sport::Run && tally.effort == effort).count();
    let (checked, too_hard) = (runs(Effort::Easy) + runs(Effort::Moderate), runs(Effort::Moderate));
    let label = bands::easy_days(too_hard, checked, false);
    let text = if label == EasyDays::Unknown {
        "The last two weeks have no easy or moderate run with a heart rate or a threshold pace to go by."
            .to_owned()
    } else {
        format!(
            "Leaving out the hard ones, {too_hard} of the last two weeks' {} came out moderate, not easy.",
            count(checked, "run")
        )
    };
    EasyCheck { label, checked, too_hard, text }
}
