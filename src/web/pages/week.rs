//! A week as seven days, each a link to its own page.

use maud::{Markup, html};

use super::parts::{class, day_path};
use crate::answers::View;
use crate::answers::activities::Listed;
use crate::answers::calendar::CalendarDay;
use crate::model::advice::AdvisedChange;
use crate::model::judgment::{PlanDay, Row};
use crate::model::labels::Verdict;
use crate::model::text::{capitalised, headline};
use crate::model::workout::WorkoutType;

fn symbol(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Done => "✓",
        Verdict::Missed => "✕",
        Verdict::Rest => "–",
        Verdict::Pending => "○",
    }
}

pub fn days(view: &View, days: &[CalendarDay]) -> Markup {
    html! {
        div.days {
            @for day in days {
                a.day href=(day_path(day.date)) aria-current=[(day.date == view.today).then_some("date")] {
                    span.date { (day.date.date().format("%a %-d")) }
                    span.items { (items(day)) }
                }
            }
        }
    }
}

fn items(day: &CalendarDay) -> Markup {
    html! {
        @for row in &day.workouts { (workout(row)) }
        @for row in &day.made_up { span.item.done { b { "✓ " (headline(&row.detail.prescribed)) } small { "for " (row.date.short()) } } }
        @for listed in day.extra() { (extra(listed)) }
        @for edit in &day.edits.short_texts { small.edit { (edit) } }
        @for change in &day.advice { small.advised { "Advice: " (advised(change)) } }
        @if !day.notes.is_empty() { small { "✎ note" } }
    }
}

fn workout(row: &Row<PlanDay>) -> Markup {
    let day = &row.detail;
    let remarks = if row.has_remark() { row.qualifiers() } else { Vec::new() };
    let remarks = remarks.into_iter().filter(|remark| remark != "on target");
    let words: Vec<String> = day
        .actual_text
        .iter()
        .cloned()
        .chain((row.label == Verdict::Missed).then(|| row.label.to_string()))
        .chain(remarks)
        .collect();
    html! {
        span.item.(class(row.label)).remark[row.label == Verdict::Done && row.is_off_target()].off[day.kind == WorkoutType::Rest] {
            b { i role="img" aria-label=(row.label) { (symbol(row.label)) } " " (day.title()) }
            @if !words.is_empty() { small { (words.join(", ")) } }
        }
    }
}

fn advised(AdvisedChange { action, proposal, .. }: &AdvisedChange) -> String {
    match (&proposal.instead, proposal.to_date) {
        (Some(instead), _) => format!("{instead} instead"),
        (None, Some(to)) => format!("{action} to {}", to.short()),
        (None, None) => action.to_string(),
    }
}

fn extra(listed: &Listed) -> Markup {
    let sizes: Vec<&str> =
        [&listed.distance_text, &listed.duration_text].into_iter().flatten().map(String::as_str).collect();
    html! { span.item.extra { b { (capitalised(listed.activity.sport.noun())) } small { (sizes.join(" in ")) } } }
}
