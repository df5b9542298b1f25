//! Ways to say where.

use item_core::{Handle, ItemData, Tag};

use crate::{ContainerId, OwnerId};

/// An item's address in its container.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ItemData)]
#[non_exhaustive]
pub enum Slot {
    /// A place in a list, from 0.
    Index(u32),
    /// A place in a grid: the top left corner of the box around the item.
    Cell {
        /// The row, from 0.
        y: u16,
        /// The column, from 0.
        x: u16,
        /// How the item is turned.
        rotation: Rotation,
    },
    /// A named slot, such as `Slot.MainHand`.
    Named(Tag),
}

impl Slot {
    /// The place in a grid of an item that is not turned.
    pub const fn cell(x: u16, y: u16) -> Slot {
        Slot::Cell { x, y, rotation: Rotation::None }
    }
}

/// How far an item in a grid is turned, clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, ItemData)]
pub enum Rotation {
    /// As its shape is written.
    #[default]
    None,
    /// By 90 degrees.
    Quarter,
    /// By 180 degrees.
    Half,
    /// By 270 degrees.
    ThreeQuarters,
}

/// How an item in an equipment slot is carried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ItemData)]
#[non_exhaustive]
pub enum EquipmentState {
    /// In use. Its modifiers apply.
    Worn,
    /// In its slot, but put away.
    Holstered,
}

/// Where an item should go. It converts from a container, a container with a slot, and an owner.
///
/// The time to place an item hardly grows with the size of a list or grid, or with the number of an
/// owner's bags. Two searches do grow. An item that stacks or prefers a container, given to an owner,
/// looks at each of the owner's bags. Stacks that differ only inside their modules are compared one
/// by one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Destination {
    /// Equal stacks in this container are filled first, then its first free slots.
    Container(ContainerId),
    /// Exactly there, or onto an equal stack that is there.
    Slot(ContainerId, Slot),
    /// Any of this owner's containers and bags: those that the item prefers, then equal stacks,
    /// then the first free slots. Nothing is equipped unless the item prefers that container.
    Owner(OwnerId),
}

impl From<ContainerId> for Destination {
    fn from(container: ContainerId) -> Destination {
        Destination::Container(container)
    }
}

impl From<(ContainerId, Slot)> for Destination {
    fn from((container, slot): (ContainerId, Slot)) -> Destination {
        Destination::Slot(container, slot)
    }
}

impl From<OwnerId> for Destination {
    fn from(owner: OwnerId) -> Destination {
        Destination::Owner(owner)
    }
}

/// Where to look, bags included. It converts from a container and from an owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// This container.
    Container(ContainerId),
    /// This owner's containers, but for the recovery list.
    Owner(OwnerId),
}

impl From<ContainerId> for Scope {
    fn from(container: ContainerId) -> Scope {
        Scope::Container(container)
    }
}

impl From<OwnerId> for Scope {
    fn from(owner: OwnerId) -> Scope {
        Scope::Owner(owner)
    }
}

/// What an [`Asker`](crate::replication::Asker) is asked about. It converts from a [`Handle`] and from a [`ContainerId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// An item. For a bag, that is the bag as a whole, whether or not it is open.
    Item(Handle),
    /// The inside of a container or a bag.
    Container(ContainerId),
}

impl Subject {
    /// The container itself, or the one inside the item if that is a bag.
    pub(crate) fn inside(self) -> ContainerId {
        match self {
            Subject::Item(item) => ContainerId::of(item),
            Subject::Container(id) => id,
        }
    }
}

impl From<Handle> for Subject {
    fn from(item: Handle) -> Subject {
        Subject::Item(item)
    }
}

impl From<ContainerId> for Subject {
    fn from(container: ContainerId) -> Subject {
        Subject::Container(container)
    }
}

/// Where and how an item lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub container: ContainerId,
    pub slot: Slot,
    pub state: Option<EquipmentState>,
}
