//! Which activities were asked for, and in what order.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Selection;
use crate::model::activity_row::ActivityRow;
use crate::model::day::Span;
use crate::model::note::OwnNote;
use crate::model::units::{KILOMETRE, MILE, Metres, Seconds};
use crate::model::words;

/// A distance that was typed in another unit is stored a hair short.
const ROUNDING: Metres = Metres(0.5);

/// Anything shorter is a slip of the finger, or a stride.
const SHORTEST_FOR_A_PACE: Seconds = Seconds(180.0);

words!(Sort { Newest = "newest", Longest = "longest", Fastest = "fastest", Hardest = "hardest" });

impl Sort {
    /// The newer comes first in a tie, and what lacks the figure comes last.
    fn order(self, a: &ActivityRow, b: &ActivityRow) -> Ordering {
        let key = |activity: &ActivityRow| match self {
            Sort::Newest => (None, None),
            Sort::Longest => {
                (activity.distance_m.map(|distance| distance.0), activity.duration_s.map(|time| time.0))
            }
            Sort::Fastest => (
                activity
                    .pace()
                    .filter(|_| activity.duration_s >= Some(SHORTEST_FOR_A_PACE))
                    .map(|pace| -pace.0),
                None,
            ),
            Sort::Hardest => (activity.load.map(|load| load.0), None),
        };
        let by_key = key(b).partial_cmp(&key(a)).unwrap_or(Ordering::Equal);
        by_key.then((b.date, b.start).cmp(&(a.date, a.start))).then_with(|| a.id.cmp(&b.id))
    }
}

/// The first so many in an order, kept without holding a whole history in memory.
pub struct Leaders {
    sort: Sort,
    most: usize,
    kept: Vec<ActivityRow>,
}

impl Leaders {
    pub fn new(sort: Sort, most: usize) -> Leaders {
        Leaders { sort, most, kept: Vec::new() }
    }

    pub fn offer(&mut self, activity: ActivityRow) {
        self.kept.push(activity);
        if self.kept.len() > self.most.saturating_mul(2) {
            self.trim();
        }
    }

    fn trim(&mut self) {
        let sort = self.sort;
        self.kept.sort_by(|a, b| sort.order(a, b));
        self.kept.truncate(self.most);
    }

    pub fn in_order(mut self) -> Vec<ActivityRow> {
        self.trim();
        self.kept
    }
}

/// Words that must all occur, in any order, letter case or accent.
pub struct Words(Vec<String>);

fn folded(text: &str) -> String {
    text.nfkd().filter(|letter| !is_combining_mark(*letter)).collect::<String>().to_lowercase()
}

impl Words {
    /// None for a blank text.
    pub fn of(text: &str) -> Option<Words> {
        let words: Vec<String> =
            folded(text).replace('"', " ").split_whitespace().map(str::to_owned).collect();
        (!words.is_empty()).then_some(Words(words))
    }

    pub fn are_in(&self, text: &str) -> bool {
        let text = folded(text);
        self.0.iter().all(|word| text.contains(word))
    }
}

impl Selection {
    /// A search is of the whole history, unless it says otherwise.
    pub(super) fn is_search(&self) -> bool {
        self.text.is_some()
            || self.least_distance().is_some()
            || self.effort.is_some()
            || self.race.is_some()
            || self.repeats.is_some()
            || self.sort.is_some()
    }

    fn least_distance(&self) -> Option<Metres> {
        let given = [(self.min_km, KILOMETRE), (self.min_mi, MILE)].into_iter();
        given.filter_map(|(number, unit)| Some(unit * number?.0)).reduce(|a, b| if a > b { a } else { b })
    }

    /// `noted` are the notes, by date, that have the words.
    pub(super) fn admits(&self, activity: &ActivityRow, words: Option<&Words>, noted: &[OwnNote]) -> bool {
        let has_repeats =
            activity.performance.as_ref().is_some_and(|performance| !performance.repeats.is_empty());
        let has_words = |words: &Words| {
            activity.name.as_deref().is_some_and(|name| words.are_in(name))
                || !Span::day(activity.date).cut(noted, |note| note.date).is_empty()
        };
        self.sport.is_none_or(|sport| activity.sport == sport)
            && self.effort.is_none_or(|effort| activity.effort == Some(effort))
            && self.race.is_none_or(|race| activity.race == race)
            && self.repeats.is_none_or(|wanted| has_repeats == wanted)
            && self
                .least_distance()
                .is_none_or(|least| activity.distance_m.unwrap_or_default() + ROUNDING >= least)
            && words.is_none_or(has_words)
    }
}
