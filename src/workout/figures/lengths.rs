//! What an amount measures, where its unit leaves that open: `20m`, `1:30`, a bare `800`.

use anyhow::{Result, bail};

use super::{Reader, Unclear};
use crate::model::activity::Sport;
use crate::model::steps::Single;
use crate::model::units::{MARATHON, MILE, MINUTE, Measure, Metres, Seconds, Unit, YARD};
use crate::model::workout::Length;
use crate::workout::grammar::{Amount, Clause, Joint, Written};
use crate::workout::quantity::{NoUnit, checked_distance, checked_duration};
use crate::workout::words::{Term, Terms};

const OF_A_RUN: Terms = enumset::enum_set!(
    Term::Run
        | Term::Easy
        | Term::Endurance
        | Term::Long
        | Term::LongRun
        | Term::Tempo
        | Term::Intervals
        | Term::Race
        | Term::Pace
        | Term::Moderate
        | Term::Hard
        | Term::Warmup
        | Term::Cooldown
        | Term::Part
        | Term::RunHint
        | Term::Total
);
/// From here a bare number may be minutes, and that of a tempo run is.
const MINUTES_FROM: f64 = 20.0;
/// A bare number that would be further than this is more likely minutes.
const FURTHEST_BARE: Metres = Metres(43_000.0);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Alone,
    InSet,
    Recovery,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measured {
    pub length: Length,
    /// The low end of a range.
    pub least: Option<Length>,
}

impl Measured {
    pub fn of(step: &Single) -> Option<Measured> {
        let by_distance =
            step.distance_m.map(|distance| (Length::Distance(distance), step.least_m.map(Length::Distance)));
        let by_time =
            step.duration_s.map(|duration| (Length::Time(duration), step.least_s.map(Length::Time)));
        by_distance.or(by_time).map(|(length, least)| Measured { length, least })
    }

    pub fn put_in(self, step: &mut Single) {
        match self.length {
            Length::Distance(distance) => step.distance_m = Some(distance),
            Length::Time(duration) => step.duration_s = Some(duration),
        }
        match self.least {
            Some(Length::Distance(least)) => step.least_m = Some(least),
            Some(Length::Time(least)) => step.least_s = Some(least),
            None => {}
        }
    }
}

const METRE: Length = Length::Distance(Metres(1.0));
const SECOND: Length = Length::Time(Seconds(1.0));
const A_MINUTE: Length = Length::Time(MINUTE);

