//! What judging needs besides the facts: the settings, the clock, and which accounts are connected.

use anyhow::{Context, Result, ensure};

use crate::clock::Clock;
use crate::model::account::{Connection, Profile, SyncStatus};
use crate::model::day::Day;
use crate::model::facts::Rules;
use crate::model::source::Source;
use crate::model::text::listing;
use crate::settings::Settings;
use crate::settings::secret::Secret;
use crate::sources::ACCOUNTS;
use crate::sources::account::{Account, Configured};
use crate::store::FactsView;

pub struct Setup {
    pub settings: Settings,
    pub clock: Clock,
    /// One for each account that formd can sync with.
    pub links: Vec<Link>,
}

pub struct Link {
    pub account: &'static Account,
    pub configured: Configured,
}

impl Link {
    pub fn source(&self) -> Source {
        self.account.source()
    }

    pub fn read_key(&self) -> Result<Secret> {
        let no_key = || format!("no {} key is set: run `formd init`", self.source().title());
        self.configured.key.as_ref().with_context(no_key)?.read()
    }

    /// An account that has ever synced stays connected when its key is gone, so that its days go on waiting.
    fn is_connected(&self, facts: FactsView) -> Result<bool> {
        if !self.configured.enabled || facts.is_demo()? {
            return Ok(false);
        }
        let has_listed = facts.of_account::<SyncStatus>(self.source())?.listed_at.is_some();
        Ok(self.configured.key.is_some() || has_listed || facts.has_recordings_of(self.source())?)
    }
}

impl Setup {
    pub fn new(settings: Settings, clock: Clock) -> Setup {
        let links = ACCOUNTS
            .iter()
            .map(|account| Link { account, configured: (account.configured)(&settings) })
            .collect();
        Setup { settings, clock, links }
    }

    /// The accounts that `formd sync` tries: those that have a key.
    pub fn to_sync_now(&self) -> Result<Vec<&Link>> {
        let enabled = self.links.iter().filter(|link| link.configured.enabled);
        let (with_key, without_key): (Vec<&Link>, Vec<&Link>) =
            enabled.partition(|link| link.configured.key.is_some());
        if !with_key.is_empty() || self.settings.plan.source.is_some() {
            return Ok(with_key);
        }
        let settings: Vec<String> =
            self.links.iter().map(|link| format!("{}.enabled is false", link.source())).collect();
        ensure!(!without_key.is_empty(), "{}, so there is nothing to sync", listing(&settings));
        // There is nothing else to do, so these are tried, and each says that it lacks a key.
        Ok(without_key)
    }

    pub(super) fn connected(&self, facts: FactsView) -> Result<Vec<&Link>> {
        let mut connected = Vec::new();
        for link in &self.links {
            if link.is_connected(facts)? {
                connected.push(link);
            }
        }
        Ok(connected)
    }

    pub fn rules(&self, facts: FactsView) -> Result<Rules> {
        let mut profile = Profile::default();
        for link in &self.links {
            profile = profile.or(facts.of_account(link.source())?);
        }
        let connection =
            |link: &Link| Connection { source: link.source(), key_expires: link.configured.key_expires };
        Ok(self.settings.rules(profile, self.connected(facts)?.into_iter().map(connection).collect()))
    }

    pub(super) fn today(&self, facts: FactsView) -> Result<Day> {
        Ok(Day::at(self.clock.now(), self.rules(facts)?.timezone))
    }
}
