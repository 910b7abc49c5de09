//! The activity list, newest first; then what it left out: deletions, multisport legs and laps.

use std::collections::HashSet;

use anyhow::{Result, bail};
use reqwest::StatusCode;
use serde_json::Value;

use super::Pass;
use super::cursor::Backfill;
use crate::judge::legs_cover;
use crate::model::activity::{ActivityId, Recording};
use crate::model::day::{Day, Span};
use crate::model::record::{Record, RecordKind, Saved};
use crate::model::source::Source;
use crate::pipeline::Cause;
use crate::sources::files::fit;
use crate::sources::garmin::{Failure, activity, json};

const LIST: &str = "/activitylist-service/activities/search/activities";
const PAGE: usize = 50;
/// Every poll lists at least this far behind the last one, and the daily review further still.
const POLL_OVERLAP_DAYS: i64 = 7;
const REVIEW_DAYS: i64 = 90;
/// A list that has lost thousands of activities is a fault, and no reason to ask after each at once.
const CONFIRMATIONS_A_PASS: usize = 100;

impl Pass<'_> {
    pub(super) async fn list_activities(&mut self, is_review: bool) -> Result<()> {
        let reach = self.today - if is_review { REVIEW_DAYS } else { POLL_OVERLAP_DAYS };
        // A first list that came back empty may have been a fault, so history is read until there is some.
        let has_history = self.pipeline.writer.facts().has_recordings_of(Source::Garmin)?;
        let since =
            self.cursor.listed_on.filter(|_| has_history).map(|listed| reach.min(listed - POLL_OVERLAP_DAYS));
        if is_review && self.cursor.older_activities == Backfill::Done {
            // History may only have seemed to end, on a page that a fault had emptied.
            self.cursor.older_activities = self
                .pipeline
                .writer
                .facts()
                .first_day_of(Source::Garmin)?
                .map_or(Backfill::Done, Backfill::Until);
        }
        self.list(None, since).await?;
        self.cursor.listed_on = Some(self.today);
        if let Backfill::Until(until) = self.cursor.older_activities {
            self.list(Some(until), None).await?;
        }
        if self.activities > 0 {
            self.cursor.owe_everything();
        }
        self.legs().await
    }

    /// Pages down from `until` to `since`, or to the end of history.
    async fn list(&mut self, until: Option<Day>, since: Option<Day>) -> Result<()> {
        let (mut start, mut seen, mut pages, mut oldest) = (0, HashSet::new(), HashSet::new(), None);
        let reached_the_end = loop {
            (self.progress)(&format!("activities, {start} read"));
            let (items, is_last) = self.page(start, until).await?;
            // An empty page after a full one may be a fault, so the end is then checked once more, by date.
            if items.is_empty() {
                break start == 0 || until.is_some();
            }
            start += items.len();
            let ids: Vec<ActivityId> =
                items.iter().filter_map(|item| json::id(&item["activityId"])).collect();
            if ids.is_empty() && seen.is_empty() {
                bail!(Failure::Unreadable("no activity in the list can be read".to_owned()));
            }
            if !is_last && !pages.insert(ids.clone()) {
                bail!(Failure::Unreadable("the list repeats a page".to_owned()));
            }
            seen.extend(ids);
            oldest = self.store(items)?.or(oldest);
            if let Some(oldest) = oldest.filter(|_| since.is_none()) {
                self.cursor.listed_on = Some(self.today);
                self.cursor.older_activities = Backfill::Until(oldest);
                self.save(|_| Ok(()))?;
            }
            if is_last || oldest.zip(since).is_some_and(|(oldest, since)| oldest < since) {
                break is_last;
            }
        };
        let from = oldest.filter(|_| !reached_the_end).map_or(Day::EARLIEST, |oldest| oldest + 1);
        self.confirm_missing(Span { from, to: until.unwrap_or(Day::LATEST) }, &seen).await?;
        if reached_the_end {
            self.cursor.older_activities = Backfill::Done;
        }
        Ok(())
    }

    /// A page, and whether it is the last. Too large a page gets a 500, so it is halved until one passes.
    async fn page(&mut self, start: usize, until: Option<Day>) -> Result<(Vec<Value>, bool)> {
        let range = until.map(|until| format!("&startDate=1970-01-01&endDate={until}")).unwrap_or_default();
        let mut size = self.cursor.page_size.unwrap_or(PAGE);
        loop {
            match self
                .client
                .json(&format!("{LIST}?start={start}&limit={size}&excludeChildren=false{range}"))
                .await
            {
                Err(Failure::Status(StatusCode::INTERNAL_SERVER_ERROR)) if size > 1 => size /= 2,
                Ok(Value::Array(items)) => {
                    self.cursor.page_size = Some(size);
                    let is_last = items.len() < size;
                    return Ok((items, is_last));
                }
                Ok(Value::Null) => return Ok((Vec::new(), true)),
                Ok(_) => bail!(Failure::Unreadable("not a list".to_owned())),
                Err(failure) => bail!(failure),
            }
        }
    }

    /// Stores what can be read, keeps the raw form of what cannot, and returns the day of the last item.
    fn store(&mut self, items: Vec<Value>) -> Result<Option<Day>> {
        let (mut last_day, mut unreadable) = (None, Vec::new());
        for item in &items {
            match activity::recording(item, Source::Garmin) {
                Ok(recording) => last_day = Some(recording.start.own_day()),
                Err(why) => unreadable.push(why),
            }
        }
        let records: Vec<Record> =
            items.into_iter().map(|item| activity::record(item, Source::Garmin)).collect();
        let saved = self.receive(&records)?;
        self.activities += saved.iter().filter(|saved| **saved != Saved::Same).count();
        // Garmin was wrong to call one deleted, so it may have been wrong of older ones.
        if saved.contains(&Saved::Restored) {
            self.cursor.older_activities = Backfill::Until(self.today);
        }
        self.skipped.extend(unreadable.into_iter().take(5usize.saturating_sub(self.skipped.len())));
        Ok(last_day)
    }

    async fn detail(&mut self, id: &ActivityId) -> Result<Value, Failure> {
        self.client.json(&format!("/activity-service/activity/{id}")).await
    }

    /// Absence from a list deletes nothing: each activity is asked for by its id.
    async fn confirm_missing(&mut self, listed: Span, seen: &HashSet<ActivityId>) -> Result<()> {
        let stored = self.pipeline.writer.facts().recordings_of(Source::Garmin, listed)?;
        let missing: Vec<&Recording> =
            stored.iter().filter(|it| it.parent.is_none() && !seen.contains(&it.id)).collect();
        let (mut gone, mut unsure, mut still_there) = (Vec::new(), Vec::new(), 0);
        for record in missing.iter().take(CONFIRMATIONS_A_PASS) {
            (self.progress)(&format!("checking on activity {}", record.id));
            match self.detail(&record.id).await {
                Err(Failure::NotFound { unserved: false }) => gone.push(&record.id),
                Err(Failure::NotFound { unserved: true }) => unsure.push(&record.id),
                Err(failure) => {
                    // What is listed is still whole, so days may close; this one is asked after again.
                    self.survives(&format!("activity {}", record.id), Err(failure.into()))?;
                    break;
                }
                Ok(detail) => {
                    still_there += 1;
                    // Its date may have been changed to one outside what was listed.
                    if activity::recording(&detail, Source::Garmin)
                        .is_ok_and(|now| now.id == record.id && now.start != record.start)
                    {
                        self.store(vec![detail])?;
                    }
                }
            }
        }
        // That 404 is also the answer for a path that is not served at all, so it counts only if the path works.
        let path_works = match seen.iter().min() {
            _ if unsure.is_empty() || still_there > 0 => true,
            Some(known) => self.detail(known).await.is_ok(),
            None => unsure.len() == 1,
        };
        gone.extend(unsure.iter().filter(|_| path_works));
        let now = self.pipeline.setup.clock.now();
        self.save(|transaction| {
            gone.iter().try_for_each(|id| transaction.mark_deleted(Source::Garmin, id, now))
        })?;
        self.deleted += gone.len();
        if seen.is_empty() && gone.len() < missing.len() {
            bail!(Failure::Unreadable("the list is empty, though its activities are not gone".to_owned()));
        }
        Ok(())
    }

    /// Asks for the legs of each multisport parent that the list gave without them.
    async fn legs(&mut self) -> Result<()> {
        let family = self.pipeline.writer.facts().multisport_of(Source::Garmin)?;
        for parent in family.iter().filter(|record| record.is_multisport()) {
            let legs: Vec<&Recording> =
                family.iter().filter(|leg| leg.parent.as_ref() == Some(&parent.id)).collect();
            let time = legs.iter().filter_map(|leg| leg.duration).sum();
            if legs_cover(parent.duration, time) || self.cursor.legs_asked.contains(&parent.id) {
                continue;
            }
            match self.legs_of(parent, &legs).await {
                Err(error) if matches!(error.downcast_ref(), Some(Failure::NotFound { .. })) => {}
                Ok(()) => {}
                // The parent stands in for its legs meanwhile, so the listing is still whole.
                failed => {
                    self.survives("multisport legs", failed)?;
                    continue;
                }
            }
            self.cursor.legs_asked.insert(parent.id.clone());
        }
        Ok(())
    }

    async fn legs_of(&mut self, parent: &Recording, known: &[&Recording]) -> Result<()> {
        for id in activity::leg_ids(&self.detail(&parent.id).await?) {
            if !known.iter().any(|leg| leg.id == id) {
                let mut detail = self.detail(&id).await?;
                if let Some(fields) = detail.as_object_mut() {
                    fields.insert("parentId".to_owned(), parent.id.0.clone().into());
                }
                self.store(vec![detail])?;
            }
        }
        Ok(())
    }

    /// Downloads the FIT files whose laps would decide a verdict, each once.
    pub(super) async fn laps(&mut self) -> Result<()> {
        let facts = self.pipeline.writer.facts();
        let has_paces =
            facts.plans()?.iter().flat_map(crate::judge::plan::edits::edited).any(|it| it.pace.is_some());
        if !has_paces {
            return Ok(());
        }
        let wanted = self.pipeline.publish(Cause::Sync)?.laps_wanted;
        for id in wanted.iter().rev() {
            let is_due = |record: &Recording| !record.is_typed() && !self.cursor.laps_put_off.contains(id);
            let Some(record) = facts.recording(Source::Garmin, id)?.filter(is_due) else { continue };
            if facts.laps(Source::Garmin, id)?.is_some() {
                continue;
            }
            (self.progress)(&format!("laps of activity {id}"));
            let laps = match self.client.file(&format!("/download-service/files/activity/{id}")).await {
                Ok(zipped) => fit::laps_in_download(&zipped, record.start.utc()),
                Err(Failure::NotFound { .. }) => Ok(Value::Array(Vec::new())),
                Err(Failure::Status(status)) if status.is_client_error() => Ok(Value::Array(Vec::new())),
                Err(failure) if failure.ends_the_pass() => bail!(failure),
                Err(failure) => Err(failure.into()),
            };
            match laps {
                Ok(laps) => drop(self.receive(&[Record::new(Source::Garmin, RecordKind::Laps, id, laps)])?),
                // The verdict stands without laps, so this is no failure; the daily review asks again.
                Err(error) => {
                    tracing::warn!("no laps for activity {id} yet: {error:#}");
                    self.cursor.laps_put_off.insert(id.clone());
                }
            }
        }
        Ok(())
    }
}
