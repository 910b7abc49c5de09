//! The days on which no recording means no training. Any other day may simply not have reached formd.

use std::collections::BTreeSet;

use crate::judge::activities::Activity;
use crate::judge::calendar::Calendar;
use crate::judge::trust;
use crate::model::day::{Day, Span};
use crate::model::facts::Facts;
use crate::model::source::{Nature, Source};

/// A longer silence between two files of one source is more likely a file that was never imported.
const LONGEST_BRIDGED_DAYS: i64 = 28;
/// So few days between any two activities are rest.
const ALWAYS_BRIDGED_DAYS: i64 = 3;
/// A log that is kept by hand may be filled in this late.
const LOG_PATIENCE_DAYS: i64 = 7;

/// `activities` are all that count, in order.
pub fn covered_days(
    window: Span,
    facts: &Facts,
    activities: &[Activity],
    calendar: &Calendar,
) -> BTreeSet<Day> {
    let mut covered = BTreeSet::new();
    // A watch that told of the day would have told of its training too.
    for (source, reading) in &facts.readings {
        if window.contains(reading.day) && !matches!(source.nature(), Nature::Table | Nature::Typed) {
            covered.insert(reading.day);
        }
    }
    let first = activities.partition_point(|activity| activity.day < window.from).saturating_sub(1);
    for (place, activity) in activities.iter().enumerate().skip(first) {
        let next = activities.get(place + 1);
        let silence = Span { from: activity.day + 1, to: next.map_or(calendar.today, |next| next.day) - 1 };
        covered.insert(activity.day);
        if is_bridged(activity, silence.days(), next, facts, calendar) {
            covered.extend(Span { from: silence.from.max(window.from), ..silence }.iter());
        }
    }
    covered.retain(|day| calendar.is_complete(*day));
    covered
}

fn is_bridged(
    before: &Activity,
    days: i64,
    after: Option<&Activity>,
    facts: &Facts,
    calendar: &Calendar,
) -> bool {
    let is_from = |activity: &Activity, source| activity.recordings.iter().any(|own| own.source == source);
    if calendar.accounts.iter().any(|account| is_from(before, account.source)) {
        return true;
    }
    let Some(after) = after else {
        let is_logged = before.main.source.nature() == Nature::Typed;
        return !calendar.accounts.is_empty() || (is_logged && days >= LOG_PATIENCE_DAYS);
    };
    let goes_on_to_the_next = |source: Source| {
        let is_within_a_list =
            trust::lists_everything(source) && !facts.file_reach.contains(&(source, before.day));
        is_from(after, source)
            && (days <= LONGEST_BRIDGED_DAYS || is_within_a_list || source.nature() == Nature::Typed)
    };
    days <= ALWAYS_BRIDGED_DAYS
        || before.recordings.iter().any(|recording| goes_on_to_the_next(recording.source))
}