impl Reader<'_> {
    /// None for a figure that is no length, or whose unit cannot be told. `words` are the clause's, and its label's.
    pub fn measure(&mut self, clause: &Clause, words: Terms, place: Place) -> Result<Option<Measured>> {
        let Some(amount) = clause.amount else { return Ok(None) };
        let unit = match amount.unit {
            Written::Length(length) => Some(Length::Distance(length)),
            Written::Seconds => Some(SECOND),
            Written::M => self.meaning_of_m(amount, clause, place)?,
            Written::Clock if place == Place::Alone && self.is_time_of_day(amount, clause) => None,
            Written::Clock if place == Place::Alone && self.could_be_a_pace(amount, clause) => None,
            Written::Clock => Some(self.meaning_of_clock(amount, words, place)),
            Written::Bare => self.meaning_of_bare(amount, clause, words, place)?,
        };
        let Some(unit) = unit else {
            // "Bike 90" only repeats its column.
            if self.setting.unclear == Unclear::PassOver && self.amounts.len() == 1 && clause.unknown == 0 {
                self.used.insert(amount.extent);
            }
            return Ok(None);
        };
        let written = amount.extent.of(self.text);
        let times = |number: f64| match unit {
            Length::Distance(unit) => checked_distance(unit * number, written).map(Length::Distance),
            Length::Time(unit) => checked_duration(unit * number, written).map(Length::Time),
        };
        let (length, least) = match (times(amount.low.midpoint(amount.high)), times(amount.low)) {
            (Ok(length), Ok(least)) => (length, (amount.low < amount.high).then_some(least)),
            _ if self.setting.unclear == Unclear::PassOver => return Ok(None),
            (Err(error), _) | (_, Err(error)) => return Err(error),
        };
        let size = match length {
            Length::Distance(distance) => distance.get(),
            Length::Time(duration) => duration.get(),
        };
        Ok((size > 0.0).then_some(Measured { length, least }))
    }

    fn unclear(&mut self, message: String) -> Result<Option<Length>> {
        match self.setting.unclear {
            Unclear::Refuse => bail!(message),
            Unclear::Warn => self.doubt(message),
            Unclear::PassOver => {}
        }
        Ok(None)
    }

    fn guess(&mut self, unit: Length, doubt: String) -> Result<Option<Length>> {
        if self.setting.unclear != Unclear::PassOver {
            self.doubt(doubt);
        }
        Ok(Some(unit))
    }

    /// `m` is metres in `400m`, minutes in `20m yoga`, and miles in `3 m run`.
    fn meaning_of_m(&mut self, amount: Amount, clause: &Clause, place: Place) -> Result<Option<Length>> {
        let (number, sport) = (amount.high.abs(), self.setting.sport);
        let is_listed = self.is_step_list && clause.line.is_listed;
        let metres_from = match (sport, place) {
            (Sport::Swim, Place::Alone) if self.amounts.len() == 1 => 100.0,
            (Sport::Swim, _) if number % 25.0 == 0.0 => 25.0,
            (Sport::Run, Place::InSet | Place::Recovery) if !is_listed => 25.0,
            (Sport::Run | Sport::Swim, _)
                if self.amounts.len() > 1 && number % 50.0 == 0.0 && number != 50.0 =>
            {
                100.0
            }
            (Sport::Ride, Place::Alone) => 480.0,
            (Sport::Strength, Place::InSet) => 0.0,
            _ => 200.0,
        };
        if number >= metres_from {
            return Ok(Some(METRE));
        }
        let has_distance = self.own_unit().is_some() && number.fract() == 0.0;
        let on_foot = matches!(sport, Sport::Run | Sport::Walk);
        let is_a_step = is_listed || (place != Place::Alone && number.fract() == 0.0);
        if !on_foot || is_a_step || has_distance || MILE * number > MARATHON * 1.01 {
            return Ok(Some(A_MINUTE));
        }
        let could_be_minutes = number >= 10.0 && number.fract() == 0.0;
        match (could_be_minutes, self.setting.units.any()) {
            (true, Some(Unit::Km)) => self.guess(A_MINUTE, "\"m\" is read as minutes".to_owned()),
            (false, None) | (_, Some(Unit::Mi)) => {
                self.guess(Length::Distance(MILE), "\"m\" is read as miles".to_owned())
            }
            _ => self.unclear(format!(
                "\"{number}m\" could be miles or minutes; write {number}mi or {number}min, or pass --unit"
            )),
        }
    }

    /// `06:30` or `18:30`, beside a figure that has its unit.
    fn is_time_of_day(&self, amount: Amount, clause: &Clause) -> bool {
        let has_two_digits = amount.extent.of(self.text).len() == "06:30".len();
        let is_a_start = has_two_digits && (240.0..1320.0).contains(&amount.low) && amount.low % 15.0 == 0.0;
        let is_a_length =
            clause.joint == Joint::In || !clause.aims.is_empty() || clause.says(OF_A_RUN | Term::Walk);
        is_a_start
            && !is_a_length
            && self.amounts.iter().any(|other| other.low < 240.0 || other.unit != Written::Clock)
    }

    /// "8 mi (start 9:00, finish 7:30)" has no nine hours in it.
    fn could_be_a_pace(&self, amount: Amount, clause: &Clause) -> bool {
        let is_a_step = clause.joint == Joint::In
            || !clause.aims.is_empty()
            || clause.says(Term::Warmup | Term::Cooldown | Term::Jog);
        let is_short = self.amounts.iter().all(|other| other.unit == Written::Clock || other.high < 50.0);
        self.setting.sport == Sport::Run
            && self.own_unit().is_some()
            && is_short
            && (210.0..780.0).contains(&amount.low)
            && !is_a_step
    }

    /// A session is never under ten minutes, so `1:30` by itself is an hour and a half. Beside `25:00`, it is not.
    fn meaning_of_clock(&mut self, amount: Amount, words: Terms, place: Place) -> Length {
        let clocks = || self.amounts.iter().filter(|other| other.unit == Written::Clock);
        let has_long_clock = clocks().any(|other| other.high >= 600.0);
        let is_a_step = amount.low >= 60.0
            && self.setting.sport != Sport::Ride
            && (clocks().count() > 2 || !words.is_disjoint(Term::Warmup | Term::Cooldown | Term::Pause));
        let written = amount.extent.of(self.text);
        if place == Place::Alone
            && (600.0..1320.0).contains(&amount.low)
            && amount.low % 15.0 == 0.0
            && !written.ends_with("00")
        {
            self.doubt(format!("{written} is read as minutes and seconds, not as a time of day"));
        }
        if place != Place::Alone || has_long_clock || is_a_step { SECOND } else { A_MINUTE }
    }

    fn meaning_of_bare(
        &mut self,
        amount: Amount,
        clause: &Clause,
        words: Terms,
        place: Place,
    ) -> Result<Option<Length>> {
        let number = amount.high.abs();
        let is_round = number % 25.0 == 0.0;
        match (self.setting.sport, place) {
            (Sport::Strength | Sport::Other, Place::Alone)
                if self.amounts.len() == 1
                    && clause.unknown == 0
                    && (15.0..=120.0).contains(&number)
                    && number % 5.0 == 0.0 =>
            {
                self.as_minutes(amount)
            }
            (Sport::Strength | Sport::Other, _) => Ok(None),
            (_, Place::Recovery) if number >= 10.0 && number % 50.0 != 0.0 && number % 5.0 == 0.0 => {
                Ok(Some(SECOND))
            }
            (_, Place::InSet) if self.is_on_and_off(amount) => Ok(Some(SECOND)),
            (Sport::Swim, _)
                if is_round
                    && (number >= 100.0
                        || (self.amounts.len() > 1 && clause.unknown_before == 0)
                        || place != Place::Alone) =>
            {
                self.pool_length()
            }
            (_, Place::Alone) if self.is_among_times(amount, words) => self.as_minutes(amount),
            (Sport::Ride, Place::InSet) if number <= 60.0 => self.as_minutes(amount),
            (Sport::Run, Place::InSet) if (8.0..50.0).contains(&number) => self.as_minutes(amount),
            (Sport::Run, Place::InSet | Place::Recovery) if number >= 50.0 => Ok(Some(METRE)),
            (Sport::Run, Place::Alone)
                if number >= 200.0
                    && number % 100.0 == 0.0
                    && self.amounts.len() > 1
                    && clause.unknown_before == 0
                    && (clause.sentence == 0 || clause.unknown == 0) =>
            {
                Ok(Some(METRE))
            }
            (Sport::Run, _) if number <= 1000.0 => self.bare_run(amount, clause, words),
            (Sport::Run, _) => Ok(None),
            (sport, _)
                if self.amounts.len() == 1
                    && place == Place::Alone
                    && self.setting.unclear != Unclear::PassOver =>
            {
                self.used.insert(amount.extent);
                self.doubt(format!(
                    "a {}'s {number} has no unit, so it is no target; add km, mi or min",
                    sport.noun()
                ));
                Ok(None)
            }
            _ => Ok(None),
        }
    }

    fn as_minutes(&mut self, amount: Amount) -> Result<Option<Length>> {
        self.guess(
            A_MINUTE,
            format!("\"{}\" has no unit, and is read as minutes", amount.extent.of(self.text)),
        )
    }

    /// "10 warm-up, 20 min tempo"
    fn is_among_times(&self, amount: Amount, words: Terms) -> bool {
        let with_units = || self.amounts.iter().filter(|other| other.unit != Written::Bare);
        let are_times =
            with_units().next().is_some() && with_units().all(|other| other.unit == Written::Seconds);
        are_times
            && (5.0..=90.0).contains(&amount.high)
            && !words.is_disjoint(Term::Warmup | Term::Cooldown | Term::Part | Term::Easy)
            && !(self.amounts.len() == 2 && self.amounts[0] == amount && words.contains(Term::Easy))
    }

    /// The first half of `30/30`.
    fn is_on_and_off(&self, amount: Amount) -> bool {
        amount.high < 100.0 && amount.high >= 10.0 && amount.extent.of(self.text).contains('/')
    }

    fn pool_length(&mut self) -> Result<Option<Length>> {
        let has = |unit: Written| self.amounts.iter().any(|amount| amount.unit == unit);
        if has(Written::Length(YARD)) {
            Ok(Some(Length::Distance(YARD)))
        } else if has(Written::M)
            || has(Written::Length(Metres(1.0)))
            || self.setting.units.any() != Some(Unit::Mi)
        {
            Ok(Some(METRE))
        } else {
            self.guess(Length::Distance(YARD), "a swim's number with no unit is read as yards".to_owned())
        }
    }

    /// One word stands between it and a figure with a unit: "2 easy 5 km".
    fn runs_into_a_length(&self, amount: Amount) -> bool {
        let next = self.amounts.iter().find(|other| other.extent.start >= amount.extent.end);
        let between = next
            .filter(|next| matches!(next.unit, Written::Length(_)))
            .and_then(|next| self.text.get(amount.extent.end..next.extent.start));
        between.is_some_and(|between| between.trim().chars().all(char::is_alphabetic))
    }

    /// `4.5`, `8 easy`, `2 E + 4 T`, `35 tempo`
    fn bare_run(&mut self, amount: Amount, clause: &Clause, words: Terms) -> Result<Option<Length>> {
        let (number, written) = (amount.high, amount.extent.of(self.text));
        let is_described = !words.is_disjoint(OF_A_RUN) || !clause.aims.is_empty();
        let has_units = self.amounts.iter().any(|other| other.unit != Written::Bare);
        let is_a_label = self.text.get(amount.extent.end..).is_some_and(|after| after.starts_with(':'));
        if is_a_label && self.amounts.len() > 1 {
            self.used.insert(amount.extent);
            return Ok(None);
        }
        // "3-leg relay", and a figure that a column has given with its unit.
        let is_an_adjective = self.text.get(amount.extent.end..).is_some_and(|after| after.starts_with('-'));
        if is_an_adjective || (self.amounts.len() == 1 && self.setting.unclear == Unclear::PassOver) {
            return Ok(None);
        }
        let is_alone = self.amounts.len() == 1 && clause.unknown == 0;
        let is_a_step = is_described && clause.unknown == 0;
        let opens = self.amounts.first() == Some(&amount) && is_described && !has_units;
        // Beside figures that have their units, a bare one is as likely a name: "Tempo 2, 8 km".
        let is_marked =
            !clause.aims.is_empty() || !words.is_disjoint(Term::Part | Term::Warmup | Term::Cooldown);
        let is_a_name = !is_marked
            && self.own_unit().is_some()
            && (self.amounts.first() == Some(&amount) || self.runs_into_a_length(amount));
        if !(is_alone || is_a_step || opens) || is_a_name || (has_units && words == Terms::from(Term::Run)) {
            return Ok(None);
        }
        if let Some(unit) = self.own_unit() {
            return Ok(Some(Length::Distance(unit.length())));
        }
        let units = self.setting.units;
        let is_too_far = units.any().is_some_and(|unit| unit.length() * number > FURTHEST_BARE);
        let is_timed_tempo = words.contains(Term::Tempo) && number >= MINUTES_FROM;
        if is_timed_tempo || (is_too_far && is_described && !words.contains(Term::Race)) {
            return self.as_minutes(amount);
        }
        match (units.stated, units.usual, self.setting.unclear) {
            (Some(unit), ..) if is_too_far => self.guess(
                Length::Distance(unit.length()),
                format!("\"{written}\" has no unit, and is read as {unit}"),
            ),
            (Some(unit), ..) if !is_described || number < MINUTES_FROM => {
                Ok(Some(Length::Distance(unit.length())))
            }
            (Some(unit), ..) | (None, Some(unit), Unclear::Warn) => self
                .guess(Length::Distance(unit.length()), format!("a number with no unit is read as {unit}")),
            (.., Unclear::PassOver) => Ok(None),
            _ if has_units || amount.low == 0.0 => Ok(None),
            _ => {
                checked_distance(Metres(amount.low), written)?;
                bail!(NoUnit(format!(
                    "{written} has no unit; write {number}km or {number}mi, or pass --unit km or --unit mi"
                )))
            }
        }
    }
}
