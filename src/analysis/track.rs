//! Samples, resampled to one for each second of the timer.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::sums::{Sums, mean_known};
use super::terrain;
use crate::model::activity::Sport;
use crate::model::analysis::{Bout, Grading};
use crate::model::samples::{MOST_SAMPLES, Point, Samples};
use crate::model::units::{Bpm, Measure, Metres, Seconds, Watts};

/// Smart recording leaves up to nine seconds between points, and some exporters thin a heart rate further.
const POWER_HOLDS: u32 = 10;
const OTHERS_HOLD: u32 = 30;
/// A longer gap is a pause, unless the file marks its pauses or the athlete went on moving.
const GAP: u32 = 30;
/// A longer gap is a pause whatever the file says.
const LONG_GAP: u32 = 3600;
/// In metres a second.
const SLOWEST_MOVING: f64 = 0.4;
const SLOWEST_SWIMMING: f64 = 0.15;
const FASTEST_ON_FOOT: f64 = 11.0;
/// A distance that falls by more than this was reset, and one that falls by less is noise.
const RESET_METRES: f64 = 50.0;
const MOST_WATTS: u16 = 2500;
const LEAST_HEART_RATE: u8 = 25;

pub fn too_many() -> String {
    format!("it has more samples than the limit of {MOST_SAMPLES}, which is 11 days at one a second")
}

pub struct Track {
    pub sport: Sport,
    /// The elapsed time at the start of each second, and at the end of the last.
    clock: Vec<u32>,
    /// In metres, at those same edges. Each is empty where it was not recorded.
    pub distance: Vec<f64>,
    pub height: Vec<f64>,
    pub has_false_heights: bool,
    pub heart_rate: Vec<Option<u8>>,
    pub power: Vec<Option<u16>>,
    pub cadence: Vec<Option<u16>>,
    pub spiked: Seconds,
    /// In metres a second, without jumps and what was covered in a pause.
    pub speed: Sums,
    /// The speed on level ground that would cost the same.
    pub graded_speed: Sums,
    /// The seconds in which the distance jumped, and how far.
    jumps: Vec<(usize, f64)>,
}

impl Track {
    pub fn of(samples: &Samples) -> Result<Track> {
        let (points, sport) = (samples.points.as_slice(), samples.outline.sport);
        let clock = clock(samples)?;
        let seconds = &clock[..clock.len() - 1];
        let mut distance = interpolated(&clock, &cumulative(points));
        if distance.last().is_some_and(|total| *total <= 0.0) {
            distance.clear();
        }
        let heights =
            points.iter().filter_map(|point| Some((point.second, f64::from(point.height_dm?) / 10.0)));
        let mut height = interpolated(&clock, &heights.collect::<Vec<_>>());
        let (speeds, jumps) = speeds(&clock, &distance, sport);
        let speed = Sums::of(speeds.iter().copied());
        let mut graded_speed = match sport {
            Sport::Ride | Sport::Swim => Sums::default(),
            _ => terrain::graded_speeds(&speeds, &distance, &height),
        };
        let has_false_heights =
            terrain::tells(&speed, &graded_speed) && terrain::is_noise(&distance, &height);
        if has_false_heights {
            (height, graded_speed) = (Vec::new(), Sums::default());
        }
        let spikes = points.iter().filter(|point| point.power.is_some_and(|watts| watts > MOST_WATTS));
        Ok(Track {
            sport,
            heart_rate: held(seconds, points, OTHERS_HOLD, |point| {
                point.heart_rate.filter(|rate| *rate >= LEAST_HEART_RATE)
            }),
            power: held(seconds, points, POWER_HOLDS, |point| {
                point.power.filter(|watts| *watts <= MOST_WATTS)
            }),
            cadence: held(seconds, points, OTHERS_HOLD, |point| point.cadence),
            spiked: Seconds(spikes.count() as f64),
            clock,
            distance,
            height,
            has_false_heights,
            speed,
            graded_speed,
            jumps,
        })
    }

