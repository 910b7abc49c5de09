//! The race: the countdown, how the goal stands, the pace to hold, and the result.

use crate::model::day::Day;
use crate::model::labels::Chance;
use crate::model::summary::{Pacing, PacingBasis, PlanProgress, Projection, RaceOutlook};
use crate::model::text::count;

const PACING_FROM_DAYS: i64 = 6;
const RESULT_FOR_DAYS: i64 = 14;

pub fn lines(plan: &PlanProgress, outlook: Option<&RaceOutlook>, today: Day) -> Vec<String> {
    if let Some(result) =
        plan.result.as_ref().filter(|result| result.race_date >= plan.race_date || plan.days_to_race < 0)
    {
        // Today's and yesterday's lines have their own verdicts.
        let is_to_tell = (2..=RESULT_FOR_DAYS).contains(&(today - result.race_date));
        return is_to_tell.then(|| result.text.clone()).into_iter().collect();
    }
    let pacing = outlook
        .and_then(|outlook| outlook.pacing.as_ref())
        .filter(|pacing| pacing.race_date == plan.race_date);
    let lines = [
        countdown(plan),
        projection(&plan.projection),
        outlook.and_then(|outlook| outlook.goal.as_ref()?.doubt.clone()),
        pacing
            .filter(|_| (1..=PACING_FROM_DAYS).contains(&plan.days_to_race))
            .map(|pacing| pacing.text.clone()),
    ];
    lines.into_iter().flatten().collect()
}

/// None where the lines on today or tomorrow name the race.
fn countdown(plan: &PlanProgress) -> Option<String> {
    let name = plan.race.as_deref().unwrap_or("The plan ends");
    let adherence =
        plan.adherence.map(|share| format!(" Adherence {:.0}%.", share * 100.0)).unwrap_or_default();
    (plan.days_to_race > 1).then(|| {
        format!("{name} in {}, on {}.{adherence}", count(plan.days_to_race, "day"), plan.race_date.short())
    })
}

fn projection(projection: &Projection) -> Option<String> {
    let finish = projection.spoken_text.as_ref()?;
    let basis = match projection.confidence {
        Some(confidence) => format!("{confidence} confidence"),
        None => "from the goal and adherence alone".to_owned(),
    };
    let goal = match (&projection.goal_text, projection.goal_chance) {
        // The line on the doubt names the goal, and a projection that rests on the goal would contradict it.
        (_, Some(Chance::InDoubt)) => projection.confidence.map(|_| String::new())?,
        (None, _) => String::new(),
        (Some(goal), Some(Chance::AboutEven)) => format!("; the chance of the goal of {goal} is about even"),
        (Some(goal), Some(chance)) => format!("; the goal of {goal} is {chance}"),
        (Some(goal), None) => format!("; the goal is {goal}"),
    };
    Some(format!("Projected {finish}, {basis}{goal}."))
}

/// For the morning of a race, after the advice has named it and its pace.
pub fn on_the_day(pacing: &Pacing, plan: Option<&PlanProgress>) -> Vec<String> {
    let mut lines = Vec::new();
    let is_told_elsewhere = pacing.basis == PacingBasis::Prediction
        || plan.is_some_and(|plan| plan.race_date == pacing.race_date);
    lines.extend(
        pacing
            .predicted_text
            .as_ref()
            .filter(|_| !is_told_elsewhere)
            .map(|time| format!("Predicted: {time}.")),
    );
    if let [marks @ .., _finish] = pacing.splits.as_slice()
        && !marks.is_empty()
    {
        lines.push(format!(
            "Splits: {}.",
            marks.iter().map(|split| split.text.as_str()).collect::<Vec<_>>().join(", ")
        ));
    }
    lines
}
