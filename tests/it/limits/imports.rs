//! What `formd import` takes: archives, tables, JSON, XML and the size of each kind of file.

use std::io::Cursor;

use zip::write::SimpleFileOptions;

use super::{MIB, edge, given, padded, refused};
use crate::support::intervals::gzipped;
use crate::support::{Track, fit, zipped};

const IMPORT: &str = "import";
const DAILY: &str = "date,resting_hr\n2026-06-14,50\n";
const NIGHT: &str = r#"{"calendarDate":"2026-06-14","deepSleepSeconds":5400,"lightSleepSeconds":21000}"#;

/// An archive of a table and of small members whose directory claims these sizes.
fn claiming(sizes: &[usize]) -> Vec<u8> {
    let names: Vec<String> = (0..sizes.len()).map(|index| format!("{index}.png")).collect();
    let mut members: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &[0; 8192][..])).collect();
    members.push(("days.csv", DAILY.as_bytes()));
    let mut archive = zipped(&members);
    let entries: Vec<usize> =
        (0..archive.len()).filter(|&at| archive[at..].starts_with(b"PK\x01\x02")).collect();
    for (at, size) in entries.into_iter().zip(sizes) {
        archive[at + 24..at + 28].copy_from_slice(&(*size as u32).to_le_bytes());
    }
    archive
}

#[test]
fn an_archive() {
    let innermost = zipped(&[("days.csv", DAILY.as_bytes())]);
    let nested = |depth| (1..depth).fold(innermost.clone(), |inner, _| zipped(&[("inner.zip", &inner)]));
    edge(IMPORT, "nested.zip", 3, nested, "limit of 3");
    let unpacking_to =
        |size: usize| claiming(&[vec![2 << 30; 15], vec![size - (30 << 30) - DAILY.len()]].concat());
    edge(IMPORT, "bomb.zip", 32 << 30, unpacking_to, "32 GiB");
}

#[test]
#[ignore = "takes a while in a debug build"]
fn an_archives_members() {
    let with_members = |count: usize| {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        (1..count).for_each(|member| archive.start_file(member.to_string(), stored).unwrap());
        archive.start_file("days.csv", stored).unwrap();
        std::io::Write::write_all(&mut archive, DAILY.as_bytes()).unwrap();
        archive.finish().unwrap().into_inner()
    };
    edge(IMPORT, "many.zip", 500_000, with_members, "limit of 500000");
}

#[test]
fn a_record_and_its_nesting() {
    let of_size = |size: usize| format!("[{{{}{}]", " ".repeat(size - NIGHT.len()), &NIGHT[1..]);
    edge(IMPORT, "a_sleepData.json", MIB, of_size, "1 MiB");
    let nested = |depth: usize| format!("[{NIGHT},{}{}]", "[".repeat(depth), "]".repeat(depth));
    edge(IMPORT, "b_sleepData.json", 127, nested, "recursion limit");
    let track = Track::run("2026-06-14 08:00").at(300.0, 300.0).gpx();
    let deep = |depth: usize| {
        track.replacen("<trk>", &("<x>".repeat(depth - 1) + &"</x>".repeat(depth - 1) + "<trk>"), 1)
    };
    edge(IMPORT, "deep.gpx", 64, deep, "limit of 64");
    let named = |size: usize| track.replacen("<trk>", &format!("<{} /><trk>", "x".repeat(size)), 1);
    edge(IMPORT, "named.gpx", 1000, named, "1000 bytes");
    let commented =
        |size: usize| track.replacen("<trk>", &format!("<!--{}--><trk>", " ".repeat(size - 7)), 1);
    edge(IMPORT, "commented.gpx", 8 * MIB, commented, "8 MiB");
    let zones = r#"[{"sport":"DEFAULT","maxHeartRateUsed":186}]"#;
    edge(IMPORT, "a_heartRateZones.json", MIB, |size| padded(zones, size), "1 MiB");
}

