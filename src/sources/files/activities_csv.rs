//! Garmin Connect's Activities.csv: translated, with no unit, and often saved again by a spreadsheet.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::{NaiveDateTime, Timelike};

use super::sport_names;
use crate::model::activity::{ActivityId, Recording, Source, Sport, Start, WithRaw};
use crate::model::activity_type::ActivityType;
use crate::model::text::{headline, pattern};
use crate::model::units::{HOUR, MINUTE, Measure, Metres, Pace, Seconds, Unit};
use crate::sources::dates;
use crate::sources::sheet::{self, Line};

/// A title or notes may stand above the header.
const HEADER_WITHIN: usize = 30;

pub struct Activities {
    pub records: Vec<WithRaw<Recording>>,
    /// None where no row needed one.
    pub unit: Option<Unit>,
    pub unknown_sports: BTreeSet<String>,
    pub caution: Option<String>,
}

#[derive(Debug, Clone, Copy)]
struct Columns {
    header: usize,
    kind: usize,
    date: usize,
    title: Option<usize>,
    distance: Option<usize>,
    time: Option<usize>,
    mean_hr: Option<usize>,
    max_hr: Option<usize>,
    cadence: Option<usize>,
    pace: Option<usize>,
    stride: Option<usize>,
    steps: Option<usize>,
    elapsed: Option<usize>,
}

impl Columns {
    /// By name where the language is known; else by the places that every unedited file keeps.
    #[rustfmt::skip]
    fn find(lines: &[Line]) -> Option<Columns> {
        lines.iter().take(HEADER_WITHIN).enumerate().find_map(|(header, line)| {
            let squeezed = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
            let names: Vec<String> = line.cells.iter().map(|cell| squeezed(cell)).collect();
            let named = |known: &str| known.split('|').find_map(|known| names.iter().position(|name| *name == squeezed(known)));
            let kind = named("activity type|aktivitätstyp|type d'activité|activiteittype|tipo de atividade|tipo de actividad|tipo di attività");
            let date = named("date|datum|data|fecha");
            let is_activity = |line: &Line| dates::spelt(line.cell(1)).is_some_and(|date| date.time.is_some()) && line.cell(6).contains(':');
            let time = "time|zeit|durée|temps|tijd|tempo|tiempo|total time|gesamtzeit|duration";
            let by_place = kind.zip(date).is_none() || (named(time).is_none() && lines.get(header + 1).is_some_and(is_activity));
            if by_place && (line.filled().count() < 7 || is_activity(line) || !lines.get(header + 1).is_some_and(is_activity)) {
                return None;
            }
            let column = |known: &str, place: usize| if by_place { Some(place) } else { named(known) };
            Some(Columns {
                header,
                kind: kind.filter(|_| !by_place).unwrap_or(0),
                date: date.filter(|_| !by_place).unwrap_or(1),
                title: column("title|titel|titre|título|titolo", 3),
                distance: column("distance|distanz|afstand|distância|distancia|distanza", 4),
                time: column(time, 6),
                mean_hr: column("avg hr|ø herzfrequenz|durchschnittliche hf|fréquence cardiaque moyenne|gem. hs|fc média|frecuencia cardiaca media|fc media", 7),
                max_hr: named("max hr|maximale herzfrequenz|fréquence cardiaque maximale|max. hs|fc máxima|fc max"),
                cadence: named("avg run cadence|avg cadence|ø schrittfrequenz (laufen)|cadence de course moyenne|gem. loopcadans|cadência de corrida média|cadencia de carrera media|cadenza di corsa media"),
                pace: named("avg pace|avg speed|ø pace|allure moyenne|gemiddeld tempo|ritmo médio|ritmo medio|passo medio"),
                stride: named("avg stride length|ø schrittlänge|longueur moyenne des foulées|gem. staplengte|comprimento médio da passada|longitud media de zancada|lunghezza media passo"),
                steps: named("steps|schritte|pas|stappen|passos|pasos|passi"),
                elapsed: named("elapsed time|verstrichene zeit|temps écoulé|verstreken tijd|duração|tiempo transcurrido|tempo trascorso"),
            })
        })
    }
}

