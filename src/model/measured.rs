//! What a source's own summary says of how an activity went. It serves where there are no samples.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::units::{Load, Metres, Pace, Seconds, Watts};

/// Its JSON form is stored.
#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Measured {
    /// Of a swim, the time spent swimming.
    pub moving: Option<Seconds>,
    pub ascent: Option<Metres>,
    pub descent: Option<Metres>,
    pub graded_pace: Option<Pace>,
    pub mean_power: Option<Watts>,
    pub normalized_power: Option<Watts>,
    pub tss: Option<Load>,
    /// In heart-rate zones 1 to 5.
    pub zone_times: Option<[Seconds; 5]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub best_times: Vec<(Metres, Seconds)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub best_powers: Vec<(Seconds, Watts)>,
}

impl Measured {
    pub fn is_empty(&self) -> bool {
        *self == Measured::default()
    }

    /// These figures, with the other's where these have none.
    pub fn or(self, other: &Measured) -> Measured {
        Measured {
            moving: self.moving.or(other.moving),
            ascent: self.ascent.or(other.ascent),
            descent: self.descent.or(other.descent),
            graded_pace: self.graded_pace.or(other.graded_pace),
            mean_power: self.mean_power.or(other.mean_power),
            normalized_power: self.normalized_power.or(other.normalized_power),
            tss: self.tss.or(other.tss),
            zone_times: self.zone_times.or(other.zone_times),
            best_times: if self.best_times.is_empty() { other.best_times.clone() } else { self.best_times },
            best_powers: if self.best_powers.is_empty() {
                other.best_powers.clone()
            } else {
                self.best_powers
            },
        }
    }

    /// The FTP that the source must have used, given its intensity factor.
    pub fn ftp_at(&self, intensity: Option<f64>) -> Option<Watts> {
        let intensity = intensity.filter(|intensity| (0.2..2.0).contains(intensity))?;
        Some(Watts((self.normalized_power?.0 / intensity).round()))
    }
}
