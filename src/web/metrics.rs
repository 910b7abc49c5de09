//! `/metrics`, in Prometheus' text format.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::Next;
use axum::response::Response;

use super::{App, respond};
use crate::answers::status::{AccountStatus, Status};
use crate::model::day::Moment;
use crate::model::source::Source;

/// By route and status, of which there are few.
#[derive(Default)]
pub struct Requests(Mutex<BTreeMap<(String, u16), u64>>);

pub(super) async fn count(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let response = next.run(request).await;
    *app.requests
        .0
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry((route, response.status().as_u16()))
        .or_default() += 1;
    response
}

pub(super) async fn render(State(app): State<Arc<App>>) -> Response {
    respond(app.desk.status().map(|status| {
        let text = of_store(&status) + &of_sources(&status.sources) + &of_requests(&app.requests);
        ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
    }))
}

fn describe(name: &str, help: &str) -> String {
    let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
    format!("# HELP formd_{name} {help}\n# TYPE formd_{name} {kind}\n")
}

fn of_store(status: &Status) -> String {
    let mut text = String::new();
    let mut add = |name: &str, help: &str, value: i64| {
        text += &format!("{}formd_{name} {value}\n", describe(name, help))
    };
    let seconds = |moment: Option<Moment>| moment.map_or(0, |moment| moment.timestamp());
    let freshness = &status.freshness;
    add(
        "last_sync_timestamp_seconds",
        "When a sync last succeeded; 0 for never.",
        seconds(freshness.last_sync),
    );
    add("judged_timestamp_seconds", "When the judgments were last published.", seconds(freshness.judged_at));
    add("sync_failures", "Failed syncs since the last good one.", status.worst.failures.into());
    add("stale", "1 when answers are stale.", freshness.stale.into());
    add("warnings", "Warnings that `formd status` shows.", status.warnings.len() as i64);
    for source in Source::accounts() {
        let requests = status
            .sources
            .iter()
            .find(|account| account.source == source)
            .map_or(0, |account| account.requests);
        add(
            &format!("{source}_requests_total"),
            &format!("Requests sent to {}.", source.title()),
            requests as i64,
        );
    }
    text
}

fn of_sources(accounts: &[AccountStatus]) -> String {
    type Value = fn(&AccountStatus) -> i64;
    const GAUGES: [(&str, &str, Value); 3] = [
        (
            "source_last_sync_timestamp_seconds",
            "When each account's sync last succeeded; 0 for never.",
            |account| account.last_sync.map_or(0, |moment| moment.timestamp()),
        ),
        ("source_sync_failures", "Each account's failed syncs since its last good one.", |account| {
            account.attempts.failures.into()
        }),
        ("source_steps_not_read", "What each account's last sync went without.", |account| {
            account.not_read.len() as i64
        }),
    ];
    let mut text = String::new();
    for (name, help, value) in GAUGES {
        text += &describe(name, help);
        for account in accounts {
            text += &format!("formd_{name}{{source=\"{}\"}} {}\n", account.source, value(account));
        }
    }
    text
}

fn of_requests(requests: &Requests) -> String {
    let mut text = describe("http_requests_total", "Requests served since the start.");
    for ((route, status), count) in requests.0.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        text += &format!("formd_http_requests_total{{route=\"{route}\",status=\"{status}\"}} {count}\n");
    }
    text
}
