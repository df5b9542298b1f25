//! What observers are told.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use item_core::{Handle, Tag};
use serde::{Deserialize, Serialize};

use crate::{ContainerId, EquipmentState, Grant, OwnerId, Placed};

/// One thing that a transaction did, told after its commit.
///
/// Events compare before with after: an item that moved twice has one `Moved`, and one that moved
/// back has none.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields have the same meaning in every variant")]
pub enum Event {
    /// An item was created, split off or loaded; on a replica, also came into view.
    Added { item: Handle, container: ContainerId },
    /// An item was destroyed, used up, merged away or unloaded; on a replica, also left the view.
    ///
    /// `container` is where it was before the transaction, and `last` is the item as it last was.
    Removed { item: Handle, container: ContainerId, last: Arc<Placed>, cause: DepartureCause },
    /// An item is in another slot. The containers may be the same.
    Moved { item: Handle, from: ContainerId, to: ContainerId },
    /// A stack grew or shrank.
    CountChanged { item: Handle, from: u32, to: u32 },
    /// An item's numbers changed, such as its durability.
    NumbersChanged { item: Handle },
    /// An item's own tags changed.
    TagsChanged { item: Handle },
    /// An item's modules changed, or were marked dirty. Read the item again.
    ModulesChanged { item: Handle },
    /// An item was equipped, holstered or drawn, or with `None`, unequipped.
    EquipmentChanged { item: Handle, state: Option<EquipmentState> },
    /// A handle ended in another stack.
    Merged { item: Handle, into: Handle },
    /// An item was used, by its owner if it had one.
    Used { item: Handle, owner: Option<OwnerId>, action: Tag },
    /// An item's durability reached 0.
    Broke { item: Handle },
    /// An item began to give its owner something.
    Granted { item: Handle, owner: OwnerId, grant: Grant },
    /// An item stopped giving its owner something. This comes exactly once for each `Granted`.
    Revoked { item: Handle, owner: OwnerId, grant: Grant },
    /// A container that is not a bag was added or loaded.
    ContainerAdded { container: ContainerId },
    /// A container got another layout or other rules.
    ContainerChanged { container: ContainerId },
    /// A container that is not a bag was removed or unloaded.
    ContainerRemoved { container: ContainerId },
    /// Another catalog was swapped in, so any item's fragments may have changed.
    CatalogChanged,
    /// A replica took a snapshot. Read everything again, grants included.
    Reset,
    /// An item is now of another definition.
    Transformed { item: Handle },
}

// A removed item never changes, so no panic can leave it half changed.
impl UnwindSafe for Event {}
impl RefUnwindSafe for Event {}

/// Why an item is no longer there.
// A packet names a variant by its index, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DepartureCause {
    /// It was destroyed or used up.
    Destroyed,
    /// It became part of another stack.
    Merged,
    /// It was unloaded with its owner, whose save has it.
    Unloaded,
    /// A replica no longer sees it.
    OutOfView,
    /// It was thrown away unsaved: with a group that was discarded or reverted, or with the transient
    /// container of an owner who left. It comes back only if an earlier save has it.
    Discarded,
    /// It was [sent](crate::Transaction::send) to an owner.
    Sent,
}

/// Overrides the default cause of a removal, `Destroyed`.
pub(crate) fn set_departure_causes(
    events: &mut [Event],
    cause_of: impl Fn(Handle) -> DepartureCause,
) {
    for event in events {
        if let Event::Removed { item, cause: cause @ DepartureCause::Destroyed, .. } = event {
            *cause = cause_of(*item);
        }
    }
}

impl Event {
    /// The item that it is about, if it is about one.
    pub fn item(&self) -> Option<Handle> {
        match *self {
            Event::Added { item, .. }
            | Event::Removed { item, .. }
            | Event::Moved { item, .. }
            | Event::CountChanged { item, .. }
            | Event::NumbersChanged { item }
            | Event::TagsChanged { item }
            | Event::ModulesChanged { item }
            | Event::EquipmentChanged { item, .. }
            | Event::Merged { item, .. }
            | Event::Used { item, .. }
            | Event::Broke { item }
            | Event::Granted { item, .. }
            | Event::Revoked { item, .. }
            | Event::Transformed { item } => Some(item),
            Event::ContainerAdded { .. }
            | Event::ContainerChanged { .. }
            | Event::ContainerRemoved { .. }
            | Event::CatalogChanged
            | Event::Reset => None,
        }
    }
}
