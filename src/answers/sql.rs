//! `run_sql`, and the schema that it is asked about.

use anyhow::{Result, anyhow};

use super::View;
use super::arguments::arguments;
use super::summary::Summarised;
use crate::model::text::count;
use crate::store::sql::{PUBLIC_TABLES, Table};
pub use crate::store::sql::{WORKER_COMMAND, answer_as_worker};

pub const SCHEMA_RESOURCE: &str = "formd://schema";

const SCHEMA_NOTES: &str = "
-- kind           label                                     detail
-- plan_day       done, missed, rest, pending               plan_id, prescribed, sport, type, target_m, target_s, steps,
--                                                          actual_m, actual_s, execution, moved_to, intensity, reason
-- advice         drop, move, shorten, replace              prescribed, reason, to_date, instead (the workout is `subject`)
-- training_load  very fatigued, fatigued, neutral, fresh   load, ctl, atl, tsb, efficiency, rpe
-- baseline       elevated, normal, suppressed, or why not  mean, sd, n (the metric is `subject`, the reading `value`)
-- readiness      go, easy, rest, unknown                   signals, reason
-- freshness      fresh, stale                              judged_at, closed_through, data_through, last_sync, stale
--
-- judgment_changes also has old_qualifiers and new_qualifiers: a verdict's execution, intensity and move.
";

/// Each tool, with words of a query that it may answer.
const TOPICS: [(&str, &str); 8] = [
    ("training_advice", "advice"),
    ("get_metric_trend", "hrv sleep resting stress steps weight metric baseline"),
    ("get_training_plan_progress", "plan verdict workout adherence"),
    ("query_activities", "activit distance run"),
    ("training_summary", "week month year ascent"),
    ("zones_and_records", "best record threshold ftp"),
    ("race_outlook", "race predict"),
    ("training_load_status", "tsb ctl atl load form fitness"),
];

pub fn schema() -> String {
    format!("{PUBLIC_TABLES}{SCHEMA_NOTES}")
}

arguments!(Query { query: String });

pub fn run(view: &View, Query { query }: Query) -> Result<Table> {
    view.desk.reader.query(&query).map_err(|error| {
        let tool = likely_tools(&query.to_lowercase());
        anyhow!("the query failed: {error}. The tool {tool} may answer this in one call; the schema is the resource {SCHEMA_RESOURCE}")
    })
}

fn likely_tools(query: &str) -> String {
    let on_topic = TOPICS.iter().filter(|(_, words)| words.split(' ').any(|word| query.contains(word)));
    let tools: Vec<&str> = on_topic.map(|(tool, _)| *tool).collect();
    if tools.is_empty() { "daily_snapshot or training_load_status".to_owned() } else { tools.join(" or ") }
}

impl Summarised for Table {
    fn summary(&self, _: &View) -> String {
        let cut = if self.truncated { ", and was cut there" } else { "" };
        format!("The query gave {}{cut}.", count(self.rows.len(), "row"))
    }
}
