//! `formd plan ...`

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use anyhow::{Context as _, Result, ensure};
use nix::net::if_::InterfaceFlags;

use super::args::{Plan, PlanImport};
use super::output::{self, complain, say};
use super::{Context, advice, draft_json, draft_view, history, plan_view};
use crate::model::day::{Day, Span, When};
use crate::model::entry;
use crate::model::plan::Edit;
use crate::model::text::{count, file_name, headline, listing, one_line};
use crate::model::units::{PoolUnit, Unit, Units};
use crate::model::workout::Workout;
use crate::pipeline::plan::{Effect, ImportRules, feed};
use crate::pipeline::{Pipeline, Publication};
use crate::sources::plans::{self as plan_file, Anchor, Draft, Options};
use crate::web::Access;
use crate::workout::quantity;

const DOUBTS_SHOWN: usize = 20;
const STANDARD_INPUT: &str = "standard input";

fn span(from: When, to: Option<When>, today: Day) -> Result<Span> {
    let (from, to) = (from.day(today), to.unwrap_or(from).day(today));
    ensure!(from <= to, "{from} is after {to}; give the earlier date first");
    Ok(Span { from, to })
}

pub fn run(context: &Context, command: Plan) -> Result<()> {
    match command {
        Plan::Import(options) => import(context, options),
        Plan::Read { text, unit, json } => read(context, &text, unit, json),
        Plan::Show { from, to } => context
            .desk()
            .view(|view| plan_view::show(view, from.map(|from| span(from, to, view.today)).transpose()?)),
        Plan::Export => export(context),
        Plan::Url => url(context),
        Plan::Goal { time } => edit(context, |pipeline, _| {
            let goal = quantity::goal(&time)?;
            Ok(Edited {
                summary: format!("The goal is {goal}."),
                days: Vec::new(),
                publication: pipeline.set_goal(goal)?,
            })
        }),
        Plan::Set { date, text, workout } => {
            edit(context, |pipeline, today| set(pipeline, date.day(today), &text, workout))
        }
        Plan::Move { from, to, workout } => {
            edit(context, |pipeline, today| move_workout(pipeline, from.day(today), to.day(today), workout))
        }
        Plan::Adapt { dry_run } => advice::adapt(context, dry_run),
        Plan::Swap { one, other } => {
            edit(context, |pipeline, today| swap(pipeline, one.day(today), other.day(today)))
        }
        Plan::Skip { date, workout } => {
            edit(context, |pipeline, today| skip(pipeline, date.day(today), workout))
        }
        Plan::Excuse { from, to, reason, away } => edit(context, |pipeline, today| {
            let (days, publication) =
                pipeline.excuse(span(from, to, today)?, reason.map(|reason| headline(&reason)), away)?;
            Ok(Edited {
                summary: format!(
                    "Excused {}, as {}.",
                    count(days.days(), "day"),
                    if away { "away" } else { "ill or injured (if you are only away, add --away)" }
                ),
                days: days.iter().collect(),
                publication,
            })
        }),
        Plan::Reset { from, to } => edit(context, |pipeline, today| {
            let (undone, publication) = pipeline.reset(span(from, to, today)?)?;
            let days = undone.iter().flat_map(Edit::days).collect();
            Ok(Edited { summary: format!("Undid {}.", count(undone.len(), "edit")), days, publication })
        }),
    }
}

fn read(context: &Context, text: &str, unit: Option<Unit>, json: bool) -> Result<()> {
    let units = entry::Units::new(unit, context.setup.settings.athlete.units);
    let draft = plan_file::read_text(Day::EARLIEST, text, units)?;
    let planned = draft.planned();
    let units = Units {
        road: unit.or(draft_view::unit_of(&planned)).or(units.usual).unwrap_or(Unit::Km),
        pool: context.setup.settings.athlete.pool_units.unwrap_or(PoolUnit::M),
    };
    if json {
        return draft_json::print(
            planned.iter().map(|planned| (None, &planned.workout)),
            &draft.doubts.lines(),
            None,
            units,
        );
    }
    for planned in &planned {
        draft_view::in_full(&planned.workout, units);
    }
    warn(&draft);
    Ok(())
}

