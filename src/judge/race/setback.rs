//! What a break costs: some fitness for a while, and perhaps the goal.

use crate::model::activity::Sport;
use crate::model::day::{Day, Span};
use crate::model::text::count;

/// A runner loses nothing in the first days, and then this share of VDOT a day, up to a limit.
const FREE_DAYS: i64 = 5;
const LOSS_A_DAY: f64 = 0.003;
const MOST_LOSS: f64 = 0.2;
/// It is won back in twice the days that were lost.
const DAYS_TO_REGAIN_ONE: i64 = 2;
/// From so many days lost, a goal is in doubt for a race within so many days of the return.
const DOUBTS_OF_A_GOAL: &[(i64, i64)] = &[(10, 56), (21, 112)];
const DOUBTS_OF_FINISHING: &[(i64, i64)] = &[(21, 56)];

#[derive(Debug, Clone, Copy)]
pub struct Setback {
    pub sport: Sport,
    /// The days with no session, some of which may be still to come.
    pub off: Span,
    pub days_lost: i64,
}

impl Setback {
    /// The share of fitness that is missing on a day.
    pub fn loss_on(&self, day: Day) -> f64 {
        let lost_so_far = self.days_lost - (self.off.to + 1 - day).max(0);
        let regained = (day - self.off.to - 1).max(0) as f64 / (self.days_lost * DAYS_TO_REGAIN_ONE) as f64;
        ((lost_so_far - FREE_DAYS).max(0) as f64 * LOSS_A_DAY).min(MOST_LOSS) * (1.0 - regained).max(0.0)
    }

    /// Why a race on this day is in doubt, if it is.
    pub fn doubt_of(&self, race: Day, has_goal: bool) -> Option<String> {
        let days_left = race - (self.off.to + 1);
        let doubts = if has_goal { DOUBTS_OF_A_GOAL } else { DOUBTS_OF_FINISHING };
        let is_in_doubt = doubts.iter().any(|(lost, within)| self.days_lost >= *lost && days_left < *within);
        let left = if days_left > 0 {
            format!("only {} to build back", count(days_left, "day"))
        } else {
            "no time to build back".to_owned()
        };
        is_in_doubt.then(|| format!("a break of {} leaves {left}", count(self.off.days(), "day")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BACK: Day = Day::literal(2026, 5, 19);

    fn setback(days_lost: i64) -> Setback {
        Setback { sport: Sport::Run, off: Span::ending(BACK - 1, days_lost + 1), days_lost }
    }

    #[test]
    fn the_loss_grows_with_the_break_and_is_won_back() {
        let per_mille = |days_lost, day| (setback(days_lost).loss_on(day) * 1000.0).round();
        assert_eq!([5, 7, 14, 28, 100].map(|days| per_mille(days, BACK)), [0.0, 6.0, 27.0, 69.0, 200.0]);
        assert_eq!(
            [-25, -10, 0, 25, 50].map(|days| per_mille(25, BACK + days)),
            [0.0, 30.0, 60.0, 30.0, 0.0]
        );
    }

    #[test]
    fn a_race_with_no_goal_is_in_doubt_only_after_the_longest_breaks() {
        let is_in_doubt = |(lost, left): (i64, i64)| setback(lost).doubt_of(BACK + left, false).is_some();
        assert_eq!([(20, 7), (21, 55), (21, 56)].map(is_in_doubt), [false, true, false]);
    }

    #[test]
    fn the_goal_is_in_doubt_after_a_long_break_near_the_race() {
        let cases = [
            (9, 7, false),
            (10, 55, true),
            (10, 56, false),
            (20, 56, false),
            (21, 111, true),
            (21, 112, false),
        ];
        for (days_lost, days_left, is_in_doubt) in cases {
            assert_eq!(
                setback(days_lost).doubt_of(BACK + days_left, true).is_some(),
                is_in_doubt,
                "{days_lost} {days_left}"
            );
        }
    }
}
