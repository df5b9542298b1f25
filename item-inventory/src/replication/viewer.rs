//! What a filter is told.

use item_core::__internal::Audience;

use crate::{Contents, OwnerId, Placed};

/// The client that an item is about to be sent to, for a [filter](super::Server::with_filter).
#[derive(Clone, Copy, Debug)]
pub struct Viewer<'a> {
    pub(super) owner: OwnerId,
    pub(super) audience: Audience,
    pub(super) item: &'a Placed,
    pub(super) contents: &'a Contents,
}

impl<'a> Viewer<'a> {
    /// The owner that the client plays.
    pub fn owner(&self) -> OwnerId {
        self.owner
    }

    /// Whether the item is the client's own.
    pub fn is_owner(&self) -> bool {
        self.audience == Audience::Owner
    }

    /// The item, as the server has it.
    pub fn item(&self) -> &'a Placed {
        self.item
    }

    /// The server's whole inventory.
    pub fn contents(&self) -> &'a Contents {
        self.contents
    }
}
