//! `formd init`: the first set-up, and each renewal of the key.

use std::io::{IsTerminal, Write};
use std::net::SocketAddr;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};
use toml_edit::{DocumentMut, TableLike, table, value};

use super::args::InitSource;
use super::output::{complain, say};
use super::owner::{readers_of, with_sudo};
use super::{Context, block_on};
use crate::clock::Clock;
use crate::model::account::Owner;
use crate::model::day::Day;
use crate::model::source::Source;
use crate::model::text::{pattern, quoted};
use crate::pipeline::inquiry::Inquiry;
use crate::pipeline::{Cause, Link, Setup};
use crate::settings::Settings;
use crate::settings::locations::{Locations, SYSTEM_CONFIG};
use crate::settings::secret::Secret;

const EXAMPLE: &str = include_str!("../../config/config.toml");
const QUESTION: &str = "Where does your training come from?
  1  garmin     Garmin Connect
  2  intervals  intervals.icu, which is free, and gathers Coros, Polar, Suunto, Wahoo, Zwift and more
  3  none       Files only: an export, or a watch's own files";

pub fn run(locations: &Locations, source: Option<InitSource>, expires: Option<Day>) -> Result<()> {
    let config = &std::path::absolute(&locations.config)?;
    let settings = Settings::load(Some(config.as_path()).filter(|config| config.exists()))?;
    let setup = Setup::new(settings, Clock::from_environment()?);
    let text = if config.exists() { std::fs::read_to_string(config)? } else { EXAMPLE.to_owned() };
    let mut document: DocumentMut = text.parse()?;
    if let Some(name) = locations.instance().filter(|_| !config.exists()) {
        document = for_a_further_athlete(name)?;
    }
    let formd = command_name(locations, config)?;

    let (source, typed) = match source {
        Some(source) => (source, None),
        None if expires.is_some() => (InitSource::Garmin, None),
        None => ask_for_source()?,
    };
    ensure!(
        expires.is_none() || source == InitSource::Garmin,
        "--expires is for Garmin's keys, as no others end"
    );
    let Some(link) = setup.links.iter().find(|link| Some(link.source()) == source.account()) else {
        write_config(config, &document, locations)?;
        say(format!(
            "Wrote {}\n\n{}\n\n{}",
            config.display(),
            way_in_by_files(&formd),
            next_steps(&formd, config, locations)
        ));
        return Ok(());
    };
    let key = ask_for_key(link, typed)?;
    try_key(&setup, link, &key, &locations.data)?;

    let source = link.source();
    let key_file = link.configured.key_file.clone().unwrap_or(config.with_file_name(format!("{source}-key")));
    let section = document.entry(source.into()).or_insert_with(table).as_table_like_mut();
    let section = section.with_context(|| format!("`{source}` is not a table"))?;
    section.insert("key_file", value(key_file.to_string_lossy().as_ref()));
    section.remove("enabled");
    match source {
        Source::Garmin => note_expiry(section, expires, setup.clock)?,
        _ => offer_calendar(section, &setup.settings)?,
    }
    write(&key_file, &format!("{}\n", key.expose()), 0o600)?;
    write_config(config, &document, locations)?;
    say(format!(
        "Wrote {} and {}\n\n{}",
        config.display(),
        key_file.display(),
        next_steps(&formd, config, locations)
    ));
    if let Err(error) = make_known(locations) {
        complain(format!("warning: {error:#}"));
    }
    Ok(())
}

/// With a port that no other athlete has, and a first line by which a purge of the package knows the folder.
fn for_a_further_athlete(name: &str) -> Result<DocumentMut> {
    let folders = std::fs::read_dir("/etc")?.flatten();
    let ours = folders.filter(|folder| folder.file_name().to_string_lossy().starts_with("formd"));
    let others = ours.filter_map(|folder| Settings::load(Some(&folder.path().join("config.toml"))).ok());
    let usual = Settings::default().http.listen;
    let last = others.map(|other| other.http.listen.port()).fold(usual.port(), u16::max);
    let mut document: DocumentMut = format!("# For formd@{name}.service.\n{EXAMPLE}").parse()?;
    document["http"]["listen"] = value(SocketAddr::new(usual.ip(), last.saturating_add(1)).to_string());
    Ok(document)
}

/// Readers know only what was judged, and until then would say that no account is connected.
fn make_known(locations: &Locations) -> Result<()> {
    Context::new(locations.clone())?.pipeline()?.publish(Cause::Rejudged).map(drop)
}

fn is_terminal() -> bool {
    std::io::stdin().is_terminal()
}

/// A script may give Garmin's key at once, which is then returned too.
fn ask_for_source() -> Result<(InitSource, Option<String>)> {
    complain(QUESTION);
    loop {
        let answer = line()?;
        match answer.trim().to_lowercase().as_str() {
            "1" | "garmin" => return Ok((InitSource::Garmin, None)),
            "2" | "intervals" | "intervals.icu" => return Ok((InitSource::Intervals, None)),
            "3" | "none" | "files" => return Ok((InitSource::None, None)),
            // It must not be sent to another site than its own.
            other if pattern!("^[a-z0-9]{20,30}$").is_match(other) => {
                anyhow::bail!("that looks like a key for intervals.icu; run `formd init --source intervals`")
            }
            _ if !is_terminal() => return Ok((InitSource::Garmin, Some(answer))),
            "" => anyhow::bail!("no source was chosen, so nothing is changed"),
            _ => complain("Type 1, 2 or 3."),
        }
    }
}

