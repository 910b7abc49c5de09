//! An athlete's thresholds and zones: as they were given, and as they hold for one sport on one day.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::activity::Sport;
use super::day::Day;
use super::judgment::details;
use super::source::{Nature, Source};
use super::units::{Bpm, Pace, Units, Watts};
use super::words;

/// The lowest heart rates of zones 1 to 5.
pub type Floors = [u8; 5];

/// What one source, file or command gave. Its JSON form is stored.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub max: Option<Bpm>,
    pub resting: Option<Bpm>,
    pub threshold: Option<Bpm>,
    pub ftp: Option<Watts>,
    pub pace: Option<Pace>,
    pub floors: Option<Floors>,
}

impl Limits {
    pub fn is_empty(&self) -> bool {
        *self == Limits::default()
    }

    /// These limits, with the earlier ones where these have none.
    pub fn over(self, earlier: Limits) -> Limits {
        Limits {
            max: self.max.or(earlier.max),
            resting: self.resting.or(earlier.resting),
            threshold: self.threshold.or(earlier.threshold),
            ftp: self.ftp.or(earlier.ftp),
            pace: self.pace.or(earlier.pace),
            floors: self.floors.or(earlier.floors),
        }
    }
}

/// Five rates that rise, as floors.
pub fn floors_of(rates: &[u8]) -> Option<Floors> {
    let floors = *rates.first_chunk()?;
    (floors.is_sorted_by(|a, b| a < b) && floors[4] < u8::MAX).then_some(floors)
}

/// An account's limits, as they stood when they were read. Its JSON form is stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Zones {
    #[serde(flatten)]
    pub all_sports: Limits,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub by_sport: BTreeMap<Sport, Limits>,
}

impl Zones {
    pub fn over(self, earlier: Zones) -> Zones {
        Zones { all_sports: self.all_sports.over(earlier.all_sports), ..self }
    }
}

#[derive(Debug, Clone)]
pub struct DatedZones {
    pub source: Source,
    /// When they were first seen. None for those that the first release kept.
    pub from: Option<Day>,
    pub zones: Zones,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ThresholdId(pub i64);

/// What `formd threshold set` was told. Its JSON form is stored.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Typed {
    /// None for all sports.
    pub sport: Option<Sport>,
    pub from: Day,
    #[serde(flatten)]
    pub limits: Limits,
}

impl Typed {
    /// `maximum heart rate 188 bpm, FTP 250 W`
    pub fn text(&self, units: Units) -> String {
        let Limits { max, resting, threshold, ftp, pace, .. } = self.limits;
        let values = [
            (Name::MaxHr, max.map(|rate| rate.0)),
            (Name::RestingHr, resting.map(|rate| rate.0)),
            (Name::ThresholdHr, threshold.map(|rate| rate.0)),
            (Name::Ftp, ftp.map(|power| power.0)),
            (Name::ThresholdPace, pace.map(|pace| pace.0)),
        ];
        let sport = self.sport.unwrap_or(Sport::Run);
        let said = |(name, value): (Name, Option<f64>)| {
            Some(format!("{} {}", name.title(), name.value_text(value?, sport, units)))
        };
        values.into_iter().filter_map(said).collect::<Vec<_>>().join(", ")
    }
}

words!(Origin { Typed = "typed", Settings = "settings", Garmin = "garmin", Intervals = "intervals", File = "file", Estimated = "estimated" });

impl Origin {
    pub fn of(source: Source) -> Origin {
        match source.nature() {
            Nature::DeviceFile => Origin::File,
            Nature::Relay => Origin::Intervals,
            _ => Origin::Garmin,
        }
    }

    /// As a sentence puts it after a value.
    pub fn phrase(self) -> &'static str {
        match self {
            Origin::Typed => "as typed",
            Origin::Settings => "from the settings",
            Origin::Garmin => "from Garmin",
            Origin::Intervals => "from intervals.icu",
            Origin::File => "from a device's file",
            Origin::Estimated => "estimated",
        }
    }
}

