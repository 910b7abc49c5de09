//! What every page has. Its one stylesheet and its one script are inside it, and the policy names them by their digests.

use std::sync::LazyLock;

use axum::http::HeaderValue;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};
use strum::VariantArray;

use super::Page;
use super::parts::with_code;
use crate::answers::View;

const STYLE: &str = concat!(include_str!("style.css"), include_str!("../charts/style.css"));
const SCRIPT: &str = include_str!("../charts/values.js");

pub static POLICY: LazyLock<HeaderValue> = LazyLock::new(|| {
    let [style, script] = [STYLE, SCRIPT].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
    let policy = format!(
        "default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    );
    HeaderValue::from_str(&policy).unwrap_or(HeaderValue::from_static("default-src 'none'"))
});

#[derive(Clone, Copy, PartialEq, strum::Display, VariantArray)]
pub enum Section {
    Today,
    Plan,
    Activities,
    Trends,
}

impl Section {
    fn path(self) -> &'static str {
        match self {
            Section::Today => "/",
            Section::Plan => "/plan",
            Section::Activities => "/activities",
            Section::Trends => "/trends",
        }
    }
}

pub fn document(title: &str, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · formd" }
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    }
}

pub fn around(
    Page { title, aside, body }: Page,
    section: Section,
    view: &View,
    can_sign_out: bool,
) -> Markup {
    let judged =
        view.freshness.judged_at.map(|at| at.with_timezone(&view.timezone).format("%a %-d %b, %H:%M"));
    // Users' text is escaped, so only a chart of ours can have put this there.
    let has_charts = body.0.contains("<figure");
    let whole = html! {
        header.top {
            span.brand { "formd" }
            nav aria-label="Pages" {
                @for &other in Section::VARIANTS { a href=(other.path()) aria-current=[(other == section).then_some("page")] { (other) } }
            }
        }
        main {
            div.head { h1 { (title) } (aside) }
            @if let Some(note) = &view.freshness.note { p.banner role="status" { strong { "The data is stale. " } (with_code(note)) } }
            @if section == Section::Today { @for warning in view.warnings() { p.banner { (with_code(warning)) } } }
            (body)
        }
        footer.head.quiet {
            p {
                "formd " (env!("CARGO_PKG_VERSION")) "."
                @if let Some(judged) = judged { " Judged " (judged) "." }
                @if let Some(credit) = view.credit() { " " (credit) }
            }
            @if can_sign_out { form method="post" action="/logout" { button { "Sign out" } } }
        }
        @if has_charts { script type="module" { (PreEscaped(SCRIPT)) } }
    };
    document(&title, whole)
}
