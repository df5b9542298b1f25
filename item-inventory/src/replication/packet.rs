//! The bytes: a version, the kind of message, the message in postcard's encoding, and a CRC-32 of all.
//!
//! The version and the checksum keep their places in every protocol version, so that any build can
//! recognize another's packets.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::time::Duration;

use item_core::{DefinitionId, Tag};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Request;
use super::parcel::{Piece, Receipt};
use super::sent_refusal::SentRefusal;
use crate::{EquipmentState, Rotation, Slot};

const VERSION: u8 = 2;
const PLAIN: &str = "a message is plain data";

/// Why a packet was refused. Nothing has changed, and later packets are still taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PacketError {
    /// It is damaged, or is no packet of this kind.
    #[error("this packet is malformed: {cause}")]
    #[non_exhaustive]
    Malformed {
        /// What is wrong with it.
        cause: String,
    },
    /// The other side runs a release with another protocol.
    #[error(
        "this packet has protocol version {version}, and this build {VERSION}; the server and its clients need the same release"
    )]
    #[non_exhaustive]
    OtherVersion {
        /// The packet's version.
        version: u8,
    },
    /// The update is larger than the replica's [limit](super::Replica::with_update_limit).
    #[error("this update is larger than the replica's limit of {limit} bytes")]
    #[non_exhaustive]
    TooLarge {
        /// The limit, in bytes.
        limit: usize,
    },
    /// The client has been disconnected.
    #[error("that client is not connected")]
    NotConnected,
}

pub(super) fn malformed(cause: impl Display) -> PacketError {
    PacketError::Malformed { cause: cause.to_string() }
}

pub(super) trait Message: Serialize + DeserializeOwned {
    /// Tells the kinds apart, so a packet that is echoed to its sender is refused.
    const KIND: u8;

    fn encode(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, vec![VERSION, Self::KIND]).expect(PLAIN);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Whether a packet claims to be of this kind.
    fn is_kind_of(bytes: &[u8]) -> bool {
        bytes.get(1) == Some(&Self::KIND)
    }

    fn decode(bytes: &[u8]) -> Result<Self, PacketError> {
        let sealed = bytes
            .split_last_chunk()
            .filter(|(body, sum)| crc32fast::hash(body) == u32::from_le_bytes(**sum));
        match sealed.ok_or_else(|| malformed("its checksum is wrong"))?.0 {
            [VERSION, kind, body @ ..] if *kind == Self::KIND => {
                match postcard::take_from_bytes(body).map_err(malformed)? {
                    (message, []) => Ok(message),
                    _ => Err(malformed("it goes on after its message")),
                }
            }
            [version, ..] if *version != VERSION => {
                Err(PacketError::OtherVersion { version: *version })
            }
            _ => Err(malformed("it is not for this side")),
        }
    }
}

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

impl Message for Piece {
    const KIND: u8 = b'P';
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
    Departure {
        item: u64,
        is_unload: bool,
    },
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

#[derive(Serialize, Deserialize)]
pub(super) struct State(#[serde(with = "WireState")] pub EquipmentState);

// Compact forms for the wire. The types' own serde forms spell out names.
#[derive(Serialize, Deserialize)]
#[serde(remote = "EquipmentState")]
pub(super) enum WireState {
    Worn,
    Holstered,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Slot")]
pub(super) enum WireSlot {
    Index(u32),
    Cell {
        y: u16,
        x: u16,
        #[serde(with = "WireRotation")]
        rotation: Rotation,
    },
    Named(Tag),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rotation")]
enum WireRotation {
    None,
    Quarter,
    Half,
    ThreeQuarters,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Destination")]
pub(super) enum WireDestination {
    Container(crate::ContainerId),
    Slot(crate::ContainerId, #[serde(with = "WireSlot")] Slot),
    Owner(crate::OwnerId),
}
