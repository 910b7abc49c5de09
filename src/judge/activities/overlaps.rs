//! Nobody does two sports at once, so what was recorded in the middle of another activity is a device in the wrong mode.

use super::Activity;
use super::duplicates::extent_of;
use crate::model::activity::Sport;
use crate::model::units::Seconds;

/// The longer's timer must surely have run for this share of the shorter.
const INSIDE: f64 = 0.9;
const ALIKE: std::ops::RangeInclusive<f64> = 0.8..=1.25;

/// A start that was typed at the source, and not flagged so, has no sensor behind it.
fn is_by_a_device(activity: &Activity) -> bool {
    let has_a_sensor = activity.elapsed.is_some() || activity.mean_hr.is_some();
    has_a_sensor && activity.main.start.has_time() && !activity.main.is_typed() && activity.leg_of.is_none()
}

fn is_inside(inner: &Activity, outer: &Activity) -> bool {
    let (Some(short), Some(long)) = (inner.duration, outer.duration) else { return false };
    let after = (inner.start - outer.start).as_seconds_f64();
    let outer_extent = extent_of(outer.duration, outer.elapsed).0;
    let overlap = outer_extent.min(after + short.0) - after;
    // The shorter may have been done while the longer's timer was stopped.
    let surely_both = Seconds(overlap - (outer_extent - long.0));
    // A run, or anything at another speed, is real: the longer is then a device that was left running.
    let moves_alike = inner.pace().zip(outer.pace()).is_none_or(|(own, host)| ALIKE.contains(&(own / host)));
    after > 0.0 && surely_both / short >= INSIDE && moves_alike && inner.sport != Sport::Run
}

/// Takes them out of the date-ordered activities. The athlete's word on a sport or a race stands.
pub fn set_aside<'a>(activities: &mut Vec<Activity<'a>>, aside: &mut Vec<Activity<'a>>) {
    let (mut reaching_furthest, mut are_inside) = (None::<usize>, Vec::with_capacity(activities.len()));
    let end = |activity: &Activity| {
        activity.start.and_utc().timestamp() as f64 + extent_of(activity.duration, activity.elapsed).0
    };
    for place in 0..activities.len() {
        let (activity, outer) = (&activities[place], reaching_furthest.map(|outer| &activities[outer]));
        let may_overlap = is_by_a_device(activity) && !activity.is_corrected && !activity.race;
        let host =
            outer.filter(|outer| may_overlap && outer.sport != activity.sport && is_inside(activity, outer));
        let note = host.map(|host| {
            let (sport, id) = (activity.sport, activity.id());
            format!(
                "recorded during a {}; `formd activity {id} --sport {sport}` overrules this",
                host.sport.noun()
            )
        });
        if note.is_none() && is_by_a_device(activity) && outer.is_none_or(|outer| end(activity) > end(outer))
        {
            reaching_furthest = Some(place);
        }
        are_inside.push(note.is_some());
        activities[place].note = note.or(activities[place].note.take());
    }
    let mut are_inside = are_inside.into_iter();
    aside.extend(activities.extract_if(.., |_| are_inside.next().unwrap_or_default()));
}
