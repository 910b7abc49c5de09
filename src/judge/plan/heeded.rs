//! Says so where a workout fell short because the athlete heeded that morning's readiness.

use super::Graded;
use crate::judge::readiness::Mornings;
use crate::model::labels::{Execution, Intensity, Readiness, Verdict};
use crate::model::workout::WorkoutType;

impl Graded {
    /// The verdict stays what it is.
    pub fn credit_heeded(&mut self, mornings: &Mornings) {
        for day in self.days.iter_mut().filter(|day| !day.prescription.workout.is_race()) {
            let morning = mornings.on(day.row.date);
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
            let was_heeded = match (day.row.label, morning) {
                (Verdict::Done, Readiness::Easy | Readiness::Rest) => {
                    did_less && !went_hard && done.moved_to.is_none()
                }
                (Verdict::Missed, Readiness::Rest) => true,
                _ => false,
            };
            if was_heeded {
                done.reason +=
                    &format!(" Doing less followed the advice: readiness was {morning} that morning.");
            }
        }
    }
}
