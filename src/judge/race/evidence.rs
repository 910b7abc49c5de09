//! What the history shows of the athlete's racing fitness on a given day.

use super::efforts::{Effort, best_part, charge_for_rests, runs};
use super::models;
use crate::judge::activities::Activity;
use crate::judge::stats::median;
use crate::model::activity::{ActivityId, Sport};
use crate::model::day::{Day, Span};
use crate::model::labels::Confidence;
use crate::model::units::{HALF_MARATHON, MARATHON, Metres, Pace, Seconds};

const EVIDENCE_DAYS: i64 = 365;
const TRAINING_DAYS: i64 = 56;
const RUNS_TO_KNOW_A_RUNNER: usize = 5;

/// An effort keeps its full worth for a month, and then loses this share of its VDOT each month.
const MONTH: i64 = 30;
const FADE_A_MONTH: f64 = 0.015;
/// A run this much faster than the athlete's median is a ride or a fault of GPS, unless it was plainly a race.
const TOO_FAST_FOR_THIS_RUNNER: f64 = 1.5;
/// A run this far above the fourth best of the year needs something to vouch for it.
const STANDS_OUT: f64 = 1.06;
const RUNS_TO_SEE_ONE_STAND_OUT: usize = 8;
/// A mean heart rate this far above the runner's median vouches for a run that is long enough to raise it.
const STRAINING: f64 = 1.05;
const LONG_ENOUGH_TO_STRAIN: Metres = Metres(3000.0);
/// A race is run at this share of the peak heart rate. A run below it is credited half the gap in speed, up to a limit.
const RACING_HEART_RATE: f64 = 0.9;
const MOST_SPEED_IN_HAND: f64 = 0.03;
/// An effort this much above the median VDOT of the runner's training was a hard one.
const HARD_ABOVE_MEDIAN: f64 = 1.12;
const RACED_BELOW_USUAL_PACE: f64 = 0.97;
const RACED_AT_TRAINING_PACE_FROM: Metres = Metres(30_000.0);

pub struct Evidence<'a> {
    /// Only the best effort counts, since a slower run may not have been run hard.
    pub best: Effort<'a>,
    /// None when the history holds too little recent running to tell.
    pub weekly: Option<Metres>,
    training_pace: Option<Pace>,
    today: Day,
}

#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    pub finish: Seconds,
    pub low: Seconds,
    pub high: Seconds,
    pub confidence: Confidence,
}

/// Adds each run's best part, drops what this runner is unlikely to have run, and weighs the rest against the runner's
/// norms, which are those of whole runs. Best first.
pub fn believable(mut efforts: Vec<Effort>) -> Vec<Effort> {
    // A treadmill's distance is a guess, so it serves only someone who seldom runs anywhere else.
    if efforts.iter().filter(|effort| !effort.is_indoors()).count() >= RUNS_TO_KNOW_A_RUNNER {
        efforts.retain(|effort| !effort.is_indoors() || effort.activity.race);
    }
    let heart = HeartRateNorms::of(&efforts);

    // Hills and rough ground say little of the speed on a road.
    let on_the_road = efforts.iter().filter(|effort| !effort.activity.is_off_road());
    let usual_pace = median(on_the_road.map(|effort| effort.pace().0));
    let is_this_runners = |effort: &Effort| {
        let was_raced = || effort.is_race_distance() && heart.shows_strain(effort) == Some(true);
        let is_in_reach =
            usual_pace.is_none_or(|usual| Pace(usual) / effort.pace() < TOO_FAST_FOR_THIS_RUNNER);
        is_in_reach || effort.activity.race || was_raced()
    };
    efforts.retain(is_this_runners);
    charge_for_rests(&mut efforts, HARD_ABOVE_MEDIAN);
    let best_first = |a: &Effort, b: &Effort| b.vdot.total_cmp(&a.vdot);
    efforts.sort_by(best_first);
    let parts: Vec<Effort> = efforts.iter().filter_map(best_part).filter(is_this_runners).collect();
    let fourth_best = (efforts.len() >= RUNS_TO_SEE_ONE_STAND_OUT).then(|| efforts[3].vdot);
    efforts.extend(parts);
    efforts.sort_by(best_first);
    efforts.retain(|effort| {
        let is_vouched_for = || heart.shows_strain(effort).unwrap_or(effort.is_race_distance());
        fourth_best.is_none_or(|fourth| effort.vdot <= fourth * STANDS_OUT)
            || effort.activity.race
            || is_vouched_for()
    });
    let usual =
        median(efforts.iter().filter(|effort| !effort.is_part).map(|effort| effort.vdot)).unwrap_or_default();
    for effort in efforts.iter_mut().filter(|effort| !effort.activity.race) {
        effort.hard = effort.vdot >= usual * HARD_ABOVE_MEDIAN;
        effort.worth = models::vdot(effort.distance * (1.0 + heart.speed_in_hand(effort)), effort.level_time);
    }
    discount_jogged_races(&mut efforts);
    efforts
}

