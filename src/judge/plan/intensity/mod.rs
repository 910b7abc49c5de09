//! Was the workout run at the prescribed pace, and under the heart-rate cap?

use super::outing::Outing;
use crate::judge::activities::Activity;
use crate::judge::bands;
use crate::model::activity::{Lap, LapRole};
use crate::model::judgment::RepeatResult;
use crate::model::labels::Intensity;
use crate::model::units::{Bpm, Metres, Pace, Seconds, Units};
use crate::model::workout::{Length, PaceTarget, Repeats, Workout, WorkoutType};

/// A lap is one of the prescribed repeats if its length is this close.
const REPEAT_LENGTH_WITHIN: f64 = 0.15;
/// Shorter laps are the seconds between the last step and the stop button.
const LEAST_LAP: Seconds = Seconds(15.0);

pub struct Finding {
    pub intensity: Intensity,
    /// A clause for the verdict's reason.
    pub text: String,
    pub repeats: Vec<RepeatResult>,
    pub needs_laps: bool,
}

impl Finding {
    fn new(intensity: Intensity, text: String) -> Finding {
        Finding { intensity, text, repeats: Vec::new(), needs_laps: false }
    }
}

/// Whether nothing says that the outing was too hard or too easy for the workout.
pub fn suits(workout: &Workout, outing: &Outing) -> bool {
    judge(workout, outing, Units::METRIC).is_none_or(|finding| !finding.intensity.is_off_target())
}

/// None where neither a pace nor a cap is prescribed. With both, the graver finding stands.
pub fn judge(workout: &Workout, outing: &Outing, units: Units) -> Option<Finding> {
    let by_pace = workout.pace.map(|target| against_pace(workout, target, outing, units));
    let by_heart = workout.max_hr.map(|cap| against_cap(cap, outing));
    let gravity = |finding: &Finding| match finding.intensity {
        Intensity::TooHard => 3,
        Intensity::TooEasy => 2,
        Intensity::Unverified => 1,
        Intensity::AsPrescribed => 0,
    };
    by_heart.into_iter().chain(by_pace).max_by_key(gravity)
}

fn against_cap(cap: Bpm, outing: &Outing) -> Finding {
    let weighted = outing
        .parts
        .iter()
        .filter_map(|part| Some((part.mean_hr?.0, part.duration.map_or(1.0, |duration| duration.0))));
    let (beats, time) =
        weighted.fold((0.0, 0.0), |(beats, time), (rate, long)| (beats + rate * long, time + long));
    if time == 0.0 {
        return Finding::new(Intensity::Unverified, "no heart rate to hold against the cap".to_owned());
    }
    let band = |mean| bands::heart_rate_intensity(Bpm(mean), cap);
    let text = format!("mean heart rate {} against a cap of {}", bands::shown(beats / time, 0, band), cap.0);
    Finding::new(band(beats / time), text)
}

fn against_pace(workout: &Workout, target: PaceTarget, outing: &Outing, units: Units) -> Finding {
    let easy_day = matches!(workout.kind, WorkoutType::Easy | WorkoutType::Long);
    let band = |pace| bands::pace_intensity(pace, target, easy_day);
    let (prescribed, told) =
        (target.text(workout.sport, units), |pace| units.sport_pace(workout.sport, pace));
    let in_parts = workout.paced_in_parts || workout.kind == WorkoutType::Intervals;
    let work = if in_parts || workout.kind == WorkoutType::Tempo {
        work_paces(outing, workout.repeats)
    } else {
        Vec::new()
    };
    if work.is_empty() && in_parts {
        let text = "no work laps to check the pace on".to_owned();
        let needs_laps = outing.parts.iter().any(|part| part.laps().is_empty());
        return Finding { needs_laps, ..Finding::new(Intensity::Unverified, text) };
    }
    if work.len() > 1 {
        let repeats: Vec<_> =
            work.iter().map(|&pace| RepeatResult { pace_text: told(pace), intensity: band(pace) }).collect();
        let count = |label| repeats.iter().filter(|repeat| repeat.intensity == label).count();
        let intensity = match count(Intensity::AsPrescribed) {
            on_pace if on_pace * 2 > repeats.len() => Intensity::AsPrescribed,
            _ if count(Intensity::TooHard) > count(Intensity::TooEasy) => Intensity::TooHard,
            _ => Intensity::TooEasy,
        };
        let text = format!("{} of {} repeats at {prescribed}", count(Intensity::AsPrescribed), repeats.len());
        return Finding { repeats, ..Finding::new(intensity, text) };
    }
    match work.first().copied().or_else(|| steady_pace(outing, easy_day)) {
        Some(pace) => Finding::new(band(pace), format!("{} against {prescribed}", told(pace))),
        None => Finding::new(Intensity::Unverified, "no pace was recorded".to_owned()),
    }
}

