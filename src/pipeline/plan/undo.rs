//! Takes back an import of a plan: the plan goes back to what it was, and all that came after is done to it again.

use anyhow::{Context, Result};

use super::{merge, relink};
use crate::model::imports::{ImportId, PlanImport};
use crate::model::plan::{Edit, Library, Plan};
use crate::store::Transaction;

pub enum PlanUndone {
    /// No other import gave any of the plan, so it is gone with its edits.
    Removed { edits: usize, older_plan_is_active: bool },
    /// `moves_dropped` were of workouts that only that import had.
    Restored { later_imports: usize, moves_dropped: usize },
}

pub fn take_back(transaction: &Transaction, id: ImportId) -> Result<PlanUndone> {
    let facts = transaction.facts();
    let (library, plans, imports) = (facts.library()?, facts.plans()?, facts.plan_imports_from(id)?);
    let (undone, later) = imports.split_first().with_context(|| format!("import {id} is of no plan"))?;
    let current = plans.iter().find(|plan| plan.id == undone.after.id).context("its plan is gone")?;
    transaction.delete_import(id)?;

    let outcome = match without(transaction, undone, later, current, &library)? {
        Some(plan) => {
            transaction.save_plan(&plan)?;
            let moves =
                |plan: &Plan| plan.edits.iter().filter(|edit| matches!(edit, Edit::Move { .. })).count();
            PlanUndone::Restored {
                later_imports: later.len(),
                moves_dropped: moves(current).saturating_sub(moves(&plan)),
            }
        }
        None => {
            transaction.delete_plan(current.id)?;
            let older_plan_is_active = plans.len() > 1 && plans.last() == Some(current);
            PlanUndone::Removed { edits: current.edits.len(), older_plan_is_active }
        }
    };
    transaction.delete_unnamed_entries()?;
    Ok(outcome)
}

/// The plan as it would be now without one import. What each later import did is stored anew, for its own undoing.
fn without(
    transaction: &Transaction,
    undone: &PlanImport,
    later: &[PlanImport],
    current: &Plan,
    library: &Library,
) -> Result<Option<Plan>> {
    let (mut plan, mut as_left) = (undone.before.clone(), &undone.after);
    for import in later {
        let as_found = import.before.as_ref().unwrap_or(as_left);
        let before = plan.map(|plan| with_changes_since(plan, as_left, as_found, library));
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
                let as_left = Plan { edits: Vec::new(), goal: undone.request.goal, ..as_left.clone() };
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
        (plan, as_left) = (Some(after), &import.after);
    }
    Ok(plan.map(|plan| with_changes_since(plan, as_left, current, library)))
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
    relink::link_strays(&mut plan, library);
    plan
}
