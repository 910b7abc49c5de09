//! The plan as a calendar of weeks. Each workout is a button that opens its reason.

use anyhow::Result;
use maud::{Markup, html};

use super::page::class;
use crate::answers::View;
use crate::model::day::Span;
use crate::model::judgment::{PlanDay, Row};
use crate::model::labels::Verdict;
use crate::model::summary::PlanProgress;
use crate::model::text::{count, headline, printable};
use crate::model::units::MINUTE;
use crate::model::workout::WorkoutType;

/// A longer plan shows this many weeks around today.
const MOST_WEEKS: usize = 26;

fn symbol(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Done => "✓",
        Verdict::Missed => "✕",
        Verdict::Rest => "–",
        Verdict::Pending => "○",
    }
}

pub fn plan(view: &View, plan: &PlanProgress, feed_path: &str) -> Result<Markup> {
    let current = plan.weeks.partition_point(|week| week.start <= view.today);
    let first = current.saturating_sub(MOST_WEEKS / 2).min(plan.weeks.len().saturating_sub(MOST_WEEKS));
    let weeks = &plan.weeks[first..plan.weeks.len().min(first + MOST_WEEKS)];
    let Some((opening, closing)) = weeks.first().zip(weeks.last()) else { return Ok(html! {}) };
    let rows = view.workouts(Span { from: opening.start.max(plan.first_day), to: closing.start + 6 })?;
    Ok(html! {
        section.card {
            div.head {
                h2 { "Plan" }
                p.quiet {
                    @if plan.days_to_race >= 0 { (plan.race.as_deref().unwrap_or("Last day")) " in " (count(plan.days_to_race, "day")) " · " }
                    @if let Some(share) = plan.adherence { (format!("adherence {:.0}% · ", share * 100.0)) }
                    a href=(feed_path) { "calendar feed" }
                }
            }
            p.quiet.key {
                @for verdict in [Verdict::Done, Verdict::Missed, Verdict::Rest, Verdict::Pending] { span { (symbol(verdict)) " " (verdict) } }
                span { "* with a remark" } span { "Select a day for its reason" }
            }
            div.week.names aria-hidden="true" { div {} @for day in 0..7 { div { ((opening.start + day).date().format("%a")) } } }
            @for week in weeks {
                div.week {
                    div.total {
                        h3 { "Week " (plan.week_number(week)) " " small { (week.start.date().format("%-d %b")) } }
                        span { (week.volume_with_excused()) }
                        progress aria-hidden="true" max=(week.workouts.max(1)) value=(week.done) {}
                    }
                    @for day in (Span { from: week.start, to: week.start + 6 }).iter() {
                        div.day.today[day == view.today] { @for row in Span::day(day).cut(&rows, |row| row.date) { (workout(view, row)) } }
                    }
                }
            }
        }
    })
}

fn workout(view: &View, row: &Row<PlanDay>) -> Markup {
    let day = &row.detail;
    let id = format!("w{}", row.subject);
    let size = match (day.target_m, day.target_s) {
        (Some(distance), _) => format!("{}", crate::model::units::round(distance / view.units.length(), 1)),
        (_, Some(duration)) => format!("{:.0}′", duration / MINUTE),
        _ => String::new(),
    };
    html! {
        button.(class(row.label)).off[day.kind == WorkoutType::Rest] popovertarget=(id) {
            span.unseen { (row.date.short()) ", " (row.label) ": " }
            b aria-hidden="true" { (symbol(row.label)) @if row.has_remark() { "*" } }
            span.name { (headline(&day.prescribed)) }
            span.size aria-hidden="true" { (size) }
        }
        div popover id=(id) {
            p.quiet { (row.date.short()) }
            p.big { (printable(&day.prescribed)) }
            @if let Some(target) = day.unspoken_target() { p { (target) } }
            p { span.tag.(class(row.label)) { (row.verdict_text()) } }
            p { (day.reason) }
        }
    }
}
