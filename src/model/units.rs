//! Measures, and how a person reads them.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::activity::Sport;
use super::words;

macro_rules! measure {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize, JsonSchema)]
        #[serde(transparent)]
        pub struct $name(pub f64);

        impl Measure for $name {
            fn new(value: f64) -> Self {
                Self(value)
            }
            fn get(self) -> f64 {
                self.0
            }
        }

        impl std::ops::Add for $name {
            type Output = Self;
            fn add(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }
        }

        impl std::ops::Mul<f64> for $name {
            type Output = Self;
            fn mul(self, factor: f64) -> Self {
                Self(self.0 * factor)
            }
        }

        impl std::ops::Div for $name {
            type Output = f64;
            fn div(self, other: Self) -> f64 {
                self.0 / other.0
            }
        }

        impl std::iter::Sum for $name {
            fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
                values.fold(Self(0.0), |sum, value| sum + value)
            }
        }
    };
}

measure!(Metres);
measure!(Seconds);
measure!(Bpm);
measure!(Watts);
measure!(
    /// Seconds for a kilometre.
    Pace
);
measure!(Load);
measure!(
    /// An amount of training in one sport: metres of running, and seconds of anything else.
    Volume
);

pub trait Measure: Copy {
    fn new(value: f64) -> Self;
    fn get(self) -> f64;

    /// Sources write 0 for "not measured". The upper bound keeps every later sum finite.
    fn measured(value: f64) -> Option<Self> {
        (1e-3..1e15).contains(&value).then(|| Self::new(value))
    }

    fn rounded(self, decimals: i32) -> Self {
        Self::new(round(self.get(), decimals))
    }
}

pub fn round(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero turns -0.0 into 0.0.
    (value * scale).round() / scale + 0.0
}

pub const KILOMETRE: Metres = Metres(1000.0);
pub const MILE: Metres = Metres(1609.344);
pub const YARD: Metres = Metres(0.9144);
pub const FOOT: Metres = Metres(0.3048);
pub const HALF_MARATHON: Metres = Metres(21_097.5);
pub const MARATHON: Metres = Metres(42_195.0);
pub const MINUTE: Seconds = Seconds(60.0);
pub const HOUR: Seconds = Seconds(3600.0);

words!(Unit { Km = "km", Mi = "mi" });

impl Unit {
    pub fn length(self) -> Metres {
        match self {
            Unit::Km => KILOMETRE,
            Unit::Mi => MILE,
        }
    }

    /// `12.5 km`
    pub fn distance(self, distance: Metres) -> String {
        format!("{:.1} {self}", distance / self.length())
    }

    /// `4:30/km`
    pub fn pace(self, pace: Pace) -> String {
        format!("{}/{self}", pace.over(self.length()))
    }
}

words!(PoolUnit { M = "m", Yd = "yd" });

impl PoolUnit {
    pub fn length(self) -> Metres {
        match self {
            PoolUnit::M => Metres(1.0),
            PoolUnit::Yd => YARD,
        }
    }
}

/// The units in which an athlete is told of each sport.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Units {
    pub road: Unit,
    pub pool: PoolUnit,
}

impl Units {
    pub const METRIC: Units = Units { road: Unit::Km, pool: PoolUnit::M };

    pub fn length(self) -> Metres {
        self.road.length()
    }

    pub fn distance(self, distance: Metres) -> String {
        self.road.distance(distance)
    }

    pub fn pace(self, pace: Pace) -> String {
        self.road.pace(pace)
    }

    /// These units or, for a swim that is round in yards and not in metres, yards: it was written so.
    pub fn fitting(self, swum: Option<Metres>) -> Units {
        let is_whole_lengths = |unit: PoolUnit| {
            let lengths = swum.unwrap_or_default() / (unit.length() * 25.0);
            (lengths - lengths.round()).abs() < 0.01
        };
        if is_whole_lengths(PoolUnit::Yd) && !is_whole_lengths(PoolUnit::M) {
            return Units { pool: PoolUnit::Yd, ..self };
        }
        self
    }

    /// The length and name of the unit in which a sport's distances are told.
    pub fn for_sport(self, sport: Sport) -> (Metres, &'static str) {
        match sport {
            Sport::Swim => (self.pool.length(), self.pool.into()),
            _ => (self.length(), self.road.into()),
        }
    }

    /// The same for heights, which go with the road's unit.
    pub fn for_height(self) -> (Metres, &'static str) {
        match self.road {
            Unit::Km => (Metres(1.0), "m"),
            Unit::Mi => (FOOT, "ft"),
        }
    }

