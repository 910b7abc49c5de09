//! A plan with a row for each workout: the plain format, a spreadsheet of one's own, or TrainingPeaks' export.

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::Weekday;

use super::columns::{self, Columns};
use super::{Draft, Options};
use crate::model::activity::Sport;
use crate::model::day::Day;
use crate::model::plan::WorkoutType;
use crate::model::text::{headline, pattern};
use crate::model::units::{MINUTE, Measure, Pace, Unit};
use crate::sources::dates;
use crate::sources::sheet::Line;
use crate::workout::quantity::{self, PACE, normalised};
use crate::workout::targets;
use crate::workout::text::{Entry, Given, Units};
use crate::workout::vocabulary;

/// In a column of figures, this word says that the text's figure is no target.
pub const NO_TARGET: &str = "none";
/// Beside short repeats, a bare figure that would be faster than this is their time: 3:20 for 800 m, not a mile.
const FASTEST_REPEATS: Pace = Pace(160.0);

/// `lines` starts with the header.
pub fn read(lines: &[Line], columns: &Columns, options: Options) -> Result<Draft> {
    let mut draft = Draft::default();
    let (header, body) = lines.split_first().context("it is empty")?;
    ensure!(
        columns.named_for_sports < 2,
        "line {}: there is a column for each sport; give each workout a row of its own, under `date`, `sport` and `workout`",
        header.number
    );
    let mut rows: Vec<&Line> = Vec::new();
    for line in body.iter().filter(|line| line.cells != header.cells) {
        if line.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty()) {
            bail!(
                "line {}: it has more cells than the header; put quotation marks around text or numbers with commas",
                line.number
            );
        }
        if is_heading(line, columns) {
            draft
                .doubts
                .note(&format!("line {}", line.number), "passed over as a heading or a total".to_owned());
        } else if !columns.training_peaks || was_planned(line, columns) {
            rows.push(line);
        } else {
            draft
                .doubts
                .note(&format!("line {}", line.number), "done but never planned, so left out".to_owned());
        }
    }
    if !columns.unused.is_empty() && !columns.training_peaks {
        draft.doubts.note("", format!("columns not read: {}", headline(&columns.unused.join(", "))));
    }
    let cells = rows
        .iter()
        .flat_map(|line| [columns.workout, columns.distance, columns.pace].map(|it| line.cell(it)));
    let units =
        Units { stated: columns::unit_in(header).or(options.unit), usual: vocabulary::only_unit(cells) };
    // "Time" can be the time of day, which is no target.
    let is_clock_time = |line: &&Line| {
        pattern!(r"(?i)^(?:|(?:0?[4-9]|1[0-9]|2[0-3]):[0-9]{2}(?::00)?|.*[ap]m)$")
            .is_match(line.cell(columns.duration))
    };
    let has_durations =
        !(header.cell(columns.duration).eq_ignore_ascii_case("time") && rows.iter().all(is_clock_time));
    if !has_durations {
        draft.doubts.note(
            "",
            "the Time column is read as the time of day; if it is a duration, name it Duration".to_owned(),
        );
    }

    for (line, date) in rows.iter().zip(days(&rows, columns, options)?) {
        let place = format!("line {}", line.number);
        let mut row = RowReader { line, columns, units, has_durations, doubts: Vec::new() };
        let described =
            [columns.kind, columns.sport, columns.distance, columns.duration].map(|it| line.cell(it));
        let described = described.into_iter().filter(|cell| !is_blank(cell)).collect::<Vec<_>>().join(" ");
        let text = [line.cell(columns.workout), &described, "Rest"].into_iter().find(|text| !text.is_empty());
        let entry = row.entry(text.unwrap_or_default()).with_context(|| place.clone())?;
        draft.add(&place, date, &entry)?;
        row.doubts.into_iter().for_each(|doubt| draft.doubts.note(&place, doubt));
    }
    Ok(draft)
}

