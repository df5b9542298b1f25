//! The access that the game has granted one client to containers that are not its own.

use std::collections::BTreeMap;

use super::Access;
use crate::ContainerId;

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
    /// The container's key in `absent`.
    absence: Option<u64>,
}

impl Overrides {
    pub(super) fn get(&self, container: ContainerId) -> Option<Access> {
        self.entries.get(&container).map(|entry| entry.access)
    }

    pub(super) fn set(&mut self, container: ContainerId, access: Access) {
        let new = Override { access, absence: None };
        self.entries.entry(container).or_insert(new).access = access;
    }

    pub(super) fn containers(&self) -> impl Iterator<Item = ContainerId> {
        self.entries.keys().copied()
    }

    pub(super) fn note_present(&mut self, container: ContainerId) {
        let Some(entry) = self.entries.get_mut(&container) else { return };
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
