//! The few things that need the facts and not the judgments, and change neither.

use std::path::Path;

use anyhow::{Context, Result};

use super::Setup;
use crate::judge;
use crate::judge::plan::edits::edited;
use crate::model::account::Owner;
use crate::model::advice::{AdvisedChange, Finding, Proposal, Review};
use crate::model::backtest::Backtest;
use crate::model::facts::{Facts, Rules};
use crate::model::judgment::{Detail, Judgment, Row};
use crate::model::plan::{NO_PLAN, Plan};
use crate::model::source::Source;
use crate::sources::plans::{self, Draft};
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

    /// Whose history of an account is stored.
    pub fn owner_of(&self, source: Source) -> Result<Option<Owner>> {
        self.reader.read_facts(|facts| facts.of_account(source))
    }

    /// Replays every race, which is too much work to do at each judging.
    pub fn backtest(&self) -> Result<Backtest> {
        self.reader.read_facts(|facts| {
            Ok(judge::backtest(&facts.all()?, &self.setup.rules(facts)?, self.setup.clock.now()))
        })
    }

    /// The changes that `plan adapt` would make now.
    pub fn advised_changes(&self) -> Result<Vec<AdvisedChange>> {
        let rows = self.judged::<Proposal>(|facts| facts.plans.last().map(drop).context(NO_PLAN))?;
        Ok(rows.into_iter().map(AdvisedChange::from).collect())
    }

    /// What a coach would question in a plan that is not stored.
    pub fn review_of(&self, draft: &Draft) -> Result<Vec<Finding>> {
        let mut rows = self.judged::<Review>(|facts| {
            let id = facts.plans.last().map_or(1, |active| active.id + 1);
            facts.plans.push(Plan { id, slots: draft.slots.clone(), ..Plan::default() });
            facts.library.0.extend(draft.library.0.clone());
            Ok(())
        })?;
        Ok(rows.pop().map(|row| row.detail.findings).unwrap_or_default())
    }

    /// The rows of one kind that judging would give now, with the facts as `suppose` leaves them.
    fn judged<D: Detail>(&self, suppose: impl FnOnce(&mut Facts) -> Result<()>) -> Result<Vec<Row<D>>> {
        self.reader.read_facts(|stored| {
            let mut facts = stored.all()?;
            suppose(&mut facts)?;
            let judged = judge::judge(&facts, &self.setup.rules(stored)?, self.setup.clock.now());
            Ok(judged.rows.iter().filter_map(Judgment::typed).collect())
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
