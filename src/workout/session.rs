//! One session as a workout: what its columns give, then its text, then its notes.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::cells::{Columns, Given};
use super::figures::{self, Figures, Setting, Total, Unclear};
use super::grammar::{Clause, Joint, words_of};
use super::naming::{self, Said, Shape};
use super::sessions::Session;
use super::words::Term;
use crate::model::activity::Sport;
use crate::model::entry::{Entry, Form};
use crate::model::steps::{self, Role, Single, Step, leaves, singles_mut};
use crate::model::target::{PaceName, Target};
use crate::model::text::{headline, listing};
use crate::model::units::{Metres, Unit};
use crate::model::workout::{Length, PaceTarget, Repeats, Workout, WorkoutType};

const LONGEST_SWIM: Metres = Metres(50_000.0);
const MOST_QUOTED: usize = 6;

pub struct Context<'a> {
    pub entry: &'a Entry,
    /// The texts that the clauses of the session and of its notes point into.
    pub source: &'a str,
    pub notes_source: &'a str,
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
    let reads_as_rest = naming::is_rest(clauses);
    if columns.kind.map_or(reads_as_rest && !columns.has_target(), |kind| kind == WorkoutType::Rest) {
        let figures = figures::unused(context.source, clauses, &BTreeSet::new());
        doubts.extend(not_used(figures.into_iter().filter(|figure| !figure.starts_with('0')).collect()));
        return Ok(Workout { text: text.to_owned(), ..Workout::rest() });
    }
    let is_cross =
        columns.kind.map_or(columns.sport != Some(Sport::Run) && naming::is_cross(clauses), |kind| {
            kind == WorkoutType::Cross
        });
    let is_multisport =
        naming::is_multisport(clauses) && columns.sport.is_none_or(|sport| sport == Sport::Other);
    let named = session.sport().or_else(|| noted_sport(clauses, context)).or(context.entry.usual_sport);
    let sport =
        columns.sport.or((is_cross || is_multisport).then_some(Sport::Other)).or(named).unwrap_or(Sport::Run);

    let (mut figures, from_notes) =
        if is_multisport { Default::default() } else { figures(session, columns, context, sport)? };
    doubts.append(&mut figures.doubts);
    doubts.extend(not_used(std::mem::take(&mut figures.unused)));
    if reads_as_rest || contradicts(columns, &figures, from_notes) {
        doubts.push(format!("the columns disagree with {:?}, and the columns are used", headline(text)));
    }
    let mut workout = Workout {
        text: text.to_owned(),
        sport,
        distance: columns.distance.or(figures.total.distance),
        duration: columns.duration.or(figures.total.duration),
        pace_note: columns.pace_note.clone(),
        max_hr: columns.max_hr.or(figures.cap),
        or_cross: sport == Sport::Run && !is_cross && naming::is_run_or_cross(clauses),
        steps: std::mem::take(&mut figures.steps),
        ..Workout::rest()
    };
    let by_event = [(is_cross, WorkoutType::Cross), (is_multisport, WorkoutType::Race)]
        .into_iter()
        .find(|(holds, _)| *holds);
    workout.kind = columns
        .kind
        .or(by_event.map(|(_, kind)| kind))
        .unwrap_or_else(|| kind(&workout, clauses, context, from_notes));
    if sport == Sport::Run
        && (workout.is_race() || workout.target().is_none())
        && columns.distance == Given::Open
    {
        workout.distance = workout.distance.or(naming::named_distance(clauses));
    }
    if workout.is_race() && workout.distance.is_some() && columns.duration == Given::Open {
        // A race's time is a goal.
        workout.duration = None;
    }
    workout.least = least(&workout, columns, figures.total);
    complete_steps(&mut workout, columns, figures.has_parts);
    set_pace(&mut workout, columns, &figures, from_notes);
    check(&workout, clauses, columns, doubts)?;
    Ok(workout)
}

fn not_used(figures: Vec<String>) -> Option<String> {
    let mut quoted: Vec<String> = figures.iter().map(|figure| format!("{figure:?}")).collect();
    quoted.dedup();
    if quoted.len() > MOST_QUOTED {
        let more = quoted.split_off(MOST_QUOTED).len();
        quoted.push(format!("{more} more"));
    }
    let verb = if quoted.len() == 1 { "is" } else { "are" };
    (!quoted.is_empty()).then(|| format!("{} {verb} not used", listing(&quoted)))
}

