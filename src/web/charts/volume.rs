//! Bars for each week or month: what was trained, and what was planned.

use maud::Markup;
use strum::VariantArray;

use super::panel::{Height, Panel, Place, Scale};
use super::{Chart, Column, Days, Values};
use crate::answers::plan::WeekBar;
use crate::answers::volume::{Period, TrainingSummary};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::labels::Effort;
use crate::model::text::capitalised;
use crate::model::units::{HOUR, Metres, Seconds, Units};
use crate::model::volume::By;

/// Of the room that each bar has.
const BAR_WIDTH: f64 = 0.72;

/// Equal rooms along the horizontal axis.
#[derive(Clone, Copy)]
struct Bars(usize);

impl Bars {
    fn middle(self, bar: usize) -> Place {
        Place((bar as f64 + 0.5) / self.0 as f64)
    }

    fn edges(self, bar: usize, width: f64) -> (Place, Place) {
        let half = width / 2.0 / self.0.max(6) as f64;
        (Place(self.middle(bar).0 - half), Place(self.middle(bar).0 + half))
    }

    fn ticks(self, starts: &[Day]) -> Vec<(Place, String)> {
        let Some((&from, &to)) = starts.first().zip(starts.last()) else { return Vec::new() };
        let mut bars: Vec<usize> = (0..=3).map(|third| (self.0 - 1) * third / 3).collect();
        bars.dedup();
        bars.into_iter().map(|bar| (self.middle(bar), Days(Span { from, to }).tick(starts[bar]))).collect()
    }
}

/// One part of each bar: its height there, and its text.
struct Layer {
    ink: &'static str,
    amounts: Vec<Option<(f64, String)>>,
}

fn stacked(
    title: String,
    axis: &str,
    summary: &TrainingSummary,
    mut layers: Vec<Layer>,
    total: impl Fn(&Period) -> String,
) -> Markup {
    layers.retain(|layer| layer.amounts.iter().flatten().any(|amount| amount.0 > 0.0));
    let periods: Vec<&Period> = summary.periods.iter().rev().collect();
    let bars = Bars(periods.len());
    let height = |layer: &Layer, bar: usize| layer.amounts[bar].as_ref().map_or(0.0, |amount| amount.0);
    let totals = (0..bars.0).map(|bar| layers.iter().map(|layer| height(layer, bar)).sum());
    let mut panel =
        Panel::new(format!("{axis} a {}", summary.by), Height::Tall, Scale::from_zero(totals, 4.0));
    panel.plain_grid();
    let mut rows = Vec::new();
    for (bar, period) in periods.iter().enumerate() {
        let mut foot = 0.0;
        for layer in &layers {
            panel.block(layer.ink, bars.edges(bar, BAR_WIDTH), (foot, foot + height(layer, bar)));
            foot += height(layer, bar);
        }
        let parts = layers.iter().map(|layer| layer.amounts[bar].as_ref().map(|amount| amount.1.clone()));
        let cells = [Some(total(period))].into_iter().chain(parts).collect();
        rows.push(Values { at: bars.middle(bar), name: name(summary.by, period), cells });
    }
    let columns = layers.iter().map(|layer| Column::drawn(capitalised(layer.ink), layer.ink));
    let starts: Vec<Day> = periods.iter().map(|period| period.span.from).collect();
    let chart = Chart {
        title,
        panels: vec![panel],
        ticks: bars.ticks(&starts),
        heading: "Period",
        columns: [Column::plain("All")].into_iter().chain(columns).collect(),
        resting: rows.len().saturating_sub(1),
        rows,
    };
    chart.render()
}

fn name(by: By, period: &Period) -> String {
    let format = match by {
        By::Week | By::Block => "From %-d %b %Y",
        By::Month => "%B %Y",
        By::Year => "%Y",
    };
    format!("{}{}", period.span.from.date().format(format), if period.unfinished { ", so far" } else { "" })
}

pub fn by_sport(summary: &TrainingSummary) -> Markup {
    let layer = |&sport: &Sport| {
        let amount = |period: &Period| {
            let amount = period.volume.by_sport.get(&sport)?;
            Some((amount.duration_s / HOUR, amount.duration_text.clone()))
        };
        Layer { ink: sport.into(), amounts: summary.periods.iter().rev().map(amount).collect() }
    };
    let layers = Sport::VARIANTS.iter().map(layer).collect();
    stacked("Time by sport".to_owned(), "Hours", summary, layers, |period| {
        period.volume.amount.duration_text.clone()
    })
}

/// By distance, or by time in a sport that has none.
pub fn by_effort(summary: &TrainingSummary, sport: Sport, units: Units) -> Markup {
    let has_distance = summary.totals.amount.distance_m.0 > 0.0;
    let (length, unit) = units.for_sport(sport);
    let told = |distance: Metres, duration: Seconds| {
        if has_distance {
            (distance / length, units.sport_distance(sport, distance))
        } else {
            (duration / HOUR, duration.spoken())
        }
    };
    let layer = |&effort: &Effort| {
        let amount = |period: &Period| {
            period.volume.by_effort.get(&effort).map(|&(distance, duration)| told(distance, duration))
        };
        Layer { ink: effort.into(), amounts: summary.periods.iter().rev().map(amount).collect() }
    };
    let layers = Effort::VARIANTS.iter().map(layer).collect();
    let total = |period: &Period| told(period.volume.amount.distance_m, period.volume.amount.duration_s).1;
    stacked(
        format!("{} by effort", capitalised(sport.into())),
        if has_distance { unit } else { "Hours" },
        summary,
        layers,
        total,
    )
}

pub fn against_plan(weeks: &[WeekBar], unit: &str, today: Day) -> Markup {
    let bars = Bars(weeks.len());
    let scale = Scale::from_zero(weeks.iter().flat_map(|bar| [bar.planned, bar.done]), 4.0);
    let mut panel = Panel::new(format!("{unit} a week"), Height::Tall, scale);
    panel.plain_grid();
    let mut rows = Vec::new();
    for (place, WeekBar { number, week, planned, done }) in weeks.iter().enumerate() {
        panel.block("planned", bars.edges(place, BAR_WIDTH), (0.0, *planned));
        panel.block("ctl", bars.edges(place, BAR_WIDTH / 2.0), (0.0, *done));
        let amount = |amount: f64| format!("{amount:.1} {unit}");
        let cells = vec![
            Some(amount(*planned)),
            (week.start <= today).then(|| amount(*done)),
            Some(format!("{} of {}", week.done, week.workouts)),
        ];
        rows.push(Values {
            at: bars.middle(place),
            name: format!("Week {number}, {}", week.start.date().format("%-d %b")),
            cells,
        });
    }
    let starts: Vec<Day> = weeks.iter().map(|bar| bar.week.start).collect();
    let chart = Chart {
        title: "Planned against done".to_owned(),
        panels: vec![panel],
        ticks: bars.ticks(&starts),
        heading: "Week",
        columns: vec![
            Column::drawn("Planned", "planned"),
            Column::drawn("Done", "ctl"),
            Column::plain("Workouts"),
        ],
        rows,
        resting: starts.partition_point(|start| *start <= today).saturating_sub(1),
    };
    chart.render()
}
