//! Plans with their edits, their entries, and what each import did to them.

use anyhow::Result;
use rusqlite::params;

use super::{FactsView, Transaction, json, select};
use crate::model::entry::{Entry, EntryId};
use crate::model::imports::{ImportId, PlanImport};
use crate::model::plan::{Library, Plan};
use crate::model::units::Seconds;
use crate::model::workout::Workout;

impl FactsView<'_> {
    /// Oldest first; the last is the active one.
    pub fn plans(self) -> Result<Vec<Plan>> {
        select(self.0, "SELECT id, goal_s, slots, edits FROM plans ORDER BY id", [], |row| {
            let goal = row.get::<_, Option<f64>>(1)?.map(Seconds);
            Ok(Plan { id: row.get(0)?, goal, slots: json(row, 2)?, edits: json(row, 3)? })
        })
    }

    pub fn library(self) -> Result<Library> {
        let read = select(self.0, "SELECT id, workouts FROM plan_entries", [], |row| {
            Ok((EntryId(row.get(0)?), json(row, 1)?))
        })?;
        Ok(Library(read.into_iter().collect()))
    }

    /// An import of a plan, and the later imports into the same plan, oldest first.
    pub fn plan_imports_from(self, ImportId(first): ImportId) -> Result<Vec<PlanImport>> {
        let sql = "SELECT import_id, request, ifnull(plan_before, 'null'), plan_after FROM plan_imports
                   WHERE import_id >= ?1 AND plan_id = (SELECT plan_id FROM plan_imports WHERE import_id = ?1)
                   ORDER BY import_id";
        select(self.0, sql, [first], |row| {
            Ok(PlanImport {
                id: ImportId(row.get(0)?),
                request: json(row, 1)?,
                before: json(row, 2)?,
                after: json(row, 3)?,
            })
        })
    }

    pub fn entries(self) -> Result<Vec<(EntryId, Entry)>> {
        select(self.0, "SELECT id, entry FROM plan_entries", [], |row| {
            Ok((EntryId(row.get(0)?), json(row, 1)?))
        })
    }
}

impl Transaction<'_> {
    pub fn save_plan(&self, plan: &Plan) -> Result<()> {
        let (slots, edits) = (serde_json::to_string(&plan.slots)?, serde_json::to_string(&plan.edits)?);
        let row = params![plan.id, plan.goal.map(|goal| goal.0), slots, edits];
        self.run("INSERT OR REPLACE INTO plans VALUES (?, ?, ?, ?)", row).map(drop)
    }

    pub fn delete_plan(&self, id: i64) -> Result<()> {
        self.run("DELETE FROM plans WHERE id = ?", [id]).map(drop)
    }

    /// Forgets the entries that no plan names, and that no `undo` could bring back.
    pub fn delete_unnamed_entries(&self) -> Result<()> {
        let sql = "WITH naming (json) AS (
                       SELECT '[' || slots || ',' || edits || ']' FROM plans
                       UNION ALL SELECT '[' || concat_ws(',', request, plan_before, plan_after) || ']' FROM plan_imports
                   )
                   DELETE FROM plan_entries
                   WHERE id NOT IN (SELECT node.atom FROM naming, json_tree(naming.json) AS node WHERE node.key = 'entry')";
        self.run(sql, []).map(drop)
    }

    pub fn save_entry(&self, id: &EntryId, entry: &Entry, workouts: &[Workout]) -> Result<()> {
        let sql = "INSERT INTO plan_entries VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET workouts = excluded.workouts WHERE workouts != excluded.workouts";
        self.run(sql, [&id.0, &serde_json::to_string(entry)?, &serde_json::to_string(workouts)?]).map(drop)
    }

    pub fn save_plan_import(&self, import: &PlanImport) -> Result<()> {
        let PlanImport { id: ImportId(id), request, before, after } = import;
        let before = before.as_ref().map(serde_json::to_string).transpose()?;
        let row =
            params![id, after.id, serde_json::to_string(request)?, before, serde_json::to_string(after)?];
        self.run("INSERT OR REPLACE INTO plan_imports VALUES (?, ?, ?, ?, ?)", row).map(drop)
    }
}
