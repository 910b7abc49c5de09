//! One session as a workout: what its columns give, then its text, then its notes.

mod checks;
mod notes;
mod targets;

use std::collections::BTreeSet;

use anyhow::Result;

use super::cells::{Columns, Given};
use super::figures::{self};
use super::grammar::{Clause, Joint, words_of};
use super::naming::{self, Said, Shape};
use super::split::Session;
use super::words::Term;
use crate::model::activity::Sport;
use crate::model::entry::{Entry, Form};
use crate::model::steps::leaves;
use crate::model::target::{PaceName, Target};
use crate::model::text::headline;
use crate::model::workout::{Workout, WorkoutType};
use checks::{check, contradicts, not_used};
use notes::noted_sport;
pub use notes::with_notes;
use targets::{complete_steps, least, set_pace};

pub struct Context<'a> {
    pub entry: &'a Entry,
    pub notes: Option<&'a Session<'a>>,
}

impl Context<'_> {
    fn noted_clauses(&self) -> &[Clause] {
        self.notes.map_or(&[], |notes| &notes.clauses)
    }
}

pub fn read(
    session: &Session,
    columns: &Columns,
    context: &Context,
    doubts: &mut Vec<String>,
) -> Result<Workout> {
    let (text, clauses) = (session.text, &session.clauses[..]);
    // "Week 1 Day 3" has no clauses either.
    let is_only_a_name = clauses.is_empty() && text.contains(char::is_alphanumeric);
    let reads_as_rest = naming::is_rest(clauses) && !is_only_a_name;
    let is_rest = match columns.kind {
        // A type such as "Recovery" suits a day of rest too.
        Some(WorkoutType::Easy) if columns.sport.is_none() => reads_as_rest && !columns.has_target(),
        Some(kind) => kind == WorkoutType::Rest,
        None => reads_as_rest && !columns.has_target(),
    };
    if is_rest {
        let mut unused = figures::unused(session.source, clauses, &BTreeSet::new());
        unused.retain(|figure| !figure.starts_with('0'));
        doubts.extend(not_used(&unused));
        return Ok(Workout { text: text.to_owned(), ..Workout::rest() });
    }
    let (sport, of_any_sport) = sport(session, columns, context);
    let (mut figures, from_notes) = match of_any_sport {
        // The legs' figures are no total.
        Some(WorkoutType::Race) => Default::default(),
        _ => notes::figures(session, columns, context, sport)?,
    };
    doubts.append(&mut figures.doubts);
    doubts.extend(not_used(&figures.unused));
    if reads_as_rest || contradicts(columns, &figures, from_notes) {
        doubts.push(format!("the columns disagree with {:?}, and the columns are used", headline(text)));
    }
    if let Some(steps) = &columns.steps {
        (figures.steps, figures.has_parts) = (steps.clone(), leaves(steps).len() > 1);
    }
    let mut workout = Workout {
        text: text.to_owned(),
        sport,
        distance: columns.distance.or(figures.total.distance),
        duration: columns.duration.or(figures.total.duration),
        pace_note: columns.pace_note.clone(),
        max_hr: columns.max_hr.or(figures.cap),
        or_cross: sport == Sport::Run && of_any_sport.is_none() && naming::is_run_or_cross(clauses),
        steps: std::mem::take(&mut figures.steps),
        priority: context.entry.priority,
        ..Workout::rest()
    };
    workout.kind =
        columns.kind.or(of_any_sport).unwrap_or_else(|| kind(&workout, clauses, context, from_notes));
    take_race_distance(&mut workout, clauses, columns);
    workout.least = least(&workout, columns, figures.total);
    complete_steps(&mut workout, columns, figures.has_parts);
    set_pace(&mut workout, columns, &figures, from_notes);
    check(&workout, clauses, columns, doubts)?;
    Ok(workout)
}

/// With the type, where that is of no one sport: cross-training, or a triathlon.
fn sport(session: &Session, columns: &Columns, context: &Context) -> (Sport, Option<WorkoutType>) {
    let clauses = &session.clauses[..];
    let is_cross = match columns.kind {
        Some(kind) => kind == WorkoutType::Cross,
        None => columns.sport != Some(Sport::Run) && naming::is_cross(clauses),
    };
    let is_multisport =
        naming::is_multisport(clauses) && columns.sport.is_none_or(|sport| sport == Sport::Other);
    if is_cross || is_multisport {
        let kind = if is_cross { WorkoutType::Cross } else { WorkoutType::Race };
        return (columns.sport.unwrap_or(Sport::Other), Some(kind));
    }
    let named = columns.sport.or_else(|| session.sport()).or_else(|| noted_sport(clauses, columns, context));
    (named.or(context.entry.usual_sport).unwrap_or(Sport::Run), None)
}

/// A race's name gives its distance, and its time is a goal.
fn take_race_distance(workout: &mut Workout, clauses: &[Clause], columns: &Columns) {
    let may_be_named = workout.is_race() || workout.target().is_none();
    if workout.sport == Sport::Run && may_be_named && columns.distance == Given::Open {
        workout.distance = workout.distance.or(naming::named_distance(clauses));
    }
    if workout.is_race() && workout.distance.is_some() && columns.duration == Given::Open {
        workout.duration = None;
    }
}

fn kind(workout: &Workout, clauses: &[Clause], context: &Context, from_notes: bool) -> WorkoutType {
    let (noted, mut said) = (context.noted_clauses(), Said::of(clauses));
    // Runna's description opens "Long Run • 19km • 1h50m - 2h0m", and a tag such as "[tempo]" does as much.
    let is_categorised = noted.get(1).is_some_and(|second| {
        second.joint == Joint::Bullet && second.has_figure() && noted[0].joint == Joint::Space
    }) && context.entry.form == Form::Event;
    let category = Said::of(&noted[..noted.len().min(1)])
        .by_name
        .filter(|_| noted[0].unknown <= 1 && noted[0].joint == Joint::Space);
    if is_categorised
        || (said.any().is_none()
            && category != Some(WorkoutType::Race)
            && !words_of(clauses).contains(Term::Endurance))
    {
        said.by_name = category.or(said.by_name);
    }
    let is_named_by_title = said.by_name.is_some() || words_of(clauses).contains(Term::Endurance);
    let steps = if from_notes && is_named_by_title { &[] } else { &workout.steps[..] };
    let named = naming::named_distance(clauses).filter(|_| workout.sport == Sport::Run);
    let is_that_far = named
        .is_some_and(|named| workout.distance.is_none_or(|distance| (distance / named - 1.0).abs() < 0.02));
    let is_at_a_named_pace = leaves(steps)
        .iter()
        .any(|leaf| matches!(leaf.step.target, Some(Target::Named(pace)) if pace.name == PaceName::Marathon));
    if is_that_far && said.any().is_none() && !is_at_a_named_pace {
        return WorkoutType::Race;
    }
    let is_run_walk = figures::is_run_walk(clauses) || (from_notes && figures::is_run_walk(noted));
    naming::kind(said, &Shape { sport: workout.sport, steps, total: workout.target(), is_run_walk })
}
