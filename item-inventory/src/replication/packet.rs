//! The bytes: a version, the message in postcard's encoding, perhaps a trailer, and a CRC-32 of all.
//!
//! A reader ignores what follows the last part that it knows. So a later release adds a trailer, and
//! replicas of an earlier one still work.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::time::Duration;

use item_core::{DefinitionId, Tag};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Request;
use super::parcel::{Piece, Receipt};
use crate::{EquipmentState, Rotation, Slot};

const VERSION: u8 = 1;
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
    #[error("this packet has protocol version {version}, and this build {VERSION}")]
    #[non_exhaustive]
    OtherVersion {
        /// The packet's version.
        version: u8,
    },
    /// The client has been disconnected.
    #[error("that client is not connected")]
    NotConnected,
}

pub(super) fn malformed(cause: impl Display) -> PacketError {
    PacketError::Malformed { cause: cause.to_string() }
}

/// Tags the direction, so that a packet which comes back to its sender is refused.
pub(super) trait Message: Serialize + DeserializeOwned {
    const DIRECTION: u8;
    type Trailer: Serialize + DeserializeOwned;

    fn encode(&self, trailer: Option<&Self::Trailer>) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, vec![VERSION, Self::DIRECTION]).expect(PLAIN);
        if let Some(trailer) = trailer {
            bytes = postcard::to_extend(trailer, bytes).expect(PLAIN);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn decode(bytes: &[u8]) -> Result<(Self, Option<Self::Trailer>), PacketError> {
        let sealed = bytes
            .split_last_chunk()
            .filter(|(body, sum)| crc32fast::hash(body) == u32::from_le_bytes(**sum));
        match sealed.ok_or_else(|| malformed("its checksum is wrong"))?.0 {
            [VERSION, direction, body @ ..] if *direction == Self::DIRECTION => {
                let (message, rest) = postcard::take_from_bytes(body).map_err(malformed)?;
                let trailer = (!rest.is_empty()).then(|| postcard::from_bytes(rest));
                Ok((message, trailer.transpose().map_err(malformed)?))
            }
            [version, ..] if *version != VERSION => {
                Err(PacketError::OtherVersion { version: *version })
            }
            _ => Err(malformed("it is not for this side")),
        }
    }
}

/// The present value of all that has changed since `base`. So it brings any replica that is between
/// `base` and `sequence` to the same state.
#[derive(Serialize, Deserialize)]
pub(super) struct Update {
    pub epoch: u64,
    pub sequence: u64,
    /// `None` in a snapshot.
    pub base: Option<u64>,
    pub entries: Vec<Entry>,
}

impl Update {
    pub(super) fn describes_a_container(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry, Entry::Container(_)))
    }
}

impl Message for Update {
    const DIRECTION: u8 = b'S';
    type Trailer = More;
}

#[derive(Serialize, Deserialize)]
pub(super) enum More {
    Details(Details),
    /// The update itself is empty, and older than any other.
    Piece(Piece),
}

/// What an update's entries leave unsaid.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Details {
    /// By the number of the request. They are JSON, so that one of an unknown kind spoils no other.
    pub refusals: Vec<(u64, String)>,
    /// If the update describes a container, all that the client can see and not touch.
    pub untouchable: Vec<u64>,
    /// The items that ended in the client's sight, with `true` for those that were unloaded.
    pub departures: Vec<(u64, bool)>,
}

/// Handles are numbers here, since their own serde form is text.
#[derive(Serialize, Deserialize)]
pub(super) enum Entry {
    /// As it is saved.
    Container(String),
    ContainerGone(u64),
    Item(u64, Vec<Field>),
    ItemGone(u64),
    /// All of this owner's that are running.
    Cooldowns(i64, Vec<(DefinitionId, Duration)>),
    /// With the sequence number that it happened at.
    Note(u64, Note),
    /// With the number of its request.
    Answer(u64, Result<(), String>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Field {
    /// It comes first, and leaves the item without numbers, tags or modules. `bag` is as a container
    /// is saved.
    Whole {
        definition: DefinitionId,
        bag: Option<String>,
    },
    Position(u64, #[serde(with = "WireSlot")] Slot, Option<State>),
    Count(NonZeroU32),
    Numbers(Vec<(Tag, f64)>),
    Tags(Vec<Tag>),
    Modules(String),
    /// The sequence number of the last `ModulesChanged`, which no comparison need show.
    Dirty(u64),
}

/// An event that no state shows.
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
}

impl Reply {
    pub(super) const MAX_REQUESTS: usize = 64;
    pub(super) const MAX_BYTES: usize = 32 << 10;
    /// All but the requests takes no more than this.
    pub(super) const OVERHEAD: usize = 96;

    pub(super) fn size_of(request: &Request) -> usize {
        postcard::serialize_with_flavor(request, postcard::ser_flavors::Size::default())
            .expect(PLAIN)
    }
}

impl Message for Reply {
    const DIRECTION: u8 = b'C';
    /// A replica that sends no trailer cannot put pieces together.
    type Trailer = Option<Receipt>;
}

#[derive(Serialize, Deserialize)]
pub(super) struct State(#[serde(with = "WireState")] pub EquipmentState);

// The derive's own serde forms spell out names.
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
