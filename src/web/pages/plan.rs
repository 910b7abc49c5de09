//! `/plan`: the calendar from this week on, and planned against done.

use anyhow::Result;
use maud::{Markup, html};

use super::parts::{self, with_code};
use super::{Asked, Page, week};
use crate::answers::View;
use crate::answers::plan::{self, WeekBar};
use crate::model::day::{Span, When};
use crate::model::plan::NO_PLAN;
use crate::model::summary::PlanProgress;
use crate::model::text::sentence;
use crate::web::charts;

const WEEKS_SHOWN: usize = 4;
/// Of a long plan, when all are asked for. The same number keeps the chart's bars apart.
const MOST_WEEKS: usize = 30;

pub fn page(view: &View, asked: &Asked) -> Result<Page> {
    let title = "Plan".to_owned();
    let Some(plan) = view.plan()? else {
        let body = html! { div.card { p { (with_code(&sentence(NO_PLAN))) } } };
        return Ok(Page { title, aside: html! {}, body });
    };
    let (bars, unit) = plan::week_bars(&plan, view.units);
    let place_of = |day| bars.partition_point(|bar| bar.week.start <= day).saturating_sub(1);
    let day =
        asked.field::<When>("week", "a date as YYYY-MM-DD")?.map_or(view.today, |when| when.day(view.today));
    let around = place_of(day).saturating_sub(MOST_WEEKS / 2).min(bars.len().saturating_sub(MOST_WEEKS));
    let (first, count) =
        if asked.query.contains_key("all") { (around, MOST_WEEKS) } else { (place_of(day), WEEKS_SHOWN) };
    let weeks = |first: usize, count: usize| &bars[first..bars.len().min(first + count)];
    let link = |place: Option<usize>, text: &str| {
        html! { @if let Some(bar) = place.and_then(|place| bars.get(place)) { a href={ "/plan?week=" (bar.week.start) } { (text) } } }
    };
    let is_at_this_week = first == place_of(view.today) && count == WEEKS_SHOWN;
    let body = html! {
        nav.choices aria-label="Weeks" {
            (link(first.checked_sub(1), if is_at_this_week { "‹ Last week" } else { "‹ Earlier" }))
            a href="/plan" aria-current=[is_at_this_week.then_some("true")] { "This week" }
            a href="/plan?all=1" aria-current=[(count == MOST_WEEKS).then_some("true")] { "All" }
            (link(Some(first + count), "Later ›"))
        }
        @for bar in weeks(first, count) { (one_week(view, bar)?) }
        section.card {
            h2 { "Planned against done" }
            (charts::volume::against_plan(weeks(around, MOST_WEEKS), unit, view.today))
        }
        div.halves { (parts::recent_changes(view)?) (about(view, &plan, &asked.feed)?) }
    };
    Ok(Page { title, aside: html! { p.quiet { (plan::whole_text(&plan, view.today)) } }, body })
}

fn one_week(view: &View, bar: &WeekBar) -> Result<Markup> {
    let WeekBar { number, week, planned, done } = bar;
    let span = Span { from: week.start, to: week.start + 6 };
    let to_come: Vec<&str> =
        [&week.left_text, &week.excused_text].into_iter().flatten().map(String::as_str).collect();
    let standing = if week.start > view.today { to_come.join("; ") } else { plan::standing_of(week) };
    Ok(html! {
        section.card.week {
            div.head {
                h2 { "Week " (number) " " small { (span.from.date().format("%-d %b")) " to " (span.to.date().format("%-d %b")) } }
                p.quiet { (standing) }
            }
            @if week.start <= view.today && *planned > 0.0 { (parts::meter(done / planned, "ctl")) }
            (week::days(view, &view.calendar(span)?))
        }
    })
}

fn about(view: &View, plan: &PlanProgress, feed: &str) -> Result<Markup> {
    let findings = view.review()?;
    Ok(html! {
        section.card {
            h2 { "This plan" }
            @if let Some(result) = &plan.result { p { (result.text) } }
            @if let Some(finish) = &plan.projection.spoken_text {
                p {
                    "Projected " (finish) "."
                    @if let Some((goal, chance)) = plan.projection.goal_text.as_ref().zip(plan.projection.goal_chance) { " The goal of " (goal) ": " strong { (chance) } "." }
                }
            }
            @for finding in findings.iter().filter(|finding| finding.date >= view.today) { p { (with_code(&finding.note.text)) } }
            p { a href={ "webcal://" (feed) } { "Subscribe in your calendar" } }
            p.quiet { "An app that asks for an address takes the one that " code { "formd plan url" } " prints. To move a workout, run " code { "formd plan move FROM TO" } "." }
        }
    })
}
