//! Picks the summaries out of a FIT file's messages.

use anyhow::{Context, Result, bail, ensure};
use chrono::DateTime;
use rustyfit::profile::mesgdef;
use rustyfit::profile::typedef::{File, MesgNum};
use rustyfit::proto::Message;
use rustyfit::{Decoder, DecoderError, DecoderEvent, StreamingIterator};

use super::summary::{Lap, Night, Session};

const CRC: crc::Crc<u16> = crc::Crc::<u16>::new(&crc::CRC_16_ARC);
const MOST_LAPS: usize = 10_000;
const MOST_SESSIONS: usize = 1000;
const LARGEST_UTC_OFFSET: i64 = 15 * 3600;
const CUT_SHORT: &str = "the FIT file is cut short";

/// One file of a chain.
#[derive(Default)]
pub struct Part {
    file_type: Option<File>,
    sessions: Vec<Session>,
    laps: Vec<Lap>,
    utc_offset: Option<i64>,
    pub nights: Vec<Night>,
}

pub fn parts(bytes: &[u8]) -> Result<Vec<Part>> {
    let (mut parts, mut part) = (Vec::new(), Part::default());
    // The library's own check leaves the header out, which fails a sound file whose header has no CRC of its own.
    let mut decoder = Box::new(Decoder::builder().checksum(false).build());
    let mut unchecked = bytes;
    let mut stream = decoder.stream(bytes);
    while let Some(event) = stream.next() {
        match event {
            Ok(DecoderEvent::FileHeader(header)) => {
                let length = usize::from(header.size) + header.data_size as usize + 2;
                let (whole, rest) = unchecked.split_at_checked(length).context(CUT_SHORT)?;
                ensure!(CRC.checksum(whole) == 0, "the FIT file is damaged: its checksum is wrong");
                unchecked = rest;
            }
            Ok(DecoderEvent::Message(message)) => part.take(message),
            Ok(DecoderEvent::Crc(_)) => parts.push(std::mem::take(&mut part)),
            Ok(_) => {}
            // Some devices pad the end of a whole file.
            Err(DecoderError::NotFITFile) if !parts.is_empty() => break,
            Err(DecoderError::UnexpectedEof) => bail!(CUT_SHORT),
            Err(error) => bail!("the FIT file is damaged ({error})"),
        }
        // Most of an export's bytes are these, and their daily totals are in its JSON.
        if part.file_type == Some(File::MONITORING_B) {
            return Ok(parts);
        }
    }
    ensure!(!parts.is_empty(), CUT_SHORT);
    Ok(parts)
}

impl Part {
    fn take(&mut self, message: &Message) {
        match message.num {
            MesgNum::FILE_ID => self.file_type = Some(mesgdef::FileId::from(message).r#type),
            MesgNum::SESSION if self.sessions.len() < MOST_SESSIONS => {
                self.sessions.push(mesgdef::Session::from(message).into());
            }
            MesgNum::LAP if self.laps.len() < MOST_LAPS => self.laps.push(mesgdef::Lap::from(message).into()),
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
            _ => {}
        }
    }

    /// The sessions of an activity in order of start, each with its own laps.
    pub fn sessions(&self) -> Vec<(Session, Vec<Lap>)> {
        if self.file_type.is_some_and(|file_type| file_type != File::ACTIVITY) {
            return Vec::new();
        }
        let mut sessions: Vec<(Session, Vec<Lap>)> = Vec::new();
        for mut session in self.sessions.iter().filter(|session| session.began().is_some()).cloned() {
            session.utc_offset = self.utc_offset;
            sessions.push((session, Vec::new()));
        }
        sessions.sort_by_key(|(session, _)| session.began());
        for lap in &self.laps {
            let begun = sessions.partition_point(|(session, _)| session.began() <= lap.began());
            // A lap from before the first session is that session's.
            if let Some((_, laps)) = sessions.get_mut(begun.saturating_sub(1)) {
                laps.push(lap.clone());
            }
        }
        sessions
    }
}
