//! An easy day follows a hard one. A plan's own order of hard days is no error, so only what it did not ask for
//! changes it.

use crate::judge::activities::Activity;
use crate::judge::advice::agenda::{Agenda, Limit, Why};
use crate::judge::advice::scale::sizes;
use crate::judge::advice::situation::Situation;
use crate::model::activity::Sport;
use crate::model::advice::Topic;
use crate::model::day::Span;
use crate::model::labels::{Effort, Intensity};
use crate::model::units::Seconds;

const LEAST_HARD_SESSION: Seconds = Seconds(15.0 * 60.0);
/// A workout just short of a long one may be overdone by this much and still be on target.
const OVERDONE: f64 = 1.2;

/// Whether it was a hard session on a day that the plan did not mean to be one.
fn was_out_of_turn(activity: &Activity, situation: &Situation) -> bool {
    match situation.paid_by(activity) {
        Some(day) if situation.is_hard(&day.prescription.workout) => day.row.date != activity.day,
        Some(day) if day.row.detail.intensity != Some(Intensity::TooHard) => {
            situation.scale.of_activity(activity) >= sizes(activity.sport).long * OVERDONE
        }
        _ => {
            let is_hard = activity.effort(situation.scale.units).0 == Effort::Hard
                && activity.duration >= Some(LEAST_HARD_SESSION);
            is_hard || situation.scale.of_activity(activity) >= sizes(activity.sport).long
        }
    }
}

pub fn apply(situation: &Situation, agenda: &mut Agenda) {
    let recent = situation.activities(Span::ending(situation.today, 2));
    let out_of_turn = |activity: &&Activity| {
        Sport::ENDURANCE.contains(&activity.sport) && was_out_of_turn(activity, situation)
    };
    for activity in recent.iter().filter(out_of_turn) {
        let why = Why::new(
            Topic::Recovery,
            format!(
                "{}'s {} was a hard one, and an easy day should follow it",
                activity.day.weekday(),
                activity.sport.noun()
            ),
        );
        let (next, span) = (activity.day + 1, Span { from: activity.day, to: activity.day + 1 });
        if !situation.is_in_a_plan(next) {
            agenda.limit(Span::day(next), None, Limit::Easy, &why);
        }
        for place in agenda.open(span, Some(activity.sport)) {
            let item = &agenda.items()[place];
            if item.is_hard() && !(item.date == next && agenda.put_off(place, &why)) {
                agenda.ease(place, &why);
            }
        }
    }
}
