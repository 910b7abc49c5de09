//! What the columns beside an entry's text say of its workout.

use anyhow::{Result, anyhow, ensure};

use super::quantity::{self, PACE, normalised};
use super::text::{Given, Input};
use super::{targets, vocabulary};
use crate::model::activity::Sport;
use crate::model::entry::{Entry, Form};
use crate::model::text::{headline, pattern};
use crate::model::units::{Bpm, MINUTE, Measure, Metres, Pace, Seconds, Unit};
use crate::model::workout::WorkoutType;

/// In a column of figures, this word says that the text's figure is no target.
pub const NO_TARGET: &str = "none";
/// Beside short repeats, a bare figure that would be faster than this is their time: 3:20 for 800 m, not a mile.
const FASTEST_REPEATS: Pace = Pace(160.0);

/// The entry's text, with all that its columns settle.
pub fn read<'a>(entry: &'a Entry, doubts: &mut Vec<String>) -> Result<Input<'a>> {
    let mut reader = CellReader { entry, doubts };
    let mut input = Input {
        single: matches!(entry.form, Form::Row | Form::FullRow),
        notes: &entry.notes,
        distance: reader.distance()?,
        duration: reader.duration()?,
        max_hr: entry.cells.max_hr.as_deref().map(heart_rate_cap).transpose()?,
        ..Input::new(&entry.text, entry.units)
    };
    reader.sport_and_type(&mut input)?;
    reader.pace(&mut input)?;
    if entry.form == Form::Event {
        // Runna's description opens "Long Run • 19km • 1h50m - 2h0m", and the steps follow.
        let (opening, steps) = entry.notes.split_once('\n').unwrap_or((&entry.notes, ""));
        input.kind =
            opening.split_once('•').and_then(|(category, _)| vocabulary::kind(&normalised(category)));
        if input.kind.is_some() {
            input.notes = steps;
        }
    }
    Ok(input)
}

fn heart_rate_cap(cell: &str) -> Result<Bpm> {
    let plain = normalised(cell);
    let found = pattern!(r"^[<≤= ]*(?:[0-9]+ ?- ?)?(-?[0-9]+(?:\.[0-9]+)?)\s*(?:bpm)?$").captures(&plain);
    let cap = found.and_then(|found| found[1].parse().ok());
    targets::checked_cap(
        cap.ok_or_else(|| anyhow!("max_hr {cell:?} is not a number of beats a minute, such as 140"))?,
    )
}

struct CellReader<'a> {
    entry: &'a Entry,
    doubts: &'a mut Vec<String>,
}

