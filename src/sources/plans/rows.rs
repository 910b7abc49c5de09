//! A plan with a row for each day or workout: the plain format, a table of one's own, or TrainingPeaks' export.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::{Result, bail};

use super::Options;
use super::columns::{self, Columns, SessionColumns};
use super::found::{Found, Item, Passage};
use super::labels::{self, DayLabel, WeekLabel};
use crate::model::activity::Sport;
use crate::model::entry::{Cells, Entry, Form, Units};
use crate::model::text::{capitalised, headline, pattern};
use crate::sources::sheet::Line;
use crate::workout::pieces::folded;
use crate::workout::vocabulary;
use crate::workout::words::{Heading, Term};

pub const PASSED_OVER: &str = "passed over as a heading or a total";

struct Reader<'r> {
    header: &'r Line,
    columns: &'r Columns,
    units: Units,
    /// "Time" can be the time of day, which is no target.
    has_durations: bool,
}

/// `week` is the one that a heading above the table names.
pub fn read(
    header: &Line,
    body: &[Line],
    columns: &Columns,
    mut week: Option<usize>,
    options: Options,
    found: &mut Found,
) -> Result<()> {
    let reader = Reader::new(header, body, columns, options);
    reader.tell_what_is_unread(found);
    found.counts_down |= columns.counts_down;
    let passage = if reader.has_a_row_a_week(body) { Passage::Summary } else { Passage::Rows };
    let header_id = BuildHasherDefault::<DefaultHasher>::default().hash_one(&header.cells);
    let last_day = body.iter().rposition(|line| reader.day(line).is_some()).unwrap_or(usize::MAX);
    let (mut week_cell, mut previous, mut has_ended) = ("", None, false);
    for (index, line) in body.iter().enumerate().filter(|(_, line)| line.cells != header.cells) {
        let day = reader.day(line);
        if day.is_none() && (has_ended || reader.is_no_workout(line)) {
            let first = line.filled().next().unwrap_or_default();
            match WeekLabel::within(first).filter(|_| !labels::mentions(first, Heading::Total)) {
                Some((label, ..)) => week = Some(found.week(label, line.number)),
                None => found.doubt(line.number, PASSED_OVER),
            }
            (has_ended, previous) = (index > last_day, None);
            continue;
        }
        if !reader.is_planned(line, found)? {
            continue;
        }
        if !line.cell(columns.week).is_empty() && folded(line.cell(columns.week)) != folded(week_cell) {
            week_cell = line.cell(columns.week);
            week = Some(found.week(WeekLabel::in_column(week_cell, header.cell(columns.week)), line.number));
        }
        let shares_day = day.is_none() && columns.names_days();
        let day = match day {
            None if shares_day => reader.day_of_the_row_above(line, previous.take(), found)?,
            day => day.unwrap_or_default(),
        };
        for (place, entry) in reader.entries(line).into_iter().enumerate() {
            let item = Item::new(line.number, week, day.clone(), passage, entry);
            found.add(Item { shares_day: shares_day || place > 0, header: header_id, ..item })?;
        }
        previous = Some(day);
    }
    Ok(())
}

fn has_times_of_day(header: &Line, body: &[Line], columns: &Columns) -> bool {
    let column = columns.main.duration;
    let is_clock_time = |line: &Line| {
        pattern!(r"(?i)^(?:|(?:0?[4-9]|1[0-9]|2[0-3]):[0-9]{2}(?::00)?|.*[ap]m)$").is_match(line.cell(column))
    };
    let rows = body.iter().filter(|line| line.cells != header.cells);
    labels::words_of(header.cell(column)).last().is_some_and(|word| labels::means(word, Heading::Time))
        && rows.clone().all(is_clock_time)
}

fn was_planned(line: &Line, columns: &Columns) -> bool {
    let has_target =
        [columns.main.distance, columns.main.duration].into_iter().any(|column| !is_blank(line.cell(column)));
    has_target || line.cell(columns.time_done).is_empty()
}

pub(super) fn is_blank(cell: &str) -> bool {
    cell.chars().all(|c| matches!(c, '-' | '–' | '—'))
        || ["n/a", "na", "null"].contains(&cell.to_lowercase().as_str())
}

