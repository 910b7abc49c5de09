//! FIT files, made with the encoder of the library that reads them.

use std::io::Cursor;

use chrono::NaiveDateTime;
use embedded_io_adapters::std::FromStd;
use rustyfit::Encoder;
use rustyfit::profile::mesgdef;
use rustyfit::profile::typedef::{DateTime, File, Intensity, LocalDateTime, Sport};
use rustyfit::proto::{FIT, Message};

/// A run at `start` (UTC), of laps given as (intensity, metres, seconds).
pub fn run(start: &str, laps: &[(Intensity, f64, f64)]) -> Vec<u8> {
    let began = NaiveDateTime::parse_from_str(start, "%Y-%m-%d %H:%M").unwrap().and_utc().timestamp();
    let mut id = mesgdef::FileId::new();
    id.r#type = File::ACTIVITY;
    let mut messages: Vec<Message> = vec![id.into()];
    let (mut metres, mut seconds) = (0.0, 0.0);
    for &(intensity, distance, duration) in laps {
        let mut lap = mesgdef::Lap::new();
        lap.start_time = DateTime::from_unix_timestamp(began + seconds as i64);
        (lap.intensity, lap.total_distance, lap.total_timer_time) =
            (intensity, (distance * 100.0) as u32, (duration * 1000.0) as u32);
        messages.push(lap.into());
        (metres, seconds) = (metres + distance, seconds + duration);
    }
    let mut session = mesgdef::Session::new();
    (session.start_time, session.sport) = (DateTime::from_unix_timestamp(began), Sport::RUNNING);
    (session.total_distance, session.total_timer_time) = ((metres * 100.0) as u32, (seconds * 1000.0) as u32);
    let mut activity = mesgdef::Activity::new();
    (activity.timestamp, activity.local_timestamp) =
        (DateTime::from_unix_timestamp(began), LocalDateTime::from_unix_timestamp(began));
    messages.extend([session.into(), activity.into()]);
    let mut file = FromStd::new(Cursor::new(Vec::new()));
    Encoder::new().encode(&mut file, &mut FIT { messages, ..FIT::default() }).unwrap();
    file.into_inner().into_inner()
}

/// A warm-up, 12 minutes at each of the paces (s/km) with a jog after it, and a cool-down.
pub fn repeats(start: &str, paces: &[f64]) -> Vec<u8> {
    let work = paces
        .iter()
        .flat_map(|pace| [(Intensity::ACTIVE, 720_000.0 / pace, 720.0), (Intensity::RECOVERY, 400.0, 180.0)]);
    let laps: Vec<_> = [(Intensity::WARMUP, 2000.0, 720.0)]
        .into_iter()
        .chain(work)
        .chain([(Intensity::COOLDOWN, 1000.0, 360.0)])
        .collect();
    run(start, &laps)
}
