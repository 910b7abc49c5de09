//! Single figures in a workout's words: a heart-rate cap, a pace, a length. `repeats` and `totals` add them up.

use anyhow::{Result, anyhow, bail};
use regex::Captures;

use super::vocabulary;
use crate::model::activity::Sport;
use crate::model::entry::Units;
use crate::model::text::pattern;
use crate::model::units::{Bpm, MARATHON, MILE, MINUTE, Metres, Unit};
use crate::model::workout::{Length, PaceTarget};
use crate::workout::quantity::{self, PACE};

pub const NUMBER: &str = r"[0-9]*\.?[0-9]+";
pub const UNIT: &str = r"(?:(?:kilomet\w+|kms?|k|miler|miles?|mi|met(?:er|re)s?|mt|yards?|yds?|y|hours?|hrs?|h|minute[sn]?|mins?|mn|seconds?|secs?|s|m)\b|')";

/// Beside these, a time with no unit is more likely each repeat's than a pace: "6 x 800m @ 3:10".
pub const SHORT_REPEATS: &str = r"x\s*[0-9]{3,4}\s*m?\b";

/// Normalised text from which each figure is cut as it is read, so that none is read twice.
pub struct Figures<'a> {
    pub rest: String,
    pub sport: Sport,
    pub units: Units,
    pub doubts: &'a mut Vec<String>,
}

pub fn checked_cap(cap: f64) -> Result<Bpm> {
    let possible = (80.0..=230.0).contains(&cap).then_some(Bpm(cap));
    possible.ok_or_else(|| {
        anyhow!("max_hr {cap} is not a heart-rate cap; use beats a minute from 80 to 230, such as 140")
    })
}

impl Figures<'_> {
    pub fn heart_rate_cap(&mut self) -> Result<Option<Bpm>> {
        let cap = pattern!(
            r"(?:max[ _]?hr\s*[:=]?|\b(?:hr|heart rate)\s*(?:<=?|≤|under|below|max|cap(?: of)?)\s*:?)\s*([0-9]+)(?:\s*bpm)?|(?:<=?|≤|\b(?:under|below|max)|[0-9]{3}\s*-)\s*([0-9]+)\s*bpm|\bhr\s*[0-9]{3}\s*-\s*([0-9]{3})\b"
        );
        let found = cap
            .captures(&self.rest)
            .and_then(|found| found.iter().skip(1).flatten().next()?.as_str().parse().ok());
        self.rest = cap.replace_all(&self.rest, " ").into_owned();
        found.map(checked_cap).transpose()
    }

    /// The pace, if the text gives exactly one.
    pub fn pace(&mut self) -> Result<Option<PaceTarget>> {
        let decimal = pattern!(
            r"\b([0-9]{1,2}\.[0-9]{1,2})\s*(?:(?:min)?\s*/\s*(?:km|mi|mile)\b|pace\b)|(?:@|\bat |\bpace )\s*([0-9]{1,2}\.[0-9]{2})\s*(?:$|[,;)])"
        );
        if let Some(number) = decimal.captures(&self.rest).and_then(|found| found.get(1).or(found.get(2))) {
            return Err(quantity::decimal_pace_error(number.as_str()));
        }
        let bare_unit = vocabulary::only_unit([self.rest.as_str()].into_iter()).or(self.units.any());
        let short_repeats = pattern!(SHORT_REPEATS).is_match(&self.rest);
        let bare_unit = if short_repeats || self.sport == Sport::Swim { None } else { bare_unit };
        let mut targets: Vec<PaceTarget> = Vec::new();
        let mut unread = None;
        let paces = pattern!(&format!(
            r"(?<at>(?:@|\bat\b|\bpace\b)\s*~?)?{PACE}(?<after>:[0-9]{{2}}|\s*[ap]m\b|\s*pace\b)?"
        ));
        self.rest = (paces.replace_all(&self.rest, |found: &Captures| {
            let after = found.name("after").map_or("", |after| after.as_str().trim());
            let has_unit = found.name("unit").is_some();
            if after.starts_with(':') || (!has_unit && after.is_empty() && found.name("at").is_none()) {
                return found[0].to_owned();
            }
            let is_clock_time = after.ends_with('m');
            match quantity::pace_target(found, bare_unit) {
                _ if is_clock_time => {}
                Some(target) if target.fastest.0 >= 60.0 => targets.push(target),
                _ => unread = Some(found["a"].to_owned()),
            }
            " ".to_owned()
        }))
        .into_owned();
        if let Some(pace) = unread {
            self.doubts
                .push(format!("{pace} is not read as a pace; to have it checked, write it like {pace}/km"));
        }
        // "4:55/km (4:45-5:05/km)" is one pace with its range.
        let ranges: Vec<PaceTarget> =
            targets.iter().copied().filter(|target| target.slowest > Some(target.fastest)).collect();
        targets.retain(|target| {
            !ranges.iter().any(|range| {
                range != target
                    && range.fastest <= target.fastest
                    && target.slowest <= range.slowest
                    && target.slowest.is_some()
            })
        });
        targets.dedup();
        Ok(if targets.len() == 1 { targets.pop() } else { None })
    }

    /// `m` is metres in `400m`, minutes in `20m yoga`, and miles in `3 m run`.
    fn meaning_of_m(&mut self, number: f64, of_a_repeat: bool) -> Result<Length> {
        let metres_from =
            if self.sport == Sport::Swim || (of_a_repeat && self.sport == Sport::Run) { 25.0 } else { 200.0 };
        let on_foot = matches!(self.sport, Sport::Run | Sport::Walk) && !of_a_repeat;
        let could_be_miles = on_foot && MILE * number <= MARATHON;
        let could_be_minutes = number >= 10.0 && number.fract() == 0.0;
        let (length, meaning) = match (could_be_miles, could_be_minutes, self.units.any()) {
            _ if number >= metres_from => return Ok(Length::Distance(Metres(number))),
            (false, ..) => return Ok(Length::Time(MINUTE * number)),
            (true, true, Some(Unit::Km)) => (Length::Time(MINUTE * number), "minutes"),
            (true, false, None) | (true, _, Some(Unit::Mi)) => (Length::Distance(MILE * number), "miles"),
            _ => bail!(
                "\"{number}m\" could be miles or minutes; write {number}mi or {number}min, or pass --unit"
            ),
        };
        self.doubts.push(format!("\"m\" is read as {meaning}"));
        Ok(length)
    }

    pub fn length(&mut self, number: f64, unit: &str, of_a_repeat: bool) -> Result<Option<Length>> {
        Ok(match (quantity::length_of(unit), quantity::time_of(unit)) {
            (Some(length), _) => Some(Length::Distance(length * number)),
            (_, Some(time)) => Some(Length::Time(time * number)),
            _ if unit == "m" => Some(self.meaning_of_m(number, of_a_repeat)?),
            // "6 x 400" is on the track; "3 x 8" is in the gym.
            _ => (number >= 50.0).then_some(Length::Distance(Metres(number))),
        })
    }
}
