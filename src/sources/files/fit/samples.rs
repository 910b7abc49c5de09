//! A FIT file's records, timer events and pool lengths, as the samples of each of its sessions.

use std::ops::Range;

use rustyfit::profile::mesgdef::{self, Record};
use rustyfit::profile::typedef::{Event, EventType, LengthType, MesgNum};
use rustyfit::proto::{Message, Value};

use crate::model::activity::Sport;
use crate::model::samples::{Outline, Point, Samples, decimetres};
use crate::model::units::{Metres, Seconds};
use crate::sources::files::sampled::Odometer;

/// Heights are in fifths of a metre, from 500 m below the sea.
const SEA_LEVEL_DM: i64 = 5000;
const DEGREES_IN_A_SEMICIRCLE: f64 = 180.0 / 2_147_483_648.0;
/// A timer this much shorter than the elapsed time was stopped.
const WAS_STOPPED: Seconds = Seconds(30.0);

/// The part of a file that one session takes up, and what its summary says.
pub struct Cut {
    /// In FIT's own time.
    pub during: Range<u32>,
    pub sport: Sport,
    pub stopped_for: Option<Seconds>,
    pub pool_length: Option<Metres>,
    pub lap_starts: Vec<u32>,
}

struct Length {
    start: u32,
    time: Seconds,
}

/// Gathers what a file records as it goes. A point's `second` is FIT's own time here.
#[derive(Default)]
pub struct Recorder {
    pub points: Vec<Point>,
    /// For each point, the distance by its position or its speed, until a point has a distance of its own.
    reckoned: Vec<Option<i32>>,
    has_own_distance: bool,
    odometer: Odometer,
    metres_by_speed: f64,
    /// The developer's field that holds a footpod's power.
    power_field: Option<(u8, u8)>,
    pauses: Vec<Range<u32>>,
    stopped_at: Option<u32>,
    lengths: Vec<Length>,
}

/// None where the field is at its type's value for "not measured".
fn whole(value: &Value) -> Option<u32> {
    match *value {
        Value::Uint8(number) if number != u8::MAX => Some(number.into()),
        Value::Uint16(number) if number != u16::MAX => Some(number.into()),
        Value::Uint32(number) if number != u32::MAX => Some(number),
        Value::Int16(number) if number != i16::MAX => number.try_into().ok(),
        Value::Float32(number) if (0.0..1e6).contains(&number) => Some(number.round() as u32),
        _ => None,
    }
}

fn narrow<T: TryFrom<u32>>(value: &Value) -> Option<T> {
    whole(value)?.try_into().ok()
}

impl Recorder {
    pub fn take(&mut self, message: &Message) {
        match message.num {
            MesgNum::RECORD => self.take_record(message),
            MesgNum::EVENT => self.take_event(&mesgdef::Event::from(message)),
            MesgNum::LENGTH => {
                let length = mesgdef::Length::from(message);
                let time = length.total_timer_time_scaled().or(length.total_elapsed_time_scaled());
                if let Some(time) = time.filter(|_| length.length_type != LengthType::IDLE) {
                    self.lengths.push(Length { start: length.start_time.0, time: Seconds(time) });
                }
            }
            MesgNum::FIELD_DESCRIPTION => {
                let field = mesgdef::FieldDescription::from(message);
                if field.field_name.first().is_some_and(|name| name.eq_ignore_ascii_case("power")) {
                    self.power_field = Some((field.developer_data_index, field.field_definition_number));
                }
            }
            _ => {}
        }
    }

    /// Reads the few fields by their numbers, which is several times faster than the library's whole `Record`.
    fn take_record(&mut self, message: &Message) {
        let (mut point, mut time) = (Point::default(), None);
        for field in &message.fields {
            match field.num {
                Record::TIMESTAMP => time = whole(&field.value),
                Record::DISTANCE => {
                    point.distance_dm = whole(&field.value).map(|cm| (cm.saturating_add(5) / 10) as i32)
                }
                Record::HEART_RATE => point.heart_rate = narrow(&field.value),
                Record::POWER => point.power = narrow(&field.value),
                Record::CADENCE => point.cadence = narrow(&field.value),
                Record::ALTITUDE | Record::ENHANCED_ALTITUDE => {
                    let height = whole(&field.value)
                        .and_then(|fifths| (i64::from(fifths) * 2 - SEA_LEVEL_DM).try_into().ok());
                    point.height_dm = height.or(point.height_dm);
                }
                _ => {}
            }
        }
        let Some(second) = time else { return };
        if point.power.is_none() {
            let mut fields = message.developer_fields.iter();
            let field =
                fields.find(|field| Some((field.developer_data_index, field.num)) == self.power_field);
            point.power = field.and_then(|field| narrow(&field.value));
        }
        self.has_own_distance |= point.distance_dm.is_some_and(|distance| distance > 0);
        if !self.has_own_distance {
            let metres = self.reckon(&Record::from(message), second);
            self.reckoned.push(metres.and_then(decimetres));
        }
        self.points.push(Point { second, ..point });
    }

