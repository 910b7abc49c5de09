//! One week of the plan: planned against done.

use super::GradedDay;
use super::progress::count;
use crate::judge::activities::Activity;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::labels::Verdict;
use crate::model::summary::Week;
use crate::model::units::{Measure, Metres, Seconds, Units};

pub fn week(start: Day, days: &[GradedDay], activities: &[Activity], units: Units) -> Week {
    let owed = days.iter().filter(|day| day.prescription.is_owed() || day.row.label == Verdict::Done);
    let planned = owed.clone().map(|day| &day.prescription.workout);
    let planned_runs = planned.clone().filter(|workout| workout.sport == Sport::Run);
    let trained = Span { from: start, to: start + 6 }.cut(activities, |activity| activity.day);
    let planned_m: Metres = planned_runs.clone().filter_map(|workout| workout.distance).sum();
    let actual_m: Metres =
        trained.iter().filter(|activity| activity.sport == Sport::Run).filter_map(|run| run.distance).sum();
    let timed_runs: Seconds =
        planned_runs.filter(|run| run.distance.is_none()).filter_map(|run| run.duration).sum();
    let has_other_sports = planned.clone().any(|workout| matches!(workout.sport, Sport::Ride | Sport::Swim));
    let planned_s: Seconds = planned.filter_map(|workout| workout.duration).sum();
    let actual_s: Seconds = trained.iter().filter_map(|activity| activity.duration).sum();
    let (actual, target) = (actual_m / units.length(), units.distance(planned_m));
    let volume_text = match (planned_m.0 > 0.0, timed_runs.0 > 0.0) {
        (true, true) => {
            format!("{} run; {target} + {} planned", units.distance(actual_m), timed_runs.spoken())
        }
        (true, false) => format!("{actual:.1} of {target}{}", if has_other_sports { " run" } else { "" }),
        _ if planned_s.0 > 0.0 => format!("{} of {}", actual_s.spoken(), planned_s.spoken()),
        _ => format!("{} of training", actual_s.spoken()),
    };
    Week {
        start,
        workouts: owed.count(),
        done: count(days, Verdict::Done),
        missed: count(days, Verdict::Missed),
        planned_m: planned_m.rounded(1),
        actual_m: actual_m.rounded(1),
        volume_text,
    }
}
