//! What a server and a replica say to each other.

use std::num::NonZeroU32;
use std::time::Duration;

use item_core::{DefinitionId, Tag};
use serde::{Deserialize, Serialize};

use super::Request;
use super::packet::{Message, PLAIN};
use super::parcel::Receipt;
use super::sent_refusal::SentRefusal;
use super::wire::{State, WireSlot};
use crate::{DepartureCause, Payload, Slot};

/// The present value of everything that has changed since `base`. It brings any replica that is between
/// `base` and `sequence` to the same state.
#[derive(Serialize, Deserialize)]
pub(super) struct Update {
    pub epoch: u64,
    pub sequence: u64,
    /// `None` in a snapshot.
    pub base: Option<u64>,
    pub entries: Vec<Entry>,
}

impl Message for Update {
    const KIND: u8 = b'S';
}

/// Handles are numbers here, since their own serde form is text.
#[derive(Serialize, Deserialize)]
pub(super) enum Entry {
    Container {
        /// The container's JSON, as in a save.
        json: String,
        may_touch: bool,
    },
    ContainerGone(u64),
    Item(u64, Vec<Field>),
    ItemGone(u64),
    /// An owner, and all its running cooldowns.
    Cooldowns(i64, Vec<(DefinitionId, Duration)>),
    /// An event, after the sequence number at which it happened.
    Note(u64, Note),
    /// The number of a request, and its outcome.
    Answer(u64, Result<(), SentRefusal>),
    /// Why an item was removed, if that happened in the client's view.
    Departure(u64, DepartureCause),
    /// The number of a command that was carried out, and its answer.
    Value(u64, Payload),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Field {
    /// Comes first, and clears the item's numbers, tags and modules. `bag` is its container's JSON, as
    /// in a save.
    Whole {
        definition: DefinitionId,
        bag: Option<String>,
    },
    Position(u64, #[serde(with = "WireSlot")] Slot, Option<State>),
    Count(NonZeroU32),
    Numbers(Vec<(Tag, f64)>),
    Tags(Vec<Tag>),
    Modules(String),
    /// The sequence number of the last `ModulesChanged`. The event is due even if the modules look the
    /// same.
    Dirty(u64),
}

/// An event that the replica cannot derive from the state.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Note {
    Used { item: u64, owner: Option<i64>, action: Tag },
    Merged { item: u64, into: u64 },
    Broke { item: u64 },
}

/// A replica's acknowledgement, with its oldest unanswered requests.
#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    pub epoch: u64,
    pub sequence: u64,
    /// The number of the first request.
    pub first: u64,
    pub requests: Vec<Request>,
    /// The pieces that have arrived, if an update is arriving in pieces.
    pub receipt: Option<Receipt>,
}

impl Reply {
    pub(super) const MAX_REQUESTS: usize = 64;
    pub(super) const MAX_BYTES: usize = 32 << 10;
    /// The most bytes that a reply has besides its requests.
    pub(super) const OVERHEAD: usize = 96;

    pub(super) fn size_of(request: &Request) -> usize {
        postcard::serialize_with_flavor(request, postcard::ser_flavors::Size::default())
            .expect(PLAIN)
    }
}

impl Message for Reply {
    const KIND: u8 = b'C';
}
