//! A plan in the terminal, as it was understood from a file.

use super::output::{say, table};
use crate::model::activity::Sport;
use crate::model::day::Day;
use crate::model::plan::{Planned, span_of};
use crate::model::text::{count, headline};
use crate::model::units::{Metres, Seconds, Unit};
use crate::model::workout::Workout;

/// `run, easy, 8.0 km at 5:30/km`
pub fn understood(workout: &Workout, units: Unit) -> String {
    let sport = Some(workout.sport.to_string())
        .filter(|sport| !workout.is_rest() && *sport != workout.kind.to_string());
    [sport, Some(workout.kind.to_string()), workout.target_text(units)]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(", ")
}

/// The unit in which most of a plan's distances are round, to show the plan back as it was written.
pub fn unit_of(planned: &[Planned]) -> Option<Unit> {
    let distances = planned.iter().filter_map(|planned| planned.workout.distance);
    let round_in = |unit: &Unit| {
        let is_whole_tenths = |distance: &Metres| (*distance / unit.length() * 10.0 + 1e-3).fract() < 2e-3;
        distances.clone().filter(is_whole_tenths).count()
    };
    [Unit::Mi, Unit::Km].into_iter().filter(|unit| round_in(unit) > 0).max_by_key(round_in)
}

struct Volume {
    runs: usize,
    /// `42.0 km + 45 min`
    running: String,
    others: usize,
    rest: usize,
}

impl Volume {
    fn of(planned: &[Planned], units: Unit) -> Volume {
        let workouts = planned.iter().map(|planned| &planned.workout);
        let runs = workouts.clone().filter(|workout| workout.sport == Sport::Run);
        let distance: Metres = runs.clone().filter_map(|run| run.distance).sum();
        let time: Seconds =
            runs.clone().filter(|run| run.distance.is_none()).filter_map(|run| run.duration).sum();
        let parts =
            [(distance.0 > 0.0).then(|| units.distance(distance)), (time.0 > 0.0).then(|| time.spoken())];
        let (runs, rest) = (runs.count(), workouts.filter(|workout| workout.is_rest()).count());
        let running = parts.into_iter().flatten().collect::<Vec<_>>().join(" + ");
        Volume { runs, running, others: planned.len() - runs - rest, rest }
    }
}

pub fn each_workout(planned: &[Planned], units: Unit) {
    let line = |Planned { date, workout, .. }: &Planned| {
        [date.to_string(), headline(&workout.text), understood(workout, units)]
    };
    table(["Date", "Workout", "Read as"], planned.iter().map(line));
    say("");
}

/// The weeks, the totals and the race.
pub fn summary(planned: &[Planned], units: Unit) {
    let Some(span) = span_of(planned) else { return };
    let week_number = |day: Day| (day.monday() - span.from.monday()) / 7 + 1;
    let week = |week: &[Planned]| {
        let (monday, Volume { runs, running, others, rest }) =
            (week[0].date.monday(), Volume::of(week, units));
        [
            week_number(monday).to_string(),
            monday.to_string(),
            runs.to_string(),
            running,
            others.to_string(),
            rest.to_string(),
        ]
    };
    table(
        ["Week", "From", "Runs", "Running", "Other", "Rest"],
        planned.chunk_by(|a, b| a.date.monday() == b.date.monday()).map(week),
    );
    let Volume { runs, running, others, rest } = Volume::of(planned, units);
    let running = if running.is_empty() { running } else { format!(" ({running})") };
    say(format!(
        "\n{}, {span}: {}{running}, {}, {}.",
        count(week_number(span.to), "week"),
        count(runs, "run"),
        count(others, "other workout"),
        count(rest, "rest day")
    ));
    say(match planned.iter().rfind(|planned| planned.workout.is_race()) {
        Some(Planned { date, workout, .. }) => {
            format!(
                "Race: {:?} on {} {date} ({}).",
                headline(&workout.text),
                date.weekday(),
                understood(workout, units)
            )
        }
        None => "It names no race, so the countdown is to its last day.".to_owned(),
    });
}
