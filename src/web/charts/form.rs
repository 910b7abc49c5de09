//! Fitness, fatigue and form, carried on to race day.

use maud::{Markup, html};

use super::panel::{Height, Panel, Place, Scale};
use super::{Chart, Column, Days, Values};
use crate::model::day::Span;
use crate::model::summary::{FormCurve, FormPoint, ZonedForm};
use crate::web::pages::class;

/// How much of each open-ended zone is always drawn, in TSB.
const OUTER_ZONE_SHOWN: f64 = 8.0;

pub fn chart(curve: &FormCurve) -> Markup {
    let all = || curve.past.iter().chain(&curve.ahead).map(|point| point.form);
    let (Some(first), Some(now), Some(last)) = (all().next(), curve.past.last(), all().next_back()) else {
        return html! {};
    };
    let days = Days(Span { from: first.date, to: last.date });
    let trace = |panel: &mut Panel, ink: &str, value: fn(&FormPoint) -> f64| {
        let point = |point: &ZonedForm| (days.place(point.form.date), Some(value(&point.form)));
        panel.line(ink, curve.past.iter().map(point));
        panel.line(&format!("{ink} ahead"), curve.ahead.iter().map(point));
    };

    let scale = Scale::from_zero(all().flat_map(|point| [point.ctl, point.atl]), 10.0);
    let mut load = Panel::new("Fitness (CTL) and fatigue (ATL)", Height::Tall, scale);
    load.plain_grid();
    trace(&mut load, "atl", |point| point.atl);
    trace(&mut load, "ctl bold", |point| point.ctl);
    let mut form = zones(curve, all().map(|point| point.tsb));
    trace(&mut form, "tsb", |point| point.tsb);
    if !curve.ahead.is_empty() {
        load.upright(days.place(now.form.date));
        form.upright(days.place(now.form.date));
    }

    let values = |ZonedForm { form, tsb_zone }: &ZonedForm| {
        let planned = if form.date > now.form.date { ", as planned" } else { "" };
        let cells =
            [format!("{:.1}", form.ctl), format!("{:.1}", form.atl), format!("{:+.1} {tsb_zone}", form.tsb)];
        Values {
            at: days.place(form.date),
            name: days.name(form.date) + planned,
            cells: cells.map(Some).into(),
        }
    };
    let ahead = curve.ahead.iter().filter(|point| point.form.date > now.form.date);
    let chart = Chart {
        title: "Fitness, fatigue and form".to_owned(),
        panels: vec![load, form],
        ticks: days.ticks(),
        heading: "Day",
        columns: vec![
            Column::drawn("Fitness", "ctl"),
            Column::drawn("Fatigue", "atl"),
            Column::drawn("Form", "tsb"),
        ],
        rows: curve.past.iter().chain(ahead).map(values).collect(),
        resting: curve.past.len() - 1,
    };
    chart.render_with_key(html! {
        @for band in &curve.zones { span.swatch.(class(band.zone)) { (band.zone) } }
        @if !curve.ahead.is_empty() { span { "Dashed: to race day, if the plan is followed" } }
    })
}

fn zones(curve: &FormCurve, forms: impl Iterator<Item = f64>) -> Panel {
    let outer_edges =
        [curve.zones.first().and_then(|top| top.from), curve.zones.last().and_then(|bottom| bottom.to)];
    let outer_edges = outer_edges.into_iter().flatten();
    let room_for_every_zone =
        outer_edges.clone().flat_map(|edge| [edge - OUTER_ZONE_SHOWN, edge + OUTER_ZONE_SHOWN]);
    let scale = Scale::around(forms.chain(room_for_every_zone), 1.0);
    let mut panel = Panel::new("Form (TSB)", Height::Low, scale);
    for band in &curve.zones {
        let edges = (band.from.unwrap_or(scale.foot), band.to.unwrap_or(scale.top));
        panel.block(&class(band.zone), (Place(0.0), Place(1.0)), edges);
    }
    outer_edges.for_each(|edge| panel.level(edge, &format!("{edge:+}")));
    panel
}
