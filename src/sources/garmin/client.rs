//! One call at a time, paced, with a token that lives in memory only.

use std::time::{Duration, Instant};

use anyhow::Context;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use reqwest::header::{ACCEPT, AUTHORIZATION, HeaderValue, RETRY_AFTER};
use reqwest::{Method, StatusCode};
use serde_json::Value;
use url::Url;

use crate::clock::Clock;
use crate::net;
use crate::settings::secret::Secret;

const HOST: &str = "https://personal.connectapi.garmin.com";
const HOST_VARIABLE: &str = "GARMIN_PERSONAL_API_BASE_URL";
const EXCHANGE: &str = "/personalapitoken-service/personal-api/personal-api-key/token";
const ACCEPT_FILE: &str = "application/zip, application/x-zip-compressed, application/octet-stream";
pub const KEY_PAGE: &str = "https://connect.garmin.com/app/settings/personalApiToken";

const TIMEOUT: Duration = Duration::from_secs(30);
/// A year of daily summaries is about 1 MB.
const LARGEST_REPLY: usize = 16 << 20;
const TOKEN_LIFE: Duration = Duration::from_secs(24 * 3600);
const RENEW_WITH: Duration = Duration::from_secs(3600);
const WAIT_WHEN_UNTOLD: f64 = 60.0;
const LONGEST_WAIT: f64 = 900.0;
const WAITS_A_CALL: u32 = 5;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// A person must act.
    #[error(
        "Garmin refused the key ({0}); it has expired or was deleted: make a new key at {KEY_PAGE}, then run `formd init`"
    )]
    KeyRefused(StatusCode),
    /// Nothing else will get through just now either.
    #[error("Garmin cannot be reached ({0})")]
    Unreachable(String),
    /// `unserved` is the API's word for a path that is not on its allow-list.
    #[error("Garmin answered 404 Not Found")]
    NotFound { unserved: bool },
    #[error("Garmin answered {0}")]
    Status(StatusCode),
    #[error("Garmin's reply is not what was expected ({0})")]
    Unreadable(String),
}

impl Failure {
    pub fn ends_the_pass(&self) -> bool {
        matches!(self, Failure::KeyRefused(_) | Failure::Unreachable(_))
    }
}

pub struct Client {
    http: reqwest::Client,
    base: String,
    key: Secret,
    clock: Clock,
    /// The token's header, and when to renew it.
    token: Option<(HeaderValue, Instant)>,
    spacing: Duration,
    last_call: Option<Instant>,
    requests: u64,
}

impl Client {
    pub fn new(key: Secret, requests_per_minute: f64, clock: Clock) -> anyhow::Result<Client> {
        let base = std::env::var(HOST_VARIABLE).unwrap_or_else(|_| HOST.to_owned());
        let url = Url::parse(&base).with_context(|| format!("{HOST_VARIABLE} is not a web address"))?;
        Ok(Client {
            // A redirect could carry the key elsewhere.
            http: net::client(&url, TIMEOUT, |builder| builder.redirect(reqwest::redirect::Policy::none()))?,
            base: base.trim_end_matches('/').to_owned(),
            key,
            clock,
            token: None,
            spacing: Duration::try_from_secs_f64(60.0 / requests_per_minute).unwrap_or(Duration::MAX),
            last_call: None,
            requests: 0,
        })
    }

    /// The number of requests since this was last asked.
    pub fn take_request_count(&mut self) -> u64 {
        std::mem::take(&mut self.requests)
    }

    /// An empty reply reads as null.
    pub async fn json(&mut self, path: &str) -> Result<Value, Failure> {
        let body = self.get(path, "application/json").await?;
        if body.is_empty() {
            return Ok(Value::Null);
        }
        serde_json::from_slice(&body).map_err(|error| Failure::Unreadable(format!("not JSON: {error}")))
    }

    pub async fn file(&mut self, path: &str) -> Result<Vec<u8>, Failure> {
        self.get(path, ACCEPT_FILE).await
    }

