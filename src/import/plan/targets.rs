//! The figures in a workout's words: how far, how long, how many repeats, how fast, under what heart rate.

use anyhow::{Result, anyhow, bail};
use regex::Captures;

use super::text::Units;
use super::vocabulary;
use crate::import::quantity::{self, PACE};
use crate::model::activity::Sport;
use crate::model::plan::{Length, PaceTarget, Repeats};
use crate::model::text::pattern;
use crate::model::units::{Bpm, MARATHON, MILE, MINUTE, Metres, Seconds, Unit};

const NUMBER: &str = r"[0-9]*\.?[0-9]+";
const UNIT: &str = r"(?:(?:kilomet\w+|kms?|k|miler|miles?|mi|met(?:er|re)s?|mt|yards?|yds?|y|hours?|hrs?|h|minute[sn]?|mins?|mn|seconds?|secs?|s|m)\b|')";

/// Normalised text from which each figure is cut as it is read, so that none is read twice.
pub struct Figures<'a> {
    pub rest: String,
    pub sport: Sport,
    pub units: Units,
    pub doubts: &'a mut Vec<String>,
}

#[derive(Debug, Default, Clone, Copy)]
pub struct Totals {
    pub distance: Option<Metres>,
    pub duration: Option<Seconds>,
    pub repeats: Option<Repeats>,
    /// The text names parts of the session, so a pace in it is not for the whole.
    pub has_parts: bool,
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
        // "6 x 800m @ 3:10" more likely gives each repeat's time than a pace.
        let short_repeats = pattern!(r"x\s*[0-9]{3,4}\s*m?\b").is_match(&self.rest);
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
            match quantity::pace_target(
                found,
                bare_unit.filter(|_| !short_repeats && self.sport != Sport::Swim),
            ) {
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
            targets.iter().copied().filter(|it| it.slowest > Some(it.fastest)).collect();
        targets.retain(|it| {
            !ranges.iter().any(|range| {
                range != it
                    && range.fastest <= it.fastest
                    && it.slowest <= range.slowest
                    && it.slowest.is_some()
            })
        });
        targets.dedup();
        Ok(targets.first().copied().filter(|_| targets.len() == 1))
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

    fn length(&mut self, number: f64, unit: &str, of_a_repeat: bool) -> Result<Option<Length>> {
        Ok(match (quantity::length_of(unit), quantity::time_of(unit)) {
            (Some(length), _) => Some(Length::Distance(length * number)),
            (_, Some(time)) => Some(Length::Time(time * number)),
            _ if unit == "m" => Some(self.meaning_of_m(number, of_a_repeat)?),
            // "6 x 400" is on the track; "3 x 8" is in the gym.
            _ => (number >= 50.0).then_some(Length::Distance(Metres(number))),
        })
    }

    /// Cuts out the repeats with their recoveries. Returns the first set, and what all of them add up to.
    fn repeats(&mut self) -> Result<(Option<Repeats>, Vec<Length>)> {
        let set = pattern!(&format!(
            r"(?:\b(?<count>[0-9]{{1,3}})\s*(?:x|\*|reps of:?\s*•?)\s*\(?\s*(?<size>{NUMBER})(?<clock>:[0-5][0-9])?\s*(?<unit>{UNIT})?|\b(?<size2>{NUMBER})\s*(?<unit2>{UNIT})\s*[x*]\s*(?<count2>[0-9]{{1,2}})\b)(?<strides>\s*(?:hill )?(?:strides|sprints|pick-?ups))?(?:[^0-9+;]*?(?:/|\bwith\b|\(|,|\boff\b)\s*(?<pause>{NUMBER})\s*(?<pause_unit>{UNIT})\s*(?:jog|rec|rest|walk|float|off|easy\s*(?:jog|rec|between|$|\)))\w*)?"
        ));
        let (mut first, mut lengths) = (None, Vec::new());
        let sets_of_sets = pattern!(r"\b([0-9]{1,2})\s*x\s*\(\s*([0-9]{1,2})\s*x");
        let multiplied = |found: &Captures| {
            format!("{} x", [&found[1], &found[2]].iter().flat_map(|it| it.parse::<u32>()).product::<u32>())
        };
        let text = sets_of_sets.replace_all(&self.rest, multiplied).into_owned();
        for found in set.captures_iter(&text).filter(|found| found.name("strides").is_none()) {
            let part = |names: &[&str]| {
                names.iter().find_map(|name| found.name(name)).map_or("", |part| part.as_str())
            };
            let (count, size) = (
                part(&["count", "count2"]).parse().unwrap_or(0),
                part(&["size", "size2"]).parse().unwrap_or(0.0),
            );
            let each = match part(&["clock"]).trim_start_matches(':').parse::<f64>() {
                Ok(seconds) => Some(Length::Time(MINUTE * size + Seconds(seconds))),
                Err(_) => self.length(size, part(&["unit", "unit2"]), true)?,
            };
            let Some(each) = each.filter(|_| count > 0 && size > 0.0) else { continue };
            first = first.or(Some(Repeats { count, each }));
            let pause =
                part(&["pause"]).parse().ok().map(|size| self.length(size, part(&["pause_unit"]), true));
            let alike = |pause: &Length| std::mem::discriminant(pause) == std::mem::discriminant(&each);
            for length in [Some(each), pause.transpose()?.flatten().filter(alike)].into_iter().flatten() {
                lengths.push(match length {
                    Length::Distance(distance) => Length::Distance(distance * count as f64),
                    Length::Time(time) => Length::Time(time * count as f64),
                });
            }
        }
        self.rest = set.replace_all(&text, " | ").into_owned();
        Ok((first, lengths))
    }

    /// With `lenient`, a figure that cannot be read is passed over: a column has already given the target.
    pub fn totals(&mut self, lenient: bool) -> Result<Totals> {
        let (repeats, of_repeats) = self.repeats()?;
        let amounts = pattern!(&format!(
            r"(?<minus>(?:^|[\s(:])-)?(?:\b(?<clock>[0-9]{{1,3}}:[0-5][0-9](?::[0-5][0-9])?)(?:\s*(?:h|hrs?|hours?|mins?)\b)?|\b(?<compound>[0-9]+\s*(?:h|hrs?|hours?)\s*[0-5]?[0-9]\s*(?:minutes?|mins?|m)|[0-9]+h[0-5][0-9])\b|(?<low>{NUMBER})(?:\s*(?:-|to)\s*(?<high>{NUMBER}))?[\s-]*(?<unit>{UNIT}))"
        ));
        let stated = pattern!(&format!(
            r"\btotal(?: of)?:?\s*({NUMBER}\s*{UNIT})|({NUMBER}\s*{UNIT})\s*(?:in )?total\b"
        ));
        let stated = stated
            .captures(&self.rest)
            .and_then(|found| Some(found.get(1).or(found.get(2))?.as_str().to_owned()));
        let text = stated.clone().unwrap_or(self.rest.clone());
        let (mut lengths, mut first_end) = (Vec::new(), None);
        for found in amounts.captures_iter(&text) {
            let whole = found[0].trim_start_matches([' ', '(', ':']);
            if found.name("minus").is_some() {
                bail!("{whole:?} is negative; use a distance or time above zero, such as 5 mi");
            }
            let number = |name| found.name(name).and_then(|number| number.as_str().parse::<f64>().ok());
            let length = match (found.name("clock").or(found.name("compound")), number("low")) {
                (Some(time), _) => quantity::duration(time.as_str(), None).ok().map(Length::Time),
                (_, Some(low)) if !(lenient && &found["unit"] == "m") => {
                    self.length(number("high").map_or(low, |high| (low + high) / 2.0), &found["unit"], false)?
                }
                _ => None,
            };
            lengths.extend(length);
            first_end = first_end.or(length.and(found.get(0)).map(|whole| whole.end()));
        }
        if lengths.is_empty() && repeats.is_none() && !lenient {
            lengths.extend(self.bare_number()?);
        }

        let (before, after) = text.split_at(first_end.unwrap_or(text.len()));
        let is_sum = !lengths.is_empty() && is_a_sum(before, after);
        let several_alike = distances(&lengths).count() > 1 || times(&lengths).count() > 1;
        let names_a_part =
            pattern!(r"\b(?:warm|cool|with|incl\w*|last|first|middle)").is_match(after) && lengths.len() > 1;
        let has_parts = stated.is_some()
            || repeats.is_some()
            || several_alike
            || names_a_part
            || (is_sum && lengths.len() > 1);
        if is_sum {
            lengths.extend(of_repeats);
        } else if has_parts {
            // The first figure is the total, unless the others do not fit inside it.
            let first = distances(&lengths).next().unwrap_or_default();
            lengths.truncate(usize::from(distances(&lengths).sum::<Metres>() <= first * 2.0));
        }
        let (distance, duration) = match (is_sum, distances(&lengths).count()) {
            (true, 0) => (None, Some(times(&lengths).sum())),
            (true, all) if all == lengths.len() => (Some(distances(&lengths).sum()), None),
            // Minutes and kilometres do not add up.
            (true, _) => (None, None),
            (false, _) => (distances(&lengths).next(), times(&lengths).next()),
        };
        Ok(Totals {
            distance: distance
                .filter(|it| it.0 > 0.0)
                .map(|it| quantity::checked_distance(it, text.trim()))
                .transpose()?,
            duration: duration
                .filter(|it| *it >= MINUTE)
                .map(|it| quantity::checked_duration(it, text.trim()))
                .transpose()?,
            repeats,
            has_parts,
        })
    }

    /// `4.5`, `8 easy`, `long run 12`: a distance in the plan's unit, which must then be stated.
    fn bare_number(&mut self) -> Result<Option<Length>> {
        let bare = pattern!(&format!(
            r"^(?<before>[^0-9]*?[\s:])??(?<low>-?{NUMBER})(?:\s*-\s*(?<high>{NUMBER}))?(?<after>\s[^0-9]*)?$"
        ));
        let Some(found) = bare.captures(self.rest.trim()).filter(|_| self.sport == Sport::Run) else {
            return Ok(None);
        };
        let words = [found.name("before"), found.name("after")]
            .map(|words| words.map_or("", |it| it.as_str()))
            .concat();
        let is_about_running = vocabulary::kind(&words).is_some()
            || vocabulary::sport(&words).is_some()
            || words.trim().ends_with("pace");
        let (Ok(low), true) = (found["low"].parse::<f64>(), words.trim().is_empty() || is_about_running)
        else {
            return Ok(None);
        };
        // A year, as in "Spring race 2027".
        if low > 1000.0 {
            return Ok(None);
        }
        quantity::checked_distance(Metres(low), &found["low"])?;
        let Some(unit) = self.units.stated else {
            bail!("{low} has no unit; write {low}km or {low}mi, or pass --unit km or --unit mi");
        };
        if !words.trim().is_empty() {
            self.doubts.push(format!("a number with no unit is read as {unit}"));
        }
        let high = found.name("high").and_then(|high| high.as_str().parse().ok()).unwrap_or(low);
        Ok(Some(Length::Distance(unit.length() * ((low + high) / 2.0))))
    }
}

/// "16 km with 8 km at pace" names its total first; "2 km warm-up, 5 km, 2 km" leaves the sum to us.
/// The text is split after its first figure, and `|` stands where repeats were.
fn is_a_sum(before: &str, after: &str) -> bool {
    let first_is_a_part = pattern!(r"\b(?:warm|w/?u\b)|\|").is_match(before)
        || pattern!(r"^\s*(?:easy |jog )*(?:warm|w/?u\b)").is_match(after);
    let first_is_the_total = pattern!(r"^[^+|0-9]*(?:\b(?:with|incl\w*|total)\b|w/ |[:(])").is_match(after);
    let goes_on = pattern!(r"\+|\bthen\b|^\s*easy\s*,.*,.*\beasy\b").is_match(after);
    first_is_a_part || (goes_on && !first_is_the_total)
}

fn distances(lengths: &[Length]) -> impl Iterator<Item = Metres> {
    lengths
        .iter()
        .filter_map(|length| if let Length::Distance(distance) = length { Some(*distance) } else { None })
}

fn times(lengths: &[Length]) -> impl Iterator<Item = Seconds> {
    lengths.iter().filter_map(|length| if let Length::Time(time) = length { Some(*time) } else { None })
}
