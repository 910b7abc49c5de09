//! A kill at any point of any write ends in the judgments of a run that was left alone.

use std::process::Stdio;
use std::time::Instant;

use rusqlite::Connection;
use serde_json::json;

use crate::support::garmin::export;
use crate::support::{Activity, Home, Kind, StandIn, Track, day, project, zipped};

const TODAY: &str = "2026-06-15";
const SCENES: usize = 8;
const EXPORT: &str = "a_summarizedActivities.json";

/// Kills `command` at seeded times, and then runs it again. FORMD_KILLS sets the number of kills over all scenes.
fn survives_kills(command: &str, prepare: impl Fn(&mut Home)) {
    let kills: usize = std::env::var("FORMD_KILLS").map_or(3 * SCENES, |kills| kills.parse().unwrap());
    let prepared = || {
        let mut home = Home::at(TODAY);
        prepare(&mut home);
        home
    };
    let (undisturbed, began) = (prepared(), Instant::now());
    undisturbed.ok(command);
    let (takes, expected) = (began.elapsed(), undisturbed.judgments());
    let (mut random, mut landed) = (fastrand::Rng::with_seed(7), 0);
    while landed < kills.div_ceil(SCENES) {
        let home = prepared();
        let mut victim = home.command(command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(takes.mul_f64(random.f64()));
        victim.kill().unwrap();
        // A process that had already ended does not count.
        landed += usize::from(victim.wait().unwrap().code().is_none());
        let again = home.run(command);
        // An import can be taken back only once.
        if !(command.starts_with("undo") && again.err.contains("formd history")) {
            again.ok();
        }
        assert_eq!(home.select("PRAGMA integrity_check"), ["ok"]);
        assert!(home.judgments() == expected, "`{command}` ended differently after a kill");
    }
}

fn a_year_of_runs() -> String {
    export(&(1..365).map(|back| Activity::run(&day(TODAY, -back), 8.0).load(60.0)).collect::<Vec<_>>())
}

fn repeats(back: i64) -> Track {
    let warm = Track::run(&format!("{} 08:00", day(TODAY, -back))).heart(150).at(1000.0, 340.0);
    warm.times(4, |track, _| track.at(1000.0, 250.0).at(250.0, 400.0))
}

/// A store with a plan, an export and recordings, as bytes.
fn a_full_store() -> Vec<u8> {
    let home = Home::at(TODAY);
    home.plan("2026-06-12,4 x 1 km at 4:10/km\n2026-06-14,Easy 8 km\n");
    home.write(EXPORT, a_year_of_runs());
    home.ok(&format!("import {EXPORT}"));
    home.record(&[repeats(3), repeats(9), repeats(20)]);
    home.ok("backup copy.db");
    std::fs::read(home.path("copy.db")).unwrap()
}

#[test]
fn in_a_sync_with_garmin() {
    let garmin = StandIn::start(Kind::Garmin);
    garmin.fill_a_year(TODAY);
    survives_kills("sync", |home| home.set("FORMD_SYNC__FILES_PER_PASS", "0").connect(&garmin));
}

#[test]
fn in_a_sync_with_intervals() {
    let site = StandIn::start(Kind::Intervals);
    site.fill_a_year(TODAY);
    site.account()
        .activities
        .extend((400..1000).map(|back| Activity::run(&day(TODAY, -back), 8.0).load(60.0)));
    site.account().events = vec![
        json!({ "category": "WORKOUT", "start_date_local": "2026-06-14T00:00:00", "name": "Easy 8 km" }),
    ];
    survives_kills("sync", |home| home.set("FORMD_INTERVALS__PLAN", "true").connect(&site));
}

#[test]
fn in_fetching_files() {
    let garmin = StandIn::start(Kind::Garmin);
    for back in 1..12 {
        let run = Activity::run(&format!("{} 08:00", day(TODAY, -back)), 6.0);
        garmin.account().files.insert(run.id(), zipped(&[("run.fit", &repeats(back).fit())]));
        garmin.account().activities.push(run);
    }
    let mut fetched = Home::at(TODAY);
    fetched.connect(&garmin);
    assert!(fetched.ok("sync").contains("the samples of 11 activities"));
    survives_kills("sync", |home| {
        home.set("FORMD_SYNC__FILES_PER_PASS", "0").connect(&garmin);
        home.plan("2026-06-12,4 x 1 km at 4:10/km\n");
        home.ok("sync");
        home.unset("FORMD_SYNC__FILES_PER_PASS");
    });
}

#[test]
fn in_an_import() {
    let (runs, recording) = (a_year_of_runs(), repeats(3).fit());
    let archive = zipped(&[(EXPORT, runs.as_bytes()), ("run.fit", &recording)]);
    survives_kills("import export.zip", |home| drop(home.write("export.zip", &archive)));
}

#[test]
fn in_deriving_again() {
    let store = a_full_store();
    survives_kills("judge", |home| {
        let spoil = "UPDATE readers SET version = version - 1; UPDATE analyses SET fact = x'ff';
                     UPDATE recordings SET fact = json_set(fact, '$.distance', 1000.0)";
        Connection::open(home.write("data/formd.db", &store)).unwrap().execute_batch(spoil).unwrap();
    });
}

#[test]
fn in_an_undo() {
    let store = a_full_store();
    survives_kills("undo 2", |home| drop(home.write("data/formd.db", &store)));
}

#[test]
fn in_a_migration() {
    let released = std::fs::read(project("tests/releases/v3/formd.db")).unwrap();
    survives_kills("judge", |home| {
        drop(home.now(crate::releases::LAST_MORNING).write("data/formd.db", &released))
    });
}

#[test]
fn in_a_restore() {
    let store = a_full_store();
    survives_kills("restore copy.db", |home| {
        home.write("copy.db", &store);
        home.ok("log yesterday ride --duration 2h");
    });
}
