//! Where the output goes: a terminal of any width, a full disk, a reader that has left.

use std::fs::File;
use std::io::Read;
use std::process::Stdio;

use nix::pty::{Winsize, openpty};

use crate::support::{Home, Ran, says};

fn with_a_plan() -> Home {
    let home = Home::at("2026-06-15");
    home.plan("2026-06-14,Easy 8 km along the river and back through the old town\n");
    home
}

fn on_a_terminal(home: &Home, columns: u16, line: &str) -> String {
    let terminal =
        openpty(&Winsize { ws_row: 0, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }, None).unwrap();
    let mut command = home.program("setsid");
    // In a session of its own, or it would ask the terminal that runs the tests.
    command.args(["--wait", crate::support::BINARY]).args(line.split(' ')).stdout(terminal.slave);
    assert!(command.status().unwrap().success());
    let mut shown = [0; 4096];
    let length = File::from(terminal.master).read(&mut shown).unwrap();
    String::from_utf8_lossy(&shown[..length]).into_owned()
}

#[test]
fn a_table_wraps_to_a_terminal_unless_it_reports_no_width() {
    let home = with_a_plan();
    let whole = "Easy 8 km along the river and back through the old town";
    says(&on_a_terminal(&home, 0, "plan show"), &[whole]);
    let narrow = on_a_terminal(&home, 60, "plan show");
    assert!(narrow.contains("river") && !narrow.contains(whole), "{narrow}");
}

#[test]
fn output_that_cannot_be_written_is_a_failure_but_a_reader_that_has_left_is_none() {
    let home = with_a_plan();
    for line in ["brief", "call daily_snapshot", "plan show", "plan export", "history"] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        says(&Ran::of(home.command(line).stdout(full)).failed(), &["cannot write the output", "No space"]);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Ran::of(home.command(line).stdout(Stdio::from(writer))).ok();
    }
}
