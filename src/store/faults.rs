//! What went wrong with the database, and the way out.

use std::path::Path;

use anyhow::anyhow;
use rusqlite::ErrorCode;

use super::dated;

/// SQLite can read a row, and formd cannot.
#[derive(Debug, thiserror::Error)]
#[error("the database is damaged ({0}): restore a backup with `formd restore FILE`")]
struct Damaged(String);

pub(super) fn damaged(error: anyhow::Error) -> anyhow::Error {
    if error.is::<Damaged>() || code_of(&error).is_some() {
        return error;
    }
    Damaged(error.root_cause().to_string()).into()
}

fn code_of(error: &anyhow::Error) -> Option<ErrorCode> {
    error.chain().find_map(|cause| cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code())
}

/// The file itself is at fault, and not its disk, its permissions or another program.
pub(super) fn is_damage(error: &anyhow::Error) -> bool {
    error.is::<Damaged>()
        || matches!(code_of(error), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
}

/// Adds what to do about it to an error from SQLite or from a stored row.
pub(super) fn with_remedy(error: anyhow::Error, database: &Path) -> anyhow::Error {
    let unusable = |cause: &dyn std::fmt::Display, remedy: &str| {
        anyhow!("cannot use {} ({cause}); {remedy}", database.display())
    };
    if let Some(Damaged(cause)) = error.downcast_ref() {
        let remedy = format!("it is damaged: unless `formd judge` mends it, {}", way_back(database));
        return unusable(cause, &remedy);
    }
    let remedy = match code_of(&error) {
        Some(ErrorCode::DiskFull) => "the disk is full: free some space",
        Some(ErrorCode::SystemIoFailure) => "the disk failed or is full: check it, and free some space",
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "another program has it locked: close that program"
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "check its permissions and that its disk is writable; to read the service's data, join the group `formd`"
        }
        _ if is_damage(&error) => &format!("it is damaged or not formd's: {}", way_back(database)),
        _ => return error,
    };
    unusable(&error.root_cause(), remedy)
}

pub(super) fn way_back(database: &Path) -> String {
    let newest = database.parent().and_then(dated::newest);
    let hint = newest.map(|file| format!(" (the newest is {})", file.display())).unwrap_or_default();
    format!("restore a backup with `formd restore FILE`{hint}")
}
