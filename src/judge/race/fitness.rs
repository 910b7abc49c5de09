//! The paces that the race outlook gives for training.

use super::evidence::Evidence;
use super::models;
use crate::judge::activities::Activity;
use crate::model::day::Day;
use crate::model::thresholds::Threshold;
use crate::model::units::{HOUR, Measure, Metres, Pace};

pub struct Fitness<'a>(Evidence<'a>);

impl<'a> Fitness<'a> {
    /// From the date-ordered activities up to and including a day.
    pub fn on(activities: &'a [Activity<'a>], day: Day) -> Option<Fitness<'a>> {
        Evidence::on(activities, day).map(Fitness)
    }

    /// The pace that could be raced for an hour. It is a guess where no run was hard, and then likely too slow.
    pub fn threshold_pace(&self) -> Threshold<Pace> {
        let pace = Pace::of(models::distance_at_vdot(self.0.best.worth, HOUR), HOUR);
        Threshold::estimated(pace.rounded(0), !self.0.shows_a_limit())
    }

    pub fn race_pace(&self, distance: Metres) -> Threshold<Pace> {
        Threshold::estimated(Pace::of(distance, self.0.finish(distance)), !self.0.shows_a_limit())
    }
}
