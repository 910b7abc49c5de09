//! The plan's last race, and how its goal stands.

use super::{Predictor, Setback};
use crate::judge::bands;
use crate::judge::plan::edits::Prescription;
use crate::judge::plan::{Graded, GradedDay};
use crate::model::activity::Sport;
use crate::model::labels::{Chance, GoalStanding, Verdict};
use crate::model::summary::GoalOutlook;
use crate::model::text::headline;
use crate::model::units::Measure;

pub fn outlook(graded: &Graded, predictor: &Predictor, setbacks: &[Setback]) -> Option<GoalOutlook> {
    let GradedDay { prescription: race, goal: own_goal, row } = graded.graded_race()?;
    let is_one_leg = graded.goal.is_some() && own_goal.is_none();
    let prediction = predictor.of_race(&race.workout).filter(|_| !is_one_leg);
    let against = graded.goal.zip(prediction.as_ref());
    let standing =
        against.map(|(goal, predicted)| bands::goal_standing(goal, predicted.low_s, predicted.high_s));
    // A goal that is slower than the whole range has been lowered enough.
    let doubt = doubt(graded, race, setbacks)
        .filter(|_| row.label != Verdict::Done)
        .filter(|_| standing != Some(GoalStanding::Conservative) || race.excused.is_some());
    let chance = match doubt {
        Some(_) => graded.goal.map(|_| Chance::InDoubt),
        None => against.map(|(goal, predicted)| bands::chance(goal / predicted.finish_s)),
    };
    Some(GoalOutlook {
        race: headline(&race.workout.text),
        race_date: race.date,
        distance_m: race.workout.race_distance().map(|distance| distance.rounded(1)),
        goal_s: graded.goal,
        goal_text: graded.goal.map(|goal| goal.to_string()),
        prediction,
        // "In range" would read as "on track".
        standing: standing.filter(|standing| doubt.is_none() || *standing == GoalStanding::Ambitious),
        chance,
        doubt,
    })
}

fn doubt(graded: &Graded, race: &Prescription, setbacks: &[Setback]) -> Option<String> {
    if race.excused.is_some() {
        return Some(format!(
            "The race's day is excused. If you will race after all, `formd plan reset {}` undoes that.",
            race.date
        ));
    }
    let matters = |setback: &&Setback| [setback.sport, Sport::Other].contains(&race.workout.sport);
    let has_goal = graded.goal.is_some();
    let why =
        setbacks.iter().rev().filter(matters).find_map(|setback| setback.doubt_of(race.date, has_goal))?;
    Some(match graded.goal {
        Some(goal) => format!(
            "The goal of {goal} is in doubt: {why}. Lower it with `formd plan goal`, or choose a later race."
        ),
        None => {
            format!("The race is in doubt: {why}. Lower your aim to finishing it, or choose a later race.")
        }
    })
}
