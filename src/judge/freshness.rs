//! Whether the judgments can be trusted as today's. Readers ask again at the time of reading.

use super::activities::History;
use super::baseline::Wellness;
use super::calendar::Calendar;
use crate::model::day::{Day, Moment};
use crate::model::facts::{Facts, Rules, SyncStatus};
use crate::model::judgment::{Freshness, Row, StoreState};
use crate::model::labels::Currency;
use crate::model::text::joined;
use crate::model::units::Unit;

const CLOSED_WITHIN_DAYS: i64 = 2;
const DATA_WITHIN_DAYS: i64 = 7;

pub(super) fn row(
    facts: &Facts,
    history: &History,
    wellness: &Wellness,
    rules: &Rules,
    calendar: &Calendar,
) -> Row<StoreState> {
    let last_activity = history.counted.last().map(|activity| activity.day);
    let mut state = StoreState {
        freshness: Freshness {
            judged_at: Some(calendar.now),
            closed_through: calendar.closed_through,
            data_through: last_activity.max(wellness.span().map(|span| span.to)),
            last_sync: facts.sync.last_success,
            stale: false,
            note: None,
        },
        timezone: rules.timezone,
        units: rules.units,
        uses_garmin: rules.uses_garmin,
        sync: facts.sync.clone(),
        warnings: super::warnings::all(facts, rules, calendar.today),
    };
    state.freshness = at(&state, calendar.now);
    Row::plain(calendar.today, if state.freshness.stale { Currency::Stale } else { Currency::Fresh }, state)
}

/// The state of a store that holds nothing yet.
pub fn never_judged() -> StoreState {
    StoreState {
        freshness: Freshness {
            judged_at: None,
            closed_through: None,
            data_through: None,
            last_sync: None,
            stale: true,
            note: None,
        },
        timezone: chrono_tz::UTC,
        units: Unit::Km,
        uses_garmin: false,
        sync: SyncStatus::default(),
        warnings: Vec::new(),
    }
}

pub fn at(state: &StoreState, now: Moment) -> Freshness {
    let today = Day::at(now, state.timezone);
    let judged_on = state.freshness.judged_at.map(|at| Day::at(at, state.timezone));
    let unattended = judged_on.filter(|day| *day != today).map(|day| {
        format!("Last judged on {day}, so these are that day's figures: start the formd service, or run `formd {}`.",
            if state.uses_garmin { "sync" } else { "judge" })
    });
    let lacking = match judged_on {
        Some(day) if state.uses_garmin => garmin_trouble(state, day),
        _ => data_trouble(state, today),
    };
    let note = joined([unattended, lacking]);
    Freshness { stale: note.is_some(), note, ..state.freshness.clone() }
}

fn garmin_trouble(state: &StoreState, judged_on: Day) -> Option<String> {
    match (&state.sync.error, state.freshness.closed_through) {
        (Some(error), _) if error.needs_person => Some(format!("Garmin sync is failing: {}.", error.message)),
        (Some(error), _) => Some(format!(
            "Garmin sync is failing: {}. The service retries by itself; `formd sync` tries now.",
            error.message
        )),
        _ if state.sync.last_success.is_none() => Some(
            "The first sync with Garmin has not finished: leave the service running, or run `formd sync`."
                .to_owned(),
        ),
        (_, Some(closed)) if judged_on - closed <= CLOSED_WITHIN_DAYS => None,
        (_, closed) => Some(format!(
            "The watch has not uploaded a whole day{}: sync it with Garmin Connect.",
            closed.map(|day| format!(" since {day}")).unwrap_or_default()
        )),
    }
}

fn data_trouble(state: &StoreState, today: Day) -> Option<String> {
    const REMEDY: &str =
        "connect Garmin with `formd init`, or add activities with `formd import` or `formd log`";
    match state.freshness.data_through {
        None => Some(format!("There is no data yet: {REMEDY}.")),
        Some(last) if today - last > DATA_WITHIN_DAYS => {
            Some(format!("The last data is from {last}: {REMEDY}."))
        }
        Some(_) => None,
    }
}
