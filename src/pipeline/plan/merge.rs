//! What a new version of the active plan replaces, and what becomes of the athlete's edits.

use std::collections::BTreeSet;

use super::Effect;
use crate::judge::plan::edits::edited;
use crate::model::day::{Day, Span};
use crate::model::plan::{Edit, Plan, Workout, tidy};

pub fn replace_from(
    today: Day,
    mut plan: Plan,
    incoming: Vec<Workout>,
    done_today: &[String],
    from_feed: bool,
) -> (Plan, Effect) {
    let (past, mut incoming): (Vec<Workout>, Vec<Workout>) =
        incoming.into_iter().partition(|it| it.date < today);
    let as_edited = edited(&plan);
    let past_differences =
        past.iter().filter(|it| !plan.workouts.contains(it) && !as_edited.contains(it)).count();
    // A day that the athlete has changed in the file is a later word than an edit of it. A feed's is not.
    let is_changed_in_file = |day: Day| {
        let [new, old, shown] =
            [&incoming, &plan.workouts, &as_edited].map(|it| Span::day(day).cut(it, |it| it.date));
        !from_feed && day >= today && (day > today || done_today.is_empty()) && new != old && new != shown
    };
    plan.edits.retain(|edit| !matches!(edit, Edit::Set { date, .. } if is_changed_in_file(*date)));
    let keeps_today = from_feed && !incoming.iter().any(|workout| workout.date == today);
    let mut workouts = plan.workouts.clone();
    workouts
        .retain(|it| it.date < today || (it.date == today && (keeps_today || done_today.contains(&it.text))));
    // The file's own version of a workout that is kept would be owed a second time.
    for kept in workouts.iter().filter(|kept| kept.date == today) {
        let find =
            |alike: &dyn Fn(&Workout) -> bool| incoming.iter().position(|it| it.date == today && alike(it));
        if let Some(twin) = find(&|it| it.text == kept.text).or(find(&|it| it.sport == kept.sport)) {
            incoming.remove(twin);
        }
    }
    workouts.extend(incoming);
    tidy(&mut workouts);
    // A feed may have dropped today's workout because it is done, before the watch has told us.
    let is_to_come =
        |it: &Workout| it.date > today || (it.date == today && !from_feed && !done_today.contains(&it.text));
    let plan = with_workouts(plan, workouts, is_to_come);
    let edited_days: BTreeSet<Day> =
        plan.edits.iter().flat_map(Edit::days).filter(|day| *day >= today).collect();
    (plan, Effect::ReplacedFromToday { past_differences, edited_days: edited_days.into_iter().collect() })
}

/// A moved workout follows what the new file makes of it: a changed one is moved as it is now, and a
/// cancelled one is moved no more. `may_change` is asked of the workout on its new day.
pub fn with_workouts(plan: Plan, workouts: Vec<Workout>, may_change: impl Fn(&Workout) -> bool) -> Plan {
    let same_on =
        |day| Span::day(day).cut(&workouts, |it| it.date) == Span::day(day).cut(&plan.workouts, |it| it.date);
    let successor = |old: &Workout, to: Day| {
        let find = |alike: &dyn Fn(&Workout) -> bool| {
            workouts
                .iter()
                .find(|it| it.date == old.date && !it.is_rest() && !plan.workouts.contains(it) && alike(it))
        };
        let found = find(&|it| (it.sport, it.kind) == (old.sport, old.kind))
            .or(find(&|it| it.sport == old.sport && same_on(to)));
        // The file may have made the same move itself.
        found.filter(|_| same_on(to) || !workouts.contains(&Workout { date: to, ..old.clone() })).cloned()
    };
    let mut edits: Vec<Option<Edit>> = plan.edits.iter().cloned().map(Some).collect();
    for (index, edit) in plan.edits.iter().enumerate() {
        let Edit::Move { workout, .. } = edit else { continue };
        let (moves, moved) = journey(workout, &plan.edits, index);
        if plan.workouts.contains(workout) && !workouts.contains(workout) && may_change(&moved) {
            let now = successor(workout, moved.date);
            for (index, from, to) in moves {
                edits[index] =
                    now.clone().map(|now| Edit::Move { workout: Workout { date: from, ..now }, to });
            }
        }
    }
    Plan { workouts, edits: edits.into_iter().flatten().collect(), ..plan }
}

/// Each move of a workout from the edit `first` on, as its place and its two days; and the workout at the end.
fn journey(workout: &Workout, edits: &[Edit], first: usize) -> (Vec<(usize, Day, Day)>, Workout) {
    let (mut moves, mut moved) = (Vec::new(), workout.clone());
    for (index, edit) in edits.iter().enumerate().skip(first) {
        if let Edit::Move { workout, to } = edit
            && *workout == moved
        {
            moves.push((index, moved.date, *to));
            moved.date = *to;
        }
    }
    (moves, moved)
}
