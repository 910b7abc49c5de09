//! Sums of training over a period. Readers call these for the periods that the caller chose.

use std::collections::BTreeMap;

use super::bands;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::labels::{Direction, Effort};
use crate::model::units::{Load, Measure, Metres, Seconds, round, sum_known};
use crate::model::volume::{By, Peak, Size, Tally};

#[derive(Debug, Clone, Copy, Default)]
pub struct Sum {
    pub count: usize,
    pub distance: Metres,
    pub duration: Seconds,
    pub ascent: Option<Metres>,
    pub load: Load,
    pub longest: Metres,
    /// None where there are several, or none.
    pub only_sport: Option<Sport>,
}

impl Sum {
    pub fn of<'a>(tallies: impl IntoIterator<Item = &'a Tally>) -> Sum {
        let mut sum = Sum::default();
        tallies.into_iter().for_each(|tally| sum.add(tally));
        sum
    }

    pub fn add(&mut self, tally: &Tally) {
        let is_alike = self.count == 0 || self.only_sport == Some(tally.sport);
        *self = Sum {
            count: self.count + 1,
            distance: self.distance + tally.distance,
            duration: self.duration + tally.duration,
            ascent: sum_known([self.ascent, tally.ascent].into_iter()),
            load: self.load + tally.load,
            longest: if tally.distance > self.longest { tally.distance } else { self.longest },
            only_sport: is_alike.then_some(tally.sport),
        };
    }

    /// To one decimal. Its parts have two, and rounding to those first keeps a half from tipping with their order.
    pub fn rounded(self) -> Sum {
        Sum {
            distance: self.distance.rounded(2).rounded(1),
            duration: self.duration.rounded(2).rounded(1),
            load: self.load.rounded(2).rounded(1),
            ..self
        }
    }

    pub fn size(&self, of: Size) -> f64 {
        match of {
            Size::Distance => self.distance.0,
            Size::Duration => self.duration.0,
        }
    }
}

pub fn within(tallies: &[Tally], span: Span) -> &[Tally] {
    span.cut(tallies, |tally| tally.day)
}

pub fn grouped<K: Ord>(tallies: &[Tally], key: impl Fn(&Tally) -> K) -> BTreeMap<K, Sum> {
    let mut sums: BTreeMap<K, Sum> = BTreeMap::new();
    for tally in tallies {
        sums.entry(key(tally)).or_default().add(tally);
    }
    sums
}

/// Distances of different sports do not add up, so only one sport's periods are held together by distance.
pub fn size_for(sums: &[Sum]) -> Size {
    let mut trained = sums.iter().filter(|sum| sum.count > 0);
    let first_sport = trained.clone().next().and_then(|sum| sum.only_sport);
    let is_untimed = trained.clone().all(|sum| sum.duration.0 == 0.0);
    let is_one_sport =
        trained.all(|sum| first_sport.is_some() && sum.only_sport == first_sport && sum.distance.0 > 0.0);
    if is_one_sport || is_untimed { Size::Distance } else { Size::Duration }
}

/// The share of the time, among the activities with a known effort, that was in easy ones.
pub fn easy_share(tallies: &[Tally]) -> Option<f64> {
    let known = tallies.iter().filter(|tally| tally.effort != Effort::Unknown);
    let easy = known.clone().filter(|tally| tally.effort == Effort::Easy);
    let (easy, known) = (Sum::of(easy).duration, Sum::of(known).duration);
    (known.0 > 0.0).then(|| round(easy / known, 2))
}

/// Whether so much of a span lies before the history that its sum is no fair yardstick. Nobody trains every day.
pub fn is_partly_known(span: Span, history_begins: Day) -> bool {
    const IDLE_DAYS: i64 = 3;
    history_begins - span.from > IDLE_DAYS.max(span.days() / 10)
}

pub fn change(now: Sum, then: Sum, of: Size) -> (Option<f64>, Direction) {
    bands::change(Some(now.size(of)), Some(then.size(of)))
}

/// Of date-ordered periods. The earliest wins a tie.
pub fn biggest(periods: &[(Span, Sum)], of: Size, by: By, sport: Option<Sport>) -> Option<Peak> {
    let trained = periods.iter().rev().filter(|(_, sum)| sum.count > 0);
    let &(span, sum) = trained.max_by(|a, b| a.1.size(of).total_cmp(&b.1.size(of)))?;
    Some(Peak {
        by,
        sport,
        span,
        of,
        only_sport: sum.only_sport,
        distance: sum.distance,
        duration: sum.duration,
    })
}
