//! How far or how long a whole session is, from the figures in its words.

use anyhow::{Result, bail};

use super::targets::{Figures, NUMBER, UNIT};
use super::vocabulary;
use crate::model::activity::Sport;
use crate::model::text::{headline, pattern};
use crate::model::units::{MINUTE, Metres, Pace, Seconds, Unit, YARD, sum_known};
use crate::model::workout::{Length, Repeats};
use crate::workout::quantity;

const WARM_UP: &str = r"(?:warm[ -]?up|w/?u)\b";
const COOL_DOWN: &str = r"(?:(?:cool|warm)[ -]?down|c/?d)\b";
/// From here, a swim's bare number counts metres or yards.
const SHORTEST_SWIM: f64 = 100.0;
/// Tells whether repeats by distance could fit inside a time.
const BRISK_RUN: Pace = Pace(300.0);

#[derive(Debug, Default, Clone, Copy)]
pub struct Totals {
    pub distance: Option<Metres>,
    pub duration: Option<Seconds>,
    pub repeats: Option<Repeats>,
    /// The text names parts of the session, so a pace in it is not for the whole.
    pub has_parts: bool,
}

/// A distance or a time, with the text on either side of it.
struct Amount<'t> {
    length: Length,
    written: &'t str,
    before: &'t str,
    after: &'t str,
}

impl Amount<'_> {
    /// "with 5 km fast", "last 20 min"
    fn is_a_part(&self) -> bool {
        pattern!(r"(?:\b(?:with|incl\w*\.?|last|first|final|middle)|w/)\s*$").is_match(self.before)
    }

    fn is_warm_up_or_cool_down(&self) -> bool {
        pattern!(&format!(r"^\s*(?:easy |jog )*(?:{WARM_UP}|{COOL_DOWN})")).is_match(self.after)
            || pattern!(&format!(r"\b(?:{WARM_UP}|{COOL_DOWN}):?\s*$")).is_match(self.before)
    }
}

/// How the amounts of a text make its total.
#[derive(PartialEq)]
enum Reading {
    /// "2 km warm-up, 5 km, 2 km"
    Sum,
    /// "16 km with 8 km at pace"
    First,
    /// "10 km easy, 3 km fast", which may mean 13.
    ProbablyFirst,
    /// "1600m, 1200m, 800m", which leaves the jogs out.
    Unknown,
}

fn reading(first: &Amount, others: &[Amount], of_repeats: &[Length], sport: Sport) -> Reading {
    // `|` stands where repeats were.
    let first_is_a_part =
        first.is_warm_up_or_cool_down() || pattern!(r"\b(?:warm|w/?u\b)|\|").is_match(first.before);
    let introduces_the_rest = pattern!(r"^[^+|0-9]*(?:\b(?:with|incl\w*|total)\b|w/ |[:(])")
        .is_match(first.after)
        || others.first().is_some_and(Amount::is_a_part);
    let goes_on = pattern!(r"\+|\bthen\b|^\s*easy\s*,.*,.*\beasy\b").is_match(first.after);
    let is_a_list = pattern!(r"^[^0-9|]*[,;]").is_match(first.after);
    let share = |length: &Length| match (*length, first.length) {
        (Length::Distance(part), Length::Distance(whole)) => Some(part / whole),
        (Length::Time(part), Length::Time(whole)) => Some(part / whole),
        _ => None,
    };
    let of_others = others.iter().filter_map(|other| share(&other.length)).reduce(|a, b| a + b);
    let roughly = |length: &Length| match (*length, first.length) {
        (Length::Distance(part), Length::Time(whole)) if sport == Sport::Run => {
            Some(BRISK_RUN.over(part) / whole)
        }
        _ => share(length),
    };
    let of_all = of_others.unwrap_or(0.0) + of_repeats.iter().filter_map(roughly).sum::<f64>();
    let only_the_ends =
        !others.is_empty() && of_repeats.is_empty() && others.iter().all(Amount::is_warm_up_or_cool_down);
    let fits = of_all < 1.001 && !(others.len() == 1 && of_others.is_some_and(|share| share > 0.999));
    let on_a_track = pattern!(r"00\s*m$").is_match(first.written);
    if first_is_a_part || (!introduces_the_rest && (goes_on || (is_a_list && only_the_ends))) {
        return Reading::Sum;
    }
    match (fits, introduces_the_rest) {
        (true, _) if only_the_ends => Reading::ProbablyFirst,
        (true, false) if of_others.is_some() => Reading::ProbablyFirst,
        (true, _) => Reading::First,
        (false, false) if is_a_list && !on_a_track => Reading::Sum,
        (false, _) => Reading::Unknown,
    }
}

