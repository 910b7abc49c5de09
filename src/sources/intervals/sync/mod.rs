//! One pass against intervals.icu. Each reply is delivered with the cursor that it moves, so a pass can die anywhere.

mod activities;

use std::collections::BTreeSet;

use reqwest::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::athlete::{self, ATHLETE, SPORT_SETTINGS};
use super::client::key_refused;
use super::{Client, SOURCE, activity, events, wellness};
use crate::model::account::UploadMark;
use crate::model::activity::ActivityId;
use crate::model::day::{Day, Span};
use crate::sources::account::pass::{self, Backfill, Step, Troubles};
use crate::sources::account::{
    Calendar, Delivery, Failure, Inbox, Introduction, PassReport, Pending, Service,
};

/// Each poll reads this far back, and the first of a day reads a year.
const RECENT_DAYS: i64 = 42;
const YEAR_DAYS: i64 = 366;
const CALENDAR_DAYS_BACK: i64 = 90;

/// How far the sync has come. It is stored, so a restart goes on from here.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Cursor {
    /// Of the key whose owner was last checked.
    key_tag: Option<String>,
    profile_on: Option<Day>,
    zones_on: Option<Day>,
    /// The last days on which each was read up to the present.
    wellness_on: Option<Day>,
    listed_on: Option<Day>,
    older_wellness: Backfill,
    older_activities: Backfill,
    /// When older history was last read again, and the day from which that goes on.
    reread_on: Option<Day>,
    reread_until: Option<Day>,
    /// Those whose activities cannot be listed.
    broken_days: BTreeSet<Day>,
    /// The latest seen, which counts once the activities have been listed after it.
    mark: Option<UploadMark>,
}

struct Pass<'a> {
    inbox: &'a dyn Inbox,
    client: &'a mut Client,
    cursor: Cursor,
    today: Day,
    unreadable: Vec<String>,
    calendar: Option<Calendar>,
    troubles: Troubles,
}

impl Service for Client {
    fn introduce(&mut self) -> Pending<'_, Result<Introduction, Failure>> {
        Box::pin(async move {
            let reply = self.json(ATHLETE).await.map_err(as_the_keys_fault)?;
            Ok(Introduction { owner: athlete::owner(&reply), profile: athlete::profile(&reply) })
        })
    }

    fn pass<'a>(&'a mut self, inbox: &'a dyn Inbox) -> Pending<'a, anyhow::Result<PassReport>> {
        Box::pin(async move {
            let mut pass = Pass {
                inbox,
                client: self,
                cursor: serde_json::from_value::<Option<Cursor>>(inbox.cursor()?)?.unwrap_or_default(),
                today: inbox.today()?,
                unreadable: Vec::new(),
                calendar: None,
                troubles: Troubles::new(SOURCE),
            };
            let outcome = pass.run().await;
            Ok(PassReport { calendar: pass.calendar, ..pass.troubles.report(outcome)? })
        })
    }

    fn original<'a>(&'a mut self, id: &'a ActivityId) -> Pending<'a, Result<Option<Vec<u8>>, Failure>> {
        Box::pin(self.file(activity::id_at_the_site(id)))
    }

    fn take_request_count(&mut self) -> u64 {
        self.wire.take_request_count()
    }
}

/// A refusal of what every key may read. Any other path that is refused is at fault itself.
fn as_the_keys_fault(failure: Failure) -> Failure {
    match failure {
        Failure::Status(status @ StatusCode::FORBIDDEN) => key_refused(status),
        other => other,
    }
}

