//! `formd init`: the first set-up, and each renewal of the key.

use std::io::{IsTerminal, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use anyhow::{Context as _, Result};
use toml_edit::{DocumentMut, table, value};

use super::block_on;
use super::output::{complain, say};
use super::owner::with_sudo;
use crate::clock::Clock;
use crate::model::day::Day;
use crate::model::text::quoted;
use crate::settings::Settings;
use crate::settings::locations::{Locations, SYSTEM_CONFIG};
use crate::settings::secret::Secret;
use crate::sources::garmin;

const EXAMPLE: &str = include_str!("../../config/config.toml");

pub fn run(locations: &Locations, mut expires: Option<Day>) -> Result<()> {
    let config = &std::path::absolute(&locations.config)?;
    let settings = Settings::load(Some(config.as_path()).filter(|config| config.exists()))?;
    let clock = Clock::from_environment()?;
    let is_terminal = std::io::stdin().is_terminal();
    complain(format!("Make a key at {}", garmin::ACCOUNT.key_page));
    let typed =
        if is_terminal { rpassword::prompt_password("Paste it here (it is not shown): ")? } else { line()? };
    let key = match (garmin::ACCOUNT.configured)(&settings).key {
        Some(in_use) if typed.trim().is_empty() => in_use.read()?,
        _ => Secret::new(&typed, "the key")?,
    };
    let mut service = (garmin::ACCOUNT.connect)(key.clone(), &settings, clock)?;
    let introduction = async {
        service.introduce().await.map_err(|failure| anyhow::anyhow!(failure.text(garmin::ACCOUNT.source())))
    };
    let profile = block_on(introduction)?.profile;
    say(format!(
        "Garmin accepted the key.{}",
        profile.timezone.map(|zone| format!(" Your time zone is {zone}.")).unwrap_or_default()
    ));
    if is_terminal && expires.is_none() {
        complain(
            "For how many days did you make it (30, 90, 180 or 365)? Press Enter to go without a reminder.",
        );
        expires = line()?
            .trim()
            .parse::<u16>()
            .ok()
            .map(|days| Day::at(clock.now(), chrono_tz::UTC) + i64::from(days));
    }

    let key_file = settings.garmin.key_file.unwrap_or(config.with_file_name("garmin-key"));
    let text = if config.exists() { std::fs::read_to_string(config)? } else { EXAMPLE.to_owned() };
    let mut document: DocumentMut = text.parse()?;
    let garmin = document
        .entry("garmin")
        .or_insert_with(table)
        .as_table_like_mut()
        .context("`garmin` is not a table")?;
    garmin.insert("key_file", value(key_file.to_string_lossy().as_ref()));
    // The old key's last day says nothing of the new one's.
    garmin.remove("key_expires");
    if let Some(day) = expires {
        garmin.insert("key_expires", value(day.to_string()));
    }
    write(&key_file, &format!("{}\n", key.expose()), 0o600)?;
    write(config, &document.to_string(), 0o640)?;

    let is_service = config == Path::new(SYSTEM_CONFIG);
    let flags = if locations.are_named() {
        format!(
            " --config {} --data-dir {}",
            quoted(&config.to_string_lossy()),
            quoted(&std::path::absolute(&locations.data)?.to_string_lossy())
        )
    } else {
        String::new()
    };
    let start = if is_service {
        "sudo systemctl enable formd && sudo systemctl restart formd".to_owned()
    } else {
        format!("formd{flags} run")
    };
    say(format!(
        "Wrote {} and {}\n\nStart it:\n  {start}\n\nConnect an agent. Its MCP server command is:\n  formd{flags} mcp\nor, from another machine:\n  ssh HOST formd{flags} mcp",
        config.display(),
        key_file.display()
    ));
    Ok(())
}

fn line() -> Result<String> {
    Ok(std::io::stdin().lines().next().transpose()?.unwrap_or_default())
}

/// Replaces a file in one step. One that was there keeps its owner and group.
fn write(path: &Path, text: &str, mode: u32) -> Result<()> {
    let attempt = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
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
