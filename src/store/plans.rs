//! Plans, with their edits.

use anyhow::Result;
use rusqlite::params;

use super::{FactsView, Transaction, json, select};
use crate::model::plan::Plan;
use crate::model::units::Seconds;

impl FactsView<'_> {
    pub fn plans(self) -> Result<Vec<Plan>> {
        select(self.0, "SELECT id, goal_s, workouts, edits FROM plans ORDER BY id", [], |row| {
            let goal = row.get::<_, Option<f64>>(1)?.map(Seconds);
            Ok(Plan { id: row.get(0)?, goal, workouts: json(row, 2)?, edits: json(row, 3)? })
        })
    }
}

impl Transaction<'_> {
    pub fn save_plan(&self, plan: &Plan) -> Result<()> {
        let (workouts, edits) = (serde_json::to_string(&plan.workouts)?, serde_json::to_string(&plan.edits)?);
        let row = params![plan.id, plan.goal.map(|goal| goal.0), workouts, edits];
        self.run("INSERT OR REPLACE INTO plans VALUES (?, ?, ?, ?)", row).map(drop)
    }
}
