//! The service's surroundings: users, disks, clocks, units and packages. These need root or other programs.

use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{Activity, BINARY, Daemon, Home, Ran, eventually, fit, project, says, shared};

const TODAY: &str = "2026-06-15";
/// Numbers that need no entry in the system's lists of users.
const SERVICE: u32 = 61_001;
const MEMBER: u32 = 61_002;

fn chmod(path: &str, mode: u32) {
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}

/// A data folder as the package leaves it, and a copy of the binary that any user can reach.
fn as_installed(home: &Home) {
    chmod(&home.path(""), 0o755);
    std::fs::create_dir(home.path("data")).unwrap();
    chown(home.path("data"), Some(SERVICE), Some(SERVICE)).unwrap();
    chmod(&home.path("data"), 0o750);
    // By another process, so that no thread of ours holds the file open for writing when it is run.
    Ran::of(home.program("cp").args([BINARY, "formd"])).ok();
}

fn as_user(home: &Home, user: u32, group: u32, line: &str) -> Command {
    let mut command = home.program(&home.path("formd"));
    command.args(line.split(' ')).uid(user).gid(group);
    command
}

#[test]
#[ignore = "needs root"]
fn the_group_reads_after_a_clean_stop_and_sudo_locks_no_one_out() {
    let home = Home::at(TODAY);
    as_installed(&home);
    chmod(&home.write("private.csv", "date,workout\n2026-06-14,Easy 8 km\n"), 0o600);
    home.ok("plan import private.csv");
    assert_eq!(Daemon::of(&home, as_user(&home, SERVICE, SERVICE, "run")).stop(), Some(0));
    says(&Ran::of(&mut as_user(&home, MEMBER, SERVICE, "brief")).ok(), &["Easy 8 km: missed"]);
    says(
        &Ran::of(&mut as_user(&home, MEMBER, SERVICE, "log today run --load 5")).failed(),
        &["sudo formd", "log today run --load 5"],
    );
    says(&Ran::of(&mut as_user(&home, MEMBER, MEMBER, "brief")).failed(), &["join the group"]);

    chmod(&home.write("private.fit", fit::repeats("2026-06-01 08:00", &[250.0])), 0o600);
    for command in ["import private.fit", "log yesterday run --distance 8km", "brief", "backup copy.db"] {
        home.ok(command);
    }
    std::fs::remove_file(home.path("data/formd.db")).unwrap();
    chmod(&home.write("data/formd.db", std::fs::read(home.path("copy.db")).unwrap()), 0o640);
    home.ok("restore copy.db");
    for file in std::fs::read_dir(home.path("data")).unwrap().map(|file| file.unwrap().metadata().unwrap()) {
        assert_eq!((file.uid(), file.gid(), file.mode() & 0o777), (SERVICE, SERVICE, 0o640));
    }
    Ran::of(&mut as_user(&home, SERVICE, SERVICE, "judge")).ok();
    says(&Ran::of(&mut as_user(&home, MEMBER, SERVICE, "brief")).ok(), &["Easy 8 km: done"]);
}

