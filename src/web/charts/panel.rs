//! One plot of a chart. Marks are drawn in a box that stretches, and text outside it, so that labels keep their size.

use std::fmt::Write;

use maud::{Markup, html};

/// The side of the box.
const SIDE: f64 = 1000.0;
const MOST_LEVELS: f64 = 4.5;
/// The steps of an axis of seconds.
pub const CLOCK_STEPS: [f64; 15] =
    [1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0, 3600.0, 7200.0, 21_600.0];

/// How far along the horizontal axis, from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub struct Place(pub f64);

impl Place {
    pub fn thousandths(self) -> i64 {
        (self.0.clamp(0.0, 1.0) * SIDE).round() as i64
    }

    pub fn percent(self) -> String {
        format!("{}%", self.thousandths() as f64 / 10.0)
    }
}

/// The values at the foot and at the top of a plot. For times, which are better when less, the top is the lower.
#[derive(Debug, Clone, Copy)]
pub struct Scale {
    pub foot: f64,
    pub top: f64,
}

impl Scale {
    /// With a margin, and at least `least` from end to end.
    pub fn around(values: impl Iterator<Item = f64>, least: f64) -> Scale {
        let ends = values.filter(|value| value.is_finite()).map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let margin = ((high - low) * 0.08).max((least - (high - low)) / 2.0);
        Scale { foot: low - margin, top: high + margin }
    }

    pub fn from_zero(values: impl Iterator<Item = f64>, least: f64) -> Scale {
        Scale { foot: 0.0, top: values.fold(least, f64::max) * 1.05 }
    }

    pub fn flipped(self) -> Scale {
        Scale { foot: self.top, top: self.foot }
    }

    fn height_of(self, value: f64) -> Place {
        Place((self.top - value) / (self.top - self.foot))
    }

    fn y(self, value: f64) -> i64 {
        self.height_of(value).thousandths()
    }

    /// Round values, by the first of these steps that gives few enough, or else by ones, twos and fives.
    pub fn levels(self, steps: &[f64]) -> Vec<f64> {
        let (low, high) = (self.foot.min(self.top), self.foot.max(self.top));
        let least = (high - low) / MOST_LEVELS;
        let decimal = [1.0, 2.0, 5.0, 10.0].map(|times| times * 10f64.powf(least.log10().floor()));
        let Some(step) = steps.iter().chain(&decimal).find(|step| **step >= least) else { return Vec::new() };
        let first = (low / step).ceil();
        (0..=MOST_LEVELS as u8)
            .map(|more| (first + f64::from(more)) * step + 0.0)
            .filter(|level| *level <= high)
            .collect()
    }
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Height {
    Tall,
    Low,
}

pub struct Panel {
    name: String,
    height: Height,
    scale: Scale,
    behind: Vec<Markup>,
    marks: Vec<Markup>,
    over: Vec<Markup>,
}

impl Panel {
    pub fn new(name: impl Into<String>, height: Height, scale: Scale) -> Panel {
        Panel { name: name.into(), height, scale, behind: Vec::new(), marks: Vec::new(), over: Vec::new() }
    }

    /// At round numbers, written as they are.
    pub fn plain_grid(&mut self) {
        self.grid(&[], |level| level.to_string());
    }

    pub fn grid(&mut self, steps: &[f64], text: impl Fn(f64) -> String) {
        for level in self.scale.levels(steps) {
            let y = self.scale.height_of(level).percent();
            self.behind.push(html! { line.grid x1="0" x2="100%" y1=(y) y2=(y) {} });
            self.level(level, &text(level));
        }
    }

    pub fn level(&mut self, value: f64, text: &str) {
        self.over.push(html! { text.level x="-6" y=(self.scale.height_of(value).percent()) { (text) } });
    }

    /// A line across, with its name.
    pub fn rule(&mut self, value: f64, text: &str) {
        let y = self.scale.height_of(value).percent();
        self.over
            .push(html! { line.rule x1="0" x2="100%" y1=(y) y2=(y) {} text x="4" y=(y) dy="-5" { (text) } });
    }

    pub fn upright(&mut self, at: Place) {
        self.over.push(html! { line.now x1=(at.percent()) x2=(at.percent()) y1="0" y2="100%" {} });
    }

    /// A stretch of the horizontal axis, with a name at its top.
    pub fn shade(&mut self, from: Place, to: Place, text: Option<String>) {
        let width = Place(to.0 - from.0).percent();
        self.behind.push(html! { rect.shade x=(from.percent()) width=(width) y="0" height="100%" {} });
        let middle = Place(from.0.midpoint(to.0)).percent();
        self.over.extend(text.map(|text| html! { text.marker x=(middle) y="-3" { (text) } }));
    }

    /// `class` names its colour.
    pub fn block(&mut self, class: &str, (from, to): (Place, Place), (low, high): (f64, f64)) {
        let (x, ys) = (from.thousandths(), [self.scale.y(low), self.scale.y(high)]);
        let (width, y, height) = (to.thousandths() - x, ys[0].min(ys[1]), (ys[0] - ys[1]).abs());
        if height > 0 {
            self.marks.push(html! { rect.(class) x=(x) y=(y) width=(width) height=(height) {} });
        }
    }

    /// It breaks where there is no value.
    pub fn line(&mut self, class: &str, points: impl Iterator<Item = (Place, Option<f64>)>) {
        let (mut path, mut is_drawing) = (String::new(), false);
        for (place, value) in points {
            if let Some(value) = value {
                let (x, y) = (place.thousandths(), self.scale.y(value));
                // A first step of no length gives a lone point a dot.
                let _ = if is_drawing { write!(path, " {x},{y}") } else { write!(path, "M{x},{y} {x},{y}") };
            }
            is_drawing = value.is_some();
        }
        self.path("line", class, &path);
    }

    pub fn dots(&mut self, class: &str, points: impl Iterator<Item = (Place, f64)>) {
        let dots = points.map(|(place, value)| format!("M{},{}h0", place.thousandths(), self.scale.y(value)));
        self.path("dots", class, &dots.collect::<String>());
    }

    /// Fills between a low and a high value, and breaks where there are none.
    pub fn ribbon(&mut self, class: &str, points: &[(Place, Option<(f64, f64)>)]) {
        let mut path = String::new();
        for run in points.split(|point| point.1.is_none()).filter(|run| !run.is_empty()) {
            let ranges = run.iter().filter_map(|(place, range)| Some((*place, (*range)?)));
            let there = ranges.clone().map(|(place, (_, high))| (place, high));
            let back = ranges.rev().map(|(place, (low, _))| (place, low));
            path.push('M');
            for (place, value) in there.chain(back) {
                let _ = write!(path, "{},{} ", place.thousandths(), self.scale.y(value));
            }
        }
        self.path("area", class, &path);
    }

    fn path(&mut self, kind: &str, class: &str, path: &str) {
        if !path.is_empty() {
            self.marks.push(html! { path.(kind).(class) d=(path) {} });
        }
    }

    pub fn render(&self) -> Markup {
        html! {
            p.axis { (self.name) }
            svg.(<&str>::from(self.height)) aria-hidden="true" {
                @for mark in &self.behind { (mark) }
                svg viewBox="0 0 1000 1000" preserveAspectRatio="none" { @for mark in &self.marks { (mark) } }
                @for mark in &self.over { (mark) }
            }
        }
    }
}
