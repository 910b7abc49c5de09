//! The paces, heart rates or watts for a workout that is still to do, by the aims that will judge it.

use super::Grader;
use super::aims::{Aim, Occasion, Range};
use super::asked::{self, Asked};
use crate::judge::stats::median;
use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::target::{Gauge, PaceName, Target};
use crate::model::text::listing;
use crate::model::units::{Bpm, Measure, Pace};
use crate::model::workout::{Workout, WorkoutType};
use crate::model::zones::{Paces, TrainingPace};

const MOST_TARGETS: usize = 3;
const HABIT_DAYS: i64 = 56;
const RUN_PACES: [PaceName; 7] = [
    PaceName::Easy,
    PaceName::Marathon,
    PaceName::Tempo,
    PaceName::Threshold,
    PaceName::Interval,
    PaceName::Repetition,
    PaceName::Goal,
];
const SWIM_PACES: [PaceName; 3] = [PaceName::Easy, PaceName::Threshold, PaceName::Interval];

impl Grader<'_> {
    /// `threshold pace is 4:18-4:26/km`. None where the workout's title has all the figures that there are.
    pub fn briefing(&self, workout: &Workout, day: Day, usual_pace: Option<Pace>) -> Option<String> {
        let sport = workout.sport;
        let occasion = self.occasion_ahead(sport, day);
        let targets = match (asked::of(workout), workout.kind) {
            _ if !Sport::ENDURANCE.contains(&sport) || workout.is_race() => return None,
            (Asked::Gentle, _) | (Asked::Nothing, WorkoutType::Ride | WorkoutType::Swim) => {
                return self.easy_briefing(workout, &occasion, usual_pace);
            }
            (Asked::Whole(Target::Hr { from: None, .. }), WorkoutType::Easy | WorkoutType::Long) => {
                return self.easy_briefing(workout, &occasion, usual_pace);
            }
            (Asked::Whole(target), _) => vec![target],
            (Asked::Pieces(pieces), _) => pieces.all.iter().filter_map(|piece| piece.target).collect(),
            (Asked::Nothing, _) => Vec::new(),
        };
        let targets = if targets.is_empty() { by_type(workout.kind).into_iter().collect() } else { targets };
        let title = workout.title(self.units);
        let mut clauses: Vec<String> = Vec::new();
        for clause in targets.into_iter().filter_map(|target| self.clause(target, &occasion, &title)) {
            if !clauses.contains(&clause) && clauses.len() < MOST_TARGETS {
                clauses.push(clause);
            }
        }
        (!clauses.is_empty()).then(|| listing(&clauses))
    }

    /// With every sensor that the sport may have.
    fn occasion_ahead(&self, sport: Sport, day: Day) -> Occasion<'static> {
        let is_ride = sport == Sport::Ride;
        Occasion {
            sport,
            day,
            thresholds: self.history.thresholds.on(sport, day),
            has_distance: true,
            gauges: [is_ride.then_some(Gauge::Power), Some(Gauge::Hr), (!is_ride).then_some(Gauge::Pace)],
            doubt_of_heart: None,
        }
    }

    /// None for a sport with no pace to go by.
    pub fn paces(&self, sport: Sport, day: Day) -> Option<Paces> {
        let occasion = self.occasion_ahead(sport, day);
        let names: &[PaceName] = if sport == Sport::Run { &RUN_PACES } else { &SWIM_PACES };
        let (mut paces, mut may_be_slow) = (Vec::new(), false);
        for &name in names {
            let Some(Ok(Aim { range: Range::Pace(range), may_be_low, .. })) =
                self.aim_on(Target::named(name), &occasion)
            else {
                continue;
            };
            may_be_slow |= may_be_low;
            paces.push(TrainingPace {
                sport,
                name,
                fastest_s_per_km: range.fastest.rounded(0),
                slowest_s_per_km: range.slowest.unwrap_or(range.fastest).rounded(0),
                text: range.text(sport, self.units),
            });
        }
        (!paces.is_empty()).then_some(Paces { paces, may_be_slow })
    }

    /// None for an aim that rests on a guess.
    fn sure_aim(&self, target: Target, occasion: &Occasion) -> Option<Aim> {
        self.aim_on(target, occasion)?.ok().filter(|aim| !aim.may_be_low)
    }

    fn clause(&self, target: Target, occasion: &Occasion, title: &str) -> Option<String> {
        let aim = self.aim_on(target, occasion)?.ok()?;
        let figures = aim.range.text(occasion.sport, self.units);
        if aim.basis.is_none() {
            let mut numbers = figures.split(|c: char| !c.is_ascii_digit() && c != ':');
            let is_in_title =
                numbers.find(|number| !number.is_empty()).is_some_and(|first| title.contains(first));
            return (!is_in_title).then(|| format!("the target is {figures}"));
        }
        let name = target.text(occasion.sport, self.units);
        let name = if matches!(aim.range, Range::Pace(_)) { &name } else { name.trim_end_matches(" pace") };
        if aim.may_be_low {
            return Some(format!("{name} is {figures} or faster, going by training alone"));
        }
        Some(format!("{name} is {figures}"))
    }

    fn easy_briefing(
        &self,
        workout: &Workout,
        occasion: &Occasion,
        usual_pace: Option<Pace>,
    ) -> Option<String> {
        let (sport, easy) = (occasion.sport, Target::named(PaceName::Easy));
        let by_heart = Occasion { has_distance: false, gauges: [None, Some(Gauge::Hr), None], ..*occasion };
        let mut figures = Vec::new();
        match self.sure_aim(easy, occasion).map(|aim| aim.range) {
            Some(Range::Heart(..)) => {}
            Some(range) => figures.push(range.text(sport, self.units)),
            None if sport == Sport::Run => figures
                .extend(usual_pace.map(|pace| format!("your usual {} or slower", self.units.pace(pace)))),
            None => {}
        }
        if let Some(Aim { range: Range::Heart(_, cap), .. }) = self.sure_aim(easy, &by_heart)
            && workout.max_hr.is_none()
            && sport != Sport::Swim
            && self.is_a_fair_cap(cap, occasion)
        {
            figures.push(Range::Heart(None, cap).text(sport, self.units));
        }
        (!figures.is_empty()).then(|| format!("easy is {}", figures.join(", ")))
    }

    /// An estimate that would make most of the athlete's sessions too hard is likely too low.
    fn is_a_fair_cap(&self, cap: Bpm, occasion: &Occasion) -> bool {
        let lately =
            Span::ending(occasion.day, HABIT_DAYS).cut(&self.history.counted, |activity| activity.day);
        let alike = lately.iter().filter(|activity| activity.sport == occasion.sport);
        let usual = median(alike.filter_map(|activity| Some(activity.believed_hr()?.0)));
        !occasion.thresholds.threshold_hr.is_estimate() || usual.is_some_and(|usual| usual < cap.0)
    }
}

/// What a hard workout that names no target is usually done at.
fn by_type(kind: WorkoutType) -> Option<Target> {
    match kind {
        WorkoutType::Tempo => Some(Target::named(PaceName::Tempo)),
        WorkoutType::Intervals => Some(Target::named(PaceName::Interval)),
        _ => None,
    }
}
