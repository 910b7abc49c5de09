//! Keeps the facts of stored samples current: their analyses, and the searches that the judge asks for.

use anyhow::Result;
use rayon::prelude::*;

use crate::analysis;
use crate::model::analysis::Search;
use crate::store::{FactsView, Transaction};

const READER: &str = "samples";
/// So many recordings are in memory at once.
const AT_A_TIME: usize = 64;

pub fn are_outdated(facts: FactsView) -> Result<bool> {
    Ok(facts.reader_version(READER)? != Some(analysis::VERSION))
}

/// Analyses all samples again, if another version did it last. Returns whether there were any.
pub fn catch_up(transaction: &Transaction) -> Result<bool> {
    let facts = transaction.facts();
    if !are_outdated(facts)? {
        return Ok(false);
    }
    transaction.delete_facts_of_samples()?;
    let all = facts.samples_ids()?;
    for ids in all.chunks(AT_A_TIME) {
        let packed: Vec<Vec<u8>> = ids.iter().map(|id| facts.packed_samples(id)).collect::<Result<_>>()?;
        let analyses: Vec<_> = packed.par_iter().map(|packed| analysis::analyse_again(packed)).collect();
        for (id, analysis) in ids.iter().zip(analyses) {
            match analysis {
                Ok(analysis) => transaction.add_analysis(id, &analysis)?,
                Err(error) => tracing::warn!("the samples {} are left unused: {error:#}", id.0),
            }
        }
    }
    transaction.save_reader_version(READER, analysis::VERSION)?;
    Ok(!all.is_empty())
}

pub fn search(transaction: &Transaction, searches: &[Search]) -> Result<()> {
    for search in searches {
        let packed = transaction.facts().packed_samples(&search.samples)?;
        // Samples that cannot be read hold no repeats, and must not stop every judging.
        transaction.add_search(search, &analysis::search(&packed, &search.guide).unwrap_or_default())?;
    }
    Ok(())
}