/// Starts a daemon on a store that cannot be written, lets a run arrive, and then mends the store.
fn outlasts(prepare: impl Fn(&Home) -> Command, set_broken: impl Fn(&Home, bool), advice: &str) {
    let (mut home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded("2026-06-01", "2026-06-15 09:00");
    let command = prepare(home.set("FORMD_GARMIN__SCHEDULE", "* * * * * *"));
    home.plan("2026-06-15,Easy 8 km\n");
    home.ok("sync");
    // Keeps the WAL's index in place, as a running daemon's own readers do.
    let reader = home.database();
    reader.query_row("PRAGMA schema_version", [], |_| Ok(())).unwrap();
    set_broken(&home, true);
    garmin.account().activities.push(Activity::run(TODAY, 8.0));
    let daemon = Daemon::of(&home, command);
    eventually("the daemon notices", || daemon.log().contains("ERROR"));
    says(&home.fails("status"), &[advice]);
    says(&daemon.get("/").body, &["Easy 8 km", advice]);
    says(&daemon.get("/metrics").body, &["formd_stale 1"]);
    assert_eq!(daemon.get("/healthz").status, 503);
    assert_eq!(home.progress()["freshness"]["stale"], true);
    set_broken(&home, false);
    eventually("it recovers", || home.verdicts() == ["done on_target"] && home.run("status").code == Some(0));
    eventually("it says so", || daemon.get("/healthz").status == 200);
    assert_eq!(home.select("PRAGMA integrity_check"), ["ok"]);
}

#[test]
#[ignore = "needs root"]
fn a_daemon_that_starts_on_a_read_only_folder_writes_once_it_can() {
    let (mut home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded("2026-06-01", "2026-06-15 09:00");
    as_installed(&home);
    home.set("FORMD_GARMIN__SCHEDULE", "* * * * * *").plan("2026-06-15,Easy 8 km\n");
    home.ok("sync");
    Ran::of(home.program("chmod").args(["-R", "a-w", "data"])).ok();
    let daemon = Daemon::of(&home, as_user(&home, SERVICE, SERVICE, "run"));
    eventually("it says so", || daemon.get("/healthz").status == 503);
    says(&daemon.get("/").body, &["Easy 8 km", "cannot write"]);
    garmin.account().activities.push(Activity::run(TODAY, 8.0));
    Ran::of(home.program("chmod").args(["-R", "u+w", "data"])).ok();
    eventually("it recovers", || {
        home.verdicts() == ["done on_target"] && daemon.get("/healthz").status == 200
    });
}

#[test]
#[ignore = "needs root"]
fn settings_that_root_writes_are_readable_by_the_service() {
    let home = Home::at(TODAY);
    as_installed(&home);
    home.ok("init --source none --config second/config.toml");
    Ran::of(&mut as_user(&home, SERVICE, SERVICE, "judge --config second/config.toml")).ok();
}

#[test]
#[ignore = "needs root"]
fn the_daemon_outlasts_a_read_only_database() {
    let prepare = |home: &Home| {
        as_installed(home);
        as_user(home, SERVICE, SERVICE, "run")
    };
    let protect =
        |home: &Home, broken| chmod(&home.path("data/formd.db"), if broken { 0o440 } else { 0o640 });
    outlasts(prepare, protect, "permissions");
}

#[test]
#[ignore = "needs root"]
fn the_daemon_outlasts_a_full_disk() {
    // The mount is this thread's and its children's alone, and ends with them.
    nix::sched::unshare(nix::sched::CloneFlags::CLONE_NEWNS).unwrap();
    let shell = |home: &Home, script: &str| Ran::of(home.program("sh").args(["-c", script])).ok();
    let prepare = |home: &Home| {
        shell(home, "mount --make-rprivate / && mkdir data && mount -t tmpfs -o size=8m tmpfs data");
        home.command("run")
    };
    let fill = |home: &Home, full| {
        _ = shell(home, if full { "! cat /dev/zero > data/ballast" } else { "rm data/ballast" })
    };
    outlasts(prepare, fill, "free some space");
}

#[test]
#[ignore = "needs faketime"]
fn the_daemon_follows_a_clock_that_jumps_under_it() {
    let (mut home, garmin) = Home::connected(TODAY);
    garmin.account().uploaded("2026-06-01", "2026-06-14 09:00");
    home.plan("2026-06-14,Easy 8 km\n");
    home.unset("FORMD_NOW");
    let library = Ran::of(home.program("faketime").args(["now", "printenv", "LD_PRELOAD"])).ok();
    let mut command = home.set("FORMD_GARMIN__SCHEDULE", "* * * * * *").command("run");
    let clock = home.write("clock", "@2026-06-15 12:00:00");
    command.env("LD_PRELOAD", library.trim()).env("FAKETIME_TIMESTAMP_FILE", &clock);
    command
        .env("FAKETIME_NO_CACHE", "1")
        .env("FAKETIME_DONT_FAKE_MONOTONIC", "1")
        .env("FAKETIME_FORCE_MONOTONIC_FIX", "0");
    let _daemon = Daemon::of(&home, command);
    for (date, verdict) in
        [(TODAY, "pending awaiting_sync"), ("2027-06-15", "missed"), (TODAY, "pending awaiting_sync")]
    {
        std::fs::rename(home.write("next", format!("@{date} 12:00:00")), &clock).unwrap();
        eventually(date, || {
            home.rows("freshness")[0]["last_sync"].as_str().is_some_and(|at| at.starts_with(date))
        });
        assert_eq!(home.verdicts(), [verdict]);
    }
}

#[test]
#[ignore = "needs systemd-analyze"]
fn systemd_accepts_the_units_and_finds_them_tight() {
    let home = Home::at(TODAY);
    let units = ["formd.service", "formd-brief.service", "formd-brief.timer"].map(|name| {
        home.write(
            name,
            std::fs::read_to_string(project("systemd").join(name)).unwrap().replace("/usr/bin/formd", BINARY),
        )
    });
    assert_eq!(
        Ran::of(
            home.program("systemd-analyze")
                .args(["verify", "--man=no", "--recursive-errors=no"])
                .args(&units)
        )
        .ok(),
        ""
    );
    for service in &units[..2] {
        let report = Ran::of(home.program("systemd-analyze").args([
            "security",
            "--offline=true",
            "--threshold=15",
            service,
        ]))
        .ok();
        println!("{}", report.lines().last().unwrap());
    }
}

fn the_package_runs_the_demo_and_its_removal_keeps_the_data() {
    let built = Ran::of(&mut Command::new(project("packaging/build-deb")));
    let package = built.out.trim().to_owned();
    built.ok();
    let mut home = Home::at(TODAY);
    home.write("root/var/lib/dpkg/status", "");
    home.write("root/etc/passwd", "");
    let root = home.path("root");
    let dpkg = |home: &Home, action: &str, what: &str| {
        Ran::of(home.program("dpkg").args([
            "--root",
            &root,
            "--force-script-chrootless",
            "--force-depends",
            "--log=dpkg.log",
            action,
            what,
        ]))
        .ok()
    };
    Ran::of(home.program("lintian").args(["--fail-on", "error", &package])).ok();
    dpkg(&home, "--install", &package);
    for file in [
        "lib/systemd/system/formd.service",
        "usr/share/man/man1/formd.1.gz",
        "usr/share/bash-completion/completions/formd",
    ] {
        assert!(std::fs::exists(format!("{root}/{file}")).unwrap(), "{file}");
    }
    says(&std::fs::read_to_string(format!("{root}/etc/passwd")).unwrap(), &["formd:", "formd-brief:"]);
    home.set("FORMD_CONFIG", &format!("{root}/etc/formd/config.toml"))
        .set("FORMD_DATA_DIR", &format!("{root}/var/lib/formd"));
    chmod(&home.path(""), 0o755);
    says(&Ran::of(home.program(&format!("{root}/usr/bin/formd")).arg("demo")).ok(), &["TSB"]);
    imports_a_real_export(&format!("{root}/usr/bin/formd"));
    dpkg(&home, "--purge", "formd");
    assert!(!std::fs::exists(format!("{root}/usr/bin/formd")).unwrap());
    assert_ne!(std::fs::metadata(format!("{root}/var/lib/formd/formd.db")).unwrap().uid(), 0);
}

fn cargo_installs_it_from_git() {
    let home = Home::at(TODAY);
    let url = format!("file://{}", project("").display());
    let mut install = Command::new("cargo");
    install.args(["install", "--locked", "--git", &url, "--root", &home.path("root"), "--target-dir"]);
    Ran::of(install.arg(project("target"))).ok();
    says(&Ran::of(home.program(&home.path("root/bin/formd")).arg("demo")).ok(), &["TSB"]);
    imports_a_real_export(&home.path("root/bin/formd"));
}

fn imports_a_real_export(installed: &str) {
    let home = Home::at(TODAY);
    Ran::of(home.program(installed).args(["import", &shared("samples/export/triathlete-2022.zip")])).ok();
    assert!(home.count() > 4000);
}

/// One after the other, since they share the release build's folder.
#[test]
#[ignore = "needs root, dpkg-dev, lintian and ../shared, and makes release builds"]
fn it_installs_from_git_and_as_a_package() {
    cargo_installs_it_from_git();
    the_package_runs_the_demo_and_its_removal_keeps_the_data();
}
