//! Zones and training paces, as they are told.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::activity::Sport;
use super::judgment::details;
use super::labels::NoLabel;
use super::target::{Gauge, PaceName};
use super::thresholds::Origin;
use super::units::Pace;

/// One sport's zones by one gauge.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ZoneSet {
    pub sport: Sport,
    pub of: Gauge,
    /// That of the threshold which they rest on.
    pub origin: Origin,
    pub zones: Vec<Zone>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Zone {
    pub zone: u8,
    pub from_bpm: Option<u8>,
    pub from_w: Option<u16>,
    pub text: String,
}

details!(Paces: Paces, NoLabel;);

/// The paces by which today's workouts in one sport would be judged. The row's subject is the sport.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Paces {
    pub paces: Vec<TrainingPace>,
    /// They rest on training alone, so the athlete may well be faster.
    pub may_be_slow: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TrainingPace {
    pub sport: Sport,
    pub name: PaceName,
    pub fastest_s_per_km: Pace,
    pub slowest_s_per_km: Pace,
    pub text: String,
}
