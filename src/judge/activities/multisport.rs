//! A multisport parent repeats the totals of its legs: count one or the other.

use super::Activity;
use super::duplicates::extent;
use crate::model::activity::legs_cover;
use crate::model::day::Span;
use crate::model::units::Seconds;

fn is_linked(leg: &Activity, parent: &Activity) -> bool {
    let mut parents = leg.recordings.iter().filter_map(|recording| recording.parent.as_ref());
    parents.any(|id| parent.recordings.iter().any(|recording| recording.id == *id))
}

/// Some exports and every CSV lack the link, so whatever starts during the parent is a leg too.
fn is_leg(leg: &Activity, parent: &Activity) -> bool {
    let after_start = (leg.start - parent.start).as_seconds_f64();
    let during = leg.main.start.has_time() && (-60.0..extent(parent.main).0 - 1.0).contains(&after_start);
    !leg.is_multisport() && (is_linked(leg, parent) || during)
}

/// Keeps the legs where they are all there, so that each sport has its share, and else the parent.
pub fn count_once<'a>(
    mut activities: Vec<Activity<'a>>,
    set_aside: &mut Vec<Activity<'a>>,
) -> Vec<Activity<'a>> {
    let mut dropped = vec![false; activities.len()];
    for index in 0..activities.len() {
        if !activities[index].is_multisport() {
            continue;
        }
        let parent = activities[index].clone();
        let around = Span { from: parent.day - 1, to: parent.day + 2 };
        let first = activities.partition_point(|activity| activity.day < around.from);
        let nearby = first..first + around.cut(&activities, |activity| activity.day).len();
        let legs: Vec<usize> =
            nearby.filter(|&leg| !dropped[leg] && is_leg(&activities[leg], &parent)).collect();
        let time: Seconds = legs.iter().filter_map(|&leg| activities[leg].duration).sum();
        if !legs_cover(parent.duration, time) {
            for leg in legs {
                dropped[leg] = true;
                let recordings = activities[leg].recordings.clone();
                activities[index].recordings.extend(recordings);
            }
            continue;
        }
        dropped[index] = true;
        // The parent's load is for the whole. The legs' own figures share it out, if they all have one.
        let weigh_by_load = legs.iter().all(|&leg| activities[leg].device_load.is_some());
        let weight = |leg: &Activity| match leg.device_load {
            Some(load) if weigh_by_load => load.0,
            _ => leg.duration.unwrap_or_default().0,
        };
        let whole: f64 = legs.iter().map(|&leg| weight(&activities[leg])).sum();
        for leg in legs {
            let leg = &mut activities[leg];
            leg.device_load = parent.device_load.map(|load| load * (weight(leg) / whole)).or(leg.device_load);
            leg.leg_of = Some(parent.id());
            leg.race |= parent.race;
        }
    }
    let mut dropped = dropped.into_iter();
    activities.retain(|_| !dropped.next().unwrap_or_default());

    // Legs go where their parent goes.
    let parents: Vec<Activity> =
        set_aside.iter().filter(|activity| activity.is_multisport() && activity.ignored).cloned().collect();
    for parent in parents {
        let legs = activities.extract_if(.., |leg| is_linked(leg, &parent));
        set_aside.extend(legs.map(|leg| Activity { note: parent.note.clone(), ..leg }));
    }
    activities
}