/// `Week 3`, `Total`, or a note on a line of its own. A lone cell with a workout in it is a fault, not a heading.
fn is_heading(line: &Line, columns: &Columns) -> bool {
    let first = line.filled().next().unwrap_or_default();
    let has_date = dates::spelt(line.cell(columns.date)).is_some()
        || (columns.date.is_none() && !line.cell(columns.weekday).is_empty());
    !has_date && pattern!(r"(?i)^(?:#|(?:week(?:ly)?|wk|phase|block|(?:sub|grand )?totals?|sum|notes?|source|exported|generated)\b)").is_match(first)
}

fn was_planned(line: &Line, columns: &Columns) -> bool {
    let has_target =
        [columns.distance, columns.duration].into_iter().any(|column| !is_blank(line.cell(column)));
    has_target || line.cell(columns.time_done).is_empty()
}

fn days(rows: &[&Line], columns: &Columns, options: Options) -> Result<Vec<Day>> {
    if columns.date.is_some() {
        return super::with_years(
            &dates::column(rows.iter().map(|line| (line.number, line.cell(columns.date))))?,
            options,
        );
    }
    let (monday, mut week) = (super::undated_monday(options)?, None);
    let day = |line: &&Line| {
        let digits = pattern!("[0-9]{1,3}").find(line.cell(columns.week));
        week = digits.and_then(|digits| digits.as_str().parse::<i64>().ok()).or(week);
        let name = line.cell(columns.weekday);
        let named = |offset: &u8| {
            Weekday::try_from(*offset).is_ok_and(|it| name.len() > 1 && dates::abbreviates(name, it))
        };
        let offset =
            (0..7).find(named).or(name.parse::<u8>().ok().filter(|it| (1..=7).contains(it)).map(|it| it - 1));
        let found = week.zip(offset).map(|(week, offset)| monday + week * 7 + i64::from(offset));
        found.ok_or_else(|| {
            anyhow!("line {}: it needs a week number and a weekday, such as 3 and Tue", line.number)
        })
    };
    rows.iter().map(day).collect()
}

fn is_blank(cell: &str) -> bool {
    cell.chars().all(|c| matches!(c, '-' | '–' | '—'))
        || ["n/a", "na", "null"].contains(&cell.to_lowercase().as_str())
}

struct RowReader<'a> {
    line: &'a Line,
    columns: &'a Columns,
    units: Units,
    has_durations: bool,
    doubts: Vec<String>,
}

