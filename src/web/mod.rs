//! HTTP: the pages, the calendar feed, MCP, health and metrics. All of it only reads.

mod access;
mod charts;
mod feed;
mod metrics;
mod pages;
mod server;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, middleware};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::net::TcpListener;
use tower_http::timeout::TimeoutLayer;

use crate::answers::{Desk, View};
use crate::mcp;
pub use access::Access;

const LARGEST_BODY: usize = mcp::LARGEST_MESSAGE;
const LONGEST_REQUEST: Duration = Duration::from_secs(20);

struct App {
    desk: Arc<Desk>,
    access: Access,
    requests: metrics::Requests,
}

fn respond(answer: Result<impl IntoResponse>) -> Response {
    answer.map(IntoResponse::into_response).unwrap_or_else(|error| {
        tracing::error!("{error:#}");
        (StatusCode::SERVICE_UNAVAILABLE, "The database cannot be read; `formd status` says why.\n")
            .into_response()
    })
}

impl App {
    fn respond<R: IntoResponse>(&self, read: impl FnOnce(&View) -> Result<R>) -> Response {
        respond(self.desk.view(read))
    }
}

pub async fn serve(listener: TcpListener, desk: Arc<Desk>, access: Access, run_sql: bool) {
    let tools = mcp::Server::shared(Arc::clone(&desk), run_sql);
    // Stateless, so that there are no sessions to expire. `access` checks Host and Origin for every route.
    let stateless = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(LARGEST_BODY)
        .disable_allowed_hosts();
    let mcp = StreamableHttpService::new(
        move || Ok(tools.clone()),
        Arc::new(NeverSessionManager::default()),
        stateless,
    );
    let app = Arc::new(App { desk, access, requests: metrics::Requests::default() });
    let router = pages::routes()
        .route("/login", get(access::sign_in_form).post(access::sign_in))
        .route("/logout", post(access::sign_out))
        .route("/plan.ics", get(plan_feed))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics::render))
        .route_service("/mcp", mcp)
        .fallback(async || (StatusCode::NOT_FOUND, "Not found.\n"))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(TimeoutLayer::with_status_code(StatusCode::REQUEST_TIMEOUT, LONGEST_REQUEST))
        .layer(middleware::from_fn_with_state(Arc::clone(&app), access::guard))
        .layer(middleware::from_fn_with_state(Arc::clone(&app), metrics::count))
        .with_state(app);
    server::accept(listener, router).await;
}

async fn plan_feed(State(app): State<Arc<App>>) -> Response {
    app.respond(|view| Ok(([(CONTENT_TYPE, "text/calendar; charset=utf-8")], feed::plan(view)?)))
}

/// Open to anyone who can reach the port, so it tells nothing but whether all is well.
async fn health(State(app): State<Arc<App>>) -> Response {
    app.respond(|view| {
        let stale = view.freshness.stale;
        Ok((
            if stale { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK },
            Json(serde_json::json!({ "stale": stale })),
        ))
    })
}