    async fn get(&mut self, path: &str, accept: &str) -> Result<Vec<u8>, Failure> {
        let mut renewed = false;
        loop {
            let token = self.token().await?;
            match self.call(Method::GET, path, token, accept).await? {
                (StatusCode::UNAUTHORIZED, _) if !renewed => (self.token, renewed) = (None, true),
                (status @ StatusCode::UNAUTHORIZED, _) => return Err(Failure::KeyRefused(status)),
                (StatusCode::NOT_FOUND, body) => {
                    let unserved = serde_json::from_slice::<Value>(&body)
                        .map_or(!body.is_empty(), |reply| reply["error"] == "NOT_FOUND");
                    return Err(Failure::NotFound { unserved });
                }
                (status, body) if status.is_success() => return Ok(body),
                (status, _) => return Err(Failure::Status(status)),
            }
        }
    }

    async fn token(&mut self) -> Result<HeaderValue, Failure> {
        if let Some((token, _)) = self.token.as_ref().filter(|(_, renew_at)| Instant::now() < *renew_at) {
            return Ok(token.clone());
        }
        let key =
            credential("ApiKey", self.key.expose()).ok_or(Failure::KeyRefused(StatusCode::UNAUTHORIZED))?;
        let unusable = |why: String| Failure::Unreachable(format!("the key exchange {why}"));
        let (status, body) =
            self.call(Method::POST, EXCHANGE, key, "*/*").await.map_err(|failure| match failure {
                Failure::Unreadable(why) => unusable(format!("failed: {why}")),
                other => other,
            })?;
        match status.as_u16() {
            401 | 403 | 404 => return Err(Failure::KeyRefused(status)),
            200..300 => {}
            _ => return Err(unusable(format!("answered {status}"))),
        }
        let text = String::from_utf8_lossy(&body);
        let is_token = |text: &&str| !text.is_empty() && !text.contains(['<', '{', ' ']);
        let token = Some(text.trim()).filter(is_token).and_then(|token| credential("Bearer", token));
        let token = token.ok_or_else(|| unusable("answered with no token".to_owned()))?;
        let life = self.life_of(text.trim()).unwrap_or(TOKEN_LIFE).min(TOKEN_LIFE);
        self.token = Some((token.clone(), Instant::now() + life - RENEW_WITH.min(life / 2)));
        Ok(token)
    }

    /// None where the token does not say, or our clock disagrees; a 401 then tells.
    fn life_of(&self, token: &str) -> Option<Duration> {
        let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
        let expiry = serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_i64()?;
        u64::try_from(expiry.checked_sub(self.clock.now().timestamp())?).ok().map(Duration::from_secs)
    }

    /// Sends one request, and sends it again after the wait that a 429 asks for.
    async fn call(
        &mut self,
        method: Method,
        path: &str,
        credential: HeaderValue,
        accept: &str,
    ) -> Result<(StatusCode, Vec<u8>), Failure> {
        for _ in 0..=WAITS_A_CALL {
            let early = self.last_call.map(|last| self.spacing.saturating_sub(last.elapsed()));
            if let Some(early) = early.filter(|early| !early.is_zero()) {
                tokio::time::sleep(early).await;
            }
            self.last_call = Some(Instant::now());
            self.requests += 1;
            let request = self.http.request(method.clone(), format!("{}{path}", self.base));
            let sent = request.header(AUTHORIZATION, credential.clone()).header(ACCEPT, accept).send().await;
            let response = sent.map_err(|error| Failure::Unreachable(net::failure(error).to_string()))?;
            let status = response.status();
            let header =
                response.headers().get(RETRY_AFTER).and_then(|wait| wait.to_str().ok()?.parse::<f64>().ok());
            let body = net::body(response, LARGEST_REPLY)
                .await
                .map_err(|error| Failure::Unreachable(error.to_string()))?;
            if status != StatusCode::TOO_MANY_REQUESTS {
                return Ok((status, body));
            }
            let told =
                serde_json::from_slice::<Value>(&body).ok().and_then(|body| body["retryInSeconds"].as_f64());
            let wait = told
                .into_iter()
                .chain(header)
                .reduce(f64::max)
                .map_or(WAIT_WHEN_UNTOLD, |wait| wait.max(0.0) + 1.0);
            if wait > LONGEST_WAIT {
                break;
            }
            tracing::info!("Garmin asks for a pause; waiting {wait:.0} s");
            tokio::time::sleep(Duration::from_secs_f64(wait)).await;
        }
        Err(Failure::Unreachable("it keeps answering 429 Too Many Requests".to_owned()))
    }
}

fn credential(scheme: &str, secret: &str) -> Option<HeaderValue> {
    let mut header = HeaderValue::from_str(&format!("{scheme} {secret}")).ok()?;
    header.set_sensitive(true);
    Some(header)
}
