//! `/activities`: a list to search and page through. Its fields are the arguments of `query_activities`.

use anyhow::Result;
use maud::{Markup, html};
use serde_json::Value;
use strum::VariantNames;

use super::parts::{self, activity_name, activity_path, day_path, path_with};
use super::{Asked, Page, Refusal};
use crate::answers::View;
use crate::answers::activities::{self, Activities, Listed, Selection, Sort};
use crate::answers::arguments::{self, Detail, Whole};
use crate::model::activity::Sport;
use crate::model::labels::Effort;
use crate::model::text::{count, sentence};
use crate::model::units::Unit;

const ON_A_PAGE: u16 = 30;
/// Those that the form keeps folded away.
const FURTHER_FIELDS: [&str; 7] = ["from", "to", "effort", "min_km", "min_mi", "race", "repeats"];
const FIELDS: [&str; 3] = ["text", "sport", "sort"];

fn fields(asked: &Asked) -> impl Iterator<Item = (&'static str, String)> {
    FIELDS.into_iter().chain(FURTHER_FIELDS).filter_map(|name| Some((name, asked.query.get(name)?.clone())))
}

fn selection(view: &View, asked: &Asked) -> Result<Selection> {
    let given = fields(asked).map(|(name, text)| (name.to_owned(), Value::String(text))).collect();
    let selection: Selection = arguments::read(&given)?;
    selection.check(view)?;
    Ok(Selection {
        sort: selection.sort.or(Some(Sort::Newest)),
        limit: Some(Whole(ON_A_PAGE.into())),
        detail: Some(Detail::Full),
        ..selection
    })
}

pub fn page(view: &View, asked: &Asked) -> Result<Page> {
    let selection = selection(view, asked).map_err(|error| Refusal::unfit(format!("{error}.")))?;
    let number = usize::from(asked.field::<u16>("page", "a whole number")?.unwrap_or(1).max(1));
    let found = activities::page(view, &selection, (number - 1) * usize::from(ON_A_PAGE))?;
    let page_path =
        |number: usize| path_with("/activities", fields(asked).chain([("page", number.to_string())]));
    let sum = &found.totals.sum;
    let body = html! {
        (search(asked, view.units.road))
        @if number == 1 { (noted(&found)) }
        section.card aria-label="The list" {
            @if found.activities.is_empty() { p.quiet { "No activity to show." } }
            @else { ul.list { @for listed in &found.activities { li { (line(listed)) } } } }
            @if number > 1 || found.truncated {
                nav.choices aria-label="Pages of the list" {
                    @if number > 1 { a href=(page_path(number - 1)) rel="prev" { "‹ Previous" } }
                    span.quiet { "Page " (number) " of " (sum.count.div_ceil(ON_A_PAGE.into()).max(1)) }
                    @if found.truncated { a href=(page_path(number + 1)) rel="next" { "Next ›" } }
                }
            }
        }
        @if number == 1 { (set_aside(&found.set_aside)) }
    };
    let aside = html! {
        p.quiet {
            (count(sum.count, "activity"))
            @if sum.count > 0 { ", " (sum.duration_text) @if selection.sport.is_some() && sum.distance_m.0 > 0.0 { ", " (sum.distance_text) } }
        }
    };
    Ok(Page { title: "Activities".to_owned(), aside, body })
}

fn search(asked: &Asked, unit: Unit) -> Markup {
    let value = |name: &str| asked.query.get(name);
    let select = |title: &str, name: &str, any: Option<&str>, words: &[&str]| {
        html! {
            label { (title) select name=(name) {
                @if let Some(any) = any { option value="" { (any) } }
                @for word in words { option selected[value(name).is_some_and(|given| given == word)] { (word) } }
            } }
        }
    };
    let least = format!("min_{unit}");
    html! {
        form.card action="/activities" role="search" {
            div.fields {
                label.wide { "Name or note" input type="search" name="text" value=[value("text")]; }
                (select("Sport", "sport", Some("all"), Sport::VARIANTS))
                (select("Order", "sort", None, Sort::VARIANTS))
                button.main { "Search" }
            }
            details open[FURTHER_FIELDS.iter().any(|name| value(name).is_some())] {
                summary { "More filters" }
                div.fields {
                    label { "From" input type="date" name="from" value=[value("from")]; }
                    label { "To" input type="date" name="to" value=[value("to")]; }
                    (select("Effort", "effort", Some("any"), Effort::VARIANTS))
                    label { "At least, " (unit) input type="number" name=(least) min="0" step="any" value=[value(&least)]; }
                    @for (name, title) in [("race", "Races"), ("repeats", "With repeats")] {
                        label.tick { input type="checkbox" name=(name) value="true" checked[value(name).is_some_and(|given| given == "true")]; (title) }
                    }
                }
            }
        }
    }
}

fn line(listed: &Listed) -> Markup {
    let (activity, name) = (&listed.activity, activity_name(&listed.activity));
    let names_the_sport = name.to_lowercase().contains(<&str>::from(activity.sport));
    html! {
        a href=(activity_path(&activity.id)) {
            span.when { (activity.date.date().format("%a %-d %b %Y")) }
            span.what {
                b.key.(parts::class(activity.sport)) { (name) }
                " " small { @if !names_the_sport { (activity.sport) } @if let Some(device) = &activity.attribution { " " (device) } @if !listed.notes.is_empty() { " ✎ note" } }
            }
            span.figures {
                @for figure in [&listed.distance_text, &listed.duration_text, &listed.pace_text] { span { (figure.as_deref().unwrap_or_default()) } }
            }
            span.how { @if activity.race { span.tag.race { "race" } } @else if let Some(effort) = activity.effort { (parts::effort_tag(effort)) } }
        }
    }
}

fn noted(found: &Activities) -> Markup {
    html! {
        @if !found.notes.is_empty() {
            section.card {
                h2 { "In your notes" }
                ul.lines { @for note in &found.notes { li { a href=(day_path(note.date)) { (note.date.with_year()) } ": " (note.line()) } } }
            }
        }
    }
}

fn set_aside(all: &[Listed]) -> Markup {
    html! {
        @if !all.is_empty() {
            details.card {
                summary { "The latest that were set aside, and count for nothing" }
                ul.lines {
                    @for Listed { activity, .. } in all {
                        li {
                            a href=(activity_path(&activity.id)) { (activity.date.with_year()) ", " (activity.sport) } ". "
                            (parts::with_code(&sentence(activity.reason.as_deref().unwrap_or("no reason is known"))))
                        }
                    }
                }
            }
        }
    }
}
