//! When the next pass is due.

use chrono::TimeDelta;
use chrono_tz::Tz;
use croner::Cron;

use crate::model::day::Moment;

const LONGEST_BACK_OFF: TimeDelta = TimeDelta::hours(1);
const MOST_DOUBLINGS: u32 = 3;

/// On schedule after a good pass. After failures, the schedule's period doubles each time, up to an hour,
/// and `jitter` (0 to 1) adds up to a tenth.
pub fn next_pass(cron: &Cron, zone: Tz, ended: Moment, failures: u32, jitter: f64) -> Moment {
    let after = |moment: Moment| {
        let next = cron.find_next_occurrence(&moment.with_timezone(&zone), false).map(|next| next.to_utc());
        // In the hour that the clocks repeat, the next wall-clock time can be an instant that has passed.
        next.ok().filter(|next| *next > moment).unwrap_or(moment + TimeDelta::minutes(10))
    };
    let scheduled = after(ended);
    if failures == 0 {
        return scheduled;
    }
    let wait =
        ((after(scheduled) - scheduled) * (1 << (failures - 1).min(MOST_DOUBLINGS))).min(LONGEST_BACK_OFF);
    ended + wait + TimeDelta::seconds((wait.as_seconds_f64() * jitter / 10.0) as i64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::day::stamp;
    use crate::settings::Schedule;

    fn next(schedule: &str, ended: &str, failures: u32) -> String {
        let cron = Schedule(schedule.to_owned()).cron("garmin").unwrap();
        stamp(next_pass(&cron, chrono_tz::Europe::Berlin, ended.parse().unwrap(), failures, 0.0))
    }

    #[test]
    fn the_schedule_keeps_the_athletes_clock_when_it_changes() {
        assert_eq!(next("30 6 * * *", "2026-03-28T05:30:00Z", 0), "2026-03-29T04:30:00Z");
        assert_eq!(next("*/10 * * * *", "2026-10-25T01:10:00Z", 0), "2026-10-25T01:20:00Z");
    }

    #[test]
    fn failures_back_off_to_an_hour() {
        let waits =
            [0, 1, 2, 3, 4, 400].map(|failures| next("*/10 * * * *", "2026-06-01T10:01:00Z", failures));
        assert_eq!(
            waits.each_ref().map(|due| &due[11..16]),
            ["10:10", "10:11", "10:21", "10:41", "11:01", "11:01"]
        );
        assert_eq!(next("0 6 * * *", "2026-06-01T04:00:00Z", 1), "2026-06-01T05:00:00Z");
    }
}
