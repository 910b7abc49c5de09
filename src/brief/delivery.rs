//! Sends the brief to each configured channel. One that fails does not hold up the others.

use std::io::Write;
use std::net::{IpAddr, Ipv4Addr};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lettre::message::{Mailboxes, MultiPart};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Tls, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};

use super::{Brief, Format};
use crate::net;
use crate::settings::secret::Secret;
use crate::settings::{self, Email};

const TIMEOUT: Duration = Duration::from_secs(10);
const PAUSES_BETWEEN_TRIES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(3)];
const LARGEST_REPLY: usize = 1 << 20;
const IMPLICIT_TLS_PORT: u16 = 465;
const SUBMISSION_PORT: u16 = 587;

/// Each configured channel's name, and how it went.
pub async fn send(
    brief: &Brief,
    format: Option<Format>,
    to: &settings::Brief,
) -> Vec<(&'static str, Result<()>)> {
    let outcomes = tokio::join!(
        channel("file", to.file.as_deref(), async |path| file(path, brief, format)),
        channel("webhook", to.webhook_url.as_ref(), async |url| webhook(url, brief).await),
        channel("ntfy", to.ntfy_url.as_ref(), async |url| ntfy(url, brief).await),
        channel("email", to.email.host.as_deref(), async |host| email(host, &to.email, brief).await),
    );
    <[_; 4]>::from(outcomes).into_iter().flatten().collect()
}

async fn channel<T: Copy>(
    name: &'static str,
    target: Option<T>,
    deliver: impl AsyncFn(T) -> Result<()>,
) -> Option<(&'static str, Result<()>)> {
    let (target, mut pauses) = (target?, PAUSES_BETWEEN_TRIES.into_iter());
    loop {
        let outcome =
            tokio::time::timeout(TIMEOUT, deliver(target)).await.context("no answer in time").flatten();
        match pauses.next() {
            Some(pause) if outcome.is_err() => tokio::time::sleep(pause).await,
            _ => return Some((name, outcome)),
        }
    }
}

/// Replaces the file in one step, so that whatever reads it never sees half a brief.
fn file(path: &Path, brief: &Brief, format: Option<Format>) -> Result<()> {
    let by_name = match path.extension().and_then(|extension| extension.to_str()) {
        Some("md") => Format::Markdown,
        Some("html" | "htm") => Format::Html,
        Some("json") => Format::Json,
        _ => Format::Text,
    };
    let write = || -> Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut draft =
            tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o644)).tempfile_in(folder)?;
        draft.write_all(brief.render(format.unwrap_or(by_name)).as_bytes())?;
        Ok(draft.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn post(url: &Secret) -> Result<reqwest::RequestBuilder> {
    let url = url.url().context("it is not a web address")?;
    // After a redirect a POST becomes a GET, which would pass for a delivery.
    Ok(net::client(&url, TIMEOUT, |builder| builder.redirect(reqwest::redirect::Policy::none()))?.post(url))
}

async fn webhook(url: &Secret, brief: &Brief) -> Result<()> {
    let request = post(url)?.header("Content-Type", "application/json").body(brief.render(Format::Json));
    net::fetch(request, LARGEST_REPLY).await.map(drop)
}

async fn ntfy(url: &Secret, brief: &Brief) -> Result<()> {
    let title = brief.headline();
    let title =
        if title.is_ascii() { title } else { format!("=?UTF-8?B?{}?=", BASE64_STANDARD.encode(title)) };
    net::fetch(post(url)?.header("Title", title).body(brief.render(Format::Text)), LARGEST_REPLY)
        .await
        .map(drop)
}

async fn email(host: &str, settings: &Email, brief: &Brief) -> Result<()> {
    let (from, to) =
        (settings.from.as_deref().unwrap_or_default(), settings.to.as_deref().unwrap_or_default());
    let mut message = Message::builder().message_id(None).subject(brief.headline());
    message = message.from(from.parse().with_context(|| format!("brief.email.from is {from:?}"))?);
    for recipient in to.parse::<Mailboxes>().with_context(|| format!("brief.email.to is {to:?}"))? {
        message = message.to(recipient);
    }
    let message = message.multipart(MultiPart::alternative_plain_html(
        brief.render(Format::Text),
        brief.render(Format::Html),
    ))?;

    let port = settings.port.unwrap_or(SUBMISSION_PORT);
    let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    // A local server's certificate is mostly self-signed, and there is no one between us and it to guard against.
    let parameters = TlsParameters::builder(host.to_owned())
        .dangerous_accept_invalid_certs(is_local)
        .dangerous_accept_invalid_hostnames(is_local)
        .build()?;
    let tls = match port {
        IMPLICIT_TLS_PORT => Tls::Wrapper(parameters),
        _ if is_local => Tls::Opportunistic(parameters),
        _ => Tls::Required(parameters),
    };
    let server = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(host);
    let mut transport = server.port(port).tls(tls).hello_name(own_name(ClientId::default()));
    if let Some((user, file)) = settings.user.as_ref().zip(settings.password_file.as_ref()) {
        let password = Secret::read(file, "brief.email.password_file")?;
        transport = transport.credentials(Credentials::new(user.clone(), password.expose().to_owned()));
    }
    // Its message holds its causes already.
    transport.build().send(message).await.map(drop).map_err(|error| anyhow!("{error}"))
}

/// EHLO takes a full domain name or else an address (RFC 5321), and strict servers refuse a bare host name.
fn own_name(host_name: ClientId) -> ClientId {
    match host_name {
        ClientId::Domain(name) if name.trim_matches('.').contains('.') => ClientId::Domain(name),
        _ => ClientId::Ipv4(Ipv4Addr::LOCALHOST),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_host_name_is_not_used_in_a_greeting() {
        let greeting = |name: &str| own_name(ClientId::Domain(name.to_owned())).to_string();
        assert_eq!(greeting("raspberrypi"), "[127.0.0.1]");
        assert_eq!(greeting("home.example.org"), "home.example.org");
    }
}
