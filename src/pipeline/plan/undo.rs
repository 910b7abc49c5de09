//! Takes back an import of a plan: the plan goes back to what it was, and all that came after is done to it again.

use anyhow::{Context, Result};

use super::{merge, relink};
use crate::judge::plan::edits::{apply, edited};
use crate::model::imports::{ImportId, PlanImport};
use crate::model::plan::{Edit, Library, Plan, Planned, span_of};
use crate::store::Transaction;

pub enum PlanUndone {
    /// No other import gave any of the plan, so it is gone.
    Removed { edits_lost: usize, had_goal: bool, older_plan_is_active: bool },
    /// `moves_dropped` were of workouts that only that import had.
    Restored { later_imports: usize, moves_dropped: usize },
}

pub fn take_back(transaction: &Transaction, id: ImportId) -> Result<PlanUndone> {
    let facts = transaction.facts();
    let (library, plans, imports) = (facts.library()?, facts.plans()?, facts.plan_imports_from(id)?);
    let (undone, later) = imports.split_first().with_context(|| format!("import {id} is of no plan"))?;
    let current = plans.iter().find(|plan| plan.id == undone.after.id).context("its plan is gone")?;
    let older = plans.iter().rfind(|plan| plan.id < current.id);
    transaction.delete_import(id)?;
    transaction.delete_plan(current.id)?;

    // Had this import not started a plan, the next one would have revised the older plan, if that was still running.
    let would_be_revised = |older: &&Plan| {
        later.first().is_some_and(|next| !merge::is_succeeded(older, &next.request, &library))
    };
    let restored = undone.before.as_ref().or(older.filter(would_be_revised)).cloned();
    let outcome = match replay(transaction, restored, undone, later, current, &library)? {
        Some(plan) => {
            transaction.save_plan(&plan)?;
            PlanUndone::Restored {
                later_imports: later.len(),
                moves_dropped: moves(current).saturating_sub(moves(&plan)),
            }
        }
        None => {
            let mut edits_lost = current.edits.len();
            if let Some(mut older) = older.cloned() {
                let excuses = excuses_within(&older, &current.edits, &library);
                edits_lost -= excuses.len();
                older.edits.extend(excuses);
                transaction.save_plan(&older)?;
            }
            let older_plan_is_active = older.is_some() && plans.last() == Some(current);
            PlanUndone::Removed { edits_lost, had_goal: current.goal.is_some(), older_plan_is_active }
        }
    };
    transaction.delete_unnamed_entries()?;
    Ok(outcome)
}

fn moves(plan: &Plan) -> usize {
    plan.edits.iter().filter(|edit| matches!(edit, Edit::Move { .. })).count()
}

/// The athlete was ill whichever plan held the day.
fn excuses_within(plan: &Plan, edits: &[Edit], library: &Library) -> Vec<Edit> {
    let Some(span) = span_of(&edited(plan, library)) else { return Vec::new() };
    edits.iter().filter(|edit| matches!(edit, Edit::Excuse { .. }) && edit.touches(span)).cloned().collect()
}

/// Does to the restored plan all that was done after the undone import. What each later import did is stored anew,
/// for its own undoing. None where there is no plan to restore and no later import.
fn replay(
    transaction: &Transaction,
    restored: Option<Plan>,
    undone: &PlanImport,
    later: &[PlanImport],
    current: &Plan,
    library: &Library,
) -> Result<Option<Plan>> {
    let (mut plan, mut as_left) = (restored, undone.after.clone());
    if undone.before.is_none() {
        // It may have taken edits over from an import that was undone earlier. They are the athlete's, and carry on.
        as_left = Plan { edits: Vec::new(), goal: undone.request.goal, ..as_left };
    }
    for import in later {
        let as_found = import.before.as_ref().unwrap_or(&as_left);
        let before = plan.map(|plan| with_changes_since(plan, &as_left, as_found, library));
        let after = match before.clone() {
            Some(before) => merge::revise(before, &import.request, library).0,
            None => {
                // This import now starts the plan.
                let started = Plan {
                    id: current.id,
                    goal: None,
                    slots: import.request.slots.clone(),
                    edits: Vec::new(),
                };
                let started = with_changes_since(started, &as_left, as_found, library);
                Plan { goal: import.request.goal.or(started.goal), ..started }
            }
        };
        transaction.save_plan_import(&PlanImport {
            id: import.id,
            request: import.request.clone(),
            before,
            after: after.clone(),
        })?;
        (plan, as_left) = (Some(after), import.after.clone());
    }
    Ok(plan.map(|plan| with_changes_since(plan, &as_left, current, library)))
}

/// Makes in `plan` the changes by which the athlete took another version of it from `then` to `now`.
fn with_changes_since(plan: Plan, then: &Plan, now: &Plan, library: &Library) -> Plan {
    let goal = if now.goal == then.goal { plan.goal } else { now.goal };
    if now.edits == then.edits {
        return Plan { goal, ..plan };
    }
    // An import renames the workouts in an edit, so the same edit is known by its sort and its days.
    let is_alike =
        |a: &Edit, b: &Edit| std::mem::discriminant(a) == std::mem::discriminant(b) && a.days() == b.days();
    let mut edits = plan.edits;
    edits.retain(|edit| !then.edits.iter().any(|other| is_alike(edit, other)));
    edits.extend(relink::with_slots(now.clone(), plan.slots.clone(), library, |_| true).edits);
    let mut plan = Plan { goal, edits, ..plan };
    retain_own_workouts(&mut plan, &then.edits, library);
    relink::link_strays(&mut plan, library);
    plan
}

/// A workout that was added to a day stands beside what this plan has there, not what the other version had.
fn retain_own_workouts(plan: &mut Plan, older_edits: &[Edit], library: &Library) {
    let mut planned = library.planned(&plan.slots);
    for edit in &mut plan.edits {
        if !older_edits.contains(edit)
            && let Edit::Set { date, with, retained: retained @ 1.., .. } = edit
        {
            let is_owed_that_day = |planned: &&Planned| planned.date == *date && !planned.workout.is_rest();
            let own = library.ids(&planned.iter().filter(is_owed_that_day).cloned().collect::<Vec<_>>());
            let added = with.iter().skip(*retained).cloned().collect();
            (*retained, *with) = (own.len(), [own, added].concat());
        }
        apply(edit, &mut planned, library);
    }
}
