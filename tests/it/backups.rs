//! Making backups, and putting them back.

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use crate::mcp::Client;
use crate::support::server::Answer;
use crate::support::{Activity, Daemon, Home, day, eventually, project, says};

const TODAY: &str = "2026-06-15";
const PLAN: &str = "2026-06-13,Long 25 km\n2026-06-14,Easy 8 km\n2026-06-15,Rest\n";

#[test]
fn a_backup_made_beside_the_daemon_restores_whole() {
    let home = Home::at(TODAY);
    home.ok("demo");
    let daemon = Daemon::start(&home);
    home.ok("backup copy.db");
    says(&home.fails("backup data/formd.db"), &["the database itself"]);
    home.ok("backup copy.db");
    home.write("notes.txt", "keep me");
    says(&home.fails("backup notes.txt"), &["no earlier backup"]);
    let before = home.judgments();
    home.ok("log yesterday ride --duration 5h");
    daemon.stop();
    std::fs::remove_dir_all(home.path("data")).unwrap();
    home.write("data/formd.db", std::fs::read(home.path("copy.db")).unwrap());
    assert_eq!(home.judgments(), before);
    home.ok("judge");
    assert_eq!(home.judgments(), before);
}

/// A store that has moved on since `copy.db` was made, with the judgments that the copy holds.
pub fn backed_up() -> (Home, Vec<String>) {
    let home = Home::at(TODAY);
    home.plan(PLAN);
    home.ok("log 2026-06-13 run --distance 25km");
    home.ok("backup copy.db");
    let backed_up = home.judgments();
    home.import(&(1..300).map(|back| Activity::run(&day(TODAY, -back), 8.0)).collect::<Vec<_>>());
    (home, backed_up)
}

fn copy_the_backup_over(home: &Home) {
    std::fs::copy(home.path("copy.db"), home.path("data/formd.db")).unwrap();
}

#[test]
fn a_backup_can_be_copied_over_the_database_after_a_stop() {
    let (home, backed_up) = backed_up();
    let (daemon, agent) = (Daemon::start(&home), Client::stdio(&home));
    agent.call("training_load_status");
    home.ok("log today ride --duration 5h");
    assert_eq!(daemon.stop(), Some(0));
    drop(agent);
    assert_eq!(std::fs::metadata(home.path("data/formd.db-wal")).unwrap().len(), 0);
    copy_the_backup_over(&home);
    assert_eq!(home.select("PRAGMA integrity_check"), ["ok"]);
    assert_eq!(home.judgments(), backed_up);
}

#[test]
fn a_backup_can_be_copied_over_the_database_after_a_kill() {
    let (home, backed_up) = backed_up();
    let killed = Connection::open(home.path("data/formd.db")).unwrap();
    killed.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    killed.execute_batch("DELETE FROM judgments").unwrap();
    drop(killed);
    assert!(std::fs::metadata(home.path("data/formd.db-wal")).unwrap().len() > 0);
    copy_the_backup_over(&home);
    home.ok("judge");
    assert_eq!(home.select("PRAGMA integrity_check"), ["ok"]);
    assert_eq!(home.judgments(), backed_up);
}

#[test]
fn a_good_backup_is_not_replaced_after_the_database_was_lost() {
    type Mishap = fn(&Home);
    let delete: Mishap = |home| std::fs::remove_dir_all(home.path("data")).unwrap();
    let truncate: Mishap = |home| drop(home.write("data/formd.db", ""));
    let halve: Mishap = |home| {
        let whole = std::fs::read(home.path("data/formd.db")).unwrap();
        home.write("data/formd.db", &whole[..whole.len() / 2]);
    };
    for (mishap, then, cause) in [
        (delete, "status", "no database"),
        (truncate, "status", "empty"),
        (halve, "status", "damaged"),
        (delete, "judge", "holds no data"),
        (truncate, "judge", "holds no data"),
        (delete, "log today run --load 5", "started anew"),
    ] {
        let (home, _) = backed_up();
        let good = std::fs::read(home.path("copy.db")).unwrap();
        mishap(&home);
        home.run(then);
        says(&home.fails("backup copy.db"), &[cause]);
        assert!(std::fs::read(home.path("copy.db")).unwrap() == good);
    }
}

#[test]
fn a_backup_replaces_one_of_the_same_store_from_any_release_and_no_other_database() {
    let (upgraded, (other, _)) = (crate::releases::upgraded(), backed_up());
    let released = upgraded.path("data/formd.v3.backup.db");
    says(&other.fails(&format!("backup {released}")), &["another store"]);
    let with_another_past = crate::releases::upgraded();
    Connection::open(with_another_past.path("data/formd.db"))
        .unwrap()
        .execute_batch("DELETE FROM judgment_changes")
        .unwrap();
    says(&with_another_past.fails(&format!("backup {released}")), &["another store"]);
    upgraded.ok(&format!("backup {released}"));
    upgraded.ok(&format!("backup {released}"));
    Connection::open(other.path("notes.db")).unwrap().execute_batch("CREATE TABLE notes (text)").unwrap();
    says(&other.fails("backup notes.db"), &["no earlier backup"]);
}