/// Watts in the notes make a ride of a title that could be anything, but not of "Easy 8 km".
fn noted_sport(clauses: &[Clause], context: &Context) -> Option<Sport> {
    let noted = context.noted_clauses();
    let opens_with_it = noted
        .first()
        .and_then(|first| first.sport)
        .filter(|_| noted[0].unknown <= 1 && !noted[0].says(Term::Warmup));
    let is_a_run = clauses.iter().any(naming::goes_by_the_mile) || naming::named_distance(clauses).is_some();
    naming::hinted_sport(noted)
        .or(opens_with_it)
        .filter(|sport| !is_a_run || *sport == Sport::Ride && opens_with_it.is_some())
}

/// The text's figures, with the notes' where the text has none. The flag says that the steps are the notes'.
fn figures(session: &Session, columns: &Columns, context: &Context, sport: Sport) -> Result<(Figures, bool)> {
    let unclear = match context.entry.form {
        _ if columns.distance != Given::Open || columns.duration != Given::Open => Unclear::PassOver,
        Form::Typed => Unclear::Refuse,
        _ => Unclear::Warn,
    };
    let setting = Setting { sport, units: context.entry.units, unclear };
    let mut own = figures::read(context.source, &session.clauses, setting)?;
    let is_indoors = matches!(sport, Sport::Strength);
    if is_indoors {
        // Sets of lifts are the session's content, and no target.
        own.steps.clear();
        own.unused.clear();
    }
    let lenient = Setting { unclear: Unclear::PassOver, ..setting };
    let Ok(mut noted) = figures::read(context.notes_source, context.noted_clauses(), lenient) else {
        return Ok((own, false));
    };
    let needs_total = !own.total.is_known() && !columns.has_target() && context.entry.form != Form::FullRow;
    if needs_total && noted.total.is_known() && !(is_indoors && noted.has_parts) {
        own.total = noted.total;
        if !is_indoors {
            // The total rests on the notes, so their doubts count.
            let again = figures::read(
                context.notes_source,
                context.noted_clauses(),
                Setting { unclear: Unclear::Warn, ..setting },
            );
            own.doubts.extend(again.map(|again| again.doubts).unwrap_or_default());
        }
    }
    own.cap = own.cap.or(noted.cap);
    let has_own_sets = own.steps.iter().any(|step| matches!(step, Step::Repeat(_)));
    let takes_steps =
        !is_indoors && !noted.steps.is_empty() && (!own.has_parts || (noted.has_parts && !has_own_sets));
    if !takes_steps {
        return Ok((own, false));
    }
    let title_target =
        leaves(&own.steps).iter().find(|leaf| leaf.step.role == Role::Work).and_then(|leaf| leaf.step.target);
    if noted.has_parts {
        for single in singles_mut(&mut noted.steps).into_iter().filter(|single| single.role == Role::Work) {
            single.target = single
                .target
                .or(title_target.filter(|target| figures::is_hard(*target) || target.pace().is_some()));
        }
        (own.steps, own.has_parts, own.paces_conflict) = (noted.steps, true, noted.paces_conflict);
        return Ok((own, true));
    }
    // One steady effort, of which the notes may give the target.
    let mut noted_singles = singles_mut(&mut noted.steps);
    if let Some(first) = noted_singles.first_mut() {
        let noted_target =
            std::mem::replace(&mut first.target, title_target).filter(|_| !noted.paces_conflict);
        if let Some(target) = noted_target {
            figures::offer(first, target);
        }
    }
    let own_strides =
        own.steps.iter().skip(1).filter(|_| noted.steps.len() == 1).cloned().collect::<Vec<_>>();
    own.steps = noted.steps.into_iter().chain(own_strides).collect();
    Ok((own, false))
}

