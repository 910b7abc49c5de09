//! How an activity went: the part of its row that is shown only when it is asked for by its id.
//!
//! Every judging writes and compares one for each activity, so what its samples' analysis holds is named, and not repeated.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::analysis::Bout;
use super::labels::Decoupling;
use super::samples::SamplesId;
use super::units::{Load, Metres, Pace, Seconds, Watts};
use super::words;

words!(RepeatsFrom { Laps = "laps", Samples = "samples" });

#[skip_serializing_none]
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Performance {
    pub effort_reason: String,
    /// The samples that tell of it.
    pub samples: Option<SamplesId>,
    /// Its distance is not theirs, so their splits and best times do not hold.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_remeasured: bool,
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
    /// These two are a source's, where the samples have none.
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

/// Its start in seconds, its time in tenths, its decimetres, its watts and its heart rate. Zero is "not measured".
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Repeat(pub [u32; 5]);

impl From<&Bout> for Repeat {
    fn from(bout: &Bout) -> Repeat {
        let figures = [
            bout.start.0,
            bout.duration.0 * 10.0,
            bout.distance.unwrap_or_default().0 * 10.0,
            bout.power.unwrap_or_default().0,
            bout.heart_rate.unwrap_or_default().0,
        ];
        Repeat(figures.map(|figure| figure.round() as u32))
    }
}
