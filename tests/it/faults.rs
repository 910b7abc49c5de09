//! Bad replies, a wrong clock and a troubled database.

use rusqlite::Connection;
use serde_json::json;

use crate::mcp::Client;
use crate::support::server::Answer;
use crate::support::{Activity, Daemon, Home, Kind, eventually, items, project, says};

const TODAY: &str = "2026-06-15";
const PLAN: &str = "2026-06-13,Long 25 km\n2026-06-14,Easy 8 km\n2026-06-15,Rest\n";

/// A database as the first migration alone leaves it, with a logged run in it.
fn first_format(home: &Home) {
    std::fs::create_dir_all(home.path("data")).unwrap();
    let database = Connection::open(home.path("data/formd.db")).unwrap();
    database.execute_batch(&std::fs::read_to_string(project("migrations/0001_facts.sql")).unwrap()).unwrap();
    let run = json!({ "id": "manual-1", "source": "manual", "start": { "some_time_on": "2026-06-14" }, "sport": "run", "kind": "run", "distance": 8000.0 });
    database
        .execute(
            "INSERT INTO records VALUES ('manual', 'manual-1', '2026-06-14', 0, ?, NULL)",
            [run.to_string()],
        )
        .unwrap();
    database.pragma_update(None, "user_version", 1).unwrap();
}

fn survives(fault: Answer, parts: &[&str]) {
    let (home, garmin) = Home::connected(TODAY);
    garmin.account().activities = vec![Activity::run("2026-06-12", 5.0).load(50.0)];
    garmin.account().uploaded("2026-06-01", "2026-06-13 06:00");
    garmin.account().nights("2026-06-13", 10);
    home.plan(PLAN);
    home.ok("sync");
    let stored =
        || (home.verdicts(), home.rows("activity"), home.row("baseline", "2026-06-12", "sleep_hours"));
    let before = stored();
    garmin.account().activities.push(Activity::run("2026-06-13", 25.0));
    garmin.account().uploaded("2026-06-01", "2026-06-15 09:00");
    for part in parts {
        garmin.account().faults = vec![((*part).to_owned(), usize::MAX, fault.clone())];
        home.fails("sync");
        assert_eq!(stored(), before, "after {part}");
        says(&home.fails("status"), &["What to do", "sync is failing"]);
    }
    garmin.account().faults.clear();
    home.ok("sync");
    assert_eq!(home.verdicts(), ["done on_target", "missed", "rest"]);
}

#[test]
fn a_reply_that_makes_no_sense_erases_nothing_and_closes_nothing() {
    let faults = [
        "<html>Maintenance</html>",
        "[{\"activityId\": 1, \"sta",
        "{\"message\": \"hello\"}",
        "[1, 2, 3]",
        "[]",
        &"[".repeat(100_000),
    ];
    for fault in
        faults.map(|body| Answer::text(200, body)).into_iter().chain([Answer::Endless, Answer::text(302, "")])
    {
        survives(fault, &["/", "activitylist"]);
    }
}

#[test]
#[ignore = "waits out a 30 s timeout"]
fn silence_from_garmin_ends_the_pass() {
    survives(Answer::Never, &["activitylist"]);
}

