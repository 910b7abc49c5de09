//! Goes through a FIT file's messages, and gathers those of each file in a chain.

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use chrono::DateTime;
use rustyfit::profile::mesgdef;
use rustyfit::profile::typedef::{File, Intensity, MesgNum};
use rustyfit::proto::Message;
use rustyfit::{Decoder, DecoderError, DecoderEvent, StreamingIterator};

use super::samples::Recorder;
use super::summary::{Lap, Night, Session};
use super::zones::Settings;
use crate::sources::files::tally::Tally;
use crate::sources::files::{BROKEN, sampled};

static CRC: crc::Crc<u16, crc::Table<16>> = crc::Crc::<u16, crc::Table<16>>::new(&crc::CRC_16_ARC);
const LARGEST_UTC_OFFSET: i64 = 15 * 3600;
pub const CUT_SHORT: &str = "the FIT file is cut short";

/// One file of a chain.
#[derive(Default)]
pub struct Part {
    file_type: Option<File>,
    sport: Option<mesgdef::Sport>,
    sessions: Vec<Session>,
    laps: Vec<Lap>,
    /// What each step of the workout that was followed is for.
    steps: HashMap<u16, Intensity>,
    settings: Settings,
    utc_offset: Option<i64>,
    pub recorder: Recorder,
    pub nights: Vec<Night>,
    pub is_cut_short: bool,
    pub has_too_many_samples: bool,
}

/// The last may be cut short.
pub fn parts(contents: &mut dyn Read, tally: &mut Tally) -> Result<Vec<Part>> {
    let mut bytes = Vec::new();
    contents.read_to_end(&mut bytes).context(BROKEN)?;
    give_a_size(&mut bytes);
    let (mut parts, mut part) = (Vec::new(), Part::default());
    // The library's own check leaves the header out, which fails a sound file whose header has no CRC of its own.
    let mut decoder = Box::new(Decoder::builder().checksum(false).build());
    let mut unchecked: &[u8] = &bytes;
    let mut stream = decoder.stream(unchecked);
    while let Some(event) = stream.next() {
        match event {
            Ok(DecoderEvent::FileHeader(header)) => {
                tally.chained_files.add(1)?;
                let length =
                    usize::from(header.size).saturating_add(header.data_size as usize).saturating_add(2);
                match unchecked.split_at_checked(length) {
                    Some((whole, rest)) => {
                        ensure!(CRC.checksum(whole) == 0, "the FIT file is damaged: its checksum is wrong");
                        unchecked = rest;
                    }
                    None => part.is_cut_short = true,
                }
            }
            Ok(DecoderEvent::Message(message))
                if message.num == MesgNum::RECORD && tally.samples.is_full() =>
            {
                part.has_too_many_samples = true;
            }
            Ok(DecoderEvent::Message(message)) => {
                count(message, tally)?;
                part.take(message);
            }
            Ok(DecoderEvent::Crc(_)) => parts.push(std::mem::take(&mut part).finished()),
            Ok(_) => {}
            // Some devices pad the end of a whole file.
            Err(DecoderError::NotFITFile) if !parts.is_empty() => break,
            Err(_) if part.is_cut_short => break,
            Err(DecoderError::UnexpectedEof) => bail!(CUT_SHORT),
            Err(error) => bail!("the FIT file is damaged ({error})"),
        }
        // Most of an export's bytes are these, and their daily totals are in its JSON.
        if part.file_type == Some(File::MONITORING_B) {
            return Ok(parts);
        }
    }
    if part.is_cut_short {
        parts.push(part.finished());
    }
    ensure!(!parts.is_empty(), CUT_SHORT);
    Ok(parts)
}

/// Counts the messages of which each is kept.
fn count(message: &Message, tally: &mut Tally) -> Result<()> {
    match message.num {
        MesgNum::RECORD => tally.samples.add(1),
        MesgNum::SESSION => tally.activities.add(1),
        MesgNum::LAP => tally.laps.add(1),
        MesgNum::HRV_STATUS_SUMMARY => tally.nights.add(1),
        MesgNum::EVENT
        | MesgNum::LENGTH
        | MesgNum::WORKOUT_STEP
        | MesgNum::ZONES_TARGET
        | MesgNum::HR_ZONE
        | MesgNum::TIME_IN_ZONE => tally.other_messages.add(1),
        _ => Ok(()),
    }
}

