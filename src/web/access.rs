//! Who may ask: the Host and Origin checks, the token, and the two secrets derived from it.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use anyhow::{Result, ensure};
use axum::Form;
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

use super::server::ReachedAt;
use super::{App, pages};
use crate::model::text::digest;
use crate::settings::Http;
use crate::settings::secret::Secret;

const COOKIE: &str = "formd_session";
const COOKIE_SECONDS: u32 = 400 * 86_400;

pub struct Access {
    token: Option<Secret>,
    hosts: Vec<String>,
}

/// `Example.org:8765` and `[::1]` as `example.org` and `::1`.
fn host_name(authority: &str) -> String {
    let host = authority.parse::<Authority>().map_or(authority.to_owned(), |parsed| parsed.host().to_owned());
    host.trim_matches(['[', ']']).to_lowercase()
}

fn is_same(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}

impl Access {
    pub fn new(settings: &Http) -> Result<Access> {
        let token =
            settings.token_file.as_ref().map(|file| Secret::read(file, "http.token_file")).transpose()?;
        let listen = settings.listen;
        ensure!(
            token.is_some() || listen.ip().is_loopback(),
            "http.listen is {listen}, which others can reach, so it needs a token: set http.token_file"
        );
        Ok(Access { token, hosts: settings.allowed_hosts.iter().map(|host| host_name(host)).collect() })
    }

    /// A secret for one purpose, from which neither the token nor another purpose's secret can be had.
    fn derived(&self, purpose: &str) -> Option<String> {
        self.token
            .as_ref()
            .map(|token| digest(format!("formd {purpose} {}", token.expose()))[..32].to_owned())
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub fn calendar_path(&self) -> String {
        format!("/plan.ics{}", self.derived("calendar").map(|key| format!("?key={key}")).unwrap_or_default())
    }

    fn is_ours(&self, authority: &str, reached_at: Option<IpAddr>) -> bool {
        let host = host_name(authority);
        let by_address =
            host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback() || Some(address) == reached_at);
        !authority.contains('@') && (by_address || host == "localhost" || self.hosts.contains(&host))
    }

    /// A web page elsewhere must not reach us through the athlete's browser, even by rebinding its name.
    fn is_foreign(&self, request: &Request) -> bool {
        let reached_at = request.extensions().get::<ReachedAt>().and_then(|reached_at| reached_at.0);
        let host_is_ours =
            values(request, header::HOST).next().is_some_and(|host| self.is_ours(host, reached_at));
        let origin_is_ours = |origin: &HeaderValue| {
            let origin = origin
                .to_str()
                .ok()
                .and_then(|origin| origin.parse::<Uri>().ok())
                .filter(|uri| uri.scheme().is_some());
            origin
                .as_ref()
                .and_then(Uri::authority)
                .is_some_and(|authority| self.is_ours(authority.as_str(), reached_at))
        };
        !host_is_ours || !request.headers().get_all(header::ORIGIN).iter().all(origin_is_ours)
    }

    fn admits(&self, request: &Request) -> bool {
        let Some(token) = &self.token else { return true };
        let is_derived =
            |given: &str, purpose| self.derived(purpose).is_some_and(|secret| is_same(given, &secret));
        let mut bearers = values(request, header::AUTHORIZATION).filter_map(|value| value.split_once(' '));
        let cookies = values(request, header::COOKIE)
            .flat_map(|all| all.split(';'))
            .filter_map(|cookie| cookie.trim().split_once('='));
        let mut sessions = cookies.filter(|cookie| cookie.0 == COOKIE);
        let mut keys =
            request.uri().query().unwrap_or_default().split('&').filter_map(|pair| pair.strip_prefix("key="));
        bearers.any(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("bearer") && is_same(given.trim(), token.expose())
        }) || match request.uri().path() {
            "/healthz" | "/login" | "/logout" => true,
            // An agent's app looks here for OAuth. A 401 sends it into a sign-in that does not exist.
            path if path.contains("/.well-known/") && !pages::is_page(path) => true,
            path if pages::is_page(path) => sessions.any(|session| is_derived(session.1, "browser")),
            "/plan.ics" => keys.any(|key| is_derived(key, "calendar")),
            _ => false,
        }
    }
}

fn values(request: &Request, name: HeaderName) -> impl Iterator<Item = &str> {
    request.headers().get_all(name).iter().filter_map(|value| value.to_str().ok())
}

fn unauthorised(body: impl IntoResponse) -> Response {
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], body).into_response()
}

pub(super) async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let mut response = if app.access.is_foreign(&request) {
        (
            StatusCode::FORBIDDEN,
            "This Host or Origin is not allowed; http.allowed_hosts lists the names that are.\n",
        )
            .into_response()
    } else if app.access.admits(&request) {
        next.run(request).await
    } else if pages::is_page(request.uri().path()) {
        let next = request.uri().path_and_query().map_or("/", |next| next.as_str());
        unauthorised(Html(pages::sign_in::page(next, false).into_string()))
    } else {
        unauthorised("Send the token as `Authorization: Bearer`.\n")
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, pages::POLICY.clone());
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // With `no-referrer`, a browser sends the sign-in form with the Origin `null`.
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

pub(super) async fn sign_in_form(State(app): State<Arc<App>>) -> Response {
    if app.access.has_token() {
        Html(pages::sign_in::page("/", false).into_string()).into_response()
    } else {
        Redirect::to("/").into_response()
    }
}

/// Only a page of ours, so that the form cannot be made to lead elsewhere.
fn next_page(given: Option<&String>) -> &str {
    let is_ours = |next: &&String| {
        next.starts_with('/')
            && next.chars().all(|letter| letter.is_ascii_graphic())
            && next.parse::<Uri>().is_ok_and(|uri| pages::is_page(uri.path()))
    };
    given.filter(is_ours).map_or("/", String::as_str)
}

fn cookie(value: &str, seconds: u32) -> [(HeaderName, String); 1] {
    [(header::SET_COOKIE, format!("{COOKIE}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax"))]
}

pub(super) async fn sign_out() -> Response {
    (cookie("", 0), Redirect::to("/login")).into_response()
}

pub(super) async fn sign_in(
    State(app): State<Arc<App>>,
    Form(form): Form<HashMap<String, String>>,
) -> Response {
    let Some((token, session)) = app.access.token.as_ref().zip(app.access.derived("browser")) else {
        return Redirect::to("/").into_response();
    };
    let next = next_page(form.get("next"));
    if !form.get("token").is_some_and(|given| is_same(given.trim(), token.expose())) {
        return unauthorised(Html(pages::sign_in::page(next, true).into_string()));
    }
    (cookie(&session, COOKIE_SECONDS), Redirect::to(next)).into_response()
}
