//! Grading the plan: apply the edits, gather recordings into outings, match the two, and word the verdicts.

pub mod edits;
mod intensity;
mod matching;
mod origins;
mod outing;
mod progress;
#[cfg(test)]
mod properties;
mod verdict;

use std::collections::HashSet;

use super::activities::Activity;
use super::calendar::Calendar;
use crate::model::activity::ActivityId;
use crate::model::day::{Day, Span};
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::{PlanDay, PlanOrigin, Row};
use crate::model::labels::Verdict;

use crate::model::units::Seconds;
use edits::Prescription;

pub(super) struct GradedDay {
    pub prescription: Prescription,
    pub row: Row<PlanDay>,
}

#[derive(Default)]
pub(super) struct Graded {
    /// Of every plan, by date.
    pub days: Vec<GradedDay>,
    pub laps_wanted: Vec<ActivityId>,
    pub goal: Option<Seconds>,
    active_plan: i64,
    paying: HashSet<ActivityId>,
}

pub(super) fn grade(facts: &Facts, activities: &[Activity], rules: &Rules, calendar: &Calendar) -> Graded {
    let prescriptions = edits::timeline(&facts.plans, &facts.library);
    let (Some(active), Some(first), Some(last)) =
        (facts.plans.last(), prescriptions.first(), prescriptions.last())
    else {
        return Graded::default();
    };
    let reach = Span { from: first.date - rules.move_days, to: last.date + rules.move_days };
    let outings = outing::gather(reach.cut(activities, |activity| activity.day), &prescriptions);
    let matched = matching::pair(&prescriptions, &outings, rules.move_days, calendar);

    let mut graded = Graded { goal: active.goal, active_plan: active.id, ..Graded::default() };
    for (index, prescription) in prescriptions.iter().enumerate() {
        let (row, laps_wanted) = verdict::row(prescription, &matched.of(index), rules.units, calendar);
        graded.paying.extend(row.detail.activity_ids.iter().cloned());
        graded.laps_wanted.extend(laps_wanted);
        graded.days.push(GradedDay { prescription: prescription.clone(), row });
    }
    graded
}

impl Graded {
    fn active(&self) -> &[GradedDay] {
        &self.days[self.days.partition_point(|day| day.prescription.plan_id != self.active_plan)..]
    }

    /// The active plan's last race.
    pub fn race(&self) -> Option<&Prescription> {
        self.active().iter().map(|day| &day.prescription).rfind(|prescription| prescription.workout.is_race())
    }

    pub fn origins(&self) -> impl Iterator<Item = Row<PlanOrigin>> {
        let moved = self.days.iter().filter(|day| day.prescription.origin != day.prescription.id);
        moved.map(|GradedDay { prescription, row }| Row {
            subject: row.subject.clone(),
            ..Row::plain(row.date, row.label, PlanOrigin { origin: prescription.origin.clone() })
        })
    }

    pub fn race_date(&self) -> Option<Day> {
        self.race().map(|race| race.date).or(self.active().last().map(|day| day.row.date))
    }

    pub fn still_to_do(&self) -> Vec<&Prescription> {
        let open = |day: &&GradedDay| {
            day.row.label == Verdict::Pending
                && day.prescription.is_owed()
                && day.row.detail.likely_done_on.is_none()
        };
        self.days.iter().filter(open).map(|day| &day.prescription).collect()
    }

    pub fn has_workout_left_on(&self, day: Day) -> bool {
        let that_day = Span::day(day).cut(&self.days, |graded| graded.row.date);
        that_day.iter().any(|graded| graded.row.label == Verdict::Pending)
    }

    pub fn is_unplanned(&self, activity: &Activity) -> bool {
        let after = self.days.partition_point(|day| day.row.date < activity.day);
        let inside_a_plan = self.days.get(after).is_some_and(|next| {
            let previous = after.checked_sub(1).map(|index| self.days[index].prescription.plan_id);
            next.row.date == activity.day || previous == Some(next.prescription.plan_id)
        });
        inside_a_plan && !self.paying.contains(activity.id())
    }
}
