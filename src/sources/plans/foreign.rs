//! Files that are plans to their own app, or to the eye, and that formd does not read.

use anyhow::{Result, bail};

use super::labels::{DayLabel, WeekLabel};
use crate::model::text::pattern;

pub const WAY_OUT: &str = "Give it to an AI agent that is connected to formd, and ask for it as plain CSV: \
the MCP resource formd://plan-format describes that. Or write a table with the columns `date` and `workout`";

pub fn refuse_binary(bytes: &[u8]) -> Result<()> {
    use infer::MatcherType::{Doc, Image};
    match infer::get(bytes) {
        Some(kind) if kind.extension() == "pdf" => bail!("it is a PDF, which formd does not read. {WAY_OUT}"),
        // Some kinds are told by two letters, which text can start with too.
        _ if std::str::from_utf8(bytes).is_ok() => Ok(()),
        Some(kind) if kind.matcher_type() == Image => {
            bail!("it is a picture, which formd does not read. {WAY_OUT}")
        }
        Some(kind) if kind.matcher_type() == Doc && !["xlsx", "ods"].contains(&kind.extension()) => {
            bail!("it is a .{} file, which formd does not read. {WAY_OUT}", kind.extension())
        }
        _ => Ok(()),
    }
}

pub fn refuse_json(text: &str) -> Result<()> {
    if pattern!(r#"^\s*(?:```\w*\s*)?(?:\{\s*["}]|\[\s*[\[{"\]])"#).is_match(text) {
        bail!("it is JSON, and each app has its own. {WAY_OUT}");
    }
    Ok(())
}

pub fn refuse_yaml(text: &str) -> Result<()> {
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .take(400)
        .collect();
    let key = pattern!(r"^(?:- )?([a-z_][a-zA-Z0-9_]*):(?: |$)");
    let is_a_field = |line: &&&str| {
        key.captures(line)
            .is_some_and(|found| DayLabel::of(&found[1]).is_none() && WeekLabel::within(&found[1]).is_none())
    };
    let fields = lines.iter().filter(is_a_field).count();
    if fields >= 3 && fields * 5 >= lines.len() * 2 {
        bail!("it is YAML, and each app has its own. {WAY_OUT}");
    }
    Ok(())
}
