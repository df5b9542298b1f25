//! The access that the game has granted one client to containers that are not its own.

use std::collections::BTreeMap;

use super::Access;
use crate::{Container, ContainerId, OwnerId};

/// An absent container may only be unloaded, so its access is kept, for up to this many containers.
const MAX_ABSENT: usize = 1024;

#[derive(Default)]
pub(super) struct Overrides {
    entries: BTreeMap<ContainerId, Override>,
    /// The absent containers, oldest first, which is the order in which they are forgotten.
    absent: BTreeMap<u64, ContainerId>,
    absences: u64,
}

struct Override {
    access: Access,
    /// The container's owner when it was last present.
    owner: Option<OwnerId>,
    /// The container's key in `absent`.
    absence: Option<u64>,
}

impl Overrides {
    pub(super) fn get(&self, container: ContainerId) -> Option<Access> {
        self.entries.get(&container).map(|entry| entry.access)
    }

    /// `owner` is the container's. It counts only for a container that had no access yet.
    pub(super) fn set(&mut self, container: ContainerId, owner: Option<OwnerId>, access: Access) {
        let new = Override { access, owner, absence: None };
        self.entries.entry(container).or_insert(new).access = access;
    }

    pub(super) fn containers(&self) -> impl Iterator<Item = ContainerId> {
        self.entries.keys().copied()
    }

    /// A container that has changed its owner is closed, since the new owner has shown it to nobody.
    pub(super) fn note_present(&mut self, container: &Container) {
        let Some(entry) = self.entries.get_mut(&container.id()) else { return };
        if entry.owner != container.spec.owner {
            (entry.owner, entry.access) = (container.spec.owner, Access::Hidden);
        }
        if let Some(absence) = entry.absence.take() {
            self.absent.remove(&absence);
        }
    }

    /// Returns the container whose access is forgotten to make room, if one is.
    pub(super) fn note_absent(&mut self, container: ContainerId) -> Option<ContainerId> {
        let entry = self.entries.get_mut(&container).filter(|entry| entry.absence.is_none())?;
        self.absences += 1;
        let absence = entry.absence.insert(self.absences);
        self.absent.insert(*absence, container);
        if self.absent.len() <= MAX_ABSENT {
            return None;
        }
        let (_, forgotten) = self.absent.pop_first()?;
        self.entries.remove(&forgotten);
        Some(forgotten)
    }
}
