//! Every band: the named edges, and the one function that turns a number into each label.

use crate::model::analysis::Grading;
use crate::model::labels::{
    Chance, Concern, Decoupling, Direction, EasyDays, Effort, Execution, GoalStanding, Intensity, Magnitude,
    Meaning, Monotony, Position, Ramp, Readiness, Side, Sign, Strength, TsbZone,
};
use crate::model::summary::ZoneBand;
use crate::model::target::Gauge;
use crate::model::units::{Bpm, Pace, Seconds, Watts, round};
use crate::model::workout::PaceTarget;

/// Keeps inclusive edges inclusive: 4 of 5 miles is 0.7999999999999999 in floating point.
const SLACK: f64 = 1e-9;

const TSB_VERY_FATIGUED_BELOW: f64 = -20.0;
const TSB_FATIGUED_BELOW: f64 = -10.0;
const TSB_FRESH_ABOVE: f64 = 5.0;

/// CTL in a week.
const RAMP_STEADY_WITHIN: f64 = 1.0;
const RAMP_STEEP_ABOVE: f64 = 8.0;
const MONOTONY_MODERATE_FROM: f64 = 1.5;
const MONOTONY_HIGH_ABOVE: f64 = 2.0;

const ON_TARGET_FROM: f64 = 0.8;
const ON_TARGET_TO: f64 = 1.2;
const FLOOR_FROM: f64 = 0.95;
/// Only a road race's course is measured well.
const ROAD_RACE_FINISHED_FROM: f64 = 0.97;
const RACE_FINISHED_FROM: f64 = 0.9;
const PACE_TOLERANCE: f64 = 0.03;
const EASY_PACE_SLOW_TOLERANCE: f64 = 0.10;
const HEART_RATE_TOLERANCE: Bpm = Bpm(2.0);
const ONE_HEART_RATE_TOLERANCE: Bpm = Bpm(5.0);
const EASY_HEART_RATE_LOW_TOLERANCE: Bpm = Bpm(10.0);
const POWER_TOLERANCE: f64 = 0.05;
const EASY_POWER_LOW_TOLERANCE: f64 = 0.15;

/// Shares of a threshold, from which each holds.
#[derive(Clone, Copy)]
struct EffortEdges {
    moderate: f64,
    plainly_not_easy: f64,
    hard: f64,
}

const HEART_OR_SPEED_EFFORT: EffortEdges = EffortEdges { moderate: 0.89, plainly_not_easy: 0.92, hard: 0.95 };
const POWER_EFFORT: EffortEdges = EffortEdges { moderate: 0.75, plainly_not_easy: 0.82, hard: 0.85 };
/// So many easy days that were too hard are a habit. With no plan, some may have been meant so, and this share must be too.
const TOO_HARD_HABIT_FROM: usize = 2;
const UNPLANNED_HABIT_FROM_SHARE: f64 = 1.0 / 3.0;
const DRIFTED_ABOVE_PCT: f64 = 5.0;
const GRADING_TELLS_FROM: f64 = 0.03;
const HILLY_FROM_METRES_A_KILOMETRE: f64 = 15.0;
/// As far as a pace may be off and still be the same pace.
const PAUSED_ABOVE: f64 = 1.0 + PACE_TOLERANCE;

const FLAT_WITHIN_PCT: f64 = 2.0;
const FLAT_WITHIN_SD: f64 = 0.5;
pub const BASELINE_DAYS: i64 = 60;
pub const BASELINE_READINGS: usize = 14;
const POSITION_BEYOND_SD: f64 = 1.0;
const ANOMALY_BEYOND_SD: f64 = 2.0;

pub const CORRELATION_PAIRS: usize = 5;
const CORRELATION_FROM: [(f64, Strength); 3] =
    [(0.6, Strength::Strong), (0.4, Strength::Moderate), (0.2, Strength::Modest)];
const CHANCE_FROM_P: f64 = 0.05;
const EFFECT_FROM: [(f64, Magnitude); 3] =
    [(0.8, Magnitude::Large), (0.5, Magnitude::Moderate), (0.2, Magnitude::Small)];

