//! The tools: each one's name, the question that it answers, its arguments and the shape of its answer.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use schemars::generate::SchemaSettings;
use schemars::transform::RestrictFormats;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::{Map, Value};
use strum::VariantNames;

use super::arguments::{self, Arguments, Parameter, Shape, optional, required};
use super::{Desk, View, activities, analysis, day, summaries};
use crate::model::activity::Sport;
use crate::model::judgment::Freshness;
use crate::model::metric::Metric;

pub const SCHEMA_RESOURCE: &str = "formd://schema";

const DAYS: Shape = Shape::Whole(1, 36_600);
const METRIC: Shape = Shape::OneOf(Metric::VARIANTS);

#[derive(Serialize, JsonSchema)]
struct Answer<'a, T> {
    #[serde(flatten)]
    body: T,
    freshness: &'a Freshness,
}

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    parameters: &'static [Parameter],
    answer: fn(&Desk, &View, &Arguments) -> Result<Value>,
    pub output_schema: fn() -> Schema,
}

fn with_freshness(body: impl Serialize, view: &View) -> Result<Value> {
    Ok(serde_json::to_value(Answer { body, freshness: &view.freshness })?)
}

fn schema_of<T: JsonSchema>(_: impl Fn(&Desk, &View, &Arguments) -> Result<T>) -> Schema {
    let mut settings = SchemaSettings::draft2020_12();
    settings.inline_subschemas = true;
    // Clients warn of formats such as `uint`, and check `date` against their own idea of one.
    let mut formats = RestrictFormats::default();
    formats.infer_from_meta_schema = false;
    let mut schema = settings.with_transform(formats).into_generator().into_root_schema_for::<Answer<T>>();
    schema.remove("$schema");
    schema.remove("title");
    schema
}

macro_rules! tool {
    ($name:literal, $answer:expr, $description:literal, [$($parameter:expr),* $(,)?]) => {
        Tool {
            name: $name,
            description: $description,
            parameters: &[$($parameter),*],
            answer: |desk, view, arguments| with_freshness($answer(desk, view, arguments)?, view),
            output_schema: || schema_of($answer),
        }
    };
}

const RUN_SQL: &str = "run_sql";

#[rustfmt::skip]
static TOOLS: [Tool; 11] = [
    tool!("get_training_plan_progress", summaries::plan_progress,
        "How is my plan going? Each day's verdict, planned against done by week, adherence, days to the race and the projected finish.",
        [optional("from", Shape::Date, "Narrows `days` only"), optional("to", Shape::Date, "")]),
    tool!("training_load_status", summaries::load_status,
        "How fit, tired and fresh am I? Fitness (CTL), fatigue (ATL), form (TSB) and its zone on the last closed day, with 30 days of history.",
        []),
    tool!("daily_snapshot", day::snapshot,
        "Should I do today's workout, or why does a day have its verdict? One day's workouts with reasons and past verdicts, activities, form, recovery metrics and readiness.",
        [optional("date", Shape::Date, "Default: today")]),
    tool!("get_metric_trend", analysis::trend,
        "Is a metric rising, falling or flat?",
        [required("metric", METRIC, ""), optional("days", DAYS, "Default 30, ending on the last closed day")]),
    tool!("find_anomalies", analysis::anomalies,
        "Which days were unusual? Values more than 2 SD from the 60 days before them.",
        [required("metric", METRIC, ""), optional("days", DAYS, "Default 90")]),
    tool!("compare_periods", analysis::compare,
        "How does a metric differ between two periods? Give `days`, or all four dates; a is compared against b.",
        [required("metric", METRIC, ""), optional("days", DAYS, "Default 28, against the 28 before"),
         optional("a_from", Shape::Date, ""), optional("a_to", Shape::Date, ""), optional("b_from", Shape::Date, ""), optional("b_to", Shape::Date, "")]),
    tool!("correlate", analysis::correlate,
        "Do two metrics move together, and could that be chance?",
        [required("metric_a", METRIC, ""), required("metric_b", METRIC, ""), optional("days", DAYS, "Default 90"),
         optional("lag_days", Shape::Whole(-365, 365), "b is read this many days after a. Default 0")]),
    tool!("query_activities", activities::query,
        "What did I do, and how much against the period before? Activities, newest first, with totals by sport for the whole range.",
        [optional("from", Shape::Date, "Default: the last 28 days"), optional("to", Shape::Date, ""), optional("sport", Shape::OneOf(Sport::VARIANTS), ""),
         optional("limit", Shape::Whole(1, 10_000), "Default 20"), optional("id", Shape::Text, "One activity, with its laps")]),
    tool!("race_outlook", summaries::race_outlook,
        "What could I run, and is my goal realistic? Times from 5K to marathon with range, confidence and the efforts used, and form on race day.",
        []),
    tool!("what_changed", summaries::what_changed,
        "What is new? Verdicts and labels that changed, newest first, each with its cause.",
        [optional("since", Shape::Text, "A date or an RFC 3339 instant. Default: 24 hours ago")]),
    tool!("run_sql", run_sql,
        "Is there a question that no other tool answers? One read-only SQLite SELECT, 200 rows at most. The schema is the resource formd://schema.",
        [required("query", Shape::Text, "")]),
];

pub fn offered(run_sql: bool) -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().filter(move |tool| run_sql || tool.name != RUN_SQL)
}

pub fn find(name: &str, run_sql: bool) -> Result<&'static Tool> {
    offered(run_sql).find(|tool| tool.name == name).ok_or_else(|| match name {
        RUN_SQL => anyhow!("run_sql is off; the setting mcp.run_sql turns it on"),
        _ => anyhow!(
            "there is no tool {name:?}; the tools are: {}",
            offered(run_sql).map(|it| it.name).collect::<Vec<_>>().join(", ")
        ),
    })
}

impl Tool {
    pub fn input_schema(&self) -> Map<String, Value> {
        arguments::schema(self.parameters)
    }

    pub fn call(&self, desk: &Desk, given: &Map<String, Value>) -> Result<Value> {
        let arguments = Arguments::check(self.parameters, given)?;
        desk.view(|view| (self.answer)(desk, view, &arguments))
    }
}

fn run_sql(desk: &Desk, _: &View, arguments: &Arguments) -> Result<crate::store::sql::Table> {
    let query: String = arguments.need("query")?;
    desk.reader.query(&query).map_err(|error| {
        let topics = BTreeMap::from([
            ("training_load_status", "tsb ctl atl load form fitness"),
            ("get_training_plan_progress", "plan verdict workout adherence"),
            ("query_activities", "activit distance run"),
            ("get_metric_trend", "hrv sleep resting stress steps weight metric baseline"),
            ("race_outlook", "race predict"),
        ]);
        let query = query.to_lowercase();
        let likely = topics.into_iter().filter(|(_, words)| words.split(' ').any(|word| query.contains(word)));
        let likely = likely.map(|(tool, _)| tool).collect::<Vec<_>>().join(" or ");
        let likely = if likely.is_empty() { "daily_snapshot or training_load_status" } else { &likely };
        anyhow!("the query failed: {error}. The tool {likely} may answer this in one call; the schema is the resource {SCHEMA_RESOURCE}")
    })
}
