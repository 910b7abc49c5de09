//! Distances and durations as they are typed in a cell or a flag.

use anyhow::{Result, anyhow, bail, ensure};

use super::grammar;
use super::pieces::{folded, narrow};
use super::words::{self, Term};
use crate::model::text::pattern;
use crate::model::units::{HOUR, KILOMETRE, MINUTE, Measure, Metres, Seconds};

const LONGEST_DISTANCE: Metres = Metres(1_000_000.0);
const LONGEST_DURATION: Seconds = Seconds(100.0 * 3600.0);

/// Lower case, with plain dashes and spaces, points for decimals, and no thousands marks.
fn normalised(text: &str) -> String {
    // A spreadsheet's 8.5E+00
    if let Some(number) =
        text.parse::<f64>().ok().filter(|number| (0.0..1e9).contains(number) && text.contains(['e', 'E']))
    {
        return number.to_string();
    }
    let text = text
        .chars()
        .map(narrow)
        .collect::<String>()
        .to_lowercase()
        .replace(['–', '—', '−', '‑'], "-")
        .replace(|c: char| matches!(c, '\u{a0}' | '\u{202f}') || (c.is_control() && c != '\n'), " ");
    let text = text.replace('×', "x").replace('½', " 1/2");
    let text = pattern!(r"(^|[^/0-9])(?:([0-9]+) +)? ?1/2( ?(?:mi|k|h))").replace_all(&text, "$1$2.5$3");
    let text =
        pattern!(r"\b([0-9]{1,2})[,.']([0-9]{3}\s*(?:m|met\w+|y|yds?|yards?)\b)").replace_all(&text, "$1$2");
    pattern!(r"([0-9]),([0-9]{1,2}\b|[0-9]{1,2}[a-z]|[0-9]{3,}\s*(?:k|mi)|[0-9]{4,})")
        .replace_all(&text, "$1.$2")
        .into_owned()
}

pub fn length_of(unit: &str) -> Option<Metres> {
    grammar::length_of(words::terms(&folded(unit)))
}

pub fn time_of(unit: &str) -> Option<Seconds> {
    let terms = if unit == "'" { Term::Minute.into() } else { words::terms(&folded(unit)) };
    let units = [(Term::Hour, HOUR), (Term::Minute, MINUTE), (Term::Second, Seconds(1.0))];
    units.into_iter().find(|(term, _)| terms.contains(*term)).map(|(_, time)| time)
}

/// Of a length or a time.
pub fn is_unit(word: &str) -> bool {
    length_of(word).is_some() || time_of(word).is_some()
}

/// The low end of a range as a share of its middle.
pub fn low_share(text: &str) -> Option<f64> {
    let plain = normalised(text.trim());
    let low: f64 = pattern!(r"[0-9]*\.?[0-9]+").find(&plain)?.as_str().parse().ok()?;
    Some(low / number_and_unit(&plain)?.0).filter(|share| *share > 0.0 && *share < 1.0)
}

/// A number, or the middle of a range, and the word after it.
fn number_and_unit(text: &str) -> Option<(f64, &str)> {
    let found = pattern!(
        r"^[~≈]?\s*(-?[0-9]*\.?[0-9]+)(?:\s*(?:[a-z]+\s*)?(?:-|to)\s*([0-9]*\.?[0-9]+))?\s*([\p{L}']*)\.?$"
    )
    .captures(text)?;
    let (low, high) =
        (found[1].parse::<f64>().ok()?, found.get(2).and_then(|high| high.as_str().parse::<f64>().ok()));
    let number = match high {
        Some(high) if low >= 0.0 => (low + high) / 2.0,
        _ => low,
    };
    Some((number, found.get(3)?.as_str()))
}

/// A value that cannot be meant. Unlike one that cannot be read, it refuses the plan that it is in.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Impossible(String);

/// A number with no unit, where nothing says which is meant.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoUnit(pub String);

pub fn checked_distance(distance: Metres, text: &str) -> Result<Metres> {
    ensure!(
        distance.0 >= 0.0,
        Impossible(format!("the distance {text:?} is negative; use one above zero, such as 8km or 5mi"))
    );
    ensure!(
        distance <= LONGEST_DISTANCE,
        Impossible(format!("the distance {text:?} is over 1,000 km; check its unit"))
    );
    Ok(distance.rounded(3))
}

pub fn checked_duration(duration: Seconds, text: &str) -> Result<Seconds> {
    ensure!(
        duration.0 >= 0.0,
        Impossible(format!("the duration {text:?} is negative; use one above zero, such as 45min"))
    );
    ensure!(
        duration <= LONGEST_DURATION,
        Impossible(format!("the duration {text:?} is over 100 hours; check its unit"))
    );
    Ok(duration.rounded(0))
}

