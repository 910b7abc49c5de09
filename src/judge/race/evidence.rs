//! What the history shows of the athlete's racing fitness on a given day.

use super::models;
use crate::judge::activities::Activity;
use crate::judge::stats::median;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::labels::Confidence;
use crate::model::units::{HALF_MARATHON, MARATHON, Metres, Pace, Seconds};

const EVIDENCE_DAYS: i64 = 365;
const TRAINING_DAYS: i64 = 56;
const SHORTEST_EFFORT: Metres = Metres(1500.0);
/// Slower than this, the VDOT equations no longer describe running.
const SLOWEST_EFFORT: Pace = Pace(660.0);
/// An effort keeps its full worth for this long, and then loses this share of its VDOT every 30 days.
const FRESH_DAYS: i64 = 30;
const FADE_A_MONTH: f64 = 0.008;
/// An unflagged run this much faster than the athlete's median is a ride, or a fault of GPS.
const TOO_FAST_FOR_THIS_RUNNER: f64 = 1.5;
/// The best effort must also lie within this factor of the VDOT of the next best, given runs to compare it with.
const LONE_PEAK: f64 = 1.25;
const RUNS_TO_KNOW_A_RUNNER: usize = 5;
/// The mean heart rate of an all-out effort, as a share of the runner's highest.
const RACING_HEART_RATE: f64 = 0.92;
/// What part of the gap to that heart rate is credited as speed in hand, and the most that can be.
const CREDIT_FOR_EASE: f64 = 0.6;
const MOST_CREDIT: f64 = 0.08;
/// An effort this much above the median VDOT of the runner's training was a hard one.
const HARD_ABOVE_MEDIAN: f64 = 1.12;
/// No marathon is predicted faster than Riegel's formula with this exponent gives from the half.
const MARATHON_FLOOR_EXPONENT: f64 = 1.06;
const EFFORTS_USED: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Effort<'a> {
    pub activity: &'a Activity<'a>,
    pub distance: Metres,
    pub duration: Seconds,
    /// As run.
    pub vdot: f64,
    /// What it shows today: credited for a low heart rate, and faded by age.
    worth: f64,
    pub hard: bool,
}

pub struct Evidence<'a> {
    /// The best first.
    pub efforts: Vec<Effort<'a>>,
    /// None when the history holds too little training to tell.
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

fn is_indoors(activity: &Activity) -> bool {
    ["treadmill", "indoor", "virtual"].iter().any(|word| activity.main.kind.contains(word))
}

