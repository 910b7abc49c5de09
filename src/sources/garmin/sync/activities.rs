//! The activity list, newest first; then what it left out: deletions and multisport legs.

use std::collections::HashSet;

use reqwest::StatusCode;
use serde_json::Value;

use super::cursor::Backfill;
use super::{Halt, Pass, Step};
use crate::model::activity::{ActivityId, Recording, legs_cover};
use crate::model::day::{Day, Span};
use crate::model::record::Saved;
use crate::model::source::Source;
use crate::sources::account::Delivery;
use crate::sources::garmin::{Failure, activity, json};

const LIST: &str = "/activitylist-service/activities/search/activities";
const PAGE: usize = 50;
/// Every poll lists at least this far behind the last one, and the daily review further still.
const POLL_OVERLAP_DAYS: i64 = 7;
const REVIEW_DAYS: i64 = 90;
/// A list that has lost thousands of activities is a fault, and no reason to ask after each at once.
const CONFIRMATIONS_A_PASS: usize = 100;
const UNREADABLE_NAMED: usize = 5;

impl Pass<'_> {
    pub(super) async fn list_activities(&mut self, is_review: bool) -> Step {
        let reach = self.today - if is_review { REVIEW_DAYS } else { POLL_OVERLAP_DAYS };
        // An empty first list may have been a fault, so all history is read at every pass until there is an activity.
        let first_day = self.inbox.first_activity_day()?;
        let since = match (first_day, self.cursor.listed_on) {
            (Some(_), Some(listed)) => Some(reach.min(listed - POLL_OVERLAP_DAYS)),
            _ => None,
        };
        if is_review && self.cursor.older_activities == Backfill::Done {
            // History may only have seemed to end, on a page that a fault had emptied.
            self.cursor.older_activities = first_day.map_or(Backfill::Done, Backfill::Until);
        }
        self.list(None, since).await?;
        self.cursor.listed_on = Some(self.today);
        if let Backfill::Until(until) = self.cursor.older_activities {
            self.list(Some(until), None).await?;
        }
        if self.has_new_activities {
            self.cursor.owe_everything();
        }
        self.legs().await
    }

    /// Pages down from `until` to `since`, or to the end of history.
    async fn list(&mut self, until: Option<Day>, since: Option<Day>) -> Step {
        let (mut start, mut seen, mut pages, mut oldest) = (0, HashSet::new(), HashSet::new(), None);
        let reached_the_end = loop {
            self.inbox.progress(&format!("activities, {start} read"));
            let (items, is_last) = self.page(start, until).await?;
            // An empty page after a full one may be a fault, so the end is then checked once more, by date.
            if items.is_empty() {
                break start == 0 || until.is_some();
            }
            start += items.len();
            let ids: Vec<ActivityId> =
                items.iter().filter_map(|item| json::id(&item["activityId"])).collect();
            if ids.is_empty() && seen.is_empty() {
                return Err(Failure::Unreadable("no activity in the list can be read".to_owned()).into());
            }
            if !is_last && !pages.insert(ids.clone()) {
                return Err(Failure::Unreadable("the list repeats a page".to_owned()).into());
            }
            seen.extend(ids);
            oldest = self.store(items)?.or(oldest);
            if let (Some(oldest), None) = (oldest, since) {
                self.cursor.listed_on = Some(self.today);
                self.cursor.older_activities = Backfill::Until(oldest);
                self.save_cursor()?;
            }
            if is_last || oldest.zip(since).is_some_and(|(oldest, since)| oldest < since) {
                break is_last;
            }
        };
        let from = match oldest {
            // The oldest day listed may go on on the next page.
            Some(oldest) if !reached_the_end => oldest + 1,
            _ => Day::EARLIEST,
        };
        self.confirm_missing(Span { from, to: until.unwrap_or(Day::LATEST) }, &seen).await?;
        if reached_the_end {
            self.cursor.older_activities = Backfill::Done;
        }
        Ok(())
    }

    /// A page, and whether it is the last. Too large a page gets a 500, so it is halved until one passes.
    async fn page(&mut self, start: usize, until: Option<Day>) -> Step<(Vec<Value>, bool)> {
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
                Ok(_) => return Err(Failure::Unreadable("not a list".to_owned()).into()),
                Err(failure) => return Err(failure.into()),
            }
        }
    }

    /// Returns the day of the last item that can be read.
    fn store(&mut self, items: Vec<Value>) -> Step<Option<Day>> {
        let (mut last_day, mut unreadable) = (None, Vec::new());
        for item in &items {
            match activity::recording(item, Source::Garmin) {
                Ok(recording) => last_day = Some(recording.start.own_day()),
                Err(why) => unreadable.push(why),
            }
        }
        let records = items.into_iter().map(|item| activity::record(item, Source::Garmin)).collect();
        let saved = self.deliver(Delivery::Records(records))?;
        self.has_new_activities |= saved.iter().any(|saved| *saved != Saved::Same);
        // Garmin was wrong to call one deleted, so it may have been wrong of older ones.
        if saved.contains(&Saved::Restored) {
            self.cursor.older_activities = Backfill::Until(self.today);
        }
        self.unreadable.extend(unreadable);
        self.unreadable.truncate(UNREADABLE_NAMED);
        Ok(last_day)
    }

    async fn detail(&mut self, id: &ActivityId) -> Result<Value, Failure> {
        self.client.json(&format!("/activity-service/activity/{id}")).await
    }

    /// Absence from a list deletes nothing: each activity is asked for by its id.
    async fn confirm_missing(&mut self, listed: Span, seen: &HashSet<ActivityId>) -> Step {
        let stored = self.inbox.recordings(listed)?;
        let missing: Vec<&Recording> =
            stored.iter().filter(|stored| stored.parent.is_none() && !seen.contains(&stored.id)).collect();
        let (mut gone, mut unsure, mut still_there) = (Vec::new(), Vec::new(), 0);
        for recording in missing.iter().take(CONFIRMATIONS_A_PASS) {
            self.inbox.progress(&format!("checking on activity {}", recording.id));
            match self.detail(&recording.id).await {
                Err(Failure::NotFound { unserved: false }) => gone.push(&recording.id),
                Err(Failure::NotFound { unserved: true }) => unsure.push(&recording.id),
                Err(failure) => {
                    // What is listed is still whole, so days may close; this one is asked after again.
                    self.went_well(&format!("activity {}", recording.id), Err(failure.into()))?;
                    break;
                }
                Ok(detail) => {
                    still_there += 1;
                    // Its date may have been changed to one outside what was listed.
                    if activity::recording(&detail, Source::Garmin)
                        .is_ok_and(|now| now.id == recording.id && now.start != recording.start)
                    {
                        self.store(vec![detail])?;
                    }
                }
            }
        }
        // Garmin gives the same 404 for a path that it does not serve, so it means "deleted" only if the path works.
        let path_works = match seen.iter().min() {
            _ if unsure.is_empty() || still_there > 0 => true,
            Some(known) => self.detail(known).await.is_ok(),
            None => unsure.len() == 1,
        };
        if path_works {
            gone.extend(unsure);
        }
        self.deliver(Delivery::Deleted(gone.iter().copied().cloned().collect()))?;
        if seen.is_empty() && gone.len() < missing.len() {
            return Err(Failure::Unreadable(
                "the list is empty, though its activities are not gone".to_owned(),
            )
            .into());
        }
        Ok(())
    }

    /// Asks for the legs of each multisport parent that the list gave without them.
    async fn legs(&mut self) -> Step {
        let family = self.inbox.multisport_recordings()?;
        for parent in family.iter().filter(|recording| recording.is_multisport()) {
            let legs: Vec<&Recording> =
                family.iter().filter(|leg| leg.parent.as_ref() == Some(&parent.id)).collect();
            let time = legs.iter().filter_map(|leg| leg.duration).sum();
            if legs_cover(parent.duration, time) || self.cursor.legs_asked.contains(&parent.id) {
                continue;
            }
            match self.legs_of(parent, &legs).await {
                Ok(()) | Err(Halt::Garmin(Failure::NotFound { .. })) => {}
                // The parent stands in for its legs meanwhile, so the listing is still whole.
                failed => {
                    self.went_well("multisport legs", failed)?;
                    continue;
                }
            }
            self.cursor.legs_asked.insert(parent.id.clone());
        }
        Ok(())
    }

    async fn legs_of(&mut self, parent: &Recording, known: &[&Recording]) -> Step {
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
}
