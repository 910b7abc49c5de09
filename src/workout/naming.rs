//! A session's sport and type, from the words that name it and never from a stray word of its prose.

use super::figures::is_hard;
use super::grammar::{Aim, Clause, Joint, Written, words_of};
use super::words::{Term, Terms};
use crate::model::activity::Sport;
use crate::model::steps::{Role, Step, leaves};
use crate::model::target::{PaceName, PowerUnit, Target};
use crate::model::units::{HALF_MARATHON, KILOMETRE, MARATHON, MILE, Metres, Seconds, YARD};
use crate::model::workout::{Length, WorkoutType};

/// A run with no word on its type is long from here, and easy below.
const LONG_FROM: (Metres, Seconds) = (Metres(16_000.0), Seconds(90.0 * 60.0));
/// Less hard running than this share leaves an easy or a long run what it is.
const MOSTLY_EASY_BELOW: f64 = 0.4;
const TYPES: Terms = enumset::enum_set!(
    Term::Easy | Term::Endurance | Term::Long | Term::LongRun | Term::Tempo | Term::Intervals | Term::Speed
);

/// The first sentence, the steps after it, and their labels.
fn telling(clauses: &[Clause]) -> Vec<&Clause> {
    let mut telling = Vec::new();
    let mut is_an_alternative = false;
    for (index, clause) in clauses.iter().enumerate() {
        let is_a_label = clauses.get(index + 1).is_some_and(|next| next.is_introduced && next.has_figure());
        let follows_its_label = index == 1 && clause.is_introduced;
        let is_a_step = clause.has_figure() || (is_a_label && clause.unknown <= 2);
        let has_figure_before = clauses[..index].iter().any(Clause::has_figure);
        is_an_alternative = match clause.joint {
            Joint::Or => has_figure_before,
            _ if clause.says(Term::Optional) => has_figure_before,
            _ => is_an_alternative && clause.joint < Joint::Stop,
        };
        let is_wordy = clause.unknown > 3 && has_figure_before && !clause.has_figure();
        if (clause.sentence == 0 || is_a_step || follows_its_label)
            && !(is_an_alternative || is_wordy || clause.is_prose() && index > 0)
        {
            telling.push(clause);
        }
    }
    telling
}

fn words_in(clauses: &[&Clause]) -> Terms {
    clauses.iter().flat_map(|clause| clause.all()).fold(Terms::empty(), |words, clause| words | clause.words)
}

pub fn goes_by_the_mile(clause: &Clause) -> bool {
    clause.amount.is_some_and(|amount| matches!(amount.unit, Written::Length(KILOMETRE | MILE)))
}

pub fn is_rest(clauses: &[Clause]) -> bool {
    let Some(first) = clauses.first() else { return true };
    let is_nothing = |clause: &Clause| clause.amount.is_some_and(|amount| amount.high == 0.0);
    let alone = Term::RestAlone | Term::Pause | Term::Easy | Term::Times | Term::Filler | Term::Numbered;
    let is_alone = |clause: &Clause| {
        clause.says(Term::RestAlone) && (clause.words - alone).is_empty() && clause.unknown == 0
    };
    let offers_a_choice = clauses[1..]
        .first()
        .is_none_or(|next| matches!(next.joint, Joint::Or | Joint::Slash | Joint::Bracket));
    if (is_nothing(first) && clauses.len() == 1)
        || (is_alone(first) && !first.has_figure() && offers_a_choice)
    {
        return true;
    }
    // A weekday or a phase may stand before it.
    let opening = clauses
        .iter()
        .take(3)
        .find(|clause| !(clause.words - Term::Filler - Term::Numbered).is_empty() || clause.has_figure());
    opening.is_some_and(|clause| {
        clause.says(Term::Rest)
            && clause.sentence == 0
            && !clause.has_figure()
            && clause.sport != Some(Sport::Run)
    })
}

/// "Race entry deadline"
pub fn is_an_errand(clauses: &[Clause]) -> bool {
    let telling = telling(clauses);
    let words = words_in(&telling);
    let is_training = telling.iter().any(|clause| clause.sport.is_some() || !clause.counts.is_empty())
        || !words.is_disjoint(TYPES | Term::Cross);
    let opens_with_it = clauses.first().is_some_and(|first| first.says(Term::Errand));
    words.contains(Term::Errand)
        && !is_training
        && (opens_with_it || !telling.iter().any(|clause| clause.has_figure()))
}

