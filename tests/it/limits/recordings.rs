//! What one FIT, TCX or GPX file may hold.

use chrono::{DateTime, TimeDelta, Utc};
use rustyfit::profile::mesgdef::{self, HrvStatusSummary, Lap, Record, Session};
use rustyfit::profile::typedef::MesgNum;

use super::{MIB, edge, given, refused};
use crate::support::intervals::gzipped;
use crate::support::says;

const IMPORT: &str = "import";
const BEGAN: DateTime<Utc> = DateTime::from_timestamp(1_735_689_600, 0).unwrap();
const FITS_EPOCH: i64 = 631_065_600;
const TIMESTAMP: u8 = 253;
const HOUR: usize = 3600;

fn time(second: usize) -> String {
    (BEGAN + TimeDelta::seconds(second as i64)).format("%FT%TZ").to_string()
}

fn fit_time(second: usize) -> u32 {
    (BEGAN.timestamp() - FITS_EPOCH) as u32 + second as u32
}

/// So many messages of one kind, each of whose fields is a 32-bit number. The library's encoder would hold them all.
fn messages<const FIELDS: usize>(
    kind: MesgNum,
    fields: [u8; FIELDS],
    count: usize,
    values: impl Fn(usize) -> [u32; FIELDS],
) -> Vec<u8> {
    const UINT32: u8 = 0x86;
    let mut bytes = [&[0x40, 0, 0][..], &kind.0.to_le_bytes(), &[FIELDS as u8]].concat();
    bytes.extend(fields.into_iter().flat_map(|field| [field, 4, UINT32]));
    for index in 0..count {
        bytes.push(0);
        bytes.extend(values(index).into_iter().flat_map(u32::to_le_bytes));
    }
    bytes
}

fn fit(messages: &[Vec<u8>]) -> Vec<u8> {
    let body = messages.concat();
    let mut file = [&[12, 16, 0, 8][..], &(body.len() as u32).to_le_bytes(), b".FIT", &body].concat();
    file.extend(crc::Crc::<u16>::new(&crc::CRC_16_ARC).checksum(&file).to_le_bytes());
    file
}

/// Of ten minutes each, and an hour apart.
fn sessions(first: usize, count: usize) -> Vec<u8> {
    let fields = [Session::START_TIME, Session::TOTAL_TIMER_TIME];
    messages(MesgNum::SESSION, fields, count, |index| [fit_time(first + index * HOUR), 600_000])
}

/// With every sensor, at 3 m/s.
fn samples(count: usize, second_of: impl Fn(usize) -> usize) -> Vec<u8> {
    let fields =
        [TIMESTAMP, Record::DISTANCE, Record::ALTITUDE, Record::HEART_RATE, Record::CADENCE, Record::POWER];
    messages(MesgNum::RECORD, fields, count, |index| {
        let second = second_of(index) as u32;
        [fit_time(second as usize), second * 300, 3000 + second % 97, 100 + second % 50, 80, second % 300]
    })
}

fn point(second: usize) -> String {
    let (north, time, height, heart) = (second as f64 * 3e-5, time(second), second % 97, 100 + second % 50);
    let sensors = format!("<ele>{height}</ele><hr>{heart}</hr><cad>80</cad><power>{heart}</power>");
    format!("<trkpt lat=\"{north:.5}\" lon=\"8\"><time>{time}</time>{sensors}</trkpt>")
}

fn track(seconds: impl Iterator<Item = usize>) -> String {
    format!("<trk><type>running</type><trkseg>{}</trkseg></trk>", seconds.map(point).collect::<String>())
}

fn tcx(activities: usize, laps_of: impl Fn(usize) -> usize) -> String {
    let activity = |index: usize| {
        let lap =
            format!("<Lap StartTime=\"{}\"><TotalTimeSeconds>2</TotalTimeSeconds></Lap>", time(index * HOUR));
        format!("<Activity Sport=\"Running\">{}</Activity>", lap.repeat(laps_of(index)))
    };
    format!(
        "<TrainingCenterDatabase>{}</TrainingCenterDatabase>",
        (0..activities).map(activity).collect::<String>()
    )
}

