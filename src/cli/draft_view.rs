//! A plan in the terminal, as it was understood from a file.

use chrono::Weekday;
use strum::VariantArray;

use super::output::{say, table, table_of_any_width};
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::plan::{Planned, on_day, span_of};
use crate::model::steps;
use crate::model::text::{capitalised, count, headline};
use crate::model::units::{Metres, Seconds, Unit, Units};
use crate::model::workout::Workout;

/// `run, easy, 8.0 km at 5:30/km`
pub fn understood(workout: &Workout, units: Units) -> String {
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

/// The workout's reading, and its steps under it.
pub fn in_full(workout: &Workout, units: Units) {
    say(format!("{}: {}", headline(&workout.text), understood(workout, units)));
    for line in steps::lines(&workout.steps, workout.sport, units) {
        say(format!("  {line}"));
    }
}

/// With a rest on each day of the plan that has nothing.
pub fn with_rest_days(planned: &[Planned]) -> Vec<Planned> {
    let of_day = |day: Day| match on_day(planned, day) {
        [] => vec![Planned::rest(day)],
        workouts => workouts.to_vec(),
    };
    span_of(planned).into_iter().flat_map(Span::iter).flat_map(of_day).collect()
}

/// One sport's share of some workouts.
struct Volume {
    workouts: usize,
    /// `42.0 km + 45 min`, where some go by distance and some by time.
    amount: String,
    /// How many have neither.
    without_total: usize,
}

impl Volume {
    fn of(planned: &[Planned], sport: Sport, units: Units) -> Volume {
        let all = planned.iter().map(|planned| &planned.workout);
        let workouts = all.filter(|workout| workout.sport == sport && !workout.is_rest());
        let distance: Metres = workouts.clone().filter_map(|workout| workout.distance).sum();
        let timed = workouts.clone().filter(|workout| workout.distance.is_none());
        let time: Seconds = timed.filter_map(|workout| workout.duration).sum();
        let parts = [
            (distance.0 > 0.0).then(|| units.sport_distance(sport, distance)),
            (time.0 > 0.0).then(|| time.spoken()),
        ];
        Volume {
            workouts: workouts.clone().count(),
            amount: parts.into_iter().flatten().collect::<Vec<_>>().join(" + "),
            without_total: workouts.filter(|workout| workout.target().is_none()).count(),
        }
    }

    /// `3: 42.0 km`
    fn cell(&self) -> String {
        match self.workouts {
            0 => String::new(),
            workouts if self.amount.is_empty() => workouts.to_string(),
            workouts => format!("{workouts}: {}", self.amount),
        }
    }

    /// `3 runs (42.0 km, 1 with no total)`
    fn text(&self, sport: Sport) -> String {
        let noun = if sport == Sport::Other { "other workout" } else { sport.noun() };
        match (self.amount.as_str(), self.without_total) {
            ("", _) => count(self.workouts, noun),
            (amount, 0) => format!("{} ({amount})", count(self.workouts, noun)),
            (amount, without) => {
                format!("{} ({amount}, and {without} with no total)", count(self.workouts, noun))
            }
        }
    }
}

pub fn each_workout(planned: &[Planned], units: Units) {
    let line = |Planned { date, workout, .. }: &Planned| {
        [date.to_string(), headline(&workout.text), understood(workout, units)]
    };
    table(["Date", "Workout", "Read as"], planned.iter().map(line));
    say("");
}

/// The weeks, the totals of each sport, the race, and whether anything was doubtful.
pub fn summary(planned: &[Planned], doubts: usize, units: Units, week_starts: Weekday) {
    let Some(span) = span_of(planned) else { return };
    let mut sports = Sport::VARIANTS.to_vec();
    sports.retain(|sport| Volume::of(planned, *sport, units).workouts > 0);
    let rests = |planned: &[Planned]| planned.iter().filter(|planned| planned.workout.is_rest()).count();
    let week_of = |day: Day| day.start_of_week(week_starts);
    let week_number = |day: Day| (week_of(day) - week_of(span.from)) / 7 + 1;
    let week = |week: &[Planned]| {
        let start = week_of(week[0].date);
        let mut cells = vec![week_number(start).to_string(), start.to_string()];
        cells.extend(sports.iter().map(|sport| Volume::of(week, *sport, units).cell()));
        cells.push(rests(week).to_string());
        cells
    };
    let mut header = vec!["Week".to_owned(), "From".to_owned()];
    header.extend(sports.iter().map(|sport| capitalised(&sport.to_string())));
    header.push("Rest".to_owned());
    table_of_any_width(header, planned.chunk_by(|a, b| week_of(a.date) == week_of(b.date)).map(week));

    let mut totals: Vec<String> =
        sports.iter().map(|sport| Volume::of(planned, *sport, units).text(*sport)).collect();
    totals.push(count(rests(planned), "rest day"));
    say(format!("\n{}, {span}: {}.", count(week_number(span.to), "week"), totals.join(", ")));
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
    say(if doubts == 0 {
        "Nothing was doubtful.".to_owned()
    } else {
        format!("To check: {}.", count(doubts, "warning"))
    });
}