fn contradicts(columns: &Columns, figures: &Figures, from_notes: bool) -> bool {
    match (columns.distance, figures.total.distance) {
        (Given::Some(given), Some(written)) if !figures.has_parts || from_notes => {
            (given / written - 1.0).abs() > 0.05
        }
        _ => false,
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

fn least(workout: &Workout, columns: &Columns, written: Total) -> Option<Length> {
    let is_as_written = workout.distance == written.distance
        && (workout.distance.is_some() || workout.duration == written.duration);
    let least = columns.least.or(written.least.filter(|_| is_as_written))?;
    least.share_of(workout.target()?).is_some_and(|share| share < 1.0).then_some(least)
}

/// A steady workout is one step of its whole length, if it has a target. The columns' targets are for the work.
fn complete_steps(workout: &mut Workout, columns: &Columns, has_parts: bool) {
    if let Some(steps) = &columns.steps {
        workout.steps = steps.clone();
        return;
    }
    let all = leaves(&workout.steps);
    let has_main = all.iter().any(|leaf| matches!(leaf.step.role, Role::Work | Role::Steady));
    if !has_main
        && (has_parts || !all.is_empty() || columns.target.is_some())
        && workout.sport != Sport::Strength
    {
        let place = workout
            .steps
            .iter()
            .take_while(|step| matches!(step, Step::Single(single) if single.role == Role::Warmup))
            .count();
        workout.steps.insert(place, Single::new(Role::Work).into());
    }
    let whole = (!has_parts).then(|| (workout.target(), workout.least));
    let is_gentle = matches!(workout.kind, WorkoutType::Easy | WorkoutType::Long);
    for single in singles_mut(&mut workout.steps) {
        if let (Some((length, least)), Role::Work) = (whole, single.role) {
            *single = single.clone().lasting(length, least);
        }
        let is_its_own = is_gentle && has_parts && single.target.is_some_and(figures::is_hard);
        if let Some(target) = columns.target.filter(|_| matches!(single.role, Role::Work) && !is_its_own) {
            single.target = single.target.filter(|own| has_parts || own.pace().is_none());
            figures::offer(single, target);
        }
    }
    let says_something = |step: &Step| match step {
        Step::Single(single) => single.target.is_some() || single.cadence.is_some(),
        Step::Repeat(_) => true,
    };
    if !has_parts && !workout.steps.iter().any(says_something) {
        workout.steps.clear();
    }
}

/// The one pace that the judge can check, and the repeats that it is for.
fn set_pace(workout: &mut Workout, columns: &Columns, figures: &Figures, from_notes: bool) {
    let all = leaves(&workout.steps);
    let work = all.iter().filter(|leaf| matches!(leaf.step.role, Role::Work | Role::Steady));
    let mut paces: Vec<PaceTarget> = work.filter_map(|leaf| leaf.step.target?.pace()).collect();
    paces.dedup();
    let is_checkable =
        matches!(workout.sport, Sport::Run | Sport::Walk | Sport::Swim) && !figures.paces_conflict;
    let written = match paces[..] {
        [only] if is_checkable && (only.slowest.is_some() || !figures.has_parts) => Some(only),
        _ => None,
    };
    workout.pace = columns.pace.or(written);
    if workout.pace.is_none() {
        return;
    }
    let is_hard = matches!(workout.kind, WorkoutType::Tempo | WorkoutType::Intervals);
    let by_text = figures.has_parts && (!from_notes || is_hard || columns.pace == Given::Open);
    workout.paced_in_parts = columns.paced_in_parts.unwrap_or(by_text);
    if is_hard || workout.paced_in_parts {
        let repeated = all.iter().find(|leaf| leaf.step.role == Role::Work && leaf.times > 1);
        workout.repeats = repeated.and_then(|leaf| {
            let each =
                leaf.step.distance_m.map(Length::Distance).or(leaf.step.duration_s.map(Length::Time))?;
            Some(Repeats { count: leaf.times, each })
        });
    }
}

fn check(workout: &Workout, clauses: &[Clause], columns: &Columns, doubts: &mut Vec<String>) -> Result<()> {
    ensure!(
        workout.sport != Sport::Swim || workout.distance <= Some(LONGEST_SWIM),
        "a swim of {} cannot be meant; give metres as in 800 m",
        Unit::Km.distance(workout.distance.unwrap_or_default())
    );
    let text = headline(&workout.text);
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
