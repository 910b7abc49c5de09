//! The pace column, which may hold any kind of target.

use super::{CellReader, Given, is_none};
use crate::model::text::{headline, pattern};
use crate::model::units::{Pace, Seconds};
use crate::model::workout::PaceTarget;
use crate::workout::figures::FASTEST;
use crate::workout::grammar::{self, Aim, Written};
use crate::workout::quantity::{self};
use crate::workout::vocabulary;
use crate::workout::words::{Term, Terms};
use anyhow::{Result, ensure};

/// Beside short repeats, a bare figure that would be faster than this is their time: 3:20 for 800 m, not a mile.
const FASTEST_REPEATS: Pace = Pace(160.0);

impl CellReader<'_> {
    pub fn pace(&mut self, text: &str) -> Result<()> {
        let Some(cell) = self.cells.pace.as_deref() else { return Ok(()) };
        if is_none(cell) {
            self.columns.pace = Given::None;
            return Ok(());
        }
        let (aims, words) = aims_of(cell)?;
        let units = self.entry.units;
        let own_row =
            vocabulary::only_unit([self.cells.distance.as_deref().unwrap_or_default(), text].into_iter());
        let unit = units.of_pace.or(own_row).or(units.any());
        let with_unit = aims.iter().find_map(|aim| aim.target()?.pace());
        let bare = aims.iter().find_map(|aim| match *aim {
            Aim::BareClock { fastest, slowest } => {
                Some(unit.map(|unit| PaceTarget::over(unit.length(), fastest, slowest)))
            }
            _ => None,
        });
        let doubt = match (with_unit, bare) {
            (None, Some(Some(pace))) if pace.fastest < FASTEST_REPEATS && has_short_repeats(text) => {
                format!("{cell:?} looks like each repeat's time, so it is kept as text, and is not checked")
            }
            (Some(pace), _) | (_, Some(Some(pace))) => {
                ensure!(
                    pace.fastest >= FASTEST,
                    "the pace {cell:?} is faster than anyone goes; write it like 4:30/km"
                );
                (self.columns.pace, self.columns.target) = (Given::Some(pace), Some(pace.into()));
                if !words.is_disjoint(Term::Sets | Term::Total) {
                    self.columns.paced_in_parts = Some(words.contains(Term::Sets));
                }
                return Ok(());
            }
            (None, Some(None)) => format!(
                "the pace {cell:?} has no unit, so it is not checked; write it like 4:30/km, or pass --unit"
            ),
            (None, None) => {
                self.columns.target = aims
                    .iter()
                    .find_map(|aim| if let Aim::Whole(target) = aim { Some(*target) } else { None });
                if self.columns.target.is_some() {
                    self.columns.pace_note = Some(cell.to_owned());
                    return Ok(());
                }
                format!("the pace {:?} is kept as text, and is not checked", headline(cell))
            }
        };
        self.columns.pace_note = Some(cell.to_owned());
        self.doubts.push(doubt);
        Ok(())
    }
}

fn aims_of(cell: &str) -> Result<(Vec<Aim>, Terms)> {
    let decimal =
        pattern!(r"^(-?[0-9]+(?:[.,][0-9]+)?)(?:\s*-\s*[0-9.,]+)?\s*(?:(?:min)?\s*/\s*(?:km|mi|mile))?$");
    if let Some(found) = decimal.captures(cell) {
        return Err(quantity::decimal_pace_error(&found[1].replace(',', ".")));
    }
    // A spreadsheet stores a typed 4:30 as 4:30:00 or as 0:04:30.
    let plain = pattern!(r"^0?0:([0-9]{2}:[0-9]{2})$|^([0-9]{1,2}:[0-9]{2}):00$").replace(cell, "$1$2");
    let clauses = grammar::parse(&format!("@ {plain}")).unwrap_or_default();
    let clock =
        clauses.iter().find_map(|clause| clause.amount.filter(|amount| amount.unit == Written::Clock));
    let bare =
        clock.map(|clock| Aim::BareClock { fastest: Seconds(clock.low), slowest: Some(Seconds(clock.high)) });
    let aims = clauses.iter().flat_map(|clause| &clause.aims).map(|(aim, _)| *aim).chain(bare);
    Ok((aims.collect(), grammar::words_of(&clauses)))
}

fn has_short_repeats(text: &str) -> bool {
    let is_short = |clause: &grammar::Clause| {
        !clause.counts.is_empty()
            && clause.amount.is_some_and(|amount| {
                matches!(amount.unit, Written::M | Written::Bare) && amount.low >= 100.0
            })
    };
    grammar::parse(text).is_ok_and(|clauses| clauses.iter().any(is_short))
}
