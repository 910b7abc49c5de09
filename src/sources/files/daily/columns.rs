//! Which column of a table of daily values holds what, and in which unit.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::model::text::{headline, pattern};
use crate::model::units::{HOUR, MINUTE};
use crate::sources::numbers;
use crate::sources::sheet::Line;

/// The header is looked for in this many lines.
const TITLE_LINES: usize = 20;
const KG_IN_A_POUND: f64 = 0.453_592_37;
/// A usual weight above this could be in either unit.
const SURELY_KG: f64 = 115.0;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quantity {
    RestingHr,
    Hrv,
    Sdnn,
    Sleep,
    Weight,
    SleepScore,
    Steps,
    Vo2max,
}

#[derive(Debug, Clone, Copy)]
pub struct Column {
    pub place: usize,
    pub quantity: Quantity,
    /// What gives hours or kilograms, where the header names a unit.
    pub factor: Option<f64>,
    /// The column that marks a value as carried over from an earlier day.
    pub carried_over: Option<usize>,
}

pub struct Layout {
    pub header: usize,
    pub date: usize,
    pub columns: Vec<Column>,
}

fn bare(name: &str) -> String {
    name.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// What a header that is in lower case, and has only its letters, names.
fn named(name: &str) -> Option<(Quantity, Option<f64>)> {
    let sleep = pattern!(
        r"(?x)^(?: (?:total)?(?:a?sleep|timeasleep)(?:duration|time|analysis(?:asleep|total))? | schlaf(?:dauer)? | sueño | sommeil | slaap )
          (?:in)? (h|hrs?|hours?|hmm|hhmm|m|mins?|minutes?|s|secs?|seconds?)?$"
    );
    if let Some(found) = sleep.captures(name) {
        let factor = |unit: &str| match unit.chars().next() {
            Some('h') => 1.0,
            Some('m') => MINUTE / HOUR,
            _ => HOUR.0.recip(),
        };
        return Some((Quantity::Sleep, found.get(1).map(|unit| factor(unit.as_str()))));
    }
    let weight = pattern!(
        r"^(?:(?:body)?weight|(?:weight)?bodymass|gewicht|peso|poids)(?:in)?(?:(kgs?)|(lbs?|pounds))?$"
    );
    if let Some(found) = weight.captures(name) {
        return Some((Quantity::Weight, found.get(1).map(|_| 1.0).or(found.get(2).map(|_| KG_IN_A_POUND))));
    }
    let resting = pattern!(
        r"(?x)^(?:average|avg)?
          (?: rhr | (?:rest|resting|morning|lowest)(?:hr|heartrate|pulse) | ruhepuls | rusthartslag | fcreposo | fcrepos )
          (?:bpm|countmin)?$"
    );
    let others = [
        (Quantity::RestingHr, resting),
        (Quantity::Sdnn, pattern!(r"^(?:hrv|heartratevariability)?sdnn(?:ms)?$")),
        (
            Quantity::Hrv,
            pattern!(
                r"^(?:average|avg|overnight)?(?:(?:hrv|hfv|vfc|heartratevariability)(?:rmssd)?|rmssd)(?:ms)?$"
            ),
        ),
        (Quantity::Sleep, pattern!(r"^hours(?:ofsleep|slept)$")),
        (Quantity::SleepScore, pattern!(r"^sleepscore$")),
        (Quantity::Steps, pattern!(r"^step(?:s|count)(?:count)?$")),
        (Quantity::Vo2max, pattern!(r"^vo2max(?:mlkgmin)?$")),
    ];
    others.into_iter().find(|(_, header)| header.is_match(name)).map(|(quantity, _)| (quantity, Some(1.0)))
}

fn named_columns(names: &[String]) -> Vec<Column> {
    let place_of = |wanted: &str| names.iter().position(|name| name == wanted);
    // Apple's only HRV is SDNN, and its header does not say so.
    let is_apples =
        names.iter().any(|name| pattern!("countmin$|^sleepanalysis|^stepcountcount$|^apple").is_match(name));
    let mut columns: Vec<Column> = Vec::new();
    for (place, name) in names.iter().enumerate() {
        let Some((quantity, factor)) = named(name) else { continue };
        let quantity = if is_apples && quantity == Quantity::Hrv { Quantity::Sdnn } else { quantity };
        let (factor, carried_over) = match quantity {
            // This header is intervals.icu's, whose weights are in kilograms.
            Quantity::Weight => (factor.or(place_of("sleepsecs").map(|_| 1.0)), place_of("tempweight")),
            Quantity::RestingHr => (factor, place_of("temprestinghr")),
            _ => (factor, None),
        };
        if columns.iter().all(|column| column.quantity != quantity) {
            columns.push(Column { place, quantity, factor, carried_over });
        }
    }
    columns
}

fn headers(lines: &[Line]) -> impl Iterator<Item = (usize, Vec<String>)> {
    lines.iter().take(TITLE_LINES).map(|line| line.cells.iter().map(|name| bare(name)).collect()).enumerate()
}

pub fn of_any_table(lines: &[Line]) -> Option<Layout> {
    headers(lines).find_map(|(header, names)| {
        let place_of = |wanted: &str| names.iter().position(|name| name == wanted);
        let date = ["date", "day", "calendardate", "datetime", "timestamp", "datum", "fecha", "id"]
            .into_iter()
            .find_map(place_of)?;
        let columns = named_columns(&names);
        let is_an_extra = |column: &Column| {
            matches!(column.quantity, Quantity::SleepScore | Quantity::Steps | Quantity::Vo2max)
        };
        let is_a_gym_log =
            names.iter().any(|name| pattern!("^(reps|sets?|setorder|exercise(name|title))$").is_match(name));
        (!columns.iter().all(is_an_extra) && !is_a_gym_log).then_some(Layout { header, date, columns })
    })
}

/// A night belongs to the day of waking. A translated file is known by its column of time zones, and read by place.
pub fn of_whoop(lines: &[Line]) -> Option<Layout> {
    headers(lines).find_map(|(header, names)| {
        if let Some(date) = names.iter().position(|name| name == "wakeonset") {
            let columns = named_columns(&names);
            let has_hrv = columns.iter().any(|column| column.quantity == Quantity::Hrv);
            return has_hrv.then_some(Layout { header, date, columns });
        }
        let is_whoops = lines.get(header + 1)?.cell(2).starts_with("UTC") && names.get(5)?.ends_with("ms");
        let places =
            [(4, Quantity::RestingHr, 1.0), (5, Quantity::Hrv, 1.0), (16, Quantity::Sleep, MINUTE / HOUR)];
        let column =
            |(place, quantity, factor)| Column { place, quantity, factor: Some(factor), carried_over: None };
        is_whoops.then(|| Layout { header, date: 13, columns: places.map(column).to_vec() })
    })
}

/// One value as it was written, with what only the whole file could tell.
#[derive(Serialize, Deserialize)]
pub struct Cell {
    pub quantity: Quantity,
    pub text: String,
    pub factor: f64,
    pub decimal_comma: bool,
}

impl Cell {
    /// In beats a minute, milliseconds, hours or kilograms.
    pub fn value(&self) -> Result<Option<f64>> {
        let text = self.text.to_lowercase();
        let clock = pattern!(r"^([0-9]{1,2}) ?(?::|h[a-z]*) ?([0-9]{1,2})(?::([0-9]{2})| ?m[a-z]*)?$")
            .captures(&text);
        if let Some(clock) = clock.filter(|_| self.quantity == Quantity::Sleep) {
            let part = |group| clock.get(group).and_then(|part| part.as_str().parse().ok()).unwrap_or(0.0);
            return Ok(Some(part(1) + part(2) / 60.0 + part(3) / 3600.0));
        }
        let figure = text.trim_end_matches(char::is_alphabetic);
        let (figure, factor) = match &text[figure.len()..] {
            "bpm" | "ms" | "kg" | "h" | "hr" | "hrs" | "hours" => (figure, 1.0),
            "min" | "mins" => (figure, MINUTE / HOUR),
            "s" | "sec" | "secs" => (figure, HOUR.0.recip()),
            "lb" | "lbs" => (figure, KG_IN_A_POUND),
            _ => (self.text.as_str(), self.factor),
        };
        Ok(numbers::read(figure.trim(), self.decimal_comma)?.map(|figure| figure * factor))
    }
}

impl Column {
    /// Steps and seconds are whole numbers, so `28.320` has a point for thousands.
    pub fn has_points_for_thousands(&self, rows: &[&Line]) -> bool {
        let counts = self.quantity == Quantity::Steps || self.factor == Some(HOUR.0.recip());
        let is_whole = |row: &&Line| !pattern!(r"\.([0-9]{1,2}|[0-9]{4,})$|,").is_match(row.cell(self.place));
        counts && rows.iter().all(is_whole)
    }

    /// The header's unit, or the one that the size of the figures leaves.
    pub fn settled_factor(&self, name: &str, rows: &[&Line], decimal_comma: bool) -> Result<f64> {
        let figure = |row: &&Line| numbers::read(row.cell(self.place), decimal_comma).ok().flatten();
        let mut figures: Vec<f64> = rows.iter().filter_map(figure).collect();
        figures.sort_by(f64::total_cmp);
        let Some(&usual) = figures.get(figures.len() / 2) else { return Ok(self.factor.unwrap_or(1.0)) };
        let name = headline(name);
        match (self.quantity, self.factor) {
            (Quantity::Sleep, Some(factor)) if (0.5..=24.0).contains(&(usual * factor)) => Ok(factor),
            (Quantity::Sleep, None) if usual <= 24.0 => Ok(1.0),
            (Quantity::Sleep, None) if (120.0..1440.0).contains(&usual) => Ok(MINUTE / HOUR),
            (Quantity::Sleep, None) if (7200.0..86_400.0).contains(&usual) => Ok(HOUR.0.recip()),
            (Quantity::Sleep, _) => {
                bail!(
                    "{name:?} has figures near {usual}; name their unit, as sleep_hours, sleep_minutes or sleep_seconds"
                )
            }
            (Quantity::Weight, None) if usual > SURELY_KG => {
                bail!(
                    "{name:?} has figures near {usual}, which could be in either unit; call it weight_kg or weight_lb"
                )
            }
            (_, factor) => Ok(factor.unwrap_or(1.0)),
        }
    }
}
