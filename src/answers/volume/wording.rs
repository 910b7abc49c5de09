//! The sentences that a summary of training leads with.

use super::Period;
use super::told::Volume;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::text::{capitalised, count};
use crate::model::units::Units;
use crate::model::volume::By;

/// What was asked for.
#[derive(Clone, Copy)]
pub struct Subject {
    pub by: By,
    pub sport: Option<Sport>,
    pub units: Units,
}

fn told(period: &Period, Subject { sport, units, .. }: Subject) -> String {
    format!("{}: {}", capitalised(&period.name), period.volume.text(sport, units))
}

/// `periods` are the newest of so many, newest first.
pub fn of_range(subject: Subject, range: Span, many: usize, totals: &Volume, periods: &[Period]) -> String {
    let Subject { by, sport, units } = subject;
    let opening =
        if by == By::Block { format!("In {} from", count(many, "block")) } else { "From".to_owned() };
    let newest = periods.first().map(|newest| format!(" {}.", told(newest, subject))).unwrap_or_default();
    format!("{opening} {range}: {}.{newest}", totals.text(sport, units))
}

/// The newest period with its changes, and the one before it. The history `begins` on that day.
pub fn of_newest(subject: Subject, periods: &[Period], begins: Day) -> String {
    let Subject { by, sport, units } = subject;
    let Some(newest) = periods.first() else { return String::new() };
    let mut text = told(newest, subject);
    if let Some(then) = newest.previous.as_ref().filter(|then| !then.partial) {
        text += &format!(", {} in {}", then.text, newest.name_before);
    }
    if let Some(then) = newest.year_before.as_ref().filter(|then| !then.partial && by != By::Year) {
        text += &format!(", and {} a year before", then.text);
    }
    if let Some(earlier) = periods.get(1).filter(|earlier| earlier.span.to >= begins) {
        let name = if newest.unfinished { format!("Last {by}") } else { format!("The {by} before") };
        let since =
            if earlier.span.from < begins { format!(", from {}", begins.with_year()) } else { String::new() };
        text += &format!(". {name}{since}: {}", earlier.volume.text(sport, units));
    }
    text + "."
}
