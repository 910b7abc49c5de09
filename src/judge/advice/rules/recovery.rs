//! After a race: one easy day for each 3 km of a run, or each hour of anything else. A plan is trusted with the days
//! after its own race, but for the first few after a long one.

use crate::judge::activities::Activity;
use crate::judge::advice::agenda::{Agenda, Limit, Why};
use crate::judge::advice::scale::{is_intense, sizes};
use crate::judge::advice::situation::{Situation, longest};
use crate::judge::plan::GradedDay;
use crate::model::activity::Sport;
use crate::model::advice::Topic;
use crate::model::day::Span;
use crate::model::labels::{Execution, Verdict};
use crate::model::units::{HOUR, Metres, Seconds, Volume};

const RACED_FOR_AN_EASY_DAY: Metres = Metres(3000.0);
const MOST_EASY_DAYS: i64 = 14;
/// A planned race that earns this many easy days gets half of them, whatever the plan says.
const LONG_RACE_FROM_DAYS: i64 = 6;
const MONTH_DAYS: i64 = 30;
const FAR_BEYOND: f64 = 1.5;

struct Race<'a> {
    activity: &'a Activity<'a>,
    easy_days: Span,
    /// The active plan has it, and so has its own recovery.
    is_planned: bool,
    is_called_one: bool,
}

impl Race<'_> {
    /// `a race of 21.1 km on Sun 17 May`
    fn text(&self, situation: &Situation) -> String {
        let Activity { sport, day, .. } = *self.activity;
        let what = if self.is_called_one { "a race".to_owned() } else { format!("a {}", sport.noun()) };
        let volume = situation.scale.text(sport, situation.scale.of_activity(self.activity));
        format!("{what} of {volume} on {}", day.short())
    }
}

fn easy_days_after(sport: Sport, raced: Volume) -> i64 {
    let days =
        if sport == Sport::Run { Metres(raced.0) / RACED_FOR_AN_EASY_DAY } else { Seconds(raced.0) / HOUR };
    (days.round() as i64).clamp(1, MOST_EASY_DAYS)
}

/// Whether it was long, not asked for, and half as long again as anything in the month before. Most people race a
/// marathon at their easy pace.
fn went_far_beyond(activity: &Activity, situation: &Situation) -> bool {
    let (sport, volume) = (activity.sport, situation.scale.of_activity(activity));
    let was_asked_for =
        situation.paid_by(activity).is_some_and(|day| day.row.detail.execution != Some(Execution::Over));
    let longest = longest(&situation.past, sport, Span::ending(activity.day - 1, MONTH_DAYS));
    let is_long = Sport::ENDURANCE.contains(&sport) && volume >= sizes(sport).long;
    is_long && !was_asked_for && longest.is_some_and(|longest| volume >= longest * FAR_BEYOND)
}

/// Those whose easy days are not over.
fn races<'a>(situation: &Situation<'a>) -> Vec<Race<'a>> {
    let race = |activity: &'a Activity<'a>| {
        let planned = situation.paid_by(activity).map(|day| &day.prescription);
        let was_planned = planned.is_some_and(|planned| planned.workout.is_race());
        let was_meant_hard = planned.is_some_and(|planned| is_intense(&planned.workout));
        let is_called_one = activity.race || was_planned;
        if !is_called_one
            && (was_meant_hard || !activity.was_all_out())
            && !went_far_beyond(activity, situation)
        {
            return None;
        }
        let days = easy_days_after(activity.sport, situation.scale.of_activity(activity));
        let easy_days = Span { from: activity.day, to: activity.day + days };
        let is_active = planned.is_some_and(|planned| planned.plan_id == situation.graded.active_plan);
        Some(Race { activity, easy_days, is_planned: was_planned && is_active, is_called_one })
    };
    let recent = situation.activities(Span::ending(situation.today, MOST_EASY_DAYS + 1));
    recent.iter().filter_map(race).filter(|race| race.easy_days.to >= situation.today).collect()
}

pub fn after_a_race(situation: &Situation, agenda: &mut Agenda) {
    for race in races(situation) {
        let why = Why {
            detail: Some(format!(
                "After {}, nothing is hard through {}.",
                race.text(situation),
                race.easy_days.to.short()
            )),
            ..Why::new(
                Topic::Recovery,
                format!(
                    "you are recovering from {}",
                    if race.is_called_one { "a race" } else { "a very hard effort" }
                ),
            )
        };
        if !race.is_planned {
            agenda.keep_easy(race.easy_days, None, &why);
        } else if !situation.is_in_a_plan(situation.today) {
            agenda.limit(race.easy_days, None, Limit::Easy, &why);
        }
    }
}

pub fn after_a_planned_race(situation: &Situation, agenda: &mut Agenda) {
    let near = situation.graded.on(Span { from: situation.today - MOST_EASY_DAYS, ..situation.window });
    let is_raced = |day: &&GradedDay| {
        day.prescription.workout.is_race()
            && day.prescription.is_owed()
            && (day.row.label != Verdict::Missed || situation.is_assumed(day))
    };
    for GradedDay { prescription: race, .. } in near.iter().filter(is_raced) {
        let days = easy_days_after(race.workout.sport, situation.scale.of_workout(&race.workout));
        if days >= LONG_RACE_FROM_DAYS {
            let clause = format!("it is too soon after the race of {}", race.date.short());
            for place in agenda.open(Span { from: race.date + 1, to: race.date + days / 2 }, None) {
                // It is raised on the morning after the race.
                let notice = agenda.items()[place].date - race.date - 1;
                agenda.ease(place, &Why { notice, ..Why::new(Topic::Recovery, &clause) });
            }
        }
    }
}

pub fn note(situation: &Situation) -> Option<String> {
    let race = races(situation).into_iter().max_by_key(|race| race.easy_days.to)?;
    if race.is_planned && situation.is_in_a_plan(situation.today) {
        return None;
    }
    let what = if race.is_planned { "the race".to_owned() } else { race.text(situation) };
    Some(format!("After {what}, leave hard training until {}.", (race.easy_days.to + 1).short()))
}
