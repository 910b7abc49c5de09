//! How an activity went: the part of its row that is shown only when it is asked for by its id.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::labels::Decoupling;
use super::samples::SamplesId;
use super::units::{Bpm, Load, Metres, Pace, Seconds, Watts};
use super::words;

words!(RepeatsFrom { Laps = "laps", Samples = "samples" });

#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Performance {
    pub effort_reason: String,
    /// The samples whose splits hold for it.
    pub splits_of: Option<SamplesId>,
    pub elapsed: Option<Seconds>,
    pub ascent: Option<Metres>,
    pub graded_pace: Option<Pace>,
    /// Below zone 1, and in zones 1 to 5.
    pub zone_seconds: Option<[u32; 6]>,
    pub without_heart_rate: Option<Seconds>,
    pub mean_power: Option<Watts>,
    pub normalized_power: Option<Watts>,
    pub intensity_factor: Option<f64>,
    pub tss: Option<Load>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub best_times: Vec<(Metres, Seconds)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub best_powers: Vec<(Seconds, Watts)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repeats: Vec<Repeat>,
    pub repeats_from: Option<RepeatsFrom>,
    pub decoupling: Option<(f64, Decoupling)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<String>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Repeat {
    /// Since the activity's start, pauses included.
    pub start_s: Seconds,
    pub duration_s: Seconds,
    pub distance_m: Option<Metres>,
    pub power_w: Option<Watts>,
    pub mean_hr: Option<Bpm>,
}
