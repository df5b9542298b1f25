//! What the server knows of one connection.

use std::collections::BTreeMap;

use super::Audience;
use super::backlog::Backlog;
use crate::{Container, ContainerId, OwnerId};

/// Names one connection to a [`Server`](super::Server). It is never given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub(super) u64);

/// What a client may do with a container, and with the bags in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// What the game has set, for containers that are no bags.
    pub overrides: BTreeMap<ContainerId, Access>,
    /// The containers that it sees.
    pub view: BTreeMap<ContainerId, Audience>,
    pub backlog: Backlog,
    /// The number of the first request that has not been judged.
    pub next_request: u64,
}

impl Client {
    pub(super) fn new(owner: OwnerId, epoch: u64) -> Client {
        Client {
            owner,
            epoch,
            overrides: BTreeMap::new(),
            view: BTreeMap::new(),
            backlog: Backlog::new(),
            next_request: 0,
        }
    }

    pub(super) fn access(&self, root: &Container) -> Access {
        let by_default =
            if root.spec.owner == Some(self.owner) { Access::Touch } else { Access::Hidden };
        self.overrides.get(&root.id()).copied().unwrap_or(by_default)
    }

    /// `None` if it should not see the container.
    pub(super) fn audience(&self, root: &Container) -> Option<Audience> {
        let audience =
            if root.spec.owner == Some(self.owner) { Audience::Owner } else { Audience::Other };
        (self.access(root) != Access::Hidden).then_some(audience)
    }
}