impl<'r> Reader<'r> {
    fn new(header: &'r Line, body: &[Line], columns: &'r Columns, options: Options) -> Reader<'r> {
        let stated = columns::unit_in(header).or(options.unit);
        let units = Units { stated, of_pace: columns.pace_unit, ..Units::default() };
        Reader { header, columns, units, has_durations: !has_times_of_day(header, body, columns) }
    }

    /// As a table of weekly totals has, or one of races.
    fn has_a_row_a_week(&self, body: &[Line]) -> bool {
        let is_of_weeks = self.columns.week.is_some()
            && self.columns.days.len() == usize::from(self.columns.date.is_some());
        let differ =
            |pair: &[Line]| ![pair[0].cell(self.columns.week), ""].contains(&pair[1].cell(self.columns.week));
        is_of_weeks && body.windows(2).all(differ)
    }

    /// Refuses a row whose cells have slipped.
    fn is_planned(&self, line: &Line, found: &mut Found) -> Result<bool> {
        if line.cells.iter().skip(self.header.cells.len()).any(|cell| !cell.is_empty()) {
            bail!(
                "line {}: it has more cells than the header; put quotation marks around text or numbers with commas",
                line.number
            );
        }
        if self.columns.training_peaks && !was_planned(line, self.columns) {
            found.doubt(line.number, "done but never planned, so left out");
            return Ok(false);
        }
        let date = line.cell(self.columns.date);
        if !date.is_empty() && DayLabel::of_cell(date).is_none() {
            found.doubt(line.number, "its date has more to it, and only the first day is read");
        }
        Ok(true)
    }

    fn tell_what_is_unread(&self, found: &mut Found) {
        if !self.columns.unused.is_empty() && !self.columns.training_peaks {
            found.doubts.note("", format!("columns not read: {}", headline(&self.columns.unused.join(", "))));
        }
        if !self.has_durations {
            let name = headline(self.header.cell(self.columns.main.duration));
            found.doubts.note(
                "",
                format!(
                    "the {name} column is read as the time of day; if it is a duration, name it Duration"
                ),
            );
        }
    }

    /// None too where a column of dates holds something else.
    fn day(&self, line: &Line) -> Option<DayLabel> {
        let date = line.cell(self.columns.date);
        if !date.is_empty()
            && DayLabel::of_cell(date).is_none_or(|label| label.date.is_none() && label.weekdays.is_empty())
        {
            let within = labels::first_date(date)?;
            return Some(DayLabel { date: Some(within), ..DayLabel::default() });
        }
        self.columns
            .days
            .iter()
            .filter_map(|column| DayLabel::of_cell(line.cell(*column)))
            .reduce(DayLabel::and)
    }

    /// `Week 3`, `Total`, or a note. A lone cell with a workout in it is a fault, not a heading.
    fn is_no_workout(&self, line: &Line) -> bool {
        let first = line.filled().next().unwrap_or_default();
        let of_a_table = Heading::Weekly
            | Heading::Phase
            | Heading::Total
            | Heading::Notes
            | Heading::Legend
            | Heading::Summary;
        let is_a_week = labels::opens_with(first, Heading::Week)
            && (self.columns.names_days() || line.filled().count() == 1);
        let is_a_total = line
            .filled()
            .take(3)
            .any(|cell| labels::words_of(cell).len() <= 2 && labels::mentions(cell, Heading::Total));
        let is_a_remark = first.starts_with('#')
            || labels::opens_with(first, of_a_table)
            || pattern!(r"(?i)^(?:grand|source|exported|generated)\b").is_match(first);
        let own_cells =
            self.columns.sessions().flat_map(|session| [session.text, session.distance, session.duration]);
        let is_empty = own_cells
            .chain([self.columns.kind, self.columns.sport])
            .all(|column| line.cell(column).is_empty());
        let has_a_fault = line.filled().count() == 1
            && self.columns.date.is_some()
            && vocabulary::has_figure(first)
            && vocabulary::is_a_workout(first);
        let continues_week =
            self.columns.week.is_some() && first == line.cell(self.columns.week) && !is_empty;
        is_a_total
            || ((is_a_week || is_a_remark) && !continues_week)
            || (is_empty && self.columns.names_days() && !has_a_fault)
    }

    /// A spreadsheet's merged cell leaves a day's second row without its date.
    fn day_of_the_row_above(
        &self,
        line: &Line,
        above: Option<DayLabel>,
        found: &mut Found,
    ) -> Result<DayLabel> {
        let written = self.columns.days.iter().map(|column| line.cell(*column)).find(|cell| !cell.is_empty());
        let wanted = match &above {
            _ if self.columns.date.is_some() => "a date; write it as YYYY-MM-DD",
            Some(DayLabel { date: Some(_), .. }) => "a date; write it as YYYY-MM-DD",
            _ => "a day; write it like Tuesday, or as YYYY-MM-DD",
        };
        match (written, above) {
            (None, Some(day)) => {
                found.doubt(line.number, "has no day of its own, so it takes that of the row above");
                Ok(day)
            }
            (None, None) => bail!("line {}: the date is missing; write it as YYYY-MM-DD", line.number),
            (Some(cell), _) => bail!("line {}: {:?} is not {wanted}", line.number, headline(cell)),
        }
    }

    fn entries(&self, line: &Line) -> Vec<Entry> {
        let main = self.main_entry(line);
        let further: Vec<Entry> =
            self.columns.further.iter().filter_map(|session| self.further_entry(line, session)).collect();
        // Beside a column for each sport, the other columns are of the day as a whole.
        let is_only_a_remark =
            self.columns.further.iter().any(|session| session.named_sport == Some(Sport::Run));
        if !further.is_empty()
            && (is_only_a_remark && !vocabulary::has_figure(&main.text)
                || self.columns.main.text.is_none() && self.columns.kind.is_none())
        {
            return further;
        }
        [main].into_iter().chain(further).collect()
    }

    fn main_entry(&self, line: &Line) -> Entry {
        let (columns, session) = (self.columns, &self.columns.main);
        let cell = |column| Some(line.cell(column)).filter(|cell| !is_blank(cell));
        let owned = |column| cell(column).map(str::to_owned);
        let duration = session.duration.filter(|_| self.has_durations);
        // A row with no text of its own is named by its columns.
        let described: Vec<&str> =
            [columns.kind, columns.sport, session.distance, duration].into_iter().filter_map(cell).collect();
        let text = match line.cell(session.text) {
            text if is_blank(text) && !described.is_empty() => described.join(" "),
            "" => "Rest".to_owned(),
            text => text.to_owned(),
        };
        let descriptions =
            columns.notes.iter().take(columns.descriptions).filter(|_| columns.descriptions > 1);
        let with_figure =
            descriptions.map(|column| line.cell(*column)).find(|text| vocabulary::has_figure(text));
        let is_json = line.cell(columns.steps).starts_with('[');
        let notes = columns.steps.filter(|_| !is_json).into_iter().chain(columns.notes.iter().copied());
        Entry {
            text,
            notes: super::notes(with_figure.or_else(|| notes.map(Some).find_map(cell)).unwrap_or_default()),
            form: if columns.training_peaks { Form::FullRow } else { Form::Row },
            cells: Cells {
                sport: owned(columns.sport),
                kind: owned(columns.kind),
                distance: owned(session.distance),
                duration: owned(duration),
                pace: owned(columns.pace),
                max_hr: owned(columns.max_hr),
                steps: owned(columns.steps.filter(|_| is_json)),
            },
            units: Units {
                of_distance: session.distance_unit,
                of_duration: session.duration_unit,
                ..self.units
            },
            ..Entry::default()
        }
    }

    fn further_entry(&self, line: &Line, session: &SessionColumns) -> Option<Entry> {
        let is_something = |cell: &&str| {
            !is_blank(cell)
                && (is_ticked(cell) || !vocabulary::is_rest(cell))
                && !cell.eq_ignore_ascii_case("no")
        };
        let cell = |column| Some(line.cell(column)).filter(is_something);
        let (column, written) = [session.text, session.distance, session.duration]
            .into_iter()
            .find_map(|column| Some((column, cell(column)?)))?;
        let name = self.header.cell(column);
        let text = match session.named_sport {
            Some(_) if is_ticked(written) => name.to_owned(),
            Some(sport) if column != session.text => format!("{} {written}", capitalised(&sport.to_string())),
            _ => written.to_owned(),
        };
        let is_cross = vocabulary::terms(name).contains(Term::Cross);
        let cells = Cells {
            sport: session
                .named_sport
                .map(|sport| if is_cross { "cross".to_owned() } else { sport.to_string() }),
            distance: cell(session.distance).map(str::to_owned),
            duration: cell(session.duration).map(str::to_owned),
            ..Cells::default()
        };
        let units =
            Units { of_distance: session.distance_unit, of_duration: session.duration_unit, ..self.units };
        Some(Entry { form: Form::Row, cells, ..Entry::of_text(&text, units) })
    }
}

fn is_ticked(cell: &str) -> bool {
    ["x", "y", "yes", "✓", "✔", "✅", "true"].contains(&cell.to_lowercase().as_str())
}