impl<'a> RowReader<'a> {
    fn cell(&self, column: Option<usize>) -> Option<&'a str> {
        Some(self.line.cell(column)).filter(|cell| !is_blank(cell))
    }

    fn figure<M: Measure>(
        &self,
        column: Option<usize>,
        read: impl FnOnce(&str) -> Result<M>,
    ) -> Result<Given<M>> {
        let unsaid = if self.columns.training_peaks { Given::None } else { Given::Open };
        Ok(match self.cell(column) {
            None => unsaid,
            Some(cell) if cell.eq_ignore_ascii_case(NO_TARGET) => Given::None,
            Some(cell) if vocabulary::is_rest(&cell.to_lowercase()) => unsaid,
            Some(cell) => M::measured(read(cell)?.get()).map_or(unsaid, Given::Some),
        })
    }

    fn entry<'t>(&mut self, text: &'t str) -> Result<Entry<'t>>
    where
        'a: 't,
    {
        let columns = self.columns;
        let bare = columns.distance_unit.or(self.units.stated.map(Unit::length));
        let distance = self.figure(columns.distance, |cell| {
            let needs_flag = bare.is_none() && quantity::distance(cell, Some(Unit::Km.length())).is_ok();
            quantity::distance(cell, bare)
                .map_err(|it| if needs_flag { anyhow!("{it}, or pass --unit km or --unit mi") } else { it })
        })?;
        let mut in_minutes = false;
        let duration = self.figure(columns.duration.filter(|_| self.has_durations), |cell| {
            // Nobody trains for 45 hours, but 1.5 could be either.
            in_minutes =
                columns.duration_unit.is_none() && cell.parse::<u32>().is_ok_and(|number| number >= 10);
            quantity::duration(cell, columns.duration_unit.or(in_minutes.then_some(MINUTE)))
        })?;
        self.doubts.extend(in_minutes.then(|| "a duration with no unit is read as minutes".to_owned()));
        let cap =
            |cell: &str| {
                let number = pattern!(r"^[<≤= ]*(?:[0-9]+ ?- ?)?(-?[0-9]+(?:\.[0-9]+)?)\s*(?:bpm)?$")
                    .captures(&normalised(cell))
                    .and_then(|it| it[1].parse().ok());
                targets::checked_cap(number.ok_or_else(|| {
                    anyhow!("max_hr {cell:?} is not a number of beats a minute, such as 140")
                })?)
            };
        let max_hr = self.cell(columns.max_hr).map(cap).transpose()?;
        let mut entry = Entry {
            single: true,
            notes: self.line.cell(columns.notes),
            distance,
            duration,
            max_hr,
            ..Entry::new(text, self.units)
        };
        self.sport_and_type(&mut entry)?;
        self.pace(&mut entry)?;
        Ok(entry)
    }

    fn sport_and_type(&mut self, entry: &mut Entry) -> Result<()> {
        if let Some(cell) = self.cell(self.columns.kind) {
            let words = vocabulary::without_asides(&normalised(cell));
            entry.sport = vocabulary::sport(&words);
            let cross = vocabulary::is_cross(&words).then_some(WorkoutType::Cross);
            let rest = vocabulary::is_rest(&normalised(cell)).then_some(WorkoutType::Rest);
            entry.kind = words.parse().ok().or(rest).or(cross).or(vocabulary::kind(&words));
            if entry.kind.is_none() && entry.sport.is_none() {
                self.doubts
                    .push(format!("the type {:?} is not known, so it is read from the text", headline(cell)));
            }
        }
        if let Some(cell) = self.cell(self.columns.sport) {
            let words = normalised(cell);
            if vocabulary::is_rest(&words) {
                entry.kind = entry.kind.or(Some(WorkoutType::Rest));
            } else if vocabulary::is_cross(&words) {
                entry.kind = entry.kind.or(Some(WorkoutType::Cross));
            } else {
                let sport =
                    vocabulary::sport(&words).or(vocabulary::is_multisport(&words).then_some(Sport::Other));
                let unknown = || {
                    anyhow!(
                        "the sport {:?} is not known; use run, ride, swim, walk, strength or other",
                        headline(cell)
                    )
                };
                entry.sport = Some(sport.ok_or_else(unknown)?);
            }
        }
        Ok(())
    }

    fn pace(&mut self, entry: &mut Entry) -> Result<()> {
        let Some(cell) = self.cell(self.columns.pace) else { return Ok(()) };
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
            entry.pace_note = Some(cell.to_owned());
            self.doubts.push(format!("the pace {:?} is kept as text, and is not checked", headline(cell)));
            return Ok(());
        };
        let own_row = vocabulary::only_unit([self.line.cell(self.columns.distance), entry.text].into_iter());
        let target = quantity::pace_target(&found, self.columns.pace_unit.or(own_row).or(self.units.any()));
        let target = target
            .ok_or_else(|| anyhow!("the pace {cell:?} has no unit; write it like 4:30/km, or pass --unit"))?;
        ensure!(
            target.fastest.0 >= 45.0,
            "the pace {cell:?} is faster than anyone goes; write it like 4:30/km"
        );
        let is_a_split = found.name("unit").is_none() && target.fastest.0 < FASTEST_REPEATS.0;
        if is_a_split && pattern!(targets::SHORT_REPEATS).is_match(&normalised(entry.text)) {
            entry.pace_note = Some(cell.to_owned());
            self.doubts.push(format!(
                "{cell:?} looks like each repeat's time, so it is kept as text, and is not checked"
            ));
            return Ok(());
        }
        entry.pace = Given::Some(target);
        entry.paced_in_parts = pattern!(r"\b(?:reps?|repeats|intervals)\b").is_match(&plain);
        Ok(())
    }
}