impl CellReader<'_> {
    fn figure<M: Measure>(
        &self,
        cell: Option<&str>,
        read: impl FnOnce(&str) -> Result<M>,
    ) -> Result<Given<M>> {
        let unsaid = if self.entry.form == Form::FullRow { Given::None } else { Given::Open };
        Ok(match cell {
            None => unsaid,
            Some(cell) if cell.eq_ignore_ascii_case(NO_TARGET) => Given::None,
            Some(cell) if vocabulary::is_rest(&cell.to_lowercase()) => unsaid,
            Some(cell) => M::measured(read(cell)?.get()).map_or(unsaid, Given::Some),
        })
    }

    fn distance(&self) -> Result<Given<Metres>> {
        let bare = self.entry.units.of_distance.or(self.entry.units.stated.map(Unit::length));
        self.figure(self.entry.cells.distance.as_deref(), |cell| match quantity::distance(cell, bare) {
            Err(error) if bare.is_none() && quantity::distance(cell, Some(Unit::Km.length())).is_ok() => {
                Err(anyhow!("{error}, or pass --unit km or --unit mi"))
            }
            read => read,
        })
    }

    fn duration(&mut self) -> Result<Given<Seconds>> {
        let (cell, mut bare) = (self.entry.cells.duration.as_deref(), self.entry.units.of_duration);
        // Nobody trains for 45 hours, but 1.5 could be either.
        if bare.is_none() && cell.and_then(|cell| cell.parse::<u32>().ok()) >= Some(10) {
            bare = Some(MINUTE);
            self.doubts.push("a duration with no unit is read as minutes".to_owned());
        }
        self.figure(cell, |cell| quantity::duration(cell, bare))
    }

    fn sport_and_type(&mut self, input: &mut Input) -> Result<()> {
        if let Some(cell) = self.entry.cells.kind.as_deref() {
            let words = vocabulary::without_asides(&normalised(cell));
            input.sport = vocabulary::sport(&words);
            let cross = vocabulary::is_cross(&words).then_some(WorkoutType::Cross);
            let rest = vocabulary::is_rest(&normalised(cell)).then_some(WorkoutType::Rest);
            input.kind = words.parse().ok().or(rest).or(cross).or(vocabulary::kind(&words));
            if input.kind.is_none() && input.sport.is_none() {
                self.doubts
                    .push(format!("the type {:?} is not known, so it is read from the text", headline(cell)));
            }
        }
        if let Some(cell) = self.entry.cells.sport.as_deref() {
            let words = normalised(cell);
            if vocabulary::is_rest(&words) {
                input.kind = input.kind.or(Some(WorkoutType::Rest));
            } else if vocabulary::is_cross(&words) {
                input.kind = input.kind.or(Some(WorkoutType::Cross));
            } else {
                let sport =
                    vocabulary::sport(&words).or(vocabulary::is_multisport(&words).then_some(Sport::Other));
                let unknown = || {
                    anyhow!(
                        "the sport {:?} is not known; use run, ride, swim, walk, strength or other",
                        headline(cell)
                    )
                };
                input.sport = Some(sport.ok_or_else(unknown)?);
            }
        }
        Ok(())
    }

    fn pace(&mut self, input: &mut Input) -> Result<()> {
        let Some(cell) = self.entry.cells.pace.as_deref() else { return Ok(()) };
        // A spreadsheet stores a typed 4:30 as 4:30:00 or as 0:04:30.
        let plain = normalised(cell);
        let plain = pattern!(r"^0?0:([0-9]{2}:[0-9]{2})$|^([0-9]{1,2}:[0-9]{2}):00$").replace(&plain, "$1$2");
        if let Some(found) =
            pattern!(r"^(-?[0-9]+(?:\.[0-9]+)?)(?:\s*-\s*[0-9.]+)?\s*(?:(?:min)?\s*/\s*(?:km|mi|mile))?$")
                .captures(&plain)
        {
            return Err(quantity::decimal_pace_error(&found[1]));
        }
        let Some(found) = pattern!(PACE).captures(&plain) else {
            ensure!(
                !pattern!("[0-9]:[0-9]").is_match(&plain),
                "the pace {cell:?} is not minutes and seconds, such as 4:30/km"
            );
            input.pace_note = Some(cell.to_owned());
            self.doubts.push(format!("the pace {:?} is kept as text, and is not checked", headline(cell)));
            return Ok(());
        };
        let own_row = vocabulary::only_unit(
            [self.entry.cells.distance.as_deref().unwrap_or_default(), input.text].into_iter(),
        );
        let target = quantity::pace_target(&found, input.units.of_pace.or(own_row).or(input.units.any()));
        let target = target
            .ok_or_else(|| anyhow!("the pace {cell:?} has no unit; write it like 4:30/km, or pass --unit"))?;
        ensure!(
            target.fastest.0 >= 45.0,
            "the pace {cell:?} is faster than anyone goes; write it like 4:30/km"
        );
        let is_a_split = found.name("unit").is_none() && target.fastest.0 < FASTEST_REPEATS.0;
        if is_a_split && pattern!(targets::SHORT_REPEATS).is_match(&normalised(input.text)) {
            input.pace_note = Some(cell.to_owned());
            self.doubts.push(format!(
                "{cell:?} looks like each repeat's time, so it is kept as text, and is not checked"
            ));
            return Ok(());
        }
        input.pace = Given::Some(target);
        input.paced_in_parts = pattern!(r"\b(?:reps?|repeats|intervals)\b").is_match(&plain);
        Ok(())
    }
}
