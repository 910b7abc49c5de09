//! The active plan's totals: adherence, weeks, and the projected finish.

use std::collections::BTreeSet;

use super::verdict::shown_distance;
use super::week::week;
use super::{Graded, GradedDay};
use crate::judge::activities::{Activity, History};
use crate::judge::freshness;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::facts::Rules;
use crate::model::judgment::Row;
use crate::model::labels::Verdict;
use crate::model::summary::{DayInBrief, PlanProgress, Projection, ProjectionModel, RaceOutlook, Unplanned};
use crate::model::text::headline;
use crate::model::units::{MINUTE, Units, round};
use crate::model::volume::Size;

/// What missing every workout adds to the goal time.
const COST_OF_NO_ADHERENCE: f64 = 0.08;
/// A plan is one of distances if more than this share of its workouts are runs that have one.
const RUN_BY_DISTANCE_ABOVE: f64 = 0.8;
const UNPLANNED_LISTED: usize = 5;

pub fn count<'a>(days: impl IntoIterator<Item = &'a GradedDay>, verdict: Verdict) -> usize {
    days.into_iter().filter(|day| day.row.label == verdict).count()
}

fn adherence<'a>(days: impl IntoIterator<Item = &'a GradedDay> + Clone) -> Option<f64> {
    let (done, missed) = (count(days.clone(), Verdict::Done), count(days, Verdict::Missed));
    (done + missed > 0).then(|| round(done as f64 / (done + missed) as f64, 2))
}

fn volume_adherence(days: &[GradedDay]) -> Option<f64> {
    let share = |day: &GradedDay| match day.row.label {
        Verdict::Done => Some(day.row.value.map_or(1.0, |share| share.min(1.0))),
        Verdict::Missed => Some(0.0),
        _ => None,
    };
    crate::judge::stats::Spread::of(days.iter().filter_map(share)).map(|spread| round(spread.mean, 2))
}

fn measure(days: &[GradedDay]) -> Size {
    let workouts = days.iter().map(|day| &day.prescription.workout);
    let sized =
        workouts.filter(|workout| Sport::ENDURANCE.contains(&workout.sport) && workout.target().is_some());
    let by_distance =
        sized.clone().filter(|workout| workout.sport == Sport::Run && workout.distance.is_some());
    if by_distance.count() as f64 > sized.count() as f64 * RUN_BY_DISTANCE_ABOVE {
        Size::Distance
    } else {
        Size::Duration
    }
}

impl Graded {
    pub fn progress(
        &self,
        history: &History,
        outlook: &RaceOutlook,
        rules: &Rules,
        today: Day,
    ) -> Option<Row<PlanProgress>> {
        let (days, units) = (self.active(), rules.units);
        let span = Span { from: days.first()?.row.date, to: days.last()?.row.date };
        let activities = span.cut(&history.counted, |activity| activity.day);
        let habits = history.habits(today);
        let of_sport = |sport| adherence(days.iter().filter(move |day| day.row.detail.sport == Some(sport)));
        let sports: BTreeSet<Sport> = days.iter().filter_map(|day| day.row.detail.sport).collect();

        // A triathlon is trained for in every sport.
        let race_adherence = match self.race().map_or(Sport::Run, |race| race.workout.sport) {
            Sport::Other => adherence(days),
            sport => of_sport(sport),
        };
        let goal = outlook.goal.as_ref();
        let predicted = goal.and_then(|goal| goal.prediction.as_ref());
        let shortfall = 1.0 - race_adherence.unwrap_or(1.0);
        let by_adherence = self.goal.map(|goal| goal * (1.0 + shortfall * COST_OF_NO_ADHERENCE));
        let finish = predicted.map(|prediction| prediction.finish_s).or(by_adherence);
        let projection = Projection {
            model: if predicted.is_some() {
                ProjectionModel::Performance
            } else {
                ProjectionModel::Adherence
            },
            finish_text: finish.map(|finish| finish.to_string()),
            range_text: predicted.map(|prediction| prediction.range_text.clone()),
            confidence: predicted.map(|prediction| prediction.confidence),
            goal_text: self.goal.map(|goal| goal.to_string()),
            goal_standing: goal.and_then(|goal| goal.standing),
            goal_chance: goal.and_then(|goal| goal.chance),
            spoken_text: match predicted {
                Some(prediction) => Some(prediction.spoken_text.clone()),
                None => finish.map(|finish| format!("about {}", finish.roughly())),
            },
        };

        let unplanned: Vec<&Activity> =
            activities.iter().filter(|activity| self.is_unplanned(activity)).collect();
        let list = |activity: &&Activity| Unplanned {
            date: activity.day,
            sport: activity.sport,
            actual: units.amount(activity.sport, activity.distance, activity.duration),
        };
        let race_date = self.race_date()?;
        let week_of = |day: &GradedDay| day.row.date.start_of_week(rules.week_starts);
        let weeks = days.chunk_by(|a, b| week_of(a) == week_of(b));
        let progress = PlanProgress {
            plan_id: self.active_plan,
            first_day: span.from,
            race_date,
            race: self.race().map(|race| headline(&race.workout.text)),
            days_to_race: race_date - today,
            done: count(days, Verdict::Done),
            missed: count(days, Verdict::Missed),
            adherence: adherence(days),
            adherence_by_sport: sports.into_iter().map(|sport| (sport, of_sport(sport))).collect(),
            volume_adherence: volume_adherence(days),
            projected_finish_minutes: finish.map(|finish| round(finish / MINUTE, 1)),
            projection,
            result: outlook.result.clone().filter(|result| result.race_date >= span.from),
            measure: measure(days),
            weeks: weeks
                .map(|days| week(week_of(&days[0]), days, activities, &habits, units, today))
                .collect(),
            days: days.iter().map(|day| in_brief(day, units)).collect(),
            unplanned: unplanned[unplanned.len().saturating_sub(UNPLANNED_LISTED)..]
                .iter()
                .map(list)
                .collect(),
            unplanned_count: unplanned.len(),
        };
        Some(Row::plain(today, progress.projection.model, freshness::plan_on(progress, today)))
    }
}

/// Short enough that a whole plan fits in one answer; the reasons are in each day's own row.
fn in_brief(day: &GradedDay, units: Units) -> DayInBrief {
    let (workout, detail) = (&day.prescription.workout, &day.row.detail);
    let units = units.fitting(workout.distance);
    // What was done is told in the measure of the target.
    let is_timed = workout.distance.is_none() && workout.duration.is_some();
    let distance = if is_timed { None } else { shown_distance(workout, detail.actual_m, units) };
    DayInBrief {
        date: day.row.date,
        prescribed: detail.prescribed.clone(),
        kind: detail.kind,
        sport: detail.sport,
        activity_ids: detail.activity_ids.clone(),
        target_text: detail.unspoken_target().and(workout.length_text(units)),
        verdict: day.row.label,
        execution: detail.execution,
        moved_to: detail.moved_to,
        likely_done_on: detail.likely_done_on,
        intensity: detail.intensity,
        actual: units.length_of(workout.sport, distance, detail.actual_s).or(detail.actual_text.clone()),
    }
}