/// `8mi`, `12,5 km`, `1500 m`, or a bare number of `bare`.
pub fn distance(text: &str, bare: Option<Metres>) -> Result<Metres> {
    let plain = normalised(text.trim());
    let plain = match bare {
        Some(Metres(1.0)) => pattern!(r"^([0-9]{1,3})[,. ]([0-9]{3})$").replace(&plain, "$1$2").into_owned(),
        _ => pattern!(r"^([0-9]+),([0-9]{3})$").replace(&plain, "$1.$2").into_owned(),
    };
    let unreadable = || anyhow!("the distance {text:?} is not readable; write it like 8mi or 12.5 km");
    let (number, unit) = number_and_unit(&plain).ok_or_else(unreadable)?;
    let unit = match unit {
        _ if number <= 0.0 => KILOMETRE,
        "" => bare.ok_or_else(|| {
            anyhow!("the distance {text:?} has no unit; write it like {number}km or {number}mi")
        })?,
        "m" if number < 50.0 => {
            bail!("the distance {text:?} could be miles or metres; write {number}mi for miles")
        }
        "m" => Metres(1.0),
        unit => length_of(unit).ok_or_else(unreadable)?,
    };
    checked_distance(unit * number, text)
}

/// `H:MM:SS` or `MM:SS`. A workout is never under ten minutes, so `1:30` is an hour and a half.
pub fn clock(text: &str) -> Option<Seconds> {
    let found = pattern!(r"^([0-9]{1,3}):([0-5][0-9])(?::([0-5][0-9]))?(?:\.[0-9]+)?$").captures(text)?;
    let part = |group| found.get(group).and_then(|part| part.as_str().parse::<f64>().ok());
    Some(match (part(1)?, part(2)?, part(3)) {
        (minutes, seconds, None) if minutes >= 10.0 => MINUTE * minutes + Seconds(seconds),
        (hours, minutes, seconds) => HOUR * hours + MINUTE * minutes + Seconds(seconds.unwrap_or(0.0)),
    })
}

/// `1h30`, `1 h 30 min`, `42m10s`
fn compound_time(text: &str) -> Option<Seconds> {
    let found = pattern!(r"^(?:([0-9]+)\s*(?:h|hrs?|hours?)\s*([0-5]?[0-9])\s*(?:minutes?|mins?|m)?|([0-9]+)\s*(?:mins?|m))(?:\s*([0-5]?[0-9])\s*(?:secs?|s))?$").captures(text)?;
    let part = |group| found.get(group).and_then(|part| part.as_str().parse::<f64>().ok()).unwrap_or(0.0);
    Some(HOUR * part(1) + MINUTE * (part(2) + part(3)) + Seconds(part(4)))
}

/// `45m`, `1h30`, `1.5 h`, `40-45 min`, `1:30:00`, or a bare number of `bare`.
pub fn duration(text: &str, bare: Option<Seconds>) -> Result<Seconds> {
    let plain = normalised(text.trim());
    let plain = pattern!(r"^([0-9]+),([0-9]{3})$").replace(&plain, "$1.$2");
    let unreadable =
        || anyhow!("the duration {text:?} is not readable; write it like 45min, 1h30m or 1:30:00");
    let whole = clock(plain.trim_end_matches(['h', ' '])).or_else(|| compound_time(&plain));
    let duration = match (whole, number_and_unit(&plain)) {
        (Some(duration), _) => duration,
        (_, Some((number, _))) if number <= 0.0 => MINUTE * number,
        (_, Some((number, "m"))) => MINUTE * number,
        (_, Some((number, ""))) => {
            bare.ok_or_else(|| {
                anyhow!("the duration {text:?} has no unit; write it like {number}min or {number}h")
            })? * number
        }
        (_, Some((number, unit))) => time_of(unit).ok_or_else(unreadable)? * number,
        _ => return Err(unreadable()),
    };
    checked_duration(duration, text)
}

/// A race time. Unlike a workout's duration, `3:26` is not guessed at.
pub fn goal(text: &str) -> Result<Seconds> {
    let ambiguous = pattern!(r"^[0-9]:[0-9]{2}$").is_match(text.trim());
    ensure!(
        !ambiguous,
        "the goal {text:?} could be hours or minutes; write it as H:MM:SS, such as {text}:00"
    );
    let time = duration(text, None).ok().filter(|time| *time >= MINUTE);
    time.ok_or_else(|| anyhow!("the goal {text:?} is not a race time; write it as H:MM:SS, such as 3:26:24"))
}

pub fn decimal_pace_error(number: &str) -> anyhow::Error {
    let clock = number.replace('.', ":");
    anyhow!(
        "the pace {number} could mean {clock} or decimal minutes; write minutes and seconds, such as 9:39/mi"
    )
}
