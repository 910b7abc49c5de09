//! `formd run` as a service.

use std::os::unix::net::UnixDatagram;

use nix::sys::signal::Signal;

use crate::support::garmin::KEY;
use crate::support::server::Answer;
use crate::support::{Activity, Daemon, Home, eventually, project, says};

#[test]
fn it_syncs_on_schedule_serves_through_an_outage_and_recovers() {
    let (mut home, garmin) = Home::connected("2026-06-15");
    garmin.account().uploaded("2026-06-01", "2026-06-15 09:00");
    home.set("FORMD_GARMIN__SCHEDULE", "* * * * * *").plan("2026-06-15,Easy 8 km\n");
    let daemon = Daemon::start(&home);
    eventually("the first sync ends", || daemon.get("/healthz").status == 200);

    garmin.account().fail("/", usize::MAX, Answer::text(503, "<html>"));
    eventually("the outage shows", || daemon.get("/healthz").status == 503);
    says(&daemon.get("/").body, &["Easy 8 km", "stale"]);
    says(
        &daemon.get("/metrics").body,
        &["formd_stale 1", "# TYPE formd_sync_failures gauge", "route=\"/healthz\",status=\"200\""],
    );
    home.ok("log yesterday ride --duration 1h");

    garmin.account().activities.push(Activity::run("2026-06-15", 8.0));
    garmin.account().faults.clear();
    eventually("it recovers", || {
        daemon.get("/healthz").status == 200 && home.verdicts() == ["done on_target"]
    });
    assert_eq!(garmin.take_requests().iter().filter(|request| request.ends_with("/token")).count(), 1);
    assert!(!daemon.log().contains(KEY));
}

#[test]
fn it_takes_its_key_as_a_credential_and_talks_to_systemd() {
    let (mut home, garmin) = Home::connected("2026-06-15");
    let (socket, credentials) = (home.path("notify"), home.path("credentials"));
    let systemd = UnixDatagram::bind(&socket).unwrap();
    systemd.set_read_timeout(Some(std::time::Duration::from_secs(90))).unwrap();
    home.write("credentials/garmin-key", KEY);
    home.unset("GARMIN_PERSONAL_API_KEY");
    home.set("NOTIFY_SOCKET", &socket)
        .set("CREDENTIALS_DIRECTORY", &credentials)
        .set("FORMD_GARMIN__SCHEDULE", "0 0 1 1 *");
    let daemon = Daemon::start(&home);
    let hears = |word: &str| {
        let mut message = [0; 64];
        eventually(word, || {
            systemd.recv(&mut message).map(|length| message[..length].starts_with(word.as_bytes())).unwrap()
        });
    };
    hears("READY=1");
    hears("WATCHDOG=1");
    eventually("it has synced", || !home.json("status --json")["last_sync"].is_null());
    garmin.account().activities.push(Activity::run("2026-06-14", 8.0));
    daemon.signal(Signal::SIGHUP);
    eventually("a reload syncs", || home.all_activities()["totals"]["count"] == 1);
    assert_eq!(daemon.stop(), Some(0));
    hears("STOPPING=1");
}

#[test]
fn two_syncs_never_overlap() {
    let (home, garmin) = Home::connected("2026-06-15");
    garmin.account().fail("/token", 1, Answer::Never);
    let daemon = Daemon::start(&home);
    eventually("the daemon is syncing", || !garmin.take_requests().is_empty());
    let log = home.write("sync.log", "");
    let mut second = home
        .command("sync")
        .stdout(std::process::Stdio::null())
        .stderr(std::fs::File::create(&log).unwrap())
        .spawn()
        .unwrap();
    eventually("the second sync waits", || {
        std::fs::read_to_string(&log).unwrap().contains("waiting for another sync")
    });
    assert!(garmin.take_requests().is_empty());
    drop(daemon);
    assert!(second.wait().unwrap().success());
}

#[test]
fn the_demo_keeps_away_from_real_data_and_from_garmin() {
    let (mut home, garmin) = Home::connected("2026-06-15");
    home.ok("log yesterday run --distance 5km");
    says(&home.fails("demo"), &["real data"]);
    assert_eq!(home.all_activities()["totals"]["count"], 1);
    home.unset("FORMD_DATA_DIR");
    let shown = home.ok("demo");
    assert_eq!(shown, home.ok("demo"), "it is seeded, and can be run again");
    let daemon = Daemon::of(&home, home.command("demo --serve"));
    assert_eq!(daemon.get("/healthz").status, 200);
    home.fails("sync --data-dir .local/share/formd-demo");
    assert!(garmin.take_requests().is_empty());
}

#[test]
fn an_empty_store_says_where_the_demo_went() {
    let mut home = Home::at("2026-06-17");
    home.unset("FORMD_DATA_DIR");
    assert!(!home.ok("brief").contains("demo"));
    let way_in = format!("--data-dir {}", home.path(".local/share/formd-demo"));
    says(&home.ok("demo"), &[&format!("formd {way_in} brief")]);
    for command in ["brief", "status", "plan show", "plan export", "call race_outlook", "call daily_snapshot"]
    {
        let ran = home.run(command);
        says(&(ran.out + &ran.err), &[&way_in]);
    }
    says(&home.ok(&format!("{way_in} brief")), &["Marathon in 39 days"]);
    home.ok("log 2026-01-01 run --distance 5km");
    assert!(!home.ok("brief").contains("demo"));
}

#[test]
fn under_systemd_a_bad_setting_ends_it_for_good_and_says_why() {
    let mut home = Home::at("2026-06-15");
    home.write("config.toml", "http.token_file = 'missing'");
    assert_eq!(home.run("run").code, Some(1));
    let socket = home.path("notify");
    let systemd = UnixDatagram::bind(&socket).unwrap();
    let code = home.set("NOTIFY_SOCKET", &socket).run("run").code.unwrap();
    let unit = std::fs::read_to_string(project("systemd/formd.service")).unwrap();
    says(&unit, &[&format!("\nRestartPreventExitStatus={code}\n")]);
    let mut message = [0; 200];
    systemd.recv(&mut message).unwrap();
    says(&String::from_utf8_lossy(&message), &["STATUS=", "http.token_file"]);
}
