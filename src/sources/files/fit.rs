//! FIT files: activities with their laps, and the nightly HRV that older exports keep nowhere else.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, anyhow, ensure};
use chrono::{DateTime, TimeDelta};
use rustyfit::profile::mesgdef;
use rustyfit::profile::typedef::{File, Intensity, MesgNum, Sport as FitSport, SubSport};
use rustyfit::{Decoder, DecoderError, DecoderEvent, StreamingIterator};
use serde_json::json;

use crate::model::activity::{ActivityId, Lap, LapRole, Recording, Source, Sport, Start, WithRaw};
use crate::model::activity_type::ActivityType;
use crate::model::day::Moment;
use crate::model::units::{Bpm, Load, Measure, sum_known};

pub const LARGEST: usize = 64 << 20;
const CRC: crc::Crc<u16> = crc::Crc::<u16>::new(&crc::CRC_16_ARC);
const MOST_LAPS: usize = 10_000;
const MOST_SESSIONS: usize = 1000;

#[derive(Default)]
pub struct Contents {
    pub records: Vec<WithRaw<Recording>>,
    /// When a night ended, and its mean HRV.
    pub hrv: Vec<(Moment, f64)>,
}

/// The summaries of one file of a chain.
#[derive(Default)]
struct Part {
    is_other_type: bool,
    sessions: Vec<mesgdef::Session>,
    laps: Vec<(Option<i64>, Lap)>,
    utc_offset: Option<i64>,
}

pub fn is_fit(head: &[u8]) -> bool {
    head.get(8..12) == Some(b".FIT")
}

pub fn read(bytes: &[u8]) -> Result<Contents> {
    let (mut contents, mut part) = (Contents::default(), Part::default());
    // The library's own check leaves the header out, which fails a sound file whose header has no CRC of its own.
    let mut decoder = Box::new(Decoder::builder().checksum(false).build());
    let mut unchecked = bytes;
    let mut stream = decoder.stream(bytes);
    let mut whole_parts = 0;
    while let Some(event) = stream.next() {
        let message = match event {
            Ok(DecoderEvent::Message(message)) => message,
            Ok(DecoderEvent::Crc(_)) => {
                contents.records.extend(std::mem::take(&mut part).records());
                whole_parts += 1;
                continue;
            }
            Ok(DecoderEvent::FileHeader(header)) => {
                let length = usize::from(header.size) + header.data_size as usize + 2;
                let (whole, rest) =
                    unchecked.split_at_checked(length).context("the FIT file is cut short")?;
                ensure!(CRC.checksum(whole) == 0, "the FIT file is damaged: its checksum is wrong");
                unchecked = rest;
                continue;
            }
            Ok(_) => continue,
            // Some devices pad the end of a whole file.
            Err(DecoderError::NotFITFile) if whole_parts > 0 => break,
            Err(DecoderError::UnexpectedEof) => return Err(anyhow!("the FIT file is cut short")),
            Err(error) => return Err(anyhow!("the FIT file is damaged ({error})")),
        };
        match message.num {
            MesgNum::FILE_ID => match mesgdef::FileId::from(message).r#type {
                // Most of an export's bytes are these, and their daily totals are in its JSON.
                File::MONITORING_B => return Ok(contents),
                file => part.is_other_type = file != File::ACTIVITY,
            },
            MesgNum::SESSION if part.sessions.len() < MOST_SESSIONS => part.sessions.push(message.into()),
            MesgNum::LAP if part.laps.len() < MOST_LAPS => part.laps.push(lap(&message.into())),
            MesgNum::ACTIVITY => {
                let activity = mesgdef::Activity::from(message);
                let offset =
                    activity.local_timestamp.unix_timestamp().zip(activity.timestamp.unix_timestamp());
                part.utc_offset =
                    offset.map(|(local, utc)| local - utc).filter(|offset| offset.abs() <= 15 * 3600);
            }
            MesgNum::HRV_STATUS_SUMMARY => {
                let night = mesgdef::HrvStatusSummary::from(message);
                let at = night.timestamp.unix_timestamp().and_then(|at| DateTime::from_timestamp(at, 0));
                contents.hrv.extend(at.zip(night.last_night_average_scaled()));
            }
            _ => {}
        }
    }
    ensure!(whole_parts > 0, "the FIT file is cut short");
    Ok(contents)
}

/// The laps of the session that starts at `start`, from the ZIP that Garmin serves. Empty if it holds no FIT file.
pub fn laps_in_download(zipped: &[u8], start: Option<Moment>) -> Result<Vec<Lap>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(zipped))?;
    for index in 0..archive.len().min(10) {
        let mut bytes = Vec::new();
        archive.by_index(index)?.take(LARGEST as u64).read_to_end(&mut bytes)?;
        if is_fit(&bytes) {
            let sessions =
                read(&bytes)?.records.into_iter().map(|record| record.fact).filter(|it| !it.is_multisport());
            let apart = |record: &Recording| record.start.utc().zip(start).map(|(a, b)| (a - b).abs());
            return Ok(sessions.min_by_key(apart).map(|record| record.laps).unwrap_or_default());
        }
    }
    Ok(Vec::new())
}

fn heart_rate(rate: u8) -> Option<Bpm> {
    Bpm::measured(rate.into()).filter(|_| rate != u8::MAX)
}

fn lap(lap: &mesgdef::Lap) -> (Option<i64>, Lap) {
    let role = match lap.intensity {
        Intensity::WARMUP => LapRole::WarmUp,
        Intensity::COOLDOWN => LapRole::CoolDown,
        Intensity::REST | Intensity::RECOVERY => LapRole::Recovery,
        _ => LapRole::Work,
    };
    let read = Lap {
        role,
        distance: lap.total_distance_scaled().and_then(Measure::measured),
        duration: lap.total_timer_time_scaled().and_then(Measure::measured),
        mean_hr: heart_rate(lap.avg_heart_rate),
        step: Some(lap.wkt_step_index.0).filter(|step| *step != u16::MAX),
    };
    (lap.start_time.unix_timestamp(), read)
}

