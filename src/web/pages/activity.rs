//! `/activity/ID`: how one activity went.

use anyhow::Result;
use maud::{Markup, html};

use super::parts::{self, activity_name, cell, day_path, verdict_tag, with_code};
use super::{Asked, Page, Refusal};
use crate::answers::View;
use crate::answers::activities::{Depth, Listed};
use crate::answers::performance::{HowItWent, ToldRepeat, ToldSplit, ZoneTime};
use crate::model::activity::ActivityId;
use crate::model::activity_row::{ActivityRow, LapRow};
use crate::model::day::Span;
use crate::model::text::{capitalised, listing, quoted, sentence};
use crate::model::units::{Bpm, Pace, Seconds, Units};
use crate::web::charts;

/// A longer table is cut, to keep the page light.
const MOST_ROWS: usize = 150;

pub fn page(view: &View, asked: &Asked) -> Result<Page> {
    let mut rows = view.activity(&ActivityId(asked.name.clone()))?;
    if rows.len() > 1 {
        return legs(view, rows.into_iter().map(|row| row.detail).collect());
    }
    let stored = rows.pop().ok_or_else(|| Refusal::not_found("No activity has that id."))?.detail;
    let (curves, workouts) = (view.curves(&stored)?, view.workouts_paid_by(&stored)?);
    let notes = view.notes(Span::day(stored.date))?;
    let listed = Listed::new(view, stored, Depth::Whole, &notes)?;
    let activity = &listed.activity;
    let body = html! {
        section.card aria-label="In short" {
            (figures(&listed))
            (effort(&listed))
            @for row in &workouts {
                p { a href=(day_path(row.date)) { (row.detail.title()) } " " (verdict_tag(row)) " " (with_code(&row.detail.reason)) }
            }
            (parts::notes(&listed.notes))
        }
        @if let Some(how) = &listed.how {
            @for doubt in &how.doubts { p.banner.plain { strong { "Doubt. " } (doubt) } }
            @if let Some(curves) = &curves {
                section.card {
                    div.head { h2 { "The recording" } @if !curves.repeats.is_empty() { p.quiet.keys { span.swatch.shade { "Repeats" } } } }
                    (charts::curves::chart(curves, activity, view.units))
                }
            } @else {
                p.quiet { "There are no samples, so there are no curves. " code { "formd import" } " of the watch's own file adds them." }
            }
            div.halves {
                div.stack { (repeats(activity, how, view.units)) (zones(how)) (bests(how)) }
                div.stack { (splits(how, view.units)) @if how.has_use_for_laps(activity) { (laps(&activity.laps)) } }
            }
        }
        (origin(&listed))
    };
    let start = activity.start.map(|start| start.format(", %H:%M").to_string()).unwrap_or_default();
    let aside = html! { p.quiet { a href=(day_path(activity.date)) { (activity.date.date().format("%A %-d %B %Y")) } (start) } };
    Ok(Page { title: activity_name(activity), aside, body })
}

/// The id of a multisport activity gives its legs, each of which has a page of its own.
fn legs(view: &View, legs: Vec<ActivityRow>) -> Result<Page> {
    let body = html! {
        div.card { @for leg in legs { (parts::activity_line(&Listed::new(view, leg, Depth::Figures, &[])?)) } }
    };
    Ok(Page { title: "Multisport".to_owned(), aside: html! {}, body })
}

fn beats(rate: Option<Bpm>) -> Option<String> {
    rate.map(|rate| format!("{:.0}", rate.0))
}

fn figures(listed: &Listed) -> Markup {
    let (activity, unknown) = (&listed.activity, HowItWent::default());
    let how = listed.how.as_ref().unwrap_or(&unknown);
    let is_speed = listed.pace_text.as_ref().is_some_and(|pace| pace.ends_with("/h"));
    let figures = [
        ("Distance", listed.distance_text.clone()),
        ("Time", listed.duration_text.clone()),
        (
            "Elapsed",
            how.elapsed_s
                .map(|elapsed| elapsed.to_string())
                .filter(|elapsed| Some(elapsed) != listed.duration_text.as_ref()),
        ),
        (if is_speed { "Speed" } else { "Pace" }, listed.pace_text.clone()),
        ("Graded", how.graded_pace_text.clone()),
        ("Heart rate", beats(activity.mean_hr)),
        ("Ascent", how.ascent_text.clone()),
        ("Power", how.mean_power_w.map(|power| power.to_string())),
        ("Normalized", how.normalized_power_w.map(|power| power.to_string())),
        ("IF", how.intensity_factor.map(|factor| format!("{factor:.2}"))),
        ("TSS", how.tss.map(|tss| format!("{:.0}", tss.0))),
        ("Load", activity.load.map(|load| format!("{:.0}", load.0))),
        (
            "Decoupling",
            how.decoupling_pct.zip(how.decoupling).map(|(percent, label)| format!("{percent:.1}%, {label}")),
        ),
    ];
    html! { dl.large { @for (name, figure) in figures { @if let Some(figure) = figure { div { dt { (name) } dd { (figure) } } } } } }
}

