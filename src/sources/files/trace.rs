//! One activity of a TCX or GPX file: gathered point by point, kept as a record, and read as a recording.

use std::mem::take;
use std::ops::Range;

use anyhow::{Result, bail, ensure};
use chrono::{DateTime, NaiveDateTime};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_with::skip_serializing_none;

use super::sampled::{self, Odometer, Sampled};
use super::tally::Tally;
use super::{Output, Split, sport_names, xml};
use crate::analysis;
use crate::model::activity::{ActivityId, Lap, Recording, Sport, Start};
use crate::model::activity_type::ActivityType;
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::samples::{MOST_SAMPLES, Outline, Point, Samples, decimetres};
use crate::model::source::Source;
use crate::model::text::{headline, one_line};
use crate::model::units::{Bpm, Measure, Seconds, sum_known};

pub const LARGEST_FILE: usize = 128 << 20;
/// A runner's cadence below this counts one foot.
const ONE_FOOT_BELOW: f64 = 120.0;

/// A time as a file writes it.
#[derive(Clone, Copy)]
pub struct Stamp {
    start: Start,
    /// Unix time or, where the file gives no zone, its like.
    pub second: i64,
}

impl Stamp {
    pub fn read(text: &str) -> Option<Stamp> {
        let text = text.trim().replacen(' ', "T", 1);
        let zoned =
            DateTime::parse_from_rfc3339(&text).or_else(|_| DateTime::parse_from_str(&text, "%FT%T%.f%#z"));
        let (local, utc) = match zoned {
            Ok(time) if time.offset().local_minus_utc() == 0 => (None, Some(time.to_utc())),
            Ok(time) => (Some(time.naive_local()), Some(time.to_utc())),
            Err(_) => (Some(text.parse::<NaiveDateTime>().ok()?), None),
        };
        let whole = |time: NaiveDateTime| chrono::SubsecRound::trunc_subsecs(time, 0);
        let second = utc.or(local.map(|local| local.and_utc()))?.timestamp();
        Some(Stamp {
            start: Start::from_parts(local.map(whole), utc.map(|utc| whole(utc.naive_utc()).and_utc()))?,
            second,
        })
    }
}

/// A point that is being read.
#[derive(Default)]
pub struct Fix {
    pub time: Option<Stamp>,
    pub latitude: Option<f64>,
    pub longitude: Option<f64>,
    point: Point,
}

impl Fix {
    /// Takes a reading by any of the names that devices give it.
    pub fn read(&mut self, name: &str, text: &str) {
        let whole = || {
            xml::number(text)
                .filter(|number| (0.0..65_535.0).contains(number))
                .map(|number| number.round() as u16)
        };
        match name {
            "time" => self.time = Stamp::read(text),
            "latitudedegrees" => self.latitude = xml::number(text),
            "longitudedegrees" => self.longitude = xml::number(text),
            "ele" | "altitudemeters" => self.point.height_dm = xml::number(text).and_then(decimetres),
            "distancemeters" => self.point.distance_dm = xml::number(text).and_then(decimetres),
            "hr" | "heartrate" | "heartratebpm" => {
                self.point.heart_rate =
                    whole().and_then(|rate| rate.try_into().ok()).or(self.point.heart_rate);
            }
            "cad" | "cadence" | "runcadence" => self.point.cadence = whole().or(self.point.cadence),
            "power" | "watts" | "powerinwatts" => self.point.power = whole().or(self.point.power),
            _ => {}
        }
    }
}

#[derive(Default)]
pub struct Trace {
    pub sport: String,
    pub name: Option<String>,
    /// The earliest time so far.
    start: Option<Stamp>,
    /// Each with its Unix time.
    pub laps: Vec<(Option<i64>, Lap)>,
    pub max_hr: Option<Bpm>,
    points: Vec<(i64, Point)>,
    /// For each point, the distance by its position.
    by_position: Vec<Option<i32>>,
    odometer: Odometer,
    pauses: Vec<Range<i64>>,
    is_interrupted: bool,
}

impl Trace {
    pub fn saw(&mut self, time: Stamp) {
        if self.start.is_none_or(|start| time.second < start.second) {
            self.start = Some(time);
        }
    }