impl Figures<'_> {
    /// With `lenient`, a figure that cannot be read is passed over: a column has already given the target.
    pub fn totals(&mut self, lenient: bool) -> Result<Totals> {
        let is_run_walk = vocabulary::is_run_walk(&self.rest);
        let (repeats, of_repeats) = self.repeats()?;
        let stated = pattern!(&format!(
            r"\btotal(?: of)?:?\s*({NUMBER}\s*{UNIT})|({NUMBER}\s*{UNIT})\s*(?:in )?total\b"
        ));
        let stated = stated.captures(&self.rest).and_then(|found| found.get(1).or(found.get(2)));
        let is_stated = stated.is_some();
        let both_ends =
            pattern!(&format!(r"({NUMBER}\s*{UNIT})\s*{WARM_UP}\s*(?:and|&|/)\s*{COOL_DOWN}\s*([^0-9 ]|$)"));
        let text = stated.map_or(self.rest.as_str(), |total| total.as_str());
        let text = both_ends.replace_all(text, "$1 wu, $1 cd $2").into_owned();
        let mut amounts = self.amounts(&text, lenient)?;
        let named = amounts.len();
        // In "long run with the last 5 km fast", no figure is the total.
        let opening_parts = amounts
            .iter()
            .take_while(|amount| amount.is_a_part() && !amount.is_warm_up_or_cool_down())
            .count();
        let amounts = amounts.split_off(opening_parts);

        let of_repeats = if is_stated { Vec::new() } else { of_repeats };
        let reading =
            amounts.split_first().map(|(first, others)| reading(first, others, &of_repeats, self.sport));
        let mut lengths: Vec<Length> = amounts.iter().map(|amount| amount.length).collect();
        // A distance and a time may both be the whole session's.
        let is_one_of_each = distances(&lengths).count() <= 1 && times(&lengths).count() <= 1;
        let names_a_part =
            amounts.iter().skip(1).any(|amount| amount.is_a_part() || amount.is_warm_up_or_cool_down());
        let has_parts = is_stated
            || repeats.is_some()
            || opening_parts > 0
            || (named > 1 && (!is_one_of_each || names_a_part || reading == Some(Reading::Sum)));
        match reading {
            None if named == 0 && repeats.is_none() && !lenient => lengths.extend(self.bare_number()?),
            // A run/walk needs no warm-up, so its repeats are all of it once the walks are counted.
            None if is_run_walk && of_repeats.len() > 1 => lengths = sum(&of_repeats),
            Some(Reading::Sum) if opening_parts == 0 => lengths = sum(&[lengths, of_repeats].concat()),
            Some(Reading::Sum | Reading::Unknown) => lengths.clear(),
            _ => lengths.truncate(if has_parts { 1 } else { 2 }),
        }
        if let Some(first) = amounts.first()
            && reading == Some(Reading::ProbablyFirst)
            && !lenient
        {
            self.doubts.push(format!(
                "of several figures, the first ({}) is taken as the whole session; join parts with + to add them up",
                headline(first.written)
            ));
        }
        let distance = distances(&lengths).next().filter(|distance| distance.0 > 0.0);
        let duration = times(&lengths).next().filter(|duration| *duration >= MINUTE);
        let distance = distance
            .map(|distance| quantity::checked_distance(distance, text.trim()))
            .filter(|checked| checked.is_ok() || !lenient);
        let duration = duration
            .map(|duration| quantity::checked_duration(duration, text.trim()))
            .filter(|checked| checked.is_ok() || !lenient);
        Ok(Totals { distance: distance.transpose()?, duration: duration.transpose()?, repeats, has_parts })
    }

    /// The distances and times in a text, up to an alternative such as "or 60 min on the bike".
    fn amounts<'t>(&mut self, text: &'t str, lenient: bool) -> Result<Vec<Amount<'t>>> {
        let amount = pattern!(&format!(
            r"(?<minus>(?:^|[\s(:])-)?(?:\b(?<clock>[0-9]{{1,3}}:[0-5][0-9](?::[0-5][0-9])?)(?:\s*(?:h|hrs?|hours?|mins?)\b)?|\b(?<compound>[0-9]+\s*(?:h|hrs?|hours?)\s*[0-5]?[0-9]\s*(?:minutes?|mins?|m)|[0-9]+h[0-5][0-9])\b|(?<low>{NUMBER})(?:\s*(?:-|to)\s*(?<high>{NUMBER}))?[\s-]*(?<unit>{UNIT}))"
        ));
        // Beside 25:00, a step of 5:00 is not five hours.
        let clocks_are_minutes = pattern!(r"(?:^|[^0-9:])[1-9][0-9]:[0-9]{2}(?:$|[^:])").is_match(text);
        let mut amounts: Vec<Amount> = Vec::new();
        for found in amount.captures_iter(text) {
            let (place, written) = (found.get_match().range(), found.get_match().as_str());
            let (before, after) = (&text[..place.start], &text[place.end..]);
            if !amounts.is_empty() && pattern!(r"\bor\b[^0-9]*$").is_match(before) {
                break;
            }
            if found.name("minus").is_some() {
                let written = written.trim_start_matches([' ', '(', ':']);
                bail!("{written:?} is negative; use a distance or time above zero, such as 5 mi");
            }
            let number = |name| found.name(name).and_then(|number| number.as_str().parse::<f64>().ok());
            let length = match (found.name("clock").or(found.name("compound")), number("low")) {
                (Some(time), _) => {
                    let is_short_step = clocks_are_minutes && pattern!("^[0-9]:[0-9]{2}$").is_match(written);
                    let time = if is_short_step { format!("0:0{written}") } else { time.as_str().to_owned() };
                    quantity::duration(&time, None).ok().map(Length::Time)
                }
                (_, Some(low)) if !(lenient && &found["unit"] == "m") => {
                    self.length(number("high").map_or(low, |high| (low + high) / 2.0), &found["unit"], false)?
                }
                _ => None,
            };
            if !lenient && pattern!("^(?:1[0-9]|2[01]):(?:15|30|45)$").is_match(written) {
                self.doubts.push(format!("{written} is read as minutes and seconds, not as a time of day"));
            }
            amounts.extend(length.map(|length| Amount { length, written, before, after }));
        }
        Ok(amounts)
    }

    /// `4.5`, `8 easy`, `long run 12`: a distance in the plan's unit, which must then be stated.
    fn bare_number(&mut self) -> Result<Option<Length>> {
        let bare = pattern!(&format!(
            r"^(?<before>[^0-9]*?[\s:])??(?<low>-?{NUMBER})(?:\s*-\s*(?<high>{NUMBER}))?(?<after>\s[^0-9]*)?$"
        ));
        let Some(found) = bare.captures(self.rest.trim()) else { return Ok(None) };
        let Ok(low) = found["low"].parse::<f64>() else { return Ok(None) };
        let high = found.name("high").and_then(|high| high.as_str().parse().ok()).unwrap_or(low);
        match self.sport {
            Sport::Run => {}
            Sport::Swim if low >= SHORTEST_SWIM => {
                let (length, name) = if self.units.any() == Some(Unit::Mi) {
                    (YARD, "yards")
                } else {
                    (Metres(1.0), "metres")
                };
                self.doubts.push(format!("a swim's number with no unit is read as {name}"));
                return Ok(Some(Length::Distance(length * low.midpoint(high))));
            }
            Sport::Swim | Sport::Ride | Sport::Walk => {
                self.doubts.push(format!(
                    "a {}'s number with no unit is no target; add km, mi or min",
                    self.sport.noun()
                ));
                return Ok(None);
            }
            Sport::Strength | Sport::Other => return Ok(None),
        }
        let words = [found.name("before"), found.name("after")]
            .map(|words| words.map_or("", |words| words.as_str()))
            .concat();
        let is_about_running = vocabulary::kind(&words).is_some()
            || vocabulary::sport(&words).is_some()
            || words.trim().ends_with("pace");
        // Over a thousand is a year, as in "Spring race 2027".
        if !(words.trim().is_empty() || is_about_running) || low > 1000.0 {
            return Ok(None);
        }
        quantity::checked_distance(Metres(low), &found["low"])?;
        let Some(unit) = self.units.stated else {
            bail!("{low} has no unit; write {low}km or {low}mi, or pass --unit km or --unit mi");
        };
        if !words.trim().is_empty() {
            self.doubts.push(format!("a number with no unit is read as {unit}"));
        }
        Ok(Some(Length::Distance(unit.length() * low.midpoint(high))))
    }
}

/// Empty for minutes and kilometres, which do not add up.
fn sum(lengths: &[Length]) -> Vec<Length> {
    match (sum_known(distances(lengths).map(Some)), sum_known(times(lengths).map(Some))) {
        (Some(distance), None) => vec![Length::Distance(distance)],
        (None, Some(time)) => vec![Length::Time(time)],
        _ => Vec::new(),
    }
}

fn distances(lengths: &[Length]) -> impl Iterator<Item = Metres> {
    lengths
        .iter()
        .filter_map(|length| if let Length::Distance(distance) = length { Some(*distance) } else { None })
}

fn times(lengths: &[Length]) -> impl Iterator<Item = Seconds> {
    lengths.iter().filter_map(|length| if let Length::Time(time) = length { Some(*time) } else { None })
}
