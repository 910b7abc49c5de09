//! How the last planned race went, against its goal and what was predicted on its eve.

use super::Predictor;
use super::evidence::Evidence;
use crate::judge::activities::Activity;
use crate::judge::plan::{Graded, against_goal};
use crate::model::day::{Day, Span};
use crate::model::labels::{Execution, Verdict};
use crate::model::summary::RaceResult;
use crate::model::text::headline;
use crate::model::units::Units;

const TOLD_FOR_DAYS: i64 = 365;

pub fn of_last_race(
    graded: &Graded,
    activities: &[Activity],
    units: Units,
    today: Day,
) -> Option<RaceResult> {
    let past = graded.on(Span::ending(today, TOLD_FOR_DAYS));
    let day =
        past.iter().rfind(|day| day.prescription.workout.is_race() && day.row.label == Verdict::Done)?;
    let (race, done) = (&day.prescription.workout, &day.row.detail);
    let date = done.moved_to.unwrap_or(day.row.date);
    let finish = done.finish_s;
    let prediction = Predictor { evidence: Evidence::on(activities, date - 1), units }.of_race(race);

    let mut text = format!("{} on {}: ", headline(&race.text), date.short());
    match finish {
        Some(finish) => {
            text += &finish.to_string();
            text.extend(day.goal.map(|goal| format!(", {}", against_goal(finish, goal))));
            text.extend(
                prediction
                    .as_ref()
                    .map(|predicted| format!("; the prediction was about {}", predicted.finish_s.roughly())),
            );
        }
        None if done.execution == Some(Execution::Short) => {
            text += "not finished";
            text.extend(done.actual_text.as_ref().map(|actual| format!(", after {actual}")));
        }
        None => text += "done, with no time for the race alone",
    }
    Some(RaceResult {
        race: headline(&race.text),
        race_date: date,
        finish_s: finish,
        goal_s: day.goal,
        predicted_s: prediction.map(|prediction| prediction.finish_s),
        text: text + ".",
    })
}