    pub fn len(&self) -> usize {
        self.clock.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn elapsed_at(&self, edge: usize) -> u32 {
        self.clock[edge]
    }

    /// The first second of the timer from an elapsed time on.
    pub fn index_at(&self, elapsed: u32) -> usize {
        self.clock.partition_point(|second| *second < elapsed).min(self.len())
    }

    /// How long the timer was stopped within a stretch, or at its end.
    pub fn paused_in(&self, stretch: Range<usize>) -> usize {
        (self.clock[stretch.end] - self.clock[stretch.start]) as usize - stretch.len()
    }

    pub fn has_distance(&self) -> bool {
        !self.distance.is_empty()
    }

    pub fn metres_in(&self, stretch: Range<usize>) -> Option<f64> {
        Some(self.distance.get(stretch.end)? - self.distance.get(stretch.start)?)
    }

    pub fn jumped_in(&self, stretch: Range<usize>) -> f64 {
        let first = self.jumps.partition_point(|(second, _)| *second < stretch.start);
        let inside = self.jumps[first..].iter().take_while(|(second, _)| *second < stretch.end);
        inside.map(|(_, metres)| metres).sum()
    }

    /// The speed that shows the effort: graded, where heights were recorded.
    pub fn level_speed(&self) -> &Sums {
        if self.graded_speed.len() == 0 { &self.speed } else { &self.graded_speed }
    }

    pub fn grading_of(&self, stretch: Range<usize>) -> Grading {
        let plain = self.speed.total(stretch.clone());
        if plain < 1.0 { Grading::LEVEL } else { Grading((self.level_speed().total(stretch) / plain) as f32) }
    }

    /// Whether most of it had a reading of power.
    pub fn has_power(&self) -> bool {
        let is_pedalled = self.power.iter().flatten().any(|watts| *watts > 0);
        is_pedalled && self.power.iter().flatten().count() * 2 > self.len()
    }

    pub fn is_moving(&self, second: usize) -> bool {
        if self.sport == Sport::Swim {
            return self.speed.mean(second..second + 1) >= SLOWEST_SWIMMING;
        }
        // On a trainer or a treadmill the distance may stand still.
        let is_working = self.power[second].is_some_and(|watts| watts > 0) && self.sport == Sport::Ride;
        is_working || self.speed.around(second, 2) >= SLOWEST_MOVING
    }

    pub fn moving_time(&self) -> Seconds {
        if !self.has_distance() {
            return Seconds(self.len() as f64);
        }
        Seconds((0..self.len()).filter(|second| self.is_moving(*second)).count() as f64)
    }

    /// Of the seconds in which there was one.
    pub fn mean_cadence(&self) -> Option<f64> {
        let turning: Vec<_> = self.cadence.iter().map(|cadence| cadence.filter(|rate| *rate > 0)).collect();
        mean_known(&turning)
    }

    pub fn bout(&self, stretch: Range<usize>) -> Bout {
        let late = stretch.start.midpoint(stretch.end)..stretch.end;
        Bout {
            start: Seconds(self.clock[stretch.start].into()),
            duration: Seconds(stretch.len() as f64),
            distance: self.metres_in(stretch.clone()).and_then(Metres::measured),
            grading: self.grading_of(stretch.clone()),
            power: mean_known(&self.power[stretch.clone()]).map(Watts),
            heart_rate: mean_known(&self.heart_rate[stretch]).map(Bpm),
            late_heart_rate: mean_known(&self.heart_rate[late]).map(Bpm),
        }
    }
}

/// The elapsed time of each second in which the timer ran, and of the end.
fn clock(samples: &Samples) -> Result<Vec<u32>> {
    let (Some(first), Some(last)) = (samples.points.first(), samples.points.last()) else {
        return Ok(vec![0]);
    };
    let mut pauses = samples.outline.pauses.clone();
    for pair in samples.points.windows(2) {
        if is_pause(&pair[0], &pair[1], samples.outline.has_unmarked_pauses) {
            pauses.push(pair[0].second + 1..pair[1].second);
        }
    }
    pauses.sort_by_key(|pause| pause.start);
    pauses.push(last.second..last.second);
    let (mut clock, mut from) = (Vec::with_capacity(samples.points.len() + 1), first.second);
    for pause in pauses {
        let running = from..pause.start.min(last.second);
        ensure!(clock.len() + running.len() <= MOST_SAMPLES, too_many());
        clock.extend(running);
        from = from.max(pause.start).max(pause.end);
    }
    clock.push(clock.last().map_or(first.second, |second| second + 1));
    Ok(clock)
}

fn is_pause(before: &Point, after: &Point, may_be_unmarked: bool) -> bool {
    let gap = after.second - before.second;
    if gap <= GAP {
        return false;
    }
    let covered = before.distance_dm.zip(after.distance_dm).map(|(from, to)| f64::from(to) - f64::from(from));
    let kept_moving =
        covered.is_some_and(|decimetres| decimetres / 10.0 / f64::from(gap) >= 2.0 * SLOWEST_MOVING);
    gap > LONG_GAP || (may_be_unmarked && !kept_moving)
}

/// Each known distance, from zero and never falling.
fn cumulative(points: &[Point]) -> Vec<(u32, f64)> {
    let mut distances = Vec::with_capacity(points.len());
    let (mut total, mut highest) = (0.0, None);
    let mut readings = points
        .iter()
        .filter_map(|point| Some((point.second, f64::from(point.distance_dm?) / 10.0)))
        .peekable();
    while let Some((second, metres)) = readings.next() {
        let reached = *highest.get_or_insert(metres);
        if metres < reached - RESET_METRES {
            // Some files write zero where they have no distance, and then go on where they were.
            let is_counting_anew = readings.peek().is_some_and(|(_, next)| *next > metres && *next < reached);
            if !is_counting_anew {
                continue;
            }
            highest = Some(metres);
        } else if metres > reached {
            total += metres - reached;
            highest = Some(metres);
        }
        distances.push((second, total));
    }
    distances
}

/// The value at each time, on the line between the readings either side of it.
fn interpolated(clock: &[u32], readings: &[(u32, f64)]) -> Vec<f64> {
    if readings.is_empty() {
        return Vec::new();
    }
    let mut latest = 0;
    let value_at = |&second: &u32| {
        while readings.get(latest + 1).is_some_and(|(next, _)| *next <= second) {
            latest += 1;
        }
        let (from, value) = readings[latest];
        match readings.get(latest + 1) {
            Some((to, next)) if second > from => {
                value + (next - value) * f64::from(second - from) / f64::from(to - from)
            }
            _ => value,
        }
    };
    clock.iter().map(value_at).collect()
}

/// Each second's latest reading, if that is no older than `holds`.
fn held<T: Copy>(
    seconds: &[u32],
    points: &[Point],
    holds: u32,
    read: fn(&Point) -> Option<T>,
) -> Vec<Option<T>> {
    let (mut points, mut latest) = (points.iter().peekable(), None);
    let reading_at = |&second: &u32| {
        while let Some(point) = points.next_if(|point| point.second <= second) {
            latest = read(point).map(|reading| (point.second, reading)).or(latest);
        }
        let (at, reading) = latest?;
        (second - at < holds).then_some(reading)
    };
    seconds.iter().map(reading_at).collect()
}

/// Each second's speed, and the jumps. A second that ends in a pause, or holds a jump, keeps the speed before it.
fn speeds(clock: &[u32], distance: &[f64], sport: Sport) -> (Vec<f64>, Vec<(usize, f64)>) {
    let is_on_foot = matches!(sport, Sport::Run | Sport::Walk);
    let (mut speeds, mut jumps, mut speed) = (Vec::with_capacity(distance.len()), Vec::new(), 0.0);
    for (second, (times, places)) in clock.windows(2).zip(distance.windows(2)).enumerate() {
        let (took, covered) = (times[1] - times[0], places[1] - places[0]);
        if is_on_foot && covered > FASTEST_ON_FOOT * f64::from(took) {
            jumps.push((second, covered - speed));
        } else if took == 1 {
            speed = covered;
        }
        speeds.push(speed);
    }
    (speeds, jumps)
}
