//! The benchmark's helper. It makes a history out of a few FIT files, and is the yardstick for importing one.
//!
//! `fit_files copy FOLDER COUNT FILE...` and `fit_files decode FOLDER`

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use embedded_io_adapters::std::FromStd;
use rustyfit::profile::mesgdef::{Activity, Lap, Length, Record, Session};
use rustyfit::profile::typedef::MesgNum;
use rustyfit::proto::{FIT, ProtocolVersion, Value};
use rustyfit::{Decoder, DecoderEvent, Encoder, StreamingIterator};

/// The last copy begins on 2026-06-16, in FIT's own time, and the others are spread over the ten years before.
const LAST_START: u32 = 1_150_527_600;
const TEN_YEARS: u32 = 3652 * 86_400;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.as_slice() {
        [verb, folder] if verb == "decode" => decode(Path::new(folder)),
        [verb, folder, count, files @ ..] if verb == "copy" => copy(Path::new(folder), count.parse()?, files),
        _ => bail!("use `copy FOLDER COUNT FILE...` or `decode FOLDER`"),
    }
}

/// Visits every message of every file on one core, as the crate does by default, and keeps nothing.
fn decode(folder: &Path) -> Result<()> {
    let (mut decoder, mut messages) = (Box::new(Decoder::new()), 0);
    for file in std::fs::read_dir(folder)? {
        let bytes = std::fs::read(file?.path())?;
        let mut stream = decoder.stream(bytes.as_slice());
        while let Some(event) = stream.next() {
            messages +=
                usize::from(matches!(event.map_err(|error| anyhow!("{error}"))?, DecoderEvent::Message(_)));
        }
    }
    println!("{messages}");
    Ok(())
}

fn copy(folder: &Path, count: u32, files: &[String]) -> Result<()> {
    let mut originals = Vec::new();
    for file in files {
        let decoded =
            Decoder::builder().expand_components(false).build().decode(std::fs::read(file)?.as_slice());
        originals.push(decoded.map_err(|error| anyhow!("{file}: {error}"))?.context("no FIT file")?);
    }
    std::fs::create_dir_all(folder)?;
    for (number, original) in (0..count).zip(originals.iter().cycle()) {
        let mut copy = moved(original, LAST_START - number * (TEN_YEARS / count), number)?;
        let mut file = FromStd::new(Cursor::new(Vec::new()));
        Encoder::new().encode(&mut file, &mut copy).map_err(|error| anyhow!("{error}"))?;
        std::fs::write(folder.join(format!("{number:05}.fit")), file.into_inner().into_inner())?;
    }
    Ok(())
}

/// With another start, and with two cadences that spell its number, since equal samples would be stored only once.
fn moved(original: &FIT, start: u32, number: u32) -> Result<FIT> {
    let session =
        original.messages.iter().find(|message| message.num == MesgNum::SESSION).context("no session")?;
    let shift = start.wrapping_sub(Session::from(session).start_time.0);
    let mut copy = FIT { messages: original.messages.clone(), ..FIT::default() };
    copy.file_header.protocol_version = ProtocolVersion::V2;
    let mut marks = vec![number % 100, number / 100];
    for message in &mut copy.messages {
        let other_time = match message.num {
            MesgNum::SESSION => Session::START_TIME,
            MesgNum::LAP => Lap::START_TIME,
            MesgNum::LENGTH => Length::START_TIME,
            MesgNum::ACTIVITY => Activity::LOCAL_TIMESTAMP,
            _ => Record::TIMESTAMP,
        };
        for field in &mut message.fields {
            match &mut field.value {
                Value::Uint32(time) if field.num == Record::TIMESTAMP || field.num == other_time => {
                    *time = time.wrapping_add(shift);
                }
                Value::Uint8(cadence) if message.num == MesgNum::RECORD && field.num == Record::CADENCE => {
                    *cadence = marks.pop().map_or(*cadence, |mark| mark as u8);
                }
                _ => {}
            }
        }
    }
    Ok(copy)
}
