//! The activity list has no feed of changes, so windows of it are read again, and what is missing is asked after.

use std::collections::HashSet;

use reqwest::StatusCode;
use serde_json::Value;

use super::{Pass, YEAR_DAYS, as_the_keys_fault};
use crate::model::activity::{ActivityId, Recording};
use crate::model::day::{Day, Span};
use crate::model::source::Source;
use crate::sources::account::pass::{Backfill, Halt, Step};
use crate::sources::account::{Delivery, Failure};
use crate::sources::intervals::activity::{self, FIELDS};

const LIST: &str = "/athlete/0/activities";
const PAGE: usize = 500;
/// Of those that are asked after in one request.
const MOST_IDS: usize = 50;
const BREAKS: StatusCode = StatusCode::INTERNAL_SERVER_ERROR;
/// With more in one list, it is the list that is broken.
const MOST_BROKEN_DAYS: usize = 2;

impl Pass<'_> {
    pub(super) async fn recent_activities(&mut self) -> Step {
        let span = self.recent(self.cursor.listed_on);
        let mut rest = Some(span.to);
        while let Some(to) = rest {
            rest = self.page(Span { to, ..span }).await?;
        }
        self.cursor.listed_on = Some(self.today);
        self.cursor.older_activities.begin(span.from - 1);
        self.deliver(Delivery::Nothing)
    }

    /// All the history that is still to be read or, once that is done, one page of it again each day.
    pub(super) async fn older_activities(&mut self) -> Step {
        while let Backfill::Until(to) = self.cursor.older_activities {
            let rest = self.page(Span { from: Day::EARLIEST, to }).await?;
            self.cursor.older_activities = rest.map_or(Backfill::Done, Backfill::Until);
            self.cursor.reread_on = Some(self.today);
            self.deliver(Delivery::Nothing)?;
        }
        if self.cursor.reread_on != Some(self.today) {
            let to = self.cursor.reread_until.unwrap_or(self.today - YEAR_DAYS);
            self.cursor.reread_until = self.page(Span { from: Day::EARLIEST, to }).await?;
            self.cursor.reread_on = Some(self.today);
        }
        Ok(())
    }

    /// Reads the newest of a span. Returns the last day of what is left of it.
    async fn page(&mut self, span: Span) -> Step<Option<Day>> {
        match self.whole_page(span).await {
            Err(Halt::Account(Failure::Status(BREAKS))) => self.around_what_breaks(span).await.map(|()| None),
            outcome => outcome,
        }
    }

    /// One activity may break every list that holds it. Halving finds its day, and reads all the others.
    async fn around_what_breaks(&mut self, span: Span) -> Step {
        let (mut to_read, mut broken) = (vec![span], Vec::new());
        while let Some(part) = to_read.pop() {
            match self.whole_page(part).await {
                Err(Halt::Account(Failure::Status(BREAKS))) if part.days() > 1 => {
                    let newer = Span::ending(part.to, part.days() / 2);
                    to_read.extend([Span { to: newer.from - 1, ..part }, newer]);
                }
                Err(Halt::Account(Failure::Status(BREAKS))) if broken.len() < MOST_BROKEN_DAYS => {
                    broken.push(part.to)
                }
                outcome => to_read.extend(outcome?.map(|to| Span { to, ..part })),
            }
        }
        self.cursor.broken_days.extend(broken);
        Ok(())
    }

    pub(super) fn gaps_in_words(&self) -> impl Iterator<Item = String> {
        self.cursor.broken_days.iter().map(|day| {
            format!("intervals.icu answers 500 for an activity of {day}, which leaves a gap; `formd import` of its file fills it")
        })
    }

    async fn whole_page(&mut self, span: Span) -> Step<Option<Day>> {
        let Span { from, to } = span;
        self.inbox.progress(&format!("activities up to {to}"));
        let path =
            format!("{LIST}?oldest={from}&newest={to}T23:59:59&limit={PAGE}&fields={}", FIELDS.join(","));
        let items = self.client.list(&path).await.map_err(as_the_keys_fault)?;
        let listed = self.receive(&items)?;

        let oldest = listed.iter().map(|recording| recording.start.own_day()).min();
        // The oldest day of a full page may be cut short, so the next page begins with it.
        let rest = oldest.filter(|_| items.len() >= PAGE).map(|oldest| oldest.min(to - 1));
        let whole = Span { from: rest.map_or(from, |rest| rest + 1), to };
        self.cursor.broken_days.retain(|day| !whole.contains(*day));
        let missing = self.missing_in(whole, &items, &listed)?;
        let outcome = self.ask_after(&missing).await;
        self.troubles.optional("deleted activities", outcome)?;
        Ok(rest.filter(|rest| *rest >= from))
    }

    fn receive(&mut self, items: &[Value]) -> Step<Vec<Recording>> {
        let mut recordings = Vec::new();
        for item in items {
            match activity::recording(item) {
                Ok(recording) => recordings.push(recording),
                Err(why) if !self.unreadable.contains(&why) => self.unreadable.push(why),
                Err(_) => {}
            }
        }
        self.deliver(Delivery::Records(items.iter().filter_map(activity::record).collect()))?;
        Ok(recordings)
    }

    /// One that the site has begun to withhold, under another id, is not gone. Strava's were never shown.
    fn missing_in(&self, span: Span, items: &[Value], listed: &[Recording]) -> Step<Vec<ActivityId>> {
        let ids: HashSet<ActivityId> = items.iter().filter_map(activity::id_of).collect();
        let start = |recording: &Recording| recording.start.local(chrono_tz::UTC);
        let may_be_new = |listed: &&Recording| {
            listed.withheld.as_ref().is_some_and(|withheld| withheld.held_by != Some(Source::Strava))
        };
        let stubs: HashSet<_> = listed.iter().filter(may_be_new).map(start).collect();
        let is_missing = |stored: &Recording| {
            !ids.contains(&stored.id) && (stored.withheld.is_some() || !stubs.contains(&start(stored)))
        };
        Ok(self.inbox.recordings(span)?.into_iter().filter(is_missing).map(|stored| stored.id).collect())
    }

    /// A list can come back short, and an activity can be given another date. So only this reply shows a deletion.
    async fn ask_after(&mut self, missing: &[ActivityId]) -> Step {
        for some in missing.chunks(MOST_IDS) {
            let ids: Vec<&str> = some.iter().map(activity::id_at_the_site).collect();
            let items = self.client.list(&format!("{LIST}/{}", ids.join(","))).await?;
            self.receive(&items)?;
            let found: HashSet<ActivityId> = items.iter().filter_map(activity::id_of).collect();
            self.deliver(Delivery::Deleted(some.iter().filter(|id| !found.contains(id)).cloned().collect()))?;
        }
        Ok(())
    }
}