#[test]
fn a_clock_that_jumps_ahead_and_back_leaves_no_trace_in_the_judgments() {
    let (mut home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded("2026-06-01", "2026-06-13 06:00");
    home.plan(PLAN);
    home.ok("sync");
    let before = home.judgments();
    for wrong in ["2031-01-01", "2026-05-20"] {
        home.now(wrong).ok("sync");
        home.now(TODAY).ok("sync");
        assert_eq!(home.judgments(), before, "after {wrong}");
    }
    garmin.account().uploaded("2026-06-01", "2026-06-15 09:00");
    home.ok("sync");
    assert_eq!(home.verdicts(), ["missed", "missed", "rest"]);
}

#[test]
fn a_clock_that_is_not_set_syncs_nothing_and_costs_nothing_afterwards() {
    for kind in [Kind::Garmin, Kind::Intervals] {
        let (mut home, site) = Home::connected_to(kind, "1970-01-01");
        site.fill_a_year(TODAY);
        says(&home.fails("sync"), &["1970-01-01", "not been set"]);
        assert_eq!(site.take_requests(), [""; 0]);
        home.now(TODAY).plan(PLAN);
        home.ok("sync --full");
        let requests_of_a_sync = |home: &mut Home| {
            site.take_requests();
            home.now(TODAY).ok("sync");
            site.take_requests().len()
        };
        let idle = requests_of_a_sync(&mut home);
        let log = |home: &Home| home.select("SELECT concat_ws(' ', at, kind, date) FROM judgment_changes");
        let before = (home.judgments(), log(&home));
        for wrong in ["1970-01-01", "2000-01-01", "2023-02-15", "2026-05-01"] {
            says(&home.now(wrong).fails("sync"), &["the clock says", wrong]);
            let daemon = Daemon::start(&home);
            assert_eq!(daemon.get("/healthz").status, 503);
            says(&daemon.log(), &["the clock says"]);
            assert_eq!(daemon.stop(), Some(0));
            assert_eq!(site.take_requests(), [""; 0]);
            assert!((home.judgments(), log(&home)) == before, "{wrong}");
        }
        assert_eq!(requests_of_a_sync(&mut home), idle);
        home.ok("status");
    }
}

#[test]
fn a_sync_that_cannot_write_is_not_hidden_by_a_judging_that_can() {
    let (home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded("2026-06-01", "2026-06-15 09:00");
    home.ok("sync");
    let lock = home.path("data/sync-garmin.lock");
    std::fs::remove_file(&lock).and_then(|()| std::fs::create_dir(&lock)).unwrap();
    let daemon = Daemon::start(&home);
    eventually("the sync fails", || daemon.log().contains("ERROR"));
    home.ok("judge");
    eventually("status says why", || home.run("status").out.contains("sync-garmin.lock"));
    assert!(daemon.get("/healthz").status == 503 && !daemon.log().contains("written again"));
    std::fs::remove_dir(&lock).unwrap();
    eventually("it recovers", || daemon.get("/healthz").status == 200);
}

#[test]
fn the_daemon_outlasts_a_locked_database() {
    let (mut home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded("2026-06-01", "2026-06-15 09:00");
    home.set("FORMD_GARMIN__SCHEDULE", "* * * * * *").plan(PLAN);
    let daemon = Daemon::start(&home);
    eventually("the first sync ends", || daemon.get("/healthz").status == 200);
    let intruder = Connection::open(home.path("data/formd.db")).unwrap();
    intruder.execute_batch("BEGIN IMMEDIATE").unwrap();
    garmin.account().activities.push(Activity::run("2026-06-13", 25.0));
    eventually("status says what to do", || home.run("status").out.contains("close that program"));
    assert_eq!(daemon.get("/").status, 200);
    drop(intruder);
    eventually("it recovers", || {
        home.verdicts()[0] == "done on_target" && home.run("status").code == Some(0)
    });
}

#[test]
fn a_reader_sees_one_whole_snapshot_during_writes() {
    let home = Home::at(TODAY);
    home.plan(PLAN);
    home.ok("log 2026-06-14 run --distance 8km");
    let (client, id) = (Client::stdio(&home), home.all_activities()["activities"][0]["id"].to_string());
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            (0..30)
                .for_each(|turn| drop(home.ok(&format!("activity {id} --{}", ["ignore", "reset"][turn % 2]))))
        });
        while !writer.is_finished() {
            let answer = client.call("get_training_plan_progress");
            // These two come from different rows.
            assert_eq!(
                items(&answer["days"])[1]["verdict"] == "done",
                !answer["freshness"]["data_through"].is_null()
            );
        }
    });
}

#[test]
fn judging_mends_judgments_that_were_tampered_with() {
    let (home, _) = crate::backups::backed_up();
    let before = home.judgments();
    Connection::open(home.path("data/formd.db"))
        .unwrap()
        .execute_batch("UPDATE judgments SET detail = '{}'")
        .unwrap();
    home.ok("judge");
    assert_eq!(home.judgments(), before);
}

#[test]
fn an_older_database_is_copied_before_it_is_migrated() {
    let home = Home::at(TODAY);
    first_format(&home);
    says(&home.fails("brief"), &["formd judge"]);
    home.ok("judge");
    assert_eq!(home.all_activities()["totals"]["distance_m"], 8000.0);
    let copy = Connection::open(home.path("data/formd.v1.backup.db")).unwrap();
    let count = "SELECT user_version, (SELECT count(*) FROM records) FROM pragma_user_version";
    assert_eq!(copy.query_row(count, [], |row| <(i64, i64)>::try_from(row)).unwrap(), (1, 1));
}

#[test]
fn a_newer_or_a_damaged_database_is_refused_untouched() {
    let home = Home::at(TODAY);
    home.plan(PLAN);
    Connection::open(home.path("data/formd.db")).unwrap().pragma_update(None, "user_version", 999).unwrap();
    for (contents, cause) in [
        (std::fs::read(home.path("data/formd.db")).unwrap(), "newer formd"),
        (vec![7; 8192], "restore a backup"),
    ] {
        let file = home.write("data/formd.db", &contents);
        for command in ["judge", "run", "brief", "log today run --load 1", "demo"] {
            says(&home.fails(command), &[cause]);
        }
        assert!(std::fs::read(file).unwrap() == contents);
    }
}