/// A race that was run no faster than the training shows no limit, and would make every easy run look hard.
fn discount_jogged_races(efforts: &mut [Effort]) {
    let training = efforts.iter().filter(|effort| !effort.activity.race && !effort.is_part);
    let is_known = training.clone().count() >= RUNS_TO_KNOW_A_RUNNER;
    let Some(usual) = median(training.map(|effort| effort.pace().0)).filter(|_| is_known) else { return };
    for race in efforts
        .iter_mut()
        .filter(|effort| effort.activity.race && effort.distance < RACED_AT_TRAINING_PACE_FROM)
    {
        race.hard = race.pace() < Pace(usual) * RACED_BELOW_USUAL_PACE;
    }
}

/// The runner's own heart rates, against which one run's is read.
struct HeartRateNorms<'a> {
    means: Vec<(&'a ActivityId, f64)>,
    /// The median of the means, once there are enough that one run cannot move it.
    usual: Option<f64>,
    peak: Option<f64>,
}

impl<'a> HeartRateNorms<'a> {
    fn of(efforts: &[Effort<'a>]) -> HeartRateNorms<'a> {
        let runs = efforts.iter().map(|effort| effort.activity);
        let means: Vec<_> = runs.clone().filter_map(|run| Some((run.id(), run.believed_hr()?.0))).collect();
        let mut maxima: Vec<f64> = runs.filter_map(|run| Some(run.max_hr?.0)).collect();
        maxima.sort_by(|a, b| b.total_cmp(a));
        // The 95th percentile, since the very highest are mostly sensor spikes.
        let peak = (maxima.len() >= RUNS_TO_KNOW_A_RUNNER).then(|| maxima[maxima.len() / 20]);
        let usual = if means.len() >= RUNS_TO_KNOW_A_RUNNER {
            median(means.iter().map(|(_, mean)| *mean))
        } else {
            None
        };
        HeartRateNorms { means, usual, peak }
    }

    /// The share of speed that a low heart rate shows was left.
    fn speed_in_hand(&self, effort: &Effort) -> f64 {
        let Some((rate, peak)) = effort.heart_rate.zip(self.peak) else { return 0.0 };
        ((RACING_HEART_RATE * peak / rate.0 - 1.0) / 2.0).clamp(0.0, MOST_SPEED_IN_HAND)
    }

    /// None where the run has no heart rate, or no other run has one to compare it with.
    fn shows_strain(&self, effort: &Effort) -> Option<bool> {
        let rate = effort.heart_rate?;
        let others = self.means.iter().filter(|(id, _)| *id != effort.activity.id());
        let usual = self.usual.or_else(|| median(others.map(|(_, mean)| *mean)))?;
        Some(rate.0 >= usual * STRAINING && effort.distance >= LONG_ENOUGH_TO_STRAIN)
    }
}

impl<'a> Evidence<'a> {
    /// From the date-ordered activities up to and including `today`. None when no run can serve.
    pub fn on(activities: &'a [Activity<'a>], today: Day) -> Option<Evidence<'a>> {
        let year = Span::ending(today, EVIDENCE_DAYS).cut(activities, |activity| activity.day);
        let faded = believable(runs(year)).into_iter().map(|effort| {
            let months_old = (today - effort.activity.day - MONTH).max(0) as f64 / MONTH as f64;
            Effort { worth: effort.worth * (1.0 - FADE_A_MONTH * months_old), ..effort }
        });
        let best =
            faded.max_by(|a, b| a.worth.total_cmp(&b.worth).then(a.activity.day.cmp(&b.activity.day)))?;

        let block = Span::ending(today, TRAINING_DAYS).cut(year, |activity| activity.day);
        let training: Vec<&Activity> = block.iter().filter(|activity| activity.sport == Sport::Run).collect();
        let days_known = (today - year.first()?.day + 1).clamp(14, TRAINING_DAYS);
        let total: Metres = training.iter().filter_map(|run| run.distance).sum();
        let timed = training.iter().filter_map(|run| run.distance.zip(run.duration));
        Some(Evidence {
            best,
            weekly: (training.len() >= RUNS_TO_KNOW_A_RUNNER).then(|| total * (7.0 / days_known as f64)),
            training_pace: timed.reduce(|a, b| (a.0 + b.0, a.1 + b.1)).map(|(far, long)| Pace::of(far, long)),
            today,
        })
    }

