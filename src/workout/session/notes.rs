//! What an entry's notes add to its text.

use super::Context;
use crate::model::activity::Sport;
use crate::model::entry::Form;
use crate::model::steps::{Role, Step, leaves, singles_mut};
use crate::workout::cells::{Columns, Given};
use crate::workout::figures::{self, Figures, Setting, Unclear};
use crate::workout::grammar::Clause;
use crate::workout::naming::{self};
use crate::workout::split::Session;
use crate::workout::words::Term;
use anyhow::Result;

/// Watts in the notes make a ride of a title that could be anything, but not of "Easy 8 km".
pub fn noted_sport(clauses: &[Clause], context: &Context) -> Option<Sport> {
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
