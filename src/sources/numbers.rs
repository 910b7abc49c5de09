//! Numbers as spreadsheets spell them. Which mark is the decimal one is decided for a whole table.

use anyhow::{Result, bail};

use crate::model::text::{headline, pattern};

pub fn is_missing(cell: &str) -> bool {
    cell.chars().all(|mark| matches!(mark, '-' | ':' | '.' | '–' | '?'))
        || ["n/a", "na", "#n/a", "null", "nan", "none"].contains(&cell.to_lowercase().as_str())
}

/// A mark before three last digits may be for thousands, and so tells nothing.
pub fn has_decimal_comma<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let decimals =
        cells.filter_map(|cell| pattern!(r"^[0-9][0-9., ]*?([.,])(?:[0-9]{1,2}|[0-9]{4,})$").captures(cell));
    decimals.map(|found| if &found[1] == "," { 1 } else { -1 }).sum::<i64>() > 0
}

/// None for zero, which tables write for nothing too.
pub fn read(cell: &str, decimal_comma: bool) -> Result<Option<f64>> {
    if is_missing(cell) {
        return Ok(None);
    }
    let digits = cell.replace([' ', '\u{a0}', '\u{202f}', '\'', '’'], "");
    let is_grouped = match decimal_comma {
        true => pattern!(r"^[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]+)?$").is_match(&digits),
        false => pattern!(r"^[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?$").is_match(&digits),
    };
    let ungrouped =
        if is_grouped { digits.replace(if decimal_comma { '.' } else { ',' }, "") } else { digits };
    match ungrouped.replace(',', ".").parse::<f64>() {
        Ok(number) if number.abs() < 1e9 => Ok(Some(number).filter(|number| *number > 0.0)),
        _ => bail!("{:?} is not a number", headline(cell)),
    }
}
