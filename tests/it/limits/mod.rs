//! Every limit of `docs/limits.md`, on both sides, under a cap on memory and processor time.
//! With `--nocapture`, each run prints what it took.

mod imports;
mod plans;
mod recordings;
mod serving;

use std::fs::File;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::support::{BINARY, Home, Ran, says};

const TODAY: &str = "2026-06-15";
const MIB: usize = 1 << 20;
const MOST_RESIDENT_MIB: usize = 200;

/// 512 MiB of address space and 60 s of processor time, either of which ends the process by a signal.
fn capped(home: &Home, line: &str) -> Command {
    let mut command = home.program("sh");
    command.args(["-c", r#"ulimit -v 524288; ulimit -t 60; exec "$0" "$@""#, BINARY]);
    command.args(shlex::split(line).unwrap());
    command
}

/// The most memory that a process has had so far. It is 0 once the process has ended.
fn peak_mib(process: u32) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    peak.map_or(0, |kib| kib.trim().parse::<usize>().unwrap() / 1024)
}

#[track_caller]
fn run(home: &Home, line: &str) -> Ran {
    let (out, err, began) = (home.path("out"), home.path("err"), Instant::now());
    let mut command = capped(home, line);
    let mut child =
        command.stdout(File::create(&out).unwrap()).stderr(File::create(&err).unwrap()).spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(peak_mib(child.id()));
        std::thread::sleep(Duration::from_millis(2));
    }
    println!("{peak:>4} MiB {:>5.1} s  {line:.60}", began.elapsed().as_secs_f64());
    assert!(peak <= MOST_RESIDENT_MIB, "{line:.60} took {peak} MiB");
    let text = |file| std::fs::read_to_string(file).unwrap();
    Ran { code: child.wait().unwrap().code(), out: text(out), err: text(err) }
}

#[track_caller]
fn given(command: &str, name: &str, contents: impl AsRef<[u8]>) -> Ran {
    let home = Home::at(TODAY);
    home.write(name, contents);
    run(&home, &format!("{command} {name}"))
}

#[track_caller]
fn refused(command: &str, name: &str, contents: impl AsRef<[u8]>, cause: &str) {
    says(&given(command, name, contents).failed(), &[name, cause]);
}

/// A file of this size is taken, and one more is refused.
#[track_caller]
fn edge<T: AsRef<[u8]>>(command: &str, name: &str, limit: usize, of_size: impl Fn(usize) -> T, cause: &str) {
    given(command, name, of_size(limit)).ok();
    refused(command, name, of_size(limit + 1), cause);
}

/// A text made up to a size with lines of spaces.
fn padded(text: &str, size: usize) -> String {
    let mut padded = text.to_owned() + &format!("{:999}\n", "").repeat((size - text.len()) / 1000);
    padded.push_str(&" ".repeat(size - padded.len()));
    padded
}
