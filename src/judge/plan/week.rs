//! One week of the plan: planned against done, like for like.

use super::GradedDay;
use super::progress::count;
use crate::judge::activities::{Activity, Habits};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::labels::Verdict;
use crate::model::summary::Week;
use crate::model::text::{self, listing};
use crate::model::units::{Measure, Metres, Seconds, Units, sum_known};
use crate::model::workout::Workout;

pub fn week(
    start: Day,
    days: &[GradedDay],
    activities: &[Activity],
    habits: &Habits,
    units: Units,
    today: Day,
) -> Week {
    let (mut owed, mut excused) = (Vec::new(), Vec::new());
    for day in days.iter().filter(|day| !day.prescription.workout.is_rest()) {
        let is_owed = day.prescription.is_owed() || day.row.label == Verdict::Done;
        if is_owed { &mut owed } else { &mut excused }.push(&day.prescription.workout);
    }
    let trained = Span { from: start, to: start + 6 }.cut(activities, |activity| activity.day);
    let run = |workouts: &[&Workout]| Planned::of(Sport::Run, workouts).distance.map(|all| all.rounded(1));
    let left = days.iter().filter(|day| day.is_still_to_do() && day.row.date >= today);
    let left: Vec<&Workout> = left.map(|day| &day.prescription.workout).collect();
    let time_of = |workout: &&Workout| {
        workout.duration.or(workout.distance.map(|far| habits.pace(workout.sport).over(far)))
    };
    Week {
        start,
        workouts: owed.len(),
        done: count(days, Verdict::Done),
        missed: count(days, Verdict::Missed),
        planned_m: run(&owed).unwrap_or_default(),
        actual_m: done_in(Sport::Run, trained).0.rounded(1),
        volume_text: volume_text(&owed, trained, units),
        planned_s: owed.iter().filter_map(time_of).sum::<Seconds>().rounded(0),
        actual_s: trained.iter().filter_map(|activity| activity.duration).sum::<Seconds>().rounded(0),
        left: left.len(),
        left_m: run(&left).unwrap_or_default(),
        left_text: counted(&left, "left", units),
        excused: excused.len(),
        excused_m: run(&excused),
        excused_text: counted(&excused, "excused", units),
    }
}

/// What some workouts ask for in one sport.
struct Planned {
    sport: Sport,
    distance: Option<Metres>,
    /// Of the workouts that have no distance.
    timed: Option<Seconds>,
    /// Of them all, if none has a distance alone.
    whole_time: Option<Seconds>,
}

impl Planned {
    fn of(sport: Sport, workouts: &[&Workout]) -> Planned {
        let sized = workouts.iter().filter(|workout| workout.sport == sport && workout.target().is_some());
        let timed = sized.clone().filter(|workout| workout.distance.is_none());
        Planned {
            sport,
            distance: sum_known(sized.clone().map(|workout| workout.distance)),
            timed: sum_known(timed.map(|workout| workout.duration)),
            whole_time: sized.map(|workout| workout.duration).sum(),
        }
    }

    fn by_sport(workouts: &[&Workout]) -> Vec<Planned> {
        let all = Sport::ENDURANCE.into_iter().map(|sport| Planned::of(sport, workouts));
        all.filter(|planned| planned.distance.is_some() || planned.timed.is_some()).collect()
    }

    /// `8.0 km + 45 min`
    fn text(&self, units: Units) -> String {
        let distance = self.distance.map(|distance| self.units(units).sport_distance(self.sport, distance));
        distance.into_iter().chain(self.timed.map(Seconds::spoken)).collect::<Vec<_>>().join(" + ")
    }

    fn units(&self, units: Units) -> Units {
        units.fitting(self.distance)
    }

    fn against(&self, trained: &[Activity], names_the_sport: bool, units: Units) -> String {
        let (distance, time) = done_in(self.sport, trained);
        let (units, noun) = (self.units(units), self.sport.noun());
        let name = if names_the_sport { format!(" {noun}") } else { String::new() };
        match (self.timed, self.whole_time) {
            (None, _) => {
                let (length, _) = units.for_sport(self.sport);
                let decimals = usize::from(self.sport != Sport::Swim);
                format!("{:.decimals$} of {}{name}", distance / length, self.text(units))
            }
            (Some(_), Some(whole)) => format!("{} of {}{name}", time.spoken(), whole.spoken()),
            (Some(_), None) => {
                format!("{} {noun}; {} planned", units.sport_distance(self.sport, distance), self.text(units))
            }
        }
    }
}

fn done_in(sport: Sport, trained: &[Activity]) -> (Metres, Seconds) {
    let alike = trained.iter().filter(|activity| activity.sport == sport);
    (alike.clone().filter_map(|done| done.distance).sum(), alike.filter_map(|done| done.duration).sum())
}

fn volume_text(owed: &[&Workout], trained: &[Activity], units: Units) -> String {
    let by_sport = Planned::by_sport(owed);
    if by_sport.is_empty() {
        let time: Seconds = trained.iter().filter_map(|activity| activity.duration).sum();
        return match sum_known(owed.iter().map(|workout| workout.duration)) {
            Some(planned) => format!("{} of {}", time.spoken(), planned.spoken()),
            None => format!("{} of training", time.spoken()),
        };
    }
    let plans = |sport: &&Sport| owed.iter().any(|workout| workout.sport == **sport);
    let names_the_sport = Sport::ENDURANCE.iter().filter(plans).count() > 1;
    let parts = by_sport.iter().map(|planned| planned.against(trained, names_the_sport, units));
    parts.collect::<Vec<_>>().join("; ")
}

/// `5 workouts excused (66.0 km)`
fn counted(some: &[&Workout], state: &str, units: Units) -> Option<String> {
    if some.is_empty() {
        return None;
    }
    let workouts = text::count(some.len(), "workout");
    Some(match Planned::by_sport(some).as_slice() {
        [] => format!("{workouts} {state}"),
        [only] => format!("{workouts} {state} ({})", only.text(units)),
        several => {
            let named = |planned: &Planned| format!("{} {}", planned.text(units), planned.sport.noun());
            format!("{workouts} {state} ({})", listing(&several.iter().map(named).collect::<Vec<_>>()))
        }
    })
}
