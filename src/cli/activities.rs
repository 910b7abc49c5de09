//! `import`, `log` and `activity`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};

use super::output::{self, Progress, complain, say};
use super::{Context, activity_view, args, exit_status, history};
use crate::model::activity::{ActivityId, Correction};
use crate::model::activity_row::ActivityRow;
use crate::model::labels::Counted;
use crate::model::record::Saved;
use crate::model::text::{count, headline, one_line};
use crate::model::units::Unit;
use crate::pipeline::files::Imported;
use crate::sources::files::Report;
use crate::sources::typed::Typed;

const SET_ASIDE_SHOWN: usize = 20;

pub fn import(context: &Context, paths: &[PathBuf], unit: Option<Unit>) -> Result<ExitCode> {
    let progress = Progress::new("Importing");
    let pipeline = context.pipeline_still_reading()?;
    let (report, imported) = pipeline.import(paths, unit, &|step| progress.show(step))?;
    drop(progress);
    if let Some((id, imported)) = imported {
        tell_of_files(&report);
        if imported.read > 0 || imported.wellness_days == 0 {
            summarise(&imported);
        }
        if imported.wellness_days > 0 {
            say(format!("{} of wellness data added or completed.", count(imported.wellness_days, "day")));
        }
        history::tell_how_to_undo(id);
        output::wrote(&pipeline, None);
    }
    for warning in &report.warnings {
        complain(format!("warning: {}", one_line(warning)));
    }
    for failure in &report.failures {
        complain(format!("error: {}", one_line(failure)));
    }
    Ok(exit_status(report.failures.is_empty()))
}

fn tell_of_files(report: &Report) {
    let read = count(report.files_read, "file");
    match report.files_skipped {
        0 => say(format!("Read {read}.")),
        skipped => say(format!("Read {read}, and skipped {skipped} with nothing to use.")),
    }
    for note in &report.notes {
        say(format!("{}.", one_line(note)));
    }
    if report.unreadable_records > 0 {
        say(format!("Skipped {} with no id or start time.", count(report.unreadable_records, "record")));
    }
    if !report.unknown_sports.is_empty() {
        let unknown: Vec<&str> = report.unknown_sports.iter().map(String::as_str).collect();
        say(format!("Unknown sports, counted as other: {}.", unknown.join(", ")));
    }
}

fn summarise(imported: &Imported) {
    let Imported { read, added, merged, known, set_aside, .. } = imported;
    let days = imported.days.map(|days| format!(", from {days}")).unwrap_or_default();
    say(format!(
        "{}: {added} added, {merged} merged with another record of the same outing, {} set aside, {known} skipped as already stored{days}.",
        count(*read, "activity record"),
        set_aside.len()
    ));
    for activity in set_aside.iter().take(SET_ASIDE_SHOWN) {
        say(format!(
            "  set aside: {} {} ({}): {}",
            activity.date,
            activity.sport,
            activity.id,
            activity.reason.as_deref().unwrap_or_default()
        ));
    }
    let remarks = [
        (imported.with_samples, "with samples; `formd activity ID` shows how one went"),
        (set_aside.len().saturating_sub(SET_ASIDE_SHOWN), "more set aside; `formd activities` lists them"),
        (
            imported.read_as_walks,
            "saved as runs, but read as walks; `formd activity ID --sport run` overrules that",
        ),
        (imported.in_the_future, "dated in the future, and not counted until then"),
    ];
    remarks
        .iter()
        .filter(|remark| remark.0 > 0)
        .for_each(|(number, remark)| say(format!("  {number} {remark}.")));
}

pub fn log(context: &Context, typed: args::Log) -> Result<()> {
    if let Some(id) = typed.delete {
        let pipeline = context.pipeline()?;
        let publication = pipeline.delete_logged(&ActivityId(id.clone()))?;
        say(format!("Deleted {id}."));
        output::wrote(&pipeline, Some(&publication));
        return Ok(());
    }
    let pipeline = context.pipeline()?;
    let (date, sport) = typed.date.zip(typed.sport).context("give a date and a sport")?;
    let (id, saved, publication) = pipeline.log(&Typed {
        day: date.day(pipeline.today()?),
        sport,
        at: typed.at.as_deref(),
        distance: typed.distance.as_deref(),
        duration: typed.duration.as_deref(),
        load: typed.load,
        race: typed.race,
    })?;
    say(match saved {
        Saved::Same => format!("Already logged as {id}. For a second one like it, give its time with --at."),
        _ => format!("Logged {id}."),
    });
    if !describe(context, &id)? {
        say("It counts once its start time has passed.");
    }
    output::wrote(&pipeline, Some(&publication));
    Ok(())
}

pub fn correct(
    context: &Context,
    args::Activity { id, race, sport, ignore, reset }: args::Activity,
) -> Result<()> {
    let (id, correction) = (ActivityId(id), Correction { sport, race, ignore });
    if correction == Correction::default() && !reset {
        ensure!(describe(context, &id)?, "no activity has the id {:?}; `formd activities` lists ids", id.0);
        return tell_how_it_went(context, &id);
    }
    let pipeline = context.pipeline()?;
    let publication = pipeline.correct(&id, correction, reset)?;
    describe(context, &id)?;
    output::wrote(&pipeline, Some(&publication));
    Ok(())
}

fn tell_how_it_went(context: &Context, id: &ActivityId) -> Result<()> {
    context.desk().view(|view| {
        // The id of a multisport activity gives its legs, each of which has an id of its own.
        if let Ok([row]) = <[_; 1]>::try_from(view.activity(id)?) {
            activity_view::show(view, row.detail)?;
        }
        Ok(())
    })
}

/// Prints how an activity is now read. Returns whether there is one.
fn describe(context: &Context, id: &ActivityId) -> Result<bool> {
    context.desk().view(|view| {
        let rows = view.activity(id)?;
        for row in &rows {
            let ActivityRow { date, sport, distance_m, duration_s, load, load_source, .. } = row.detail;
            let parts = [
                Some(format!("{date} {sport}")),
                row.detail.name.as_deref().map(|name| format!("{:?}", headline(name))),
                view.units.amount(sport, distance_m, duration_s),
                load.zip(load_source).map(|(load, source)| format!("load {:.0} ({source})", load.0)),
                row.detail.race.then(|| "a race".to_owned()),
                (row.detail.id != *id && row.detail.leg_of.is_none())
                    .then(|| format!("the same outing as {}", row.detail.id)),
                (row.label == Counted::SetAside).then(|| row.label.to_string()),
                row.detail.reason.clone(),
            ];
            say(parts.into_iter().flatten().collect::<Vec<_>>().join(", "));
        }
        Ok(!rows.is_empty())
    })
}
