use std::collections::{BTreeSet, btree_set};
use std::fmt;

use super::Tag;
use crate::codec::bridge::serde_and_schemars;
use crate::codec::{Kind, stored_as};

/// A sorted set of [`Tag`]s.
///
/// ```
/// use item_core::{Tag, TagSet};
///
/// let tags = TagSet::from_iter([Tag::new("Item.Stolen")?]);
/// assert!(tags.matches(&Tag::new("Item")?));
/// assert!(!tags.contains(&Tag::new("Item")?));
/// # Ok::<(), item_core::ParseError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TagSet {
    tags: BTreeSet<Tag>,
}

/// Gives the methods and iterators of a set to a struct whose field `tags` is a `BTreeSet`.
macro_rules! set_of_tags {
    ($set:ident of $tag:ident) => {
        impl $set {
            /// An empty set. It allocates nothing.
            pub const fn new() -> $set {
                $set { tags: BTreeSet::new() }
            }

            /// Adds a tag, and tells whether it is new. A tag that is already there keeps its spelling.
            pub fn insert(&mut self, tag: $tag) -> bool {
                self.tags.insert(tag)
            }

            /// Removes a tag, but none under it, and tells whether it was there.
            pub fn remove(&mut self, tag: &$tag) -> bool {
                self.tags.remove(tag)
            }

            /// Whether this very tag is in the set.
            pub fn contains(&self, tag: &$tag) -> bool {
                self.tags.contains(tag)
            }

            /// Whether a tag in the set is `ancestor` or lies under it.
            pub fn matches(&self, ancestor: &$tag) -> bool {
                self.iter().any(|tag| tag.matches(ancestor))
            }

            /// The tags, in order.
            pub fn iter(&self) -> btree_set::Iter<'_, $tag> {
                self.tags.iter()
            }

            /// The number of tags.
            pub fn len(&self) -> usize {
                self.tags.len()
            }

            /// Whether there is no tag.
            pub fn is_empty(&self) -> bool {
                self.tags.is_empty()
            }
        }

        impl FromIterator<$tag> for $set {
            fn from_iter<I: IntoIterator<Item = $tag>>(tags: I) -> $set {
                let mut set = $set::new();
                set.extend(tags);
                set
            }
        }

        impl Extend<$tag> for $set {
            fn extend<I: IntoIterator<Item = $tag>>(&mut self, tags: I) {
                self.tags.extend(tags);
            }
        }

        impl IntoIterator for $set {
            type Item = $tag;
            type IntoIter = btree_set::IntoIter<$tag>;

            fn into_iter(self) -> Self::IntoIter {
                self.tags.into_iter()
            }
        }

        impl<'a> IntoIterator for &'a $set {
            type Item = &'a $tag;
            type IntoIter = btree_set::Iter<'a, $tag>;

            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }
    };
}

pub(crate) use set_of_tags;

set_of_tags!(TagSet of Tag);

impl fmt::Debug for TagSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Tag::as_str)).finish()
    }
}

stored_as!(TagSet as BTreeSet<Tag>,
    write: |set| set.tags,
    read: |tags| TagSet { tags };
    const KIND: Kind = Kind::COUNTED;
);
serde_and_schemars!(TagSet);