#[test]
#[ignore = "takes a while in a debug build"]
fn samples_in_the_largest_gpx_file() {
    // Its first bytes are not UTF-8, so all of it must be decoded.
    let with_samples =
        |count| [&b"<!--Z\xfcrich--><gpx>"[..], track(0..count).as_bytes(), b"</gpx>"].concat();
    let mut longest = with_samples(1_000_000);
    let comment = format!("<!--{:993}-->", "");
    longest.extend(comment.repeat((128 * MIB - longest.len()) / comment.len()).bytes());
    longest.resize(128 * MIB, b' ');
    assert!(!given(IMPORT, "long.gpx", longest).ok().contains("limit"));
    refused(IMPORT, "longer.gpx", with_samples(1_000_001), "limit of 1000000");
}

#[test]
#[ignore = "takes a while in a debug build"]
fn samples_in_the_largest_fit_file() {
    let part = |first, count| fit(&[samples(count, |index| first + index), sessions(first, 1)]);
    let mut longest = part(0, 1_000_000);
    longest.resize(64 * MIB, 0);
    let read = given(IMPORT, "long.fit", longest);
    assert!(!read.err.contains("limit"), "{}", read.err);
    read.ok();
    let chained = given(IMPORT, "longer.fit", [part(0, 500_000), part(600_000, 500_001)].concat());
    says(&chained.err, &["only its summary", "limit of 1000000"]);
}

#[test]
#[ignore = "takes a while in a debug build"]
fn activities_and_laps() {
    edge(IMPORT, "many.tcx", 10_000, |count| tcx(count, |_| 1), "activities than the limit of 10000");
    let in_a_chain =
        |count: usize| [fit(&[sessions(0, 5000)]), fit(&[sessions(5000 * HOUR, count - 5000)])].concat();
    edge(IMPORT, "many.fit", 10_000, in_a_chain, "activities than the limit of 10000");
    edge(
        IMPORT,
        "laps.tcx",
        50_000,
        |count| tcx(2, |index| [10, count - 10][index]),
        "laps than the limit of 50000",
    );
    // Out of order, so that each would span the whole recording if it ended at the next in the file.
    let laps =
        |count| messages(MesgNum::LAP, [Lap::START_TIME], count, |index| [fit_time(index % 2 * 500_000)]);
    let with_laps = |count| fit(&[samples(500, |index| index * 1000), laps(count), sessions(0, 1)]);
    edge(IMPORT, "laps.fit", 50_000, with_laps, "laps than the limit of 50000");
}

#[test]
#[ignore = "takes a while in a debug build"]
fn recorded_time() {
    // Ten tracks of a million seconds each, from a sample every 1,000.
    let longest = (0..10).map(|_| track((0..=1000).map(|index| index * 1000))).collect::<String>();
    let gpx = |more: &str| format!("<gpx>{longest}{more}</gpx>");
    given(IMPORT, "sparse.gpx", gpx("")).ok();
    refused(IMPORT, "sparse.gpx", gpx(&track(0..2)), "seconds than the limit of 10000000");
    let longest = fit(&[samples(1001, |index| index * 1000), sessions(0, 1)]);
    let chain = [longest.repeat(10), fit(&[samples(2, |index| index), sessions(0, 1)])].concat();
    refused(IMPORT, "sparse.fit", chain, "seconds than the limit of 10000000");
}

#[test]
fn a_fit_files_other_messages() {
    let chain = |count| fit(&[sessions(0, 1)]).repeat(count);
    edge(IMPORT, "chain.fit", 1000, chain, "chained files than the limit of 1000");
    let nights = |count| {
        let fields = [TIMESTAMP, HrvStatusSummary::LAST_NIGHT_AVERAGE];
        fit(&[messages(MesgNum::HRV_STATUS_SUMMARY, fields, count, |index| [fit_time(index), 6000])])
    };
    edge(IMPORT, "nights.fit", 10_000, nights, "nights than the limit of 10000");
    let pausing = |count| {
        let fields = [TIMESTAMP, mesgdef::Event::EVENT, mesgdef::Event::EVENT_TYPE];
        let events = messages(MesgNum::EVENT, fields, count, |index| [fit_time(index), 0, index as u32 % 2]);
        fit(&[samples(200, |index| index * 1000), events, sessions(0, 1)])
    };
    edge(IMPORT, "events.fit", 200_000, pausing, "limit of 200000");
}

#[test]
fn a_large_packed_file_whose_checksum_is_wrong_adds_nothing() {
    let comments = format!("<!--{:993}-->", "").repeat(9000);
    let mut packed = gzipped(format!("<gpx>{}{comments}</gpx>", track(0..300)).as_bytes());
    given(IMPORT, "a.gpx.gz", &packed).ok();
    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    refused(IMPORT, "a.gpx.gz", packed, "cut short or damaged");
}
