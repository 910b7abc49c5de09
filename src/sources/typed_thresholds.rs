//! Thresholds as the athlete types them with `formd threshold set`.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};

use crate::model::activity::Sport;
use crate::model::day::Day;
use crate::model::text::pattern;
use crate::model::thresholds::{Limits, Typed};
use crate::model::units::{Bpm, KILOMETRE, MILE, Metres, Pace, Seconds, Units, Watts, YARD};

/// In seconds for a kilometre.
const RUNNING_PACES: RangeInclusive<f64> = 150.0..=900.0;
const SWIMMING_PACES: RangeInclusive<f64> = 500.0..=3000.0;

pub struct Flags<'a> {
    pub sport: Option<Sport>,
    pub from: Day,
    pub max_hr: Option<f64>,
    pub resting_hr: Option<f64>,
    pub hr: Option<f64>,
    pub ftp: Option<f64>,
    pub pace: Option<&'a str>,
}

impl Flags<'_> {
    pub fn read(&self, units: Units) -> Result<Typed> {
        let numbers = [
            ("--resting-hr", self.resting_hr, 25.0..=120.0),
            ("--hr", self.hr, 80.0..=229.0),
            ("--max-hr", self.max_hr, 100.0..=250.0),
            ("--ftp", self.ftp, 30.0..=1000.0),
        ];
        for (flag, value, range) in &numbers {
            if let Some(value) = value.filter(|value| !range.contains(value)) {
                bail!("{flag} is {value}; use a number from {} to {}", range.start(), range.end());
            }
        }
        let rates: Vec<(&str, f64)> =
            numbers[..3].iter().filter_map(|(flag, rate, _)| Some((*flag, (*rate)?))).collect();
        if let Some([(low_flag, low), (high_flag, high)]) =
            rates.windows(2).find(|pair| pair[0].1 >= pair[1].1)
        {
            bail!("{low_flag} is {low}, which must be below {high_flag} ({high})");
        }
        let limits = Limits {
            max: self.max_hr.map(Bpm),
            resting: self.resting_hr.map(Bpm),
            threshold: self.hr.map(Bpm),
            ftp: self.ftp.map(Watts),
            pace: self.pace.map(|text| pace(text, self.sport, units)).transpose()?,
            floors: None,
        };
        ensure!(!limits.is_empty(), "give at least one of --max-hr, --resting-hr, --hr, --ftp and --pace");
        Ok(Typed { sport: self.sport, from: self.from, limits })
    }
}

/// `4:20/km`, `7:00 min/mi`, `1:45/100m`, or `4:20` in the athlete's own unit for the sport.
fn pace(text: &str, sport: Option<Sport>, units: Units) -> Result<Pace> {
    let sport = sport.unwrap_or(Sport::Run);
    ensure!(matches!(sport, Sport::Run | Sport::Swim), "--pace is for runs and swims; for rides, give --ftp");
    let unreadable = || format!("--pace is {text:?}; write it like 4:20/km, 7:00/mi or 1:45/100m");
    let plain = text.to_lowercase().replace(' ', "");
    let found = pattern!(r"^([0-9]{1,2}):([0-5][0-9])(?:min)?(?:(?:/|per)(.+))?$")
        .captures(&plain)
        .with_context(unreadable)?;
    let length = match found.get(3).map(|unit| unit.as_str()) {
        None if sport == Sport::Swim => units.pool.length() * 100.0,
        None => units.length(),
        Some("km" | "k") => KILOMETRE,
        Some("mi" | "mile") => MILE,
        Some("100m") => Metres(100.0),
        Some("100") => units.pool.length() * 100.0,
        Some("100y" | "100yd" | "100yds") => YARD * 100.0,
        Some(_) => bail!(unreadable()),
    };
    let pace = Pace::of(length, Seconds(found[1].parse::<f64>()? * 60.0 + found[2].parse::<f64>()?));
    let (believable, hint) = match sport {
        Sport::Swim => (SWIMMING_PACES, ""),
        _ => (RUNNING_PACES, "; for a swim, add --sport swim"),
    };
    ensure!(
        believable.contains(&pace.0),
        "{} is no threshold pace for a {sport}{hint}",
        units.sport_pace(sport, pace)
    );
    Ok(pace)
}
