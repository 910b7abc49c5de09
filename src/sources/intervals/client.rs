//! Calls to intervals.icu. The key could write too, so nothing but GET is ever sent.

use std::time::Duration;

use anyhow::Context;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::header::HeaderValue;
use reqwest::{Method, StatusCode};
use serde_json::Value;
use url::Url;

use super::SOURCE;
use crate::model::text::digest;
use crate::settings;
use crate::settings::secret::Secret;
use crate::sources::account::Failure;
use crate::sources::account::wire::{Manners, Reply, Wire, credential};

const HOST: &str = "https://intervals.icu";
pub const KEY_PAGE: &str = "https://intervals.icu/settings (under Developer Settings)";
/// The site's firewall turns away some that do not begin as a browser's does.
const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; formd/", env!("CARGO_PKG_VERSION"), ")");
/// Only the limit of ten a second names no wait.
const WAIT_WHEN_UNTOLD: Duration = Duration::from_secs(2);
/// Files leave this share of each allowance to the polls, and to the athlete's other programs.
const SPARED_SHARE: f64 = 0.1;
const SHORTEST_ALLOWANCE: Duration = Duration::from_secs(15 * 60);

pub struct Client {
    pub(super) wire: Wire,
    credential: HeaderValue,
    /// Enough of the key's digest to tell that it was changed.
    pub(super) key_tag: String,
    pub(super) follows_calendar: bool,
    is_near_a_limit: bool,
}

impl Client {
    pub fn new(key: &Secret, settings: &settings::Intervals) -> anyhow::Result<Client> {
        let base = settings.url.as_ref().and_then(Secret::url).map_or_else(|| Url::parse(HOST), Ok)?;
        let manners = Manners {
            requests_per_minute: settings.requests_per_minute,
            untold_wait: WAIT_WHEN_UNTOLD,
            user_agent: USER_AGENT,
        };
        let login = BASE64_STANDARD.encode(format!("API_KEY:{}", key.expose()));
        Ok(Client {
            wire: Wire::new(SOURCE, &base, manners)?,
            credential: credential("Basic", &login).context("the key cannot be sent")?,
            key_tag: digest(key.expose())[..8].to_owned(),
            follows_calendar: settings.plan,
            is_near_a_limit: false,
        })
    }

    pub async fn json(&mut self, path: &str) -> Result<Value, Failure> {
        self.get(path, "application/json").await?.json()
    }

    pub async fn list(&mut self, path: &str) -> Result<Vec<Value>, Failure> {
        match self.json(path).await? {
            Value::Array(items) => Ok(items),
            _ => Err(Failure::Unreadable("not a list".to_owned())),
        }
    }

    /// None where the activity has no file.
    pub async fn file(&mut self, id: &str) -> Result<Option<Vec<u8>>, Failure> {
        if self.is_near_a_limit {
            return Err(Failure::Limited { wait: SHORTEST_ALLOWANCE, is_told: false });
        }
        match self.get(&format!("/activity/{id}/file"), "*/*").await {
            Ok(reply) => Ok(Some(reply.body)),
            Err(
                Failure::NotFound { unserved: false } | Failure::Status(StatusCode::UNPROCESSABLE_ENTITY),
            ) => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    async fn get(&mut self, path: &str, accept: &str) -> Result<Reply, Failure> {
        let reply = self.wire.call(Method::GET, &format!("/api/v1{path}"), &self.credential, accept).await?;
        self.is_near_a_limit = is_near_a_limit(&reply);
        match reply.status {
            status if status.is_success() => Ok(reply),
            StatusCode::UNAUTHORIZED => Err(key_refused(reply.status)),
            // The site names a path that it does not know.
            StatusCode::NOT_FOUND => {
                Err(Failure::NotFound { unserved: reply.json().is_ok_and(|body| body["path"].is_string()) })
            }
            status => Err(Failure::Status(status)),
        }
    }
}

pub fn key_refused(status: StatusCode) -> Failure {
    Failure::NeedsPerson(format!(
        "{} refused the key ({status}): make a new key at {KEY_PAGE}, then run `formd init --source {SOURCE}`",
        SOURCE.title()
    ))
}

/// Each header has a figure for the quarter of an hour, and one for the day.
fn is_near_a_limit(reply: &Reply) -> bool {
    let figures =
        |name| reply.header(name).unwrap_or_default().split(',').map(|n| n.trim().parse::<f64>().ok());
    let limits = figures("x-ratelimit-limit").chain(std::iter::repeat(None));
    figures("x-ratelimit-remaining")
        .zip(limits)
        .any(|(left, limit)| left.is_some_and(|left| left <= limit.unwrap_or(0.0) * SPARED_SHARE))
}