fn effort(Listed { activity, how, .. }: &Listed) -> Markup {
    let why = how.as_ref().and_then(|how| how.effort_reason.as_ref());
    html! {
        @if let Some(effort) = activity.effort { p { (parts::effort_tag(effort)) " " (why.map_or("", String::as_str)) } }
        @if let Some(reason) = activity.reason.as_ref().filter(|reason| Some(*reason) != why) {
            p { @if activity.effort.is_none() { span.tag.missed { "set aside" } " " } (with_code(&sentence(reason))) }
        }
    }
}

/// Nothing where there are no rows.
fn numbered<T, const N: usize>(
    title: &str,
    headings: [&str; N],
    all: &[T],
    cells: impl Fn(usize, &T) -> [Option<Markup>; N],
) -> Markup {
    let rows: Vec<_> = (1..).zip(all).take(MOST_ROWS).map(|(number, one)| cells(number, one)).collect();
    html! {
        @if !rows.is_empty() {
            section.card {
                h2 { (title) }
                (parts::table(&format!("Table of {}", title.to_lowercase()), headings, &rows))
                @if all.len() > rows.len() { p.quiet { "The first " (rows.len()) " of " (all.len()) "; " code { "formd activity ID" } " lists them all." } }
            }
        }
    }
}

fn repeats(activity: &ActivityRow, how: &HowItWent, units: Units) -> Markup {
    let cells = |number: usize, repeat: &ToldRepeat| {
        let (time, distance) = (repeat.duration_s.to_string(), repeat.distance_text(activity.sport, units));
        [
            Some(number.to_string()),
            distance,
            Some(time),
            repeat.pace_text.clone(),
            repeat.power_w.map(|power| power.to_string()),
            beats(repeat.mean_hr),
        ]
        .map(cell)
    };
    numbered("Repeats", ["No.", "Length", "Time", "Pace", "Power", "Heart"], &how.repeats, cells)
}

fn splits(how: &HowItWent, units: Units) -> Markup {
    let speed = |split: &ToldSplit| Pace::of(split.distance_m, split.duration_s).metres_per_second();
    let fastest = how.splits.iter().map(speed).fold(0.0, f64::max);
    let cells = |number: usize, split: &ToldSplit| {
        let share = split.distance_m / units.length();
        let name = if share < 0.99 { format!("+{share:.1}") } else { number.to_string() };
        let pace = html! { (split.pace_text) (parts::meter(speed(split) / fastest, "ctl")) };
        let rest = [
            split.graded_pace_text.clone(),
            split.rise_text(units),
            split.power_w.map(|power| power.to_string()),
            beats(split.mean_hr),
        ];
        let [graded, rise, power, heart] = rest.map(cell);
        [cell(name), Some(pace), graded, rise, power, heart]
    };
    numbered("Splits", [units.road.into(), "Pace", "Graded", "Rise", "Power", "Heart"], &how.splits, cells)
}

fn laps(laps: &[LapRow]) -> Markup {
    let cells = |number: usize, lap: &LapRow| {
        let role = lap.role.to_string().replace('_', " ");
        [
            Some(number.to_string()),
            Some(role),
            lap.summary_text.clone(),
            lap.pace_text.clone(),
            beats(lap.mean_hr),
        ]
        .map(cell)
    };
    numbered("Laps", ["No.", "Role", "Lap", "Pace", "Heart"], laps, cells)
}

fn zones(how: &HowItWent) -> Markup {
    let whole: u32 = how.hr_zones.iter().map(|zone| zone.seconds).sum();
    let cells = |_, zone: &ZoneTime| {
        let share = f64::from(zone.seconds) / f64::from(whole.max(1));
        [
            cell(if zone.zone == 0 { "Below 1".to_owned() } else { zone.zone.to_string() }),
            cell((zone.zone > 0).then(|| format!("{} bpm", zone.from_bpm))),
            cell(Seconds(zone.seconds.into()).to_string()),
            Some(html! { (format!("{:.0}%", share * 100.0)) (parts::meter(share, "hard")) }),
        ]
    };
    numbered("Heart-rate zones", ["Zone", "From", "Time", "Share"], &how.hr_zones, cells)
}

fn bests(how: &HowItWent) -> Markup {
    html! {
        @if !how.bests.is_empty() {
            section.card { h2 { "Best efforts" } ul.lines { @for best in &how.bests { li { (capitalised(&best.text)) } } } p.quiet { "The clock runs through pauses." } }
        }
    }
}

fn origin(Listed { activity, how, .. }: &Listed) -> Markup {
    let sources: Vec<String> = activity.sources.iter().map(|source| source.title().to_owned()).collect();
    let thresholds = how.iter().flat_map(|how| &how.thresholds);
    let thresholds: Vec<String> = thresholds
        .map(|told| format!("{} {} ({})", told.name.title(), told.text, told.origin.phrase()))
        .collect();
    html! {
        p.quiet {
            "From " (listing(&sources)) @if let Some(device) = &activity.attribution { " (" (device) ")" } ". "
            @if !thresholds.is_empty() { "Held against: " (listing(&thresholds)) ". " }
            "To correct it, run " code { "formd activity " (quoted(&activity.id.0)) } " with " code { "--race" } ", " code { "--sport" } " or " code { "--ignore" } "."
        }
    }
}
