//! Who asks, and how far they reach.

use std::fmt;

use item_core::Handle;

use super::Access;
use crate::{Container, ContainerId, Contents, OwnerId, Refusal};

/// The client whose [`Command`](super::Command) runs.
///
/// What is hidden and what does not exist get one refusal, so that asking reveals nothing.
#[derive(Clone, Copy)]
pub struct Asker<'a> {
    pub(super) owner: OwnerId,
    /// Of a container that is no bag.
    pub(super) access: &'a (dyn Fn(&Container) -> Access + Sync),
}

impl Asker<'_> {
    /// A player in the same process, who may touch everything. With it, a game that is offline, or a
    /// test, runs a command as a plain function.
    pub fn local(owner: OwnerId) -> Asker<'static> {
        Asker { owner, access: &|_| Access::Touch }
    }

    /// The owner that the client plays.
    pub fn owner(&self) -> OwnerId {
        self.owner
    }

    /// Refuses unless the client may [touch](Access::Touch) this item or container.
    pub fn must_touch(&self, contents: &Contents, what: impl Into<Handle>) -> Result<(), Refusal> {
        self.require(contents, what.into(), |_, access| access == Access::Touch)
    }

    /// Refuses unless the client may touch this item or container, and it is the client's own.
    pub fn must_own(&self, contents: &Contents, what: impl Into<Handle>) -> Result<(), Refusal> {
        self.require(contents, what.into(), |root, access| {
            access == Access::Touch && root.spec.owner == Some(self.owner)
        })
    }

    pub(super) fn must_see(&self, contents: &Contents, what: Handle) -> Result<(), Refusal> {
        self.require(contents, what, |_, access| access != Access::Hidden)
    }

    /// Its own containers that it may not touch.
    pub(super) fn barred(&self, contents: &Contents) -> Vec<ContainerId> {
        let own = contents.containers_of(self.owner);
        own.filter(|own| (self.access)(own) != Access::Touch).map(Container::id).collect()
    }

    fn require(
        &self,
        contents: &Contents,
        what: Handle,
        suffices: impl FnOnce(&Container, Access) -> bool,
    ) -> Result<(), Refusal> {
        let container = contents.item(what).map_or(ContainerId::of(what), |item| item.container);
        match contents.root(container) {
            Some(root) if suffices(root, (self.access)(root)) => Ok(()),
            _ => Err(Refusal::OutOfReach),
        }
    }
}

impl fmt::Debug for Asker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Asker").field("owner", &self.owner).finish_non_exhaustive()
    }
}
