//! A workout as a tree of steps and repeats. The JSON form is stored, and is public in `plan_day`.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::activity::Sport;
use super::target::Target;
use super::units::{KILOMETRE, MINUTE, Metres, Seconds, Unit, Units, round, sum_known};
use super::words;
use super::workout::Length;

words! {
    Role {
        Warmup = "warmup",
        Work = "work",
        Recovery = "recovery",
        Cooldown = "cooldown",
        /// What is left of a session around the parts that its text names.
        Steady = "steady",
        /// Short and light, so no part of a total.
        Strides = "strides",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Step {
    Repeat(Repeat),
    Single(Single),
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Repeat {
    pub repeat: usize,
    /// The low end, where the count is a range.
    pub fewest: Option<usize>,
    pub steps: Vec<Step>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Single {
    pub role: Role,
    pub distance_m: Option<Metres>,
    pub duration_s: Option<Seconds>,
    /// The low ends, where the length is a range.
    pub least_m: Option<Metres>,
    pub least_s: Option<Seconds>,
    pub target: Option<Target>,
    pub cadence: Option<f64>,
    /// A swimmer's send-off: each repeat starts this long after the last.
    pub every_s: Option<Seconds>,
    /// A recovery that does not follow the last repeat.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub between: bool,
}

impl From<Single> for Step {
    fn from(single: Single) -> Step {
        Step::Single(single)
    }
}

impl Single {
    pub fn new(role: Role) -> Single {
        Single {
            role,
            distance_m: None,
            duration_s: None,
            least_m: None,
            least_s: None,
            target: None,
            cadence: None,
            every_s: None,
            between: false,
        }
    }

    /// With this length in place of its own.
    pub fn lasting(self, length: Option<Length>, least: Option<Length>) -> Single {
        let distance =
            |length| if let Some(Length::Distance(distance)) = length { Some(distance) } else { None };
        let duration = |length| if let Some(Length::Time(duration)) = length { Some(duration) } else { None };
        Single {
            distance_m: distance(length),
            duration_s: duration(length),
            least_m: distance(least),
            least_s: duration(least),
            ..self
        }
    }

    pub fn has_length(&self) -> bool {
        self.distance_m.is_some() || self.duration_s.is_some()
    }

    pub fn length_text(&self, sport: Sport, unit: Units) -> Option<String> {
        self.distance_m
            .map(|distance| distance_text(distance, sport, unit))
            .or(self.duration_s.map(duration_text))
    }

    /// `work 800 m at 4:00/km`
    fn text(&self, sport: Sport, unit: Units) -> String {
        let parts = [
            Some(self.role.to_string()),
            self.length_text(sport, unit),
            self.target.map(|target| {
                let is_a_limit = matches!(
                    target,
                    Target::Pace { slowest_s_per_km: None, .. } | Target::Hr { from: None, .. }
                );
                format!("{}{}", if is_a_limit { "" } else { "at " }, target.text(sport, unit))
            }),
            self.cadence.map(|cadence| format!("at cadence {cadence}")),
            self.every_s.map(|every| format!("every {every}")),
            self.between.then(|| "between".to_owned()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

fn distance_text(distance: Metres, sport: Sport, unit: Units) -> String {
    let in_unit = distance / unit.length();
    let is_round = (round(in_unit, 2) - in_unit).abs() < 1e-6;
    let is_on_a_track = distance < KILOMETRE || (!is_round && distance.0 % 100.0 == 0.0);
    if sport == Sport::Swim {
        unit.sport_distance(sport, distance)
    } else if is_on_a_track && !(is_round && unit.road == Unit::Mi) {
        format!("{:.0} m", distance.0)
    } else {
        format!("{} {}", round(in_unit, 2), unit.road)
    }
}

fn duration_text(duration: Seconds) -> String {
    if duration.0 % MINUTE.0 == 0.0 {
        duration.spoken()
    } else if duration < MINUTE * 2.0 {
        format!("{:.0} s", duration.0)
    } else {
        format!("{duration} min")
    }
}

/// A step, with how often it is done in all.
#[derive(Debug, Clone, Copy)]
pub struct Leaf<'a> {
    pub step: &'a Single,
    pub times: usize,
    pub fewest_times: usize,
}

impl Leaf<'_> {
    pub fn distance(&self) -> Option<Metres> {
        Some(self.step.distance_m? * self.times as f64)
    }

    pub fn duration(&self) -> Option<Seconds> {
        Some(self.step.duration_s? * self.times as f64)
    }

    pub fn least_distance(&self) -> Option<Metres> {
        Some(self.step.least_m.or(self.step.distance_m)? * self.fewest_times as f64)
    }

    pub fn least_duration(&self) -> Option<Seconds> {
        Some(self.step.least_s.or(self.step.duration_s)? * self.fewest_times as f64)
    }
}

pub fn leaves(steps: &[Step]) -> Vec<Leaf<'_>> {
    let mut all = Vec::new();
    for step in steps {
        match step {
            Step::Single(step) => all.push(Leaf { step, times: 1, fewest_times: 1 }),
            Step::Repeat(set) => {
                for inner in &set.steps {
                    let skipped = usize::from(matches!(inner, Step::Single(step) if step.between));
                    let times = set.repeat.saturating_sub(skipped);
                    let fewest = set.fewest.unwrap_or(set.repeat).saturating_sub(skipped);
                    all.extend(leaves(std::slice::from_ref(inner)).into_iter().map(|leaf| Leaf {
                        times: leaf.times.saturating_mul(times),
                        fewest_times: leaf.fewest_times.saturating_mul(fewest),
                        ..leaf
                    }));
                }
            }
        }
    }
    all
}

pub fn singles_mut(steps: &mut [Step]) -> Vec<&mut Single> {
    let mut all = Vec::new();
    for step in steps {
        match step {
            Step::Single(single) => all.push(single),
            Step::Repeat(set) => all.extend(singles_mut(&mut set.steps)),
        }
    }
    all
}

/// The least that whoever did these steps has covered, and the least time that it took.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Floor {
    pub distance: Option<Metres>,
    pub duration: Option<Seconds>,
}

/// Recoveries are left out: a watch is often stopped for them.
pub fn floor(steps: &[Step]) -> Floor {
    let mut owed = leaves(steps);
    owed.retain(|leaf| !matches!(leaf.step.role, Role::Recovery | Role::Strides));
    Floor {
        distance: sum_known(owed.iter().map(Leaf::least_distance)),
        duration: sum_known(owed.iter().map(Leaf::least_duration)),
    }
}

/// A line for each step, indented under its repeat.
pub fn lines(steps: &[Step], sport: Sport, unit: Units) -> Vec<String> {
    let mut all = Vec::new();
    for step in steps {
        match step {
            Step::Single(single) => all.push(single.text(sport, unit)),
            Step::Repeat(set) => {
                all.push(format!("{} times:", set.repeat));
                all.extend(lines(&set.steps, sport, unit).into_iter().map(|line| format!("  {line}")));
            }
        }
    }
    all
}