/// Every run that could be evidence, in order, before any is doubted or weighed.
pub fn runs<'a>(activities: &'a [Activity<'a>]) -> Vec<Effort<'a>> {
    let effort = |activity: &'a Activity<'a>| {
        let (distance, duration) = activity.distance.zip(activity.duration)?;
        let is_run = activity.sport == Sport::Run && Pace::of(distance, duration) <= SLOWEST_EFFORT;
        let vdot = models::vdot(distance, duration);
        let effort = Effort { activity, distance, duration, vdot, worth: vdot, hard: activity.race };
        (is_run && distance >= SHORTEST_EFFORT).then_some(effort)
    };
    activities.iter().filter_map(effort).collect()
}

/// Drops what this runner cannot have run, and marks and credits the rest against the runner's own norms.
pub fn believable(mut efforts: Vec<Effort>) -> Vec<Effort> {
    // A treadmill's distance is a guess, so it serves only someone who runs nowhere else.
    if efforts.iter().any(|effort| !is_indoors(effort.activity)) {
        efforts.retain(|effort| !is_indoors(effort.activity) || effort.activity.race);
    }
    let pace = |effort: &Effort| Pace::of(effort.distance, effort.duration).0;
    if let Some(usual) = median(efforts.iter().map(pace)).filter(|_| efforts.len() >= 3) {
        efforts.retain(|effort| effort.activity.race || usual / pace(effort) < TOO_FAST_FOR_THIS_RUNNER);
    }
    let usual = median(efforts.iter().map(|effort| effort.vdot)).unwrap_or_default();
    let mut peaks: Vec<f64> = efforts.iter().filter_map(|effort| Some(effort.activity.max_hr?.0)).collect();
    peaks.sort_by(|a, b| b.total_cmp(a));
    let highest = peaks.get(peaks.len() / 20).filter(|_| peaks.len() >= RUNS_TO_KNOW_A_RUNNER);
    for effort in &mut efforts {
        effort.hard |= effort.vdot >= usual * HARD_ABOVE_MEDIAN;
        let share = effort.activity.mean_hr.zip(highest).map(|(mean, highest)| mean.0 / highest);
        if let Some(share) = share.filter(|_| !effort.activity.race) {
            let credit = (CREDIT_FOR_EASE * (RACING_HEART_RATE / share - 1.0)).clamp(0.0, MOST_CREDIT);
            effort.worth = models::vdot(effort.distance, effort.duration * (1.0 / (1.0 + credit)));
        }
    }
    efforts.sort_by(|a, b| b.vdot.total_cmp(&a.vdot));
    // A high heart rate vouches for a lone peak: a ride at that speed would have been easy.
    let vouched = |it: &Effort| {
        it.activity.race || (highest.is_some() && it.activity.mean_hr.is_some() && it.worth < it.vdot * 1.03)
    };
    if let [best, next, ..] = &efforts[..]
        && efforts.len() >= RUNS_TO_KNOW_A_RUNNER
        && best.vdot > next.vdot * LONE_PEAK
        && best.vdot > usual * TOO_FAST_FOR_THIS_RUNNER
        && !vouched(best)
    {
        efforts.remove(0);
    }
    efforts
}

impl<'a> Evidence<'a> {
    /// From the date-ordered activities up to and including `today`. None when no run can serve.
    pub fn on(activities: &'a [Activity<'a>], today: Day) -> Option<Evidence<'a>> {
        let year = Span::ending(today, EVIDENCE_DAYS).cut(activities, |activity| activity.day);
        let mut efforts = believable(runs(year));
        for effort in &mut efforts {
            effort.worth *=
                1.0 - FADE_A_MONTH * (today - effort.activity.day - FRESH_DAYS).max(0) as f64 / 30.0;
        }
        efforts.sort_by(|a, b| b.worth.total_cmp(&a.worth));
        efforts.truncate(EFFORTS_USED);
        let best = efforts.first()?.worth;
        // A lesser effort only says that the athlete was not trying.
        efforts.retain(|effort| effort.worth >= best * 0.96);

        let block = Span::ending(today, TRAINING_DAYS).cut(year, |activity| activity.day);
        let training: Vec<&Activity> = block.iter().filter(|activity| activity.sport == Sport::Run).collect();
        let days_known = (today - year.first()?.day + 1).clamp(14, TRAINING_DAYS);
        let total: Metres = training.iter().filter_map(|run| run.distance).sum();
        let timed = training.iter().filter_map(|run| run.distance.zip(run.duration));
        let known = training.len() >= RUNS_TO_KNOW_A_RUNNER;
        Some(Evidence {
            efforts,
            weekly: known.then(|| total * (7.0 / days_known as f64)),
            training_pace: timed.reduce(|a, b| (a.0 + b.0, a.1 + b.1)).map(|(far, long)| Pace::of(far, long)),
            today,
        })
    }

    fn vdot(&self) -> f64 {
        self.efforts.iter().map(|effort| effort.worth).sum::<f64>() / self.efforts.len() as f64
    }

    fn marathon(&self) -> Seconds {
        /// The median of Vickers and Vertosick's runners.
        const USUAL_WEEKLY: Metres = Metres(48_000.0);
        let half = models::time_at_vdot(self.vdot(), HALF_MARATHON);
        let by_race = models::vickers(HALF_MARATHON, half, self.weekly.unwrap_or(USUAL_WEEKLY));
        let by_training =
            self.weekly.zip(self.training_pace).map(|(weekly, pace)| models::tanda(weekly, pace));
        // Tanda's model holds only near the runners that it was fitted to.
        let by_training =
            by_training.filter(|time| (10_020.0..=12_960.0).contains(&time.0) && *time < by_race);
        let blend = by_training.map_or(by_race, |by_training| (by_race + by_training) * 0.5);
        // A marathon already run shows an endurance that no model needs to doubt.
        let long = self.efforts.iter().filter(|effort| effort.distance >= MARATHON * 0.97);
        let proven =
            long.map(|effort| models::time_at_vdot(effort.worth, MARATHON).0).fold(blend.0, f64::min);
        Seconds(proven.max(models::riegel(HALF_MARATHON, half, MARATHON, MARATHON_FLOOR_EXPONENT).0))
    }

    pub fn estimate(&self, distance: Metres) -> Estimate {
        let finish = if distance <= HALF_MARATHON {
            models::time_at_vdot(self.vdot(), distance)
        } else {
            // Riegel's curve through the half and the marathon.
            let half = models::time_at_vdot(self.vdot(), HALF_MARATHON);
            models::riegel(HALF_MARATHON, half, distance, (self.marathon() / half).log2())
        };
        // Each doubt widens the range: no hard effort, an old one, a long reach in distance, little training seen.
        let reach = self
            .efforts
            .iter()
            .map(|effort| (distance / effort.distance).ln().abs())
            .fold(f64::MAX, f64::min);
        let age =
            self.efforts.iter().map(|effort| self.today - effort.activity.day).min().unwrap_or_default();
        let doubts = [
            (!self.efforts.iter().any(|effort| effort.hard), 0.02),
            (age > 90, 0.015),
            (reach > 1.0, 0.01),
            (reach > 2.3, 0.06),
            (distance > HALF_MARATHON * 1.2, 0.02),
            (distance > MARATHON * 1.1, 0.08),
            (self.weekly.is_none(), 0.025),
        ];
        let width = 0.05 + doubts.iter().filter(|doubt| doubt.0).map(|doubt| doubt.1).sum::<f64>();
        let confidence = match width {
            ..0.065 => Confidence::High,
            ..0.0975 => Confidence::Medium,
            _ => Confidence::Low,
        };
        // Races go wrong more often than they go unexpectedly well.
        Estimate {
            finish,
            low: finish * (1.0 / (1.0 + width * 0.9)),
            high: finish * (1.0 + width * 1.1),
            confidence,
        }
    }
}
