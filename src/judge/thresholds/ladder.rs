//! One threshold of one sport through time, and the order in which its origins are believed.

use crate::model::activity::Sport;
use crate::model::day::Day;
use crate::model::thresholds::{Limits, Origin, Threshold};

/// Limits, and who gave them for which sport from when.
pub struct Given {
    /// None for all sports.
    pub sport: Option<Sport>,
    /// None from the beginning.
    pub from: Option<Day>,
    pub origin: Origin,
    pub limits: Limits,
}

/// How one threshold is found in limits, and how far a value of it reaches.
pub struct Rule<T> {
    pub value: fn(&Limits) -> Option<T>,
    /// The one sport that a value for "all sports" is meant for, where sports cannot share it.
    pub only_for: Option<Sport>,
    /// What a device said during another sport serves where nothing else is known.
    pub is_of_the_body: bool,
    /// For so many days, a source's value outranks an estimate.
    pub lasts: i64,
}

/// A value, and the day on which it was said. Its own `from` is the first of the days in a row that said the same.
type Said<T> = (Option<Day>, Threshold<T>);

/// Each list is in order of date.
pub struct Ladder<T> {
    typed_for_sport: Vec<Said<T>>,
    typed_for_all: Vec<Said<T>>,
    setting: Vec<Said<T>>,
    of_sources: Vec<Said<T>>,
    of_other_sports: Vec<Said<T>>,
    lasts: i64,
}

fn last_said<T: Copy>(values: &[Said<T>], day: Day) -> Option<Said<T>> {
    values[..values.partition_point(|(on, _)| *on <= Some(day))].last().copied()
}

fn in_force<T: Copy>(values: &[Said<T>], day: Day) -> Option<Threshold<T>> {
    last_said(values, day).map(|(_, threshold)| threshold)
}

impl<T: Copy + PartialEq> Ladder<T> {
    /// `all` is in order of date, and within a day the most binding is last.
    pub fn new(all: &[Given], sport: Sport, rule: &Rule<T>) -> Ladder<T> {
        let mut ladder = Ladder {
            typed_for_sport: Vec::new(),
            typed_for_all: Vec::new(),
            setting: Vec::new(),
            of_sources: Vec::new(),
            of_other_sports: Vec::new(),
            lasts: rule.lasts,
        };
        for given in all {
            let Some(value) = (rule.value)(&given.limits) else { continue };
            let list = match (given.origin, given.sport.or(rule.only_for)) {
                (Origin::File, Some(other)) if other != sport && rule.is_of_the_body => {
                    &mut ladder.of_other_sports
                }
                (_, Some(other)) if other != sport => continue,
                (Origin::Typed, _) if given.sport.is_some() || rule.only_for.is_some() => {
                    &mut ladder.typed_for_sport
                }
                (Origin::Typed, _) => &mut ladder.typed_for_all,
                (Origin::Settings, _) => &mut ladder.setting,
                _ => &mut ladder.of_sources,
            };
            let threshold = match list.last() {
                Some((_, same)) if same.value == value && same.origin == given.origin => *same,
                _ => Threshold { value, origin: given.origin, from: given.from, is_guess: false },
            };
            list.push((given.from, threshold));
        }
        ladder
    }

    /// What a source gave for this sport and day.
    pub fn of_source(&self, day: Day) -> Option<Threshold<T>> {
        in_force(&self.of_sources, day)
    }

    /// The last day up to this one on which a source gave it.
    pub fn last_given(&self, day: Day) -> Option<Day> {
        last_said(&self.of_sources, day)?.0
    }

    /// The first that fits. A value from a later day serves only where the history gives no more than a guess, so
    /// that a new threshold changes no earlier day.
    pub fn on(
        &self,
        day: Day,
        estimate: Option<Threshold<T>>,
        fits: impl Fn(T) -> bool,
    ) -> Option<Threshold<T>> {
        let is_current = self.last_given(day).is_none_or(|given| day - given <= self.lasts);
        let of_source = self.of_source(day);
        let known = [
            in_force(&self.typed_for_sport, day),
            in_force(&self.typed_for_all, day),
            in_force(&self.setting, day),
            if is_current { of_source } else { None },
            in_force(&self.of_other_sports, day),
            estimate.filter(|estimate| !estimate.is_guess),
            of_source,
        ];
        let later = [&self.typed_for_sport, &self.typed_for_all, &self.of_sources, &self.of_other_sports];
        let later = later.into_iter().filter_map(|values| values.first().map(|(_, first)| *first));
        known.into_iter().flatten().chain(later).find(|threshold| fits(threshold.value)).or(estimate)
    }
}
