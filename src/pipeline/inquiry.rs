//! The few things that need the facts and not the judgments, and change neither.

use std::path::Path;

use anyhow::{Context, Result};

use super::Setup;
use crate::judge;
use crate::judge::plan::edits::edited;
use crate::model::backtest::Backtest;
use crate::model::facts::Rules;
use crate::model::plan::NO_PLAN;
use crate::sources::plans;
use crate::store::Reader;

pub struct Inquiry<'a> {
    setup: &'a Setup,
    reader: Reader,
}

impl<'a> Inquiry<'a> {
    pub fn new(setup: &'a Setup, folder: &Path) -> Inquiry<'a> {
        Inquiry { setup, reader: Reader::new(folder) }
    }

    pub fn rules(&self) -> Result<Rules> {
        self.reader.read_facts(|facts| self.setup.rules(facts))
    }

    /// Replays every race, which is too much work to do at each judging.
    pub fn backtest(&self) -> Result<Backtest> {
        self.reader.read_facts(|facts| {
            Ok(judge::backtest(&facts.all()?, &self.setup.rules(facts)?, self.setup.clock.now()))
        })
    }

    /// The active plan with its edits, in the plain format.
    pub fn plan_as_csv(&self) -> Result<Vec<u8>> {
        self.reader.read_facts(|facts| {
            let plan = facts.plans()?.pop().context(NO_PLAN)?;
            plans::to_csv(&edited(&plan, &facts.library()?), self.setup.rules(facts)?.units.road)
        })
    }

    /// Returns the path of the database.
    pub fn back_up(&self, to: &Path) -> Result<&Path> {
        self.reader.back_up(to)?;
        Ok(self.reader.path())
    }
}
