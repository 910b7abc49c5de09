//! Values that must reach no log, row or reply, and where they come from.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use url::Url;

use super::Garmin;

#[derive(Clone, Deserialize)]
#[serde(transparent)]
pub struct Secret(String);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<secret>")
    }
}

impl Secret {
    /// A key, token or password, without the white space around it.
    pub fn new(text: &str, origin: &str) -> Result<Secret> {
        let text = text.trim_start_matches('\u{feff}').trim();
        ensure!(!text.is_empty(), "{origin} is empty");
        ensure!(!text.contains(char::is_control), "{origin} must be one line");
        Ok(Secret(text.to_owned()))
    }

    pub fn read(file: &Path, setting: &str) -> Result<Secret> {
        let origin = format!("{setting} {}", file.display());
        Secret::new(&std::fs::read_to_string(file).with_context(|| format!("cannot read {origin}"))?, &origin)
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// As a web address, if it is one. Calendar apps write `webcal://` for `https://`.
    pub fn url(&self) -> Option<Url> {
        let url = Url::parse(&self.0.replacen("webcal://", "https://", 1)).ok()?;
        matches!(url.scheme(), "http" | "https").then_some(url)
    }
}

pub const NO_KEY: &str = "no Garmin key is set: run `formd init`";
const KEY_VARIABLE: &str = "GARMIN_PERSONAL_API_KEY";

/// Where the Garmin key is to be found.
#[derive(Debug, Clone)]
pub enum KeySource {
    File(PathBuf),
    Variable,
}

impl KeySource {
    /// The first source that is set. An empty one is an error when read, not a reason to try the next.
    pub fn find(settings: &Garmin) -> Option<KeySource> {
        let folder = |variable| std::env::var_os(variable).map(PathBuf::from);
        let credential = folder("CREDENTIALS_DIRECTORY").map(|folder| folder.join("garmin-key"));
        // The unit supplies a blank credential where there is no key file, so that it starts without one.
        let credential =
            credential.filter(|file| std::fs::read(file).is_ok_and(|key| !key.trim_ascii().is_empty()));
        let garmins_own = folder("HOME").map(|home| home.join(".config/garmin/connect-personal-api-key"));
        (credential.or(settings.key_file.clone()).map(KeySource::File))
            .or(std::env::var_os(KEY_VARIABLE).map(|_| KeySource::Variable))
            .or(garmins_own.filter(|file| file.exists()).map(KeySource::File))
    }

    pub fn read(&self) -> Result<Secret> {
        match self {
            KeySource::File(file) => Secret::read(file, "the Garmin key file"),
            KeySource::Variable => {
                Secret::new(&std::env::var(KEY_VARIABLE).unwrap_or_default(), KEY_VARIABLE)
            }
        }
    }
}