/// With no answer, it is the key in use.
fn ask_for_key(link: &Link, typed: Option<String>) -> Result<Secret> {
    complain(format!("Make a key at {}", link.account.key_page));
    let typed = match typed {
        Some(typed) => typed,
        None if is_terminal() => rpassword::prompt_password("Paste it here (it is not shown): ")?,
        None => line()?,
    };
    match &link.configured.key {
        Some(in_use) if typed.trim().is_empty() => in_use.read(),
        _ => Secret::new(&typed, "the key"),
    }
}

fn try_key(setup: &Setup, link: &Link, key: &Secret, data: &Path) -> Result<()> {
    let source = link.source();
    let mut service = (link.account.connect)(key.clone(), &setup.settings, setup.clock)?;
    let introduction =
        block_on(async { service.introduce().await.map_err(|failure| anyhow!(failure.text(source))) })?;
    // There may be no database yet, or none that this user can read. A sync checks the owner again.
    let stored = Inquiry::new(setup, data).owner_of(source).unwrap_or_default();
    ensure!(stored.zip(introduction.owner).is_none_or(|(stored, new)| stored == new), Owner::refusal(source));
    let zone = introduction.profile.timezone.map(|zone| format!(" Your time zone is {zone}."));
    say(format!("{} accepted the key.{}", source.title(), zone.unwrap_or_default()));
    Ok(())
}

fn note_expiry(section: &mut dyn TableLike, mut expires: Option<Day>, clock: Clock) -> Result<()> {
    if is_terminal() && expires.is_none() {
        complain(
            "For how many days did you make it (30, 90, 180 or 365)? Press Enter to go without a reminder.",
        );
        let days = line()?.trim().parse::<u16>().ok();
        expires = days.map(|days| Day::at(clock.now(), chrono_tz::UTC) + i64::from(days));
    }
    // The old key's last day says nothing of the new one's.
    section.remove("key_expires");
    if let Some(day) = expires {
        section.insert("key_expires", value(day.to_string()));
    }
    Ok(())
}

fn offer_calendar(section: &mut dyn TableLike, settings: &Settings) -> Result<()> {
    if is_terminal() && !section.contains_key("plan") && settings.plan.source.is_none() {
        complain("Is your training plan in its calendar? [y/N]");
        section.insert("plan", value(line()?.trim().to_lowercase().starts_with('y')));
    }
    Ok(())
}

/// With the flags that lead to these settings and this data.
fn command_name(locations: &Locations, config: &Path) -> Result<String> {
    if !locations.are_named() {
        return Ok("formd".to_owned());
    }
    let data = std::path::absolute(&locations.data)?;
    Ok(format!(
        "formd --config {} --data-dir {}",
        quoted(&config.to_string_lossy()),
        quoted(&data.to_string_lossy())
    ))
}

fn way_in_by_files(formd: &str) -> String {
    format!(
        "Bring in your history: an account's export, FIT, TCX or GPX files, or a CSV of daily values.\n  \
         {formd} import PATH\nThen your plan, and today's brief:\n  {formd} plan import FILE\n  {formd} brief"
    )
}

fn next_steps(formd: &str, config: &Path, locations: &Locations) -> String {
    let as_a_service = |unit: &str| format!("sudo systemctl enable {unit} && sudo systemctl restart {unit}");
    let start = match locations.instance() {
        _ if config == Path::new(SYSTEM_CONFIG) => as_a_service("formd"),
        Some(name) => as_a_service(&quoted(&format!("formd@{name}"))),
        None => format!("{formd} run"),
    };
    format!(
        "Start it:\n  {start}\n\nConnect an agent. Its MCP server command is:\n  {formd} mcp\n\
         or, from another machine:\n  ssh HOST {formd} mcp"
    )
}

fn line() -> Result<String> {
    Ok(std::io::stdin().lines().next().transpose()?.unwrap_or_default())
}

/// Settings that root writes for a service are left readable by that service.
fn write_config(config: &Path, document: &DocumentMut, locations: &Locations) -> Result<()> {
    write(config, &document.to_string(), 0o640)?;
    let Some(group) = readers_of(&locations.data)? else { return Ok(()) };
    if config.metadata()?.gid() == 0 {
        std::os::unix::fs::chown(config, None, Some(group))?;
    }
    Ok(())
}

/// Replaces a file in one step. One that was there keeps its owner and group.
fn write(path: &Path, text: &str, mode: u32) -> Result<()> {
    let attempt = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        if !folder.exists() {
            std::fs::create_dir_all(folder)?;
            // Whatever the umask, a service must be able to pass through it.
            std::fs::set_permissions(folder, PermissionsExt::from_mode(0o755))?;
        }
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(text.as_bytes())?;
        let old = path.metadata().ok();
        if let Some(old) = &old {
            std::os::unix::fs::fchown(draft.as_file(), Some(old.uid()), Some(old.gid()))?;
        }
        draft.as_file().set_permissions(PermissionsExt::from_mode(old.map_or(mode, |old| old.mode())))?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| match error.kind() {
        std::io::ErrorKind::PermissionDenied => {
            anyhow::anyhow!("you may not write {}; run: {}", path.display(), with_sudo())
        }
        _ => anyhow::anyhow!("cannot write {}: {error}", path.display()),
    })
}
