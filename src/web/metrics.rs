//! `/metrics`, in Prometheus' text format.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::Next;
use axum::response::Response;

use super::App;
use crate::model::day::Moment;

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
    app.respond(|view| {
        let describe = |name: &str, help: &str| {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            format!("# HELP formd_{name} {help}\n# TYPE formd_{name} {kind}\n")
        };
        let seconds = |moment: Option<Moment>| moment.map_or(0, |moment| moment.timestamp());
        let sync = &view.state.sync;
        let values = [
            (
                "last_sync_timestamp_seconds",
                "When a sync last succeeded; 0 for never.",
                seconds(sync.last_success),
            ),
            (
                "judged_timestamp_seconds",
                "When the judgments were last published.",
                seconds(view.freshness.judged_at),
            ),
            ("sync_failures", "Failed syncs since the last good one.", sync.failures.into()),
            ("stale", "1 when answers are stale.", view.freshness.stale.into()),
            ("warnings", "Warnings that `formd status` shows.", view.state.warnings.len() as i64),
            ("garmin_requests_total", "Requests sent to Garmin.", sync.requests as i64),
        ];
        let mut text: String = values
            .iter()
            .map(|(name, help, value)| format!("{}formd_{name} {value}\n", describe(name, help)))
            .collect();
        text += &describe("http_requests_total", "Requests served since the start.");
        for ((route, status), count) in app.requests.0.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            text += &format!("formd_http_requests_total{{route=\"{route}\",status=\"{status}\"}} {count}\n");
        }
        Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text))
    })
}
