//! One activity's pace, power, heart rate and height, with its repeats marked.

use maud::{Markup, html};

use super::panel::{CLOCK_STEPS, Height, Panel, Place, Scale};
use super::{Chart, Column, Values};
use crate::model::activity::Sport;
use crate::model::activity_row::ActivityRow;
use crate::model::curves::{CurvePoint, Curves};
use crate::model::units::{HOUR, Metres, Pace, Seconds, Units};

/// With more repeats, their numbers would run together.
const MOST_NUMBERED: usize = 16;
/// A few slow steps at a crossing must not flatten the rest of the pace, so this share may run off the foot.
const SLOWEST_LEFT_OFF: f64 = 0.03;

/// One sensor's plot, and its text at each point.
struct Trace {
    column: Column,
    panel: Panel,
    cells: Vec<Option<String>>,
}

struct Drawing<'a> {
    curves: &'a Curves,
    activity: &'a ActivityRow,
    units: Units,
}

pub fn chart(curves: &Curves, activity: &ActivityRow, units: Units) -> Markup {
    let drawing = Drawing { curves, activity, units };
    let by_effort = if activity.sport == Sport::Ride {
        [drawing.power(), drawing.speed()]
    } else {
        [drawing.pace(), drawing.power()]
    };
    let mut traces: Vec<Trace> =
        by_effort.into_iter().chain([drawing.heart(), drawing.height()]).flatten().collect();
    if traces.is_empty() {
        return html! {};
    }
    for (place, trace) in traces.iter_mut().enumerate() {
        for (number, (from, to)) in (1..).zip(&curves.repeats) {
            let is_numbered = place == 0 && curves.repeats.len() <= MOST_NUMBERED;
            trace.panel.shade(
                drawing.place(*from),
                drawing.place(*to),
                is_numbered.then(|| format!("{number}")),
            );
        }
    }
    let values = |(index, point): (usize, &CurvePoint)| Values {
        at: drawing.place(point.time),
        name: drawing.name(point),
        cells: traces.iter().map(|trace| trace.cells[index].clone()).collect(),
    };
    let rows: Vec<Values> = curves.points.iter().enumerate().map(values).collect();
    let ticks = Scale { foot: 0.0, top: curves.timer.0 }.levels(&CLOCK_STEPS).into_iter().map(Seconds);
    let (columns, panels) = traces.into_iter().map(|trace| (trace.column, trace.panel)).unzip();
    let chart = Chart {
        title: "The recording".to_owned(),
        panels,
        ticks: ticks.map(|time| (drawing.place(time), time.to_string())).collect(),
        heading: "At",
        columns,
        resting: rows.len() / 2,
        rows,
    };
    chart.render()
}

impl Drawing<'_> {
    fn place(&self, time: Seconds) -> Place {
        Place(time / self.curves.timer)
    }

    /// `18:20, 3.5 km, repeat 2`
    fn name(&self, point: &CurvePoint) -> String {
        let repeat = self.curves.repeats.iter().position(|(from, to)| (*from..=*to).contains(&point.time));
        let parts = [
            Some(point.time.to_string()),
            point.distance.map(|distance| self.units.sport_distance(self.activity.sport, distance)),
            repeat.map(|place| format!("repeat {}", place + 1)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// None for a sensor with no reading.
    fn values(&self, value: impl Fn(&CurvePoint) -> Option<f64>) -> Option<Vec<Option<f64>>> {
        let values: Vec<Option<f64>> = self.curves.points.iter().map(value).collect();
        values.iter().any(Option::is_some).then_some(values)
    }

    fn trace(
        &self,
        column: Column,
        mut panel: Panel,
        values: &[Option<f64>],
        text: impl Fn(f64) -> String,
    ) -> Trace {
        let places = self.curves.points.iter().map(|point| self.place(point.time));
        panel.line(column.ink.unwrap_or_default(), places.zip(values.iter().copied()));
        Trace { column, panel, cells: values.iter().map(|value| value.map(&text)).collect() }
    }

    fn plain(&self, column: Column, unit: &str, scale: Scale, values: &[Option<f64>]) -> Trace {
        let mut panel = Panel::new(format!("{}, {unit}", column.name), Height::Low, scale);
        panel.plain_grid();
        self.trace(column, panel, values, |value| format!("{value:.0} {unit}"))
    }

    fn pace(&self) -> Option<Trace> {
        let (length, per) = match self.activity.sport {
            Sport::Run | Sport::Walk => (self.units.length(), self.units.road.to_string()),
            Sport::Swim => (self.units.pool.length() * 100.0, format!("100 {}", self.units.pool)),
            _ => return self.speed(),
        };
        let values = self.values(|point| Some(point.pace?.over(length).0))?;
        let mut sorted: Vec<f64> = values.iter().flatten().copied().collect();
        sorted.sort_by(f64::total_cmp);
        sorted.truncate(sorted.len() - (sorted.len() as f64 * SLOWEST_LEFT_OFF) as usize);
        let mut panel = Panel::new(
            format!("Pace, per {per}"),
            Height::Low,
            Scale::around(sorted.into_iter(), 60.0).flipped(),
        );
        panel.grid(&CLOCK_STEPS, |level| Seconds(level).to_string());
        let text = |time: f64| self.activity.pace_text(Pace::of(length, Seconds(time)), self.units);
        Some(self.trace(Column::drawn("Pace", "ctl"), panel, &values, text))
    }

    fn speed(&self) -> Option<Trace> {
        let values = self.values(|point| Some(HOUR / point.pace?.over(self.units.length())))?;
        let scale = Scale::from_zero(values.iter().flatten().copied(), 5.0);
        Some(self.plain(Column::drawn("Speed", "ctl"), &format!("{}/h", self.units.road), scale, &values))
    }

    fn power(&self) -> Option<Trace> {
        let values = self.values(|point| Some(point.power?.0))?;
        let scale = Scale::from_zero(values.iter().flatten().copied(), 50.0);
        Some(self.plain(Column::drawn("Power", "atl"), "W", scale, &values))
    }

    fn heart(&self) -> Option<Trace> {
        let values = self.values(|point| Some(point.heart_rate?.0))?;
        let scale = Scale::around(values.iter().flatten().copied(), 30.0);
        Some(self.plain(Column::drawn("Heart rate", "hard"), "bpm", scale, &values))
    }

    fn height(&self) -> Option<Trace> {
        let (length, unit) = self.units.for_height();
        let is_outdoors = !self.activity.kind.is_indoors() && self.activity.sport != Sport::Swim;
        let values = self.values(|point| Some(point.height.filter(|_| is_outdoors)? / length))?;
        let scale = Scale::around(values.iter().flatten().copied(), Metres(50.0) / length);
        Some(self.plain(Column::drawn("Height", "other"), unit, scale, &values))
    }
}
