//! A throwaway installation of formd, and the stand-ins that it talks to.

pub mod block;
mod daemon;
pub mod fit;
pub mod garmin;
pub mod intervals;
pub mod server;
pub mod track;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use chrono::{NaiveDate, TimeDelta};
use rusqlite::{Connection, OpenFlags};
use serde_json::{Value, json};
use tempfile::TempDir;

pub use daemon::Daemon;
pub use garmin::{Activity, Kind, StandIn};
pub use track::Track;

pub const BINARY: &str = env!("CARGO_BIN_EXE_formd");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn shared(path: &str) -> String {
    project("../shared").join(path).to_str().unwrap().to_owned()
}

pub fn shared_json(path: &str) -> Value {
    serde_json::from_slice(&std::fs::read(shared(path)).unwrap()).unwrap()
}

/// The date `offset` days after another.
pub fn day(base: &str, offset: i64) -> String {
    (base.parse::<NaiveDate>().unwrap() + TimeDelta::days(offset)).to_string()
}

/// The deadline is generous: it is there to end a hang, not to measure speed.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Asserts that every field of `expected` has that value in `actual`. Null stands for absent too.
#[track_caller]
pub fn has(actual: &Value, expected: Value) {
    fn holds(actual: &Value, expected: &Value) -> bool {
        match expected {
            Value::Object(fields) => fields.iter().all(|(name, value)| holds(&actual[name], value)),
            Value::Array(items) => actual.as_array().is_some_and(|all| {
                all.len() == items.len() && all.iter().zip(items).all(|(a, b)| holds(a, b))
            }),
            Value::Number(number) => actual.as_f64() == number.as_f64(),
            _ => actual == expected,
        }
    }
    assert!(holds(actual, &expected), "expected {expected}\nin {actual:#}");
}

#[track_caller]
pub fn near(actual: &Value, expected: f64, within: f64) {
    assert!(
        actual.as_f64().is_some_and(|actual| (actual - expected).abs() <= within),
        "{actual} is not {expected} ± {within}"
    );
}

#[track_caller]
pub fn says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("{list} is not a list"))
}

pub fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    // As a stream, like Garmin's own archives: each member's size follows its data.
    let mut archive = zip::ZipWriter::new_stream(Vec::new());
    for (name, bytes) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ran { code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}{}", self.out, self.err);
        self.out + &self.err
    }

    #[track_caller]
    pub fn failed(self) -> String {
        assert!(matches!(self.code, Some(1 | 2)), "exit {:?}: {}{}", self.code, self.out, self.err);
        self.out + &self.err
    }
}

pub struct Home {
    folder: TempDir,
    variables: BTreeMap<String, String>,
}

impl Home {
    /// `now` is an instant, or a date for noon on it.
    pub fn at(now: &str) -> Home {
        let mut home = Home { folder: TempDir::new().unwrap(), variables: BTreeMap::new() };
        let (config, data, folder) = (home.write("config.toml", ""), home.path("data"), home.path(""));
        home.set("FORMD_CONFIG", &config).set("FORMD_DATA_DIR", &data).set("HOME", &folder).set("TZ", "UTC");
        // Nothing listens here, so a test that forgets its stand-in still reaches no one.
        home.set("GARMIN_PERSONAL_API_BASE_URL", "http://127.0.0.1:1")
            .set("FORMD_HTTP__LISTEN", "127.0.0.1:0");
        home.set("FORMD_INTERVALS__URL", "http://127.0.0.1:1")
            .set("FORMD_INTERVALS__REQUESTS_PER_MINUTE", "1000000");
        home.set("FORMD_GARMIN__REQUESTS_PER_MINUTE", "1000000").now(now);
        home
    }

    pub fn connected(now: &str) -> (Home, StandIn) {
        Home::connected_to(Kind::Garmin, now)
    }

    pub fn connected_to(kind: Kind, now: &str) -> (Home, StandIn) {
        let (mut home, site) = (Home::at(now), StandIn::start(kind));
        home.connect(&site);
        (home, site)
    }

    pub fn connect(&mut self, site: &StandIn) {
        if site.kind == Kind::Garmin {
            self.set("GARMIN_PERSONAL_API_BASE_URL", &site.url()).set("GARMIN_PERSONAL_API_KEY", garmin::KEY);
        } else {
            let key_file = self.write("intervals-key", intervals::KEY);
            self.set("FORMD_INTERVALS__URL", &site.url()).set("FORMD_INTERVALS__KEY_FILE", &key_file);
        }
    }

    /// Runs a command with this on its standard input.
    pub fn typing(&self, line: &str, typed: &str) -> Ran {
        Ran::of(self.command(line).stdin(std::fs::File::open(self.write("typed", typed)).unwrap()))
    }

    pub fn count(&self) -> u64 {
        self.all_activities()["totals"]["count"].as_u64().unwrap()
    }

    pub fn set(&mut self, name: &str, value: &str) -> &mut Home {
        self.variables.insert(name.to_owned(), value.to_owned());
        self
    }

