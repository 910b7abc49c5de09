//! A plan or a text as it was understood, for programs.

use anyhow::Result;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::output::say;
use crate::model::activity::Sport;
use crate::model::advice::Finding;
use crate::model::day::Day;
use crate::model::steps::Step;
use crate::model::text::json_text;
use crate::model::units::{Measure, Metres, Seconds, Units};
use crate::model::workout::{Workout, WorkoutType};

/// Its fields are those of `plan_day`.
#[skip_serializing_none]
#[derive(Serialize)]
struct Understood<'a> {
    date: Option<Day>,
    prescribed: &'a str,
    sport: Option<Sport>,
    #[serde(rename = "type")]
    kind: WorkoutType,
    target_m: Option<Metres>,
    target_s: Option<Seconds>,
    target_text: Option<String>,
    steps: &'a [Step],
}

pub fn print<'a>(
    workouts: impl Iterator<Item = (Option<Day>, &'a Workout)>,
    warnings: &[String],
    review: Option<&[Finding]>,
    units: Units,
) -> Result<()> {
    let understood = |(date, workout): (Option<Day>, &'a Workout)| Understood {
        date,
        prescribed: &workout.text,
        sport: (!workout.is_rest()).then_some(workout.sport),
        kind: workout.kind,
        target_m: workout.distance.map(|distance| distance.rounded(3)),
        target_s: workout.duration.map(|duration| duration.rounded(1)),
        target_text: workout.target_text(units),
        steps: &workout.steps,
    };
    let workouts = serde_json::to_value(workouts.map(understood).collect::<Vec<_>>())?;
    let mut fields = serde_json::json!({ "workouts": workouts, "warnings": warnings });
    if let Some(findings) = review {
        fields["notes"] = serde_json::to_value(findings)?;
    }
    say(json_text(&fields));
    Ok(())
}
