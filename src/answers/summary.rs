//! The sentence or two that each answer leads with.

use super::View;
use crate::model::text::{listing, sentence};

pub trait Summarised {
    /// One or two sentences that a model can repeat as they are. They only word what the answer's fields hold.
    fn summary(&self, view: &View) -> String;
}

/// The first few, and how many more there are.
pub fn some_of(all: impl ExactSizeIterator<Item = String>) -> String {
    const NAMED: usize = 3;
    let more = all.len().saturating_sub(NAMED);
    let named: Vec<String> = all.take(NAMED).chain((more > 0).then(|| format!("{more} more"))).collect();
    listing(&named)
}

/// Adds a clause to one or two sentences, and makes no third.
pub fn followed_by(text: &str, clause: &str) -> String {
    if text.contains(". ") {
        format!("{}; {clause}.", text.trim_end_matches('.'))
    } else {
        format!("{text} {}", sentence(clause))
    }
}

/// An answer from stale data says so first.
pub fn with_staleness(summary: String, view: &View) -> String {
    match view.freshness.data_through {
        Some(last) if view.freshness.stale => {
            format!("From stale data, which ends on {}: {summary}", last.with_year())
        }
        _ => summary,
    }
}
