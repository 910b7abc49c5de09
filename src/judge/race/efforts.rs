//! What one run shows of racing fitness: the whole of it, and its best part.

use super::models;
use crate::judge::activities::{Activity, Sensor};
use crate::judge::bands;
use crate::model::activity::Sport;
use crate::model::analysis::Grading;
use crate::model::units::{Bpm, HALF_MARATHON, MARATHON, MILE, Metres, Pace, Seconds};

const SHORTEST_EFFORT: Metres = Metres(1500.0);
/// Slower than this, the VDOT equations no longer describe running.
const SLOWEST_EFFORT: Pace = Pace(660.0);

#[derive(Debug, Clone, Copy)]
pub struct Effort<'a> {
    pub activity: &'a Activity<'a>,
    /// It is a best effort inside the run, and not the whole.
    pub is_part: bool,
    pub distance: Metres,
    pub duration: Seconds,
    /// What the same work would have taken on level ground, with no rest.
    pub level_time: Seconds,
    pub heart_rate: Option<Bpm>,
    pub vdot: f64,
    /// What it shows today: credited for a low heart rate, and faded by age.
    pub worth: f64,
    pub hard: bool,
}

impl<'a> Effort<'a> {
    /// None for one that is too short or too slow to tell anything.
    fn new(
        activity: &'a Activity<'a>,
        distance: Metres,
        duration: Seconds,
        level_time: Seconds,
    ) -> Option<Effort<'a>> {
        if distance < SHORTEST_EFFORT || Pace::of(distance, duration) > SLOWEST_EFFORT {
            return None;
        }
        let vdot = models::vdot(distance, level_time);
        let (heart_rate, hard) = (activity.believed_hr(), activity.race);
        Some(Effort {
            activity,
            is_part: false,
            distance,
            duration,
            level_time,
            heart_rate,
            vdot,
            worth: vdot,
            hard,
        })
    }

    /// A watch measures a road race a little long.
    pub fn is_race_distance(&self) -> bool {
        let standard =
            [Metres(5000.0), Metres(10_000.0), Metres(15_000.0), MILE * 10.0, HALF_MARATHON, MARATHON];
        standard.into_iter().any(|standard| (0.985..=1.035).contains(&(self.distance / standard)))
    }

    pub fn pace(&self) -> Pace {
        Pace::of(self.distance, self.level_time)
    }

    pub fn is_indoors(&self) -> bool {
        self.activity.kind.is_indoors()
    }
}

fn on_the_level(time: Seconds, grading: Grading) -> Seconds {
    time * bands::telling(grading).factor().recip()
}

/// Where nothing better is known, a run that ends far below its start is graded as one even slope.
fn grading(run: &Activity) -> Grading {
    let by_fall = || {
        let summary = &run.sensors.summary;
        let fall = summary.descent?.0 - summary.ascent.unwrap_or_default().0;
        (fall > 0.0).then_some(Grading::of_gradient((-fall / run.distance?.0).max(-0.1)))
    };
    run.grading().or_else(by_fall).unwrap_or(Grading::LEVEL)
}

/// A rest makes what follows it faster. With samples the clock runs through it, and the bests show the rest.
fn whole<'a>(run: &'a Activity<'a>) -> Option<Effort<'a>> {
    let (distance, duration) = (run.distance?, run.duration?);
    let time = run.time_with_rests().filter(|_| run.sensors.sampled.is_some()).unwrap_or(duration);
    Effort::new(run, distance, duration, on_the_level(time, grading(run)))
}

/// A summary cannot tell one stop at a café from a rest after each repeat. So a paused run is timed with its rests only
/// if it would outdo the best run with no pause: at all if that was over a race's distance, else by more than `margin`.
pub fn charge_for_rests(efforts: &mut [Effort], margin: f64) {
    let unpaused = efforts.iter().filter(|effort| effort.activity.time_with_rests().is_none());
    let ceiling = match unpaused.max_by(|a, b| a.vdot.total_cmp(&b.vdot)) {
        Some(best) if best.activity.race || best.is_race_distance() => best.vdot,
        Some(best) => best.vdot * margin,
        None => 0.0,
    };
    for effort in efforts.iter_mut().filter(|effort| effort.vdot > ceiling) {
        if let Some(elapsed) = effort.activity.time_with_rests() {
            effort.level_time = on_the_level(elapsed, grading(effort.activity));
            effort.vdot = models::vdot(effort.distance, effort.level_time);
            effort.worth = effort.vdot;
        }
    }
}

/// Every whole run that could be evidence, in order, before any is doubted or weighed.
pub fn runs<'a>(activities: &'a [Activity<'a>]) -> Vec<Effort<'a>> {
    let is_measured = |run: &&Activity| run.sport == Sport::Run && run.sensors.believes(Sensor::Distance);
    activities.iter().filter(is_measured).filter_map(whole).collect()
}

/// The best effort inside a run, if it shows more than the whole does.
pub fn best_part<'a>(whole: &Effort<'a>) -> Option<Effort<'a>> {
    let (run, sensors) = (whole.activity, &whole.activity.sensors);
    let part = |distance: Metres, time: Seconds, grading: Grading, heart_rate: Option<Bpm>| {
        let effort = Effort::new(run, distance, time, on_the_level(time, grading))?;
        Some(Effort {
            is_part: true,
            heart_rate: heart_rate.filter(|_| sensors.believes(Sensor::Heart)),
            ..effort
        })
    };
    let level_or = |grading: Grading| if run.grading().is_some() { grading } else { Grading::LEVEL };
    let sampled = sensors
        .bests()
        .filter_map(|best| part(best.distance, best.time, level_or(best.grading), best.heart_rate));
    // A source's best splits leave pauses out, and may be all downhill.
    let is_plain = sensors.sampled.is_none()
        && run.time_with_rests().is_none()
        && whole.level_time == whole.duration
        && !run.is_hilly();
    let of_source = if is_plain { sensors.summary.best_times.as_slice() } else { &[] };
    let of_source =
        of_source.iter().filter_map(|(distance, time)| part(*distance, *time, Grading::LEVEL, None));
    let parts = sampled
        .chain(of_source)
        .filter(|part| part.vdot > whole.vdot && whole.distance / part.distance > 1.035);
    parts.max_by(|a, b| a.vdot.total_cmp(&b.vdot))
}
