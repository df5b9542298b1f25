//! What a filter is told.

use item_core::__internal::Audience;

use crate::{Contents, OwnerId, Placed};

/// The client that an item is about to be sent to, for a [filter](super::Server::with_filter).
#[derive(Clone, Copy, Debug)]
pub struct Viewer<'a> {
    /// The owner that the client plays.
    pub owner: OwnerId,
    /// The item, as the server has it.
    pub item: &'a Placed,
    /// The server's whole inventory.
    pub contents: &'a Contents,
    pub(super) audience: Audience,
}

impl Viewer<'_> {
    /// Whether the item is the client's own.
    pub fn is_owner(&self) -> bool {
        self.audience == Audience::Owner
    }
}
