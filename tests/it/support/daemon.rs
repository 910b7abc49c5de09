//! A running `formd run`, and plain HTTP to it.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{Home, eventually};

pub struct Daemon {
    child: Child,
    log: String,
    pub address: String,
}

pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub headers: String,
    pub body: String,
}

impl Daemon {
    pub fn start(home: &Home) -> Daemon {
        Daemon::of(home, home.command("run"))
    }

    pub fn of(home: &Home, mut command: Command) -> Daemon {
        let log = home.write("daemon.log", "");
        let file = || std::fs::File::options().append(true).open(&log).unwrap();
        let child = command.stdout(file()).stderr(file()).spawn().unwrap();
        let mut daemon = Daemon { child, log, address: String::new() };
        eventually("the daemon serves", || {
            assert!(daemon.child.try_wait().unwrap().is_none(), "the daemon ended:\n{}", daemon.log());
            let address = daemon
                .log()
                .split_once("serving http://")
                .and_then(|(_, rest)| Some(rest.split_once(' ')?.0.to_owned()));
            address.map(|address| daemon.address = address).is_some()
        });
        daemon
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
    }

    /// Returns the exit status after SIGTERM.
    pub fn stop(mut self) -> Option<i32> {
        self.signal(Signal::SIGTERM);
        self.child.wait().unwrap().code()
    }

    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, &[], "")
    }

    pub fn request(&self, method: &str, path: &str, headers: &[&str], body: &str) -> Reply {
        let own_host = format!("Host: {}", self.address);
        let host = (!headers.iter().any(|header| header.starts_with("Host"))).then_some(own_host.as_str());
        let headers: String =
            headers.iter().copied().chain(host).map(|header| format!("{header}\r\n")).collect();
        let mut stream = TcpStream::connect(&self.address).unwrap();
        // A server that refuses a body may answer and hang up before all of it is sent.
        let _ = stream.write_all(
            format!("{method} {path} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len())
                .as_bytes(),
        );
        let mut reply = Vec::new();
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), headers: head.to_lowercase(), body: body.to_owned() }
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
