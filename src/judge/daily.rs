//! What a day's training adds up to, besides its load.

use super::activities::{Activity, Sensor};
use crate::model::activity::Sport;
use crate::model::units::{MINUTE, Metres, Seconds};

/// In a shorter run the heart has not caught up with the legs.
const SHORTEST_FOR_EFFICIENCY: Seconds = Seconds(15.0 * 60.0);

#[derive(Debug, Clone, Copy, Default)]
pub struct Sums {
    pub time: Seconds,
    pub run: Metres,
    pub ride: Metres,
    pub swim: Metres,
    pub ascent: Metres,
    /// Of the runs that tell of efficiency: how far they would have gone on the level, and their heartbeats.
    level_distance: Metres,
    beats: f64,
}

impl Sums {
    /// `share` is the part of the activity that fell on this day.
    pub fn add(&mut self, activity: &Activity, share: f64) {
        let distance = activity.distance.unwrap_or_default() * share;
        match activity.sport {
            Sport::Run => self.run = self.run + distance,
            Sport::Ride => self.ride = self.ride + distance,
            Sport::Swim => self.swim = self.swim + distance,
            Sport::Walk | Sport::Strength | Sport::Other => {}
        }
        self.time = self.time + activity.duration.unwrap_or_default() * share;
        self.ascent = self.ascent + activity.sensors.ascent().unwrap_or_default() * share;
        if let Some((level_distance, beats)) = easy_running(activity) {
            self.level_distance = self.level_distance + level_distance * share;
            self.beats += beats * share;
        }
    }

    /// In metres for each heartbeat.
    pub fn efficiency(&self) -> Option<f64> {
        (self.beats > 0.0).then(|| self.level_distance.0 / self.beats)
    }
}

/// None unless it is an easy run whose pace can be held against another's. A treadmill's distance is a guess.
fn easy_running(run: &Activity) -> Option<(Metres, f64)> {
    let duration = run.duration.filter(|duration| *duration >= SHORTEST_FOR_EFFICIENCY)?;
    let is_comparable = run.sport == Sport::Run
        && run.sensors.believes(Sensor::Distance)
        && !run.kind.is_indoors()
        && !run.may_be_slowed();
    if !is_comparable || !run.is_easy() {
        return None;
    }
    let level_distance = Metres(run.level_pace()?.metres_per_second() * duration.0);
    Some((level_distance, run.believed_hr()?.0 * (duration / MINUTE)))
}
