//! Every stated limit on a file, tried under a cap on memory and processor time.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::support::{BINARY, Home, Ran, day, says, zipped};

/// 512 MiB of address space and 60 s of processor time, either of which ends the process by a signal.
fn capped(home: &Home, command: &str) -> Ran {
    Ran::of(
        home.program("sh").arg("-c").arg(format!("ulimit -v 524288; ulimit -t 60; exec {BINARY} {command}")),
    )
}

fn refused(command: &str, name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    let home = Home::at("2026-06-15");
    home.write(name, contents);
    says(&capped(&home, &format!("{command} {name}")).failed(), &[name, cause]);
}

/// An archive of small members whose directory claims this size for each.
fn claiming(size: u32, names: &[String]) -> Vec<u8> {
    let mut archive =
        zipped(&names.iter().map(|name| (name.as_str(), &[b' '; 4096][..])).collect::<Vec<_>>());
    let entries: Vec<usize> =
        (0..archive.len()).filter(|&at| archive[at..].starts_with(b"PK\x01\x02")).collect();
    entries.into_iter().for_each(|at| archive[at + 24..at + 28].copy_from_slice(&size.to_le_bytes()));
    archive
}

#[test]
fn plans_past_a_limit_are_refused() {
    let rows = |count: i64, a_day: i64| -> String {
        ["date,workout\n".to_owned()]
            .into_iter()
            .chain((0..count).map(|index| format!("{},5 km\n", day("2026-06-01", index / a_day))))
            .collect()
    };
    refused("plan import", "large.csv", vec![b'a'; (10 << 20) + 1], "10 MiB");
    refused("plan import", "rows.csv", "a\n".repeat(200_001), "200000 rows");
    refused("plan import", "many.csv", rows(5001, 4), "5000 workouts");
    refused("plan import", "busy.csv", rows(13, 13), "12 a day");
    refused(
        "plan import",
        "wordy.csv",
        format!("date,workout\n2026-06-01,{}\n", "x".repeat(4001)),
        "4000 bytes",
    );
    refused(
        "plan import",
        "deep.ics",
        format!("BEGIN:VCALENDAR\n{}", "BEGIN:X\n".repeat(100_000)),
        "nested deeper",
    );
    refused("plan import", "bomb.xlsx", claiming(65 << 20, &["xl/workbook.xml".to_owned()]), "64 MiB");
    let rule = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20260601T080000Z\nRRULE:FREQ=SECONDLY;COUNT=999999\nSUMMARY:5k\nEND:VEVENT\nEND:VCALENDAR\n";
    refused("plan import", "rule.ics", rule, "more often than daily");

    let home = Home::at("2026-06-15");
    home.write("most.csv", rows(5000, 12));
    capped(&home, "plan import most.csv").ok();
}

#[test]
fn imports_past_a_limit_are_refused() {
    let nested = (0..3).fold(zipped(&[("a.txt", b"")]), |inner, _| zipped(&[("inner.zip", &inner)]));
    refused("import", "nested.zip", nested, "limit of 3");
    refused(
        "import",
        "bomb.zip",
        claiming(4_000_000_000, &(0..9).map(|index| format!("{index}.fit")).collect::<Vec<_>>()),
        "32 GiB",
    );
    refused("import", "json.zip", claiming(129 << 20, &["a_sleepData.json".to_owned()]), "128 MiB");
    refused("import", "a_sleepData.json", format!("[[{}0]]", "0,".repeat(600_000)), "1 MiB");
    refused(
        "import",
        "b_sleepData.json",
        format!("[{}{}]", "[".repeat(9000), "]".repeat(9000)),
        "recursion limit",
    );
    for (name, head, size, cause) in
        [("big.fit", &b"\x0e\x10\0\0\0\0\0\0.FIT"[..], 64, "64 MiB"), ("big.csv", b"a,b", 32, "32 MiB")]
    {
        let home = Home::at("2026-06-15");
        std::fs::File::options()
            .write(true)
            .open(home.write(name, head))
            .unwrap()
            .set_len((size << 20) + 1)
            .unwrap();
        says(&capped(&home, &format!("import {name}")).failed(), &[name, cause]);
    }
}

#[test]
#[ignore = "builds an archive of half a million members"]
fn an_archive_with_too_many_members_is_refused() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for member in 0..=500_000 {
        archive
            .start_file(
                member.to_string(),
                SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
            )
            .unwrap();
    }
    archive.flush().unwrap();
    refused("import", "many.zip", archive.finish().unwrap().into_inner(), "limit of 500000");
}
