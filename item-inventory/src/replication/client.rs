//! What the server knows of one connection.

use std::collections::BTreeMap;

use super::backlog::Backlog;
use super::overrides::Overrides;
use super::packet::malformed;
use super::{Audience, PacketError};
use crate::{Container, ContainerId, OwnerId};

/// Each costs a snapshot, so a client may not ask for them without end. A replica needs one for each
/// earlier server whose clock was ahead.
const MAX_FRESH_STARTS: u8 = 8;

/// Names one connection to a [`Server`](super::Server). It is never given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub(super) u64);

/// What a client may do with a container, and with the bags in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, item_core::ItemData)]
#[non_exhaustive]
pub enum Access {
    /// Nothing of it is sent. So it is with all but the client's own, until the game says otherwise.
    Hidden,
    /// The client sees it.
    Look,
    /// The client sees it, and may put in and take out. So it is with the client's own.
    Touch,
}

pub(super) struct Client {
    pub owner: OwnerId,
    /// Rises with each fresh start of the connection, so that packets from before are known.
    pub epoch: u64,
    fresh_starts: u8,
    pub overrides: Overrides,
    /// The containers that it sees.
    pub view: BTreeMap<ContainerId, Audience>,
    pub backlog: Backlog,
    /// The number of the first request that has not been answered.
    pub next_request: u64,
    /// False once the replica has shown that it cannot put them together.
    pub takes_pieces: bool,
}

impl Client {
    pub(super) fn new(owner: OwnerId, epoch: u64) -> Client {
        Client {
            owner,
            epoch,
            fresh_starts: 0,
            overrides: Overrides::default(),
            view: BTreeMap::new(),
            backlog: Backlog::new(),
            next_request: 0,
            takes_pieces: true,
        }
    }

    /// Begins the connection anew, later than an epoch that the replica has from elsewhere.
    pub(super) fn start_after(&mut self, epoch: u64) -> Result<(), PacketError> {
        if self.fresh_starts == MAX_FRESH_STARTS {
            return Err(malformed("the connection has begun anew too often; connect again"));
        }
        self.epoch =
            epoch.checked_add(1).ok_or_else(|| malformed("no epoch is later than its own"))?;
        (self.backlog, self.next_request) = (Backlog::new(), 0);
        self.fresh_starts += 1;
        Ok(())
    }

    pub(super) fn access(&self, root: &Container) -> Access {
        let by_default =
            if root.spec.owner == Some(self.owner) { Access::Touch } else { Access::Hidden };
        self.overrides.get(root.id()).unwrap_or(by_default)
    }

    /// `None` if it should not see the container.
    pub(super) fn audience(&self, root: &Container) -> Option<Audience> {
        let audience =
            if root.spec.owner == Some(self.owner) { Audience::Owner } else { Audience::Other };
        (self.access(root) != Access::Hidden).then_some(audience)
    }
}
