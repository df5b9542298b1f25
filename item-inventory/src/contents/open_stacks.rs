//! An index of the stacks in a container that more of an item can join.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use item_core::{Handle, Item};
use rustc_hash::FxHasher;

use super::Placed;
use crate::item_ext::bulk;
use crate::{ItemExt, Slot};

/// A hash of the definition of a stack that has room, or 0 for a full stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Opening(pub u8);

impl Opening {
    pub(super) const FULL: Opening = Opening(0);

    #[inline]
    pub(super) fn for_more(item: &Item) -> Opening {
        Opening(bulk(item.definition()).hash | 1)
    }

    #[inline]
    pub(super) fn of(item: &Item) -> Opening {
        if item.count() < item.max_stack() { Opening::for_more(item) } else { Opening::FULL }
    }
}

/// The stacks with room in a large container, by `stacking_hash` and then by slot.
#[derive(Default)]
pub(super) struct OpenStacks(BTreeSet<(u64, Slot, Option<Handle>)>);

impl OpenStacks {
    /// Adds a member that has just got room, or removes one that has just become full.
    pub(super) fn update(&mut self, item: &Placed, before: Opening, now: Opening) {
        let entry = || (stacking_hash(item), item.slot.clone(), Some(item.handle()));
        match (before == Opening::FULL, now == Opening::FULL) {
            (true, false) => _ = self.0.insert(entry()),
            (false, true) => _ = self.0.remove(&entry()),
            _ => {}
        }
    }

    pub(super) fn like(&self, item: &Item) -> impl Iterator<Item = Handle> {
        let wanted = stacking_hash(item);
        let from = self.0.range((wanted, Slot::Index(0), None)..);
        from.take_while(move |(hash, ..)| *hash == wanted).filter_map(|(.., handle)| *handle)
    }
}

/// Equal for items that stack with each other. It covers only the number of modules, since the game's
/// own code decides whether two modules are equal.
fn stacking_hash(item: &Item) -> u64 {
    let mut hasher = FxHasher::default();
    (item.definition().id(), item.modules().len()).hash(&mut hasher);
    // Adding 0 turns -0 into 0, which it equals.
    item.numbers().for_each(|(key, value)| (key, (value + 0.0).to_bits()).hash(&mut hasher));
    item.tags().iter().for_each(|tag| tag.hash(&mut hasher));
    hasher.finish()
}
