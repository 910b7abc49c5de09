//! FIT files: activities with their laps, and the nightly HRV that older exports keep nowhere else.

mod decode;
mod summary;

use std::io::{Cursor, Read};

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{File, Format, Output, Split};
use crate::model::activity::{ActivityId, Lap};
use crate::model::day::{Day, Moment};
use crate::model::metric::{Metric, Reading};
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::sources::Reader;
use decode::Part;
use summary::{Night, Summary};

pub const FORMAT: Format = Format {
    name: "a FIT file",
    may_be: |_, head| is_fit(head),
    is_promised_by: |path| path.ends_with(".fit"),
    largest: 64 << 20,
    split,
    reader: Reader { source: Source::Fit, version: 1, read },
};

/// A download holds one file. This bounds the search in one that does not.
const MEMBERS_SEARCHED: usize = 10;

fn is_fit(head: &[u8]) -> bool {
    head.get(8..12) == Some(b".FIT")
}

fn split(file: &File, output: &mut Output) -> Result<Split> {
    let mut split = Split::NothingToUse;
    for part in decode::parts(file.bytes)? {
        let nights = part.nights.iter().map(|night| {
            Record::new(
                Source::Fit,
                RecordKind::Hrv,
                Day::at(night.timestamp, file.options.timezone),
                json!(night),
            )
        });
        for record in activities(&part).into_iter().chain(nights) {
            (output.take)(record);
            split = Split::Done;
        }
    }
    Ok(split)
}

/// A record for each session and, where there are several, one for the whole.
fn activities(part: &Part) -> Vec<Record> {
    let record =
        |id: ActivityId, summary: Summary| Record::new(Source::Fit, RecordKind::Activity, id, json!(summary));
    let sessions = part.sessions();
    let legs: Vec<_> = sessions.iter().map(|(session, _)| session.clone()).collect();
    let whole = match &legs[..] {
        [first, _, ..] => {
            first.id().map(|first| ActivityId::derived(Source::Fit, &format!("whole of {first}")))
        }
        _ => None,
    };
    let (mut records, mut earlier_load_peak) = (Vec::new(), None);
    for (session, laps) in sessions {
        let (id, load_peak) = (session.id(), session.training_load_peak);
        let summary = Summary::Session { session, laps, whole: whole.clone(), earlier_load_peak };
        records.extend(id.map(|id| record(id, summary)));
        earlier_load_peak = Some(load_peak);
    }
    records.extend(whole.map(|id| record(id, Summary::Whole { legs })));
    records
}

fn read(Record { id, body }: &Record) -> Option<Fact> {
    match id.kind {
        RecordKind::Activity => {
            Some(Fact::Activity(Box::new(Summary::deserialize(body).ok()?.read(id.activity())?)))
        }
        RecordKind::Hrv => {
            let night = Night::deserialize(body).ok()?;
            let values = [(Metric::Hrv, Some(night.last_night_average))];
            Some(Fact::Readings(Reading::all_of(id.day()?, true, Some(night.timestamp), &values)))
        }
        _ => None,
    }
}

/// The body of a record of laps: those of the session nearest to `start`, in the ZIP that an account serves.
pub fn laps_in_download(zipped: &[u8], start: Option<Moment>) -> Result<Value> {
    let mut archive = zip::ZipArchive::new(Cursor::new(zipped))?;
    for index in 0..archive.len().min(MEMBERS_SEARCHED) {
        let mut bytes = Vec::new();
        archive.by_index(index)?.take(FORMAT.largest as u64).read_to_end(&mut bytes)?;
        if is_fit(&bytes) {
            let sessions = decode::parts(&bytes)?.into_iter().flat_map(|part| part.sessions());
            let nearest =
                sessions.min_by_key(|(session, _)| session.began().zip(start).map(|(a, b)| (a - b).abs()));
            return Ok(json!(nearest.map(|(_, laps)| laps).unwrap_or_default()));
        }
    }
    Ok(json!([]))
}

pub fn read_laps(body: &Value) -> Option<Vec<Lap>> {
    Some(Vec::<summary::Lap>::deserialize(body).ok()?.iter().map(summary::Lap::read).collect())
}
