//! `formd threshold`

use anyhow::Result;
use serde_json::json;

use super::Context;
use super::args::{SetThreshold, Threshold};
use super::output::{self, complain, say, table};
use crate::answers::thresholds::{Entry, OfSport, ThresholdList};
use crate::model::activity::Sport;
use crate::model::text::{capitalised, json_text};
use crate::model::thresholds::{Name, Origin, ThresholdId, Told, Typed};
use crate::sources::typed_thresholds::Flags;

pub fn run(context: &Context, command: Threshold) -> Result<()> {
    match command {
        Threshold::Set(flags) => set(context, &flags),
        Threshold::List { json } => list(context, json),
        Threshold::Delete { id } => {
            let pipeline = context.pipeline()?;
            let publication = pipeline.delete_threshold(ThresholdId(id))?;
            say(format!("Deleted threshold {id}."));
            output::wrote(&pipeline, Some(&publication));
            Ok(())
        }
    }
}

fn set(context: &Context, flags: &SetThreshold) -> Result<()> {
    let pipeline = context.pipeline()?;
    let (today, units) = (pipeline.today()?, pipeline.rules()?.units);
    let SetThreshold { sport, max_hr, resting_hr, hr, ftp, .. } = *flags;
    let from = flags.from.map_or(today, |from| from.day(today));
    let typed =
        Flags { sport, from, max_hr, resting_hr, hr, ftp, pace: flags.pace.as_deref() }.read(units)?;
    let (id, publication) = pipeline.set_threshold(&typed)?;
    say(format!("Threshold {}: {}, for {}, from {from}.", id.0, typed.text(units), sports_of(&typed)));
    if flags.from.is_none() {
        say("Earlier days keep what was known for them; --from DATE reaches back.");
    }
    if from <= today {
        warn_if_unused(&context.desk().view(|view| view.thresholds())?, &typed);
    }
    output::wrote(&pipeline, Some(&publication));
    Ok(())
}

fn sports_of(typed: &Typed) -> String {
    let limits = typed.limits;
    let has_heart_rates = limits.max.or(limits.resting).or(limits.threshold).is_some();
    match (typed.sport, limits.ftp, limits.pace) {
        (Some(sport), ..) => format!("{}s", sport.noun()),
        (None, None, None) => "all sports".to_owned(),
        (None, Some(_), None) if !has_heart_rates => "rides".to_owned(),
        (None, None, Some(_)) if !has_heart_rates => "runs".to_owned(),
        _ => "all sports, but an FTP for rides only and a pace for runs".to_owned(),
    }
}

/// A heart rate that does not fit the others is passed over, which must not go unsaid.
fn warn_if_unused(list: &ThresholdList, typed: &Typed) {
    let sport = typed.sport.unwrap_or(Sport::Run);
    let holding =
        list.sports.iter().filter(|holding| holding.sport == sport).flat_map(|holding| &holding.thresholds);
    for told in holding.filter(|told| told.origin != Origin::Typed) {
        let was_typed = match told.name {
            Name::RestingHr => typed.limits.resting.is_some(),
            Name::ThresholdHr => typed.limits.threshold.is_some(),
            _ => false,
        };
        if was_typed {
            complain(format!(
                "warning: that {} does not fit the other heart rates, so {} is used",
                told.name.title(),
                told.text
            ));
        }
    }
}

fn list(context: &Context, as_json: bool) -> Result<()> {
    let list = context.desk().view(|view| view.thresholds())?;
    if as_json {
        say(json_text(&json!(list)));
        return Ok(());
    }
    if list.sports.is_empty() {
        say("Nothing has been judged yet, so no threshold holds. `formd threshold set` gives one.");
        return Ok(());
    }
    table(["Sport", "Today", "Value", "Origin", "From"], list.sports.iter().flat_map(lines));
    if list.typed.is_empty() {
        say("\nNone was typed; `formd threshold set` does that.");
        return Ok(());
    }
    let entry = |entry: &Entry| {
        let sport = entry.sport.map_or("all".to_owned(), |sport| sport.to_string());
        [entry.id.0.to_string(), entry.from.to_string(), sport, entry.text.clone()]
    };
    say("");
    table(["Id", "From", "Sport", "Typed"], list.typed.iter().map(entry));
    say("\n`formd threshold delete ID` removes one.");
    Ok(())
}

fn lines(holding: &OfSport) -> Vec<[String; 5]> {
    let sport = holding.sport.to_string();
    let line = |told: &Told| {
        let from = told.from.map(|from| from.to_string()).unwrap_or_default();
        [sport.clone(), capitalised(told.name.title()), told.text.clone(), told.origin.to_string(), from]
    };
    let floors = format!("{} bpm", holding.hr_zone_floors.map(|floor| floor.to_string()).join(", "));
    let zones = [
        sport.clone(),
        "Zones 1 to 5 from".to_owned(),
        floors,
        holding.hr_zones_origin.to_string(),
        String::new(),
    ];
    holding.thresholds.iter().map(line).chain([zones]).collect()
}
