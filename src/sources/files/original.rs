//! The original file that an account serves for one of its activities.

use std::io::{Cursor, Read};

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::workers::Job;
use super::{Options, head_of};
use crate::model::activity::Recording;
use crate::model::record::{Fact, Record, RecordId, RecordKind};
use crate::model::source::Source;
use crate::model::units::PoolUnit;
use crate::sources;

/// A download holds one file. This bounds the search in one that does not.
const MEMBERS_SEARCHED: usize = 10;

/// The record that an import of the file would have made.
#[derive(Serialize, Deserialize)]
struct Body {
    format: Source,
    record: Value,
}

/// Says that the account has no file of this activity.
pub fn none(activity: &Recording) -> Record {
    Record::new(activity.source, RecordKind::Original, &activity.id, Value::Null)
}

fn of_record(activity: &Recording, in_file: Record) -> Record {
    let body = json!(Body { format: in_file.id.source, record: in_file.body });
    Record { body, samples: in_file.samples, ..none(activity) }
}

/// From the file, or from the ZIP or gzip that holds it.
pub fn in_download(activity: &Recording, download: &[u8]) -> Result<Record> {
    Ok(among(activity, &records_in(download)?))
}

/// Of a multisport file's records, it is the leg that began nearest to the activity.
pub fn among(activity: &Recording, in_file: &[Record]) -> Record {
    let apart = |record: &Record| match sources::read(record) {
        Some(Fact::Activity(leg)) if !leg.is_multisport() => {
            Some(leg.start.utc().zip(activity.start.utc()).map(|(a, b)| (a - b).abs()))
        }
        _ => None,
    };
    let legs = in_file.iter().filter_map(|record| Some((apart(record)?, record)));
    match legs.min_by_key(|(apart, _)| *apart) {
        Some((_, leg)) => of_record(activity, leg.clone()),
        None => none(activity),
    }
}

fn records_in(download: &[u8]) -> Result<Vec<Record>> {
    if download.starts_with(b"\x1f\x8b") {
        return Ok(records_of(MultiGzDecoder::new(download))?.unwrap_or_default());
    }
    if !download.starts_with(b"PK") {
        // Anything else, such as a proxy's page, is a fault that may pass.
        return records_of(download)?.context("it is no activity's file");
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(download))?;
    for index in 0..archive.len().min(MEMBERS_SEARCHED) {
        if let Some(records) = records_of(archive.by_index(index)?)? {
            return Ok(records);
        }
    }
    Ok(Vec::new())
}

/// None for a file of no format that devices record in.
fn records_of(mut file: impl Read) -> Result<Option<Vec<Record>>> {
    let head = head_of(&mut file)?;
    let options = Options { unit: None, pool: PoolUnit::M, timezone: chrono_tz::UTC };
    let Some(job) = Job::for_head(&head, options) else { return Ok(None) };
    let done = job.run(head.as_slice().chain(file));
    done.split.map(|_| Some(done.records))
}

pub fn read(original: &Record) -> Fact {
    let recording = Body::deserialize(&original.body).ok().and_then(|Body { format, record }| {
        let id = RecordId::new(format, RecordKind::Activity, &original.id.key);
        match sources::read(&Record { id, body: record, samples: None })? {
            Fact::Activity(recording) => Some(recording),
            _ => None,
        }
    });
    Fact::Original(recording)
}
