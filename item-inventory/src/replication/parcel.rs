//! Sends an update that is larger than a packet in pieces, until the replica has them all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::PacketError;
use super::packet::{Message, malformed};

/// Below this, a packet would be mostly its header.
const LEAST_LIMIT: usize = 256;

/// The most bytes that a packet has besides its piece.
const OVERHEAD: usize = 48;

/// The epoch and the sequence number of the update.
pub(super) type ParcelId = (u64, u64);

#[track_caller]
pub(super) fn checked_limit(bytes: usize) -> usize {
    assert!(bytes >= LEAST_LIMIT, "a packet limit is at least {LEAST_LIMIT} bytes");
    bytes
}

#[derive(Serialize, Deserialize)]
pub(super) struct Piece {
    pub parcel: ParcelId,
    index: u32,
    count: u32,
    bytes: Vec<u8>,
}

impl Message for Piece {
    const KIND: u8 = b'P';
}

impl Piece {
    /// A lower bound on the size of the whole update. All pieces but the last have one length, so a
    /// replica that checks this for each piece buffers little more than its limit.
    pub(super) fn least_total(&self) -> usize {
        let each = self.bytes.len().max(LEAST_LIMIT - OVERHEAD);
        each.saturating_mul(self.count.saturating_sub(1) as usize)
    }
}

/// Which pieces a replica has. Each receipt replaces the last, since a replica may have started over.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Receipt {
    parcel: ParcelId,
    first_missing: u32,
    /// A bit for each piece from `first_missing` on. The server sends no piece beyond these 128.
    arrived: u128,
}

/// An encoded update, which is sent as it is until it is acknowledged.
pub(super) struct Outgoing {
    packet: Vec<u8>,
    receipt: Receipt,
    /// The piece after the one that was sent last.
    next: u32,
}

impl Outgoing {
    pub(super) fn new(parcel: ParcelId, packet: Vec<u8>) -> Outgoing {
        Outgoing { packet, receipt: Receipt { parcel, first_missing: 0, arrived: 0 }, next: 0 }
    }

    pub(super) fn sequence(&self) -> u64 {
        self.receipt.parcel.1
    }

    pub(super) fn take_receipt(&mut self, receipt: Receipt) {
        if receipt.parcel == self.receipt.parcel {
            self.receipt = receipt;
        }
    }

    /// The whole update if it fits in `limit`, and otherwise the next missing piece.
    pub(super) fn packet(&mut self, limit: usize) -> Vec<u8> {
        if self.packet.len() <= limit {
            return self.packet.clone();
        }
        let index =
            self.missing_from(self.next, limit).or(self.missing_from(0, limit)).unwrap_or(0);
        self.next = index + 1;
        let bytes = self.pieces(limit).nth(index as usize).unwrap_or_default().to_vec();
        let count = self.pieces(limit).len() as u32;
        Piece { parcel: self.receipt.parcel, index, count, bytes }.encode()
    }

    /// Whether a missing piece has not been sent in this round.
    pub(super) fn has_more(&self, limit: usize) -> bool {
        self.packet.len() > limit && self.missing_from(self.next, limit).is_some()
    }

    fn pieces(&self, limit: usize) -> std::slice::Chunks<'_, u8> {
        self.packet.chunks(limit - OVERHEAD)
    }

    fn missing_from(&self, start: u32, limit: usize) -> Option<u32> {
        let Receipt { first_missing, arrived, .. } = self.receipt;
        let end = first_missing.saturating_add(u128::BITS).min(self.pieces(limit).len() as u32);
        (start.max(first_missing)..end).find(|index| arrived >> (index - first_missing) & 1 == 0)
    }
}

/// The pieces of one update that have arrived.
pub(super) struct Incoming {
    pub parcel: ParcelId,
    count: u32,
    pieces: BTreeMap<u32, Vec<u8>>,
    first_missing: u32,
}

impl Incoming {
    /// Adds a piece, and returns the update's packet once it is whole.
    pub(super) fn add(
        pending: &mut Option<Incoming>,
        piece: Piece,
    ) -> Result<Option<Vec<u8>>, PacketError> {
        let Piece { parcel, index, count, bytes } = piece;
        let is_misfit =
            pending.as_ref().is_some_and(|update| update.parcel == parcel && update.count != count);
        if index >= count || is_misfit {
            return Err(malformed("it is no piece of its update"));
        }
        // A piece of any other epoch starts over, since the higher epoch may be that of a server which
        // is gone.
        pending.take_if(|update| update.parcel.0 != parcel.0 || update.parcel.1 < parcel.1);
        let incoming = pending.get_or_insert(Incoming {
            parcel,
            count,
            pieces: BTreeMap::new(),
            first_missing: 0,
        });
        if incoming.parcel == parcel {
            incoming.pieces.insert(index, bytes);
        }
        while incoming.pieces.contains_key(&incoming.first_missing) {
            incoming.first_missing += 1;
        }
        let whole = pending.take_if(|update| update.first_missing == update.count);
        Ok(whole.map(|whole| whole.pieces.into_values().flatten().collect()))
    }

    pub(super) fn receipt(&self) -> Receipt {
        let Incoming { parcel, first_missing, .. } = *self;
        let later = self.pieces.range(first_missing..first_missing.saturating_add(u128::BITS));
        let arrived = later.fold(0, |bits, (index, _)| bits | 1 << (index - first_missing));
        Receipt { parcel, first_missing, arrived }
    }
}