const SLEEP_STRONG_BELOW_HOURS: f64 = 5.0;
const SLEEP_MILD_BELOW_HOURS: f64 = 6.0;
const HRV_STRONG_BELOW_SD: f64 = -1.25;
const HRV_MILD_BELOW_SD: f64 = -0.5;
/// Beats and SDs above the mean: both must be passed, so that neither a steady nor a noisy pulse raises alarms.
const RESTING_HR_STRONG_FROM: (f64, f64) = (7.0, 2.0);
const RESTING_HR_MILD_FROM: (f64, f64) = (3.0, 1.0);
/// The same against a few nights, which say little of the athlete's spread, so only a leap counts.
const EARLY_RESTING_HR_STRONG_FROM: (f64, f64) = (12.0, 3.0);
const EARLY_RESTING_HR_MILD_FROM: (f64, f64) = (8.0, 2.0);
/// The share by which one night's HRV fell, and the SDs of its logarithm.
const EARLY_HRV_STRONG_FROM: (f64, f64) = (0.45, 3.0);
const EARLY_HRV_MILD_FROM: (f64, f64) = (0.3, 2.0);
const FORM_STRONG_BELOW_SHARE: f64 = -0.5;
const FORM_MILD_BELOW_SHARE: f64 = -0.3;
const EASY_FROM_POINTS: u32 = 2;
const REST_FROM_POINTS: u32 = 4;

/// A goal's time over the predicted one. Races go wrong more often than they go unexpectedly well.
const GOAL_LIKELY_FROM: f64 = 1.03;
const GOAL_UNLIKELY_TO: f64 = 0.98;

/// Rounds for display without crossing into another band: a TSB of -20.01 shows as -20.1, not -20.0.
pub fn shown<L: PartialEq>(value: f64, decimals: i32, band: impl Fn(f64) -> L) -> f64 {
    let rounded = round(value, decimals);
    if band(rounded) == band(value) {
        return rounded;
    }
    round(rounded + 10f64.powi(-decimals).copysign(value - rounded), decimals)
}

fn known(value: Option<f64>) -> Option<f64> {
    value.filter(|value| value.is_finite())
}

pub fn tsb_zone(tsb: Option<f64>) -> TsbZone {
    match known(tsb) {
        None => TsbZone::NoData,
        Some(tsb) if tsb < TSB_VERY_FATIGUED_BELOW => TsbZone::VeryFatigued,
        Some(tsb) if tsb < TSB_FATIGUED_BELOW => TsbZone::Fatigued,
        Some(tsb) if tsb > TSB_FRESH_ABOVE => TsbZone::Fresh,
        Some(_) => TsbZone::Neutral,
    }
}

pub fn tsb_zones() -> Vec<ZoneBand> {
    let band = |zone, from, to| ZoneBand { zone, from, to };
    vec![
        band(TsbZone::Fresh, Some(TSB_FRESH_ABOVE), None),
        band(TsbZone::Neutral, Some(TSB_FATIGUED_BELOW), Some(TSB_FRESH_ABOVE)),
        band(TsbZone::Fatigued, Some(TSB_VERY_FATIGUED_BELOW), Some(TSB_FATIGUED_BELOW)),
        band(TsbZone::VeryFatigued, None, Some(TSB_VERY_FATIGUED_BELOW)),
    ]
}

pub fn ramp(ctl_change: f64) -> Ramp {
    match beyond(ctl_change, RAMP_STEADY_WITHIN) {
        Some(Side::Above) if ctl_change > RAMP_STEEP_ABOVE + SLACK => Ramp::Steep,
        Some(Side::Above) => Ramp::Building,
        Some(Side::Below) => Ramp::Falling,
        None => Ramp::Steady,
    }
}

/// `ratio` is a week's mean load over its SD, which is infinite where every day is the same.
pub fn monotony(ratio: f64) -> Monotony {
    if ratio > MONOTONY_HIGH_ABOVE + SLACK {
        Monotony::High
    } else if ratio >= MONOTONY_MODERATE_FROM - SLACK {
        Monotony::Moderate
    } else {
        Monotony::Varied
    }
}

