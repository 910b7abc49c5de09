//! Activities that the athlete types in, and corrections to any activity.

use anyhow::{Context, Result, bail, ensure};

use super::{Cause, Pipeline, Publication, records};
use crate::judge::impossible;
use crate::model::activity::{ActivityId, Correction};
use crate::model::record::{RecordId, RecordKind, Saved};
use crate::model::source::Source;
use crate::sources::typed::{self, Typed};
use crate::store::Transaction;

impl Pipeline<'_> {
    pub fn log(&self, entry: &Typed) -> Result<(ActivityId, Saved, Publication)> {
        let (day, today) = (entry.day, self.today()?);
        ensure!(
            day <= today,
            "{day} is in the future; an activity can be logged for today ({today}) or earlier"
        );
        let recording = entry.recording()?;
        if let Some(why) = impossible(&recording, entry.sport) {
            bail!("{why}; check the figures and their units");
        }
        let record = typed::record(&recording)?;
        let (saved, publication) =
            self.change(Cause::Logged, |transaction| records::receive(transaction, &record))?;
        Ok((recording.id, saved, publication))
    }

    pub fn delete_logged(&self, id: &ActivityId) -> Result<Publication> {
        let delete = |transaction: &Transaction| {
            // The id that readers show may be that of a recording into which the entry was merged.
            let shown = transaction.judgments().activities_by_id(id)?;
            for id in [id].into_iter().chain(shown.iter().flat_map(|row| &row.detail.merged_ids)) {
                if records::erase(transaction, &RecordId::new(Source::Manual, RecordKind::Activity, id))? {
                    return transaction.save_correction(id, Correction::default());
                }
            }
            ensure!(
                shown.is_empty(),
                "{id} was recorded, not logged by hand; to leave it out, run `formd activity {id} --ignore`"
            );
            bail!("no logged activity has the id {:?}; `formd call query_activities` lists ids", id.0)
        };
        Ok(self.change(Cause::Unlogged, delete)?.1)
    }

    /// The correction is stored under every id of the activity, so it outlasts any of its sources.
    pub fn correct(&self, id: &ActivityId, correction: Correction, reset: bool) -> Result<Publication> {
        let save = |transaction: &Transaction| {
            let found = transaction.judgments().activities_by_id(id)?;
            let unknown =
                || format!("no activity has the id {:?}; `formd call query_activities` lists ids", id.0);
            let activity = &found.first().with_context(unknown)?.detail;
            let is_whole_of_legs = activity.leg_of.as_ref() == Some(id);
            let ids = if is_whole_of_legs {
                vec![id]
            } else {
                activity.merged_ids.iter().chain([&activity.id]).collect()
            };
            let stored = transaction.facts().corrections()?;
            let earlier = match ids.iter().find_map(|id| stored.get(id)) {
                Some(earlier) if !reset => *earlier,
                _ => Correction::default(),
            };
            ids.into_iter().try_for_each(|id| transaction.save_correction(id, correction.over(earlier)))
        };
        Ok(self.change(Cause::Corrected, save)?.1)
    }
}
