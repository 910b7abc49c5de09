//! The config file and its variables. `config/config.toml` documents every key.

mod check;
pub mod locations;
mod schedule;
pub mod secret;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use chrono::Weekday;
use chrono_tz::Tz;
use config::{Config, ConfigError, Environment, File, FileFormat};
use serde::Deserialize;

use crate::model::account::{Connection, Profile};
use crate::model::day::Day;
use crate::model::facts::{LoadModel, Rules};
use crate::model::thresholds::Limits;
use crate::model::units::{Bpm, PoolUnit, Unit, Units};
pub use schedule::Schedule;
use secret::Secret;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub athlete: Athlete,
    pub garmin: Garmin,
    pub intervals: Intervals,
    pub sync: Syncing,
    pub backup: Backup,
    pub load: Load,
    pub grading: Grading,
    pub plan: Plan,
    pub http: Http,
    pub mcp: Mcp,
    pub brief: Brief,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Athlete {
    pub timezone: Option<Tz>,
    pub units: Option<Unit>,
    pub pool_units: Option<PoolUnit>,
    pub week_starts: Option<Weekday>,
    pub max_hr: Option<f64>,
    pub resting_hr: Option<f64>,
    pub threshold_hr: Option<f64>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Garmin {
    pub key_file: Option<PathBuf>,
    pub enabled: bool,
    pub url: Option<Secret>,
    pub schedule: Schedule,
    pub requests_per_minute: f64,
    pub key_expires: Option<Day>,
}

impl Default for Garmin {
    fn default() -> Garmin {
        Garmin {
            key_file: None,
            enabled: true,
            url: None,
            schedule: Schedule::default(),
            requests_per_minute: 80.0,
            key_expires: None,
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Intervals {
    pub key_file: Option<PathBuf>,
    pub enabled: bool,
    pub url: Option<Secret>,
    pub plan: bool,
    pub schedule: Option<Schedule>,
    pub requests_per_minute: f64,
}

impl Default for Intervals {
    fn default() -> Intervals {
        Intervals {
            key_file: None,
            enabled: true,
            url: None,
            plan: false,
            schedule: None,
            requests_per_minute: 480.0,
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Syncing {
    pub files_per_pass: usize,
}

impl Default for Syncing {
    fn default() -> Syncing {
        Syncing { files_per_pass: 50 }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Backup {
    pub keep: usize,
}

impl Default for Backup {
    fn default() -> Backup {
        Backup { keep: 3 }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Load {
    pub model: Option<LoadModel>,
    pub ctl_days: Option<f64>,
    pub atl_days: Option<f64>,
    pub initial: Option<f64>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grading {
    pub move_days: Option<f64>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    pub source: Option<Secret>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Http {
    pub listen: SocketAddr,
    pub token_file: Option<PathBuf>,
    pub allowed_hosts: Vec<String>,
}

impl Default for Http {
    fn default() -> Http {
        Http { listen: ([127, 0, 0, 1], 8765).into(), token_file: None, allowed_hosts: Vec::new() }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mcp {
    pub run_sql: bool,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Brief {
    pub file: Option<PathBuf>,
    pub webhook_url: Option<Secret>,
    pub ntfy_url: Option<Secret>,
    pub email: Email,
    pub model: Model,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Email {
    pub host: Option<String>,
    pub port: Option<u16>,
    pub user: Option<String>,
    pub password_file: Option<PathBuf>,
    pub from: Option<String>,
    pub to: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Model {
    pub url: Option<Secret>,
    pub name: Option<String>,
    pub key_file: Option<PathBuf>,
    pub timeout_seconds: Option<f64>,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read {}", path.display())]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error(transparent)]
    Invalid(#[from] anyhow::Error),
}

impl Settings {
    /// Reads the file, if there is one, and lays `FORMD_SECTION__KEY` variables over it.
    pub fn load(file: Option<&Path>) -> Result<Settings, LoadError> {
        let read = |path: &Path| {
            std::fs::read_to_string(path)
                .map_err(|source| LoadError::Unreadable { path: path.to_owned(), source })
        };
        Ok(Settings::parse(file.map(read).transpose()?.as_deref(), file)?)
    }

    fn parse(text: Option<&str>, file: Option<&Path>) -> Result<Settings> {
        let mut builder = Config::builder();
        if let Some(text) = text {
            builder = builder.add_source(File::from_str(text, FileFormat::Toml));
        }
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let mut variables: config::Map<_, _> = variables.filter(|(name, _)| name.contains("__")).collect();
        if let Some(hosts) = variables.remove("FORMD_HTTP__ALLOWED_HOSTS") {
            let hosts = hosts.split([',', ' ', '[', ']', '"']).filter(|host| !host.is_empty());
            builder = builder.set_override("http.allowed_hosts", hosts.collect::<Vec<_>>())?;
        }
        let environment =
            Environment::with_prefix("FORMD").prefix_separator("_").separator("__").ignore_empty(true);
        let loaded =
            builder.add_source(environment.source(Some(variables))).build().and_then(Config::try_deserialize);
        let place = || {
            file.map_or("the FORMD_ variables".to_owned(), |file| {
                format!("{} or the FORMD_ variables", file.display())
            })
        };
        let settings: Settings =
            loaded.map_err(without_quoted_lines).with_context(|| format!("bad setting in {}", place()))?;
        settings.check().with_context(|| format!("bad setting in {}", place()))?;
        Ok(settings)
    }

    pub fn rules(&self, profile: Profile, connections: Vec<Connection>) -> Rules {
        let (athlete, default) = (&self.athlete, Rules::default());
        Rules {
            timezone: athlete.timezone.or(profile.timezone).unwrap_or_else(crate::clock::host_zone),
            units: Units {
                road: athlete.units.or(profile.units).unwrap_or(default.units.road),
                pool: athlete.pool_units.or(profile.pool_units).unwrap_or(default.units.pool),
            },
            week_starts: athlete.week_starts.or(profile.week_starts).unwrap_or(default.week_starts),
            heart_rates: Limits {
                max: athlete.max_hr.map(Bpm),
                resting: athlete.resting_hr.map(Bpm),
                threshold: athlete.threshold_hr.map(Bpm),
                ..Limits::default()
            },
            connections,
            load_model: self.load.model.unwrap_or(default.load_model),
            ctl_days: self.load.ctl_days.unwrap_or(default.ctl_days),
            atl_days: self.load.atl_days.unwrap_or(default.atl_days),
            initial_load: self.load.initial.unwrap_or(default.initial_load),
            move_days: self.grading.move_days.map_or(default.move_days, |days| days as i64),
        }
    }
}

/// A TOML error quotes the offending line, which may hold a secret URL.
fn without_quoted_lines(error: ConfigError) -> anyhow::Error {
    let text = error.to_string();
    let is_quote =
        |line: &&str| line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with('|');
    anyhow!(
        "{}",
        text.lines().filter(|line| !is_quote(line) && !line.is_empty()).collect::<Vec<_>>().join(": ")
    )
}
