//! The zones that a day's thresholds give, spelt out. Readers call this for the day that the caller chose.

use super::thresholds::zones;
use crate::model::activity::Sport;
use crate::model::target::Gauge;
use crate::model::thresholds::{Floors, Origin, Thresholds};
use crate::model::units::{Pace, Units, Watts};
use crate::model::workout::PaceTarget;
use crate::model::zones::{Zone, ZoneSet};

const POWER_ZONES: u8 = 7;
const PACE_ZONES: u8 = 5;

pub fn of(sport: Sport, thresholds: &Thresholds, units: Units) -> Vec<ZoneSet> {
    let set = |of, origin: Origin, zones| ZoneSet { sport, of, origin, zones };
    let Thresholds { floors, ftp, pace, .. } = thresholds;
    let sets = [
        Some(set(Gauge::Hr, floors.origin, by_heart(floors.value))),
        ftp.map(|ftp| set(Gauge::Power, ftp.origin, by_power(ftp.value))),
        pace.map(|pace| set(Gauge::Pace, pace.origin, by_pace(pace.value, sport, units))),
    ];
    sets.into_iter().flatten().collect()
}

/// A value that equals a floor is in the zone above it.
fn from_floor(floor: u16, next: Option<u16>, unit: &str) -> String {
    match next {
        None => format!("{floor} {unit} or more"),
        Some(next) if floor == 0 => format!("under {next} {unit}"),
        Some(next) => format!("{floor}-{} {unit}", next.saturating_sub(1)),
    }
}

fn by_heart(floors: Floors) -> Vec<Zone> {
    let zone = |(zone, floor): (u8, u8)| {
        let next = floors.get(usize::from(zone)).map(|next| u16::from(*next));
        Zone { zone, from_bpm: Some(floor), from_w: None, text: from_floor(floor.into(), next, "bpm") }
    };
    (1..).zip(floors).map(zone).collect()
}

fn by_power(ftp: Watts) -> Vec<Zone> {
    let floor = |zone: u8| (ftp.0 * zones::power(&(zone..=zone)).start()).round() as u16;
    let zone = |zone: u8| {
        let next = (zone < POWER_ZONES).then(|| floor(zone + 1));
        Zone { zone, from_bpm: None, from_w: Some(floor(zone)), text: from_floor(floor(zone), next, "W") }
    };
    (1..=POWER_ZONES).map(zone).collect()
}

fn by_pace(threshold: Pace, sport: Sport, units: Units) -> Vec<Zone> {
    let zone = |zone: u8| {
        let speeds = zones::speed(&(zone..=zone));
        let (fastest, slowest) = (threshold * speeds.end().recip(), threshold * speeds.start().recip());
        let text = match zone {
            1 => format!("slower than {}", units.sport_pace(sport, fastest)),
            PACE_ZONES => format!("faster than {}", units.sport_pace(sport, slowest)),
            _ => PaceTarget { fastest, slowest: Some(slowest) }.text(sport, units),
        };
        Zone { zone, from_bpm: None, from_w: None, text }
    };
    (1..=PACE_ZONES).map(zone).collect()
}
