//! `/day/DATE`: each workout's steps beside what was done.

use anyhow::Result;
use maud::{Markup, html};

use super::parts::{self, cell, day_path, verdict_tag, with_code};
use super::{Asked, Page, Refusal};
use crate::answers::View;
use crate::answers::activities::{Depth, Listed};
use crate::model::activity::Sport;
use crate::model::day::{Day, When};
use crate::model::judgment::{PlanDay, RepeatResult, Row};
use crate::model::labels::Verdict;
use crate::model::text::{capitalised, headline, printable};
use crate::model::workout::WorkoutType;

pub fn page(view: &View, asked: &Asked) -> Result<Page> {
    let date = asked.name.parse::<When>().map_err(Refusal::not_found)?.day(view.today);
    let day = view.calendar_day(date)?.ok_or_else(|| Refusal::not_found("There is no such day."))?;
    let is_empty = day.workouts.is_empty() && day.activities.is_empty();
    let body = html! {
        @for edit in &day.edits.texts { p.banner.plain { (edit) "." } }
        @for change in &day.advice { p.banner { "Advice for " (change.text()) ". " (change.proposal.reason) } }
        @for row in day.workouts.iter().chain(&day.made_up) { (workout(view, row, date)?) }
        @if is_empty || day.extra().next().is_some() {
            section.card {
                h2 { @if day.workouts.is_empty() { "Training" } @else { "Also trained" } }
                @if is_empty { p.quiet { "Nothing was planned or recorded." } }
                @for listed in day.extra() { (parts::activity_line(listed)) }
            }
        }
        @if !day.notes.is_empty() { section.card { h2 { "Your notes" } (parts::notes(&day.notes)) } }
        @if date <= view.today { div.halves { (parts::readiness(view, date)?) (readings(view, date)?) } }
        (history(view, date)?)
    };
    let aside = html! {
        nav.choices aria-label="Days" {
            @if date > Day::EARLIEST { a href=(day_path(date - 1)) rel="prev" { "‹ " ((date - 1).short()) } }
            @if view.plan()?.is_some() { a href={ "/plan?week=" (date) } { "The week" } }
            @if date < Day::LATEST { a href=(day_path(date + 1)) rel="next" { ((date + 1).short()) " ›" } }
        }
    };
    Ok(Page { title: date.date().format("%A %-d %B %Y").to_string(), aside, body })
}

fn workout(view: &View, row: &Row<PlanDay>, shown_on: Day) -> Result<Markup> {
    let day = &row.detail;
    let steps = parts::steps(day, view.units);
    let length = view.units.fitting(day.target_m).length_of(
        day.sport.unwrap_or(Sport::Other),
        day.target_m,
        day.target_s,
    );
    let whole_text = printable(&day.prescribed);
    Ok(html! {
        section.card {
            div.head { h2.name { (headline(&day.prescribed)) } (verdict_tag(row)) }
            @if row.date != shown_on { p { "Planned for " a href=(day_path(row.date)) { (row.date.short()) } ", and done on this day." } }
            p { (with_code(&day.reason)) }
            @if day.kind != WorkoutType::Rest {
                div.halves {
                    div.stack.close {
                        h3 { "Planned" }
                        @if whole_text != headline(&day.prescribed) { p.typed { (whole_text) } }
                        @if steps.0.is_empty() { p { (day.target_text.as_deref().unwrap_or("No length is given.")) } }
                        @else { @if let Some(length) = length { p { (length) " in all" } } (steps) }
                    }
                    div.stack.close { h3 { "Done" } (done(view, row)?) }
                }
            }
        }
    })
}

fn done(view: &View, row: &Row<PlanDay>) -> Result<Markup> {
    let mut activities = Vec::new();
    for id in &row.detail.activity_ids {
        for found in view.activity(id)? {
            activities.push(Listed::new(view, found.detail, Depth::Figures, &[])?);
        }
    }
    let repeat = |(number, repeat): (usize, &RepeatResult)| {
        [
            cell(number.to_string()),
            cell(repeat.text.clone().unwrap_or(repeat.pace_text.clone())),
            cell(repeat.mean_hr.map(|rate| format!("{:.0}", rate.0))),
            Some(parts::tag(repeat.intensity)),
        ]
    };
    let repeats: Vec<_> = (1..).zip(&row.detail.repeats).map(repeat).collect();
    Ok(html! {
        @if activities.is_empty() { p.quiet { @if row.label == Verdict::Pending { "Nothing yet." } @else { "Nothing." } } }
        @for listed in &activities { (parts::activity_line(listed)) }
        @if !repeats.is_empty() { (parts::table(&format!("Repeats of workout {}", row.subject), ["Repeat", "Result", "Heart", "Verdict"], &repeats)) }
    })
}

fn readings(view: &View, date: Day) -> Result<Markup> {
    let readings = view.readings(date)?;
    Ok(html! {
        @if !readings.is_empty() {
            section.card {
                h2 { "Measured" }
                dl { @for reading in &readings { div { dt { (capitalised(reading.metric.title())) } dd { (reading.value_text) " " small { (reading.position) } } } } }
            }
        }
    })
}

fn history(view: &View, date: Day) -> Result<Markup> {
    let changes = view.verdict_changes(date)?;
    Ok(html! {
        @if !changes.is_empty() {
            section.card {
                h2 { "How the verdict changed" }
                ul.lines {
                    @for change in &changes {
                        li { (change.at.with_timezone(&view.timezone).format("%a %-d %b, %H:%M")) ": " (change.movement()) " (" (change.cause) ")." }
                    }
                }
            }
        }
    })
}
