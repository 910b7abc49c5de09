//! `/`: what to do and why, yesterday, any advice, and the week.

use anyhow::Result;
use maud::{Markup, html};

use super::parts::{self, day_path, verdict_tag, with_code};
use super::{Asked, Page, week};
use crate::answers::advice::Advice;
use crate::answers::calendar::CalendarDay;
use crate::answers::volume::{self, Periodically};
use crate::answers::{View, plan};
use crate::model::advice::with_new_reasons;
use crate::model::labels::{TsbZone, Verdict};
use crate::model::summary::{ChartRange, LoadStatus, PlanProgress};
use crate::model::text::{capitalised, sentence};
use crate::model::units::Units;

pub fn page(view: &View, asked: &Asked) -> Result<Page> {
    let range = asked.field("range", "3m, 6m, 1y or all")?.unwrap_or(ChartRange::HalfYear);
    let (advice, plan) = (view.advice()?, view.plan()?);
    let body = html! {
        div.sides {
            (today(&advice, view.calendar_day(view.today)?.as_ref(), view.units))
            (parts::readiness(view, view.today)?)
            (advised(&advice))
            @if let Some(day) = view.calendar_day(view.today - 1)? { (yesterday(&day)) }
            (form(view.load()?.as_ref()))
        }
        (this_week(view, plan.as_ref())?)
        (parts::form_chart(view, range, parts::ranges(range, |range| format!("/?range={range}#chart")))?)
        (parts::recent_changes(view)?)
    };
    let aside = html! { @if let Some(plan) = &plan { p.quiet { (plan::whole_text(plan, view.today)) } } };
    Ok(Page { title: view.today.date().format("%A %-d %B").to_string(), aside, body })
}

fn today(advice: &Advice, day: Option<&CalendarDay>, units: Units) -> Markup {
    let guidance = &advice.guidance;
    html! {
        section.card {
            div.head { h2 { "Today" } a href=(day_path(advice.date)) { "Details" span.unseen { " of today" } } }
            p.lead { (with_code(&guidance.today_text)) }
            @if let Some(day) = day {
                // The steps of a workout that the advice changes would contradict the line above.
                @for row in day.workouts.iter().filter(|row| row.label == Verdict::Pending && row.detail.execution.is_none() && day.advice.is_empty()) {
                    (parts::steps(&row.detail, units))
                }
                (done(day, |verdict| verdict == Verdict::Done))
            }
            @for next in guidance.tomorrow_text.iter().chain(&guidance.next_key_text) { p.quiet { (next) } }
        }
    }
}

/// The workouts whose verdict is to be told, and what was trained and noted.
fn done(day: &CalendarDay, is_to_tell: fn(Verdict) -> bool) -> Markup {
    let own = day.own_workouts().filter(|row| is_to_tell(row.label));
    html! {
        @for row in own.chain(&day.made_up) {
            p { strong { (row.detail.title()) } " " (verdict_tag(row)) }
            p { (with_code(&row.detail.reason)) }
        }
        @for listed in &day.activities { (parts::activity_line(listed)) }
        @for edit in &day.edits.short_texts { p.quiet { (edit) "." } }
        (parts::notes(&day.notes))
    }
}

fn yesterday(day: &CalendarDay) -> Markup {
    html! {
        section.card {
            div.head { h2 { "Yesterday" } a href=(day_path(day.date)) { "Details" span.unseen { " of yesterday" } } }
            @if day.workouts.is_empty() && day.activities.is_empty() { p.quiet { "No training was recorded." } }
            (done(day, |_| true))
        }
    }
}

fn advised(advice: &Advice) -> Markup {
    html! {
        @if !advice.guidance.notes.is_empty() || !advice.changes.is_empty() {
            section.card.advice {
                h2 { "Advice" }
                @if let Some(command) = advice.command {
                    ul.lines {
                        @for (change, reason) in with_new_reasons(&advice.changes) { li { (change.text()) ". " span.quiet { (reason) } } }
                    }
                    p { "To change the plan so, run " code { (command) } "." }
                }
                @for note in &advice.guidance.notes { p { (with_code(&note.text)) } }
            }
        }
    }
}

fn form(load: Option<&LoadStatus>) -> Markup {
    html! {
        section.card {
            h2 { "Form" }
            @if let Some(load) = load {
                p.big { span.{ "zone-" (parts::class(load.tsb_zone)) } { (load.tsb_zone) } " " small { "TSB " (format!("{:+.1}", load.current.tsb)) } }
                dl {
                    div { dt { "Fitness" } dd { (format!("{:.1}", load.current.ctl)) } }
                    div { dt { "Fatigue" } dd { (format!("{:.1}", load.current.atl)) } }
                    @if let Some(ramp) = load.ramp_label { div { dt { "Ramp" } dd { (ramp) } } }
                }
                p.quiet { "At the end of " (load.current.date.short()) ". " (load.note.as_deref().unwrap_or_default()) }
            } @else {
                p.quiet { (sentence(TsbZone::NoData.into())) }
            }
        }
    }
}

fn this_week(view: &View, plan: Option<&PlanProgress>) -> Result<Markup> {
    let span = view.week_of(view.today);
    let text = match plan.and_then(|plan| plan.weeks.iter().find(|week| week.start == span.from)) {
        Some(week) => plan::standing_of(week),
        None if view.overview()?.is_none() => return Ok(html! {}),
        None => {
            let summary = volume::summary(view, Periodically::default())?;
            summary
                .periods
                .first()
                .map(|week| capitalised(&week.volume.text(None, view.units)))
                .unwrap_or_default()
        }
    };
    Ok(html! {
        section.card {
            div.head { h2 { "This week" } p.quiet { (text) } }
            (week::days(view, &view.calendar(span)?))
        }
    })
}
