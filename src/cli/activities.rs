//! `import`, `log` and `activity`.

use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use chrono::NaiveTime;

use super::output::{self, Progress, complain, say};
use super::{AlreadyTold, Context, args};
use crate::judge::activities::impossible;
use crate::model::activity::{ActivityId, Correction, Recording, Source, Start};
use crate::model::activity_type::ActivityType;
use crate::model::day::Day;
use crate::model::judgment::ActivityRow;
use crate::model::labels::Counted;
use crate::model::text::{count, headline, one_line};
use crate::model::units::{Load, Measure, Unit};
use crate::pipeline::activities::Imported;
use crate::sources::files::walk::{self as files, Batch};
use crate::store::Saved;
use crate::workout::quantity;

const SET_ASIDE_SHOWN: usize = 20;
const MOST_TYPED_LOAD: f64 = 5000.0;

pub fn import(context: &Context, paths: &[PathBuf], unit: Option<Unit>) -> Result<()> {
    let progress = Progress::new("Importing");
    let mut batches: Vec<Batch> =
        paths.iter().map(|path| files::read(path, unit, &|name| progress.show(name))).collect();
    let failures: Vec<String> =
        batches.iter_mut().flat_map(|batch| std::mem::take(&mut batch.failures)).collect();
    if batches.iter().any(|batch| batch.files_read > 0) {
        let notes = file_notes(&batches);
        let pipeline = context.pipeline()?;
        progress.show("judging");
        let imported = pipeline.import(batches)?;
        drop(progress);
        notes.iter().for_each(|note| say(one_line(note)));
        summarise(&imported);
        output::wrote(&pipeline, None);
    }
    failures.iter().for_each(|failure| complain(format!("error: {}", one_line(failure))));
    if failures.is_empty() { Ok(()) } else { bail!(AlreadyTold) }
}

fn file_notes(batches: &[Batch]) -> Vec<String> {
    let sum = |of: fn(&Batch) -> usize| batches.iter().map(of).sum::<usize>();
    let (skipped, unreadable) = (sum(|batch| batch.files_skipped), sum(|batch| batch.unreadable_records));
    let skipped =
        if skipped > 0 { format!(", and skipped {skipped} with nothing to use") } else { String::new() };
    let mut notes = vec![format!("Read {}{skipped}.", count(sum(|batch| batch.files_read), "file"))];
    notes.extend(batches.iter().flat_map(|batch| batch.notes.iter().map(|note| format!("{note}."))));
    notes.extend(
        (unreadable > 0)
            .then(|| format!("Skipped {} with no id or start time.", count(unreadable, "record"))),
    );
    let unknown: Vec<&str> =
        batches.iter().flat_map(|batch| &batch.unknown_sports).map(String::as_str).collect();
    notes.extend(
        (!unknown.is_empty()).then(|| format!("Unknown sports, counted as other: {}.", unknown.join(", "))),
    );
    notes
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
        (
            set_aside.len().saturating_sub(SET_ASIDE_SHOWN),
            "more set aside; `formd call query_activities` lists them",
        ),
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
    if imported.wellness_days > 0 {
        say(format!("{} of wellness data added or completed.", count(imported.wellness_days, "day")));
    }
}

fn entry(typed: &args::Log, today: Day) -> Result<Recording> {
    let (date, sport) = typed.date.zip(typed.sport).context("give a date and a sport")?;
    let day = date.day(today);
    ensure!(day <= today, "{day} is in the future; an activity can be logged for today ({today}) or earlier");
    let time = |text: &String| {
        NaiveTime::parse_from_str(text, "%H:%M")
            .map_err(|_| anyhow!("--at is {text:?}; write it as HH:MM, such as 18:30"))
    };
    let start = typed
        .at
        .as_ref()
        .map(time)
        .transpose()?
        .map_or(Start::SomeTimeOn(day), |at| Start::Local(day.date().and_time(at)));
    let distance = typed
        .distance
        .as_ref()
        .map(|text| quantity::distance(text, None))
        .transpose()?
        .and_then(|it| Measure::measured(it.0));
    let duration = typed
        .duration
        .as_ref()
        .map(|text| quantity::duration(text, None))
        .transpose()?
        .and_then(|it| Measure::measured(it.0));
    if let Some(load) = typed.load.filter(|load| !(0.0..=MOST_TYPED_LOAD).contains(load)) {
        bail!("--load is {load}; use a number from 0 to {MOST_TYPED_LOAD}");
    }
    let has_amount = distance.is_some() || duration.is_some() || typed.load.is_some();
    ensure!(has_amount, "give a --distance or a --duration above zero, or a --load");

    // The same entry typed twice gets the same id, and so is stored once.
    let figures = [distance.map(Measure::get), duration.map(Measure::get), typed.load]
        .map(|it| it.map(|it| it.to_string()).unwrap_or_default());
    let identity =
        format!("{} {} {sport} {}", start.local(chrono_tz::UTC), start.has_time(), figures.join(" "));
    let blank = Recording::new(
        ActivityId::derived(Source::Manual, &identity),
        Source::Manual,
        start,
        ActivityType::named(sport.into()),
    );
    let record = Recording {
        sport,
        distance,
        duration,
        typed_load: typed.load.map(Load),
        race: typed.race,
        manual: true,
        ..blank
    };
    impossible(&record, sport).map_or(Ok(record), |why| bail!("{why}; check the figures and their units"))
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
    let record = entry(&typed, pipeline.today()?)?;
    let id = record.id.clone();
    let (saved, publication) = pipeline.log(record)?;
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
        ensure!(
            describe(context, &id)?,
            "no activity has the id {:?}; `formd call query_activities` lists ids",
            id.0
        );
        return Ok(());
    }
    let pipeline = context.pipeline()?;
    let publication = pipeline.correct(&id, correction, reset)?;
    describe(context, &id)?;
    output::wrote(&pipeline, Some(&publication));
    Ok(())
}

/// Prints how an activity is now read. Returns whether there is one.
fn describe(context: &Context, id: &ActivityId) -> Result<bool> {
    context.desk().view(|view| {
        let rows = view.rows.activities_by_id(id)?;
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