    /// `320 m`, or `1050 ft`
    pub fn height(self, height: Metres) -> String {
        let (length, name) = self.for_height();
        format!("{} {name}", round(height / length, 0))
    }

    pub fn sport_distance(self, sport: Sport, distance: Metres) -> String {
        match sport {
            Sport::Swim => format!("{:.0} {}", distance / self.pool.length(), self.pool),
            _ => self.distance(distance),
        }
    }

    /// A pace for runs, walks and swims; a speed for the rest.
    pub fn sport_pace(self, sport: Sport, pace: Pace) -> String {
        match sport {
            Sport::Run | Sport::Walk => self.pace(pace),
            Sport::Swim => format!("{}/100 {}", pace.over(self.pool.length() * 100.0), self.pool),
            _ => format!("{:.1} {}/h", HOUR / pace.over(self.length()), self.road),
        }
    }

    /// `8.0 km` or, where there is no distance, `45 min`.
    pub fn length_of(
        self,
        sport: Sport,
        distance: Option<Metres>,
        duration: Option<Seconds>,
    ) -> Option<String> {
        distance.map(|distance| self.sport_distance(sport, distance)).or(duration.map(Seconds::spoken))
    }

    /// `8.0 km in 42:10`, or whichever half is known.
    pub fn amount(self, sport: Sport, distance: Option<Metres>, duration: Option<Seconds>) -> Option<String> {
        match (distance.map(|distance| self.sport_distance(sport, distance)), duration) {
            (Some(distance), Some(duration)) => Some(format!("{distance} in {duration}")),
            (distance, duration) => distance.or(duration.map(Seconds::spoken)),
        }
    }
}

impl Pace {
    pub fn of(distance: Metres, duration: Seconds) -> Pace {
        Pace(duration.0 / (distance / KILOMETRE))
    }

    pub fn at_speed(metres_per_second: f64) -> Pace {
        Pace(KILOMETRE.0 / metres_per_second)
    }

    pub fn between(distance: Option<Metres>, duration: Option<Seconds>) -> Option<Pace> {
        Some(Pace::of(distance?, duration?))
    }

    pub fn over(self, distance: Metres) -> Seconds {
        Seconds(self.0 * (distance / KILOMETRE))
    }

    pub fn metres_per_second(self) -> f64 {
        KILOMETRE.0 / self.0
    }
}

impl Metres {
    /// `400 m`, `5 km`, `half marathon`
    pub fn as_a_race(self) -> String {
        match self {
            MILE => "mile".to_owned(),
            HALF_MARATHON => "half marathon".to_owned(),
            MARATHON => "marathon".to_owned(),
            _ if self < KILOMETRE => format!("{} m", self.0),
            _ => format!("{} km", self / KILOMETRE),
        }
    }
}

impl Seconds {
    /// A finishing time to the minute, as befits a prediction: `3:32`, or `41 min`.
    pub fn roughly(self) -> String {
        let minutes = (self / MINUTE).round() as u64;
        if minutes < 60 { format!("{minutes} min") } else { format!("{}:{:02}", minutes / 60, minutes % 60) }
    }

    /// `43 to 51 min`, or `1:36 to 1:54`
    pub fn roughly_to(self, longer: Seconds) -> String {
        let (low, high) = (self.roughly(), longer.roughly());
        let low = if high.ends_with(" min") { low.trim_end_matches(" min") } else { &low };
        format!("{low} to {high}")
    }

    /// `1 h 30 min`
    pub fn spoken(self) -> String {
        let minutes = (self / MINUTE).round() as u64;
        match (minutes / 60, minutes % 60) {
            (0, 0) if self.0 > 0.0 => format!("{:.0} s", self.0),
            (0, minutes) => format!("{minutes} min"),
            (hours, 0) => format!("{hours} h"),
            (hours, minutes) => format!("{hours} h {minutes} min"),
        }
    }
}

/// `3:26:24`, or `42:10` under an hour.
impl fmt::Display for Watts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0} W", self.0)
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.0.round() as u64;
        match (total / 3600, total / 60 % 60, total % 60) {
            (0, minutes, seconds) => write!(f, "{minutes}:{seconds:02}"),
            (hours, minutes, seconds) => write!(f, "{hours}:{minutes:02}:{seconds:02}"),
        }
    }
}

/// The sum of the values that are known, if any is.
pub fn sum_known<M: Measure + std::ops::Add<Output = M>>(
    values: impl Iterator<Item = Option<M>>,
) -> Option<M> {
    values.flatten().reduce(|sum, value| sum + value)
}
