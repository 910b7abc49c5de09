//! What the outlook was, week by week, from what was known on each day.

use super::evidence::Evidence;
use super::{DISTANCES, Setback, charge_for, used};
use crate::judge::activities::Activity;
use crate::model::day::Day;
use crate::model::judgment::Row;
use crate::model::labels::NoLabel;
use crate::model::summary::{PastOutlook, RaceHistory};
use crate::model::units::{Measure, Units};

const WEEKS: i64 = 52;
const SETTLING_DAYS: i64 = 14;

pub fn row(activities: &[Activity], setbacks: &[Setback], units: Units, today: Day) -> Row<RaceHistory> {
    let sundays = (0..WEEKS).rev().map(|weeks| today.monday() - 1 - weeks * 7);
    // The first weeks of a history show too little to draw.
    let settled = activities.first().map_or(today, |first| first.day + SETTLING_DAYS);
    let sundays = sundays.filter(|sunday| *sunday >= settled);
    let outlook = |date: Day| {
        let mut evidence = Evidence::on(activities, date)?;
        charge_for(setbacks, &mut evidence, date);
        let times = DISTANCES.map(|(_, distance)| {
            let estimate = evidence.estimate(distance);
            [estimate.finish, estimate.low, estimate.high].map(|time| time.rounded(0))
        });
        Some(PastOutlook { date, times, basis: used(&evidence.best, units) })
    };
    let history = RaceHistory { outlooks: sundays.chain([today]).filter_map(outlook).collect() };
    Row::plain(today, NoLabel::None, history)
}
