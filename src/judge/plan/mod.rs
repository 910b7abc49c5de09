//! Grading the plan: apply the edits, gather recordings into outings, match the two, and word the verdicts.

pub(super) mod edited;
pub mod edits;
mod heeded;
mod intensity;
mod matching;
mod origins;
mod outing;
mod progress;
#[cfg(test)]
mod properties;
mod verdict;
mod week;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::activities::{Activity, History, InPlan, Repeats};
use super::calendar::Calendar;
use crate::model::activity::{ActivityId, Sport};
use crate::model::analysis::Search;
use crate::model::day::{Day, Span};
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::{PlanDay, PlanOrigin, Row};
use crate::model::labels::{NoLabel, Verdict};
use crate::model::plan::Plan;
use crate::model::units::{Pace, Seconds, Units};
use crate::model::workout::{Workout, goal_race};
use crate::model::zones::Paces;
use edits::Prescription;
use intensity::{Grader, Outlooks};
use outing::Outing;
pub(super) use verdict::against_goal;

pub(super) struct GradedDay {
    pub prescription: Prescription,
    /// The plan's goal, if this is its goal race.
    pub goal: Option<Seconds>,
    pub row: Row<PlanDay>,
}

impl GradedDay {
    fn is_still_to_do(&self) -> bool {
        self.row.label == Verdict::Pending
            && self.prescription.is_owed()
            && self.row.detail.likely_done_on.is_none()
    }
}

#[derive(Default)]
pub(super) struct Graded {
    /// Of every plan, by date.
    pub days: Vec<GradedDay>,
    pub searches_wanted: Vec<Search>,
    pub goal: Option<Seconds>,
    pub active_plan: i64,
    goal_pace: Option<Pace>,
    paying: HashSet<ActivityId>,
    /// Those that a workout's steps found in an activity.
    repeats: HashMap<ActivityId, Repeats>,
}

pub(super) fn grade(
    facts: &Facts,
    prescriptions: &[Prescription],
    history: &History,
    rules: &Rules,
    calendar: &Calendar,
) -> Graded {
    let (Some(active), Some(first), Some(last)) =
        (facts.plans.last(), prescriptions.first(), prescriptions.last())
    else {
        return Graded::default();
    };
    let reach = Span { from: first.date - rules.move_days, to: last.date + rules.move_days };
    let outings = outing::gather(reach.cut(&history.counted, |activity| activity.day), prescriptions);
    let (outlooks, wanted) = (Outlooks::default(), RefCell::default());
    let grader = Grader {
        facts,
        history,
        outlooks: &outlooks,
        searches_wanted: Some(&wanted),
        goal_pace: None,
        units: rules.units,
    };
    let goals: HashMap<i64, Goal> =
        facts.plans.iter().filter_map(|plan| Some((plan.id, Goal::of(plan, prescriptions)?))).collect();
    let goal_of = |owed: &Prescription| goals.get(&owed.plan_id);
    let grader_of = |owed: &Prescription| Grader { goal_pace: goal_of(owed).and_then(Goal::pace), ..grader };
    let suits = |owed: &Prescription, outing: &Outing| grader_of(owed).suits(&owed.workout, outing);
    let matched = matching::pair(prescriptions, &outings, &suits, rules.move_days, calendar);

    let goal_pace = goals.get(&active.id).and_then(Goal::pace);
    let mut graded = Graded { goal: active.goal, goal_pace, active_plan: active.id, ..Graded::default() };
    for (index, prescription) in prescriptions.iter().enumerate() {
        let goal = goal_of(prescription).filter(|goal| goal.race.id == prescription.id).map(|goal| goal.time);
        let (row, found) =
            verdict::row(prescription, &matched.of(index), goal, grader_of(prescription), calendar);
        graded.paying.extend(row.detail.activity_ids.iter().cloned());
        graded.repeats.extend(found);
        graded.days.push(GradedDay { prescription: prescription.clone(), goal, row });
    }
    Graded { searches_wanted: wanted.take(), ..graded }
}

/// A plan's goal time, which is for its goal race.
struct Goal<'a> {
    race: &'a Prescription,
    time: Seconds,
}

