//! FIT files: activities with their laps and samples, and the nightly HRV that older exports keep nowhere else.

mod decode;
mod samples;
mod summary;
mod zones;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::sampled::{self, Sampled};
use super::tally::Tally;
use super::{Format, OpenFile, Output, Split, Splitter};
use crate::analysis;
use crate::model::activity::{ActivityId, Lap};
use crate::model::day::Day;
use crate::model::metric::{Metric, Reading};
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::samples::Capture;
use crate::model::source::Source;
use crate::sources::Reader;
use decode::Part;
use samples::Cut;
use summary::{Night, Summary};

pub const FORMAT: Format = Format {
    name: "a FIT file",
    may_be: |_, head| head.get(8..12) == Some(b".FIT"),
    is_promised_by: |path| path.ends_with(".fit"),
    largest: 64 << 20,
    split: Splitter::Recording(split),
    reader: Reader { source: Source::Fit, version: 2, read },
};

/// A file that is cut short is worth reading from this many points.
const FEWEST_POINTS: usize = 10;

fn split(file: OpenFile, output: &mut Output) -> Result<Split> {
    let (mut split, mut tally) = (Split::NothingToUse, Tally::default());
    for part in decode::parts(file.contents, &mut tally)? {
        if part.is_cut_short {
            ensure!(split == Split::Done || part.recorder.points.len() >= FEWEST_POINTS, decode::CUT_SHORT);
            output.report.warn_of_part(file.name, decode::CUT_SHORT);
        }
        let nights = part.nights.iter().map(|night| {
            let day = Day::at(night.timestamp, file.options.timezone);
            Record::new(Source::Fit, RecordKind::Hrv, day, json!(night))
        });
        let mut warn = |fault: anyhow::Error| {
            output.report.warnings.push(format!("{}: only its summary was read, since {fault}", file.name));
        };
        for record in activities(&part, &mut tally, &mut warn)?.into_iter().chain(nights) {
            (output.take)(record);
            split = Split::Done;
        }
        if split != Split::Done && part.says_it_is_an_activity() {
            output
                .report
                .warnings
                .push(format!("{}: skipped, since it has neither a summary nor samples", file.name));
        }
    }
    Ok(split)
}

/// A record for each session and, where there are several, one for the whole.
fn activities(part: &Part, tally: &mut Tally, warn: &mut dyn FnMut(anyhow::Error)) -> Result<Vec<Record>> {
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
    for (place, (mut session, laps)) in sessions.into_iter().enumerate() {
        let cut = session.cut(legs.get(place + 1), &laps);
        session.swimming_time = part.recorder.swimming_time(&cut.during);
        let (sampled, capture) = capture(part, &cut).map_err(&mut *warn).unwrap_or_default().unzip();
        tally.add_time_of(sampled.as_ref())?;
        let (id, load_peak) = (session.id(), session.training_load_peak);
        let summary = Summary::Session {
            session: Box::new(session),
            laps,
            whole: whole.clone(),
            earlier_load_peak,
            sampled,
        };
        records.extend(id.map(|id| record(id, summary).with_samples(capture)));
        earlier_load_peak = Some(load_peak);
    }
    records.extend(whole.map(|id| record(id, Summary::Whole { legs })));
    Ok(records)
}

fn capture(part: &Part, cut: &Cut) -> Result<Option<(Sampled, Capture)>> {
    ensure!(!part.has_too_many_samples, analysis::too_many());
    sampled::capture(&part.recorder.samples(cut))
}

fn read(Record { id, body, .. }: &Record) -> Option<Fact> {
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

/// The body of a record of laps, which the first release kept of a download.
pub fn read_laps(body: &Value) -> Option<Vec<Lap>> {
    Some(Vec::<summary::Lap>::deserialize(body).ok()?.iter().map(summary::Lap::read).collect())
}
