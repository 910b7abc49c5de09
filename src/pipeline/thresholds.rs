//! Thresholds that the athlete types.

use anyhow::{Result, ensure};

use super::{Cause, Pipeline, Publication};
use crate::model::thresholds::{ThresholdId, Typed};

impl Pipeline<'_> {
    /// The same entry typed twice in a row is stored once.
    pub fn set_threshold(&self, typed: &Typed) -> Result<(ThresholdId, Publication)> {
        self.change(Cause::ThresholdChanged, |transaction| {
            match transaction.facts().typed_thresholds()?.pop() {
                Some((id, last)) if last == *typed => Ok(id),
                _ => transaction.add_threshold(typed),
            }
        })
    }

    pub fn delete_threshold(&self, id: ThresholdId) -> Result<Publication> {
        let ((), publication) = self.change(Cause::ThresholdChanged, |transaction| {
            let was_there = transaction.delete_threshold(id)?;
            ensure!(was_there, "no typed threshold has the id {}; `formd threshold list` shows them", id.0);
            Ok(())
        })?;
        Ok(publication)
    }
}