impl<'a> Goal<'a> {
    fn of(plan: &Plan, prescriptions: &'a [Prescription]) -> Option<Goal<'a>> {
        let race =
            goal_race(prescriptions.iter().filter(|owed| owed.plan_id == plan.id), |owed| &owed.workout)?;
        // Where a triathlon is written as three races, the goal is for none of them alone.
        let races_that_day = Span::day(race.date)
            .cut(prescriptions, |owed| owed.date)
            .iter()
            .filter(|owed| owed.workout.is_race());
        Some(Goal { race, time: plan.goal.filter(|_| races_that_day.count() == 1)? })
    }

    fn pace(&self) -> Option<Pace> {
        Some(Pace::of(self.race.workout.race_distance()?, self.time))
    }
}

impl Graded {
    pub fn active(&self) -> &[GradedDay] {
        &self.days[self.days.partition_point(|day| day.prescription.plan_id != self.active_plan)..]
    }

    /// The active plan's goal race, as graded.
    pub fn graded_race(&self) -> Option<&GradedDay> {
        goal_race(self.active().iter(), |day| &day.prescription.workout)
    }

    pub fn race(&self) -> Option<&Prescription> {
        self.graded_race().map(|day| &day.prescription)
    }

    /// Each plan's days, oldest first.
    pub fn blocks(&self) -> Vec<Span> {
        let plans = self.days.chunk_by(|a, b| a.prescription.plan_id == b.prescription.plan_id);
        plans
            .filter_map(|days| Some(Span { from: days.first()?.row.date, to: days.last()?.row.date }))
            .collect()
    }

    pub fn on(&self, span: Span) -> &[GradedDay] {
        span.cut(&self.days, |graded| graded.row.date)
    }

    /// The paces, heart rates or watts for a workout that is to be done on a day.
    pub fn briefing(
        &self,
        workout: &Workout,
        day: Day,
        facts: &Facts,
        history: &History,
        units: Units,
    ) -> Option<String> {
        let outlooks = Outlooks::default();
        let usual_pace = history.habits(day).own_pace(workout.sport);
        self.grader_ahead(facts, history, &outlooks, units).briefing(workout, day, usual_pace)
    }

    /// The named paces by which today's workouts would be judged.
    pub fn paces(&self, facts: &Facts, history: &History, units: Units, today: Day) -> Vec<Row<Paces>> {
        let outlooks = Outlooks::default();
        let grader = self.grader_ahead(facts, history, &outlooks, units);
        let row = |sport: Sport| {
            Some(Row {
                subject: sport.to_string(),
                ..Row::plain(today, NoLabel::None, grader.paces(sport, today)?)
            })
        };
        [Sport::Run, Sport::Swim].into_iter().filter_map(row).collect()
    }

    fn grader_ahead<'a>(
        &self,
        facts: &'a Facts,
        history: &'a History<'a>,
        outlooks: &'a Outlooks<'a>,
        units: Units,
    ) -> Grader<'a> {
        Grader { facts, history, outlooks, searches_wanted: None, goal_pace: self.goal_pace, units }
    }

    pub fn origins(&self) -> impl Iterator<Item = Row<PlanOrigin>> {
        let moved = self.days.iter().filter(|day| day.prescription.origin != day.prescription.id);
        moved.map(|GradedDay { prescription, row, .. }| Row {
            subject: row.subject.clone(),
            ..Row::plain(row.date, row.label, PlanOrigin { origin: prescription.origin.clone() })
        })
    }

    pub fn race_date(&self) -> Option<Day> {
        self.race().map(|race| race.date).or(self.active().last().map(|day| day.row.date))
    }

    pub fn still_to_do(&self) -> Vec<&Prescription> {
        self.days.iter().filter(|day| day.is_still_to_do()).map(|day| &day.prescription).collect()
    }

    pub fn says_of(&self, activity: &Activity) -> InPlan<'_> {
        InPlan { is_unplanned: self.is_unplanned(activity), repeats: self.repeats.get(activity.id()) }
    }

    fn is_unplanned(&self, activity: &Activity) -> bool {
        let after = self.days.partition_point(|day| day.row.date < activity.day);
        let inside_a_plan = self.days.get(after).is_some_and(|next| {
            let previous = after.checked_sub(1).map(|index| self.days[index].prescription.plan_id);
            next.row.date == activity.day || previous == Some(next.prescription.plan_id)
        });
        inside_a_plan && !self.paying.contains(activity.id())
    }
}
