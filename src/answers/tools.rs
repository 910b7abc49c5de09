//! The tools: each one's name, the question that it answers, its arguments and the shape of its answer.

use anyhow::{Result, anyhow};
use schemars::generate::SchemaSettings;
use schemars::transform::RestrictFormats;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::{Map, Value};

use super::arguments::{self, Arguments};
use super::summary::{Summarised, with_staleness};
use super::{Desk, View, activities, advice, changes, day, form, metrics, plan, records, sql, volume};
use crate::model::judgment::Freshness;

#[derive(Serialize, JsonSchema)]
struct Answer<'a, T> {
    /// One or two sentences to repeat as they are.
    summary: String,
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

fn call<A: Arguments, T: Serialize + Summarised>(
    question: Question<A, T>,
    desk: &Desk,
    given: &Map<String, Value>,
) -> Result<Value> {
    let arguments = arguments::read(given)?;
    desk.view(|view| answer(view, question(view, arguments)?))
}

/// As a tool gives it.
pub fn answer<T: Serialize + Summarised>(view: &View, body: T) -> Result<Value> {
    let summary = with_staleness(body.summary(view), view);
    Ok(serde_json::to_value(Answer { summary, body, freshness: &view.freshness })?)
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

pub const RUN_SQL: &str = "run_sql";

#[rustfmt::skip]
static TOOLS: [Tool; 14] = [
    tool!("training_advice", advice::training_advice,
        "What should I do today and next, as after illness, a break or a missed workout? Today's session with its paces, and proposed changes with their command."),
    tool!("get_training_plan_progress", plan::plan_progress,
        "How is my plan going, what did I miss, what is left this week, when is my next long or hard one? Verdicts, weeks, adherence."),
    tool!("training_load_status", form::load_status,
        "How fit, tired and fresh am I, and am I ramping up too quickly? Fitness (CTL), fatigue (ATL) and form (TSB)."),
    tool!("daily_snapshot", day::snapshot,
        "Should I do today's workout, or how did a day go? Its workouts with reasons, activities, notes, form, night and readiness."),
    tool!("get_metric_trend", metrics::trend,
        "Is a metric rising or falling, does it matter, and what are its values? `efficiency` over 90 days tells if I am getting fitter."),
    tool!("find_anomalies", metrics::anomalies,
        "Which days were unusual for a metric?"),
    tool!("compare_periods", metrics::compare,
        "How does a metric differ between periods a and b? Give `days`, or all four dates."),
    tool!("correlate", metrics::correlate,
        "Do two metrics move together, such as sleep and efficiency, or is it chance?"),
    tool!("query_activities", activities::query,
        "What did I do, and how did it go? Finds and sorts activities and my notes, with totals."),
    tool!("training_summary", volume::summary,
        "How far, long and high by period, against before and last year? Also my biggest, last day off, and whether easy runs are too hard."),
    tool!("zones_and_records", records::zones_and_records,
        "What are my zones, training paces, FTP and other thresholds, and my best times and powers?"),
    tool!("race_outlook", form::race_outlook,
        "What could I run, is my goal realistic, what pace should I hold, and how did my race go? Also form on race day."),
    tool!("what_changed", changes::what_changed,
        "What is new? Changed verdicts and labels, with causes."),
    tool!("run_sql", sql::run,
        "Does no other tool answer it? One SQLite SELECT, 200 rows at most. The schema is the resource formd://schema."),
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
