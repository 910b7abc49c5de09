//! The activity list, newest first; then what it left out: deletions and multisport legs.

use std::collections::HashSet;

use serde_json::Value;

use super::Pass;
use super::cursor::Backfill;
use super::pages::Page;
use crate::model::activity::{ActivityId, Recording, legs_cover};
use crate::model::day::{Day, Span};
use crate::model::record::Saved;
use crate::model::source::Source;
use crate::sources::account::pass::{Halt, Step};
use crate::sources::account::{Delivery, Failure};
use crate::sources::garmin::{activity, json};

/// Every poll lists at least this far behind the last one, and the daily review further still.
const POLL_OVERLAP_DAYS: i64 = 7;
const REVIEW_DAYS: i64 = 90;
/// A list that has lost thousands of activities is a fault, and no reason to ask after each at once.
const CONFIRMATIONS_A_PASS: usize = 100;
const UNREADABLE_NAMED: usize = 5;
const PAGES_REREAD_A_DAY: usize = 4;

/// How far down a listing goes.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    End,
    Past(Day),
    Pages(usize),
}

/// What a listing has met so far.
#[derive(Default)]
struct Listing {
    read: usize,
    seen: HashSet<ActivityId>,
    pages: HashSet<Vec<ActivityId>>,
    oldest: Option<Day>,
    gaps: Vec<Span>,
}

impl Pass<'_> {
    pub(super) async fn list_activities(&mut self, is_review: bool) -> Step {
        let since = self.today - if is_review { REVIEW_DAYS } else { POLL_OVERLAP_DAYS };
        // An empty first list may have been a fault, so all history is read at every pass until there is an activity.
        let first_day = self.inbox.first_activity_day()?;
        let reach = match (first_day, self.cursor.listed_on) {
            (Some(_), Some(listed)) => Reach::Past(since.min(listed - POLL_OVERLAP_DAYS)),
            _ => Reach::End,
        };
        if is_review && self.cursor.older_activities == Backfill::Done {
            // History may only have seemed to end, on a page that a fault had emptied.
            self.cursor.older_activities = first_day.map_or(Backfill::Done, Backfill::Until);
        }
        self.list(None, reach).await?;
        self.cursor.listed_on = Some(self.today);
        if let Backfill::Until(until) = self.cursor.older_activities {
            self.list(Some(until), Reach::End).await?;
        }
        if self.has_new_activities {
            self.cursor.owe_everything();
        }
        self.legs().await
    }

    /// Finds what was edited or deleted before the days that the review lists, a few pages a day, round and round.
    pub(super) async fn reread(&mut self) -> Step {
        let until = self.cursor.reread_until.unwrap_or(self.today - REVIEW_DAYS);
        let is_due = self.cursor.reread_on.is_some_and(|day| day != self.today);
        if is_due && self.inbox.first_activity_day()?.is_some_and(|first| first <= until) {
            let stopped_on = self.list(Some(until), Reach::Pages(PAGES_REREAD_A_DAY)).await?;
            self.cursor.reread_until = stopped_on.map(|oldest| oldest.min(until - 1));
        } else if is_due {
            self.cursor.reread_until = None;
        }
        self.cursor.reread_on = Some(self.today);
        Ok(())
    }

    /// Pages down from `until`. Returns the day on which it stopped, unless that was the end of history.
    async fn list(&mut self, until: Option<Day>, reach: Reach) -> Step<Option<Day>> {
        let (mut listing, to) = (Listing::default(), until.unwrap_or(Day::LATEST));
        let reached_the_end = loop {
            self.inbox.progress(&format!("activities, {} read", listing.read));
            let page = self.page(listing.read, until).await?;
            if page.skipped > 0 {
                self.note_gap(&mut listing, &page, to);
            }
            // An empty page after a full one may be a fault, so the end is then checked once more, by date.
            if page.items.is_empty() {
                break listing.read == 0 || until.is_some();
            }
            let is_last = page.is_last;
            self.take_in(&mut listing, page)?;
            if let (Some(oldest), Reach::End) = (listing.oldest, reach) {
                self.cursor.listed_on = Some(self.today);
                self.cursor.older_activities = Backfill::Until(oldest);
                self.save_cursor()?;
            }
            let has_reached = match reach {
                Reach::End => false,
                Reach::Past(day) => listing.oldest.is_some_and(|oldest| oldest < day),
                Reach::Pages(most) => listing.pages.len() >= most,
            };
            if is_last || has_reached {
                break is_last;
            }
        };
        let stopped_on = listing.oldest.filter(|_| !reached_the_end);
        let is_mended =
            |gap: &Span| !listing.gaps.contains(gap) && stopped_on <= Some(gap.from) && gap.to <= to;
        self.cursor.gaps.retain(|gap| !is_mended(gap));
        // The oldest day listed may go on on the next page.
        let from = stopped_on.map_or(Day::EARLIEST, |oldest| oldest + 1);
        self.confirm_missing(Span { from, to }, &listing).await?;
        if reached_the_end {
            self.cursor.older_activities = Backfill::Done;
        }
        Ok(stopped_on)
    }

    fn note_gap(&mut self, listing: &mut Listing, after: &Page, to: Day) {
        let next = after.items.first().and_then(|item| activity::recording(item, Source::Garmin).ok());
        let from = next.map_or(Day::EARLIEST, |next| next.start.own_day());
        let gap = Span { from, to: listing.oldest.unwrap_or(to) };
        self.cursor.gaps.retain(|known| known.from != gap.from);
        self.cursor.gaps.push(gap);
        listing.gaps.push(gap);
    }

    fn take_in(&mut self, listing: &mut Listing, page: Page) -> Step {
        let ids: Vec<ActivityId> =
            page.items.iter().filter_map(|item| json::id(&item["activityId"])).collect();
        if ids.is_empty() && listing.seen.is_empty() {
            return Err(Failure::Unreadable("no activity in the list can be read".to_owned()).into());
        }
        if !page.is_last && !listing.pages.insert(ids.clone()) {
            return Err(Failure::Unreadable("the list repeats a page".to_owned()).into());
        }
        listing.read += page.skipped + page.items.len();
        listing.seen.extend(ids);
        listing.oldest = self.store(page.items)?.or(listing.oldest);
        Ok(())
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
    async fn confirm_missing(&mut self, listed: Span, Listing { seen, gaps, .. }: &Listing) -> Step {
        let mut stored = self.inbox.recordings(listed)?;
        stored.retain(|stored| !gaps.iter().any(|gap| gap.contains(stored.start.own_day())));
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
                    self.troubles.optional(&format!("activity {}", recording.id), Err(failure.into()))?;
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
                Ok(()) | Err(Halt::Account(Failure::NotFound { unserved: false })) => {}
                // The parent stands in for its legs meanwhile, so the listing is still whole.
                failed => {
                    self.troubles.optional("multisport legs", failed)?;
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
