//! Requests to formd, and accounts' replies to it.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::ops::Range;
use std::process::{Child, ChildStdin, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::{MIB, MOST_RESIDENT_MIB, TODAY, capped, padded, peak_mib, run};
use crate::support::server::Answer;
use crate::support::{Activity, Daemon, Home, eventually, items, says};

const MCP: [&str; 2] = ["Content-Type: application/json", "Accept: application/json, text/event-stream"];
const PING: &str = r#"{"jsonrpc":"2.0","id":1,"method":"ping"}"#;
const ENDLESS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

fn call(id: usize, tool: &str, arguments: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": { "name": tool, "arguments": arguments } })
        .to_string()
}

fn demo() -> Home {
    let mut home = Home::at(TODAY);
    home.set("FORMD_MCP__RUN_SQL", "true").ok("demo");
    home
}

/// Sends every line before any answer is read.
fn asked_over_stdio(home: &Home, lines: &[String]) -> Child {
    let hello = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": { "name": "a", "version": "1" } });
    let hello = json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello });
    let server = capped(home, "mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(server.stdin.as_ref().unwrap(), "{hello}\n{}", lines.join("\n")).unwrap();
    server
}

fn over_stdio(home: &Home, lines: &[String]) -> Vec<String> {
    let mut server = asked_over_stdio(home, lines);
    let answers = BufReader::new(server.stdout.take().unwrap()).lines().skip(1).take(lines.len());
    let answers = answers.map(|line| line.unwrap().chars().take(200).collect()).collect();
    let peak = peak_mib(server.id());
    println!("{peak:>4} MiB          mcp, with {} requests", lines.len());
    assert!((1..=MOST_RESIDENT_MIB).contains(&peak), "{peak} MiB");
    assert!(server.wait().unwrap().success());
    answers
}

#[test]
#[ignore = "takes a while in a debug build"]
fn thousands_of_calls_at_once_are_all_answered() {
    let calls: Vec<String> = (1..=5000).map(|id| call(id, "get_training_plan_progress", json!({}))).collect();
    let answers = over_stdio(&demo(), &calls);
    assert_eq!(answers.iter().filter(|answer| answer.contains("\"result\"")).count(), 5000);
}

#[test]
#[ignore = "reads only after a pause"]
fn a_slow_reader_gets_every_answer_after_its_input_has_ended() {
    let list = |id: usize| json!({ "jsonrpc": "2.0", "id": id, "method": "tools/list" }).to_string();
    let home = Home::at(TODAY);
    let mut server = asked_over_stdio(&home, &[1, 2, 3].map(list));
    drop(server.stdin.take());
    std::thread::sleep(Duration::from_secs(8));
    let written = String::from_utf8(server.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(written.lines().filter(|line| serde_json::from_str::<Value>(line).is_ok()).count(), 4);
}

#[test]
#[ignore = "reads only after a pause"]
fn input_is_read_ahead_so_far_and_the_rest_waits() {
    const LINE: usize = 128 * 1024;
    let request =
        |id: usize, method: &str| json!({ "jsonrpc": "2.0", "id": id, "method": method }).to_string();
    let home = Home::at(TODAY);
    // Their answers are not read, so the server stops taking requests.
    let lists: Vec<String> = (1..=100).map(|id| request(id, "tools/list")).collect();
    let mut server = asked_over_stdio(&home, &lists);
    let send = |mut input: ChildStdin, ids: Range<usize>| {
        std::thread::spawn(move || {
            ids.for_each(|id| writeln!(input, "{}{}", request(id, "ping"), " ".repeat(LINE - 100)).unwrap());
            input
        })
    };
    let within = send(server.stdin.take().unwrap(), 1000..1000 + 16 * MIB / LINE);
    eventually("16 MiB are taken", || within.is_finished());
    let past = send(within.join().unwrap(), 2000..2004);
    std::thread::sleep(Duration::from_secs(3));
    assert!(!past.is_finished());
    drop(past);
    let written = server.wait_with_output().unwrap().stdout;
    assert_eq!(written.lines().count(), 1 + lists.len() + 16 * MIB / LINE + 4);
}

#[test]
fn a_message() {
    let home = Home::at(TODAY);
    let of_size = |size: usize| format!("{PING}{}", " ".repeat(size - PING.len()));
    let daemon = Daemon::of(&home, capped(&home, "run"));
    let statuses =
        [0, 1].map(|more| daemon.request("POST", "/mcp", &MCP, &of_size(256 * 1024 + more)).status);
    assert_eq!(statuses, [200, 413]);
    says(&over_stdio(&home, &[of_size(256 * 1024 - 1)])[0], &["\"result\""]);
    says(&over_stdio(&home, &[of_size(256 * 1024 + 1)])[0], &["\"error\""]);
}

fn connect(daemon: &Daemon) -> TcpStream {
    let stream = TcpStream::connect(&daemon.address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(90))).unwrap();
    stream
}

fn ask(mut stream: &TcpStream, path: &str) -> std::io::Result<()> {
    stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())
}

fn status(mut stream: &TcpStream) -> std::io::Result<String> {
    let mut start = [0; 12];
    stream.read_exact(&mut start).map(|()| String::from_utf8_lossy(&start[9..]).into_owned())
}

