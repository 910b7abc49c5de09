//! One pass against Garmin. Each reply is delivered with the cursor that it moves, so a pass can die anywhere.

mod activities;
mod cursor;
mod pages;
mod wellness;

use reqwest::StatusCode;
use serde_json::json;

use super::Client;
use super::wellness::{Family, PROFILE, ZONES};
use crate::model::activity::ActivityId;
use crate::model::day::Day;
use crate::model::record::{RecordKind, Saved};
use crate::model::source::Source;
use crate::sources::account::pass::{self, Step, Troubles};
use crate::sources::account::{Delivery, Failure, Inbox, Introduction, PassReport, Pending, Service};
use cursor::Cursor;

struct Pass<'a> {
    inbox: &'a dyn Inbox,
    client: &'a mut Client,
    cursor: Cursor,
    today: Day,
    has_new_activities: bool,
    /// Why activities in the list could not be read.
    unreadable: Vec<String>,
    troubles: Troubles,
    /// The mark has just moved, and last night is not there yet.
    awaits_night: bool,
}

impl Service for Client {
    fn introduce(&mut self) -> Pending<'_, Result<Introduction, Failure>> {
        Box::pin(async move {
            let owner = self.owner().await?;
            // The exchange has proved the key, and a sync can do without the profile.
            let profile = super::wellness::profile(&self.json(PROFILE).await.unwrap_or_default());
            Ok(Introduction { owner, profile })
        })
    }

    fn pass<'a>(&'a mut self, inbox: &'a dyn Inbox) -> Pending<'a, anyhow::Result<PassReport>> {
        Box::pin(async move {
            let mut pass = Pass::new(self, inbox)?;
            let outcome = pass.run().await;
            pass.troubles.report(outcome)
        })
    }

    fn original<'a>(&'a mut self, id: &'a ActivityId) -> Pending<'a, Result<Option<Vec<u8>>, Failure>> {
        Box::pin(async move {
            match self.file(&format!("/download-service/files/activity/{id}")).await {
                Err(Failure::NotFound { unserved: false } | Failure::Status(StatusCode::GONE)) => Ok(None),
                other => other.map(Some),
            }
        })
    }

    fn take_request_count(&mut self) -> u64 {
        self.wire.take_request_count()
    }
}

impl<'a> Pass<'a> {
    fn new(client: &'a mut Client, inbox: &'a dyn Inbox) -> anyhow::Result<Pass<'a>> {
        Ok(Pass {
            inbox,
            client,
            cursor: serde_json::from_value::<Option<Cursor>>(inbox.cursor()?)?.unwrap_or_default(),
            today: inbox.today()?,
            has_new_activities: false,
            unreadable: Vec::new(),
            troubles: Troubles::new(Source::Garmin),
            awaits_night: false,
        })
    }

    async fn run(&mut self) -> Step {
        if let Some(owner) = self.client.owner().await? {
            pass::claim(self.inbox, Source::Garmin, &owner)?;
        }
        // Once a day, look at what can change without the watch: settings, a scale, edits to older activities.
        let is_review = self.cursor.reviewed_on != Some(self.today);
        if is_review {
            self.cursor.owe_everything();
            (self.cursor.owes_profile, self.cursor.owes_zones) = (true, true);
            self.cursor.page_size = None;
        }
        if self.cursor.owes_profile {
            let outcome = self.profile().await;
            self.cursor.owes_profile = !self.troubles.optional("profile", outcome)?;
        }
        if self.cursor.owes_zones {
            let outcome = self.zones().await;
            self.cursor.owes_zones = !self.troubles.optional("heart-rate zones", outcome)?;
        }
        // The mark must be read before the list: only then does the list hold all that the mark covers.
        let outcome = self.recent(Family::Daily).await;
        self.troubles.essential("daily summaries", outcome)?;
        let outcome = self.list_activities(is_review).await;
        if self.troubles.essential("activities", outcome)? {
            self.cursor.reviewed_on = Some(self.today);
            let outcome = self.reread().await;
            let unreadable = [self.unreadable.clone(), self.gaps_in_words()].concat();
            self.deliver(Delivery::Listed { mark: self.cursor.mark, unreadable })?;
            self.troubles.optional("older activities", outcome)?;
        }
        self.wellness().await?;
        self.save_cursor()
    }

    fn deliver(&self, delivery: Delivery) -> Step<Vec<Saved>> {
        Ok(self.inbox.deliver(json!(self.cursor), delivery)?)
    }

    fn save_cursor(&self) -> Step {
        self.deliver(Delivery::Nothing).map(drop)
    }

    async fn profile(&mut self) -> Step {
        self.inbox.progress("profile");
        let profile = super::wellness::profile(&self.client.json_or_null(PROFILE).await?);
        self.deliver(Delivery::Profile(profile))?;
        self.today = self.inbox.today()?;
        Ok(())
    }

    async fn zones(&mut self) -> Step {
        let reply = self.client.json_or_null(ZONES).await?;
        self.deliver(Delivery::Zones(super::json::record(Source::Garmin, RecordKind::Zones, "", reply)))
            .map(drop)
    }
}