/// The mean of an easy outing; of a hard one in several recordings, the mean of its main, fast part.
fn steady_pace(outing: &Outing, easy_day: bool) -> Option<Pace> {
    let measured: Vec<(Metres, Seconds)> =
        outing.parts.iter().filter_map(|part| part.distance.zip(part.duration)).collect();
    let whole = measured.iter().copied().reduce(|a, b| (a.0 + b.0, a.1 + b.1))?;
    let main = measured.iter().filter(|part| !easy_day && part.0 / whole.0 >= 0.3);
    let paces = main.chain([&whole]).map(|&(distance, duration)| Pace::of(distance, duration));
    paces.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// The pace of each piece of work, in order. Empty where the laps do not show which they are.
fn work_paces(outing: &Outing, repeats: Option<Repeats>) -> Vec<Pace> {
    let is_repeat = |&(distance, duration): &(Metres, Seconds)| {
        let share = repeats.map(|repeats| match repeats.each {
            Length::Distance(each) => distance / each,
            Length::Time(each) => duration / each,
        });
        share.is_some_and(|share| (share - 1.0).abs() <= REPEAT_LENGTH_WITHIN)
    };
    let marked: Vec<_> = outing.parts.iter().flat_map(|part| marked_work(part.laps())).collect();
    let mut work = marked;
    if work.iter().any(is_repeat) {
        work.retain(is_repeat);
    }
    if let Some(repeats) = repeats
        && work.is_empty()
    {
        // With the lap button, recoveries are laps too: the repeats are the fastest of the right length.
        let pressed = outing.parts.iter().flat_map(|part| pressed_laps(part)).filter(is_repeat);
        let mut pressed: Vec<(usize, (Metres, Seconds))> = pressed.enumerate().collect();
        pressed.sort_by(|a, b| Pace::of(a.1.0, a.1.1).0.total_cmp(&Pace::of(b.1.0, b.1.1).0));
        pressed.truncate(repeats.count);
        pressed.sort_by_key(|lap| lap.0);
        work = pressed.into_iter().map(|lap| lap.1).collect();
    }
    work.into_iter().map(|(distance, duration)| Pace::of(distance, duration)).collect()
}

/// The work steps of a structured workout. A free run calls every lap work, which says nothing.
fn marked_work(laps: &[Lap]) -> Vec<(Metres, Seconds)> {
    if laps.iter().all(|lap| lap.role == LapRole::Work) {
        return Vec::new();
    }
    let has_steps = laps.iter().any(|lap| lap.step.is_some());
    let steps = laps.chunk_by(|a, b| a.role == b.role && a.step == b.step);
    let work = steps.filter(|step| step[0].role == LapRole::Work && (step[0].step.is_some() || !has_steps));
    let total = |step: &[Lap]| {
        step.iter().filter_map(|lap| lap.distance.zip(lap.duration)).reduce(|a, b| (a.0 + b.0, a.1 + b.1))
    };
    work.filter_map(total).filter(|step| step.1 >= LEAST_LAP).collect()
}

/// The laps of a recording, unless they are all auto-laps, which cut across the repeats.
fn pressed_laps(activity: &Activity) -> Vec<(Metres, Seconds)> {
    let laps: Vec<_> = activity.laps().iter().filter_map(|lap| lap.distance.zip(lap.duration)).collect();
    let whole = &laps[..laps.len().saturating_sub(1)];
    let automatic = whole.iter().all(|lap| (lap.0.0 - laps[0].0.0).abs() < 1.0);
    if automatic { Vec::new() } else { laps }
}
