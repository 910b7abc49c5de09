//! Other people's clients, browser, parser and mail server, driven by the scripts in `tests/external`.
//! `.ci/run` installs them, and puts its Python and Node first on the PATH.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::http::{HOSTILE, with_hostile_names};
use crate::support::{BINARY, Daemon, Home, Ran, has, project, says, shared};

#[track_caller]
fn script(home: &Home, name: &str, arguments: &[&str]) -> String {
    let runner = if name.ends_with(".py") { "python3" } else { "node" };
    let ran = Ran::of(home.program(runner).arg(project("tests/external").join(name)).args(arguments));
    let printed = ran.out.clone();
    ran.ok();
    printed
}

fn demo() -> Home {
    let mut home = Home::at("2026-06-17");
    home.set("FORMD_MCP__RUN_SQL", "true").ok("demo");
    home
}

fn with_token(home: &mut Home) -> Daemon {
    let token = home.write("token", "open-sesame");
    Daemon::start(home.set("FORMD_HTTP__TOKEN_FILE", &token))
}

#[test]
#[ignore = "needs the official MCP SDKs"]
fn the_official_sdks_call_every_tool_on_both_transports() {
    let mut home = demo();
    let daemon = with_token(&mut home);
    let needed = json!({
        "get_metric_trend": { "metric": "hrv" }, "find_anomalies": { "metric": "resting_hr" }, "compare_periods": { "metric": "load" },
        "correlate": { "metric_a": "load", "metric_b": "hrv", "lag_days": 1 }, "daily_snapshot": { "date": "2026-06-16" },
        "run_sql": { "query": "SELECT kind, count(*) FROM judgments GROUP BY kind" },
    });
    for client in ["sdk_client.py", "sdk-client.ts"] {
        let printed =
            script(&home, client, &[BINARY, &daemon.url("/mcp"), "open-sesame", &needed.to_string()]);
        assert_eq!(printed, "stdio: 14 tools\nhttp: 14 tools\n", "{client}");
    }
}

#[test]
#[ignore = "needs the MCP conformance suite"]
fn the_conformance_scenarios_that_need_no_fixture_tools_pass() {
    let home = demo();
    let daemon = Daemon::start(&home);
    for scenario in [
        "server-initialize",
        "ping",
        "tools-list",
        "resources-list",
        "prompts-list",
        "dns-rebinding-protection",
    ] {
        let mut suite = home.program("node");
        suite.arg(project("tests/external/node_modules/.bin/conformance"));
        says(
            &Ran::of(suite.args(["server", "--url", &daemon.url("/mcp"), "--scenario", scenario])).ok(),
            &[" 0 failed"],
        );
    }
}

/// Leaves its screenshots in `target/screenshots`.
#[test]
#[ignore = "needs Chromium, and reads ../shared"]
fn every_page_works_in_a_browser() {
    let real = Home::at("2025-02-05T20:00:00Z");
    real.ok(&format!("import {}", shared("samples/export/runner-2025.zip")));
    let edited = demo();
    edited.ok("plan move 2026-06-20 2026-06-21");
    let triathlete = Home::at("2026-06-17");
    triathlete.ok("demo --athlete triathlete --years 10");
    for (name, mut home, largest) in [
        ("demo", edited, &["/plan?all=1"][..]),
        ("triathlete", triathlete, &["/trends?range=1y", "/trends?range=all"]),
        ("real", real, &[]),
        ("empty", Home::at("2026-06-17"), &[]),
        ("hostile", with_hostile_names(), &[]),
    ] {
        let daemon = with_token(&mut home);
        let with_repeats =
            home.call("query_activities", json!({ "repeats": true }))["activities"][0]["id"].clone();
        let newest = home.all_activities()["activities"][0]["id"].clone();
        let activity = with_repeats.as_str().or(newest.as_str()).map(|id| format!("/activity/{id}"));
        let (url, pictures) = (daemon.url(""), project("target/screenshots").join(name));
        let mut arguments = vec![&url, "open-sesame", pictures.to_str().unwrap()];
        arguments.extend(activity.as_deref().into_iter().chain(largest.iter().copied()));
        // Six pages are always driven, each in six settings.
        let views = (6 + arguments.len() - 3) * 6;
        says(&script(&home, "page.ts", &arguments), &[&format!("{views} views are sound")]);
    }
}

#[test]
#[ignore = "needs Python's icalendar"]
fn another_parser_reads_the_feed() {
    let home = with_hostile_names();
    home.ok("plan set yesterday 'Easy 9 km; flat, gentle, and with a name that is long enough to be folded 🏃🏃🏃'");
    let feed = home.write("plan.ics", Daemon::start(&home).get("/plan.ics").body);
    has(
        &serde_json::from_str(&script(&home, "read_calendar.py", &[&feed])).unwrap(),
        json!([
            { "date": "2026-06-14", "summary": "Easy 9 km; flat, gentle, and with a name that is long enough to be folded 🏃🏃🏃 [done, on target]" },
            { "date": "2026-06-15", "summary": HOSTILE[0] }, { "summary": HOSTILE[1] }, { "date": "2026-06-15" },
        ]),
    );
}

#[test]
#[ignore = "needs aiosmtpd"]
fn mail_goes_over_tls_with_a_password_as_text_and_html() {
    let mut home = with_hostile_names();
    let (authority, password) = (home.path("authority.pem"), home.write("password", "hunter2\n"));
    let mut server = home.program("python3");
    server.arg(project("tests/external/mail_server.py")).args([&authority, "athlete", "hunter2"]);
    let mut server =
        server.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    // This address leads to this machine too, but is not taken for it.
    let settings = format!(
        "[brief.email]\nhost = '0.0.0.0'\nport = {}\nuser = 'athlete'\npassword_file = '{password}'\nfrom = 'formd@example.org'\nto = 'a@example.org, b@example.org'\n",
        lines.next().unwrap()
    );
    home.write("config.toml", settings);
    let untrusted = home.fails("brief --send");
    assert!(untrusted.contains("certificate") && !untrusted.contains("hunter2"), "{untrusted}");
    home.set("FORMD_BRIEF__EMAIL__HOST", "localhost").ok("brief --send");
    says(&lines.next().unwrap(), &["TSB"]);
    home.unset("FORMD_BRIEF__EMAIL__HOST");
    home.set("SSL_CERT_FILE", &authority).ok("brief --send");
    let mail: Value = serde_json::from_str(&lines.next().unwrap()).unwrap();
    has(&mail, json!({ "recipients": ["a@example.org", "b@example.org"], "bcc": null }));
    says(mail["subject"].as_str().unwrap(), &["Mon 15 Jun", HOSTILE[0]]);
    says(mail["text"].as_str().unwrap(), &["TSB", HOSTILE[1]]);
    says(mail["html"].as_str().unwrap(), &["TSB", "&lt;script&gt;"]);
    drop(server.stdin.take());
    server.wait().unwrap();
}

#[test]
#[ignore = "needs SciPy"]
fn the_reference_statistics_are_what_scipy_gives() {
    let kept = std::fs::read_to_string(project("tests/it/reference_statistics.json")).unwrap();
    assert_eq!(script(&Home::at("2026-06-15"), "reference_statistics.py", &[]), kept);
}
