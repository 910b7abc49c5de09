//! The types within a sport: a trail run, an e-bike ride, yoga.

use serde::{Deserialize, Serialize};

use super::activity::Sport;

/// Each is stored and shown in snake case, as an activity's `type`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(from = "String", into = "String")]
#[strum(serialize_all = "snake_case")]
pub enum ActivityType {
    Running,
    StreetRunning,
    TrackRunning,
    TrailRunning,
    UltraRun,
    ObstacleRun,
    TreadmillRunning,
    IndoorRunning,
    VirtualRun,

    Cycling,
    RoadBiking,
    GravelCycling,
    TrackCycling,
    RecumbentCycling,
    HandCycling,
    MountainBiking,
    DownhillBiking,
    EnduroMtb,
    Cyclocross,
    Bmx,
    IndoorCycling,
    IndoorHandCycling,
    VirtualRide,
    EBikeFitness,
    EBikeMountain,
    EEnduroMtb,

    Swimming,
    LapSwimming,
    OpenWaterSwimming,

    Walking,
    CasualWalking,
    SpeedWalking,
    Hiking,
    Rucking,

    StrengthTraining,

    /// The parent of several legs.
    MultiSport,
    Transition,
    Yoga,
    Pilates,
    Hiit,
    IndoorCardio,
    Elliptical,
    Rowing,
    Golf,
    Meditation,
    WinterSports,
    MotorSports,
    Other,

    /// The source named none.
    #[strum(serialize = "")]
    Unnamed,
    /// A type that no rule asks about, by the source's own name for it.
    #[strum(default, transparent)]
    Unlisted(String),
}

/// What a type asks of the body.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Demand {
    /// It is recorded, but is not training.
    None,
    /// A pastime with some walking in it.
    Slight,
    /// It keeps a rest day.
    Light,
    Full,
}

/// Parts of the names that sources give to such types.
const NOT_TRAINING: [&str; 24] = [
    "breath",
    "driving",
    "flying",
    "auto_racing",
    "motorcycl",
    "motor_sport",
    "motocross",
    "atv",
    "overland",
    "snowmobil",
    "drone",
    "e_sport",
    "gaming",
    "stop_watch",
    "safety",
    "assistance",
    "incident",
    "fishing",
    "boating",
    "sky_diving",
    "water_tubing",
    "sauna",
    "sleep",
    "health_snapshot",
];
const SLIGHT: [&str; 4] = ["golf", "archery", "hunting", "sailing"];
const LIGHT: [&str; 5] = ["mobility", "stretch", "flexibility", "snorkel", "horseback"];

use ActivityType::*;

impl ActivityType {
    pub fn named(name: &str) -> ActivityType {
        name.parse().unwrap_or(Unnamed)
    }

    pub fn sport(&self) -> Sport {
        match self {
            Running | StreetRunning | TrackRunning | TrailRunning | UltraRun | ObstacleRun
            | TreadmillRunning | IndoorRunning | VirtualRun => Sport::Run,
            Cycling | RoadBiking | GravelCycling | TrackCycling | RecumbentCycling | HandCycling
            | MountainBiking | DownhillBiking | EnduroMtb | Cyclocross | Bmx | IndoorCycling
            | IndoorHandCycling | VirtualRide | EBikeFitness | EBikeMountain | EEnduroMtb => Sport::Ride,
            Swimming | LapSwimming | OpenWaterSwimming => Sport::Swim,
            Walking | CasualWalking | SpeedWalking | Hiking | Rucking => Sport::Walk,
            StrengthTraining => Sport::Strength,
            // New kinds of ride appear often, and are named alike.
            Unlisted(name) if name.ends_with("_cycling") || name.ends_with("_mtb") => Sport::Ride,
            Unlisted(name) if name.starts_with("e_bike") => Sport::Ride,
            _ => Sport::Other,
        }
    }

    pub fn demand(&self) -> Demand {
        let is_among = |parts: &[&str]| match self {
            Unlisted(name) => parts.iter().any(|part| name.to_lowercase().contains(part)),
            _ => false,
        };
        match self {
            MotorSports | Meditation => Demand::None,
            Golf => Demand::Slight,
            Yoga | Pilates => Demand::Light,
            _ if self.sport() != Sport::Other => Demand::Full,
            _ if is_among(&NOT_TRAINING) => Demand::None,
            _ if is_among(&SLIGHT) => Demand::Slight,
            _ if is_among(&LIGHT) => Demand::Light,
            _ => Demand::Full,
        }
    }

    /// Whether it says no more than its sport.
    pub fn is_plain(&self) -> bool {
        matches!(self, Running | Cycling | Swimming)
    }

    pub fn has_a_motor(&self) -> bool {
        match self {
            EBikeFitness | EBikeMountain | EEnduroMtb => true,
            Unlisted(name) => name.starts_with("e_bike"),
            _ => false,
        }
    }

    pub fn is_rowing(&self) -> bool {
        match self {
            Rowing => true,
            Unlisted(name) => name.contains("rowing"),
            _ => false,
        }
    }

    pub fn is_off_road(&self) -> bool {
        matches!(self, TrailRunning | UltraRun | ObstacleRun)
    }

    pub fn is_indoors(&self) -> bool {
        match self {
            TreadmillRunning | IndoorRunning | VirtualRun => true,
            IndoorCycling | IndoorHandCycling | VirtualRide | IndoorCardio => true,
            Unlisted(name) => name.starts_with("indoor"),
            _ => false,
        }
    }

    /// Sources have a name for each pair of legs, such as `swimToBikeTransition_v2`.
    pub fn is_transition(&self) -> bool {
        match self {
            Transition => true,
            Unlisted(name) => name.to_lowercase().contains("transition"),
            _ => false,
        }
    }
}

impl From<String> for ActivityType {
    fn from(name: String) -> ActivityType {
        ActivityType::named(&name)
    }
}

impl From<ActivityType> for String {
    fn from(kind: ActivityType) -> String {
        kind.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_keeps_its_spelling_and_finds_its_sport() {
        for (name, sport) in [
            ("trail_running", Sport::Run),
            ("e_bike_mountain", Sport::Ride),
            ("e_enduro_mtb", Sport::Ride),
            ("tandem_cycling", Sport::Ride),
            ("multi_sport", Sport::Other),
            ("swimToBikeTransition_v2", Sport::Other),
            ("", Sport::Other),
        ] {
            let kind = ActivityType::named(name);
            assert_eq!((kind.to_string().as_str(), kind.sport()), (name, sport));
        }
        assert_eq!(ActivityType::named("e_bike_fitness"), EBikeFitness);
    }
}
