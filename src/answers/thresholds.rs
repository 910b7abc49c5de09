//! The thresholds that hold today, and those that were typed.

use anyhow::Result;
use serde::Serialize;

use super::View;
use crate::model::activity::Sport;
use crate::model::day::Day;
use crate::model::thresholds::{Floors, Origin, ThresholdId, Thresholds, Told, Typed};

#[derive(Serialize)]
pub struct ThresholdList {
    pub sports: Vec<OfSport>,
    /// In the order in which they were typed.
    pub typed: Vec<Entry>,
}

#[derive(Serialize)]
pub struct OfSport {
    pub sport: Sport,
    pub thresholds: Vec<Told>,
    /// The lowest heart rates of zones 1 to 5.
    pub hr_zone_floors: Floors,
    pub hr_zones_origin: Origin,
}

#[derive(Serialize)]
pub struct Entry {
    pub id: ThresholdId,
    /// None for all sports.
    pub sport: Option<Sport>,
    pub from: Day,
    pub text: String,
}

impl View<'_> {
    pub fn thresholds(&self) -> Result<ThresholdList> {
        let mut sports = Vec::new();
        for sport in [Sport::Run, Sport::Ride, Sport::Swim] {
            if let Some(row) = self.rows.about_on_or_before::<Thresholds>(sport.into(), self.today)? {
                let floors = row.detail.floors;
                let thresholds = row.detail.told(sport, self.units);
                sports.push(OfSport {
                    sport,
                    thresholds,
                    hr_zone_floors: floors.value,
                    hr_zones_origin: floors.origin,
                });
            }
        }
        let entry = |(id, typed): (ThresholdId, Typed)| Entry {
            id,
            sport: typed.sport,
            from: typed.from,
            text: typed.text(self.units),
        };
        Ok(ThresholdList { sports, typed: self.rows.typed_thresholds()?.into_iter().map(entry).collect() })
    }
}
