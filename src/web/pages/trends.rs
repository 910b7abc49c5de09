//! `/trends`: form, volume, recovery, the race outlook, records and zones.

use anyhow::Result;
use maud::{Markup, html};

use super::parts::{self, activity_path, cell, path_with, with_code};
use super::{Asked, Page, records};
use crate::answers::View;
use crate::answers::arguments::Date;
use crate::answers::records::{Scope, zones_and_records};
use crate::answers::volume::{self, Periodically};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span, When};
use crate::model::metric::Metric;
use crate::model::summary::{ChartRange, Prediction, RaceOutlook};
use crate::model::text::capitalised;
use crate::model::volume::{By, Overview, Stride};
use crate::web::charts;

const RECOVERY: [Metric; 3] = [Metric::Hrv, Metric::RestingHr, Metric::SleepHours];
/// Over a longer time, nights are shown as each week's mean, and for no more than so many days.
const NIGHTS_ONE_BY_ONE: i64 = 182;
const MOST_DAYS_OF_NIGHTS: i64 = 3 * 365;
/// Over a longer time, a bar is a month, and then a year.
const DAYS_BY_WEEK: i64 = 380;
const DAYS_BY_MONTH: i64 = 5 * 365;
/// The prediction that is drawn for an athlete with no race: the 10K.
const USUAL_RACE: usize = 1;

/// This page with one field changed, scrolled to a card.
fn changed(asked: &Asked, name: &'static str, value: String, card: &str) -> String {
    let others = ["range", "sport", "race"].into_iter().filter(|other| *other != name);
    let kept = others.filter_map(|other| Some((other, asked.query.get(other)?.clone())));
    path_with("/trends", kept.chain([(name, value)])) + card
}

pub fn page(view: &View, asked: &Asked) -> Result<Page> {
    let range = asked.field("range", "3m, 6m, 1y or all")?.unwrap_or(ChartRange::HalfYear);
    // An old export is shown up to its own end.
    let last = view.freshness.data_through.map_or(view.today, |last| last.min(view.today));
    let span = range.days().map_or(Span { to: last, ..Span::ALL }, |days| Span::ending(last, days));
    let overview = view.overview()?;
    let body = html! {
        @if view.freshness.data_through.is_none() { div.card { p.quiet { "Trends appear once there is data." } } }
        (parts::form_chart(view, range, html! {})?)
        @if let Some(overview) = &overview { (volumes(view, asked, overview, span)?) }
        (recovery(view, span)?)
        @if let Some(outlook) = view.outlook()?.filter(|outlook| !outlook.predictions.is_empty()) { (races(view, asked, &outlook, span.from)?) }
        @if overview.is_some() {
            @let answer = zones_and_records(view, Scope::default())?;
            div.halves { div.stack { (records::records(&answer.records)) } div.stack { (records::zones(&answer)) } }
        }
    };
    let aside = parts::ranges(range, |range| changed(asked, "range", range.to_string(), ""));
    Ok(Page { title: "Trends".to_owned(), aside, body })
}

fn volumes(view: &View, asked: &Asked, overview: &Overview, span: Span) -> Result<Markup> {
    let span = Span { from: span.from.max(overview.trained.from).min(span.to), ..span };
    let (by, from) = match span.days() {
        days if days <= DAYS_BY_WEEK => (By::Week, view.week_of(span.from).from),
        days if days <= DAYS_BY_MONTH => (By::Month, Stride::Month.first_day(span.from)),
        _ => (By::Year, Stride::Year.first_day(span.from)),
    };
    let to = if view.week_of(view.today).from - span.to > 7 { span.to } else { view.today };
    let [from, to] = [from, to].map(|day| Some(Date::When(When::On(day))));
    let summary = |sport| volume::summary(view, Periodically { by: Some(by), from, to, sport, detail: None });
    let all = summary(None)?;
    let sport = asked.field("sport", "a sport, such as run")?.unwrap_or(overview.main_sport);
    let choice = |&other: &Sport| {
        (other.to_string(), changed(asked, "sport", other.to_string(), "#volume"), other == sport)
    };
    let sports =
        all.totals.by_sport.keys().filter(|other| Sport::ENDURANCE.contains(other) || **other == sport);
    Ok(html! {
        div.halves #volume {
            section.card {
                div.head { h2 { "Volume by effort" } (parts::choices("Sport", sports.map(choice))) }
                (charts::volume::by_effort(&summary(Some(sport))?, sport, view.units))
            }
            section.card { div.head { h2 { "Time by sport" } } (charts::volume::by_sport(&all)) }
        }
    })
}

