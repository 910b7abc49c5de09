//! Inline SVG. Lines are drawn in a box that stretches, and text outside it, so that labels keep their size on a phone.

use maud::{Markup, html};

use super::page::class;
use crate::model::day::{Day, Span};
use crate::model::summary::{FormCurve, FormPoint, Recovery};

/// How much of each open-ended zone is always drawn, in TSB.
const OUTER_ZONE_SHOWN: f64 = 8.0;

/// Maps days and values onto a box of 1000 by 1000.
#[derive(Clone, Copy)]
struct Frame {
    days: Span,
    low: f64,
    high: f64,
}

impl Frame {
    fn around(days: Span, values: impl Iterator<Item = f64> + Clone) -> Frame {
        let (low, high) = (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max));
        let margin = ((high - low) * 0.08).max(0.1);
        Frame { days, low: low - margin, high: high + margin }
    }

    fn x(self, day: Day) -> i64 {
        (day - self.days.from) * 1000 / (self.days.days() - 1).max(1)
    }

    fn y(self, value: f64) -> i64 {
        ((self.high - value) / (self.high - self.low) * 1000.0).clamp(0.0, 1000.0) as i64
    }

    fn line(self, points: impl Iterator<Item = (Day, f64)>) -> String {
        points.map(|(day, value)| format!("{},{} ", self.x(day), self.y(value))).collect()
    }

    fn band(self, class: &str, low: f64, high: f64) -> Markup {
        html! { rect.(class) x="0" width="1000" y=(self.y(high)) height=(self.y(low) - self.y(high)) {} }
    }
}

fn percent(thousandths: i64) -> String {
    format!("{}%", thousandths as f64 / 10.0)
}

fn stretched(content: Markup) -> Markup {
    html! { svg viewBox="0 0 1000 1000" preserveAspectRatio="none" { (content) } }
}

pub fn form(curve: &FormCurve) -> Markup {
    let all = || curve.past.iter().chain(&curve.ahead);
    let (Some(first), Some(now), Some(last)) = (curve.past.first(), curve.past.last(), all().last()) else {
        return html! {};
    };
    let days = Span { from: first.date, to: last.date };
    let load =
        Frame { low: 0.0, ..Frame::around(days, all().flat_map(|point| [point.ctl, point.atl, 10.0])) };
    let outer_edges =
        [curve.zones.first().and_then(|top| top.from), curve.zones.last().and_then(|bottom| bottom.to)];
    let outer_edges = outer_edges.into_iter().flatten();
    let room_for_every_zone =
        outer_edges.clone().flat_map(|edge| [edge - OUTER_ZONE_SHOWN, edge + OUTER_ZONE_SHOWN]);
    let form = Frame::around(days, all().map(|point| point.tsb).chain(room_for_every_zone));
    let trace = |frame: Frame, name: &str, value: fn(&FormPoint) -> f64| {
        html! {
            polyline.(name) points=(frame.line(curve.past.iter().map(|point| (point.date, value(point))))) {}
            polyline.ahead.(name) points=(frame.line(curve.ahead.iter().map(|point| (point.date, value(point))))) {}
        }
    };
    let today = html! { @if !curve.ahead.is_empty() { line.now x1=(percent(load.x(now.date))) x2=(percent(load.x(now.date))) y1="0" y2="100%" {} } };
    let step = [5.0, 10.0, 25.0, 50.0, 100.0, 250.0]
        .into_iter()
        .find(|step| load.high / step <= 5.0)
        .unwrap_or(load.high / 4.0);
    let levels = (0..6).map(|index| f64::from(index) * step).filter(|level| *level < load.high * 0.97);
    let date_format = if days.days() > 330 { "%b %Y" } else { "%-d %b" };
    html! {
        p.quiet.key {
            span.ctl { "Fitness (CTL)" } span.atl { "Fatigue (ATL)" }
            @if !curve.ahead.is_empty() { span { "Dashed: to race day, if the plan is followed" } }
        }
        svg.plot.tall role="img" aria-label=(format!("Fitness and fatigue from {days}; now {:.1} and {:.1}", now.ctl, now.atl)) {
            @for level in levels {
                line.grid x1="0" x2="100%" y1=(percent(load.y(level))) y2=(percent(load.y(level))) {}
                text.level x="-6" y=(percent(load.y(level))) { (level.round()) }
            }
            (stretched(html! { (trace(load, "atl", |point| point.atl)) (trace(load, "ctl", |point| point.ctl)) }))
            (today)
        }
        p.quiet.key { span.tsb { "Form (TSB)" } @for band in &curve.zones { span.swatch.(class(band.zone)) { (band.zone) } } }
        svg.plot.dated role="img" aria-label=(format!("Form from {days}; now {:+.1}", now.tsb)) {
            (stretched(html! {
                @for band in &curve.zones { (form.band(&class(band.zone), band.from.unwrap_or(form.low), band.to.unwrap_or(form.high))) }
                (trace(form, "tsb", |point| point.tsb))
            }))
            @for edge in outer_edges { text.level x="-6" y=(percent(form.y(edge))) { (format!("{edge:+}")) } }
            (today)
            @for (third, anchor) in [(0, "start"), (1, "middle"), (2, "middle"), (3, "end")] {
                @let day = days.from + (days.days() - 1) * third / 3;
                text x=(percent(form.x(day))) y="100%" dy="17" text-anchor=(anchor) { (day.date().format(date_format)) }
            }
        }
    }
}

/// A metric's recent readings over its usual range.
pub fn spark(recovery: &Recovery) -> Markup {
    let (days, usual, points) = (recovery.window, recovery.usual, recovery.readings.iter().copied());
    let frame = Frame::around(
        days,
        points.clone().map(|point| point.1).chain(usual.into_iter().flat_map(<[f64; 2]>::from)),
    );
    html! {
        svg.spark aria-hidden="true" {
            (stretched(html! {
                @if let Some((low, high)) = usual { (frame.band("neutral", low, high)) }
                polyline.ctl points=(frame.line(points.clone())) {}
            }))
            @if let Some((day, value)) = points.clone().next_back() { circle cx=(percent(frame.x(day))) cy=(percent(frame.y(value))) r="3" {} }
        }
    }
}
