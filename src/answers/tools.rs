//! The tools: each one's name, the question that it answers, its arguments and the shape of its answer.

use anyhow::{Result, anyhow};
use schemars::generate::SchemaSettings;
use schemars::transform::RestrictFormats;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::{Map, Value};

use super::arguments::{self, Arguments};
use super::{Desk, View, activities, advice, analysis, changes, day, form, plan, records, sql, volume};
use crate::model::judgment::Freshness;

#[derive(Serialize, JsonSchema)]
struct Answer<'a, T> {
    #[serde(flatten)]
    body: T,
    freshness: &'a Freshness,
}

pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub call: fn(&Desk, &Map<String, Value>) -> Result<Value>,
    pub input_schema: fn() -> Map<String, Value>,
    pub output_schema: fn() -> Schema,
}

/// A tool's function. Its types give both of the tool's schemas.
type Question<A, T> = fn(&View, A) -> Result<T>;

fn call<A: Arguments, T: Serialize>(
    question: Question<A, T>,
    desk: &Desk,
    given: &Map<String, Value>,
) -> Result<Value> {
    let arguments = arguments::read(given)?;
    desk.view(|view| answer(view, question(view, arguments)?))
}

/// As a tool gives it.
pub fn answer<T: Serialize>(view: &View, body: T) -> Result<Value> {
    Ok(serde_json::to_value(Answer { body, freshness: &view.freshness })?)
}

fn input_schema<A: Arguments, T>(_: Question<A, T>) -> Map<String, Value> {
    arguments::schema(A::parameters())
}

fn output_schema<A, T: JsonSchema>(_: Question<A, T>) -> Schema {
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
    ($name:literal, $question:expr, $description:literal) => {
        Tool {
            name: $name,
            description: $description,
            call: |desk, given| call($question, desk, given),
            input_schema: || input_schema($question),
            output_schema: || output_schema($question),
        }
    };
}

const RUN_SQL: &str = "run_sql";

#[rustfmt::skip]
static TOOLS: [Tool; 14] = [
    tool!("training_advice", advice::training_advice,
        "What should I do today and next, as after illness, a break or a missed workout? Today's session with its paces, proposed changes to the plan with reasons, and the command that applies them."),
    tool!("get_training_plan_progress", plan::plan_progress,
        "How is my plan going? Each day's verdict, planned against done by week, adherence, days to the race and the projected finish."),
    tool!("training_load_status", form::load_status,
        "How fit, tired and fresh am I? Fitness (CTL), fatigue (ATL), form (TSB) and its zone on the last closed day, with 30 days of history."),
    tool!("daily_snapshot", day::snapshot,
        "Should I do today's workout, or why does a day have its verdict? One day's workouts with reasons, advice and past verdicts, activities, form, recovery metrics and readiness."),
    tool!("get_metric_trend", analysis::trend,
        "Is a metric rising, falling or flat?"),
    tool!("find_anomalies", analysis::anomalies,
        "Which days were unusual? Values more than 2 SD from the 60 days before them."),
    tool!("compare_periods", analysis::compare,
        "How does a metric differ between two periods? Give `days`, or all four dates; a is compared against b."),
    tool!("correlate", analysis::correlate,
        "Do two metrics move together, and could that be chance?"),
    tool!("query_activities", activities::query,
        "What did I do, and how much against the period before? Activities, newest first, with totals by sport for the whole range."),
    tool!("training_summary", volume::summary,
        "How far, long and high by week, month, year or block, against before and last year? Also my biggest, last day off, and whether easy runs are too hard."),
    tool!("zones_and_records", records::zones_and_records,
        "What are my zones, training paces, FTP and other thresholds, and my best times and powers?"),
    tool!("race_outlook", form::race_outlook,
        "What could I run, is my goal realistic, and how did my race go? Times from 5K to marathon with range, confidence and the efforts used, pacing, and form on race day."),
    tool!("what_changed", changes::what_changed,
        "What is new? Verdicts and labels that changed, newest first, each with its cause."),
    tool!("run_sql", sql::run,
        "Is there a question that no other tool answers? One read-only SQLite SELECT, 200 rows at most. The schema is the resource formd://schema."),
];

pub fn offered(run_sql: bool) -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().filter(move |tool| run_sql || tool.name != RUN_SQL)
}

pub fn find(name: &str, run_sql: bool) -> Result<&'static Tool> {
    offered(run_sql).find(|tool| tool.name == name).ok_or_else(|| match name {
        RUN_SQL => anyhow!("run_sql is off; the setting mcp.run_sql turns it on"),
        _ => anyhow!(
            "there is no tool {name:?}; the tools are: {}",
            offered(run_sql).map(|tool| tool.name).collect::<Vec<_>>().join(", ")
        ),
    })
}
