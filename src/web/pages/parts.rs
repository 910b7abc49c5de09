//! Small pieces that several pages have.

use anyhow::Result;
use chrono::TimeDelta;
use maud::{Markup, html};
use strum::VariantArray;

use crate::answers::View;
use crate::answers::activities::Listed;
use crate::model::activity::{ActivityId, Sport};
use crate::model::activity_row::ActivityRow;
use crate::model::day::Day;
use crate::model::judgment::{PlanDay, Row};
use crate::model::labels::{Concern, Effort, Verdict};
use crate::model::note::OwnNote;
use crate::model::steps;
use crate::model::summary::ChartRange;
use crate::model::text::{capitalised, headline, sentence};
use crate::model::units::Units;
use crate::web::charts;

const RECENT_DAYS: i64 = 7;
const CHANGES_SHOWN: usize = 8;

/// A label as a class name: `very fatigued` is `very-fatigued`.
pub fn class(label: impl Into<&'static str>) -> String {
    label.into().replace(' ', "-")
}

/// A message of ours, with its `commands` set as code.
pub fn with_code(text: &str) -> Markup {
    html! { @for (index, part) in text.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

pub fn tag(label: impl Into<&'static str> + Copy) -> Markup {
    html! { span.tag.(class(label)) { (label.into().replace('_', " ")) } }
}

/// A hard effort is no fault, so only a dot has its colour.
pub fn effort_tag(effort: Effort) -> Markup {
    html! { span.tag.key.(class(effort)) { (effort) @if effort == Effort::Unknown { " effort" } } }
}

/// A line for each step, unless the workout is one step, which its title tells.
pub fn steps(day: &PlanDay, units: Units) -> Markup {
    let lines = steps::lines(&day.steps, day.sport.unwrap_or(Sport::Other), units);
    html! { @if lines.len() > 1 { ul.steps { @for line in &lines { li { (line) } } } } }
}

pub fn verdict_tag(row: &Row<PlanDay>) -> Markup {
    let is_flawed = row.label == Verdict::Done && row.is_off_target();
    html! { span.tag.(class(row.label)).remark[is_flawed] { (row.verdict_text()) } }
}

pub fn day_path(day: Day) -> String {
    format!("/day/{day}")
}

pub fn activity_path(id: &ActivityId) -> String {
    let encoded: String = url::form_urlencoded::byte_serialize(id.0.as_bytes()).collect();
    format!("/activity/{}", encoded.replace('+', "%20"))
}

/// A path with these fields as its query.
pub fn path_with<'a>(path: &str, fields: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
    format!("{path}?{query}")
}

pub fn activity_name(activity: &ActivityRow) -> String {
    let name = activity.name.as_deref().map(headline).filter(|name| !name.is_empty());
    name.unwrap_or_else(|| capitalised(activity.sport.noun()))
}

/// One line that opens an activity.
pub fn activity_line(listed: &Listed) -> Markup {
    let activity = &listed.activity;
    html! {
        p {
            a href=(activity_path(&activity.id)) { (activity_name(activity)) }
            @if let Some(amount) = listed.amount_text() { ": " (amount) } " "
            @if let Some(effort) = activity.effort { (effort_tag(effort)) }
            @if let Some(device) = &activity.attribution { " " small { (device) } }
        }
    }
}

pub fn notes(notes: &[OwnNote]) -> Markup {
    html! { @for note in notes { blockquote { (note.line()) } } }
}

/// Links of which one is chosen. Each has its text, its path, and whether it is the one.
pub fn choices(name: &str, options: impl IntoIterator<Item = (String, String, bool)>) -> Markup {
    html! {
        nav.choices aria-label=(name) {
            @for (text, path, is_chosen) in options { a href=(path) aria-current=[is_chosen.then_some("true")] { (text) } }
        }
    }
}

pub fn ranges(chosen: ChartRange, path_of: impl Fn(ChartRange) -> String) -> Markup {
    choices(
        "Range",
        ChartRange::VARIANTS.iter().map(|&range| (range.to_string(), path_of(range), range == chosen)),
    )
}

/// A table without the columns that are empty.
pub fn table<const N: usize>(name: &str, headings: [&str; N], rows: &[[Option<Markup>; N]]) -> Markup {
    let columns: Vec<usize> = (0..N).filter(|column| rows.iter().any(|row| row[*column].is_some())).collect();
    html! {
        div.scroll tabindex="0" role="region" aria-label=(name) {
            table {
                thead { tr { @for column in &columns { th { (headings[*column]) } } } }
                tbody { @for row in rows { tr { @for column in &columns { td { @if let Some(cell) = &row[*column] { (cell) } } } } } }
            }
        }
    }
}

pub fn cell(text: impl Into<Option<String>>) -> Option<Markup> {
    text.into().map(|text| html! { (text) })
}

/// A bar that is `share` full, which only repeats a figure beside it.
pub fn meter(share: f64, ink: &str) -> Markup {
    let width = if share.is_finite() { share.clamp(0.0, 1.0) * 100.0 } else { 0.0 };
    html! { svg.meter aria-hidden="true" { rect.(ink) width=(format!("{width:.0}%")) height="100%" {} } }
}

pub fn readiness(view: &View, date: Day) -> Result<Markup> {
    let readiness = view.readiness(date)?;
    let advice = readiness.detail.advice.as_ref();
    Ok(html! {
        section.card {
            h2 { "Readiness" }
            p.big { span.{ "ready-" (readiness.label) } { (readiness.label) } @if let Some(advice) = advice { " " small { @if readiness.is_overruled() { "but " } (advice) } } }
            @if readiness.detail.signals.iter().all(|signal| signal.concern == Concern::NotUsed) || advice.is_none() { p { (readiness.detail.reason) } }
            ul.signals {
                @for signal in &readiness.detail.signals { li { (tag(signal.concern)) span { (sentence(&signal.text)) } } }
            }
        }
    })
}

/// `ranges` are the links that change its range, if it has its own.
pub fn form_chart(view: &View, range: ChartRange, ranges: Markup) -> Result<Markup> {
    let Some(curve) = view.form_curve(range)? else { return Ok(html! {}) };
    Ok(html! {
        section.card #chart {
            div.head { h2 { "Fitness, fatigue and form" } (ranges) }
            (charts::form::chart(&curve))
        }
    })
}

pub fn recent_changes(view: &View) -> Result<Markup> {
    let changes = view.recent_changes(view.now - TimeDelta::days(RECENT_DAYS))?;
    Ok(html! {
        section.card {
            h2 { "Recent changes" }
            @if changes.is_empty() { p.quiet { "No verdict, zone or workout has changed in the last week." } }
            @else { ul.lines { @for change in changes.iter().take(CHANGES_SHOWN) { li { (change.text()) } } } }
            @if changes.len() > CHANGES_SHOWN { p.quiet { "And " (changes.len() - CHANGES_SHOWN) " more." } }
        }
    })
}
