//! What one workout prescribes: a fact, read from an entry of a plan. Its JSON form is stored.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::activity::Sport;
use super::steps::{self, Role, Step};
use super::text;
use super::units::{Bpm, Measure, Metres, Pace, Seconds, Units};
use super::words;

words! {
    /// A workout in another sport than running, with no word on how hard it is, has the sport's name.
    WorkoutType {
        Easy = "easy",
        Long = "long",
        Tempo = "tempo",
        Intervals = "intervals",
        Race = "race",
        Cross = "cross",
        Rest = "rest",
        Ride = "ride",
        Swim = "swim",
        Walk = "walk",
        Strength = "strength",
        Other = "other",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PaceTarget {
    pub fastest: Pace,
    /// None for a limit such as "no faster than 6:00/km".
    pub slowest: Option<Pace>,
}

impl PaceTarget {
    /// From the times over one length.
    pub fn over(length: Metres, fastest: Seconds, slowest: Option<Seconds>) -> PaceTarget {
        let pace = |time| Pace::of(length, time).rounded(6);
        PaceTarget { fastest: pace(fastest), slowest: slowest.map(pace) }
    }

    pub fn text(self, sport: Sport, unit: Units) -> String {
        let fastest = unit.sport_pace(sport, self.fastest);
        match self.slowest.map(|slowest| unit.sport_pace(sport, slowest)) {
            None => format!("no faster than {fastest}"),
            Some(slowest) if slowest == fastest => slowest,
            Some(slowest) => format!("{}-{slowest}", fastest.split(['/', ' ']).next().unwrap_or_default()),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Length {
    Distance(Metres),
    Time(Seconds),
}

impl Length {
    /// This as a share of `whole`, if both are distances or both times.
    pub fn share_of(self, whole: Length) -> Option<f64> {
        match (self, whole) {
            (Length::Distance(part), Length::Distance(whole)) => Some(part / whole),
            (Length::Time(part), Length::Time(whole)) => Some(part / whole),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Repeats {
    pub count: usize,
    pub each: Length,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Workout {
    /// As typed.
    pub text: String,
    pub sport: Sport,
    pub kind: WorkoutType,
    pub distance: Option<Metres>,
    pub duration: Option<Seconds>,
    pub pace: Option<PaceTarget>,
    /// Pace wording that holds no pace, such as `Z2`.
    pub pace_note: Option<String>,
    /// The pace is for the work inside the session, so its mean says nothing.
    #[serde(default)]
    pub paced_in_parts: bool,
    pub repeats: Option<Repeats>,
    pub max_hr: Option<Bpm>,
    /// A run for which cross-training may stand in.
    #[serde(default)]
    pub or_cross: bool,
    /// The low end, where the target is the middle of a range.
    pub least: Option<Length>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// Of a race, where its calendar gives one.
    pub priority: Option<Priority>,
}

words!(Priority { A = "a", B = "b", C = "c" });

/// The race that a date-ordered plan aims at: the first of the highest priority or, where none has one, the last.
pub fn goal_race<T>(
    plan: impl DoubleEndedIterator<Item = T> + Clone,
    workout: impl Fn(&T) -> &Workout,
) -> Option<T> {
    let mut races = plan.filter(|item| workout(item).is_race());
    let ranked = races.clone().filter(|race| workout(race).priority.is_some());
    ranked.min_by_key(|race| workout(race).priority).or(races.next_back())
}

impl Workout {
    pub fn rest() -> Workout {
        Workout {
            text: "Rest".to_owned(),
            sport: Sport::Other,
            kind: WorkoutType::Rest,
            distance: None,
            duration: None,
            pace: None,
            pace_note: None,
            paced_in_parts: false,
            repeats: None,
            max_hr: None,
            or_cross: false,
            least: None,
            steps: Vec::new(),
            priority: None,
        }
    }

    pub fn is_rest(&self) -> bool {
        self.kind == WorkoutType::Rest
    }

    pub fn is_race(&self) -> bool {
        self.kind == WorkoutType::Race
    }

    /// The distance that is raced, without any warm-up that the steps name.
    pub fn race_distance(&self) -> Option<Metres> {
        let leaves = steps::leaves(&self.steps);
        let mut work = leaves.iter().filter(|leaf| leaf.step.role == Role::Work);
        match (work.next(), work.next()) {
            (Some(race), None) if leaves.len() > 1 => race.distance().or(self.distance),
            _ => self.distance,
        }
    }

    /// `Easy run (7.0 km)`
    pub fn title(&self, units: Units) -> String {
        text::title(&self.text, self.target_text(units.fitting(self.distance)).as_deref())
    }

    /// What execution is measured against: distance if prescribed, else duration.
    pub fn target(&self) -> Option<Length> {
        self.distance.map(Length::Distance).or(self.duration.map(Length::Time))
    }

    /// How far either end of its range is from the target, as a share of that. Zero where it is no range.
    pub fn leeway(&self) -> f64 {
        let low = self.least.zip(self.target()).and_then(|(least, target)| least.share_of(target));
        low.map_or(0.0, |low| 1.0 - low)
    }

    /// `8.0 km`, or `45 min`
    pub fn length_text(&self, unit: Units) -> Option<String> {
        unit.length_of(self.sport, self.distance, self.duration)
    }

    /// `5 x 3 min`, for a workout whose name and totals say nothing of its size.
    fn main_set_text(&self, unit: Units) -> Option<String> {
        let leaves = steps::leaves(&self.steps);
        let set = leaves.iter().find(|leaf| leaf.step.role == Role::Work && leaf.times > 1)?;
        let each = set.step.length_text(self.sport, unit).filter(|_| !text::has_a_figure(&self.text))?;
        Some(format!("{} x {each}", set.times))
    }

    /// `8.0 km at 4:50/km`
    pub fn target_text(&self, unit: Units) -> Option<String> {
        let parts = [
            self.length_text(unit).or_else(|| self.main_set_text(unit)),
            self.pace.map(|pace| {
                let is_gentle = matches!(self.kind, WorkoutType::Easy | WorkoutType::Long);
                let is_a_part = is_gentle && self.paced_in_parts && !text::has_a_figure(&self.text);
                let part = if is_a_part { "with the work " } else { "" };
                format!(
                    "{part}{}{}",
                    if pace.slowest.is_some() { "at " } else { "" },
                    pace.text(self.sport, unit)
                )
            }),
            self.pace_note.as_ref().map(|note| format!("({note})")),
            self.max_hr.map(|cap| format!("under {} bpm", cap.0)),
            self.or_cross.then(|| "or cross-training".to_owned()),
        ];
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
        (!text.is_empty()).then_some(text)
    }
}
