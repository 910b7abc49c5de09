//! The readers of FIT, TCX and GPX, and all that is done with their samples.

use super::{TODAY, assert_can_be_judged};
use crate::analysis;
use crate::model::activity::{Recording, Start};
use crate::model::analysis::{Analysis, Guide};
use crate::model::facts::Facts;
use crate::model::record::{Fact, Record};
use crate::model::units::{Metres, PoolUnit, Seconds};
use crate::model::workout::Length;
use crate::sources;
use crate::sources::files::workers::{Done, Job};
use crate::sources::files::{Options, Split};

/// With the size and the checksum that make it whole, since a fuzzer would never guess those.
fn sealed(fit: &[u8]) -> Vec<u8> {
    let mut bytes = fit.to_vec();
    let size = bytes.len().saturating_sub(bytes[0].into()) as u32;
    bytes[4..8].copy_from_slice(&size.to_le_bytes());
    bytes.extend(crc::Crc::<u16>::new(&crc::CRC_16_ARC).checksum(&bytes).to_le_bytes());
    bytes
}

/// Whether it was accepted.
pub fn recording_file(bytes: &[u8], seal: bool) -> bool {
    let is_fit = bytes.get(8..12) == Some(b".FIT");
    let bytes = if is_fit && seal { sealed(bytes) } else { bytes.to_vec() };
    let options = Options { unit: None, pool: PoolUnit::M, timezone: chrono_tz::UTC };
    let done = Job::for_head(&bytes, options).map(|job| job.run(bytes.as_slice()));
    let Some(Done { split: Ok(Split::Done), records, .. }) = done else { return false };
    let mut facts = Facts::default();
    for record in records {
        add(record, &mut facts);
    }
    assert_can_be_judged(facts);
    true
}

fn add(mut record: Record, facts: &mut Facts) {
    if let Some(capture) = record.samples.take() {
        let stored = |analysis: &Analysis| postcard::to_stdvec(analysis).unwrap();
        assert_eq!(stored(&analysis::analyse_again(&capture.packed).unwrap()), stored(&capture.analysis));
        for (piece, apart) in [(Length::Distance(Metres(20.0)), 1.0), (Length::Time(Seconds(8.0)), 0.0)] {
            analysis::search(&capture.packed, &Guide { pieces: vec![piece; 3], apart: Seconds(apart) })
                .unwrap();
        }
        facts.analyses.insert(capture.id, capture.analysis);
    }
    if let Some(Fact::Activity(recording)) = sources::read(&record) {
        // As the store would keep it: a figure that is no number would not come back.
        let kept: Box<Recording> = serde_json::from_str(&serde_json::to_string(&recording).unwrap()).unwrap();
        assert_eq!(recording, kept);
        // Judging takes a row for each day since the first activity.
        let start = Start::Local((TODAY - 20).midnight());
        facts.recordings.push(Recording { start, ..*kept });
    }
}
