//! An owner's list of the items that have no other place.

use item_core::Handle;

use super::Ledger;
use crate::contents::Key;
use crate::handles::RESERVED_FOR_RECOVERY;
use crate::place::Position;
use crate::spec::Kind;
use crate::{ContainerId, ContainerSpec, OwnerId, Refusal};

impl Ledger {
    /// Puts a lifted item in its owner's recovery list.
    pub(crate) fn recover(&mut self, key: Key, owner: Option<OwnerId>) -> Result<(), Refusal> {
        let container = self.recovery_list(owner);
        let list = &self.contents.containers[&container];
        let (slot, cells) = self.contents.free_slot(list, &self.contents.items[key])?;
        self.place(key, Position { container, slot, state: None }, cells);
        Ok(())
    }

    /// The owner's list, which is made on first need. An owner whose containers are all transient, such
    /// as a vendor, is never stored, and so shares the list of what has no owner.
    pub(crate) fn recovery_list(&mut self, owner: Option<OwnerId>) -> ContainerId {
        let owner = owner.filter(|owner| {
            let mut containers = self.contents.containers_of(*owner).peekable();
            containers.peek().is_none() || containers.any(|own| !own.spec.is_transient)
        });
        if let Some(list) = self.contents.recovery(owner) {
            return list;
        }
        let handle = self.spend_handle().unwrap_or_else(|_| self.reserved_handle(owner));
        let (id, mut spec) = (ContainerId::of(handle), ContainerSpec::endless());
        (spec.owner, spec.kind) = (owner, Kind::Recovery);
        self.open(id, spec);
        id
    }

    /// An id that needs no source. It follows from the owner, so that the lists of owners who are
    /// stored apart have different ones.
    fn reserved_handle(&self, owner: Option<OwnerId>) -> Handle {
        let offset = owner.map_or(1 << 57, |owner| owner.get().rem_euclid(1 << 58).unsigned_abs());
        let mut handles = (RESERVED_FOR_RECOVERY + offset..).map_while(Handle::new);
        handles.find(|handle| !self.is_in_use(*handle)).expect("not all handles are in memory")
    }
}
