//! An even pace for the plan's next race.

use super::Predictor;
use crate::judge::plan::Graded;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::labels::{Chance, Verdict};
use crate::model::summary::{GoalOutlook, Pacing, PacingBasis, Split};
use crate::model::text::{headline, sentence};
use crate::model::units::{Measure, Metres, Pace, Units};

/// In kilometres or miles: the first that gives few enough splits.
const SPLIT_STEPS: [f64; 6] = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0];
const MOST_SPLITS: f64 = 10.5;

pub fn for_next_race(
    graded: &Graded,
    predictor: &Predictor,
    goal: Option<&GoalOutlook>,
    today: Day,
) -> Option<Pacing> {
    let coming = graded.on(Span { from: today, ..Span::ALL });
    let next = coming.iter().find(|day| {
        day.prescription.workout.is_race() && day.prescription.is_owed() && day.row.label == Verdict::Pending
    })?;
    let (race, units) = (&next.prescription.workout, predictor.units);
    let distance = race.race_distance().filter(|_| Sport::ENDURANCE.contains(&race.sport))?;
    let prediction = predictor.of_race(race);
    let chance = next.goal.and(goal).and_then(|goal| goal.chance);
    let is_in_doubt = chance == Some(Chance::InDoubt);
    let is_out_of_reach = is_in_doubt || chance == Some(Chance::Unlikely);
    let own = match (next.goal, race.pace) {
        (Some(goal), _) => Some((PacingBasis::Goal, goal)),
        (None, Some(pace)) => Some((PacingBasis::Plan, pace.slowest.unwrap_or(pace.fastest).over(distance))),
        (None, None) => None,
    };
    let predicted = prediction.as_ref().map(|prediction| (PacingBasis::Prediction, prediction.finish_s));
    let (basis, finish) = match (own, predicted) {
        (Some(own), Some(predicted)) if is_out_of_reach && predicted.1 > own.1 => predicted,
        _ if is_in_doubt => return None,
        _ => own.or(predicted)?,
    };
    let pace = Pace::of(distance, finish);
    let pace_text = units.sport_pace(race.sport, pace);
    let aim = match basis {
        PacingBasis::Goal => format!("the goal of {finish}"),
        PacingBasis::Plan => format!("the plan's {}", finish.roughly()),
        PacingBasis::Prediction => format!("a predicted {}", finish.roughly()),
    };
    let clause = format!("hold {pace_text} from the start, for {aim}");
    Some(Pacing {
        race: headline(&race.text),
        race_date: next.row.date,
        distance_m: distance.rounded(1),
        basis,
        finish_s: finish.rounded(0),
        pace_s_per_km: pace.rounded(1),
        pace_text,
        splits: if race.sport == Sport::Swim { Vec::new() } else { splits(distance, pace, units) },
        predicted_text: prediction.map(|prediction| prediction.spoken_text),
        text: sentence(&clause),
        clause,
    })
}

fn splits(whole: Metres, pace: Pace, units: Units) -> Vec<Split> {
    let lengths = whole / units.length();
    let step = SPLIT_STEPS.into_iter().find(|step| lengths / step <= MOST_SPLITS).unwrap_or(lengths);
    let marks = (1..)
        .map(|number| units.length() * (step * f64::from(number)))
        .take_while(|mark| *mark < whole * 0.99);
    let split = |mark: Metres| Split {
        distance_m: mark.rounded(1),
        time_s: pace.over(mark).rounded(0),
        text: format!("{} in {}", units.distance(mark), pace.over(mark)),
    };
    marks.chain([whole]).map(split).collect()
}
