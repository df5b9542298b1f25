//! Every item, in one allocation, with an index by handle.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use item_core::Handle;
use rustc_hash::FxBuildHasher;

use super::Placed;

/// An item's index in the store, valid until the item is removed. No result depends on its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(u32);

/// A vector and an index, since a map's spare capacity costs a whole item for each bucket, and this
/// index's 5 bytes.
#[derive(Default)]
pub(crate) struct Store {
    items: Vec<Option<Placed>>,
    vacant: Vec<Key>,
    index: HashTable<Key>,
}

/// Items that were made together are often used together, so each four consecutive handles get
/// adjacent buckets, and share a cache line. Longer runs would lengthen the probes.
#[inline]
fn hash(handle: Handle) -> u64 {
    let (run, offset) = (handle.get() / 4, handle.get() % 4);
    // The table takes the bucket from the lowest bits, and tells neighbours apart by the highest.
    (FxBuildHasher.hash_one(run) << 2) ^ offset ^ (offset << 62)
}

#[inline]
fn occupant(items: &[Option<Placed>], key: Key) -> &Placed {
    items[key.0 as usize].as_ref().expect("a key is not used after its item is removed")
}

impl Store {
    #[inline]
    pub(crate) fn key(&self, handle: Handle) -> Option<Key> {
        self.index.find(hash(handle), |key| self[*key].handle() == handle).copied()
    }

    #[inline]
    pub(crate) fn get(&self, handle: Handle) -> Option<&Placed> {
        self.key(handle).map(|key| &self[key])
    }

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        self.items.reserve(more.saturating_sub(self.vacant.len()));
        self.index.reserve(more, |key| hash(occupant(&self.items, *key).handle()));
    }

    /// The item's handle must not be in the store yet.
    pub(crate) fn insert(&mut self, item: Placed) -> Key {
        let key = self.vacant.pop().unwrap_or_else(|| {
            self.items.push(None);
            Key((self.items.len() - 1).try_into().expect("fewer than 2^32 items fit in memory"))
        });
        self.index.insert_unique(hash(item.handle()), key, |key| {
            hash(occupant(&self.items, *key).handle())
        });
        self.items[key.0 as usize] = Some(item);
        key
    }

    pub(crate) fn remove(&mut self, key: Key) -> Placed {
        let item = self.items[key.0 as usize].take().expect("an item is removed once");
        if let Ok(entry) = self.index.find_entry(hash(item.handle()), |other| *other == key) {
            entry.remove();
        }
        self.vacant.push(key);
        item
    }
}

impl Index<Key> for Store {
    type Output = Placed;

    #[inline]
    fn index(&self, key: Key) -> &Placed {
        occupant(&self.items, key)
    }
}

impl IndexMut<Key> for Store {
    #[inline]
    fn index_mut(&mut self, key: Key) -> &mut Placed {
        self.items[key.0 as usize].as_mut().expect("a key is not used after its item is removed")
    }
}
