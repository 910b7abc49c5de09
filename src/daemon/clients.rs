//! Each account's client. It is kept, and so its token is, for as long as its key is the same.

use std::collections::HashMap;

use anyhow::Result;

use crate::model::source::Source;
use crate::pipeline::{Link, Setup};
use crate::settings::secret::Secret;
use crate::sources::account::Service;

pub struct Clients {
    /// For a key file that only root may read.
    keys_at_start: HashMap<Source, Secret>,
    connected: HashMap<Source, (Secret, Box<dyn Service>)>,
}

impl Clients {
    /// Call this before the process gives up root.
    pub fn new(setup: &Setup) -> Clients {
        let keys_at_start =
            setup.links.iter().filter_map(|link| Some((link.source(), link.read_key().ok()?))).collect();
        Clients { keys_at_start, connected: HashMap::new() }
    }

    /// The key is read again each time, so that a renewed one is picked up.
    pub fn of(&mut self, link: &Link, setup: &Setup) -> Result<&mut dyn Service> {
        let source = link.source();
        let key = link.read_key().or_else(|error| self.keys_at_start.get(&source).cloned().ok_or(error))?;
        let client = match self.connected.remove(&source) {
            Some((its_key, client)) if its_key == key => client,
            _ => (link.account.connect)(key.clone(), &setup.settings, setup.clock)?,
        };
        let (_, client) = self.connected.entry(source).or_insert((key, client));
        Ok(client.as_mut())
    }
}