#[test]
fn a_connection_past_the_limit_waits_until_an_idle_one_is_closed() {
    let home = Home::at(TODAY);
    let daemon = Daemon::of(&home, capped(&home, "run"));
    let served = || {
        let stream = connect(&daemon);
        ask(&stream, "/none").unwrap();
        assert_eq!(status(&stream).unwrap(), "404");
        stream
    };
    let is_closed = |mut stream: &TcpStream| {
        stream.set_nonblocking(true).unwrap();
        stream.read_to_end(&mut Vec::new()).is_ok()
    };
    let held: Vec<TcpStream> = (0..512).map(|_| served()).collect();
    assert!(!held.iter().any(is_closed));
    served();
    assert!(held.iter().any(is_closed));
}

#[test]
#[ignore = "waits out two timeouts"]
fn a_client_that_stops_reading_or_sending_loses_its_connection() {
    let home = demo();
    let daemon = Daemon::of(&home, capped(&home, "run"));
    let mut slow = connect(&daemon);
    write!(
        slow,
        "POST /mcp HTTP/1.1\r\nHost: localhost\r\n{}\r\nContent-Length: 99\r\n\r\n{{",
        MCP.join("\r\n")
    )
    .unwrap();
    let deaf = connect(&daemon);
    deaf.set_write_timeout(Some(Duration::from_secs(120))).unwrap();
    let ended = std::iter::repeat_with(|| ask(&deaf, "/plan?all=1")).find_map(Result::err).unwrap();
    assert!(matches!(ended.kind(), ErrorKind::ConnectionReset | ErrorKind::BrokenPipe), "{ended}");
    assert_eq!(status(&slow).unwrap(), "408");
}

#[test]
#[ignore = "waits for most of two timeouts"]
fn a_slow_client_inside_the_limits_is_served() {
    let home = Home::at(TODAY);
    let daemon = Daemon::of(&home, capped(&home, "run"));
    let mut slow = connect(&daemon);
    std::thread::sleep(Duration::from_secs(7));
    let (headers, length) = (MCP.join("\r\n"), PING.len());
    write!(slow, "POST /mcp HTTP/1.1\r\nHost: localhost\r\n{headers}\r\nContent-Length: {length}\r\n\r\n")
        .unwrap();
    std::thread::sleep(Duration::from_secs(16));
    slow.write_all(PING.as_bytes()).unwrap();
    assert_eq!(status(&slow).unwrap(), "200");
}

#[test]
fn a_query() {
    let home = demo();
    let query = |sql: &str| {
        run(
            &home,
            &format!("call run_sql {}", shlex::try_quote(&json!({ "query": sql }).to_string()).unwrap()),
        )
    };
    let table = |sql: &str| serde_json::from_str::<Value>(&query(sql).ok()).unwrap();
    query(&padded("SELECT 1", 10_000)).ok();
    says(&query(&padded("SELECT 1", 10_001)).failed(), &["10000 bytes"]);
    for (rows, is_cut) in [(200, false), (201, true)] {
        let answer = table(&format!("{ENDLESS} SELECT i FROM n LIMIT {rows}"));
        assert_eq!((items(&answer["rows"]).len(), &answer["truncated"]), (200, &json!(is_cut)));
    }
    for (bytes, is_cut) in [(100_000, false), (100_001, true)] {
        assert_eq!(table(&format!("SELECT printf('%.{bytes}c', 'x')"))["truncated"], is_cut);
    }
    let sorting = |mib: usize| {
        format!(
            "SELECT count(*) FROM ({ENDLESS} SELECT DISTINCT i || zeroblob(100000) FROM (SELECT i FROM n LIMIT {}))",
            mib * 10
        )
    };
    query(&sorting(40)).ok();
    says(&query(&sorting(80)).failed(), &["limit of size or memory"]);
    // Its time is all spent inside single calls of a function.
    let slow = "length(trim(printf('%.250000c', 'a'), printf('%.20000c', 'b') || 'a'))";
    says(&query(&format!("SELECT {}", [slow; 20].join(" + "))).failed(), &["limit of 2 s"]);
}

#[test]
fn heavy_queries_fail_alone() {
    let home = demo();
    let daemon = Daemon::of(&home, capped(&home, "run"));
    let heavy = call(
        1,
        "run_sql",
        json!({ "query": format!("{ENDLESS} SELECT zeroblob(200000) FROM n ORDER BY i") }),
    );
    let ordinary = call(2, "query_activities", json!({ "text": "run" }));
    std::thread::scope(|scope| {
        let queries = [(); 6].map(|()| scope.spawn(|| daemon.request("POST", "/mcp", &MCP, &heavy).body));
        while !queries.iter().all(|query| query.is_finished()) {
            says(&daemon.request("POST", "/mcp", &MCP, &ordinary).body, &["\"isError\":false"]);
        }
        queries.into_iter().for_each(|query| says(&query.join().unwrap(), &["over the limit"]));
    });
}

#[test]
fn an_accounts_reply() {
    let (home, garmin) = Home::connected(TODAY);
    garmin.account().fail("activitylist", 1, Answer::text(200, padded("[]", 16 * MIB)));
    run(&home, "sync").ok();
    garmin.account().fail("activitylist", usize::MAX, Answer::text(200, padded("[]", 16 * MIB + 1)));
    says(&run(&home, "sync").failed(), &["16 MiB"]);
}

#[test]
#[ignore = "waits for most of a timeout"]
fn an_accounts_slow_reply_is_waited_for() {
    let (home, garmin) = Home::connected(TODAY);
    let runs = Answer::text(200, json!([Activity::run("2026-06-14", 8.0).0]));
    garmin.account().fail("activitylist", 1, Answer::After(Duration::from_secs(25), runs.into()));
    run(&home, "sync").ok();
    assert_eq!(home.all_activities()["totals"]["count"], 1);
}
