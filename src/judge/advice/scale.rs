//! How much training something is: a distance for runs, and a time for everything else.

use crate::judge::activities::{Activity, Habits};
use crate::model::activity::Sport;
use crate::model::steps;
use crate::model::text::capitalised;
use crate::model::units::{MINUTE, Metres, Pace, Seconds, Unit, Units, Volume, round};
use crate::model::workout::{Length, Workout, WorkoutType};

/// The sizes that mean the same in each sport.
#[derive(Clone, Copy)]
pub struct Sizes {
    /// No session is cut to less.
    pub least: Volume,
    /// A smaller rise is no jump, whatever its share.
    pub step: Volume,
    /// The most that an easy day holds.
    pub gentle: Volume,
    /// From here a session is hard at any pace.
    pub long: Volume,
}

pub fn sizes(sport: Sport) -> Sizes {
    let (unit, figures) = match sport {
        Sport::Run => (1000.0, [2.0, 3.0, 10.0, 20.0]),
        Sport::Swim => (MINUTE.0, [15.0, 20.0, 45.0, 100.0]),
        _ => (MINUTE.0, [20.0, 40.0, 90.0, 180.0]),
    };
    let [least, step, gentle, long] = figures.map(|figure| Volume(figure * unit));
    Sizes { least, step, gentle, long }
}

pub fn lesser(a: Volume, b: Volume) -> Volume {
    Volume(a.0.min(b.0))
}

pub fn greater(a: Volume, b: Volume) -> Volume {
    Volume(a.0.max(b.0))
}

/// Turns distances and times into each other, by the athlete's usual paces.
pub struct Scale {
    pub habits: Habits,
    pub units: Units,
}

impl Scale {
    /// In steps of about 5%, so that it does not change with every outing.
    fn pace(&self, sport: Sport) -> Pace {
        Pace((round(self.habits.pace(sport).0.ln() * 20.0, 0) / 20.0).exp())
    }

    fn volume(&self, sport: Sport, length: Length) -> Volume {
        Volume(match (sport, length) {
            (Sport::Run, Length::Distance(distance)) => distance.0,
            (Sport::Run, Length::Time(time)) => time.0 * self.pace(sport).metres_per_second(),
            (_, Length::Distance(distance)) => self.pace(sport).over(distance).0,
            (_, Length::Time(time)) => time.0,
        })
    }

    pub fn of_activity(&self, activity: &Activity) -> Volume {
        let length = telling(activity.sport, activity.distance, activity.duration);
        length.map(|length| self.volume(activity.sport, length)).unwrap_or_default()
    }

    /// Zero where the workout gives no length.
    pub fn of_workout(&self, workout: &Workout) -> Volume {
        length_of(workout).map(|length| self.volume(workout.sport, length)).unwrap_or_default()
    }

    /// A plain workout of this type and at most this volume, in round figures of the old one's measure.
    pub fn rewritten(&self, old: &Workout, kind: WorkoutType, most: Volume) -> Workout {
        let sport = old.sport;
        let text = old.text.to_lowercase();
        let has_walks = sport == Sport::Run
            && ["run/walk", "walk/run", "run-walk", "walk-run"].iter().any(|words| text.contains(words));
        let name = match kind {
            _ if has_walks && kind == WorkoutType::Easy => "Easy run/walk".to_owned(),
            _ if has_walks => "Long run/walk".to_owned(),
            WorkoutType::Long => format!("Long {sport}"),
            WorkoutType::Ride | WorkoutType::Swim => capitalised(sport.into()),
            _ => format!("Easy {sport}"),
        };
        let mut new = Workout { text: format!("Short easy {sport}"), sport, kind, ..Workout::rest() };
        let share = (most / self.of_workout(old)).min(1.0);
        // Steps with no total say too little of a short session's length to give its replacement one.
        let has_no_total = old.target().is_none() && self.of_workout(old) <= sizes(sport).gentle;
        match length_of(old).filter(|_| !has_no_total) {
            Some(Length::Time(time)) => {
                let time = MINUTE * down_to(time * share / MINUTE, 5.0);
                (new.text, new.duration) = (format!("{name} {}", time.spoken()), Some(time));
            }
            Some(Length::Distance(distance)) => {
                let (length, unit) = self.units.fitting(Some(distance)).for_sport(sport);
                let figure = distance * share / length;
                let figure = down_to(figure, self.distance_step(sport, figure));
                (new.text, new.distance) = (format!("{name} {figure} {unit}"), Some(length * figure));
            }
            None => {}
        }
        new
    }

    fn distance_step(&self, sport: Sport, figure: f64) -> f64 {
        match sport {
            Sport::Swim => 100.0,
            Sport::Ride if figure >= 30.0 => 5.0,
            _ if self.units.road == Unit::Mi && figure < 6.0 => 0.5,
            _ => 1.0,
        }
    }

    /// `26 km`, or `2 h 30 min`
    pub fn text(&self, sport: Sport, volume: Volume) -> String {
        match sport {
            Sport::Run => format!("{} {}", round(Metres(volume.0) / self.units.length(), 1), self.units.road),
            _ => Seconds(volume.0).spoken(),
        }
    }

    /// The same in round figures, for an allowance.
    pub fn rough_text(&self, sport: Sport, volume: Volume) -> String {
        let unit = if sport == Sport::Run { self.units.length().0 } else { MINUTE.0 * 5.0 };
        self.text(sport, Volume(unit * down_to(volume.0 / unit, 1.0)))
    }
}

/// The measure that a sport's volume is told in, or else the other.
fn telling(sport: Sport, distance: Option<Metres>, duration: Option<Seconds>) -> Option<Length> {
    let (distance, duration) = (distance.map(Length::Distance), duration.map(Length::Time));
    if sport == Sport::Run { distance.or(duration) } else { duration.or(distance) }
}

/// With no total, the least that its steps take.
fn length_of(workout: &Workout) -> Option<Length> {
    telling(workout.sport, workout.distance, workout.duration).or_else(|| {
        let floor = steps::floor(&workout.steps);
        telling(workout.sport, floor.distance, floor.duration)
    })
}

/// A figure under one step stays as it is.
fn down_to(figure: f64, step: f64) -> f64 {
    let steps = (figure / step + 1e-6).floor();
    if steps >= 1.0 { steps * step } else { (figure * 10.0).floor() / 10.0 }
}

/// Tempo, intervals, a race or a long session.
pub fn is_hard(workout: &Workout, volume: Volume) -> bool {
    let is_long = Sport::ENDURANCE.contains(&workout.sport) && volume >= sizes(workout.sport).long;
    is_long || is_intense(workout) || workout.kind == WorkoutType::Long
}

pub fn is_intense(workout: &Workout) -> bool {
    matches!(workout.kind, WorkoutType::Tempo | WorkoutType::Intervals | WorkoutType::Race)
}

/// `running`
pub fn doing(sport: Sport) -> &'static str {
    match sport {
        Sport::Run => "running",
        Sport::Ride => "riding",
        Sport::Swim => "swimming",
        _ => "training",
    }
}

/// By how many percent one volume is over another.
pub fn percent_over(volume: Volume, base: Volume) -> String {
    format!("{:.0}%", (volume / base - 1.0) * 100.0)
}