/// "3 mi run or cross"
pub fn is_run_or_cross(clauses: &[Clause]) -> bool {
    let Some(or) = clauses.iter().position(|clause| clause.joint == Joint::Or) else { return false };
    let (left, right) = clauses.split_at(or);
    let is_a_run = |side: &[Clause]| {
        let reads_as_one = side.iter().any(goes_by_the_mile) || !words_of(side).is_disjoint(TYPES);
        !words_of(side).contains(Term::Cross)
            && named_sport(side).map_or(reads_as_one, |sport| sport == Sport::Run)
    };
    (words_of(left).contains(Term::Cross) && is_a_run(right))
        || (words_of(right).contains(Term::Cross) && is_a_run(left))
}

pub fn is_cross(clauses: &[Clause]) -> bool {
    words_in(&telling(clauses)).contains(Term::Cross) && !is_run_or_cross(clauses)
}

/// Whether the text is a whole event in several sports, and not one session of training for it.
pub fn is_multisport(clauses: &[Clause]) -> bool {
    let telling = telling(clauses);
    let words = words_in(&telling);
    let has_legs = words.is_superset(Term::Ride | Term::Run)
        && (words.contains(Term::Swim) || words.contains(Term::Multisport));
    let names_no_sport = telling.iter().all(|clause| clause.sport.is_none());
    let is_whole =
        words.contains(Term::Multisport) && (has_legs || names_no_sport || words.contains(Term::Race));
    (is_whole || (words.contains(Term::Race) && has_legs))
        && words.is_disjoint((TYPES - Term::Speed) | Term::Brick)
}

/// The sport that is named first.
pub fn named_sport(clauses: &[Clause]) -> Option<Sport> {
    let telling = telling(clauses);
    let all: Vec<&Clause> = telling.iter().flat_map(|clause| clause.all()).collect();
    let is_a_step_of_another = |index: usize| {
        let follows_a_set = all[..index].iter().any(|earlier| !earlier.counts.is_empty());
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
            follows_a_run || clause.says(Term::Run) || all.iter().any(|step| goes_by_the_mile(step))
        }
        _ => {
            follows_a_run
                && clause.joint >= Joint::With
                && !clause.has_figure()
                && clause.joint != Joint::Line
        }
    };
    if is_a_run { Some(Sport::Run) } else { clause.sport }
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
        Aim::Whole(Target::Power { unit, .. }) => {
            unit == PowerUnit::OfFtp
                || !all().any(|clause| goes_by_the_mile(clause) && !clause.counts.is_empty())
        }
        Aim::Percent { .. } => {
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
    let is_by_pace =
        aims().any(|aim| matches!(aim, Aim::Whole(Target::Named(pace)) if pace.percent.is_some()));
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

pub fn named_distance(clauses: &[Clause]) -> Option<Metres> {
    let words = words_in(&telling(clauses));
    let distances =
        [(Term::Half, HALF_MARATHON), (Term::Marathon, MARATHON), (Term::Parkrun, KILOMETRE * 5.0)];
    distances
        .into_iter()
        .find(|(term, _)| words.contains(*term) && !words.contains(Term::Ultra))
        .map(|(_, distance)| distance)
}

fn type_of_words(words: Terms) -> Option<WorkoutType> {
    let only_strides = words.contains(Term::Strides) || words.contains(Term::Easy);
    let types = [
        (Term::Race.into(), WorkoutType::Race),
        (Term::LongRun.into(), WorkoutType::Long),
        (
            if only_strides { Term::Intervals.into() } else { Term::Intervals | Term::Speed },
            WorkoutType::Intervals,
        ),
        (Term::Tempo.into(), WorkoutType::Tempo),
        (Term::Long.into(), WorkoutType::Long),
        (Term::Easy.into(), WorkoutType::Easy),
    ];
    types.into_iter().find(|(terms, _): &(Terms, _)| !words.is_disjoint(*terms)).map(|(_, kind)| kind)
}

/// What the words say of the type.
#[derive(Debug, Clone, Copy, Default)]
pub struct Said {
    /// By the session's name, which ends with its first figure.
    pub by_name: Option<WorkoutType>,
    pub later: Option<WorkoutType>,
}

impl Said {
    pub fn of(clauses: &[Clause]) -> Said {
        let telling = telling(clauses);
        let first_figure = telling.iter().position(|clause| clause.has_figure());
        let (name, later) = telling.split_at(first_figure.map_or(telling.len(), |index| index + 1));
        // A race is named in passing in "4 km easy (race tomorrow)", but not in "Berlin, 10 km race".
        let is_race = later
            .iter()
            .any(|clause| clause.says(Term::Race) && clause.sentence == 0 && !clause.is_bracketed);
        let by_name = type_of_words(words_in(name));
        let is_tune_up = is_race
            && (by_name.is_none_or(|kind| kind == WorkoutType::Easy)
                || words_in(name).contains(Term::Parkrun))
            && !name.iter().any(|clause| clause.says(Term::Easy) && !clause.says(Term::Warmup));
        let later = type_of_words(words_in(later) - Term::Race - Term::Speed);
        Said { by_name: if is_tune_up { Some(WorkoutType::Race) } else { by_name }, later }
    }

    pub fn any(self) -> Option<WorkoutType> {
        self.by_name.or(self.later)
    }
}

/// What the figures say of the type.
pub struct Shape<'s> {
    pub sport: Sport,
    pub steps: &'s [Step],
    pub total: Option<Length>,
    pub is_run_walk: bool,
}

