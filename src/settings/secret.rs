//! Values that must reach no log, row or reply, and where they come from.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use url::Url;

#[derive(Clone, PartialEq, Deserialize)]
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

/// Where an account's key may be, in the order in which they are tried.
pub struct KeyPlaces<'a> {
    /// For messages.
    pub account: &'static str,
    /// The name of a systemd credential.
    pub credential: &'static str,
    pub file: Option<&'a Path>,
    pub variable: Option<&'static str>,
    /// A file under the home folder, where the account's own tools keep it.
    pub in_home: Option<&'static str>,
}

#[derive(Debug, Clone)]
pub enum KeySource {
    File { account: &'static str, path: PathBuf },
    Variable(&'static str),
}

impl KeyPlaces<'_> {
    /// The first place that is set. An empty key there is an error when read, not a reason to try the next.
    pub fn find(&self) -> Option<KeySource> {
        let under = |variable, name| Some(PathBuf::from(std::env::var_os(variable)?).join(name));
        let in_file = |path| KeySource::File { account: self.account, path };
        // The unit supplies a blank credential where there is no key file, so that it starts without one.
        let credential = under("CREDENTIALS_DIRECTORY", self.credential)
            .filter(|file| std::fs::read(file).is_ok_and(|key| !key.trim_ascii().is_empty()));
        if let Some(path) = credential.or(self.file.map(Path::to_owned)) {
            return Some(in_file(path));
        }
        if let Some(variable) = self.variable.filter(|variable| std::env::var_os(variable).is_some()) {
            return Some(KeySource::Variable(variable));
        }
        under("HOME", self.in_home?).filter(|file| file.exists()).map(in_file)
    }
}

impl KeySource {
    pub fn read(&self) -> Result<Secret> {
        match self {
            KeySource::File { account, path } => Secret::read(path, &format!("the {account} key file")),
            KeySource::Variable(name) => Secret::new(&std::env::var(name).unwrap_or_default(), name),
        }
    }
}
