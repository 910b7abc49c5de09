//! What an entry's notes add to its text.

use super::Context;
use crate::model::activity::Sport;
use crate::model::entry::Form;
use crate::model::steps::{Leaf, Role, Step, leaves, singles_mut};
use crate::model::target::Target;
use crate::model::units::MARATHON;
use crate::workout::cells::{Columns, Given};
use crate::workout::figures::{self, Figures, Setting, Unclear};
use crate::workout::grammar::{Clause, Joint, words_of};
use crate::workout::naming::{self};
use crate::workout::split::{self, Session};
use crate::workout::words::Term;
use anyhow::Result;

/// The text's sessions, each with the part of the notes that is about it.
pub fn with_notes<'t>(text: Session<'t>, notes: Session<'t>) -> Vec<(Session<'t>, Option<Session<'t>>)> {
    let sessions = split::split(&text);
    let of_sport = |noted: &[Session<'t>], session: &Session| {
        noted.iter().find(|noted| noted.sport() == session.sport().or(Some(Sport::Run))).cloned()
    };
    if sessions.len() == 1 {
        let noted = split::split(&notes);
        if noted.len() > 1 && words_of(&text.clauses).contains(Term::Brick) {
            return noted.into_iter().map(|leg| (leg, None)).collect();
        }
        let own = of_sport(&noted, &text).or(noted.into_iter().next());
        return vec![(text, own)];
    }
    // What comes before the first of several sessions, such as a total, is of them all.
    let of_all = notes.clauses.iter().take_while(|clause| clause.sport.is_none()).count();
    let mut noted =
        split::split(&Session { clauses: split::from_the_start(&notes.clauses[of_all..]), ..notes });
    if noted.len() == 1 && words_of(&notes.clauses).contains(Term::Total) {
        noted.clear();
    }
    let paired = |session: Session<'t>| {
        let own = of_sport(&noted, &session);
        (session, own)
    };
    sessions.into_iter().map(paired).collect()
}

/// Watts in the notes make a ride of a title that could be anything, but not of "Easy 8 km".
pub fn noted_sport(clauses: &[Clause], columns: &Columns, context: &Context) -> Option<Sport> {
    let noted = context.noted_clauses();
    let is_ride_or_swim =
        |clause: &&Clause| matches!(clause.sport, Some(Sport::Ride | Sport::Swim)) && clause.unknown == 0;
    // "Sport: Bike", or "60 min ride" at the start.
    let is_stated =
        |clause: &&Clause| clause.joint == Joint::Colon && clause.words.len() == 1 && !clause.has_figure();
    let stated = noted.iter().take(6).filter(is_ride_or_swim).find(is_stated);
    let opens_with_it = noted.first().filter(is_ride_or_swim).filter(|first| {
        let has_figure =
            first.has_figure() || noted.get(1).is_some_and(|next| next.is_introduced && next.has_figure());
        has_figure && !first.says(Term::Warmup)
    });
    if let Some(naming) = stated.or(opens_with_it) {
        return naming.sport;
    }
    let goes_by_distance =
        clauses.iter().any(naming::goes_by_the_mile) || naming::named_distance(clauses).is_some();
    let is_a_run =
        goes_by_distance || matches!(columns.distance, Given::Some(distance) if distance < MARATHON * 0.5);
    naming::hinted_sport(noted)
        .filter(|_| !is_a_run && noted.iter().any(|clause| clause.has_figure() || !clause.aims.is_empty()))
}

/// The text's figures, with the notes' where the text has none. The flag says that the steps are the notes'.
pub fn figures(
    session: &Session,
    columns: &Columns,
    context: &Context,
    sport: Sport,
) -> Result<(Figures, bool)> {
    let unclear = match context.entry.form {
        _ if columns.distance != Given::Open || columns.duration != Given::Open => Unclear::PassOver,
        Form::Typed => Unclear::Refuse,
        _ => Unclear::Warn,
    };
    let setting = Setting { sport, units: context.entry.units, unclear };
    let mut own = figures::read(session.source, &session.clauses, setting)?;
    let is_lifting = sport == Sport::Strength;
    if is_lifting {
        // Sets of lifts are the session's content, and no target.
        own.steps.clear();
        own.unused.clear();
        own.doubts.clear();
        own.total.distance = None;
    }
    let read_notes = |unclear| {
        context.notes.and_then(|notes| {
            figures::read(notes.source, &notes.clauses, Setting { unclear, ..setting }).ok()
        })
    };
    let Some(noted) = read_notes(Unclear::PassOver) else { return Ok((own, false)) };
    let needs_total = !own.total.is_known() && !columns.has_target() && context.entry.form != Form::FullRow;
    if needs_total && noted.total.is_known() && !(is_lifting && noted.has_parts) {
        own.total = noted.total;
        // The total rests on the notes, so their doubts count.
        own.doubts.extend(read_notes(Unclear::Warn).into_iter().flat_map(|noted| noted.doubts));
    }
    own.cap = own.cap.or(noted.cap);
    let has_own_sets = own.steps.iter().any(|step| matches!(step, Step::Repeat(_)));
    let tell_more = !own.has_parts || (noted.has_parts && !has_own_sets);
    // "Last week was 50 km" is no step.
    let is_a_step =
        |leaf: &Leaf| leaf.times > 1 || leaf.step.role != Role::Work || leaf.step.target.is_some();
    if is_lifting || !leaves(&noted.steps).iter().any(is_a_step) || !tell_more {
        return Ok((own, false));
    }
    let has_parts = noted.has_parts;
    take_steps(&mut own, noted);
    Ok((own, has_parts))
}

/// The title's target still counts: for the work where it is hard, and for a steady effort as one of two.
fn take_steps(own: &mut Figures, mut noted: Figures) {
    let of_title =
        leaves(&own.steps).iter().find(|leaf| leaf.step.role == Role::Work).and_then(|leaf| leaf.step.target);
    let mut singles = singles_mut(&mut noted.steps);
    if noted.has_parts {
        let for_the_work = of_title.filter(|target| figures::is_hard(*target) || target.pace().is_some());
        for single in singles.into_iter().filter(|single| single.role == Role::Work) {
            single.target = single.target.or(for_the_work);
        }
        (own.steps, own.has_parts, own.paces_conflict) = (noted.steps, true, noted.paces_conflict);
        return;
    }
    if let Some(steady) = singles.first_mut()
        && let Some(target) = std::mem::replace(&mut steady.target, of_title)
        && !noted.paces_conflict
        && !(of_title.is_some() && matches!(target, Target::Named(_)))
    {
        figures::offer(steady, target);
    }
    let strides =
        if noted.steps.len() == 1 { own.steps.iter().skip(1).cloned().collect() } else { Vec::new() };
    own.steps = [noted.steps, strides].concat();
}