    fn reckon(&mut self, record: &Record, second: u32) -> Option<f64> {
        /// In seconds. Across a longer gap, the speed after it says nothing.
        const LONGEST_STEP: u32 = 10;
        if record.position_lat != i32::MAX && record.position_long != i32::MAX {
            let degrees = |semicircles: i32| f64::from(semicircles) * DEGREES_IN_A_SEMICIRCLE;
            let by_position = self.odometer.pass(degrees(record.position_lat), degrees(record.position_long));
            return by_position.map(|metres| metres + self.metres_by_speed);
        }
        let speed = record.enhanced_speed_scaled().or(record.speed_scaled())?;
        let step = self.points.last().map_or(0, |last| second.saturating_sub(last.second).min(LONGEST_STEP));
        self.metres_by_speed += speed * f64::from(step);
        self.odometer.lift();
        Some(self.metres_by_speed + self.odometer.metres())
    }

    fn take_event(&mut self, event: &mesgdef::Event) {
        if event.event != Event::TIMER || event.timestamp.0 == u32::MAX {
            return;
        }
        match event.event_type {
            EventType::START => {
                self.pauses.extend(self.stopped_at.take().map(|stop| stop..event.timestamp.0))
            }
            EventType::STOP | EventType::STOP_ALL | EventType::STOP_DISABLE | EventType::STOP_DISABLE_ALL => {
                self.stopped_at.get_or_insert(event.timestamp.0);
            }
            _ => {}
        }
    }

    /// Call it once the whole file is read.
    pub fn finish(&mut self) {
        if !self.has_own_distance {
            for (point, reckoned) in self.points.iter_mut().zip(&self.reckoned) {
                point.distance_dm = *reckoned;
            }
        }
        self.points.sort_by_key(|point| point.second);
        self.pauses.sort_by_key(|pause| pause.start);
        self.lengths.sort_by_key(|length| length.start);
    }

    fn lengths_in(&self, during: &Range<u32>) -> &[Length] {
        within(&self.lengths, during, |length| length.start)
    }

    /// The time of the lengths that were swum.
    pub fn swimming_time(&self, during: &Range<u32>) -> Option<Seconds> {
        self.lengths_in(during).iter().map(|length| length.time).reduce(|a, b| a + b)
    }

    pub fn samples(&self, cut: &Cut) -> Samples {
        let since = |second: u32| second.saturating_sub(cut.during.start);
        let feet = if matches!(cut.sport, Sport::Run | Sport::Walk) { 2 } else { 1 };
        let lengths =
            cut.pool_length.map(|pool| walls(self.lengths_in(&cut.during), pool)).unwrap_or_default();
        let recorded = within(&self.points, &cut.during, |point| point.second).iter().map(|point| Point {
            cadence: point.cadence.map(|cadence| cadence.saturating_mul(feet)),
            distance_dm: if lengths.is_empty() { point.distance_dm } else { None },
            ..*point
        });
        let points = recorded
            .chain(lengths.iter().copied())
            .map(|point| Point { second: since(point.second), ..point });
        let pauses = within(&self.pauses, &cut.during, |pause| pause.start);
        let outline = Outline {
            sport: cut.sport,
            pauses: pauses.iter().map(|pause| since(pause.start)..since(pause.end)).collect(),
            has_unmarked_pauses: pauses.is_empty()
                && cut.stopped_for.is_none_or(|stopped| stopped > WAS_STOPPED),
            lap_starts: cut.lap_starts.iter().map(|start| since(*start)).collect(),
        };
        Samples::new(outline, points.collect())
    }
}

fn within<'a, T>(items: &'a [T], during: &Range<u32>, time: impl Fn(&T) -> u32) -> &'a [T] {
    let rest = &items[items.partition_point(|item| time(item) < during.start)..];
    &rest[..rest.partition_point(|item| time(item) < during.end)]
}

/// A point for the start and the end of each length. A pool swim's own records may have neither distance nor time.
fn walls(lengths: &[Length], pool: Metres) -> Vec<Point> {
    let mut points = Vec::new();
    for (index, length) in lengths.iter().enumerate() {
        let next = lengths.get(index + 1).map_or(u32::MAX - 1, |next| next.start);
        let end = length.start.saturating_add(length.time.0.round() as u32).min(next);
        for (second, swum) in [(length.start, index), (end, index + 1)] {
            points.push(Point { second, distance_dm: decimetres(pool.0 * swum as f64), ..Point::default() });
        }
    }
    points
}