struct Table<'a> {
    columns: Columns,
    rows: Vec<&'a Line>,
    decimal_comma: bool,
}

/// None where the file is not an Activities.csv.
pub fn read(bytes: &[u8], unit: Option<Unit>) -> Result<Option<Activities>> {
    let Some(found) = sheet::find(bytes, Columns::find)? else {
        return Ok(None);
    };
    let (lines, columns) = (&found.lines, found.layout);
    ensure!(columns.distance.or(columns.time).is_some(), "it has neither a distance nor a time column");
    let header = &lines[columns.header];
    let is_footer = |line: &Line| {
        line.cell(columns.date).is_empty()
            && (line.filled().count() == 1
                || line.filled().next().is_some_and(|it| it.to_lowercase().starts_with("total")))
    };
    let rows: Vec<&Line> =
        lines[columns.header + 1..].iter().filter(|it| it.cells != header.cells && !is_footer(it)).collect();
    let table = Table { columns, decimal_comma: has_decimal_comma(&rows, columns), rows };
    let dates = dates::column(table.rows.iter().map(|line| (line.number, line.cell(columns.date))))?;
    let needs_unit = table.rows.iter().any(|line| {
        !table.in_metres(line) && table.number(line, columns.distance).is_ok_and(|it| it.is_some())
    });
    let unit = if needs_unit { Some(table.unit(unit)?) } else { None };

    let mut activities =
        Activities { records: Vec::new(), unit, unknown_sports: BTreeSet::new(), caution: found.caution() };
    let mut seen: HashMap<ActivityId, usize> = HashMap::new();
    for (line, date) in table.rows.iter().zip(dates) {
        ensure!(
            date.spelt.year.is_some(),
            "line {}: the date has no year; write it as YYYY-MM-DD",
            line.number
        );
        let day = date.in_year(0)?;
        let start = date
            .spelt
            .time
            .map_or(Start::SomeTimeOn(day), |time| Start::Local(NaiveDateTime::new(day.date(), time)));
        let mut fact = table.record(line, start, unit).with_context(|| format!("line {}", line.number))?;
        let with_this_id = seen.entry(fact.id.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *with_this_id > 1 {
            fact.id.0 += &format!("-{with_this_id}");
        }
        if table.kind(line).is_none() {
            activities.unknown_sports.insert(headline(line.cell(columns.kind)));
        }
        let cells: Vec<_> = header.cells.iter().zip(&line.cells).collect();
        activities.records.push(WithRaw { fact, raw: serde_json::to_string(&cells)? });
    }
    Ok(Some(activities))
}

/// A mark before one or two last digits is a decimal mark; before three it may be for thousands.
fn has_decimal_comma(rows: &[&Line], columns: Columns) -> bool {
    let votes = |cells: Vec<&str>| -> i64 {
        let decimals =
            cells.into_iter().filter_map(|cell| pattern!(r"^[0-9][0-9.,]*?([.,])[0-9]{1,2}$").captures(cell));
        decimals.map(|found| if &found[1] == "," { 1 } else { -1 }).sum()
    };
    match votes(rows.iter().map(|line| line.cell(columns.distance)).collect()) {
        0 => votes(rows.iter().flat_map(|line| line.filled()).collect()) > 0,
        by_distance => by_distance > 0,
    }
}

fn is_missing(cell: &str) -> bool {
    cell.chars().all(|c| matches!(c, '-' | ':' | '.' | '–'))
        || ["n/a", "na", "#n/a", "null", "nan"].contains(&cell.to_lowercase().as_str())
}

/// The parts of `H:MM:SS.t` or `M:SS`, largest first.
fn clock_parts(cell: &str) -> Option<Vec<f64>> {
    let parts: Option<Vec<f64>> = cell.replace(',', ".").split(':').map(|part| part.parse().ok()).collect();
    parts.filter(|parts| (2..=3).contains(&parts.len()) && parts.iter().all(|part| (0.0..1e6).contains(part)))
}

impl Table<'_> {
    fn kind(&self, line: &Line) -> Option<ActivityType> {
        sport_names::activity_type(line.cell(self.columns.kind))
    }

    /// Swims, track runs and rows are in metres whatever the account's unit; so is any whole number in the hundreds.
    fn in_metres(&self, line: &Line) -> bool {
        let size = self.number(line, self.columns.distance).ok().flatten().unwrap_or_default();
        match self.kind(line) {
            Some(kind) if kind.sport() == Sport::Swim => size >= 15.0 || size.fract() == 0.0,
            Some(ActivityType::TrackRunning | ActivityType::Rowing) => size >= 100.0,
            Some(
                ActivityType::Cycling
                | ActivityType::IndoorCycling
                | ActivityType::UltraRun
                | ActivityType::MultiSport,
            ) => size >= 2000.0,
            _ => size >= 400.0 && size.fract() == 0.0,
        }
    }

    fn number(&self, line: &Line, column: Option<usize>) -> Result<Option<f64>> {
        let cell = line.cell(column);
        if is_missing(cell) {
            return Ok(None);
        }
        let digits = cell.replace([' ', '\u{a0}', '\u{202f}', '\'', '’'], "");
        let is_swim = self
            .kind(line)
            .is_some_and(|kind| kind.sport() == Sport::Swim || kind == ActivityType::TrackRunning);
        // Garmin writes two decimals at most, so a swim's "1,500" and "1.500" are both thousands.
        let whole = pattern!(r"^[1-9][0-9]{0,2}([.,][0-9]{3})+$").is_match(&digits);
        let (thousands, decimal) = if self.decimal_comma { ('.', ',') } else { (',', '.') };
        let plain = match whole && (is_swim || digits.contains(thousands)) {
            true => digits.replace(['.', ','], ""),
            false if digits.contains(decimal) => digits.replace(thousands, "").replace(decimal, "."),
            false => digits.replace(',', "."),
        };
        let number = plain.parse::<f64>().ok().filter(|number| (0.0..1e9).contains(number));
        Ok(Some(number.ok_or_else(|| anyhow!("{:?} is not a number", headline(cell)))?)
            .filter(|number| *number > 0.0))
    }

    fn optional(&self, line: &Line, column: Option<usize>) -> Option<f64> {
        self.number(line, column).ok().flatten()
    }

    /// Stride length is in metres in every file, so the steps taken give a run's true length.
    fn unit_by_stride(&self, line: &Line) -> Option<Unit> {
        let distance = self.optional(line, self.columns.distance).filter(|_| !self.in_metres(line))?;
        let by_cadence = || {
            let duration = self.duration(line, Some(Unit::Km.length() * distance)).ok()??;
            Some(self.optional(line, self.columns.cadence)? * (duration / MINUTE))
        };
        let steps = by_cadence().or_else(|| self.optional(line, self.columns.steps))?;
        let metres_in_unit = steps * self.optional(line, self.columns.stride)? / distance;
        [Unit::Km, Unit::Mi].into_iter().find(|unit| (metres_in_unit / unit.length().0 - 1.0).abs() < 0.15)
    }

    fn unit(&self, given: Option<Unit>) -> Result<Unit> {
        let votes: Vec<Unit> = self.rows.iter().filter_map(|line| self.unit_by_stride(line)).collect();
        let agreed = |unit: &Unit| votes.iter().filter(|vote| *vote == unit).count() * 5 > votes.len() * 4;
        match ([Unit::Km, Unit::Mi].into_iter().find(agreed), given) {
            (Some(told), _) => Ok(told),
            (None, Some(given)) => Ok(given),
            (None, None) => {
                bail!("it does not say whether distances are km or miles; pass --unit km or --unit mi")
            }
        }
    }

    /// A spreadsheet leaves `1:33`, which is hours and minutes or minutes and seconds. The row's other figures tell.
    fn duration(&self, line: &Line, distance: Option<Metres>) -> Result<Option<Seconds>> {
        let cell = line.cell(self.columns.time);
        if is_missing(cell) || cell == "0" {
            return Ok(None);
        }
        let parts = clock_parts(cell)
            .ok_or_else(|| anyhow!("the time {:?} is not readable as H:MM:SS", headline(cell)))?;
        let total = Seconds(parts.iter().fold(0.0, |total, part| total * 60.0 + part));
        if parts.len() == 3 || cell.contains(['.', ',']) || total.0 == 0.0 {
            return Ok(Seconds::measured(total.0));
        }
        let by_pace = clock_parts(line.cell(self.columns.pace))
            .filter(|_| !self.kind(line).is_some_and(|it| it.sport() == Sport::Swim));
        let by_pace =
            by_pace.zip(distance).map(|(pace, distance)| Pace(pace[0] * 60.0 + pace[1]).over(distance));
        let by_sport =
            distance.map(|distance| match self.kind(line).map_or(Sport::Other, |kind| kind.sport()) {
                Sport::Swim => Pace(1400.0).over(distance),
                _ => Pace(300.0).over(distance),
            });
        let roughly =
            self.elapsed(line).or(by_pace.filter(|time| time.0 > 0.0)).or(by_sport).unwrap_or(HOUR * 0.5);
        // The two readings are 60 times apart, so a rough figure is enough.
        Ok(Some(if roughly / total > 60f64.sqrt() { total * 60.0 } else { total }))
    }

    fn elapsed(&self, line: &Line) -> Option<Seconds> {
        let parts = clock_parts(line.cell(self.columns.elapsed)).filter(|parts| parts.len() == 3)?;
        Seconds::measured(parts.iter().fold(0.0, |total, part| total * 60.0 + part))
    }

    fn record(&self, line: &Line, start: Start, unit: Option<Unit>) -> Result<Recording> {
        let columns = self.columns;
        let needed = [columns.distance, columns.time].into_iter().flatten().max().unwrap_or_default();
        ensure!(line.cells.len() > needed, "the row is cut short");
        let kind = self.kind(line).unwrap_or_else(|| ActivityType::named(line.cell(columns.kind)));
        let figure = self.number(line, columns.distance).context("the distance")?;
        let length = unit.filter(|_| !self.in_metres(line)).map_or(Metres(1.0), Unit::length);
        let distance = figure.map(|figure| length * figure);
        let duration = self.duration(line, distance)?;
        // A start to the second names the activity, so that a later file with a trim or another --unit corrects it.
        // A round start may be shared with another activity in another file.
        let began = start.local(chrono_tz::UTC);
        let identity = match began.second() {
            0 => {
                let sport = if start.has_time() { String::new() } else { kind.to_string() };
                format!("{began} {sport} {} {}", figure.unwrap_or_default(), duration.unwrap_or_default().0)
            }
            _ => format!("{began} {}", kind == ActivityType::MultiSport),
        };
        let mut record =
            Recording::new(ActivityId::derived(Source::Csv, &identity), Source::Csv, start, kind);
        record.name = Some(line.cell(columns.title).to_owned()).filter(|title| !title.is_empty());
        record.distance = distance;
        record.duration = duration;
        record.elapsed = self.elapsed(line);
        record.mean_hr = self.optional(line, columns.mean_hr).and_then(Measure::measured);
        record.max_hr = self.optional(line, columns.max_hr).and_then(Measure::measured);
        record.cadence = self.optional(line, columns.cadence).filter(|_| record.sport == Sport::Run);
        Ok(record)
    }
}
