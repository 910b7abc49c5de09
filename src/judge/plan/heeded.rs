//! Says so where a workout fell short because the athlete heeded that morning's readiness.

use super::Graded;
use crate::model::day::Span;
use crate::model::judgment::{ReadinessDay, Row};
use crate::model::labels::{Execution, Intensity, Readiness, Verdict};
use crate::model::workout::WorkoutType;

impl Graded {
    /// The verdict stays what it is. `mornings` are in date order.
    pub fn credit_heeded(&mut self, mornings: &[Row<ReadinessDay>]) {
        for day in self.days.iter_mut().filter(|day| !day.prescription.workout.is_race()) {
            let Some(morning) = Span::day(day.row.date).cut(mornings, |morning| morning.date).first() else {
                continue;
            };
            let done = &mut day.row.detail;
            let did_less = matches!(done.execution, Some(Execution::Short | Execution::Walked))
                || done.intensity == Some(Intensity::TooEasy);
            let went_hard = match done.intensity {
                Some(Intensity::TooHard) => true,
                Some(Intensity::AsPrescribed) => {
                    matches!(done.kind, WorkoutType::Tempo | WorkoutType::Intervals)
                }
                _ => false,
            };
            let was_heeded = match (day.row.label, morning.label) {
                (Verdict::Done, Readiness::Easy | Readiness::Rest) => {
                    did_less && !went_hard && done.moved_to.is_none()
                }
                (Verdict::Missed, Readiness::Rest) => true,
                _ => false,
            };
            if was_heeded {
                done.reason += &format!(
                    " Doing less followed the advice: readiness was {} that morning.",
                    morning.label
                );
            }
        }
    }
}
