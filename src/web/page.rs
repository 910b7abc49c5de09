//! The page at `/`. It has no script, and its one stylesheet is inside it.

use std::sync::LazyLock;

use anyhow::Result;
use axum::http::HeaderValue;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chrono::TimeDelta;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};
use strum::VariantArray;

use super::{calendar, chart};
use crate::answers::View;
use crate::answers::advice::Advice;
use crate::model::advice::with_new_reasons;
use crate::model::day::Span;
use crate::model::judgment::{PlanDay, Row};
use crate::model::labels::{Concern, TsbZone, Verdict};
use crate::model::metric::Metric;
use crate::model::summary::{ChartRange, LoadStatus, Prediction, RaceOutlook, Recovery};
use crate::model::text::{capitalised, sentence};

const STYLE: &str = include_str!("style.css");
const RECOVERY_SHOWN: [Metric; 6] = [
    Metric::Hrv,
    Metric::RestingHr,
    Metric::SleepHours,
    Metric::SleepScore,
    Metric::Stress,
    Metric::BodyBattery,
];
const CHANGES_SHOWN: usize = 8;

pub static POLICY: LazyLock<HeaderValue> = LazyLock::new(|| {
    let style = BASE64_STANDARD.encode(Sha256::digest(STYLE));
    let policy = format!(
        "default-src 'none'; style-src 'sha256-{style}'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    );
    HeaderValue::from_str(&policy).unwrap_or(HeaderValue::from_static("default-src 'none'"))
});

fn document(title: &str, body: Markup) -> Markup {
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

pub fn sign_in(was_wrong: bool) -> Markup {
    let body = html! {
        main.narrow {
            h1 { "formd" }
            form.card method="post" action="/login" {
                label for="token" { "Token" }
                input #token name="token" type="password" autocomplete="current-password" required autofocus;
                @if was_wrong { p.banner role="alert" { "That is not the token." } }
                button { "Sign in" }
                p.quiet { "It is in the file that " code { "http.token_file" } " names. This browser will remember it." }
            }
        }
    };
    document("Sign in", body)
}

/// A label as a class name: `very fatigued` is `very-fatigued`.
pub fn class(label: impl Into<&'static str>) -> String {
    label.into().replace(' ', "-")
}

/// A message of ours, with its `commands` set as code.
fn with_code(text: &str) -> Markup {
    html! { @for (index, part) in text.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

pub fn home(view: &View, range: ChartRange, calendar_path: &str) -> Result<Markup> {
    let (load, plan) = (view.load()?, view.plan()?);
    let curve = view.form_curve(range)?;
    let workouts = view.workouts(Span::day(view.today))?;
    let advice = view.advice()?;
    let judged =
        view.freshness.judged_at.map(|at| at.with_timezone(&view.timezone).format("%a %-d %b, %H:%M"));
    let title = view.today.date().format("%A %-d %B").to_string();
    let body = html! {
        header { h1 { (title) } @if let Some(judged) = judged { p.quiet { "Judged " (judged) } } }
        main {
            @if let Some(note) = &view.freshness.note { p.banner role="status" { strong { "The data is stale. " } (with_code(note)) } }
            @for warning in view.warnings() { p.banner { (with_code(warning)) } }
            div.three { (today(&workouts, &advice)) (readiness(view)?) (form(load.as_ref())) }
            (changes_advised(&advice))
            @if let Some(curve) = curve {
                section.card #chart {
                    div.head {
                        h2 { "Fitness, fatigue and form" }
                        nav aria-label="Chart range" {
                            @for &option in ChartRange::VARIANTS {
                                a href={ "/?range=" (option) "#chart" } aria-current=[(option == range).then_some("true")] { (option) }
                            }
                        }
                    }
                    (chart::form(&curve))
                }
            }
            @if let Some(plan) = &plan { (calendar::plan(view, plan, calendar_path)?) }
            (recovery(view)?)
            div.two { (outlook(view.outlook()?)) (changes(view)?) }
        }
        footer.quiet { "formd " (env!("CARGO_PKG_VERSION")) "." @if let Some(credit) = view.credit() { " " (credit) } }
    };
    Ok(document(&title, body))
}

fn today(workouts: &[Row<PlanDay>], advice: &Advice) -> Markup {
    let guidance = &advice.guidance;
    html! {
        section.card {
            h2 { "Today" }
            p.lead { (with_code(&guidance.today_text)) }
            @for row in workouts.iter().filter(|row| row.label == Verdict::Done) {
                p { span.tag.(class(row.label)) { (row.verdict_text()) } " " (row.detail.title()) ". " (row.detail.reason) }
            }
            @for next in guidance.tomorrow_text.iter().chain(&guidance.next_key_text) { p.quiet { (next) } }
        }
    }
}

fn changes_advised(advice: &Advice) -> Markup {
    html! {
        @if !advice.guidance.notes.is_empty() || !advice.changes.is_empty() {
            section.card {
                h2 { "Advice" }
                @for note in &advice.guidance.notes { p { (with_code(&note.text)) } }
                ul.changes {
                    @for (change, reason) in with_new_reasons(&advice.changes) { li { (change.text()) ". " span.quiet { (reason) } } }
                }
                @if let Some(command) = advice.command { p { "To change the plan so, run " code { (command) } "." } }
            }
        }
    }
}

fn readiness(view: &View) -> Result<Markup> {
    let readiness = view.readiness(view.today)?;
    let advice = readiness.detail.advice.as_ref();
    Ok(html! {
        section.card {
            h2 { "Readiness" }
            p.big { span.{ "ready-" (readiness.label) } { (readiness.label) } @if let Some(advice) = advice { " " small { @if readiness.is_overruled() { "but " } (advice) } } }
            @if readiness.detail.signals.iter().all(|signal| signal.concern == Concern::NotUsed) || advice.is_none() { p { (readiness.detail.reason) } }
            ul.signals {
                @for signal in &readiness.detail.signals {
                    li { span.tag.(class(signal.concern)) { (signal.concern) } span { (sentence(&signal.text)) } }
                }
            }
        }
    })
}

fn form(load: Option<&LoadStatus>) -> Markup {
    html! {
        section.card {
            h2 { "Form" }
            @if let Some(load) = load {
                p.big { span.{ "zone-" (class(load.tsb_zone)) } { (load.tsb_zone) } " " small { "TSB " (format!("{:+.1}", load.current.tsb)) } }
                dl {
                    div { dt { "Fitness" } dd { (format!("{:.1}", load.current.ctl)) } }
                    div { dt { "Fatigue" } dd { (format!("{:.1}", load.current.atl)) } }
                    div { dt { "14-day fitness" } dd { (load.ctl_direction) } }
                }
                p.quiet { "At the end of " (load.current.date.short()) ". " (load.note.as_deref().unwrap_or_default()) }
            } @else {
                p.big.quiet { (TsbZone::NoData) }
            }
        }
    }
}

fn recovery(view: &View) -> Result<Markup> {
    let mut tiles = Vec::new();
    for metric in RECOVERY_SHOWN {
        tiles.extend(view.recovery(metric)?.map(|row| (metric, row)));
    }
    Ok(html! {
        @if let Some((_, first)) = tiles.first() {
            section.card {
                div.head {
                    h2 { "Recovery" }
                    p.quiet { "Four weeks to " (first.detail.window.to.date().format("%-d %b %Y")) ", against the usual range" }
                }
                ul.tiles { @for (metric, row) in &tiles { (tile(*metric, row)) } }
            }
        }
    })
}

fn tile(metric: Metric, Row { label, detail, .. }: &Row<Recovery>) -> Markup {
    let decimals = usize::from(metric == Metric::SleepHours);
    html! {
        li {
            h3 { (capitalised(metric.title())) }
            p { strong { (detail.latest_text) } " " span.tag.(class(*label)) { (label) } }
            (chart::spark(detail))
            p.quiet {
                @if let Some((low, high)) = detail.usual { (format!("Usual: {low:.decimals$}–{high:.decimals$}")) }
                @if detail.latest_day < detail.window.to { (detail.latest_day.date().format(" (%-d %b)")) }
            }
        }
    }
}

fn outlook(outlook: Option<RaceOutlook>) -> Markup {
    let line = |prediction: &Prediction| {
        html! {
            tr { th scope="row" { (capitalised(&prediction.name)) } td { strong { (prediction.finish_s.roughly()) } } td { (prediction.low_s.roughly()) " to " (prediction.high_s.roughly()) } td { (prediction.confidence) } }
        }
    };
    let Some(outlook) = outlook else { return html! {} };
    let goal = outlook.goal.as_ref();
    let other_distance = goal
        .and_then(|goal| goal.prediction.as_ref())
        .filter(|prediction| outlook.predictions.iter().all(|known| known.name != prediction.name));
    html! {
        section.card {
            h2 { "Race outlook" }
            @if let Some(result) = &outlook.result { p { (result.text) } }
            @if let Some(first) = outlook.predictions.first() {
                table {
                    thead { tr { th { "Race" } th { "Time" } th { "Range" } th { "Confidence" } } }
                    tbody { @for prediction in outlook.predictions.iter().chain(other_distance) { (line(prediction)) } }
                }
                @if let Some(doubt) = goal.and_then(|goal| goal.doubt.as_ref()) {
                    p { (with_code(doubt)) }
                } @else if let Some((goal, chance)) = goal.and_then(|goal| goal.goal_text.as_ref().zip(goal.chance)) {
                    p { "The goal of " (goal) ": " strong { (chance) } "." }
                }
                @if let Some(pacing) = &outlook.pacing { p { (pacing.race) " on " (pacing.race_date.short()) ". " (pacing.text) } }
                @if let Some(form) = outlook.race_day_form {
                    p { "If the plan is followed, form on " (form.form.date.short()) " will be " strong { (form.tsb_zone) } (format!(" (TSB {:+.1}).", form.form.tsb)) }
                }
                @for effort in &first.basis { p.quiet { "Based on " (effort.effort_text) ", " (effort.date.date().format("%-d %b %Y")) "." } }
            }
            @if let Some(note) = &outlook.note { p.quiet { (note) } }
        }
    }
}

fn changes(view: &View) -> Result<Markup> {
    let changes = view.news_of_the_last(TimeDelta::days(7))?;
    Ok(html! {
        section.card {
            h2 { "Recent changes" }
            @if changes.is_empty() { p.quiet { "No verdict or zone has changed in the last week." } }
            @else { ul.changes { @for change in changes.iter().take(CHANGES_SHOWN) { li { (change.text()) } } } }
        }
    })
}
