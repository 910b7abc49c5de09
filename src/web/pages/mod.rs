//! The pages. Each lays out answers, and works without its script.

mod activities;
mod activity;
mod day;
mod layout;
mod parts;
mod plan;
mod records;
pub mod sign_in;
mod today;
mod trends;
mod week;

use std::collections::HashMap;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::Result;
use axum::Router;
use axum::extract::{Path, Query, State};
use axum::http::header::HOST;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, Response};
use axum::routing::{MethodRouter, get};
use maud::{Markup, html};

use super::App;
use crate::answers::View;
pub use layout::POLICY;
use layout::Section;
pub use parts::class;

/// Whether signing in opens this path.
pub fn is_page(path: &str) -> bool {
    ["/", "/plan", "/activities", "/trends"].contains(&path)
        || path.starts_with("/activity/")
        || path.starts_with("/day/")
}

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", showing(Section::Today, today::page))
        .route("/plan", showing(Section::Plan, plan::page))
        .route("/day/{name}", showing(Section::Plan, day::page))
        .route("/activities", showing(Section::Activities, activities::page))
        .route("/activity/{name}", showing(Section::Activities, activity::page))
        .route("/trends", showing(Section::Trends, trends::page))
}

/// What a request gives a page.
struct Asked {
    /// The last part of its path, where that varies.
    name: String,
    /// Less the fields that a form left empty.
    query: HashMap<String, String>,
    /// The calendar feed's address, with no scheme.
    feed: String,
}

impl Asked {
    /// `expected` says what it must be.
    fn field<T: FromStr>(&self, name: &str, expected: &str) -> Result<Option<T>> {
        let unfit = |_| Refusal::unfit(format!("`{name}` must be {expected}."));
        Ok(self.query.get(name).map(|text| text.parse().map_err(unfit)).transpose()?)
    }
}

struct Page {
    title: String,
    /// Beside the title.
    aside: Markup,
    body: Markup,
}

/// An address that names nothing. Any other error is the database's.
#[derive(Debug, thiserror::Error)]
#[error("{text}")]
struct Refusal {
    status: StatusCode,
    text: String,
}

impl Refusal {
    fn unfit(text: impl ToString) -> Refusal {
        Refusal { status: StatusCode::BAD_REQUEST, text: text.to_string() }
    }

    fn not_found(text: impl ToString) -> Refusal {
        Refusal { status: StatusCode::NOT_FOUND, text: text.to_string() }
    }

    fn page(&self) -> Page {
        let body = html! { p.card role="alert" { (parts::with_code(&self.text)) } };
        Page { title: "Nothing to show".to_owned(), aside: html! {}, body }
    }
}

fn showing(section: Section, page: fn(&View, &Asked) -> Result<Page>) -> MethodRouter<Arc<App>> {
    type Fields = Query<HashMap<String, String>>;
    get(
        move |State(app): State<Arc<App>>,
              name: Option<Path<String>>,
              Query(mut query): Fields,
              headers: HeaderMap| async move {
            query.retain(|_, value| !value.trim().is_empty());
            // The guard has checked that the host is one of ours.
            let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
            let name = name.map(|name| name.0).unwrap_or_default();
            let asked = Asked { name, query, feed: format!("{host}{}", app.access.calendar_path()) };
            respond(&app, section, |view| page(view, &asked))
        },
    )
}

fn respond(app: &App, section: Section, page: impl FnOnce(&View) -> Result<Page>) -> Response {
    app.respond(|view| {
        let (status, page) = match page(view) {
            Ok(page) => (StatusCode::OK, page),
            Err(error) => {
                let refusal: Refusal = error.downcast()?;
                (refusal.status, refusal.page())
            }
        };
        Ok((status, Html(layout::around(page, section, view, app.access.has_token()).into_string())))
    })
}
