//! Fills a store with the made-up athlete.

use anyhow::{Context, Result, ensure};

use super::{Cause, Pipeline, plan, records};
use crate::model::source::Source;
use crate::sources::{demo, plans};

impl Pipeline<'_> {
    /// Replaces whatever demo the store holds. Unless the folder is the demo's own, real data is refused.
    pub fn demo(&self, athlete: demo::Athlete, years: u32, own_folder: bool) -> Result<()> {
        let options = plans::Options {
            unit: None,
            anchor: None,
            timezone: self.rules()?.timezone,
            today: self.today()?,
        };
        let demo = demo::make(athlete, years, options)?;
        let (late, on_time) = demo.activities.split_last().context("the demo has no activities")?;
        self.change(Cause::Import, |transaction| {
            let facts = transaction.facts();
            let has_other_sources = facts.sources()?.iter().any(|source| *source != Source::Demo);
            let has_typed = !facts.plans()?.is_empty() || !facts.notes()?.is_empty();
            let has_own_words = !facts.is_demo()? && has_typed;
            ensure!(
                !(has_other_sources || has_own_words) || (own_folder && facts.is_demo()?),
                "{} holds real data, so the demo leaves it alone; give it another --data-dir, or none",
                self.writer.path().display()
            );
            transaction.erase_everything()?;
            for record in on_time.iter().chain(&demo.other_records) {
                records::receive(transaction, record)?;
            }
            demo.notes.iter().try_for_each(|note| transaction.add_note(note))?;
            plan::entries::save(transaction, &demo.draft)?;
            transaction.save_plan(&demo.plan)
        })?;
        // The newest activity arrives by itself, as if by a sync, so that there is a change to show.
        self.change(Cause::Sync(Source::Garmin), |transaction| records::receive(transaction, late)).map(drop)
    }
}
