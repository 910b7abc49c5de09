//! Nobody repays lost training. A hard workout may still be done within two days, in place of an easy or a rest day
//! with no hard day beside it, unless it was missed for low readiness or the race is near.

use crate::judge::advice::agenda::{Agenda, Why};
use crate::judge::advice::situation::Situation;
use crate::judge::plan::GradedDay;
use crate::model::advice::Topic;
use crate::model::day::Span;
use crate::model::labels::{Readiness, Verdict};

const LATEST_DAYS: i64 = 2;

/// Once it has been made up, it stands in place of the day's own workout.
pub fn apply(situation: &Situation, agenda: &mut Agenda) {
    let today = Span::day(situation.today);
    for activity in situation.activities(today) {
        let is_made_up =
            |paid: &&GradedDay| paid.row.date < today.from && situation.is_hard(&paid.prescription.workout);
        if let Some(paid) = situation.paid_by(activity).filter(is_made_up) {
            let why = Why::new(
                Topic::Missed,
                format!("you have done {}'s key workout today", paid.row.date.weekday()),
            );
            for place in agenda.open(today, Some(activity.sport)) {
                agenda.drop(place, &why);
            }
        }
    }
}

/// An offer needs no change: the missed day is past, and matching credits it with a session of the days after.
pub fn note(situation: &Situation, agenda: &Agenda) -> Option<String> {
    let today = situation.today;
    let is_held_back = agenda.limit_today.is_some() || situation.excuses.contains_key(&today);
    let recent = situation.graded.on(Span::ending(today - 1, LATEST_DAYS));
    let missed = recent.iter().rfind(|day| {
        let workout = &day.prescription.workout;
        let was_advised = matches!(situation.readiness.on(day.row.date), Readiness::Easy | Readiness::Rest);
        day.row.label == Verdict::Missed
            && !situation.is_assumed(day)
            && situation.is_hard(workout)
            && !workout.is_race()
            && !was_advised
            // It may have been made up already.
            && !situation.history.withholds(Span { from: day.row.date, to: today })
    })?;
    let date = missed.row.date;
    let can_be_made_up = !is_held_back
        && today - date <= situation.move_days
        && situation.week_of(date).contains(today)
        && situation.activities(Span::day(today)).is_empty()
        && agenda.has_room_for_hard(today, None);
    let which = format!("{}'s key workout", date.weekday());
    if can_be_made_up {
        let instead = if agenda.on(Span::day(today)).next().is_some() {
            ", in place of today's and not on top of it"
        } else {
            ""
        };
        return Some(format!(
            "If you feel fresh, {which} may still be done today{instead}. Otherwise let it go."
        ));
    }
    (date == today - 1 && !is_held_back)
        .then(|| format!("Let {which} go: making it up now would cost more than it gives."))
}
