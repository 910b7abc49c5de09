//! A plan with a row for each workout: the plain format, a spreadsheet of one's own, or TrainingPeaks' export.

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::Weekday;

use super::columns::{self, Columns};
use super::{Draft, Options};
use crate::model::day::Day;
use crate::model::entry::{Cells, Entry, Form, Units};
use crate::model::text::{headline, pattern};
use crate::sources::dates;
use crate::sources::sheet::Line;
use crate::workout::vocabulary;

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
        .flat_map(|line| [columns.workout, columns.distance, columns.pace].map(|column| line.cell(column)));
    let units = Units {
        stated: columns::unit_in(header).or(options.unit),
        usual: vocabulary::only_unit(cells),
        of_distance: columns.distance_unit,
        of_duration: columns.duration_unit,
        of_pace: columns.pace_unit,
    };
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
        draft.add(&place, date, entry(line, columns, units, has_durations))?;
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
            Weekday::try_from(*offset)
                .is_ok_and(|weekday| name.len() > 1 && dates::abbreviates(name, weekday))
        };
        let offset = (0..7).find(named).or(name
            .parse::<u8>()
            .ok()
            .filter(|number| (1..=7).contains(number))
            .map(|number| number - 1));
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

fn entry(line: &Line, columns: &Columns, units: Units, has_durations: bool) -> Entry {
    let cell = |column| Some(line.cell(column)).filter(|cell| !is_blank(cell));
    // A row with no text of its own is named by its columns.
    let described: Vec<&str> = [columns.kind, columns.sport, columns.distance, columns.duration]
        .into_iter()
        .filter_map(cell)
        .collect();
    let text = match line.cell(columns.workout) {
        "" if described.is_empty() => "Rest".to_owned(),
        "" => described.join(" "),
        text => text.to_owned(),
    };
    let owned = |column| cell(column).map(str::to_owned);
    Entry {
        text,
        notes: super::notes(line.cell(columns.notes)),
        form: if columns.training_peaks { Form::FullRow } else { Form::Row },
        cells: Cells {
            sport: owned(columns.sport),
            kind: owned(columns.kind),
            distance: owned(columns.distance),
            duration: if has_durations { owned(columns.duration) } else { None },
            pace: owned(columns.pace),
            max_hr: owned(columns.max_hr),
            steps: owned(columns.steps),
        },
        units,
        ..Entry::default()
    }
}
