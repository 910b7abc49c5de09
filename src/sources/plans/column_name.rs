//! What a column is for, by the words of its name.

use super::columns::SessionColumns;
use super::labels::words_of;
use crate::model::activity::Sport;
use crate::model::units::{MINUTE, Metres, Seconds};
use crate::workout::words::{self, Heading, Term};
use crate::workout::{quantity, vocabulary};
use enumset::EnumSet;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Use {
    Date,
    Day,
    Week,
    Workout,
    /// A weaker name for the workout.
    Name,
    Description,
    Notes,
    Sport,
    Kind,
    Distance,
    Duration,
    Pace,
    MaxHr,
    Steps,
}

/// A column's name, taken apart.
pub struct Name {
    pub words: Vec<String>,
    meanings: EnumSet<Heading>,
    length: Option<Metres>,
    time: Option<Seconds>,
    pub sport: Option<Sport>,
    pub is_of_part_of_day: bool,
    /// How many of its words are none of these.
    pub unknown: usize,
}

const MOST_WORDS_RUN_TOGETHER: usize = 4;

/// `TOTALMILES` has no capital to show where a word starts. A word that means something as it is stays whole.
fn taken_apart(word: &str) -> Vec<String> {
    if words::terms(word).is_empty()
        && let Some(parts) = known_parts(word, MOST_WORDS_RUN_TOGETHER)
    {
        return parts.into_iter().map(str::to_owned).collect();
    }
    vec![word.to_owned()]
}

fn known_parts(word: &str, most: usize) -> Option<Vec<&str>> {
    let is_known =
        |part: &str| part.len() > 1 && (!words::heading(part).is_empty() || quantity::is_unit(part));
    if is_known(word) {
        return Some(vec![word]);
    }
    if most == 1 {
        return None;
    }
    let splits = word.char_indices().rev().map(|(at, _)| word.split_at(at));
    splits
        .filter(|(first, _)| is_known(first))
        .find_map(|(first, rest)| Some([vec![first], known_parts(rest, most - 1)?].concat()))
}

impl Name {
    pub fn of(cell: &str) -> Name {
        let words: Vec<String> = words_of(cell).iter().flat_map(|word| taken_apart(word)).collect();
        // In a header, "hr" is a heart rate, and "s" no unit.
        let units = || words.iter().filter(|word| !["hr", "s", "y"].contains(&word.as_str()));
        let whole =
            words.iter().filter(|word| words::heading(word) != Heading::Filler).cloned().collect::<String>();
        let meanings =
            words.iter().chain([&whole]).fold(EnumSet::empty(), |all, word| all | words::heading(word));
        let of_day = Term::Morning | Term::Evening;
        let is_known = |word: &&String| {
            !words::heading(word).is_empty()
                || quantity::is_unit(word)
                || word.parse::<u8>().is_ok()
                || !words::terms(word).is_disjoint(of_day)
                || vocabulary::named_sport(word).is_some()
        };
        Name {
            meanings,
            length: units().find_map(|word| quantity::length_of(word)),
            time: units().find_map(|word| quantity::time_of(word)),
            sport: vocabulary::named_sport(&words.join(" "))
                .or(vocabulary::terms(cell).contains(Term::Cross).then_some(Sport::Other)),
            is_of_part_of_day: words.iter().any(|word| !words::terms(word).is_disjoint(of_day)),
            unknown: words.iter().filter(|word| !is_known(word)).count(),
            words,
        }
    }

    pub fn says(&self, meanings: impl Into<EnumSet<Heading>>) -> bool {
        !self.meanings.is_disjoint(meanings.into())
    }

    pub fn purpose(&self) -> Option<Use> {
        let is_a_figure = self.says(Heading::Distance | Heading::Duration | Heading::Time | Heading::Total)
            || self.length.or(self.time.map(|_| Metres(0.0))).is_some();
        let of_figures = self.unknown == 0 && !self.says(Heading::Week | Heading::Intensity);
        Some(match self {
            _ if self.says(Heading::Actual | Heading::Weekly | Heading::Phase) => return None,
            _ if self.says(Heading::MaxHr) => Use::MaxHr,
            _ if self.says(Heading::Day) && !is_a_figure => Use::Day,
            _ if self.says(Heading::Week)
                && !is_a_figure
                && self.unknown == 0
                && !self.says(Heading::Notes | Heading::Type) =>
            {
                Use::Week
            }
            _ if self.says(Heading::Date) => Use::Date,
            _ if self.says(Heading::Number) && self.words.len() > 1 => return None,
            _ if self.says(Heading::Description) => Use::Description,
            _ if self.says(Heading::Notes) && !self.says(Heading::Workout) => Use::Notes,
            _ if self.says(Heading::Sport) || self.words.concat() == "activitytype" => Use::Sport,
            _ if self.says(Heading::Type) => Use::Kind,
            _ if self.says(Heading::Pace) && of_figures => Use::Pace,
            _ if (self.says(Heading::Distance) || self.length.is_some()) && of_figures => Use::Distance,
            _ if (self.says(Heading::Duration | Heading::Time) || self.time.is_some()) && of_figures => {
                Use::Duration
            }
            _ if self.says(Heading::Steps) && self.words.len() == 1 => Use::Steps,
            _ if is_a_figure => return None,
            _ if self.says(Heading::Workout) && self.unknown <= 1 => Use::Workout,
            _ if (self.says(Heading::Name) || self.sport.is_some() || self.is_of_part_of_day)
                && self.unknown == 0 =>
            {
                Use::Name
            }
            _ => return None,
        })
    }

    pub fn fill(&self, column: usize, purpose: Use, session: &mut SessionColumns) {
        let has_m = self.words.iter().any(|word| word == "m");
        match purpose {
            Use::Distance if session.distance.is_none() => {
                (session.distance, session.distance_unit) =
                    (Some(column), self.length.or(has_m.then_some(Metres(1.0))));
                session.duration_unit = session.duration_unit.or(self.time);
            }
            Use::Duration if session.duration.is_none() => {
                (session.duration, session.duration_unit) =
                    (Some(column), self.time.or(has_m.then_some(MINUTE)));
            }
            Use::Workout | Use::Name | Use::Description => session.text = session.text.or(Some(column)),
            _ => {}
        }
    }
}