    pub fn unset(&mut self, name: &str) {
        self.variables.remove(name);
    }

    pub fn now(&mut self, now: &str) -> &mut Home {
        self.set("FORMD_NOW", &if now.len() == 10 { format!("{now}T12:00:00Z") } else { now.to_owned() })
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(Path::new(&path).parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Another program, in this installation's folder and environment.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.variables).env("PATH", std::env::var("PATH").unwrap());
        command.current_dir(self.folder.path()).stdin(Stdio::null());
        command
    }

    /// `line` is split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(line).ok()
    }

    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        self.run(line).failed()
    }

    pub fn json(&self, line: &str) -> Value {
        let ran = self.run(line);
        serde_json::from_str(&ran.out).unwrap_or_else(|_| panic!("{line}: {}{}", ran.out, ran.err))
    }

    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        self.json(&format!("call {tool} {}", shlex::try_quote(&arguments.to_string()).unwrap()))
    }

    #[track_caller]
    pub fn refuses(&self, tool: &str, arguments: Value) -> String {
        self.fails(&format!("call {tool} {}", shlex::try_quote(&arguments.to_string()).unwrap()))
    }

    pub fn progress(&self) -> Value {
        self.call("get_training_plan_progress", json!({}))
    }

    pub fn advice(&self) -> Value {
        self.call("training_advice", json!({}))
    }

    pub fn load(&self) -> Value {
        self.call("training_load_status", json!({}))
    }

    pub fn all_activities(&self) -> Value {
        self.call("query_activities", json!({ "from": "1990-01-01", "limit": 10_000 }))
    }

    /// The whole answer for the newest activity of a day.
    pub fn activity_on(&self, date: &str) -> Value {
        let listed = self.call("query_activities", json!({ "from": date, "to": date }));
        self.call("query_activities", json!({ "id": listed["activities"][0]["id"] }))["activities"][0].take()
    }

    /// Imports each as a FIT file.
    #[track_caller]
    pub fn record(&self, tracks: &[Track]) -> String {
        let names: Vec<String> =
            tracks.iter().map(|track| self.write(&format!("{}.fit", track.began()), track.fit())).collect();
        self.ok(&format!("import {}", names.join(" ")))
    }

    /// Imports rows of `date,workout`.
    #[track_caller]
    pub fn plan(&self, rows: &str) -> String {
        self.write("plan.csv", format!("date,workout\n{rows}"));
        self.ok("plan import plan.csv")
    }

    /// Imports activities as a file of Garmin's export.
    pub fn import(&self, activities: &[Activity]) -> String {
        self.write("me_0_summarizedActivities.json", garmin::export(activities));
        self.ok("import me_0_summarizedActivities.json")
    }

    pub fn database(&self) -> Connection {
        Connection::open_with_flags(self.path("data/formd.db"), OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap()
    }

    /// The one text column of a query's rows.
    pub fn select(&self, sql: &str) -> Vec<String> {
        let database = self.database();
        let mut statement = database.prepare(sql).unwrap();
        statement.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }

    /// The rows of a kind: each one's `detail`, with `date`, `subject`, `label` and `value` added.
    pub fn rows(&self, kind: &str) -> Vec<Value> {
        let sql = format!(
            "SELECT json_set(detail, '$.date', date, '$.subject', subject, '$.label', label, '$.value', value)
             FROM judgments WHERE kind = '{kind}' ORDER BY date, subject"
        );
        self.select(&sql).iter().map(|row| serde_json::from_str(row).unwrap()).collect()
    }

    pub fn row(&self, kind: &str, date: &str, subject: &str) -> Value {
        self.rows(kind)
            .into_iter()
            .find(|row| row["date"] == date && row["subject"] == subject)
            .unwrap_or_default()
    }

    /// Each plan day as its verdict, execution, intensity and the day of the month that it moved to.
    pub fn verdicts(&self) -> Vec<String> {
        let describe = |row: Value| {
            let labels =
                ["label", "execution", "intensity"].map(|field| row[field].as_str().map(str::to_owned));
            let moves = [("moved_to", "to"), ("likely_done_on", "likely")];
            let moves =
                moves.map(|(field, word)| row[field].as_str().map(|date| format!("{word} {}", &date[8..])));
            labels.into_iter().chain(moves).flatten().collect::<Vec<_>>().join(" ")
        };
        self.rows("plan_day").into_iter().map(describe).collect()
    }

    /// Every judgment but the one that holds the time of judging.
    pub fn judgments(&self) -> Vec<String> {
        self.select("SELECT concat_ws('|', kind, date, subject, label, value, detail) FROM judgments WHERE kind != 'freshness' ORDER BY 1")
    }

    /// Whether a text is anywhere in the database's files.
    pub fn stores(&self, text: &str) -> bool {
        let files = std::fs::read_dir(self.path("data"))
            .unwrap()
            .map(|file| std::fs::read(file.unwrap().path()).unwrap());
        files.into_iter().any(|bytes| bytes.windows(text.len()).any(|window| window == text.as_bytes()))
    }
}
