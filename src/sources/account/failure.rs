//! Why a request to an account brought nothing.

use std::time::Duration;

use reqwest::StatusCode;

use crate::model::source::Source;

#[derive(Debug)]
pub enum Failure {
    /// Asking again will not help. The text says what will.
    NeedsPerson(String),
    /// Nothing else will get through just now either.
    Unreachable(String),
    TimedOut,
    /// The wait is too long to sit out. It is a guess where the account has not told it.
    Limited {
        wait: Duration,
        is_told: bool,
    },
    /// The firewall in front of the account answered, which says nothing of the key.
    Blocked,
    /// `unserved` is for a path that the account does not offer, as against a thing that is gone.
    NotFound {
        unserved: bool,
    },
    Status(StatusCode),
    Unreadable(String),
}

impl Failure {
    /// Whether every other request would fail too.
    pub fn ends_the_pass(&self) -> bool {
        matches!(self, Failure::NeedsPerson(_) | Failure::Unreachable(_) | Failure::Limited { .. })
    }

    pub fn text(&self, source: Source) -> String {
        let name = source.title();
        match self {
            Failure::NeedsPerson(text) => text.clone(),
            Failure::Unreachable(why) => format!("{name} cannot be reached ({why})"),
            Failure::TimedOut => format!("{name} cannot be reached (no answer in time)"),
            Failure::Limited { wait, .. } => format!(
                "{name} answered 429 Too Many Requests, and is left alone for {} min",
                wait.as_secs().div_ceil(60)
            ),
            Failure::Blocked => format!(
                "the firewall in front of {name} turned this machine away (403 Forbidden); the key is not the cause"
            ),
            Failure::NotFound { .. } => format!("{name} answered 404 Not Found"),
            Failure::Status(status) => format!("{name} answered {status}"),
            Failure::Unreadable(why) => format!("{name}'s reply is not what was expected ({why})"),
        }
    }
}
