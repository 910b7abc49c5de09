//! The one place that decides a verdict, and words its reason.

use super::edits::Prescription;
use super::intensity::Grader;
use super::matching::Match;
use super::outing::{Fit, Outing, execution_of, is_unfinished_race};
use crate::judge::activities::Repeats;
use crate::judge::bands;
use crate::judge::calendar::{Calendar, UPLOAD_PATIENCE_DAYS};
use crate::model::activity::{ActivityId, Sport};
use crate::model::activity_type::Demand;
use crate::model::day::Day;
use crate::model::judgment::{PlanDay, Row};
use crate::model::labels::{Execution, Verdict};
use crate::model::steps::{self, Floor};
use crate::model::text::{listing, one_line, sentence};
use crate::model::units::{MINUTE, Measure, Metres, Pace, Seconds, Units, round, sum_known};
use crate::model::workout::{Length, Workout, WorkoutType};

/// The workout's row, and the repeats that its steps found in an activity.
pub fn row(
    prescription: &Prescription,
    matched: &Match,
    goal: Option<Seconds>,
    grader: Grader,
    calendar: &Calendar,
) -> (Row<PlanDay>, Option<(ActivityId, Repeats)>) {
    let workout = &prescription.workout;
    let units = grader.units.fitting(workout.distance);
    let (label, execution, mut reason) = match matched.paid_by {
        Some((outing, fit)) => {
            (Verdict::Done, Some(fit.execution), done(prescription, outing, fit, goal, units))
        }
        None if prescription.is_owed() => not_done(prescription, matched, units, calendar),
        None => rest(prescription, matched, units, calendar.today),
    };
    let (outing, fit) = matched.paid_by.unzip();
    let activity_ids: Vec<_> =
        outing.iter().flat_map(|outing| &outing.parts).map(|part| part.id().clone()).collect();
    let ran = outing.filter(|outing| {
        execution != Some(Execution::Walked) && !outing.is_cross_for(workout) && !outing.multisport
    });
    let mut finding = ran.and_then(|outing| Grader { units, ..grader }.judge(workout, outing));
    if let Some(text) = finding.as_ref().and_then(|finding| finding.text.as_ref()) {
        reason = format!("{reason}; {text}");
    }
    let found = finding.as_mut().and_then(|finding| finding.found.take());
    let detail = PlanDay {
        plan_id: prescription.plan_id,
        prescribed: workout.text.clone(),
        sport: (!workout.is_rest()).then_some(workout.sport),
        kind: workout.kind,
        target_m: workout.distance.map(|distance| distance.rounded(3)),
        target_s: workout.duration.map(|duration| duration.rounded(1)),
        target_text: workout.target_text(units),
        steps: workout.steps.clone(),
        actual_m: fit.and_then(|fit| fit.distance).map(|distance| distance.rounded(3)),
        actual_s: fit.and_then(|fit| fit.duration).map(|duration| duration.rounded(1)),
        actual_text: matched.paid_by.and_then(|(outing, fit)| {
            units.amount(outing.sport, shown_distance(workout, fit.distance, units), fit.duration)
        }),
        finish_s: matched
            .paid_by
            .and_then(|(outing, fit)| outing.finish(workout, fit))
            .map(|time| time.rounded(0)),
        actual_pace_text: ran.and_then(|outing| pace_text(outing, fit?, units)),
        execution,
        moved_to: outing.map(|outing| outing.day).filter(|day| *day != prescription.date),
        likely_done_on: matched.likely_done_on,
        withheld: label == Verdict::Pending && calendar.withheld_on(prescription.date).is_some(),
        intensity: finding.as_ref().map(|finding| finding.intensity),
        repeats: finding.map(|finding| finding.repeats).unwrap_or_default(),
        activity_ids,
        reason: sentence(&reason),
    };
    let value = fit
        .and_then(|fit| fit.share)
        .map(|share| bands::shown(share, 4, |share| execution_of(workout, share)));
    (Row { date: prescription.date, subject: prescription.id.clone(), label, value, detail }, found)
}

fn pace_text(outing: &Outing, fit: Fit, units: Units) -> Option<String> {
    let pace = match outing.parts.as_slice() {
        [only] => only.pace(),
        _ => Pace::between(fit.distance, fit.duration),
    };
    let has_a_pace = matches!(outing.sport, Sport::Run | Sport::Ride | Sport::Swim | Sport::Walk);
    pace.filter(|_| has_a_pace).map(|pace| units.sport_pace(outing.sport, pace))
}

