//! Calls to Garmin, with a token that lives in memory only.

use std::time::{Duration, Instant};

use anyhow::Context;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use reqwest::header::HeaderValue;
use reqwest::{Method, StatusCode};
use serde_json::Value;
use url::Url;

use crate::clock::Clock;
use crate::model::account::Owner;
use crate::model::source::Source;
use crate::net;
use crate::settings;
use crate::settings::secret::Secret;
use crate::sources::account::Failure;
use crate::sources::account::wire::{Manners, Reply, Wire, credential};

const HOST: &str = "https://personal.connectapi.garmin.com";
const HOST_IN_CHINA: &str = "https://personal.connectapi.garmin.cn";
const HOST_VARIABLE: &str = "GARMIN_PERSONAL_API_BASE_URL";
const EXCHANGE: &str = "/personalapitoken-service/personal-api/personal-api-key/token";
const ACCEPT_FILE: &str = "application/zip, application/x-zip-compressed, application/octet-stream";
pub const KEY_PAGE: &str = "https://connect.garmin.com/app/settings/personalApiToken";

const TOKEN_LIFE: Duration = Duration::from_secs(24 * 3600);
const RENEW_WITH: Duration = Duration::from_secs(3600);
const WAIT_WHEN_UNTOLD: Duration = Duration::from_secs(60);

pub struct Client {
    pub(super) wire: Wire,
    key: Secret,
    clock: Clock,
    token: Option<Token>,
}

#[derive(Clone)]
struct Token {
    header: HeaderValue,
    renew_at: Instant,
    owner: Option<Owner>,
}

impl Client {
    pub fn new(key: Secret, settings: &settings::Garmin, clock: Clock) -> anyhow::Result<Client> {
        let base = match settings.url.as_ref().and_then(Secret::url) {
            Some(url) => url,
            None => Url::parse(&std::env::var(HOST_VARIABLE).unwrap_or_else(|_| HOST.to_owned()))
                .with_context(|| format!("{HOST_VARIABLE} is not a web address"))?,
        };
        let manners = Manners {
            requests_per_minute: settings.requests_per_minute,
            untold_wait: WAIT_WHEN_UNTOLD,
            user_agent: net::USER_AGENT,
        };
        Ok(Client { wire: Wire::new(Source::Garmin, &base, manners)?, key, clock, token: None })
    }

    pub async fn owner(&mut self) -> Result<Option<Owner>, Failure> {
        Ok(self.token().await?.owner)
    }

    pub async fn json(&mut self, path: &str) -> Result<Value, Failure> {
        self.get(path, "application/json").await?.json()
    }

    /// For a path that Garmin may not offer to this account.
    pub async fn json_or_null(&mut self, path: &str) -> Result<Value, Failure> {
        match self.json(path).await {
            Err(Failure::NotFound { .. }) => Ok(Value::Null),
            other => other,
        }
    }

    pub async fn file(&mut self, path: &str) -> Result<Vec<u8>, Failure> {
        Ok(self.get(path, ACCEPT_FILE).await?.body)
    }

    /// Only the exchange judges the key: a path that refuses a new token too is at fault itself.
    async fn get(&mut self, path: &str, accept: &str) -> Result<Reply, Failure> {
        let mut is_renewed = false;
        loop {
            let token = self.token().await?;
            let reply = self.wire.call(Method::GET, path, &token.header, accept).await?;
            match reply.status {
                StatusCode::UNAUTHORIZED if !is_renewed => (self.token, is_renewed) = (None, true),
                StatusCode::NOT_FOUND => {
                    let unserved = reply.json().map_or(true, |body| body["error"] == "NOT_FOUND");
                    return Err(Failure::NotFound { unserved });
                }
                status if status.is_success() => return Ok(reply),
                status => return Err(Failure::Status(status)),
            }
        }
    }

    async fn token(&mut self) -> Result<Token, Failure> {
        if let Some(token) = self.token.as_ref().filter(|token| Instant::now() < token.renew_at) {
            return Ok(token.clone());
        }
        let text = self.exchange().await?;
        let is_token = !text.is_empty() && !text.contains(['<', '{', ' ']);
        let header = credential("Bearer", &text).filter(|_| is_token);
        let header = header.ok_or_else(|| unusable_exchange("answered with no token"))?;
        let claims = claims_of(&text).unwrap_or_default();
        let life = self.life_by(&claims).unwrap_or(TOKEN_LIFE).min(TOKEN_LIFE);
        let token = Token {
            header,
            renew_at: Instant::now() + life - RENEW_WITH.min(life / 2),
            owner: claims["garmin_guid"].as_str().map(Owner::of),
        };
        Ok(self.token.insert(token).clone())
    }

    /// A new key ends the old one for the owner's other programs, so it is advised only where nothing else can help.
    async fn exchange(&mut self) -> Result<String, Failure> {
        let refused = |status: StatusCode| {
            Failure::NeedsPerson(format!(
                "Garmin refused the key ({status}); it has expired or was deleted: make a new key at {KEY_PAGE}, \
                 then run `formd init`"
            ))
        };
        let key = credential("ApiKey", self.key.expose()).ok_or_else(|| refused(StatusCode::UNAUTHORIZED))?;
        let reply = match self.wire.call(Method::POST, EXCHANGE, &key, "*/*").await {
            Err(Failure::TimedOut) => return Err(Failure::Unreachable(net::TimedOut.to_string())),
            Err(Failure::Blocked) => {
                return Err(unusable_exchange("met a firewall's 403 page; the key is not the cause"));
            }
            other => other?,
        };
        match reply.status {
            StatusCode::UNAUTHORIZED => Err(refused(reply.status)),
            StatusCode::NOT_FOUND => Err(Failure::NeedsPerson(format!(
                "Garmin does not know the key ({}). A key works in one region: garmin.url is {HOST_IN_CHINA} for an \
                 account at garmin.cn, and {HOST} for any other. If the region is right, see whether the key is \
                 still listed at {KEY_PAGE}",
                reply.status
            ))),
            status if status.is_success() => Ok(String::from_utf8_lossy(&reply.body).trim().to_owned()),
            status => Err(unusable_exchange(&format!("answered {status}"))),
        }
    }

    /// None where the token does not say, or our clock disagrees; a 401 then tells.
    fn life_by(&self, claims: &Value) -> Option<Duration> {
        let seconds = claims["exp"].as_i64()?.checked_sub(self.clock.now().timestamp())?;
        u64::try_from(seconds).ok().map(Duration::from_secs)
    }
}

fn unusable_exchange(why: &str) -> Failure {
    Failure::Unreachable(format!("the key exchange {why}"))
}

fn claims_of(token: &str) -> Option<Value> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
    serde_json::from_slice(&claims).ok()
}
