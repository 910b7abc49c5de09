//! HRV, resting heart rate and sleep, each in its usual range.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::panel::{Height, Panel, Scale};
use super::{Chart, Column, Days, Values};
use crate::answers::nights::Night;
use crate::model::day::{Day, Span};
use crate::model::labels::Position;
use crate::model::metric::Metric;
use crate::model::text::capitalised;
use crate::model::units::Units;

/// A longer time with no reading breaks the usual range.
const GAP_DAYS: i64 = 14;

pub fn chart(metrics: &[(Metric, Vec<Night>)], units: Units) -> Markup {
    let mut by_day: BTreeMap<Day, Vec<Option<String>>> = BTreeMap::new();
    for (column, (metric, nights)) in metrics.iter().enumerate() {
        for night in nights {
            by_day.entry(night.date).or_insert_with(|| vec![None; metrics.len()])[column] =
                Some(text(*metric, night, units));
        }
    }
    let Some((&from, &to)) = by_day.keys().next().zip(by_day.keys().next_back()) else { return html! {} };
    let days = Days(Span { from, to });
    let chart = Chart {
        title: "Recovery".to_owned(),
        panels: metrics.iter().map(|(metric, nights)| panel(*metric, nights, days, units)).collect(),
        ticks: days.ticks(),
        heading: "Day",
        columns: metrics.iter().map(|(metric, _)| Column::plain(capitalised(metric.title()))).collect(),
        resting: by_day.len() - 1,
        rows: by_day
            .into_iter()
            .map(|(day, cells)| Values { at: days.place(day), name: days.name(day), cells })
            .collect(),
    };
    let is_by_week = metrics.iter().flat_map(|(_, nights)| nights).all(|night| night.position.is_none());
    chart.render_with_key(html! {
        span.swatch.usual { "Your usual range" }
        @if is_by_week { span { "A dot is a week's mean, for three years at most" } } @else { span.key.atl { "Outside it" } }
    })
}

/// `48 ms, suppressed`
fn text(metric: Metric, night: &Night, units: Units) -> String {
    let value = metric.text(night.value, units);
    match night.position {
        Some(position @ (Position::Elevated | Position::Suppressed)) => format!("{value}, {position}"),
        _ => value,
    }
}

fn panel(metric: Metric, nights: &[Night], days: Days, units: Units) -> Panel {
    let ranges = nights.iter().filter_map(|night| night.usual).flat_map(<[f64; 2]>::from);
    let scale = Scale::around(nights.iter().map(|night| night.value).chain(ranges), 2.0);
    let usual = nights.last().and_then(|night| night.usual);
    let usual = usual.map(|usual| format!(", usually {}", metric.range_text(usual, units)));
    let name = capitalised(metric.title()) + &usual.unwrap_or_else(|| format!(", {}", metric.unit(units)));
    let mut panel = Panel::new(name, Height::Low, scale);
    panel.plain_grid();
    for spell in nights.chunk_by(|a, b| b.date - a.date <= GAP_DAYS) {
        panel.ribbon(
            "usual",
            &spell.iter().map(|night| (days.place(night.date), night.usual)).collect::<Vec<_>>(),
        );
    }
    let is_outside =
        |night: &&Night| matches!(night.position, Some(Position::Elevated | Position::Suppressed));
    let dot = |night: &Night| (days.place(night.date), night.value);
    panel.dots("ctl", nights.iter().filter(|night| !is_outside(night)).map(dot));
    panel.dots("atl", nights.iter().filter(is_outside).map(dot));
    panel
}
