//! What the chosen activities add up to, against the period before.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::answers::volume::told::sessions_text;
use crate::judge::volume::Sum;
use crate::judge::windows::{self, VolumeChange};
use crate::model::activity::Sport;
use crate::model::text::listing;
use crate::model::units::{Load, Metres, Seconds, Units};
use crate::model::volume::Tally;

#[derive(Serialize, JsonSchema)]
pub struct ToldSum {
    pub count: usize,
    pub distance_m: Metres,
    duration_s: Seconds,
    load: Load,
    pub distance_text: String,
    pub duration_text: String,
}

impl ToldSum {
    fn of(sum: Sum, sport: Option<Sport>, units: Units) -> ToldSum {
        let sum = sum.rounded();
        ToldSum {
            count: sum.count,
            distance_m: sum.distance,
            duration_s: sum.duration,
            load: sum.load,
            distance_text: units.sport_distance(sport.unwrap_or(Sport::Other), sum.distance),
            duration_text: sum.duration.spoken(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Totals {
    #[serde(flatten)]
    pub sum: ToldSum,
    previous: ToldSum,
    #[serde(flatten)]
    change: VolumeChange,
}

#[derive(Clone, Copy)]
pub enum Period {
    Previous,
    Compared,
    /// In the range, and after the days that are compared.
    Open,
}

/// Those of the range, of its compared part, and of the period before.
#[derive(Default, Clone, Copy)]
struct Sums {
    range: Sum,
    compared: Sum,
    previous: Sum,
}

impl Sums {
    fn add(&mut self, tally: &Tally, period: Period) {
        match period {
            Period::Previous => self.previous.add(tally),
            Period::Open => self.range.add(tally),
            Period::Compared => {
                self.range.add(tally);
                self.compared.add(tally);
            }
        }
    }

    fn told(self, sport: Option<Sport>, units: Units) -> Totals {
        Totals {
            sum: ToldSum::of(self.range, sport, units),
            previous: ToldSum::of(self.previous, sport, units),
            change: windows::volume_change(self.compared, self.previous),
        }
    }
}

#[derive(Default)]
pub struct Tallied {
    all: Sums,
    by_sport: BTreeMap<Sport, Sums>,
}

impl Tallied {
    pub fn add(&mut self, tally: &Tally, period: Period) {
        self.all.add(tally, period);
        self.by_sport.entry(tally.sport).or_default().add(tally, period);
    }

    pub fn count(&self) -> usize {
        self.all.range.count
    }

    pub fn has_open_days(&self) -> bool {
        self.all.range.count > self.all.compared.count
    }

    pub fn totals(&self, sport: Option<Sport>, units: Units) -> Totals {
        self.all.told(sport, units)
    }

    /// `19 runs (231.0 km, 20 h 5 min) and 4 rides (80.6 km, 3 h 8 min)`
    pub fn text(&self, units: Units) -> String {
        let trained = self.by_sport.iter().filter(|(_, sums)| sums.range.count > 0);
        listing(&trained.map(|(sport, sums)| sessions_text(*sport, sums.range, units)).collect::<Vec<_>>())
    }

    pub fn by_sport(&self, units: Units) -> BTreeMap<Sport, Totals> {
        self.by_sport.iter().map(|(sport, sums)| (*sport, sums.told(Some(*sport), units))).collect()
    }
}
