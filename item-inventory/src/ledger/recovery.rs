//! An owner's list of the items that have no other place.

use item_core::Handle;
use rustc_hash::FxHashSet;

use super::{Ledger, Undo};
use crate::contents::Key;
use crate::handles::RESERVED_FOR_RECOVERY;
use crate::limits::MAX_NESTING;
use crate::place::Position;
use crate::spec::{Access, Kind};
use crate::{Container, ContainerId, ContainerSpec, OwnerId, Refusal};

impl Ledger {
    /// Puts a lifted item in its owner's recovery list.
    pub(crate) fn recover(&mut self, key: Key, owner: Option<OwnerId>) -> Result<(), Refusal> {
        let container = self.recovery_list(owner, Some(self.contents.items[key].container));
        let list = &self.contents.containers[&container];
        let (slot, cells) = self.contents.free_slot(list, &self.contents.items[key])?;
        self.place(key, Position { container, slot, state: None }, cells);
        Ok(())
    }

    /// The recovery list for an item that has no place in `meant_for`. It is made on first need.
    ///
    /// An owner whose containers are all transient, such as a vendor, is never stored, and so uses the
    /// unowned list. An item from a container that its owner may not touch goes to a hidden list.
    pub(crate) fn recovery_list(
        &mut self,
        owner: Option<OwnerId>,
        meant_for: Option<ContainerId>,
    ) -> ContainerId {
        let owner = owner.filter(|owner| {
            let mut containers = self.contents.containers_of(*owner).peekable();
            containers.peek().is_none() || containers.any(|top| !top.spec.is_transient)
        });
        let is_hidden = owner.is_some() && self.is_closed(meant_for);
        if let Some(list) = self.contents.recovery_list(owner, is_hidden) {
            return list;
        }
        let handle = self.spend_handle().unwrap_or_else(|_| self.reserved_handle(owner, is_hidden));
        let (id, mut spec) = (ContainerId::of(handle), ContainerSpec::endless());
        (spec.owner, spec.kind) = (owner, Kind::Recovery);
        spec.rules.access = is_hidden.then_some(Access::Hidden);
        self.open(id, spec);
        id
    }

    /// Those of `items` that this transaction has put anywhere but in a recovery list.
    #[inline]
    pub(crate) fn taken_out_of_recovery(&self, items: &FxHashSet<Handle>) -> Vec<Handle> {
        if items.is_empty() {
            return Vec::new();
        }
        let is_list = |id| self.contents.container(id).is_some_and(Container::is_recovery);
        let taken_out = self.log.iter().filter_map(|undo| match *undo {
            Undo::Placed(item, to) if items.contains(&item) && !is_list(to) => Some(item),
            _ => None,
        });
        taken_out.collect()
    }

    /// Whether a player may not touch this container or one around it. It follows the items' positions,
    /// since during a load a bag on the way may have no container.
    fn is_closed(&self, container: Option<ContainerId>) -> bool {
        let around = |id: &ContainerId| Some(self.contents.item(id.handle())?.container);
        let outwards = std::iter::successors(container, around).take(MAX_NESTING + 1);
        outwards.filter_map(|id| self.contents.container(id)).any(|outer| !outer.spec.is_open())
    }

    /// An id for a recovery list when the source has no handle. It is derived from the owner, so that
    /// owners who are stored separately get different ids.
    fn reserved_handle(&self, owner: Option<OwnerId>, is_hidden: bool) -> Handle {
        let offset = owner.map_or(1 << 57, |owner| owner.get().rem_euclid(1 << 58).unsigned_abs());
        let offset = offset ^ u64::from(is_hidden) << 56;
        let mut handles = (RESERVED_FOR_RECOVERY + offset..).map_while(Handle::new);
        handles.find(|handle| !self.is_in_use(*handle)).expect("not all handles are in memory")
    }
}
