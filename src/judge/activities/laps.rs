//! What an activity's laps say of its work.

use super::Activity;
use crate::judge::stats::median;
use crate::model::activity::{Lap, LapRole, Sport};
use crate::model::activity_type::ActivityType;
use crate::model::analysis::{Bout, Grading};
use crate::model::units::{Bpm, Measure, Seconds, Watts, sum_known};

/// Shorter laps are skipped steps, and the seconds between the last step and the stop button.
const LEAST_LAP: Seconds = Seconds(12.0);
/// A lap is work if the laps either side of it are this much easier, and it is not far below the usual work.
const RECOVERY_BELOW: f64 = 0.87;
const WEAKEST_WORK: f64 = 0.75;
/// The first or last lap has one neighbour, so it must also be much like another piece of work.
const ALIKE_WITHIN: f64 = 0.15;

/// A lap or, where auto-lap has cut a step of a workout into several, all of those.
#[derive(Clone, Copy)]
struct Piece {
    role: LapRole,
    is_a_step: bool,
    bout: Bout,
}

/// Each lap's own figures, with the terrain and the power from the samples where it lacks them.
pub fn as_bouts(activity: &Activity) -> Vec<Bout> {
    let laps = activity.laps();
    let sampled = activity.sensors.sampled.filter(|sampled| sampled.laps.len() == laps.len());
    let stretch = sampled.map_or(1.0, |sampled| sampled.stretch);
    let measured = sampled
        .map(|sampled| sampled.analysis.laps.as_slice())
        .filter(|measured| measured.len() == laps.len());
    let mut clock = Seconds(0.0);
    let bout = |(place, lap): (usize, &Lap)| {
        let measured = measured.map(|measured| measured[place]);
        let (start, duration) = (lap.start.unwrap_or(clock), lap.duration.unwrap_or_default());
        clock = start + duration;
        Bout {
            start,
            duration,
            distance: lap.distance.map(|distance| distance * stretch),
            grading: measured.map_or(Grading::LEVEL, |measured| measured.grading),
            power: lap
                .power
                .or(measured.and_then(|measured| measured.power).map(|watts| Watts(watts.into()))),
            heart_rate: lap
                .mean_hr
                .or(measured.and_then(|measured| measured.heart_rate).map(|rate| Bpm(rate.into()))),
            late_heart_rate: measured
                .and_then(|measured| measured.late_heart_rate)
                .map(|rate| Bpm(rate.into())),
        }
    };
    laps.iter().enumerate().map(bout).collect()
}

/// Consecutive bouts as one.
pub fn joined(bouts: &[Bout]) -> Option<Bout> {
    let (first, last) = bouts.first().zip(bouts.last())?;
    if bouts.len() == 1 {
        return Some(*first);
    }
    let mean = |value: &dyn Fn(&Bout) -> Option<f64>| {
        let known = bouts.iter().filter_map(|bout| Some((value(bout)?, bout.duration.0.max(1.0))));
        let (total, time) = known.fold((0.0, 0.0), |sum, (value, time)| (sum.0 + value * time, sum.1 + time));
        (time > 0.0).then(|| total / time)
    };
    Some(Bout {
        start: first.start,
        duration: bouts.iter().map(|bout| bout.duration).sum(),
        distance: sum_known(bouts.iter().map(|bout| bout.distance)),
        grading: mean(&|bout| Some(bout.grading.factor()))
            .map_or(Grading::LEVEL, |factor| Grading(factor as f32)),
        power: mean(&|bout| bout.power.map(Watts::get)).map(Watts),
        heart_rate: mean(&|bout| bout.heart_rate.map(Bpm::get)).map(Bpm),
        late_heart_rate: last.late_heart_rate,
    })
}

fn pieces(activity: &Activity) -> Vec<Piece> {
    let (laps, bouts) = (activity.laps(), as_bouts(activity));
    let is_marked = laps.iter().any(|lap| lap.role != LapRole::Work);
    let is_one_step =
        |a: &Lap, b: &Lap| a.role == b.role && a.step == b.step && (a.step.is_some() || is_marked);
    let (mut pieces, mut first) = (Vec::new(), 0);
    for step in laps.chunk_by(is_one_step) {
        let bout = joined(&bouts[first..first + step.len()])
            .filter(|bout| bout.duration >= LEAST_LAP || step[0].role != LapRole::Work);
        pieces.extend(bout.map(|bout| Piece { role: step[0].role, is_a_step: step[0].step.is_some(), bout }));
        first += step.len();
    }
    pieces
}

/// The work steps of a structured workout. A free run calls every lap work, which says nothing.
pub fn marked_work(activity: &Activity) -> Vec<Bout> {
    marked(&pieces(activity))
}

