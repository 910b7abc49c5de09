//! A workout with one target for all of it, or with none but to be easy.

use super::aims::{Aim, Range};
use super::asked::is_low;
use super::check::{Check, Reading};
use super::{Finding, Grader};
use crate::judge::activities::{Activity, Sensor, Strain, laps};
use crate::judge::bands;
use crate::model::analysis::{Bout, Grading, Guide};
use crate::model::labels::{Effort, Intensity};
use crate::model::steps::{self, Role};
use crate::model::target::{Feel, Gauge, Target};
use crate::model::units::Seconds;
use crate::model::workout::{Length, Workout, WorkoutType};

/// A recording is the main part of a hard outing if it holds this share of its distance.
const MAIN_PART: f64 = 0.3;
/// "Tempo 8 km" may count the warm-up and the cool-down, so this share of it at the target is enough.
const HARD_SHARE: f64 = 0.5;

fn as_bout(activity: &Activity) -> Bout {
    Bout {
        start: Seconds(0.0),
        duration: activity.paced_time().unwrap_or_default(),
        distance: activity.distance.filter(|_| activity.duration.is_some()),
        grading: activity.grading().unwrap_or(Grading::LEVEL),
        power: activity.sensors.mean_power(),
        heart_rate: activity.mean_hr,
        late_heart_rate: None,
    }
}

fn longest<'a>(parts: &[&'a Activity<'a>]) -> Option<&'a Activity<'a>> {
    parts
        .iter()
        .copied()
        .max_by(|a, b| a.duration.unwrap_or_default().0.total_cmp(&b.duration.unwrap_or_default().0))
}

impl Grader<'_> {
    pub(super) fn as_a_whole(
        &self,
        workout: &Workout,
        parts: &[&Activity],
        target: Target,
    ) -> Option<Finding> {
        let activity = longest(parts)?;
        let aim = match (self.aim(target, activity), target) {
            (Some(Ok(aim)), _) => aim,
            (Some(Err(lack)), _) => return Some(Finding::new(Intensity::Unverified, lack)),
            (None, Target::Effort { name, .. }) => return Some(self.by_feel(activity, name)),
            (None, _) => return None,
        };
        let is_gentle = matches!(workout.kind, WorkoutType::Easy | WorkoutType::Long) || is_low(target);
        let check = Check { activity, aim: &aim, is_gentle, is_part: false };
        let whole = self.on_the_mean(check, workout, parts)?;
        let is_a_cap = matches!(aim.range, Range::Heart(None, _));
        if workout.kind != WorkoutType::Tempo || is_a_cap {
            return Some(whole);
        }
        let check = Check { is_part: true, ..check };
        let marked: Vec<Bout> = parts.iter().flat_map(|part| laps::marked_work(part)).collect();
        if let Some(work) = laps::joined(&marked) {
            return Some(self.finding(check, &work, ""));
        }
        if whole.intensity != Intensity::TooEasy {
            return Some(whole);
        }
        let inside = self.hardest_part(workout, activity, target).map(|part| {
            let length = self.units.length_of(
                activity.sport,
                part.distance.filter(|_| workout.distance.is_some()),
                Some(part.duration),
            );
            self.finding(check, &part, &format!("{} of it at ", length.unwrap_or_default()))
        });
        Some(inside.filter(|inside| inside.intensity != Intensity::TooEasy).unwrap_or(whole))
    }

    /// A mean can hide hard work in an easy day, and a wait with the timer running slows it.
    fn on_the_mean(&self, check: Check, workout: &Workout, parts: &[&Activity]) -> Option<Finding> {
        let mean = mean_of(parts, check.aim, check.is_gentle)?;
        let whole = self.finding(check, &mean, "");
        let instead = match (whole.intensity, check.aim.range, parts) {
            (Intensity::TooEasy, Range::Pace(_), [activity]) => activity
                .moving()
                .map(|duration| self.finding(check, &Bout { duration, ..mean }, "while moving, "))
                .filter(|moving| moving.intensity == Intensity::AsPrescribed),
            (Intensity::AsPrescribed, ..) if is_meant_even(workout) && is_plainly_easy(check) => {
                let part = check.activity.hard_part();
                part.map(|part| Finding::new(Intensity::TooHard, format!("not easy: {part}")))
            }
            _ => None,
        };
        Some(instead.unwrap_or(whole))
    }

    /// A pace in figures is for the whole length, though the outing may be longer.
    fn hardest_part(&self, workout: &Workout, activity: &Activity, target: Target) -> Option<Bout> {
        let share = if target.pace().is_some() { 1.0 } else { HARD_SHARE };
        let length = match workout.target()? {
            Length::Distance(distance) => Length::Distance(distance * share),
            Length::Time(time) => Length::Time(time * share),
        };
        self.search(activity, &Guide { pieces: vec![length], apart: Seconds(0.0) }).bouts.pop()
    }

    /// `4:53/km against 4:50/km`
    fn finding(&self, check: Check, bout: &Bout, opening: &str) -> Finding {
        let reading = match check.reading(bout) {
            Ok(reading) => reading,
            Err(lack) => return Finding::new(Intensity::Unverified, lack),
        };
        let (sport, units) = (check.activity.sport, self.units);
        let (intensity, excuse) = check.verdict(bout, reading);
        let figures = match (check.shown(reading), check.aim.range) {
            (Reading::Heart(rate), Range::Heart(None, cap)) => {
                format!("mean heart rate {} against a cap of {}", rate.0, cap.0)
            }
            (reading, range) => {
                format!("{opening}{} against {}", reading.text(sport, units), range.text(sport, units))
            }
        };
        let basis = check.aim.basis.as_ref().map(|basis| format!(" (by {basis})")).unwrap_or_default();
        let excuse = excuse.map(|excuse| format!(", but {excuse}")).unwrap_or_default();
        Finding::new(intensity, format!("{figures}{basis}{excuse}"))
    }

    fn by_feel(&self, activity: &Activity, asked: Feel) -> Finding {
        let (effort, reason) = activity.effort(self.units);
        let intensity = match (asked, effort) {
            (_, Effort::Unknown) => Intensity::Unverified,
            (Feel::Hard | Feel::AllOut, Effort::Easy) => Intensity::TooEasy,
            (Feel::Easy | Feel::Moderate, Effort::Hard) => Intensity::TooHard,
            _ => Intensity::AsPrescribed,
        };
        Finding::new(intensity, reason)
    }

    /// With no figure, it speaks only of what is plain. None where there is nothing to go by.
    pub(super) fn gently(&self, workout: &Workout, parts: &[&Activity]) -> Option<Finding> {
        let activity = longest(parts)?;
        let is_long = workout.kind == WorkoutType::Long;
        let band = |strain: &Strain| {
            bands::gentle_intensity(strain.gauge, strain.share(), is_long || strain.threshold.is_guess)
        };
        // A fast pace with a quiet heart is fitness, or a tailwind.
        let has_quiet_heart = activity.strains.iter().any(|strain| {
            strain.gauge == Gauge::Hr
                && !strain.threshold.is_estimate()
                && bands::effort(Gauge::Hr, strain.share()) == Effort::Easy
        });
        let telling =
            activity.strains.iter().filter(|strain| !(strain.gauge == Gauge::Pace && has_quiet_heart));
        if let Some(strain) = telling.clone().find(|strain| band(strain) == Intensity::TooHard) {
            return Some(Finding::new(
                Intensity::TooHard,
                format!("not easy: {}", strain.text(activity.sport, self.units)),
            ));
        }
        if let Some(part) = activity.hard_part().filter(|_| is_meant_even(workout)) {
            return Some(Finding::new(Intensity::TooHard, format!("not easy: {part}")));
        }
        if let Some(doubt) = activity
            .sensors
            .doubt_of(Sensor::Heart)
            .filter(|_| activity.strains.iter().all(|strain| strain.gauge != Gauge::Power))
        {
            return Some(Finding::new(Intensity::Unverified, doubt.to_owned()));
        }
        let is_known = telling.clone().any(|strain| !strain.threshold.is_estimate());
        is_known.then_some(Finding { text: None, ..Finding::new(Intensity::AsPrescribed, String::new()) })
    }
}