fn url(context: &Context) -> Result<()> {
    let http = &context.setup.settings.http;
    let host = match http.allowed_hosts.first() {
        Some(name) if !http.listen.ip().is_loopback() => format!("{name}:{}", http.listen.port()),
        _ if http.listen.ip().is_unspecified() => {
            SocketAddr::new(own_address(), http.listen.port()).to_string()
        }
        _ => http.listen.to_string(),
    };
    say(format!("http://{host}{}", Access::new(http)?.calendar_path()));
    Ok(())
}

/// Where others on the home network reach this machine: its first private address, or else any that it has.
fn own_address() -> IpAddr {
    let interfaces = nix::ifaddrs::getifaddrs().into_iter().flatten();
    let running = interfaces.filter(|interface| interface.flags.contains(InterfaceFlags::IFF_RUNNING));
    let addresses = running.filter_map(|interface| Some(interface.address?.as_sockaddr_in()?.ip()));
    let best = addresses.min_by_key(|address| (address.is_loopback(), !address.is_private()));
    best.unwrap_or(Ipv4Addr::LOCALHOST).into()
}

struct Edited {
    summary: String,
    /// The days that it touched.
    days: Vec<Day>,
    publication: Publication,
}

fn set(pipeline: &Pipeline, date: Day, text: &str, place: Option<usize>) -> Result<Edited> {
    let units = pipeline.rules()?.units;
    let draft = plan_file::read_text(date, text, entry::Units::new(None, Some(units.road)))?;
    ensure!(!draft.planned().is_empty(), "{:?} is no workout; for a day off, write `rest`", headline(text));
    warn(&draft);
    let (done, publication) = pipeline.set_day(date, place, &draft)?;
    let understood: Vec<String> =
        draft.planned().iter().map(|planned| draft_view::understood(&planned.workout, units)).collect();
    let mut summary = format!("Set {} to: {}.", date.short(), understood.join("; "));
    for workout in done {
        summary += &format!(
            "\nThis replaces {:?}, which was already done. {}",
            headline(&workout.text),
            way_back(date)
        );
    }
    Ok(Edited { summary, days: vec![date], publication })
}

fn move_workout(pipeline: &Pipeline, from: Day, to: Day, place: Option<usize>) -> Result<Edited> {
    let ((moved, was_done), publication) = pipeline.move_workout(from, to, place)?;
    let mut summary = format!("Moved {:?} from {} to {}.", headline(&moved.text), from.short(), to.short());
    if was_done {
        summary += &format!("\nIt was already done. {}", way_back(from));
    }
    Ok(Edited { summary, days: vec![from, to], publication })
}

fn swap(pipeline: &Pipeline, one: Day, other: Day) -> Result<Edited> {
    let (done, publication) = pipeline.swap(one, other)?;
    let mut summary = format!("Swapped {} and {}.", one.short(), other.short());
    if !done.is_empty() {
        summary += &format!("\nThis moves {}, already done. {}", titles(&done), way_back(one));
    }
    Ok(Edited { summary, days: vec![one, other], publication })
}

fn skip(pipeline: &Pipeline, date: Day, place: Option<usize>) -> Result<Edited> {
    let (skipped, publication) = pipeline.skip(date, place)?;
    let mut summary = format!("Dropped {} from {}.", titles(&skipped), date.short());
    if skipped.iter().any(Workout::is_race) {
        summary += "\nA goal time is for the plan's last race: if that is now another, set it anew with `formd plan goal`.";
    }
    Ok(Edited { summary, days: vec![date], publication })
}

fn titles(workouts: &[Workout]) -> String {
    listing(&workouts.iter().map(|workout| format!("{:?}", headline(&workout.text))).collect::<Vec<_>>())
}

fn way_back(day: Day) -> String {
    format!("`formd plan reset {day}` undoes this, with any other edit of that day.")
}

/// Makes an edit, says what it did, and shows the days that it touched as they now stand.
fn edit(context: &Context, change: impl FnOnce(&Pipeline, Day) -> Result<Edited>) -> Result<()> {
    let pipeline = context.pipeline()?;
    let questioned_before = context.desk().view(|view| view.review())?;
    let Edited { summary, mut days, publication } = change(&pipeline, pipeline.today()?)?;
    say(summary);
    days.extend(publication.verdict_changes.iter().map(|change| change.date));
    if let Some((&from, &to)) = days.iter().min().zip(days.iter().max()) {
        let mut rows = context.desk().view(|view| view.workouts(Span { from, to }))?;
        rows.retain(|row| days.contains(&row.date));
        plan_view::days(&rows);
    }
    advice::tell_after_edit(context, &questioned_before)?;
    output::wrote(&pipeline, None);
    Ok(())
}