fn marked(pieces: &[Piece]) -> Vec<Bout> {
    if pieces.iter().all(|piece| piece.role == LapRole::Work) {
        return Vec::new();
    }
    let has_steps = pieces.iter().any(|piece| piece.is_a_step);
    let work = pieces.iter().filter(|piece| piece.role == LapRole::Work && (piece.is_a_step || !has_steps));
    work.map(|piece| piece.bout).collect()
}

/// Whether the laps are all of one distance or one time, but for the last. Such laps cut across the repeats.
pub fn are_automatic(laps: &[Lap]) -> bool {
    let [whole @ .., _] = laps else { return true };
    let all_alike = |length: fn(&Lap) -> Option<f64>, within: f64| {
        let first = whole.first().and_then(length);
        whole
            .iter()
            .all(|lap| length(lap).zip(first).is_some_and(|(own, first)| (own / first - 1.0).abs() <= within))
    };
    all_alike(|lap| lap.distance.map(Measure::get), 0.02)
        || all_alike(|lap| lap.duration.map(Measure::get), 0.005)
}

/// The repeats that the laps show with no prescription: two or more, or none.
pub fn repeats(activity: &Activity) -> Vec<Bout> {
    if activity.laps().len() < 3 {
        return Vec::new();
    }
    let pieces = pieces(activity);
    let marked = marked(&pieces);
    let is_step_of_work = |piece: &Piece| piece.role == LapRole::Work && piece.is_a_step;
    // Some workouts call their recoveries active too.
    let is_plain = !pieces.windows(2).any(|pair| pair.iter().all(is_step_of_work));
    let found = if !marked.is_empty() && is_plain {
        marked
    } else if *activity.kind == ActivityType::LapSwimming {
        longest_set(&pieces)
    } else if are_automatic(activity.laps()) && !pieces.iter().any(|piece| piece.is_a_step) {
        Vec::new()
    } else {
        peaks(&pieces, activity.sport)
    };
    if found.len() >= 2 { found } else { Vec::new() }
}

/// In a pool, each lap ends at a rest, so three or more of one length in a row are a set.
fn longest_set(pieces: &[Piece]) -> Vec<Bout> {
    let swum: Vec<Bout> =
        pieces.iter().map(|piece| piece.bout).filter(|bout| bout.distance.is_some()).collect();
    let sets = swum.chunk_by(|a, b| a.distance == b.distance).filter(|set| set.len() >= 3);
    let length = |set: &[Bout]| set.iter().map(|bout| bout.duration.0).sum::<f64>();
    sets.max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or_default().to_vec()
}

/// The laps that are plainly harder than those beside them.
fn peaks(pieces: &[Piece], sport: Sport) -> Vec<Bout> {
    let effort = |bout: &Bout| match sport {
        Sport::Ride => bout.power.map_or(0.0, Watts::get),
        Sport::Run => {
            bout.distance.map_or(0.0, |distance| distance.0 * bout.grading.factor() / bout.duration.0)
        }
        _ => 0.0,
    };
    let is_peak = |&place: &usize| {
        let own = effort(&pieces[place].bout);
        let beside = [place.checked_sub(1), Some(place + 1)].map(|other| pieces.get(other?));
        pieces[place].role == LapRole::Work
            && beside.iter().flatten().all(|other| effort(&other.bout) < own * RECOVERY_BELOW)
    };
    let places: Vec<usize> = (0..pieces.len()).filter(is_peak).collect();
    let usual = median(places.iter().map(|place| effort(&pieces[*place].bout))).unwrap_or_default();
    let is_work = |place: &&usize| {
        let own = &pieces[**place].bout;
        let is_like = |other: &usize| {
            let other_bout = &pieces[*other].bout;
            let shares = [own.duration / other_bout.duration, effort(own) / effort(other_bout)];
            other != *place && shares.iter().all(|share| (share - 1.0).abs() <= ALIKE_WITHIN)
        };
        let is_inner = (1..pieces.len() - 1).contains(*place);
        effort(own) >= usual * WEAKEST_WORK && (is_inner || places.iter().any(is_like))
    };
    places.iter().filter(is_work).map(|place| pieces[*place].bout).collect()
}

/// A lap's role, by the repeats that the laps gave. A watch calls every lap of a free run work.
pub fn role(lap: &Lap, bout: &Bout, repeats: &[Bout], sport: Sport) -> LapRole {
    if sport == Sport::Swim && lap.distance.is_none() && lap.role == LapRole::Work {
        return LapRole::Recovery;
    }
    let (Some(first), Some(last), LapRole::Work) = (repeats.first(), repeats.last(), lap.role) else {
        return lap.role;
    };
    let middle = bout.start + bout.duration * 0.5;
    let holds_it = |repeat: &Bout| repeat.start <= middle && middle <= repeat.start + repeat.duration;
    if repeats.iter().any(holds_it) {
        LapRole::Work
    } else if middle < first.start {
        LapRole::WarmUp
    } else if middle > last.start {
        LapRole::CoolDown
    } else {
        LapRole::Recovery
    }
}