/// `share` is actual / target.
pub fn execution(share: f64) -> Execution {
    match share {
        _ if share < ON_TARGET_FROM - SLACK => Execution::Short,
        _ if share > ON_TARGET_TO + SLACK => Execution::Over,
        _ => Execution::OnTarget,
    }
}

/// Anything inside a prescribed range is on target too. `leeway` is how far its ends are from its middle.
pub fn execution_in_range(share: f64, leeway: f64) -> Execution {
    if (share - 1.0).abs() <= leeway + SLACK { Execution::OnTarget } else { execution(share) }
}

/// A race is on target only if it was finished. `share` is of its distance.
pub fn finishes_race(share: f64, is_road_race: bool) -> bool {
    share >= if is_road_race { ROAD_RACE_FINISHED_FROM } else { RACE_FINISHED_FROM } - SLACK
}

/// `share` is actual / floor. A floor leaves out all that it can, so only a watch's error is allowed for.
pub fn execution_by_floor(share: f64) -> Execution {
    if share < FLOOR_FROM - SLACK { Execution::Short } else { Execution::OnTarget }
}

/// An easy day has more room on the slow side: no coach minds a gentle one.
pub fn pace_intensity(pace: Pace, target: PaceTarget, easy_day: bool) -> Intensity {
    let slow_tolerance = if easy_day { EASY_PACE_SLOW_TOLERANCE } else { PACE_TOLERANCE };
    if pace / target.fastest < 1.0 - PACE_TOLERANCE - SLACK {
        Intensity::TooHard
    } else if target.slowest.is_some_and(|slowest| pace / slowest > 1.0 + slow_tolerance + SLACK) {
        Intensity::TooEasy
    } else {
        Intensity::AsPrescribed
    }
}

/// With no `from`, it is a cap. A single rate is a narrow range around itself.
pub fn heart_rate_intensity(mean: Bpm, from: Option<Bpm>, to: Bpm, easy_day: bool) -> Intensity {
    let tolerance = if from == Some(to) { ONE_HEART_RATE_TOLERANCE } else { HEART_RATE_TOLERANCE };
    let low_tolerance = if easy_day { EASY_HEART_RATE_LOW_TOLERANCE } else { tolerance };
    if mean > to + tolerance {
        Intensity::TooHard
    } else if from.is_some_and(|from| mean + low_tolerance < from) {
        Intensity::TooEasy
    } else {
        Intensity::AsPrescribed
    }
}

pub fn power_intensity(power: Watts, from: Watts, to: Watts, easy_day: bool) -> Intensity {
    let low_tolerance = if easy_day { EASY_POWER_LOW_TOLERANCE } else { POWER_TOLERANCE };
    if power.0 > to.0 * (1.0 + POWER_TOLERANCE + SLACK) {
        Intensity::TooHard
    } else if power.0 < from.0 * (1.0 - low_tolerance - SLACK) {
        Intensity::TooEasy
    } else {
        Intensity::AsPrescribed
    }
}

/// `share` is a whole ride's work over that which its repeats alone would take.
pub fn is_short_of_power(share: f64) -> bool {
    share < 1.0 - POWER_TOLERANCE - SLACK
}

fn effort_edges(gauge: Gauge) -> EffortEdges {
    if gauge == Gauge::Power { POWER_EFFORT } else { HEART_OR_SPEED_EFFORT }
}

/// `share` is of the threshold.
pub fn effort(gauge: Gauge, share: f64) -> Effort {
    let edges = effort_edges(gauge);
    if share >= edges.hard - SLACK {
        Effort::Hard
    } else if share >= edges.moderate - SLACK {
        Effort::Moderate
    } else {
        Effort::Easy
    }
}

/// For an easy workout with no figure. Where there is reason to be `lenient`, only a hard effort is too hard.
pub fn gentle_intensity(gauge: Gauge, share: f64, lenient: bool) -> Intensity {
    let edges = effort_edges(gauge);
    let edge = if lenient { edges.hard } else { edges.plainly_not_easy };
    if share >= edge - SLACK { Intensity::TooHard } else { Intensity::AsPrescribed }
}

