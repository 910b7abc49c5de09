//! Charts, as inline SVG. Each has its values in a table, which `values.js` reads out under a finger or a key.

pub mod curves;
pub mod form;
pub mod nights;
pub mod outlook;
mod panel;
pub mod power;
pub mod volume;

use maud::{Markup, PreEscaped, html};

use crate::model::day::{Day, Span};
use panel::{Panel, Place};

const NO_VALUE: &str = "–";

struct Column {
    name: String,
    /// The class of its marks, for the key.
    ink: Option<&'static str>,
}

impl Column {
    fn drawn(name: impl Into<String>, ink: &'static str) -> Column {
        Column { name: name.into(), ink: Some(ink) }
    }

    fn plain(name: impl Into<String>) -> Column {
        Column { name: name.into(), ink: None }
    }
}

/// All that the chart shows at one place.
struct Values {
    at: Place,
    name: String,
    /// One for each column.
    cells: Vec<Option<String>>,
}

struct Chart {
    title: String,
    panels: Vec<Panel>,
    ticks: Vec<(Place, String)>,
    /// What the rows are named by.
    heading: &'static str,
    columns: Vec<Column>,
    /// From left to right.
    rows: Vec<Values>,
    /// The row that is read out until another is chosen.
    resting: usize,
}

impl Chart {
    fn render(&self) -> Markup {
        self.render_with_key(html! {})
    }

    /// `key` explains the marks that no column names.
    fn render_with_key(&self, key: Markup) -> Markup {
        let Some(resting) = self.rows.get(self.resting).or(self.rows.last()) else { return html! {} };
        html! {
            figure.chart aria-label=(self.title) data-resting=(self.resting.min(self.rows.len() - 1)) {
                p.readout {
                    b { (resting.name) }
                    @for (column, cell) in self.columns.iter().zip(&resting.cells) {
                        span class=[column.ink.map(|ink| format!("key {ink}"))] { (column.name) " " b { (cell.as_deref().unwrap_or(NO_VALUE)) } }
                    }
                }
                div.plots {
                    @for panel in &self.panels { (panel.render()) }
                    svg.ticks aria-hidden="true" {
                        @for (at, text) in &self.ticks { text x=(at.percent()) y="14" text-anchor=(anchor(*at)) { (text) } }
                    }
                }
                @if !key.0.is_empty() { p.quiet.keys { (key) } }
                (self.table())
            }
        }
    }

    /// End tags that HTML lets go are left out, since they would be a third of a page.
    fn table(&self) -> Markup {
        html! {
            details {
                summary { "Values" span.unseen { " of " (self.title) } }
                div.scroll tabindex="0" role="region" aria-label={ "Values of " (self.title) } {
                    table {
                        thead { tr { th { (self.heading) } @for column in &self.columns { th { (column.name) } } } }
                        tbody {
                            @for row in &self.rows {
                                (PreEscaped("<tr data-x=")) (row.at.thousandths()) (PreEscaped("><th>")) (row.name)
                                @for cell in &row.cells { (PreEscaped("<td>")) (cell.as_deref().unwrap_or(NO_VALUE)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn anchor(at: Place) -> &'static str {
    match at.thousandths() {
        ..10 => "start",
        991.. => "end",
        _ => "middle",
    }
}

/// A horizontal axis of days.
#[derive(Clone, Copy)]
struct Days(Span);

impl Days {
    fn place(self, day: Day) -> Place {
        match self.0.days() {
            ..=1 => Place(0.5),
            days => Place((day - self.0.from) as f64 / (days - 1) as f64),
        }
    }

    fn ticks(self) -> Vec<(Place, String)> {
        let mut days: Vec<Day> = (0..=3).map(|third| self.0.from + (self.0.days() - 1) * third / 3).collect();
        days.dedup();
        days.into_iter().map(|day| (self.place(day), self.tick(day))).collect()
    }

    fn tick(self, day: Day) -> String {
        day.date().format(if self.is_long() { "%b %Y" } else { "%-d %b" }).to_string()
    }

    fn name(self, day: Day) -> String {
        if self.is_long() { day.with_year() } else { day.short() }
    }

    /// Whether its dates need their year.
    fn is_long(self) -> bool {
        self.0.days() > 330
    }
}
