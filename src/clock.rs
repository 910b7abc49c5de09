//! The only source of "now" and of the host's time zone.

use std::time::Instant;

use anyhow::{Context, Result};
use chrono::{DateTime, SubsecRound, Utc};
use chrono_tz::Tz;

use crate::model::day::{Day, Moment};

#[derive(Debug, Clone, Copy)]
pub struct Clock {
    /// Where `FORMD_NOW` started the clock, and when.
    set: Option<(Moment, Instant)>,
}

impl Clock {
    pub fn from_environment() -> Result<Clock> {
        let Some(text) = std::env::var("FORMD_NOW").ok().filter(|text| !text.is_empty()) else {
            return Ok(Clock { set: None });
        };
        let start = DateTime::parse_from_rfc3339(&text)
            .ok()
            .filter(|start| Day::checked(start.date_naive()).is_some());
        let start =
            start.with_context(|| format!("FORMD_NOW is {text:?}; write it like 2026-06-22T07:00:00Z"))?;
        Ok(Clock::starting_at(start.to_utc()))
    }

    pub fn starting_at(start: Moment) -> Clock {
        Clock { set: Some((start, Instant::now())) }
    }

    #[expect(clippy::disallowed_methods, reason = "the one reading of the wall clock")]
    pub fn now(&self) -> Moment {
        self.set.map_or_else(Utc::now, |(start, since)| start + since.elapsed()).trunc_subsecs(0)
    }
}

pub fn host_zone() -> Tz {
    let named = std::env::var("TZ").ok().and_then(|name| name.trim_start_matches(':').parse().ok());
    named.or_else(|| iana_time_zone::get_timezone().ok()?.parse().ok()).unwrap_or(chrono_tz::UTC)
}
