//! An owner's list of the items that have no other place.

use item_core::Handle;
use rustc_hash::FxHashSet;

use super::{Ledger, Undo};
use crate::contents::Key;
use crate::handles::RESERVED_FOR_RECOVERY;
use crate::place::Position;
use crate::spec::{Access, Kind};
use crate::{Container, ContainerId, ContainerSpec, OwnerId, Refusal};

impl Ledger {
    /// Puts a lifted item in its owner's recovery list.
    pub(crate) fn recover(&mut self, key: Key, owner: Option<OwnerId>) -> Result<(), Refusal> {
        self.recover_as(key, owner, self.is_closed(self.contents.items[key].container))
    }

    /// As `recover`, to the hidden list or the visible one.
    pub(super) fn recover_as(
        &mut self,
        key: Key,
        owner: Option<OwnerId>,
        is_hidden: bool,
    ) -> Result<(), Refusal> {
        let container = self.recovery_list(owner, is_hidden);
        let list = &self.contents.containers[&container];
        let (slot, cells) = self.contents.free_slot(list, &self.contents.items[key])?;
        self.place(key, Position { container, slot, state: None }, cells);
        Ok(())
    }

    /// An owner's hidden or visible recovery list. It is made on first need.
    ///
    /// An owner whose containers are all transient, such as a vendor, is never stored, and so uses the
    /// unowned list.
    pub(crate) fn recovery_list(&mut self, owner: Option<OwnerId>, is_hidden: bool) -> ContainerId {
        let owner = owner.filter(|owner| {
            let mut containers = self.contents.containers_of(*owner).peekable();
            containers.peek().is_none() || containers.any(|top| !top.spec.is_transient)
        });
        let is_hidden = owner.is_some() && is_hidden;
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

    /// Whether a player may not touch this container or one around it. An item that is recovered from
    /// there goes to the hidden list.
    pub(crate) fn is_closed(&self, container: ContainerId) -> bool {
        let mut around = self.around(container).filter_map(|id| self.contents.container(id));
        around.any(|outer| !outer.spec.is_open())
    }

    /// A container and those around it. It follows the items' positions, and so also passes lifted bags, and items that
    /// are no longer bags.
    pub(super) fn around(&self, container: ContainerId) -> impl Iterator<Item = ContainerId> {
        container.outwards(|bag| Some(self.contents.item(bag)?.container))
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
