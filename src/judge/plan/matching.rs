//! Which outing pays for which workout.
//!
//! 1. Each day is paired by itself, for the most workouts done and then the best fit.
//! 2. Moves are made, shortest first, until none is left. Each puts one more workout on target and leaves no
//!    fewer done, so this ends.

use std::ops::Range;

use pathfinding::kuhn_munkres::kuhn_munkres;
use pathfinding::matrix::Matrix;

use super::edits::Prescription;
use super::outing::{Fit, Outing};
use crate::judge::calendar::Calendar;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::labels::Execution;

/// What became of one prescription.
pub struct Match<'a> {
    pub paid_by: Option<(&'a Outing<'a>, Fit)>,
    /// The day of the outing that will pay, should the workout's own day close without one.
    pub likely_done_on: Option<Day>,
    /// The day's outings that pay for nothing.
    pub unplanned: Vec<&'a Outing<'a>>,
    /// The day of another workout that took one of this day's outings.
    pub lent_to: Option<Day>,
}

/// Whether an outing was of the right intensity for a workout.
type Suits<'a> = &'a dyn Fn(&Prescription, &Outing) -> bool;

#[derive(Clone)]
pub struct Ledger<'a> {
    prescriptions: &'a [Prescription],
    outings: &'a [Outing<'a>],
    suits: Suits<'a>,
    /// For each prescription, the outing that pays for it; and the reverse.
    payer: Vec<Option<usize>>,
    pays_for: Vec<Option<usize>>,
    likely: Vec<Option<Day>>,
}

/// An outing of another day for a workout and, in a swap, the other workout and outing.
#[derive(Clone, Copy)]
struct Move {
    workout: usize,
    outing: usize,
    swap: Option<(usize, usize)>,
}

pub fn pair<'a>(
    prescriptions: &'a [Prescription],
    outings: &'a [Outing<'a>],
    suits: Suits<'a>,
    move_days: i64,
    calendar: &Calendar,
) -> Ledger<'a> {
    let mut ledger = Ledger {
        prescriptions,
        outings,
        suits,
        payer: vec![None; prescriptions.len()],
        pays_for: vec![None; outings.len()],
        likely: vec![None; prescriptions.len()],
    };
    for day in outings.chunk_by(|a, b| a.day == b.day) {
        ledger.pair_day(day[0].day);
    }
    ledger.make_moves(move_days, |day| calendar.is_complete(day));

    let mut if_all_closed = ledger.clone();
    if_all_closed.make_moves(move_days, |_| true);
    for (workout, payer) in if_all_closed.payer.iter().enumerate() {
        if ledger.payer[workout].is_none() {
            ledger.likely[workout] =
                payer.map(|outing| outings[outing].day).filter(|day| *day != ledger.date(workout));
        }
    }
    ledger
}

/// What speaks for pairing an outing with a workout, most important first.
struct Merits {
    is_not_walked: bool,
    is_on_target: bool,
    is_own_sport: bool,
    has_right_intensity: bool,
    /// How far the outing is from the target.
    error: f64,
    /// Between equals, the day's earlier workout is paid first.
    place_in_day: usize,
}

/// The solver adds up a day's weights, so each must outweigh all the lesser ones of every pair together.
mod weight {
    const MORE_THAN_A_DAYS_PAIRS: i64 = 64;
    pub const UNIT_OF_ERROR: f64 = 1e6;
    pub const RIGHT_INTENSITY: i64 = 1_000_000_000;
    pub const OWN_SPORT: i64 = RIGHT_INTENSITY * MORE_THAN_A_DAYS_PAIRS;
    pub const ON_TARGET: i64 = OWN_SPORT * MORE_THAN_A_DAYS_PAIRS;
    pub const NOT_WALKED: i64 = ON_TARGET * MORE_THAN_A_DAYS_PAIRS;
    pub const DONE: i64 = NOT_WALKED * MORE_THAN_A_DAYS_PAIRS;
}

impl Merits {
    fn weight(&self) -> i64 {
        let earned = |holds: bool, weight: i64| if holds { weight } else { 0 };
        weight::DONE
            + earned(self.is_not_walked, weight::NOT_WALKED)
            + earned(self.is_on_target, weight::ON_TARGET)
            + earned(self.is_own_sport, weight::OWN_SPORT)
            + earned(self.has_right_intensity, weight::RIGHT_INTENSITY)
            - (self.error * weight::UNIT_OF_ERROR) as i64
            - self.place_in_day as i64
    }
}

fn indices_on<T>(items: &[T], day: Day, day_of: impl Fn(&T) -> Day) -> Range<usize> {
    let first = items.partition_point(|item| day_of(item) < day);
    first..first + Span::day(day).cut(&items[first..], day_of).len()
}

