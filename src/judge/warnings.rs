//! Things that a person should look at, though the judgments are still current.

use crate::model::activity::Recording;
use crate::model::day::{Day, Span};
use crate::model::facts::{Facts, Rules};
use crate::model::metric::Metric;
use crate::model::source::Source;
use crate::model::text::count;

const KEY_NOTICE_DAYS: i64 = 14;
/// A field is missed after this many days, and for this many more, after which its absence is the new normal.
const QUIET_DAYS: i64 = 7;
const QUIET_NOTICE_DAYS: i64 = 60;
/// Fewer values than this were never a habit.
const HABIT: usize = 3;

pub fn all(facts: &Facts, rules: &Rules, today: Day) -> Vec<String> {
    let mut warnings: Vec<String> = Vec::new();
    if rules.uses_garmin {
        warnings.extend(rules.key_expires.and_then(|expiry| key_expiry(expiry, today)));
        warnings.extend(facts.sync.skipped.iter().map(|why| format!("Left out of the last sync: {why}.")));
        warnings.extend(quiet_fields(facts, today).into_iter().map(|(field, last)| {
            format!(
                "Garmin's replies have had no {field} since {last}, though other data arrives. \
                 If the watch still records it, Garmin's format may have changed: update formd."
            )
        }));
    }
    let source = facts.plan_source_error.as_ref();
    warnings.extend(
        source.map(|error| format!("plan.source could not be read, so the plan is as it was: {error}")),
    );
    warnings
}

fn key_expiry(expiry: Day, today: Day) -> Option<String> {
    let when = match expiry - today {
        ..0 => format!("expired on {expiry}"),
        days @ 0..=KEY_NOTICE_DAYS => format!("expires on {expiry}, in {}", count(days, "day")),
        _ => return None,
    };
    Some(format!("The Garmin key {when}: make a new key, then run `formd init`."))
}

/// Each field that has gone empty while replies keep coming, with the last day on which it had a value.
fn quiet_fields(facts: &Facts, today: Day) -> Vec<(&'static str, Day)> {
    let recent = Span::ending(today, QUIET_DAYS + QUIET_NOTICE_DAYS);
    let went_quiet = |days: Vec<Day>, latest_reply: Option<Day>| {
        let last = days.iter().copied().max().filter(|_| days.len() >= HABIT)?;
        (latest_reply? - last >= QUIET_DAYS).then_some(last)
    };
    let mut quiet = Vec::new();

    let is_daily = |metric: &Metric| !matches!(metric, Metric::Weight | Metric::Vo2max);
    let readings: Vec<_> = facts
        .readings
        .iter()
        .map(|(_, reading)| reading)
        .filter(|it| recent.contains(it.day) && is_daily(&it.metric))
        .collect();
    let mark = facts.sync.mark.map(|mark| (mark.covers + 1).min(today));
    let latest = readings.iter().map(|reading| reading.day).max().max(mark);
    for metric in Metric::WELLNESS {
        let days = readings.iter().filter(|reading| reading.metric == metric).map(|reading| reading.day);
        quiet.extend(went_quiet(days.collect(), latest).map(|last| (metric.title(), last)));
    }
    let mark_lags =
        |mark: &Day| recent.contains(*mark) && latest.is_some_and(|latest| latest - *mark >= QUIET_DAYS);
    quiet.extend(mark.filter(mark_lags).map(|last| ("upload time", last)));

    let is_recent = |it: &&Recording| {
        it.source == Source::Garmin && !it.is_typed() && recent.contains(it.start.own_day())
    };
    let recordings: Vec<&Recording> = facts.recordings.iter().filter(is_recent).collect();
    type HasField = fn(&Recording) -> bool;
    let fields: [(&str, HasField); 4] = [
        ("training load", |recording| recording.device_load.is_some()),
        ("activity heart rate", |recording| recording.mean_hr.is_some()),
        ("activity distance", |recording| recording.distance.is_some()),
        ("activity duration", |recording| recording.duration.is_some()),
    ];
    for (field, has) in fields {
        // Only a sport that used to have the field can lack it: a week of strength work has no distances.
        let with: Vec<_> = recordings.iter().filter(|recording| has(recording)).collect();
        let alike =
            recordings.iter().filter(|recording| with.iter().any(|other| other.sport == recording.sport));
        let days: Vec<Day> = with.iter().map(|recording| recording.start.own_day()).collect();
        let last = days.iter().copied().max();
        let lacking = alike.filter(|recording| Some(recording.start.own_day()) > last).count();
        quiet.extend(went_quiet(days, (lacking >= 2).then_some(today)).map(|last| (field, last)));
    }
    quiet
}
