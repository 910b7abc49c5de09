//! Outgoing HTTP: every request has a deadline and a size limit, and no error shows its URL.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use reqwest::{Client, ClientBuilder, Response};
use url::{Host, Url};

pub const USER_AGENT: &str = concat!("formd/", env!("CARGO_PKG_VERSION"));

#[derive(Debug, thiserror::Error)]
#[error("no answer in time")]
pub struct TimedOut;

pub fn client(
    url: &Url,
    timeout: Duration,
    adjust: impl FnOnce(ClientBuilder) -> ClientBuilder,
) -> Result<Client> {
    let builder = Client::builder().user_agent(USER_AGENT).timeout(timeout);
    let is_local = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    adjust(if is_local { builder.no_proxy() } else { builder })
        .build()
        .context("cannot set up an HTTP client")
}

/// The URL can be a secret, so the error names only the cause.
pub fn failure(error: reqwest::Error) -> anyhow::Error {
    if error.is_timeout() {
        return TimedOut.into();
    }
    anyhow!("{}", anyhow::Error::from(error.without_url()).root_cause())
}

pub async fn body(mut response: Response, limit: usize) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failure)? {
        if body.len() + chunk.len() > limit {
            bail!("the reply is over the limit of {} MiB", limit >> 20);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// Sends a request and returns the body of a successful reply.
pub async fn fetch(request: reqwest::RequestBuilder, limit: usize) -> Result<Vec<u8>> {
    let response = request.send().await.map_err(failure)?;
    if !response.status().is_success() {
        bail!("the server answered {}", response.status());
    }
    body(response, limit).await
}
