//! A week against the highest of the four before it, so that a recovery week raises no alarm. Over 30% more is
//! remarked on, and nothing is changed: the evidence is too weak for that.

use crate::judge::advice::scale::{Scale, doing, greater, percent_over, sizes};
use crate::judge::advice::situation::{Session, Situation, training_volume, weeks_before, within};
use crate::model::activity::Sport;
use crate::model::day::Span;
use crate::model::units::Volume;

const WEEKS_BEFORE: i64 = 4;
const STEEP_ABOVE: f64 = 1.3;
/// In steps of one session's length.
const LEAST_RISE: f64 = 3.0;
const KNOWN_DAYS: i64 = 14;

pub struct Rise {
    sport: Sport,
    volume: Volume,
    highest: Volume,
}

impl Rise {
    /// None where it is not steep, or the sessions reach back less than `known_days`.
    pub fn to(
        volume: Volume,
        sport: Sport,
        week: Span,
        sessions: &[Session],
        known_days: i64,
    ) -> Option<Rise> {
        let first = within(sessions, sport, Span::ending(week.from - 1, WEEKS_BEFORE * 7)).next()?;
        let highest = weeks_before(sessions, sport, week.from, WEEKS_BEFORE)
            .reduce(greater)
            .filter(|highest| highest.0 > 0.0)?;
        let is_steep =
            volume / highest > STEEP_ABOVE + 1e-9 && volume >= highest + sizes(sport).step * LEAST_RISE;
        (is_steep && week.from - first.day >= known_days).then_some(Rise { sport, volume, highest })
    }

    /// `70 km of running, 35% more than the highest of the four weeks before, 52 km`
    pub fn clause(&self, scale: &Scale) -> String {
        format!(
            "{} of {}, {} more than the highest of the four weeks before, {}",
            scale.text(self.sport, self.volume),
            doing(self.sport),
            percent_over(self.volume, self.highest),
            scale.text(self.sport, self.highest)
        )
    }
}

pub fn note(situation: &Situation, sessions: &[Session]) -> Option<String> {
    let week = situation.week_of(situation.today);
    let rise = |sport| Rise::to(training_volume(sessions, sport, week), sport, week, sessions, KNOWN_DAYS);
    let rise = Sport::ENDURANCE.into_iter().find_map(rise)?;
    Some(format!(
        "This week comes to {}. Keep the easy days easy, and do less if anything hurts.",
        rise.clause(&situation.scale)
    ))
}