    /// The timer stood still between the last point and the next.
    pub fn interrupt(&mut self) {
        self.is_interrupted = true;
    }

    pub fn add(&mut self, fix: Fix) -> Result<()> {
        /// A file may start a new segment for each lap, which is no pause.
        const LEAST_PAUSE: i64 = 10;
        let Some(time) = fix.time else { return Ok(()) };
        ensure!(self.points.len() < MOST_SAMPLES, analysis::too_many());
        self.saw(time);
        let last = self.points.last().map(|(second, _)| *second);
        if let Some(last) = last.filter(|last| self.is_interrupted && time.second - last > LEAST_PAUSE) {
            self.pauses.push(last + 1..time.second);
            self.odometer.lift();
        }
        self.is_interrupted = false;
        let metres =
            fix.latitude.zip(fix.longitude).and_then(|(north, east)| self.odometer.pass(north, east));
        // Garmin brackets a pause with two points that hold only a time.
        let is_bare = |point: &Point, metres: Option<i32>| point.is_blank() && metres.is_none();
        let metres = metres.and_then(decimetres);
        if let Some((&(last, before), &by_position)) = self.points.last().zip(self.by_position.last())
            && is_bare(&before, by_position)
            && is_bare(&fix.point, metres)
            && time.second - last > 2
        {
            self.pauses.push(last..time.second);
        }
        self.points.push((time.second, fix.point));
        self.by_position.push(metres);
        Ok(())
    }

    /// They are not kept, since the analysis needs the room.
    fn take_points(&mut self, since: impl Fn(i64) -> u32) -> Vec<Point> {
        let has_own_distance =
            self.points.iter().any(|(_, point)| point.distance_dm.is_some_and(|distance| distance > 0));
        let place = |((second, point), by_position): ((i64, Point), Option<i32>)| Point {
            second: since(second),
            distance_dm: if has_own_distance { point.distance_dm } else { by_position },
            ..point
        };
        take(&mut self.points).into_iter().zip(take(&mut self.by_position)).map(place).collect()
    }

    /// None where it has no time at all.
    fn record(
        mut self,
        source: Source,
        is_whole: bool,
        tally: &mut Tally,
    ) -> Result<Option<(Record, Option<Sport>)>> {
        let Some(start) = self.start else { return Ok(None) };
        tally.activities.add(1)?;
        let since =
            |second: i64| u32::try_from(second - start.second).unwrap_or(u32::MAX - 1).min(u32::MAX - 1);
        let mut points = self.take_points(since);
        let named = named_type(&self.sport);
        let kind = named.clone().unwrap_or_else(|| sampled::likely_type(&points));
        if kind.sport() == Sport::Run {
            count_both_feet(&mut points);
        }
        let laps: Vec<Lap> = self
            .laps
            .iter()
            .map(|(began, lap)| Lap { start: began.map(|began| Seconds(since(began).into())), ..lap.clone() })
            .collect();
        let outline = Outline {
            sport: kind.sport(),
            pauses: self.pauses.iter().map(|pause| since(pause.start)..since(pause.end)).collect(),
            has_unmarked_pauses: true,
            lap_starts: laps.iter().filter_map(|lap| lap.start).map(|start| start.0 as u32).collect(),
        };
        let (sampled, capture) = sampled::capture(&Samples::new(outline, points))?.unzip();
        tally.add_time_of(sampled.as_ref())?;
        let guessed = named.is_none().then(|| kind.sport());
        let id = ActivityId::derived(source, &format!("{} {}", start.second, kind.sport()));
        let body =
            Body { start: start.start, kind, name: self.name, laps, is_whole, max_hr: self.max_hr, sampled };
        let record = Record::new(source, RecordKind::Activity, id, json!(body)).with_samples(capture);
        Ok(Some((record, guessed)))
    }
}

