//! What the server knows of one connection.

use std::collections::BTreeMap;

use item_core::__internal::Audience;

use super::backlog::Backlog;
use super::overrides::Overrides;
use super::packet::malformed;
use super::viewer::ReadAttributes;
use super::{Access, PacketError, Seen};
use crate::{Container, ContainerId, OwnerId};

/// Each fresh start costs a snapshot, so their number is limited. A replica needs one for each earlier
/// server whose clock was ahead.
const MAX_FRESH_STARTS: u8 = 8;

/// Names one connection to a [`Server`](super::Server). It is never given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub(super) u64);

pub(super) struct Client {
    pub owner: OwnerId,
    /// Rises with each fresh start of the connection, so that older packets can be recognized.
    pub epoch: u64,
    fresh_starts: u8,
    pub overrides: Overrides,
    /// The top-level containers that the client sees.
    pub view: BTreeMap<ContainerId, Audience>,
    pub attributes: ReadAttributes,
    pub backlog: Backlog,
    /// The number of the first request that has not been answered.
    pub next_request: u64,
}

impl Client {
    pub(super) fn new(owner: OwnerId, epoch: u64) -> Client {
        Client {
            owner,
            epoch,
            fresh_starts: 0,
            overrides: Overrides::default(),
            view: BTreeMap::new(),
            attributes: ReadAttributes::default(),
            backlog: Backlog::new(),
            next_request: 0,
        }
    }

    /// Restarts the connection at an epoch above the one that the replica has from another server.
    pub(super) fn start_after(&mut self, epoch: u64) -> Result<(), PacketError> {
        if self.fresh_starts == MAX_FRESH_STARTS {
            return Err(malformed("the connection has begun anew too often; connect again"));
        }
        self.epoch =
            epoch.checked_add(1).ok_or_else(|| malformed("no epoch is later than its own"))?;
        (self.backlog, self.next_request) = (Backlog::new(), 0);
        self.fresh_starts += 1;
        self.view.keys().for_each(|root| self.backlog.note_changed(*root));
        Ok(())
    }

    pub(super) fn is_unchanged(&self, root: ContainerId, seen: &Seen) -> bool {
        seen.epoch == self.epoch
            && self.backlog.changed.get(&root).is_some_and(|at| *at <= seen.sequence)
    }

    /// What the game has granted, for a container that is not the client's own.
    pub(super) fn granted(&self, root: ContainerId) -> Access {
        self.overrides.get(root).unwrap_or(Access::Hidden)
    }

    pub(super) fn access(&self, root: &Container) -> Access {
        let is_own = root.spec.owner == Some(self.owner);
        let granted = if is_own { Access::Touch } else { self.granted(root.id()) };
        granted.min(root.spec.most_access())
    }

    /// `None` if the container is hidden from the client.
    pub(super) fn audience(&self, root: &Container) -> Option<Audience> {
        let audience =
            if root.spec.owner == Some(self.owner) { Audience::Owner } else { Audience::Everyone };
        (self.access(root) != Access::Hidden).then_some(audience)
    }
}
