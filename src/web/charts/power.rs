//! The best power over each duration.

use maud::Markup;

use super::panel::{Height, Panel, Place, Scale};
use super::{Chart, Column, Values};
use crate::answers::records::{Achieved, Record};
use crate::model::bests::Mark;
use crate::model::units::Seconds;

fn power(achieved: &Achieved) -> Option<(Seconds, f64)> {
    match achieved.mark {
        Mark::Power(duration, power) => Some((duration, power.0)),
        Mark::Time(..) => None,
    }
}

/// Nothing for an athlete with no power.
pub fn curve(records: &[Record]) -> Markup {
    let points: Vec<(Seconds, &Record)> =
        records.iter().filter_map(|record| Some((power(&record.best)?.0, record))).collect();
    // Durations are spaced by their logarithm, as is usual for this curve.
    let along = Scale::around(points.iter().map(|(duration, _)| duration.0.ln()), 1.0);
    let place = |duration: Seconds| Place((duration.0.ln() - along.foot) / (along.top - along.foot));
    let trace = |pick: fn(&Record) -> Option<&Achieved>| {
        points
            .iter()
            .filter_map(move |(_, record)| power(pick(record)?))
            .map(|(duration, watts)| (place(duration), watts))
    };
    let (ever, recent) = (trace(|record| Some(&record.best)), trace(|record| record.last_90_days.as_ref()));
    let mut panel =
        Panel::new("Watts", Height::Tall, Scale::from_zero(ever.clone().map(|point| point.1), 100.0));
    panel.plain_grid();
    for (ink, points) in [("atl", ever), ("ctl", recent)] {
        panel.line(ink, points.clone().map(|(place, watts)| (place, Some(watts))));
        panel.dots(ink, points);
    }
    let told = |achieved: &Achieved| Some(format!("{:.0} W", power(achieved)?.1));
    let values = |&(duration, record): &(Seconds, &Record)| Values {
        at: place(duration),
        name: duration.spoken(),
        cells: vec![told(&record.best), record.last_90_days.as_ref().and_then(told)],
    };
    let chart = Chart {
        title: "Power curve".to_owned(),
        panels: vec![panel],
        ticks: points.iter().map(|(duration, _)| (place(*duration), duration.spoken())).collect(),
        heading: "Over",
        columns: vec![Column::drawn("Best ever", "atl"), Column::drawn("Last 90 days", "ctl")],
        rows: points.iter().map(values).collect(),
        resting: points.len().saturating_sub(2),
    };
    chart.render()
}
