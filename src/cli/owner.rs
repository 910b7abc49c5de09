//! Writing as the database's owner, so that root never leaves files that lock the service out.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use nix::sys::stat::{Mode, umask};
use nix::unistd::{self, AccessFlags, Gid, Uid, User};

use crate::model::text::quoted;
use crate::pipeline::database_in;
use crate::settings::LoadError;
use crate::settings::locations::SYSTEM_DATA;

/// Gives up root for good. Call this once every input and secret has been read.
pub fn become_owner_of(folder: &Path) -> Result<()> {
    let Some((user, group)) = other_owner(folder)? else { return Ok(()) };
    let dropped = unistd::setgroups(&[group]).and(unistd::setgid(group)).and(unistd::setuid(user));
    dropped.with_context(|| format!("cannot become the owner of {}", folder.display()))
}

/// Gives up root only while `work` runs.
pub fn as_owner_of<T>(folder: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let Some((user, group)) = other_owner(folder)? else { return work() };
    let (caller, callers_group) = (Uid::effective(), Gid::effective());
    let failed = || format!("cannot become the owner of {}", folder.display());
    unistd::setegid(group).and(unistd::seteuid(user)).with_context(failed)?;
    let outcome = work();
    unistd::seteuid(caller).and(unistd::setegid(callers_group)).with_context(failed)?;
    outcome
}

/// The group that must be able to read settings which root writes for this data folder.
pub fn readers_of(folder: &Path) -> Result<Option<u32>> {
    if !Uid::effective().is_root() {
        return Ok(None);
    }
    Ok(other_owner(folder)?.map(|(_, group)| group.as_raw()))
}

/// The service's folders are `/var/lib/formd`, and `/var/lib/formd-NAME` for a further athlete.
fn make_for_the_service(folder: &Path) -> Result<()> {
    let is_further = folder.to_str().is_some_and(|name| name.starts_with(&format!("{SYSTEM_DATA}-")));
    if folder.exists() || !(is_further || folder == Path::new(SYSTEM_DATA)) {
        return Ok(());
    }
    let Some(service) = User::from_name("formd")? else {
        ensure!(is_further, "there is no user `formd`: see the manual on installing the service");
        return Ok(());
    };
    std::fs::create_dir_all(folder)?;
    Ok(unistd::chown(folder, Some(service.uid), Some(service.gid))?)
}

/// A backup that was put there with `sudo cp` is root's, and so would be whatever root then made beside it.
fn hand_over_roots_files(folder: &Path) -> Result<()> {
    let Some(owner) = folder.metadata().ok().filter(|owner| owner.uid() != 0) else { return Ok(()) };
    for ending in ["db", "db-wal", "db-shm"] {
        let path = database_in(folder).with_extension(ending);
        // Never through a link, which the folder's owner could point at any file.
        if path.symlink_metadata().is_ok_and(|file| file.is_file() && file.nlink() == 1 && file.uid() == 0) {
            std::os::unix::fs::lchown(&path, Some(owner.uid()), Some(owner.gid()))
                .with_context(|| format!("cannot give {} to its folder's owner", path.display()))?;
        }
    }
    Ok(())
}

/// Whom root must become to write there, if anyone. An error where the caller may not write at all.
fn other_owner(folder: &Path) -> Result<Option<(Uid, Gid)>> {
    umask(Mode::from_bits_truncate(0o027));
    let database = database_in(folder);
    let me = Uid::effective();
    if me.is_root() {
        make_for_the_service(folder)?;
        hand_over_roots_files(folder)?;
    }
    let found = database.ancestors().find_map(|path| Some((path, path.metadata().ok()?)));
    let Some((path, owner)) = found else { return Ok(None) };
    let is_ours = path == database || path == folder;
    if me.is_root() && is_ours && owner.uid() != 0 {
        return Ok(Some((Uid::from_raw(owner.uid()), Gid::from_raw(owner.gid()))));
    }
    if owner.uid() != me.as_raw() && unistd::access(path, AccessFlags::W_OK).is_err() {
        bail!("you may not write to {}; run: {}", database.display(), with_sudo());
    }
    Ok(None)
}

/// Adds the way in to an error that says that the service's settings may not be read.
pub fn with_way_in(error: LoadError) -> anyhow::Error {
    match &error {
        LoadError::Unreadable { source, .. } if source.kind() == std::io::ErrorKind::PermissionDenied => {
            anyhow!("{error}: {source}; to read, join the group `formd`, or else run: {}", with_sudo())
        }
        _ => error.into(),
    }
}

/// This command line, as it would be typed under `sudo`, which does not pass variables on.
pub fn with_sudo() -> String {
    let variables = [("FORMD_CONFIG", "--config"), ("FORMD_DATA_DIR", "--data-dir")];
    let typed: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let unsaid = variables.into_iter().filter(|(_, flag)| !typed.iter().any(|word| word.starts_with(flag)));
    let flags = unsaid
        .filter_map(|(variable, flag)| Some([flag.to_owned(), std::env::var(variable).ok()?]))
        .flatten();
    let words: Vec<String> = flags.chain(typed.iter().cloned()).map(|word| quoted(&word)).collect();
    format!("sudo formd {}", words.join(" "))
}
