//! Things that a person should look at, though the judgments are still current.

use std::collections::BTreeMap;

use super::calendar::Calendar;
use crate::model::account::{Connection, UploadMark};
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
/// A field that is lacking from fewer activities than this may be chance.
const ACTIVITIES_TO_MISS_A_FIELD: usize = 2;

/// A field's name, and the last day on which it had a value.
type Quiet = (&'static str, Day);

pub fn all(facts: &Facts, rules: &Rules, calendar: &Calendar) -> Vec<String> {
    let today = calendar.today;
    let mut warnings = Vec::new();
    for &Connection { source, key_expires } in &rules.connections {
        let (name, sync) = (source.title(), facts.syncs.get(&source).cloned().unwrap_or_default());
        warnings.extend(key_expires.and_then(|expiry| key_expiry(name, expiry, today)));
        warnings.extend(sync.skipped.iter().map(|why| format!("Left out of the last sync: {why}.")));
        // A refused key makes what failed before it beside the point.
        let is_refused = sync.error.as_ref().is_some_and(|error| error.needs_person);
        warnings.extend(sync.lapses.iter().filter(|_| !is_refused).map(|lapse| {
            format!("Not read at the last sync, and asked for again at the next: {}.", lapse.text())
        }));
        let quiet =
            [quiet_readings(facts, source, sync.mark, today), quiet_activity_fields(facts, source, today)];
        for (field, last) in quiet.concat() {
            warnings.push(format!(
                "{name}'s replies have had no {field} since {last}, though other data arrives. \
                 If the watch still records it, {name}'s format may have changed: update formd."
            ));
        }
    }
    if let Some(error) = &facts.plan_source_error {
        warnings.push(format!("plan.source could not be read, so the plan is as it was: {error}"));
    }
    warnings.extend(withheld(calendar));
    warnings
}

fn withheld(calendar: &Calendar) -> Option<String> {
    let lately = watched(calendar.today).cut(&calendar.withheld, |withheld| withheld.day);
    let last = lately.last()?;
    Some(format!(
        "On {} lately, the last {}, an activity is withheld by {}: {}.",
        count(lately.len(), "day"),
        last.day,
        last.by.title(),
        last.remedy()
    ))
}

fn key_expiry(account: &str, expiry: Day, today: Day) -> Option<String> {
    let when = match expiry - today {
        ..0 => format!("expired on {expiry}"),
        days @ 0..=KEY_NOTICE_DAYS => format!("expires on {expiry}, in {}", count(days, "day")),
        _ => return None,
    };
    Some(format!("The {account} key {when}: make a new key, then run `formd init`."))
}

fn watched(today: Day) -> Span {
    Span::ending(today, QUIET_DAYS + QUIET_NOTICE_DAYS)
}

/// The last of the days with a value, if they were a habit and replies have gone on since.
fn went_quiet(days_with_value: &[Day], latest_reply: Day) -> Option<Day> {
    let last = days_with_value.iter().copied().max()?;
    (days_with_value.len() >= HABIT && latest_reply - last >= QUIET_DAYS).then_some(last)
}

fn quiet_readings(facts: &Facts, source: Source, mark: Option<UploadMark>, today: Day) -> Vec<Quiet> {
    let mut days_by_metric: BTreeMap<Metric, Vec<Day>> = BTreeMap::new();
    for (_, reading) in facts.readings.iter().filter(|(from, _)| *from == source) {
        let is_daily =
            !matches!(reading.metric, Metric::NapHours | Metric::Weight | Metric::Vo2max | Metric::Load);
        if is_daily && watched(today).contains(reading.day) {
            days_by_metric.entry(reading.metric).or_default().push(reading.day);
        }
    }
    let uploaded_on = mark.map(|mark| (mark.covers + 1).min(today));
    let Some(latest) = days_by_metric.values().flatten().copied().max().max(uploaded_on) else {
        return Vec::new();
    };
    let mut quiet = Vec::new();
    for (metric, days) in &days_by_metric {
        quiet.extend(went_quiet(days, latest).map(|last| (metric.title(), last)));
    }
    if let Some(day) = uploaded_on
        && watched(today).contains(day)
        && latest - day >= QUIET_DAYS
    {
        quiet.push(("upload time", day));
    }
    quiet
}

fn quiet_activity_fields(facts: &Facts, source: Source, today: Day) -> Vec<Quiet> {
    type HasField = fn(&Recording) -> bool;
    const FIELDS: [(&str, HasField); 4] = [
        ("training load", |recording| recording.device_load.or(recording.site_load).is_some()),
        ("activity heart rate", |recording| recording.mean_hr.is_some()),
        ("activity distance", |recording| recording.distance.is_some()),
        ("activity duration", |recording| recording.duration.is_some()),
    ];
    let is_watched = |recording: &&Recording| {
        recording.source == source
            && !recording.is_typed()
            && recording.withheld.is_none()
            && watched(today).contains(recording.start.own_day())
    };
    let recordings: Vec<&Recording> = facts.recordings.iter().filter(is_watched).collect();
    let mut quiet = Vec::new();
    for (field, has_field) in FIELDS {
        let with_field: Vec<&Recording> =
            recordings.iter().copied().filter(|recording| has_field(recording)).collect();
        let days: Vec<Day> = with_field.iter().map(|recording| recording.start.own_day()).collect();
        let Some(last) = went_quiet(&days, today) else { continue };
        // Only a sport that used to have the field can lack it: a week of strength work has no distances.
        let lacks_it = |recording: &&&Recording| {
            recording.start.own_day() > last
                && with_field.iter().any(|earlier| earlier.sport == recording.sport)
        };
        if recordings.iter().filter(lacks_it).count() >= ACTIVITIES_TO_MISS_A_FIELD {
            quiet.push((field, last));
        }
    }
    quiet
}
