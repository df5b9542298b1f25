//! The player who makes a request, and what that player may touch.

use std::fmt;

use item_core::ItemData;

use crate::place::Subject;
use crate::spec::Access;
use crate::{Container, ContainerId, ContainerSpec, Contents, OwnerId, Refusal};

/// The client whose [`Command`](crate::replication::Command) runs.
///
/// A hidden item and a missing one get the same refusal, so that asking reveals nothing.
#[derive(Clone, Copy)]
pub struct Asker<'a> {
    pub(crate) owner: OwnerId,
    /// The access that the game has granted to a top-level container that is not the client's own.
    pub(crate) others: &'a (dyn Fn(ContainerId) -> Access + Sync),
    /// Whether a top-level container is still as the client had it.
    pub(crate) is_unchanged: &'a (dyn Fn(ContainerId, &Seen) -> bool + Sync),
}

/// A container as a client has it at one moment, from [`Replica::seen`](crate::replication::Replica::seen). As a field
/// of a command, it lets [`Asker::must_be_unchanged`] confirm exactly what the player saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ItemData)]
pub struct Seen {
    /// The container.
    pub container: ContainerId,
    pub(crate) epoch: u64,
    pub(crate) sequence: u64,
}

impl Asker<'_> {
    /// A player in the same process, who may touch every container whose rules allow that. With it,
    /// a game that is offline, or a test, runs a command as a plain function.
    pub fn local(owner: OwnerId) -> Asker<'static> {
        Asker { owner, others: &|_| Access::Touch, is_unchanged: &|_, _| true }
    }

    /// The owner that the client plays.
    pub fn owner(&self) -> OwnerId {
        self.owner
    }

    /// Refuses unless the client may [touch](Access::Touch) this item or container.
    pub fn must_touch(&self, contents: &Contents, what: impl Into<Subject>) -> Result<(), Refusal> {
        self.require(contents, what.into(), Access::Touch).map(drop)
    }

    /// Refuses unless the client may touch this item or container, and it is the client's own.
    pub fn must_own(&self, contents: &Contents, what: impl Into<Subject>) -> Result<(), Refusal> {
        let root = self.require(contents, what.into(), Access::Touch)?;
        if root.spec.owner == Some(self.owner) { Ok(()) } else { Err(Refusal::OutOfReach) }
    }

    /// Refuses as [`Changed`](Refusal::Changed) if anything that the client can see of a container, or of the
    /// containers around it, has changed since it was seen. What this command has done does not count.
    pub fn must_be_unchanged(&self, contents: &Contents, seen: &Seen) -> Result<(), Refusal> {
        let root = self.require(contents, seen.container.into(), Access::Look)?;
        if (self.is_unchanged)(root.id(), seen) { Ok(()) } else { Err(Refusal::Changed) }
    }

    pub(crate) fn must_see(&self, contents: &Contents, what: Subject) -> Result<(), Refusal> {
        self.require(contents, what, Access::Look).map(drop)
    }

    /// The access to a top-level container, before the container's rules limit it.
    pub(crate) fn granted(&self, root: ContainerId, spec: &ContainerSpec) -> Access {
        if spec.owner == Some(self.owner) { Access::Touch } else { (self.others)(root) }
    }

    /// Refuses unless the client has the `needed` access, and returns the outermost container around
    /// `what`.
    fn require<'c>(
        &self,
        contents: &'c Contents,
        what: Subject,
        needed: Access,
    ) -> Result<&'c Container, Refusal> {
        let id = match what {
            Subject::Item(item) => {
                contents.item(item).map_or(ContainerId::of(item), |item| item.container)
            }
            Subject::Container(id) => id,
        };
        let mut root = None;
        for around in contents.container(id).into_iter().flat_map(|inner| contents.outwards(inner))
        {
            if around.spec.most_access() < needed {
                return Err(Refusal::OutOfReach);
            }
            root = Some(around);
        }
        root.filter(|root| self.granted(root.id(), &root.spec) >= needed).ok_or(Refusal::OutOfReach)
    }
}

impl fmt::Debug for Asker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Asker").field("owner", &self.owner).finish_non_exhaustive()
    }
}
