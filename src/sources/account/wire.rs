//! Requests to one account: one at a time, paced, and within the limits that it sets.

use std::time::{Duration, Instant};

use reqwest::header::{ACCEPT, AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Method, Response, StatusCode};
use serde_json::Value;
use url::Url;

use super::Failure;
use crate::model::source::Source;
use crate::net;

const TIMEOUT: Duration = Duration::from_secs(30);
/// A year of daily summaries is about 1 MB.
const LARGEST_REPLY: usize = 16 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(900);
const WAITS_A_CALL: u32 = 5;
/// For a block whose end is not told.
const BLOCK: Duration = Duration::from_secs(3600);
/// No account's limit runs over more than a day.
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 3600);

pub struct Manners {
    pub requests_per_minute: f64,
    /// After a 429 that names no wait.
    pub untold_wait: Duration,
    pub user_agent: &'static str,
}

pub struct Wire {
    source: Source,
    http: reqwest::Client,
    base: String,
    spacing: Duration,
    untold_wait: Duration,
    last_call: Option<Instant>,
    blocked_until: Option<Instant>,
    requests: u64,
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Wire {
    pub fn new(source: Source, base: &Url, manners: Manners) -> anyhow::Result<Wire> {
        // A redirect could carry the key elsewhere.
        let http = net::client(base, TIMEOUT, |builder| {
            builder.redirect(Policy::none()).user_agent(manners.user_agent)
        })?;
        Ok(Wire {
            source,
            http,
            base: base.as_str().trim_end_matches('/').to_owned(),
            spacing: Duration::try_from_secs_f64(60.0 / manners.requests_per_minute).unwrap_or(Duration::MAX),
            untold_wait: manners.untold_wait,
            last_call: None,
            blocked_until: None,
            requests: 0,
        })
    }

    /// The number of requests since this was last asked.
    pub fn take_request_count(&mut self) -> u64 {
        std::mem::take(&mut self.requests)
    }

    /// Sends one request, and sends it again after the wait that a 429 asks for.
    pub async fn call(
        &mut self,
        method: Method,
        path: &str,
        credential: &HeaderValue,
        accept: &str,
    ) -> Result<Reply, Failure> {
        if let Some(wait) = self.blocked_until.and_then(|until| until.checked_duration_since(Instant::now()))
        {
            return Err(Failure::Limited { wait, is_told: false });
        }
        for _ in 0..=WAITS_A_CALL {
            self.keep_pace().await;
            let request = self.http.request(method.clone(), format!("{}{path}", self.base));
            let sent = request.header(AUTHORIZATION, credential).header(ACCEPT, accept).send().await;
            let reply = Reply::of(sent).await?;
            if reply.is_from_a_firewall() {
                return Err(Failure::Blocked);
            }
            if reply.status != StatusCode::TOO_MANY_REQUESTS {
                return Ok(reply);
            }
            let wait = self.wait_after(&reply)?;
            tracing::info!("{} asks for a pause; waiting {} s", self.source.title(), wait.as_secs());
            tokio::time::sleep(wait).await;
        }
        Err(Failure::Unreachable("it keeps answering 429 Too Many Requests".to_owned()))
    }

    async fn keep_pace(&mut self) {
        let early = self.last_call.map(|last| self.spacing.saturating_sub(last.elapsed()));
        if let Some(early) = early.filter(|early| !early.is_zero()) {
            tokio::time::sleep(early).await;
        }
        self.last_call = Some(Instant::now());
        self.requests += 1;
    }

    /// A wait that can be sat out.
    fn wait_after(&mut self, refusal: &Reply) -> Result<Duration, Failure> {
        let in_header = refusal.header(RETRY_AFTER.as_str()).and_then(|wait| wait.parse::<f64>().ok());
        let in_body = refusal.json().ok().and_then(|body| body["retryInSeconds"].as_f64());
        let Some(seconds) = in_header.into_iter().chain(in_body).reduce(f64::max) else {
            return Ok(self.untold_wait);
        };
        if seconds < 0.0 {
            self.blocked_until = Some(Instant::now() + BLOCK);
            return Err(Failure::Limited { wait: BLOCK, is_told: false });
        }
        let wait = Duration::try_from_secs_f64(seconds + 1.0).unwrap_or(LONGEST_PAUSE).min(LONGEST_PAUSE);
        if wait > LONGEST_WAIT { Err(Failure::Limited { wait, is_told: true }) } else { Ok(wait) }
    }
}

impl Reply {
    async fn of(sent: reqwest::Result<Response>) -> Result<Reply, Failure> {
        let failure = |error: anyhow::Error| {
            if error.is::<net::TimedOut>() {
                Failure::TimedOut
            } else {
                Failure::Unreachable(error.to_string())
            }
        };
        let response = sent.map_err(net::failure).map_err(failure)?;
        let (status, headers) = (response.status(), response.headers().clone());
        Ok(Reply { status, headers, body: net::body(response, LARGEST_REPLY).await.map_err(failure)? })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// An empty reply reads as null.
    pub fn json(&self) -> Result<Value, Failure> {
        if self.body.is_empty() {
            return Ok(Value::Null);
        }
        serde_json::from_slice(&self.body).map_err(|error| Failure::Unreadable(format!("not JSON: {error}")))
    }

    /// The accounts refuse in JSON. Cloudflare, which stands before them, refuses with a page or a line of text.
    fn is_from_a_firewall(&self) -> bool {
        self.status == StatusCode::FORBIDDEN
            && (self.headers.contains_key("cf-mitigated") || self.json().is_err())
    }
}

/// The value of an `Authorization` header. None if a header cannot hold it.
pub fn credential(scheme: &str, secret: &str) -> Option<HeaderValue> {
    let mut header = HeaderValue::from_str(&format!("{scheme} {secret}")).ok()?;
    header.set_sensitive(true);
    Some(header)
}