fn files(home: &Home, part: &str) -> Vec<String> {
    let all = std::fs::read_dir(home.path("data")).unwrap();
    let mut names: Vec<String> = all.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.contains(part));
    names.sort();
    names
}

#[test]
fn a_restore_reaches_the_daemon_and_an_agent_and_can_itself_be_taken_back() {
    let (home, backed_up) = backed_up();
    let (later, daemon, agent) = (home.judgments(), Daemon::start(&home), Client::stdio(&home));
    let last_run = || agent.call("query_activities")["activities"][0]["date"].clone();
    assert_eq!(last_run(), "2026-06-14");
    eventually("the daemon has settled", || daemon.log().contains("backed up"));

    home.ok("judge");
    home.ok("backup later.db");
    assert!(!daemon.log().contains("was replaced"));
    says(&home.ok("restore copy.db"), &["formd.before-restore-2026-06-15.db"]);
    assert_eq!((home.judgments(), last_run()), (backed_up, "2026-06-13".into()));
    eventually("the daemon says so", || daemon.log().contains("was replaced"));
    says(&home.ok("restore data/formd.before-restore-2026-06-15.db"), &["2026-06-15-2.db"]);
    assert_eq!(home.judgments(), later);
    assert_eq!(home.select("PRAGMA integrity_check"), ["ok"]);
    assert_eq!(daemon.get("/healthz").status, 200);
}

#[test]
fn what_is_no_sound_backup_is_refused_and_changes_nothing() {
    let (home, _) = backed_up();
    let (before, good) = (home.judgments(), std::fs::read(home.path("copy.db")).unwrap());
    home.write("half.db", &good[..good.len() / 2]);
    home.write("empty.db", "");
    let altered = |name: &str, sql: &str| {
        Connection::open(home.write(name, &good)).unwrap().execute_batch(sql).unwrap()
    };
    altered("newer.db", "PRAGMA user_version = 999");
    altered("garbled.db", "UPDATE recordings SET fact = '{7}'");
    for (file, cause) in [
        ("half.db", "damaged"),
        ("plan.csv", "no backup"),
        ("empty.db", "no backup"),
        ("missing.db", "No such file"),
        ("newer.db", "newer formd"),
        ("garbled.db", "nothing was changed"),
        ("data/formd.db", "the database itself"),
    ] {
        says(&home.fails(&format!("restore {file}")), &[cause]);
        assert_eq!((home.judgments(), files(&home, "restor")), (before.clone(), Vec::new()), "{file}");
    }
}

#[test]
fn the_first_releases_backup_is_restored_on_a_new_machine_and_over_a_newer_format() {
    let (upgraded, released) = (crate::releases::upgraded(), project("tests/releases/v3/formd.db"));
    let home = Home::at(crate::releases::LAST_MORNING);
    home.write("old.db", std::fs::read(released).unwrap());
    home.ok("restore old.db");
    assert!(home.judgments() == upgraded.judgments());
    Connection::open(home.path("data/formd.db")).unwrap().pragma_update(None, "user_version", 999).unwrap();
    home.ok("restore old.db");
    assert_eq!(home.count(), upgraded.count());
}

#[test]
fn a_restore_waits_for_a_sync_and_the_next_one_fills_the_gap() {
    let (home, garmin) = Home::connected(TODAY);
    garmin.account().activities.push(Activity::run("2026-06-10", 8.0));
    home.ok("sync");
    home.ok("backup copy.db");
    garmin.account().activities.push(Activity::run("2026-06-14", 8.0));
    home.ok("sync");
    garmin.take_requests();
    garmin.account().fail("/token", 1, Answer::Never);
    let daemon = Daemon::start(&home);
    eventually("the daemon is syncing", || !garmin.take_requests().is_empty());
    let log = home.write("restore.log", "");
    let file = || std::fs::File::options().append(true).open(&log).unwrap();
    let mut restore = home.command("restore copy.db").stdout(file()).stderr(file()).spawn().unwrap();
    eventually("it waits", || std::fs::read_to_string(&log).unwrap().contains("waiting for another sync"));
    assert_eq!(home.count(), 2);
    drop(daemon);
    assert!(restore.wait().unwrap().success());
    assert_eq!(home.count(), 1);
    home.ok("sync");
    assert_eq!(home.count(), 2);
}

#[test]
fn the_daemon_says_that_its_database_is_gone_and_waits_for_a_backup() {
    let (home, backed_up) = backed_up();
    let (daemon, agent) = (Daemon::start(&home), Client::stdio(&home));
    agent.call("training_load_status");
    eventually("the daemon has settled", || daemon.log().contains("backed up"));
    std::fs::remove_file(home.path("data/formd.db")).unwrap();
    eventually("it says so", || daemon.log().contains("was deleted"));
    says(&home.fails("status"), &["was deleted", "formd restore", "formd.2026-06-15.backup.db"]);
    assert_eq!(
        (daemon.get("/healthz").status, files(&home, "formd.db").contains(&"formd.db".into())),
        (503, false)
    );
    home.ok("restore copy.db");
    eventually("it goes on", || daemon.get("/healthz").status == 200);
    assert_eq!(home.judgments(), backed_up);
    assert_eq!(agent.call("query_activities")["totals"]["count"], 1);
}