/// Rounded so that it does not contradict `execution`: 12.01 of 10 km is `over`, and so shows as 12.1.
pub fn shown_distance(workout: &Workout, actual: Option<Metres>, units: Units) -> Option<Metres> {
    let (length, _) = units.for_sport(workout.sport);
    let execution =
        |figure: f64| workout.distance.map(|target| execution_of(workout, length * figure / target));
    actual.map(|actual| {
        length * bands::shown(actual / length, i32::from(workout.sport != Sport::Swim), execution)
    })
}

fn done(
    prescription: &Prescription,
    outing: &Outing,
    fit: Fit,
    goal: Option<Seconds>,
    units: Units,
) -> String {
    let workout = &prescription.workout;
    let verb = if outing.sport == Sport::Run { "run" } else { "done" };
    let remarks = [
        Some(figures(workout, outing, fit, units)),
        race_finish(workout, outing, fit, goal),
        (fit.execution == Execution::Walked).then(|| "walked".to_owned()),
        (outing.is_cross_for(workout) && outing.sport != Sport::Other)
            .then(|| format!("as a {}", outing.sport.noun())),
        outing.multisport.then(|| "as a multisport race".to_owned()),
        (outing.parts.len() > 1 && !workout.is_race())
            .then(|| format!("in {} recordings", outing.parts.len())),
        (outing.day != prescription.date).then(|| format!("{verb} on {}", outing.day.weekday())),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// What there is to say of a race beyond its figures.
fn race_finish(workout: &Workout, outing: &Outing, fit: Fit, goal: Option<Seconds>) -> Option<String> {
    if fit.distance.and(fit.share).is_some_and(|share| is_unfinished_race(workout, share)) {
        return Some("so the race was not finished".to_owned());
    }
    let finish = outing.finish(workout, fit)?;
    Some(format!("finished in {finish}, {}", against_goal(finish, goal?)))
}

/// `7:58 slower than the goal of 3:55:00`
pub fn against_goal(finish: Seconds, goal: Seconds) -> String {
    match finish.0.round() - goal.0.round() {
        0.0 => format!("exactly the goal of {goal}"),
        late @ 0.0.. => format!("{} slower than the goal of {goal}", Seconds(late)),
        early => format!("{} faster than the goal of {goal}", Seconds(-early)),
    }
}

/// What was done, against the target.
fn figures(workout: &Workout, outing: &Outing, fit: Fit, units: Units) -> String {
    let amount =
        units.amount(outing.sport, fit.distance, fit.duration).unwrap_or_else(|| "recorded".to_owned());
    let (length, unit) = units.for_sport(workout.sport);
    let against = |actual: f64, target: f64, decimals: i32, unit: &str| {
        let actual = bands::shown(actual, decimals, |actual| execution_of(workout, actual / target));
        format!("{actual:.*} of {} {unit}", decimals as usize, round(target, decimals))
    };
    match (workout.target(), fit.distance, fit.duration.zip(workout.duration)) {
        _ if outing.stands_in_for(workout) => amount,
        (Some(Length::Distance(target)), Some(actual), _) => {
            against(actual / length, target / length, i32::from(workout.sport != Sport::Swim), unit)
        }
        (_, _, Some((actual, target))) => against(actual / MINUTE, target / MINUTE, 0, "min"),
        (None, ..) if fit.execution == Execution::Short => {
            format!("{amount}, though the steps alone take {}", floor_text(workout, units))
        }
        (None, ..) if steps::floor(&workout.steps) != Floor::default() => {
            format!("{amount}, enough for the steps, which give no total")
        }
        (None, ..) => format!("{amount}, with no target to meet"),
        _ if fit.execution == Execution::Short => format!("{amount}, which is too little for the target"),
        _ => format!("{amount}, with no figure to hold against the target"),
    }
}

/// `4.8 km and 25 min`
fn floor_text(workout: &Workout, units: Units) -> String {
    let Floor { distance, duration } = steps::floor(&workout.steps);
    let parts = [
        distance.map(|distance| units.sport_distance(workout.sport, distance)),
        duration.map(Seconds::spoken),
    ];
    listing(&parts.into_iter().flatten().collect::<Vec<_>>())
}

fn not_done(
    prescription: &Prescription,
    matched: &Match,
    units: Units,
    calendar: &Calendar,
) -> (Verdict, Option<Execution>, String) {
    let workout = &prescription.workout;
    let wanted = if workout.kind == WorkoutType::Cross { "cross-training" } else { workout.sport.noun() };
    let length = workout.length_text(units);
    if let Some(withheld) = calendar.withheld_on(prescription.date) {
        let (name, remedy) = (withheld.by.title(), withheld.remedy());
        let reason = format!("an activity of that day is withheld by {name}: {remedy}");
        return (Verdict::Pending, Some(Execution::AwaitingSync), reason);
    }
    if calendar.is_closed(prescription.date) {
        let planned = length.map(|length| format!(" for the {length} planned")).unwrap_or_default();
        let instead = match (matched.lent_to, matched.unplanned.is_empty()) {
            (Some(day), _) => format!("; the day's session counts for {}'s workout", day.weekday()),
            (_, false) => format!("; {} does not pay for it", described(&matched.unplanned, units)),
            _ => String::new(),
        };
        return (Verdict::Missed, None, format!("no {wanted}{planned}{instead}"));
    }
    let awaited = prescription.date < calendar.today;
    let waiting = match length {
        _ if awaited && calendar.awaits_a_watch() => {
            format!("no {wanted} so far, but the watch has not uploaded the whole day")
        }
        _ if awaited => format!(
            "no {wanted} so far; the day closes with a later upload, or after {UPLOAD_PATIENCE_DAYS} days"
        ),
        Some(length) if prescription.date == calendar.today => format!("{length} still to do today"),
        None if prescription.date == calendar.today => "still to do today".to_owned(),
        Some(length) => format!("{length} still to come"),
        None => "still to come".to_owned(),
    };
    let likely =
        matched.likely_done_on.map(|day| format!("; likely done on {}", day.weekday())).unwrap_or_default();
    (Verdict::Pending, awaited.then_some(Execution::AwaitingSync), format!("{waiting}{likely}"))
}

fn rest(
    prescription: &Prescription,
    matched: &Match,
    units: Units,
    today: Day,
) -> (Verdict, Option<Execution>, String) {
    let label = if prescription.date > today { Verdict::Pending } else { Verdict::Rest };
    let breaks_rest = |outing: &&Outing| {
        outing.sport != Sport::Walk
            && outing
                .parts
                .iter()
                .any(|part| part.sport != Sport::Other || part.kind.demand() == Demand::Full)
    };
    let training: Vec<&Outing> = matched.unplanned.iter().copied().filter(breaks_rest).collect();
    let (execution, reason) = match (prescription.excused.as_deref(), matched.lent_to) {
        (Some(""), _) => (Some(Execution::Excused), "excused, so nothing is owed".to_owned()),
        (Some(why), _) => {
            (Some(Execution::Excused), format!("excused ({}), so nothing is owed", one_line(why)))
        }
        _ if !training.is_empty() => {
            (Some(Execution::TrainedOnRestDay), format!("{} on a rest day", described(&training, units)))
        }
        (_, Some(day)) => (None, format!("a rest day, used for {}'s workout", day.weekday())),
        _ if label == Verdict::Pending => (None, "a rest day to come".to_owned()),
        _ => (None, "a rest day".to_owned()),
    };
    (label, execution, reason)
}

/// `a ride of 30.0 km and a walk of 20 min`
fn described(outings: &[&Outing], units: Units) -> String {
    let describe = |outing: &&Outing| {
        let distance = sum_known(outing.parts.iter().map(|part| part.distance));
        let duration = sum_known(outing.parts.iter().map(|part| part.duration));
        let amount = units.length_of(outing.sport, distance, duration).map(|amount| format!(" of {amount}"));
        let was_a_run =
            outing.sport == Sport::Walk && outing.parts.iter().any(|part| part.main.sport == Sport::Run);
        let saved_as = if was_a_run { " (saved as a run)" } else { "" };
        format!("a {}{}{saved_as}", outing.sport.noun(), amount.unwrap_or_default())
    };
    listing(&outings.iter().map(describe).collect::<Vec<_>>())
}
