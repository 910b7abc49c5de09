//! The predicted time over one distance, week by week.

use maud::{Markup, html};

use super::panel::{CLOCK_STEPS, Height, Panel, Scale};
use super::{Chart, Column, Days, Values};
use crate::model::day::Span;
use crate::model::summary::PastOutlook;
use crate::model::units::Seconds;

/// `race` is the distance's place among the predictions.
pub fn chart(outlooks: &[PastOutlook], race: usize, goal: Option<Seconds>) -> Markup {
    let points: Vec<_> =
        outlooks.iter().filter_map(|outlook| Some((outlook, *outlook.times.get(race)?))).collect();
    let Some((first, last)) = points.first().zip(points.last()) else { return html! {} };
    let days = Days(Span { from: first.0.date, to: last.0.date });
    let times = points.iter().flat_map(|(_, times)| *times).chain(goal).map(|time| time.0);
    let mut panel =
        Panel::new("Predicted time; higher is faster", Height::Tall, Scale::around(times, 240.0).flipped());
    panel.grid(&CLOCK_STEPS[6..], |level| Seconds(level).roughly());
    let ranges =
        points.iter().map(|(outlook, [_, low, high])| (days.place(outlook.date), Some((low.0, high.0))));
    panel.ribbon("usual", &ranges.collect::<Vec<_>>());
    panel.line(
        "ctl bold",
        points.iter().map(|(outlook, [finish, ..])| (days.place(outlook.date), Some(finish.0))),
    );
    if let Some(goal) = goal {
        panel.rule(goal.0, &format!("Goal {goal}"));
    }
    let values = |(outlook, [finish, low, high]): &(&PastOutlook, [Seconds; 3])| {
        let basis = format!("{}, {}", outlook.basis.effort_text, outlook.basis.date.with_year());
        let cells = [finish.roughly(), low.roughly_to(*high), basis];
        Values { at: days.place(outlook.date), name: days.name(outlook.date), cells: cells.map(Some).into() }
    };
    let chart = Chart {
        title: "Race outlook".to_owned(),
        panels: vec![panel],
        ticks: days.ticks(),
        heading: "Day",
        columns: vec![
            Column::drawn("About", "ctl"),
            Column::drawn("Range", "usual"),
            Column::plain("Based on"),
        ],
        rows: points.iter().map(values).collect(),
        resting: points.len() - 1,
    };
    chart.render()
}
