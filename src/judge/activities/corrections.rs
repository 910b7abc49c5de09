//! Where the records of one outing disagree, which of them holds the athlete's correction.

use chrono::TimeDelta;

use crate::judge::trust;
use crate::model::activity::{Recording, Sport};
use crate::model::day::Day;
use crate::model::source::{Nature, Source};
use crate::model::units::{KILOMETRE, MILE, Metres, YARD};

/// Figures this close differ only by a table's rounding.
const SAME_WITHIN: f64 = 0.01;
const ROUNDED_METRES: f64 = 20.0;
const ROUNDED_SECONDS: f64 = 60.0;
const SAME_START: TimeDelta = TimeDelta::minutes(1);

/// The recordings of one outing, the most trusted first.
pub struct Versions<'r, 'a> {
    pub recordings: &'r [&'a Recording],
    /// How far each imported file reaches, in the order of import.
    pub file_reach: &'r [(Source, Day)],
}

fn is_near(a: f64, b: f64, rounding: f64) -> bool {
    (a - b).abs() <= rounding.max(a.max(b) * SAME_WITHIN)
}

/// Shorter in distance, and even with its stops shorter in time.
fn was_cropped(copy: &Recording, whole: &Recording) -> bool {
    let is_less = |own: f64, its: f64, rounding| own < its && !is_near(own, its, rounding);
    copy.elapsed.zip(whole.duration).is_some_and(|(own, its)| is_less(own.0, its.0, ROUNDED_SECONDS))
        && copy.distance.zip(whole.distance).is_none_or(|(own, its)| is_less(own.0, its.0, ROUNDED_METRES))
}

impl<'a> Versions<'_, 'a> {
    pub fn distance(&self) -> Option<Metres> {
        // A table that was read in the wrong unit corrects nothing.
        let slips = [1.0, MILE / KILOMETRE, KILOMETRE / MILE];
        let is_swim = self.recordings.iter().any(|recording| recording.sport == Sport::Swim);
        let pool_slips = if is_swim { [YARD.0, YARD.0.recip()] } else { [1.0; 2] };
        let agree = |a: Metres, b: Metres| {
            slips.iter().chain(&pool_slips).any(|slip| is_near(a.0 * slip, b.0, ROUNDED_METRES))
        };
        self.standing(|recording| recording.distance.filter(|_| self.has_a_say(recording)), agree)?.distance
    }

    /// A relay's archive may hold a phone's recording, or a copy from before the watch's was put right. So its
    /// distance is a correction only after a crop, or against the very file that it was made from.
    fn has_a_say(&self, recording: &Recording) -> bool {
        let Some(trusted) = self.recordings.iter().find(|trusted| trusted.distance.is_some()) else {
            return true;
        };
        let apart = recording.start.utc().zip(trusted.start.utc()).map(|(own, its)| (own - its).abs());
        let is_its_file =
            trusted.source.nature() == Nature::DeviceFile && apart.is_some_and(|apart| apart <= SAME_START);
        recording.source.nature() != Nature::RelayArchive
            || recording.source == trusted.source
            || is_its_file
            || was_cropped(recording, trusted)
    }

    /// The recording whose duration stands. A moving time is shorter by nature, so it corrects only after a crop.
    pub fn timing(&self) -> Option<&'a Recording> {
        let trusted = self.recordings.iter().find(|recording| recording.duration.is_some())?;
        let duration = |recording: &Recording| {
            let is_alike = trusted.timed_by_motion || !recording.timed_by_motion;
            recording.duration.filter(|_| is_alike || was_cropped(recording, trusted))
        };
        self.standing(duration, |a, b| is_near(a.0, b.0, ROUNDED_SECONDS))
    }

    /// The recording whose sport stands.
    pub fn naming_the_sport(&self) -> Option<&'a Recording> {
        let named = |recording: &Recording| trust::names_its_sport(recording).then_some(recording.sport);
        self.standing(named, |a, b| a == b)
    }

    /// The most trusted recording that has a value, unless another holds a correction of it.
    fn standing<T: Copy>(
        &self,
        value: impl Fn(&Recording) -> Option<T>,
        agree: impl Fn(T, T) -> bool,
    ) -> Option<&'a Recording> {
        let (trusted, held) =
            self.recordings.iter().find_map(|recording| Some((*recording, value(recording)?)))?;
        let of_sources = |is_one: &dyn Fn(Source) -> bool, wanted: T| {
            let mut theirs = self.recordings.iter().filter(|recording| is_one(recording.source));
            theirs.any(|recording| value(recording).is_some_and(|own| agree(own, wanted)))
        };
        let is_as_recorded = |wanted: T| of_sources(&|source| source.nature() == Nature::DeviceFile, wanted);
        let corrects = |other: &&Recording| {
            let Some(own) = value(other) else { return false };
            // A source that also has the trusted value holds two devices' records, and no correction.
            let differs = trust::holds_corrections(other.source)
                && !other.is_typed()
                && !of_sources(&|source| source == other.source, held);
            differs
                && !is_as_recorded(own)
                && (is_as_recorded(held) || self.is_later(other.source, trusted.source))
        };
        Some(self.recordings.iter().copied().find(corrects).unwrap_or(trusted))
    }

    /// Whether one source's files reach further than another's, or as far and came later. An account is always current.
    fn is_later(&self, source: Source, than: Source) -> bool {
        let edition = |source: Source| {
            let files = self.file_reach.iter().enumerate().filter(|(_, (of, _))| *of == source);
            files.map(|(place, (_, day))| (*day, place)).max()
        };
        !than.is_account() && edition(source) > edition(than)
    }
}
