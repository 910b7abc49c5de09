//! What the athlete could run today, and how the same model did on their past races.

mod efforts;
mod evidence;
mod fitness;
mod goal;
pub(super) mod history;
mod models;
mod pacing;
mod result;
mod setback;

use super::activities::Activity;
use super::form::FormDay;
use super::plan::Graded;
use super::stats::{Spread, median};
use super::{bands, freshness};
use crate::model::activity::Sport;
use crate::model::backtest::{Backtest, PastRace, Score};
use crate::model::day::{Day, Span};
use crate::model::judgment::Row;
use crate::model::labels::Confidence;
use crate::model::summary::{EffortUsed, Prediction, RaceOutlook};
use crate::model::text::joined;
use crate::model::units::{HALF_MARATHON, MARATHON, Measure, Metres, Pace, Units};
use crate::model::workout::Workout;
use efforts::Effort;
use evidence::Evidence;
pub use fitness::Fitness;
pub use setback::Setback;

const DISTANCES: [(&str, Metres); 4] = [
    ("5K", Metres(5000.0)),
    ("10K", Metres(10_000.0)),
    ("half marathon", HALF_MARATHON),
    ("marathon", MARATHON),
];
/// Outside these distances the models say nothing.
const PREDICTABLE: std::ops::RangeInclusive<Metres> = Metres(1500.0)..=Metres(100_000.0);

const LOSS_WORTH_A_NOTE: f64 = 0.01;

/// `5.0 km in 19:58, within a longer run, taken as 20:41 for its hills or pauses`
fn effort_text(effort: &Effort, units: Units) -> String {
    let mut text = format!("{} in {}", units.distance(effort.distance), effort.duration);
    if effort.is_part {
        text += ", within a longer run";
    }
    if effort.level_time != effort.duration {
        text += &format!(", taken as {} for its hills or pauses", effort.level_time);
    }
    text
}

fn used(effort: &Effort, units: Units) -> EffortUsed {
    EffortUsed {
        id: effort.activity.id().clone(),
        date: effort.activity.day,
        distance_m: effort.distance.rounded(1),
        duration_s: effort.duration.rounded(1),
        effort_text: effort_text(effort, units),
    }
}

fn predict(evidence: &Evidence, name: &str, distance: Metres, units: Units) -> Prediction {
    let estimate = evidence.estimate(distance);
    Prediction {
        name: name.to_owned(),
        distance_m: distance.rounded(1),
        finish_s: estimate.finish.rounded(0),
        low_s: estimate.low.rounded(0),
        high_s: estimate.high.rounded(0),
        finish_text: estimate.finish.to_string(),
        range_text: format!("{} to {}", estimate.low, estimate.high),
        spoken_text: format!(
            "about {} ({} to {})",
            estimate.finish.roughly(),
            estimate.low.roughly(),
            estimate.high.roughly()
        ),
        pace_text: units.pace(Pace::of(distance, estimate.finish)),
        confidence: estimate.confidence,
        basis: vec![used(&evidence.best, units)],
    }
}

pub struct Predictor<'a> {
    evidence: Option<Evidence<'a>>,
    units: Units,
}

impl Predictor<'_> {
    fn over(&self, name: &str, distance: Metres) -> Option<Prediction> {
        Some(predict(self.evidence.as_ref()?, name, distance, self.units))
    }

    fn of_race(&self, race: &Workout) -> Option<Prediction> {
        let distance = race
            .race_distance()
            .filter(|distance| race.sport == Sport::Run && PREDICTABLE.contains(distance))?;
        // "26.2 mi" means the marathon, and gets the very same figures.
        match DISTANCES.iter().find(|(_, standard)| (distance / *standard - 1.0).abs() < 0.005) {
            Some(&(name, standard)) => self.over(name, standard),
            None => self.over(&self.units.distance(distance), distance),
        }
    }
}

/// Takes from the evidence what the breaks since then have cost, and returns that share.
fn charge_for(setbacks: &[Setback], evidence: &mut Evidence, today: Day) -> f64 {
    let since = setbacks
        .iter()
        .filter(|setback| setback.sport == Sport::Run && setback.off.from > evidence.best.activity.day);
    let loss = since.map(|setback| setback.loss_on(today)).fold(0.0, f64::max);
    evidence.best.worth *= 1.0 - loss;
    loss
}

