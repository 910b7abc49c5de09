//! How hard a step is to be. The JSON form is stored, and is public in `plan_day`.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::activity::Sport;
use super::units::{HALF_MARATHON, Metres, Pace, Units, round};
use super::words;
use super::workout::PaceTarget;

#[skip_serializing_none]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Target {
    Pace {
        fastest_s_per_km: Pace,
        /// None for a limit.
        slowest_s_per_km: Option<Pace>,
    },
    Hr {
        /// None for a cap.
        from: Option<f64>,
        to: f64,
        unit: HeartUnit,
    },
    Power {
        from: f64,
        to: f64,
        unit: PowerUnit,
    },
    Zone {
        from: u8,
        to: u8,
        of: Option<Gauge>,
    },
    Named(NamedPace),
    Effort {
        name: Feel,
        /// Out of ten.
        rpe: Option<f64>,
    },
}

#[skip_serializing_none]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct NamedPace {
    pub name: PaceName,
    /// Which race's pace, for the name `race`.
    pub race_m: Option<Metres>,
    /// Slower by this much, or faster if negative.
    pub offset_s_per_km: Option<Pace>,
    /// A share of that speed.
    pub percent: Option<f64>,
    /// Where the share is a range: how far either end is from `percent`.
    pub percent_leeway: Option<f64>,
}

words!(HeartUnit { Bpm = "bpm", OfMaximum = "pct_max", OfThreshold = "pct_threshold", OfReserve = "pct_reserve" });
words!(PowerUnit { Watts = "watts", OfFtp = "pct_ftp" });
words!(Gauge { Hr = "hr", Pace = "pace", Power = "power" });
words!(Feel { Easy = "easy", Moderate = "moderate", Hard = "hard", AllOut = "all_out" });
words!(PaceName {
    Easy = "easy",
    Marathon = "marathon",
    Tempo = "tempo",
    SweetSpot = "sweet_spot",
    Threshold = "threshold",
    Interval = "interval",
    Repetition = "repetition",
    Race = "race",
    Goal = "goal",
});

impl NamedPace {
    pub fn new(name: PaceName) -> NamedPace {
        NamedPace { name, race_m: None, offset_s_per_km: None, percent: None, percent_leeway: None }
    }

    pub fn of_race(distance: Metres) -> NamedPace {
        NamedPace { race_m: Some(distance), ..NamedPace::new(PaceName::Race) }
    }

    fn text(self, sport: Sport, unit: Units) -> String {
        let name = match self.race_m {
            Some(HALF_MARATHON) => "half-marathon".to_owned(),
            Some(distance) => format!("{} km", round(distance.0 / 1000.0, 1)),
            None => self.name.to_string().replace('_', " "),
        };
        let share = match (self.percent, self.percent_leeway) {
            (Some(middle), Some(leeway)) => {
                format!("{}-{}% of ", round(middle - leeway, 1), round(middle + leeway, 1))
            }
            (Some(percent), None) => format!("{percent}% of "),
            (None, _) => String::new(),
        };
        let (length, per) = if sport == Sport::Swim {
            (unit.pool.length() * 100.0, format!("100 {}", unit.pool))
        } else {
            (unit.length(), unit.road.to_string())
        };
        let offset = self.offset_s_per_km.map(|offset| format!(" {:+.0} s/{per}", offset.over(length).0));
        format!("{share}{name} pace{}", offset.unwrap_or_default())
    }
}

impl From<PaceTarget> for Target {
    fn from(pace: PaceTarget) -> Target {
        Target::Pace { fastest_s_per_km: pace.fastest, slowest_s_per_km: pace.slowest }
    }
}

impl Target {
    pub fn named(name: PaceName) -> Target {
        Target::Named(NamedPace::new(name))
    }

    pub fn pace(self) -> Option<PaceTarget> {
        match self {
            Target::Pace { fastest_s_per_km: fastest, slowest_s_per_km: slowest } => {
                Some(PaceTarget { fastest, slowest })
            }
            _ => None,
        }
    }

    pub fn text(self, sport: Sport, unit: Units) -> String {
        let range = |from: f64, to: f64| if from == to { format!("{to}") } else { format!("{from}-{to}") };
        match self {
            Target::Pace { fastest_s_per_km: fastest, slowest_s_per_km: slowest } => {
                PaceTarget { fastest, slowest }.text(sport, unit)
            }
            Target::Hr { from, to, unit } => {
                let figures = from.map_or(format!("under {to}"), |from| range(from, to));
                match unit {
                    HeartUnit::Bpm => format!("{figures} bpm"),
                    HeartUnit::OfMaximum => format!("{figures}% of maximum heart rate"),
                    HeartUnit::OfThreshold => format!("{figures}% of threshold heart rate"),
                    HeartUnit::OfReserve => format!("{figures}% of heart-rate reserve"),
                }
            }
            Target::Power { from, to, unit: PowerUnit::Watts } => format!("{} W", range(from, to)),
            Target::Power { from, to, unit: PowerUnit::OfFtp } => format!("{}% of FTP", range(from, to)),
            Target::Zone { from, to, .. } => format!("zone {}", range(from.into(), to.into())),
            Target::Named(named) => named.text(sport, unit),
            Target::Effort { rpe: Some(rpe), .. } => format!("an effort of {rpe} out of 10"),
            Target::Effort { name, .. } => format!("{} effort", name.to_string().replace('_', "-")),
        }
    }
}