/// A long run may end fast, and a run of steps may be meant to alternate.
fn is_meant_even(workout: &Workout) -> bool {
    workout.kind != WorkoutType::Long
        && steps::leaves(&workout.steps).iter().all(|leaf| leaf.times == 1 || leaf.step.role == Role::Strides)
}

/// Whether the top of the aim is itself easy, so that no hard work can have been meant.
fn is_plainly_easy(check: Check) -> bool {
    let (gauge, top) = match check.aim.range {
        Range::Heart(_, top) => (Gauge::Hr, top.0),
        Range::Power(_, top) => (Gauge::Power, top.0),
        Range::Pace(paces) => (Gauge::Pace, paces.fastest.metres_per_second()),
    };
    let strain = check.activity.strains.iter().find(|strain| strain.gauge == gauge);
    let band = |strain: &Strain| bands::gentle_intensity(gauge, top / strain.threshold.value, false);
    check.is_gentle
        && strain.is_some_and(|strain| !strain.threshold.is_guess && band(strain) == Intensity::AsPrescribed)
}

/// The whole of an easy outing. Of a hard one in several recordings, its fastest main part.
fn mean_of(parts: &[&Activity], aim: &Aim, is_gentle: bool) -> Option<Bout> {
    let mut bouts: Vec<Bout> = parts.iter().map(|part| as_bout(part)).collect();
    if matches!(aim.range, Range::Pace(_)) && bouts.iter().any(|bout| bout.distance.is_some()) {
        bouts.retain(|bout| bout.distance.is_some());
    }
    let whole = laps::joined(&bouts)?;
    match (aim.range, parts) {
        (Range::Pace(_), _) if !is_gentle => {
            let is_main = |bout: &Bout| {
                bout.distance.zip(whole.distance).is_some_and(|(part, all)| part / all >= MAIN_PART)
            };
            let pace = |bout: &Bout| bout.pace().map_or(f64::MAX, |pace| pace.0);
            bouts.into_iter().filter(is_main).chain([whole]).min_by(|a, b| pace(a).total_cmp(&pace(b)))
        }
        // Coasting pulls a ride's mean below what the legs did, and normalized power says how far.
        (Range::Power(from, _), [ride]) if whole.power < Some(from) => {
            let normalized =
                ride.sensors.normalized_power().filter(|normalized| Some(*normalized) > whole.power);
            Some(Bout { power: normalized.or(whole.power), ..whole })
        }
        _ => Some(whole),
    }
}
