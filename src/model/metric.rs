//! Daily values: what the watch measures, and what training adds up to.

use serde::{Deserialize, Serialize};

use super::day::{Day, Moment};
use super::source::Source;
use super::units::{Unit, Units, round};
use super::words;

words!(Metric {
    RestingHr = "resting_hr",
    Hrv = "hrv",
    SleepHours = "sleep_hours",
    NapHours = "nap_hours",
    SleepScore = "sleep_score",
    Stress = "stress",
    BodyBattery = "body_battery",
    Steps = "steps",
    Weight = "weight",
    Vo2max = "vo2max",
    Load = "load",
    Ctl = "ctl",
    Atl = "atl",
    Tsb = "tsb",
    RunDistance = "run_distance",
    TrainingMinutes = "training_minutes",
    RideDistance = "ride_distance",
    SwimDistance = "swim_distance",
    Ascent = "ascent",
    Efficiency = "efficiency",
    Rpe = "rpe",
});

impl Metric {
    pub const WELLNESS: [Metric; 10] = [
        Metric::RestingHr,
        Metric::Hrv,
        Metric::SleepHours,
        Metric::NapHours,
        Metric::SleepScore,
        Metric::Stress,
        Metric::BodyBattery,
        Metric::Steps,
        Metric::Weight,
        Metric::Vo2max,
    ];

    pub fn is_wellness(self) -> bool {
        Metric::WELLNESS.contains(&self)
    }

    pub fn title(self) -> &'static str {
        match self {
            Metric::RestingHr => "resting heart rate",
            Metric::Hrv => "HRV",
            Metric::SleepHours => "sleep",
            Metric::NapHours => "naps",
            Metric::SleepScore => "sleep score",
            Metric::Stress => "stress",
            Metric::BodyBattery => "Body Battery",
            Metric::Steps => "steps",
            Metric::Weight => "weight",
            Metric::Vo2max => "VO2max",
            Metric::Load => "load",
            Metric::Ctl => "fitness (CTL)",
            Metric::Atl => "fatigue (ATL)",
            Metric::Tsb => "form (TSB)",
            Metric::RunDistance => "run distance",
            Metric::TrainingMinutes => "training time",
            Metric::RideDistance => "ride distance",
            Metric::SwimDistance => "swim distance",
            Metric::Ascent => "ascent",
            Metric::Efficiency => "efficiency on easy runs",
            Metric::Rpe => "felt effort (RPE)",
        }
    }

    pub fn unit(self, units: Units) -> &'static str {
        match self {
            Metric::RestingHr => "bpm",
            Metric::Hrv => "ms",
            Metric::SleepHours | Metric::NapHours => "h",
            Metric::SleepScore | Metric::Stress | Metric::BodyBattery => "of 100",
            Metric::Steps => "steps",
            Metric::Weight => "kg",
            Metric::Vo2max => "ml/kg/min",
            Metric::Load | Metric::Ctl | Metric::Atl | Metric::Tsb => "load points",
            Metric::RunDistance | Metric::RideDistance => units.road.into(),
            Metric::SwimDistance => units.pool.into(),
            Metric::Ascent => units.for_height().1,
            Metric::Efficiency => "m/beat",
            Metric::Rpe => "of 10",
            Metric::TrainingMinutes => "min",
        }
    }

    /// Whether it is what a day's training adds up to, and so zero on a day off.
    pub fn is_amount(self) -> bool {
        use Metric::{Ascent, Load, RideDistance, RunDistance, SwimDistance, TrainingMinutes};
        matches!(self, Load | RunDistance | RideDistance | SwimDistance | Ascent | TrainingMinutes)
    }

    /// None where neither direction is better as such.
    pub fn more_is_better(self) -> Option<bool> {
        match self {
            Metric::Hrv | Metric::SleepHours | Metric::SleepScore | Metric::BodyBattery => Some(true),
            Metric::Vo2max | Metric::Ctl | Metric::Efficiency => Some(true),
            Metric::RestingHr | Metric::Stress => Some(false),
            _ => None,
        }
    }

    /// How many a person is shown. Figures have one more.
    pub fn decimals(self) -> i32 {
        if self == Metric::Efficiency { 2 } else { 1 }
    }

    /// `54 to 69 ms`
    pub fn range_text(self, (low, high): (f64, f64), units: Units) -> String {
        let decimals = if high < 20.0 || matches!(self, Metric::Weight | Metric::Vo2max) { 1 } else { 0 };
        format!("{} to {} {}", round(low.max(0.0), decimals), round(high, decimals), self.unit(units))
    }

    /// `52 bpm`, with pounds beside kilograms for an athlete who counts in miles.
    pub fn text(self, value: f64, units: Units) -> String {
        const POUNDS_PER_KG: f64 = 2.204_622_6;
        let plain = format!("{} {}", round(value, self.decimals()), self.unit(units));
        match (self, units.road) {
            (Metric::Weight, Unit::Mi) => format!("{plain} ({:.1} lb)", value * POUNDS_PER_KG),
            _ => plain,
        }
    }
}

words! {
    /// Another way of measuring a metric, whose values cannot be held against the usual ones.
    Method { Sdnn = "sdnn", Cycling = "cycling" }
}

words! {
    /// Makers measure HRV at other hours and by other sums, so each has a scale of its own.
    Scale { Garmin = "garmin", Intervals = "intervals", Whoop = "whoop", Table = "table", Sdnn = "sdnn" }
}

impl Scale {
    pub fn of(source: Source, method: Option<Method>) -> Scale {
        match (source, method) {
            (_, Some(Method::Sdnn)) => Scale::Sdnn,
            (Source::Intervals, _) => Scale::Intervals,
            (Source::Whoop, _) => Scale::Whoop,
            (Source::Daily, _) => Scale::Table,
            _ => Scale::Garmin,
        }
    }
}

/// A fact: one wellness metric on one day. Sleep and HRV belong to the day of waking.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub metric: Metric,
    pub day: Day,
    pub value: f64,
    /// Whether the day or night that it covers was whole.
    pub finished: bool,
    /// The end of what it covers, where the source says.
    pub until: Option<Moment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// The judge sets this on HRV, where the athlete has more than one scale of it.
    #[serde(skip)]
    pub scale: Option<Scale>,
}

impl Reading {
    /// The values that were measured, by metric: sources write zero or less for none.
    pub fn all_of(
        day: Day,
        finished: bool,
        until: Option<Moment>,
        values: &[(Metric, Option<f64>)],
    ) -> Vec<Reading> {
        let mut readings = Vec::new();
        for &(metric, value) in values {
            if let Some(value) = value.filter(|value| *value > 0.0 && *value < 1e9) {
                readings.push(Reading { metric, day, value, finished, until, method: None, scale: None });
            }
        }
        readings.sort_by_key(|reading| reading.metric);
        readings
    }

    /// The value by the usual way of measuring or, with none, by the other.
    pub fn either(
        day: Day,
        metric: Metric,
        usual: Option<f64>,
        other: (Method, Option<f64>),
    ) -> Option<Reading> {
        let of = |value| Reading::all_of(day, true, None, &[(metric, value)]).pop();
        of(usual).or(of(other.1).map(|reading| Reading { method: Some(other.0), ..reading }))
    }
}

/// A metric's usable values, oldest first, one a day at most.
pub type Series = Vec<(Day, f64)>;
