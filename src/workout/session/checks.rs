//! What is doubtful or impossible in a workout as a whole.

use anyhow::{Result, ensure};

use crate::model::activity::Sport;
use crate::model::steps::{self, Role, leaves};
use crate::model::target::Target;
use crate::model::text::{headline, listing};
use crate::model::units::{Metres, Unit};
use crate::model::workout::Workout;
use crate::workout::cells::{Columns, Given};
use crate::workout::figures::Figures;
use crate::workout::grammar::{Aim, Clause, words_of};
use crate::workout::naming;
use crate::workout::words::Term;

const LONGEST_SWIM: Metres = Metres(50_000.0);
const LONGEST_USUAL_SWIM: Metres = Metres(10_000.0);

const MOST_QUOTED: usize = 6;

pub fn not_used(figures: &[String]) -> Option<String> {
    let mut quoted: Vec<String> = figures.iter().map(|figure| format!("{figure:?}")).collect();
    quoted.dedup();
    if quoted.len() > MOST_QUOTED {
        let more = quoted.split_off(MOST_QUOTED).len();
        quoted.push(format!("{more} more"));
    }
    let verb = if quoted.len() == 1 { "is" } else { "are" };
    (!quoted.is_empty()).then(|| format!("{} {verb} not used", listing(&quoted)))
}

pub fn contradicts(columns: &Columns, figures: &Figures, from_notes: bool) -> bool {
    match (columns.distance, figures.total.distance) {
        (Given::Some(given), Some(written)) if !figures.has_parts || from_notes => {
            (given / written - 1.0).abs() > 0.05
        }
        _ => false,
    }
}

fn only_its_prose_names_a_sport(clauses: &[Clause]) -> bool {
    let words = words_of(clauses);
    let has_watts = clauses
        .iter()
        .flat_map(|clause| &clause.aims)
        .any(|(aim, _)| matches!(aim, Aim::Whole(Target::Power { .. })));
    let names_another =
        has_watts || !words.is_disjoint(Term::Ride | Term::Swim | Term::RideHint | Term::SwimHint);
    names_another
        && words.is_disjoint(Term::Run | Term::RunHint)
        && !clauses.iter().any(naming::goes_by_the_mile)
}

pub fn check(
    workout: &Workout,
    clauses: &[Clause],
    columns: &Columns,
    doubts: &mut Vec<String>,
) -> Result<()> {
    ensure!(
        workout.sport != Sport::Swim || workout.distance <= Some(LONGEST_SWIM),
        "a swim of {} cannot be meant; give metres as in 800 m",
        Unit::Km.distance(workout.distance.unwrap_or_default())
    );
    let text = headline(&workout.text);
    if workout.sport == Sport::Swim && workout.distance > Some(LONGEST_USUAL_SWIM) {
        doubts.push(format!("{text:?} is read as a swim of over 10 km"));
    }
    if words_of(clauses).contains(Term::Brick)
        && columns.sport.or(naming::named_sport(clauses)).is_none()
        && workout.sport == Sport::Run
    {
        doubts.push(format!("{text:?} is read as one run; write a brick like \"Bike 40 km + Run 5 km\""));
    }
    if let Some((first, second)) = naming::two_sports(clauses).filter(|_| workout.sport != Sport::Other) {
        doubts.push(format!(
            "{text:?} has both a {first} and a {second}, and is read as one {}",
            workout.sport.noun()
        ));
    }
    if workout.sport == Sport::Run && columns.sport.is_none() && only_its_prose_names_a_sport(clauses) {
        doubts.push(format!("{text:?} is read as a run, though it speaks of another sport"));
    }
    if workout.sport != Sport::Run || workout.target().is_some() {
        return Ok(());
    }
    if steps::floor(&workout.steps) == steps::Floor::default() {
        doubts.push(format!("{text:?} has no total distance or time, so any run will do for it"));
    } else if leaves(&workout.steps).iter().all(|leaf| leaf.step.role == Role::Work && leaf.times == 1)
        && workout.steps.len() == 1
    {
        doubts.push(format!("{text:?} has no total distance or time, only that of a part"));
    }
    Ok(())
}
