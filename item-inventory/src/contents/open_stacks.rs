//! Finds the stacks in a container that more of an item can join.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher};

use item_core::{Handle, Item};
use rustc_hash::{FxBuildHasher, FxHasher};

use super::container::Member;
use super::{Container, Contents, Key, Placed, Store};
use crate::{ItemExt, Slot};

/// Up to this many members, a scan is faster than an index.
const MOST_SCANNED: usize = 64;

/// A hash of the definition of a stack that has room, or 0 for a full stack.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Opening(u32);

impl Opening {
    const FULL: Opening = Opening(0);

    #[inline]
    fn for_more(item: &Item) -> Opening {
        Opening(FxBuildHasher.hash_one(item.definition().id()) as u32 | 1)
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
    fn update(&mut self, item: &Placed, before: Opening, now: Opening) {
        let entry = || (likeness(item), item.slot.clone(), Some(item.handle()));
        match (before == Opening::FULL, now == Opening::FULL) {
            (true, false) => _ = self.0.insert(entry()),
            (false, true) => _ = self.0.remove(&entry()),
            _ => {}
        }
    }

    fn like(&self, item: &Item) -> impl Iterator<Item = Handle> {
        let wanted = likeness(item);
        let from = self.0.range((wanted, Slot::Index(0), None)..);
        from.take_while(move |(own, ..)| *own == wanted).filter_map(|(.., handle)| *handle)
    }
}

/// Equal for items that stack with each other. It covers only the number of modules, since the game's
/// own code decides whether two modules are equal.
fn likeness(item: &Item) -> u64 {
    let mut hasher = FxHasher::default();
    (item.definition().id(), item.modules().len()).hash(&mut hasher);
    // Adding 0 turns -0 into 0, which it equals.
    item.numbers().for_each(|(key, value)| (key, (value + 0.0).to_bits()).hash(&mut hasher));
    item.tags().iter().for_each(|tag| tag.hash(&mut hasher));
    hasher.finish()
}

impl Container {
    /// Records whether `item`, which is a member, has room.
    #[inline]
    pub(super) fn set_opening(&mut self, item: &Placed, now: Opening) {
        let before = std::mem::replace(&mut self.members[item.member as usize].opening, now);
        if let Some(index) = &mut self.open_stacks {
            index.update(item, before, now);
        }
    }

    /// Adds an item as the last member.
    pub(super) fn push_member(&mut self, key: Key, items: &Store) {
        self.members.push(Member { key, opening: Opening::FULL });
        self.set_opening(&items[key], Opening::of(&items[key]));
        if self.members.len() > MOST_SCANNED && self.open_stacks.is_none() {
            let index = self.open_stacks.insert(Box::default());
            for member in &self.members {
                index.update(&items[member.key], Opening::FULL, member.opening);
            }
        }
    }

    /// Removes a member. The last member takes its index.
    pub(super) fn remove_member(&mut self, item: &Placed) {
        self.set_opening(item, Opening::FULL);
        self.members.swap_remove(item.member as usize);
    }
}

impl Contents {
    /// Fills `found` with the stacks that `item` can join, lowest slot first, leaving out `except`. It
    /// may stop once they have room for `count` items. A stack is full at `limit`.
    #[inline]
    pub(crate) fn open_stacks(
        &self,
        container: &Container,
        (item, count): (&Item, u32),
        limit: u32,
        except: Option<Handle>,
        found: &mut Vec<Key>,
    ) {
        let is_alike = |key: &Key| {
            let stack = &self.items[*key];
            stack.count() < limit && Some(stack.handle()) != except && stack.stacks_with(item)
        };
        found.clear();
        let Some(index) = &container.open_stacks else {
            let opening = Opening::for_more(item);
            for member in container.members.iter().filter(|member| member.opening == opening) {
                found.extend(Some(member.key).filter(is_alike));
            }
            return found.sort_unstable_by(|a, b| self.items[*a].slot.cmp(&self.items[*b].slot));
        };
        let mut left = count;
        for key in index.like(item).filter_map(|stack| self.items.key(stack)).filter(is_alike) {
            found.push(key);
            left = left.saturating_sub(limit - self.items[key].count());
            if left == 0 {
                break;
            }
        }
    }
}
