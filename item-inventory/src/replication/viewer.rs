//! What a filter is told.

use std::collections::BTreeMap;
use std::sync::Mutex;

use item_core::__internal::Audience;
use item_core::Tag;

use crate::panics::lock;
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
    pub(super) attributes: &'a ReadAttributes,
}

impl Viewer<'_> {
    /// Whether the item is the client's own.
    pub fn is_owner(&self) -> bool {
        self.audience == Audience::Owner
    }

    /// An [attribute](Contents::attribute) of the client's owner. When it changes, the filters run again.
    pub fn attribute(&self, name: &Tag) -> f64 {
        let value = self.contents.attribute(self.owner, name);
        lock(&self.attributes.0).insert(name.clone(), value);
        value
    }
}

/// The attributes that the filters have read for one client, each with the value that they got.
#[derive(Debug, Default)]
pub(super) struct ReadAttributes(Mutex<BTreeMap<Tag, f64>>);

impl ReadAttributes {
    /// Whether one of them has changed. If so, all are forgotten until the filters read them again.
    pub(super) fn are_stale(&self, owner: OwnerId, contents: &Contents) -> bool {
        let mut read = lock(&self.0);
        let is_stale = read
            .iter()
            .any(|(name, value)| contents.attribute(owner, name).to_bits() != value.to_bits());
        if is_stale {
            read.clear();
        }
        is_stale
    }
}
