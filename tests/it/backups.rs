//! Making backups, and putting them back.

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use crate::mcp::Client;
use crate::support::{Activity, Daemon, Home, day, says};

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
