use std::fmt;
use std::ops::Deref;

use item_core::Item;

use crate::fragments::{EquipmentFragment, NestedContainerFragment, Stance};
use crate::place::Position;
use crate::{ContainerId, EquipmentState, Slot};

/// An [`Item`] in an inventory, with where it is. It has all of the item's reading methods.
#[derive(Clone)]
pub struct Placed {
    pub(crate) item: Item,
    /// While the item is lifted, `container`, `slot` and `state` say where it last was.
    pub(crate) container: ContainerId,
    pub(crate) slot: Slot,
    pub(crate) state: Option<EquipmentState>,
    pub(crate) is_bag: bool,
    /// The item's index among its container's members, or `LIFTED`.
    pub(super) member: u32,
    /// The one cell that the item covers, or `IN_SPANS` if its cells are in `Container::spans`.
    pub(super) cell: u16,
}

/// Sentinel values. Two flags instead would make every item 8 bytes larger.
pub(super) const LIFTED: u32 = u32::MAX;
pub(super) const IN_SPANS: u16 = u16::MAX;

impl Placed {
    pub(crate) fn lifted(
        item: Item,
        Position { container, slot, state }: Position,
        is_bag: bool,
    ) -> Placed {
        Placed { item, container, slot, state, is_bag, member: LIFTED, cell: IN_SPANS }
    }

    /// Whether the item is lifted: taken out of its container in the middle of an operation.
    #[inline]
    pub(crate) fn is_lifted(&self) -> bool {
        self.member == LIFTED
    }

    /// The container that it is directly in.
    #[inline]
    pub fn container(&self) -> ContainerId {
        self.container
    }

    /// Its address in that container.
    #[inline]
    pub fn slot(&self) -> &Slot {
        &self.slot
    }

    /// How it is carried, if it is in an equipment slot.
    pub fn equipment_state(&self) -> Option<EquipmentState> {
        self.state
    }

    /// How it looks and acts now, if it is equipped and has an Equipment.
    pub fn stance(&self) -> Option<&Stance> {
        Some(self.definition().get::<EquipmentFragment>()?.stance(self.state?))
    }

    /// The container inside it, if it is a bag.
    #[inline]
    pub fn inner_container(&self) -> Option<ContainerId> {
        self.is_bag.then(|| ContainerId::of(self.handle()))
    }

    /// Whether it is a bag whose contents its owner may not touch.
    pub(crate) fn is_closed_bag(&self) -> bool {
        let bag = || self.definition().get::<NestedContainerFragment>();
        self.is_bag && bag().is_some_and(|bag| !bag.spec().is_open())
    }

    pub(crate) fn unequipped(self) -> Placed {
        Placed { state: None, ..self }
    }

    pub(crate) fn position(&self) -> Position {
        Position { container: self.container, slot: self.slot.clone(), state: self.state }
    }
}

impl Deref for Placed {
    type Target = Item;

    #[inline]
    fn deref(&self) -> &Item {
        &self.item
    }
}

/// Equal items in the same place.
impl PartialEq for Placed {
    fn eq(&self, other: &Placed) -> bool {
        self.item == other.item && self.position() == other.position()
    }
}

impl fmt::Debug for Placed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut placed = f.debug_struct("Placed");
        placed
            .field("item", &self.item)
            .field("container", &self.container)
            .field("slot", &self.slot);
        placed.field("equipment_state", &self.state).finish()
    }
}
