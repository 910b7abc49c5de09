//! What must hold of any advice, tried on seeded random plans and mishaps.

mod made_up;
mod published;

use std::collections::{BTreeMap, HashSet};

use super::apply;
use crate::judge::plan::edits::edited;
use crate::model::activity::Sport;
use crate::model::advice::{Action, AdvisedChange, Proposal};
use crate::model::day::{Day, Span};
use crate::model::judgment::Judgment;
use crate::model::plan::{Edit, Plan, Planned, on_day};
use crate::model::workout::WorkoutType;
use crate::pipeline::plan::edit::undo_touching;
use made_up::Athlete;

const PLANS: u64 = 500;
const MISHAPS_A_PLAN: u64 = 4;

/// Whether this is the first morning on which a rule raises a fault that the plan has had all along.
fn has_just_come_due(change: &AdvisedChange, today: Day) -> bool {
    let is_about = |words: &str| change.proposal.reason.contains(words);
    match change.date - today {
        21 => true,
        2 | 4 if is_about("more than the longest") => true,
        6 if is_about("before a race") || is_about("race's week") => true,
        _ => is_about(&format!("after the race of {}", (today - 1).short())),
    }
}

impl Athlete {
    fn planned(&self) -> Vec<Planned> {
        edited(&self.facts.plans[0], &self.facts.library)
    }

    fn adapt(&mut self, changes: &[AdvisedChange]) {
        apply(changes, &mut self.facts.plans[0], &mut self.facts.library, self.rules.units.road).unwrap();
    }
}

/// The metres and the seconds of each week and sport.
fn weeks(planned: &[Planned]) -> BTreeMap<(Day, Sport), [f64; 2]> {
    let mut weeks: BTreeMap<_, [f64; 2]> = BTreeMap::new();
    for Planned { date, workout, .. } in planned.iter().filter(|planned| !planned.workout.is_rest()) {
        let floor = crate::model::steps::floor(&workout.steps);
        let week = weeks.entry((date.monday(), workout.sport)).or_default();
        week[0] += workout.distance.or(floor.distance).unwrap_or_default().0;
        week[1] += workout.duration.or(floor.duration).unwrap_or_default().0;
    }
    weeks
}

/// Each day that has two hard workouts, or one with another on the next day.
fn hard_pairs(planned: &[Planned]) -> HashSet<(Day, Day)> {
    use WorkoutType::{Intervals, Long, Race, Tempo};
    let hard =
        planned.iter().filter(|planned| matches!(planned.workout.kind, Tempo | Intervals | Long | Race));
    let days: Vec<Day> = hard.map(|planned| planned.date).collect();
    days.windows(2).filter(|pair| pair[1] - pair[0] <= 1).map(|pair| (pair[0], pair[1])).collect()
}

fn check_the_changes(athlete: &Athlete, before: &[Planned], changes: &[AdvisedChange], seed: u64) {
    let after = athlete.planned();
    let fixed = |planned: &[Planned]| -> Vec<Planned> {
        planned
            .iter()
            .filter(|planned| planned.date < athlete.today || planned.workout.is_race())
            .cloned()
            .collect()
    };
    assert_eq!(fixed(&after), fixed(before), "seed {seed}");
    let earlier = weeks(before);
    for (week, volume) in weeks(&after) {
        assert!(
            volume.iter().zip(earlier[&week]).all(|(now, then)| *now <= then + 0.01),
            "seed {seed}: {week:?} grew"
        );
    }
    assert!(hard_pairs(&after).is_subset(&hard_pairs(before)), "seed {seed}: {changes:#?}");
    for change in changes {
        assert!(
            change.proposal.reason.len() > 20 && (0..=28).contains(&(change.date - athlete.today)),
            "seed {seed}"
        );
        let is_there =
            |text: &String| on_day(&after, change.date).iter().any(|new| new.workout.text == *text);
        assert!(
            change
                .proposal
                .instead
                .as_ref()
                .is_none_or(|text| is_there(text) && *text != change.proposal.prescribed),
            "seed {seed}: {change:?}"
        );
    }
}

fn advice(rows: &[Judgment]) -> Vec<AdvisedChange> {
    rows.iter().filter_map(Judgment::typed::<Proposal>).map(AdvisedChange::from).collect()
}

fn check_reset(athlete: &Athlete, own_edits: Vec<Edit>, seed: u64) {
    let reset = |mut plan: Plan| {
        undo_touching(Span { from: athlete.today, ..Span::ALL }, &mut plan.edits);
        edited(&plan, &athlete.facts.library)
    };
    let adapted = &athlete.facts.plans[0];
    assert_eq!(reset(adapted.clone()), reset(Plan { edits: own_edits, ..adapted.clone() }), "seed {seed}");
}

/// Returns the changes, and whether the next morning raised a fault that the plan had all along.
fn try_one(mut athlete: Athlete, seed: u64) -> (Vec<AdvisedChange>, bool) {
    let (before, own_edits) = (athlete.planned(), athlete.facts.plans[0].edits.clone());
    let mut rows = athlete.judged();
    let changes = advice(&rows);
    if !changes.is_empty() {
        athlete.adapt(&changes);
        check_the_changes(&athlete, &before, &changes, seed);
        check_reset(&athlete, own_edits, seed);
        rows = athlete.judged();
        assert_eq!(advice(&rows), [], "seed {seed}, after {changes:?}");
    }
    athlete.follow_the_plan_for_a_day(&rows);
    let next = advice(&athlete.judged());
    // Only a morning with nothing to apply can be followed by one on which a later day has come near enough.
    let came_into_view =
        changes.is_empty() && next.iter().any(|change| has_just_come_due(change, athlete.today));
    assert!(next.is_empty() || came_into_view, "seed {seed}: {next:?}\nthe day after {changes:?}");
    (changes, came_into_view)
}

fn try_many(plans: std::ops::Range<u64>) {
    let mut seen: BTreeMap<Action, usize> = BTreeMap::new();
    let mut come_into_view = 0;
    for plan_seed in plans {
        let draft = made_up::plan(plan_seed);
        for seed in plan_seed * MISHAPS_A_PLAN..(plan_seed + 1) * MISHAPS_A_PLAN {
            let (changes, came_into_view) = try_one(Athlete::made_up(seed, &draft), seed);
            changes.iter().for_each(|change| *seen.entry(change.action).or_default() += 1);
            come_into_view += usize::from(came_into_view);
        }
    }
    println!("{seen:?}; {come_into_view} came into view");
    assert!(seen.len() == 4 && seen.values().all(|times| *times >= 5), "only {seen:?} were tried");
    assert!(come_into_view < 25, "{come_into_view} came into view");
}

#[test]
fn advice_keeps_its_invariants_and_is_settled_once_it_is_taken() {
    std::thread::scope(|threads| {
        threads.spawn(|| try_many(0..PLANS / 2));
        try_many(PLANS / 2..PLANS);
    });
}