#[test]
#[ignore = "takes a while in a debug build"]
fn a_table() {
    edge(IMPORT, "large.csv", 32 * MIB, |size| padded(DAILY, size), "32 MiB");
    edge(IMPORT, "rows.csv", 200_000, |rows| DAILY.to_owned() + &"a\n".repeat(rows - 2), "200000 rows");
    let wide = format!("2026-06-13,50{}\r\n", ",abcdefghijklmno".repeat(198));
    let of_cells =
        |cells: usize| DAILY.to_owned() + &wide.repeat(9999) + "2026-06-12" + &",".repeat(cells - 1_999_805);
    edge(IMPORT, "cells.csv", 2_000_000, of_cells, "2000000 cells");
    given(IMPORT, "row.csv", DAILY.to_owned() + &",".repeat(2 * MIB - 16_384)).ok();
    refused(IMPORT, "row.csv", DAILY.to_owned() + &",".repeat(2 * MIB + 16_384), "2 MiB");
    refused(IMPORT, "commas.csv", ",".repeat(32 * MIB), "2 MiB");
    given(IMPORT, "empty-rows.csv", DAILY.to_owned() + &",,,,,,,,,\r\n".repeat(1_048_574)).ok();
}

#[test]
#[ignore = "takes a while in a debug build"]
fn a_files_size() {
    edge(IMPORT, "a_sleepData.json", 128 * MIB, |size| padded(&format!("[{NIGHT}]"), size), "128 MiB");
    let track = Track::run("2026-06-14 08:00").at(300.0, 300.0);
    let spaced = |xml: String, size: usize| {
        let comment = format!("<!--{:993}-->", "").repeat((size - xml.len()) / 1000);
        padded(&(xml + &comment), size)
    };
    edge(IMPORT, "large.tcx", 128 * MIB, |size| spaced(track.tcx(), size), "128 MiB");
    edge(IMPORT, "large.gpx.gz", 128 * MIB, |size| gzipped(spaced(track.gpx(), size).as_bytes()), "128 MiB");
    let with_zeros_after = |size| {
        let mut file = fit::repeats("2026-06-14 08:00", &[250.0]);
        file.resize(size, 0);
        file
    };
    edge(IMPORT, "large.fit", 64 * MIB, with_zeros_after, "64 MiB");
}

#[test]
#[ignore = "takes a while in a debug build"]
fn a_files_records() {
    // All of one night, and each different.
    let night = |index: usize| {
        NIGHT.replace("21000", &format!("21000,\"awakeSleepSeconds\":{}.{index}", index % 600))
    };
    let nights = |count| format!("[{}]", (0..count).map(night).collect::<Vec<_>>().join(","));
    edge(IMPORT, "a_sleepData.json", 200_000, nights, "records than the limit of 200000");
    let began = "2005-01-01T08:00:00".parse::<chrono::NaiveDateTime>().unwrap();
    let run =
        |index| format!("Running,{},5.0,00:30:00\n", began + chrono::TimeDelta::hours(3 * index as i64));
    let runs =
        |count| "Activity Type,Date,Distance,Time\n".to_owned() + &(0..count).map(run).collect::<String>();
    edge("import --unit km", "Activities.csv", 25_000, runs, "activities than the limit of 25000");
}

#[test]
fn the_header_of_activities_csv() {
    let of_size = |size: usize| {
        let further = "x".repeat(size - "Activity TypeDateTime".len());
        format!("Activity Type,Date,Time,{further}\nRunning,2026-06-14 08:00:00,00:30:00\n")
    };
    edge(IMPORT, "Activities.csv", 8000, of_size, "8000 bytes");
}

#[test]
#[ignore = "takes a while in a debug build"]
fn a_tables_days() {
    let of_one_day = |rows| "date,resting_hr,hrv\n".to_owned() + &"2026-06-14,50,60\n".repeat(rows);
    edge(IMPORT, "day.csv", 40_000, of_one_day, "limit of 40000");
}
