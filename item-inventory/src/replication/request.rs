//! What a client may ask for, and how far it reaches.

use item_core::Handle;
use serde::{Deserialize, Serialize};

use super::Access;
use super::client::Client;
use super::packet::{WireDestination, WireState};
use crate::{ContainerId, Contents, Destination, EquipmentState, Refusal, Transaction};

/// What a replica asks the server to do. Each is the [`Transaction`] method of its name.
///
/// All that it names must be in containers that the client may [touch](Access::Touch). To be
/// equipped, used or destroyed, an item must also be the client's own.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the method's parameters")]
pub enum Request {
    /// Moves `count`, or with `None` the whole stack. This also drops and picks up.
    Move {
        item: Handle,
        count: Option<u32>,
        #[serde(with = "WireDestination")]
        to: Destination,
    },
    /// Makes a new stack of a part.
    Split {
        item: Handle,
        count: u32,
        #[serde(with = "WireDestination")]
        to: Destination,
    },
    /// Adds one stack to another.
    Merge { item: Handle, into: Handle },
    /// Exchanges two items.
    Swap { a: Handle, b: Handle },
    /// Puts an item on.
    Equip { item: Handle },
    /// Takes an item off.
    Unequip { item: Handle },
    /// Holsters or draws an item.
    SetEquipmentState {
        item: Handle,
        #[serde(with = "WireState")]
        state: EquipmentState,
    },
    /// Uses an item.
    Use { item: Handle },
    /// Destroys a stack, or a bag with all that is in it.
    Destroy { item: Handle },
    /// Sorts a container.
    Sort { container: ContainerId },
}

/// Tells which request an [`Answer`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub(super) u64);

/// What came of a request. It arrives together with the changes that the request made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// It was carried out.
    Done,
    /// Nothing changed. This is the [`Refusal`]'s text.
    Refused(String),
    /// The connection began anew, so it may or may not have been carried out. It will not be now.
    Lost,
}

impl Request {
    /// A [`Move`](Request::Move) of a whole stack.
    pub fn move_to(item: Handle, to: impl Into<Destination>) -> Request {
        Request::Move { item, count: None, to: to.into() }
    }

    /// What is hidden and what does not exist get one answer, so that asking reveals nothing.
    pub(super) fn verify_reach(&self, client: &Client, contents: &Contents) -> Result<(), Refusal> {
        let container = |id: &ContainerId| {
            contents.root(*id).is_some_and(|root| client.access(root) == Access::Touch)
        };
        let touches =
            |item: &Handle| contents.item(*item).is_some_and(|item| container(&item.container));
        let owns = |item: &Handle| {
            touches(item)
                && contents.item(*item).and_then(|item| contents.owner_of(item.container))
                    == Some(client.owner)
        };
        let is_in_reach = match self {
            Request::Move { item, to, .. } | Request::Split { item, to, .. } => {
                touches(item)
                    && match to {
                        Destination::Container(id) | Destination::Slot(id, _) => container(id),
                        Destination::Owner(owner) => *owner == client.owner,
                    }
            }
            Request::Merge { item: a, into: b } | Request::Swap { a, b } => {
                touches(a) && touches(b)
            }
            Request::Equip { item }
            | Request::Unequip { item }
            | Request::SetEquipmentState { item, .. }
            | Request::Use { item }
            | Request::Destroy { item } => owns(item),
            Request::Sort { container: id } => container(id),
        };
        if is_in_reach { Ok(()) } else { Err(Refusal::OutOfReach) }
    }

    /// How many items it may move or end, which is what its work grows with. Counting stops at
    /// `limit`.
    pub(super) fn size(&self, contents: &Contents, limit: usize) -> usize {
        let within = |id: ContainerId| contents.unordered(id.into()).take(limit).count();
        let with_contents = |item: &Handle| 1 + within(ContainerId::of(*item));
        match self {
            Request::Merge { item: a, into: b } | Request::Swap { a, b } => {
                with_contents(a) + with_contents(b)
            }
            Request::Move { item, .. }
            | Request::Split { item, .. }
            | Request::Equip { item }
            | Request::Unequip { item }
            | Request::SetEquipmentState { item, .. }
            | Request::Use { item }
            | Request::Destroy { item } => with_contents(item),
            Request::Sort { container } => within(*container),
        }
    }

    pub(super) fn run(self, tx: &mut Transaction<'_>) -> Result<(), Refusal> {
        match self {
            Request::Move { item, count: None, to } => tx.move_to(item, to).map(drop),
            Request::Move { item, count: Some(count), to } => {
                tx.move_part(item, count, to).map(drop)
            }
            Request::Split { item, count, to } => tx.split(item, count, to).map(drop),
            Request::Merge { item, into } => tx.merge(item, into),
            Request::Swap { a, b } => tx.swap(a, b),
            Request::Equip { item } => tx.equip(item),
            Request::Unequip { item } => tx.unequip(item).map(drop),
            Request::SetEquipmentState { item, state } => tx.set_equipment_state(item, state),
            Request::Use { item } => tx.use_item(item).map(drop),
            Request::Destroy { item } => tx.destroy(item),
            Request::Sort { container } => tx.sort(container),
        }
    }
}
