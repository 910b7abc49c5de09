//! An account's client. It is kept, and so its token is, for as long as its key is the same.

use anyhow::Result;

use crate::pipeline::{Link, Setup};
use crate::settings::secret::Secret;
use crate::sources::account::Service;

pub struct Client<'a> {
    pub link: &'a Link,
    /// For a key file that only root may read.
    key_at_start: Option<Secret>,
    connected: Option<(Secret, Box<dyn Service>)>,
}

impl Client<'_> {
    /// One for each account. Call this before the process gives up root.
    pub fn all(setup: &Setup) -> Vec<Client<'_>> {
        let client = |link| Client { link, key_at_start: link.read_key().ok(), connected: None };
        setup.links.iter().map(client).collect()
    }

    /// The key is read again each time, so that a renewed one is picked up.
    pub fn service(&mut self, setup: &Setup) -> Result<&mut dyn Service> {
        let key = self.link.read_key().or_else(|error| self.key_at_start.clone().ok_or(error))?;
        let service = match self.connected.take() {
            Some((its_key, service)) if its_key == key => service,
            _ => (self.link.account.connect)(key.clone(), &setup.settings, setup.clock)?,
        };
        let (_, service) = self.connected.insert((key, service));
        Ok(service.as_mut())
    }
}
