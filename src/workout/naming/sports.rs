//! A session's sport: by the word that names it, or else by its watts, strokes or lifts.

use super::{TYPES, goes_by_the_mile, telling, words_in};
use crate::model::activity::Sport;
use crate::model::target::{PowerUnit, Target};
use crate::model::units::YARD;
use crate::workout::grammar::{Aim, Clause, Joint, Written};
use crate::workout::words::Term;

/// In kilometres or miles.
const SHORTEST_RIDE: f64 = 20.0;

/// The sport that is named first.
pub fn named_sport(clauses: &[Clause]) -> Option<Sport> {
    let telling = telling(clauses);
    let all: Vec<&Clause> = telling.iter().flat_map(|clause| clause.all()).collect();
    // "Recovery run (bike)"
    let corrects = |clause: &&&Clause| {
        clause.is_bracketed
            && clause.sentence == 0
            && clause.unknown == 0
            && (clause.words == Term::Ride || clause.words == Term::Swim)
    };
    if let Some(correction) = all.iter().take(2).find(corrects).filter(|_| {
        !words_in(&telling).contains(Term::Brick) && all.get(2).is_none_or(|next| !next.is_bracketed)
    }) {
        return correction.sport;
    }
    let first_set = all.iter().position(|clause| !clause.counts.is_empty());
    let is_a_step_of_another = |index: usize| {
        let follows_a_set = first_set.is_some_and(|first| first < index);
        all[index].says(Term::Warmup | Term::Cooldown)
            || (follows_a_set && all[index].says(Term::Jog | Term::Pause))
    };
    let mut naming = (0..all.len()).filter(|index| all[*index].sport.is_some());
    let index = naming.clone().find(|index| !is_a_step_of_another(*index)).or_else(|| {
        naming.find(|index| !matches!(all[*index].sport, Some(Sport::Walk | Sport::Strength | Sport::Other)))
    })?;
    let (clause, words) = (all[index], words_in(&telling));
    let follows_a_run = all[..index]
        .iter()
        .any(|earlier| goes_by_the_mile(earlier) || (earlier.amount.is_some() && earlier.says(TYPES)));
    let is_a_run = match clause.sport? {
        Sport::Walk => {
            !words.is_disjoint(Term::Run | Term::RunHint)
                || follows_a_run
                || all
                    .iter()
                    .any(|step| !step.aims.is_empty() && step.sport.is_none() && step.amount.is_some())
        }
        // Some plans call their long repeats "strength". Neither weights nor stretches go by the mile.
        Sport::Strength | Sport::Other if !clause.says(Term::OtherByDistance) => {
            // "Gym: 45 min easy run" says where.
            let is_a_place = !clause.has_figure()
                && all.get(index + 1).is_some_and(|next| next.joint == Joint::Colon)
                && all
                    .iter()
                    .find(|step| step.has_figure())
                    .is_some_and(|step| step.says(Term::Run) || all[index + 1].says(Term::Run));
            is_a_place
                || follows_a_run
                || clause.says(Term::Run)
                || all.iter().any(|step| goes_by_the_mile(step))
        }
        _ => {
            follows_a_run
                && clause.joint >= Joint::With
                && !clause.has_figure()
                && clause.joint != Joint::Line
        }
    };
    if !is_a_run {
        return clause.sport;
    }
    // What the afterthought follows is a run, unless one of its steps says otherwise.
    let of_a_step = all[..index]
        .iter()
        .filter_map(|earlier| earlier.sport)
        .find(|sport| matches!(sport, Sport::Ride | Sport::Swim));
    of_a_step.or(Some(Sport::Run))
}

/// Runners have power meters too.
fn could_be_run(clause: &Clause) -> bool {
    goes_by_the_mile(clause) && clause.amount.is_some_and(|amount| amount.high < SHORTEST_RIDE)
}

/// Watts, strokes and lifts.
pub fn hinted_sport(clauses: &[Clause]) -> Option<Sport> {
    let telling = telling(clauses);
    let words = words_in(&telling);
    let all = || clauses.iter().flat_map(Clause::all);
    let aims = || all().flat_map(|clause| &clause.aims).map(|(aim, _)| *aim);
    let is_on_foot = all().any(goes_by_the_mile) && !words.contains(Term::RideHint);
    let paces = || aims().filter_map(|aim| aim.target()?.pace());
    let has_watts = aims().any(|aim| match aim {
        Aim::Whole(Target::Power { unit, .. }) => unit == PowerUnit::OfFtp || !all().any(could_be_run),
        Aim::Percent { from, .. } if from >= 30.0 => {
            !is_on_foot
                && all().any(|clause| clause.line.is_listed || !clause.counts.is_empty())
                && all().all(|clause| {
                    clause.amount.is_none_or(|amount| amount.unit != Written::M || amount.high < 100.0)
                })
        }
        Aim::Cadence(cadence) => cadence < 130.0,
        _ => false,
    });
    let in_yards =
        all().any(|clause| clause.amount.is_some_and(|amount| amount.unit == Written::Length(YARD)));
    let is_a_length = |clause: &Clause| {
        !clause.counts.is_empty()
            && clause.amount.is_some_and(|amount| {
                amount.unit == Written::Bare && [25.0, 50.0, 75.0].contains(&amount.low)
            })
    };
    let is_swum = all().any(is_a_length)
        || in_yards
        || paces().any(|pace| pace.fastest.0 > 750.0)
        || aims().any(|aim| matches!(aim, Aim::SendOff(_)));
    let is_by_pace = !aims().any(|aim| matches!(aim, Aim::Whole(Target::Power { .. })))
        && aims().any(|aim| matches!(aim, Aim::Whole(Target::Named(pace)) if pace.percent.is_some()));
    if words.contains(Term::RunHint)
        || (is_by_pace && !words.contains(Term::SwimHint))
        || paces().any(|pace| (150.0..=750.0).contains(&pace.fastest.0))
    {
        Some(Sport::Run)
    } else if has_watts || words.contains(Term::RideHint) {
        Some(Sport::Ride)
    } else if (is_swum || words.contains(Term::SwimHint))
        && !is_on_foot
        && (is_swum || !words.contains(Term::LiftHint))
    {
        Some(Sport::Swim)
    } else if words.contains(Term::LiftHint) && !is_on_foot {
        Some(Sport::Strength)
    } else {
        None
    }
}

pub fn sport(clauses: &[Clause]) -> Option<Sport> {
    let opens_with_prose = clauses.first().is_some_and(|first| first.unknown > 3 && !first.has_figure());
    let (named, hinted) = (named_sport(clauses), hinted_sport(clauses));
    if opens_with_prose { hinted.or(named) } else { named.or(hinted) }
}

/// Two of run, ride and swim that each have a step of their own.
pub fn two_sports(clauses: &[Clause]) -> Option<(Sport, Sport)> {
    let is_a_step = |clause: &&Clause| {
        clause.amount.is_some() && !clause.says(Term::Warmup | Term::Cooldown | Term::Jog | Term::Pause)
    };
    let steps = telling(clauses).into_iter().flat_map(Clause::all).filter(is_a_step);
    let mut sports = steps
        .filter_map(|clause| clause.sport)
        .filter(|sport| matches!(sport, Sport::Run | Sport::Ride | Sport::Swim));
    let first = sports.next()?;
    Some((first, sports.find(|sport| *sport != first)?))
}
