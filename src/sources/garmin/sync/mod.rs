//! One pass against Garmin. Each reply is delivered with the cursor that it moves, so a pass can die anywhere.

mod activities;
mod cursor;
mod originals;
mod wellness;

use serde_json::{Value, json};

use super::wellness::{Family, PROFILE, ZONES};
use super::{Client, Failure};
use crate::model::account::SyncError;
use crate::model::day::Day;
use crate::model::record::{RecordKind, Saved};
use crate::model::source::Source;
use crate::sources::account::{Delivery, Inbox, PassReport, Pending, Service};
use cursor::Cursor;

/// Why a step of the pass did not finish.
enum Halt {
    Garmin(Failure),
    Inbox(anyhow::Error),
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Halt {
        Halt::Garmin(failure)
    }
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Halt {
        Halt::Inbox(error)
    }
}

type Step<T = ()> = Result<T, Halt>;

struct Pass<'a> {
    inbox: &'a dyn Inbox,
    client: &'a mut Client,
    cursor: Cursor,
    today: Day,
    has_new_activities: bool,
    /// Why activities in the list could not be read.
    unreadable: Vec<String>,
    problems: Vec<String>,
    /// The mark has just moved, and last night is not there yet.
    awaits_night: bool,
}

impl Service for Client {
    fn pass<'a>(&'a mut self, inbox: &'a dyn Inbox) -> Pending<'a, PassReport> {
        Box::pin(async move {
            let mut pass = Pass::new(self, inbox)?;
            let (mut needs_person, mut is_reachable) = (false, true);
            match pass.run().await {
                Ok(()) => {}
                Err(Halt::Garmin(failure)) => {
                    pass.problems.push(failure.to_string());
                    (needs_person, is_reachable) = (matches!(failure, Failure::KeyRefused(_)), false);
                }
                Err(Halt::Inbox(error)) => return Err(error),
            }
            let error = (!pass.problems.is_empty())
                .then(|| SyncError { message: pass.problems.join("; "), needs_person });
            Ok(PassReport { requests: pass.client.take_request_count(), error, is_reachable })
        })
    }

    fn fetch_originals<'a>(&'a mut self, inbox: &'a dyn Inbox, most: usize) -> Pending<'a, u64> {
        Box::pin(async move {
            if let Err(Halt::Inbox(error)) = Pass::new(self, inbox)?.originals(most).await {
                return Err(error);
            }
            Ok(self.take_request_count())
        })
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
            problems: Vec::new(),
            awaits_night: false,
        })
    }

    async fn run(&mut self) -> Step {
        // Once a day, look at what can change without the watch: settings, a scale, edits to older activities.
        let is_review = self.cursor.reviewed_on != Some(self.today);
        if is_review {
            self.cursor.owe_everything();
            self.cursor.files_failed.clear();
            self.cursor.page_size = None;
        }
        if is_review || self.cursor.owes_profile {
            let outcome = self.profile().await;
            self.cursor.owes_profile = !self.went_well("profile", outcome)?;
        }
        // The mark must be read before the list: only then does the list hold all that the mark covers.
        let outcome = self.recent(Family::Daily).await;
        self.went_well("daily summaries", outcome)?;
        let outcome = self.list_activities(is_review).await;
        if self.went_well("activities", outcome)? {
            self.cursor.reviewed_on = Some(self.today);
            self.deliver(Delivery::Listed { mark: self.cursor.mark, unreadable: self.unreadable.clone() })?;
        }
        self.wellness().await?;
        self.save_cursor()
    }

    /// Notes a step's failure so that the pass can go on, unless no later step could succeed.
    fn went_well(&mut self, step: &str, outcome: Step) -> Step<bool> {
        match outcome {
            Ok(()) => Ok(true),
            Err(Halt::Garmin(failure)) if !failure.ends_the_pass() => {
                self.problems.push(format!("{step}: {failure}"));
                Ok(false)
            }
            Err(halt) => Err(halt),
        }
    }

    fn deliver(&self, delivery: Delivery) -> Step<Vec<Saved>> {
        Ok(self.inbox.deliver(json!(self.cursor), delivery)?)
    }

    fn save_cursor(&self) -> Step {
        self.deliver(Delivery::Nothing).map(drop)
    }

    async fn profile(&mut self) -> Step {
        self.inbox.progress("profile");
        self.cursor.owes_profile = true;
        let profile = super::wellness::profile(&self.optional(PROFILE).await?);
        self.deliver(Delivery::Profile(profile))?;
        self.today = self.inbox.today()?;
        let zones = super::json::record(Source::Garmin, RecordKind::Zones, "", self.optional(ZONES).await?);
        self.deliver(Delivery::Zones(zones)).map(drop)
    }

    /// A path that Garmin may not offer to this account.
    async fn optional(&mut self, path: &str) -> Result<Value, Failure> {
        match self.client.json(path).await {
            Err(Failure::NotFound { .. }) => Ok(Value::Null),
            other => other,
        }
    }
}
