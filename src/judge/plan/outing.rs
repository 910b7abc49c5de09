//! An outing is what pays for a workout: one recording, or several with short stops between them.

use super::edits::Prescription;
use crate::judge::activities::{Activity, ordinary};
use crate::judge::bands;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::labels::Execution;
use crate::model::steps;
use crate::model::units::{MARATHON, Metres, Seconds, sum_known};
use crate::model::workout::{Length, Workout, WorkoutType};

/// How much faster or slower than ordinary an athlete may have gone.
const PACE_MAY_DIFFER: f64 = 1.5;
const LEAST_CROSS_TRAINING: Seconds = Seconds(10.0 * 60.0);
/// A recording with no distance and less time than this is a button pressed by mistake.
const LEAST_WITHOUT_DISTANCE: Seconds = Seconds(60.0);
const RESTARTED_WITHIN: Seconds = Seconds(4.0 * 60.0);

#[derive(Debug, Clone)]
pub struct Outing<'a> {
    pub day: Day,
    pub sport: Sport,
    pub multisport: bool,
    pub parts: Vec<&'a Activity<'a>>,
}

/// How well an outing pays for a workout.
#[derive(Debug, Clone, Copy)]
pub struct Fit {
    pub execution: Execution,
    /// Actual / target, where the workout has a target and the outing measured it.
    pub share: Option<f64>,
    pub distance: Option<Metres>,
    pub duration: Option<Seconds>,
}

impl Fit {
    /// Zero for a perfect fit; half and double are equally far off.
    pub fn error(&self) -> f64 {
        self.share.map_or(0.15, |share| share.ln().abs().min(10.0))
    }

    pub fn is_on_target(&self) -> bool {
        self.execution == Execution::OnTarget
    }
}

/// The greatest share of a target that can have been done, going by the other measure: ten minutes cannot be 30 km.
fn at_best(workout: &Workout, distance: Option<Metres>, duration: Option<Seconds>) -> Option<f64> {
    let (_, pace) = ordinary(workout.sport);
    if matches!(workout.sport, Sport::Strength | Sport::Other) {
        return None;
    }
    match workout.target()? {
        Length::Distance(target) => Some(duration? / pace.over(target) * PACE_MAY_DIFFER),
        Length::Time(target) => Some(pace.over(distance?) / target * PACE_MAY_DIFFER),
    }
}

fn is_road_race(race: &Workout) -> bool {
    race.sport == Sport::Run && race.race_distance().is_some_and(|distance| distance <= MARATHON * 1.01)
}

/// Whether the workout is a race, and this share of its distance is too little to have finished it.
pub fn is_unfinished_race(workout: &Workout, share: f64) -> bool {
    let lengths = workout
        .distance
        .zip(workout.race_distance())
        .filter(|_| workout.is_race() && workout.least.is_none());
    lengths
        .is_some_and(|(whole, raced)| !bands::finishes_race(share * (whole / raced), is_road_race(workout)))
}

/// `share` is of the workout's target or, with none, of its floor.
pub fn execution_of(workout: &Workout, share: f64) -> Execution {
    if is_unfinished_race(workout, share) {
        return Execution::Short;
    }
    match workout.target() {
        Some(_) => bands::execution_in_range(share, workout.leeway()),
        None => bands::execution_by_floor(share),
    }
}

fn measure(workout: &Workout, parts: &[&Activity]) -> Fit {
    let distance = sum_known(parts.iter().map(|part| part.distance));
    let duration = sum_known(parts.iter().map(|part| part.duration));
    if workout.target().is_none() {
        let share = share_of_floor(workout, distance, duration);
        let execution = share.map_or(Execution::OnTarget, bands::execution_by_floor);
        return Fit { execution, share: share.filter(|_| execution == Execution::Short), distance, duration };
    }
    // A treadmill may give no distance; then a prescribed duration decides.
    let share = match (workout.target(), distance) {
        (Some(Length::Distance(target)), Some(actual)) => Some(actual / target),
        _ => duration.zip(workout.duration).map(|(actual, target)| actual / target),
    };
    let share =
        share
            .or(at_best(workout, distance, duration)
                .filter(|share| bands::execution(*share) == Execution::Short));
    let execution = match share {
        Some(share) if distance.is_some() => execution_of(workout, share),
        Some(share) => bands::execution_in_range(share, workout.leeway()),
        None => Execution::OnTarget,
    };
    Fit { execution, share, distance, duration }
}

/// Of the distance and the time that the steps alone take, the one that was met the least.
fn share_of_floor(workout: &Workout, distance: Option<Metres>, duration: Option<Seconds>) -> Option<f64> {
    let floor = steps::floor(&workout.steps);
    let by_distance = distance.zip(floor.distance).map(|(actual, floor)| actual / floor);
    let by_time = duration.zip(floor.duration).map(|(actual, floor)| actual / floor);
    by_distance.into_iter().chain(by_time).filter(|share| share.is_finite()).reduce(f64::min)
}

