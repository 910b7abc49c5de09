//! Which thresholds and zones hold for a sport on a day.

mod estimates;
mod ladder;
pub mod zones;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use strum::VariantArray;

use super::activities::Activity;
use super::trust;
use crate::model::activity::Sport;
use crate::model::day::Day;
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::Row;
use crate::model::metric::Reading;
use crate::model::thresholds::{Floors, Limits, Origin, Threshold, Thresholds};
use crate::model::units::{Bpm, Pace, Watts};
use estimates::Estimates;
pub use estimates::block_of;
use ladder::{Given, Ladder, Rule};

const THRESHOLD_SHARE_OF_MAX: f64 = 0.9;
const MOST_THRESHOLD_SHARE_OF_MAX: f64 = 0.95;

const fn of_the_heart<T>(value: fn(&Limits) -> Option<T>, is_of_the_body: bool) -> Rule<T> {
    Rule { value, only_for: None, is_of_the_body, lasts: i64::MAX }
}

const MAX_HR: Rule<Bpm> = of_the_heart(|limits| limits.max, true);
const RESTING_HR: Rule<Bpm> = of_the_heart(|limits| limits.resting, true);
const THRESHOLD_HR: Rule<Bpm> = of_the_heart(|limits| limits.threshold, false);
const FLOORS: Rule<Floors> = of_the_heart(|limits| limits.floors, false);
const FTP: Rule<Watts> =
    Rule { value: |limits| limits.ftp, only_for: Some(Sport::Ride), is_of_the_body: false, lasts: 365 };
const PACE: Rule<Pace> =
    Rule { value: |limits| limits.pace, only_for: Some(Sport::Run), is_of_the_body: false, lasts: 365 };

struct Ladders {
    max_hr: Ladder<Bpm>,
    resting_hr: Ladder<Bpm>,
    threshold_hr: Ladder<Bpm>,
    floors: Ladder<Floors>,
    ftp: Ladder<Watts>,
    pace: Ladder<Pace>,
}

pub struct Timeline {
    /// In the order of `Sport`.
    ladders: Vec<Ladders>,
    estimates: Estimates,
    /// The days from which something was typed.
    typed_from: Vec<Day>,
}

fn all_given(facts: &Facts, rules: &Rules, activities: &[Activity]) -> Vec<Given> {
    let mut all =
        vec![Given { sport: None, from: None, origin: Origin::Settings, limits: rules.heart_rates }];
    let mut zones: Vec<_> = facts.zones.iter().collect();
    // The first release kept no date with an account's zones, so no file can be known to be newer.
    let undated =
        zones.iter().filter(|zones| zones.from.is_none()).map(|zones| trust::rank(zones.source)).min();
    zones.retain(|zones| undated.as_ref().is_none_or(|best| trust::rank(zones.source) <= *best));
    zones.sort_by_key(|zones| (zones.from, Reverse(trust::rank(zones.source))));
    for (place, dated) in zones.into_iter().enumerate() {
        // An account tells only what holds now, so the first that it told must serve for all before.
        let from = if place == 0 { None } else { dated.from };
        let by_sport = dated.zones.by_sport.iter().map(|(sport, limits)| (Some(*sport), *limits));
        let sets = [(None, dated.zones.all_sports)].into_iter().chain(by_sport);
        all.extend(sets.map(|(sport, limits)| Given {
            sport,
            from,
            origin: Origin::of(dated.source),
            limits,
        }));
    }
    for activity in activities {
        // A corrected sport was recorded with another sport's settings.
        let in_its_sport = activity.records().rev().filter(|recording| recording.sport == activity.sport);
        all.extend(in_its_sport.filter(|recording| !recording.limits.is_empty()).map(|recording| Given {
            sport: Some(activity.sport),
            from: Some(activity.day),
            origin: Origin::of(recording.source),
            limits: recording.limits,
        }));
    }
    all.extend(facts.thresholds.iter().map(|typed| Given {
        sport: typed.sport,
        from: Some(typed.from),
        origin: Origin::Typed,
        limits: typed.limits,
    }));
    all.sort_by_key(|given| given.from);
    all
}

fn is_the_athletes_word<T>(threshold: &Threshold<T>) -> bool {
    matches!(threshold.origin, Origin::Typed | Origin::Settings)
}

impl Timeline {
    pub fn new(
        facts: &Facts,
        rules: &Rules,
        activities: &[Activity],
        readings: &[Reading],
        today: Day,
    ) -> Timeline {
        let all = all_given(facts, rules, activities);
        let ladders = |&sport: &Sport| Ladders {
            max_hr: Ladder::new(&all, sport, &MAX_HR),
            resting_hr: Ladder::new(&all, sport, &RESTING_HR),
            threshold_hr: Ladder::new(&all, sport, &THRESHOLD_HR),
            floors: Ladder::new(&all, sport, &FLOORS),
            ftp: Ladder::new(&all, sport, &FTP),
            pace: Ladder::new(&all, sport, &PACE),
        };
        Timeline {
            ladders: Sport::VARIANTS.iter().map(ladders).collect(),
            estimates: Estimates::new(activities, readings, today),
            typed_from: facts.thresholds.iter().map(|typed| typed.from).collect(),
        }
    }