/// A watch writes the size of the data last, so one that lost power leaves it at zero.
fn give_a_size(bytes: &mut [u8]) {
    const SIZE: std::ops::Range<usize> = 4..8;
    if bytes.get(SIZE) == Some(&[0; 4]) {
        let beyond_the_end = u32::try_from(bytes.len()).unwrap_or(u32::MAX);
        bytes[SIZE].copy_from_slice(&beyond_the_end.to_le_bytes());
    }
}

impl Part {
    fn take(&mut self, message: &Message) {
        match message.num {
            MesgNum::FILE_ID => self.file_type = Some(mesgdef::FileId::from(message).r#type),
            MesgNum::SPORT => drop(self.sport.get_or_insert_with(|| message.into())),
            MesgNum::SESSION => self.sessions.push(mesgdef::Session::from(message).into()),
            MesgNum::LAP => self.laps.push(mesgdef::Lap::from(message).into()),
            MesgNum::WORKOUT_STEP => {
                let step = mesgdef::WorkoutStep::from(message);
                self.steps.insert(step.message_index.0, step.intensity);
            }
            MesgNum::ACTIVITY => {
                let activity = mesgdef::Activity::from(message);
                let clocks =
                    activity.local_timestamp.unix_timestamp().zip(activity.timestamp.unix_timestamp());
                let offset = clocks.map(|(local, utc)| local - utc);
                self.utc_offset = offset.filter(|offset| offset.abs() <= LARGEST_UTC_OFFSET);
            }
            MesgNum::HRV_STATUS_SUMMARY => {
                let night = mesgdef::HrvStatusSummary::from(message);
                let ended = night.timestamp.unix_timestamp().and_then(|at| DateTime::from_timestamp(at, 0));
                if let Some((timestamp, last_night_average)) = ended.zip(night.last_night_average_scaled()) {
                    self.nights.push(Night { timestamp, last_night_average });
                }
            }
            MesgNum::ZONES_TARGET | MesgNum::HR_ZONE | MesgNum::TIME_IN_ZONE => self.settings.take(message),
            _ => self.recorder.take(message),
        }
    }

    fn finished(mut self) -> Part {
        self.recorder.finish();
        self
    }

    pub fn is_an_activity(&self) -> bool {
        self.file_type.is_none_or(|file_type| file_type == File::ACTIVITY)
    }

    pub fn says_it_is_an_activity(&self) -> bool {
        self.file_type == Some(File::ACTIVITY)
    }

    /// For a file whose summary was never written.
    fn session_of_samples(&self) -> Option<Session> {
        let points = &self.recorder.points;
        let first = points.iter().find(|point| super::summary::moment(point.second).is_some())?;
        let guess = || sampled::likely_type(points).sport();
        Some(Session::bare(first.second, self.sport.as_ref(), guess))
    }

    /// The sessions of an activity in order of start, each with its own laps.
    pub fn sessions(&self) -> Vec<(Session, Vec<Lap>)> {
        if !self.is_an_activity() {
            return Vec::new();
        }
        let mut found: Vec<_> = self.sessions.iter().cloned().enumerate().collect();
        found.retain(|(_, session)| session.began().is_some());
        if found.is_empty() {
            found.extend(self.session_of_samples().map(|session| (0, session)));
        }
        let mut sessions: Vec<(Session, Vec<Lap>)> = Vec::new();
        for (place, mut session) in found {
            session.utc_offset = self.utc_offset;
            session.setting = self.settings.of_session(place);
            sessions.push((session, Vec::new()));
        }
        sessions.sort_by_key(|(session, _)| session.began());
        for lap in &self.laps {
            let begun = sessions.partition_point(|(session, _)| session.began() <= lap.began());
            // A lap from before the first session is that session's.
            if let Some((_, laps)) = sessions.get_mut(begun.saturating_sub(1)) {
                laps.push(lap.of_workout(&self.steps));
            }
        }
        sessions
    }
}
