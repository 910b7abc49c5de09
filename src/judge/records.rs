//! The best of the activities' marks. Readers call `among` for a range that the caller chose.

use std::collections::BTreeMap;

use super::activities::{Activity, marks};
use crate::model::activity::Sport;
use crate::model::bests::{Held, Mark, Marked, MarksOfMonth, PersonalBest, Records};
use crate::model::day::{Day, Span};
use crate::model::judgment::{Judgment, Row};
use crate::model::labels::NoLabel;
use crate::model::units::Pace;
use crate::model::volume::Stride;

const RECENT_DAYS: i64 = 90;
const SAME_PACE_FROM: f64 = 0.99;

/// Equal for marks that compete, and in the order in which they are listed.
fn event(mark: Mark) -> (u8, u64) {
    match mark {
        Mark::Time(distance, _) => (0, distance.0 as u64),
        Mark::Power(duration, _) => (1, duration.0 as u64),
    }
}

/// More is better.
fn merit(mark: Mark) -> f64 {
    match mark {
        Mark::Time(_, time) => -time.0,
        Mark::Power(_, power) => power.0,
    }
}

/// Whoever set a mark first holds it.
fn best_of_each(activities: &[Marked]) -> BTreeMap<(Sport, (u8, u64)), Held> {
    let mut bests: BTreeMap<_, (Mark, &Marked)> = BTreeMap::new();
    for activity in activities {
        for &mark in &activity.marks {
            let best = bests.entry((activity.sport, event(mark))).or_insert((mark, activity));
            if merit(mark) > merit(best.0) {
                *best = (mark, activity);
            }
        }
    }
    let held = |(mark, activity): (Mark, &Marked)| Held { mark, day: activity.day, id: activity.id.clone() };
    bests.into_iter().map(|(event, best)| (event, held(best))).collect()
}

/// Whether a longer record was set at a faster pace, so that a better time inside it went unrecorded.
pub fn is_outdone(best: &PersonalBest, all: &[PersonalBest]) -> bool {
    let Mark::Time(distance, time) = best.best.mark else { return false };
    all.iter().filter(|other| other.sport == best.sport).any(|other| match other.best.mark {
        Mark::Time(longer, its_time) => {
            longer > distance && Pace::of(longer, its_time) < Pace::of(distance, time) * SAME_PACE_FROM
        }
        Mark::Power(..) => false,
    })
}

/// Of the date-ordered activities inside a span, and inside its last 90 days.
pub fn among(activities: &[Marked], span: Span) -> Records {
    let inside = span.cut(activities, |activity| activity.day);
    let mut recent = best_of_each(Span::ending(span.to, RECENT_DAYS).cut(inside, |activity| activity.day));
    let bests = best_of_each(inside).into_iter();
    Records {
        bests: bests
            .map(|(event, best)| PersonalBest { sport: event.0, best, recent: recent.remove(&event) })
            .collect(),
    }
}

pub(super) fn rows(activities: &[Activity], today: Day) -> Vec<Judgment> {
    let marked = |activity: &Activity| {
        let marks = marks::of(activity);
        (!marks.is_empty()).then(|| Marked {
            day: activity.day,
            sport: activity.sport,
            id: activity.id().clone(),
            marks,
        })
    };
    let all: Vec<Marked> = activities.iter().filter_map(marked).collect();
    // An activity's own clock may be a day ahead of the athlete's home.
    let last = all.last().map_or(today, |last| last.day.max(today));
    let mut rows = vec![Row::plain(today, NoLabel::None, among(&all, Span { to: last, ..Span::ALL })).into()];
    let month_of = |activity: &Marked| Stride::Month.first_day(activity.day);
    for month in all.chunk_by(|a, b| month_of(a) == month_of(b)) {
        rows.push(
            Row::plain(month_of(&month[0]), NoLabel::None, MarksOfMonth { activities: month.to_vec() })
                .into(),
        );
    }
    rows
}
