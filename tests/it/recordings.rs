//! Samples on their way in: by import and by sync, from whole files and from bad ones.

use std::io::Write;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::server::Answer;
use crate::support::{Activity, Home, StandIn, Track, day, fit, has, items, near, says, zipped};

const TODAY: &str = "2026-06-20";

/// 6 km, whose fourth kilometre takes 4:00.
fn run(date: &str) -> Track {
    Track::run(date).heart(140).at(3000.0, 330.0).heart(170).at(1000.0, 240.0).heart(150).at(2000.0, 330.0)
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn stored_samples(home: &Home) -> usize {
    home.select("SELECT id FROM samples").len()
}

fn best_kilometre(home: &Home, date: &str) -> Value {
    home.activity_on(date)["bests"][1]["time_s"].clone()
}

#[test]
fn each_format_gives_the_same_run_plain_or_gzipped_and_keeps_no_position() {
    let track = run("2026-06-10");
    for (name, bytes) in
        [("a.fit", track.fit()), ("a.tcx", track.tcx().into()), ("a.gpx", track.gpx().into())]
    {
        for (name, bytes) in [(name.to_owned(), bytes.clone()), (format!("{name}.gz"), gzipped(&bytes))] {
            let home = Home::at(TODAY);
            home.write(&name, bytes);
            says(&home.ok(&format!("import {name}")), &["1 added", "1 with samples"]);
            let activity = home.activity_on("2026-06-10");
            has(&activity, json!({ "sport": "run", "duration_s": 1890, "mean_hr": 147 }));
            near(&activity["distance_m"], 6000.0, 0.5);
            near(&best_kilometre(&home, "2026-06-10"), 240.0, 0.2);
            assert!(!home.stores("47.12") && !home.stores("8.765"), "{name}");
        }
    }
}

#[test]
fn three_formats_of_one_run_count_once_and_undo_takes_their_samples_away() {
    let (home, track) = (Home::at(TODAY), run("2026-06-10"));
    home.write(
        "all.zip",
        zipped(&[("a.tcx.gz", &gzipped(track.tcx().as_bytes())), ("b.gpx", track.gpx().as_bytes())]),
    );
    home.record(std::slice::from_ref(&track));
    home.record(&[track]);
    home.ok("import all.zip");
    has(&home.all_activities()["activities"], json!([{ "sources": ["fit", "tcx", "gpx"] }]));
    let left: Vec<usize> = (0..3).map(|_| (home.ok("undo"), stored_samples(&home)).1).collect();
    assert_eq!(left, [1, 1, 0]);
}

#[test]
fn xml_as_other_programs_write_it_reads_alike() {
    let tcx = run("2026-06-10").tcx();
    let in_utf16 = |text: &str| {
        [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    };
    for bytes in [
        format!("\u{feff}   \r\n{}", tcx.replace('\n', "\r\n")).into_bytes(),
        in_utf16(&tcx),
        tcx.replace("T08:", "T10:").replace("Z<", ".000+02:00<").replace("Z\"", "+02:00\"").into_bytes(),
        tcx.replace("<Time>", "<Time>\n  ").replace("\"Running\"", "'running'").into_bytes(),
    ] {
        let home = Home::at(TODAY);
        home.write("a.tcx", bytes);
        home.ok("import a.tcx");
        near(&best_kilometre(&home, "2026-06-10"), 240.0, 0.2);
    }
}

#[test]
fn a_file_that_is_cut_short_gives_what_it_holds_and_says_so() {
    let track = run("2026-06-10");
    let mut unfinished = track.clone().without_summary().fit();
    unfinished.truncate(unfinished.len() * 2);
    unfinished[4..8].fill(0);
    let half = |bytes: Vec<u8>| bytes[..bytes.len() / 2].to_vec();
    let files = [half(track.fit()), half(unfinished), half(track.tcx().into()), half(track.gpx().into())];
    for (name, bytes) in ["a.fit", "b.fit", "a.tcx", "a.gpx"].into_iter().zip(files) {
        let home = Home::at(TODAY);
        home.write(name, bytes);
        says(&home.ok(&format!("import {name}")), &["warning", name, "cut short"]);
        near(&home.activity_on("2026-06-10")["duration_s"], 945.0, 15.0);
        home.record(std::slice::from_ref(&track));
        has(&home.all_activities()["activities"], json!([{ "duration_s": 1890 }]));
    }
}

#[test]
fn no_file_is_passed_over_in_silence() {
    let home = Home::at(TODAY);
    let cut = gzipped(run("2026-06-11").gpx().as_bytes());
    home.write("in/good.fit", run("2026-06-10").fit());
    home.write("in/route.gpx", "<gpx><trk><trkseg><trkpt lat='1' lon='2'/></trkseg></trk></gpx>");
    home.write("in/page.tcx", "<html>Not found</html>");
    home.write("in/cut.gpx.gz", &cut[..cut.len() / 2]);
    home.write("in/deep.gpx", format!("<gpx>{}", "<a>".repeat(100)));
    let said = home.fails("import in");
    says(
        &said,
        &[
            "1 added",
            "route.gpx: skipped",
            "page.tcx: it is not",
            "cut.gpx.gz: it is cut short",
            "limit of 64",
        ],
    );
}

#[test]
fn entities_are_never_expanded() {
    let home = Home::at(TODAY);
    let secret = home.write("secret.txt", "the file's secret");
    let declarations = format!(
        "<!DOCTYPE gpx [<!ENTITY a \"laugh\"><!ENTITY b \"&a;&a;&a;\"><!ENTITY c SYSTEM \"file://{secret}\">]>"
    );
    home.write("a.gpx", declarations + &run("2026-06-10").gpx().replace("Outing", "&b; &c; &amp; &#233;"));
    home.ok("import a.gpx");
    assert_eq!(home.activity_on("2026-06-10")["name"], "&b; &c; & é");
}

#[test]
fn a_week_long_race_is_read_and_a_longer_timer_is_refused_by_name() {
    let hourly = |hours: i64| {
        let point = |hour: i64| {
            let time = format!("{}T{:02}:00:00Z", day("2026-05-01", hour / 24), hour % 24);
            format!("<trkpt lat='{}' lon='8'><time>{time}</time></trkpt>", 40.0 + hour as f64 * 0.04)
        };
        format!(
            "<gpx><trk><type>running</type><trkseg>{}</trkseg></trk></gpx>",
            (0..=hours).map(point).collect::<String>()
        )
    };
    let home = Home::at(TODAY);
    home.write("week.gpx", hourly(7 * 24));
    home.write("longer.gpx", hourly(12 * 24));
    says(
        &home.fails("import week.gpx longer.gpx"),
        &["longer.gpx: it has more samples than the limit of 1000000"],
    );
    has(&home.activity_on("2026-05-01"), json!({ "duration_s": 7 * 86_400 }));
}

#[test]
fn importing_a_file_again_adds_samples_to_what_was_known_of_it() {
    let (home, track) = (Home::at(TODAY), run("2026-06-10"));
    home.write(
        "old.fit",
        fit::run("2026-06-10 08:00", &[(rustyfit::profile::typedef::Intensity::ACTIVE, 6000.0, 1890.0)]),
    );
    home.ok("import old.fit");
    let id = home.activity_on("2026-06-10")["id"].take();
    home.ok(&format!("activity {} --race", id.as_str().unwrap()));
    says(&home.record(&[track]), &["0 added", "1 with samples"]);
    has(&home.activity_on("2026-06-10"), json!({ "id": id, "race": true, "merged_ids": null }));
    near(&best_kilometre(&home, "2026-06-10"), 240.0, 0.2);
}

#[test]
fn a_new_analysis_is_made_from_the_stored_samples() {
    let home = Home::at(TODAY);
    home.plan("2026-06-10,6 km with 1 km at 4:00/km\n");
    home.record(&[run("2026-06-10")]);
    let before = (home.judgments(), home.activity_on("2026-06-10"));
    assert_eq!(home.verdicts(), ["done on_target as_prescribed"]);
    let spoil = "UPDATE readers SET version = 0 WHERE name = 'samples'; UPDATE analyses SET fact = x'ff'; UPDATE searches SET fact = x'ff';";
    Connection::open(home.path("data/formd.db")).unwrap().execute_batch(spoil).unwrap();
    home.ok("judge");
    assert_eq!((home.judgments(), home.activity_on("2026-06-10")), before);
}

/// Five runs, on the 11th to the 15th, each with its file.
fn account() -> (Home, StandIn, Vec<String>) {
    let (home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded("2026-06-01", "2026-06-20 09:00");
    let mut ids = Vec::new();
    for date in (11..=15).map(|day| format!("2026-06-{day}")) {
        let activity = Activity::new(&date, "running", 6.0, 31.5);
        let file = if date.ends_with('2') { run(&date).gpx().into_bytes() } else { run(&date).fit() };
        garmin.account().files.insert(activity.id(), zipped(&[("1_ACTIVITY", &file)]));
        ids.push(activity.id());
        garmin.account().activities.push(activity);
    }
    (home, garmin, ids)
}

/// The places in `ids` of the files that a command asks for.
fn fetched(home: &Home, garmin: &StandIn, ids: &[String], command: &str) -> Vec<usize> {
    home.ok(command);
    let downloads = garmin.take_requests().into_iter().filter(|request| request.contains("download"));
    downloads.map(|request| ids.iter().position(|id| request.ends_with(id)).unwrap()).collect()
}

#[test]
fn a_sync_fetches_files_newest_first_a_few_at_a_time_and_each_once() {
    let (mut home, garmin, ids) = account();
    home.set("FORMD_SYNC__FILES_PER_PASS", "0");
    assert_eq!(fetched(&home, &garmin, &ids, "sync --full"), [0; 0]);
    home.set("FORMD_SYNC__FILES_PER_PASS", "2");
    assert_eq!(fetched(&home, &garmin, &ids, "sync"), [4, 3]);
    has(&home.all_activities()["freshness"], json!({ "stale": false }));
    assert!(best_kilometre(&home, "2026-06-12").is_null());
    assert_eq!(fetched(&home, &garmin, &ids, "sync --full"), [2, 1, 0]);
    assert_eq!(fetched(&home, &garmin, &ids, "sync"), [0; 0]);
    for date in ["2026-06-12", "2026-06-15"] {
        near(&best_kilometre(&home, date), 240.0, 0.2);
    }
    assert!(
        items(&home.all_activities()["activities"])
            .iter()
            .all(|activity| activity["sources"] == json!(["garmin"]))
    );
}

#[test]
fn a_file_that_fails_holds_up_no_other_and_is_tried_again() {
    let (mut home, garmin, ids) = account();
    garmin.account().fail(&format!("activity/{}", ids[4]), 2, Answer::text(500, ""));
    garmin.account().files.remove(&ids[0]);
    assert_eq!(fetched(&home, &garmin, &ids, "sync"), [4, 3, 2, 1, 0]);
    home.ok("status");
    assert_eq!(fetched(&home, &garmin, &ids, "sync"), [4]);
    assert_eq!(fetched(&home, &garmin, &ids, "sync"), [0; 0], "twice a day is enough");
    assert_eq!(fetched(home.now("2026-06-21"), &garmin, &ids, "sync"), [4]);
    near(&best_kilometre(&home, "2026-06-15"), 240.0, 0.2);
}

#[test]
fn a_sources_own_figures_serve_until_the_samples_come() {
    let (mut home, garmin, _) = account();
    let figures = [
        ("fastestSplit_1000", 241.5),
        ("hrTimeInZone_2", 1500.0),
        ("hrTimeInZone_4", 300.0),
        ("elevationGain", 12.0),
    ];
    let last = garmin.account().activities.pop().unwrap();
    garmin
        .account()
        .activities
        .push(figures.into_iter().fold(last, |activity, (field, value)| activity.with(field, value)));
    home.set("FORMD_SYNC__FILES_PER_PASS", "0").ok("sync");
    let seconds = [90, 0, 1500, 0, 300, 0].map(|seconds| json!({ "seconds": seconds }));
    has(
        &home.activity_on("2026-06-15"),
        json!({ "bests": [{ "time_s": 241.5 }], "hr_zones": seconds, "ascent_m": 12 }),
    );
    home.set("FORMD_SYNC__FILES_PER_PASS", "1").ok("sync");
    near(&best_kilometre(&home, "2026-06-15"), 240.0, 0.2);
}