words!(Name {
    MaxHr = "max_hr",
    RestingHr = "resting_hr",
    ThresholdHr = "threshold_hr",
    Ftp = "ftp",
    ThresholdPace = "threshold_pace",
});

impl Name {
    pub fn title(self) -> &'static str {
        match self {
            Name::MaxHr => "maximum heart rate",
            Name::RestingHr => "resting heart rate",
            Name::ThresholdHr => "threshold heart rate",
            Name::Ftp => "FTP",
            Name::ThresholdPace => "threshold pace",
        }
    }

    pub fn value_text(self, value: f64, sport: Sport, units: Units) -> String {
        match self {
            Name::Ftp => format!("{value:.0} W"),
            Name::ThresholdPace => units.sport_pace(sport, Pace(value)),
            _ => format!("{value:.0} bpm"),
        }
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Threshold<T> {
    pub value: T,
    pub origin: Origin,
    /// The day from which it was given.
    pub from: Option<Day>,
    /// An estimate from so little history that no verdict may rest on it alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_guess: bool,
}

impl<T> Threshold<T> {
    pub const fn estimated(value: T, is_guess: bool) -> Threshold<T> {
        Threshold { value, origin: Origin::Estimated, from: None, is_guess }
    }

    /// Another figure that rests on this one.
    pub fn giving<U>(&self, value: U) -> Threshold<U> {
        Threshold { value, origin: self.origin, from: self.from, is_guess: self.is_guess }
    }

    pub fn is_estimate(&self) -> bool {
        self.origin == Origin::Estimated
    }
}

details!(Thresholds: Thresholds, Origin;);

/// What holds for one sport. There is a row for each day on which that changes, and its subject is the sport.
#[skip_serializing_none]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    pub max_hr: Threshold<Bpm>,
    pub resting_hr: Threshold<Bpm>,
    pub threshold_hr: Threshold<Bpm>,
    pub floors: Threshold<Floors>,
    /// The floors are the athlete's own, and not worked out from a threshold.
    pub has_own_zones: bool,
    pub ftp: Option<Threshold<Watts>>,
    pub pace: Option<Threshold<Pace>>,
}

/// One threshold, as an answer tells it.
#[skip_serializing_none]
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Told {
    pub name: Name,
    /// In bpm, watts, or seconds for a kilometre.
    pub value: f64,
    pub text: String,
    pub origin: Origin,
    pub from: Option<Day>,
}

impl Thresholds {
    /// What an activity holds until its day's are known.
    pub const UNKNOWN: Thresholds = Thresholds {
        max_hr: Threshold::estimated(Bpm(190.0), true),
        resting_hr: Threshold::estimated(Bpm(60.0), true),
        threshold_hr: Threshold::estimated(Bpm(171.0), true),
        floors: Threshold::estimated([95, 114, 133, 152, 171], true),
        has_own_zones: false,
        ftp: None,
        pace: None,
    };

    pub fn told(&self, sport: Sport, units: Units) -> Vec<Told> {
        let rate = |rate: Threshold<Bpm>| Some(rate.giving(rate.value.0));
        let all = [
            (Name::MaxHr, rate(self.max_hr)),
            (Name::RestingHr, rate(self.resting_hr)),
            (Name::ThresholdHr, rate(self.threshold_hr)),
            (Name::Ftp, self.ftp.map(|ftp| ftp.giving(ftp.value.0))),
            (Name::ThresholdPace, self.pace.map(|pace| pace.giving(pace.value.0))),
        ];
        let tell = |(name, threshold): (Name, Option<Threshold<f64>>)| {
            let Threshold { value, origin, from, .. } = threshold?;
            Some(Told {
                name,
                value: value.round(),
                text: name.value_text(value, sport, units),
                origin,
                from,
            })
        };
        all.into_iter().filter_map(tell).collect()
    }
}