    /// Whether the basis is likely near the runner's limit, and not just the fastest of some easy runs.
    pub fn shows_a_limit(&self) -> bool {
        self.best.hard
    }

    pub fn finish(&self, distance: Metres) -> Seconds {
        let at_best = |distance| models::time_at_vdot(self.best.worth, distance);
        // The marathon models guess at endurance, which a marathon that was run has already shown.
        if distance <= HALF_MARATHON || (self.best.distance >= MARATHON * 0.97 && distance <= MARATHON) {
            return at_best(distance);
        }
        let half = at_best(HALF_MARATHON);
        let marathon = models::marathon(half, self.weekly, self.training_pace);
        // Riegel's formula, with the exponent that takes this half to this marathon.
        models::riegel(HALF_MARATHON, half, distance, (marathon / half).log2())
    }

    /// The range starts at 7.5% either way, and each doubt widens it, up to 11%. Only a very long reach goes further.
    pub fn estimate(&self, distance: Metres) -> Estimate {
        const USEFUL_WIDTH: f64 = 0.11;
        let reach = (distance / self.best.distance).max(self.best.distance / distance);
        let added = |doubts: &[(bool, f64)]| {
            doubts.iter().filter(|(holds, _)| *holds).map(|(_, width)| width).sum::<f64>()
        };
        let doubts = [
            (!self.best.hard, 0.015),
            (self.today - self.best.activity.day > 3 * MONTH, 0.015),
            (reach > 3.0, 0.015),
            (distance > HALF_MARATHON * 1.2, 0.015),
            (self.weekly.is_none(), 0.015),
        ];
        let thin = [(reach > 10.0, 0.05), (distance > MARATHON * 1.1, 0.08)];
        let width = (0.075 + added(&doubts)).min(USEFUL_WIDTH) + added(&thin);
        let confidence = match width {
            ..0.08 => Confidence::High,
            ..USEFUL_WIDTH => Confidence::Medium,
            _ => Confidence::Low,
        };
        // Races go wrong more often than they go unexpectedly well.
        let finish = self.finish(distance);
        Estimate {
            finish,
            low: finish * (1.0 / (1.0 + width * 0.9)),
            high: finish * (1.0 + width * 1.1),
            confidence,
        }
    }
}