pub(super) fn outlook(
    activities: &[Activity],
    graded: &Graded,
    ahead: &[FormDay],
    setbacks: &[Setback],
    units: Units,
    today: Day,
) -> Row<RaceOutlook> {
    let mut evidence = Evidence::on(activities, today);
    let loss = evidence.as_mut().map_or(0.0, |evidence| charge_for(setbacks, evidence, today));
    let notes = [
        evidence.is_none().then(|| {
            "There is no basis for a prediction: the last year has no run of 1.5 km or more with a time. Walks do not count."
                .to_owned()
        }),
        (loss >= LOSS_WORTH_A_NOTE).then(|| format!("These times allow for {:.0}% of fitness lost in a break.", loss * 100.0)),
    ];
    let weekly = evidence.as_ref().and_then(|evidence| evidence.weekly);
    let predictor = Predictor { evidence, units };
    let predictions: Vec<Prediction> =
        DISTANCES.iter().filter_map(|&(name, distance)| predictor.over(name, distance)).collect();
    let goal = goal::outlook(graded, &predictor, setbacks);
    let label = predictions.iter().map(|prediction| prediction.confidence).max().unwrap_or(Confidence::Low);
    let outlook = RaceOutlook {
        predictions,
        pacing: pacing::for_next_race(graded, &predictor, goal.as_ref(), today),
        result: result::of_last_race(graded, activities, units, today),
        goal,
        race_day_form: ahead.last().map(FormDay::zoned),
        weekly_run_text: weekly.map(|weekly| units.distance(weekly)),
        note: joined(notes),
    };
    Row::plain(today, label, freshness::outlook_on(outlook, today))
}

fn score(races: &[PastRace]) -> Option<Score> {
    let errors = races.iter().filter_map(|race| race.error_pct).map(f64::abs);
    let spread = Spread::of(errors.clone())?;
    let is_inside = |race: &&PastRace| {
        race.prediction
            .as_ref()
            .is_some_and(|predicted| (predicted.low_s..=predicted.high_s).contains(&race.result))
    };
    let in_range = races.iter().filter(is_inside).count();
    Some(Score {
        predicted: spread.n,
        median_error_pct: median(errors)?,
        mean_error_pct: spread.mean,
        in_range,
    })
}

/// Runs flagged as races, and hard runs over a standard distance that were among the best of their season.
pub fn backtest(activities: &[Activity], units: Units) -> Backtest {
    const SEASON_DAYS: i64 = 90;
    let was_raced = |run: &Effort| {
        let season = Span { from: run.activity.day - SEASON_DAYS, to: run.activity.day + SEASON_DAYS };
        let season = evidence::believable(efforts::runs(season.cut(activities, |activity| activity.day)));
        let near_best = |effort: &Effort| season.first().is_some_and(|best| effort.vdot >= best.vdot * 0.93);
        season.iter().any(|effort| {
            effort.activity.id() == run.activity.id() && !effort.is_part && effort.hard && near_best(effort)
        })
    };
    let is_race = |run: &Effort| {
        let alone = run.activity.leg_of.is_none() && PREDICTABLE.contains(&run.distance);
        alone && (run.activity.race || (run.is_race_distance() && was_raced(run)))
    };
    let replay = |race: Effort| {
        let date = race.activity.day;
        let prediction =
            Evidence::on(activities, date - 1).map(|evidence| predict(&evidence, "", race.distance, units));
        let predicted = prediction.as_ref().map(|prediction| prediction.finish_s.0);
        let error_pct = bands::percent_change(predicted, Some(race.duration.0));
        PastRace {
            date,
            distance: race.distance,
            result: race.duration,
            flagged: race.activity.race,
            prediction,
            error_pct,
        }
    };
    let races: Vec<PastRace> = efforts::runs(activities).into_iter().filter(is_race).map(replay).collect();
    Backtest { score: score(&races), races, units }
}