impl Shape<'_> {
    fn has_sets(&self) -> bool {
        let is_work =
            |step: &Step| leaves(std::slice::from_ref(step)).iter().any(|leaf| leaf.step.role == Role::Work);
        let count = |role| {
            self.steps
                .iter()
                .filter(|step| matches!(step, Step::Single(single) if single.role == role))
                .count()
        };
        let is_a_ladder = count(Role::Work) >= 3 && count(Role::Recovery) >= 2;
        is_a_ladder || self.steps.iter().any(|step| matches!(step, Step::Repeat(_)) && is_work(step))
    }

    /// Faster than the threshold.
    fn has_fast_work(&self) -> bool {
        leaves(self.steps).iter().any(|leaf| match leaf.step.target {
            Some(Target::Named(pace)) => {
                matches!(pace.name, PaceName::Interval | PaceName::Repetition)
                    || pace.race_m.is_some_and(|race| race <= KILOMETRE * 10.0)
            }
            _ => false,
        })
    }

    /// None where no step is hard.
    fn hard_share(&self) -> Option<f64> {
        let all = leaves(self.steps);
        let has_warm_up = all.iter().any(|leaf| leaf.step.role == Role::Warmup);
        let is_quality = |target: Target| {
            is_hard(target)
                || (has_warm_up && matches!(target, Target::Pace { slowest_s_per_km: Some(_), .. }))
        };
        let hard = all
            .iter()
            .filter(|leaf| leaf.step.role == Role::Work && leaf.step.target.is_some_and(is_quality));
        let share =
            |length: Option<Length>| length.zip(self.total).and_then(|(part, whole)| part.share_of(whole));
        let is_within = !has_warm_up
            && all
                .iter()
                .any(|leaf| leaf.step.role != Role::Strides && !leaf.step.target.is_some_and(is_quality));
        let shares = hard.map(|leaf| {
            match share(leaf.distance().map(Length::Distance).or(leaf.duration().map(Length::Time))) {
                Some(share) if is_within => share,
                None if is_within && self.total.is_some() => 0.0,
                _ => 1.0,
            }
        });
        shares.reduce(|a, b| a + b)
    }

    fn is_long(&self) -> bool {
        match self.total {
            Some(Length::Distance(distance)) => distance >= LONG_FROM.0,
            Some(Length::Time(duration)) => duration >= LONG_FROM.1,
            None => false,
        }
    }
}

/// The one place that decides the type of a workout whose columns do not give it.
pub fn kind(said: Said, shape: &Shape) -> WorkoutType {
    let is_a_run = shape.sport == Sport::Run;
    let of_its_sport = shape.sport.to_string().parse().unwrap_or(WorkoutType::Other);
    match (said.by_name, said.later) {
        (Some(WorkoutType::Race), _) => WorkoutType::Race,
        _ if shape.sport == Sport::Strength => of_its_sport,
        (Some(kind), _) if kind != WorkoutType::Easy => kind,
        _ if shape.is_run_walk && is_a_run => WorkoutType::Easy,
        (_, Some(WorkoutType::Tempo)) if shape.has_sets() && !shape.has_fast_work() => WorkoutType::Tempo,
        (_, Some(WorkoutType::Intervals)) => WorkoutType::Intervals,
        _ if shape.has_sets() => WorkoutType::Intervals,
        (by_name, later) if !is_a_run => {
            let is_mixed = shape.steps.len() > 1 || shape.hard_share().is_some();
            by_name.or(later).filter(|_| !is_mixed).unwrap_or(of_its_sport)
        }
        (by_name, later) => match shape.hard_share().or((later == Some(WorkoutType::Tempo)).then_some(1.0)) {
            Some(share) if share < MOSTLY_EASY_BELOW && shape.is_long() => WorkoutType::Long,
            Some(share) if share < MOSTLY_EASY_BELOW && by_name.is_some() => WorkoutType::Easy,
            Some(_) => WorkoutType::Tempo,
            None if later == Some(WorkoutType::Long) => WorkoutType::Long,
            None if shape.is_long() && by_name.is_none() => WorkoutType::Long,
            None => WorkoutType::Easy,
        },
    }
}