fn recovery(view: &View, span: Span) -> Result<Markup> {
    let is_by_week = span.days() > NIGHTS_ONE_BY_ONE;
    let span = Span::ending(span.to, span.days().min(MOST_DAYS_OF_NIGHTS));
    let mut metrics = Vec::new();
    for metric in RECOVERY {
        let nights = if is_by_week { view.nights_by_week(metric, span)? } else { view.nights(metric, span)? };
        if nights.len() > 1 {
            metrics.push((metric, nights));
        }
    }
    Ok(html! {
        @if !metrics.is_empty() {
            section.card {
                h2 { "Recovery" }
                (charts::nights::chart(&metrics, view.units))
            }
        }
    })
}

fn races(view: &View, asked: &Asked, outlook: &RaceOutlook, from: Day) -> Result<Markup> {
    let goal = outlook.goal.as_ref().filter(|goal| goal.prediction.is_some());
    let place_of = |name: &str| outlook.predictions.iter().position(|prediction| prediction.name == name);
    let aimed_at = goal.and_then(|goal| place_of(&goal.prediction.as_ref()?.name));
    let race = asked.query.get("race").and_then(|name| place_of(name)).or(aimed_at).unwrap_or(USUAL_RACE);
    let choice = |(place, Prediction { name, .. }): (usize, &Prediction)| {
        (name.replace(" marathon", ""), changed(asked, "race", name.clone(), "#outlook"), place == race)
    };
    let goal_time = goal.and_then(|goal| goal.goal_s).filter(|_| aimed_at == Some(race));
    let other_distance = goal.and_then(|goal| goal.prediction.as_ref()).filter(|_| aimed_at.is_none());
    let cells = |prediction: &Prediction| {
        let range = prediction.low_s.roughly_to(prediction.high_s);
        [
            capitalised(&prediction.name),
            prediction.finish_s.roughly(),
            range,
            prediction.confidence.to_string(),
        ]
        .map(cell)
    };
    let mut past = view.past_outlooks()?;
    past.retain(|outlook| outlook.date >= from);
    let rows: Vec<_> = outlook.predictions.iter().chain(other_distance).map(cells).collect();
    Ok(html! {
        section.card #outlook {
            div.head { h2 { "Race outlook" } (parts::choices("Race", outlook.predictions.iter().enumerate().map(choice))) }
            div.halves {
                (charts::outlook::chart(&past, race, goal_time))
                div.stack.close { (parts::table("Table of predictions", ["Race", "About", "Range", "Confidence"], &rows)) (prospects(outlook)) }
            }
        }
    })
}

fn prospects(outlook: &RaceOutlook) -> Markup {
    let goal = outlook.goal.as_ref();
    html! {
        @if let Some(doubt) = goal.and_then(|goal| goal.doubt.as_ref()) {
            p { (with_code(doubt)) }
        } @else if let Some((goal, chance)) = goal.and_then(|goal| goal.goal_text.as_ref().zip(goal.chance)) {
            p { "The goal of " (goal) ": " strong { (chance) } "." }
        }
        @if let Some(pacing) = &outlook.pacing { p { (pacing.race) " on " (pacing.race_date.short()) ". " (pacing.text) } }
        @if let Some(form) = outlook.race_day_form {
            p { "If the plan is followed, form on " (form.form.date.short()) " will be " strong { (form.tsb_zone) } (format!(" (TSB {:+.1}).", form.form.tsb)) }
        }
        @if let Some(result) = &outlook.result { p { (result.text) } }
        @for effort in outlook.predictions.iter().take(1).flat_map(|prediction| &prediction.basis) {
            p.quiet { "Based on " a href=(activity_path(&effort.id)) { (effort.effort_text) } ", " (effort.date.with_year()) "." }
        }
        @if let Some(note) = &outlook.note { p.quiet { (note) } }
    }
}