fn warn(draft: &Draft) {
    let doubts = draft.doubts.lines();
    for doubt in doubts.iter().take(DOUBTS_SHOWN) {
        complain(format!("warning: {}", one_line(doubt)));
    }
    if doubts.len() > DOUBTS_SHOWN {
        complain(format!("warning: and {} more", doubts.len() - DOUBTS_SHOWN));
    }
}

fn import(context: &Context, options: PlanImport) -> Result<()> {
    let is_pasted = options.file.as_os_str() == "-";
    let name = if is_pasted { STANDARD_INPUT.to_owned() } else { options.file.display().to_string() };
    let bytes =
        if is_pasted { feed::read_to_limit(std::io::stdin()) } else { feed::read_file(&options.file) };
    let bytes = bytes.with_context(|| format!("cannot read {name}"))?;
    let goal = options.goal.as_deref().map(quantity::goal).transpose()?;
    let pipeline = if options.dry_run { None } else { Some(context.pipeline()?) };
    let rules = match &pipeline {
        Some(pipeline) => pipeline.rules()?,
        None => context.inquiry().rules()?,
    };
    let today = Day::at(context.setup.clock.now(), rules.timezone);
    let anchor = options
        .start
        .map(|start| Anchor::Start(start.day(today)))
        .or(options.race.map(|race| Anchor::Race(race.day(today))));
    let read =
        plan_file::read(&bytes, Options { unit: options.unit, anchor, timezone: rules.timezone, today });
    let draft = read.with_context(|| format!("{name} was not imported"))?;
    let planned = draft.planned();
    let road = context.setup.settings.athlete.units.or(draft_view::unit_of(&planned));
    let units = Units { road: road.unwrap_or(rules.units.road), ..rules.units };
    if options.json {
        let days = draft_view::with_rest_days(&planned);
        return draft_json::print(
            days.iter().map(|day| (Some(day.date), &day.workout)),
            &draft.doubts.lines(),
            Some(&context.inquiry().review_of(&draft)?),
            units,
        );
    }
    if options.dry_run {
        draft_view::each_workout(&planned, units);
    }
    draft_view::summary(&planned, draft.doubts.lines().len(), units, rules.week_starts);
    warn(&draft);
    let Some(pipeline) = pipeline else {
        advice::tell_review(&context.inquiry().review_of(&draft)?);
        say("This was a dry run: nothing was stored.");
        return Ok(());
    };
    let import_rules =
        ImportRules { goal, new: options.new, rewrite_past: options.rewrite_past, ..ImportRules::default() };
    let ((id, effect), publication) =
        pipeline.import_plan(&file_name(name.as_ref()), &draft, import_rules)?;
    advice::tell_review(&context.desk().view(|view| view.review())?);
    tell_of(effect);
    if let Some(goal) = goal {
        say(format!("The goal is {goal}."));
    }
    history::tell_how_to_undo(id);
    output::wrote(&pipeline, Some(&publication));
    Ok(())
}

fn tell_of(effect: Effect) {
    match effect {
        Effect::Started => say("It is now the active plan; `formd plan show` has its verdicts."),
        Effect::Unchanged => say("The active plan is the same already."),
        Effect::Rewritten => say("It replaces the active plan, past days included."),
        Effect::ReplacedFromToday { past_differences, edited_days } => {
            say("It replaces the active plan from today on.");
            if past_differences > 0 {
                say(format!(
                    "Earlier days keep what was prescribed, though the file differs in {}: --rewrite-past or --new takes those too.",
                    count(past_differences, "workout")
                ));
            }
            if !edited_days.is_empty() {
                let days = listing(&edited_days.iter().map(|day| day.short()).collect::<Vec<_>>());
                say(format!("Your edits to {days} still apply; `formd plan reset` undoes them."));
            }
        }
    }
}

fn export(context: &Context) -> Result<()> {
    context.desk().view(|view| view.required_plan())?;
    output::write(&context.inquiry().plan_as_csv()?);
    Ok(())
}