    /// A run's threshold pace is here only if it was typed; `run_pace` gives it in full.
    pub fn on(&self, sport: Sport, day: Day) -> Thresholds {
        let ladders = &self.ladders[sport as usize];
        let [max_hr, resting_hr, threshold_hr] = self.heart_rates(ladders, day);
        let own_floors = own_floors(ladders, day, max_hr, threshold_hr);
        let floors = own_floors.unwrap_or_else(|| match is_the_athletes_word(&threshold_hr) {
            true => threshold_hr.giving(zones::by_threshold(threshold_hr.value)),
            false => max_hr.giving(zones::by_maximum(max_hr.value)),
        });
        let pace = if sport == Sport::Swim { self.estimates.swim_pace(day) } else { None };
        Thresholds {
            max_hr,
            resting_hr,
            threshold_hr,
            floors,
            has_own_zones: own_floors.is_some(),
            ftp: self.ftp(sport, day),
            pace: ladders.pace.on(day, pace, |_| true),
        }
    }

    /// Each maker has its own scale of running power, so a run's file speaks only for its own day.
    fn ftp(&self, sport: Sport, day: Day) -> Option<Threshold<Watts>> {
        let ladder = &self.ladders[sport as usize].ftp;
        let fits = |ftp: Watts| (30.0..=1000.0).contains(&ftp.0);
        if sport == Sport::Ride {
            return ladder.on(day, self.estimates.ftp(day), fits);
        }
        ladder.on(day, None, fits).filter(|ftp| {
            matches!(ftp.origin, Origin::Typed | Origin::Intervals) || ladder.last_given(day) == Some(day)
        })
    }

    /// `estimate` is from the race outlook, which the caller has.
    pub fn run_pace(&self, day: Day, estimate: Option<Threshold<Pace>>) -> Option<Threshold<Pace>> {
        self.ladders[Sport::Run as usize].pace.on(day, estimate, |_| true)
    }

    /// The maximum, the resting rate and the threshold. Each must fit the ones before it.
    fn heart_rates(&self, ladders: &Ladders, day: Day) -> [Threshold<Bpm>; 3] {
        let estimated = self.estimates.heart_rates(day);
        let or_guess = |guess: Threshold<Bpm>, found: Option<Threshold<Bpm>>| found.unwrap_or(guess);
        let by_share = |max: Bpm| {
            Threshold::estimated(Bpm((max.0 * THRESHOLD_SHARE_OF_MAX).round()), estimated.max.is_guess)
        };

        let given = ladders.threshold_hr.on(day, Some(by_share(estimated.max.value)), |rate| rate.0 < 230.0);
        let given = given.filter(|threshold| !threshold.is_estimate());
        let room = given.map_or(0.0, |threshold| (threshold.value.0 / MOST_THRESHOLD_SHARE_OF_MAX).round());
        let guess = estimated.max.giving(Bpm(estimated.max.value.0.max(room)));
        let max =
            or_guess(guess, ladders.max_hr.on(day, Some(guess), |max| (100.0..=250.0).contains(&max.0)));
        // The athlete's own threshold outranks a source's maximum that is below it.
        let is_overruled = given.is_some_and(|given| is_the_athletes_word(&given) && given.value > max.value);
        let max = if is_overruled && !is_the_athletes_word(&max) { guess } else { max };

        let guess = estimated.resting.giving(Bpm(estimated.resting.value.0.min(max.value.0 / 2.0)));
        let fits = |resting: Bpm| (25.0..max.value.0 * 0.75).contains(&resting.0);
        let resting = or_guess(guess, ladders.resting_hr.on(day, Some(guess), fits));

        let guess = by_share(max.value);
        let fits = |threshold: Bpm| threshold.0 > resting.value.0 + 10.0 && threshold <= max.value;
        let threshold = or_guess(guess, ladders.threshold_hr.on(day, Some(guess), fits));
        [max, resting, Threshold { is_guess: threshold.is_estimate() && max.is_guess, ..threshold }]
    }

    /// A row wherever a sport's thresholds are not those of its row before: on a day with training or a typed entry, or today.
    pub fn rows(
        &self,
        activities: &[Activity],
        run_pace_today: Option<Threshold<Pace>>,
        today: Day,
    ) -> Vec<Row<Thresholds>> {
        let earlier = activities.iter().filter(|activity| activity.day < today);
        let mut past: Vec<_> =
            earlier.map(|activity| (activity.sport, activity.day, activity.thresholds)).collect();
        for &day in self.typed_from.iter().filter(|day| **day < today) {
            past.extend(Sport::ENDURANCE.map(|sport| (sport, day, self.on(sport, day))));
        }
        past.sort_by_key(|(_, day, _)| *day);
        let now = Sport::VARIANTS.iter().map(|&sport| {
            let thresholds = self.on(sport, today);
            let pace = if sport == Sport::Run { run_pace_today } else { thresholds.pace };
            (sport, today, Thresholds { pace, ..thresholds })
        });
        let (mut rows, mut last) = (Vec::new(), BTreeMap::new());
        for (sport, day, thresholds) in past.into_iter().chain(now) {
            if last.insert(sport, thresholds) != Some(thresholds) {
                rows.push(Row {
                    subject: sport.to_string(),
                    ..Row::plain(day, thresholds.max_hr.origin, thresholds)
                });
            }
        }
        rows
    }
}

/// A source's floors hold for as long as the limits that they were set from do.
fn own_floors(
    ladders: &Ladders,
    day: Day,
    max: Threshold<Bpm>,
    threshold: Threshold<Bpm>,
) -> Option<Threshold<Floors>> {
    let floors = ladders.floors.of_source(day)?;
    let is_overruled = |chosen: Threshold<Bpm>, ladder: &Ladder<Bpm>| {
        is_the_athletes_word(&chosen) && ladder.of_source(day).is_none_or(|given| given.value != chosen.value)
    };
    let is_outdated = ladders.max_hr.last_given(day) > ladders.floors.last_given(day);
    let holds = !(is_outdated
        || is_overruled(max, &ladders.max_hr)
        || is_overruled(threshold, &ladders.threshold_hr));
    holds.then_some(floors)
}