/// None where the file names none, or one that says nothing.
fn named_type(name: &str) -> Option<ActivityType> {
    let name = name.to_lowercase().replace(' ', "_");
    let kind = match name.as_str() {
        // The numbers are those of Strava's older files.
        "ride" | "1" => ActivityType::Cycling,
        "virtualride" => ActivityType::VirtualRide,
        "ebikeride" => ActivityType::EBikeFitness,
        "hike" | "4" => ActivityType::Hiking,
        "9" => ActivityType::Running,
        "10" => ActivityType::Walking,
        _ => match ActivityType::named(&name) {
            ActivityType::Unlisted(_) => sport_names::activity_type(&name)?,
            listed => listed,
        },
    };
    (!matches!(kind, ActivityType::Other | ActivityType::Unnamed)).then_some(kind)
}

fn count_both_feet(points: &mut [Point]) {
    let cadences =
        points.iter().filter_map(|point| point.cadence).filter(|cadence| *cadence > 0).map(f64::from);
    if cadences.clone().sum::<f64>() < cadences.count() as f64 * ONE_FOOT_BELOW {
        for point in points {
            point.cadence = point.cadence.map(|cadence| cadence.saturating_mul(2));
        }
    }
}

/// The activities of one file.
#[derive(Default)]
pub struct Traces {
    pub current: Option<Trace>,
    pub tally: Tally,
    ended: Vec<(Record, Option<Sport>)>,
}

impl Traces {
    pub fn end(&mut self, source: Source, is_whole: bool) -> Result<()> {
        if let Some(trace) = self.current.take() {
            self.ended.extend(trace.record(source, is_whole, &mut self.tally)?);
        }
        Ok(())
    }

    /// `fault` is what is wrong with the end of the file.
    pub fn hand_over(
        mut self,
        source: Source,
        fault: Option<String>,
        name: &str,
        output: &mut Output,
    ) -> Result<Split> {
        self.end(source, false)?;
        match fault {
            Some(fault) if self.ended.iter().all(|(record, _)| record.samples.is_none()) => bail!(fault),
            Some(fault) => output.report.warn_of_part(name, &fault),
            None if self.ended.is_empty() => {
                output
                    .report
                    .warnings
                    .push(format!("{name}: skipped, since it holds a route or a course, and no activity"));
                return Ok(Split::NothingToUse);
            }
            None => {}
        }
        for (record, guessed) in self.ended {
            if let Some(sport) = guessed {
                output
                    .report
                    .notes
                    .push(format!("{name} names no sport; by its samples it is read as a {}", sport.noun()));
            }
            (output.take)(record);
        }
        Ok(Split::Done)
    }
}

/// The record of an activity.
#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Body {
    start: Start,
    kind: ActivityType,
    name: Option<String>,
    laps: Vec<Lap>,
    /// The laps of a file that was cut short are not all there.
    is_whole: bool,
    max_hr: Option<Bpm>,
    sampled: Option<Sampled>,
}

pub fn read(record: &Record) -> Option<Fact> {
    let Body { start, kind, name, mut laps, is_whole, max_hr, sampled } =
        Body::deserialize(&record.body).ok()?;
    let by_samples = sampled.as_ref().and_then(|sampled| sampled.distance);
    let by_laps = sum_known(laps.iter().map(|lap| lap.distance));
    // Some files' laps claim a few metres of a whole run.
    if by_laps.zip(by_samples).is_some_and(|(laps, samples)| laps / samples < 0.5) {
        laps.iter_mut().for_each(|lap| lap.distance = None);
    }
    let totalled = if is_whole { laps.as_slice() } else { &[] };
    let beats = totalled.iter().map(|lap| Some(lap.mean_hr?.0 * lap.duration?.0)).sum::<Option<f64>>();
    let duration = sum_known(totalled.iter().map(|lap| lap.duration));
    let recording = Recording {
        name: name.map(|name| headline(&one_line(&name))).filter(|name| !name.is_empty()),
        distance: sum_known(totalled.iter().map(|lap| lap.distance)),
        duration,
        mean_hr: beats
            .zip(duration)
            .and_then(|(beats, duration)| Bpm::measured((beats / duration.0).round())),
        max_hr,
        laps,
        ..Recording::new(record.id.activity(), record.id.source, start, kind)
    };
    Some(Fact::Activity(Box::new(match sampled {
        Some(sampled) => sampled.fill(recording),
        None => recording,
    })))
}
