//! The stored form of samples. It is a record, so a released form must stay readable.
//!
//! After one byte that names the form, it is deflated: the outline as JSON, the number of points, and a column for each
//! channel. A column holds varints: 0 for no reading, else one more than the zigzag of the value less its forecast.

use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use integer_encoding::{VarIntReader, VarIntWriter};

use crate::model::samples::{MOST_SAMPLES, Point, Samples};

const FORM: u8 = 1;
/// Sensor noise has few long matches, so a longer search gains next to nothing.
const EFFORT: Compression = Compression::new(2);

struct Column {
    get: fn(&Point) -> Option<i64>,
    set: fn(&mut Point, i64),
    /// It tends to go on rising as it did, where the others tend to stay as they are.
    is_cumulative: bool,
}

macro_rules! column {
    ($field:ident, is_cumulative: $is_cumulative:literal) => {
        Column {
            get: |point| point.$field.map(i64::from),
            set: |point, value| point.$field = value.try_into().ok(),
            is_cumulative: $is_cumulative,
        }
    };
}

const COLUMNS: [Column; 6] = [
    Column {
        get: |point| Some(point.second.into()),
        set: |point, value| point.second = value as u32,
        is_cumulative: true,
    },
    column!(distance_dm, is_cumulative: true),
    column!(height_dm, is_cumulative: false),
    column!(heart_rate, is_cumulative: false),
    column!(power, is_cumulative: false),
    column!(cadence, is_cumulative: false),
];

#[derive(Default)]
struct Forecast {
    last: i64,
    step: i64,
}

impl Forecast {
    fn next(&self) -> i64 {
        self.last.wrapping_add(self.step)
    }

    fn learn(&mut self, value: i64, column: &Column) {
        if column.is_cumulative {
            self.step = value.wrapping_sub(self.last);
        }
        self.last = value;
    }
}

fn code_of(surprise: i64) -> u64 {
    ((surprise << 1) ^ (surprise >> 63)) as u64 + 1
}

fn surprise_of(code: u64) -> Option<i64> {
    let zigzag = code.checked_sub(1)?;
    Some((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
}

pub fn pack(samples: &Samples) -> Result<Vec<u8>> {
    let outline = serde_json::to_vec(&samples.outline)?;
    let mut plain = Vec::with_capacity(outline.len() + samples.points.len() * (COLUMNS.len() + 1));
    plain.write_varint(outline.len())?;
    plain.extend(outline);
    plain.write_varint(samples.points.len())?;
    for column in &COLUMNS {
        let mut forecast = Forecast::default();
        for point in &samples.points {
            let mut code = 0;
            if let Some(value) = (column.get)(point) {
                code = code_of(value - forecast.next());
                forecast.learn(value, column);
            }
            match u8::try_from(code) {
                Ok(byte @ ..0x80) => plain.push(byte),
                _ => drop(plain.write_varint(code)?),
            }
        }
    }
    let mut packed = DeflateEncoder::new(vec![FORM], EFFORT);
    packed.write_all(&plain)?;
    Ok(packed.finish()?)
}

pub fn unpack(packed: &[u8]) -> Result<Samples> {
    let deflated = packed.strip_prefix(&[FORM]).context("the stored samples are of an unknown form")?;
    let mut plain = Vec::new();
    DeflateDecoder::new(deflated).read_to_end(&mut plain)?;
    let mut rest = plain.as_slice();
    let length: usize = rest.read_varint()?;
    let outline =
        serde_json::from_slice(rest.split_off(..length).context("the stored samples are cut short")?)?;
    let count: usize = rest.read_varint()?;
    ensure!(count <= MOST_SAMPLES, "the stored samples are damaged");
    let mut points = vec![Point::default(); count];
    for column in &COLUMNS {
        let mut forecast = Forecast::default();
        for point in &mut points {
            if let Some(surprise) = surprise_of(rest.read_varint()?) {
                let value = forecast.next().wrapping_add(surprise);
                (column.set)(point, value);
                forecast.learn(value, column);
            }
        }
    }
    Ok(Samples { outline, points })
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::model::activity::Sport;
    use crate::model::samples::Outline;

    #[test]
    fn any_samples_come_back_as_they_were() {
        for seed in 0..50 {
            let mut random = Rng::with_seed(seed);
            let point = |_| Point {
                second: random.u32(..),
                distance_dm: random.bool().then(|| random.i32(..)),
                height_dm: random.bool().then(|| random.i32(-70..70)),
                heart_rate: random.bool().then(|| random.u8(..)),
                power: random.bool().then(|| random.u16(..)),
                cadence: None,
            };
            let pauses = vec![5..9, 20..400];
            let outline =
                Outline { sport: Sport::Run, pauses, has_unmarked_pauses: true, lap_starts: vec![0, 7] };
            let samples = Samples::new(outline, (0..seed * 3).map(point).collect());
            assert_eq!(unpack(&pack(&samples).unwrap()).unwrap(), samples);
        }
    }
}