pub fn easy_days(too_hard: usize, checked: usize, were_planned: bool) -> EasyDays {
    let is_many = were_planned || too_hard as f64 >= checked as f64 * UNPLANNED_HABIT_FROM_SHARE - SLACK;
    match checked {
        0 => EasyDays::Unknown,
        _ if too_hard >= TOO_HARD_HABIT_FROM && is_many => EasyDays::TooHard,
        _ => EasyDays::EasyEnough,
    }
}

pub fn decoupling(percent: f64) -> Decoupling {
    if percent > DRIFTED_ABOVE_PCT + SLACK { Decoupling::Drifted } else { Decoupling::Steady }
}

/// Level, unless the hills made more difference than an altimeter's noise does.
pub fn telling(grading: Grading) -> Grading {
    if (grading.factor() - 1.0).abs() >= GRADING_TELLS_FROM { grading } else { Grading::LEVEL }
}

pub fn is_hilly(climb_a_kilometre: f64) -> bool {
    climb_a_kilometre >= HILLY_FROM_METRES_A_KILOMETRE
}

/// `share` is the elapsed time over the timer's.
pub fn was_paused(share: f64) -> bool {
    share > PAUSED_ABOVE + SLACK
}

pub fn percent_change(now: Option<f64>, then: Option<f64>) -> Option<f64> {
    known(Some((now? - then?) / then? * 100.0))
}

pub fn change_direction(percent: Option<f64>) -> Direction {
    direction(percent, FLAT_WITHIN_PCT)
}

/// A percent change as it is shown, and its direction.
pub fn change(now: Option<f64>, then: Option<f64>) -> (Option<f64>, Direction) {
    let percent = percent_change(now, then);
    // Against a negative base, such as a TSB, the percentage has the opposite sign to the movement.
    let movement = percent.zip(then).map(|(percent, then)| percent * then.signum());
    (
        percent.map(|percent| shown(percent, 1, |shown| change_direction(Some(shown)))),
        change_direction(movement),
    )
}

pub fn trend_direction(fitted_change: Option<f64>, sd: f64) -> Direction {
    direction(fitted_change, FLAT_WITHIN_SD * sd)
}

/// `p` is the chance of so steep a line among values with no trend.
pub fn meaning(direction: Direction, more_is_better: Option<bool>, n: usize, p: Option<f64>) -> Meaning {
    match (direction, more_is_better) {
        (_, None) => Meaning::Neutral,
        _ if n < CORRELATION_PAIRS => Meaning::Unclear,
        (Direction::Flat, _) => Meaning::Unchanged,
        _ if could_be_chance(p) => Meaning::Unclear,
        (Direction::Rising, Some(true)) | (Direction::Falling, Some(false)) => Meaning::Better,
        _ => Meaning::Worse,
    }
}

fn direction(change: Option<f64>, flat_within: f64) -> Direction {
    match known(change) {
        None => Direction::NoData,
        Some(change) if change.abs() <= flat_within + SLACK => Direction::Flat,
        Some(change) if change > 0.0 => Direction::Rising,
        Some(_) => Direction::Falling,
    }
}

pub fn position(sd_distance: f64) -> Position {
    match beyond(sd_distance, POSITION_BEYOND_SD) {
        Some(Side::Above) => Position::Elevated,
        Some(Side::Below) => Position::Suppressed,
        None => Position::Normal,
    }
}

/// The readings whose position is `normal`.
pub fn usual_range(mean: f64, sd: f64) -> (f64, f64) {
    (mean - POSITION_BEYOND_SD * sd, mean + POSITION_BEYOND_SD * sd)
}

pub fn anomaly(sd_distance: f64) -> Option<Side> {
    beyond(sd_distance, ANOMALY_BEYOND_SD)
}

fn beyond(value: f64, edge: f64) -> Option<Side> {
    (value.abs() > edge + SLACK).then_some(if value > 0.0 { Side::Above } else { Side::Below })
}

pub fn strength(r: Option<f64>) -> Strength {
    known(r).map_or(Strength::NoData, |r| by_size(r, &CORRELATION_FROM).unwrap_or(Strength::Weak))
}

pub fn sign(r: Option<f64>) -> Sign {
    known(r).map_or(Sign::NoData, |r| if r < 0.0 { Sign::Negative } else { Sign::Positive })
}

