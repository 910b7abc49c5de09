//! The readers of tables, of Garmin's export and of the accounts' replies.

use serde_json::Value;

use super::{TODAY, assert_can_be_judged};
use crate::model::day::Span;
use crate::model::facts::Facts;
use crate::model::record::{Fact, Record, RecordKind};
use crate::model::source::Source;
use crate::model::units::{PoolUnit, Unit};
use crate::sources::files::{FORMATS, File, Options, Output, Report, Split, Splitter};
use crate::sources::plans::{Doubts, Draft};
use crate::sources::{self, garmin, intervals};

/// Whether it was accepted. The name of a JSON file says what it holds, and `flags` chooses that.
pub fn table_file(bytes: &[u8], flags: u8) -> bool {
    const OF_JSON: [&str; 7] = [
        "summarizedActivities.json",
        "UDSFile.json",
        "sleepData.json",
        "MetricsMaxMetData.json",
        "healthStatusData.json",
        "userBioMetrics.json",
        "heartRateZones.json",
    ];
    let name = if bytes.starts_with(b"[") { OF_JSON[usize::from(flags) % OF_JSON.len()] } else { "a.csv" };
    let options = Options { unit: Some(Unit::Km), pool: PoolUnit::M, timezone: chrono_tz::UTC };
    let mut records = Vec::new();
    let mut output = Output { take: &mut |record| records.push(record), report: &mut Report::default() };
    let file = File { name, bytes, options };
    let formats = FORMATS.iter().filter(|format| (format.may_be)(name, bytes));
    let mut splits = formats.filter_map(|format| match format.split {
        Splitter::Whole(split) => Some(split(&file, &mut output)),
        Splitter::Recording(_) => None,
    });
    if !matches!(splits.find(|split| !matches!(split, Ok(Split::OtherFormat))), Some(Ok(Split::Done))) {
        return false;
    }
    if name == "a.csv" {
        let is_read =
            |record: &Record| record.id.kind == RecordKind::Daily || sources::read(record).is_some();
        assert!(records.iter().all(is_read), "{records:?}");
    }
    assert_sound(&records);
    true
}

/// Whether it was JSON. It is read as every kind of reply, from each account.
pub fn account_reply(bytes: &[u8]) -> bool {
    use RecordKind::*;
    let Ok(reply) = serde_json::from_slice::<Value>(bytes) else { return false };
    garmin::wellness::profile(&reply);
    let mut records = Vec::new();
    for source in [Source::Garmin, Source::Intervals] {
        for kind in [Activity, Daily, Sleep, Hrv, Vo2max, Weight, Load, Zones] {
            records.push(Record::new(source, kind, TODAY - 3, reply.clone()));
        }
    }
    assert_sound(&records);
    let window = Span { from: TODAY - 400, to: TODAY + 400 };
    let calendar = intervals::events::calendar(&[reply], window, &mut Vec::new());
    if let Ok(draft) = Draft::of(calendar.entries, Doubts::default()) {
        super::assert_is_stored_whole(&draft);
    }
    true
}

fn assert_sound(records: &[Record]) {
    let mut facts = Facts::default();
    for record in records {
        let Some(fact) = sources::read(record) else { continue };
        // As the store would keep it: a figure that is no number would not come back.
        assert_eq!(serde_json::from_str::<Fact>(&serde_json::to_string(&fact).unwrap()).unwrap(), fact);
        match fact {
            Fact::Activity(recording) => facts.recordings.push(*recording),
            Fact::Readings(readings) => {
                facts.readings.extend(readings.into_iter().map(|reading| (record.id.source, reading)));
            }
            _ => {}
        }
    }
    // Judging takes a row for each day since the first activity.
    facts.recordings.retain(|recording| TODAY - recording.start.own_day() < 400);
    facts.readings.retain(|(_, reading)| TODAY - reading.day < 400);
    assert_can_be_judged(facts);
}
