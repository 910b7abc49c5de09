//! The commands that only read.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use serde_json::{Map, Value, json};

use super::output::{self, complain, say, table};
use super::{Context, args, block_on, exit_status};
use crate::answers::{sql, tools};
use crate::brief::phrasing::{self, COMPARISON_ROUNDS, Endpoint};
use crate::brief::{Brief, Format, delivery};
use crate::mcp;
use crate::model::backtest::{Backtest, PastRace};
use crate::model::text::{count, json_text};
use crate::model::units::Units;

const LOOK_AGAIN_AFTER: Duration = Duration::from_secs(1);

pub fn brief(context: &Context, options: args::Brief) -> Result<ExitCode> {
    let (desk, settings) = (context.desk(), &context.setup.settings.brief);
    let has_channel = settings.file.is_some()
        || settings.webhook_url.is_some()
        || settings.ntfy_url.is_some()
        || settings.email.host.is_some();
    ensure!(
        has_channel || !options.send,
        "there is nowhere to send it: set brief.file, brief.webhook_url, brief.ntfy_url or brief.email"
    );
    let (began, wait) = (Instant::now(), options.wait.unwrap_or_default());
    let mut brief = desk.view(Brief::read)?;
    while brief.awaits_last_night() && began.elapsed() < wait {
        std::thread::sleep(LOOK_AGAIN_AFTER.min(wait.saturating_sub(began.elapsed())));
        brief = desk.view(Brief::read)?;
    }
    if options.wait.is_some() && brief.awaits_last_night() {
        let waited = humantime::format_duration(wait);
        brief.warn(format!("Last night's sleep, HRV and resting heart rate are missing: they had not arrived after waiting {waited}."));
    }
    block_on(async {
        if !options.compare.is_empty() {
            compare(&Endpoint::new(&settings.model)?, &options, &brief).await?;
            return Ok(ExitCode::SUCCESS);
        }
        phrasing::apply(&settings.model, &mut brief).await;
        if !options.send {
            say(brief.render(options.format.unwrap_or(Format::Text)));
            return Ok(ExitCode::SUCCESS);
        }
        let outcomes = delivery::send(&brief, options.format, settings).await;
        for (channel, outcome) in &outcomes {
            match outcome {
                Ok(()) => say(format!("Sent to {channel}.")),
                Err(error) => complain(format!("error: {channel} failed: {error:#}")),
            }
        }
        Ok(exit_status(outcomes.iter().all(|(_, outcome)| outcome.is_ok())))
    })
}

async fn compare(endpoint: &Endpoint, options: &args::Brief, brief: &Brief) -> Result<()> {
    let mut tallies = Vec::new();
    for model in &options.compare {
        tallies.push(endpoint.tally(model, brief).await);
    }
    if options.format == Some(Format::Json) {
        say(json_text(&json!({ "rounds": COMPARISON_ROUNDS, "models": tallies })));
        return Ok(());
    }
    let rows = tallies.into_iter().map(|tally| {
        let reasons: Vec<String> =
            tally.reasons.iter().map(|(reason, times)| format!("{reason} ({times})")).collect();
        [
            tally.model,
            format!("{}/{COMPARISON_ROUNDS}", tally.passed),
            tally.wrong.to_string(),
            tally.endpoint_failures.to_string(),
            reasons.join("; "),
        ]
    });
    table(["Model", "Passed", "Wrong text", "Endpoint failed", "Why"], rows);
    Ok(())
}

pub fn mcp(context: &Context) -> Result<()> {
    let server = mcp::Server::for_one_client(Arc::new(context.desk()), context.setup.settings.mcp.run_sql);
    block_on(mcp::stdio::serve(server))
}

pub fn call(context: &Context, tool: &str, arguments: Option<&str>) -> Result<()> {
    let tool = tools::find(tool, context.setup.settings.mcp.run_sql)?;
    let arguments: Map<String, Value> = serde_json::from_str(arguments.unwrap_or("{}"))
        .context(r#"the arguments must be one JSON object, such as '{"metric": "hrv"}'"#)?;
    say(json_text(&(tool.call)(&context.desk(), &arguments)?));
    Ok(())
}

pub fn backtest(context: &Context) -> Result<()> {
    let Backtest { races, score, units } = context.inquiry().backtest()?;
    if races.is_empty() {
        say("No past races were found. Mark one with `formd activity ID --race`.");
        return Ok(());
    }
    table(
        ["Date", "Distance", "Race", "Result", "Predicted", "Range", "Confidence", "Error"],
        races.iter().map(|race| past_race(race, units)),
    );
    if let Some(score) = score {
        say(format!(
            "\n{}, each from what was known the day before: median error {:.1}%, mean {:.1}%, {} inside the range.",
            count(score.predicted, "race"),
            score.median_error_pct,
            score.mean_error_pct,
            score.in_range
        ));
    }
    Ok(())
}

fn past_race(race: &PastRace, units: Units) -> [String; 8] {
    let [finish, range, confidence] = match &race.prediction {
        Some(predicted) => {
            [predicted.finish_text.clone(), predicted.range_text.clone(), predicted.confidence.to_string()]
        }
        None => ["no basis".to_owned(), String::new(), String::new()],
    };
    [
        race.date.to_string(),
        units.distance(race.distance),
        if race.flagged { "flagged" } else { "found" }.to_owned(),
        race.result.to_string(),
        finish,
        range,
        confidence,
        race.error_pct.map(|error| format!("{error:+.1}%")).unwrap_or_default(),
    ]
}

pub fn query(database: &Path) -> Result<()> {
    let query = std::io::read_to_string(std::io::stdin())?;
    output::write(&sql::answer_as_worker(database, query)?);
    Ok(())
}