pub fn could_be_chance(p: Option<f64>) -> bool {
    known(p).is_none_or(|p| p >= CHANCE_FROM_P)
}

pub fn magnitude(d: Option<f64>) -> Magnitude {
    known(d).map_or(Magnitude::NoData, |d| by_size(d, &EFFECT_FROM).unwrap_or(Magnitude::Negligible))
}

fn by_size<L: Copy>(value: f64, edges: &[(f64, L)]) -> Option<L> {
    edges.iter().find(|(from, _)| value.abs() >= from - SLACK).map(|(_, label)| *label)
}

fn concern(strong: bool, mild: bool) -> Concern {
    match (strong, mild) {
        (true, _) => Concern::Strong,
        (_, true) => Concern::Mild,
        _ => Concern::Ok,
    }
}

/// A night that is short, but usual for this athlete, counts one step less.
pub fn sleep_concern(hours: f64, usual_for_athlete: bool) -> Concern {
    let very_short = hours < SLEEP_STRONG_BELOW_HOURS;
    if usual_for_athlete {
        concern(false, very_short)
    } else {
        concern(very_short, hours < SLEEP_MILD_BELOW_HOURS)
    }
}

pub fn hrv_concern(sd_distance: f64) -> Concern {
    concern(sd_distance < HRV_STRONG_BELOW_SD, sd_distance < HRV_MILD_BELOW_SD)
}

pub fn resting_hr_concern(beats_above_mean: f64, sd: f64) -> Concern {
    rise_concern(beats_above_mean, sd, RESTING_HR_STRONG_FROM, RESTING_HR_MILD_FROM)
}

pub fn early_resting_hr_concern(beats_above_mean: f64, sd: f64) -> Concern {
    rise_concern(beats_above_mean, sd, EARLY_RESTING_HR_STRONG_FROM, EARLY_RESTING_HR_MILD_FROM)
}

/// Both figures are of ln HRV.
pub fn early_hrv_concern(below_mean: f64, sd: f64) -> Concern {
    let in_ln = |(fall, sds): (f64, f64)| (-(1.0 - fall).ln(), sds);
    rise_concern(below_mean, sd, in_ln(EARLY_HRV_STRONG_FROM), in_ln(EARLY_HRV_MILD_FROM))
}

fn rise_concern(rise: f64, sd: f64, strong_from: (f64, f64), mild_from: (f64, f64)) -> Concern {
    let passes = |(least, sds): (f64, f64)| rise >= least.max(sds * sd) - SLACK;
    concern(passes(strong_from), passes(mild_from))
}

/// `share` is TSB / CTL.
pub fn form_concern(share: f64) -> Concern {
    concern(share < FORM_STRONG_BELOW_SHARE, share < FORM_MILD_BELOW_SHARE)
}

/// A mild concern is one point and a strong one two, so that no single signal reaches `rest`.
pub fn readiness(night: [Concern; 3], form: Concern) -> Readiness {
    let points =
        |concern: &Concern| u32::from(*concern == Concern::Mild) + 2 * u32::from(*concern == Concern::Strong);
    match night.iter().chain([&form]).map(points).sum() {
        _ if night == [Concern::NotUsed; 3] => Readiness::Unknown,
        REST_FROM_POINTS.. => Readiness::Rest,
        EASY_FROM_POINTS.. => Readiness::Easy,
        _ => Readiness::Go,
    }
}

pub fn goal_standing(goal: Seconds, low: Seconds, high: Seconds) -> GoalStanding {
    match goal {
        _ if goal < low => GoalStanding::Ambitious,
        _ if goal > high => GoalStanding::Conservative,
        _ => GoalStanding::InRange,
    }
}