#[test]
fn the_daemon_says_that_its_database_was_moved_over_or_copied_over() {
    let move_over: fn(&Home) =
        |home| std::fs::rename(home.path("copy.db"), home.path("data/formd.db")).unwrap();
    for replace in [move_over, copy_the_backup_over] {
        let (home, backed_up) = backed_up();
        let (daemon, agent) = (Daemon::start(&home), Client::stdio(&home));
        agent.call("query_activities");
        eventually("the daemon has settled", || daemon.log().contains("backed up"));
        replace(&home);
        eventually("it says so", || daemon.log().contains("was replaced"));
        home.ok("judge");
        assert_eq!(home.judgments(), backed_up);
        home.ok("log today run --distance 5km");
        assert_eq!(agent.call("query_activities")["totals"]["count"], 2);
        says(&daemon.get("/activities").body, &["5.0 km"]);
        assert_eq!(home.select("PRAGMA integrity_check"), ["ok"]);
    }
}

fn run_a_day(home: &mut Home, date: &str) {
    let daemon = Daemon::start(home.now(date));
    assert_eq!(daemon.stop(), Some(0));
}

#[test]
fn the_daemon_keeps_the_last_days_and_the_first_of_the_last_months() {
    let mut home = Home::at(TODAY);
    run_a_day(&mut home, "2026-02-01");
    assert_eq!(files(&home, "backup"), [""; 0], "there is nothing to keep yet");
    home.ok("log today run --distance 5km");
    for date in ["02-02", "03-01", "03-09", "04-02", "05-01", "05-02", "05-03", "05-04", "05-05"] {
        run_a_day(&mut home, &format!("2026-{date}"));
    }
    let kept = ["03-01", "04-02", "05-01", "05-03", "05-04", "05-05"]
        .map(|day| format!("formd.2026-{day}.backup.db"));
    assert_eq!(files(&home, "backup"), kept);
    run_a_day(home.set("FORMD_BACKUP__KEEP", "0"), "2026-05-06");
    assert_eq!(files(&home, "backup"), kept);

    // Those of a store that was lost outlive any number of the new one's.
    std::fs::remove_file(home.path("data/formd.db")).unwrap();
    says(&home.fails("status"), &["was lost", &kept[5]]);
    says(&Daemon::start(&home).log(), &["started anew", &kept[5]]);
    home.set("FORMD_BACKUP__KEEP", "1").ok("log today ride --duration 1h");
    (7..10).for_each(|date| run_a_day(&mut home, &format!("2026-05-0{date}")));
    says(&home.run("status").out, &["was lost", &kept[5]]);
    assert_eq!(files(&home, "backup")[..6], kept);
    assert_eq!(files(&home, "backup")[6..], ["formd.2026-05-07.backup.db", "formd.2026-05-09.backup.db"]);
}

#[test]
fn damage_is_named_with_the_way_out_and_the_damaged_file_is_kept() {
    let garble: fn(&Home) = |home| {
        let database = Connection::open(home.path("data/formd.db")).unwrap();
        database.execute_batch("UPDATE recordings SET fact = '{7}'").unwrap();
    };
    let overwrite: fn(&Home) = |home| drop(home.write("data/formd.db", [7; 20_000]));
    for damage in [garble, overwrite] {
        let (mut home, _) = backed_up();
        run_a_day(&mut home, TODAY);
        let before = home.judgments();
        damage(&home);
        says(&home.fails("judge"), &["is damaged", "formd restore", "formd.2026-06-15.backup.db"]);
        home.ok("restore data/formd.2026-06-15.backup.db");
        assert_eq!(home.judgments(), before);
        assert_eq!(files(&home, "before-restore").len(), 1);
    }
}

#[test]
fn damage_that_no_judging_meets_is_found_by_the_daily_backup() {
    let (mut home, _) = backed_up();
    run_a_day(&mut home, TODAY);
    let page = &home.select("SELECT CAST(rootpage AS TEXT) FROM sqlite_schema WHERE name = 'records'")[0];
    let start = (page.parse::<usize>().unwrap() - 1) * 8192;
    let mut bytes = std::fs::read(home.path("data/formd.db")).unwrap();
    // A page that points to others has the last of those here.
    bytes[start + 8..start + 12].fill(0xff);
    home.write("data/formd.db", bytes);
    run_a_day(&mut home, "2026-06-16");
    says(&home.fails("status"), &["daily backup failed", "damaged", "formd.2026-06-15.backup.db"]);
    assert_eq!(files(&home, "backup.db"), ["formd.2026-06-15.backup.db"]);
    home.ok("restore data/formd.2026-06-15.backup.db");
    home.ok("status");
}

#[test]
fn a_backup_that_a_wrong_clock_dated_does_not_pass_for_the_newest() {
    let (mut home, _) = backed_up();
    run_a_day(&mut home, "2036-01-01");
    run_a_day(&mut home, TODAY);
    assert_eq!(files(&home, "backup"), ["formd.2026-06-15.backup.db"]);
}