impl<'a> Ledger<'a> {
    pub fn of(&self, workout: usize) -> Match<'a> {
        let today = self.outings_on(self.date(workout));
        let lent_to = today.clone().filter_map(|outing| self.pays_for[outing]).map(|other| self.date(other));
        Match {
            paid_by: self.payer[workout]
                .and_then(|outing| Some((&self.outings[outing], self.fit(workout, outing)?))),
            likely_done_on: self.likely[workout],
            lent_to: lent_to.into_iter().find(|day| *day != self.date(workout)),
            unplanned: today
                .filter(|&outing| self.pays_for[outing].is_none())
                .map(|outing| &self.outings[outing])
                .collect(),
        }
    }

    fn date(&self, workout: usize) -> Day {
        self.prescriptions[workout].date
    }

    fn workouts_on(&self, day: Day) -> Range<usize> {
        indices_on(self.prescriptions, day, |prescription| prescription.date)
    }

    fn outings_on(&self, day: Day) -> Range<usize> {
        indices_on(self.outings, day, |outing| outing.day)
    }

    /// An excused workout owes nothing, so it counts only if it was done in full.
    fn fit(&self, workout: usize, outing: usize) -> Option<Fit> {
        let prescription = &self.prescriptions[workout];
        let in_full = |fit: &Fit| matches!(fit.execution, Execution::OnTarget | Execution::Over);
        self.outings[outing]
            .fit(&prescription.workout)
            .filter(|fit| prescription.excused.is_none() || in_full(fit))
    }

    fn link(&mut self, workout: usize, outing: usize) {
        if let Some(former) = self.payer[workout].replace(outing) {
            self.pays_for[former] = None;
        }
        if let Some(former) = self.pays_for[outing].replace(workout) {
            self.payer[former] = None;
        }
    }

    /// None where the outing cannot pay for the workout.
    fn merits(&self, workout: usize, outing: usize, place_in_day: usize) -> Option<Merits> {
        let fit = self.fit(workout, outing)?;
        let (owed, outing) = (&self.prescriptions[workout], &self.outings[outing]);
        Some(Merits {
            is_not_walked: fit.execution != Execution::Walked,
            is_on_target: fit.is_on_target(),
            is_own_sport: !outing.is_cross_for(&owed.workout),
            has_right_intensity: (self.suits)(owed, outing),
            error: fit.error(),
            place_in_day,
        })
    }

    /// Pairs whatever is still unpaired on a day.
    fn pair_day(&mut self, day: Day) {
        let workouts: Vec<usize> =
            self.workouts_on(day).filter(|&workout| self.payer[workout].is_none()).collect();
        let outings: Vec<usize> =
            self.outings_on(day).filter(|&outing| self.pays_for[outing].is_none()).collect();
        if workouts.is_empty() || outings.is_empty() {
            return;
        }
        // The solver needs a column for each row. A weight of zero leaves a workout unpaired.
        let weights = Matrix::from_fn(workouts.len(), outings.len().max(workouts.len()), |(row, column)| {
            let merits = outings.get(column).and_then(|&outing| self.merits(workouts[row], outing, row));
            merits.map_or(0, |merits| merits.weight())
        });
        for (row, column) in kuhn_munkres(&weights).1.into_iter().enumerate() {
            if weights[(row, column)] > 0 {
                self.link(workouts[row], outings[column]);
            }
        }
    }

    fn make_moves(&mut self, move_days: i64, is_closed: impl Fn(Day) -> bool) {
        let mut apart = 1;
        while apart <= move_days {
            let mut moves: Vec<(f64, usize, usize)> = Vec::new();
            for workout in (0..self.prescriptions.len()).filter(|&workout| !self.is_on_target(workout)) {
                let days = [self.date(workout) + apart, self.date(workout) - apart];
                for outing in days.into_iter().flat_map(|day| self.outings_on(day)) {
                    moves
                        .extend(self.fit_if_moved(workout, outing).map(|fit| (fit.error(), workout, outing)));
                }
            }
            moves.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut moved = false;
            for (_, workout, outing) in moves {
                if let Some(allowed) = self.allowed(workout, outing, &is_closed) {
                    self.apply(allowed);
                    moved = true;
                }
            }
            // A move can free an outing for a shorter move.
            apart = if moved { 1 } else { apart + 1 };
        }
    }

    fn is_on_target(&self, workout: usize) -> bool {
        self.payer[workout].and_then(|outing| self.fit(workout, outing)).is_some_and(|fit| fit.is_on_target())
    }

    /// Only a measured, on-target outing moves. Races, walks, excused days and workouts without a target stay.
    fn fit_if_moved(&self, workout: usize, outing: usize) -> Option<Fit> {
        let prescription = &self.prescriptions[workout];
        if !prescription.is_owed()
            || prescription.workout.is_race()
            || self.outings[outing].sport == Sport::Walk
        {
            return None;
        }
        self.fit(workout, outing).filter(|fit| fit.share.is_some() && fit.is_on_target())
    }

    fn allowed(&self, workout: usize, outing: usize, is_closed: impl Fn(Day) -> bool) -> Option<Move> {
        if self.is_on_target(workout) {
            return None;
        }
        let swap = self.swap(workout, outing);
        let is_free = match self.pays_for[outing] {
            None => true,
            // Its own day's workout would be left undone, so the number done holds only if this one was undone too.
            Some(owner) => {
                let over = self.fit(owner, outing).is_some_and(|fit| fit.execution == Execution::Over);
                over && self.payer[workout].is_none() && !self.prescriptions[owner].workout.is_race()
            }
        };
        (swap.is_some() || (is_free && is_closed(self.date(workout)))).then_some(Move {
            workout,
            outing,
            swap,
        })
    }

    /// A workout of the outing's day that an outing of this workout's day puts on target in return.
    fn swap(&self, workout: usize, outing: usize) -> Option<(usize, usize)> {
        let gives_up = |other: &usize| match self.pays_for[outing] {
            Some(owner) => owner == *other,
            None => !self.is_on_target(*other),
        };
        let is_ours = |back: &usize| self.pays_for[*back].is_none_or(|owner| owner == workout);
        let others = self.workouts_on(self.outings[outing].day).filter(gives_up);
        let mut pairs = others.flat_map(|other| {
            self.outings_on(self.date(workout)).filter(is_ours).map(move |back| (other, back))
        });
        pairs.find(|&(other, back)| self.fit_if_moved(other, back).is_some())
    }

    fn apply(&mut self, Move { workout, outing, swap }: Move) {
        self.link(workout, outing);
        if let Some((other, back)) = swap {
            self.link(other, back);
        }
        // What the move set free may pay for something else on its own day.
        self.pair_day(self.date(workout));
        self.pair_day(self.outings[outing].day);
    }
}