/// `share` is the goal's time over the predicted one.
pub fn chance(share: f64) -> Chance {
    if share >= GOAL_LIKELY_FROM - SLACK {
        Chance::Likely
    } else if share <= GOAL_UNLIKELY_TO + SLACK {
        Chance::Unlikely
    } else {
        Chance::AboutEven
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case is an input and the label's text.
    #[track_caller]
    fn holds<L: ToString>(band: impl Fn(f64) -> L, cases: &[(f64, &str)]) {
        for &(value, label) in cases {
            assert_eq!(band(value).to_string(), label, "at {value}");
        }
    }

    #[test]
    fn zones_of_tsb() {
        let zone = |tsb| tsb_zone(Some(tsb));
        holds(
            zone,
            &[(-20.01, "very fatigued"), (-20.0, "fatigued"), (-10.01, "fatigued"), (-10.0, "neutral")],
        );
        holds(zone, &[(5.0, "neutral"), (5.01, "fresh"), (f64::NAN, "no training-load data yet")]);
        assert_eq!(tsb_zone(None), TsbZone::NoData);
    }

    #[test]
    fn ramp_and_monotony() {
        holds(ramp, &[(-1.1, "falling"), (-1.0, "steady"), (1.0, "steady"), (1.1, "building")]);
        holds(ramp, &[(8.0, "building"), (8.1, "steep")]);
        holds(monotony, &[(1.49, "varied"), (1.5, "moderate"), (2.0, "moderate"), (2.01, "high")]);
        holds(monotony, &[(f64::INFINITY, "high")]);
    }

    #[test]
    fn a_goals_chance() {
        holds(chance, &[(0.98, "unlikely"), (0.981, "about even"), (1.029, "about even"), (1.03, "likely")]);
    }

    #[test]
    fn a_race_must_be_finished() {
        let race = |is_road_race| move |share| finishes_race(share, is_road_race);
        holds(race(true), &[(0.969, "false"), (0.97, "true")]);
        holds(race(false), &[(0.899, "false"), (0.9, "true")]);
    }

    #[test]
    fn a_shown_number_stays_in_its_band() {
        let show = |tsb| shown(tsb, 1, |shown| tsb_zone(Some(shown)));
        assert_eq!(
            [-20.01, -19.96, -10.04, 5.01, 4.96, -0.01].map(show),
            [-20.1, -20.0, -10.1, 5.1, 5.0, 0.0]
        );
        assert_eq!(shown(0.5996, 2, |r| strength(Some(r))), 0.59);
    }

    #[test]
    fn execution_is_on_target_from_80_to_120_percent() {
        holds(execution, &[(0.799, "short"), (0.8, "on_target"), (1.2, "on_target"), (1.201, "over")]);
        holds(execution, &[(4.0 * 1609.344 / (5.0 * 1609.344), "on_target")]);
    }

    #[test]
    fn intensity_tolerances() {
        let range = PaceTarget { fastest: Pace(300.0), slowest: Some(Pace(400.0)) };
        let hard = |pace| pace_intensity(Pace(pace), range, false);
        holds(
            hard,
            &[(290.9, "too_hard"), (291.0, "as_prescribed"), (412.0, "as_prescribed"), (412.1, "too_easy")],
        );
        holds(
            |pace| pace_intensity(Pace(pace), range, true),
            &[(440.0, "as_prescribed"), (440.1, "too_easy")],
        );
        let limit = PaceTarget { slowest: None, ..range };
        holds(
            |pace| pace_intensity(Pace(pace), limit, false),
            &[(900.0, "as_prescribed"), (280.0, "too_hard")],
        );
        holds(
            |hr| heart_rate_intensity(Bpm(hr), None, Bpm(140.0), false),
            &[(142.0, "as_prescribed"), (142.1, "too_hard")],
        );
    }

    #[test]
    fn ranges_of_heart_rate_and_power() {
        let heart =
            |from, to, easy| move |rate| heart_rate_intensity(Bpm(rate), Some(Bpm(from)), Bpm(to), easy);
        holds(
            heart(140.0, 150.0, false),
            &[(137.9, "too_easy"), (138.0, "as_prescribed"), (152.1, "too_hard")],
        );
        holds(heart(140.0, 150.0, true), &[(129.9, "too_easy"), (130.0, "as_prescribed")]);
        holds(
            heart(150.0, 150.0, false),
            &[(144.9, "too_easy"), (145.0, "as_prescribed"), (155.0, "as_prescribed"), (155.1, "too_hard")],
        );
        let power = |easy| move |watts| power_intensity(Watts(watts), Watts(200.0), Watts(300.0), easy);
        holds(
            power(false),
            &[(189.9, "too_easy"), (190.0, "as_prescribed"), (315.0, "as_prescribed"), (315.1, "too_hard")],
        );
        holds(power(true), &[(169.9, "too_easy"), (170.0, "as_prescribed")]);
        holds(is_short_of_power, &[(0.949, "true"), (0.95, "false")]);
    }

    #[test]
    fn efforts_against_a_threshold() {
        holds(
            |share| effort(Gauge::Hr, share),
            &[(0.889, "easy"), (0.89, "moderate"), (0.949, "moderate"), (0.95, "hard")],
        );
        holds(
            |share| effort(Gauge::Power, share),
            &[(0.749, "easy"), (0.75, "moderate"), (0.849, "moderate"), (0.85, "hard")],
        );
        holds(
            |share| gentle_intensity(Gauge::Pace, share, false),
            &[(0.919, "as_prescribed"), (0.92, "too_hard")],
        );
        holds(
            |share| gentle_intensity(Gauge::Power, share, false),
            &[(0.819, "as_prescribed"), (0.82, "too_hard")],
        );
        holds(
            |share| gentle_intensity(Gauge::Hr, share, true),
            &[(0.949, "as_prescribed"), (0.95, "too_hard")],
        );
    }

    #[test]
    fn drift_hills_and_pauses() {
        holds(decoupling, &[(-8.0, "steady"), (5.0, "steady"), (5.01, "drifted")]);
        let tells = |factor: f64| telling(Grading(factor as f32)) != Grading::LEVEL;
        holds(tells, &[(0.969, "true"), (0.971, "false"), (1.029, "false"), (1.031, "true")]);
        holds(is_hilly, &[(14.9, "false"), (15.0, "true")]);
        holds(was_paused, &[(1.03, "false"), (1.031, "true")]);
    }

    #[test]
    fn changes_and_trends() {
        assert_eq!(percent_change(Some(11.0), Some(10.0)), Some(10.0));
        for (now, then) in
            [(Some(1.0), Some(0.0)), (Some(0.0), Some(0.0)), (None, Some(1.0)), (Some(1.0), None)]
        {
            assert_eq!(change(now, then), (None, Direction::NoData));
        }
        let one = |percent| change_direction(Some(percent));
        holds(one, &[(-2.01, "falling"), (-2.0, "flat"), (2.0, "flat"), (2.01, "rising")]);
        assert_eq!(change(Some(-5.0), Some(-10.0)), (Some(-50.0), Direction::Rising));
        let trend = |change| trend_direction(Some(change), 4.0);
        holds(trend, &[(-2.01, "falling"), (-2.0, "flat"), (2.0, "flat"), (2.01, "rising")]);
        assert_eq!(trend_direction(None, 1.0), Direction::NoData);
    }

    #[test]
    fn baselines_and_anomalies() {
        holds(position, &[(-1.01, "suppressed"), (-1.0, "normal"), (1.0, "normal"), (1.01, "elevated")]);
        assert_eq!(usual_range(50.0, 4.0), (46.0, 54.0));
        assert_eq!([-2.01, -2.0, 2.0, 2.01].map(anomaly), [Some(Side::Below), None, None, Some(Side::Above)]);
    }

    #[test]
    fn correlations_and_effects() {
        for side in [1.0, -1.0] {
            let r = |r: f64| strength(Some(r * side));
            holds(r, &[(0.199, "weak"), (0.2, "modest"), (0.399, "modest"), (0.4, "moderate")]);
            holds(r, &[(0.599, "moderate"), (0.6, "strong"), (f64::NAN, "no data")]);
            let d = |d: f64| magnitude(Some(d * side));
            holds(d, &[(0.199, "negligible"), (0.2, "small"), (0.499, "small"), (0.5, "moderate")]);
            holds(d, &[(0.799, "moderate"), (0.8, "large"), (f64::INFINITY, "no data")]);
        }
        holds(|r| sign(Some(r)), &[(-0.01, "negative"), (0.01, "positive")]);
        assert_eq!([Some(0.049), Some(0.05), None].map(could_be_chance), [false, true, true]);
    }

    #[test]
    fn readiness_signals() {
        holds(|h| sleep_concern(h, false), &[(4.99, "strong"), (5.0, "mild"), (5.99, "mild"), (6.0, "ok")]);
        holds(|h| sleep_concern(h, true), &[(4.99, "mild"), (5.0, "ok")]);
        holds(hrv_concern, &[(-1.26, "strong"), (-1.25, "mild"), (-0.51, "mild"), (-0.5, "ok")]);
        holds(|b| resting_hr_concern(b, 1.0), &[(2.9, "ok"), (3.0, "mild"), (6.9, "mild"), (7.0, "strong")]);
        holds(|b| resting_hr_concern(b, 5.0), &[(4.9, "ok"), (5.0, "mild"), (9.9, "mild"), (10.0, "strong")]);
        holds(form_concern, &[(-0.51, "strong"), (-0.5, "mild"), (-0.31, "mild"), (-0.3, "ok")]);
    }

    #[test]
    fn readiness_signals_against_a_few_nights() {
        let pulse = |sd| move |beats| early_resting_hr_concern(beats, sd);
        holds(pulse(1.0), &[(7.9, "ok"), (8.0, "mild"), (11.9, "mild"), (12.0, "strong")]);
        holds(pulse(5.0), &[(9.9, "ok"), (10.0, "mild"), (14.9, "mild"), (15.0, "strong")]);
        let hrv = |sd| move |share_left: f64| early_hrv_concern(-share_left.ln(), sd);
        holds(hrv(0.1), &[(0.71, "ok"), (0.7, "mild"), (0.56, "mild"), (0.55, "strong")]);
        holds(hrv(0.3), &[(0.55, "ok"), (0.54, "mild"), (0.41, "mild"), (0.4, "strong")]);
    }

    #[test]
    fn readiness_adds_up_its_signals() {
        use Concern::{Mild, NotUsed, Ok, Strong};
        assert_eq!(readiness([Mild, Ok, Ok], Ok), Readiness::Go);
        assert_eq!(readiness([Mild, Mild, Ok], Ok), Readiness::Easy);
        assert_eq!(readiness([Ok, Ok, Ok], Strong), Readiness::Easy);
        assert_eq!(readiness([Strong, Mild, Ok], Ok), Readiness::Easy);
        assert_eq!(readiness([Strong, Mild, Mild], Ok), Readiness::Rest);
        assert_eq!(readiness([NotUsed; 3], Strong), Readiness::Unknown);
    }

    #[test]
    fn a_goal_against_the_range() {
        let standing = |goal| goal_standing(Seconds(goal), Seconds(100.0), Seconds(110.0));
        holds(
            standing,
            &[(99.0, "ambitious"), (100.0, "in range"), (110.0, "in range"), (111.0, "conservative")],
        );
    }

    #[test]
    fn easy_days_are_too_hard_from_two_and_with_no_plan_from_a_third() {
        use EasyDays::{EasyEnough, TooHard, Unknown};
        let planned = [(0, 0), (1, 1), (2, 12)].map(|(too_hard, checked)| easy_days(too_hard, checked, true));
        assert_eq!(planned, [Unknown, EasyEnough, TooHard]);
        let unplanned =
            [(1, 2), (2, 6), (2, 7)].map(|(too_hard, checked)| easy_days(too_hard, checked, false));
        assert_eq!(unplanned, [EasyEnough, TooHard, EasyEnough]);
    }

    #[test]
    fn a_trend_matters_only_beyond_chance_and_where_a_direction_is_better() {
        use Direction::{Falling, Flat, Rising};
        for (direction, more_is_better, n, p, expected) in [
            (Rising, Some(true), 5, 0.049, Meaning::Better),
            (Rising, Some(true), 5, 0.05, Meaning::Unclear),
            (Rising, Some(true), 4, 0.001, Meaning::Unclear),
            (Rising, Some(false), 30, 0.001, Meaning::Worse),
            (Falling, Some(true), 30, 0.001, Meaning::Worse),
            (Falling, Some(false), 30, 0.001, Meaning::Better),
            (Flat, Some(true), 30, 0.9, Meaning::Unchanged),
            (Rising, None, 30, 0.001, Meaning::Neutral),
        ] {
            assert_eq!(meaning(direction, more_is_better, n, Some(p)), expected);
        }
    }
}