impl Pass<'_> {
    async fn run(&mut self) -> Step {
        let is_known_key = self.cursor.key_tag.as_ref() == Some(&self.client.key_tag);
        if !is_known_key {
            // Nothing may be stored until it is known whose key this is.
            self.athlete().await?;
        } else if self.cursor.profile_on != Some(self.today) {
            let outcome = self.athlete().await;
            self.troubles.optional("profile", outcome)?;
        }
        if self.cursor.zones_on != Some(self.today) {
            let outcome = self.sport_settings().await;
            self.troubles.optional("thresholds", outcome)?;
        }
        // The mark must be read before the list: only then does the list hold all that the mark covers.
        let outcome = self.recent_wellness().await;
        let has_wellness = self.troubles.optional("wellness", outcome)?;
        let outcome = self.recent_activities().await;
        let is_listed = self.troubles.essential("activities", outcome)?;
        if self.client.follows_calendar {
            let outcome = self.read_calendar().await;
            self.troubles.optional("calendar", outcome)?;
        }
        if is_listed {
            let outcome = self.older_activities().await;
            let unreadable = self.unreadable.iter().cloned().chain(self.gaps_in_words()).collect();
            self.deliver(Delivery::Listed { mark: self.cursor.mark, unreadable })?;
            self.troubles.optional("older activities", outcome)?;
        }
        // Where the wellness ends is told from the first activity.
        if has_wellness && self.cursor.older_activities == Backfill::Done {
            let outcome = self.older_wellness().await;
            self.troubles.optional("older wellness", outcome)?;
        }
        Ok(())
    }

    fn deliver(&self, delivery: Delivery) -> Step {
        self.inbox.deliver(json!(self.cursor), delivery)?;
        Ok(())
    }

    /// What to read up to the present, of something that was last read so on a day.
    fn recent(&self, last_read: Option<Day>) -> Span {
        let days = if last_read == Some(self.today) { RECENT_DAYS } else { YEAR_DAYS };
        let from = (self.today - days).min(last_read.unwrap_or(self.today) - RECENT_DAYS);
        // The athlete may be in a zone that is a day ahead.
        Span { from, to: self.today + 1 }
    }

    async fn athlete(&mut self) -> Step {
        self.inbox.progress("profile");
        let Introduction { owner, profile } = self.client.introduce().await?;
        if let Some(owner) = owner {
            pass::claim(self.inbox, SOURCE, &owner)?;
        }
        self.deliver(Delivery::Profile(profile))?;
        self.today = self.inbox.today()?;
        self.cursor.key_tag = Some(self.client.key_tag.clone());
        self.cursor.profile_on = Some(self.today);
        self.deliver(Delivery::Nothing)
    }

    async fn sport_settings(&mut self) -> Step {
        let settings = Value::Array(self.client.list(SPORT_SETTINGS).await?);
        self.deliver(Delivery::Profile(athlete::units(&settings)))?;
        self.cursor.zones_on = Some(self.today);
        self.deliver(Delivery::Zones(athlete::zones_record(&settings)))
    }

    async fn wellness_of(&mut self, Span { from, to }: Span) -> Step<Vec<Value>> {
        self.inbox.progress(&format!("wellness from {from}"));
        let path = format!("/athlete/0/wellness?oldest={from}&newest={to}&fields={}", wellness::fields());
        Ok(self.client.list(&path).await?)
    }

    fn deliver_wellness(&self, rows: &[Value]) -> Step {
        self.deliver(Delivery::Records(
            rows.iter().flat_map(|row| wellness::records(row, self.today)).collect(),
        ))
    }

    async fn recent_wellness(&mut self) -> Step {
        let span = self.recent(self.cursor.wellness_on);
        let rows = self.wellness_of(span).await?;
        let marks = rows.iter().filter_map(|row| wellness::upload_mark(row, self.today));
        self.cursor.mark = self.cursor.mark.into_iter().chain(marks).max_by_key(|mark| mark.covers);
        self.cursor.wellness_on = Some(self.today);
        self.cursor.older_wellness.begin(span.from - 1);
        self.deliver_wellness(&rows)
    }

    /// A year at a time, until one has no reading and no activity is older.
    async fn older_wellness(&mut self) -> Step {
        let first_activity = self.inbox.first_activity_day()?;
        while let Backfill::Until(until) = self.cursor.older_wellness {
            let year = Span::ending(until, YEAR_DAYS);
            let rows = self.wellness_of(year).await?;
            let goes_on =
                rows.iter().any(wellness::has_readings) || first_activity.is_some_and(|day| day < year.from);
            self.cursor.older_wellness = if goes_on && year.from > Day::EARLIEST {
                Backfill::Until(year.from - 1)
            } else {
                Backfill::Done
            };
            self.deliver_wellness(&rows)?;
        }
        Ok(())
    }

    async fn read_calendar(&mut self) -> Step {
        self.inbox.progress("calendar");
        let window = Span { from: self.today - CALENDAR_DAYS_BACK, to: self.today + YEAR_DAYS };
        // An illness that began before the first day asked for may be left out.
        let oldest = window.from - CALENDAR_DAYS_BACK;
        let path = format!("/athlete/0/events?oldest={oldest}&newest={}&resolve=true", window.to);
        let events = self.client.list(&path).await?;
        self.calendar = Some(events::calendar(&events, window, &mut self.unreadable));
        Ok(())
    }
}
