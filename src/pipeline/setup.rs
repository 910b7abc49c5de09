//! What judging needs besides the facts: the settings, the clock, and which accounts are connected.

use anyhow::{Context, Result};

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

    /// Why `formd sync` has nothing to do, where no account is connected.
    pub fn nothing_to_sync(&self) -> String {
        let disabled = self.links.iter().filter(|link| !link.configured.enabled);
        let settings: Vec<String> =
            disabled.map(|link| format!("{}.enabled is false", link.source())).collect();
        let cause =
            if settings.is_empty() { "no account is connected".to_owned() } else { listing(&settings) };
        format!(
            "{cause}, so there is nothing to sync; add files with `formd import`, or connect one with `formd init`"
        )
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