impl<'a> Outing<'a> {
    fn of(activity: &'a Activity<'a>, day: Day) -> Outing<'a> {
        Outing { day, sport: activity.sport, multisport: activity.is_multisport(), parts: vec![activity] }
    }

    /// On the day of a `race`, its legs are one whole; on other days each pays for its own sport.
    fn takes(&self, next: &Activity, race: Option<&Workout>) -> bool {
        let Some(last) = self.parts.last() else { return false };
        let untimed = next.day == self.day && !(next.main.start.has_time() || last.main.start.has_time());
        let same_race = race.is_some_and(|race| {
            (next.leg_of.is_some() && next.leg_of == last.leg_of)
                || (race.sport == Sport::Other && (untimed || next.follows(last)))
        });
        same_race || (self.sport == next.sport && next.follows(last))
    }

    /// Whether this outing would pay for the workout as cross-training, and not in its own sport.
    pub fn is_cross_for(&self, workout: &Workout) -> bool {
        workout.kind == WorkoutType::Cross || self.stands_in_for(workout)
    }

    /// Whether this is the cross-training that the plan allows in place of a run.
    pub fn stands_in_for(&self, workout: &Workout) -> bool {
        workout.or_cross && self.sport != workout.sport
    }

    /// Whether its recordings are one effort, with the watch only restarted.
    fn is_unbroken(&self) -> bool {
        self.parts.windows(2).all(|pair| {
            let extent = pair[0].elapsed.or(pair[0].duration).unwrap_or_default();
            Seconds((pair[1].start - pair[0].start).as_seconds_f64()) <= extent + RESTARTED_WITHIN
        })
    }

    /// A race's time. None where it was not finished, or its recording holds a warm-up too.
    pub fn finish(&self, race: &Workout, fit: Fit) -> Option<Seconds> {
        if !race.is_race() || fit.share.is_some_and(|share| is_unfinished_race(race, share)) {
            return None;
        }
        if race.race_distance() == race.distance {
            return fit.duration.filter(|_| fit.execution != Execution::Short);
        }
        let is_the_race =
            |part: &&&Activity| part.race && part.distance <= race.race_distance().map(|raced| raced * 1.1);
        self.parts.iter().find(is_the_race)?.duration
    }

    /// None where this outing cannot pay for the workout at all.
    pub fn fit(&self, workout: &Workout) -> Option<Fit> {
        let fit = measure(workout, &self.parts);
        let lasts = |least: Seconds| fit.duration.is_none_or(|duration| duration >= least);
        match workout.kind {
            WorkoutType::Rest => None,
            WorkoutType::Cross => (self.sport != Sport::Run && lasts(LEAST_CROSS_TRAINING)).then_some(fit),
            _ if self.stands_in_for(workout) => lasts(LEAST_CROSS_TRAINING).then_some(Fit {
                execution: Execution::OnTarget,
                share: None,
                ..fit
            }),
            WorkoutType::Race if self.multisport => Some(fit),
            WorkoutType::Easy if (workout.sport, self.sport) == (Sport::Run, Sport::Walk) => {
                let covers = fit.share.is_some() && fit.execution != Execution::Short;
                covers.then_some(Fit { execution: Execution::Walked, ..fit })
            }
            _ if workout.sport != self.sport => None,
            // A warm-up is no part of a race's distance.
            WorkoutType::Race => {
                let alone = self.parts.iter().map(|part| measure(workout, &[part]));
                let together = Some(fit).filter(|_| !is_road_race(workout) || self.is_unbroken());
                alone.chain(together).rev().min_by(|a, b| a.error().total_cmp(&b.error()))
            }
            _ => Some(fit),
        }
    }
}

/// The outings of date-ordered activities, each on the day on which it began.
pub fn gather<'a>(activities: &'a [Activity<'a>], prescriptions: &[Prescription]) -> Vec<Outing<'a>> {
    let planned = |day| Span::day(day).cut(prescriptions, |owed| owed.date).iter().map(|owed| &owed.workout);
    let is_real = |activity: &&Activity| {
        activity.distance.is_some()
            || activity.duration.is_none_or(|duration| duration >= LEAST_WITHOUT_DISTANCE)
    };
    let mut outings: Vec<Outing> = Vec::new();
    for activity in activities.iter().filter(is_real) {
        let mut recent = outings.iter_mut().rev().take_while(|outing| activity.day - outing.day <= 1);
        let is_transition = activity.leg_of.is_some() && activity.main.kind.is_transition();
        match recent
            .find(|outing| outing.takes(activity, planned(outing.day).find(|workout| workout.is_race())))
        {
            Some(outing) => {
                outing.parts.push(activity);
                if outing.sport != activity.sport {
                    (outing.sport, outing.multisport) = (Sport::Other, true);
                }
            }
            // A transition is neither training nor unplanned training.
            None if is_transition => {}
            None => outings.push(Outing::of(activity, activity.day)),
        }
    }
    outings.into_iter().flat_map(|outing| as_prescribed(planned(outing.day).collect(), outing)).collect()
}

/// The outing or, where the plan has a workout for each recording (warm-up, race, cool-down), its recordings.
fn as_prescribed<'a>(mut planned: Vec<&Workout>, outing: Outing<'a>) -> Vec<Outing<'a>> {
    if outing.multisport || outing.parts.len() == 1 {
        return vec![outing];
    }
    let apart: Vec<Outing> = outing.parts.iter().map(|part| Outing::of(part, outing.day)).collect();
    let has_its_own = |part: &Outing| {
        let meets = |workout: &&Workout| {
            part.fit(workout).is_some_and(|fit| fit.share.is_some() && fit.is_on_target())
        };
        planned.iter().position(meets).map(|found| planned.remove(found)).is_some()
    };
    if apart.iter().all(has_its_own) { apart } else { vec![outing] }
}