fn kind(session: &mesgdef::Session) -> ActivityType {
    match (session.sport, session.sub_sport) {
        (FitSport::RUNNING, SubSport::TREADMILL) => ActivityType::TreadmillRunning,
        (FitSport::RUNNING, SubSport::INDOOR_RUNNING)
        | (FitSport::FITNESS_EQUIPMENT, SubSport::TREADMILL) => ActivityType::IndoorRunning,
        (FitSport::RUNNING, SubSport::VIRTUAL_ACTIVITY) => ActivityType::VirtualRun,
        (FitSport::RUNNING, SubSport::TRAIL) => ActivityType::TrailRunning,
        (FitSport::RUNNING, SubSport::TRACK) => ActivityType::TrackRunning,
        (_, SubSport::INDOOR_CYCLING) => ActivityType::IndoorCycling,
        (FitSport::E_BIKING, _) => ActivityType::EBikeFitness,
        (FitSport::SWIMMING, SubSport::OPEN_WATER) => ActivityType::OpenWaterSwimming,
        (FitSport::SWIMMING, _) => ActivityType::LapSwimming,
        (_, SubSport::STRENGTH_TRAINING) => ActivityType::StrengthTraining,
        (FitSport::TRAINING | FitSport::FITNESS_EQUIPMENT, finer) => ActivityType::named(&finer.to_string()),
        (FitSport::GENERIC, _) => ActivityType::Other,
        (sport, _) => ActivityType::named(&sport.to_string()),
    }
}

impl Part {
    fn records(mut self) -> Vec<WithRaw<Recording>> {
        self.sessions.sort_by_key(|session| session.start_time.0);
        let mut records: Vec<WithRaw<Recording>> = Vec::new();
        let mut load_so_far = 0.0;
        for (index, session) in self.sessions.iter().enumerate().filter(|_| !self.is_other_type) {
            let Some(mut record) = self.record(session) else { continue };
            let next = self.sessions.get(index + 1).and_then(|next| next.start_time.unix_timestamp());
            let own = session.start_time.unix_timestamp().filter(|_| index > 0);
            let is_own = |start: &Option<i64>| *start >= own && next.is_none_or(|next| *start < Some(next));
            record.fact.laps =
                self.laps.iter().filter(|lap| is_own(&lap.0)).map(|lap| lap.1.clone()).collect();
            // Each leg's figure includes the legs before it.
            let load = session.training_load_peak_scaled().unwrap_or_default();
            record.fact.device_load =
                Load::measured(if load >= load_so_far { load - load_so_far } else { load });
            load_so_far = load;
            records.push(record);
        }
        if let [first, _, ..] = &records[..] {
            let id = ActivityId::derived(Source::Fit, &format!("whole of {}", first.fact.id));
            let mut whole = Recording::new(id, Source::Fit, first.fact.start, ActivityType::MultiSport);
            whole.distance = sum_known(records.iter().map(|leg| leg.fact.distance));
            whole.duration = sum_known(records.iter().map(|leg| leg.fact.duration));
            records.iter_mut().for_each(|leg| leg.fact.parent = Some(whole.id.clone()));
            records.push(WithRaw { fact: whole, raw: "{}".to_owned() });
        }
        records
    }

    fn record(&self, session: &mesgdef::Session) -> Option<WithRaw<Recording>> {
        let utc = DateTime::from_timestamp(session.start_time.unix_timestamp()?, 0)?;
        let local = self.utc_offset.map(|offset| utc.naive_utc() + TimeDelta::seconds(offset));
        let identity = format!("{utc} {} {}", session.total_timer_time, session.total_distance);
        let id = ActivityId::derived(Source::Fit, &identity);
        let mut record = Recording::new(id, Source::Fit, Start::from_parts(local, Some(utc))?, kind(session));
        record.distance = session.total_distance_scaled().and_then(Measure::measured);
        record.duration = session.total_timer_time_scaled().and_then(Measure::measured);
        record.elapsed = session.total_elapsed_time_scaled().and_then(Measure::measured);
        record.mean_hr = heart_rate(session.avg_heart_rate);
        record.max_hr = heart_rate(session.max_heart_rate);
        let strides =
            Some(session.avg_cadence).filter(|it| record.sport == Sport::Run && !matches!(*it, 0 | u8::MAX));
        record.cadence = strides.map(|strides| f64::from(strides) * 2.0);
        // The session's summary in the file's own units. The track itself is coordinates, and is not kept.
        let raw = json!({
            "start_time": session.start_time.0, "utc_offset": self.utc_offset, "sport": session.sport.0,
            "sub_sport": session.sub_sport.0, "total_elapsed_time": session.total_elapsed_time,
            "total_timer_time": session.total_timer_time, "total_distance": session.total_distance,
            "total_cycles": session.total_cycles, "total_calories": session.total_calories,
            "total_ascent": session.total_ascent, "total_descent": session.total_descent,
            "avg_heart_rate": session.avg_heart_rate, "max_heart_rate": session.max_heart_rate,
            "avg_cadence": session.avg_cadence, "avg_power": session.avg_power,
            "normalized_power": session.normalized_power, "training_stress_score": session.training_stress_score,
            "total_training_effect": session.total_training_effect, "training_load_peak": session.training_load_peak,
        });
        Some(WithRaw { fact: record, raw: raw.to_string() })
    }
}
