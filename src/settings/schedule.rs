//! When to sync.

use anyhow::{Result, anyhow};
use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};
use serde::Deserialize;

const EVERY_TEN_MINUTES: &str = "*/10 * * * *";

#[derive(Debug, Clone, Deserialize)]
#[serde(transparent)]
pub struct Schedule(pub String);

impl Default for Schedule {
    fn default() -> Schedule {
        Schedule(EVERY_TEN_MINUTES.to_owned())
    }
}

impl Schedule {
    /// `section` is where it was set, for the error.
    pub fn cron(&self, section: &str) -> Result<Cron> {
        let parser = CronParser::builder().seconds(Seconds::Optional).year(Year::Disallowed).build();
        parser.parse(&self.0).map_err(|error| {
            anyhow!(
                "{section}.schedule is {:?} ({error}); use five cron fields, such as {EVERY_TEN_MINUTES:?}",
                self.0
            )
        })
    }
}
