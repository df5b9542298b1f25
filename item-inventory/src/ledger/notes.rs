//! What a transaction says besides its changes. It is in the log, so that an undo takes it back.

use item_core::{DefinitionId, Handle};

use super::{Ledger, Undo};
use crate::{OwnerId, Payload, Placed};

pub(crate) enum Note {
    Actor(OwnerId),
    Cause(String),
    Remark(String),
    Answer(Payload),
    Sent(Parcel),
}

/// What is sent to an owner who need not be here.
pub(crate) struct Parcel {
    /// A handle that names nothing else.
    pub id: Handle,
    pub from: Option<OwnerId>,
    pub to: OwnerId,
    /// An item that has been removed, and then all that was in it.
    pub items: Vec<Placed>,
    /// What is created when it arrives.
    pub goods: Option<(DefinitionId, u32)>,
}

impl Ledger {
    pub(crate) fn note(&mut self, note: Note) {
        self.log.push(Undo::Noted(Box::new(note)));
    }

    pub(crate) fn notes(&self) -> impl DoubleEndedIterator<Item = &Note> {
        self.log
            .iter()
            .filter_map(|undo| if let Undo::Noted(note) = undo { Some(&**note) } else { None })
    }

    pub(crate) fn parcels(&self) -> impl Iterator<Item = &Parcel> {
        self.notes()
            .filter_map(|note| if let Note::Sent(parcel) = note { Some(parcel) } else { None })
    }

    /// Whether the transaction has done no more to items than to move them whole.
    pub(crate) fn only_moves(&self) -> bool {
        self.log.iter().all(|undo| match undo {
            Undo::Lifted(..) | Undo::Placed(..) | Undo::Emitted(_) | Undo::CooldownSet(_) => true,
            Undo::Noted(note) => !matches!(**note, Note::Sent(_)),
            _ => false,
        })
    }

    /// It grows with each change.
    pub(crate) fn length(&self) -> usize {
        self.log.len()
    }
}
