//! What an activity's sensors measured: from its samples, or else from a source's summary.

use std::collections::HashMap;

use super::doubts::{Doubt, Sensor};
use crate::model::activity::{Lap, Recording};
use crate::model::analysis::{Analysis, Best, Bout, Grading, Heart, Power};
use crate::model::measured::Measured;
use crate::model::samples::SamplesId;
use crate::model::units::{Metres, Seconds, Watts};

/// Samples whose timer is this near to the activity's are of the whole of it.
const COVERS_WITHIN: f64 = 0.1;
const COVERS_WITHIN_SECONDS: f64 = 120.0;
/// A distance that is further than this from the samples' has been corrected.
const SAME_DISTANCE_WITHIN: f64 = 0.03;
const ALTIMETER_DRIFT: Metres = Metres(20.0);

#[derive(Debug, Clone, Copy)]
pub struct Sampled<'a> {
    pub id: &'a SamplesId,
    pub analysis: &'a Analysis,
    pub laps: &'a [Lap],
    /// The activity's distance for each metre of the samples. It is 1 unless the distance was corrected.
    pub stretch: f64,
}

impl Sampled<'_> {
    /// With the distances that the activity's own implies.
    pub fn corrected(&self, bouts: &[Bout]) -> Vec<Bout> {
        let corrected =
            |bout: &Bout| Bout { distance: bout.distance.map(|distance| distance * self.stretch), ..*bout };
        bouts.iter().map(corrected).collect()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Sensors<'a> {
    /// The samples that tell of the movement. Two devices may each have had a sensor, so the next two may be another's.
    pub sampled: Option<Sampled<'a>>,
    pub heart: Option<&'a Heart>,
    pub power: Option<&'a Power>,
    /// The timer of samples that are of another length than the activity, where there are no others.
    pub unused: Option<Seconds>,
    pub summary: Measured,
    pub doubts: Vec<Doubt>,
}

impl<'a> Sensors<'a> {
    /// `with_stops` is the elapsed time, where the duration is only the time spent moving.
    pub fn new(
        recordings: &[&'a Recording],
        distance: Option<Metres>,
        (duration, with_stops): (Option<Seconds>, Option<Seconds>),
        analyses: &'a HashMap<SamplesId, Analysis>,
    ) -> Sensors<'a> {
        let is_near = |time: Seconds| {
            duration.is_none_or(|whole| {
                let nearest = time.0.min(with_stops.unwrap_or(whole).0).max(whole.0);
                (time.0 - nearest).abs() <= COVERS_WITHIN_SECONDS.max(whole.0 * COVERS_WITHIN)
            })
        };
        let (mut sensors, mut all) = (Sensors::default(), Vec::new());
        for recording in recordings {
            let is_whole = recording.duration.is_none_or(is_near);
            if is_whole {
                sensors.summary = sensors.summary.or(&recording.measured);
            }
            let Some((id, analysis)) = recording.samples.as_ref().and_then(|id| analyses.get_key_value(id))
            else {
                continue;
            };
            // A file need not mark its pauses, so the samples' timer may lie anywhere up to its elapsed time.
            let has_unmarked_pauses =
                recording.duration < Some(analysis.timer) && recording.elapsed >= Some(analysis.timer);
            if is_near(analysis.timer) || (is_whole && has_unmarked_pauses) {
                all.push(Sampled {
                    id,
                    analysis,
                    laps: &recording.laps,
                    stretch: stretch(distance, analysis),
                });
            } else {
                sensors.unused = Some(analysis.timer);
            }
        }
        sensors.heart = all.iter().filter_map(|sampled| sampled.analysis.heart.as_ref()).reduce(fuller_heart);
        sensors.power = all.iter().find_map(|sampled| sampled.analysis.power.as_ref());
        sensors.sampled = all
            .iter()
            .min_by_key(|sampled| {
                let Sampled { analysis, laps, .. } = sampled;
                (
                    analysis.power.is_none() && sensors.power.is_some(),
                    analysis.distance.is_none(),
                    std::cmp::Reverse(laps.len()),
                )
            })
            .copied();
        sensors.unused = sensors.unused.filter(|_| all.is_empty());
        sensors
    }

    pub fn doubt_of(&self, sensor: Sensor) -> Option<&str> {
        self.doubts.iter().find(|doubt| doubt.withholds == Some(sensor)).map(|doubt| doubt.text.as_str())
    }

    pub fn believes(&self, sensor: Sensor) -> bool {
        self.doubt_of(sensor).is_none()
    }

    pub fn analysis(&self) -> Option<&'a Analysis> {
        self.sampled.map(|sampled| sampled.analysis)
    }

    /// The samples, if their distances are the activity's.
    pub fn as_measured(&self) -> Option<Sampled<'a>> {
        self.sampled.filter(|sampled| sampled.stretch == 1.0)
    }

    pub fn bests(&self) -> impl Iterator<Item = &'a Best> + use<'a> {
        self.as_measured().into_iter().flat_map(|sampled| sampled.analysis.believed_bests())
    }

    pub fn best_powers(&self) -> &[(Seconds, Watts)] {
        self.power.map_or(&self.summary.best_powers, |power| &power.bests)
    }

    pub fn mean_power(&self) -> Option<Watts> {
        self.power.map(|power| power.mean).or(self.summary.mean_power)
    }

    pub fn normalized_power(&self) -> Option<Watts> {
        self.power.and_then(|power| power.normalized).or(self.summary.normalized_power)
    }

    /// The power that stands for the whole: normalized, or else the mean.
    pub fn ride_power(&self) -> Option<Watts> {
        self.normalized_power().or(self.mean_power()).filter(|power| (20.0..1000.0).contains(&power.0))
    }

    pub fn ascent(&self) -> Option<Metres> {
        self.summary
            .ascent
            .or(self.analysis().and_then(|analysis| analysis.terrain).map(|terrain| terrain.ascent))
    }

    /// None where a source, which may have a map to go by, found far less climbing than the device did.
    pub fn sampled_grading(&self) -> Option<Grading> {
        let terrain = self.analysis()?.terrain?;
        let is_overruled =
            self.summary.ascent.is_some_and(|ascent| terrain.ascent > ascent * 2.0 + ALTIMETER_DRIFT);
        (!is_overruled).then_some(terrain.grading)
    }
}

fn stretch(distance: Option<Metres>, analysis: &Analysis) -> f64 {
    let stretch = distance.zip(analysis.distance).map(|(whole, sampled)| whole / sampled);
    stretch.filter(|stretch| (stretch - 1.0).abs() > SAME_DISTANCE_WITHIN).unwrap_or(1.0)
}

/// The first, unless the other has much more of the time.
fn fuller_heart<'a>(first: &'a Heart, other: &'a Heart) -> &'a Heart {
    if other.time() / first.time() > 1.2 { other } else { first }
}
