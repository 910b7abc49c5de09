//! Whether the judgments can be trusted as today's. Readers ask again at the time of reading.

use chrono_tz::Tz;

use super::activities::History;
use super::baseline::Wellness;
use super::calendar::Calendar;
use crate::model::account::AccountState;
use crate::model::day::{Day, Moment};
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::{Freshness, Row, StoreState};
use crate::model::labels::Currency;
use crate::model::summary::{PlanProgress, Projection, RaceOutlook};
use crate::model::text::joined;

const CLOSED_WITHIN_DAYS: i64 = 2;
const DATA_WITHIN_DAYS: i64 = 7;
/// Clocks with no battery start from 1970, 1980 or 2000.
const EARLIEST_TRUE_DAY: Day = Day::literal(2001, 1, 1);
/// Others start from the day on which their system was built.
const MOST_DAYS_BEHIND: i64 = 30;

#[derive(Debug, thiserror::Error)]
pub enum ClockNotSet {
    #[error("the clock says {0}, so it has not been set; formd waits until it is")]
    AtAll(Day),
    #[error(
        "the clock says {today}, but there is data from {last}; formd waits until it is set. If it is right, run `formd judge`"
    )]
    Behind { today: Day, last: Day },
}

/// The time of the last judging proves nothing alone, since it is that clock which may have been wrong.
pub fn check_clock(last: Option<&StoreState>, now: Moment) -> Result<(), ClockNotSet> {
    let today = Day::at(now, chrono_tz::UTC);
    if today < EARLIEST_TRUE_DAY {
        return Err(ClockNotSet::AtAll(today));
    }
    match last.and_then(|state| state.freshness.data_through) {
        Some(last) if last - today > MOST_DAYS_BEHIND => Err(ClockNotSet::Behind { today, last }),
        _ => Ok(()),
    }
}

pub(super) fn row(
    facts: &Facts,
    history: &History,
    wellness: &Wellness,
    rules: &Rules,
    calendar: &Calendar,
) -> Row<StoreState> {
    let last_activity = history.counted.last().map(|activity| activity.day);
    let freshness = Freshness {
        judged_at: Some(calendar.now),
        closed_through: calendar.closed_through,
        data_through: last_activity.max(wellness.span().map(|span| span.to)),
        last_sync: facts.syncs.values().filter_map(|sync| sync.last_success).max(),
        attribution: attribution(facts),
        ..Freshness::default()
    };
    let warnings = super::warnings::all(facts, rules, calendar);
    let mut state = StoreState::new(freshness, rules, calendar.accounts.clone(), warnings);
    state.freshness = at(&state, calendar.now);
    Row::plain(calendar.today, if state.freshness.stale { Currency::Stale } else { Currency::Fresh }, state)
}

/// A relay's terms ask for the credit on whatever is derived from a maker's data, too.
fn attribution(facts: &Facts) -> Option<String> {
    let relayed = facts.recordings.iter().find_map(|recording| recording.relayed.as_ref())?;
    Some(format!("Derived in part from {} device data.", relayed.from.title()))
}

/// The state of a store that holds nothing yet.
pub fn never_judged() -> StoreState {
    StoreState::new(Freshness::default(), &Rules::default(), Vec::new(), Vec::new())
}

pub fn at(state: &StoreState, now: Moment) -> Freshness {
    let today = Day::at(now, state.timezone);
    let judged_on = state.freshness.judged_at.map_or(today, |at| Day::at(at, state.timezone));
    let mut troubles = Vec::new();
    if judged_on != today {
        let command = if state.accounts.is_empty() { "judge" } else { "sync" };
        troubles.push(Some(format!(
            "Last judged on {judged_on}, so these are that day's figures: start the formd service, or run `formd {command}`."
        )));
    }
    if state.accounts.is_empty() {
        troubles.push(data_trouble(state, today));
    }
    troubles.extend(state.accounts.iter().map(|account| account_trouble(account, judged_on, state.timezone)));
    let note = joined(troubles);
    Freshness { stale: note.is_some(), note, ..state.freshness.clone() }
}

/// While nothing new can be stored, no answer is sure to be current.
pub fn with_trouble(freshness: Freshness, trouble: Option<String>) -> Freshness {
    let note = joined([trouble, freshness.note]);
    Freshness { stale: note.is_some(), note, ..freshness }
}

fn account_trouble(account: &AccountState, judged_on: Day, zone: Tz) -> Option<String> {
    let name = account.source.title();
    if let Some(error) = &account.sync.error {
        let remedy = match account.sync.paused_until {
            _ if error.needs_person => "",
            Some(_) => " The service goes on by itself after that.",
            None => " The service retries by itself; `formd sync` tries now.",
        };
        return Some(format!("{name} sync is failing: {}.{remedy}", error.message));
    }
    let Some(synced_on) = account.sync.last_success.map(|at| Day::at(at, zone)) else {
        return Some(format!(
            "The first sync with {name} has not finished: leave the service running, or run `formd sync`."
        ));
    };
    if account.only_training {
        return (judged_on - synced_on > CLOSED_WITHIN_DAYS).then(|| {
            format!(
                "The last sync with {name} was on {synced_on}: start the formd service, or run `formd sync`."
            )
        });
    }
    let since = match account.complete_through {
        Some(day) if judged_on - day <= CLOSED_WITHIN_DAYS => return None,
        Some(day) => format!(" since {day}"),
        None => String::new(),
    };
    Some(format!("The watch has not uploaded a whole day{since}: sync it with {name}."))
}

fn data_trouble(state: &StoreState, today: Day) -> Option<String> {
    let trouble = match state.freshness.data_through {
        None => "There is no data yet".to_owned(),
        Some(last) if today - last > DATA_WITHIN_DAYS => format!("The last data is from {last}"),
        Some(_) => return None,
    };
    Some(format!(
        "{trouble}: add activities with `formd import` or `formd log`, or connect an account with `formd init`."
    ))
}

/// The plan's progress as it is to be shown on a day: counting down from that day, and projecting no race that is over.
pub fn plan_on(mut plan: PlanProgress, today: Day) -> PlanProgress {
    plan.days_to_race = plan.race_date - today;
    if is_over(plan.race_date, today) {
        plan.projected_finish_minutes = None;
        plan.projection = Projection {
            finish_text: None,
            range_text: None,
            confidence: None,
            goal_standing: None,
            goal_chance: None,
            spoken_text: None,
            ..plan.projection
        };
    }
    plan
}

/// The same for the outlook, whose other predictions stand.
pub fn outlook_on(mut outlook: RaceOutlook, today: Day) -> RaceOutlook {
    if let Some(goal) = outlook.goal.as_mut().filter(|goal| is_over(goal.race_date, today)) {
        (goal.prediction, goal.standing, outlook.race_day_form) = (None, None, None);
        (goal.chance, goal.doubt) = (None, None);
    }
    outlook.pacing = outlook.pacing.filter(|pacing| !is_over(pacing.race_date, today));
    outlook
}

fn is_over(race_date: Day, today: Day) -> bool {
    race_date < today
}
