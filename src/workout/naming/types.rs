//! A session's type: by its words, and by the shape of its steps.

use super::{telling, words_in};
use crate::model::activity::Sport;
use crate::model::steps::{Role, Step, leaves};
use crate::model::target::{PaceName, Target};
use crate::model::units::{KILOMETRE, Metres, Seconds};
use crate::model::workout::{Length, WorkoutType};
use crate::workout::figures::is_hard;
use crate::workout::grammar::Clause;
use crate::workout::words::{Term, Terms};

/// A run with no word on its type is long from here, and easy below.
const LONG_FROM: (Metres, Seconds) = (Metres(16_000.0), Seconds(90.0 * 60.0));

/// Less hard running than this share leaves an easy or a long run what it is.
const MOSTLY_EASY_BELOW: f64 = 0.4;

fn type_of_words(words: Terms) -> Option<WorkoutType> {
    // "Speed" and "hills" yield to any other word.
    let has_another = !words.is_disjoint(Term::Strides | Term::Easy | Term::Tempo | Term::Long);
    let types = [
        (Term::Race.into(), WorkoutType::Race),
        (Term::LongRun.into(), WorkoutType::Long),
        (
            if has_another { Term::Intervals.into() } else { Term::Intervals | Term::Speed },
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

    fn has_only_strides(&self) -> bool {
        !self.has_sets() && leaves(self.steps).iter().any(|leaf| leaf.step.role == Role::Strides)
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
        (Some(_), Some(WorkoutType::Intervals)) if shape.has_only_strides() => WorkoutType::Easy,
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
