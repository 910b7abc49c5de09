//! Activities that a relay lists and does not show. Another source may have them; else their day stays open.

use std::collections::{BTreeMap, HashMap};

use chrono::TimeDelta;

use super::{Activity, load};
use crate::model::activity::{ActivityId, Recording, Sport, Start};
use crate::model::day::{Day, Span};
use crate::model::facts::Facts;
use crate::model::metric::Metric;
use crate::model::source::{Nature, Source};
use crate::model::units::{HOUR, Load};

const STARTS_WITHIN: TimeDelta = TimeDelta::minutes(10);
/// A load under this share of another is not of the same activity.
const LEAST_SHARE: f64 = 0.25;

/// A day with an activity that no source shows.
#[derive(Debug, Clone, Copy)]
pub struct WithheldDay {
    pub day: Day,
    pub by: Source,
    held_by: Option<Source>,
    /// What the relay counts for that day beyond all that is shown.
    pub load: Load,
}

impl WithheldDay {
    pub fn remedy(&self) -> String {
        format!("import {} with `formd import`", self.held_by.map_or("its file", Source::title))
    }
}

/// Adds each stub to the activity that it stands for. Returns those that stand for none.
pub fn attach<'a>(
    stubs: Vec<&'a Recording>,
    hidden: &BTreeMap<Day, Load>,
    activities: &mut [&mut Activity<'a>],
) -> Vec<&'a Recording> {
    if stubs.is_empty() {
        return stubs;
    }
    activities.sort_by_key(|activity| activity.start);
    let mut by_id: HashMap<&ActivityId, usize> = HashMap::new();
    for (place, activity) in activities.iter().enumerate() {
        by_id.extend(activity.recordings.iter().map(|recording| (&recording.id, place)));
    }
    let days: Vec<(Day, usize)> = activities.iter().map(|activity| activity.day).zip(0..).collect();
    let mut unfilled = Vec::new();
    for stub in stubs {
        let named = stub.withheld.as_ref().and_then(|withheld| by_id.get(withheld.id.as_ref()?).copied());
        let of_the_day =
            Span::day(stub.start.own_day()).cut(&days, |(day, _)| *day).iter().map(|(_, place)| *place);
        let found = named
            .or_else(|| of_the_day.clone().find(|place| began_with(activities[*place], stub)))
            .or_else(|| of_the_day.clone().find(|place| was_logged_for(activities[*place], hidden)));
        match found {
            Some(place) => fill(activities[place], stub),
            None => unfilled.push(stub),
        }
    }
    unfilled
}

fn began_with(activity: &Activity, stub: &Recording) -> bool {
    activity.main.start.has_time()
        && (activity.start - stub.start.local(chrono_tz::UTC)).abs() <= STARTS_WITHIN
}

/// An entry with no time stands for the stub, unless it is far too little for what the relay counts.
fn was_logged_for(activity: &Activity, hidden: &BTreeMap<Day, Load>) -> bool {
    let (hourly, pace) = load::ordinary(activity.sport);
    let time = activity.duration.unwrap_or(pace.over(activity.distance.unwrap_or_default()));
    let is_enough = match hidden.get(&activity.day) {
        Some(load) => hourly * (time / HOUR) >= *load * LEAST_SHARE,
        None => Sport::ENDURANCE.contains(&activity.sport),
    };
    is_enough && activity.recordings.iter().all(|recording| recording.source.nature() == Nature::Typed)
}

fn fill<'a>(activity: &mut Activity<'a>, stub: &'a Recording) {
    // The stub knows the clock of the place.
    if let (Start::Utc(_), Start::Local(local) | Start::Zoned { local, .. }) =
        (activity.main.start, stub.start)
    {
        (activity.start, activity.day) = (local, Day::of(local));
    }
    activity.recordings.push(stub);
}

/// What the relay's sum of each day with a stub holds beyond the loads of the activities that it shows.
pub fn hidden_loads(facts: &Facts) -> BTreeMap<Day, Load> {
    let listed = facts.recordings.iter().filter(|recording| !recording.deleted);
    let stubs = listed.clone().filter(|recording| recording.withheld.is_some());
    let mut hidden: BTreeMap<Day, Load> = stubs.map(|stub| (stub.start.own_day(), Load(0.0))).collect();
    for (_, sum) in facts.readings.iter().filter(|(_, reading)| reading.metric == Metric::Load) {
        hidden.entry(sum.day).and_modify(|load| *load = Load(sum.value));
    }
    for (day, shown) in listed.filter_map(|recording| Some((recording.start.own_day(), recording.site_load?)))
    {
        hidden.entry(day).and_modify(|load| *load = Load(load.0 - shown.0));
    }
    hidden.retain(|_, load| load.0 > 0.0);
    hidden
}

/// Shares each day's hidden load among the date-ordered activities that fill its stubs, and the stubs that are left.
pub fn share_loads(
    mut hidden: BTreeMap<Day, Load>,
    activities: &mut [Activity],
    unfilled: &[&Recording],
) -> Vec<WithheldDay> {
    let mut open: BTreeMap<Day, &Recording> = BTreeMap::new();
    open.extend(unfilled.iter().map(|stub| (stub.start.own_day(), *stub)));
    let is_a_filling = |activity: &&mut Activity| {
        activity.site_load.is_none()
            && activity.recordings.iter().any(|recording| recording.withheld.is_some())
    };
    for of_a_day in activities.chunk_by_mut(|a, b| a.day == b.day) {
        let day = of_a_day[0].day;
        let Some(left) = hidden.get_mut(&day) else { continue };
        let fillings: Vec<&mut Activity> = of_a_day.iter_mut().filter(is_a_filling).collect();
        let estimated: Load = fillings.iter().map(|activity| load::estimate(activity).0).sum();
        if open.contains_key(&day) {
            *left = Load((left.0 - estimated.0).max(0.0));
        } else if estimated.0 > 0.0 && *left >= estimated * LEAST_SHARE {
            for activity in fillings {
                activity.site_load = Some(*left * (load::estimate(activity).0 / estimated));
            }
        }
    }
    let withheld_day = |(day, stub): (Day, &Recording)| WithheldDay {
        day,
        by: stub.source,
        held_by: stub.withheld.as_ref().and_then(|withheld| withheld.held_by),
        load: hidden.get(&day).copied().unwrap_or_default(),
    };
    open.into_iter().map(withheld_day).collect()
}
