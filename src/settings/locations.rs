//! Where the config and the data live.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

pub const SYSTEM_CONFIG: &str = "/etc/formd/config.toml";
pub const SYSTEM_DATA: &str = "/var/lib/formd";

#[derive(Debug, Clone)]
pub struct Locations {
    pub config: PathBuf,
    /// A config that was asked for by name must exist.
    config_was_named: bool,
    pub data: PathBuf,
    data_was_named: bool,
}

impl Locations {
    pub fn find(config: Option<PathBuf>, data: Option<PathBuf>) -> Result<Locations> {
        // Someone who may not look inside /etc/formd is still on a machine with the service.
        let system = Path::new(SYSTEM_CONFIG).try_exists().unwrap_or(true);
        let (config_was_named, data_was_named) = (config.is_some(), data.is_some());
        let config = match config {
            Some(named) => named,
            None if system => SYSTEM_CONFIG.into(),
            None => xdg().map(|xdg| xdg.config_dir().join("formd/config.toml")).unwrap_or_default(),
        };
        let data = match data {
            Some(named) => named,
            None if system => SYSTEM_DATA.into(),
            None => xdg()?.data_dir().join("formd"),
        };
        Ok(Locations { config, config_was_named, data, data_was_named })
    }

    /// For the demo: no settings but those that are named.
    pub fn apart(config: Option<PathBuf>, data: PathBuf) -> Locations {
        Locations {
            config_was_named: config.is_some(),
            config: config.unwrap_or_default(),
            data,
            data_was_named: true,
        }
    }

    /// Where `formd demo` with the same flags would have put its athlete, if that is not here.
    pub fn demo_elsewhere(&self) -> Option<PathBuf> {
        if self.data_was_named { None } else { demo_folder().ok() }
    }

    /// The name that the service gives a further athlete, whose files are in `/etc/formd-NAME` and `/var/lib/formd-NAME`.
    pub fn instance(&self) -> Option<&str> {
        let name = self.data.to_str()?.trim_end_matches('/').strip_prefix(SYSTEM_DATA)?.strip_prefix('-')?;
        (self.config == Path::new(&format!("/etc/formd-{name}/config.toml"))).then_some(name)
    }

    pub fn are_named(&self) -> bool {
        self.config_was_named
    }

    pub fn config_to_read(&self) -> Option<&Path> {
        (self.config_was_named || self.config.try_exists().unwrap_or(true)).then_some(&self.config)
    }
}

pub fn demo_folder() -> Result<PathBuf> {
    Ok(xdg()?.data_dir().join("formd-demo"))
}

fn xdg() -> Result<impl BaseStrategy> {
    etcetera::choose_base_strategy().context("there is no home folder: pass --data-dir")
}
