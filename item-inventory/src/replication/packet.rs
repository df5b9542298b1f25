//! The bytes: a version, the kind of message, the message in postcard's encoding, and a CRC-32 of all.
//!
//! The version and the checksum keep their places in every protocol version, so that any build can
//! recognize another's packets.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

const VERSION: u8 = 2;
pub(super) const PLAIN: &str = "a message is plain data";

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
